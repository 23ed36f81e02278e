/* The lines of a program's source files, which are read when they are first wanted. */
#ifndef EMU_TOOLS_COMMON_SOURCE_TEXT_H
#define EMU_TOOLS_COMMON_SOURCE_TEXT_H

#include "isa/object/image.h"

typedef struct {
    bool was_read;
    uint32_t line_count; /* 0 if the file was not found */
    char *text;
    char **lines;
} source_file;

/* It starts as zeros, apart from the image. */
typedef struct {
    const program_image *image;
    source_file *files;
} source_texts;

const source_file *source_texts_file(source_texts *texts, uint32_t file);

/* Without its line end. NULL if the file was not found, or has no such line. */
const char *source_texts_line(source_texts *texts, uint32_t file, uint32_t line);

void source_texts_free(source_texts *texts);

/* Where the file was found, or NULL. */
static inline const char *source_path(const program_image *image, uint32_t file)
{
    return image->paths ? image->paths[file] : NULL;
}

#endif
