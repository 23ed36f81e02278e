#include "emu/tools/profile/logged.h"

#include "emu/tools/profile/events.h"
#include "emu/tools/profile/periods.h"
#include "emu/tools/profile/stretches.h"

/* Fewer than so many are quicker to read than to multiply out. */
enum { LEAST_PERIODS = 32 };

enum { PREFETCHED_PATHS = 8 };

/* How much of each of the log's lists has been read. */
typedef struct {
    uint32_t path, load, cache_stall, wait;
} log_place;

typedef struct {
    run_profile *profile;
    const logged_run *run;
    const run_log *log;
    profiled_core *core;
    core_flow *flow;
    known_paths *paths;

    log_clock clock;
    log_place at;
    uint32_t first_load; /* of the iteration under way */
    uint64_t repeated;   /* the cycles by which the clock's position is past the log's own */
    size_t dma_stall;
    uint64_t dma_cycles; /* stalled so far */

    /* Positions, or DMA_NEVER. */
    uint64_t next_cache_stall, next_dma_stall, next_wait;
    uint64_t calm_until; /* the first stall, or the end */
} log_reader;

/* Stalls */

EVERY_CYCLE void find_calm(log_reader *reader)
{
    const logged_run *run = reader->run;
    const run_log *log = reader->log;
    reader->next_cache_stall = reader->at.cache_stall < log->cache_stall_count
                                   ? log->cache_stalls[reader->at.cache_stall].position + reader->repeated
                                   : DMA_NEVER;
    reader->next_dma_stall = reader->dma_stall < run->dma_stall_count && reader->dma_cycles < run->lost_cycles
                                 ? run->dma_stalls[reader->dma_stall].position
                                 : DMA_NEVER;
    reader->calm_until = dma_earlier(run->cycles, dma_earlier(reader->next_cache_stall, reader->next_dma_stall));
}

EVERY_CYCLE void count_stall(log_reader *reader, aries_stall cause, uint64_t cycles)
{
    reader->core->counting->by_cause[cause] += cycles;
    reader->flow->now.cycles += cycles;
    reader->flow->now.stalled += cycles;
}

/* A packet waits for the cache first, and then for the RAM. */
static void take_stalls(log_reader *reader)
{
    const logged_run *run = reader->run;
    log_clock *clock = &reader->clock;
    if (reader->next_cache_stall == clock->position) {
        uint64_t cycles =
            dma_earlier(reader->log->cache_stalls[reader->at.cache_stall++].cycles, run->cycles - clock->position);
        count_stall(reader, ARIES_STALL_DCACHE, cycles);
        clock->cache_stalls += cycles;
        clock->position += cycles;
        find_calm(reader);
    }
    while (reader->next_dma_stall == clock->position) {
        uint64_t cycles =
            dma_earlier(run->dma_stalls[reader->dma_stall++].cycles, run->lost_cycles - reader->dma_cycles);
        count_stall(reader, ARIES_STALL_DMA, cycles);
        reader->dma_cycles += cycles;
        clock->dma_stalls += cycles;
        clock->start += cycles << clock->order;
        find_calm(reader);
    }
}

/* The stepper tells of a packet's arrival after it has counted that cycle's stall. This is the count, or NULL. */
static uint64_t *stalls_of_this_cycle(log_reader *reader)
{
    log_clock *clock = &reader->clock;
    return reader->next_dma_stall == clock->position     ? &clock->dma_stalls
           : reader->next_cache_stall == clock->position ? &clock->cache_stalls
                                                         : NULL;
}

/* Waits */

static void note_loads(log_reader *reader)
{
    waits_note_loads(&reader->core->waits, reader->log->loads.all + reader->first_load,
                     reader->at.load - reader->first_load);
    reader->first_load = reader->at.load;
}

/* The cycle that ends it has just been counted, whereas the event belongs within that cycle. */
static void note_wait(log_reader *reader, const polling_latest *known, uint64_t cycles)
{
    core_flow *flow = reader->flow;
    note_loads(reader);
    flow->now.cycles--;
    reader->clock.position--;
    profile_note_wait(reader->profile, flow, cycles, waits_end_iteration(&reader->core->waits, known, cycles));
    reader->clock.position++;
    flow->now.cycles++;
    flow->now.waiting += cycles;
    flow->waiting_seen += cycles;
}

EVERY_CYCLE void find_wait(log_reader *reader)
{
    const run_log *log = reader->log;
    reader->next_wait =
        reader->at.wait < log->wait_count ? log->waits[reader->at.wait].position + reader->repeated : DMA_NEVER;
}

