/* Holding a case to its cycles, its sound, its output and the way that it ends. */
#include "tests/golden/fixture.h"

#include <string.h>

static void write_budget(const char *subject, json_int_t most)
{
    char suite[200];
    snprintf(suite, sizeof suite, "[sum]\nprogram = sum.s\nbare = yes\nmpe = 1\nmax_cycles%s = %lld\n", subject, most);
    cli_write_text("suite.ini", suite);
}

/* The loop takes 4 cycles a turn and 2 for the last. The function adds 1 before it and 3 to return. */
static void write_sum(const char *extra)
{
    char source[300];
    snprintf(source, sizeof source,
             "start: jsr total,nop\n halt\n nop\n nop\n"
             "total: st_s #100,rc0\nturn: { add #3,r0\n dec rc0 }\n %s\n bra c0ne,turn,nop\n rts nop\n",
             extra);
    cli_write_text("sum.s", source);
}

static const struct {
    const char *subject, *message;
    json_int_t cycles; /* 0 for the core's, from the report */
} budgets[] = {
    {".mpe1", "max_cycles.mpe1: MPE 1 worked for ", 0},
    {"", "max_cycles.all: the cores worked for ", 0},
    {".total", "max_cycles.total: total worked for 502 cycles, 100 over the budget of 402", 402},
    {".turn", "max_cycles.turn: turn worked for 498 cycles, 100 over the budget of 398", 398},
};

START_TEST(one_more_cycle_in_a_loop_is_caught_with_its_place)
{
    write_sum("");
    json_int_t cycles = budgets[_i].cycles;
    if (!cycles)
        cycles = cli_integer(cli_core(ARIES_REPORT(NULL, "sum.s", "--bare", "--mpe", "1"), 1), "working");
    write_budget(budgets[_i].subject, cycles - 1);
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), " 1 over the budget");
    write_budget(budgets[_i].subject, cycles);
    run_suite_for(STATUS_OK);

    write_sum("nop");
    cli_file said = run_suite_for(STATUS_FAILED);
    ASSERT_MENTIONS(said, budgets[_i].message);
    ASSERT_MENTIONS(said, "100 over the budget");
    ASSERT_MENTIONS(said, "MPE 1, loop turn: 100 iterations of 5 cycles");
}
END_TEST

START_TEST(a_budget_ends_at_the_last_frame_and_leaves_out_waiting)
{
    write_ramp("ramp.s", "");
    const json_t *core = cli_core(ARIES_REPORT(NULL, "ramp.s", "--frames", "2"), 3);
    ck_assert_int_gt(cli_integer(core, "waiting"), 100 * cli_integer(core, "working"));
    char suite[200];
    snprintf(suite, sizeof suite, RAMP_CASE "frames = 1, 2\ngolden = hash\nexit_code = 0\nmax_cycles.mpe3 = %lld\n",
             cli_integer(core, "working"));
    make_goldens(suite, "");
    write_ramp("ramp.s", "SLOWER = 1");
    cli_file said = run_suite_for(STATUS_FAILED);
    ASSERT_MENTIONS(said, "MPE 3, loop shade: ");
    ck_assert_msg(!cli_mentions(said, "hash"), "%s", said.text);
}
END_TEST

START_TEST(a_budget_for_nothing_that_ran_is_a_failure)
{
    write_sum("");
    write_budget(".totl", 1000);
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "max_cycles.totl: the program has no such symbol");
    write_sum("middle:");
    write_budget(".middle", 1000);
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "neither called nor the head of a loop");
}
END_TEST

START_TEST(another_sound_is_caught)
{
    make_goldens(RAMP_CASE "sound = yes\n", "TONE = $12345678");
    run_suite_for(STATUS_OK);
    write_ramp("ramp.s", "TONE = $12345679");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "sound: its hash is ");
}
END_TEST

START_TEST(other_output_is_caught_at_its_line)
{
    make_goldens(RAMP_CASE "output = yes\n", "");
    ck_assert_str_eq(cli_read("golden/ramp.txt").text, "three ramps\n");
    cli_write_text("golden/ramp.txt", "three ramps\r\n");
    run_suite_for(STATUS_OK);
    cli_write_text("golden/ramp.txt", "three ramps\nand more\n");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "output: line 2 has '', not 'and more'");
}
END_TEST

