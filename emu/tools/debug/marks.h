/* Breakpoints on the fast engine. It stops at any packet that may be a breakpoint's, and each is then looked at. */
#ifndef EMU_TOOLS_DEBUG_MARKS_H
#define EMU_TOOLS_DEBUG_MARKS_H

#include "emu/tools/debug/breakpoints.h"

typedef struct {
    trap_set *traps;            /* NULL if there is nothing to stop at */
    uint64_t seen[ARIES_CORES]; /* 1 plus the packets that each core had run when it was last seen to come to one */
} packet_marks;

/* For a run that nothing watches. The traps must not change before marks_end. */
void marks_begin(packet_marks *marks, trap_set *traps);

/* Each time that the machine has stopped. */
void marks_look(packet_marks *marks);

void marks_end(packet_marks *marks);

#endif
