/*
 * Every field of the chip and of the BIOS's state is loaded from a saved state, or marked DERIVED. The fields are read
 * from this program's own debugging information, so a new one is noticed even if it takes the place of padding.
 */
#include "emu/state/fields.h"
#include "tests/fast/random.h"
#include "tests/support/suite.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { LOADS = 300 };

typedef struct {
    aries_chip chip;
    bios_state bios;
} guest_state;

static guest_state loaded;
static bool is_accounted_for[sizeof loaded];

static void account_for(state_walk *walk, const void *place, size_t size)
{
    (void)walk;
    uintptr_t at = (uintptr_t)place - (uintptr_t)&loaded;
    if (at < sizeof loaded)
        memset(is_accounted_for + at, true, size);
}

/* Each number is at one end of its range, so that every list is full and every optional part is there in some load. */
static void load_anything(state_walk *walk, const state_field *field)
{
    account_for(walk, field->items, field->count * field->item_size);
    uint64_t value = random_between(walk->context, 0, 1) ? field->most : field->least;
    if (!field->is_array)
        state_set_item(field, 0, value);
}

static Dwarf_Die type_of(Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    ck_assert(dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &attribute), &type) &&
              dwarf_peel_type(&type, &type) == 0);
    return type;
}

static size_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    ck_assert_int_eq(dwarf_aggregate_size(type, &size), 0);
    return size;
}

/* Checks what lies at `at` in `loaded`, and returns how many of its bytes are not padding. */
static size_t check_fields(Dwarf_Die type, size_t at, const char *name)
{
    size_t size = size_of(&type);
    while (dwarf_tag(&type) == DW_TAG_array_type)
        type = type_of(&type);
    if (dwarf_tag(&type) != DW_TAG_structure_type) {
        ck_assert_msg(!memchr(is_accounted_for + at, false, size),
                      "%s is neither saved nor marked DERIVED in emu/state", name + 1);
        return size;
    }
    size_t checked = 0;
    for (size_t item = at; item < at + size; item += size_of(&type)) {
        Dwarf_Die member;
        for (int end = dwarf_child(&type, &member); !end; end = dwarf_siblingof(&member, &member)) {
            Dwarf_Attribute attribute;
            Dwarf_Word offset = 0;
            char path[256];
            snprintf(path, sizeof path, "%s.%s", name, dwarf_diename(&member) ? dwarf_diename(&member) : "");
            ck_assert_msg(dwarf_formudata(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &offset) == 0,
                          "%s is a bit field, which cannot be saved", path + 1);
            checked += check_fields(type_of(&member), item + offset, path);
        }
    }
    return checked;
}

static Dwarf_Die find_type(Dwarf *dwarf, const char *name)
{
    Dwarf_Die source;
    Dwarf_Die entry = {0};
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &source, NULL) == 0;)
        for (int end = dwarf_child(&source, &entry); !end; end = dwarf_siblingof(&entry, &entry))
            if (dwarf_tag(&entry) == DW_TAG_typedef && strcmp(dwarf_diename(&entry), name) == 0)
                return type_of(&entry);
    ck_abort_msg("the test has no debugging information about %s", name);
    return entry;
}

START_TEST(no_byte_is_forgotten)
{
    random_source randomness = {1};
    for (int i = 0; i < LOADS; i++) {
        state_visit(&(state_walk){.visit = load_anything,
                                  .note_derived = account_for,
                                  .context = &randomness,
                                  .is_loading = true,
                                  .version = STATE_VERSION,
                                  .chip = &loaded.chip,
                                  .bios = &loaded.bios,
                                  .layout = &(bios_layout){0},
                                  .options = &(chip_options){0}});
    }
    int self = open("/proc/self/exe", O_RDONLY);
    Dwarf *dwarf = dwarf_begin(self, DWARF_C_READ);
    ck_assert_uint_gt(check_fields(find_type(dwarf, "guest_state"), 0, ""), sizeof loaded / 100 * 99);
    dwarf_end(dwarf);
    close(self);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("coverage of the state");
    tcase_add_test(suite_case(suite, "coverage"), no_byte_is_forgotten);
    return suite;
}
