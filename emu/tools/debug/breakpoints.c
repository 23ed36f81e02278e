#include "emu/tools/debug/breakpoints.h"

#include "emu/machine/inspect.h"
#include "emu/tools/common/expression.h"

static aries_machine *machine_of(const trap_set *traps)
{
    return traps->tracker.map.machine;
}

static void ask_to_stop(trap_set *traps)
{
    traps->wants_stop = true;
    if (inspect_host(machine_of(traps))->observer)
        inspect_pause(machine_of(traps));
}

/* A local is watched only while its call lasts, and its condition is worked out in that call. NULL once it is over. */
static const stack_frame *find_scope(trap_set *traps, const debug_trap *trap, unsigned mpe, const code_site *site)
{
    call_stack *stack = &traps->scratch;
    if (!trap->watched.function) {
        stack->frames[0] = backtrace_innermost(&traps->tracker.map, mpe, site);
        return stack->frames;
    }
    backtrace_unwind(&traps->tracker.map, (unsigned)trap->mpe, stack);
    for (const stack_frame *frame = stack->frames; frame < stack->frames + stack->count; frame++)
        if (frame->source.function == trap->watched.function && frame->entry_stack == trap->watched.entry_stack)
            return frame;
    return NULL;
}

/* A condition that cannot be worked out stops the run too. Returns whether the hit is new, and needs its account. */
static bool spring(trap_set *traps, debug_trap *trap, unsigned mpe, const code_site *site)
{
    bool holds = true;
    if (trap->is_hit || trap->is_disabled)
        return false;
    trap->complaint.message[0] = '\0';
    if (*trap->condition || trap->watched.function) {
        const stack_frame *scope = find_scope(traps, trap, mpe, site);
        if (!scope ||
            (*trap->condition && expression_is_true(scope, trap->condition, &holds, &trap->complaint) && !holds))
            return false;
    }
    if (trap->hits_to_ignore && !traps->is_replaying) {
        trap->hits_to_ignore--;
        return false;
    }
    trap->is_hit = true;
    trap->hit_by = mpe;
    trap->account.message[0] = '\0';
    ask_to_stop(traps);
    return true;
}

static const uint8_t *memory_of(const trap_set *traps, const debug_trap *trap)
{
    const aries_chip *chip = inspect_chip(machine_of(traps));
    const mpe_core *owner = memory_owner(chip, trap->address);
    return owner ? memory_local_ram(owner, dma_system_address(0, trap->address), trap->size)
                 : memory_external(chip, trap->address, trap->size);
}

/* Reads a watched number afresh, as the core that has just used it sees it. */
static void read_watched(trap_set *traps, debug_trap *trap, unsigned mpe)
{
    watched_value *watched = &trap->watched;
    aries_error error;
    if (!watched->value.type || watched->value.type->kind >= C_ARRAY)
        return;
    stack_frame viewer = {.map = &traps->tracker.map,
                          .mpe = memory_is_local(watched->value.address) ? (unsigned)trap->mpe : mpe};
    watched->before = watched->now;
    watched->now = watched->value;
    c_value_read(&viewer, &watched->now, &error);
}

/* An MPE stores only whole words, so a write to a narrow value counts only if it changes that, and not a neighbour. */
static bool spring_on_write(trap_set *traps, debug_trap *trap, unsigned mpe)
{
    const watched_value *watched = &trap->watched;
    if (!trap->is_hit)
        read_watched(traps, trap, mpe);
    bool is_narrow = watched->now.type && (watched->value.bits || trap->size < 4);
    return traps->is_armed && (!is_narrow || watched->now.integer != watched->before.integer) &&
           spring(traps, trap, mpe, traps->tracker.cores[mpe].flow.site);
}

static bool covers(const debug_trap *trap, uint32_t address, uint32_t size)
{
    return trap->kind != TRAP_BREAK &&
           memory_range_overlaps((memory_range){.start = trap->address, .size = trap->size}, address, size);
}

/* For what a core, or the BIOS on its behalf, does at one of its own addresses. */
static void watch_core_access(trap_set *traps, unsigned mpe, uint32_t address, uint32_t size, trap_kind kind)
{
    uint32_t in_system = memory_is_local(address) ? dma_system_address(mpe, address) : address;
    for (debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++) {
        if (!covers(trap, in_system, size))
            continue;
        memcpy(trap->memory, memory_of(traps, trap), trap->size);
        if (trap->kind & kind &&
            (kind == TRAP_WRITE ? spring_on_write(traps, trap, mpe)
                                : traps->is_armed && spring(traps, trap, mpe, traps->tracker.cores[mpe].flow.site)))
            fail_with(&trap->account, "%s by %s", kind == TRAP_WRITE ? "written" : "read",
                      flow_party_name(flow_party_of(&traps->tracker.cores[mpe].flow)).text);
    }
}

void traps_reach(trap_set *traps, unsigned mpe, const code_site *site)
{
    for (debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++) {
        bool is_for_core = trap->kind == TRAP_BREAK && (trap->mpe == TRAP_ANY_MPE || trap->mpe == (int)mpe);
        for (size_t i = 0; is_for_core && i < trap->place_count; i++)
            if (code_site_is_at(site, trap->places[i]))
                spring(traps, trap, mpe, site);
    }
}

