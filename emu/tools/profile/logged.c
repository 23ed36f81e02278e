#include "emu/tools/profile/logged.h"

#include "emu/tools/profile/events.h"

#include <stdlib.h>

/* When either is used up, all paths are forgotten. */
enum { MOST_PATHS = 1 << 15, MOST_STEPS = 1 << 18 };

/* A cycle of a path, on one core. */
typedef struct {
    const logged_cycle *cycle;
    code_site *site; /* NULL in a dead cycle; likewise the next */
    profiled_packet *packet;
    uint32_t pc;
    uint8_t straight; /* the packets from here on that neither jump nor come after a jump's slots */
    uint8_t jump;     /* the isa_operation of the jump that it takes, or ISA_OP_NONE */
    bool is_in_slot;
} path_step;

typedef struct {
    const logged_cycle *last;
    path_step *steps;
    uint64_t edition; /* of the core's code, for which all its sites have been found; or 0 */
    uint8_t length, loads, mpe;
    bool ends_iteration;
} known_path;

/* How much of each of the log's lists has been read. */
typedef struct {
    uint32_t path, load, cache_stall, wait;
} log_place;

struct log_reader {
    run_profile *profile;
    const logged_run *run;
    const run_log *log;
    profiled_core *core;
    core_flow *flow;

    log_place at;
    uint32_t first_load; /* of the iteration under way */
    uint64_t position;
    uint64_t repeated; /* the cycles by which that is past the log's own positions */
    size_t dma_stall;
    uint64_t cache_cycles, dma_cycles; /* stalled so far */
    uint64_t calm_until;               /* the position of the next stall, or of the end */
    aries_stall first_cause;           /* of the cycle in which a packet arrives */

    uint64_t editions[ARIES_CORES];
    uint32_t path_count, step_count;
    known_path paths[MOST_PATHS];
    path_step steps[MOST_STEPS];
};

log_reader *logged_create(run_profile *profile)
{
    log_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->profile = profile;
    reader->first_cause = PIPELINE_NO_STALL;
    logged_forget_sites(reader, (1U << ARIES_CORES) - 1);
    return reader;
}

void logged_forget_sites(log_reader *reader, unsigned cores)
{
    for (; cores; cores &= cores - 1)
        reader->editions[__builtin_ctz(cores)]++;
}

/* The stepper tells of a cycle after it has counted that cycle's stall. */
core_moment logged_moment(const log_reader *reader)
{
    const logged_run *run = reader->run;
    const uint64_t *before = run->counters->stalls;
    return (core_moment){(run->start + ((reader->position + reader->dma_cycles) << run->order)) / TICKS_A_CYCLE,
                         before[ARIES_STALL_ICACHE] + before[ARIES_STALL_DCACHE] + reader->cache_cycles +
                             (reader->first_cause == ARIES_STALL_DCACHE),
                         before[ARIES_STALL_DMA] + reader->dma_cycles + (reader->first_cause == ARIES_STALL_DMA),
                         !run->order};
}

/* Paths */

static void lay_out(known_path *path)
{
    path_step *step = path->steps + path->length;
    unsigned straight = 0;
    for (const logged_cycle *cycle = path->last; cycle; cycle = cycle->before) {
        bool may_land = !cycle->is_in_slot && (!cycle->before || cycle->before->is_in_slot);
        straight = cycle->packet && !cycle->jumps && !may_land ? straight + 1 : 0;
        *--step = (path_step){
            .cycle = cycle,
            .pc = cycle->pc,
            .straight = (uint8_t)straight,
            .jump =
                (uint8_t)(cycle->packet && cycle->jumps ? cycle->packet->decoded.unit[ISA_ECU].operation : ISA_OP_NONE),
            .is_in_slot = cycle->is_in_slot,
        };
        path->loads += cycle->has_load;
    }
}

