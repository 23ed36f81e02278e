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

bool spans_add(span_list *list, core_span span)
{
    core_span *all = with_room(list->all, list->count, &list->room, sizeof span);
    if (all) {
        list->all = all;
        all[list->count++] = span;
    }
    return all;
}

core_span span_part(const core_span *span, uint64_t start, uint64_t end)
{
    core_span part = *span;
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

static uint32_t at_most(uint64_t value, uint32_t most)
{
    return value < most ? (uint32_t)value : most;
}

static void close_span(recent_past *history, core_past *core, core_moment moment)
{
    core_span span = core->open;
    if (moment.now <= span.start)
        return;
    span.length = (uint32_t)(moment.now - span.start);
    if (span.state == SPAN_WORK) {
        span.cache_stalls = at_most((moment.cache_stalls - core->opened.cache_stalls) >> moment.is_fast, span.length);
        span.dma_stalls =
            at_most((moment.dma_stalls - core->opened.dma_stalls) >> moment.is_fast, span.length - span.cache_stalls);
    }
    history->has_failed |= !spans_add(&core->spans, span);
    core->open.start = moment.now;
    core->opened = moment;
}

void past_note_context(recent_past *history, unsigned mpe, core_moment moment, call_context *context, unsigned level)
{
    core_past *core = &history->cores[mpe];
    close_span(history, core, moment);
    core->open.context = context;
    core->open.level = (uint8_t)at_most(level, UINT8_MAX);
}

void past_note_running(recent_past *history, unsigned mpe, core_moment moment, bool is_running)
{
    core_past *core = &history->cores[mpe];
    close_span(history, core, moment);
    core->opened = moment;
    core->open.state = is_running ? SPAN_WORK : SPAN_HALTED;
}

static void make_wait(core_span *span, span_state state, call_context *context)
{
    *span = (core_span){span->start, context, span->length, .state = (uint8_t)state, .level = span->level};
}

/* Splits the span at `index` so that its last `length` cycles follow it. */
static bool split(span_list *spans, size_t index, uint32_t length)
{
    core_span whole = spans->all[index];
    if (!spans_add(spans, whole))
        return false;
    memmove(spans->all + index + 1, spans->all + index, (spans->count - 1 - index) * sizeof whole);
    spans->all[index] = span_part(&whole, whole.start, span_end(&whole) - length);
    spans->all[index + 1] = span_part(&whole, span_end(&whole) - length, span_end(&whole));
    return true;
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
void past_note_wait(recent_past *history, unsigned mpe, core_moment moment, uint64_t cycles, span_state state)
{
    core_past *core = &history->cores[mpe];
    span_list *spans = &core->spans;
    close_span(history, core, moment);
    if (!spans->count)
        return;
    uint64_t left = (cycles + moment.is_fast) >> moment.is_fast;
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
            if (split(spans, first - 1, (uint32_t)left))
                make_wait(&spans->all[first], state, core->open.context);
            break;
        }
        left -= counted < left ? counted : left;
        make_wait(span, state, core->open.context);
    }
    join_waits(spans, first ? first - 1 : 0);
}

void past_explain_wait(recent_past *history, unsigned mpe, span_state state)
{
    core_past *core = &history->cores[mpe];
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

void past_note_bus(recent_past *history, aries_bus bus, uint64_t start, uint64_t cycles)
{
    for (uint64_t end = start + cycles; start < end; start = end_of_bucket(start, end)) {
        uint8_t *busy = &history->bus_busy[bus][bucket_of(start)];
        *busy = (uint8_t)at_most(*busy + end_of_bucket(start, end) - start, PAST_BUCKET_CYCLES);
    }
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
        size_t old = 0;
        while (old < spans->count && span_end(&spans->all[old]) <= end)
            old++;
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
    for (; start < end; start = end_of_bucket(start, end))
        for (aries_bus bus = 0; bus < ARIES_BUSES; bus++)
            history->bus_busy[bus][bucket_of(start)] = 0;
}
