/* From what a user names, a line, a function or a variable, to a breakpoint or a watchpoint that is ready to be added.
 */
#ifndef EMU_TOOLS_DEBUG_LOCATIONS_H
#define EMU_TOOLS_DEBUG_LOCATIONS_H

#include "emu/tools/debug/breakpoints.h"

/* The program's file that a name or a path means. It has lines. */
bool location_find_file(const code_map *map, const char *name, uint32_t *file, aries_error *error);

/* A line without code means the next one with some, and a function's first line means the start of its body. */
bool location_aim_at_line(code_map *map, uint32_t file, uint32_t line, debug_trap *trap, aries_error *error);

/* The start of the body of each C function with that name, in one file or in C_ANY_FILE. False if there is none. */
bool location_aim_at_function(code_map *map, const char *name, uint32_t file, debug_trap *trap);

bool location_aim_at_place(const code_map *map, code_place place, debug_trap *trap, aries_error *error);

/* An address as the frame's core sees it. */
bool location_aim_at_memory(const stack_frame *frame, code_place place, uint32_t size, debug_trap *trap,
                            aries_error *error);

/* `text` is the expression that gave the value. The stack is that of its core. */
bool location_aim_at_value(const call_stack *stack, const stack_frame *frame, const c_value *value, const char *text,
                           debug_trap *trap, aries_error *error);

/* Checks the names in it where it will be worked out: at a breakpoint, or else in `frame`. Empty removes it. */
bool location_set_condition(const stack_frame *frame, debug_trap *trap, const char *condition, aries_error *error);

#endif
