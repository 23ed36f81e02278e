/* Plain loops reach their figures, and keep their results. */
#include "tests/support/suite.h"
#include "tests/tools/optimised.h"

static const optimised_options ALL_PROMISES = {.scratch = "r0-r27", .is_disjoint = true};

/* The first five are in the manual. Cycles are those of the slowest path, except for straight code. */
static const struct {
    const char *path;
    double most_cycles;
} loops[] = {
    {"cases/naive/blend", 3},   {"cases/naive/palette", 3}, {"cases/naive/rotozoom", 2}, {"cases/naive/noise", 3},
    {"cases/naive/keyed", 4.5}, {"optimise/average", 3},    {"optimise/choose", 7},      {"optimise/clamp", 7.5},
    {"optimise/cross", 0},      {"optimise/dot", 3},        {"optimise/fade", 2},        {"optimise/fill", 1.25},
    {"optimise/filter", 3.5},   {"optimise/histogram", 4},  {"optimise/largest", 4.5},   {"optimise/reverse", 2},
    {"optimise/rows", 3 * 2},   {"optimise/search", 2.5},   {"optimise/smear", 4},       {"optimise/transform", 4},
};

enum { IN_THE_MANUAL = 5 };

static char *read_loop(const char *name)
{
    char *source = NULL;
    g_autofree char *path = g_strdup_printf("tests/data/%s.s", name);
    ck_assert(g_file_get_contents(path, &source, NULL, NULL));
    return source;
}

static double cycles_an_item(const char *source)
{
    return (double)(optimised_run(source, 64, false).cycles - optimised_run(source, 32, false).cycles) / 32;
}

START_TEST(a_loop_reaches_its_figure_with_the_same_results)
{
    g_autofree char *old = read_loop(loops[_i].path);
    g_autofree char *new = optimised(old, ALL_PROMISES);
    ck_assert_double_le(cycles_an_item(new), loops[_i].most_cycles);
    ck_assert_uint_lt(optimised_run(new, 64, false).cycles, optimised_run(old, 64, false).cycles);
    for (int count = 1; count <= (_i < IN_THE_MANUAL ? 10 : 4); count++)
        optimised_assert_same(old, new, count, count == 3);
}
END_TEST

/* The destination is one word past the source, so each iteration loads what the last has stored. */
START_TEST(without_promises_buffers_may_overlap_and_registers_are_kept)
{
    static const char caller[] =
        "routine: push v7,rz\n add #4,r0,r1\n jsr plain,nop\n st_v v0,result\n st_v v1,result + 16\n"
        " st_v v2,result + 32\n pop v7,rz\n nop\n rts nop\nplain:";
    g_autofree char *text = read_loop(loops[_i].path);
    g_autoptr(GString) old = g_string_new(text);
    ck_assert_uint_eq(g_string_replace(old, "routine:", caller, 0), 1);
    g_autofree char *new = optimised(old->str, (optimised_options){.label = "plain"});
    ck_assert_double_lt(cycles_an_item(new), cycles_an_item(old->str));
    for (int count = 1; count <= 5; count++)
        optimised_assert_same(old->str, new, count, false);
}
END_TEST

START_TEST(a_limit_on_bytes_gives_a_smaller_schedule_or_a_refusal)
{
    g_autofree char *old = read_loop("cases/naive/palette");
    optimised_options options = ALL_PROMISES;
    aries_error error;
    for (options.most_bytes = 100; options.most_bytes >= 40; options.most_bytes -= 30) {
        g_autofree char *new = optimised(old, options);
        g_autofree char *checked =
            g_strdup_printf("%send:\n.dc.b end - routine\n.ds.b %u - (end - routine)\n", new, options.most_bytes);
        ck_assert_double_lt(cycles_an_item(checked), 13);
        optimised_assert_same(old, new, 3, false);
    }
    options.most_bytes = 20;
    ck_assert_ptr_null(optimised_or_refused(old, options, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "test.s:4: no schedule fits"));
}
END_TEST

START_TEST(what_it_wrote_can_be_optimised_again)
{
    g_autofree char *old = read_loop(_i ? "cases/naive/palette" : "cases/naive/keyed");
    g_autofree char *once = optimised(old, (optimised_options){.scratch = "r0-r27"});
    g_autofree char *twice = optimised(once, ALL_PROMISES);
    ck_assert_ptr_eq(strstr(twice, "; aries optimise --"), g_strrstr(twice, "; aries optimise --"));
    ck_assert_double_le(cycles_an_item(twice), cycles_an_item(once));
    for (int count = 1; count <= 5; count++)
        optimised_assert_same(old, twice, count, false);
}
END_TEST

/* The library has the optimiser's own schedule for most of the rest. */
static const struct {
    const char *name, *figures;
} renderers[] = {
    {"plain", "before, 2 after"}, {"keyed", "before, 4 to 5 after"}, {"keyed_tinted_folded", "before, 6 to 7 after"}};

START_TEST(a_plain_renderer_takes_the_cycles_that_the_manual_gives)
{
    g_autofree char *name = g_strdup_printf("../../firmware/sprite/untuned/%s", renderers[_i].name);
    g_autofree char *label = g_strdup_printf("render_%s", renderers[_i].name);
    g_autofree char *old = read_loop(name);
    g_autofree char *new = optimised(old, (optimised_options){label, "v0-v5", .is_disjoint = true, .most_bytes = 256});
    ck_assert_msg(strstr(new, renderers[_i].figures), "%.600s", new);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("optimise loops");
    TCase *tests = suite_case(suite, "loops");
    tcase_add_loop_test(tests, a_loop_reaches_its_figure_with_the_same_results, 0, COUNT(loops));
    tcase_add_loop_test(tests, without_promises_buffers_may_overlap_and_registers_are_kept, 0, IN_THE_MANUAL);
    tcase_add_test(tests, a_limit_on_bytes_gives_a_smaller_schedule_or_a_refusal);
    tcase_add_loop_test(tests, what_it_wrote_can_be_optimised_again, 0, 2);
    tcase_add_loop_test(tests, a_plain_renderer_takes_the_cycles_that_the_manual_gives, 0, COUNT(renderers));
    return suite;
}
