/*
 * Keys for lines of the instruction cache. A key stands for an address, the bytes there and the cache's geometry, so a
 * block that finds its key in a slot knows both that its fetch will hit and that the code is what it was made from.
 */
#ifndef EMU_FAST_RUNTIME_LINES_H
#define EMU_FAST_RUNTIME_LINES_H

#include "emu/chip/chip.h"
#include "emu/fast/runtime/arena.h"
#include "emu/fast/runtime/frame.h"

enum { LINES_BUCKETS = 1 << 14 };

typedef struct {
    fast_arena *arena;
    uint32_t buckets[LINES_BUCKETS];
} line_registry;

/* The line of `address` as the current way has it, or else as a miss would bring it in. NULL if it is no memory. */
const uint8_t *lines_foresee(line_registry *registry, aries_chip *chip, const mpe_core *core, uint32_t address,
                             block_line *line);

/* Keys are worked out when they are first missed. Returns that of `address`, or 0 if the current way lacks it. */
uint32_t lines_refresh(line_registry *registry, fast_frame *frame, uint32_t address);

/* Whether any of these bytes of instruction RAM may lie under a key. */
bool lines_cover(const fast_frame *frame, uint32_t at, uint32_t length);

void lines_forget(fast_frame *frame, uint32_t at, uint32_t length);
void lines_forget_all(fast_frame *frame);

#endif
