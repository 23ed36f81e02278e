/* What the profiler does at each event. profile_sums.c makes sense of it afterwards. */
#include "emu/tools/profile/activity.h"
#include "emu/tools/profile/events.h"
#include "emu/tools/profile/periods.h"
#include "emu/tools/profile/stretches.h"

#include <stdlib.h>

EVERY_CYCLE profiled_packet *packet_at(run_profile *profile, code_site *site)
{
    if (RARELY(!site->note))
        site->note = records_find_or_add(&profile->packets, &(code_site *){site});
    return site->note;
}

/* Where the run did not show a function's start, it is taken to be the label before. */
SOMETIMES profiled_function *function_of(run_profile *profile, const flow_frame *frame)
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

static inline uint64_t working_time(flow_time time)
{
    return time.cycles - time.waiting;
}

EVERY_CYCLE void end_visit(profiled_core *core, const core_flow *flow)
{
    visits_end(profile_visits(core), working_time(flow->now), &core->counting->waiting,
               core->context ? &core->context->waiting : NULL);
}

/* The one place where the history learns the time of an event. */
EVERY_CYCLE core_moment moment_of(const run_profile *profile, unsigned mpe)
{
    const log_clock *clock = profile->clock;
    if (clock)
        return (core_moment){(clock->start + (clock->position << clock->order)) / TICKS_A_CYCLE, clock->cache_stalls,
                             clock->dma_stalls, !clock->order};
    const aries_chip *chip = profile->chip;
    const uint64_t *stalls = chip->cores[mpe].counters.stalls;
    return (core_moment){chip_cycle(chip), stalls[ARIES_STALL_ICACHE] + stalls[ARIES_STALL_DCACHE],
                         stalls[ARIES_STALL_DMA], chip->cores[mpe].mpectl & MPECTL_DOUBLE_SPEED};
}

static span_state state_of(wait_kind kind)
{
    static const span_state states[WAIT_CAUSES] = {SPAN_MAIN_DMA, SPAN_COMM,  SPAN_VIDEO,
                                                   SPAN_CORE,     SPAN_TIMER, SPAN_NOTHING};
    return kind.is_for_other_bus ? SPAN_OTHER_DMA : states[kind.cause];
}

EVERY_CYCLE void change_context(run_profile *profile, const core_flow *flow, call_context *context)
{
    profiled_core *core = flow->note;
    core->context = context;
    if (core->past)
        past_note_context(core->past, moment_of(profile, flow->mpe), context, core->waits.interrupt_depth);
}

static void on_entered(void *context, core_flow *flow)
{
    run_profile *profile = context;
    profiled_core *core = flow->note;
    flow_frame *frame = flow_top(flow);
    profiled_packet *entry = packet_at(profile, frame->entry);
    if (RARELY(!entry->entered) && frame->kind != FRAME_ROOT)
        entry->entered = function_of(profile, frame);
    profiled_function *function = frame->note = core->function =
        RARELY(frame->kind == FRAME_ROOT) ? function_of(profile, frame) : entry->entered;
    loops_hide_all(&core->loops);
    if (RARELY(core->counting == &core->owed)) {
        core->function = NULL;
        *profile_visits(core) = (visit_log){.began = working_time(frame->began)};
    } else {
        end_visit(core, flow);
    }
    function->calls++;
    function->active++;
    call_context *caller = frame->kind == FRAME_INTERRUPT ? NULL : core->contexts[flow->depth - 1];
    if (!entry->context || entry->context->parent != caller || entry->context->function != function)
        entry->context = call_tree_enter(&profile->tree, flow->mpe, caller, function);
    change_context(profile, flow, core->contexts[flow->depth] = entry->context);
}

SOMETIMES void find_arc(run_profile *profile, profiled_packet *call, const flow_frame *frame)
{
    call->arc = records_find_or_add(&profile->arcs, &(call_arc){call->site, frame[-1].note, frame->note, 0, 0});
}

