/* Timing files: values for the parameters that no document gives, as lines such as "dma_request = 3". */
#ifndef EMU_SESSION_TIMING_FILE_H
#define EMU_SESSION_TIMING_FILE_H

#include "emu/aries.h"

#include <stdio.h>

enum { TIMING_MOST_PARAMETERS = 64 };

/* Where in its range a parameter lies when no file gives it. */
typedef enum { TIMING_FAST, TIMING_SLOW, TIMING_DEFAULT, TIMING_ENDS = TIMING_DEFAULT } timing_end;

extern const char *const timing_end_names[TIMING_DEFAULT + 1];

/* Indexed as aries_timing_parameter_at is. All zeros is a file with nothing in it. */
typedef struct {
    size_t lines[TIMING_MOST_PARAMETERS]; /* 0 for a parameter that is not given */
    uint32_t values[TIMING_MOST_PARAMETERS];
} timing_file;

/* `name` is for the error, which has the form "name:line: cause". */
bool timing_file_parse(const char *name, const uint8_t *bytes, size_t size, timing_file *file, aries_error *error);

/* Reads `path`, which may be NULL for none. */
bool timing_file_read(const char *path, timing_file *file, aries_error *error);

uint32_t timing_file_value(const timing_file *file, size_t index, timing_end end);

/* Writes every parameter, under its reason and range. */
void timing_file_print(const timing_file *file, timing_end end, FILE *stream);

#endif
