/* What `aries compare` approves, and how it judges speed. Most programs are variants of scene.s. */
#include "tests/golden/fixture.h"

#include <string.h>
#include <sys/stat.h>

#define FASTER "AFTER is faster, and the gain holds"
#define PALETTE "PALETTE = $50406000\n"
#define SINGLE "SINGLE = 1\n"
#define ENDLESS "PICTURES = 0\n"
#define SLOW "WORK = 20000\n"

typedef struct {
    const char *before, *after, *said;
    int status;
    const char *option;
} comparison_case;

static json_t *assert_verdict(const comparison_case *wanted, const char *before, const char *after, const char *mode)
{
    cli_result run = ARIES("compare", before, after, "--frames=6", "--json=-", mode, wanted->option);
    ASSERT_MENTIONS(run.err, wanted->said);
    ck_assert_msg(run.status == wanted->status, "status %d: %s", run.status, run.err.text);
    json_t *verdict = cli_parse_json(run.out);
    bool is_refused = cli_mentions(run.err, "not approved");
    ck_assert(json_is_true(json_object_get(verdict, "identical")) == !is_refused);
    ck_assert(json_is_true(json_object_get(verdict, "gain_holds")) == cli_mentions(run.err, FASTER));
    ck_assert_msg(!is_refused || !(cli_mentions(run.err, "%  ") || cli_mentions(run.err, "faster")), "%s",
                  run.err.text);
    return verdict;
}

/* In each, AFTER does less work, and so would be called faster if the difference were missed. */
static const comparison_case scenes[] = {
    {SLOW, "", FASTER, 0, NULL},
    {SLOW, "ENDING = 1", "BEFORE exited with code 0, and AFTER was still running", 1, NULL},
    {SLOW "ENDING = 3", "", "BEFORE was still running", 1, NULL},
    {SLOW "ENDING = 3", "ENDING = 1", "AFTER hangs, and BEFORE goes on running", 1, NULL},
    {SLOW "ENDING = 3", "ENDING = 3", FASTER, 0, NULL},
    {SLOW "ENDING = 1", "ENDING = 1", FASTER, 0, NULL},
    {SLOW, "EXIT_CODE = 1", "BEFORE exited with code 0, and AFTER exited with code 1", 1, NULL},
    {SLOW, "ENDING = 2", "in AFTER, MPE 3 faulted", 3, NULL},
    {SLOW "ENDING = 2", "ENDING = 2", "in BEFORE, MPE 3 faulted", 3, NULL},
    {SLOW, "HELPER_FAULTS = 1", "in AFTER, MPE 1 faulted", 3, NULL},
    {SLOW ENDLESS, "ENDING = 1", "flip 4: AFTER never showed it", 1, NULL},
    {SLOW "ENDING = 1", "ENDING = 1\nPICTURES = 4", "flip 4: BEFORE never showed it", 1, NULL},
    {SLOW, "HIDDEN = 1", "flip 1: AFTER never showed it", 1, NULL},
    {SLOW, "STEP = $11000000", "flip 2, main channel: 62 pixels differ, by up to 1 of 255", 1, NULL},
    {SLOW, "LEFT = 101", "main channel: it is '16x4 at (101, 100.00)", 1, NULL},
    {SLOW, "BORDER = $51f05a00", "border: it is '$51f05a', not '$108080'", 1, NULL},
    {SLOW PALETTE, PALETTE, FASTER, 0, NULL},
    {SLOW PALETTE, "PALETTE = $51406000", "; the palette differs", 1, NULL},
    {SLOW PALETTE, "PALETTE = $51406000", "; the palette differs", 1, "--pal"},
    {"WORK = 400000\n" ENDLESS, ENDLESS, FASTER, 0, "--pal"},
    {SLOW SINGLE, SINGLE, FASTER, 0, NULL},
    {"WORK = 400000\n" SINGLE ENDLESS, SINGLE ENDLESS, FASTER, 0, NULL},
    {SLOW SINGLE, SINGLE "STEP = $20000000", "picture 2 (frame 3 of BEFORE), main channel", 1, NULL},
    {"WORK = 700000\nSINGLE = 2", "WORK = 400000\nSINGLE = 2", FASTER, 0, NULL},
    {"WORK = 700000\nSINGLE = 2", "WORK = 400000\nSINGLE = 2\nSTEP = -$70000000", "showed other colours", 1, NULL},
    {"WORK = 200000\n" ENDLESS, "WORK = 190000\nHASTY = 1\n" ENDLESS, "flip 2, main channel: 64 pixels", 1, NULL},
    {SLOW "NUMBER = 1", "NUMBER = 1", "Also the same: ending, output.", 0, NULL},
    {SLOW "NUMBER = 1", "NUMBER = 2", "line 1 has 'Test #2 passed', not 'Test #1 passed'", 1, NULL},
    {SLOW "NUMBER = 1\nENDING = 3", "ENDING = 3", "line 1 has '', not 'Test #1 passed'", 1, NULL},
    {SLOW "NUMBER = 1", "NUMBER = 2", FASTER, 0, "--ignore=output"},
    {"WORK = 400000\nTONE = $70008\n" ENDLESS, "TONE = $70008\n" ENDLESS, "Also the same: sound.", 0, NULL},
    {SLOW "TONE = $70008", "TONE = $70009", "a sample is (7, 9), not (7, 8)", 1, NULL},
    {SLOW "TONE = $70008", "", "samples that are not silent, and AFTER 0", 1, NULL},
    {SLOW "TONE = $70008", "", FASTER, 0, "--ignore=sound"},
    {SLOW "HIDDEN = 1", "HIDDEN = 1", "These are the same: ending, memory, registers.", 0, NULL},
    {SLOW "HIDDEN = 1", "HIDDEN = 1\nSTEP = 0", "the word at $40000004 is $31708000, not $51708000", 1, NULL},
};

