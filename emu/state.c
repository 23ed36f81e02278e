/* The guest's whole state, field by field, so that neither padding nor stale entries count. */
#include "emu/machine.h"
#include "emu/mpe/evaluate.h"

#include <xxhash.h>

static void add_bytes(uint64_t *hash, const void *bytes, size_t size)
{
    *hash = XXH3_64bits_withSeed(bytes, size, *hash);
}

#define ADD_ARRAY(hash, array) add_bytes(hash, array, sizeof(array))

/* Numbers count as 64 bits each, so that a field may change its type. */
#define ADD(hash, ...) ADD_ARRAY(hash, ((const uint64_t[]){__VA_ARGS__}))

/* A time that has passed counts as now, however long ago it was. */
static uint64_t time_left(uint64_t until, uint64_t now)
{
    return until == DMA_NEVER ? until : until - dma_earlier(until, now);
}

static void add_polling(uint64_t *hash, const mpe_core *core)
{
    polling_tracker tracker = core->polling;
    polling_stretch recent = core->recent;
    ADD(hash, recent.effects.work != 0, recent.effects.work ? 0 : recent.effects.outputs);
    polling_catch_up(&tracker, &recent, core->clock);
    ADD(hash, tracker.waiting, tracker.level);
    for (const polling_nest *nest = tracker.nests; nest <= tracker.nests + tracker.level; nest++) {
        ADD(hash, nest->count);
        for (const polling_loop *loop = nest->loops; loop < nest->loops + nest->count; loop++)
            ADD(hash, loop->head, loop->cycles, loop->carried, loop->carried_digest, loop->effects.inputs,
                loop->effects.outputs);
    }
}

static void add_caches(uint64_t *hash, const mpe_core *core)
{
    for (const mpe_cache *cache = core->caches; cache < core->caches + DMA_CACHES; cache++) {
        ADD(hash, cache->control, cache->way, cache->phase, cache->missing_line, cache->missing_at,
            time_left(cache->probed_by, core->clock));
        add_bytes(hash, cache->tags, core->tag_bytes);
    }
    ADD(hash, core->missed.at);
    add_bytes(hash, core->missed.bytes, core->missed.count);
}

static void add_pipeline(uint64_t *hash, const mpe_core *core)
{
    ADD(hash, core->execute.pc, core->execute.kind, core->route.pc, core->route.kind, core->pcfetch, core->delay_slots);
    ADD_ARRAY(hash, core->execute_bytes);
    ADD_ARRAY(hash, core->route_bytes);
    if (core->delay_slots)
        ADD(hash, core->last_jump, core->jump_kind);
    if (core->held_until > core->clock)
        ADD(hash, core->held_until, core->hold_cause);
    ADD(hash, core->now.ports);
    add_bytes(hash, core->now.entries, core->now.count * sizeof *core->now.entries);
}

static void add_core(uint64_t *hash, const mpe_core *core, uint64_t now)
{
    add_bytes(hash, core->r, ISA_REGISTER_COUNT * sizeof *core->r);
    ADD(hash, mpe_cc(core), core->mpectl, core->excepsrc, core->excephalten, core->dabreak, core->intsrc, core->intctl,
        core->inten1, core->inten2sel, core->intvec1, core->intvec2, core->fresh_interrupts.cycle,
        core->fresh_interrupts.bits, core->fresh_exceptions.cycle, core->fresh_exceptions.bits);
    add_pipeline(hash, core);
    ADD(hash, time_left(core->dtram_busy_until, now), time_left(core->iram_busy_until, now), core->dma_packet[DMA_MAIN],
        core->dma_packet[DMA_OTHER]);

    const mpe_counters *counters = &core->counters;
    ADD(hash, core->fault.cause, core->fault.packet, core->fault.address, core->fault.cycle, core->bad_access_delay,
        core->bad_access.cause, core->bad_access.packet, core->bad_access.address);
    ADD(hash, core->clock, counters->instructions, counters->working_before_frame, counters->peak_frame_working);
    ADD_ARRAY(hash, counters->stalls);
    add_polling(hash, core);
    add_caches(hash, core);
    add_bytes(hash, core->dtram, core->ram_bytes);
    add_bytes(hash, core->iram, core->iram_bytes);
}

