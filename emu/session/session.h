/* What every command that runs a program does before and after. Failures are printed. */
#ifndef EMU_SESSION_SESSION_H
#define EMU_SESSION_SESSION_H

#include "emu/session/runner.h"

#define SESSION_DEFAULT_PROGRAM "builtin:orbit"

extern const command_option session_options[];

typedef struct {
    const char *program;        /* or NULL for the first operand, if there is one */
    const char *const *outputs; /* further options that name a text file to write; NULL ends them */
    bool prints;                /* the command has its own use for standard output */
    bool is_second;             /* another session of this command line writes its files */
    uint64_t usual_frames;      /* if neither limit is given; 0 for no limit */
    const timing_end *end;      /* of the timing ranges, or NULL for the default */
} session_plan;

/* Checks all that can be checked beforehand, and loads the program. Call runner_free in any case. */
bool session_open(const command_line *line, const session_plan *plan, program_runner *runner);

/* Runs on to --from-frame, for the commands that have it. */
bool session_skip_ahead(const command_line *line, program_runner *runner);

/* Tells of a fault, and writes the files. Returns `status`, or the status for a file that could not be written. */
int session_close(const command_line *line, program_runner *runner, int status);

/* For the window and the debugger too. */
bool session_save_state(const program_runner *runner, const char *path);
bool session_load_state(program_runner *runner, const char *path);

#endif
