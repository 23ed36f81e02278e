#include "emu/tools/common/tracker.h"

#include "emu/tools/common/resident_code.h"

bool tracker_open(run_tracker *tracker, aries_machine *machine, const flow_listener *listener)
{
    if (!code_map_open(&tracker->map, machine))
        return false;
    resident_code_identify(&tracker->map);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        flow_open(&tracker->cores[mpe].flow, &tracker->map, mpe, listener);
    inspect_watch(machine, &tracker->observer);
    return true;
}

void tracker_close(run_tracker *tracker)
{
    if (tracker->map.machine)
        inspect_watch(tracker->map.machine, NULL);
    code_map_close(&tracker->map);
}

void tracker_take_new(run_tracker *tracker, unsigned mpe)
{
    tracked_core *core = &tracker->cores[mpe];
    transfers_take_new(&core->queues[DMA_MAIN], &core->flow, DMA_MAIN);
    transfers_take_new(&core->queues[DMA_OTHER], &core->flow, DMA_OTHER);
}

bool tracker_retire(run_tracker *tracker, const observed_transfer *transfer, watched_transfer *done)
{
    if (transfer->requester != CHANNEL_PROGRAM)
        return false;
    code_map_note_copy(&tracker->map, transfer->target, transfer->source, transfer->copied);
    return transfers_retire(&tracker->cores[transfer->mpe].queues[transfer->bus], done);
}
