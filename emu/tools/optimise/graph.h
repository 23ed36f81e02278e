/*
 * A stretch of the routine as operations and the values that pass between them, with no registers and no cycles yet.
 *
 * A forward branch is a *skip* over the cycles up to its *join*. Operations that the source has between the two are
 * *inside* it. Those that must not run when it is taken are *pinned* there; the rest may run anywhere. A loop's graph
 * holds several copies of its body, and one run of them all is a *pass*.
 */
#ifndef EMU_TOOLS_OPTIMISE_GRAPH_H
#define EMU_TOOLS_OPTIMISE_GRAPH_H

#include "emu/tools/optimise/shape.h"
#include "emu/tools/optimise/spelling.h"

enum { MOST_OPS = 160, MOST_VALUES = 1024, MOST_SKIPS = 32, NO_OP = -1, NO_VALUE = -1, ANY_REGISTER = -1 };

/* For an exit or an end, in place of a packet. */
enum { TARGET_RETURN = -1, TARGET_AS_WRITTEN = -2 };

typedef enum {
    OP_WORK,
    OP_SKIP,
    OP_JOIN,
    OP_EXIT,  /* from a loop */
    OP_END,   /* the jump that ends straight code */
    OP_SETUP, /* work that has been moved in front of its loop */
} op_kind;

typedef struct {
    int16_t value;
    int16_t passes; /* 1 if the pass before made it */
} value_use;

/* The arrays go by the places that the original used. */
typedef struct {
    op_kind kind;
    int packet, part; /* where it came from; the packet is NO_OP for what the optimiser adds */
    int copy;
    isa_instruction instruction;
    int form_count;
    form_choice forms[MOST_FORMS];

    place_set reads, writes;
    place_set merges; /* written only if it runs, and so both read and written, in one register */
    place_set left;   /* what is live where an exit leads */
    value_use sources[PLACES], leaves[PLACES];
    int16_t results[PLACES];
    int16_t constant; /* the value for a form that needs its number in a register */

    uint32_t inside; /* a bit for each skip */
    int skip;        /* the number of a skip or a join */
    bool is_pinned;
    int target;
    access_facts access;
} graph_op;

typedef struct {
    int writer; /* NO_OP if it is there from the start */
    int home;   /* the place that it had */
    int fixed;  /* the place that it must have, or ANY_REGISTER */
    bool is_read;
    bool is_invariant; /* it is in its register for the whole of a loop */
    bool is_carried;   /* to the next pass */
    bool lasts;        /* beyond the end of straight code */
} graph_value;

/* `to`, so many passes later, runs `cycles` or more after `from`; and `more` again if that is late or has slots. */
typedef struct {
    int from, to, passes, cycles, more;
    bool is_memory;
} graph_edge;

typedef struct {
    const routine_facts *facts;
    bool repeats;
    loop_shape shape; /* if it does */
    int copies;
    int op_count, value_count, skip_count;
    graph_op ops[MOST_OPS];
    graph_value values[MOST_VALUES];
    GArray *edges;         /* of graph_edge */
    in_flight arriving;    /* at the start of straight code */
    bool could_read_ahead; /* --disjoint would let a load go before an exit */
} op_graph;

/* How to treat a loop. */
typedef struct {
    int copies;
    int most_hoisted; /* operations. Each keeps its registers for the whole loop, and there may not be enough. */
    bool reads_ahead;
    bool copies_values; /* for their late readers, since no value can stay in one register for longer than a pass */
} loop_plan;

op_graph *graph_new(const routine_facts *facts);
void graph_free(op_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_graph, graph_free)

/* Each returns NULL if there are too many operations. The packets have to be a region of that kind. */
op_graph *graph_of_straight(const routine_facts *facts, int first, int end);
op_graph *graph_of_loop(const routine_facts *facts, const loop_shape *shape, loop_plan plan);

/* For one more operation and all its values. The next two need that. */
static inline bool graph_has_room(const op_graph *graph)
{
    return graph->op_count < MOST_OPS && graph->value_count < MOST_VALUES - 2 * PLACES;
}

int graph_add_value(op_graph *graph, int writer, int home, int fixed);

/* Adds an operation that copies a scalar, and returns the copy. `place` is only a name for both. */
int graph_add_move(op_graph *graph, value_use source, unsigned place);

/* A jump's one form. */
void graph_set_jump(graph_op *op, isa_instruction jump);
isa_instruction graph_make_jump(isa_operation operation, isa_condition condition);
isa_condition graph_opposite(isa_condition condition);

static inline bool op_is_scheduled(const graph_op *op)
{
    return op->kind != OP_SETUP;
}

static inline bool op_is_jump(const graph_op *op)
{
    return op->kind == OP_SKIP || op->kind == OP_EXIT || op->kind == OP_END;
}

static inline const graph_edge *graph_edge_at(const op_graph *graph, unsigned index)
{
    return &g_array_index(graph->edges, graph_edge, index);
}

/* rewrites.c */

/* What a plan does to one instruction of a loop. */
typedef struct {
    bool is_hoisted;
    place_set copied; /* the sources that it reads from copies */
} part_rewrite;

/* From the graph of one plain iteration. There is a row for each packet from the first. */
void rewrites_find(const op_graph *graph, loop_plan plan, part_rewrite (*rewrites)[PARTS]);

/* order.c */

/* The least time before each operation, or after it, in a loop of that length. False if a chain does not fit. */
bool order_distances(const op_graph *graph, int length, bool is_forward, int distances[MOST_OPS]);

/* Adds the edges that follow from values and from skips. */
void order_by_values(op_graph *graph);

/* Adds those between accesses that may reach the same bytes. */
void order_by_memory(op_graph *graph);

/* Adds those that keep stores, and loads that could fault, behind a loop's exits. */
void order_by_exits(op_graph *graph, bool reads_ahead);

#endif
