/* One core's part of the fast engine: how far it has got, and how to bring it back to the rest of the chip. */
#ifndef EMU_FAST_ENGINE_LOOKAHEAD_H
#define EMU_FAST_ENGINE_LOOKAHEAD_H

#include "emu/fast/engine/catalogue.h"
#include "emu/fast/engine/fast.h"
#include "emu/fast/runtime/checkpoint.h"
#include "emu/fast/runtime/contention.h"
#include "emu/fast/runtime/parking.h"

typedef enum {
    RUNNER_EXACT,   /* the core is as the stepper would have it at `tick`, or has halted */
    RUNNER_AHEAD,   /* it has made a run that ends at `tick`, and that may yet be undone */
    RUNNER_HELD,    /* it stalls until `tick`, and those cycles have not been counted */
    RUNNER_MISSING, /* it is as it was before a cache miss, which ends at `tick` */
} runner_state;

typedef struct {
    uint64_t tick; /* of its next turn */
    runner_state state;
    mpe_core *core;
    fast_engine *engine;
    aries_chip *chip;
    mpe_stepper *stepper;
    core_decodings *stages;
    block_catalogue *catalogue;
    fast_statistics *statistics;
    const chip_observer *observer; /* or NULL */

    fast_exit *exit; /* that left the pipeline and the results in flight as they are, or NULL */
    bool must_step;
    bool is_watched_closely; /* the observer has to see the next cycle as it happens */
    uint8_t code_way;        /* of the instruction cache, for which the frame's keys hold */
    uint32_t waking;         /* the interrupts that it would take, while one run follows another */
    uint32_t reach;          /* cycles; it shrinks when runs are undone */
    uint64_t lockstep_until; /* a tick, before which DMA is likely to undo a run again */
    uint64_t held_from;
    run_contention contention;
    stall_list stalls;
    parking_sample sample;
    fast_frame frame;
    resident_blocks residents;
} fast_runner;

/* An exact core has been changed from outside, at the chip's present tick. */
void runner_resume(fast_runner *runner);

/* The same, if only its stall has changed. */
void runner_release(fast_runner *runner);

/* The core is the earliest thing in the chip. No run goes as far as tick `stop`. */
void runner_take_turn(fast_runner *runner, uint64_t stop);

/* Runs the cycle at the chip's present tick on the stepper. Returns whether the next has a packet to run. */
bool runner_step(fast_runner *runner);

/* Makes the core exact at the chip's present tick. */
void runner_settle(fast_runner *runner);

/* Settles the core if an interrupt or a new status has come in its past. */
void runner_review(fast_runner *runner);

static inline bool runner_needs_review(const fast_runner *runner)
{
    return (runner->core->intsrc & runner->frame.run.waking_interrupts) | runner->frame.run.words_read;
}

void runner_forget_code(fast_runner *runner);

/* blocks.c: saves a checkpoint and runs blocks for at most `limit` cycles. Returns how many. */
uint32_t runner_run_ahead(fast_runner *runner, uint32_t limit);

/* The same for cycles that were run before. */
uint32_t runner_run_again(fast_runner *runner, uint32_t limit);

/* After a run that has ended for want of a line of code. */
void runner_review_line(fast_runner *runner, const fast_exit *exit);

/* The packet at `pc` in the block of that exit has turned out to be of that kind. */
void runner_learn_site(fast_runner *runner, const fast_exit *exit, uint32_t pc, site_kind kind);

#endif
