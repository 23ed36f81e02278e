#include "emu/tools/optimise/regions.h"

/* Longer straight code is cut up, since the search grows quickly with its length. */
enum { MOST_STRAIGHT_INSTRUCTIONS = 48 };

/* The last packet before which one of the forward branches among these is still skipping, or `first`. */
static int furthest_join(const source_routine *routine, int first, int at, int end)
{
    int furthest = first;
    for (int from = first; from < at; from++)
        if (routine->jumps[from].kind == JUMP_WITHIN && routine->jumps[from].target < end)
            furthest = MAX(furthest, routine->jumps[from].target);
    return furthest;
}

static int loop_end(const routine_facts *facts, int first)
{
    int end = routine_inner_loop_end(facts->routine, first);
    return end && !shape_of_loop(facts, first, end).obstacle ? end : 0;
}

static bool is_straight(const routine_facts *facts, int first, int end)
{
    const source_routine *routine = facts->routine;
    for (int at = first; at < end; at++) {
        const packet_jump *jump = &routine->jumps[at];
        bool skips = jump->kind == JUMP_WITHIN && jump->target > at && jump->target <= end;
        bool may_end =
            jump_last_packet(routine->jumps, at) == end - 1 && furthest_join(routine, first, at, end + 1) < end;
        if ((at > first && shape_is_entered(facts, at, first, at)) || (jump->kind && !skips && !may_end))
            return false;
    }
    return !jump_is_pending(routine->jumps, end);
}

static int straight_end(const routine_facts *facts, int first)
{
    const source_routine *routine = facts->routine;
    int end = first;
    while (end < routine->count && !shape_obstacle_in_packet(facts, end) &&
           shape_count_instructions(routine, first, end + 1) <= MOST_STRAIGHT_INSTRUCTIONS && end - first < MOST_OPS)
        end++;
    while (end > first && !is_straight(facts, first, end))
        end--;
    return end > first ? end : 0;
}

static void clear_region(void *item)
{
    routine_region *region = item;
    for (unsigned i = 0; i < region->versions->len; i++)
        g_array_unref(region_version_at(region, i)->code);
    g_array_unref(region->versions);
}

GArray *regions_find(const routine_facts *facts)
{
    const source_routine *routine = facts->routine;
    GArray *regions = g_array_new(FALSE, FALSE, sizeof(routine_region));
    g_array_set_clear_func(regions, clear_region);
    for (int first = 0; first < routine->count;) {
        routine_region region = {REGION_LOOP, first, loop_end(facts, first), .chosen = 0};
        if (!region.end)
            region = (routine_region){REGION_STRAIGHT, first, straight_end(facts, first), .chosen = 0};
        if (!region.end)
            region = (routine_region){REGION_FIXED, first, first + 1, .chosen = 0};
        while (region.end < routine->count && jump_is_pending(routine->jumps, region.end))
            region.end++;
        region_version written = {code_new(), 0,
                                  paths_measure(routine->jumps, first, region.end, region.kind == REGION_LOOP)};
        code_add_as_written(written.code, routine, first, region.end);
        region.versions = g_array_new(FALSE, FALSE, sizeof(region_version));
        g_array_append_val(region.versions, written);
        g_array_append_val(regions, region);
        first = region.end;
    }
    return regions;
}
