/* The window and the headless loop both go through runner_run_frame, so that they cannot differ in a result. */
#include "emu/app/runner.h"

#include "emu/app/host_clock.h"
#include "emu/app/number.h"
#include "emu/app/scratch_folder.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

static const double PROGRESS_AFTER_SECONDS = 1.0;
static const double PROGRESS_EVERY_SECONDS = 0.2;

const char *const runner_stop_names[] = {
    [RUN_HALT] = "halt",     [RUN_EXIT] = "exit",   [RUN_FRAMES] = "frames",
    [RUN_CYCLES] = "cycles", [RUN_FAULT] = "fault", [RUN_QUIT] = "quit",
};

static volatile sig_atomic_t was_signalled;

static void note_signal(int number)
{
    was_signalled = number;
}

void runner_catch_signals(void)
{
    /* No SA_RESTART: a write that is stuck on a pipe has to give way too. */
    struct sigaction action = {.sa_handler = note_signal};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool runner_take_interrupt(void)
{
    if (was_signalled != SIGINT)
        return false;
    was_signalled = 0;
    return true;
}

bool runner_restore(program_runner *runner, const uint8_t *bytes, size_t size, aries_error *error)
{
    if (!aries_load_state(runner->machine, bytes, size, error))
        return false;
    runner->next_event = 0;
    runner->scripted_pad = (pad_state){0};
    runner->stop = RUN_GOING;
    runner->whole_frame_cycles = aries_get_report(runner->machine)->cycles;
    return true;
}

static bool has_reached_limit(program_runner *runner)
{
    const aries_report *report = aries_get_report(runner->machine);
    if (report->frames >= runner->frame_limit)
        runner->stop = RUN_FRAMES;
    else if (report->cycles >= runner->cycle_limit)
        runner->stop = RUN_CYCLES;
    return runner->stop != RUN_GOING;
}

bool runner_is_going(program_runner *runner)
{
    if (runner->stop != RUN_GOING || has_reached_limit(runner))
        return false;
    if (was_signalled || runner->console.write_error || runner->film.has_failed)
        runner->stop = RUN_QUIT;
    return runner->stop == RUN_GOING;
}

/* Pad 1 is set in every frame, and is recorded only when it changes. */
static void set_pad(program_runner *runner, uint64_t frame, int pad, pad_state state)
{
    aries_set_pad(runner->machine, pad, state.buttons, state.x, state.y);
    if (!runner->is_recording || frame < runner->filmed_frames)
        return;
    pad_state *last = &runner->recorded_pad;
    if (pad == 1 && state.buttons == last->buttons && state.x == last->x && state.y == last->y)
        return;
    *last = pad == 1 ? state : *last;
    if (!input_script_add(&runner->recording, (input_event){frame, 0, pad, state}))
        runner->stop = RUN_QUIT;
}

static void set_pads(program_runner *runner, pad_state player)
{
    const input_script *script = &runner->script;
    uint64_t frame = aries_get_report(runner->machine)->frames;
    while (runner->next_event < script->count && script->events[runner->next_event].frame <= frame) {
        const input_event *event = &script->events[runner->next_event++];
        if (event->pad == 1)
            runner->scripted_pad = event->state;
        else
            set_pad(runner, frame, event->pad, event->state);
    }
    pad_state stick = player.x || player.y ? player : runner->scripted_pad;
    set_pad(runner, frame, 1, (pad_state){runner->scripted_pad.buttons | player.buttons, stick.x, stick.y});
}

static void end_frame(program_runner *runner)
{
    const aries_report *report = aries_get_report(runner->machine);
    runner->whole_frame_cycles = report->cycles;
    if (report->frames > runner->filmed_frames) {
        runner->filmed_frames = report->frames;
        film_add_frame(&runner->film, runner->machine);
    }
}

static void run_own_frame(program_runner *runner, pad_state player)
{
    set_pads(runner, player);
    bool pauses = runner->pause_cycle && runner->pause_cycle < runner->cycle_limit;
    switch (aries_run_frame(runner->machine, pauses ? runner->pause_cycle : runner->cycle_limit)) {
    case ARIES_STOP_FRAME: end_frame(runner); break;
    case ARIES_STOP_CYCLES: has_reached_limit(runner); break;
    case ARIES_STOP_HALT: runner->stop = RUN_HALT; break;
    case ARIES_STOP_EXIT: runner->stop = RUN_EXIT; break;
    case ARIES_STOP_FAULT: runner->stop = RUN_FAULT; break;
    }
}

/* Returns false if no end was still going. */
static bool run_frame_of_ends(program_runner *runner, pad_state player)
{
    bool has_run = false;
    for (program_runner *end = runner->ends; end && end < runner->ends + TIMING_ENDS; end++) {
        if (end->stop == RUN_GOING && !has_reached_limit(end)) {
            run_own_frame(end, player);
            has_run = true;
        }
    }
    return has_run;
}

void runner_run_frame(program_runner *runner, pad_state player)
{
    run_own_frame(runner, player);
    run_frame_of_ends(runner, player);
    if (runner->watch)
        runner->watch(runner->watcher);
}

double runner_guest_seconds(const program_runner *runner)
{
    return ((double)aries_get_report(runner->machine)->cycles - (double)runner->first_cycle) / ARIES_BUS_HZ;
}

double runner_speed(const program_runner *runner)
{
    return runner->host_seconds > 0 ? runner_guest_seconds(runner) / runner->host_seconds : 0;
}

static void show_progress(program_runner *runner)
{
    const aries_report *report = aries_get_report(runner->machine);
    char ending[64] = "Ctrl-C stops";
    if (runner->frame_limit != ARIES_NO_LIMIT || runner->cycle_limit != ARIES_NO_LIMIT) {
        double done =
            fmax((double)(report->frames - runner->first_frame) / (double)(runner->frame_limit - runner->first_frame),
                 (double)(report->cycles - runner->first_cycle) / (double)(runner->cycle_limit - runner->first_cycle));
        snprintf(ending, sizeof ending, "%.0f%% done, %.0f s left", floor(100 * done),
                 ceil(runner->host_seconds * (1 - done) / done));
    }
    char text[160];
    snprintf(text, sizeof text, "frame %s, %.2fx real time, %s", number_grouped(report->frames).text,
             runner_speed(runner), ending);
    console_show_progress(&runner->console, text);
}

/* The slow end may need more frames to halt or exit than the default did. */
static void finish_ends(program_runner *runner)
{
    bool is_going = runner->stop != RUN_QUIT;
    while (is_going && !was_signalled) {
        is_going = run_frame_of_ends(runner, (pad_state){0});
        if (is_going)
            console_show_progress(&runner->console, "waiting for an end of the timing range, Ctrl-C stops");
    }
    for (program_runner *end = runner->ends; end && end < runner->ends + TIMING_ENDS; end++)
        if (end->stop == RUN_GOING)
            end->stop = RUN_QUIT;
}

void runner_run_headless(program_runner *runner)
{
    double start = host_clock_seconds();
    double next_progress = PROGRESS_AFTER_SECONDS;
    while (runner_is_going(runner)) {
        runner_run_frame(runner, (pad_state){0});
        runner->host_seconds = host_clock_seconds() - start;
        if (runner->host_seconds >= next_progress) {
            show_progress(runner);
            next_progress = runner->host_seconds + PROGRESS_EVERY_SECONDS;
        }
    }
    finish_ends(runner);
}

void runner_free(program_runner *runner)
{
    for (program_runner *end = runner->ends; end && end < runner->ends + TIMING_ENDS; end++) {
        aries_destroy(end->machine);
        scratch_folder_remove(end->scratch_root);
    }
    free(runner->ends);
    if (runner->machine)
        aries_destroy(runner->machine);
    if (runner->program)
        aries_program_free(runner->program);
    input_script_free(&runner->script);
    input_script_free(&runner->recording);
    output_stream_abandon(&runner->film.stream);
}
