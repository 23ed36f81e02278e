/* A core's stack of calls as records, with the functions and source lines that they are in. */
#ifndef EMU_TOOLS_COMMON_BACKTRACE_H
#define EMU_TOOLS_COMMON_BACKTRACE_H

#include "emu/tools/common/callers.h"
#include "emu/tools/common/flow.h"

#include <stdio.h>

typedef struct {
    code_map *map;
    unsigned mpe;
    unwound_call call; /* its registers are unknown if only the recording of calls had it */
    code_place place;
    code_source source;
    uint32_t entry;  /* where its routine was entered */
    bool is_handler; /* of an interrupt */
    bool has_entry_stack;
    uint32_t entry_stack; /* r31 at that time */
} stack_frame;

typedef struct {
    size_t count;
    stack_frame frames[FLOW_MOST_FRAMES]; /* innermost first */
} call_stack;

/* From registers and memory alone. After a fault, it starts at the packet that faulted. */
void backtrace_unwind(code_map *map, unsigned mpe, call_stack *stack);

/* The calls that a flow has recorded, which is exact for any code, with what unwinding can add. */
void backtrace_of_flow(const core_flow *flow, call_stack *stack);

/* Just the innermost frame, which is quick. It is at `site` if that is not NULL, and otherwise where the core is. */
stack_frame backtrace_innermost(code_map *map, unsigned mpe, const code_site *site);

/* Gives a flow the calls that were made while nothing was watching. */
void backtrace_resume_flow(core_flow *flow);

typedef struct {
    char text[640];
} frame_text;

/* Such as "move (rock=0x0, step=2)", or the label at which a routine without debug information was entered. */
frame_text backtrace_frame_name(const stack_frame *frame);

/* Such as "move (rock=0x0, step=2) at rocks.c:18". */
frame_text backtrace_frame_text(const stack_frame *frame);

/* As flow_party_name, with the arguments of its C function, which has to be under way. */
party_name backtrace_name_party(code_map *map, flow_party party);

void backtrace_print_frame(const call_stack *stack, size_t level, FILE *file);

/* The core whose fault stopped the run. */
unsigned backtrace_faulted_core(const aries_machine *machine);

/* Prints that core's calls, if they say more than the fault's message does. */
void backtrace_print_fault(aries_machine *machine, FILE *file);

#endif
