/*
 * A debugging session, which the prompt and the Debug Adapter Protocol both drive. It prints nothing: a move leaves a
 * record of the stop, and the calls on each core's stack are records too.
 */
#ifndef EMU_TOOLS_DEBUG_DEBUGGER_H
#define EMU_TOOLS_DEBUG_DEBUGGER_H

#include "emu/tools/common/source_text.h"
#include "emu/tools/debug/breakpoints.h"
#include "emu/tools/debug/moments.h"

typedef enum { UNIT_PACKETS, UNIT_CYCLES, UNIT_FRAMES, UNIT_LINES, UNIT_TRAPS } step_unit;

typedef enum { STEP_INTO, STEP_OVER, STEP_OUT /* of the chosen frame */ } step_reach;

/* Packets and lines are the chosen core's. Going forwards, any motion stops early at a trap. */
typedef struct {
    step_unit unit;
    step_reach reach;
    uint32_t count;
    bool is_backward;
} debug_motion;

typedef enum { STOP_STEP, STOP_TRAP, STOP_PAUSE, STOP_HISTORY_START, STOP_FAULT, STOP_END } stop_reason;

/* The traps that were hit say so themselves. */
typedef struct {
    stop_reason reason;
    int64_t cycles, core_cycles[ARIES_CORES]; /* since the stop before */
    const c_function *returned_from;          /* by a step out, or NULL */
} debug_stop;

/* What a front end does while the guest runs. Any function may be NULL. */
typedef struct {
    void *context;
    aries_writer *write;                /* takes the guest's output in place of the console */
    bool (*wants_pause)(void *context); /* is asked between frames */
} debug_front_end;

/* The game's window, if there is one. */
typedef struct {
    void *context;
    void (*take_pads)(void *context, pad_state pads[PAD_SLOTS]);
    bool (*show_frame)(void *context); /* false to pause */
} debug_display;

typedef struct {
    program_runner runner;
    trap_set traps;
    moment_list history;
    source_texts sources;
    debug_front_end front_end;
    debug_display display;
    aries_error error; /* of the last command */
    bool has_quit;
    bool was_interrupted; /* by Ctrl-C or the front end, in the last command */
    bool is_watching;     /* every cycle, on the stepper */
    unsigned mpe;         /* the chosen core */
    size_t level;         /* the chosen frame of its stack */
    debug_stop stop;
    uint64_t last_stop, last_core_cycles[ARIES_CORES];
    uint64_t furthest_cycle; /* up to which the guest's output has been shown */
    bool knows_stack[ARIES_CORES];
    call_stack stacks[ARIES_CORES];

    /* The prompt's own. */
    bool steps_by_lines, has_chosen_mode;
    uint32_t listed_file, listed_line; /* where `list` goes on; the line is 0 after a stop */
} debugger;

/* The runner is open. */
bool debugger_open(debugger *session);
void debugger_close(debugger *session);

/* Returns false with the error. */
bool debugger_can_move(debugger *session, debug_motion motion);

/* Likewise. Otherwise it records the stop, and chooses the core that caused it. */
bool debugger_move(debugger *session, debug_motion motion);

/* Once a stop has been shown: forgets the hits, and deletes the temporary breakpoints among them. */
void debugger_clear_hits(debugger *session);

/* After a change to the guest, which running again would not repeat. */
void debugger_forget_past(debugger *session);

/* Good until the next move or change. If the core has never run, it has no frames, but frames[0] says where it is. */
const call_stack *debugger_stack(debugger *session, unsigned mpe);

static inline const stack_frame *debugger_frame(debugger *session)
{
    return &debugger_stack(session, session->mpe)->frames[session->level];
}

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
