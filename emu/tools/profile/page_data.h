/* What the page's script draws, as JSON that can stand inside a script element. profile_page.js reads it. */
#ifndef EMU_TOOLS_PROFILE_PAGE_DATA_H
#define EMU_TOOLS_PROFILE_PAGE_DATA_H

#include "emu/tools/profile/outputs.h"

/* The size of each timeline, for a page with that many. */
size_t page_data_spans(size_t timelines);

/* One profile's call tree and timeline. The caller frees it. NULL if there is no memory. */
char *page_data_of_profile(const profile_findings *findings);

void page_data_print(const profile_results *results, FILE *file);

#endif
