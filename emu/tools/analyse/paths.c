#include "emu/tools/analyse/paths.h"

#include "isa/hazards.h"

#include <glib.h>

static const cycle_range NO_WAY = {INT_MAX / 2, INT_MIN / 2};

static cycle_range after(int cycles, cycle_range rest)
{
    return rest.most < 0 ? NO_WAY : (cycle_range){cycles + rest.least, cycles + rest.most};
}

/* `takes` may be NULL. It gets whether the longest way from each packet takes its jump. */
static cycle_range measure(const packet_jump *jumps, int first, int end, bool repeats, bool *takes)
{
    const cycle_range arrived = {0, 0};
    const cycle_range left = repeats ? NO_WAY : arrived;
    cycle_range *rest = g_new0(cycle_range, (size_t)(end - first + 1));
    rest[end - first] = left;
    for (int at = end - 1; at >= first; at--) {
        const packet_jump *jump = &jumps[at];
        int target = jump->kind == JUMP_CALL ? MIN(jump_last_packet(jumps, at) + 1, end) : jump->target;
        bool stays = jump->kind == JUMP_WITHIN || jump->kind == JUMP_CALL;
        cycle_range onward = stays && target > at && target < end ? rest[target - first]
                             : stays && target == first           ? arrived
                                                                  : left;
        cycle_range taken = jump->kind ? after(jump->kind == JUMP_HALT ? 1 : 1 + ISA_DELAY_SLOTS, onward) : NO_WAY;
        cycle_range passed = !jump->kind || jump->is_conditional ? after(1, rest[at + 1 - first]) : NO_WAY;
        rest[at - first] = (cycle_range){MIN(taken.least, passed.least), MAX(taken.most, passed.most)};
        if (takes)
            takes[at - first] = taken.most > passed.most;
    }
    cycle_range whole = rest[0].most < 0 ? arrived : rest[0];
    g_free(rest);
    return whole;
}

cycle_range paths_measure(const packet_jump *jumps, int first, int end, bool repeats)
{
    return measure(jumps, first, end, repeats, NULL);
}

int *paths_longest(const packet_jump *jumps, int first, int end, bool repeats, int *count)
{
    bool *takes = g_new0(bool, (size_t)(end - first));
    *count = measure(jumps, first, end, repeats, takes).most;
    int *packets = g_new0(int, (size_t)*count + 1);
    for (int cycle = 0, at = first; cycle < *count;) {
        packets[cycle++] = at;
        for (int slot = 1; takes[at - first] && slot <= ISA_DELAY_SLOTS && cycle < *count; slot++)
            packets[cycle++] = jumps[at].has_slots ? at + slot : -1;
        if (!takes[at - first])
            at++;
        else
            at = jumps[at].kind == JUMP_CALL ? jump_last_packet(jumps, at) + 1 : jumps[at].target;
    }
    g_free(takes);
    return packets;
}
