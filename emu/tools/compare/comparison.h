/* Two programs at one timing: whether all that they did agrees, and which is the faster. */
#ifndef EMU_TOOLS_COMPARE_COMPARISON_H
#define EMU_TOOLS_COMPARE_COMPARISON_H

#include "emu/tools/compare/leftovers.h"
#include "emu/tools/compare/speed.h"

typedef enum {
    SUBJECT_ENDING,
    SUBJECT_PICTURES,
    SUBJECT_OUTPUT,
    SUBJECT_SOUND,
    SUBJECT_MEMORY,
    SUBJECT_REGISTERS,
    SUBJECT_SAVES,
    SUBJECTS,
} compared_subject;

extern const char *const subject_names[SUBJECTS];

typedef enum {
    AGREEMENT_SAME,
    AGREEMENT_DIFFERS,
    AGREEMENT_UNPROVEN, /* too little could be compared */
    AGREEMENT_FAULT,
    AGREEMENT_INTERRUPTED,
    AGREEMENT_BROKEN, /* the host lacked memory or room */
} run_agreement;

typedef struct {
    rerun_start starts[SIDES];
    leftover_rules leftovers;
    bool ignores[SUBJECTS];
    uint64_t frames; /* BEFORE's limit */
} comparison_plan;

typedef struct {
    run_agreement agreement;
    compared_subject differs_in;
    aries_error reason; /* the first difference, or whatever else stood in the way */
    bool compared[SUBJECTS];
    uint64_t pictures, differing, frames[SIDES];
    speed_verdict speed; /* without a gain unless they agree */
} run_comparison;

/* `after` is the runner that writes the user's files, or NULL for a hidden run. BEFORE is always hidden. */
void comparison_run(const comparison_plan *plan, timing_end end, program_runner *after, run_comparison *result);

#endif
