/* aries analyse and aries optimise, as a user runs them. */
#include "tests/support/cli.h"

#include <unistd.h>

#define CLOSE " dec rc0\n bra c0ne,l,nop\n rts nop\n"

static const struct {
    const char *source;
    double cycles, bound;
    const char *words;
} loops[] = {
    {"l: mul r1,r0\n nop\n mul r1,r0\n nop\n" CLOSE, 8, 4, "takes 4 cycles: mul on line 1, then mul on line 3."},
    {"l: mul r1,r0\n nop\n mul r1,r0\n nop\n" CLOSE, 8, 4, "from the chain through r0."},
    /* The chain takes two iterations to come round. */
    {"l: { mul r3,r0,>>acshift,r4\n copy r1,r0 }\n nop\n mul r3,r4,>>acshift,r1\n" CLOSE, 7, 2.5, "takes 2.5 cycles"},
    {"l: ld_p (r0),v1\n nop\n st_p v1,(r0)\n add #4,r0\n" CLOSE, 8, 2, "waits for v1, from ld_p on line 1"},
    {"l: ld_s (r0),r4\n nop\n mv_s r0,r5\n add #4,r0\n" CLOSE, 8, 1,
     "waits for mem's write port, after ld_s on line 1"},
    {"l: add r0,r1\n nop\n" CLOSE, 6, 1, "nothing needs this nop"},
    {"l: add r0,r1\n" CLOSE, 5, 1, "lost to bra on line 3, which has no delay slots"},
    {"l: dec rc0\n bra c0ne,l\n add r0,r1\n nop\n rts nop\n", 4, 1, "an unused delay slot of bra on line 2"},
    {"l: add r0,r1\n add r0,r2\n add r0,r3\n eor r0,r4\n" CLOSE, 8, 2, "the work of alu and mul together"},
    {"l: addr r0,ru\n eor r1,>>r2,r3\n mul r4,r5,>>r6,r5\n" CLOSE, 7, 3, "the work of the shared read port"},
    {"l: mv_s #9,r4\n st_s r4,(r0)\n add #4,r0\n" CLOSE, 7, 1, "1 of the instructions could run once"},
    {"l: btst #0,r1\n bra eq,m,nop\n st_s r1,(r0)\nm: ls r2,r1\n" CLOSE, 9, 2, "takes 8 to 9 cycles"},
    {"l: ld_s (r0),r4\n nop\n mul r4,r4\n nop\n st_s r4,(r0)\n rts nop\n", 8, 5, "l takes 8 cycles."},
};

START_TEST(the_bound_and_its_reasons_are_right)
{
    cli_write_text("a.s", loops[_i].source);
    cli_result result = ARIES("analyse", "a.s", "--routine", "l", "--json", "a.json");
    ck_assert_int_eq(result.status, 0);
    ASSERT_MENTIONS(result.out, loops[_i].words);
    json_t *report = cli_parse_json(cli_read("a.json"));
    ck_assert_double_eq(json_number_value(json_object_get(report, "cycles")), loops[_i].cycles);
    ck_assert_double_eq(json_number_value(json_object_get(report, "bound")), loops[_i].bound);
}
END_TEST

START_TEST(each_inner_loop_is_reported)
{
    cli_write_text("a.s",
                   "top: nop\nk: dec rc1\n bra c1ne,k,nop\nl: dec rc0\n bra c0ne,l,nop\n bra ne,top,nop\n rts nop\n");
    json_t *found =
        json_object_get(cli_parse_json(ARIES("analyze", "a.s", "--routine", "top", "--json", "-").out), "loops");
    ck_assert_uint_eq(json_array_size(found), 2);
    ck_assert_str_eq(cli_string(json_array_get(found, 1), "label"), "l");
}
END_TEST

START_TEST(optimise_writes_a_source_that_runs)
{
    cli_result result = ARIES("optimize", "cases/naive/rotozoom.s", "--routine", "routine", "-o", "out.s", "-D",
                              "COUNT=9", "--scratch", "r0-r3, R4", "--scratch", "v1-v6", "--disjoint");
    ck_assert_int_eq(result.status, 0);
    ASSERT_MENTIONS(result.out, "item: 9 cycles an iteration before, 2 after");
    ASSERT_MENTIONS(cli_read("out.s"), "; aries optimise --scratch r0-r27 --disjoint\n");
    ck_assert_int_eq(ARIES("run", "--headless", "--bare", "out.s", "-I", "cases/naive", "-D", "COUNT=5").status, 0);
}
END_TEST

static const struct {
    const char *words[4];
    int status;
    const char *message;
} failures[] = {
    {{"--routine", "early", "-oout.s"}, 1, "a.s:5: r4 is used before"},
    {{"--routine", "missing", "-oout.s"}, 2, "there is no label 'missing'"},
    {{"--routine", "data", "-oout.s"}, 2, "a.s:7: no instruction follows 'data'"},
    {{"-oout.s"}, 2, "--routine LABEL"},
    {{"--routine", "good"}, 2, "-o FILE"},
    {{"--routine", "good", "-oa.s"}, 2, "source"},
    {{"--routine", "good", "-oout.s", "--scratch=r5-r2"}, 2, "not a list of registers"},
    {{"--routine", "good", "-oout.s", "--scratch=r32"}, 2, "not a list of registers"},
    {{"--routine", "good", "-oout.s", "--scratch=r1,"}, 2, "not a list of registers"},
    {{"--routine", "good", "-oout.s", "--max-bytes=2"}, 1, "no schedule fits"},
};

START_TEST(a_failure_writes_nothing)
{
    static const char source[] =
        "good: add r0,r1\n nop\n rts nop\nearly: ld_s (r0),r4\n neg r4\n rts nop\ndata: .dc.s 0\n";
    const char *const *words = failures[_i].words;
    cli_write_text("a.s", source);
    cli_result result = ARIES("optimise", "a.s", words[0], words[1], words[2], words[3]);
    ck_assert_int_eq(result.status, failures[_i].status);
    ASSERT_MENTIONS(result.err, failures[_i].message);
    ck_assert_int_ne(access("out.s", F_OK), 0);
    ck_assert_str_eq(cli_read("a.s").text, source);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("analyse and optimise");
    TCase *tests = cli_case(suite, "commands");
    tcase_add_loop_test(tests, the_bound_and_its_reasons_are_right, 0, COUNT(loops));
    tcase_add_test(tests, each_inner_loop_is_reported);
    tcase_add_test(tests, optimise_writes_a_source_that_runs);
    tcase_add_loop_test(tests, a_failure_writes_nothing, 0, COUNT(failures));
    return suite;
}
