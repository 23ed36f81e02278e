#include "emu/tools/optimise/shape.h"

enum { MOST_LOOP_INSTRUCTIONS = 96 };

bool shape_is_entered(const routine_facts *facts, int at, int first, int end)
{
    const source_routine *routine = facts->routine;
    for (int from = 0; from < routine->count; from++)
        if (routine->jumps[from].kind == JUMP_WITHIN && routine->jumps[from].target == at &&
            (from < first || from >= end))
            return true;
    return facts->packets[at].is_entry;
}

/* Waiting for a device may be the purpose of a nop after a barrier, so that stays too. */
const char *shape_obstacle_in_packet(const routine_facts *facts, int at)
{
    const source_routine *routine = facts->routine;
    const packet_jump *jump = &routine->jumps[at];
    int busy = at;
    while (busy > 0 && packet_is_empty(&routine->packets[busy].packet) && !shape_is_entered(facts, busy, 0, 0))
        busy--;
    if (facts->packets[busy].is_barrier)
        return routine->jumps[busy].kind == JUMP_CALL   ? "calls a routine"
               : routine->jumps[busy].kind == JUMP_HALT ? "halts"
                                                        : "uses a control register whose timing may matter";
    if (jump_is_pending(routine->jumps, at) && shape_is_entered(facts, at, 0, 0))
        return "is both a delay slot and the target of a jump";
    if (jump_is_pending(routine->jumps, at) && jump->kind && !jump->has_slots)
        return "has a nop form in a delay slot";
    return NULL;
}

int shape_count_instructions(const source_routine *routine, int first, int end)
{
    int count = 0;
    for (int at = first; at < end; at++)
        count += routine->packets[at].packet.instruction_count;
    return count;
}

static bool leads_to(const source_routine *routine, int from, int to)
{
    int next[MOST_SUCCESSORS];
    for (int i = facts_successors(routine, from, next); i-- > 0;)
        if (next[i] == to)
            return true;
    return false;
}

/* Whether the packets from `first` to `end` can be reached only from the one before, and always leave the loop. */
static bool only_leaves(const routine_facts *facts, const loop_shape *shape, int first, int end)
{
    const source_routine *routine = facts->routine;
    for (int at = first; at < end; at++) {
        int next[MOST_SUCCESSORS];
        for (int i = facts_successors(routine, at, next); i-- > 0;)
            if (next[i] >= shape->first && next[i] < shape->end && (next[i] < first || next[i] >= end))
                return false;
        if (shape_is_entered(facts, at, first, end))
            return false;
    }
    return !jump_is_pending(routine->jumps, first) && !jump_is_pending(routine->jumps, end);
}

/* A branch over code that always leaves, as in `bra ne,next` and `rts`, is an exit when it is not taken. */
static void find_asides(const routine_facts *facts, loop_shape *shape)
{
    const packet_jump *jumps = facts->routine->jumps;
    for (int at = shape->first; at < shape->end; at++) {
        int first = jump_last_packet(jumps, at) + 1;
        int end = jumps[at].target;
        bool is_aside = jumps[at].kind == JUMP_WITHIN && jumps[at].is_conditional && first < end && end < shape->end &&
                        only_leaves(facts, shape, first, end);
        for (int aside = first; is_aside && aside < end; aside++)
            shape->is_aside[aside - shape->first] = true;
    }
}

static void find_entry(const routine_facts *facts, loop_shape *shape)
{
    if (shape_is_entered(facts, shape->first, shape->first, shape->end) ||
        leads_to(facts->routine, shape->first - 1, shape->first))
        return;
    for (int at = shape->end - 1; at > shape->first; at--)
        if (shape_is_entered(facts, at, shape->first, shape->end))
            shape->entry = at;
}

bool shape_skips(const loop_shape *shape, const source_routine *routine, int at)
{
    const packet_jump *jump = &routine->jumps[at];
    return jump->kind == JUMP_WITHIN && jump->target > at && jump->target < shape->end && !shape_is_aside(shape, at) &&
           !shape_is_aside(shape, jump_last_packet(routine->jumps, at) + 1);
}

/* Whether a branch before packet `at` can pass over packet `last`. */
static bool is_skipped(const loop_shape *shape, const source_routine *routine, int at, int last)
{
    for (int from = shape->first; from < at; from++)
        if (shape_skips(shape, routine, from) && routine->jumps[from].target > last)
            return true;
    return false;
}

static const char *obstacle_in_jump(const loop_shape *shape, const source_routine *routine, int at)
{
    const packet_jump *jump = &routine->jumps[at];
    int last = jump_last_packet(routine->jumps, at);
    bool goes_back = jump->kind == JUMP_WITHIN && jump->target == shape->first;
    if (!jump->kind || shape_skips(shape, routine, at))
        return NULL;
    if (jump->kind == JUMP_AWAY)
        return "leaves the routine";
    if (goes_back ? last != shape->end - 1
                  : jump->kind == JUMP_WITHIN && jump->target > shape->first && jump->target <= at)
        return "is a second jump back";
    if (is_skipped(shape, routine, at, last) || (!goes_back && !jump->is_conditional))
        return "leaves the loop from inside a forward branch";
    return last >= shape->end ? "jumps from the loop's delay slots" : NULL;
}

static const char *obstacle_at(const routine_facts *facts, const loop_shape *shape, int at)
{
    if (at == shape->entry ? is_skipped(shape, facts->routine, at, at)
                           : shape_is_entered(facts, at, shape->first, shape->end))
        return "is jumped to from outside the loop";
    const char *obstacle = shape_obstacle_in_packet(facts, at);
    return obstacle ? obstacle : obstacle_in_jump(shape, facts->routine, at);
}

loop_shape shape_of_loop(const routine_facts *facts, int first, int end)
{
    const source_routine *routine = facts->routine;
    loop_shape shape = {first, end, first, .obstacle_at = first};
    if (end - first > MOST_LOOP_PACKETS || shape_count_instructions(routine, first, end) > MOST_LOOP_INSTRUCTIONS) {
        shape.obstacle = "starts a loop that is too long";
        return shape;
    }
    find_asides(facts, &shape);
    find_entry(facts, &shape);
    bool has_exit = false;
    for (int at = first; at < end && !shape.obstacle; at++) {
        shape.obstacle = shape_is_aside(&shape, at) ? NULL : obstacle_at(facts, &shape, at);
        shape.obstacle_at = shape.obstacle ? at : first;
        has_exit |=
            routine->jumps[at].is_conditional && !shape_is_aside(&shape, at) && !shape_skips(&shape, routine, at);
    }
    shape.obstacle = shape.obstacle || has_exit ? shape.obstacle : "starts a loop that never ends";
    return shape;
}
