/* The counters at even steps through a run. When it is full the step doubles, so its size does not grow. */
#ifndef EMU_TOOLS_PROFILE_SERIES_H
#define EMU_TOOLS_PROFILE_SERIES_H

#include "emu/aries.h"

enum { SERIES_MOST_STEPS = 1024 };

typedef struct {
    uint64_t cycles, frames;
    uint64_t working[ARIES_CORES], waiting[ARIES_CORES], busy[ARIES_BUSES];
} counter_sample;

typedef struct {
    uint64_t step, next; /* in cycles or frames, as the caller has them */
    size_t count;
    counter_sample samples[SERIES_MOST_STEPS + 2];
} counter_series;

/* Takes a sample if `now` has reached the next step. */
void series_sample(counter_series *series, uint64_t now, const aries_report *report);

/* Takes a last one, for what is left of a step. */
void series_end(counter_series *series, const aries_report *report);

#endif
