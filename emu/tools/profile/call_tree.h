/* Functions by the chain of calls that led to them, which is what a flame graph shows. */
#ifndef EMU_TOOLS_PROFILE_CALL_TREE_H
#define EMU_TOOLS_PROFILE_CALL_TREE_H

#include "emu/aries.h"

/*
 * Once a core has this many, a new chain is charged to its caller, so that memory stays bounded. Each core has its own
 * share, since the order in which the cores' calls are heard of depends on the engine.
 */
enum { CALL_TREE_MOST_CONTEXTS = 1 << 15 };

typedef enum { EFFORT_COMPUTE, EFFORT_DMA, EFFORT_CACHE, EFFORT_KINDS } effort_kind;

struct profiled_function;

typedef struct call_context {
    const struct profiled_function *function;
    struct call_context *parent; /* NULL where a core started, and for an interrupt */
    struct call_context *first_child, *next;
    unsigned depth;
    uint64_t calls, total;           /* with what it calls, and without interrupts */
    uint64_t waiting;                /* without what it calls; likewise the next */
    uint64_t critical[EFFORT_KINDS]; /* bus cycles on the critical path */

    /* By call_tree_add_up. */
    uint64_t self, all_working, all_critical;
} call_context;

/* A context always comes after its parent. */
typedef struct {
    size_t count;
    call_context *roots;
    size_t counts[ARIES_CORES];
    call_context *last_roots[ARIES_CORES];
    call_context all[ARIES_CORES * CALL_TREE_MOST_CONTEXTS];
} call_tree;

/* `parent` may be NULL. It is returned if the tree is full. */
call_context *call_tree_enter(call_tree *tree, unsigned mpe, call_context *parent,
                              const struct profiled_function *function);

void call_tree_add_up(call_tree *tree);

/* NULL if they have different roots. */
const call_context *call_tree_common_caller(const call_context *one, const call_context *other);

static inline uint64_t effort_sum(const uint64_t effort[EFFORT_KINDS])
{
    return effort[EFFORT_COMPUTE] + effort[EFFORT_DMA] + effort[EFFORT_CACHE];
}

#endif
