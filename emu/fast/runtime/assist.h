/* What translated code calls for. Each returns ASSIST_REFUSED, having changed nothing, to leave it to the stepper. */
#ifndef EMU_FAST_RUNTIME_ASSIST_H
#define EMU_FAST_RUNTIME_ASSIST_H

#include "emu/fast/runtime/frame.h"

#define ASSIST_REFUSED UINT32_MAX

/* A request is the access's size, with these. Its cycle counts from the frame's position. */
enum { ASSIST_SIZE = 31, ASSIST_STORE = 32, ASSIST_CYCLE_AT = 8 };

/* Returns the offset in data RAM at which the access can be made, and adds any stall to the position. */
uint32_t assist_locate(fast_frame *frame, uint32_t address, uint32_t request);

/* A store to intctl. */
uint32_t assist_set_masks(fast_frame *frame, uint32_t value);

/* Whether assist_locate ever serves loads from that control register. */
bool assist_serves_register(uint32_t address);

/* Before a run. */
void assist_set_window(fast_frame *frame);

#endif
