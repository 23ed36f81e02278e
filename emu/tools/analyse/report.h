/* What aries analyse says of a routine: of each of its innermost loops, or of the whole if it has none. */
#ifndef EMU_TOOLS_ANALYSE_REPORT_H
#define EMU_TOOLS_ANALYSE_REPORT_H

#include "emu/tools/analyse/routine.h"

#include <jansson.h>

/* Appends the text, and returns the same facts as JSON. */
json_t *analysis_report(const source_routine *routine, GString *text);

/* Such as "4" or "4 to 5", for a range that is shared among so many iterations. */
void analysis_append_range(GString *text, cycle_range range, int iterations);

#endif
