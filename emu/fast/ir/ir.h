/*
 * The form in which blocks are translated: a list of nodes, each of which gives one value or has one effect. An IF
 * opens a side region, which never comes back. The builder folds what it can and shares equal values.
 */
#ifndef EMU_FAST_IR_IR_H
#define EMU_FAST_IR_IR_H

#include "isa/primitives.h"

enum { IR_MOST_NODES = 8192, IR_POOL_WORDS = 512, IR_BUCKETS = 1024, IR_OPERANDS = 4, IR_MOST_DEPTH = 8 };

/* A node's place in the list. 0 is none. */
typedef uint16_t ir_ref;

/* An operation is an isa_primitive or one of these. ISA_SELECT gives c if comparison n holds of a and b, or else d. */
typedef enum {
    /* Values that may be worked out at any point. */
    IR_CONSTANT = ISA_PRIMITIVES,
    IR_CONSTANT_LANES, /* at word k of the pool */
    IR_COUNT_DOWN,     /* a - 1, stopping at 0 */
    IR_FIELD,          /* the word at offset k of the frame */
    IR_LOOKS,          /* the examinations that the heads in slot a have had */
    IR_OBSTACLE,       /* 0 if a block is installed at address a, and its first two packets can be fetched */

    /* Values that belong where they stand. */
    IR_GET,        /* register k */
    IR_GET_LANES,  /* n registers from k on */
    IR_READ,       /* n bytes at offset a + k of data RAM */
    IR_READ_LANES, /* four lanes of n bytes from there; single bytes go to the bottom of their lanes */
    IR_POSITION,   /* cycles since the run began */
    IR_WORK,       /* 0 if the polling stretch has done no work, even with the steps at word k of the pool */

    /* Effects, the first two of which give a value as well. */
    IR_LOCATE,    /* assist_locate(a, k) */
    IR_SET_MASKS, /* assist_set_masks(a) */
    IR_PUT,
    IR_PUT_LANES,
    IR_SET_FIELD,
    IR_WRITE, /* the top n bytes of b */
    IR_WRITE_LANES,
    IR_TRACE,   /* a is the trace's entry, k cycles from the position */
    IR_APPEND,  /* a to the logged_words at offset k of the frame */
    IR_KEEP,    /* saves the n bytes at offset a of data RAM, k bytes above those kept so far */
    IR_NOTE,    /* adds the effects at word k of the pool to the polling stretch */
    IR_WORKED,  /* marks the stretch as work */
    IR_RESTART, /* begins a stretch after a working turn of the loop at a */
    IR_ADVANCE, /* k is cycles, with bytes kept in its top half */
    IR_TALLY,
    IR_IF, /* comparison n of a and b; once ordered, k is the place of its END */
    IR_END,

    /* The ends of a path. */
    IR_EXIT,  /* to the runner, with the fast_exit at offset k of the arena */
    IR_ABORT, /* likewise, but the run will be undone, so nothing need be up to date */
    IR_LINK,  /* to the block at address a */
    IR_LOOP,  /* to the first node */
} ir_operation;

/* As n of a PUT or RESTART just before a LOOP: it may be left out if the next turn has no use for it. */
enum { IR_OPTIONAL = 1 };

typedef struct {
    uint8_t operation, n;
    union {
        struct {
            ir_ref a, b, c, d;
        };
        ir_ref operands[IR_OPERANDS];
    };
    uint32_t k;
} ir_node;

typedef struct {
    const ir_node *nodes;
    const uint64_t *pool;
    uint32_t count, pool_words;
} ir_program;

typedef struct {
    uint32_t count, pool_words;
    bool overflowed, has_loop;
    uint64_t exposed_registers; /* that some end of a path leaves as the block found them */
    bool exposed_stretch;       /* likewise */
    ir_node nodes[IR_MOST_NODES];
    uint32_t possible[IR_MOST_NODES]; /* the bits that a value, or any of its lanes, can have */
    ir_ref next[IR_MOST_NODES], buckets[IR_BUCKETS];
    uint64_t pool[IR_POOL_WORDS];
} ir_builder;

static inline bool ir_is_movable(unsigned operation)
{
    return operation < IR_GET;
}

static inline bool ir_has_effect(unsigned operation)
{
    return operation >= IR_LOCATE;
}

static inline bool ir_gives_lanes(unsigned operation)
{
    return (operation >= ISA_LANES_ADD && operation < ISA_LANES_EXTRACT) || operation == IR_CONSTANT_LANES ||
           operation == IR_GET_LANES || operation == IR_READ_LANES;
}

static inline bool ir_is_constant(const ir_builder *ir, ir_ref value)
{
    return ir->nodes[value].operation == IR_CONSTANT;
}

void ir_begin(ir_builder *ir);

/* Appends a node, or finds its equal if it is movable. */
ir_ref ir_add(ir_builder *ir, ir_node node);

/* Returns the first of the words that now hold `data`. */
uint32_t ir_pool(ir_builder *ir, const void *data, size_t size);

ir_ref ir_constant(ir_builder *ir, uint32_t number);
ir_ref ir_constant_lanes(ir_builder *ir, isa_vector numbers);

/* Opens a region for when `test` is not 0. ir_end takes what it returns. */
ir_ref ir_if(ir_builder *ir, ir_ref test);
void ir_end(ir_builder *ir, ir_ref opening);

/* ir_fold.c */

ir_ref ir_apply(ir_builder *ir, isa_primitive primitive, ir_ref a, ir_ref b, ir_ref c);
ir_ref ir_apply_lanes(ir_builder *ir, isa_primitive primitive, ir_ref a, ir_ref b, unsigned n);

/* A node with `test` as its comparison: n, a and b. */
ir_node ir_comparing(ir_builder *ir, unsigned operation, ir_ref test);

/* ir_order.c */

typedef struct {
    ir_node nodes[IR_MOST_NODES];
    uint32_t count;
    uint8_t uses[IR_MOST_NODES], depths[IR_MOST_NODES];
    ir_ref placed[IR_MOST_NODES], sources[IR_MOST_NODES];
} ir_orderer;

/* Drops what is not needed, and moves what only a side region needs into it. False if the result is too long. */
bool ir_order(ir_orderer *orderer, const ir_builder *ir, ir_program *program);

#endif
