/* The timeline that the page shows. Whenever it is full, short spans are merged, so its size does not grow. */
#ifndef EMU_TOOLS_PROFILE_OVERVIEW_H
#define EMU_TOOLS_PROFILE_OVERVIEW_H

#include "emu/tools/profile/past.h"

enum { OVERVIEW_PATH = ARIES_CORES, OVERVIEW_LANES, OVERVIEW_BUS_STEPS = 8192 };

/* Each begins where the one before it ends. */
typedef struct {
    uint64_t length, work, dma;  /* the rest is spent in `wait` */
    const call_context *context; /* that has all or nearly all of it, with what that calls; or NULL */
    span_state wait;
} overview_span;

typedef struct {
    size_t count;
    overview_span *all;
} overview_lane;

typedef struct {
    size_t most_spans; /* in all lanes together */
    uint64_t grain;    /* spans shorter than this are merged */
    overview_lane lanes[OVERVIEW_LANES];
    uint64_t bus_step, bus_cycles; /* cycles in each step, and in all of them */
    float bus_busy[ARIES_BUSES][OVERVIEW_BUS_STEPS];
} run_overview;

/* NULL if there is no memory. */
run_overview *overview_create(size_t most_spans);
void overview_free(run_overview *overview);

/* A lane's spans come in order. */
void overview_add_span(run_overview *overview, unsigned lane, const core_span *span);

/* So do these stretches of time. */
void overview_add_buses(run_overview *overview, const recent_past *history, uint64_t start, uint64_t end);

#endif
