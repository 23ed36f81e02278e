/*
 * Follows an argument through the registers of optimised code. The debug information gives it one register for all of
 * its function, but the compiler uses that for other things once it has no more need of the argument.
 */
#ifndef EMU_TOOLS_COMMON_ARGUMENT_FLOW_H
#define EMU_TOOLS_COMMON_ARGUMENT_FLOW_H

#include "emu/tools/common/backtrace.h"

/*
 * Finds the registers, a bit for each, that on every path to the frame's place still have what `arrival` had at the
 * start of its function. False if no path is found, as for a case of a switch.
 */
bool argument_flow_find(const stack_frame *frame, uint32_t arrival, uint32_t *holders);

#endif
