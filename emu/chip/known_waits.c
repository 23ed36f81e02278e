#include "emu/chip/known_waits.h"

#include <string.h>

void watch_drop_outer_loops(loop_watch *watch)
{
    uint32_t over = watch->count == WATCH_LOOPS;
    while (over < watch->count && !watch->loops[over].most)
        over++;
    watch->count -= over;
    for (uint32_t i = 0; i < watch->count; i++)
        watch->loops[i] = watch->loops[i + over];
}

bool watches_are_equal(const loop_watch *one, watch_time one_now, const loop_watch *other, watch_time other_now)
{
    bool equal = one->count == other->count;
    for (const watched_loop *a = one->loops, *b = other->loops; equal && a < one->loops + one->count; a++, b++) {
        watch_time in_a = watch_age(one, a, one_now);
        watch_time in_b = watch_age(other, b, other_now);
        equal = a->head == b->head && a->most == b->most && in_a.instructions == in_b.instructions &&
                in_a.working == in_b.working && a->has_inner_jump == b->has_inner_jump &&
                a->has_used_tags == b->has_used_tags;
    }
    return equal;
}

const known_wait *known_find(const known_waits *known, uint32_t head, uint32_t length)
{
    for (const known_wait *wait = known->waits; wait < known->waits + known->count; wait++)
        if (wait->head == head && length - wait->length + wait->slack <= 2 * wait->slack)
            return wait;
    return NULL;
}

const known_wait *known_newest(const known_waits *known, uint32_t head)
{
    for (uint32_t i = known->count; i--;)
        if (known->waits[i].head == head)
            return &known->waits[i];
    return NULL;
}

uint32_t known_longest(const known_waits *known, uint32_t head)
{
    uint32_t longest = 0;
    for (const known_wait *wait = known->waits; wait < known->waits + known->count; wait++)
        if (wait->head == head && wait->length + wait->slack > longest)
            longest = wait->length + wait->slack;
    return longest;
}

bool known_is_new(const known_waits *known, uint32_t head)
{
    bool is_new = !known_is_settled(known, head);
    for (const known_wait *wait = known->waits; is_new && wait < known->waits + known->count; wait++)
        is_new = known_slot(wait->head) != known_slot(head);
    return is_new;
}

void known_count_look(known_waits *known, uint32_t head)
{
    known->looks[known_slot(head)] += known_is_new(known, head);
}

static void remove_wait(known_waits *known, const known_wait *wait)
{
    size_t at = (size_t)(wait - known->waits);
    memmove(known->waits + at, known->waits + at + 1, (--known->count - at) * sizeof *known->waits);
}

void known_forget(known_waits *known, uint32_t head, uint32_t length)
{
    for (const known_wait *wait; (wait = known_find(known, head, length));)
        remove_wait(known, wait);
}

void known_add(known_waits *known, const known_wait *wait)
{
    known_forget(known, wait->head, wait->length);
    if (known->count == KNOWN_WAITS)
        remove_wait(known, known->waits);
    known->waits[known->count++] = *wait;
    known->looks[known_slot(wait->head)] = 0;
}
