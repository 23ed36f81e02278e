/*
 * How long the machine as a whole is busy: the time in which any core works or a long transfer runs. Cores that work
 * side by side count once. It is worked out from the counters, so it needs no observer and suits the fast engine.
 */
#ifndef EMU_TOOLS_COMPARE_PACE_H
#define EMU_TOOLS_COMPARE_PACE_H

#include "emu/aries.h"

enum { PACE_STEP_CYCLES = 1024 };

typedef struct {
    uint64_t cycles, busy, working[ARIES_CORES];
} pace_counts;

typedef struct {
    pace_counts counts; /* since pace_open */
    uint64_t first_cycle, first_working[ARIES_CORES], core_cycles[ARIES_CORES];
    uint64_t unsure;    /* the rest of the last busy step, which counts if the next is busy too */
    uint64_t history;   /* a bit for each recent step that was idle, the latest lowest */
    uint64_t rested_at; /* `counts.cycles`, when it was last resting; or 0 */
} pace_meter;

void pace_open(pace_meter *meter, aries_machine *machine);

/* Call it at least every PACE_STEP_CYCLES. */
void pace_step(pace_meter *meter, aries_machine *machine);

/* Whether the whole machine has lately been waiting. A short interrupt does not hide that. */
bool pace_is_resting(const pace_meter *meter);

static inline bool pace_is_idle(const pace_meter *meter)
{
    return meter->history & 1;
}

static inline uint64_t pace_all_working(const pace_counts *counts)
{
    return counts->working[0] + counts->working[1] + counts->working[2] + counts->working[3];
}

#endif
