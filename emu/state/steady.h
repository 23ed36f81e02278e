/*
 * Saved states that differ little from one frame to the next, for frontends that rewind by keeping the differences.
 * aries_load_state reads them like any other.
 */
#ifndef EMU_STATE_STEADY_H
#define EMU_STATE_STEADY_H

#include "emu/aries.h"

/* Enough for any machine, even if none of its memory can be compressed. */
enum { STEADY_MOST_BYTES = (19 << 20) - (16 << 10) };

typedef struct steady_packer steady_packer;

/* NULL if there is no memory. */
steady_packer *steady_create(void);
void steady_destroy(steady_packer *packer);

/* Takes the machine's state, and returns the fewest bytes that will hold it. 0 if there is no memory. */
size_t steady_take(steady_packer *packer, const aries_machine *machine);

/* Writes that state, filling all `size` bytes. With STEADY_MOST_BYTES, they depend on nothing but the state. */
bool steady_write(steady_packer *packer, const aries_program *program, uint8_t *file, size_t size);

#endif