START_TEST(all_that_two_scenes_do_has_to_agree)
{
    write_scene("before.s", scenes[_i].before);
    write_scene("after.s", scenes[_i].after);
    assert_verdict(&scenes[_i], "before.s", "after.s", "--headless");
}
END_TEST

static const struct {
    comparison_case verdict;
    const char *judged_by;
} speeds[] = {
    {{"WORK = 360000\n" ENDLESS, "WORK = 390000\nCORES = 3\n" ENDLESS, "(30.0 and 59.9 a second)", 0, NULL}, "picture"},
    {{"WORK = 390000\nCORES = 3\n" ENDLESS, "WORK = 360000\n" ENDLESS, "AFTER is slower.", 1, NULL}, "picture"},
    {{"WORK = 90000\n" ENDLESS, "WORK = 120000\nCORES = 3\n" ENDLESS, FASTER, 0, NULL}, "ready"},
    {{"WORK = 120000\nCORES = 3\n" ENDLESS, "WORK = 90000\n" ENDLESS, "AFTER is slower.", 1, NULL}, "ready"},
    {{"WORK = 90000\nHIDDEN = 1", "WORK = 120000\nCORES = 3\nHIDDEN = 1", FASTER, 0, NULL}, "run"},
};

/* In each, the faster program works for more cycles. */
START_TEST(speed_is_time_and_not_the_sum_of_the_cores_work)
{
    write_scene("before.s", speeds[_i].verdict.before);
    write_scene("after.s", speeds[_i].verdict.after);
    const json_t *verdict = assert_verdict(&speeds[_i].verdict, "before.s", "after.s", "--headless");
    ck_assert_str_eq(cli_string(verdict, "judged_by"), speeds[_i].judged_by);
    const json_t *working = json_object_get(verdict, "working");
    ck_assert((cli_integer(working, "after") > cli_integer(working, "before")) == !speeds[_i].verdict.status);
}
END_TEST

