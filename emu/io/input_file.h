/* Reading a whole file that the command line names. "-" is standard input. */
#ifndef EMU_IO_INPUT_FILE_H
#define EMU_IO_INPUT_FILE_H

#include "isa/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { INPUT_FILE_MOST_BYTES = 256 << 20 };

/* The caller frees `bytes`. A zero follows them, which `size` does not count. */
bool input_file_read(const char *path, uint8_t **bytes, size_t *size, aries_error *error);

/* The same with a lower limit, of whole megabytes. */
bool input_file_read_up_to(const char *path, size_t most, uint8_t **bytes, size_t *size, aries_error *error);

/* What messages call the file. */
const char *input_file_name(const char *path);

#endif
