/* The ways through a run of packets, and the cycles that they take. */
#ifndef EMU_TOOLS_ANALYSE_PATHS_H
#define EMU_TOOLS_ANALYSE_PATHS_H

#include <stdbool.h>

typedef enum {
    JUMP_NONE,
    JUMP_WITHIN, /* to `target` */
    JUMP_CALL,
    JUMP_RETURN,
    JUMP_HALT,
    JUMP_AWAY, /* to other code, or through a register */
} jump_kind;

/* What one packet does to the flow. */
typedef struct {
    jump_kind kind;
    bool is_conditional, has_slots;
    int target;
} packet_jump;

/* The last packet that runs before the jump of packet `at` takes effect. */
static inline int jump_last_packet(const packet_jump *jumps, int at)
{
    return jumps[at].has_slots ? at + 2 : at;
}

/* Whether a jump is still on its way when packet `at` begins. */
static inline bool jump_is_pending(const packet_jump *jumps, int at)
{
    return (at >= 1 && jumps[at - 1].has_slots) || (at >= 2 && jumps[at - 2].has_slots);
}

typedef struct {
    int least, most; /* 0 if there is no such way */
} cycle_range;

/*
 * The ways from `first` that leave the packets before `end`; or, with `repeats`, those that come back to `first`.
 * Calls count for their jump alone.
 */
cycle_range paths_measure(const packet_jump *jumps, int first, int end, bool repeats);

/* The packet that runs in each cycle of the longest of them, or -1 in a dead cycle. The caller frees that. */
int *paths_longest(const packet_jump *jumps, int first, int end, bool repeats, int *count);

#endif
