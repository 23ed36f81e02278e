/* aries analyse: explains a routine's loops without running them. */
#include "emu/app/cli/routine_words.h"
#include "emu/io/output_file.h"
#include "emu/tools/analyse/report.h"
#include "isa/base/text.h"

#include <stdlib.h>

static bool write_json(const char *path, const json_t *json)
{
    aries_error error;
    char *dump = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    g_autofree char *text = g_strconcat(dump, "\n", NULL);
    free(dump);
    if (!text)
        return message_fail("out of memory");
    return output_file_write_as(path, CONTENT_JSON, text, strlen(text), &error) || message_error(&error);
}

static int analyse(const command_line *line)
{
    named_routine named;
    const char *json_path = command_value(line, "json");
    bool ok = routine_words_read(line, &named);
    if (ok) {
        g_autoptr(GString) text = g_string_new("");
        json_t *json = analysis_report(&named.routine, text);
        message_put_lines(named.source.messages);
        ok = !json_path || write_json(json_path, json);
        if (ok)
            text_put_escaped(text->str, text->len, "\n",
                             json_path && output_file_is_standard_output(json_path) ? stderr : stdout);
        json_decref(json);
    }
    routine_words_free(&named);
    return ok ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {"json", 0, "FILE", "write the same as JSON"},
    {0},
};

const command analyse_command = {
    .name = "analyse",
    .other_name = "analyze",
    .operands = "SOURCE --routine LABEL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Say how fast a loop could be, and why it is not.",
    .options = options,
    .shared_options = routine_shared_options,
    .run = analyse,
};
