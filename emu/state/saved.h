/* The parts of a saved state's file, for this folder's two writers. saved.c has the format. */
#ifndef EMU_STATE_SAVED_H
#define EMU_STATE_SAVED_H

#include "emu/state/fields.h"

enum { SAVED_HEADER_BYTES = 96, SAVED_COMPRESSION_LEVEL = 1 };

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

void saved_write_field(field_stream *stream, const state_field *field);

/* Visits all that follows the header, in order: the fields, and the tags, sizes and names among them. */
void saved_visit(const aries_machine *machine, void (*visit)(state_walk *, const state_field *), void *context);

/* Once the rest of the file is there. */
void saved_write_header(const aries_program *program, uint8_t *file, size_t size);

#endif
