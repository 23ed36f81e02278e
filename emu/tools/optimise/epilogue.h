/* What is left to do when a loop exits: the rest of the iterations that it has started, as straight code. */
#ifndef EMU_TOOLS_OPTIMISE_EPILOGUE_H
#define EMU_TOOLS_OPTIMISE_EPILOGUE_H

#include "emu/tools/optimise/schedule.h"

/* One exit of a scheduled loop, in one pass. */
typedef struct {
    const op_graph *graph;
    const op_schedule *schedule;
    int op, pass;
} loop_exit;

/* Whether the two leave the same work undone. */
bool epilogue_is_shared(loop_exit one, loop_exit other);

/*
 * With `uses_moves`, a result that the kernel has renamed is made as the kernel would, and then copied to where the
 * routine expects it. `end` is the target of a last jump, or TARGET_AS_WRITTEN for none. NULL if it is too large.
 */
op_graph *epilogue_graph(loop_exit exit, bool uses_moves, int end);

#endif
