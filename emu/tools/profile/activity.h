/* What a program that has not ended is doing: a game that waits for the next field is alive, and a hung one is not. */
#ifndef EMU_TOOLS_PROFILE_ACTIVITY_H
#define EMU_TOOLS_PROFILE_ACTIVITY_H

#include "emu/tools/profile/profile.h"

/* For how many frames to profile it. */
enum { ACTIVITY_FRAMES = 3 };

/* The core on which the program starts. It is for a machine that has yet to run. */
unsigned activity_first_core(const aries_machine *machine);

/* Whether that core did little else than wait for something that never came. The profile is finished. */
bool activity_is_stuck(const run_profile *profile, unsigned mpe);

#endif
