/* Room for what has to be unpacked before it can be read at any offset. */
#ifndef EMU_DISC_SPOOL_H
#define EMU_DISC_SPOOL_H

#include "emu/disc/source.h"

enum { SPOOL_MEMORY_BYTES = 256 << 20 };

/* An empty source. What does not fit in `memory_bytes` goes in a temporary file that has no name. NULL on failure. */
byte_source *spool_create(size_t memory_bytes, aries_error *error);

bool spool_append(byte_source *source, const uint8_t *bytes, size_t size, aries_error *error);

#endif
