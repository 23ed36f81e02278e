/* Two programs run side by side, with their pictures paired by flip, so that a faster one still lines up. */
#ifndef EMU_APP_PROFILE_COMPARISON_H
#define EMU_APP_PROFILE_COMPARISON_H

#include "emu/app/runner.h"
#include "emu/tools/picture.h"
#include "emu/tools/profile.h"

enum { BEFORE, AFTER, SIDES };

typedef struct {
    program_runner runners[SIDES];
    run_profile *profiles[SIDES]; /* or NULL; the run finishes them */
    bool has_counted[SIDES], lacked_memory;
    uint64_t working[SIDES][ARIES_CORES], frames[SIDES];
    uint64_t pictures, differing;
    aries_error first_difference;
} run_comparison;

/* Both runners are open. BEFORE's limits say how far to go, and AFTER goes as far as it needs to keep up. */
void comparison_run(run_comparison *comparison);

uint64_t comparison_working(const run_comparison *comparison, int side);

#endif
