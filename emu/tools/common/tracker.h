/* What every tool keeps of a run: which code is which, each core's calls, and its transfers. */
#ifndef EMU_TOOLS_COMMON_TRACKER_H
#define EMU_TOOLS_COMMON_TRACKER_H

#include "emu/tools/common/transfers.h"

typedef struct {
    core_flow flow;
    transfer_queue queues[2]; /* by dma_bus */
} tracked_core;

typedef struct {
    code_map map;
    tracked_core cores[ARIES_CORES];
    chip_observer observer; /* the tool fills this in */
} run_tracker;

/* `tracker` is all zeros. From now on the machine is observed. `listener` may be NULL. */
bool tracker_open(run_tracker *tracker, aries_machine *machine, const flow_listener *listener);
void tracker_close(run_tracker *tracker);

/* Whether the packet that has just run may have started a transfer. */
static inline bool tracker_may_have_new(const run_tracker *tracker, const observed_cycle *cycle)
{
    return cycle->packet && cycle->packet->parts & PART_ACCESS && cycle->stall == PIPELINE_NO_STALL &&
           !inspect_chip(tracker->map.machine)->horizon;
}

/* For a tool with no use for the new transfers themselves. */
void tracker_take_new(run_tracker *tracker, unsigned mpe);

/* For the observer's transfer_done. False for a cache's transfer, or one whose start was not seen. */
bool tracker_retire(run_tracker *tracker, const observed_transfer *transfer, watched_transfer *done);

#endif
