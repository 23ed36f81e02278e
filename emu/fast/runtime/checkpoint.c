#include "emu/fast/runtime/checkpoint.h"

#include "emu/fast/runtime/frame.h"
#include "isa/base/vectorised.h"

/* The core and its checkpoint begin alike, up to the results in flight, of which there are seldom more than these. */
enum { USUAL_RESULTS = 4, USUAL_BYTES = offsetof(mpe_core, now.entries[USUAL_RESULTS]), PIECE_BYTES = 32 };

_Static_assert(offsetof(core_checkpoint, now) == offsetof(mpe_core, now) &&
                   offsetof(core_checkpoint, counters) == offsetof(mpe_core, counters),
               "a checkpoint has to list the fields that the core begins with");

/* In pieces, since the compiler would choose a string instruction that is slow to start. */
WIDELY_VECTORISED static void copy_core(uint8_t *restrict to, const uint8_t *from, uint32_t results)
{
    typedef uint8_t piece __attribute__((vector_size(PIECE_BYTES), aligned(1), may_alias));
#pragma GCC unroll 16
    for (size_t at = 0; at < USUAL_BYTES; at += PIECE_BYTES)
        *(piece *)(to + at) = *(const piece *)(from + at);
    if (results > USUAL_RESULTS)
        memcpy(to + USUAL_BYTES, from + USUAL_BYTES, offsetof(mpe_core, late) - USUAL_BYTES);
}

void checkpoint_save(core_checkpoint *restrict checkpoint, const mpe_core *core, const core_decodings *stages)
{
    copy_core((uint8_t *)checkpoint, (const uint8_t *)core, core->now.count);
    checkpoint->execute_packet = stages->execute;
    checkpoint->route_packet = stages->route;
    checkpoint->data_way = core->caches[DMA_DCACHE].way;
    checkpoint->probed_by = core->caches[DMA_DCACHE].probed_by;
    checkpoint->has_polling = false;
    checkpoint->dirtied_count = 0;
}

void checkpoint_save_polling(core_checkpoint *checkpoint, const mpe_core *core)
{
    if (checkpoint->has_polling)
        return;
    checkpoint->has_polling = true;
    checkpoint->waiting = core->polling.waiting;
    checkpoint->stalls_waited = core->polling.stalls_waited;
    checkpoint->agenda = core->polling.agenda;
    polling_copy_nest(&checkpoint->nest, &core->polling.nests[core->polling.level]);
    watch_copy(&checkpoint->watch, &core->polling.watches[core->polling.level]);
}

static void undo_stores(fast_frame *frame)
{
    for (const uint16_t *entry = frame->trace + frame->position; frame->kept;) {
        if (!(*--entry & TRACE_STORE))
            continue;
        uint8_t *place = frame->core->dtram + (*entry & TRACE_OFFSET);
        frame->kept -= trace_bytes(*entry);
        for (uint32_t at = 0; at < trace_bytes(*entry); at += 4)
            memcpy(place + at, frame->old + frame->kept + at, 4);
    }
}

void checkpoint_restore(const core_checkpoint *restrict checkpoint, fast_frame *frame, core_decodings *stages)
{
    mpe_core *core = frame->core;
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    undo_stores(frame);
    frame_clear_trace(frame);
    copy_core((uint8_t *)core, (const uint8_t *)checkpoint, checkpoint->now.count);
    stages->execute = checkpoint->execute_packet;
    stages->route = checkpoint->route_packet;
    cache->way = checkpoint->data_way;
    cache->probed_by = checkpoint->probed_by;
    for (uint32_t i = 0; i < checkpoint->dirtied_count; i++)
        cache->tags[checkpoint->dirtied[i]] &= (uint8_t)~TAG_DIRTY;
    if (checkpoint->has_polling) {
        core->polling.waiting = checkpoint->waiting;
        core->polling.latest.waiting = 0; /* it may be of an iteration that will now never happen */
        core->polling.stalls_waited = checkpoint->stalls_waited;
        core->polling.agenda = checkpoint->agenda;
        polling_copy_nest(&core->polling.nests[core->polling.level], &checkpoint->nest);
        watch_copy(&core->polling.watches[core->polling.level], &checkpoint->watch);
    }
}
