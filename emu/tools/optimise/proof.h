/* Runs the old routine and the new on many seeded inputs, and compares all that the new has to leave the same. */
#ifndef EMU_TOOLS_OPTIMISE_PROOF_H
#define EMU_TOOLS_OPTIMISE_PROOF_H

#include "emu/tools/optimise/facts.h"

typedef struct {
    int inputs;  /* on which both were compared */
    int untried; /* the first packet of the old routine that none of them reached, or -1 */
} proof_summary;

/* Both have to end at the same address, so that the labels after them agree. The error names a line of the old. */
bool proof_run(const routine_facts *old, const source_routine *new, proof_summary *summary, aries_error *error);

#endif
