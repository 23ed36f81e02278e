/* Runs blocks node by node, on hosts that have no code generator or no executable memory. */
#ifndef EMU_FAST_BACKEND_INTERPRET_H
#define EMU_FAST_BACKEND_INTERPRET_H

#include "emu/fast/runtime/frame.h"

/* Returns the offset of an exit in the arena, or 0 if no block would start at the frame's `next_pc`. */
uint32_t interpret_blocks(fast_frame *frame, const fast_block *block);

#endif
