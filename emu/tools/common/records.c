#include "emu/tools/common/records.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

bool records_open(record_set *set, size_t key_size, size_t record_size)
{
    *set = (record_set){key_size, record_size, .spare = calloc(1, record_size)};
    return set->spare;
}

void records_close(record_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->all[i]);
    free(set->all);
    free(set->table);
    free(set->spare);
    *set = (record_set){0};
}

/* Where the record with that key is, or would go. */
static void **slot_of(const record_set *set, const void *key)
{
    size_t mask = 2 * set->room - 1;
    size_t at = XXH3_64bits(key, set->key_size) & mask;
    while (set->table[at] && memcmp(set->table[at], key, set->key_size) != 0)
        at = (at + 1) & mask;
    return &set->table[at];
}

void *records_find(const record_set *set, const void *key)
{
    return set->count ? *slot_of(set, key) : NULL;
}

static bool make_room(record_set *set)
{
    if (set->count < set->room)
        return true;
    size_t room = set->room ? 2 * set->room : 16;
    void **table = calloc(2 * room, sizeof *table);
    void **all = table ? realloc(set->all, room * sizeof *all) : NULL;
    free(all ? set->table : table);
    if (!all)
        return false;
    set->all = all;
    set->table = table;
    set->room = room;
    for (size_t i = 0; i < set->count; i++)
        *slot_of(set, all[i]) = all[i];
    return true;
}

void *records_find_or_add(record_set *set, const void *key)
{
    void *record = records_find(set, key);
    if (record)
        return record;
    record = make_room(set) ? calloc(1, set->record_size) : NULL;
    if (record)
        set->all[set->count++] = *slot_of(set, key) = record;
    set->has_failed |= !record;
    return memcpy(record ? record : set->spare, key, set->key_size);
}

void records_sort(record_set *set, record_order *compare)
{
    if (set->count)
        qsort(set->all, set->count, sizeof *set->all, compare);
}
