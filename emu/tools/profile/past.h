/*
 * What each core and bus has lately been doing, as spans of time. It is built from events alone. Each core's have to
 * come in order, but one core may be ahead of another. Times are cycles of the bus clock.
 */
#ifndef EMU_TOOLS_PROFILE_PAST_H
#define EMU_TOOLS_PROFILE_PAST_H

#include "emu/machine/inspect.h"
#include "emu/tools/profile/call_tree.h"

/* A core is busy in the first three. */
typedef enum {
    SPAN_WORK,
    SPAN_MAIN_DMA, /* waiting for its own transfer; likewise the next */
    SPAN_OTHER_DMA,
    SPAN_COMM,
    SPAN_CORE,
    SPAN_VIDEO,
    SPAN_TIMER,
    SPAN_NOTHING,
    SPAN_HALTED,
    SPAN_STATES,
} span_state;

typedef struct {
    uint64_t start;
    call_context *context; /* NULL for a core that has yet to run a packet */
    uint32_t length;
    uint32_t cache_stalls, dma_stalls; /* within work */
    uint8_t state;                     /* span_state */
    uint8_t level;                     /* how many interrupts deep */
} core_span;

typedef struct {
    size_t count, room;
    core_span *all;
    bool has_failed; /* for want of memory */
} span_list;

/* When an event happened, with the core's counts of stalls up to then. */
typedef struct {
    uint64_t now, cache_stalls, dma_stalls;
    bool is_fast; /* it has two cycles for each of the bus's */
} core_moment;

/* A Comm Bus packet, or a write by DMA into another core. `from` is ARIES_CORES for a device. */
typedef struct {
    uint64_t time;
    uint8_t from, to;
} core_signal;

enum { PAST_BUCKET_CYCLES = 64, PAST_BUCKETS = 1 << 17 };

typedef struct {
    span_list spans; /* without a gap, up to the start of the next */
    core_span open;
    uint64_t cache_stalls, dma_stalls; /* as that began */
} core_past;

typedef struct {
    core_past cores[ARIES_CORES];
    size_t signal_count, signal_room;
    core_signal *signals;                        /* oldest first */
    uint8_t bus_busy[ARIES_BUSES][PAST_BUCKETS]; /* rings of the busy cycles in each bucket */
    bool has_failed;                             /* for want of memory */
} recent_past;

/* `history` is all zeros. Every core starts as halted. */
void past_open(recent_past *history, uint64_t now);
void past_close(recent_past *history);

/* False if there is no memory. */
bool spans_grow(span_list *list);

EVERY_CYCLE bool spans_add(span_list *list, core_span span)
{
    if (RARELY(list->count == list->room) && !spans_grow(list))
        return false;
    list->all[list->count++] = span;
    return true;
}

static inline uint32_t past_at_most(uint64_t value, uint32_t most)
{
    return value < most ? (uint32_t)value : most;
}

EVERY_CYCLE void past_close_span(core_past *core, core_moment moment)
{
    core_span *open = &core->open;
    if (moment.now <= open->start ||
        !spans_add(&core->spans, (core_span){open->start, open->context, (uint32_t)(moment.now - open->start), 0, 0,
                                             open->state, open->level}))
        return;
    open->start = moment.now;
    if (moment.cache_stalls == core->cache_stalls && moment.dma_stalls == core->dma_stalls)
        return;
    core_span *span = &core->spans.all[core->spans.count - 1];
    uint32_t room = span->state == SPAN_WORK ? span->length : 0;
    span->cache_stalls = past_at_most((moment.cache_stalls - core->cache_stalls) >> moment.is_fast, room);
    span->dma_stalls =
        past_at_most((moment.dma_stalls - core->dma_stalls) >> moment.is_fast, room - span->cache_stalls);
    core->cache_stalls = moment.cache_stalls;
    core->dma_stalls = moment.dma_stalls;
}

/* From now on the core is in that function: after a call, a return or an interrupt. */
EVERY_CYCLE void past_note_context(core_past *core, core_moment moment, call_context *context, unsigned level)
{
    past_close_span(core, moment);
    core->open.context = context;
    core->open.level = (uint8_t)past_at_most(level, UINT8_MAX);
}

/* It starts or halts. Saying so again only brings its spans up to date. */
void past_note_running(core_past *core, core_moment moment, bool is_running);

/* Its last `cycles` of work, interrupts apart, turn out to have been waiting. */
void past_note_wait(core_past *core, const core_moment *moment, uint64_t cycles, span_state state);

/* The wait that a handler has just returned to was for that interrupt, and not for another core. */
void past_explain_wait(core_past *core, span_state state);

void past_note_signal(recent_past *history, core_signal signal);

static inline void past_note_bus(recent_past *history, aries_bus bus, uint64_t start, uint64_t cycles)
{
    uint64_t room = PAST_BUCKET_CYCLES - start % PAST_BUCKET_CYCLES;
    for (size_t bucket = start / PAST_BUCKET_CYCLES; cycles; bucket++) {
        uint8_t *busy = &history->bus_busy[bus][bucket % PAST_BUCKETS];
        uint64_t part = cycles < room ? cycles : room;
        *busy = (uint8_t)past_at_most(*busy + part, PAST_BUCKET_CYCLES);
        cycles -= part;
        room = PAST_BUCKET_CYCLES;
    }
}

/* How many of these cycles the bus was busy for, to the nearest bucket. */
double past_bus_busy(const recent_past *history, aries_bus bus, uint64_t start, uint64_t end);

/* Drops what ended from `start` to `end`, which is a multiple of PAST_BUCKET_CYCLES. */
void past_forget(recent_past *history, uint64_t start, uint64_t end);

/* Its index, or the count if there is none. */
size_t spans_first_ending_after(const span_list *list, uint64_t time);

/* A part of a span, with its share of the stalls. */
core_span span_part(const core_span *span, uint64_t start, uint64_t end);

static inline uint64_t span_end(const core_span *span)
{
    return span->start + span->length;
}

static inline bool span_state_is_busy(span_state state)
{
    return state <= SPAN_OTHER_DMA;
}

#endif
