/* Reading a text file a line at a time, with errors that name the line. */
#ifndef EMU_IO_TEXT_LINES_H
#define EMU_IO_TEXT_LINES_H

#include "emu/aries.h"

#define TEXT_SPACES " \t\f\v"
#define TEXT_WORD "'%.40s'" /* how a message quotes a word of the file */

typedef struct {
    const char *name;
    aries_error *error;
    size_t line;
} text_place;

/*
 * Returns the text in UTF-8 with every line ended by one '\n', without byte-order marks or a DOS end-of-file byte, and
 * with spaces for no-break spaces. Zero bytes are kept, so go by `length`. The caller frees the result, which is NULL
 * if there is no memory.
 */
char *text_lines_from(const uint8_t *bytes, size_t size, size_t *length);

/* May change `text`, which has no line end. */
typedef bool text_line_parser(void *context, char *text);

/* Hands each line to `parse`, keeping `place` up to date, and stops at the first that fails. */
bool text_lines_parse(text_place *place, const uint8_t *bytes, size_t size, text_line_parser *parse, void *context);

/* The same for a file that the command line names. It sets up `place`, and prints a failure. */
bool text_lines_read(const char *path, text_place *place, text_line_parser *parse, void *context, aries_error *error);

/* Cuts those characters off the end of the text, and returns where the rest starts after any more of them. */
char *text_lines_trim(char *text, const char *padding);

/* Cuts the text at a #, and returns it. */
char *text_lines_without_comment(char *text);

/* Sets the error to "name:line: cause", and returns false. */
__attribute__((format(printf, 2, 3))) bool text_lines_fail(const text_place *place, const char *format, ...);

#endif
