/* Breakpoints on the fast engine. It stops at any packet that may be a breakpoint's, and each is then looked at. */
#ifndef EMU_TOOLS_DEBUG_MARKS_H
#define EMU_TOOLS_DEBUG_MARKS_H

#include "emu/tools/debug/breakpoints.h"

typedef struct {
    trap_set *traps;               /* NULL if it is off */
    uint64_t packets[ARIES_CORES]; /* that each core had run when it was last looked at on a marked packet, plus 1 */
} packet_marks;

void marks_begin(packet_marks *marks, trap_set *traps, bool is_on);

/* Each time that the machine has stopped. */
void marks_look(packet_marks *marks);

void marks_end(packet_marks *marks);

#endif
