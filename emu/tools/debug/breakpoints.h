/* Breakpoints and watchpoints. They stop a run at the end of the bus cycle, and change nothing in the guest. */
#ifndef EMU_TOOLS_DEBUG_BREAKPOINTS_H
#define EMU_TOOLS_DEBUG_BREAKPOINTS_H

#include "emu/tools/common/c_value.h"
#include "emu/tools/common/tracker.h"
#include "emu/tools/debug/stepping.h"

enum {
    TRAPS_MOST = 64,
    TRAP_MOST_BYTES = 4096,
    TRAP_MOST_PLACES = 64,
    TRAP_CONDITION_BYTES = 256,
    TRAP_ANY_MPE = -1,
};

typedef enum { TRAP_BREAK = 0, TRAP_WRITE = 1, TRAP_READ = 2, TRAP_ACCESS = TRAP_WRITE | TRAP_READ } trap_kind;

/* What a watchpoint knows if it was set on a C expression. */
typedef struct {
    c_value value; /* which has no type otherwise */
    char text[TRAP_CONDITION_BYTES];
    c_value before, now;        /* as numbers, where it is one */
    const c_function *function; /* whose frame it is in, or NULL */
    uint32_t entry_stack;       /* of that call */
} watched_value;

typedef struct {
    unsigned number;
    trap_kind kind;
    bool is_temporary, is_disabled;
    uint32_t hits_to_ignore;
    int mpe; /* that a breakpoint is for, or TRAP_ANY_MPE; whose address a watchpoint's is */
    size_t place_count;
    code_place places[TRAP_MOST_PLACES];  /* several if a line is in several functions or overlays */
    uint32_t address, size;               /* of a watchpoint, as a system address */
    char condition[TRAP_CONDITION_BYTES]; /* or empty */
    uint8_t memory[TRAP_MOST_BYTES];      /* what was last there, caches apart */
    uint64_t changed_at;                  /* the cycle in which DMA last changed that */
    watched_value watched;

    bool is_hit;
    unsigned hit_by; /* an MPE */
    aries_error account;
    aries_error complaint; /* about the condition, or empty */
} debug_trap;

/* Where a step that passes over a long call on the fast engine comes out. Deeper calls have lower stack pointers. */
typedef struct {
    bool is_set, is_reached;
    unsigned mpe;
    uint32_t pc, c_stack, sp;
} call_waypoint;

typedef struct {
    run_tracker tracker;
    bool is_armed;
    bool is_replaying; /* to go back, which ignores no hits */
    size_t count;
    unsigned last_number;
    debug_trap all[TRAPS_MOST];
    step_watch steps;
    call_waypoint waypoint;
    bool wants_stop;
    call_stack scratch;
} trap_set;

/* `traps` is all zeros. */
bool traps_open(trap_set *traps, aries_machine *machine);

/* Gives it a number. NULL if there are TRAPS_MOST already. */
debug_trap *traps_add(trap_set *traps, const debug_trap *wanted, aries_error *error);
void traps_remove(trap_set *traps, debug_trap *trap);

/* NULL if there is none. */
debug_trap *traps_find(trap_set *traps, unsigned long number);

bool traps_have_hit(const trap_set *traps);
void traps_forget_hits(trap_set *traps);

/* Before each run: looks afresh at the watched memory. */
void traps_prepare(trap_set *traps);

/* Whether a watchpoint is on, which takes the stepper. */
bool traps_need_watching(const trap_set *traps);

/* A core has come to a packet, which has yet to run. */
void traps_reach(trap_set *traps, unsigned mpe, const code_site *site);

#endif
