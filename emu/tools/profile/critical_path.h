/*
 * The critical path: the chain of work, across cores and buses, that the machine as a whole was waiting for. It is
 * followed backwards in time. While a core is busy, the path stays on it. Where the core had to wait for another, the
 * path goes over to the one that ended the wait. Every cycle of the run is thus charged exactly once.
 */
#ifndef EMU_TOOLS_PROFILE_CRITICAL_PATH_H
#define EMU_TOOLS_PROFILE_CRITICAL_PATH_H

#include "emu/tools/profile/past.h"

/* A part of the path that stays on one core. Either all its spans are busy, or it counts as one wait. */
typedef struct {
    uint64_t start, end;
    const core_span *first; /* of the core's spans, the one in which it starts; or NULL for a wait */
    call_context *context;  /* of a wait; likewise the next */
    span_state state;
} path_leg;

typedef struct {
    size_t count, room;
    path_leg *all;
} leg_list;

/*
 * Adds the path from `end` back to `start` to `path`, latest first. Every core's spans have to reach `end`. `leader` is
 * the core that shows the pictures. False if there is no memory.
 */
bool critical_path_find(const recent_past *history, unsigned leader, uint64_t start, uint64_t end, leg_list *path);

/* A core that was busy nearly all that time, or else `otherwise`. */
unsigned critical_path_busy_core(const recent_past *history, uint64_t start, uint64_t end, unsigned otherwise);

#endif
