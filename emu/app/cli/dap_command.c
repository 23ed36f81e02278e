/* aries dap: the Debug Adapter Protocol. A launch request's `args` are parsed as a command line of their own. */
#include "emu/app/cli/debug_session.h"
#include "emu/app/cli/run_words.h"
#include "emu/app/dap/server.h"

#include <fcntl.h>
#include <getopt.h>
#include <unistd.h>

enum { MOST_WORDS = 256 };

/* A command's function takes only its command line. */
static struct {
    dap_server *server;
    bool is_headless, has_served;
} launch;

static const command_option launch_options[] = {
    {FROM_FRAME_OPTION},
    {CONTROLS_OPTION},
    {0},
};

static int serve(const command_line *line, debugger *session)
{
    aries_error error;
    bool wants_window = !launch.is_headless && !command_has(line, "headless");
    debug_window *window = wants_window ? debug_session_open_window(line, session, &error) : NULL;
    if (wants_window && !window)
        dap_say(launch.server, error.message);
    launch.has_served = true;
    dap_serve(launch.server, session, window);
    debug_window_close(window);
    return STATUS_OK;
}

static int open_and_serve(const command_line *line)
{
    return debug_session_run(line, serve);
}

static const command launch_command = {
    .name = "run",
    .operands = "PROGRAM",
    .most_operands = 1,
    .summary = "",
    .options = launch_options,
    .shared_options = run_shared_options,
    .run = open_and_serve,
};

/* Every failure has been printed, so the latest message is its cause. */
static int try_launch(const json_t *arguments)
{
    const json_t *given = json_object_get(arguments, "args");
    const char *words[MOST_WORDS + 4] = {"dap"};
    int count = 1;
    if (!*channel_string(arguments, "program"))
        return message_fail("the launch needs a program");
    if ((given && !json_is_array(given) && !json_is_null(given)) || json_array_size(given) > MOST_WORDS)
        return message_fail("the launch's args have to be a list of at most %d strings", MOST_WORDS);
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *word = words[count++] = json_string_value(json_array_get(given, i));
        if (!word || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "--version") == 0)
            return message_fail("the launch's args have to be strings, with the options of a run");
    }
    words[count++] = "--";
    words[count++] = channel_string(arguments, "program");
    launch.is_headless = json_is_true(json_object_get(arguments, "headless"));
    optind = 0;
    return command_main(&launch_command, count, (char **)words);
}

/* The protocol gets descriptors of its own, so that nothing else that reads or prints can come into it. */
static int dap(const command_line *line)
{
    (void)line;
    aries_error error;
    int status = STATUS_OK;
    if (isatty(STDIN_FILENO))
        message_note("dap talks to an editor, which starts it; 'aries debug' is for the terminal. Ctrl-D leaves.");
    int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    bool is_apart =
        input >= 0 && output >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
    launch.server = is_apart ? dap_open(input, output) : NULL;
    if (!launch.server) {
        message_note("standard input and output cannot be set aside for the protocol");
        return STATUS_BAD_INPUT;
    }
    for (const json_t *arguments; !launch.has_served && (arguments = dap_await_launch(launch.server));) {
        int launched = try_launch(arguments);
        status = launch.has_served ? launched : STATUS_BAD_INPUT;
        if (!launch.has_served)
            dap_refuse_launch(launch.server, message_latest());
    }
    return dap_close(launch.server, &error) || message_error(&error) ? status : STATUS_BAD_INPUT;
}

static void print_notes(void)
{
    puts("An editor starts this, and sends a launch request with:\n"
         "  program      the file to run\n"
         "  args         a list of the options of 'aries run', and --from-frame\n"
         "  stopOnEntry  true to stop before the first packet\n"
         "  headless     true for no window\n"
         "The manual's page editors.md has settings for VS Code, Neovim and Emacs.");
}

const command dap_command = {
    .name = "dap",
    .operands = "",
    .summary = "Debug in an editor, by the Debug Adapter Protocol.",
    .print_notes = print_notes,
    .run = dap,
};
