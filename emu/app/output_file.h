/* Output files, which appear whole or not at all. "-" is standard output. Failures are printed. */
#ifndef EMU_APP_OUTPUT_FILE_H
#define EMU_APP_OUTPUT_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Whether output_file_write can be expected to work: for asking before long work. Changes nothing. */
bool output_file_check(const char *path);

/* Replaces a plain file in one step. A device, a FIFO or the like is written in place. */
bool output_file_write(const char *path, const void *bytes, size_t size);

/* Whether `path` is "-", or another name for the same place. */
bool output_file_is_standard_output(const char *path);

/* Whether writing `path` would destroy the file `other`, which need not exist yet. Prints nothing. */
bool output_file_replaces(const char *path, const char *other);

#endif
