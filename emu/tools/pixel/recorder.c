/*
 * A write is known in advance by its command, and is recorded in the cycle in which the pixel changes. One that changes
 * nothing is recorded when its transfer is over.
 */
#include "emu/tools/pixel/recorder.h"

#include "emu/tools/common/tracker.h"

#include <stdlib.h>

/* What a core has started that is going to write the pixel. */
typedef struct {
    pixel_writes transfers; /* oldest first, each with its serial number in the place of its cycle */
    bool has_changed;       /* the pixel, during the oldest */
    pixel_writes store;     /* the last, while it is still in the data cache */
} awaited_writes;

struct pixel_recorder {
    run_tracker tracker;
    recorder_task task;
    const aries_chip *chip;
    memory_range pixel;
    uint32_t value;
    awaited_writes cores[ARIES_CORES];
};

static uint32_t value_now(const pixel_recorder *recorder)
{
    return shown_buffer_value(&recorder->task.buffer, recorder->chip->sdram, recorder->task.x, recorder->task.y);
}

static void record(pixel_recorder *recorder, pixel_write write)
{
    write.cycle = chip_cycle(recorder->chip);
    write.frame = recorder->chip->frames;
    write.before = recorder->value;
    write.after = recorder->value = value_now(recorder);
    if (write.frame >= recorder->task.first_frame)
        pixel_writes_add(recorder->task.writes, write);
    else
        free(write.calls);
}

/* A chain may come back to the pixel, so the original stays. */
static void record_copy(pixel_recorder *recorder, pixel_write write)
{
    size_t size = (write.depth + 1) * sizeof *write.calls;
    write_call *calls = malloc(size);
    write.calls = calls ? memcpy(calls, write.calls, size) : NULL;
    record(recorder, write);
}

/* Starting */

typedef struct {
    pixel_recorder *recorder;
    bool is_covered;
    pixel_area area;
} coverage;

static void note_range(void *context, memory_range range)
{
    coverage *found = context;
    pixel_recorder *recorder = found->recorder;
    found->is_covered |= memory_range_overlaps(range, recorder->pixel.start, recorder->pixel.size);
    if (recorder->task.overdraw && recorder->chip->frames >= recorder->task.first_frame)
        overdraw_count(recorder->task.overdraw, recorder->chip, range);
}

/* The first stands in where the command's bitmap is not the one on screen. */
static void note_area(void *context, pixel_area area)
{
    coverage *found = context;
    const recorder_task *task = &found->recorder->task;
    if (!found->area.rows || (task->buffer.bitmap.left + task->x - area.x < area.columns &&
                              task->buffer.bitmap.top + task->y - area.y < area.rows))
        found->area = area;
}

static void await_transfer(pixel_recorder *recorder, const core_flow *flow, const watched_transfer *transfer)
{
    coverage found = {.recorder = recorder};
    if (transfer->flags & DMA_READ || transfers_writes_line_back(recorder->chip, transfer))
        return;
    footprint_visit_ranges(recorder->chip, transfer, note_range, &found);
    if (!found.is_covered)
        return;
    footprint_visit_areas(recorder->chip, transfer, note_area, &found);
    pixel_write write =
        pixel_write_by(flow, transfer_is_bilinear(transfer->flags) ? WRITE_BY_PIXEL_DMA : WRITE_BY_LINEAR_DMA);
    write.cycle = transfer->serial;
    write.flags = transfer->flags;
    write.area = found.area;
    pixel_writes_add(&recorder->cores[flow->mpe].transfers, write);
}

static void take_transfers(pixel_recorder *recorder, unsigned mpe)
{
    tracked_core *core = &recorder->tracker.cores[mpe];
    transfer_queue *queue = &core->queues[DMA_MAIN];
    size_t added = transfers_take_new(queue, &core->flow, DMA_MAIN);
    tracker_take_new(&recorder->tracker, mpe);
    if (!added)
        return;
    watched_transfer transfer = queue->all[queue->count - added];
    do
        await_transfer(recorder, &core->flow, &transfer);
    while (transfers_next_in_batch(recorder->chip, &transfer));
}

static bool covers(pixel_recorder *recorder, uint32_t address, uint32_t size)
{
    coverage found = {.recorder = recorder};
    if (address - SDRAM_BASE < SDRAM_BYTES)
        note_range(&found, (memory_range){.start = address, .size = size});
    return found.is_covered;
}

static void await_store(pixel_recorder *recorder, const core_flow *flow)
{
    pixel_writes *store = &recorder->cores[flow->mpe].store;
    pixel_writes_drop(store, 0, store->count);
    pixel_writes_add(store, pixel_write_by(flow, WRITE_BY_STORE));
}

