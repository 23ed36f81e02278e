/* The figures that docs/sprites.md gives for the renderers. */
#include "tests/sprite/figures.h"
#include "tests/support/suite.h"

#include <string.h>

static const struct {
    const char *list, *name;
    double worst, opaque;
} expected[] = {
    {"renderers", "plain", 2, 2},
    {"renderers", "tinted", 8, 8},
    {"renderers", "tinted_folded", 4, 4},
    {"renderers", "keyed", 3.5, 3.5},
    {"renderers", "keyed_tinted", 11, 10},
    {"renderers", "keyed_tinted_folded", 11, 5},
    {"renderers", "keyed_translucent", 6, 6},
    {"renderers", "everything", 11, 11},
    {"renderers", "everything_folded", 7, 7},
    {"renderers", "bilinear", 10, 10},
    {"renderers", "bilinear_translucent", 19, 19},
    {"variants", "single", 5, 4},
    {"variants", "predicting", 5, 4},
    {"variants", "unrolled", 4.5, 3.5},
    {"variants", "over_background", 5, 4},
    {"variants", "everything_untuned", 41, 41},
};

static const json_t *entry_named(const json_t *list, const char *name)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(list, i), "name")), name) == 0)
            return json_array_get(list, i);
    ck_abort_msg("there are no figures for %s", name);
    return NULL;
}

static double number(const json_t *object, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(object, key)), "%s is missing", key);
    return json_number_value(json_object_get(object, key));
}

START_TEST(the_renderers_take_the_cycles_that_the_manual_gives)
{
    json_t *figures = figures_measure();
    for (int i = 0; i < COUNT(expected); i++) {
        const json_t *entry = entry_named(json_object_get(figures, expected[i].list), expected[i].name);
        ck_assert_msg(number(entry, "cycles_per_pixel") == expected[i].worst &&
                          number(entry, "cycles_per_opaque_pixel") == expected[i].opaque &&
                          number(entry, "bytes") <= 256,
                      "%s", json_dumps(entry, 0));
    }
    ck_assert_double_le(number(entry_named(json_object_get(figures, "shapes"), "line"), "bytes"), 256);
    const json_t *run = json_object_get(figures, "keyed_run");
    ck_assert_double_eq(number(run, "single"), 45);
    ck_assert_double_eq(number(run, "predicting"), 43);
    ck_assert_double_eq(number(run, "unrolled"), 38);
    ck_assert_double_eq(number(run, "tuned"), 35);
    json_decref(figures);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sprite figures");
    tcase_add_test(suite_case(suite, "figures"), the_renderers_take_the_cycles_that_the_manual_gives);
    return suite;
}