/* A repeat of a simple poll is all waiting, whatever the log says of the first. */
SOMETIMES void end_wait(log_reader *reader)
{
    if (reader->repeated && reader->run->is_simple_poll) {
        note_wait(reader, NULL, reader->run->period);
        return;
    }
    const logged_wait *wait = &reader->log->waits[reader->at.wait++];
    note_wait(reader, wait->is_known ? &wait->known : NULL, wait->cycles);
    find_wait(reader);
}

EVERY_CYCLE void end_iteration(log_reader *reader)
{
    if (RARELY(reader->next_wait == reader->clock.position)) {
        end_wait(reader);
    } else {
        waits_end_work(&reader->core->waits);
        reader->first_load = reader->at.load;
    }
}

/* A cycle at a time */

EVERY_CYCLE void pass_cycles(log_reader *reader, core_flow *flow, uint64_t cycles)
{
    reader->clock.position += cycles;
    flow->now.cycles += cycles;
}

static void arrive(log_reader *reader, const logged_cycle *cycle, code_site *site)
{
    core_flow *flow = reader->flow;
    uint64_t *stalls = stalls_of_this_cycle(reader);
    if (stalls)
        ++*stalls;
    flow_reach(flow, site ? site : code_map_site(flow->map, flow->mpe, cycle->pc, cycle->packet),
               !cycle->is_in_slot && flow->jump.operation != ISA_OP_NONE);
    profile_arrive(reader->profile, reader->core, flow);
    if (stalls)
        --*stalls;
}

/* `site` may be NULL. Returns false if the run ends before the packet has run. */
static bool read_cycle(log_reader *reader, const logged_cycle *cycle, code_site *site)
{
    core_flow *flow = reader->flow;
    uint64_t end = reader->run->cycles;
    if (reader->clock.position == end && reader->next_dma_stall != end)
        return false;
    if (cycle->packet && !flow->is_held)
        arrive(reader, cycle, site);
    if (reader->clock.position >= reader->calm_until)
        take_stalls(reader);
    if (reader->clock.position == end)
        return false;
    reader->core->counting->by_cause[cycle->packet ? PIPELINE_NO_STALL : ARIES_STALL_BRANCH]++;
    pass_cycles(reader, flow, 1);
    reader->at.load += cycle->has_load;
    flow->is_held &= !cycle->packet;
    if (cycle->packet && cycle->jumps)
        flow->jump =
            (flow_jump){cycle->packet->decoded.unit[ISA_ECU].operation, flow->site, NULL, cycle->return_address};
    if (cycle->ends_iteration)
        end_iteration(reader);
    return true;
}

SOMETIMES bool read_new_path(log_reader *reader, uint32_t path)
{
    const logged_cycle *cycles[LOG_MOST_PATH_CYCLES];
    size_t count = stretches_list_cycles(log_cycle_of(reader->log, path), cycles);
    for (size_t i = 0; i < count; i++)
        if (!read_cycle(reader, cycles[i], NULL))
            return false;
    stretches_learn(reader->paths, reader->log, path, reader->run->mpe);
    return true;
}

/* The stretch may be cut as it is read, and then ends sooner. */
static bool read_by_cycles(log_reader *reader, const path_stretch *stretch)
{
    for (const path_step *step = stretch->steps; step < stretch->steps + stretch->cycles; step++)
        if (!read_cycle(reader, step->cycle, step->site))
            return false;
    return true;
}

/* A stretch at a time */

/* The innermost loop ends within the stretch. */
SOMETIMES void cut_at_end_of_loop(const log_reader *reader, const path_stretch *stretch)
{
    const path_step *step = stretch->steps + 1;
    while (loops_inner_holds(&reader->core->loops, step->site->key.pc))
        step++;
    stretches_mark(reader->paths, step->site);
}

EVERY_CYCLE void enter_stretch(profiled_core *core, core_flow *flow, const path_stretch *stretch)
{
    code_site *site = stretch->first;
    if (flow->jump.operation != ISA_OP_NONE && stretch->may_land) {
        if (flow_merely_branches(flow, site))
            flow->jump.operation = ISA_OP_NONE;
        else
            flow_land(flow, site);
    }
    flow->site = site;
    site->frame = flow->serial;
    loops_arrive(&core->loops, flow, site);
}

/* Its first packet has arrived. Returns the counts of its last. */
EVERY_CYCLE cycle_counts *count_stretch(log_reader *reader, profiled_core *core, core_flow *flow, path_stretch *stretch)
{
    if (RARELY(!loops_inner_holds(&core->loops, stretch->first->key.pc + stretch->bytes)))
        cut_at_end_of_loop(reader, stretch);
    stretch_tally *tally = stretches_tally(reader->paths, stretch, core->function);
    tally->runs++;
    stretch->arrival = profile_new_arrival(core, flow);
    stretch->frame = flow->serial;
    return tally->last_counts;
}

