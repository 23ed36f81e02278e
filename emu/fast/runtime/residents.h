/*
 * The blocks that one core can run without comparing bytes. A block in instruction RAM stays resident until something
 * writes over it. One in the cache needs no watching, as it checks its own lines.
 */
#ifndef EMU_FAST_RUNTIME_RESIDENTS_H
#define EMU_FAST_RUNTIME_RESIDENTS_H

#include "emu/fast/runtime/frame.h"

enum { RESIDENTS_MOST = 4096, RESIDENTS_GRAIN = 8, RESIDENTS_IN_SLOTS = 512 };

/* The bounds let an eviction pass most blocks over without looking at them. */
typedef struct {
    fast_block *block;
    uint32_t from, to;
} resident_block;

typedef struct {
    fast_frame *frame;
    const void *refusal; /* the code of an entry that has no block */
    bool has_entries;    /* the frame's are zeros, and take no memory, until the core has a block */
    uint32_t count;
    const fast_block *in_slots[RESIDENTS_IN_SLOTS]; /* the latest that start in a jump's slots, which have no entries */
    resident_block blocks[RESIDENTS_MOST];
    bool is_covered[MPE_MOST_RAM / RESIDENTS_GRAIN]; /* at least wherever a resident block lies */
} resident_blocks;

/* For when the blocks themselves are gone. */
void residents_clear(resident_blocks *residents, fast_frame *frame, const void *refusal);

static inline bool residents_are_full(const resident_blocks *residents)
{
    return residents->count == RESIDENTS_MOST;
}

static inline uint32_t residents_slots_index(const block_pipeline *start)
{
    return (start->execute.stage.pc / 2 * 37 + start->pcfetch / 2) % RESIDENTS_IN_SLOTS;
}

/* The block that was last installed with that start, unless another has taken its place. Or NULL. */
static inline const fast_block *residents_find(const resident_blocks *residents, const block_pipeline *start)
{
    const frame_entry *entry = &residents->frame->entries[frame_entry_index(start->execute.stage.pc)];
    const fast_block *block = start->delay_slots                     ? residents->in_slots[residents_slots_index(start)]
                              : entry->pc == start->execute.stage.pc ? entry->block
                                                                     : NULL;
    return block && block_starts_at(block, start) ? block : NULL;
}

/* Makes it the block that links lead to. False if instruction RAM holds other bytes. */
bool residents_install(resident_blocks *residents, fast_block *block);
void residents_uninstall(resident_blocks *residents, const fast_block *block);

/* Whether a block may depend on any of these bytes of instruction RAM. */
bool residents_cover(const resident_blocks *residents, uint32_t at, uint32_t length);

/* Those bytes are about to change. */
void residents_evict(resident_blocks *residents, uint32_t at, uint32_t length);

#endif
