/* aries run: checks everything that can be checked beforehand, runs the program, and leaves the results. */
#include "emu/app/command.h"
#include "emu/app/input_file.h"
#include "emu/app/output_file.h"
#include "emu/app/report.h"
#include "emu/app/table.h"
#include "emu/app/timing_range.h"
#include "emu/app/window.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUILTIN_PREFIX "builtin:"
#define DEFAULT_PROGRAM BUILTIN_PREFIX "orbit"

enum { EXIT_STATUS_MASK = 0xff };

static const command_option options[] = {
    {"headless", 0, NULL, "open no window, and run as fast as possible"},
    {"frames", 0, "N", "stop after N frames (59.94 to a second; PAL has 50)"},
    {"cycles", 0, "N", "stop after N cycles of the 54 MHz bus clock"},
    {"bare", 0, NULL, "no BIOS: start one MPE, and stop when all halt"},
    {"mpe", 0, "N", "which MPE --bare starts (default: the file's, else 0)"},
    {"chip", 0, "NAME", "aries2 (the default) or aries3"},
    {"mhz", 0, "N", "start the MPEs at 54 (the default) or 108, an Aries 3"},
    {"pal", 0, NULL, "a PAL player: 576 lines, 50 frames to a second"},
    {"engine", 0, "NAME", "fast (the default), interpret or step: same results"},
    {"timing", 0, "FILE", "set the assumed timing, which 'aries timing' lists"},
    {"timing-range", 0, NULL, "also run at both ends of its ranges, for error bars"},
    {"input", 0, "FILE", "play an input script, of lines like: 120 start"},
    {"report", 0, "FILE", "write the counters and hashes at the stop, as JSON"},
    {"screenshot", 0, "FILE", "write the display at the stop, as a PNG"},
    {"root", 0, "DIR", "the disc's NUON folder (default: the program's)"},
    {"writable", 0, NULL, "let the guest write files there"},
    {0},
};

static const struct {
    const char *option;
    bool is_binary;
    bool (*write)(const program_runner *runner, const char *path);
} outputs[] = {
    {"report", false, report_write_json},
    {"screenshot", true, report_write_screenshot},
};

static const struct {
    const char *option, *noun;
} inputs[] = {
    {"input", "input script"},
    {"timing", "timing file"},
};

enum { OUTPUT_COUNT = sizeof outputs / sizeof outputs[0], INPUT_COUNT = sizeof inputs / sizeof inputs[0] };

static void print_notes(void)
{
    puts("PROGRAM is a COFF or ELF file, assembly source, or " DEFAULT_PROGRAM " (the default).\n"
         "Standard output is the guest's; the closing table goes to standard error.\n");
    window_print_keys();
}

static const char *program_path(const command_line *line)
{
    return line->operand_count > 0 ? line->operands[0] : DEFAULT_PROGRAM;
}

static bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool is_loose_file(const char *path)
{
    return !is_standard_input(path) && strncmp(path, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) != 0;
}

static bool check_usage(const command_line *line)
{
    for (int i = 0; i < line->setting_count; i++) {
        const command_setting *setting = &line->settings[i];
        if (setting->value && !*setting->value)
            return message_fail("--%s needs a value, and is empty", setting->option->name);
    }
    const char *reader = is_standard_input(program_path(line)) ? "program" : NULL;
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (!is_standard_input(command_value(line, inputs[i].option)))
            continue;
        if (reader)
            return message_fail("the %s and the %s cannot both come from standard input", reader, inputs[i].noun);
        reader = inputs[i].noun;
    }
    if (command_has(line, "writable") && !command_has(line, "root") && !is_loose_file(program_path(line)))
        return message_fail("--writable needs --root, since this program has no folder");
    return true;
}

