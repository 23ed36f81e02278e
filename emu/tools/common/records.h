/* A set of records that stay where they are, found by a key at their start, which has no padding. */
#ifndef EMU_TOOLS_COMMON_RECORDS_H
#define EMU_TOOLS_COMMON_RECORDS_H

#include <stdbool.h>
#include <stddef.h>

typedef int record_order(const void *one, const void *other);

typedef struct {
    size_t key_size, record_size;
    size_t count, room;
    void **all;      /* in the order made, until sorted */
    void **table;    /* hashed, with twice the room */
    void *spare;     /* stands in for records that there was no memory for */
    bool has_failed; /* to make one */
} record_set;

bool records_open(record_set *set, size_t key_size, size_t record_size);
void records_close(record_set *set);

/* Returns NULL if there is none. */
void *records_find(const record_set *set, const void *key);

/* A new record is zeros after its key. Never NULL. */
void *records_find_or_add(record_set *set, const void *key);

/* `compare` gets pointers to entries of `all`. */
void records_sort(record_set *set, record_order *compare);

#endif
