/* Which of two programs that did the same is the faster. */
#ifndef EMU_TOOLS_COMPARE_SPEED_H
#define EMU_TOOLS_COMPARE_SPEED_H

#include "emu/tools/compare/alignment.h"

/* In the order in which they are asked. The first that tells the two apart decides. */
typedef enum {
    MEASURE_PICTURE, /* the mean time from one picture to the next */
    MEASURE_READY,   /* the part of that for which the machine was busy */
    MEASURE_RUN,     /* the time to the end, for programs that end and do not show one picture after another */
    MEASURE_BUSY,    /* the time for which the machine was busy, from the start */
    MEASURE_WORKING, /* the working cycles of all cores */
    MEASURES,
} speed_measure;

typedef struct {
    pace_counts counts[SIDES]; /* over what was compared */
    bool has[MEASURES];
    uint64_t figures[MEASURES][SIDES]; /* in cycles */
    speed_measure decided_by;          /* MEASURES if neither is the faster */
    int gain;                          /* 1 if AFTER is faster, -1 if it is slower, or 0 */
} speed_verdict;

/* Call it as soon as the two are aligned. */
speed_verdict speed_judge(const run_alignment *alignment);

#endif
