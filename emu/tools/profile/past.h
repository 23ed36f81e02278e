/*
 * What each core and bus has lately been doing, as spans of time. It is built from events alone. Each core's have to
 * come in order, but one core may be ahead of another. Times are cycles of the bus clock.
 */
#ifndef EMU_TOOLS_PROFILE_PAST_H
#define EMU_TOOLS_PROFILE_PAST_H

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

/* From now on the core is in that function: after a call, a return or an interrupt. */
void past_note_context(recent_past *history, unsigned mpe, core_moment moment, call_context *context, unsigned level);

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

/* False if there is no memory. */
bool spans_add(span_list *list, core_span span);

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
