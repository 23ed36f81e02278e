/* A case's budgets of working cycles. */
#ifndef EMU_TOOLS_GOLDEN_BUDGETS_H
#define EMU_TOOLS_GOLDEN_BUDGETS_H

#include "emu/tools/golden/trial.h"
#include "emu/tools/profile/profile.h"

typedef struct {
    uint64_t before, so_far;      /* working cycles at the start of the case, and at the last frame's end */
    uint64_t peak, busiest_frame; /* the most in one frame, and which frame of the case that was */
} budget_tally;

typedef struct {
    bool is_open;
    program_runner *runner;
    budget_tally tallies[ARIES_CORES + 1]; /* for each core, and then for all */
    run_profile *profile;                  /* if any budget is for a symbol */
} case_budgets;

/* At the start of the run. False if there is no memory. */
bool budgets_open(case_trial *trial, case_budgets *budgets);

/* At the end of what they cover. Does nothing a second time. */
void budgets_close(case_trial *trial, case_budgets *budgets);

#endif
