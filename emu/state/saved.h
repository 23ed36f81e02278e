/*
 * The format of a saved state. A file is a header and then zstd frames, usually one:
 *
 *   8 bytes    "ARIESTAT"
 *   8          the format's version
 *   8          which program it is of
 *   64         that program's name, for messages
 *   8          XXH3 of all the other bytes of the file
 *
 * The frames unpack to the sections of fields.c, and then to "STOP", with a message, if the run had stopped at a fault.
 * A section is found by its tag, so their order does not matter, and one with an unknown tag is passed over:
 *
 *   4 bytes    its tag
 *   8          the size of the rest
 *   ...        its fields, in order: 8 bytes for a number, and an array's items at their own size
 *
 * In "TIME", each timing parameter follows its name and a zero byte, and one that is left out has its usual value.
 * Numbers are little-endian. Version 1 has the fields alone, and then "FAULT" and the message.
 */
#ifndef EMU_STATE_SAVED_H
#define EMU_STATE_SAVED_H

#include "emu/state/fields.h"

enum {
    SAVED_AT_VERSION = 8,
    SAVED_AT_PROGRAM = 16,
    SAVED_AT_NAME = 24,
    SAVED_AT_CHECKSUM = 88,
    SAVED_HEADER_BYTES = 96
};
enum { SAVED_NUMBER_BYTES = 8, SAVED_NAME_BYTES = SAVED_AT_CHECKSUM - SAVED_AT_NAME, SAVED_COMPRESSION_LEVEL = 1 };

#define SAVED_MAGIC "ARIESTAT"
#define SAVED_FAULT_TAG "STOP"

/* Without `bytes`, writing only counts. */
typedef struct {
    uint8_t *bytes;
    size_t size, at;
    aries_error flaw; /* the first, when reading */
} field_stream;

/* Whether it is stored just as it lies in memory. */
static inline bool saved_is_plain_bytes(const state_field *field)
{
    return field->is_array && field->item_size == 1 && field->most == UINT8_MAX;
}

static inline size_t saved_item_size(const state_field *field)
{
    return field->is_array ? field->item_size : SAVED_NUMBER_BYTES;
}

uint64_t saved_checksum(const uint8_t *file, size_t size);

void saved_write_field(field_stream *stream, const state_field *field);

/* Visits all that follows the header, in order: the fields, and the tags, sizes and names among them. */
void saved_visit(const aries_machine *machine, void (*visit)(state_walk *, const state_field *), void *context);

/* Once the rest of the file is there. */
void saved_write_header(const aries_program *program, uint8_t *file, size_t size);

#endif
