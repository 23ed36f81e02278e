/*
 * What an engine tells the profiler, besides the calls, returns and loops that each core's flow reports. Each core's
 * events come in order, but none needs to know where the other cores are. stepped.c makes them from stepped
 * cycles, and logged.c from the fast engine's logs.
 */
#ifndef EMU_TOOLS_PROFILE_EVENTS_H
#define EMU_TOOLS_PROFILE_EVENTS_H

#include "emu/tools/profile/profile.h"

/* The general case of profile_arrive, apart from loops. */
void profile_take_packet(run_profile *profile, core_flow *flow);

/* Where a packet's cycles within that function are added. */
packet_cost *profile_cost_of(run_profile *profile, code_site *site, profiled_function *function);

/* The cycle that the flow has yet to count ends an iteration, of which so many cycles were waiting. */
void profile_note_wait(run_profile *profile, unsigned mpe, uint64_t cycles, wait_kind kind);

/* The core has taken an interrupt. */
void profile_note_interrupt(run_profile *profile, unsigned mpe);

/* It has started or halted. */
void profile_note_running(run_profile *profile, unsigned mpe, bool is_running);

void profile_note_signal(run_profile *profile, core_signal signal);
void profile_note_bus(run_profile *profile, uint64_t now, const observed_bus *step);

/* For a time that all the cores have reached. */
void profile_advance_path(run_profile *profile, bool is_end);

/* The observer that feeds all this, on either engine. */
chip_observer stepped_observer(run_profile *profile);

EVERY_CYCLE packet_arrival profile_new_arrival(profiled_core *core, const core_flow *flow)
{
    return (packet_arrival){flow_time_read(&flow->now), ++core->arrivals};
}

/* The flow's `site` has reached the execute stage. The core's `counting` is then where its cycles are to be added. */
EVERY_CYCLE void profile_arrive(run_profile *profile, profiled_core *core, core_flow *flow)
{
    profiled_packet *packet = flow->site->note;
    if (RARELY(!packet || !core->function || packet->function != core->function)) {
        profile_take_packet(profile, flow);
        packet = flow->site->note;
    }
    core->counting = &packet->recent->counts;
    loops_arrive(&core->loops, flow, flow->site, &packet->loop);
    packet->arrival = profile_new_arrival(core, flow);
}

static inline size_t profile_level_of(const profiled_core *core)
{
    return dma_earlier(core->waits.interrupt_depth, POLLING_LEVELS - 1);
}

#endif
