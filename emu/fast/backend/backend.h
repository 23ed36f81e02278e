/* The code generator for this host. */
#ifndef EMU_FAST_BACKEND_BACKEND_H
#define EMU_FAST_BACKEND_BACKEND_H

#include "emu/fast/runtime/frame.h"

typedef struct fast_native fast_native;

/* NULL if the host has no generator, lacks the instructions that it uses, or refuses executable memory. */
fast_native *native_create(void);
void native_destroy(fast_native *native);

/* Forgets every block's code. */
void native_clear(fast_native *native);
bool native_is_full(const fast_native *native);

/* The code for an address that has no block. */
const void *native_refusal(const fast_native *native);

/* The refusal if the block is too much for the generator. NULL on failure, after which no code may be run any more. */
const void *native_compile(fast_native *native, const fast_block *block);

/* Like interpret_blocks. */
uint32_t native_run(const fast_native *native, fast_frame *frame, const fast_block *block);

#endif
