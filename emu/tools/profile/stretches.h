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
    HOST_LINE = 64,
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

/*
 * Packets that follow one another in memory, and any dead cycles after them. Only a path's first may have no packet.
 * What is needed each time that it runs fills two lines of the host's cache.
 */
typedef struct path_stretch {
    _Alignas(
        HOST_LINE) uint64_t edition; /* of the core's code, for which the sites are right; in a path's first only */
    struct path_stretch *next;       /* in the path, or NULL */
    code_site *first, *last;
    code_site *jump_from; /* of the jump that it takes, if any; likewise `return_address` */
    uint64_t frame;       /* in which it was last counted whole */
    uint32_t path;        /* its number in the log, in the first only */
    uint32_t return_address;
    uint16_t bytes; /* from its first packet to its last */
    uint8_t cycles, loads;
    uint8_t jump;           /* an isa_operation */
    bool may_land;          /* it does not begin in a delay slot */
    bool ends_iteration;    /* only a path's last can */
    packet_arrival arrival; /* of its first packet, when it was last counted whole */
    stretch_tally tallies[STRETCH_TALLIES];
    path_step *steps;
    uint32_t other; /* the index of the next in a ring of the same path, since equal code may have several origins */
    uint8_t mpe;
} path_stretch;

/* The first stretch is none. A stretch has at least one step, so there is always room to cut one. */
typedef struct known_paths {
    run_profile *profile;
    uint64_t editions[ARIES_CORES]; /* no two are ever the same */
    uint64_t last_edition;
    uint32_t stretch_count, step_count;
    path_stretch *stretches; /* at a line of the host's cache, within `room` */
    path_step steps[STRETCHES_MOST_STEPS];
    char room[(2 + STRETCHES_MOST_STEPS) * sizeof(path_stretch)];
} known_paths;

/* To be freed with `free`. NULL if there is no memory. */
known_paths *stretches_create(run_profile *profile);

/* Gives every packet its cycles, and forgets all paths. */
void stretches_forget(known_paths *paths);

/* Code may have a new origin on these cores, which have a bit each. */
void stretches_doubt(known_paths *paths, unsigned cores);

path_stretch *stretches_search(known_paths *paths, const run_log *log, uint32_t path, unsigned mpe);

/* It may be left from before the path was forgotten, or from another profile. */
EVERY_CYCLE path_stretch *stretches_noted(const known_paths *paths, const run_log *log, uint32_t path, unsigned mpe)
{
    return (path_stretch *)((char *)paths->stretches + log_cycle_of(log, path)->notes[mpe]);
}

/* The first stretch of the path with that number, or NULL. */
EVERY_CYCLE path_stretch *stretches_find(known_paths *paths, const run_log *log, uint32_t path, unsigned mpe)
{
    path_stretch *first = stretches_noted(paths, log, path, mpe);
    bool is_right = first->edition == paths->editions[mpe] && first->path == path;
    return RARELY(!is_right) ? stretches_search(paths, log, path, mpe) : first;
}

/* Lists the cycles of a path in order, and returns how many. */
size_t stretches_list_cycles(const logged_cycle *path, const logged_cycle *cycles[LOG_MOST_PATH_CYCLES]);

/* For a path that was not found, and that has just run to its end. */
void stretches_learn(known_paths *paths, const run_log *log, uint32_t path, unsigned mpe);

stretch_tally *stretches_other_tally(known_paths *paths, path_stretch *stretch, profiled_function *function);

EVERY_CYCLE stretch_tally *stretches_tally(known_paths *paths, path_stretch *stretch, profiled_function *function)
{
    stretch_tally *tally = stretch->tallies + (stretch->tallies->function != function);
    return RARELY(tally->function != function) ? stretches_other_tally(paths, stretch, function) : tally;
}

/* Brings the site's `frame`, and its packet's `arrival`, up to date. */
void stretches_settle(const code_site *site);

/* Makes the site a landmark, which no stretch has but as its first. */
void stretches_mark(known_paths *paths, code_site *site);

#endif
