/* A core runs on for a packet or two after one that faults, perhaps into a call or out of one. This undoes that. */
#ifndef EMU_TOOLS_COMMON_OVERRUN_H
#define EMU_TOOLS_COMMON_OVERRUN_H

#include "emu/tools/common/backtrace.h"

typedef struct {
    size_t entered;    /* the innermost frames that have been entered since the packet */
    bool has_returned; /* before those, from the packet's own function */
} core_overrun;

/* `stack` has been unwound from where the core has stopped. */
core_overrun overrun_find(const call_stack *stack, uint32_t packet);

/* After a return: the frame as it was at the call that it has just come out of. False if that cannot be found. */
bool overrun_find_call(const stack_frame *frame, unwound_call *caller);

#endif
