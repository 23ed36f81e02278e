/*
 * Gives each operation of a graph its cycle and its form, and each value its register, all in one search.
 *
 * A loop's schedule is a modulo schedule: a new pass starts every `length` cycles, whether or not the last has ended.
 * The *kernel* is the `length` packets that result, and an operation's *slot* is its packet there.
 */
#ifndef EMU_TOOLS_OPTIMISE_SCHEDULE_H
#define EMU_TOOLS_OPTIMISE_SCHEDULE_H

#include "emu/tools/optimise/graph.h"

typedef struct {
    int length;
    int times[MOST_OPS];
    uint8_t forms[MOST_OPS];
    bool has_slots[MOST_OPS];
    int registers[MOST_VALUES];
    int closing_exit; /* which is also the jump back to the kernel's top; NO_OP if that has a jump of its own */
} op_schedule;

typedef struct {
    int most_length;
    int most_stages; /* passes that are under way at once; 0 for no limit */
    int64_t *effort;
} schedule_limits;

/* No schedule is shorter. */
int schedule_bound(const op_graph *graph);

/* Finds the shortest that it can. */
bool schedule_find(const op_graph *graph, schedule_limits limits, op_schedule *schedule);

#endif
