/* What the critical path adds up to: its functions, and one verdict on what limits the machine. */
#ifndef EMU_TOOLS_PROFILE_BOTTLENECK_H
#define EMU_TOOLS_PROFILE_BOTTLENECK_H

#include "emu/tools/profile/profile.h"

/* The first three are the kinds of effort. */
typedef enum {
    LIMIT_COMPUTE = EFFORT_COMPUTE,
    LIMIT_DMA = EFFORT_DMA,
    LIMIT_CACHE = EFFORT_CACHE,
    LIMIT_MAIN_BUS,
    LIMIT_OTHER_BUS,
    LIMIT_COMM_BUS,
    LIMIT_VIDEO,
    LIMIT_TIMER,
    LIMIT_NOTHING,
    LIMITS,
} machine_limit;

extern const char *const bottleneck_limit_names[LIMITS];

/* A function with the BIOS calls that it makes, on all the cores that run it. */
typedef struct {
    const profiled_function *function; /* NULL if no core was ever busy */
    unsigned cores;                    /* a bit for each */
    uint64_t effort[EFFORT_KINDS];
} path_share;

typedef struct {
    machine_limit limit;
    path_share chief; /* the function that has most of the busiest cores' time, with all that it calls */
    uint64_t busy;    /* cycles of the path in which a core worked, or waited for its own DMA */
    double frames_a_picture, frames_until_ready; /* 0 if nothing flipped */
    double bus_loads[2];                         /* of the Main Bus and the Other Bus, while the path waited for each */
    size_t count;
    path_share *shares; /* the greatest first */
} machine_bottleneck;

/* For a finished profile that has followed the path. False if there is no memory. Free `shares`. */
bool bottleneck_find(const run_profile *profile, machine_bottleneck *found);

typedef struct {
    char text[640];
} bottleneck_sentence;

bottleneck_sentence bottleneck_verdict(const run_profile *profile, const machine_bottleneck *found);

/* Such as "MPE 3" or "MPEs 0, 1 and 2". */
code_name bottleneck_name_cores(unsigned cores);

#endif
