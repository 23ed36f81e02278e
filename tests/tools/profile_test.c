/* aries profile: what it counts, and to what it charges that. */
#include "tests/tools/profiled.h"

#include <stdio.h>

#define HALT "\n nop\n halt\n nop\n nop\n"
#define SPIN(label, count) "st_s #" #count ",rc1\n" label ": dec rc1\n bra c1ne," label ",nop\n"

static json_t *profile_source(const char *source)
{
    cli_write_text("program.s", source);
    return PROFILE("--bare", "program.s");
}

static json_t *profile_with_bios(const char *source, const char *frames)
{
    cli_copy(cli_in_project("firmware/bios.i"), "bios.i");
    FILE *file = fopen("program.s", "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, ".include \"bios.i\"\n .cache\n .text\n start: %s", source);
    fclose(file);
    return PROFILE("program.s", "--frames", frames);
}

static json_t *summary_of(const json_t *report, int mpe)
{
    return cli_core(json_object_get(report, "profile"), mpe);
}

static json_int_t sum_of_members(json_t *object)
{
    json_int_t sum = 0;
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member))
        sum += json_integer_value(json_object_iter_value(member));
    return sum;
}

static const struct {
    const char *program;
    int least, most;
} known_loops[] = {
    {"cases/loops/delay_slots-100.cof", 3, 3}, {"cases/loops/dead_cycles-100.cof", 4, 4},
    {"cases/loops/not_taken-100.cof", 5, 5},   {"cases/loops/five_units-100.cof", 3, 3},
    {"cases/loops/call-100.cof", 10, 10},      {"cases/loops/dma_write-100.cof", 67, 160},
};

START_TEST(a_known_loop_has_its_known_cycles)
{
    json_t *loop = profiled_entry(PROFILE("--bare", known_loops[_i].program), "loops", 0, "loop");
    ck_assert_str_eq(cli_string(loop, "symbol"), "loop");
    ck_assert_int_eq(cli_integer(loop, "turns"), 100);
    ck_assert_int_eq(cli_integer(loop, "whole_turns"), 99);
    ck_assert_int_ge(cli_integer(loop, "min"), known_loops[_i].least);
    ck_assert_int_ge(cli_integer(loop, "max"), cli_integer(loop, "min"));
    ck_assert_int_le(cli_integer(loop, "max"), known_loops[_i].most);
}
END_TEST

/* A master is charged for all of a hold of the bus that the stop cuts short. */
enum { LONGEST_HOLD = 300 };

static const char *const runs[][5] = {
    {"cases/loops/dma_write-100.cof", "--bare", "--frames", "1", "--headless"},
    {"cases/bios/workers.cof", "--mhz", "108", "--frames", "2"},
    {"cases/compute/crc.cof", "--bare", "--cycles", "12345", "--headless"},
    {"builtin:orbit", "--cycles", "1500001", "--chip", "aries2"},
};

START_TEST(the_parts_add_up_to_the_report)
{
    json_t *report = PROFILE(runs[_i][0], runs[_i][1], runs[_i][2], runs[_i][3], runs[_i][4]);
    for (int mpe = 0; mpe < 4; mpe++) {
        json_t *core = cli_core(report, mpe);
        json_t *summary = summary_of(report, mpe);
        ck_assert_int_eq(profiled_sum(report, "functions", mpe, "self"), cli_integer(core, "cycles"));
        ck_assert_int_eq(profiled_sum(report, "functions", mpe, "working"), cli_integer(core, "working"));
        ck_assert_int_eq(profiled_sum(report, "packets", mpe, "cycles"), cli_integer(core, "cycles"));
        ck_assert_int_eq(profiled_sum(report, "packets", mpe, "runs"), cli_integer(core, "packets"));
        ck_assert_int_le(profiled_sum(report, "loops", mpe, "own_working"), cli_integer(core, "working"));
        ck_assert_int_eq(cli_integer(summary, "working"), cli_integer(core, "working"));
        ck_assert_int_eq(sum_of_members(json_object_get(summary, "waiting_for")), cli_integer(core, "waiting"));
        ck_assert(json_equal(json_object_get(summary, "stalls"), json_object_get(core, "stalls")));
    }
    json_t *buses = json_object_get(report, "buses");
    json_t *masters = json_object_get(json_object_get(report, "profile"), "buses");
    for (void *bus = json_object_iter(buses); bus; bus = json_object_iter_next(buses, bus))
        ck_assert_double_eq_tol((double)sum_of_members(json_object_get(masters, json_object_iter_key(bus))),
                                (double)cli_integer(json_object_iter_value(bus), "busy"), LONGEST_HOLD);
}
END_TEST

