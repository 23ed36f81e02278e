#include "emu/tools/compare/loop_pairs.h"

#include <stdlib.h>

/* Within what follows one label, on one core, each of these is tried in turn on the loops that are still single. */
typedef enum { BY_LABEL, BY_OFFSET_AND_CODE, BY_CODE, BY_OFFSET, BY_ORDER, CLUES } pairing_clue;

static int side_of(const loop_pair *single)
{
    return single->sides[BEFORE].head ? BEFORE : AFTER;
}

static const paired_loop *loop_of(const loop_pair *single)
{
    return &single->sides[side_of(single)];
}

/* Code with no name at all is one group. */
static int compare_groups(const paired_loop *one, const paired_loop *other)
{
    if (one->head->key.mpe != other->head->key.mpe)
        return one->head->key.mpe < other->head->key.mpe ? -1 : 1;
    size_t length = one->head->place.section ? strcspn(one->name.text, "+") : 0;
    size_t other_length = other->head->place.section ? strcspn(other->name.text, "+") : 0;
    if (length != other_length)
        return length < other_length ? -1 : 1;
    return strncmp(one->name.text, other->name.text, length);
}

/* By group, side and offset. Of two offsets, the one with more digits is the larger. */
static int compare_singles(const void *left, const void *right)
{
    const paired_loop *one = loop_of(left);
    const paired_loop *other = loop_of(right);
    int order = compare_groups(one, other);
    order = order ? order : side_of(left) - side_of(right);
    order = order ? order : (int)strlen(one->name.text) - (int)strlen(other->name.text);
    return order ? order : strcmp(one->name.text, other->name.text);
}

/* Sorts them, and adds together those with one name. Returns how many that leaves. */
static size_t merge_namesakes(loop_pair *singles, size_t count)
{
    qsort(singles, count, sizeof *singles, compare_singles);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!kept || compare_singles(&singles[kept - 1], &singles[i]) != 0) {
            singles[kept++] = singles[i];
            continue;
        }
        paired_loop *sum = &singles[kept - 1].sides[side_of(&singles[i])];
        sum->working += loop_of(&singles[i])->working;
        sum->iterations += loop_of(&singles[i])->iterations;
    }
    return kept;
}

static bool is_single(const loop_pair *pair, int side)
{
    return pair->sides[side].head && !pair->sides[BEFORE + AFTER - side].head;
}

static bool fits(pairing_clue clue, const paired_loop *before, const paired_loop *after)
{
    bool same_name = strcmp(before->name.text, after->name.text) == 0;
    bool same_code = memcmp(before->head->bits, after->head->bits, sizeof before->head->bits) == 0;
    switch (clue) {
    case BY_LABEL: return same_name && code_place_is_named(before->head->place);
    case BY_OFFSET_AND_CODE: return same_name && same_code;
    case BY_CODE: return same_code;
    case BY_OFFSET: return same_name;
    default: return true;
    }
}

/* AFTER's loop joins BEFORE's entry, and leaves its own empty. Order tells only if the sides have as many left. */
static void pair_group(loop_pair *first, loop_pair *end)
{
    for (pairing_clue clue = 0; clue < CLUES; clue++) {
        int surplus = 0;
        for (const loop_pair *pair = first; pair < end; pair++)
            surplus += is_single(pair, BEFORE) - is_single(pair, AFTER);
        for (loop_pair *before = first; before < end && (clue != BY_ORDER || !surplus); before++) {
            for (loop_pair *after = before; after < end && is_single(before, BEFORE); after++) {
                if (!is_single(after, AFTER) || !fits(clue, &before->sides[BEFORE], &after->sides[AFTER]))
                    continue;
                before->sides[AFTER] = after->sides[AFTER];
                after->sides[AFTER].head = NULL;
            }
        }
    }
}

loop_pair *loop_pairs_find(run_profile *const profiles[SIDES], size_t *count)
{
    loop_pair *pairs = calloc(profiles[BEFORE]->loops.count + profiles[AFTER]->loops.count + 1, sizeof *pairs);
    if (!pairs)
        return NULL;
    size_t singles = 0;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < profiles[side]->loops.count; i++) {
            const profiled_loop *loop = profiles[side]->loops.all[i];
            if (loop->whole_iterations)
                pairs[singles++].sides[side] =
                    (paired_loop){loop->head, code_site_name(loop->head), loops_own(loop), loop->iterations};
        }
    }
    singles = merge_namesakes(pairs, singles);
    for (size_t first = 0, end = 0; first < singles; first = end) {
        while (end < singles && compare_groups(loop_of(&pairs[first]), loop_of(&pairs[end])) == 0)
            end++;
        pair_group(pairs + first, pairs + end);
    }
    *count = 0;
    for (size_t i = 0; i < singles; i++)
        if (loop_of(&pairs[i])->head)
            pairs[(*count)++] = pairs[i];
    return pairs;
}
