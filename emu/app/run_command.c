/* aries run: runs a program, in a window if it can, and ends with the table. */
#include "emu/app/session.h"
#include "emu/app/table.h"
#include "emu/app/window.h"

enum { EXIT_STATUS_MASK = 0xff };

static const command_option options[] = {
    {"timing-range", 0, NULL, "also run at both ends of the timing, for error bars"},
    {0},
};

static void print_notes(void)
{
    puts("PROGRAM is a COFF or ELF file, assembly source, or " SESSION_DEFAULT_PROGRAM " (the default).\n"
         "Standard output is the guest's; the closing table goes to standard error.\n");
    window_print_keys();
}

static void run_to_stop(const command_line *line, program_runner *runner)
{
    if (!command_has(line, "headless")) {
        host_screen screen;
        if (screen_open(&screen, aries_get_picture(runner->machine)))
            window_run(runner, &screen);
        else
            message_note("running without a window: %s. Ctrl-C stops.", SDL_GetError());
        screen_close(&screen);
    }
    runner_run_headless(runner);
}

static int guest_status(const program_runner *runner)
{
    if (runner->stop == RUN_FAULT)
        return STATUS_FAULT;
    return runner->stop == RUN_EXIT ? aries_exit_code(runner->machine) & EXIT_STATUS_MASK : STATUS_OK;
}

/* Failures are said after the table, where the eye comes to rest. */
static int run(const command_line *line)
{
    program_runner runner;
    int status = STATUS_BAD_INPUT;
    if (session_open(line, &(session_plan){0}, &runner)) {
        run_to_stop(line, &runner);
        console_start_line(&runner.console);
        table_print(&runner, stderr);
        status = session_close(line, &runner, guest_status(&runner));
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
    .shared_options = session_options,
    .print_notes = print_notes,
    .run = run,
};
