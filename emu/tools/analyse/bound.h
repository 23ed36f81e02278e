/* From the cycles of one iteration to the least that any schedule of its work could take, and the reasons. */
#ifndef EMU_TOOLS_ANALYSE_BOUND_H
#define EMU_TOOLS_ANALYSE_BOUND_H

#include "emu/tools/analyse/effects.h"

#include <glib.h>

typedef struct {
    const isa_packet *packet; /* NULL in a dead cycle */
    uint32_t address;
    uint32_t lines[PARTS];           /* 0 where the source is not known */
    const char *files[PARTS];        /* NULL for the file in hand */
    const char *result_names[PARTS]; /* the user's, or NULL */
} trace_cycle;

typedef struct {
    const trace_cycle *cycles;
    int count;
    bool repeats; /* it is a loop's, and not straight code */
} cycle_trace;

enum { LOAD_SHARED_PORT = ISA_UNIT_COUNT, LOAD_MEM_PORT, LOAD_MUL_PORT, LOADS, MOST_LINKS = 64 };

extern const char *const load_names[LOADS];

typedef struct {
    int cycle, part;
    unsigned place; /* by which its result reaches the next link */
} chain_link;

typedef struct {
    int loads[LOADS]; /* as written */
    int invariants;   /* instructions that give the same in every iteration, and so count for nothing below */

    unsigned busiest; /* a bit for each of the loads that set the next figure, after moving work between units */
    double work;

    double chain; /* cycles an iteration */
    int link_count;
    chain_link links[MOST_LINKS]; /* the first so many */

    double bound;
} loop_bound;

loop_bound bound_of(const cycle_trace *trace);

/* The most work on each unit that any set of them must share. `work` is by the set of units that could do it. */
double bound_of_shared_work(const int work[1 << ISA_UNIT_COUNT], unsigned *busiest);

/* Such as "ld_p on line 7". */
void bound_append_part(GString *text, const cycle_trace *trace, int cycle, int part);

/* Says why no instruction runs in the cycle. Appends nothing if one does. */
void bound_append_idleness(GString *text, const cycle_trace *trace, int cycle);

/* The loads and the chain, a line each. */
void bound_append_details(GString *text, const cycle_trace *trace, const loop_bound *bound);

/* One sentence. */
void bound_append_verdict(GString *text, const cycle_trace *trace, const loop_bound *bound);

#endif
