/* Notices when a program's file, or a file that its source includes, has been saved. */
#ifndef EMU_SESSION_FILE_WATCH_H
#define EMU_SESSION_FILE_WATCH_H

#include "emu/session/runner.h"

typedef struct {
    uint64_t loaded, seen; /* hashes of the files' times and sizes: when they were last read, and at the last look */
    double next_look, next_try; /* by the host's clock */
} file_watch;

/* Whether the run can be watched. */
bool file_watch_check(const run_options *options, aries_error *error);

/* Takes the files as they are now for the ones that are running. */
void file_watch_start(file_watch *watch, const program_runner *runner);

/*
 * Whether it is time to load the program again. Cheap enough for every frame. `has_failed` says that the last try did:
 * it is then repeated, since the cure may lie in a file that the running program does not have.
 */
bool file_watch_is_due(file_watch *watch, const program_runner *runner, bool has_failed);

/* After a load that succeeded. `old` has the program that was running before. */
void file_watch_go_on(file_watch *watch, const program_runner *old, const program_runner *runner);

#endif