EVERY_CYCLE void count_call(run_profile *profile, const flow_frame *frame, uint64_t cycles)
{
    profiled_packet *call = packet_at(profile, frame->way_in.from);
    if (RARELY(!call->arc || call->arc->caller != frame[-1].note || call->arc->callee != frame->note))
        find_arc(profile, call, frame);
    call->arc->calls++;
    call->arc->cycles += cycles;
    if (RARELY(profile->sample))
        periods_note(profile->sample, call->arc, sizeof *call->arc);
}

SOMETIMES void leave_handler(run_profile *profile, const core_flow *flow)
{
    profiled_core *core = flow->note;
    wait_cause ended = waits_leave_interrupt(&core->waits, profile->tracker.map.machine, flow->mpe);
    core->counting = core->interrupted[core->waits.level];
    change_context(profile, flow, core->contexts[flow->depth - 1]);
    if (ended != WAIT_CAUSES && core->past)
        past_explain_wait(core->past, state_of((wait_kind){ended, false}));
}

static void on_leaving(void *context, core_flow *flow)
{
    run_profile *profile = context;
    profiled_core *core = flow->note;
    if (core->loops.inner)
        loops_leave_frame(&core->loops, flow);
    loops_find_inner(&core->loops, flow->depth - 1);
    const flow_frame *frame = flow_top(flow);
    profiled_function *function = frame->note;
    call_context *caller = core->contexts[flow->depth - 1];
    uint64_t cycles = flow->now.cycles - frame->began.cycles;
    if (!--function->active) {
        function->total += cycles;
        function->total_waiting += flow->now.waiting - frame->began.waiting;
    }
    if (core->context != caller) {
        core->context->calls++;
        core->context->total += cycles;
    }
    if (RARELY(frame->kind == FRAME_INTERRUPT)) {
        leave_handler(profile, flow);
    } else {
        if (frame->kind != FRAME_ROOT && flow->depth > 1) {
            end_visit(core, flow);
            count_call(profile, frame, cycles);
        }
        change_context(profile, flow, caller);
    }
    core->function = flow->depth > 1 && core->counting != &core->owed ? frame[-1].note : NULL;
    if (RARELY(profile->listener.call_ended))
        profile->listener.call_ended(profile->listener.context, function, frame->began_tick);
}

static void on_jumped_back(void *context, core_flow *flow, code_site *site, const flow_jump *jump)
{
    run_profile *profile = context;
    uint32_t bytes = jump->last->key.pc - site->key.pc + 1;
    if (bytes <= site->loop_bytes)
        return;
    profiled_packet *head = packet_at(profile, site);
    if (!site->loop)
        site->loop = records_find_or_add(&profile->loops, &site);
    stretches_settle(site);
    loops_extend(&profile->cores[flow->mpe].loops, flow, site->loop, bytes, head->arrival.time);
}

static void on_mark(void *context, code_site *site)
{
    stretches_mark(((run_profile *)context)->paths, site);
}

cycle_counts *profile_search_counts(run_profile *profile, profiled_packet *packet, profiled_function *function)
{
    packet_cost **link = &packet->costs;
    while (*link && (*link)->function != function)
        link = &(*link)->next;
    packet_cost *cost = *link;
    if (cost)
        *link = cost->next;
    else
        cost = records_find_or_add(&profile->costs, &(packet_cost){.site = packet->site, .function = function});
    if (cost != profile->costs.spare && packet != profile->packets.spare) { /* which stand in for many */
        cost->next = packet->costs;
        packet->costs = cost;
    }
    return &cost->counts;
}

void profile_take_packet(run_profile *profile, core_flow *flow)
{
    profiled_core *core = flow->note;
    packet_at(profile, flow->site);
    core->function = flow_top(flow)->note;
    if (core->counting == &core->owed) {
        profile_add_counts(profile_counts_of(profile, flow->site, core->function), &core->owed);
        core->owed = (cycle_counts){0};
    }
}

void profile_note_wait(run_profile *profile, const core_flow *flow, uint64_t cycles, wait_kind kind)
{
    profiled_core *core = flow->note;
    uint64_t own = visits_share(profile_visits(core), working_time(flow->now) + 1, cycles);
    core->counting->waiting += own;
    if (core->context)
        core->context->waiting += own;
    if (core->past) {
        core_moment moment = moment_of(profile, flow->mpe);
        moment.now++;
        past_note_wait(core->past, &moment, cycles, state_of(kind));
    }
}

