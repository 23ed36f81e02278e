/* Reads to the end without relying on the size, so that pipes work too. */
#include "emu/io/input_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_CAPACITY = 64 << 10 };

const char *input_file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Returns 0 or an errno. */
static int read_stream(FILE *stream, size_t most, uint8_t **bytes, size_t *size)
{
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > most)
        return EFBIG;
    for (size_t capacity = FIRST_CAPACITY; *size <= most; capacity = 2 * capacity < most ? 2 * capacity : most + 1) {
        uint8_t *grown = realloc(*bytes, capacity);
        if (!grown)
            return ENOMEM;
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, stream);
        if (*size < capacity) {
            grown[*size] = 0;
            return ferror(stream) ? errno : 0;
        }
    }
    return EFBIG;
}

bool input_file_read_up_to(const char *path, size_t most, uint8_t **bytes, size_t *size, aries_error *error)
{
    *bytes = NULL;
    *size = 0;
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream)
        return fail_with(error, "%.800s: %s", path, strerror(errno));
    int cause = read_stream(stream, most, bytes, size);
    if (stream != stdin)
        fclose(stream);
    if (!cause)
        return true;

    free(*bytes);
    *bytes = NULL;
    if (cause == EFBIG)
        return fail_with(error, "%s: too large: the limit is %zu MB", input_file_name(path), most >> 20);
    return fail_with(error, "%s: %s", input_file_name(path), strerror(cause));
}

bool input_file_read(const char *path, uint8_t **bytes, size_t *size, aries_error *error)
{
    return input_file_read_up_to(path, INPUT_FILE_MOST_BYTES, bytes, size, error);
}
