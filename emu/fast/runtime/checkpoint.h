/* What it takes to undo a run of blocks. Stores to data RAM are undone from the frame's trace. */
#ifndef EMU_FAST_RUNTIME_CHECKPOINT_H
#define EMU_FAST_RUNTIME_CHECKPOINT_H

#include "emu/mpe/cache.h"
#include "emu/mpe/pipeline.h"

struct fast_frame;

typedef struct {
    /* What any block may change, just as the core has it. */
    _Alignas(64) uint32_t r[ISA_ENGINE_REGISTERS];
    uint32_t intctl, pcfetch, last_jump;
    mpe_stage execute, route;
    uint8_t delay_slots, jump_kind, hold_cause;
    uint64_t held_until, clock;
    mpe_counters counters;
    polling_stretch recent;
    mpe_writes now;
    const stored_packet *execute_packet, *route_packet;
    uint8_t data_way;
    uint64_t probed_by;

    /* These are saved only as they are changed. */
    bool has_polling;
    uint64_t waiting, stalls_waited;
    polling_agenda agenda;
    polling_nest nest;
    loop_watch watch;
    uint32_t dirtied_count;
    uint16_t dirtied[MPE_MOST_TAG_BYTES / 4]; /* offsets of tags' flags */
} core_checkpoint;

void checkpoint_save(core_checkpoint *checkpoint, const mpe_core *core, const core_decodings *stages);

/* Before the polling tracker sees a jump. */
void checkpoint_save_polling(core_checkpoint *checkpoint, const mpe_core *core);

/* `tag` is an offset in the data cache's tags. */
static inline void checkpoint_mark_dirty(core_checkpoint *checkpoint, mpe_cache *cache, uint32_t tag)
{
    uint8_t *flags = &cache->tags[tag + 3];
    if (!(*flags & TAG_DIRTY))
        checkpoint->dirtied[checkpoint->dirtied_count++] = (uint16_t)(tag + 3);
    *flags |= TAG_DIRTY;
}

/* Goes back from the frame's position, and leaves its trace empty. */
void checkpoint_restore(const core_checkpoint *checkpoint, struct fast_frame *frame, core_decodings *stages);

#endif
