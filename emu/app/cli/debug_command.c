/* aries debug: takes commands from a terminal, with line editing, or from a pipe or a script. */
#include "emu/app/cli/debug_session.h"
#include "emu/app/cli/run_words.h"
#include "emu/app/prompt/commands.h"
#include "emu/app/prompt/views.h"
#include "emu/io/text_lines.h"
#include "emu/session/outcome.h"

#include <editline/readline.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINE_BYTES = 64 << 10, WINDOW_POLL_MILLISECONDS = 20 };

static const command_option options[] = {
    {"script", 0, "FILE", "take the commands from there, and stop at an error"},
    {FROM_FRAME_OPTION},
    {"window", 0, NULL, "show the game in a window, and take its pads from there"},
    {CONTROLS_OPTION},
    {0},
};

typedef struct {
    text_place place;
    debugger *session;
    size_t commands;
    bool was_interrupted;
} script_reader;

/* Or NULL. The line editor's hook has no other way to it. */
static debug_window *window;

/* Returns whether the wait for a command is over. */
static int tend_window(void)
{
    debug_window_idle(window);
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, WINDOW_POLL_MILLISECONDS) != 0;
}

/* The line editor takes no notice of signals while it has a hook, so one that ends Aries has to end its input. */
static int tend_window_at_terminal(void)
{
    if (runner_was_signalled() && !runner_take_interrupt())
        close(STDIN_FILENO);
    return tend_window();
}

static char *read_piped_line(char *line, int size)
{
    while (window && !tend_window())
        continue;
    return window && runner_was_signalled() ? NULL : fgets(line, size, stdin);
}

static void print_notes(void)
{
    puts("Commands:");
    commands_print_help(stdout);
}

static bool run_line(debugger *session, const char *line, bool *may_repeat)
{
    session->was_interrupted = false;
    bool worked = commands_run(session, line, may_repeat);
    fflush(session->runner.text);
    session->has_quit |= session->runner.stop == RUN_QUIT;
    return worked;
}

static bool run_unattended_line(script_reader *reader, const char *line)
{
    debugger *session = reader->session;
    bool may_repeat;
    bool worked = run_line(session, line, &may_repeat);
    line += strspn(line, TEXT_SPACES);
    reader->commands += *line && *line != '#';
    reader->was_interrupted |= session->was_interrupted;
    return worked;
}

/* Ctrl-C ends a script, whose next commands were not meant for the place where it stopped the run. */
static bool run_script_line(void *context, char *text)
{
    script_reader *reader = context;
    return reader->session->has_quit || reader->was_interrupted || run_unattended_line(reader, text) ||
           text_lines_fail(&reader->place, "%s", reader->session->error.message);
}

/* Whoever feeds a pipe may be waiting for each answer, so it is read a line at a time, and an error does not end it. */
static bool run_pipe(script_reader *reader)
{
    debugger *session = reader->session;
    bool worked = true;
    char line[MOST_LINE_BYTES + sizeof "\n"];
    if (window)
        setvbuf(stdin, NULL, _IONBF, 0); /* so that poll knows of every line */
    for (size_t number = 1; !session->has_quit && read_piped_line(line, sizeof line); number++) {
        if (!strchr(line, '\n') && !feof(stdin))
            return message_fail("standard input:%zu: %s", number,
                                strlen(line) > MOST_LINE_BYTES ? "too long: the limit on a line is 64 KB"
                                                               : "a zero byte: this is not text");
        line[strcspn(line, "\r\n")] = '\0';
        if (!run_unattended_line(reader, line))
            worked = message_fail("standard input:%zu: %s", number, session->error.message);
    }
    return worked;
}

/* An empty line repeats a step. Ctrl-C at the prompt only drops the line. */
static void run_terminal(debugger *session)
{
    char *last = NULL;
    rl_event_hook = window ? tend_window_at_terminal : NULL;
    while (!session->has_quit) {
        char *line = readline("(aries) ");
        bool was_interrupted = runner_take_interrupt();
        if (!line) {
            fputc('\n', session->runner.text);
            session->has_quit = !was_interrupted;
            continue;
        }
        if (*line) {
            add_history(line);
            free(last);
            last = line;
        } else {
            free(line);
        }
        bool may_repeat = false;
        if (last && !run_line(session, last, &may_repeat))
            message_note("%s", session->error.message);
        if (!may_repeat) {
            free(last);
            last = NULL;
        }
    }
    free(last);
}

static int take_commands(const command_line *line, debugger *session)
{
    aries_error error;
    script_reader reader = {.session = session};
    const char *script = command_value(line, "script");
    bool is_attended = !script && isatty(STDIN_FILENO);
    aries_error fault;
    session->steps_by_lines = is_attended && session->sources.image->c.function_count;
    view_stop(session);
    if (is_attended)
        run_terminal(session);
    else if (!(script
                   ? (text_lines_read(script, &reader.place, run_script_line, &reader, &error) || message_error(&error))
                   : run_pipe(&reader)))
        return STATUS_BAD_INPUT;
    if (outcome_find_fault(&session->runner, &fault))
        return STATUS_FAULT;
    if (reader.was_interrupted)
        message_note("%s: the run was interrupted", session->runner.name);
    else if (!is_attended && !reader.commands)
        message_note("%s has no commands", script ? script : "standard input");
    else
        return STATUS_OK;
    return STATUS_FAILED;
}

static int drive(const command_line *line, debugger *session)
{
    aries_error error;
    if (command_has(line, "window") && command_has(line, "headless")) {
        message_note("--window and --headless cannot both be given");
        return STATUS_BAD_INPUT;
    }
    window = command_has(line, "window") ? debug_session_open_window(line, session, &error) : NULL;
    if (!window && command_has(line, "window")) {
        message_error(&error);
        return STATUS_BAD_INPUT;
    }
    int status = take_commands(line, session);
    debug_window_close(window);
    window = NULL;
    return status;
}

static int debug(const command_line *line)
{
    return debug_session_run(line, drive);
}

const command debug_command = {
    .name = "debug",
    .operands = "[PROGRAM]",
    .most_operands = 1,
    .summary = "Stop, step and look, forwards and backwards.",
    .options = options,
    .shared_options = run_shared_options,
    .print_notes = print_notes,
    .run = debug,
};
