/* A case's budgets of working cycles. */
#ifndef EMU_APP_TEST_BUDGETS_H
#define EMU_APP_TEST_BUDGETS_H

#include "emu/app/test/trial.h"
#include "emu/tools/profile.h"

typedef struct {
    bool is_open;
    uint64_t working_before[ARIES_CORES];
    run_profile *profile; /* if any budget is for a symbol */
} case_budgets;

/* At the start of the run. False if there is no memory. */
bool budgets_open(case_trial *trial, case_budgets *budgets);

/* At the end of what they cover. Does nothing a second time. */
void budgets_close(case_trial *trial, case_budgets *budgets);

#endif
