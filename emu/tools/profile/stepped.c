/* Turns the stepper's cycles into the profiler's counts and events. */
#include "emu/tools/profile/events.h"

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

EVERY_CYCLE void watch_waits(run_profile *profile, profiled_core *core, const core_flow *flow,
                             const observed_cycle *cycle)
{
    const mpe_core *mpe = cycle->core;
    if (cycle->size && cycle->stall == PIPELINE_NO_STALL && cycle->packet->ports_late & PORT_MEM)
        waits_note_load(&core->waits, cycle->address);
    /* An interrupt can come in the very cycle that ends an iteration, and then hides what the jump was. */
    if (cycle->is_in_slot &&
        ((!mpe->delay_slots && mpe->jump_kind == POLLING_BACKWARD) || mpe->polling.waiting != flow->waiting_seen)) {
        uint64_t waited = mpe->polling.waiting - flow->waiting_seen;
        wait_kind kind = waits_end_iteration(&core->waits, &mpe->polling, waited);
        if (waited)
            profile_note_wait(profile, cycle->mpe, waited, kind);
    }
}

static void note_start_or_halt(run_profile *profile, const mpe_core *core)
{
    if (profile->cores[core->index].is_running != mpe_is_running(core))
        profile_note_running(profile, core->index, mpe_is_running(core));
}

static void note_misses(run_profile *profile, const observed_cycle *cycle)
{
    for (dma_cache which = 0; which < DMA_CACHES; which++) {
        const mpe_cache *cache = &cycle->core->caches[which];
        bool *is_missing = &profile->cores[cycle->mpe].is_missing[which];
        if (*is_missing || cache->phase == CACHE_IDLE)
            continue;
        *is_missing = true;
        evictions_note_miss(
            &profile->evictions,
            (cache_miss_event){cycle->mpe, which, which == DMA_ICACHE ? cycle->core->pcfetch : cycle->pc,
                               cache->missing_line, cache->victim & TAG_VALID ? cache->victim & ~cache->line_mask : 0});
    }
}

/* A core has done something that the rest of the chip has to hear of. */
SOMETIMES void look_around(run_profile *profile, const observed_cycle *cycle)
{
    note_start_or_halt(profile, cycle->core);
    note_misses(profile, cycle);
    if (tracker_may_have_new(&profile->tracker, cycle))
        tracker_take_new(&profile->tracker, cycle->mpe);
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
    watch_waits(profile, core, flow, cycle);
    if (RARELY(!profile->chip->horizon || cycle->starts)) {
        observed_cycle copy = *cycle; /* so that the compiler need not build the original in every cycle */
        look_around(profile, &copy);
    }
    if (RARELY(profile->listener.cycle))
        profile->listener.cycle(profile->listener.context, flow, cycle->stall, is_new);
    bool is_interrupted = cycle->is_interrupted && flow->site;
    flow_end_cycle(flow, cycle);
    if (RARELY(is_interrupted && flow->awaited.kind == FRAME_INTERRUPT))
        profile_note_interrupt(profile, mpe);
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

static void on_bus(void *context, const observed_bus *step)
{
    run_profile *profile = context;
    const aries_chip *chip = profile->chip;
    profile_note_bus(profile, chip_cycle(chip), step);
    if (step->bus == ARIES_BUS_COMM && chip->comm.phase == COMM_BUS_FINISHING && chip->comm.target < ARIES_CORES)
        profile_note_signal(profile, (core_signal){chip_cycle(chip), (uint8_t)step->master, chip->comm.target});
}

static void on_transfer_done(void *context, dma_bus bus, unsigned mpe, unsigned requester)
{
    run_profile *profile = context;
    const aries_chip *chip = profile->chip;
    if (requester < DMA_CACHES && chip->cores[mpe].caches[requester].phase == CACHE_IDLE)
        profile->cores[mpe].is_missing[requester] = false;
    watched_transfer done;
    if (!tracker_retire(&profile->tracker, bus, mpe, requester, &done))
        return;
    uint32_t owner = memory_owner_index(done.target.start);
    if (owner < ARIES_CORES && owner != mpe) {
        profile_note_signal(profile, (core_signal){chip_cycle(chip), (uint8_t)mpe, (uint8_t)owner});
        note_start_or_halt(profile, &chip->cores[owner]);
    }
}

/* A miss that is under way began too early to be counted. */
chip_observer stepped_observer(run_profile *profile)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        for (dma_cache which = 0; which < DMA_CACHES; which++)
            profile->cores[mpe].is_missing[which] = profile->chip->cores[mpe].caches[which].phase != CACHE_IDLE;
    return (chip_observer){.context = profile,
                           .addresses = ADDRESSES_IN_POLLING,
                           .run_cores = run_cores,
                           .bus = on_bus,
                           .transfer_done = on_transfer_done};
}
