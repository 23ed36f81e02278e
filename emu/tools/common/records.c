#include "emu/tools/common/records.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

bool records_open(record_set *set, record_order *compare_keys, size_t key_size, size_t record_size)
{
    *set = (record_set){compare_keys, key_size, record_size, .spare = calloc(1, record_size)};
    return set->spare;
}

void records_close(record_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        tdelete(set->all[i], &set->tree, set->compare_keys);
        free(set->all[i]);
    }
    free(set->all);
    free(set->spare);
    *set = (record_set){0};
}

void *records_find(const record_set *set, const void *key)
{
    void **found = tfind(key, &set->tree, set->compare_keys);
    return found ? *found : NULL;
}

static bool make_room(record_set *set)
{
    if (set->count < set->room)
        return true;
    void **larger = realloc(set->all, (2 * set->room + 1) * sizeof *larger);
    if (larger) {
        set->all = larger;
        set->room = 2 * set->room + 1;
    }
    return larger;
}

void *records_find_or_add(record_set *set, const void *key)
{
    void *record = records_find(set, key);
    if (record)
        return record;
    record = make_room(set) ? calloc(1, set->record_size) : NULL;
    if (record && tsearch(memcpy(record, key, set->key_size), &set->tree, set->compare_keys))
        return set->all[set->count++] = record;
    free(record);
    set->has_failed = true;
    return memcpy(set->spare, key, set->key_size);
}

void records_sort(record_set *set, record_order *compare)
{
    if (set->count)
        qsort(set->all, set->count, sizeof *set->all, compare);
}