static void add_transfer(uint64_t *hash, const dma_transfer *transfer)
{
    const transfer_strip *strip = &transfer->strip;
    ADD(hash, transfer->mpe, transfer->finished, transfer->failed, transfer->chain_open, transfer->flags,
        transfer->base, transfer->internal, transfer->data, transfer->left, transfer->next_long, transfer->last_long,
        transfer->ready, strip->start, strip->length, strip->done, strip->across, strip->following);
}

static void add_channels(uint64_t *hash, const dma_channel channels[DMA_MPES])
{
    for (const dma_channel *channel = channels; channel < channels + DMA_MPES; channel++) {
        ADD(hash, channel->priority, channel->pending, channel->active, channel->pointer, channel->from);
        for (const dma_line_request *line = channel->lines; line < channel->lines + DMA_CACHES; line++)
            ADD(hash, line->wanted, line->flags, line->base, line->internal, line->from);
    }
}

static void add_main_bus(uint64_t *hash, const main_bus *main)
{
    ADD(hash, main->command_due, main->fetching, main->chain_open, main->audio_priority, main->audio_longs,
        main->data_due, main->phase, main->queued, main->aborted_batches, main->rows.bank, main->rows.writing,
        main->video.next, main->video.slack, main->video_longs, main->video_pace, main->refresh.next,
        main->counters.busy, main->counters.bytes);
    ADD_ARRAY(hash, main->turn);
    ADD_ARRAY(hash, main->rows.open);
    for (unsigned place = 0; place < main->queued + (unsigned)main->fetching; place++) {
        const main_bus_command *command = &main->queue[(main->first + place) % MAIN_BUS_QUEUE];
        ADD(hash, command->owner, command->requester);
        if (place < main->queued)
            add_transfer(hash, &command->transfer);
    }
    add_channels(hash, main->channels);
    for (const main_bus_status *status = main->status; status < main->status + DMA_MPES; status++)
        ADD(hash, status->counting, status->command_error, status->pointer_error, status->reads_done,
            status->writes_done);
}

static void add_other_buses(uint64_t *hash, const other_bus *other, const comm_bus *comm)
{
    ADD(hash, other->due, other->phase, other->owner, other->requester, other->refresh_due, other->sdram_free,
        other->counters.busy, other->counters.bytes);
    add_transfer(hash, &other->transfer);
    add_channels(hash, other->channels);

    ADD(hash, comm->due, comm->jammed_since, comm->phase, comm->sender, comm->target, comm->counters.busy,
        comm->counters.bytes);
    ADD_ARRAY(hash, comm->packet);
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
    ADD(&hash, chip->now, chip->frames, chip->flips, chip->model, chip->pal, chip->has_traps, chip->timers.prescale);
    ADD_ARRAY(&hash, chip->timers.pulse);
    ADD_ARRAY(&hash, chip->timers.hold);
    ADD(&hash, audio->due, audio->hash, audio->rate, audio->remainder, audio->ssctrl, audio->dmactrl, audio->base,
        audio->pointer);
    add_bytes(&hash, &chip->timing, sizeof chip->timing);
    add_bytes(&hash, &chip->pads, sizeof chip->pads);
    ADD(&hash, chip->watchdog.due, chip->watchdog.interval, chip->watchdog.keeper, chip->watchdog.locked);
    add_main_bus(&hash, &chip->main);
    add_other_buses(&hash, &chip->other, &chip->comm);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        add_core(&hash, &chip->cores[index], chip->now);
    add_bytes(&hash, &chip->video, sizeof chip->video);
    ADD_ARRAY(&hash, chip->sdram);
    ADD_ARRAY(&hash, chip->system_ram);
    add_bios(&hash, &machine->bios);
    return hash;
}
