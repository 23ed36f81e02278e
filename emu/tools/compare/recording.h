/* One program's run, with all that it shows, prints and plays kept for a comparison. */
#ifndef EMU_TOOLS_COMPARE_RECORDING_H
#define EMU_TOOLS_COMPARE_RECORDING_H

#include "emu/session/runner.h"
#include "emu/tools/compare/reel.h"
#include "emu/tools/compare/sound_log.h"

enum { RECORDED_STREAMS = ARIES_GUEST_ERROR + 1 };

typedef struct {
    FILE *file;
    char *text;
    size_t size;
} recorded_output;

typedef struct {
    program_runner *runner;
    bool is_heard;       /* its output goes to the console too */
    unsigned first_core; /* on which it started */
    pace_meter pace;
    picture_reel reel;
    recorded_output outputs[RECORDED_STREAMS];
    sound_log sound;
    uint32_t resting_r0; /* the first core's, in the last frame */
    bool r0_varies;
    bool has_faulted;
    aries_error fault;
} run_recording;

/* The runner has yet to run, and loses its limits. Failures are printed. Call recording_close in any case. */
bool recording_open(run_recording *recording, program_runner *runner, bool is_heard);
void recording_close(run_recording *recording);

void recording_run_frame(run_recording *recording);

/* False once it has ended, faulted on any core, or been interrupted. */
bool recording_is_going(const run_recording *recording);

/* Whether something could not be kept, for want of memory or of room for a temporary file. */
bool recording_has_failed(const run_recording *recording);

/* Whether it has lately waited, as against working without a pause. */
bool recording_is_resting(const run_recording *recording);

static inline uint64_t recording_frames(const run_recording *recording)
{
    return inspect_chip(recording->runner->machine)->frames - recording->runner->first_frame;
}

static inline bool recording_has_ended(const run_recording *recording)
{
    return recording->runner->stop == RUN_HALT || recording->runner->stop == RUN_EXIT;
}

#endif
