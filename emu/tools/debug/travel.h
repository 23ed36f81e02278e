/*
 * Takes a session through time. A long stretch runs on the fast engine, and its last field is then run again on the
 * stepper, which learns the calls and transfers under way. Going back is loading an earlier state and running on.
 */
#ifndef EMU_TOOLS_DEBUG_TRAVEL_H
#define EMU_TOOLS_DEBUG_TRAVEL_H

#include "emu/tools/debug/debugger.h"

/* Until a cycle, a frame, the goal of a step, or a trap. */
bool travel_on(debugger *session, uint64_t cycle, uint64_t frame);

/* Each stops at the start of the history if it comes to that. They fail only if a state cannot be loaded. */
bool travel_back_to(debugger *session, uint64_t cycle, uint64_t frame);
bool travel_back_to_trap(debugger *session);
bool travel_back_by_packets(debugger *session, uint64_t count);

/* To the last point that the step watch picks, in a call that is at least `levels` out from the present one. */
bool travel_back_by_step(debugger *session, size_t levels);

/* After a run that nothing watched. */
void travel_resume_watching(debugger *session);

#endif
