#include "emu/fast/runtime/checkpoint.h"

#include "emu/fast/runtime/frame.h"

enum { USUAL_RESULTS = 4, USUAL_BYTES = offsetof(mpe_core, now.entries[USUAL_RESULTS]), PIECE_BYTES = 16 };

/* In pieces, since the compiler would choose a string instruction that is slow to start. */
static void copy_private_part(uint8_t *to, const uint8_t *from, bool is_usual)
{
    if (!is_usual) {
        memcpy(to, from, CHECKPOINT_PRIVATE_BYTES);
        return;
    }
#pragma GCC unroll 64
    for (unsigned at = 0; at < USUAL_BYTES; at += PIECE_BYTES)
        memcpy(to + at, from + at, PIECE_BYTES);
}

void checkpoint_save(core_checkpoint *checkpoint, const mpe_core *core, const core_decodings *stages)
{
    checkpoint->is_usual = core->now.count <= USUAL_RESULTS;
    copy_private_part(checkpoint->private_part, (const uint8_t *)core, checkpoint->is_usual);
    checkpoint->execute = stages->execute;
    checkpoint->route = stages->route;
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

void checkpoint_restore(const core_checkpoint *checkpoint, fast_frame *frame, core_decodings *stages)
{
    mpe_core *core = frame->core;
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    undo_stores(frame);
    frame_clear_trace(frame);
    copy_private_part((uint8_t *)core, checkpoint->private_part, checkpoint->is_usual);
    stages->execute = checkpoint->execute;
    stages->route = checkpoint->route;
    cache->way = checkpoint->data_way;
    cache->probed_by = checkpoint->probed_by;
    for (uint32_t i = 0; i < checkpoint->dirtied_count; i++)
        cache->tags[checkpoint->dirtied[i]] &= (uint8_t)~TAG_DIRTY;
    if (checkpoint->has_polling) {
        core->polling.waiting = checkpoint->waiting;
        core->polling.stalls_waited = checkpoint->stalls_waited;
        core->polling.agenda = checkpoint->agenda;
        polling_copy_nest(&core->polling.nests[core->polling.level], &checkpoint->nest);
        watch_copy(&core->polling.watches[core->polling.level], &checkpoint->watch);
    }
}
