/*
 * Runs one program on the stepper and on three rivals: the fast engine, its interpreter, and a machine that keeps
 * changing engine. Each rival stops at random cycles of its own, close together and far apart, and is compared there.
 */
#ifndef TESTS_FAST_LOCKSTEP_H
#define TESTS_FAST_LOCKSTEP_H

#include "emu/aries.h"

#include <stdio.h>

typedef enum { RIVAL_FAST, RIVAL_INTERPRET, RIVAL_CHANGING, RIVALS } lockstep_rival;

typedef struct {
    uint64_t seed, cycles;
    unsigned rivals; /* a bit for each */
    void (*load)(const void *context, aries_machine *machine);
    const void *context;

    /* For the test of this file: called for each rival as it passes `spoil_cycle`. */
    void (*spoil)(aries_machine *machine);
    uint64_t spoil_cycle;
} lockstep_plan;

/* On a mismatch, finds the first cycle at which a stop shows one, describes it on `out`, and returns false. */
bool lockstep_agrees(const lockstep_plan *plan, FILE *out);

/* As --engine takes it, or "changing". */
const char *lockstep_rival_name(lockstep_rival rival);

#endif
