/* The profiler's counting. profile_sums.c makes sense of it afterwards. */
#include "emu/tools/profile/profile.h"

#include <stdlib.h>

RECORDS_BYTE_ORDER(compare_functions, function_key)
RECORDS_BYTE_ORDER(compare_one_pointer, void *)
RECORDS_BYTE_ORDER(compare_two_pointers, void *[2])
RECORDS_BYTE_ORDER(compare_three_pointers, void *[3])

static profiled_packet *packet_at(run_profile *profile, code_site *site)
{
    if (!site->note)
        site->note = records_find_or_add(&profile->packets, &site);
    return site->note;
}

/* Where the run did not show a function's start, it is taken to be the label before. */
static profiled_function *function_of(run_profile *profile, const flow_frame *frame)
{
    const code_site *entry = frame->entry;
    code_place place = entry->place;
    uint32_t back = frame->kind == FRAME_ROOT && place.label ? place.address - place.label->value : 0;
    place.address -= back;
    function_key key = {entry->body, entry->key.mpe, place.section ? place.address : entry->key.pc ^ entry->key.origin};
    profiled_function *function = records_find_or_add(&profile->functions, &key);
    function->place = place;
    function->pc = entry->key.pc - back;
    return function;
}

static inline size_t level_of(const profiled_core *core)
{
    return dma_earlier(core->waits.interrupt_depth, POLLING_LEVELS - 1);
}

static inline uint64_t working_time(flow_time time)
{
    return time.cycles - time.waiting;
}

static void end_visit(profiled_core *core, const core_flow *flow)
{
    visits_end(&core->visits[level_of(core)], working_time(flow->now), &core->counting->waiting);
}

static void on_entered(void *context, core_flow *flow)
{
    run_profile *profile = context;
    flow_frame *frame = flow_top(flow);
    profiled_packet *entry = packet_at(profile, frame->entry);
    if (frame->kind != FRAME_ROOT && !entry->entered)
        entry->entered = function_of(profile, frame);
    profiled_function *function = frame->note =
        frame->kind == FRAME_ROOT ? function_of(profile, frame) : entry->entered;
    profiled_core *core = &profile->cores[flow->mpe];
    core->function = NULL;
    if (core->counting == &core->owed)
        core->visits[level_of(core)] = (visit_log){.began = working_time(frame->began)};
    else
        end_visit(core, flow);
    function->calls++;
    function->active++;
}

static void on_leaving(void *context, core_flow *flow)
{
    run_profile *profile = context;
    profiled_core *core = &profile->cores[flow->mpe];
    const flow_frame *frame = flow_top(flow);
    profiled_function *function = frame->note;
    flow_time spent = flow_time_since(flow->now, frame->began);
    core->function = NULL;
    loops_leave_frame(&core->loops, flow);
    if (!--function->active)
        flow_time_add(&function->total, spent);
    if (frame->kind == FRAME_INTERRUPT) {
        waits_leave_interrupt(&core->waits, profile->tracker.map.machine, flow->mpe);
        core->counting = core->interrupted[level_of(core)];
    } else if (frame->kind != FRAME_ROOT && flow->depth > 1) {
        end_visit(core, flow);
        profiled_packet *call = packet_at(profile, frame->way_in.from);
        if (!call->arc || call->arc->caller != frame[-1].note || call->arc->callee != function)
            call->arc = records_find_or_add(&profile->arcs, &(call_arc){call->site, frame[-1].note, function, 0, 0});
        call->arc->calls++;
        call->arc->cycles += spent.cycles;
    }
    if (profile->listener.call_ended)
        profile->listener.call_ended(profile->listener.context, function, frame->began_tick);
}

static void on_jumped_back(void *context, core_flow *flow, code_site *site, const flow_jump *jump)
{
    run_profile *profile = context;
    loop_head *head = &packet_at(profile, site)->head;
    if (!head->loop)
        head->loop = records_find_or_add(&profile->loops, &site);
    loops_jump_back(&profile->cores[flow->mpe].loops, flow, head, jump);
}

void profile_take_packet(run_profile *profile, core_flow *flow)
{
    profiled_core *core = &profile->cores[flow->mpe];
    profiled_packet *packet = packet_at(profile, flow->site);
    core->function = flow_top(flow)->note;
    if (packet->function != core->function)
        packet->recent =
            records_find_or_add(&profile->costs, &(packet_cost){.site = flow->site, .function = core->function});
    packet->function = core->function;
    if (core->counting == &core->owed) {
        profile_add_counts(&packet->recent->counts, &core->owed);
        core->owed = (cycle_counts){0};
    }
    core->counting = &packet->recent->counts;
    loops_arrive(&core->loops, flow, &packet->head);
}