EVERY_CYCLE void leave_stretch(log_reader *reader, core_flow *flow, const path_stretch *stretch)
{
    flow->site = stretch->last;
    if (stretch->jump != ISA_OP_NONE) {
        flow->jump.operation = stretch->jump;
        flow->jump.from = stretch->jump_from;
        flow->jump.return_address = stretch->return_address;
    }
    reader->at.load += stretch->loads;
    if (stretch->ends_iteration)
        end_iteration(reader);
}

/* The packets after a stall arrive later than the stretch's own time says, so each gets its own. */
static void read_stalls_within(log_reader *reader, const path_stretch *stretch)
{
    profiled_core *core = reader->core;
    core_flow *flow = reader->flow;
    const path_step *step = stretch->steps + dma_earlier(reader->calm_until - reader->clock.position, stretch->cycles);
    const path_step *end = stretch->steps + stretch->cycles;
    pass_cycles(reader, flow, (uint64_t)(step - stretch->steps));
    for (const path_step *first_stalled = step; step < end; step++) {
        if (step > first_stalled && step->site) {
            ((profiled_packet *)step->site->note)->arrival = profile_new_arrival(core, flow);
            step->site->frame = flow->serial;
        }
        if (reader->clock.position == reader->calm_until) {
            code_site *site = step->site ? step->site : stretch->last;
            core->counting = profile_counts_of(reader->profile, site, core->function);
            take_stalls(reader);
        }
        pass_cycles(reader, flow, 1);
    }
}

/* A packet may be held as a run begins, and cycles may be owed to it. */
static bool is_unsettled(const log_reader *reader)
{
    return reader->flow->is_held || !reader->flow->site || !reader->core->function;
}

/* One that is not simply run from end to end. Returns false if the run ends within it. */
SOMETIMES bool read_rough_stretch(log_reader *reader, path_stretch *stretch)
{
    profiled_core *core = reader->core;
    core_flow *flow = reader->flow;
    bool goes_on = flow->is_held && flow->site == stretch->first && core->function; /* as after a cache miss */
    find_calm(reader);
    if (!stretch->first || (is_unsettled(reader) && !goes_on) ||
        reader->run->cycles < reader->repeated + reader->run->length) {
        bool has_run = read_by_cycles(reader, stretch);
        reader->calm_until = is_unsettled(reader) ? 0 : reader->calm_until;
        return has_run;
    }
    if (!goes_on) {
        uint64_t *stalls = stalls_of_this_cycle(reader);
        if (stalls)
            ++*stalls;
        enter_stretch(core, flow, stretch);
        if (stalls)
            --*stalls;
    }
    cycle_counts *last_counts = count_stretch(reader, core, flow, stretch);
    if (goes_on) /* it keeps the time at which it arrived */
        ((profiled_packet *)flow->site->note)->arrival.order = ++core->arrivals;
    flow->is_held = false;
    read_stalls_within(reader, stretch);
    core->counting = last_counts;
    leave_stretch(reader, flow, stretch);
    return true;
}

/* Repeats */

/*
 * The cycles of the path that has just been read, if it goes round the innermost loop with no call or other loop in it.
 * Were it taken again without a stall, nothing would differ but the time. Otherwise 0.
 */
EVERY_CYCLE uint64_t plain_iteration_cycles(const log_reader *reader, const path_stretch *path)
{
    const loop_stack *loops = &reader->core->loops;
    uint64_t cycles = 0;
    if (!loops->head || path->first != loops->head)
        return 0;
    for (const path_stretch *stretch = path; stretch; stretch = stretch->next) {
        if (stretch->jump > ISA_OP_JMP || stretch->first->frame != reader->flow->serial ||
            (stretch != path && stretch->first->loop_bytes) || !loops_inner_holds(loops, stretch->first->key.pc) ||
            !loops_inner_holds(loops, stretch->last->key.pc) || (!stretch->next && !stretch->ends_iteration))
            return 0;
        cycles += stretch->cycles;
    }
    return cycles;
}