SOMETIMES known_path *learn_path(log_reader *reader, logged_cycle *last)
{
    if (reader->path_count == MOST_PATHS || reader->step_count + LOG_MOST_PATH_CYCLES > MOST_STEPS)
        reader->path_count = reader->step_count = 0;
    known_path *path = &reader->paths[reader->path_count++];
    last->notes[reader->run->mpe] = reader->path_count;
    *path = (known_path){last, reader->steps + reader->step_count, .mpe = (uint8_t)reader->run->mpe,
                         .ends_iteration = last->ends_iteration};
    for (const logged_cycle *cycle = last; cycle; cycle = cycle->before)
        path->length++;
    reader->step_count += path->length;
    lay_out(path);
    return path;
}

/* A note may be left from before the paths were forgotten, or from another profile. */
EVERY_CYCLE known_path *find_path(log_reader *reader, logged_cycle *last)
{
    uint32_t index = last->notes[reader->run->mpe] - 1;
    if (index < reader->path_count && reader->paths[index].last == last && reader->paths[index].mpe == reader->run->mpe)
        return &reader->paths[index];
    return learn_path(reader, last);
}

/* Stalls */

static uint64_t next_cache_stall(const log_reader *reader)
{
    const run_log *log = reader->log;
    return reader->at.cache_stall < log->cache_stall_count
               ? log->cache_stalls[reader->at.cache_stall].position + reader->repeated
               : DMA_NEVER;
}

static uint64_t next_dma_stall(const log_reader *reader)
{
    const logged_run *run = reader->run;
    return reader->dma_stall < run->dma_stall_count && reader->dma_cycles < run->lost_cycles
               ? run->dma_stalls[reader->dma_stall].position
               : DMA_NEVER;
}

static void find_calm(log_reader *reader)
{
    reader->calm_until =
        dma_earlier(reader->run->cycles, dma_earlier(next_cache_stall(reader), next_dma_stall(reader)));
}

static void count_stall(log_reader *reader, aries_stall cause, uint64_t cycles)
{
    reader->core->counting->by_cause[cause] += cycles;
    reader->flow->now.cycles += cycles;
    reader->flow->now.stalled += cycles;
}

/* A packet waits for the cache first, and then for the RAM. */
static void take_stalls(log_reader *reader)
{
    const logged_run *run = reader->run;
    if (next_cache_stall(reader) == reader->position) {
        uint64_t cycles =
            dma_earlier(reader->log->cache_stalls[reader->at.cache_stall++].cycles, run->cycles - reader->position);
        count_stall(reader, ARIES_STALL_DCACHE, cycles);
        reader->cache_cycles += cycles;
        reader->position += cycles;
    }
    while (next_dma_stall(reader) == reader->position) {
        uint64_t cycles =
            dma_earlier(run->dma_stalls[reader->dma_stall++].cycles, run->lost_cycles - reader->dma_cycles);
        count_stall(reader, ARIES_STALL_DMA, cycles);
        reader->dma_cycles += cycles;
    }
    find_calm(reader);
}

/* Waits */

static void note_loads(log_reader *reader)
{
    for (; reader->first_load < reader->at.load; reader->first_load++)
        waits_note_load(&reader->core->waits, reader->log->loads.all[reader->first_load]);
}

/* The cycle that ends it has just been counted, whereas the event belongs within that cycle. */
static void note_wait(log_reader *reader, const polling_latest *known, uint64_t cycles)
{
    core_flow *flow = reader->flow;
    note_loads(reader);
    flow->now.cycles--;
    reader->position--;
    profile_note_wait(reader->profile, flow->mpe, cycles, waits_end_iteration(&reader->core->waits, known, cycles));
    reader->position++;
    flow->now.cycles++;
    flow->now.waiting += cycles;
    flow->waiting_seen += cycles;
}

static uint64_t next_wait(const log_reader *reader)
{
    const run_log *log = reader->log;
    return reader->at.wait < log->wait_count ? log->waits[reader->at.wait].position + reader->repeated : DMA_NEVER;
}

