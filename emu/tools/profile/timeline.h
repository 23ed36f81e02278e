/* --timeline: a few iterations of one loop, a row for each cycle. */
#ifndef EMU_TOOLS_PROFILE_TIMELINE_H
#define EMU_TOOLS_PROFILE_TIMELINE_H

#include "emu/tools/profile/profile.h"

#include <stdio.h>

enum { TIMELINE_ITERATIONS = 3, TIMELINE_MOST_ROWS = 600 };

typedef struct {
    const code_site *site;
    aries_stall stall;
    bool starts_iteration;
    uint8_t dma[2]; /* the low bits of mdmactl and odmactl */
} timeline_row;

typedef struct {
    const code_site *head;
    size_t count, iterations; /* whole ones */
    size_t cold;              /* cycles lost to the instruction cache */
    uint64_t frame;           /* the call that it is in */
    timeline_row rows[TIMELINE_MOST_ROWS];
} timeline_take;

typedef struct {
    code_place place;
    timeline_take taking, best;
} loop_timeline;

/* As a profile_listener's `cycle`. */
void timeline_watch(loop_timeline *timeline, const core_flow *flow, aries_stall stall, bool is_new);

/* False if no core came to the place. */
bool timeline_print(const loop_timeline *timeline, code_map *map, FILE *file);

#endif
