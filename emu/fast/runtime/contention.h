/*
 * When the cycles of a run fall. The run is made as if DMA left data RAM alone; each beat that follows is held against
 * its trace, and pushes the rest of the run back if the two collide. Beats come in order of time, as do questions.
 */
#ifndef EMU_FAST_RUNTIME_CONTENTION_H
#define EMU_FAST_RUNTIME_CONTENTION_H

#include "emu/fast/runtime/frame.h"

typedef struct {
    uint32_t from, to;
} contention_gap;

/* For an observer. It grows, since a parked core can stall any number of times. */
typedef struct {
    size_t count, room;
    logged_stall *all;
    bool has_failed; /* for want of memory */
} stall_list;

typedef struct {
    const uint16_t *trace;
    stall_list *stalls; /* or NULL */
    uint32_t order;     /* a cycle is 2 to this power ticks */
    uint64_t start;     /* a tick */
    uint32_t length;    /* in cycles */
    uint32_t period;    /* if not 0, so many of the last cycles repeat... */
    uint64_t end;       /* ...up to this position, or DMA_NEVER */
    bool period_uses_ram;
    bool period_has_one_access; /* to anything */
    uint32_t simple_ticks;      /* those of a cycle, unless stalls have to be listed, or looked for in the period */

    /* The last stall, or an empty one at the start. The core was at `position` all through it. */
    uint64_t stalled_from, stalled_until, position;
    contention_gap gaps[2]; /* bytes that DMA is known to be free to read, and to write */
} run_contention;

/* Loads of other things are served from beyond the RAM's end. */
static inline bool contention_uses_ram(uint32_t entry)
{
    return (entry & ~(uint32_t)TRACE_STORE) - 1 < MPE_MOST_RAM - 1;
}

/* A post's cycle is not part of the run until the store is made. The first three fields are set already. */
static inline void contention_begin(run_contention *contention, const fast_frame *frame)
{
    contention->start = contention->stalled_from = contention->stalled_until = frame->start;
    contention->length = frame->position;
    contention->end = frame->position - (frame->run.post != NULL);
    contention->position = contention->period = 0;
    contention->period_uses_ram = false;
    contention->simple_ticks = contention->stalls ? UINT32_MAX : 1U << contention->order;
    contention->gaps[false] = (contention_gap){0, frame->kept ? 0 : MPE_MOST_RAM};
    contention->gaps[true] = (contention_gap){0, 0};
}

/* The run's last cycles, which store nothing, repeat up to position `end`. */
void contention_repeat(run_contention *contention, uint32_t period, uint64_t end);

/* The tick after the run's last cycle. */
static inline uint64_t contention_end(const run_contention *contention)
{
    return contention->end == DMA_NEVER
               ? DMA_NEVER
               : contention->stalled_until + ((contention->end - contention->position) << contention->order);
}

/* The cycles that have been run before a tick. */
static inline uint64_t contention_position(const run_contention *contention, uint64_t tick)
{
    if (tick >= contention->stalled_until)
        return contention->position + ((tick - contention->stalled_until) >> contention->order);
    return contention->position -
           ((contention->stalled_from - dma_earlier(tick, contention->stalled_from)) >> contention->order);
}

/* Whether the cycle before a tick was lost to DMA. */
static inline bool contention_has_just_stalled(const run_contention *contention, uint64_t tick)
{
    return contention->stalled_from < tick && tick <= contention->stalled_until;
}

void contention_occupy_slowly(run_contention *contention, uint64_t first, uint64_t ticks, dma_beats beats);

/* DMA has data RAM for `ticks` from each of some beats. Usually that is one cycle, which is over before the next. */
EVERY_CYCLE void contention_occupy(run_contention *contention, uint64_t first, uint64_t ticks, dma_beats beats)
{
    if (ticks != contention->simple_ticks || first < contention->stalled_until) {
        contention_occupy_slowly(contention, first, ticks, beats);
        return;
    }
    uint64_t origin = contention->position + ((first - contention->stalled_until) >> contention->order);
    if (origin >= contention->length)
        return;
    const uint16_t *entries = contention->trace + origin; /* zeros follow the run, for as far as beats reach */
    size_t cycles = TICKS_A_CYCLE >> contention->order;
    size_t last = 0;
    for (; beats; beats &= beats - 1) {
        size_t beat = (unsigned)__builtin_ctzll(beats);
        bool collides = contention_uses_ram(entries[beat * cycles]);
        last = collides ? beat : last;
        entries -= collides;
    }
    uint64_t lost = (uint64_t)(contention->trace + origin - entries);
    if (!lost)
        return;
    uint64_t tick = first + last * TICKS_A_CYCLE;
    contention->stalled_from = tick > contention->stalled_until ? tick : contention->stalled_from;
    contention->stalled_until = tick + ticks;
    contention->position = origin + last * cycles - (lost - 1);
}

static inline bool contention_is_known_free(const run_contention *contention, uint32_t at, uint32_t length,
                                            bool writing)
{
    return contention->gaps[writing].from <= at && at + length <= contention->gaps[writing].to;
}

bool contention_search_for_use(run_contention *contention, uint32_t at, uint32_t length);
bool contention_search_for_store(run_contention *contention, uint64_t tick, uint32_t at, uint32_t length);

/* Whether the run has any use for these bytes, so that DMA cannot write them. */
static inline bool contention_uses(run_contention *contention, uint32_t at, uint32_t length)
{
    return !contention_is_known_free(contention, at, length, true) && contention_search_for_use(contention, at, length);
}

/* False if the bytes are surely as they were at that tick. */
static inline bool contention_may_store(run_contention *contention, uint64_t tick, uint32_t at, uint32_t length)
{
    return !contention_is_known_free(contention, at, length, false) &&
           contention_search_for_store(contention, tick, at, length);
}

/* Bytes of data RAM that DMA reads, a vector at each beat. */
typedef struct {
    uint64_t first, ticks;
    dma_beats beats;
    uint32_t at, length;
} contention_reading;

/* As contention_occupy. It also makes a copy of the bytes as each beat found them, before the run's later stores. */
void contention_read_past(run_contention *contention, const fast_frame *frame, const contention_reading *reading,
                          uint8_t *copy);

#endif