static const struct {
    const char *equates, *keys, *message;
    int status;
} endings[] = {
    {"", "output_has = ramps", "ok    ramp", STATUS_OK},
    {"", "output_has = four", "output: 'four' is not in it", STATUS_FAILED},
    {"EXIT_CODE = -7", "exit_code = -7", "ok    ramp", STATUS_OK},
    {"EXIT_CODE = 7", "exit_code = 8", "it exited with code 7, not 8", STATUS_FAILED},
    {"EXIT_CODE = 7", "output_has = ramps", "it exited with code 7, not 0", STATUS_FAILED},
    {"EXIT_CODE = 7", "exit_code = 0\nexpect = fail", "xfail ramp\n0 passed, 0 failed, 1 failed as expected",
     STATUS_OK},
    {"", "exit_code = 0\nexpect = fail", "it was expected to fail, and passed", STATUS_FAILED},
    {"nonsense", "exit_code = 0\nexpect = fail", "it could not be started", STATUS_FAILED},
    {"FAULTS = 1", "expect = fault", "ok    ramp", STATUS_OK},
    {"", "expect = fault", "it was expected to fault, and did not (stop: exit)", STATUS_FAILED},
    {"HANGS = 1", "output_has = ramps\nlimit = 5", "ok    ramp", STATUS_OK},
    {"HANGS = 1", "exit_code = 0\ncycles = 4,000,000", "it had not ended by its limit of 4000000 cycles",
     STATUS_FAILED},
};

START_TEST(a_case_is_held_to_how_it_ends)
{
    char suite[200];
    snprintf(suite, sizeof suite, RAMP_CASE "%s\n", endings[_i].keys);
    cli_write_text("suite.ini", suite);
    write_ramp("ramp.s", endings[_i].equates);
    cli_file said = run_suite_for(endings[_i].status);
    ASSERT_MENTIONS(said, endings[_i].message);
}
END_TEST

START_TEST(a_case_that_faults_or_hangs_fails_alone)
{
    write_ramp("faults.s", "FAULTS = 1");
    write_ramp("hangs.s", "HANGS = 1");
    write_ramp("ramp.s", "");
    cli_write_text("suite.ini", "exit_code = 0\n"
                                "[faults]\nprogram = faults.s\nflips = 1\n"
                                "[hangs]\nprogram = hangs.s\nlimit = 6\nflips = 1\n"
                                "[never ends]\nprogram = hangs.s\nlimit = 2000000000\ntimeout = 1\n"
                                "[absent]\nprogram = absent.s\n" RAMP_CASE "flips = 1\n");
    cli_result result = ARIES("test", "suite.ini", "--update");
    ASSERT_STATUS(result, STATUS_FAILED);
    ASSERT_MENTIONS(result.out, "FAIL  faults\n      MPE 3");
    ASSERT_MENTIONS(result.out, "30000000");
    ASSERT_MENTIONS(result.out, "FAIL  hangs\n      it had not ended by its limit of 6 frames\n");
    ASSERT_MENTIONS(result.out, "FAIL  never ends\n      it was still running after its timeout of 1 s\n");
    ASSERT_MENTIONS(result.out, "absent.s: ");
    ASSERT_MENTIONS(result.out, "ok    ramp\n      updated golden/ramp-flip1.png\n1 passed, 4 failed\n");
    ck_assert_int_eq(cli_count_files("golden"), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("golden outcomes");
    TCase *tests = cli_case(suite, "outcomes");
    tcase_add_loop_test(tests, one_more_cycle_in_a_loop_is_caught_with_its_place, 0, COUNT(budgets));
    tcase_add_test(tests, a_budget_ends_at_the_last_frame_and_leaves_out_waiting);
    tcase_add_test(tests, a_budget_for_nothing_that_ran_is_a_failure);
    tcase_add_test(tests, another_sound_is_caught);
    tcase_add_test(tests, other_output_is_caught_at_its_line);
    tcase_add_loop_test(tests, a_case_is_held_to_how_it_ends, 0, COUNT(endings));
    tcase_add_test(tests, a_case_that_faults_or_hangs_fails_alone);
    return suite;
}
