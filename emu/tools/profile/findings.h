/* A finished profile, with all that is worked out from it for the user. */
#ifndef EMU_TOOLS_PROFILE_FINDINGS_H
#define EMU_TOOLS_PROFILE_FINDINGS_H

#include "emu/tools/profile/bottleneck.h"
#include "emu/tools/profile/conflicts.h"

typedef struct {
    run_profile *profile; /* which has followed the critical path */
    machine_bottleneck bottleneck;
    size_t conflict_count;
    cache_conflict *conflicts;
    size_t picture_size;
    uint8_t *picture; /* the display at its end, as a PNG; or NULL */
} profile_findings;

/* Finishes `findings->profile`. False if memory ran out. */
bool profile_find_all(profile_findings *findings, bool keeps_picture);

/* With the profile. */
void profile_free_findings(profile_findings *findings);

#endif