static void on_cycle(void *context, const observed_cycle *cycle)
{
    trap_set *traps = context;
    unsigned mpe = cycle->mpe;
    core_flow *flow = &traps->tracker.cores[mpe].flow;
    flow_begin_cycle(flow, cycle);
    if (cycle->size && cycle->stall == PIPELINE_NO_STALL)
        watch_core_access(traps, mpe, cycle->address, cycle->size,
                          cycle->packet->ports_late & PORT_MEM ? TRAP_READ : TRAP_WRITE);
    if (tracker_may_have_new(&traps->tracker, cycle))
        tracker_take_new(&traps->tracker, mpe);
    flow_end_cycle(flow, cycle);
    if (!flow_look_ahead(flow))
        return;
    if (stepping_reach(&traps->steps, flow))
        ask_to_stop(traps);
    if (traps->is_armed)
        traps_reach(traps, mpe, flow->site);
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

static void blame_dma(debug_trap *trap, const char *verb, dma_bus bus, flow_party party)
{
    fail_with(&trap->account, "%s by %s Bus DMA, started by %s", verb, bus == DMA_MAIN ? "Main" : "Other",
              flow_party_name(party).text);
}

/* A write by DMA is caught in the cycle that changes the memory. Writing a cache's line back only repeats a store. */
static void on_bus(void *context, const observed_bus *step)
{
    trap_set *traps = context;
    if (step->bus == ARIES_BUS_COMM || step->master >= ARIES_CORES)
        return;
    dma_bus bus = step->bus == ARIES_BUS_MAIN ? DMA_MAIN : DMA_OTHER;
    const transfer_queue *queue = &traps->tracker.cores[step->master].queues[bus];
    for (debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++) {
        if (!(trap->kind & TRAP_WRITE) || memcmp(trap->memory, memory_of(traps, trap), trap->size) == 0)
            continue;
        memcpy(trap->memory, memory_of(traps, trap), trap->size);
        trap->changed_at = chip_cycle(inspect_chip(machine_of(traps)));
        bool repeats_store = step->is_for_cache ||
                             (queue->count && transfers_writes_line_back(inspect_chip(machine_of(traps)), queue->all));
        if (!repeats_store && spring_on_write(traps, trap, step->master))
            blame_dma(trap, "written", bus, queue->count ? queue->all[0].party : (flow_party){0});
    }
}

/* A write by DMA that changed nothing is caught here, when its transfer is over. */
static void on_transfer_done(void *context, const observed_transfer *transfer)
{
    trap_set *traps = context;
    unsigned mpe = transfer->mpe;
    watched_transfer done;
    if (!tracker_retire(&traps->tracker, transfer, &done))
        return;
    uint64_t now = chip_cycle(inspect_chip(machine_of(traps)));
    for (debug_trap *trap = traps->all; traps->is_armed && trap < traps->all + traps->count; trap++) {
        bool has_changed = trap->changed_at >= done.asked && trap->changed_at <= now;
        if (trap->kind & TRAP_READ && memory_range_overlaps(done.source, trap->address, trap->size) &&
            spring(traps, trap, mpe, NULL))
            blame_dma(trap, "read", transfer->bus, done.party);
        if (trap->kind & TRAP_WRITE && !has_changed && memory_range_overlaps(done.target, trap->address, trap->size) &&
            !transfers_writes_line_back(inspect_chip(machine_of(traps)), &done) && spring_on_write(traps, trap, mpe))
            blame_dma(trap, "written", transfer->bus, done.party);
    }
}

static void on_host_wrote(void *context, unsigned mpe, uint32_t address, uint32_t size)
{
    watch_core_access(context, mpe, address, size, TRAP_WRITE);
}

bool traps_open(trap_set *traps, aries_machine *machine)
{
    traps->tracker.observer = (chip_observer){.context = traps,
                                              .run_cores = run_cores,
                                              .bus = on_bus,
                                              .transfer_done = on_transfer_done,
                                              .host_wrote = on_host_wrote};
    return tracker_open(&traps->tracker, machine, stepping_listener(&traps->steps));
}

debug_trap *traps_add(trap_set *traps, const debug_trap *wanted, aries_error *error)
{
    if (traps->count == TRAPS_MOST) {
        fail_with(error, "there can be only %d breakpoints and watchpoints", TRAPS_MOST);
        return NULL;
    }
    traps->all[traps->count] = *wanted;
    traps->all[traps->count].number = ++traps->last_number;
    return &traps->all[traps->count++];
}

debug_trap *traps_find(trap_set *traps, unsigned long number)
{
    for (debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++)
        if (trap->number == number)
            return trap;
    return NULL;
}

void traps_remove(trap_set *traps, debug_trap *trap)
{
    memmove(trap, trap + 1, (size_t)(traps->all + --traps->count - trap) * sizeof *trap);
}

bool traps_have_hit(const trap_set *traps)
{
    for (const debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++)
        if (trap->is_hit)
            return true;
    return false;
}

void traps_forget_hits(trap_set *traps)
{
    for (debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++)
        trap->is_hit = false;
}

void traps_prepare(trap_set *traps)
{
    traps->wants_stop = false;
    for (debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++) {
        if (trap->kind == TRAP_BREAK)
            continue;
        memcpy(trap->memory, memory_of(traps, trap), trap->size);
        read_watched(traps, trap, (unsigned)trap->mpe);
    }
    traps->tracker.observer.addresses = traps_need_watching(traps) ? ADDRESSES_ALWAYS : ADDRESSES_NEVER;
}

bool traps_need_watching(const trap_set *traps)
{
    for (const debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++)
        if (trap->kind != TRAP_BREAK && !trap->is_disabled)
            return true;
    return false;
}