START_TEST(a_picture_is_ready_after_the_time_that_its_work_takes)
{
    static const comparison_case wanted = {"WORK = 100000\n" ENDLESS, "WORK = 50000\n" ENDLESS, FASTER, 0, NULL};
    write_scene("before.s", wanted.before);
    write_scene("after.s", wanted.after);
    const json_t *time = json_object_get(assert_verdict(&wanted, "before.s", "after.s", "--headless"), "time");
    const json_t *ready = json_object_get(time, "ready");
    ck_assert_int_eq(cli_integer(json_object_get(time, "picture"), "after"), 900900);
    ck_assert_int_lt(llabs(cli_integer(ready, "before") - cli_integer(ready, "after") - 3 * 50000), 1500);
}
END_TEST

#define HALT "\n halt\n nop\n nop\n"
#define DATA ".segment local_ram\n"
#define RESULT DATA "result: .dc.s 0\nspare: .dc.s 0\n"
#define NOPS "nop\n nop\n nop\n"

static const comparison_case routines[] = {
    {NOPS "mv_s #5,r0" HALT, "mv_s #5,r0\n mv_s #1,r1" HALT, FASTER, 0, NULL},
    {NOPS "mv_s #5,r0" HALT, "mv_s #6,r0" HALT, "r0 of MPE 0 is $00000006, not $00000005", 1, NULL},
    {NOPS "mv_s #5,r0" HALT, "mv_s #6,r0" HALT, FASTER, 0, "--registers=r1-r3, R29,rc0"},
    {NOPS HALT, "mv_s #1,r2" HALT, "r2 of MPE 0 is $00000001", 1, "--registers=r1-r3"},
    {NOPS HALT, "again: bra again,nop", "BEFORE halted, and AFTER was still running", 1, NULL},
    {"mv_s #5,r0\nagain: bra again,nop", "mv_s #6,r0\nagain: bra again,nop", "r0 of MPE 0 is $00000006", 1, NULL},
    {"again: add #1,r0\n bra again,nop", "again: add #2,r0\n bra again,nop", "with no result yet", 1, NULL},
    {NOPS "st_s #7,result" HALT RESULT, "nop" HALT RESULT, "the word at result of MPE 0 is $00000000, not $00000007", 1,
     NULL},
    {NOPS HALT RESULT, "st_s #7,spare" HALT RESULT, "the word at spare of MPE 0 is $00000007, not $00000000", 1, NULL},
    {NOPS HALT RESULT, "st_s #7,spare" HALT RESULT, FASTER, 0, "--memory=result:4"},
    {NOPS HALT RESULT, "st_s #7,spare" HALT RESULT, "byte 7 of result:8 is $07, not $00", 1, "--memory=result:8"},
    {NOPS "st_s #spare,result" HALT RESULT, "st_s #spare,result\n st_s #1,new" HALT DATA "new: .dc.s 0,0,0\n" RESULT,
     FASTER, 0, NULL},
    {NOPS "st_s #spare,result" HALT RESULT, "st_s #result,result" HALT DATA "new: .dc.s 0,0,0\n" RESULT,
     "word at result", 1, NULL},
    {"st_s #$20101000,sp\n mv_s #3,r4\n push v1\n pop v1\n nop" HALT, "nop" HALT, FASTER, 0, NULL},
};

START_TEST(a_program_without_pictures_is_judged_by_what_it_leaves)
{
    cli_write_text("before.s", routines[_i].before);
    cli_write_text("after.s", routines[_i].after);
    assert_verdict(&routines[_i], "before.s", "after.s", "--bare");
}
END_TEST

/* Sends 9 to SDRAM, fetches it again, and reads it after a delay in place of a wait. */
static void write_racer(const char *path, int delay)
{
    char source[500];
    snprintf(source, sizeof source,
             "st_s #9,result\n st_s #out,mdmacptr\n st_s #999,rc0\nsent: { dec rc0\n bra c0ne,sent,nop }\n"
             "st_s #0,result\n st_s #in,mdmacptr\n st_s #%d,rc0\nwait: { dec rc0\n bra c0ne,wait,nop }\n"
             "ld_s result,r0\n nop" HALT DATA "out: .dc.s 1 << 16,$40000000,result,0\n"
             "in: .dc.s 1 << 16 | 1 << 13,$40000000,result,0\nresult: .dc.s 0",
             delay);
    cli_write_text(path, source);
}

