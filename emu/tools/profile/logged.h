/* Turns the fast engine's logs into the counts and events that stepping those cycles would have given. */
#ifndef EMU_TOOLS_PROFILE_LOGGED_H
#define EMU_TOOLS_PROFILE_LOGGED_H

#include "emu/tools/profile/profile.h"

void logged_read(run_profile *profile, const logged_run *run);

#endif
