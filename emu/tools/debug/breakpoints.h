/* Breakpoints and watchpoints. They stop a run at the end of the bus cycle, and change nothing in the guest. */
#ifndef EMU_TOOLS_DEBUG_BREAKPOINTS_H
#define EMU_TOOLS_DEBUG_BREAKPOINTS_H

#include "emu/tools/common/tracker.h"

enum { TRAPS_MOST = 64, TRAP_MOST_BYTES = 4096, TRAP_CONDITION_BYTES = 256, TRAP_ANY_MPE = -1 };

typedef enum { TRAP_BREAK = 0, TRAP_WRITE = 1, TRAP_READ = 2, TRAP_ACCESS = TRAP_WRITE | TRAP_READ } trap_kind;

typedef struct {
    unsigned number;
    trap_kind kind;
    bool is_temporary, is_disabled;
    uint32_t hits_to_ignore;
    int mpe;                /* that a breakpoint is for, or TRAP_ANY_MPE; whose address a watchpoint's is */
    code_place place;       /* of a breakpoint */
    uint32_t address, size; /* of a watchpoint, as a system address */
    char condition[TRAP_CONDITION_BYTES]; /* or empty */
    uint8_t memory[TRAP_MOST_BYTES];      /* what was last there, caches apart */
    uint64_t changed_at;                  /* the cycle in which DMA last changed that */

    bool is_hit;
    unsigned hit_by; /* an MPE */
    aries_error account;
    aries_error complaint; /* about the condition, or empty */
} debug_trap;

typedef struct {
    run_tracker tracker;
    bool is_armed;
    bool is_replaying; /* to go back, which ignores no hits */
    size_t count;
    unsigned last_number;
    debug_trap all[TRAPS_MOST];

    /* Stepping: the run stops once `mpe` has come to so many packets, at no more than that depth of calls. */
    unsigned mpe;
    uint64_t packets, packet_goal; /* the second is 0 for none */
    size_t most_depth;

    bool wants_stop;
} trap_set;

/* `traps` is all zeros. */
bool traps_open(trap_set *traps, aries_machine *machine);

/* NULL if there are TRAPS_MOST already. */
debug_trap *traps_add(trap_set *traps, trap_kind kind);
void traps_remove(trap_set *traps, debug_trap *trap);

/* Before each run: forgets the hits, and looks afresh at the watched memory. */
void traps_prepare(trap_set *traps);

#endif
