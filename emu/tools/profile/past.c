#include "emu/tools/profile/past.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLIVER_CYCLES = 8,       /* of work between two iterations of a wait, which is no reason to split the wait */
    WAIT_SETUP_CYCLES = 256, /* the most work that may lie within one wait for an interrupt */
};

/* Returns the array, or NULL if it is full and cannot grow. */
static void *with_room(void *all, size_t count, size_t *room, size_t item_size)
{
    if (count < *room)
        return all;
    size_t more = *room ? 2 * *room : 1024;
    void *grown = realloc(all, more * item_size);
    *room = grown ? more : *room;
    return grown;
}

bool spans_grow(span_list *list)
{
    core_span *all = with_room(list->all, list->count, &list->room, sizeof *all);
    list->all = all ? all : list->all;
    list->has_failed |= !all;
    return all;
}

size_t spans_first_ending_after(const span_list *list, uint64_t time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (span_end(&list->all[middle]) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

core_span span_part(const core_span *span, uint64_t start, uint64_t end)
{
    core_span part = *span;
    if (end - start == span->length)
        return part;
    part.start = start;
    part.length = (uint32_t)(end - start);
    part.cache_stalls = (uint32_t)((uint64_t)span->cache_stalls * part.length / span->length);
    part.dma_stalls = (uint32_t)((uint64_t)span->dma_stalls * part.length / span->length);
    return part;
}

void past_open(recent_past *history, uint64_t now)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        history->cores[mpe].open = (core_span){.start = now, .state = SPAN_HALTED};
}

void past_close(recent_past *history)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        free(history->cores[mpe].spans.all);
    free(history->signals);
}

void past_note_running(core_past *core, core_moment moment, bool is_running)
{
    past_close_span(core, moment);
    core->cache_stalls = moment.cache_stalls;
    core->dma_stalls = moment.dma_stalls;
    core->open.state = is_running ? SPAN_WORK : SPAN_HALTED;
}

static void make_wait(core_span *span, span_state state, call_context *context)
{
    *span = (core_span){span->start, context, span->length, .state = (uint8_t)state, .level = span->level};
}

/* The last `length` cycles of some work were a wait. Its stalls stay with the rest, as far as they fit. */
static core_span take_wait_from(core_span *work, uint32_t length, span_state state, call_context *context)
{
    work->length -= length;
    work->cache_stalls = past_at_most(work->cache_stalls, work->length - work->dma_stalls);
    return (core_span){span_end(work), context, length, .state = (uint8_t)state, .level = work->level};
}

static void insert(span_list *spans, size_t index, core_span span)
{
    if (!spans_add(spans, span))
        return;
    for (size_t at = spans->count - 1; at > index; at--)
        spans->all[at] = spans->all[at - 1];
    spans->all[index] = span;
}

static bool is_same_wait(const core_span *one, const core_span *other)
{
    return one->state != SPAN_WORK && one->state == other->state && one->level == other->level &&
           one->context == other->context;
}

static void join_waits(span_list *spans, size_t first)
{
    size_t last = first;
    for (size_t i = first + 1; i < spans->count; i++) {
        if (is_same_wait(&spans->all[last], &spans->all[i]))
            spans->all[last].length += spans->all[i].length;
        else
            spans->all[++last] = spans->all[i];
    }
    spans->count = last + 1;
}

/* An iteration may have called functions, waited for its own DMA or packet, and been interrupted. */
SOMETIMES void make_last_cycles_wait(core_past *core, uint64_t left, span_state state)
{
    span_list *spans = &core->spans;
    size_t first = spans->count;
    for (; first; first--) {
        core_span *span = &spans->all[first - 1];
        bool is_sliver = span->state == SPAN_WORK && span->length - span->dma_stalls <= left + SLIVER_CYCLES &&
                         first > 1 && span[-1].state == state;
        if (span->level > core->open.level && left)
            continue;
        if (span->level != core->open.level || (!left && !is_sliver) ||
            (span->state != SPAN_WORK && (span->state > SPAN_COMM || span->state >= state)))
            break;
        uint32_t counted = span->state == SPAN_WORK ? span->length - span->dma_stalls : 0;
        if (counted > left && !is_sliver) {
            insert(spans, first, take_wait_from(span, (uint32_t)left, state, core->open.context));
            break;
        }
        left -= counted < left ? counted : left;
        make_wait(span, state, core->open.context);
    }
    join_waits(spans, first ? first - 1 : 0);
}

