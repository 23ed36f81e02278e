/*
 * Output files, which appear whole or not at all. "-" is standard output.
 *
 * Every command writes through here, and so keeps the one rule: no output replaces a file that the run reads, or a
 * file of another kind.
 */
#ifndef EMU_IO_OUTPUT_FILE_H
#define EMU_IO_OUTPUT_FILE_H

#include "emu/aries.h"
#include "emu/io/content_kind.h"
#include "isa/base/error.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

/* From now on, an output that would replace this input is refused. `noun` says what it is, and has to last. */
bool output_file_protect(const char *path, const char *noun, aries_error *error);

/* Whether `path` is one of those inputs. */
bool output_file_is_protected(const char *path);

/* Whether an output of that kind can be expected to be written: for asking before long work. Changes nothing. */
bool output_file_check_as(const char *path, content_kind kind, aries_error *error);

/* Replaces a plain file in one step. A device, a FIFO or the like is written in place. */
bool output_file_write(const char *path, const void *bytes, size_t size, aries_error *error);

/* The same for an output whose kind is known. */
bool output_file_write_as(const char *path, content_kind kind, const void *bytes, size_t size, aries_error *error);

typedef struct {
    char text[PATH_MAX];
} path_buffer;

/* The same, for what is written bit by bit. */
typedef struct {
    FILE *file;
    const char *path;
    path_buffer target, temporary; /* the second is empty unless it replaces a file */
    int cause;                     /* of the first failure */
    content_kind kind;
} output_stream;

bool output_stream_open(output_stream *stream, const char *path, aries_error *error);

/* Call it soon after writing, while errno still has the cause. */
bool output_stream_has_failed(output_stream *stream);

/* Puts the file in its place, or removes it if any write failed. */
bool output_stream_close(output_stream *stream, aries_error *error);

/* Removes it, if it is still open. */
void output_stream_abandon(output_stream *stream);

/* Makes a folder and those above it, unless they are there. */
bool output_folder_make(const char *path, aries_error *error);

/* Whether `path` is "-", or another name for the same place. */
bool output_file_is_standard_output(const char *path);

/* Whether writing `path` would destroy the file `other`, which need not exist yet. */
bool output_file_replaces(const char *path, const char *other);

#endif