EVERY_CYCLE void end_iteration(log_reader *reader)
{
    if (RARELY(reader->repeated && reader->run->is_simple_poll)) {
        note_wait(reader, NULL, reader->run->period);
    } else if (RARELY(next_wait(reader) == reader->position)) {
        const logged_wait *wait = &reader->log->waits[reader->at.wait++];
        note_wait(reader, wait->is_known ? &wait->known : NULL, wait->cycles);
    } else {
        waits_end_work(&reader->core->waits);
        reader->first_load = reader->at.load;
    }
}

/* Cycles */

EVERY_CYCLE void arrive(log_reader *reader, const path_step *step)
{
    core_flow *flow = reader->flow;
    flow_reach(flow, step->site, !step->is_in_slot && flow->jump.operation != ISA_OP_NONE, step->is_in_slot);
    profile_arrive(reader->profile, reader->core, flow);
}

EVERY_CYCLE void count_cycle(log_reader *reader, const path_step *step, bool has_packet)
{
    core_flow *flow = reader->flow;
    reader->core->counting->by_cause[has_packet ? PIPELINE_NO_STALL : ARIES_STALL_BRANCH]++;
    reader->position++;
    flow->now.cycles++;
    if (!has_packet)
        return;
    flow->is_held = false;
    flow->site->frame = flow->serial;
    if (step->jump != ISA_OP_NONE)
        flow->jump = (flow_jump){step->jump, flow->site, NULL, step->cycle->return_address};
}

/* The general case. Returns false if the run ends before the packet has run. */
static bool read_step(log_reader *reader, path_step *step, bool has_site)
{
    const logged_cycle *cycle = step->cycle;
    core_flow *flow = reader->flow;
    bool is_calm = reader->position < reader->calm_until;
    bool is_dma_first = !is_calm && next_dma_stall(reader) == reader->position;
    if (reader->position == reader->run->cycles && !is_dma_first)
        return false;
    if (cycle->packet && !flow->is_held) {
        if (!has_site)
            step->site = code_map_site(flow->map, flow->mpe, cycle->pc, cycle->packet);
        reader->first_cause = is_calm ? PIPELINE_NO_STALL : is_dma_first ? ARIES_STALL_DMA : ARIES_STALL_DCACHE;
        arrive(reader, step);
        reader->first_cause = PIPELINE_NO_STALL;
    }
    if (!is_calm)
        take_stalls(reader);
    if (reader->position == reader->run->cycles)
        return false;
    count_cycle(reader, step, cycle->packet);
    reader->at.load += cycle->has_load;
    return true;
}

/* A packet that was held as the run began arrived earlier, perhaps when its code had another origin. */
SOMETIMES bool read_new_path(log_reader *reader, known_path *path)
{
    path->edition = 0;
    for (path_step *step = path->steps; step < path->steps + path->length; step++)
        if (!read_step(reader, step, false))
            return false;
    for (path_step *step = path->steps; step < path->steps + path->length; step++) {
        if (!step->cycle->packet)
            continue;
        step->site = code_map_site(reader->flow->map, path->mpe, step->pc, step->cycle->packet);
        step->packet = step->site->note;
        if (!step->packet)
            return true;
    }
    path->edition = reader->editions[path->mpe];
    return true;
}

/* An overlay has come or gone since the path was last read, but its own code seldom has another origin for that. */
SOMETIMES bool renew_path(const log_reader *reader, known_path *path)
{
    if (!path->edition)
        return false;
    for (const path_step *step = path->steps; step < path->steps + path->length; step++)
        if (step->site && !code_site_is_still(step->site, step->pc, step->cycle->packet))
            return false;
    path->edition = reader->editions[path->mpe];
    return true;
}

