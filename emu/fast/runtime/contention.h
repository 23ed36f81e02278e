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
    uint64_t start;     /* a tick */
    uint32_t order;     /* a cycle is 2 to this power ticks */
    uint32_t length;    /* in cycles */
    uint32_t period;    /* if not 0, so many of the last cycles repeat... */
    uint64_t end;       /* ...up to this position, or DMA_NEVER */
    bool period_uses_ram;
    uint32_t period_accesses; /* to anything */

    /* The last stall, or an empty one at the start. The core was at `position` all through it. */
    uint64_t stalled_from, stalled_until, position;
    contention_gap gaps[2]; /* bytes that DMA is known to be free to read, and to write */
} run_contention;

void contention_survey_period(run_contention *contention);

static inline void contention_begin(run_contention *contention, const fast_frame *frame, uint32_t order, uint64_t end,
                                    stall_list *stalls)
{
    *contention = (run_contention){
        .trace = frame->trace,
        .stalls = stalls,
        .start = frame->start,
        .order = order,
        .length = frame->position,
        .period = frame->run.period.cycles,
        .end = end,
        .stalled_from = frame->start,
        .stalled_until = frame->start,
        .gaps[0].to = frame->kept ? 0 : MPE_MOST_RAM,
    };
    if (contention->period)
        contention_survey_period(contention);
}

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

/* DMA has data RAM for `ticks` from each of some beats. The spacing is in bus cycles. */
void contention_occupy(run_contention *contention, uint64_t first, uint64_t ticks, dma_pace pace);

/* Whether DMA cannot use these bytes as they stand: the run has stored there since, or has any use for what it writes.
 */
bool contention_races(run_contention *contention, uint64_t tick, uint32_t at, uint32_t length, bool writing);

#endif