/* Takes such a path so many more times, and returns the loads of one. Their waiting is left to note_wait. */
EVERY_CYCLE uint32_t repeat_iteration(log_reader *reader, path_stretch *path, uint64_t cycles, uint64_t times,
                                      bool is_waiting)
{
    profiled_core *core = reader->core;
    core_flow *flow = reader->flow;
    uint64_t waiting = flow->now.waiting;
    uint32_t loads = 0;
    loops_end_iteration(core->loops.inner, flow);
    if (times > 1)
        loops_repeat(core->loops.inner, flow, cycles, times - 1, is_waiting);
    for (path_stretch *stretch = path; stretch; stretch = stretch->next) {
        stretches_tally(reader->paths, stretch, core->function)->runs += times;
        stretch->arrival = profile_new_arrival(core, flow);
        stretch->frame = flow->serial;
        flow->now.cycles += stretch->cycles;
        loads += stretch->loads;
    }
    flow->now.waiting = waiting;
    reader->clock.position += times * cycles;
    return loads;
}

/* The log goes on with the path that has just been read, perhaps as work. */
SOMETIMES void skip_equal_paths(log_reader *reader, path_stretch *path)
{
    const logged_words *paths = &reader->log->paths;
    const uint32_t *next = paths->all + reader->at.path;
    uint64_t cycles = plain_iteration_cycles(reader, path);
    uint64_t end = dma_earlier(reader->calm_until, reader->next_wait - 1);
    if (!cycles || end < reader->clock.position + cycles)
        return;
    uint32_t most =
        (uint32_t)dma_earlier(paths->count - reader->at.path,
                              (uint32_t)dma_earlier(end - reader->clock.position, LOG_MOST_CYCLES) / (uint32_t)cycles);
    uint32_t times = 1;
    while (times < most && next[times] == *next)
        times++;
    reader->at.path += times;
    reader->first_load = reader->at.load += times * repeat_iteration(reader, path, cycles, times, false);
    waits_end_work(&reader->core->waits);
}

/* Reads on to the path with that index. Returns false if the run ends first. */
static bool read_paths(log_reader *reader, uint32_t end)
{
    profiled_core *core = reader->core;
    core_flow *flow = reader->flow;
    const run_log *log = reader->log;
    while (reader->at.path < end) {
        uint32_t path = log->paths.all[reader->at.path++];
        path_stretch *first = stretches_find(reader->paths, log, path, flow->mpe);
        if (RARELY(!first) && !read_new_path(reader, path))
            return false;
        for (path_stretch *stretch = first; stretch; stretch = stretch->next) {
            if (RARELY(reader->clock.position + stretch->cycles > reader->calm_until || !stretch->first)) {
                if (!read_rough_stretch(reader, stretch))
                    return false;
                continue;
            }
            enter_stretch(core, flow, stretch);
            core->counting = count_stretch(reader, core, flow, stretch);
            pass_cycles(reader, flow, stretch->cycles);
            leave_stretch(reader, flow, stretch);
        }
        const uint32_t *next = log->paths.all + reader->at.path;
        if (reader->at.path + 1 < end && RARELY(next[0] == next[-1] && next[1] == next[-1]) && first)
            skip_equal_paths(reader, first);
    }
    return true;
}

static bool has_more(const log_reader *reader)
{
    return reader->clock.position < reader->run->cycles || reader->next_dma_stall == reader->clock.position;
}

/* Whether it ends in the middle of a cycle of the bus. */
static bool has_odd_period(const logged_run *run)
{
    return !run->order && run->period % 2;
}

/*
 * The last path has just been read, and is a simple poll. Takes it again as often as it can without a stall. The first
 * wait is rounded to the bus's cycles, so it has to come alone if that matters.
 */
static void skip_polls(log_reader *reader, path_stretch *path)
{
    const logged_run *run = reader->run;
    const flow_time *now = &reader->flow->now;
    const visit_log *visits = profile_visits(reader->core);
    uint64_t times = (dma_earlier(run->cycles, reader->next_dma_stall) - reader->clock.position) / run->period;
    if (!times || plain_iteration_cycles(reader, path) != run->period || (has_odd_period(run) && !reader->repeated) ||
        (visits->count && visits->began > now->cycles - now->waiting))
        return;
    reader->first_load = reader->at.load - repeat_iteration(reader, path, run->period, times, true);
    reader->repeated += times * run->period;
    note_wait(reader, NULL, times * run->period);
}