START_TEST(a_delay_that_is_only_just_long_enough_fails_at_the_slow_end)
{
    int delay = 0;
    do
        write_racer("after.s", ++delay);
    while (json_integer_value(
               json_array_get(json_object_get(cli_core(ARIES_REPORT(NULL, "after.s", "--bare"), 0), "r"), 0)) != 9);
    write_racer("before.s", 999);
    static const comparison_case wanted = {.said = "At the slow end of the timing ranges they differ", .status = 1};
    assert_verdict(&wanted, "before.s", "after.s", "--bare");
}
END_TEST

/* The first has a stack frame, and the second has moved its variable. Neither writes its data cache back. */
START_TEST(a_stack_frame_is_no_result_and_a_dirty_line_is)
{
#define STORE(value) "mv_s #result,r1\n mv_s #" #value ",r2\n st_s r2,(r1)\n mv_s #0,r0\n rts nop\n.data\n"
    cli_write_text("before.s",
                   ".cache\n.text\n sub #16,r31\n st_s r31,(r31)\n add #16,r31\n" STORE(7) "result: .dc.s 0");
    cli_write_text("same.s", ".cache\n.text\n" STORE(7) ".ds.s 9\nresult: .dc.s 0");
    cli_write_text("other.s", ".cache\n.text\n" STORE(8) ".ds.s 9\nresult: .dc.s 0");
    ASSERT_MENTIONS(ARIES("compare", "before.s", "same.s").out, "These are the same: ending, memory");
    ASSERT_MENTIONS(ARIES("compare", "before.s", "other.s").out, "the word at result is $00000008, not $00000007");
}
END_TEST

static const struct {
    const char *options[2], *said;
    int status;
} misuses[] = {
    {{"--memory=none", "--registers=none"}, "the options leave nothing to compare", 1},
    {{"--frames=0"}, "BEFORE ran for no cycles", 1},
    {{"--memory=result"}, "is not PLACE:BYTES", 2},
    {{"--memory=result:0"}, "is not PLACE:BYTES", 2},
    {{"--memory=reslt:4"}, "in a.s, 'reslt' is no number", 2},
    {{"--memory=result:9000"}, "does not have that much data RAM", 2},
    {{"--registers=r3-r1"}, "is not a rising range", 2},
    {{"--registers=r0,,r1"}, "there is no register ''", 2},
    {{"--registers=r32"}, "there is no register 'r32'", 2},
    {{"--ignore=pictures"}, "is not output or sound", 2},
};

START_TEST(options_that_compare_nothing_never_give_status_0)
{
    cli_write_text("a.s", HALT RESULT);
    cli_result run = ARIES("compare", "--bare", "a.s", "a.s", misuses[_i].options[0], misuses[_i].options[1]);
    ASSERT_MENTIONS(misuses[_i].status == STATUS_FAILED ? run.out : run.err, misuses[_i].said);
    ASSERT_STATUS(run, misuses[_i].status);
}
END_TEST

START_TEST(a_saved_state_is_where_both_start)
{
    write_scene("scene.s", ENDLESS);
    ARIES("run", "--headless", "scene.s", "--cycles=3000000", "--save-state=start.state");
    cli_result run = ARIES("compare", "scene.s", "scene.s", "--load-state=start.state", "--frames=3");
    ASSERT_MENTIONS(run.out, "Pictures are identical: 3 compared, over 3 frames before and 3 after.");
    ASSERT_STATUS(run, STATUS_OK);
}
END_TEST

/* Appends one of the letters of its name to `log`, and exits with the length that the file then has. */
#define APPENDER(letter)                                                                           \
    ".origin $80010000\n.cache\n"                                                                  \
    "mv_s #name,r0\n mv_s #9,r1\n mv_s #0,r2\n mv_s #0,r3\n jsr $80000198,nop\n copy r0,r12\n"     \
    "mv_s #name + " #letter ",r1\n mv_s #1,r2\n mv_s #0,r3\n jsr $800001b0,nop\n"                  \
    "copy r12,r0\n mv_s #0,r1\n mv_s #2,r2\n mv_s #0,r3\n jsr $800001d8,nop\n jsr $800000f0,nop\n" \
    "name: .asciiz \"log\"\n"

