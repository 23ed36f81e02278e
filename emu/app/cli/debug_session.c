#include "emu/app/cli/debug_session.h"

#include "emu/app/cli/run_words.h"
#include "emu/session/session.h"

#include <stdlib.h>

int debug_session_run(const command_line *line, int (*drive)(const command_line *line, debugger *session))
{
    aries_error error;
    debugger *session = calloc(1, sizeof *session);
    int status = STATUS_BAD_INPUT;
    if (!session) {
        message_note("out of memory");
        return status;
    }
    program_runner *runner = &session->runner;
    run_options asked = {.other_inputs = {{command_value(line, "script"), "debugger's script"},
                                          {command_value(line, "controls"), "file of controls"}}};
    if (run_words_read(line, &asked) &&
        ((session_open(&asked, runner, &error) && session_skip_ahead(&asked, runner, &error)) ||
         message_error(&error)) &&
        (debugger_open(session) || message_fail("out of memory"))) {
        status = drive(line, session);
        runner->stop = runner->stop == RUN_GOING ? RUN_QUIT : runner->stop;
        status = session_close(&asked, runner, status);
    }
    debugger_close(session);
    runner_free(runner);
    free(session);
    return status;
}

debug_window *debug_session_open_window(const command_line *line, debugger *session, aries_error *error)
{
    return debug_window_open(session, command_value(line, "controls"), command_has(line, "overscan"), error);
}
