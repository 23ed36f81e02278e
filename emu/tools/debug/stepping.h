/* Follows one core for the commands that step: counts the points at which it could stop, and picks one. */
#ifndef EMU_TOOLS_DEBUG_STEPPING_H
#define EMU_TOOLS_DEBUG_STEPPING_H

#include "emu/tools/common/flow.h"

typedef struct {
    unsigned mpe;
    bool by_lines;    /* a point is the start of a line, and not every packet */
    bool enters;      /* calls count, though interrupts do not */
    bool has_sources; /* so code whose source was not found is passed over */
    bool is_counting;
    size_t most_depth; /* of the calls in which the step began; by lines, it falls as they return */
    uint64_t points;
    uint64_t goal; /* the number of the point to stop at, or 0 */

    /* For going back: the last point that each call on the stack would go back to, or 0; and the least depth so far. */
    bool looks_back;
    uint64_t latest[FLOW_MOST_FRAMES + 1];
    size_t least_depth;
    flow_listener listener;
} step_watch;

/* Has a flow keep `latest` up to date. */
const flow_listener *stepping_listener(step_watch *steps);

/* For each packet that any core comes to. True if it is the goal. */
bool stepping_reach(step_watch *steps, core_flow *flow);

/* The point to go back to from the present, as seen from no deeper than `depth`; or 0. */
uint64_t stepping_latest(step_watch *steps, const core_flow *flow, size_t depth);

#endif
