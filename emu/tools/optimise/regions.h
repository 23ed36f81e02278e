/* Divides a routine into the stretches that are scheduled one at a time. Registers keep their meaning between them. */
#ifndef EMU_TOOLS_OPTIMISE_REGIONS_H
#define EMU_TOOLS_OPTIMISE_REGIONS_H

#include "emu/tools/optimise/code.h"

typedef enum {
    REGION_FIXED,    /* it stays as it was written */
    REGION_STRAIGHT, /* with forward branches inside it, and perhaps one other jump at its end */
    REGION_LOOP,     /* with forward branches and exits */
} region_kind;

/* One way to write a region. */
typedef struct {
    code_list *code;
    int copies; /* of a loop's body; 0 if it is as it was written */
    cycle_range cycles;
} region_version;

typedef struct {
    region_kind kind;
    int first, end;
    GArray *versions; /* of region_version, quickest first. The last is as it was written. */
    unsigned chosen;
    bool has_small_versions;
} routine_region;

/* Returns an array of routine_region, which frees their versions with itself. */
GArray *regions_find(const routine_facts *facts);

static inline const region_version *region_version_at(const routine_region *region, unsigned index)
{
    return &g_array_index(region->versions, region_version, index);
}

/* versions.c */

/* Finds the quickest version, and some that it passes on the way. */
void region_find_versions(routine_region *region, const routine_facts *facts, int64_t *effort);

/* Adds versions of a loop that overlap less, and so take fewer bytes. */
void region_find_small_versions(routine_region *region, const routine_facts *facts, int64_t *effort);

#endif
