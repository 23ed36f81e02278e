/*
 * A recording has to replay from the start of the run. So under --record, a jump goes only to a moment of this run, and
 * takes the recording back with it.
 */
#include "emu/app/window/jumps.h"

#include "emu/app/window/game_states.h"
#include "emu/session/protect.h"
#include "emu/session/session.h"

#include <stdlib.h>
#include <string.h>

static void forget(run_bookmark *bookmark)
{
    free(bookmark->state);
    input_script_free(&bookmark->recording);
    *bookmark = (run_bookmark){0};
}

static void mark(run_bookmark *bookmark, const program_runner *runner)
{
    aries_error error;
    forget(bookmark);
    if (runner->pads.is_recording && input_script_copy(&runner->pads.recording, &bookmark->recording) &&
        !aries_save_state(runner->machine, &bookmark->state, &bookmark->size, &error))
        bookmark->state = NULL;
}

static bool go_back(const run_bookmark *bookmark, program_runner *runner)
{
    aries_error error = {"out of memory"};
    input_script recording = {0};
    bool has_gone = bookmark->state && input_script_copy(&bookmark->recording, &recording) &&
                    runner_restore(runner, bookmark->state, bookmark->size, &error);
    input_script_free(has_gone ? &runner->pads.recording : &recording);
    if (has_gone)
        runner->pads.recording = recording;
    return has_gone || message_error(&error);
}

void jumps_open(run_jumps *jumps, program_runner *runner)
{
    *jumps = (run_jumps){.runner = runner};
    mark(&jumps->start, runner);
}

void jumps_close(run_jumps *jumps)
{
    forget(&jumps->start);
    forget(&jumps->saved);
}

void jumps_save_state(run_jumps *jumps)
{
    aries_error error;
    path_buffer path;
    if (!game_states_prepare(jumps->runner, &path) ||
        !(session_save_state(jumps->runner, path.text, &error) || message_error(&error)))
        return;
    mark(&jumps->saved, jumps->runner);
    message_note("saved %s", path.text);
}

/* `from` gets the cycle that is being left. */
static bool prepare_jump(program_runner *runner, uint64_t *from)
{
    flash_file_keep(runner->flash, runner->machine);
    *from = aries_get_report(runner->machine)->cycles;
    return !runner->ends || message_fail("that cannot be done under --timing-range, whose three runs keep step");
}

void jumps_load_state(run_jumps *jumps)
{
    aries_error error;
    program_runner *runner = jumps->runner;
    path_buffer path;
    uint64_t from = 0;
    if (!prepare_jump(runner, &from))
        return;
    if (runner->pads.is_recording) {
        if (!jumps->saved.state) {
            message_note("under --record, only a state that this run has saved can be loaded");
        } else if (go_back(&jumps->saved, runner)) {
            runner_note_jump(runner, from);
            message_note("loaded this run's state; the recording goes on from there");
        }
    } else if (!game_states_find(runner, &path)) {
        message_note("there is no saved state of this %s", game_states_short_name(runner));
    } else if (session_load_state(runner, path.text, &error) || message_error(&error)) {
        runner_note_jump(runner, from);
        message_note("loaded %s", path.text);
    }
}

static bool power_on(program_runner *runner)
{
    aries_error error;
    if (aries_load(runner->machine, runner->program, &error))
        return true;
    runner->stop = RUN_QUIT;
    return message_error(&error);
}

void jumps_reset(run_jumps *jumps)
{
    program_runner *runner = jumps->runner;
    uint64_t from = 0;
    bool is_recording = runner->pads.is_recording;
    if (!prepare_jump(runner, &from) || !(is_recording ? go_back(&jumps->start, runner) : power_on(runner)))
        return;
    runner_note_jump(runner, from);
    message_note("reset%s", is_recording ? "; the recording starts again" : "");
}

/* The new program has its own folder for a root, and has not been given leave to write there. */
static bool load_other(program_runner *other, const char *path)
{
    aries_error error = {"out of memory"};
    other->name = other->own_name = strdup(path);
    other->program = other->own_name ? source_options_open(&other->source, other->own_name, &error) : NULL;
    if (!other->program)
        return message_error(&error);
    other->setup.root = aries_program_folder(other->program);
    other->setup.is_writable = false;
    other->machine = machine_setup_create(&other->setup, TIMING_DEFAULT, &error);
    return (other->machine && protect_program(other->program, &error)) || message_error(&error);
}

void jumps_open_program(run_jumps *jumps, const char *path)
{
    program_runner *runner = jumps->runner;
    uint64_t from = 0;
    if (!prepare_jump(runner, &from))
        return;
    if (runner->pads.is_recording || runner->script.count > 0) {
        message_note("another program cannot be opened under --record or --input, which are for this one");
        return;
    }
    program_runner other = {.source = runner->source, .setup = runner->setup};
    if (load_other(&other, path)) {
        aries_set_writer(other.machine, console_write, &runner->console);
        message_put_lines(aries_program_warnings(other.program));
        if (power_on(&other)) {
            runner_swap_program(runner, &other);
            runner_note_jump(runner, from);
            message_note("opened %s", game_states_short_name(runner));
        }
    }
    runner_free(&other);
}