START_TEST(of_all_its_runs_only_one_writes_the_users_files)
{
    ck_assert(mkdir("disc", 0700) == 0 && mkdir("temporary", 0700) == 0 && setenv("TMPDIR", "temporary", true) == 0);
    cli_write_text("disc/append.s", APPENDER(0));
    cli_write_text("disc/log", "12345");
    cli_result run = ARIES("compare", "disc/append.s", "disc/append.s", "--writable");
    ASSERT_STATUS(run, STATUS_OK);
    ck_assert_str_eq(cli_read("disc/log").text, "12345l");
    ck_assert_int_eq(cli_count_files("temporary"), 0);
}
END_TEST

START_TEST(the_files_that_they_write_have_to_agree)
{
    ck_assert_int_eq(mkdir("disc", 0700), 0);
    cli_write_text("before.s", APPENDER(0));
    cli_write_text("after.s", APPENDER(1));
    cli_write_text("disc/log", "12345");
    cli_result run = ARIES("compare", "before.s", "after.s", "--writable", "--root=disc");
    ASSERT_MENTIONS(run.out, "Saves differ: they leave 'log' with other contents");
    ASSERT_STATUS(run, STATUS_FAILED);
}
END_TEST

START_TEST(no_output_replaces_a_file_that_only_before_reads)
{
    cli_write_text("before.s", ".cache\n.text\n mv_s #name,r0\n mv_s #0,r1\n mv_s #0,r2\n mv_s #0,r3\n"
                               "jsr $80000198,nop\n jmp $800000f0,nop\nname: .asciiz \"level.json\"\n");
    write_scene("after.s", "");
    cli_write_text("level.json", "{\"level\": 1}");
    cli_result run = ARIES("compare", "before.s", "after.s", "--json=level.json");
    ASSERT_STATUS(run, STATUS_BAD_INPUT);
    ck_assert_str_eq(cli_read("level.json").text, "{\"level\": 1}");
}
END_TEST

/* The program counts its runs in flash, and exits with that number. */
START_TEST(each_run_finds_the_flash_as_it_was)
{
    cli_copy(cli_in_project("tests/data/kept/counter.cof"), "counter.cof");
    ARIES("run", "--headless", "counter.cof", "--flash=once");
    cli_result run = ARIES("compare", "counter.cof", "counter.cof", "--flash=compared");
    ASSERT_STATUS(run, STATUS_OK);
    cli_file once = cli_read("once");
    cli_file compared = cli_read("compared");
    ck_assert(once.size == compared.size && memcmp(once.text, compared.text, once.size) == 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("agreement");
    TCase *tests = cli_case(suite, "agreement");
    tcase_add_loop_test(tests, all_that_two_scenes_do_has_to_agree, 0, COUNT(scenes));
    tcase_add_loop_test(tests, speed_is_time_and_not_the_sum_of_the_cores_work, 0, COUNT(speeds));
    tcase_add_test(tests, a_picture_is_ready_after_the_time_that_its_work_takes);
    tcase_add_loop_test(tests, a_program_without_pictures_is_judged_by_what_it_leaves, 0, COUNT(routines));
    tcase_add_test(tests, a_delay_that_is_only_just_long_enough_fails_at_the_slow_end);
    tcase_add_test(tests, a_stack_frame_is_no_result_and_a_dirty_line_is);
    tcase_add_loop_test(tests, options_that_compare_nothing_never_give_status_0, 0, COUNT(misuses));
    tcase_add_test(tests, a_saved_state_is_where_both_start);
    tcase_add_test(tests, of_all_its_runs_only_one_writes_the_users_files);
    tcase_add_test(tests, the_files_that_they_write_have_to_agree);
    tcase_add_test(tests, no_output_replaces_a_file_that_only_before_reads);
    tcase_add_test(tests, each_run_finds_the_flash_as_it_was);
    return suite;
}
