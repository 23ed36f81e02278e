/* aries optimise: from a routine to the whole source with that routine rescheduled, and checked. */
#ifndef EMU_TOOLS_OPTIMISE_OPTIMISER_H
#define EMU_TOOLS_OPTIMISE_OPTIMISER_H

#include "emu/tools/optimise/facts.h"

typedef struct {
    const asm_source *input; /* that the routine was assembled from */
    const source_routine *routine;
    caller_promises promises;
    uint32_t most_bytes; /* 0 for no limit */
} optimiser_job;

/* Appends the new source, and a few lines on what was gained. A failure names the line that is in the way. */
bool optimiser_run(const optimiser_job *job, GString *source, GString *summary, aries_error *error);

/* options.c */

/* Reads a list such as "r0-r11,v4,r29". */
bool optimiser_read_registers(const char *text, place_set *registers);

/* The promises and the limit, as options. */
void optimiser_append_options(const optimiser_job *job, GString *text);

#endif
