/*
 * A recording has to replay from the start of the run. So under --record, a jump goes only to a moment of this run, and
 * takes the recording back with it.
 */
#include "emu/app/window/jumps.h"

#include "emu/session/protect.h"
#include "emu/session/session.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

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
    for (int slot = 0; slot < GAME_STATE_SLOTS; slot++)
        forget(&jumps->saved[slot]);
    history_destroy(jumps->history);
}

static void choose_slot(run_jumps *jumps, int slot)
{
    path_buffer path;
    struct stat status;
    struct tm saved;
    char contents[64] = "empty";
    jumps->slot = slot % GAME_STATE_SLOTS;
    if (game_states_find(jumps->runner, jumps->slot, &path) && stat(path.text, &status) == 0 &&
        localtime_r(&status.st_mtime, &saved))
        strftime(contents, sizeof contents, "saved on %F at %R", &saved);
    message_note("slot %d: %s", jumps->slot + 1, contents);
}

void jumps_next_slot(run_jumps *jumps)
{
    choose_slot(jumps, jumps->slot + 1);
}

void jumps_previous_slot(run_jumps *jumps)
{
    choose_slot(jumps, jumps->slot + GAME_STATE_SLOTS - 1);
}

void jumps_save_state(run_jumps *jumps)
{
    aries_error error;
    path_buffer path;
    if (!game_states_prepare(jumps->runner, jumps->slot, &path) ||
        !(session_save_state(jumps->runner, path.text, &error) || message_error(&error)))
        return;
    mark(&jumps->saved[jumps->slot], jumps->runner);
    message_note("saved %s", path.text);
}

/* `from` gets the cycle that is being left. */
static bool prepare_jump(program_runner *runner, uint64_t *from)
{
    flash_file_keep(runner->flash, runner->machine);
    *from = aries_get_report(runner->machine)->cycles;
    return !runner->ends || message_fail("that cannot be done under --timing-range, whose three runs keep step");
}

/* What came before the jump cannot be rewound to. */
static void finish_jump(run_jumps *jumps, uint64_t from)
{
    history_clear(jumps->history);
    runner_note_jump(jumps->runner, from);
}

bool jumps_rewind(run_jumps *jumps)
{
    uint64_t from = 0;
    if (!prepare_jump(jumps->runner, &from) || !history_go_back(jumps->history, jumps->runner))
        return false;
    runner_note_jump(jumps->runner, from);
    return true;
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
        if (!jumps->saved[jumps->slot].state) {
            message_note("under --record, only a state that this run has saved can be loaded");
        } else if (go_back(&jumps->saved[jumps->slot], runner)) {
            finish_jump(jumps, from);
            message_note("loaded this run's state; the recording goes on from there");
        }
    } else if (!game_states_find(runner, jumps->slot, &path)) {
        message_note("there is no saved state of this %s in slot %d", game_states_short_name(runner), jumps->slot + 1);
    } else if (session_load_state(runner, path.text, &error) || message_error(&error)) {
        finish_jump(jumps, from);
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
    finish_jump(jumps, from);
    message_note("reset%s", is_recording ? "; the recording starts again" : "");
}

/* `other` has the new program's options, and gets the old program. Unless it has a root, that is the program's folder.
 */
static bool change_program(run_jumps *jumps, program_runner *other, const char *path, aries_error *error)
{
    program_runner *runner = jumps->runner;
    uint64_t from = aries_get_report(runner->machine)->cycles;
    flash_file_keep(runner->flash, runner->machine);
    other->name = other->own_name = strdup(path);
    if (!other->own_name)
        return fail_with(error, "out of memory");
    other->program = source_options_open(&runner->source, other->own_name, error);
    if (!other->program)
        return false;
    if (!other->setup.root)
        other->setup.root = aries_program_folder(other->program);
    other->machine = machine_setup_create(&other->setup, TIMING_DEFAULT, error);
    if (!other->machine || !protect_program(other->program, error))
        return false;
    aries_set_writer(other->machine, console_write, &runner->console);
    if (!aries_load(other->machine, other->program, error))
        return false;
    message_put_lines(aries_program_warnings(other->program));
    runner_swap_program(runner, other);
    finish_jump(jumps, from);
    return true;
}

bool jumps_reload(run_jumps *jumps, program_runner *old, aries_error *error)
{
    const program_runner *runner = jumps->runner;
    old->setup = runner->setup;
    if (old->setup.root == aries_program_folder(runner->program))
        old->setup.root = NULL;
    return change_program(jumps, old, runner->name, error);
}

/* The new program has its own folder for a root, and has not been given leave to write there. */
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
    aries_error error;
    program_runner other = {.setup = runner->setup};
    other.setup.root = NULL;
    other.setup.is_writable = false;
    if (change_program(jumps, &other, path, &error) || message_error(&error))
        message_note("opened %s", game_states_short_name(runner));
    runner_free(&other);
}
