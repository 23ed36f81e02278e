/*
 * --worst. The run goes at full speed first, and only its frames' costs are noted. Runs repeat exactly, so a second one
 * can then go back and profile just the slowest pictures, and a usual picture near each.
 */
#ifndef EMU_TOOLS_PROFILE_WORST_H
#define EMU_TOOLS_PROFILE_WORST_H

#include "emu/session/rerun.h"
#include "emu/tools/profile/checkpoints.h"
#include "emu/tools/profile/findings.h"
#include "emu/tools/profile/pictures.h"

enum { WORST_MOST = 100 };

/* A function's own working cycles in one picture, and perhaps in a usual one. */
typedef struct {
    unsigned mpe;
    code_name place;
    uint64_t working, usual;
} function_work;

typedef struct {
    timed_picture picture;
    bool is_done;
    size_t function_count;
    function_work *functions;
    machine_limit limit;
    bottleneck_sentence verdict;
    char *page_data; /* or NULL */
} examined_picture;

typedef struct {
    const examined_picture *slow, *usual;
    size_t function_count;
    function_work *functions; /* the greatest excess first */
} worst_picture;

/* All zeros at first. */
typedef struct {
    rerun_start start;
    checkpoint_list checkpoints;
    program_runner again;
    size_t examined_count, count;
    examined_picture examined[2 * WORST_MOST]; /* in the run's order */
    worst_picture all[WORST_MOST];             /* slowest first */
} worst_search;

/*
 * After the first run. `slowest` gets the findings on the slowest picture, or on the whole run if it had none; they
 * last as long as the search. If it is interrupted, `all` has fewer than `wanted`.
 */
bool worst_examine(worst_search *search, const picture_list *pictures, size_t wanted, bool is_for_page,
                   profile_findings *slowest, aries_error *error);

void worst_free(worst_search *search);

static inline int64_t function_excess(const function_work *function)
{
    return (int64_t)(function->working - function->usual);
}

#endif
