#include "emu/tools/compare/recording.h"

#include "emu/session/outcome.h"
#include "emu/tools/profile/activity.h"

#include <stdlib.h>

enum { RESTED_WITHIN_FRAMES = 4 };

static void keep_output(void *context, aries_stream stream, const char *bytes, size_t size)
{
    run_recording *recording = context;
    if (stream != ARIES_NOTICE)
        fwrite(bytes, 1, size, recording->outputs[stream].file);
    if (recording->is_heard)
        console_write(&recording->runner->console, stream, bytes, size);
}

bool recording_open(run_recording *recording, program_runner *runner, bool is_heard)
{
    *recording = (run_recording){runner, is_heard, .first_core = activity_first_core(runner->machine)};
    runner->frame_limit = runner->cycle_limit = ARIES_NO_LIMIT;
    recording->has_faulted = outcome_find_fault(runner, &recording->fault);
    pace_open(&recording->pace, runner->machine);
    reel_open(&recording->reel, runner->machine);
    for (recorded_output *output = recording->outputs; output < recording->outputs + RECORDED_STREAMS; output++)
        if (!(output->file = open_memstream(&output->text, &output->size)) || fflush(output->file) != 0)
            return message_fail("out of memory");
    aries_set_writer(runner->machine, keep_output, recording);
    runner->listen = sound_log_hear;
    runner->listener = &recording->sound;
    runner_listen(runner);
    return true;
}

void recording_close(run_recording *recording)
{
    if (recording->runner) {
        aries_set_writer(recording->runner->machine, NULL, NULL);
        recording->runner->listen = NULL;
    }
    for (recorded_output *output = recording->outputs; output < recording->outputs + RECORDED_STREAMS; output++) {
        if (output->file)
            fclose(output->file);
        free(output->text);
    }
    reel_close(&recording->reel);
    sound_log_close(&recording->sound);
    *recording = (run_recording){0};
}

/* An interrupt's handler borrows r0, and so may the loop in which the program waits. */
static void watch_r0(run_recording *recording, bool *has_value)
{
    const mpe_core *core = &inspect_chip(recording->runner->machine)->cores[recording->first_core];
    if (!pace_is_idle(&recording->pace) || core->intctl & (IMASK_HW1 | IMASK_HW2))
        return;
    recording->r0_varies = *has_value && (recording->r0_varies || recording->resting_r0 != core->r[0]);
    recording->resting_r0 = core->r[0];
    *has_value = true;
}

void recording_run_frame(run_recording *recording)
{
    program_runner *runner = recording->runner;
    uint64_t frames = recording_frames(recording);
    bool has_r0 = false;
    while (recording_frames(recording) == frames && runner_is_going(runner)) {
        runner->pause_cycle = chip_cycle(inspect_chip(runner->machine)) + PACE_STEP_CYCLES;
        runner_run_frame(runner, (pad_state){0});
        pace_step(&recording->pace, runner->machine);
        reel_step(&recording->reel, &recording->pace);
        watch_r0(recording, &has_r0);
    }
    runner->pause_cycle = 0;
    if (recording_has_ended(recording))
        reel_end(&recording->reel, &recording->pace);
    recording->has_faulted = outcome_find_fault(runner, &recording->fault);
    for (recorded_output *output = recording->outputs; output < recording->outputs + RECORDED_STREAMS; output++)
        fflush(output->file);
}

bool recording_is_going(const run_recording *recording)
{
    return recording->runner->stop == RUN_GOING && !recording->has_faulted && !recording_has_failed(recording);
}

bool recording_has_failed(const run_recording *recording)
{
    return recording->reel.has_failed || recording->sound.has_failed ||
           ferror(recording->outputs[ARIES_GUEST_OUTPUT].file) || ferror(recording->outputs[ARIES_GUEST_ERROR].file);
}

bool recording_is_resting(const run_recording *recording)
{
    const pace_meter *pace = &recording->pace;
    uint64_t within =
        (recording->reel.count ? RESTED_WITHIN_FRAMES : 1) * view_field_cycles(recording->runner->machine);
    return recording_has_ended(recording) || (pace->rested_at && pace->counts.cycles - pace->rested_at < within);
}
