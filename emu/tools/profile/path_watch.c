#include "emu/tools/profile/path_watch.h"

#include <stdlib.h>

/*
 * It is not known which core the path is on at the present moment. Paths from different cores soon meet, though, so
 * the last three frames or so are followed, but not yet counted.
 */
enum { STEP_CYCLES = 2 << 20, UNCOUNTED_CYCLES = 3 << 20 };

_Static_assert(STEP_CYCLES + UNCOUNTED_CYCLES < PAST_BUCKETS * PAST_BUCKET_CYCLES, "the buses' rings hold that");

path_watch *path_watch_create(uint64_t now, uint64_t flips, unsigned leader, size_t timeline_spans)
{
    path_watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;
    past_open(&watch->history, now);
    watch->leader = leader;
    watch->counted_to = now;
    watch->due = now - now % PAST_BUCKET_CYCLES + STEP_CYCLES + UNCOUNTED_CYCLES;
    watch->flips_seen = watch->flips_at_last_step = flips;
    watch->overview = timeline_spans ? overview_create(timeline_spans) : NULL;
    watch->history.has_failed = timeline_spans && !watch->overview;
    return watch;
}

void path_watch_free(path_watch *watch)
{
    if (!watch)
        return;
    past_close(&watch->history);
    overview_free(watch->overview);
    free(watch->legs.all);
    free(watch);
}

/* The few cycles between a core's start and its first packet belong to no function. */
EVERY_CYCLE void count_step(path_watch *watch, const core_span *step)
{
    span_state state = step->context || !span_state_is_busy(step->state) ? step->state : SPAN_HALTED;
    watch->by_state[state] += step->length;
    if (state == SPAN_WORK) {
        step->context->critical[EFFORT_COMPUTE] += step->length - step->cache_stalls - step->dma_stalls;
        step->context->critical[EFFORT_CACHE] += step->cache_stalls;
        step->context->critical[EFFORT_DMA] += step->dma_stalls;
    } else if (span_state_is_busy(state)) {
        aries_bus bus = state == SPAN_MAIN_DMA ? ARIES_BUS_MAIN : ARIES_BUS_OTHER;
        step->context->critical[EFFORT_DMA] += step->length;
        watch->bus_busy[bus] += past_bus_busy(&watch->history, bus, step->start, span_end(step));
    }
    if (watch->overview)
        overview_add_span(watch->overview, OVERVIEW_PATH, step);
}

static core_span part_before(const core_span *span, uint64_t cut)
{
    return span_end(span) > cut ? span_part(span, span->start, cut) : *span;
}

static void count_leg(path_watch *watch, const path_leg *leg, uint64_t cut)
{
    uint64_t end = leg->end < cut ? leg->end : cut;
    const core_span *span = leg->first;
    for (; span && span_end(span) < end; span++)
        count_step(watch, span);
    core_span last =
        span ? part_before(span, end)
             : (core_span){leg->start, leg->context, (uint32_t)(end - leg->start), .state = (uint8_t)leg->state};
    count_step(watch, &last);
}

static void add_to_overview(path_watch *watch, uint64_t cut)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        const span_list *spans = &watch->history.cores[mpe].spans;
        for (size_t i = 0; i < spans->count && spans->all[i].start < cut; i++) {
            core_span part = part_before(&spans->all[i], cut);
            overview_add_span(watch->overview, mpe, &part);
        }
    }
    overview_add_buses(watch->overview, &watch->history, watch->counted_to, cut);
}

/* Where nothing flips, a core that never rests is what the user is waiting for, whatever the first core does. */
void path_watch_advance(path_watch *watch, uint64_t now, uint64_t flips, bool is_end)
{
    recent_past *history = &watch->history;
    uint64_t cut = is_end ? now : watch->due - UNCOUNTED_CYCLES;
    watch->due += STEP_CYCLES;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        history->has_failed |= history->cores[mpe].spans.has_failed;
    if (history->has_failed || cut <= watch->counted_to)
        return;
    unsigned leader = watch->leader;
    if (flips <= watch->flips_seen + !watch->flips_seen) /* the first is only the display coming on */
        leader = critical_path_busy_core(history, watch->counted_to, now, leader);
    watch->legs.count = 0;
    history->has_failed = !critical_path_find(history, leader, watch->counted_to, now, &watch->legs);
    for (size_t i = watch->legs.count; i-- > 0 && watch->legs.all[i].start < cut;)
        count_leg(watch, &watch->legs.all[i], cut);
    if (watch->overview)
        add_to_overview(watch, cut);
    past_forget(history, watch->counted_to, cut);
    watch->counted_to = cut;
    watch->flips_seen = watch->flips_at_last_step;
    watch->flips_at_last_step = flips;
}
