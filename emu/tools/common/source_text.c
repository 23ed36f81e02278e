#include "emu/tools/common/source_text.h"

#include "emu/io/input_file.h"
#include "emu/io/text_lines.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 16 << 20 };

static void read_file(const char *path, source_file *file)
{
    struct stat status;
    aries_error error;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !input_file_read_up_to(path, MOST_BYTES, &bytes, &size, &error))
        return;
    file->text = text_lines_from(bytes, size, &size);
    free(bytes);
    size_t count = 0;
    for (size_t i = 0; file->text && i < size; i++)
        count += file->text[i] == '\n';
    file->lines = file->text ? calloc(count + 1, sizeof *file->lines) : NULL;
    for (char *line = file->text; file->lines && file->line_count < count; line++) {
        file->lines[file->line_count++] = line;
        line = memchr(line, '\n', (size_t)(file->text + size - line));
        *line = '\0';
    }
}

const source_file *source_texts_file(source_texts *texts, uint32_t file)
{
    static const source_file missing = {0};
    if (!texts->files)
        texts->files = calloc(texts->image->file_count, sizeof *texts->files);
    if (!texts->files)
        return &missing;
    if (!texts->files[file].was_read)
        read_file(source_path(texts->image, file), &texts->files[file]);
    texts->files[file].was_read = true;
    return &texts->files[file];
}

const char *source_texts_line(source_texts *texts, uint32_t file, uint32_t line)
{
    const source_file *text = source_texts_file(texts, file);
    return text->lines && line >= 1 && line <= text->line_count ? text->lines[line - 1] : NULL;
}

void source_texts_free(source_texts *texts)
{
    for (size_t i = 0; texts->files && i < texts->image->file_count; i++) {
        free(texts->files[i].text);
        free((void *)texts->files[i].lines);
    }
    free(texts->files);
    texts->files = NULL;
}