START_TEST(no_tool_changes_the_run)
{
    const char *const *words = runs[_i];
    json_t *alone = ARIES_REPORT(NULL, words[0], words[1], words[2], words[3], words[4]);
    json_object_del(alone, "host");
    cli_write_text("commands", "awatch $20100ff0 if 0\n break $807ffffe\n continue\n");
    static const char *const tools[][3] = {{"profile", "--trace", "/dev/null"},
                                           {"check", "--assume-misses", "--headless"},
                                           {"debug", "--script", "commands"}};
    for (int i = 0; i < COUNT(tools); i++) {
        cli_result run = ARIES(tools[i][0], tools[i][1], tools[i][2], "--report", "-", words[0], words[1], words[2],
                               words[3], words[4]);
        json_t *watched = cli_parse_json(run.out);
        json_object_del(watched, "host");
        ck_assert_msg(json_equal(watched, alone), "%s changed the report: %s", tools[i][0], run.out.text);
    }
}
END_TEST

START_TEST(a_function_has_its_own_cycles_and_those_of_its_calls)
{
    json_t *report = profile_source("start: jsr outer,nop\n jsr outer,nop\n jsr inner,nop" HALT
                                    "outer: ld_s rz,r9\n jsr inner,nop\n jmp (r9),nop\n"
                                    "inner: add #1,r0\n rts nop\n");
    json_t *inner = profiled_entry(report, "functions", 0, "inner");
    json_t *outer = profiled_entry(report, "functions", 0, "outer");
    ck_assert_int_eq(cli_integer(inner, "calls"), 3);
    ck_assert_int_eq(cli_integer(inner, "self"), 3 * 4);
    ck_assert_int_eq(cli_integer(outer, "calls"), 2);
    ck_assert_int_eq(cli_integer(outer, "self"), 2 * 7);
    ck_assert_int_eq(cli_integer(outer, "total"), 2 * (7 + 4));
}
END_TEST

START_TEST(an_outer_loop_leaves_out_its_inner_loop_from_the_first_turn)
{
    json_t *report = profile_source("st_s #3,rc0\n outer: " SPIN("inner", 50) "dec rc0\n bra c0ne,outer,nop" HALT);
    json_t *inner = profiled_entry(report, "loops", 0, "inner");
    json_t *outer = profiled_entry(report, "loops", 0, "outer");
    ck_assert_int_eq(cli_integer(inner, "own_working"), 3 * (50 * 4 - 2));
    ck_assert_int_eq(cli_integer(outer, "own_working"), 3 * 5 - 2);
    ck_assert_int_eq(cli_integer(outer, "working"), 3 * (50 * 4 - 2) + 3 * 5 - 2);
}
END_TEST

START_TEST(the_histogram_has_each_length_of_turn)
{
    json_t *report = profile_source("mv_s #41,r0\n turn: ftst #3,r0\n bra eq,on,nop\n nop\n"
                                    "on: sub #1,r0\n bra ne,turn,nop" HALT);
    json_t *wanted = json_pack("[{s:i, s:i}, {s:i, s:i}]", "cycles", 7, "turns", 30, "cycles", 8, "turns", 10);
    ck_assert(json_equal(json_object_get(profiled_entry(report, "loops", 0, "turn"), "histogram"), wanted));
    json_decref(wanted);
}
END_TEST

START_TEST(each_unit_counts_the_packets_that_use_it)
{
    json_t *units = json_object_get(
        summary_of(profile_source("{ add #1,r0\n mul r2,r3,>>#0,r3\n addr #1,rx }\n add #1,r0\n add #1,r0" HALT), 0),
        "units");
    json_t *wanted = json_pack("{s:i, s:i, s:i, s:i, s:i}", "mem", 0, "alu", 3, "mul", 1, "rcu", 1, "ecu", 1);
    ck_assert(json_equal(units, wanted));
    json_decref(wanted);
}
END_TEST

