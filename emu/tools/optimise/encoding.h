/* One graph and one length as a problem in logic. Only the files that make and solve it include this. */
#ifndef EMU_TOOLS_OPTIMISE_ENCODING_H
#define EMU_TOOLS_OPTIMISE_ENCODING_H

#include "emu/tools/optimise/schedule.h"
#include "emu/tools/optimise/solver.h"

enum { MOST_CYCLES = 256 };

/* All but the first two are literals. */
typedef struct {
    int earliest, latest;
    int by[MOST_CYCLES]; /* it runs in that cycle or before */
    int at[MOST_CYCLES];
    int in_slot[MOST_CYCLES];
    int forms[MOST_FORMS];
    int is_slow; /* its result is late; or, for a jump, it has delay slots */
} op_literals;

typedef struct {
    int exists; /* some values belong to only one form of their operation */
    int in[PLACES];
} value_literals;

typedef struct {
    sat_solver solver;
    const op_graph *graph;
    int length, horizon; /* every operation runs before the horizon */
    int last_exit;
    op_literals ops[MOST_OPS];
    value_literals values[MOST_VALUES];
} schedule_encoding;

static inline int encoding_by(const schedule_encoding *problem, int op, int cycle)
{
    const op_literals *literals = &problem->ops[op];
    return cycle < literals->earliest ? NEVER : cycle >= literals->latest ? ALWAYS : literals->by[cycle];
}

static inline int encoding_at(const schedule_encoding *problem, int op, int cycle)
{
    const op_literals *literals = &problem->ops[op];
    return cycle < literals->earliest || cycle > literals->latest ? NEVER : literals->at[cycle];
}

static inline int encoding_slot(const schedule_encoding *problem, int cycle)
{
    return problem->graph->repeats ? cycle % problem->length : cycle;
}

/* If `condition` holds, `to` runs `cycles` or more after `from`. */
void encoding_follow(schedule_encoding *problem, int from, int to, int cycles, int condition);

/* Each needs those before it. The first needs every operation's earliest and latest cycle. */
void encoding_add_times(schedule_encoding *problem);
void encoding_add_packets(schedule_encoding *problem);
void encoding_add_registers(schedule_encoding *problem);

#endif