void profile_note_interrupt(run_profile *profile, unsigned mpe)
{
    profiled_core *core = &profile->cores[mpe];
    core->interrupted[core->waits.level] = core->counting;
    waits_enter_interrupt(&core->waits, profile->tracker.map.machine, mpe);
}

void profile_note_running(run_profile *profile, unsigned mpe, bool is_running)
{
    profile->cores[mpe].is_running = is_running;
    if (profile->path)
        past_note_running(profile->cores[mpe].past, moment_of(profile, mpe), is_running);
}

void profile_note_signal(run_profile *profile, core_signal signal)
{
    if (profile->path && signal.from != signal.to)
        past_note_signal(&profile->path->history, signal);
}

static void note_all_running(run_profile *profile, const aries_chip *chip)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        profile_note_running(profile, mpe, mpe_is_running(&chip->cores[mpe]));
}

void profile_advance_path(run_profile *profile, bool is_end)
{
    const aries_chip *chip = profile->chip;
    note_all_running(profile, chip);
    path_watch_advance(profile->path, chip_cycle(chip), chip->flips, is_end);
}

uint64_t profile_keep_up(run_profile *profile)
{
    if (chip_cycle(profile->chip) >= profile->path->due)
        profile_advance_path(profile, false);
    return profile->path->due;
}

/* Takes over `path`. */
static run_profile *start(aries_machine *machine, path_watch *path)
{
    const aries_chip *chip = inspect_chip(machine);
    run_profile *profile = calloc(1, sizeof *profile);
    if (!profile) {
        path_watch_free(path);
        return NULL;
    }
    profile->chip = chip;
    profile->path = path;
    profile->first_cycle = chip_cycle(chip);
    profile->first_frame = chip->frames;
    profile->first_flips = chip->flips;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        profile->cores[mpe].counting = &profile->cores[mpe].owed;
        profile->cores[mpe].past = path ? &path->history.cores[mpe] : NULL;
        profile->tracker.cores[mpe].flow.note = &profile->cores[mpe];
        loops_hide_all(&profile->cores[mpe].loops);
        waits_open(&profile->cores[mpe].waits, machine);
    }
    profile->flow_listener = (flow_listener){profile, on_entered, on_leaving, on_jumped_back, on_mark};
    profile->tracker.observer = stepped_observer(profile);
    profile->paths = stretches_create(profile);
    if (profile->paths && records_open(&profile->functions, sizeof(function_key), sizeof(profiled_function)) &&
        records_open(&profile->costs, offsetof(packet_cost, counts), sizeof(packet_cost)) &&
        records_open(&profile->arcs, offsetof(call_arc, calls), sizeof(call_arc)) &&
        records_open(&profile->packets, sizeof(void *), sizeof(profiled_packet)) &&
        records_open(&profile->loops, sizeof(void *), sizeof(profiled_loop)) && evictions_open(&profile->evictions) &&
        tracker_open(&profile->tracker, machine, &profile->flow_listener)) {
        note_all_running(profile, chip);
        return profile;
    }
    profile_free(profile);
    return NULL;
}

run_profile *profile_start(aries_machine *machine)
{
    return start(machine, NULL);
}

run_profile *profile_start_with_path(aries_machine *machine, size_t timeline_spans)
{
    const aries_chip *chip = inspect_chip(machine);
    path_watch *path = path_watch_create(chip_cycle(chip), chip->flips, activity_first_core(machine), timeline_spans);
    return path ? start(machine, path) : NULL;
}

void profile_listen(run_profile *profile, profile_listener listener)
{
    profile->listener = listener;
    profile->tracker.observer.follower = NULL;
}

void profile_free(run_profile *profile)
{
    if (!profile)
        return;
    tracker_close(&profile->tracker);
    evictions_close(&profile->evictions);
    path_watch_free(profile->path);
    free(profile->paths);
    record_set *sets[] = {&profile->functions, &profile->costs, &profile->arcs, &profile->packets, &profile->loops};
    for (size_t i = 0; i < sizeof sets / sizeof(record_set *); i++)
        records_close(sets[i]);
    free(profile);
}