/* Reads up to `most` packets that leave the function and the loops as they are. Returns the step after them. */
EVERY_CYCLE path_step *read_straight(log_reader *reader, path_step *first, uint64_t most)
{
    profiled_core *core = reader->core;
    core_flow *flow = reader->flow;
    const open_loop *top = core->loops.open + core->loops.count;
    bool is_in_loop = core->loops.count && top[-1].frame_depth == flow->depth;
    uint32_t head = is_in_loop ? top[-1].loop->head->key.pc : 0;
    uint32_t bytes = is_in_loop ? top[-1].loop->head->loop_bytes : UINT32_MAX;
    const profiled_function *function = core->function;
    uint64_t serial = flow->serial;
    flow_time now = flow->now;
    path_step *step = first;
    for (; step < first + most; step++, now.cycles++) {
        profiled_packet *packet = step->packet;
        if (RARELY(packet->function != function || packet->head.loop || step->pc - head >= bytes))
            break;
        packet->head.began = now;
        packet->recent->counts.by_cause[PIPELINE_NO_STALL]++;
        step->site->frame = serial;
    }
    if (step != first) {
        reader->position += (uint64_t)(step - first);
        flow->now.cycles = now.cycles;
        flow->site = step[-1].site;
        core->counting = &step[-1].packet->recent->counts;
    }
    return step;
}

/* A step that is read apart from the others, since it stalls or ends the run. The path's loads are counted later. */
SOMETIMES bool read_rough_step(log_reader *reader, const known_path *path, path_step *step)
{
    uint32_t load = reader->at.load;
    bool has_run = read_step(reader, step, true);
    reader->at.load = load;
    for (const path_step *done = path->steps; !has_run && done < step; done++)
        reader->at.load += done->cycle->has_load;
    return has_run;
}

EVERY_CYCLE bool read_known_path(log_reader *reader, const known_path *path)
{
    path_step *end = path->steps + path->length;
    for (path_step *step = path->steps; step < end; step++) {
        if (step->straight && !reader->flow->is_held) {
            step = read_straight(reader, step, dma_earlier(step->straight, reader->calm_until - reader->position));
            if (step == end)
                break;
        }
        if (RARELY(reader->position >= reader->calm_until || reader->flow->is_held)) {
            if (!read_rough_step(reader, path, step))
                return false;
            continue;
        }
        if (step->site)
            arrive(reader, step);
        count_cycle(reader, step, step->site);
    }
    reader->at.load += path->loads;
    return true;
}

/* Repeats */

/*
 * Whether the path that has just been read was a whole iteration of the innermost loop, with no stall, call or other
 * loop in it, and jumps back within that loop. If it is taken again, nothing will differ but the time.
 */
static bool is_plain_iteration(const log_reader *reader, const known_path *path)
{
    const loop_stack *loops = &reader->core->loops;
    const core_flow *flow = reader->flow;
    const path_step *head = path->steps;
    if (path->edition != reader->editions[path->mpe] || !head->site || !loops->count)
        return false;
    const open_loop *top = &loops->open[loops->count - 1];
    flow_time spent = flow_time_since(flow->now, top->iteration_began);
    if (top->loop != head->packet->head.loop || top->frame_depth != flow->depth || spent.cycles != path->length ||
        spent.stalled || spent.in_loops || flow->jump.operation > ISA_OP_JMP)
        return false;
    for (const path_step *step = head; step < head + path->length; step++)
        if (step->site && (step->site->frame != flow->serial || step->packet->function != reader->core->function ||
                           (step != head && step->packet->head.loop) || !loops_hold(top->loop, step->pc) ||
                           (step->jump != ISA_OP_NONE && step->site != flow->jump.from)))
            return false;
    return true;
}

/* Their waiting, if any, is left to note_wait. */
static void repeat_iteration(log_reader *reader, const known_path *path, uint64_t times)
{
    flow_time added = loops_repeat(&reader->core->loops, reader->flow, times);
    cycle_counts *counts = NULL;
    for (const path_step *step = path->steps; step < path->steps + path->length; step++) {
        if (step->site) {
            counts = &step->packet->recent->counts;
            flow_time_add(&step->packet->head.began, added);
        }
        if (counts)
            counts->by_cause[step->site ? PIPELINE_NO_STALL : ARIES_STALL_BRANCH] += times;
    }
    reader->flow->now.waiting -= added.waiting;
    reader->position += added.cycles;
}

