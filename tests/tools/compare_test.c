/* aries compare, on the sprite library's keyed loops and on programs that show nothing. */
#include "tests/tools/profiled.h"

#include <stdlib.h>

static void assemble_scene(const char *path, const char *loop, const char *flaw)
{
    cli_result made = ARIES("as", cli_in_project("tests/tools/keyed_scene.s"), "-D", loop, "-D", flaw, "-o", path);
    ck_assert_msg(made.status == 0, "%s", made.err.text);
}

static json_int_t gain_in(const json_t *object)
{
    const json_t *working = json_object_get(object, "working");
    return cli_integer(working, "before") - cli_integer(working, "after");
}

START_TEST(each_keyed_loop_gains_on_the_last_with_the_same_pictures)
{
    static const char *const loops[] = {"KEYED_LOOP=1", "KEYED_LOOP=2", "KEYED_LOOP=3"};
    assemble_scene("before.cof", loops[_i], "FLAW=0");
    assemble_scene("after.cof", loops[_i + 1], "FLAW=0");
    cli_result run = ARIES("compare", "before.cof", "after.cof", "--frames", "4", "--json", "-");
    json_t *verdict = profiled_json(run);
    ck_assert(json_is_true(json_object_get(verdict, "identical")));
    ck_assert(json_is_true(json_object_get(verdict, "gain_holds")));
    ck_assert_int_eq(cli_integer(verdict, "pictures"), 3);
    ck_assert_int_gt(gain_in(cli_core(verdict, 1)), 0);
    ck_assert_int_ne(gain_in(profiled_entry(verdict, "loops", 1, "sprite%keyed_loop")), 0);
    ASSERT_MENTIONS(run.err, "Pictures are identical");
}
END_TEST

START_TEST(one_pixel_of_one_picture_fails_it)
{
    assemble_scene("before.cof", "KEYED_LOOP=1", "FLAW=0");
    assemble_scene("after.cof", "KEYED_LOOP=3", "FLAW=1");
    cli_result run = ARIES("compare", "before.cof", "after.cof", "--frames", "5");
    ck_assert_int_eq(run.status, 1);
    ASSERT_MENTIONS(run.out, "Pictures differ: 1 of 4. The first is flip 3, main channel: 1 pixel differs");
    ASSERT_MENTIONS(run.out, "(60, 45)");
}
END_TEST

/* The fast one shows a picture in every frame, and the slow one in every second. */
START_TEST(a_faster_program_lines_up_and_is_charged_for_the_same_pictures)
{
    static const char *const limits[][2] = {{"--frames", "6"}, {"--cycles", "6000000"}};
    char *slow = strdup(cli_in_project("docs/fade/slow.s"));
    cli_result run =
        ARIES("compare", slow, cli_in_project("docs/fade/fast.s"), limits[_i][0], limits[_i][1], "--json", "-");
    free(slow);
    json_t *verdict = profiled_json(run);
    json_t *frames = json_object_get(verdict, "frames");
    ck_assert_int_lt(cli_integer(frames, "after"), cli_integer(frames, "before"));
    json_t *rows = json_object_get(profiled_entry(verdict, "loops", 3, "row"), "turns");
    ck_assert_int_eq(cli_integer(rows, "before") / 240, cli_integer(verdict, "pictures"));
    ck_assert_int_lt(cli_integer(rows, "after") - cli_integer(rows, "before"), 24);
}
END_TEST

START_TEST(only_a_slower_after_fails_it)
{
    static const struct {
        const char *after, *conclusion;
        int status;
    } cases[] = {
        {"cases/loops/delay_slots-100.cof", "AFTER is faster", 0},
        {"cases/loops/dead_cycles-100.cof", "AFTER takes as many", 0},
        {"cases/loops/not_taken-100.cof", "AFTER is slower", 1},
    };
    cli_result run = ARIES("compare", "--bare", "--registers=none", "cases/loops/dead_cycles-100.cof", cases[_i].after);
    ck_assert_int_eq(run.status, cases[_i].status);
    ASSERT_MENTIONS(run.out, cases[_i].conclusion);
    ASSERT_MENTIONS(run.out, "Neither program showed a picture");
}
END_TEST

/* The first keeps its code, and the second only its turn among those that are left. */
START_TEST(loops_without_labels_are_paired_though_they_move)
{
#define LOOP(turns, body, head) "st_s #" #turns ",rc0\n" body "\n dec rc0\n bra c0ne,start + " #head ",nop\n"
    cli_write_text("before.s", "start:\n" LOOP(5, "add #1,r1", 4) LOOP(7, "add #1,r2", 16) "halt\n nop\n nop");
    cli_write_text("after.s", "start: nop\n" LOOP(6, "add #1,r3", 6) LOOP(4, "add #1,r1", 18) "halt\n nop\n nop");
    cli_result run = ARIES("compare", "--bare", "before.s", "after.s", "--json", "-");
    json_t *loops = json_object_get(profiled_json(run), "loops");
    static const int turns[][2] = {{5, 4}, {7, 6}};
    ck_assert_uint_eq(json_array_size(loops), 2);
    for (size_t i = 0; i < 2; i++) {
        json_t *pair = json_object_get(json_array_get(loops, i), "turns");
        ck_assert_int_eq(cli_integer(pair, "before"), turns[i][0]);
        ck_assert_int_eq(cli_integer(pair, "after"), turns[i][1]);
    }
    ASSERT_MENTIONS(run.err, ", was start+$4\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compare");
    TCase *tests = cli_case(suite, "compare");
    tcase_add_loop_test(tests, each_keyed_loop_gains_on_the_last_with_the_same_pictures, 0, 2);
    tcase_add_test(tests, one_pixel_of_one_picture_fails_it);
    tcase_add_loop_test(tests, a_faster_program_lines_up_and_is_charged_for_the_same_pictures, 0, 2);
    tcase_add_loop_test(tests, only_a_slower_after_fails_it, 0, 3);
    tcase_add_test(tests, loops_without_labels_are_paired_though_they_move);
    return suite;
}