/* Nearly always the packet has last run in this same function. */
EVERY_CYCLE void take_packet(run_profile *profile, profiled_core *core, core_flow *flow)
{
    profiled_packet *packet = flow->site->note;
    if (RARELY(!packet || !core->function || packet->function != core->function)) {
        profile_take_packet(profile, flow);
        return;
    }
    core->counting = &packet->recent->counts;
    loops_arrive(&core->loops, flow, &packet->head);
}

EVERY_CYCLE void watch_waits(profiled_core *core, const core_flow *flow, const observed_cycle *cycle)
{
    const mpe_core *mpe = cycle->core;
    if (cycle->size && cycle->stall == PIPELINE_NO_STALL && cycle->packet->ports_late & PORT_MEM)
        waits_note_load(&core->waits, cycle->address);
    /* An interrupt can come in the very cycle that ends an iteration, and then hides what the jump was. */
    if (cycle->is_in_slot &&
        ((!mpe->delay_slots && mpe->jump_kind == POLLING_BACKWARD) || mpe->polling.waiting != flow->waiting_seen)) {
        uint64_t waited = mpe->polling.waiting - flow->waiting_seen;
        waits_end_iteration(&core->waits, &mpe->polling, waited);
        if (waited)
            core->counting->waiting += visits_share(&core->visits[level_of(core)], working_time(flow->now) + 1, waited);
    }
}

EVERY_CYCLE void on_cycle(void *context, const observed_cycle *cycle)
{
    run_profile *profile = context;
    unsigned mpe = cycle->mpe;
    core_flow *flow = &profile->tracker.cores[mpe].flow;
    profiled_core *core = &profile->cores[mpe];
    bool is_new = flow_begin_cycle(flow, cycle);
    if (is_new)
        take_packet(profile, core, flow);
    else if (!flow->site)
        core->counting = &core->owed;
    core->counting->by_cause[cycle->stall]++;
    watch_waits(core, flow, cycle);
    if (RARELY(tracker_may_have_new(&profile->tracker, cycle)))
        tracker_take_new(&profile->tracker, mpe);
    if (RARELY(profile->listener.cycle))
        profile->listener.cycle(profile->listener.context, flow, cycle->stall, is_new);
    bool is_interrupted = cycle->is_interrupted && flow->site;
    flow_end_cycle(flow, cycle);
    if (RARELY(is_interrupted && flow->awaited.kind == FRAME_INTERRUPT)) {
        core->interrupted[level_of(core)] = core->counting;
        waits_enter_interrupt(&core->waits, profile->tracker.map.machine, mpe);
    }
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

static void on_bus(void *context, const observed_bus *step)
{
    run_profile *profile = context;
    profile->bus_cycles[step->bus][step->master] += step->cycles;
    if (profile->listener.bus)
        profile->listener.bus(profile->listener.context, step);
}

static void on_transfer_done(void *context, dma_bus bus, unsigned mpe, unsigned requester)
{
    watched_transfer done;
    tracker_retire(&((run_profile *)context)->tracker, bus, mpe, requester, &done);
}

run_profile *profile_start(aries_machine *machine)
{
    run_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    profile->first_cycle = chip_cycle(inspect_chip(machine));
    profile->first_frame = inspect_chip(machine)->frames;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        profile->cores[mpe].counting = &profile->cores[mpe].owed;
        waits_open(&profile->cores[mpe].waits, machine);
    }
    profile->flow_listener = (flow_listener){profile, on_entered, on_leaving, on_jumped_back};
    profile->tracker.observer = (chip_observer){.context = profile,
                                                .addresses = ADDRESSES_IN_POLLING,
                                                .run_cores = run_cores,
                                                .bus = on_bus,
                                                .transfer_done = on_transfer_done};
    if (records_open(&profile->functions, compare_functions, sizeof(function_key), sizeof(profiled_function)) &&
        records_open(&profile->costs, compare_two_pointers, offsetof(packet_cost, counts), sizeof(packet_cost)) &&
        records_open(&profile->arcs, compare_three_pointers, offsetof(call_arc, calls), sizeof(call_arc)) &&
        records_open(&profile->packets, compare_one_pointer, sizeof(void *), sizeof(profiled_packet)) &&
        records_open(&profile->loops, compare_one_pointer, sizeof(void *), sizeof(profiled_loop)) &&
        tracker_open(&profile->tracker, machine, &profile->flow_listener))
        return profile;
    profile_free(profile);
    return NULL;
}

void profile_free(run_profile *profile)
{
    if (!profile)
        return;
    tracker_close(&profile->tracker);
    record_set *sets[] = {&profile->functions, &profile->costs, &profile->arcs, &profile->packets, &profile->loops};
    for (size_t i = 0; i < sizeof sets / sizeof(record_set *); i++)
        records_close(sets[i]);
    free(profile);
}
