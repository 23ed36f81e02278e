/* Turns stepped cycles, and what the buses do, into the profiler's counts and events. */
#include "emu/tools/profile/events.h"
#include "emu/tools/profile/logged.h"
#include "emu/tools/profile/stretches.h"

EVERY_CYCLE void watch_waits(run_profile *profile, profiled_core *core, const core_flow *flow,
                             const observed_cycle *cycle)
{
    const mpe_core *mpe = cycle->core;
    if (cycle->size && cycle->stall == PIPELINE_NO_STALL && cycle->packet->ports_late & PORT_MEM)
        waits_note_loads(&core->waits, &(uint32_t){cycle->address}, 1);
    if (!cycle->may_end_iteration || mpe->delay_slots == 1)
        return;
    const polling_tracker *tracker = &mpe->polling;
    uint64_t waited = tracker->waiting - flow->waiting_seen;
    const polling_latest *known = tracker->latest.waiting == tracker->waiting ? &tracker->latest : NULL;
    if (waited)
        profile_note_wait(profile, flow, waited, waits_end_iteration(&core->waits, known, waited));
    else
        waits_end_work(&core->waits);
}

static void note_start_or_halt(run_profile *profile, const mpe_core *core)
{
    if (profile->cores[core->index].is_running != mpe_is_running(core))
        profile_note_running(profile, core->index, mpe_is_running(core));
}

static void note_miss(run_profile *profile, const observed_cycle *cycle, dma_cache which)
{
    const mpe_cache *cache = &cycle->core->caches[which];
    evictions_note_miss(&profile->evictions,
                        (cache_miss_event){cycle->mpe, which, which == DMA_ICACHE ? cycle->core->pcfetch : cycle->pc,
                                           cache->missing_line,
                                           cache->victim & TAG_VALID ? cache->victim & ~cache->line_mask : 0});
}

static void note_misses(run_profile *profile, const observed_cycle *cycle)
{
    for (dma_cache which = 0; which < DMA_CACHES; which++) {
        bool *is_missing = &profile->cores[cycle->mpe].is_missing[which];
        if (*is_missing || cycle->core->caches[which].phase == CACHE_IDLE)
            continue;
        *is_missing = true;
        note_miss(profile, cycle, which);
    }
}

/* A core has done something that the rest of the chip has to hear of. */
SOMETIMES void look_around(run_profile *profile, const observed_cycle *cycle)
{
    note_start_or_halt(profile, cycle->core);
    note_misses(profile, cycle);
}

