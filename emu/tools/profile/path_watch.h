/* Follows the critical path as a run goes on, a few frames behind it, and then forgets that part of the history. */
#ifndef EMU_TOOLS_PROFILE_PATH_WATCH_H
#define EMU_TOOLS_PROFILE_PATH_WATCH_H

#include "emu/tools/profile/critical_path.h"
#include "emu/tools/profile/overview.h"

typedef struct {
    recent_past history;
    run_overview *overview;                  /* or NULL */
    unsigned leader;                         /* the core that shows the pictures */
    uint64_t counted_to;                     /* the cycle up to which the path is known */
    uint64_t due;                            /* the cycle at which path_watch_advance is next needed */
    uint64_t flips_seen, flips_at_last_step; /* two steps ago, which is about `counted_to`, and one step ago */
    leg_list legs;                           /* room to work in */

    /* The path so far. Its busy cycles are also charged to the `critical` of their contexts. */
    uint64_t by_state[SPAN_STATES];
    double bus_busy[2]; /* of those for DMA, the cycles in which the Main Bus or the Other Bus was busy */
} path_watch;

/* `timeline_spans` is the size of the overview, or 0 for none. NULL if there is no memory. */
path_watch *path_watch_create(uint64_t now, uint64_t flips, unsigned leader, size_t timeline_spans);
void path_watch_free(path_watch *watch);

/* Every core's spans have to reach `now`. */
void path_watch_advance(path_watch *watch, uint64_t now, uint64_t flips, bool is_end);

#endif
