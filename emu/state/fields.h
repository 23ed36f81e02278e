/*
 * The guest's whole state, field by field, so that neither padding nor stale entries count. One list serves the hash,
 * saving, loading, and the tests that compare engines. Every field of the chip and the BIOS is in it, either to be
 * saved or marked DERIVED; tests/state/coverage_test.c fails for one that is neither.
 */
#ifndef EMU_STATE_FIELDS_H
#define EMU_STATE_FIELDS_H

#include "emu/machine/machine.h"

/* A new field goes under `walk->version >= N`, with a value for older states to start from. */
enum { STATE_VERSION = 2 };

enum { STATE_NO_MPE = -1 };

/* One number or an array of them. Unless it is a memory, `items` may not outlast the visit. */
typedef struct {
    const char *name;
    void *items;
    size_t count, item_size;
    uint64_t least, most;
    bool is_array;
    bool may_be_never; /* DMA_NEVER is allowed too */
} state_field;

typedef struct state_walk {
    /* When loading, it has to leave every item within its range, even if it fails. */
    void (*visit)(struct state_walk *walk, const state_field *field);
    void (*note_derived)(struct state_walk *walk, const void *place, size_t size); /* or NULL */
    void *context;
    bool is_loading; /* into a chip that is all zeros */
    unsigned version;
    aries_chip *chip;
    bios_state *bios;
    bios_layout *layout;
    chip_options *options;
    int mpe;          /* whose fields these are, or STATE_NO_MPE */
    const char *flaw; /* the first rule that a loaded state breaks, beyond its fields' ranges */
} state_walk;

/* For reading a machine's state, in the newest version. */
state_walk state_walk_over(const aries_machine *machine, void (*visit)(state_walk *, const state_field *),
                           void *context);

enum { STATE_TAG_BYTES = 4, STATE_SECTIONS = 11 };

typedef struct {
    char tag[STATE_TAG_BYTES + 1];
    int mpe;
    void (*visit)(state_walk *walk);
} state_section;

extern const state_section state_sections[STATE_SECTIONS];

/* Visits every section in order. Which fields there are depends only on the fields before them. */
void state_visit(state_walk *walk);

static inline uint64_t state_item(const state_field *field, size_t index)
{
    switch (field->item_size) {
    case 1: return ((const uint8_t *)field->items)[index];
    case 2: return ((const uint16_t *)field->items)[index];
    case 4: return ((const uint32_t *)field->items)[index];
    default: return ((const uint64_t *)field->items)[index];
    }
}

static inline void state_set_item(const state_field *field, size_t index, uint64_t value)
{
    switch (field->item_size) {
    case 1: ((uint8_t *)field->items)[index] = (uint8_t)value; break;
    case 2: ((uint16_t *)field->items)[index] = (uint16_t)value; break;
    case 4: ((uint32_t *)field->items)[index] = (uint32_t)value; break;
    default: ((uint64_t *)field->items)[index] = value;
    }
}

/* For this folder's own files. */

#define STATE_MOST(item) _Generic(item, bool : 1, default : UINT64_MAX >> (64 - 8 * sizeof(item)))
#define BETWEEN(item, low, high)                                 \
    {                                                            \
#item, &(item), 1, sizeof(item), low, high, false, false \
    }
#define UP_TO(item, high) BETWEEN(item, 0, high)
#define ANY(item) UP_TO(item, STATE_MOST(item))
#define ITEMS_UP_TO(array, count, high)                             \
    {                                                               \
#array, array, count, sizeof *(array), 0, high, true, false \
    }
#define ITEMS(array, count) ITEMS_UP_TO(array, count, STATE_MOST(*(array)))
#define ALL_UP_TO(array, high) ITEMS_UP_TO(array, sizeof(array) / sizeof *(array), high)
#define ALL(array) ALL_UP_TO(array, STATE_MOST(*(array)))

/* Times in bus cycles. One that has passed would have the chip catch up for as long as it lies back. */
enum { STATE_MOST_LAG = 1 << 20 };
#define STATE_FAR (UINT64_C(1) << 56)
#define TIME(item)                                                 \
    {                                                              \
#item, &(item), 1, sizeof(item), 0, STATE_FAR, false, true \
    }
#define DUE_FROM(item, earliest)                                          \
    {                                                                     \
#item, &(item), 1, sizeof(item), earliest, STATE_FAR, false, true \
    }
#define DUE(item) DUE_FROM(item, chip_cycle(walk->chip))
#define OVERDUE(item) DUE_FROM(item, chip_cycle(walk->chip) - dma_earlier(chip_cycle(walk->chip), STATE_MOST_LAG))

#define TIMING_PARAMETER(parameter, index)                                                                     \
    {                                                                                                          \
        (parameter)->name, timing_value(&walk->options->timing, index), 1, sizeof(uint32_t), (parameter)->low, \
            (parameter)->high, false, false                                                                    \
    }

#define FIELDS(...)                                            \
    state_visit_each(walk, (const state_field[]){__VA_ARGS__}, \
                     sizeof((state_field[]){__VA_ARGS__}) / sizeof(state_field))

/* Not saved: loading works it out from what is saved, or it means nothing between two runs. */
#define DERIVED(item) state_derived(walk, &(item), sizeof(item))
#define DERIVED_FROM(array, first) state_derived(walk, (array) + (first), sizeof(array) - (first) * sizeof *(array))

static inline void state_derived(state_walk *walk, const void *place, size_t size)
{
    if (walk->note_derived)
        walk->note_derived(walk, place, size);
}

void state_visit_each(state_walk *walk, const state_field *fields, size_t count);
void state_require(state_walk *walk, bool holds, const char *otherwise);
void state_visit_timing(state_walk *walk);
void state_visit_core(state_walk *walk);
void state_visit_waiting(state_walk *walk, mpe_core *core);
void state_visit_buses(state_walk *walk);

#endif
