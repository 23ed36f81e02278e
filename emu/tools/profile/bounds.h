/* The profiler's loops, as aries analyse would explain them. */
#ifndef EMU_TOOLS_PROFILE_BOUNDS_H
#define EMU_TOOLS_PROFILE_BOUNDS_H

#include "emu/tools/analyse/bound.h"
#include "emu/tools/profile/profile.h"

/* Lines in the file of `head` go without its name. */
trace_cycle bounds_cycle_of(const code_site *site, const code_site *head);

/* For the page: a row of the table of loops, under the loop's own. Nothing if the loop has calls or loops inside it. */
void bounds_print_row(const run_profile *profile, const profiled_loop *loop, int columns, FILE *file);

#endif
