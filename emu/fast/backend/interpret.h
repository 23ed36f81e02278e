/* Runs blocks as threaded code, on hosts that have no code generator or no executable memory. */
#ifndef EMU_FAST_BACKEND_INTERPRET_H
#define EMU_FAST_BACKEND_INTERPRET_H

#include "emu/fast/runtime/arena.h"
#include "emu/fast/runtime/frame.h"

typedef struct fast_interpreter fast_interpreter;

/* It lives in the arena, as its code does, and lasts until that is cleared. */
fast_interpreter *interpret_create(fast_arena *arena);

/* Returns the block's code. */
const void *interpret_compile(fast_interpreter *interpreter, const fast_block *block);

/*
 * Returns the offset of an exit in the arena, or 0 if no block would start at the frame's `next_pc`. It works on a copy
 * of the core's registers, so an assist must not use them.
 */
uint32_t interpret_blocks(fast_interpreter *interpreter, fast_frame *frame, const fast_block *block);

#endif
