/* aries timing: prints the timing parameters as a file that --timing takes. */
#include "emu/app/cli/command.h"
#include "emu/session/timing_file.h"

static const command_option options[] = {
    {"end", 0, "END", "fast or slow: that end of each range, not the default"},
    {"timing", 0, "FILE", "check this timing file, and show its values"},
    {0},
};

static int run(const command_line *line)
{
    aries_error error;
    int end = TIMING_DEFAULT;
    timing_file file;
    if (!command_choice(line, "end", timing_end_names, TIMING_DEFAULT + 1, &end) ||
        !(timing_file_read(command_value(line, "timing"), &file, &error) || message_error(&error)))
        return STATUS_BAD_INPUT;
    timing_file_print(&file, (timing_end)end, stdout);
    return STATUS_OK;
}

const command timing_command = {
    .name = "timing",
    .operands = "",
    .summary = "Print the assumed timing, as a file for 'run --timing'.",
    .options = options,
    .run = run,
};