/* The log may go on with the same path, as work. */
EVERY_CYCLE void skip_equal_paths(log_reader *reader, const known_path *path)
{
    const logged_words *paths = &reader->log->paths;
    const uint32_t *next = paths->all + reader->at.path;
    uint32_t left = paths->count - reader->at.path;
    if (!left || next[0] != next[-1])
        return;
    uint64_t room = dma_earlier(reader->calm_until, next_wait(reader) - 1) - reader->position;
    uint32_t times = 0;
    while (times < left && next[times] == next[-1] && (uint64_t)(times + 1) * path->length <= room)
        times++;
    const loop_stack *loops = &reader->core->loops;
    if (!times || !is_plain_iteration(reader, path) ||
        loops->open[loops->count - 1].iteration_began.waiting != reader->flow->now.waiting)
        return;
    repeat_iteration(reader, path, times);
    reader->at.path += times;
    reader->first_load = reader->at.load += times * path->loads;
}

/* Reads on up to a position between two paths. Returns the last, or NULL if the run ends first. */
static const known_path *read_paths(log_reader *reader, uint64_t until, bool may_skip)
{
    known_path *path = NULL;
    while (reader->position < until) {
        path = find_path(reader, log_path(reader->log, reader->at.path++));
        bool is_known = path->edition == reader->editions[path->mpe] || renew_path(reader, path);
        if (!(is_known ? read_known_path(reader, path) : read_new_path(reader, path)))
            return NULL;
        if (path->ends_iteration) {
            end_iteration(reader);
            if (may_skip)
                skip_equal_paths(reader, path);
        }
    }
    return path;
}

/* The period that has just been read may have been one iteration of a plain poll, and all of it waiting. */
static void skip_polls(log_reader *reader, const known_path *path, log_place start)
{
    const logged_run *run = reader->run;
    profiled_core *core = reader->core;
    const flow_time *now = &reader->flow->now;
    const visit_log *visits = &core->visits[profile_level_of(core)];
    uint64_t times = (dma_earlier(run->cycles, next_dma_stall(reader)) - reader->position) / run->period;
    if (!times || path->length != run->period || !is_plain_iteration(reader, path) ||
        now->waiting - core->loops.open[core->loops.count - 1].iteration_began.waiting != run->period ||
        (visits->count && visits->began > now->cycles - now->waiting) ||
        (!(reader->repeated && run->is_simple_poll) && reader->log->waits[reader->at.wait - 1].is_known))
        return;
    repeat_iteration(reader, path, times);
    reader->repeated += times * run->period;
    reader->first_load = start.load;
    note_wait(reader, NULL, times * run->period);
}

/* A simple poll's period is the last path, without any stall that it began with. */
static void read_periods(log_reader *reader)
{
    const logged_run *run = reader->run;
    if (!run->is_simple_poll && run->length > run->period && !read_paths(reader, run->length - run->period, false))
        return;
    log_place start = reader->at;
    const known_path *last = read_paths(reader, run->length, false);
    if (last && run->is_simple_poll)
        start =
            (log_place){reader->at.path - 1, reader->at.load - last->loads, reader->at.cache_stall, reader->at.wait};
    for (; last; last = read_paths(reader, reader->repeated + run->length, false)) {
        skip_polls(reader, last, start);
        reader->at = start;
        reader->first_load = start.load;
        reader->repeated += run->period;
        find_calm(reader);
    }
}

void logged_read(log_reader *reader, const logged_run *run)
{
    run_profile *profile = reader->profile;
    reader->run = run;
    reader->log = run->log;
    reader->core = &profile->cores[run->mpe];
    reader->flow = &profile->tracker.cores[run->mpe].flow;
    reader->at = (log_place){0};
    reader->position = reader->repeated = reader->dma_stall = reader->cache_cycles = reader->dma_cycles = 0;
    reader->first_load = 0;
    find_calm(reader);
    profile->has_lost_cycles |= run->has_failed;
    profile->is_reading_log = true;
    if (run->period)
        read_periods(reader);
    else
        read_paths(reader, run->length, true);
    if (!run->has_worked)
        note_loads(reader);
    profile->is_reading_log = false;
}