/* Their first bytes are the same, so only where they came from tells them apart. */
START_TEST(overlays_at_one_address_stay_apart)
{
    json_t *report = profile_source(
        ".macro call source,turns\n mv_s #8 << 16 | 1 << 13,r0\n mv_s #source,r1\n mv_s #$20300800,r2\n"
        "st_v v0,$20100000\n st_s #$20100000,mdmacptr\n nop\n"
        "`poll: ld_s mdmactl,r0\n nop\n ftst #$1f,r0\n bra ne,`poll,nop\n"
        "st_s #turns,rc0\n jsr $20300800,nop\n .mend\n"
        "call _one_start,10\n call _two_start,20\n call _one_start,30" HALT
        ".overlay one\n .origin $20300800\n first: dec rc0\n bra c0ne,first,nop\n rts nop\n .ds.s 8\n"
        ".overlay two\n .origin $20300800\n second: dec rc0\n bra c0ne,second,nop\n rts nop\n .ds.s 8\n");
    json_t *first = profiled_entry(report, "loops", 0, "first");
    json_t *second = profiled_entry(report, "loops", 0, "second");
    ck_assert_int_eq(cli_integer(first, "address"), cli_integer(second, "address"));
    ck_assert_int_eq(cli_integer(first, "turns"), 40);
    ck_assert_int_eq(cli_integer(second, "turns"), 20);
    ck_assert_int_eq(cli_integer(profiled_entry(report, "functions", 0, "first"), "calls"), 2);
}
END_TEST

START_TEST(copied_code_keeps_its_symbols)
{
    json_t *report = profile_with_bios(
        "mv_s #2,r0\n mv_s #$20300100,r1\n mv_s #job,r2\n mv_s #32,r3\n jsr _MPELoad,nop\n"
        "mv_s #2,r0\n mv_s #$20300100,r1\n jsr _MPERun,nop\n mv_s #2,r0\n jsr _MPEWait,nop\n jmp _BiosExit,nop\n"
        ".align.v\n job: " SPIN("job_turn", 1000) HALT,
        "1");
    json_t *loop = profiled_entry(report, "loops", 2, "job_turn");
    ck_assert_int_eq(cli_integer(loop, "address") & ~0xff, 0x20300100);
    ck_assert_int_eq(cli_integer(loop, "turns"), 1000);
    ck_assert_int_gt(cli_integer(json_object_get(summary_of(report, 3), "waiting_for"), "core"), 3000);
}
END_TEST

static const struct {
    const char *source, *cause, *verdict;
} habits[] = {
    {"add #1,r0\n bra start,nop", NULL, "compute"},
    {"mv_s #$80100000,r0\n on: ld_s (r0),r1\n add #64,r0\n bra on,nop", NULL, "cache"},
    {"mv_s #1,r0\n jsr _VidSync,nop\n bra start,nop", "video", "idle"},
    {"ld_s commctl,r0\n nop\n btst #31,r0\n bra eq,start,nop", "comm", "idle"},
    {"mv_s #1 << 27 | 45 << 16 | 3 << 14 | 4 << 4,r0\n mv_s #$40000000,r1\n mv_s #360 << 16,r2\n mv_s #4 << 16,r3\n"
     "jsr _DMABiLinear,nop\n bra start,nop",
     "dma", "dma"},
    {"bra start,nop", "nothing", "idle"},
};

START_TEST(waiting_has_its_cause_and_the_core_its_verdict)
{
    json_t *report = profile_with_bios(habits[_i].source, "1");
    json_t *core = summary_of(report, 3);
    ck_assert_str_eq(cli_string(core, "verdict"), habits[_i].verdict);
    json_int_t most = habits[_i].cause ? cli_integer(json_object_get(core, "waiting_for"), habits[_i].cause)
                                       : cli_integer(core, "working");
    ck_assert_int_gt(most, cli_integer(core, "cycles") * 9 / 10);
}
END_TEST

START_TEST(what_a_polling_loop_calls_is_waiting_too)
{
    json_t *report = profile_with_bios("jsr ask,nop\n cmp #0,r0\n bra eq,start,nop\n"
                                       "ask: ld_s rz,r9\n jsr look,nop\n jmp (r9),nop\n"
                                       "look: ld_s commctl,r0\n nop\n lsr #31,r0\n rts nop",
                                       "1");
    static const char *const names[] = {"start", "ask", "look"};
    for (int i = 0; i < COUNT(names); i++) {
        json_t *function = profiled_entry(report, "functions", 3, names[i]);
        ck_assert_int_gt(cli_integer(function, "self"), 200000);
        ck_assert_int_lt(cli_integer(function, "working"), 1000);
    }
}
END_TEST

