/*
 * What an engine tells the profiler, besides the calls, returns and loops that each core's flow reports. Each core's
 * events come in order, but none needs to know where the other cores are. stepped.c makes them from stepped
 * cycles, and logged.c from the fast engine's logs.
 */
#ifndef EMU_TOOLS_PROFILE_EVENTS_H
#define EMU_TOOLS_PROFILE_EVENTS_H

#include "emu/tools/profile/profile.h"

/* What profile_arrive has to do for a packet that is new, or that is owed cycles. */
void profile_take_packet(run_profile *profile, core_flow *flow);

cycle_counts *profile_search_counts(run_profile *profile, profiled_packet *packet, profiled_function *function);

/* Where a packet's cycles within that function are added. Nearly always it has last run in the same one. */
EVERY_CYCLE cycle_counts *profile_counts_of(run_profile *profile, const code_site *site, profiled_function *function)
{
    profiled_packet *packet = site->note;
    return RARELY(!packet->costs || packet->costs->function != function)
               ? profile_search_counts(profile, packet, function)
               : &packet->costs->counts;
}

/* The cycle that the flow has yet to count ends an iteration, of which so many cycles were waiting. */
void profile_note_wait(run_profile *profile, const core_flow *flow, uint64_t cycles, wait_kind kind);

/* The core has taken an interrupt. */
void profile_note_interrupt(run_profile *profile, unsigned mpe);

/* It has started or halted. */
void profile_note_running(run_profile *profile, unsigned mpe, bool is_running);

void profile_note_signal(run_profile *profile, core_signal signal);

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
    if (RARELY(!flow->site->note || !core->function))
        profile_take_packet(profile, flow);
    profiled_packet *packet = flow->site->note;
    core->counting = profile_counts_of(profile, flow->site, core->function);
    loops_arrive(&core->loops, flow, flow->site);
    packet->arrival = profile_new_arrival(core, flow);
}

static inline visit_log *profile_visits(profiled_core *core)
{
    return &core->visits[core->waits.level];
}

#endif
