/* Finds the block that starts at a core's pipeline. */
#ifndef EMU_FAST_ENGINE_SEARCH_H
#define EMU_FAST_ENGINE_SEARCH_H

#include "emu/fast/engine/lookahead.h"

static inline bool search_may_land_early(const fast_runner *runner, const stored_packet *packet)
{
    const mpe_writes *results = &runner->core->now;
    uint64_t registers = 0;
    for (uint32_t i = 0; i < results->count; i++)
        registers |= results->entries[i].reg < ISA_ZERO ? (uint64_t)1 << results->entries[i].reg : 0;
    return !results->count ||
           !block_meets_hazard(packet, registers, results->ports, runner->chip->timing.late_write_wins);
}

/* NULL if there is none, or no time for it. */
const fast_block *search_for_block(fast_runner *runner);

/* A sequel may turn out not to suit, which its own first checks find. */
EVERY_CYCLE const fast_block *search_next_block(fast_runner *runner)
{
    const fast_block *block = runner->exit ? runner->exit->sequel : NULL;
    if (block && !block->is_withdrawn && block_is_resident(block, runner->core))
        return block;
    return search_for_block(runner);
}

/* The block that a link to `pc` would lead to, if it can follow that exit at once. */
static inline const fast_block *search_linked_block(const fast_runner *runner, const fast_exit *exit, uint32_t pc)
{
    const frame_entry *entry = &runner->frame.entries[frame_entry_index(pc)];
    const fast_block *block = entry->block;
    bool is_there = entry->pc == pc && block->longest && (exit->is_computed || exit->can_link);
    return is_there && search_may_land_early(runner, block->start.execute.packet) ? block : NULL;
}

#endif
