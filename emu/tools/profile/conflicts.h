/* A finished profile's evictions, added up by function. */
#ifndef EMU_TOOLS_PROFILE_CONFLICTS_H
#define EMU_TOOLS_PROFILE_CONFLICTS_H

#include "emu/tools/profile/profile.h"

typedef struct {
    unsigned mpe;
    dma_cache cache;
    const profiled_function *missed, *evicting; /* NULL for code that was fetched ahead, and never ran */
    uint64_t misses;
    const eviction_pair *example; /* the one with the most misses */
} cache_conflict;

/* By core, and then the most misses first. Returns NULL if there is no memory; otherwise the caller frees it. */
cache_conflict *conflicts_find(const run_profile *profile, size_t *count);

typedef struct {
    code_name missed, evicting;    /* the functions */
    code_name line, evicting_line; /* what the example's lines begin with */
} conflict_names;

conflict_names conflict_name(run_profile *profile, const cache_conflict *conflict);

extern const char *const conflict_cache_names[DMA_CACHES];

#endif