static bool check_output(const command_line *line, int index, const char *path)
{
    const char *option = outputs[index].option;
    bool is_standard = output_file_is_standard_output(path);
    if (output_file_replaces(path, program_path(line)))
        return message_fail("%s: --%s would overwrite the program", path, option);
    for (int i = 0; i < INPUT_COUNT; i++) {
        const char *input = command_value(line, inputs[i].option);
        if (input && output_file_replaces(path, input))
            return message_fail("%s: --%s would overwrite the %s", path, option, inputs[i].noun);
    }
    if (outputs[index].is_binary && is_standard && isatty(STDOUT_FILENO))
        return message_fail("--%s will not be written to a terminal; name a file", option);
    for (int i = 0; i < index; i++) {
        const char *other = command_value(line, outputs[i].option);
        if (other && ((is_standard && output_file_is_standard_output(other)) ||
                      (!is_standard && output_file_replaces(path, other) && !is_standard_input(other))))
            return message_fail("%s: --%s and --%s need a file each", path, outputs[i].option, option);
    }
    return output_file_check(path);
}

static bool check_outputs(const command_line *line)
{
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = command_value(line, outputs[i].option);
        if (path && !check_output(line, i, path))
            return false;
    }
    return true;
}

/* A report or a picture on standard output would be spoilt by the guest's text. */
static FILE *guest_output(const command_line *line)
{
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = command_value(line, outputs[i].option);
        if (path && output_file_is_standard_output(path))
            return stderr;
    }
    return stdout;
}

static bool read_script(const command_line *line, input_script *script)
{
    const char *path = command_value(line, "input");
    if (!path)
        return true;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size))
        return false;
    aries_error error;
    bool parsed = input_script_parse(input_file_name(path), bytes, size, script, &error);
    free(bytes);
    return parsed || message_fail("%s", error.message);
}

/* Returns NULL for a program that has no folder. */
static const char *root_of(const command_line *line, char folder[PATH_MAX])
{
    if (command_has(line, "root") || !is_loose_file(program_path(line)))
        return command_value(line, "root");
    snprintf(folder, PATH_MAX, "%s", program_path(line));
    return dirname(folder);
}

static bool load_machine(const command_line *line, program_runner *runner)
{
    aries_error error;
    runner->program = aries_program_open(program_path(line), &error);
    if (!runner->program)
        return message_fail("%s", error.message);
    message_put_lines(aries_program_warnings(runner->program));
    runner->machine = machine_setup_create(&runner->setup, TIMING_DEFAULT);
    if (!runner->machine)
        return false;
    console_open(&runner->console, guest_output(line));
    aries_set_writer(runner->machine, console_write, &runner->console);
    return aries_load(runner->machine, runner->program, &error) || message_fail("%s", error.message);
}

static bool prepare(const command_line *line, const char *root, program_runner *runner)
{
    if (!check_usage(line) || !command_number(line, "frames", ARIES_NO_LIMIT, &runner->frame_limit) ||
        !command_number(line, "cycles", ARIES_NO_LIMIT, &runner->cycle_limit) ||
        !machine_setup_read(line, &runner->setup))
        return false;
    runner->setup.root = root;
    if (!check_outputs(line) || !read_script(line, &runner->script) || !load_machine(line, runner))
        return false;
    runner_catch_signals(); /* from here on there may be copies of the root to remove */
    return !command_has(line, "timing-range") || timing_range_start(runner);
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
static int finish(const command_line *line, program_runner *runner)
{
    console_start_line(&runner->console);
    table_print(runner, stderr);
    int status = guest_status(runner);
    if (runner->stop == RUN_FAULT) {
        fputc('\n', stderr);
        message_note("%s: %s", runner->name, aries_fault_message(runner->machine));
    }
    timing_range_note_stops(runner);
    if (runner->console.write_error == EINTR) {
        clearerr(stdout); /* the user asked to stop, and was not waiting for the rest */
    } else if (runner->console.write_error) {
        message_note("standard output: %s", strerror(runner->console.write_error));
        status = STATUS_BAD_INPUT;
    }
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = command_value(line, outputs[i].option);
        if (path && !outputs[i].write(runner, path))
            status = STATUS_BAD_INPUT;
    }
    return status;
}

static int run(const command_line *line)
{
    program_runner runner = {
        .name = input_file_name(program_path(line)),
        .frame_limit = ARIES_NO_LIMIT,
        .cycle_limit = ARIES_NO_LIMIT,
    };
    int status = STATUS_BAD_INPUT;
    char folder[PATH_MAX];
    if (prepare(line, root_of(line, folder), &runner)) {
        run_to_stop(line, &runner);
        status = finish(line, &runner);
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
    .print_notes = print_notes,
    .run = run,
};
