/* A profile's cycles by source line, for C that was compiled with -g, and for any code whose source was found. */
#ifndef EMU_TOOLS_PROFILE_LINES_H
#define EMU_TOOLS_PROFILE_LINES_H

#include "emu/tools/profile/profile.h"

#include <jansson.h>
#include <stdio.h>

/* Each is for one core, and gives nothing if that ran no such line. The table has the `top` dearest lines. */
void profile_lines_print_text(const run_profile *profile, unsigned mpe, size_t top, FILE *file);
void profile_lines_print_html(const run_profile *profile, unsigned mpe, FILE *file);
json_t *profile_lines_json(const run_profile *profile, unsigned mpe);

#endif
