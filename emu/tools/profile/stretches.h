/*
 * The paths that the fast engine's logs name, cut into stretches that the profiler can count whole. Calls, returns and
 * loops can begin or end only at a stretch's first packet. The others get their cycles, and the time at which they last
 * ran, only when somebody asks.
 */
#ifndef EMU_TOOLS_PROFILE_STRETCHES_H
#define EMU_TOOLS_PROFILE_STRETCHES_H

#include "emu/tools/profile/profile.h"

enum {
    STRETCHES_MOST_STEPS = 1 << 18, /* after which all paths are forgotten */
    STRETCH_TALLIES = 3,
};

/* A cycle of a path, on one core. */
typedef struct path_step {
    const logged_cycle *cycle; /* which the engine may have discarded, unless a log has just named the path */
    code_site *site;           /* NULL in a dead cycle */
    const uint32_t *origin_slot;
    uint32_t origin_entry; /* the site is right while that slot has this */
    bool has_load;
    struct path_stretch *stretch;
    struct path_step *next_at_site;
} path_step;

/* How often a stretch has run within one function, since its packets were last told. */
typedef struct {
    profiled_function *function; /* or NULL */
    uint64_t runs;
    cycle_counts *last_counts; /* of its last packet */
} stretch_tally;

/* Packets that follow one another in memory, and any dead cycles after them. Only a path's first may have no packet. */
typedef struct path_stretch {
    uint64_t edition;          /* of the core's code, for which the path's sites are right; in its first stretch only */
    const logged_cycle *path;  /* likewise in the first only */
    struct path_stretch *next; /* in the path, or NULL */
    code_site *first, *last;
    flow_jump jump; /* that it takes, if any */
    uint32_t last_pc;
    uint8_t cycles, loads, mpe;
    bool may_land;              /* it does not begin in a delay slot */
    bool ends_iteration;        /* only a path's last can */
    profiled_loop *const *loop; /* that its first packet heads */
    packet_arrival arrival;     /* of that, when the stretch was last counted whole; likewise the next */
    uint64_t frame;
    stretch_tally tallies[STRETCH_TALLIES]; /* the latest first */
    path_step *steps;
    struct path_stretch
        *other; /* a ring of the same path with other sites, since equal code may have several origins */
} path_stretch;

/* The first stretch is none. A stretch has at least one step, so there is always room to cut one. */
typedef struct known_paths {
    run_profile *profile;
    uint64_t editions[ARIES_CORES]; /* no two are ever the same */
    uint64_t last_edition;
    uint32_t stretch_count, step_count;
    path_stretch stretches[1 + STRETCHES_MOST_STEPS];
    path_step steps[STRETCHES_MOST_STEPS];
} known_paths;

/* To be freed with `free`. NULL if there is no memory. */
known_paths *stretches_create(run_profile *profile);

/* Gives every packet its cycles, and forgets all paths. */
void stretches_forget(known_paths *paths);

/* Code may have a new origin on these cores, which have a bit each. */
void stretches_doubt(known_paths *paths, unsigned cores);

path_stretch *stretches_search(known_paths *paths, logged_cycle *path, unsigned mpe);

/* The first stretch of a path, or NULL. Its note may be left from before it was forgotten, or from another profile. */
EVERY_CYCLE path_stretch *stretches_find(known_paths *paths, logged_cycle *path, unsigned mpe)
{
    path_stretch *first = (path_stretch *)((char *)paths->stretches + path->notes[mpe]);
    return RARELY(first->edition != paths->editions[mpe] || first->path != path) ? stretches_search(paths, path, mpe)
                                                                                 : first;
}

/* Lists the cycles of a path in order, and returns how many. */
size_t stretches_list_cycles(const logged_cycle *path, const logged_cycle *cycles[LOG_MOST_PATH_CYCLES]);

static inline flow_jump stretches_jump_of(const logged_cycle *cycle, code_site *site)
{
    return (flow_jump){cycle->packet->decoded.unit[ISA_ECU].operation, site, NULL, cycle->return_address};
}

/* For a path that was not found, and that has just run to its end. */
void stretches_learn(known_paths *paths, logged_cycle *path, unsigned mpe);

/* Makes the first tally that of `function`. */
void stretches_change_function(known_paths *paths, path_stretch *stretch, profiled_function *function);

/* Brings the site's `frame`, and its packet's `arrival`, up to date. */
void stretches_settle(const code_site *site);

/* Makes the site a landmark, which no stretch has but as its first. */
void stretches_mark(known_paths *paths, code_site *site);

#endif
