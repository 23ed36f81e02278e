/* aries optimise: writes the source again, with one routine rescheduled. */
#include "emu/app/cli/routine_words.h"
#include "emu/io/output_file.h"
#include "emu/tools/optimise/optimiser.h"
#include "isa/base/text.h"

static bool read_options(const command_line *line, optimiser_job *job)
{
    uint64_t most_bytes = 0;
    if (!command_has(line, "output"))
        return message_fail("optimise needs -o FILE");
    if (!command_number(line, "max-bytes", UINT32_MAX, &most_bytes))
        return false;
    if (command_has(line, "max-bytes") && !most_bytes)
        return message_fail("--max-bytes: no routine fits in 0 bytes");
    job->most_bytes = (uint32_t)most_bytes;
    job->promises.is_disjoint = command_has(line, "disjoint");
    job->promises.is_local = command_has(line, "local");
    for (const command_setting *each = line->settings; each < line->settings + line->setting_count; each++)
        if (strcmp(each->option->name, "scratch") == 0 &&
            !optimiser_read_registers(each->value, &job->promises.scratch))
            return message_fail("--scratch: '%s' is not a list of registers, such as r0-r11,v4,r29", each->value);
    return true;
}

static int write_optimised(const optimiser_job *job, const char *path)
{
    aries_error error;
    g_autoptr(GString) source = g_string_new("");
    g_autoptr(GString) summary = g_string_new("");
    if (!output_file_check_as(path, CONTENT_SOURCE, &error)) {
        message_error(&error);
        return STATUS_BAD_INPUT;
    }
    if (!optimiser_run(job, source, summary, &error)) {
        message_error(&error);
        return STATUS_FAILED;
    }
    if (!output_file_write_as(path, CONTENT_SOURCE, source->str, source->len, &error)) {
        message_error(&error);
        return STATUS_BAD_INPUT;
    }
    text_put_escaped(summary->str, summary->len, "\n", output_file_is_standard_output(path) ? stderr : stdout);
    return STATUS_OK;
}

static int optimise(const command_line *line)
{
    named_routine named = {0};
    optimiser_job job = {.input = &named.input, .routine = &named.routine};
    int status = STATUS_BAD_INPUT;
    if (read_options(line, &job) && routine_words_read(line, &named))
        status = write_optimised(&job, command_value(line, "output"));
    routine_words_free(&named);
    return status;
}

static const command_option options[] = {
    {"output", 'o', "FILE", "write the whole source here, with the routine rescheduled"},
    {"scratch", 0, "LIST", "registers whose values at the routine's end do not matter, such as r0-r11,r29"},
    {"disjoint", 0, NULL, "different pointers never reach the same bytes, and reading a few items too far is harmless"},
    {"local", 0, NULL, "every pointer is to local RAM, although the code runs from the cache"},
    {"max-bytes", 0, "N", "keep the routine within N bytes"},
    {0},
};

static void print_notes(void)
{
    puts("It runs both versions on many inputs before it writes. Status 1 if a line prevents a safe schedule.");
}

const command optimise_command = {
    .name = "optimise",
    .other_name = "optimize",
    .operands = "SOURCE --routine LABEL -o FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Pack a routine, and overlap the iterations of its loops.",
    .options = options,
    .shared_options = routine_shared_options,
    .print_notes = print_notes,
    .run = optimise,
};
