#include "emu/app/window/reloads.h"

#include "emu/app/window/game_states.h"
#include "emu/io/host_clock.h"
#include "emu/io/message.h"
#include "emu/session/session.h"

#include <string.h>
#include <unistd.h>

enum { WAITING_MICROSECONDS = 20000 };

bool reloads_are_awaited(const program_runner *runner)
{
    return (runner->stop == RUN_EXIT || runner->stop == RUN_HALT || runner->stop == RUN_FAULT) &&
           runner->frame_limit == ARIES_NO_LIMIT && runner->cycle_limit == ARIES_NO_LIMIT && !runner_was_signalled();
}

static void tell_stop(run_reloads *reloads, program_runner *runner)
{
    if (runner->stop == RUN_FAULT)
        fail_with(&reloads->problem, "%s", aries_fault_message(runner->machine));
    else if (runner->stop == RUN_EXIT)
        fail_with(&reloads->problem, "the program has exited with code %d", aries_exit_code(runner->machine));
    else
        fail_with(&reloads->problem, "every core has halted");
    console_start_line(&runner->console);
    if (runner->stop == RUN_FAULT)
        session_tell_fault(runner);
    else
        message_error(&reloads->problem);
    message_note("waiting for %s to change", game_states_short_name(runner));
}

/* A failure is tried again and again, and is news only when its cause changes. */
static bool reload(run_reloads *reloads, run_jumps *jumps)
{
    program_runner *runner = jumps->runner;
    program_runner old = {0};
    aries_error error;
    bool is_loaded = jumps_reload(jumps, &old, &error);
    bool is_news = is_loaded || !reloads->has_failed || strcmp(error.message, reloads->problem.message) != 0;
    if (is_news)
        console_start_line(&runner->console);
    if (is_loaded) {
        file_watch_go_on(&reloads->files, &old, runner);
        message_note("reloaded %s", game_states_short_name(runner));
    } else if (is_news) {
        message_error(&error);
    }
    reloads->has_failed = !is_loaded;
    reloads->problem = is_loaded ? (aries_error){""} : error;
    runner_free(&old);
    return is_news;
}

bool reloads_poll(run_reloads *reloads, run_jumps *jumps)
{
    program_runner *runner = jumps->runner;
    bool is_stopped = reloads_are_awaited(runner);
    bool is_news = is_stopped != reloads->has_told_stop && !reloads->has_failed;
    if (is_news && is_stopped)
        tell_stop(reloads, runner);
    else if (is_news) /* a jump has gone back to before the stop */
        reloads->problem = (aries_error){""};
    reloads->has_told_stop = is_stopped;
    if (!file_watch_is_due(&reloads->files, runner, reloads->has_failed) || !reload(reloads, jumps))
        return is_news;
    reloads->has_told_stop = reloads_are_awaited(runner);
    return true;
}

void reloads_run_headless(run_reloads *reloads, program_runner *runner)
{
    run_jumps jumps;
    jumps_open(&jumps, runner);
    while (runner_is_going(runner) || reloads_are_awaited(runner)) {
        double start = host_clock_seconds();
        reloads_poll(reloads, &jumps);
        if (!runner_is_going(runner)) {
            usleep(WAITING_MICROSECONDS);
            continue;
        }
        runner_run_frame(runner, (pad_state){0});
        runner->host_seconds += host_clock_seconds() - start;
    }
    jumps_close(&jumps);
}
