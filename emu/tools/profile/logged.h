/* Turns the fast engine's logs into the counts and events that stepping those cycles would have given. */
#ifndef EMU_TOOLS_PROFILE_LOGGED_H
#define EMU_TOOLS_PROFILE_LOGGED_H

#include "emu/tools/profile/profile.h"

typedef struct log_reader log_reader;

/* To be freed with `free`. NULL if there is no memory. */
log_reader *logged_create(run_profile *profile);

void logged_read(log_reader *reader, const logged_run *run);

/* During that, the time of the cycle that is being read. */
core_moment logged_moment(const log_reader *reader);

/* Code may have a new origin on these cores, which have a bit each. */
void logged_forget_sites(log_reader *reader, unsigned cores);

#endif
