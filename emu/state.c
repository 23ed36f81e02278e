/* The guest's whole state, field by field, so that neither padding nor stale entries count. */
#include "emu/machine.h"

#include <xxhash.h>

static void add_bytes(uint64_t *hash, const void *bytes, size_t size)
{
    *hash = XXH3_64bits_withSeed(bytes, size, *hash);
}

#define ADD_ARRAY(hash, array) add_bytes(hash, array, sizeof(array))

/* Numbers count as 64 bits each, so that a field may change its type. */
#define ADD(hash, ...) ADD_ARRAY(hash, ((const uint64_t[]){__VA_ARGS__}))

static void add_effects(uint64_t *hash, const polling_effects *effects)
{
    ADD(hash, effects->inputs, effects->outputs, effects->stored);
}

static void add_polling(uint64_t *hash, const polling_tracker *tracker)
{
    ADD(hash, tracker->waiting, tracker->mark, tracker->level);
    add_effects(hash, &tracker->recent);
    for (const polling_nest *nest = tracker->nests; nest <= tracker->nests + tracker->level; nest++) {
        ADD(hash, nest->declared, nest->count);
        for (const polling_loop *loop = nest->loops; loop < nest->loops + nest->count; loop++) {
            ADD(hash, loop->head, loop->cycles, loop->carried, loop->carried_digest);
            add_effects(hash, &loop->effects);
        }
    }
}

static void add_caches(uint64_t *hash, const mpe_core *core)
{
    for (const mpe_cache *cache = core->caches; cache < core->caches + DMA_CACHES; cache++) {
        ADD(hash, cache->control, cache->way, cache->phase, cache->missing_line, cache->missing_at, cache->probed_by);
        add_bytes(hash, cache->tags, core->tag_bytes);
    }
    const mpe_access *missed = &core->missed;
    ADD(hash, missed->operation, missed->dest, missed->rzi, missed->low_nibble, missed->address, missed->control);
    ADD_ARRAY(hash, missed->data);
}

static void add_core(uint64_t *hash, const mpe_core *core)
{
    add_bytes(hash, core->r, ISA_REGISTER_COUNT * sizeof *core->r);
    ADD(hash, core->cc, core->mpectl, core->excepsrc, core->excephalten, core->dabreak, core->intsrc, core->intctl,
        core->inten1, core->inten2sel, core->intvec1, core->intvec2);
    ADD(hash, core->execute.pc, core->execute.kind, core->route.pc, core->route.kind);
    ADD_ARRAY(hash, core->execute_bytes);
    ADD_ARRAY(hash, core->route_bytes);
    ADD(hash, core->pcfetch, core->last_jump, core->delay_slots, core->jump_kind, core->held_until, core->hold_cause,
        core->dtram_busy_until, core->dma_packet[DMA_MAIN], core->dma_packet[DMA_OTHER]);

    const mpe_writes *in_flight = &core->now;
    ADD(hash, in_flight->flags, in_flight->changed_flags, in_flight->units);
    add_bytes(hash, in_flight->entries, in_flight->count * sizeof *in_flight->entries);

    const mpe_counters *counters = &core->counters;
    ADD(hash, core->fault.cause, core->fault.packet, core->fault.address, core->fault.cycle);
    ADD(hash, counters->cycles, counters->packets, counters->instructions, counters->working_before_frame,
        counters->peak_frame_working);
    ADD_ARRAY(hash, counters->stalls);
    add_polling(hash, &core->polling);
    add_caches(hash, core);
    add_bytes(hash, core->dtram, core->ram_bytes);
    add_bytes(hash, core->iram, core->ram_bytes);
}

static void add_dma(uint64_t *hash, const dma_transfer *transfer, const dma_channel channels[DMA_MPES])
{
    ADD(hash, transfer->mpe, transfer->finished, transfer->failed, transfer->chain_open, transfer->flags,
        transfer->base, transfer->internal, transfer->data, transfer->left, transfer->next_long, transfer->last_long);
    const transfer_strip *strip = &transfer->strip;
    ADD(hash, strip->start, strip->length, strip->done, strip->across, strip->following);
    for (const dma_channel *channel = channels; channel < channels + DMA_MPES; channel++) {
        ADD(hash, channel->priority, channel->pending, channel->active, channel->pointer, channel->from);
        for (const dma_line_request *line = channel->lines; line < channel->lines + DMA_CACHES; line++)
            ADD(hash, line->wanted, line->flags, line->base, line->internal, line->from);
    }
}

static void add_buses(uint64_t *hash, const main_bus *main, const other_bus *other, const comm_bus *comm)
{
    ADD(hash, main->due, main->phase, main->owner, main->requester, main->reading_command, main->batch_open,
        main->audio_priority, main->audio_longs, main->video.next, main->video.period, main->video.longs,
        main->refresh.next, main->refresh.period, main->counters.busy, main->counters.bytes);
    ADD_ARRAY(hash, main->turn);
    add_dma(hash, &main->transfer, main->channels);
    for (const main_bus_status *status = main->status; status < main->status + DMA_MPES; status++)
        ADD(hash, status->counting, status->command_error, status->pointer_error, status->reads_done,
            status->writes_done);

    ADD(hash, other->due, other->phase, other->owner, other->requester, other->counters.busy, other->counters.bytes);
    add_dma(hash, &other->transfer, other->channels);

    ADD(hash, comm->due, comm->phase, comm->sender, comm->target, comm->counters.busy, comm->counters.bytes);
    for (const comm_station *station = comm->stations; station < comm->stations + COMM_STATIONS; station++) {
        ADD(hash, station->from, station->target, station->source, station->transmit_info, station->receive_info,
            station->transmit_full, station->transmit_failed, station->retry, station->lock, station->receive_full,
            station->receive_disabled);
        ADD_ARRAY(hash, station->transmit);
        ADD_ARRAY(hash, station->receive);
    }
}

static void add_bios(uint64_t *hash, const bios_state *bios)
{
    ADD(hash, bios->exited, bios->exit_code, bios->alarm, bios->has_mini_bios);
    ADD_ARRAY(hash, bios->allocated);
    ADD_ARRAY(hash, bios->pad_detected);
    add_bytes(hash, bios->blocks, bios->block_count * sizeof *bios->blocks);
    add_bytes(hash, &bios->video, sizeof bios->video);
    add_bytes(hash, &bios->files, sizeof bios->files);
}

uint64_t aries_state_hash(const aries_machine *machine)
{
    const aries_chip *chip = &machine->chip;
    const audio_output *audio = &chip->audio;
    uint64_t hash = 0;
    ADD(&hash, chip->now, chip->frames, chip->flips, chip->has_traps, chip->timers.prescale);
    ADD_ARRAY(&hash, chip->timers.pulse);
    ADD_ARRAY(&hash, chip->timers.hold);
    ADD(&hash, audio->due, audio->hash, audio->rate, audio->remainder, audio->ssctrl, audio->dmactrl, audio->base,
        audio->pointer);
    add_bytes(&hash, &chip->timing, sizeof chip->timing);
    add_bytes(&hash, &chip->pads, sizeof chip->pads);
    add_buses(&hash, &chip->main, &chip->other, &chip->comm);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        add_core(&hash, &chip->cores[index]);
    add_bytes(&hash, &chip->video, sizeof chip->video);
    ADD_ARRAY(&hash, chip->sdram);
    ADD_ARRAY(&hash, chip->system_ram);
    add_bios(&hash, &machine->bios);
    return hash;
}
