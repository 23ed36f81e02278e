/* What translated code calls for. Each returns ASSIST_REFUSED, having changed nothing, to leave it to the stepper. */
#ifndef EMU_FAST_RUNTIME_ASSIST_H
#define EMU_FAST_RUNTIME_ASSIST_H

#include "emu/fast/runtime/frame.h"
#include "emu/mpe/cache.h"

#define ASSIST_REFUSED UINT32_MAX

/* A request is the access's size, with these. Its cycle counts from the frame's position. */
enum { ASSIST_SIZE = 31, ASSIST_STORE = 32, ASSIST_CYCLE_AT = 8 };

/* Returns the offset in data RAM at which the access can be made, and adds any stall to the position. */
uint32_t assist_locate(fast_frame *frame, uint32_t address, uint32_t request);

/*
 * A back end may answer these two cases itself, rounding the answer down to the size:
 * - The address has ASSIST_LOCAL_BIT, and less ASSIST_RAM_BASE it is below the frame's ram_bytes. That is the answer.
 * - It does not have that bit. With offset = address & window.offset_mask, the big-endian tag number
 *   offset >> window.line_bits equals address | ASSIST_TAG_FLAGS in window.tag_bits. The answer is window.base +
 * offset.
 */
enum { ASSIST_LOCAL_BIT = MPE_SPACE_BASE, ASSIST_RAM_BASE = MPE_DTRAM, ASSIST_TAG_FLAGS = TAG_VALID | TAG_DIRTY };

/* A store to intctl. */
uint32_t assist_set_masks(fast_frame *frame, uint32_t value);

/* Whether assist_locate ever serves loads from that control register. */
bool assist_serves_register(uint32_t address);

/* Before a run. */
void assist_set_window(fast_frame *frame);

#endif
