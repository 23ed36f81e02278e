/*
 * The blocks that one core can run without comparing bytes. A block in instruction RAM stays resident until something
 * writes over it. One in the cache needs no watching, as it checks its own lines.
 */
#ifndef EMU_FAST_RUNTIME_RESIDENTS_H
#define EMU_FAST_RUNTIME_RESIDENTS_H

#include "emu/fast/runtime/frame.h"

enum { RESIDENTS_MOST = 4096, RESIDENTS_GRAIN = 8 };

/* The bounds let an eviction pass most blocks over without looking at them. */
typedef struct {
    fast_block *block;
    uint32_t from, to;
} resident_block;

typedef struct {
    fast_frame *frame;
    const void *refusal; /* the code of an entry that has no block */
    uint32_t count;
    resident_block blocks[RESIDENTS_MOST];
    bool is_covered[MPE_MOST_RAM / RESIDENTS_GRAIN]; /* at least wherever a resident block lies */
} resident_blocks;

/* For when the blocks themselves are gone. */
void residents_clear(resident_blocks *residents, fast_frame *frame, const void *refusal);

static inline bool residents_are_full(const resident_blocks *residents)
{
    return residents->count == RESIDENTS_MOST;
}

/* Makes it the block that links lead to. False if instruction RAM holds other bytes. */
bool residents_install(resident_blocks *residents, fast_block *block);
void residents_uninstall(resident_blocks *residents, const fast_block *block);

/* Whether a block may depend on any of these bytes of instruction RAM. */
bool residents_cover(const resident_blocks *residents, uint32_t at, uint32_t length);

/* Those bytes are about to change. */
void residents_evict(resident_blocks *residents, uint32_t at, uint32_t length);

#endif
