#include "tests/fast/state_diff.h"

#include "emu/machine/machine.h"
#include "emu/state/fields.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <stdlib.h>

enum { QUICK_BYTES = 256 << 10, MOST_PARTS = 16384, MOST_ITEMS_SHOWN = 8 };

/* A single number may be the walk's own, so it is copied. */
typedef struct {
    int mpe;
    state_field field;
    uint64_t number;
} state_part;

typedef struct {
    size_t count;
    state_part parts[MOST_PARTS];
} part_list;

static void keep_field(state_walk *walk, const state_field *field)
{
    part_list *list = walk->context;
    if (list->count == MOST_PARTS)
        ck_abort_msg("the state has too many parts");
    list->parts[list->count++] = (state_part){walk->mpe, *field, field->is_array ? 0 : state_item(field, 0)};
}

static void list_parts(aries_machine *machine, part_list *list)
{
    aries_report report = *aries_get_report(machine);
    state_walk *walk = (state_walk[]){state_walk_over(machine, keep_field, list)};
    list->count = 0;
    for (walk->mpe = 0; walk->mpe < ARIES_CORES; walk->mpe++) {
        aries_core_report *reported = &report.cores[walk->mpe];
        FIELDS(ANY(reported->cycles), ANY(reported->working), ANY(reported->packets));
    }
    walk->mpe = STATE_NO_MPE;
    for (int bus = 0; bus < ARIES_BUSES; bus++)
        FIELDS(ANY(report.buses[bus].busy));
    FIELDS(ALL(machine->chip.main.mdmactl), ALL(machine->chip.other.odmactl), ALL(machine->chip.comm.commctl));
    state_visit(walk);
}

static void print_items(const state_part *expected, const state_part *found, FILE *out)
{
    const state_field *field = &expected->field;
    size_t count = 0;
    for (size_t index = 0; index < field->count; index++) {
        uint64_t wanted = field->is_array ? state_item(field, index) : expected->number;
        uint64_t got = field->is_array ? state_item(&found->field, index) : found->number;
        if (wanted == got || count++ >= MOST_ITEMS_SHOWN)
            continue;
        fputs("    ", out);
        if (expected->mpe != STATE_NO_MPE)
            fprintf(out, "MPE %d ", expected->mpe);
        fputs(field->name, out);
        if (field->is_array)
            fprintf(out, field->item_size == 1 ? "[0x%zx]" : "[%zu]", index);
        fprintf(out, " is 0x%" PRIx64 ", not 0x%" PRIx64 "\n", got, wanted);
    }
    if (count > MOST_ITEMS_SHOWN)
        fprintf(out, "    and %zu more there\n", count - MOST_ITEMS_SHOWN);
}

static bool part_differs(const state_part *expected, const state_part *found, diff_depth depth, FILE *out)
{
    const state_field *field = &expected->field;
    size_t size = dma_earlier(field->count * field->item_size, depth == DIFF_QUICK ? QUICK_BYTES : SIZE_MAX);
    bool is_as_long = field->count == found->field.count;
    if (is_as_long &&
        (field->is_array ? memcmp(field->items, found->field.items, size) == 0 : expected->number == found->number))
        return false;
    if (out && is_as_long)
        print_items(expected, found, out);
    else if (out)
        fprintf(out, "    MPE %d %s has %zu items, not %zu\n", found->mpe, field->name, found->field.count,
                field->count);
    return true;
}

static bool are_alike(const state_part *one, const state_part *other)
{
    return one->mpe == other->mpe && one->field.name == other->field.name;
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