/* Its period is the last path, without any stall that it began with. */
static void read_simple_polls(log_reader *reader)
{
    uint32_t count = reader->log->paths.count;
    uint32_t poll = reader->log->paths.all[count - 1];
    if (!read_paths(reader, count))
        return;
    while (has_more(reader)) {
        path_stretch *path = stretches_find(reader->paths, reader->log, poll, reader->run->mpe);
        if (path)
            skip_polls(reader, path);
        if (!has_more(reader))
            return;
        for (const logged_cycle *cycle = log_cycle_of(reader->log, poll); cycle; cycle = cycle->before)
            reader->at.load -= cycle->has_load;
        reader->first_load = reader->at.load;
        reader->at.path--;
        reader->repeated += reader->run->period;
        reader->next_wait = reader->repeated + reader->run->length;
        if (!read_paths(reader, count))
            return;
    }
}

static void begin_period(log_reader *reader, log_place start)
{
    reader->at = start;
    reader->first_load = start.load;
    reader->repeated = reader->clock.position + reader->run->period - reader->run->length;
    find_calm(reader);
    find_wait(reader);
}

/* One period, or two if that is what makes whole cycles of the bus. The run goes on past them. */
static void read_period_by_cycles(log_reader *reader, log_place start)
{
    for (int left = has_odd_period(reader->run) ? 2 : 1; left; left--) {
        for (begin_period(reader, start); reader->at.path < reader->log->paths.count;) {
            const logged_cycle *cycles[LOG_MOST_PATH_CYCLES];
            size_t count =
                stretches_list_cycles(log_cycle_of(reader->log, reader->log->paths.all[reader->at.path++]), cycles);
            for (size_t i = 0; i < count; i++) {
                read_cycle(reader, cycles[i], NULL);
                if (reader->profile->sample)
                    periods_note_cycle(reader->profile->sample);
            }
        }
    }
}

/* Goes on to shortly before `end`. Returns false if the periods are not all alike to the profiler. */
SOMETIMES bool skip_periods(log_reader *reader, log_place start, uint64_t end)
{
    period_sample sample;
    uint64_t began = reader->clock.position;
    periods_begin(&sample, reader->profile, reader->run->mpe, &reader->clock);
    read_period_by_cycles(reader, start);
    uint64_t cycles = reader->clock.position - began;
    periods_mark(&sample);
    for (int pass = 0; pass < 2; pass++) {
        read_period_by_cycles(reader, start);
        if (!periods_measure(&sample, pass == 0))
            return false;
    }
    periods_multiply(&sample, (end - reader->clock.position) / cycles - 1);
    return true;
}

static void read_periods(log_reader *reader)
{
    const logged_run *run = reader->run;
    while (reader->clock.position < run->length - run->period)
        if (!read_paths(reader, reader->at.path + 1))
            return;
    log_place start = reader->at;
    bool may_skip = true;
    while (read_paths(reader, reader->log->paths.count) && has_more(reader)) {
        uint64_t end = dma_earlier(run->cycles, reader->next_dma_stall);
        if (may_skip && end - reader->clock.position >= (uint64_t)LEAST_PERIODS * run->period)
            may_skip = skip_periods(reader, start, end);
        begin_period(reader, start);
    }
}

/* Other cores and the buses have run since these were last needed, so the host would wait for each in turn. */
static void prefetch_paths(const known_paths *paths, const logged_run *run)
{
    const logged_words *taken = &run->log->paths;
    for (uint32_t i = 0; i < dma_earlier(taken->count, PREFETCHED_PATHS); i++) {
        const path_stretch *first = stretches_noted(paths, run->log, taken->all[i], run->mpe);
        __builtin_prefetch(first, 1);
        __builtin_prefetch(&first->arrival, 1);
    }
}

void logged_read(run_profile *profile, const logged_run *run)
{
    const uint64_t *stalls = run->counters->stalls;
    prefetch_paths(profile->paths, run);
    log_reader reader;
    reader.profile = profile;
    reader.paths = profile->paths;
    reader.run = run;
    reader.log = run->log;
    reader.core = &profile->cores[run->mpe];
    reader.flow = &profile->tracker.cores[run->mpe].flow;
    reader.clock = (log_clock){0, run->start, stalls[ARIES_STALL_ICACHE] + stalls[ARIES_STALL_DCACHE],
                               stalls[ARIES_STALL_DMA], run->order};
    reader.at = (log_place){0};
    reader.repeated = reader.dma_stall = reader.dma_cycles = reader.first_load = 0;
    find_calm(&reader);
    find_wait(&reader);
    if (is_unsettled(&reader))
        reader.calm_until = 0;
    profile->has_lost_cycles |= run->has_failed;
    profile->clock = &reader.clock;
    if (!run->period)
        read_paths(&reader, run->log->paths.count);
    else if (run->is_simple_poll)
        read_simple_polls(&reader);
    else
        read_periods(&reader);
    if (!run->has_worked)
        note_loads(&reader);
    profile->clock = NULL;
}
