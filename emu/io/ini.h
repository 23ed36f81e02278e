/*
 * The lines of an INI file: [heading], name = value, and comments. Each format says what may follow a value.
 *
 * This is not left to inih, which cuts long headings in silence and reports no heading that lacks settings.
 */
#ifndef EMU_IO_INI_H
#define EMU_IO_INI_H

#include <stdbool.h>

typedef enum { INI_BLANK, INI_HEADING, INI_SETTING, INI_UNCLOSED_HEADING, INI_NO_SIGN } ini_kind;

typedef struct {
    ini_kind kind;
    char *name;  /* of a heading or a setting; for any other kind, the whole line */
    char *value; /* empty except in a setting */
} ini_line;

/* Cuts the line up in place. `padding` has the characters that may stand around each part. */
ini_line ini_split(char *text, const char *padding);

/* The same for a format without headings, in which any one of `signs` ends a name. */
ini_line ini_split_setting(char *text, const char *signs, const char *padding);

/* Whether nothing is left of the line but spaces or a comment. */
bool ini_is_comment(const char *text);

#endif
