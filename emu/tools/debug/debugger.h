/* A debugging session, and moving it through time. Going back is loading an earlier state and running on from there. */
#ifndef EMU_TOOLS_DEBUG_DEBUGGER_H
#define EMU_TOOLS_DEBUG_DEBUGGER_H

#include "emu/session/runner.h"
#include "emu/tools/debug/breakpoints.h"

enum { DEBUGGER_MOST_MOMENTS = 48 };

typedef struct {
    uint64_t cycle, frame;
    uint8_t *state;
    size_t state_size;
    tracked_core cores[ARIES_CORES];
    local_origins origins;
} past_moment;

typedef struct {
    program_runner runner;
    trap_set traps;
    aries_error error; /* of the last command */
    bool has_quit;
    bool was_interrupted; /* by Ctrl-C, in the last command */
    unsigned mpe;         /* the chosen one */
    uint64_t last_stop, last_core_cycles[ARIES_CORES];
    uint64_t furthest_cycle; /* up to which the guest's output has been shown */
    size_t moment_count;
    past_moment *moments[DEBUGGER_MOST_MOMENTS]; /* oldest first, and sparser the older */
} debugger;

typedef enum { UNIT_PACKETS, UNIT_CYCLES, UNIT_FRAMES, UNIT_TRAPS } step_unit;

/* The runner is open. */
bool debugger_open(debugger *session);
void debugger_close(debugger *session);

/* Both stop early at a trap. Packets are the chosen core's, and count only at no more than `most_depth` calls. */
void debugger_go_on(debugger *session, step_unit unit, uint64_t count, size_t most_depth);

/* Returns false, with the error, if it cannot. It stops at the start of its history. */
bool debugger_go_back(debugger *session, step_unit unit, uint64_t count);

/* After a change to the guest, which running again would not repeat. */
void debugger_forget_past(debugger *session);

static inline code_map *debugger_map(debugger *session)
{
    return &session->traps.tracker.map;
}

static inline const mpe_core *debugger_core(const debugger *session)
{
    return &inspect_chip(session->runner.machine)->cores[session->mpe];
}

static inline uint64_t debugger_cycle(const debugger *session)
{
    return chip_cycle(inspect_chip(session->runner.machine));
}

#endif
