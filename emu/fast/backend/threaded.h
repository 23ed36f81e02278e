/*
 * The interpreter's form of a block. The guest's registers, other values and constants all lie at offsets from the
 * interpreter, so an operation can use any of them, and most nodes that only fetch or store a value need none.
 */
#ifndef EMU_FAST_BACKEND_THREADED_H
#define EMU_FAST_BACKEND_THREADED_H

#include "emu/fast/backend/interpret.h"

/* An operation is one of these, or else as in ir.h. ISA_SELECT gives b if a is not 0, or else c. */
typedef enum {
    THREADED_COPY = IR_LOOP + 1,
    THREADED_COPY_THREE,
    THREADED_COPY_FOUR,
    THREADED_MASKED_SUM, /* (a + b) & c */
    THREADED_READ_WORD,
    THREADED_WRITE_WORD,
    THREADED_KEEP_WORD,
    THREADED_TRACE_SUM, /* of a + b */
    THREADED_IF,        /* and the next five, by the comparison; k is the bytes of code to skip unless it holds */
} threaded_operation;

typedef struct {
    uint8_t operation, n;
    uint32_t to, a, b;
    union {
        uint32_t c, k; /* a k that was a word of the pool is now an offset too */
    };
} threaded_node;

struct fast_interpreter {
    _Alignas(ARENA_ALIGNMENT) uint32_t r[ISA_ENGINE_REGISTERS];
    isa_vector values[2 * IR_MOST_NODES];

    /* For compiling. */
    fast_arena *arena;
    uint32_t homes[IR_MOST_NODES];
    ir_ref last_use[IR_MOST_NODES];
};

#endif
