#include "tests/fast/state_diff.h"

#include "emu/machine.h"
#include "emu/state.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <stdlib.h>

enum { QUICK_BYTES = 256 << 10, MOST_COPIED_BYTES = 512, MOST_PARTS = 512, MOST_ITEMS_SHOWN = 8 };

typedef struct {
    size_t count;
    state_part parts[MOST_PARTS];
    uint8_t copies[MOST_PARTS][MOST_COPIED_BYTES];
} part_list;

static void keep_part(void *context, const state_part *part)
{
    part_list *list = context;
    if (list->count == MOST_PARTS)
        ck_abort_msg("the state has too many parts");
    list->parts[list->count] = *part;
    if (part->size <= MOST_COPIED_BYTES)
        list->parts[list->count].bytes = memcpy(list->copies[list->count], part->bytes, part->size);
    list->count++;
}

#define KEEP_ARRAY(list, mpe, array) keep_part(list, &(state_part){mpe, #array, array, sizeof(array), sizeof *(array)})
#define KEEP(list, mpe, ...)                                                          \
    keep_part(list, &(state_part){mpe, #__VA_ARGS__, (const uint64_t[]){__VA_ARGS__}, \
                                  sizeof((const uint64_t[]){__VA_ARGS__}), sizeof(uint64_t)})

static void list_parts(aries_machine *machine, part_list *list)
{
    const aries_report *report = aries_get_report(machine);
    list->count = 0;
    KEEP(list, STATE_NO_MPE, report->cycles, report->frames, report->flips);
    for (int bus = 0; bus < ARIES_BUSES; bus++)
        KEEP(list, STATE_NO_MPE, report->buses[bus].busy, report->buses[bus].bytes);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const aries_core_report *reported = &report->cores[mpe];
        KEEP(list, mpe, reported->cycles, reported->working, reported->waiting, reported->packets,
             reported->instructions, reported->peak_frame_working);
    }
    KEEP_ARRAY(list, STATE_NO_MPE, machine->chip.main.mdmactl);
    KEEP_ARRAY(list, STATE_NO_MPE, machine->chip.other.odmactl);
    KEEP_ARRAY(list, STATE_NO_MPE, machine->chip.comm.commctl);
    state_visit(machine, keep_part, list);
}

/* Prints the name of item `index`: its own in a list, or else the array's and the index. */
static void print_name(const state_part *part, size_t index, FILE *out)
{
    const char *name = part->names;
    size_t commas = 0;
    int length = 0;
    for (int depth = 0; name[length]; length++) {
        depth += (name[length] == '(') - (name[length] == ')');
        if (name[length] != ',' || depth)
            continue;
        if (commas++ == index)
            break;
        name += length + 2;
        length = -1;
    }
    if (part->mpe != STATE_NO_MPE)
        fprintf(out, "MPE %d ", part->mpe);
    fprintf(out, "%.*s", length, name);
    if (!commas && part->size > part->item_size)
        fprintf(out, part->item_size == 1 ? "[0x%zx]" : "[%zu]", index);
}

/* An item that is no number shows as its first eight bytes. */
static uint64_t item_of(const state_part *part, size_t index)
{
    uint64_t value = 0;
    memcpy(&value, (const uint8_t *)part->bytes + index * part->item_size, dma_earlier(part->item_size, sizeof value));
    return value;
}

static void print_items(const state_part *expected, const state_part *found, FILE *out)
{
    size_t count = 0;
    for (size_t index = 0; index < expected->size / expected->item_size; index++) {
        uint64_t wanted = item_of(expected, index);
        uint64_t got = item_of(found, index);
        if (wanted == got || count++ >= MOST_ITEMS_SHOWN)
            continue;
        fputs("    ", out);
        print_name(expected, index, out);
        fprintf(out, " is 0x%" PRIx64 ", not 0x%" PRIx64 "\n", got, wanted);
    }
    if (count > MOST_ITEMS_SHOWN)
        fprintf(out, "    and %zu more there\n", count - MOST_ITEMS_SHOWN);
}

static bool part_differs(const state_part *expected, const state_part *found, diff_depth depth, FILE *out)
{
    size_t size = depth == DIFF_QUICK ? dma_earlier(expected->size, QUICK_BYTES) : expected->size;
    if (expected->size == found->size && memcmp(expected->bytes, found->bytes, size) == 0)
        return false;
    if (out && expected->size == found->size)
        print_items(expected, found, out);
    else if (out)
        fprintf(out, "    MPE %d %s has %zu bytes, not %zu\n", found->mpe, found->names, found->size, expected->size);
    return true;
}

static bool are_alike(const state_part *one, const state_part *other)
{
    return one->mpe == other->mpe && strcmp(one->names, other->names) == 0;
}

/* Where one list has parts that the other lacks, the count that says so has differed already, and they are skipped. */
static size_t parts_to_skip(const part_list *list, size_t from, const state_part *wanted)
{
    size_t at = from;
    while (at < list->count && !are_alike(&list->parts[at], wanted))
        at++;
    return at < list->count ? at - from : MOST_PARTS;
}

bool state_differs(aries_machine *expected, aries_machine *found, diff_depth depth, FILE *out)
{
    static part_list wanted;
    static part_list got;
    list_parts(expected, &wanted);
    list_parts(found, &got);
    bool differs = wanted.count != got.count;
    for (size_t i = 0, j = 0; i < wanted.count && j < got.count;) {
        size_t missing = parts_to_skip(&wanted, i, &got.parts[j]);
        size_t extra = parts_to_skip(&got, j, &wanted.parts[i]);
        differs |= missing || extra;
        if (!missing)
            differs |= part_differs(&wanted.parts[i++], &got.parts[j++], depth, out);
        else if (missing < extra)
            i++;
        else
            j++;
    }
    return differs;
}
