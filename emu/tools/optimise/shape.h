/* Whether a loop's iterations can overlap, and which packets make one of them, in which order. */
#ifndef EMU_TOOLS_OPTIMISE_SHAPE_H
#define EMU_TOOLS_OPTIMISE_SHAPE_H

#include "emu/tools/optimise/facts.h"

enum { MOST_LOOP_PACKETS = 256 };

typedef struct {
    int first, end;
    int entry;                        /* where an iteration starts. It need not be the first, as after `bra test`. */
    bool is_aside[MOST_LOOP_PACKETS]; /* from the first: packets that only run on the way out */
    const char *obstacle;             /* why the iterations cannot overlap, or NULL */
    int obstacle_at;
} loop_shape;

loop_shape shape_of_loop(const routine_facts *facts, int first, int end);

static inline bool shape_is_aside(const loop_shape *shape, int at)
{
    return at >= shape->first && at < shape->end && shape->is_aside[at - shape->first];
}

/* Whether the jump of that packet passes over part of the iteration, and does not leave the loop. */
bool shape_skips(const loop_shape *shape, const source_routine *routine, int at);

/* Why the packet has to stay as it is, in a loop or not; or NULL. */
const char *shape_obstacle_in_packet(const routine_facts *facts, int at);

/* Whether control can come to packet `at` by a jump from outside the packets from `first` to `end`. */
bool shape_is_entered(const routine_facts *facts, int at, int first, int end);

int shape_count_instructions(const source_routine *routine, int first, int end);

#endif
