/* All that `aries compare` found, and its two forms. */
#ifndef EMU_TOOLS_COMPARE_VERDICT_H
#define EMU_TOOLS_COMPARE_VERDICT_H

#include "emu/tools/compare/comparison.h"
#include "emu/tools/compare/loop_pairs.h"

#include <jansson.h>

typedef struct {
    run_comparison runs[TIMING_DEFAULT + 1]; /* by timing_end */
    bool has_run[TIMING_DEFAULT + 1];
    timing_end failed_at; /* the first that did not agree, if any */
    bool agrees;          /* at every timing that was tried */
    loop_pair *loops;     /* only if they agree */
    size_t loop_count;
} compare_verdict;

/* 1 if AFTER is faster, -1 if it is slower, and 0 if it is neither or they do not agree. */
static inline int verdict_gain(const compare_verdict *verdict)
{
    return verdict->agrees ? verdict->runs[TIMING_DEFAULT].speed.gain : 0;
}

static inline bool verdict_gain_holds(const compare_verdict *verdict)
{
    return verdict_gain(verdict) > 0 && verdict->runs[TIMING_FAST].speed.gain > 0 &&
           verdict->runs[TIMING_SLOW].speed.gain > 0;
}

/* NULL if there is no memory. */
json_t *verdict_json(const compare_verdict *verdict);

void verdict_print(const compare_verdict *verdict, FILE *file);

#endif