START_TEST(a_place_that_the_profile_names_can_be_given_to_the_timeline)
{
    cli_write_text("program.s",
                   ".segment one\n .origin $20300000\n st_s #9,rc0\n dec rc0\n bra c0ne,$20300004,nop" HALT);
    json_t *loop = json_array_get(json_object_get(PROFILE("--bare", "program.s"), "loops"), 0);
    cli_result run = ARIES("profile", "--bare", "program.s", "--timeline", cli_string(loop, "place"));
    ASSERT_MENTIONS(run.out, "+$4\niter cycle");
    ASSERT_MENTIONS(run.out, "4 cycles an iteration.");
    run = ARIES("profile", "--bare", "program.s", "--timeline", "two+4");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "--timeline: 'two' is no");
}
END_TEST

START_TEST(a_range_of_frames_has_only_its_own_cycles)
{
    json_t *report = PROFILE("cases/bios/bars.cof", "--from-frame", "2", "--frames", "3");
    json_t *before = ARIES_REPORT(NULL, "cases/bios/bars.cof", "--frames", "2");
    ck_assert_int_eq(profiled_sum(report, "functions", 3, "self"),
                     cli_integer(cli_core(report, 3), "cycles") - cli_integer(cli_core(before, 3), "cycles"));
}
END_TEST

START_TEST(the_timeline_shows_units_stalls_dma_and_the_bound)
{
    cli_result run = ARIES("profile", "--bare", "cases/loops/dma_write-100.cof", "--timeline", "wait");
    ck_assert_int_eq(run.status, 0);
    ASSERT_MENTIONS(run.out, "| ld_s mdmactl,r7 | ");
    ASSERT_MENTIONS(run.out, "stall: branch [main DMA: 1 active]");
    ASSERT_MENTIONS(run.out, "6 cycles an iteration. The lower bound is 1, from the work of mem");
    cli_write_text("chain.s", "st_s #9,rc0\nl: mul r1,r0\n nop\n{ mul r1,r0\n dec rc0 }\n bra c0ne,l,nop\n halt\n");
    run = ARIES("profile", "--bare", "chain.s", "--timeline", "l");
    ASSERT_MENTIONS(run.out, "| waits for r0, from mul on line 2\n");
    ASSERT_MENTIONS(run.out, "6 cycles an iteration. The lower bound is 4, from the chain through r0.");
    ck_assert_int_eq(ARIES("profile", "--bare", "chain.s", "--html", "page.html").status, 0);
    ASSERT_MENTIONS(cli_read("page.html"), "The lower bound is 4, from the chain through r0.");
    ASSERT_MENTIONS(cli_read("page.html"), "Cycle 1: waits for r0, from mul on line 2.");
    run = ARIES("profile", "--bare", "cases/loops/dma_write-100.cof", "--timeline", "$20300400");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "no core came to $20300400");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("profile");
    TCase *tests = cli_case(suite, "profile");
    tcase_add_loop_test(tests, a_known_loop_has_its_known_cycles, 0, COUNT(known_loops));
    tcase_add_loop_test(tests, the_parts_add_up_to_the_report, 0, COUNT(runs));
    tcase_add_loop_test(tests, no_tool_changes_the_run, 0, COUNT(runs));
    tcase_add_test(tests, a_function_has_its_own_cycles_and_those_of_its_calls);
    tcase_add_test(tests, an_outer_loop_leaves_out_its_inner_loop_from_the_first_turn);
    tcase_add_test(tests, the_histogram_has_each_length_of_turn);
    tcase_add_test(tests, each_unit_counts_the_packets_that_use_it);
    tcase_add_test(tests, overlays_at_one_address_stay_apart);
    tcase_add_test(tests, copied_code_keeps_its_symbols);
    tcase_add_loop_test(tests, waiting_has_its_cause_and_the_core_its_verdict, 0, COUNT(habits));
    tcase_add_test(tests, what_a_polling_loop_calls_is_waiting_too);
    tcase_add_test(tests, a_place_that_the_profile_names_can_be_given_to_the_timeline);
    tcase_add_test(tests, a_range_of_frames_has_only_its_own_cycles);
    tcase_add_test(tests, the_timeline_shows_units_stalls_dma_and_the_bound);
    return suite;
}
