#include "emu/tools/profile/findings.h"

#include <stdlib.h>

bool profile_find_all(profile_findings *findings, bool keeps_picture)
{
    run_profile *profile = findings->profile;
    aries_error error;
    if (!profile_finish(profile) || !bottleneck_find(profile, &findings->bottleneck))
        return false;
    findings->conflicts = conflicts_find(profile, &findings->conflict_count);
    return findings->conflicts && (!keeps_picture || aries_encode_png(profile->tracker.map.machine, &findings->picture,
                                                                      &findings->picture_size, &error));
}

void profile_free_findings(profile_findings *findings)
{
    profile_free(findings->profile);
    free(findings->bottleneck.shares);
    free(findings->conflicts);
    free(findings->picture);
    *findings = (profile_findings){0};
}
