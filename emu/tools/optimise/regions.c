#include "emu/tools/optimise/regions.h"

/* Longer straight code is cut up, since the search grows quickly with its length. */
enum { MOST_STRAIGHT_INSTRUCTIONS = 48, MOST_LOOP_INSTRUCTIONS = 96 };

/* Whether control can come to packet `at` by a jump from outside the packets from `first` to `end`. */
static bool is_entered(const routine_facts *facts, int at, int first, int end)
{
    const source_routine *routine = facts->routine;
    for (int from = 0; from < routine->count; from++)
        if (routine->jumps[from].kind == JUMP_WITHIN && routine->jumps[from].target == at &&
            (from < first || from >= end))
            return true;
    return facts->packets[at].is_entry;
}

/* Waiting for a device may be the purpose of a nop after a barrier, so that stays too. */
static const char *obstacle_in_packet(const routine_facts *facts, int at)
{
    const source_routine *routine = facts->routine;
    const packet_jump *jump = &routine->jumps[at];
    int busy = at;
    while (busy > 0 && packet_is_empty(&routine->packets[busy].packet) && !is_entered(facts, busy, 0, 0))
        busy--;
    if (facts->packets[busy].is_barrier)
        return routine->jumps[busy].kind == JUMP_CALL   ? "calls a routine"
               : routine->jumps[busy].kind == JUMP_HALT ? "halts"
                                                        : "uses a control register whose timing may matter";
    if (jump_is_pending(routine->jumps, at) && is_entered(facts, at, 0, 0))
        return "is both a delay slot and the target of a jump";
    if (jump_is_pending(routine->jumps, at) && jump->kind && !jump->has_slots)
        return "has a nop form in a delay slot";
    return NULL;
}

/* The last packet before which one of the forward branches among these is still skipping, or `first`. */
static int furthest_join(const source_routine *routine, int first, int at, int end)
{
    int furthest = first;
    for (int from = first; from < at; from++)
        if (routine->jumps[from].kind == JUMP_WITHIN && routine->jumps[from].target < end)
            furthest = MAX(furthest, routine->jumps[from].target);
    return furthest;
}

static int count_instructions(const source_routine *routine, int first, int end)
{
    int count = 0;
    for (int at = first; at < end; at++)
        count += routine->packets[at].packet.instruction_count;
    return count;
}

static const char *obstacle_in_jump(const source_routine *routine, int first, int end, int at)
{
    const packet_jump *jump = &routine->jumps[at];
    int last = jump_last_packet(routine->jumps, at);
    bool goes_back = jump->kind == JUMP_WITHIN && jump->target == first;
    if (!jump->kind || (jump->kind == JUMP_WITHIN && jump->target > at && jump->target < end))
        return NULL;
    if (jump->kind == JUMP_AWAY)
        return "leaves the routine";
    if (goes_back ? last != end - 1 : jump->kind == JUMP_WITHIN && jump->target > first && jump->target <= at)
        return "is a second jump back";
    if (furthest_join(routine, first, at, end) > last || (!goes_back && !jump->is_conditional))
        return "leaves the loop from inside a forward branch";
    return last >= end ? "jumps from the loop's delay slots" : NULL;
}

const char *regions_obstacle(const routine_facts *facts, int first, int end, int *at)
{
    const source_routine *routine = facts->routine;
    bool has_exit = false;
    *at = first;
    if (jump_is_pending(routine->jumps, first))
        return "is both a delay slot and the target of a jump";
    if (count_instructions(routine, first, end) > MOST_LOOP_INSTRUCTIONS)
        return "starts a loop of more than 96 instructions";
    for (; *at < end; ++*at) {
        const packet_jump *jump = &routine->jumps[*at];
        const char *obstacle = obstacle_in_packet(facts, *at);
        obstacle = obstacle ? obstacle : obstacle_in_jump(routine, first, end, *at);
        if (obstacle || (*at > first && is_entered(facts, *at, first, end)))
            return obstacle ? obstacle : "is jumped to from outside the loop";
        has_exit |= jump->is_conditional && !(jump->kind == JUMP_WITHIN && jump->target > *at && jump->target < end);
    }
    *at = first;
    return has_exit ? NULL : "starts a loop that never ends";
}

static int loop_end(const routine_facts *facts, int first)
{
    int at = 0;
    int end = routine_inner_loop_end(facts->routine, first);
    return end && !regions_obstacle(facts, first, end, &at) ? end : 0;
}

static bool is_straight(const routine_facts *facts, int first, int end)
{
    const source_routine *routine = facts->routine;
    for (int at = first; at < end; at++) {
        const packet_jump *jump = &routine->jumps[at];
        bool skips = jump->kind == JUMP_WITHIN && jump->target > at && jump->target <= end;
        bool may_end =
            jump_last_packet(routine->jumps, at) == end - 1 && furthest_join(routine, first, at, end + 1) < end;
        if ((at > first && is_entered(facts, at, first, at)) || (jump->kind && !skips && !may_end))
            return false;
    }
    return !jump_is_pending(routine->jumps, end);
}

static int straight_end(const routine_facts *facts, int first)
{
    const source_routine *routine = facts->routine;
    int end = first;
    while (end < routine->count && !obstacle_in_packet(facts, end) &&
           count_instructions(routine, first, end + 1) <= MOST_STRAIGHT_INSTRUCTIONS && end - first < MOST_OPS)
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
