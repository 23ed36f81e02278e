/* What the program says on standard error, and its exit statuses. */
#ifndef EMU_IO_MESSAGE_H
#define EMU_IO_MESSAGE_H

#include "isa/base/error.h"

#include <stdio.h>

enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1,    /* a test, comparison or check */
    STATUS_BAD_INPUT = 2, /* or bad usage */
    STATUS_FAULT = 3,
};

/* Prints "aries: " and a line. */
__attribute__((format(printf, 1, 2))) void message_note(const char *format, ...);

/* Likewise, and returns false. */
__attribute__((format(printf, 1, 2))) bool message_fail(const char *format, ...);

/* Likewise, for a failure that has been returned. */
bool message_error(const aries_error *error);

/* What the last of those said, for a window to show as well. */
const char *message_latest(void);

/* Prints text that came from a file, with \xNN for control characters and for bytes that are not UTF-8. */
void message_put_escaped(const char *text, FILE *stream);

/* Prints whole lines likewise, on standard error and without the program's name, so that editors can read them. */
void message_put_lines(const char *text);

#endif
