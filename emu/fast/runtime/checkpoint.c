#include "emu/fast/runtime/checkpoint.h"

#include "emu/fast/runtime/frame.h"

enum { USUAL_RESULTS = 4, PIECE_BYTES = 16 };

/* In pieces, since the compiler would choose a string instruction that is slow to start. */
EVERY_CYCLE void copy_bytes(void *to, const void *from, size_t size)
{
#pragma GCC unroll 64
    for (size_t at = 0; at < size; at += PIECE_BYTES)
        memcpy((uint8_t *)to + at, (const uint8_t *)from + at, size - at < PIECE_BYTES ? size - at : PIECE_BYTES);
}

EVERY_CYCLE void copy_results(mpe_writes *to, const mpe_writes *from)
{
    to->count = from->count;
    to->ports = from->ports;
    copy_bytes(to->entries, from->entries, USUAL_RESULTS * sizeof *to->entries);
    if (from->count > USUAL_RESULTS)
        copy_bytes(to->entries, from->entries, MPE_MOST_LATE_WRITES * sizeof *to->entries);
}

/* Between a core and its checkpoint, either way. */
#define COPY(to, from, field) copy_bytes(&(to)->field, &(from)->field, sizeof(to)->field)
#define COPY_CORE(to, from)                                                                                          \
    (COPY(to, from, r), COPY(to, from, counters), COPY(to, from, recent), COPY(to, from, intctl),                    \
     COPY(to, from, pcfetch), COPY(to, from, last_jump), COPY(to, from, execute), COPY(to, from, route),             \
     COPY(to, from, delay_slots), COPY(to, from, jump_kind), COPY(to, from, hold_cause), COPY(to, from, held_until), \
     COPY(to, from, clock), copy_results(&(to)->now, &(from)->now))

void checkpoint_save(core_checkpoint *restrict checkpoint, const mpe_core *core, const core_decodings *stages)
{
    COPY_CORE(checkpoint, core);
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
    COPY_CORE(core, checkpoint);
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
