/* aries run: runs a program, in a window if it can, and ends with the table. */
#include "emu/app/cli/run_words.h"
#include "emu/app/window/controls_file.h"
#include "emu/app/window/window.h"
#include "emu/session/session.h"
#include "emu/session/summary.h"

#include <xxhash.h>

enum { EXIT_STATUS_MASK = 0xff };

static const command_option options[] = {
    {"timing-range", 0, NULL, "also run at both ends of the timing, for error bars"},
    {"full-screen", 0, NULL, "start with the window filling the screen"},
    {"controls", 0, "FILE", "keys and buttons, as 'aries controls' prints them"},
    {0},
};

static void print_notes(void)
{
    puts("PROGRAM is COFF, ELF, assembly source, a disc's image, cue sheet or folder, or a ZIP or 7z archive.\n"
         "The default is " RUN_DEFAULT_PROGRAM "; builtin:smileys and builtin:calibrate are there too.\n"
         "Drop a file on the window to run that instead.\n"
         "Standard output is the guest's; the closing table goes to standard error.\n\n"
         "Keys in the window ('aries controls --help' says how to change them):");
    control_map controls;
    controls_file_read(NULL, &controls);
    controls_help help = controls_describe_keys(&controls);
    for (int row = 0; row < CONTROLS_HELP_ROWS; row++)
        printf("  %s\n", help.rows[row]);
}

static uint64_t hash_of_flash(aries_machine *machine)
{
    size_t size = 0;
    const uint8_t *image = aries_get_flash(machine, &size);
    return XXH3_64bits(image, size);
}

/* A replay has to find flash as the recording did, so what was saved meanwhile goes to a file of its own. */
static void rescue_saves(const command_line *line, program_runner *runner)
{
    aries_error error;
    const char *recording = command_value(line, "record");
    console_start_line(&runner->console);
    if (recording && !flash_file_write_beside(output_file_is_standard_output(recording) ? "recording" : recording,
                                              runner->machine, &error))
        message_error(&error);
    else if (!recording && !runner->flash)
        message_note("what the game saved is not kept; give --flash FILE to keep it in a run like this");
}

static bool play(const command_line *line, program_runner *runner, host_screen *screen, run_reloads *reloads)
{
    control_map controls;
    if (!controls_file_read(command_value(line, "controls"), &controls))
        return false;
    /* These runs are to be a function of their options. */
    if (!runner->flash && !command_has(line, "record") && !command_has(line, "input") && !runner->ends)
        runner->flash = flash_file_open_players(runner->machine);
    if (command_has(line, "full-screen"))
        screen_set_full(screen, true);
    screen->has_overscan = command_has(line, "overscan");
    uint64_t first_flash = hash_of_flash(runner->machine);
    window_run(runner, screen, &controls, reloads);
    if (hash_of_flash(runner->machine) != first_flash)
        rescue_saves(line, runner);
    return true;
}

/* False if it could not start. */
static bool run_to_stop(const command_line *line, program_runner *runner)
{
    bool has_started = true;
    run_reloads watched = {0};
    run_reloads *reloads = command_has(line, "watch") ? &watched : NULL;
    if (reloads)
        file_watch_start(&reloads->files, runner);
    if (!command_has(line, "headless")) {
        host_screen screen;
        if (screen_open(&screen)) {
            has_started = play(line, runner, &screen, reloads);
            reloads = NULL;
        } else {
            message_note("running without a window: %s. Ctrl-C stops.", SDL_GetError());
        }
        screen_close(&screen);
    }
    if (reloads)
        reloads_run_headless(reloads, runner);
    else if (has_started)
        runner_run_headless(runner);
    return has_started;
}

static int guest_status(const program_runner *runner)
{
    if (runner->stop == RUN_FAULT)
        return STATUS_FAULT;
    int code = runner->stop == RUN_EXIT ? aries_exit_code(runner->machine) : STATUS_OK;
    return code == 0 || code & EXIT_STATUS_MASK ? code & EXIT_STATUS_MASK : STATUS_FAILED; /* 256 is no success */
}

/* Failures are said after the table, where the eye comes to rest. */
static int run(const command_line *line)
{
    aries_error error;
    program_runner runner = {0};
    run_options asked = {.other_inputs = {{command_value(line, "controls"), "file of controls"}}, .can_watch = true};
    int status = STATUS_BAD_INPUT;
    if (run_words_read(line, &asked) &&
        (((!command_has(line, "watch") || file_watch_check(&asked, &error)) && session_open(&asked, &runner, &error)) ||
         message_error(&error)) &&
        run_to_stop(line, &runner)) {
        console_start_line(&runner.console);
        summary_print(&runner, stderr);
        status = session_close(&asked, &runner, guest_status(&runner));
    }
    runner_free(&runner);
    return status;
}

const command run_command = {
    .name = "run",
    .operands = "[PROGRAM]",
    .most_operands = 1,
    .summary = "Run a program, then print the cycles of each core.",
    .options = options,
    .shared_options = run_shared_options,
    .print_notes = print_notes,
    .run = run,
};