/* Nearly always the iteration is the end of the span that is open, or goes on with the wait before that. */
void past_note_wait(core_past *core, const core_moment *moment, uint64_t cycles, span_state state)
{
    span_list *spans = &core->spans;
    uint64_t left = (cycles + moment->is_fast) >> moment->is_fast;
    past_close_span(core, *moment);
    if (!spans->count)
        return;
    core_span *last = &spans->all[spans->count - 1];
    if (spans->count > 1 && last->state == SPAN_WORK && last->level == core->open.level && left) {
        uint32_t counted = last->length - last->dma_stalls;
        if (counted > left + (last[-1].state == state ? SLIVER_CYCLES : 0)) {
            spans_add(spans, take_wait_from(last, (uint32_t)left, state, core->open.context));
            return;
        }
        if (last[-1].state == state && last[-1].level == last->level && last[-1].context == core->open.context) {
            last[-1].length += last->length;
            spans->count--;
            return;
        }
    }
    make_last_cycles_wait(core, left, state);
}

void past_explain_wait(core_past *core, span_state state)
{
    uint64_t work = 0;
    for (size_t i = core->spans.count; i-- > 0 && work < WAIT_SETUP_CYCLES;) {
        core_span *span = &core->spans.all[i];
        if (span->level > core->open.level)
            continue;
        if (span->state != SPAN_CORE && span->state != SPAN_WORK)
            return;
        work = span->state == SPAN_WORK ? work + span->length : 0;
        span->state = (uint8_t)(span->state == SPAN_CORE ? state : SPAN_WORK);
    }
}

void past_note_signal(recent_past *history, core_signal signal)
{
    core_signal *all = with_room(history->signals, history->signal_count, &history->signal_room, sizeof signal);
    history->has_failed |= !all;
    if (!all)
        return;
    history->signals = all;
    size_t at = history->signal_count++;
    for (; at && all[at - 1].time > signal.time; at--)
        all[at] = all[at - 1];
    all[at] = signal;
}

static uint64_t end_of_bucket(uint64_t cycle, uint64_t limit)
{
    uint64_t end = (cycle / PAST_BUCKET_CYCLES + 1) * PAST_BUCKET_CYCLES;
    return end < limit ? end : limit;
}

static size_t bucket_of(uint64_t cycle)
{
    return cycle / PAST_BUCKET_CYCLES % PAST_BUCKETS;
}

double past_bus_busy(const recent_past *history, aries_bus bus, uint64_t start, uint64_t end)
{
    uint64_t sum = 0;
    for (; start < end; start = end_of_bucket(start, end))
        sum += history->bus_busy[bus][bucket_of(start)] * (end_of_bucket(start, end) - start);
    return (double)sum / PAST_BUCKET_CYCLES;
}

void past_forget(recent_past *history, uint64_t start, uint64_t end)
{
    for (core_past *core = history->cores; core < history->cores + ARIES_CORES; core++) {
        span_list *spans = &core->spans;
        size_t old = spans_first_ending_after(spans, end);
        spans->count -= old;
        if (old)
            memmove(spans->all, spans->all + old, spans->count * sizeof *spans->all);
        if (spans->count && spans->all->start < end)
            *spans->all = span_part(spans->all, end, span_end(spans->all));
    }
    size_t old = 0;
    while (old < history->signal_count && history->signals[old].time < end)
        old++;
    history->signal_count -= old;
    if (old)
        memmove(history->signals, history->signals + old, history->signal_count * sizeof *history->signals);
    size_t first = bucket_of(start);
    size_t count = (end - 1) / PAST_BUCKET_CYCLES - start / PAST_BUCKET_CYCLES + 1;
    size_t before_wrap = past_at_most(count, (uint32_t)(PAST_BUCKETS - first));
    for (aries_bus bus = 0; bus < ARIES_BUSES; bus++) {
        memset(history->bus_busy[bus] + first, 0, before_wrap);
        memset(history->bus_busy[bus], 0, past_at_most(count - before_wrap, PAST_BUCKETS));
    }
}
