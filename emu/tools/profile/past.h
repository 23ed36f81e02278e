/*
 * What each core and bus has lately been doing, as spans of time. It is built from events alone. Each core's have to
 * come in order, but one core may be ahead of another. Times are cycles of the bus clock.
 */
#ifndef EMU_TOOLS_PROFILE_PAST_H
#define EMU_TOOLS_PROFILE_PAST_H

#include "emu/step/observer.h"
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
    core_moment opened;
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

static inline bool spans_add(span_list *list, core_span span)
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

/* The span that is open, as far as that moment. */
EVERY_CYCLE core_span past_open_span(const core_past *core, core_moment moment)
{
    const core_span *open = &core->open;
    uint32_t length = (uint32_t)(moment.now - open->start);
    uint32_t room = open->state == SPAN_WORK ? length : 0;
    uint32_t cache_stalls = past_at_most((moment.cache_stalls - core->opened.cache_stalls) >> moment.is_fast, room);
    uint32_t dma_stalls =
        past_at_most((moment.dma_stalls - core->opened.dma_stalls) >> moment.is_fast, room - cache_stalls);
    return (core_span){open->start, open->context, length, cache_stalls, dma_stalls, open->state, open->level};
}

EVERY_CYCLE void past_close_span(recent_past *history, core_past *core, core_moment moment)
{
    if (moment.now <= core->open.start)
        return;
    if (!spans_add(&core->spans, past_open_span(core, moment)))
        history->has_failed = true;
    core->open.start = moment.now;
    core->opened = moment;
}

/* From now on the core is in that function: after a call, a return or an interrupt. */
EVERY_CYCLE void past_note_context(recent_past *history, unsigned mpe, core_moment moment, call_context *context,
                                   unsigned level)
{
    core_past *core = &history->cores[mpe];
    past_close_span(history, core, moment);
    core->open.context = context;
    core->open.level = (uint8_t)past_at_most(level, UINT8_MAX);
}

/* It starts or halts. Saying so again only brings its spans up to date. */
void past_note_running(recent_past *history, unsigned mpe, core_moment moment, bool is_running);

/* Its last `cycles` of work, interrupts apart, turn out to have been waiting. */
void past_note_wait(recent_past *history, unsigned mpe, core_moment moment, uint64_t cycles, span_state state);

/* The wait that a handler has just returned to was for that interrupt, and not for another core. */
void past_explain_wait(recent_past *history, unsigned mpe, span_state state);

void past_note_signal(recent_past *history, core_signal signal);
void past_note_bus(recent_past *history, aries_bus bus, uint64_t start, uint64_t cycles);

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
