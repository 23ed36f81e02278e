/*
 * Infers the calls that are under way on a core that nobody has watched so far. It needs no symbols and no calling
 * convention: a word in rz, on either stack or in a register is taken for a return address if a call comes just before
 * that address, and the code of the function which it calls leads to where the core is. That also
 * finds the callers of assembly that never returns, which callers.h cannot, but it gives none of their registers.
 */
#ifndef EMU_TOOLS_COMMON_UNWIND_H
#define EMU_TOOLS_COMMON_UNWIND_H

#include "emu/tools/common/code_map.h"

enum { UNWIND_MOST_CALLS = 64 };

typedef struct {
    code_site *entry;
    code_site *from;         /* the call, or the jump from another section; NULL for the outermost */
    uint32_t return_address; /* 0 for such a jump */
} inferred_call;

/* Returns how many there are, innermost first. There is always one. */
size_t unwind_calls(code_map *map, unsigned mpe, uint32_t pc, inferred_call calls[UNWIND_MOST_CALLS]);

#endif
