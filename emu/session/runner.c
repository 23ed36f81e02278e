/* The window and the headless loop both go through runner_run_frame, so that they cannot differ in a result. */
#include "emu/session/runner.h"

#include "emu/io/host_clock.h"
#include "emu/io/number.h"
#include "emu/io/scratch_folder.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

enum { FLASH_EVERY_FRAMES = 30 };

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
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &action, NULL);
}

bool runner_was_signalled(void)
{
    return was_signalled;
}

bool runner_take_interrupt(void)
{
    if (was_signalled != SIGINT)
        return false;
    was_signalled = 0;
    return true;
}

static void hear(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    program_runner *runner = context;
    size_t repeated = (size_t)fmin((double)frames, round(fmax(runner->repeated_seconds, 0) * rate));
    runner->repeated_seconds -= (double)repeated / rate;
    wav_file_add(&runner->wav, samples + repeated * SOUND_CHANNELS, frames - repeated, rate);
    if (runner->listen)
        runner->listen(runner->listener, samples, frames, rate);
}

void runner_listen(program_runner *runner)
{
    aries_set_listener(runner->machine, hear, runner);
}

static void go_on_from_here(program_runner *runner)
{
    pad_feed_rewind(&runner->pads);
    runner->stop = RUN_GOING;
    runner->whole_frame_cycles = aries_get_report(runner->machine)->cycles;
}

bool runner_is_behind(const program_runner *runner)
{
    return aries_get_report(runner->machine)->cycles < runner->furthest_cycle;
}

static void keep_saves(program_runner *runner)
{
    if (!runner_is_behind(runner))
        flash_file_keep(runner->flash, runner->machine);
}

bool runner_restore(program_runner *runner, const uint8_t *bytes, size_t size, aries_error *error)
{
    uint64_t from = aries_get_report(runner->machine)->cycles;
    keep_saves(runner);
    if (!aries_load_state(runner->machine, bytes, size, error))
        return false;
    go_on_from_here(runner);
    if (from > runner->furthest_cycle)
        runner->furthest_cycle = from;
    runner->repeated_seconds = ((double)runner->furthest_cycle - (double)runner->whole_frame_cycles) / ARIES_BUS_HZ;
    return true;
}

static void copy_program(program_runner *to, const program_runner *from)
{
    to->name = from->name;
    to->own_name = from->own_name;
    to->program = from->program;
    to->setup = from->setup;
    to->machine = from->machine;
}

void runner_swap_program(program_runner *runner, program_runner *other)
{
    program_runner old = *runner;
    copy_program(runner, other);
    copy_program(other, &old);
    runner_listen(runner);
}

void runner_note_jump(program_runner *runner, uint64_t from_cycle)
{
    go_on_from_here(runner);
    runner->filmed_frames = aries_get_report(runner->machine)->frames;
    frame_meter_start(&runner->log.meter, aries_get_report(runner->machine));
    runner->jumped_cycles += (double)runner->whole_frame_cycles - (double)from_cycle;
    runner->furthest_cycle = 0;
    runner->repeated_seconds = 0;
    flash_file_carry(runner->flash, runner->machine);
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
    if (was_signalled || runner->console.write_error || runner->film.has_failed || runner->log.has_failed ||
        wav_file_has_failed(&runner->wav))
        runner->stop = RUN_QUIT;
    return runner->stop == RUN_GOING;
}

static void end_frame(program_runner *runner)
{
    const aries_report *report = aries_get_report(runner->machine);
    runner->whole_frame_cycles = report->cycles;
    if (report->frames > runner->filmed_frames) {
        runner->filmed_frames = report->frames;
        frame_log_add(&runner->log, report);
        film_add_frame(&runner->film, runner->machine);
        if (report->frames % FLASH_EVERY_FRAMES == 0)
            keep_saves(runner);
    }
}

static void run_own_frame(program_runner *runner, pad_players players)
{
    if (!pad_feed_set(&runner->pads, &runner->script, players, runner->machine))
        runner->stop = RUN_QUIT;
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
static bool run_frame_of_ends(program_runner *runner, pad_players players)
{
    bool has_run = false;
    for (program_runner *end = runner->ends; end && end < runner->ends + TIMING_ENDS; end++) {
        if (end->stop == RUN_GOING && !has_reached_limit(end)) {
            run_own_frame(end, players);
            has_run = true;
        }
    }
    return has_run;
}

static void run_frame(program_runner *runner, pad_players players)
{
    run_own_frame(runner, players);
    run_frame_of_ends(runner, players);
    if (runner->watch)
        runner->watch(runner->watcher);
}

void runner_run_frame(program_runner *runner, pad_state player)
{
    run_frame(runner, (pad_players){&player, 1, NULL});
}

void runner_play_frame(program_runner *runner, const pad_state players[PAD_SLOTS])
{
    run_frame(runner, (pad_players){&players[1], ARIES_PADS, &players[PAD_REMOTE]});
}

double runner_guest_seconds(const program_runner *runner)
{
    double cycles = (double)aries_get_report(runner->machine)->cycles;
    return (cycles - (double)runner->first_cycle - runner->jumped_cycles) / ARIES_BUS_HZ;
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
        is_going = run_frame_of_ends(runner, (pad_players){&(pad_state){0}, 1, NULL});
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
    input_script_free(&runner->pads.recording);
    wav_file_free(&runner->wav);
    free(runner->flash);
    free(runner->own_name);
    output_stream_abandon(&runner->film.stream);
    output_stream_abandon(&runner->log.stream);
}
