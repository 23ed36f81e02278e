/* The terminal during a run: the guest's text, notices, and a line of progress that keeps out of their way. */
#ifndef EMU_SESSION_CONSOLE_H
#define EMU_SESSION_CONSOLE_H

#include "emu/aries.h"

#include <stdio.h>

/* What keeps a guest from sending commands to a terminal. */
typedef struct {
    bool is_on;
    char held[sizeof "\xf4\x8f\xbf\xbf"]; /* a character that is not yet whole, or a CR that an LF may follow */
} console_filter;

typedef struct {
    FILE *guest_output;
    int write_error; /* the errno of a failed write of the guest's output, or 0 */
    bool can_show_progress, shows_progress;
    bool shares_screen; /* the guest's output and standard error end up in the same place */
    bool is_mid_line;   /* the guest has left a line unfinished there */
    console_filter filters[ARIES_GUEST_ERROR + 1];
} run_console;

void console_open(run_console *console, FILE *guest_output);

/* An aries_writer, whose context is the console. */
void console_write(void *context, aries_stream stream, const char *bytes, size_t size);

/* Replaces the line of progress. Shows nothing unless standard error is a terminal. */
void console_show_progress(run_console *console, const char *text);

/* Leaves standard error at the start of an empty line. */
void console_start_line(run_console *console);

#endif
