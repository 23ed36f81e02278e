/* Changing a variable, a register or memory. The history starts again from there. */
#ifndef EMU_TOOLS_DEBUG_ASSIGNMENT_H
#define EMU_TOOLS_DEBUG_ASSIGNMENT_H

#include "emu/tools/debug/debugger.h"

/* Each returns false with the session's error. Frames have to be looked up afresh afterwards. */

/* "TARGET = VALUE", or with one of C's operators before the sign. */
bool assignment_run(debugger *session, const stack_frame *frame, const char *text);

bool assignment_set(debugger *session, const stack_frame *frame, const c_value *target, const char *value);
bool assignment_set_register(debugger *session, const stack_frame *frame, const char *name, const char *value);

#endif
