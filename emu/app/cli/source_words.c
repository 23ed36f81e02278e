#include "emu/app/cli/source_words.h"

#include <string.h>

static bool collect(const command_line *line, const char *name, const char **values, size_t *count)
{
    *count = 0;
    for (const command_setting *setting = line->settings; setting < line->settings + line->setting_count; setting++) {
        if (strcmp(setting->option->name, name) != 0)
            continue;
        if (*count == SOURCE_MOST_OPTIONS)
            return message_fail("-%c can be given at most %d times", setting->option->letter, SOURCE_MOST_OPTIONS);
        values[(*count)++] = setting->value;
    }
    return true;
}

bool source_words_read(const command_line *line, source_options *source)
{
    return collect(line, "include-dir", source->folders, &source->folder_count) &&
           collect(line, "define", source->definitions, &source->definition_count);
}
