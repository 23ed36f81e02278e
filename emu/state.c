#include "emu/state.h"

#include "emu/machine.h"
#include "emu/mpe/evaluate.h"

#include <xxhash.h>

typedef struct {
    state_visitor *visit;
    void *context;
    int mpe;
} state_walk;

static void add(const state_walk *walk, const char *names, const void *bytes, size_t size, size_t item_size)
{
    walk->visit(walk->context, &(state_part){walk->mpe, names, bytes, size, item_size});
}

#define ADD_ITEMS(walk, array, count) add(walk, #array, array, (count) * sizeof *(array), sizeof *(array))
#define ADD_ARRAY(walk, array) add(walk, #array, array, sizeof(array), sizeof *(array))
#define ADD_BYTES(walk, object) add(walk, #object, &(object), sizeof(object), 1)

/* Numbers count as 64 bits each, so that a field may change its type. */
#define ADD(walk, ...) \
    add(walk, #__VA_ARGS__, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}), sizeof(uint64_t))

/* A time that has passed counts as now, however long ago it was. */
static uint64_t time_left(uint64_t until, uint64_t now)
{
    return until == DMA_NEVER ? until : until - dma_earlier(until, now);
}

static void add_polling(const state_walk *walk, const mpe_core *core)
{
    polling_tracker tracker = core->polling;
    polling_stretch recent = core->recent;
    ADD(walk, recent.effects.work != 0, recent.effects.work ? 0 : recent.effects.outputs);
    polling_catch_up(&tracker, &recent, core->clock);
    ADD(walk, tracker.waiting, tracker.level);
    for (const polling_nest *nest = tracker.nests; nest <= tracker.nests + tracker.level; nest++) {
        ADD(walk, nest->count);
        for (const polling_loop *loop = nest->loops; loop < nest->loops + nest->count; loop++)
            ADD(walk, loop->head, loop->cycles, loop->carried, loop->carried_digest, loop->effects.inputs,
                loop->effects.outputs);
    }
}

static void add_caches(const state_walk *walk, const mpe_core *core)
{
    for (const mpe_cache *cache = core->caches; cache < core->caches + DMA_CACHES; cache++) {
        ADD(walk, cache->control, cache->way, cache->phase, cache->missing_line, cache->missing_at,
            time_left(cache->probed_by, core->clock));
        ADD_ITEMS(walk, cache->tags, core->tag_bytes);
    }
    ADD(walk, core->missed.at);
    ADD_ITEMS(walk, core->missed.bytes, core->missed.count);
}

static void add_pipeline(const state_walk *walk, const mpe_core *core)
{
    ADD(walk, core->execute.pc, core->execute.kind, core->route.pc, core->route.kind, core->pcfetch, core->delay_slots);
    ADD_ARRAY(walk, core->execute_bytes);
    ADD_ARRAY(walk, core->route_bytes);
    if (core->delay_slots)
        ADD(walk, core->last_jump, core->jump_kind);
    if (core->held_until > core->clock)
        ADD(walk, core->held_until, core->hold_cause);
    ADD(walk, core->now.ports);
    ADD_ITEMS(walk, core->now.entries, core->now.count);
}

static void add_core(const state_walk *walk, const mpe_core *core, uint64_t now)
{
    ADD_ITEMS(walk, core->r, ISA_REGISTER_COUNT);
    ADD(walk, mpe_cc(core), core->mpectl, core->excepsrc, core->excephalten, core->dabreak, core->intsrc, core->intctl,
        core->inten1, core->inten2sel, core->intvec1, core->intvec2, core->fresh_interrupts.cycle,
        core->fresh_interrupts.bits, core->fresh_exceptions.cycle, core->fresh_exceptions.bits);
    add_pipeline(walk, core);
    ADD(walk, time_left(core->dtram_busy_until, now), time_left(core->iram_busy_until, now), core->dma_packet[DMA_MAIN],
        core->dma_packet[DMA_OTHER]);

    const mpe_counters *counters = &core->counters;
    ADD(walk, core->fault.cause, core->fault.packet, core->fault.address, core->fault.cycle, core->bad_access_delay,
        core->bad_access.cause, core->bad_access.packet, core->bad_access.address);
    ADD(walk, core->clock, counters->instructions, counters->working_before_frame, counters->peak_frame_working);
    ADD_ARRAY(walk, counters->stalls);
    add_polling(walk, core);
    add_caches(walk, core);
    ADD_ITEMS(walk, core->dtram, core->ram_bytes);
    ADD_ITEMS(walk, core->iram, core->iram_bytes);
}

static void add_transfer(const state_walk *walk, const dma_transfer *transfer)
{
    const transfer_strip *strip = &transfer->strip;
    ADD(walk, transfer->mpe, transfer->finished, transfer->failed, transfer->chain_open, transfer->flags,
        transfer->base, transfer->internal, transfer->data, transfer->left, transfer->next_long, transfer->last_long,
        transfer->ready, strip->start, strip->length, strip->done, strip->across, strip->following);
}

static void add_channels(const state_walk *walk, const dma_channel channels[DMA_MPES])
{
    for (const dma_channel *channel = channels; channel < channels + DMA_MPES; channel++) {
        ADD(walk, channel->priority, channel->pending, channel->active, channel->pointer, channel->from);
        for (const dma_line_request *line = channel->lines; line < channel->lines + DMA_CACHES; line++)
            ADD(walk, line->wanted, line->flags, line->base, line->internal, line->from);
    }
}

static void add_main_bus(const state_walk *walk, const main_bus *main)
{
    ADD(walk, main->command_due, main->fetching, main->chain_open, main->audio_priority, main->audio_longs,
        main->data_due, main->phase, main->queued, main->aborted_batches, main->rows.bank, main->rows.writing,
        main->video.next, main->video.slack, main->video_longs, main->video_pace, main->refresh.next,
        main->counters.busy, main->counters.bytes);
    ADD_ARRAY(walk, main->turn);
    ADD_ARRAY(walk, main->rows.open);
    for (unsigned place = 0; place < main->queued + (unsigned)main->fetching; place++) {
        const main_bus_command *command = &main->queue[(main->first + place) % MAIN_BUS_QUEUE];
        ADD(walk, command->owner, command->requester);
        if (place < main->queued)
            add_transfer(walk, &command->transfer);
    }
    add_channels(walk, main->channels);
    for (const main_bus_status *status = main->status; status < main->status + DMA_MPES; status++)
        ADD(walk, status->counting, status->command_error, status->pointer_error, status->reads_done,
            status->writes_done);
}

static void add_other_buses(const state_walk *walk, const other_bus *other, const comm_bus *comm)
{
    ADD(walk, other->due, other->phase, other->owner, other->requester, other->refresh_due, other->sdram_free,
        other->counters.busy, other->counters.bytes);
    add_transfer(walk, &other->transfer);
    add_channels(walk, other->channels);

    ADD(walk, comm->due, comm->jammed_since, comm->phase, comm->sender, comm->target, comm->counters.busy,
        comm->counters.bytes);
    ADD_ARRAY(walk, comm->packet);
    for (const comm_station *station = comm->stations; station < comm->stations + COMM_STATIONS; station++) {
        ADD(walk, station->from, station->target, station->source, station->transmit_info, station->receive_info,
            station->transmit_full, station->transmit_failed, station->retry, station->lock, station->receive_full,
            station->receive_disabled);
        ADD_ARRAY(walk, station->transmit);
        ADD_ARRAY(walk, station->receive);
    }
}

static void add_bios(const state_walk *walk, const bios_state *bios)
{
    ADD(walk, bios->exited, bios->exit_code, bios->alarm, bios->has_mini_bios);
    ADD_ARRAY(walk, bios->allocated);
    ADD_ARRAY(walk, bios->pad_detected);
    ADD_ITEMS(walk, bios->blocks, bios->block_count);
    ADD_BYTES(walk, bios->video);
    ADD_BYTES(walk, bios->files);
}

void state_visit(const aries_machine *machine, state_visitor *visit, void *context)
{
    const aries_chip *chip = &machine->chip;
    const audio_output *audio = &chip->audio;
    const state_walk *walk = &(state_walk){visit, context, STATE_NO_MPE};
    ADD(walk, chip->now, chip->frames, chip->flips, chip->model, chip->pal, chip->has_traps, chip->timers.prescale);
    ADD_ARRAY(walk, chip->timers.pulse);
    ADD_ARRAY(walk, chip->timers.hold);
    ADD(walk, audio->due, audio->hash, audio->rate, audio->remainder, audio->ssctrl, audio->dmactrl, audio->base,
        audio->pointer);
    ADD_BYTES(walk, chip->timing);
    ADD_BYTES(walk, chip->pads);
    ADD(walk, chip->watchdog.due, chip->watchdog.interval, chip->watchdog.keeper, chip->watchdog.locked);
    add_main_bus(walk, &chip->main);
    add_other_buses(walk, &chip->other, &chip->comm);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        add_core(&(state_walk){visit, context, (int)index}, &chip->cores[index], chip->now);
    ADD_BYTES(walk, chip->video);
    ADD_ARRAY(walk, chip->sdram);
    ADD_ARRAY(walk, chip->system_ram);
    add_bios(walk, &machine->bios);
}

static void hash_part(void *hash, const state_part *part)
{
    *(uint64_t *)hash = XXH3_64bits_withSeed(part->bytes, part->size, *(uint64_t *)hash);
}

uint64_t aries_state_hash(const aries_machine *machine)
{
    uint64_t hash = 0;
    state_visit(machine, hash_part, &hash);
    return hash;
}