static void on_cycle(void *context, const observed_cycle *cycle)
{
    pixel_recorder *recorder = context;
    core_flow *flow = &recorder->tracker.cores[cycle->mpe].flow;
    flow_begin_cycle(flow, cycle);
    if (cycle->size && cycle->stall == PIPELINE_NO_STALL && !(cycle->packet->ports_late & PORT_MEM)) {
        if (cycle->address == CONTROL_MDMACPTR || cycle->address == CONTROL_ODMACPTR)
            take_transfers(recorder, cycle->mpe);
        else if (covers(recorder, cycle->address, cycle->size))
            await_store(recorder, flow);
    }
    flow_end_cycle(flow, cycle);
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

/* Arriving */

/* `transfer` is NULL for a cache's, or for one that was not seen to start. */
static void look_at_pixel(pixel_recorder *recorder, unsigned mpe, const watched_transfer *transfer)
{
    awaited_writes *core = &recorder->cores[mpe];
    if (value_now(recorder) == recorder->value)
        return;
    if (transfer && core->transfers.count && core->transfers.all[0].cycle == transfer->serial) {
        record_copy(recorder, core->transfers.all[0]);
        core->has_changed = true;
    } else if (core->store.count && (!transfer || transfers_writes_line_back(recorder->chip, transfer))) {
        record(recorder, core->store.all[--core->store.count]);
    } else {
        pixel_write write = {.asked = chip_cycle(recorder->chip), .mpe = mpe, .means = WRITE_UNSEEN};
        if (transfer) { /* its command was changed after the start, or it is an MPEG pixel's chroma */
            write.calls = calloc(2, sizeof *write.calls);
            write.means = transfer_is_bilinear(transfer->flags) ? WRITE_BY_PIXEL_DMA : WRITE_BY_LINEAR_DMA;
            if (write.calls)
                write.calls[write.depth++] = write_call_at(transfer->party.site);
        }
        record(recorder, write);
    }
}

static void on_bus(void *context, const observed_bus *step)
{
    pixel_recorder *recorder = context;
    if (step->bus != ARIES_BUS_MAIN || step->master >= ARIES_CORES)
        return;
    const transfer_queue *queue = &recorder->tracker.cores[step->master].queues[DMA_MAIN];
    look_at_pixel(recorder, step->master, queue->count && !queue->unseen && !step->is_for_cache ? queue->all : NULL);
}

static void on_transfer_done(void *context, const observed_transfer *transfer)
{
    pixel_recorder *recorder = context;
    unsigned mpe = transfer->mpe;
    awaited_writes *core = &recorder->cores[mpe];
    watched_transfer done;
    bool was_seen = tracker_retire(&recorder->tracker, transfer, &done);
    if (transfer->bus != DMA_MAIN)
        return;
    look_at_pixel(recorder, mpe, was_seen ? &done : NULL);
    while (was_seen && core->transfers.count && core->transfers.all[0].cycle <= done.serial) {
        if (!core->has_changed && core->transfers.all[0].cycle == done.serial)
            record_copy(recorder, core->transfers.all[0]);
        core->has_changed = false;
        pixel_writes_drop(&core->transfers, 0, 1);
    }
}

/* The host writes as the core would, so its value may stay in the data cache for now. */
static void on_host_wrote(void *context, unsigned mpe, uint32_t address, uint32_t size)
{
    pixel_recorder *recorder = context;
    const core_flow *flow = &recorder->tracker.cores[mpe].flow;
    if (!covers(recorder, address, size))
        return;
    const mpe_core *core = &recorder->chip->cores[mpe];
    if (value_now(recorder) == recorder->value && core->tag_bytes &&
        cache_find(core, DMA_DCACHE, recorder->pixel.start).hit)
        await_store(recorder, flow);
    else
        record(recorder, pixel_write_by(flow, WRITE_BY_BIOS));
}

pixel_recorder *recorder_start(aries_machine *machine, const recorder_task *task)
{
    pixel_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return NULL;
    recorder->task = *task;
    recorder->chip = inspect_chip(machine);
    recorder->pixel = shown_buffer_pixel(&task->buffer, task->x, task->y);
    recorder->value = value_now(recorder);
    recorder->tracker.observer = (chip_observer){.context = recorder,
                                                 .addresses = ADDRESSES_ALWAYS,
                                                 .run_cores = run_cores,
                                                 .bus = on_bus,
                                                 .transfer_done = on_transfer_done,
                                                 .host_wrote = on_host_wrote};
    if (tracker_open(&recorder->tracker, machine, NULL))
        return recorder;
    recorder_finish(recorder);
    return NULL;
}

void recorder_finish(pixel_recorder *recorder)
{
    bool *has_failed = &recorder->task.writes->has_failed;
    for (awaited_writes *core = recorder->cores; core < recorder->cores + ARIES_CORES; core++) {
        *has_failed |= core->transfers.has_failed || core->store.has_failed;
        pixel_writes_free(&core->transfers);
        pixel_writes_free(&core->store);
    }
    *has_failed |= recorder->tracker.map.sites.has_failed;
    tracker_close(&recorder->tracker);
    free(recorder);
}
