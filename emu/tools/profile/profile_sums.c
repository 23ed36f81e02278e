/* What a finished profile adds up to, in what order, and the verdict on each core. */
#include "emu/tools/profile/events.h"
#include "emu/tools/profile/stretches.h"

/* A core that is busy for less of the time than this limits nothing. */
static const double LEAST_BUSY = 0.1;

const char *const profile_verdict_names[VERDICTS] = {"idle", "compute", "dma", "cache"};

const char *profile_master_name(aries_bus bus, unsigned master)
{
    static const char *const names[MASTERS] = {"mpe0", "mpe1", "mpe2", "mpe3", "audio", "video", "refresh"};
    if (master < ARIES_CORES || bus == ARIES_BUS_MAIN)
        return names[master];
    return bus == ARIES_BUS_COMM && master == MASTER_AUDIO ? "devices" : NULL;
}

uint64_t profile_cycles(const cycle_counts *counts)
{
    uint64_t sum = 0;
    for (size_t cause = 0; cause <= PIPELINE_NO_STALL; cause++)
        sum += counts->by_cause[cause];
    return sum;
}

uint64_t profile_working(const cycle_counts *counts)
{
    return profile_cycles(counts) - dma_earlier(counts->waiting, profile_cycles(counts));
}

void profile_add_counts(cycle_counts *sum, const cycle_counts *part)
{
    for (size_t cause = 0; cause <= PIPELINE_NO_STALL; cause++)
        sum->by_cause[cause] += part->by_cause[cause];
    sum->waiting += part->waiting;
}

static void add_up(run_profile *profile)
{
    for (size_t i = 0; i < profile->costs.count; i++) {
        const packet_cost *cost = profile->costs.all[i];
        const isa_packet *packet = &cost->site->packet;
        profiled_core *core = &profile->cores[cost->site->key.mpe];
        profile_add_counts(&cost->function->self, &cost->counts);
        profile_add_counts(&((profiled_packet *)cost->site->note)->counts, &cost->counts);
        profile_add_counts(&core->counts, &cost->counts);
        for (size_t unit = 0; unit < ISA_UNIT_COUNT; unit++)
            if (profile_uses_unit(packet, (isa_unit)unit))
                core->units[unit] += cost->counts.by_cause[PIPELINE_NO_STALL];
    }
    for (size_t i = 0; i < profile->loops.count; i++) {
        profiled_loop *loop = profile->loops.all[i];
        loops_add_up(loop);
        loop->iterations = ((const profiled_packet *)loop->head->note)->counts.by_cause[PIPELINE_NO_STALL];
    }
}

static void judge(profiled_core *core, uint64_t cycles_of_time)
{
    const uint64_t *by_cause = core->counts.by_cause;
    uint64_t *bound_by = core->bound_by;
    uint64_t working = profile_working(&core->counts);
    bound_by[VERDICT_CACHE] = by_cause[ARIES_STALL_ICACHE] + by_cause[ARIES_STALL_DCACHE];
    bound_by[VERDICT_COMPUTE] = working - dma_earlier(working, bound_by[VERDICT_CACHE] + by_cause[ARIES_STALL_DMA]);
    bound_by[VERDICT_DMA] = by_cause[ARIES_STALL_DMA] + core->waits.cycles[WAIT_DMA];
    bound_by[VERDICT_IDLE] = core->counts.waiting - core->waits.cycles[WAIT_DMA];
    core->busy = cycles_of_time ? (double)(working + core->waits.cycles[WAIT_DMA]) / (double)cycles_of_time : 0;
    core->waiting = cycles_of_time ? (double)bound_by[VERDICT_IDLE] / (double)cycles_of_time : 0;
    core->verdict = VERDICT_COMPUTE;
    for (core_verdict verdict = VERDICT_DMA; verdict < VERDICTS; verdict++)
        core->verdict = bound_by[verdict] > bound_by[core->verdict] ? verdict : core->verdict;
    if (core->busy < LEAST_BUSY)
        core->verdict = VERDICT_IDLE;
}

static int order_sites(const code_site *one, const code_site *other)
{
    ORDER_BY(one->key.mpe, other->key.mpe);
    ORDER_BY(one->place.section ? one->place.section->load_address : 0,
             other->place.section ? other->place.section->load_address : 0);
    ORDER_BY(one->place.address, other->place.address);
    ORDER_BY(one->key.pc, other->key.pc);
    ORDER_BY(one->key.origin, other->key.origin);
    ORDER_BY(one->key.digest, other->key.digest);
    return 0;
}

static int compare_functions(const profiled_function *one, const profiled_function *other)
{
    ORDER_BY(one->key.mpe, other->key.mpe);
    ORDER_BY(profile_working(&other->self), profile_working(&one->self));
    ORDER_BY(one->pc, other->pc);
    ORDER_BY(one->key.address, other->key.address);
    ORDER_BY(one->place.section ? one->place.section->load_address : 0,
             other->place.section ? other->place.section->load_address : 0);
    return 0;
}

static int order_functions(const void *one, const void *other)
{
    return compare_functions(*(void *const *)one, *(void *const *)other);
}

static int order_costs(const void *left, const void *right)
{
    const packet_cost *one = *(void *const *)left;
    const packet_cost *other = *(void *const *)right;
    int order = compare_functions(one->function, other->function);
    return order ? order : order_sites(one->site, other->site);
}

static int order_packets(const void *one, const void *other)
{
    return order_sites((*(profiled_packet *const *)one)->site, (*(profiled_packet *const *)other)->site);
}

static int order_loops(const void *left, const void *right)
{
    const profiled_loop *one = *(void *const *)left;
    const profiled_loop *other = *(void *const *)right;
    ORDER_BY(one->head->key.mpe, other->head->key.mpe);
    ORDER_BY(loops_own(other), loops_own(one));
    return order_sites(one->head, other->head);
}

bool profile_finish(run_profile *profile)
{
    aries_machine *machine = profile->tracker.map.machine;
    inspect_watch(machine, NULL);
    profile->cycles = chip_cycle(inspect_chip(machine)) - profile->first_cycle;
    profile->last_frame = inspect_chip(machine)->frames;
    uint64_t flips = inspect_chip(machine)->flips;
    profile->pictures = flips > 1 ? flips - profile->first_flips : 0; /* one alone is the display coming on */
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        core_flow *flow = &profile->tracker.cores[mpe].flow;
        profiled_core *core = &profile->cores[mpe];
        if ((!flow->site || core->counting == &core->owed) && (flow->depth || profile_cycles(&core->owed))) {
            flow_settle(flow);
            core->counting = &core->owed;
            core->function = NULL;
            profile_arrive(profile, core, flow);
        }
        flow_leave_all(flow);
        waits_settle(&core->waits);
    }
    stretches_forget(profile->paths);
    if (profile->path)
        profile_advance_path(profile, true);
    if (profile->has_lost_cycles || (profile->path && profile->path->history.has_failed) ||
        profile->evictions.pairs.has_failed || profile->functions.has_failed || profile->costs.has_failed ||
        profile->arcs.has_failed || profile->packets.has_failed || profile->loops.has_failed ||
        profile->tracker.map.sites.has_failed)
        return false;
    add_up(profile);
    call_tree_add_up(&profile->tree);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        judge(&profile->cores[mpe],
              profile->cycles * (inspect_chip(machine)->cores[mpe].mpectl & MPECTL_DOUBLE_SPEED ? 2 : 1));
    records_sort(&profile->functions, order_functions);
    records_sort(&profile->costs, order_costs);
    records_sort(&profile->packets, order_packets);
    records_sort(&profile->loops, order_loops);
    return true;
}
