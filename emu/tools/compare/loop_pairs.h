/* Which loop of one program is which of the other. A change moves addresses and offsets, so those alone cannot say. */
#ifndef EMU_TOOLS_COMPARE_LOOP_PAIRS_H
#define EMU_TOOLS_COMPARE_LOOP_PAIRS_H

#include "emu/tools/compare/alignment.h"
#include "emu/tools/profile/profile.h"

/* All of one core's loops that have one name. */
typedef struct {
    const code_site *head; /* NULL if this side lacks it */
    code_name name;
    uint64_t working, iterations;
} paired_loop;

typedef struct {
    paired_loop sides[SIDES];
} loop_pair;

/* The profiles are finished. The caller frees the result, which is NULL if there is no memory. */
loop_pair *loop_pairs_find(run_profile *const profiles[SIDES], size_t *count);

#endif
