/*
 * An iteration is known to have been waiting only at its end, and may have passed through several functions. This keeps
 * the last few visits to functions, so that each can be charged its part. Times are in working cycles.
 */
#ifndef EMU_TOOLS_PROFILE_VISITS_H
#define EMU_TOOLS_PROFILE_VISITS_H

#include <stddef.h>
#include <stdint.h>

enum { VISITS_KEPT = 16 };

typedef struct {
    uint64_t *waiting, *context_waiting; /* the function's account, and that of its place in the call tree or NULL */
    uint64_t cycles;
} function_visit;

typedef struct {
    uint64_t began; /* the visit that is under way */
    size_t next, count;
    function_visit ring[VISITS_KEPT];
} visit_log;

/* The visit under way ends, and another begins. */
static inline void visits_end(visit_log *log, uint64_t now, uint64_t *waiting, uint64_t *context_waiting)
{
    function_visit *visit = &log->ring[log->next++ % VISITS_KEPT];
    visit->waiting = waiting;
    visit->context_waiting = context_waiting;
    visit->cycles = now > log->began ? now - log->began : 0;
    log->count += log->count < VISITS_KEPT;
    log->began = now;
}

/* Charges the earlier visits their parts of the last `waited` cycles, and returns the rest. */
static inline uint64_t visits_share(visit_log *log, uint64_t now, uint64_t waited)
{
    while (log->count && log->began > now - waited) {
        function_visit *visit = &log->ring[(log->next - 1) % VISITS_KEPT];
        uint64_t part = log->began - (now - waited);
        part = part < visit->cycles ? part : visit->cycles;
        *visit->waiting += part;
        if (visit->context_waiting)
            *visit->context_waiting += part;
        visit->cycles -= part;
        log->began -= part;
        now -= part;
        waited -= part;
        log->next -= !visit->cycles;
        log->count -= !visit->cycles;
    }
    return waited;
}

#endif