EVERY_CYCLE void on_cycle(void *context, const observed_cycle *cycle)
{
    run_profile *profile = context;
    unsigned mpe = cycle->mpe;
    core_flow *flow = &profile->tracker.cores[mpe].flow;
    profiled_core *core = &profile->cores[mpe];
    bool is_new = flow_begin_cycle(flow, cycle);
    if (is_new) {
        profile_arrive(profile, core, flow);
    } else if (!flow->site) {
        core->counting = &core->owed;
        core->function = NULL;
    }
    core->counting->by_cause[cycle->stall]++;
    watch_waits(profile, core, flow, cycle);
    if (RARELY(!profile->chip->horizon || !core->is_running)) {
        observed_cycle copy = *cycle; /* so that the compiler need not build the original in every cycle */
        look_around(profile, &copy);
    }
    if (RARELY(profile->listener.cycle))
        profile->listener.cycle(profile->listener.context, flow, cycle->stall, is_new);
    bool is_interrupted = cycle->is_interrupted && flow->site;
    flow_end_cycle(flow, cycle);
    if (RARELY(is_interrupted && flow->awaited.kind == FRAME_INTERRUPT)) {
        inspect_move_data(profile->tracker.map.machine);
        profile_note_interrupt(profile, mpe);
    }
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

/* The words that were being polled are looked at as a handler is left, so that cannot wait for a log. Nor can a start.
 */
static aries_stall follow_step(const chip_observer *observer, aries_chip *chip, mpe_stepper *stepper, unsigned mpe,
                               bool *must_step)
{
    run_profile *profile = observer->context;
    const core_flow *flow = &profile->tracker.cores[mpe].flow;
    if (flow->jump.operation == ISA_OP_RTI)
        inspect_move_data(profile->tracker.map.machine);
    aries_stall stall = observer_step_core(chip, stepper, mpe, observer, on_cycle);
    *must_step =
        !flow->site || flow->jump.operation == ISA_OP_RTI || chip->cores[mpe].route.pc == chip->cores[mpe].execute.pc;
    return stall;
}

static void on_held_cycle(void *context, const observed_cycle *cycle)
{
    on_cycle(context, cycle);
}

static void count_rest_of_stall(run_profile *profile, unsigned mpe, aries_stall stall, uint64_t cycles)
{
    flow_time *now = &profile->tracker.cores[mpe].flow.now;
    profile->cores[mpe].counting->by_cause[stall] += cycles;
    now->cycles += cycles;
    now->stalled += stall == ARIES_STALL_BRANCH ? 0 : cycles;
}

static void follow_hold(const chip_observer *observer, aries_chip *chip, mpe_stepper *stepper, unsigned mpe,
                        uint64_t cycles)
{
    count_rest_of_stall(observer->context, mpe, observer_step_core(chip, stepper, mpe, observer, on_held_cycle),
                        cycles - 1);
}

EVERY_CYCLE void count_bus(run_profile *profile, aries_bus bus, unsigned master, uint64_t from, uint64_t cycles)
{
    profile->bus_cycles[bus][master] += cycles;
    if (profile->path)
        past_note_bus(&profile->path->history, bus, from, cycles);
}

static void follow_miss(void *context, const observed_miss *miss)
{
    run_profile *profile = context;
    const observed_cycle *first = &miss->first;
    const uint64_t *stalls = first->core->counters.stalls;
    log_clock clock = {0, miss->tick, stalls[ARIES_STALL_ICACHE] + stalls[ARIES_STALL_DCACHE] - (miss->cycles - 1),
                       stalls[ARIES_STALL_DMA], !(first->core->mpectl & MPECTL_DOUBLE_SPEED)};
    profile->clock = &clock;
    on_held_cycle(profile, first);
    profile->clock = NULL;
    count_rest_of_stall(profile, first->mpe, first->stall, miss->cycles - 1);
    note_miss(profile, first, miss->cache);
    count_bus(profile, ARIES_BUS_OTHER, first->mpe, miss->bus_from, miss->bus_cycles);
}

static void follow_run(void *context, const logged_run *run)
{
    logged_read(context, run);
}

static bool knows_paths(void *context, const run_log *log, unsigned mpe)
{
    for (uint32_t i = 0; i < log->paths.count; i++)
        if (!stretches_find(((run_profile *)context)->paths, log, log->paths.all[i], mpe))
            return false;
    return true;
}

static void on_bus(void *context, const observed_bus *step)
{
    run_profile *profile = context;
    const aries_chip *chip = profile->chip;
    count_bus(profile, step->bus, step->master, chip_cycle(chip), step->cycles);
    if (RARELY(profile->listener.bus))
        profile->listener.bus(profile->listener.context, step);
    if (RARELY(step->bus == ARIES_BUS_COMM) && chip->comm.phase == COMM_BUS_FINISHING &&
        chip->comm.target < ARIES_CORES)
        profile_note_signal(profile, (core_signal){chip_cycle(chip), (uint8_t)step->master, chip->comm.target});
}

static void on_transfer_done(void *context, const observed_transfer *done)
{
    run_profile *profile = context;
    const aries_chip *chip = profile->chip;
    code_map *map = &profile->tracker.map;
    if (done->requester != CHANNEL_PROGRAM) {
        if (chip->cores[done->mpe].caches[done->requester].phase == CACHE_IDLE)
            profile->cores[done->mpe].is_missing[done->requester] = false;
        return;
    }
    if (done->copied) { /* it may change which code is which */
        stretches_doubt(profile->paths, inspect_settle_code(map->machine, done->target, done->copied));
        code_map_note_copy(map, done->target, done->source, done->copied);
    }
    uint32_t owner = memory_owner_index(done->target);
    if (owner < ARIES_CORES && owner != done->mpe) {
        profile_note_signal(profile, (core_signal){chip_cycle(chip), (uint8_t)done->mpe, (uint8_t)owner});
        if (profile->cores[owner].is_running != mpe_is_running(&chip->cores[owner]))
            inspect_settle_core(map->machine, owner);
        note_start_or_halt(profile, &chip->cores[owner]);
    }
}

/* A miss that is under way began too early to be counted. */
chip_observer stepped_observer(run_profile *profile)
{
    static const run_follower follower = {follow_step, follow_hold, follow_miss, follow_run, knows_paths};
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        for (dma_cache which = 0; which < DMA_CACHES; which++)
            profile->cores[mpe].is_missing[which] = profile->chip->cores[mpe].caches[which].phase != CACHE_IDLE;
    return (chip_observer){.context = profile,
                           .addresses = ADDRESSES_IN_POLLING,
                           .run_cores = run_cores,
                           .bus = on_bus,
                           .transfer_done = on_transfer_done,
                           .follower = &follower};
}
