/* One run, as the command line or a case of a suite describes it. All zeros are the defaults, and a NULL path is none.
 */
#ifndef EMU_SESSION_RUN_OPTIONS_H
#define EMU_SESSION_RUN_OPTIONS_H

#include "emu/io/content_kind.h"
#include "emu/io/number.h"
#include "emu/session/source_options.h"

#define RUN_DEFAULT_PROGRAM "builtin:orbit"

enum { RUN_OTHER_FILES = 4 };

typedef struct {
    given_number is_aries_3, is_108_mhz, engine, mpe;
    bool is_pal, is_bare, is_writable;
    const char *timing, *root;
} machine_options;

typedef struct {
    const char *path, *noun;
} run_input;

typedef struct {
    const char *path, *option; /* the option names it in messages */
    content_kind kind;
} run_output;

typedef struct {
    const char *program;
    source_options source;
    machine_options machine;
    given_number frames, cycles;
    uint64_t usual_frames; /* if neither limit is given; 0 for no limit */
    uint64_t from_frame;
    bool has_timing_range;

    const char *input, *load_state, *flash;
    const char *report, *screenshot, *record, *save_state, *y4m, *wav, *dump_frames, *frame_log;

    /* The caller's own files, which are checked against those. */
    run_input other_inputs[RUN_OTHER_FILES];
    run_output other_outputs[RUN_OTHER_FILES];

    bool prints;    /* the caller has its own use for standard output */
    bool can_watch; /* the caller acts on --watch */
    bool is_second; /* another run with these options writes their files */
} run_options;

#endif
