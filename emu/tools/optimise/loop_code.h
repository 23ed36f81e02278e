/* Lays a scheduled loop out: what it sets up, the prologue that fills the kernel, the kernel, and the epilogues. */
#ifndef EMU_TOOLS_OPTIMISE_LOOP_CODE_H
#define EMU_TOOLS_OPTIMISE_LOOP_CODE_H

#include "emu/tools/optimise/code.h"

/* NULL if an epilogue cannot be scheduled. */
code_list *loop_code_of(const op_graph *graph, const op_schedule *schedule);

#endif
