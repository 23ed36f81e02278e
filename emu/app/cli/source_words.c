#include "emu/app/cli/source_words.h"

#include <string.h>
#include <sys/stat.h>

static bool collect(const command_line *line, const char *name, const char **values, size_t *count)
{
    *count = 0;
    for (const command_setting *setting = line->settings; setting < line->settings + line->setting_count; setting++) {
        if (strcmp(setting->option->name, name) != 0)
            continue;
        if (*count == SOURCE_MOST_OPTIONS)
            return message_fail("--%s can be given at most %d times", name, SOURCE_MOST_OPTIONS);
        values[(*count)++] = setting->value;
    }
    return true;
}

bool source_words_read(const command_line *line, source_options *source)
{
    if (!collect(line, "source-dir", source->source_folders, &source->source_folder_count))
        return false;
    for (size_t i = 0; i < source->source_folder_count; i++) {
        struct stat status;
        if (stat(source->source_folders[i], &status) != 0 || !S_ISDIR(status.st_mode))
            return message_fail("--source-dir %s: there is no such folder", source->source_folders[i]);
    }
    return collect(line, "include-dir", source->folders, &source->folder_count) &&
           collect(line, "define", source->definitions, &source->definition_count);
}
