/* The options that choose the machine and its timing, and --timing-range. */
#include "emu/aries.h"
#include "tests/support/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CRC "cases/compute/crc.cof"
#define HELLO "cases/bios/hello.cof"
#define TRANSFERS "cases/loops/dma_write-100.cof"

static json_int_t core_cycles(const json_t *report)
{
    return cli_integer(cli_core(report, 0), "cycles");
}

static const json_t *range_of(const json_t *holder, const char *figure)
{
    const json_t *range = json_object_get(json_object_get(holder, "range"), figure);
    ck_assert_msg(range, "there is no range of %s", figure);
    return range;
}

static void write_end(const char *end, const char *path)
{
    ck_assert_int_eq(cli_finish(cli_start((cli_streams){0}, CLI_WORDS("timing", "--end", end))).status, 0);
    cli_write_text(path, cli_read("../out").text);
}

START_TEST(the_report_names_the_machine)
{
    const json_t *slow = ARIES_REPORT(NULL, CRC, "--bare", "--chip", "aries3");
    const json_t *fast = ARIES_REPORT(NULL, CRC, "--bare", "--mhz", "108");
    ck_assert_str_eq(cli_string(slow, "chip"), "aries3");
    ck_assert_str_eq(cli_string(fast, "chip"), "aries3");
    ck_assert_int_eq(cli_integer(slow, "mhz"), 54);
    ck_assert_int_eq(cli_integer(fast, "mhz"), 108);
    ck_assert_int_eq(core_cycles(fast), core_cycles(slow));
    ck_assert_int_eq(cli_integer(fast, "cycles"), (cli_integer(slow, "cycles") + 1) / 2);
}
END_TEST

START_TEST(every_engine_gives_the_same_report)
{
    static const char *const engines[] = {"step", "interpret", "fast"};
    json_t *reports[COUNT(engines)];
    for (int i = 0; i < COUNT(engines); i++) {
        reports[i] = ARIES_REPORT(NULL, HELLO, "--engine", engines[i]);
        ck_assert_int_eq(json_object_del(reports[i], "host"), 0);
        ck_assert(json_equal(reports[i], reports[0]));
    }
}
END_TEST

START_TEST(a_timing_file_changes_the_run_and_shows_in_the_report)
{
    cli_write_text("mine", "dma_request = 6\n");
    const json_t *mine = ARIES_REPORT(NULL, TRANSFERS, "--bare", "--timing", "mine");
    ck_assert_int_eq(cli_integer(json_object_get(mine, "timing"), "dma_request"), 6);
    ck_assert_int_gt(core_cycles(mine), core_cycles(ARIES_REPORT(NULL, TRANSFERS, "--bare")));
}
END_TEST

static const struct {
    const char *words[7], *cause;
} mistakes[] = {
    {{"run", "--chip", "aries1"}, "--chip: 'aries1' is not aries2 or aries3"},
    {{"run", "--mhz", "100"}, "--mhz: '100' is not 54 or 108"},
    {{"run", "--mhz", "108", "--chip", "aries2"}, "--mhz 108 needs --chip aries3"},
    {{"run", "--engine", "jit"}, "--engine: 'jit' is not fast, step or interpret"},
    {{"run", "--timing", "missing"}, "missing: No such file"},
    {{"run", "--timing", "bad"}, "bad:2: unknown parameter 'warp_factor'"},
    {{"run", "--timing", "good", "--report", "good"}, "would overwrite the timing file"},
    {{"run", "--timing", "-", "--input", "-"}, "cannot both come from standard input"},
    {{"timing", "--timing", "bad"}, "bad:2: unknown parameter 'warp_factor'"},
    {{"timing", "--end", "middle"}, "--end: 'middle' is not fast, slow or default"},
};

START_TEST(a_bad_choice_is_status_2_with_its_cause)
{
    cli_write_text("good", "dma_request = 3\n");
    cli_write_text("bad", "dma_request = 3\nwarp_factor = 9\n");
    cli_result result = cli_finish(cli_start((cli_streams){0}, mistakes[_i].words));
    ASSERT_MENTIONS(result.err, mistakes[_i].cause);
    ck_assert_int_eq(result.status, 2);
}
END_TEST

START_TEST(the_range_is_that_of_runs_at_the_two_ends)
{
    write_end("fast", "fast");
    write_end("slow", "slow");
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, TRANSFERS, "--bare", "--timing-range");
    const json_t *cycles = range_of(cli_core(report, 0), "cycles");
    ck_assert_int_eq(cli_integer(cycles, "low"), core_cycles(ARIES_REPORT(NULL, TRANSFERS, "--bare", "--timing=fast")));
    ck_assert_int_eq(cli_integer(cycles, "default"), core_cycles(ARIES_REPORT(NULL, TRANSFERS, "--bare")));
    ck_assert_int_eq(cli_integer(cycles, "high"),
                     core_cycles(ARIES_REPORT(NULL, TRANSFERS, "--bare", "--timing=slow")));
    ck_assert_int_lt(cli_integer(cycles, "low"), cli_integer(cycles, "default"));
    ck_assert_int_gt(cli_integer(cycles, "high"), cli_integer(cycles, "default"));
    ASSERT_MENTIONS(result.err, "low  default");
}
END_TEST

static void assert_no_spread(const json_t *report)
{
    static const char *const figures[] = {"cycles", "working", "waiting", "packets", "instructions"};
    const json_t *core = cli_core(report, 0);
    for (int i = 0; i < COUNT(figures); i++) {
        ck_assert_int_eq(cli_integer(range_of(core, figures[i]), "low"), cli_integer(core, figures[i]));
        ck_assert_int_eq(cli_integer(range_of(core, figures[i]), "high"), cli_integer(core, figures[i]));
    }
}

START_TEST(code_that_uses_no_bus_shows_no_spread)
{
    assert_no_spread(ARIES_REPORT(NULL, CRC, "--bare", "--timing-range", "--mhz", _i ? "108" : "54"));
}
END_TEST

START_TEST(parameters_that_a_file_gives_are_not_varied)
{
    write_end("slow", "slow");
    assert_no_spread(ARIES_REPORT(NULL, TRANSFERS, "--bare", "--timing-range", "--timing", "slow"));
}
END_TEST

START_TEST(the_guest_is_heard_once)
{
    cli_result plain = ARIES("run", "--headless", HELLO);
    cli_result ranged = ARIES("run", "--headless", HELLO, "--timing-range");
    ck_assert_uint_gt(plain.out.size, 0);
    ck_assert_str_eq(ranged.out.text, plain.out.text);
    ck_assert_int_eq(ranged.status, plain.status);
}
END_TEST

/* Appends a byte to saves/log, and exits with the length that the file then has. */
static const char appender[] =
    ".origin $80010000\n.cache\n"
    "mv_s #name,r0\n mv_s #9,r1\n mv_s #0,r2\n mv_s #0,r3\n jsr $80000198,nop\n copy r0,r12\n"
    "mv_s #name,r1\n mv_s #1,r2\n mv_s #0,r3\n jsr $800001b0,nop\n"
    "copy r12,r0\n mv_s #0,r1\n mv_s #2,r2\n mv_s #0,r3\n jsr $800001d8,nop\n"
    "jsr $800000f0,nop\nname: .asciiz \"link/log\"\n";

START_TEST(each_run_finds_the_files_as_they_were_and_only_one_changes_them)
{
    ck_assert(mkdir("disc", 0700) == 0 && mkdir("disc/saves", 0700) == 0 && symlink("saves", "disc/link") == 0);
    ck_assert(mkdir("temporary", 0700) == 0 && setenv("TMPDIR", "temporary", true) == 0);
    cli_write_text("disc/append.s", appender);
    cli_write_text("disc/saves/log", "12345");
    const json_t *report = ARIES_REPORT(NULL, "disc/append.s", "--writable", "--timing-range");
    ck_assert_str_eq(cli_read("disc/saves/log").text, "12345l");
    ck_assert_int_eq(cli_integer(report, "exit_code"), 6);
    ck_assert_int_eq(cli_integer(range_of(report, "fast"), "exit_code"), 6);
    ck_assert_int_eq(cli_integer(range_of(report, "slow"), "exit_code"), 6);
    ck_assert_int_eq(cli_count_files("temporary"), 0);
}
END_TEST

START_TEST(a_root_that_is_too_large_to_copy_is_refused)
{
    ck_assert(mkdir("temporary", 0700) == 0 && setenv("TMPDIR", "temporary", true) == 0);
    cli_write_text("append.s", appender);
    cli_write_text("huge", "");
    ck_assert_int_eq(truncate("huge", 300 << 20), 0);
    cli_result result = ARIES("run", "append.s", "--writable", "--timing-range");
    ASSERT_MENTIONS(result.err, "too much to copy");
    ck_assert_int_eq(result.status, 2);
    ck_assert_int_eq(cli_count_files("temporary"), 0);
}
END_TEST

/* Halts if its transfer is over in the time that it allows, and otherwise does as the format's argument says. */
static void write_racer(const char *otherwise)
{
    char source[512];
    snprintf(source, sizeof source,
             ".segment local_ram\ncommand: .dc.s $00012000,$40000000,$20100100\n.text\n"
             "st_s #command,mdmacptr\n st_s #6,rc0\ndelay: { dec rc0\n bra c0ne,delay,nop }\n"
             "ld_s mdmactl,r0\n nop\n ftst #31,r0\n bra eq,done,nop\nlate: %s\n nop\ndone: halt\n",
             otherwise);
    cli_write_text("race.s", source);
}

START_TEST(an_end_that_faults_is_reported)
{
    write_racer("ld_s (r9),r9");
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, "race.s", "--bare", "--timing-range");
    ck_assert_str_eq(cli_string(report, "stop"), "halt");
    ck_assert_str_eq(cli_string(range_of(report, "slow"), "stop"), "fault");
    ASSERT_MENTIONS(result.err, "at the slow end, MPE 0 faulted");
    ck_assert_int_eq(result.status, 3);
}
END_TEST

START_TEST(an_end_that_hangs_is_held_to_the_limit)
{
    write_racer("bra late,nop");
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, "race.s", "--bare", "--timing-range", "--frames", "3");
    ck_assert_int_eq(cli_integer(range_of(report, "frames"), "high"), 3);
    ASSERT_MENTIONS(result.err, "the slow end stopped with 'frames', and the default with 'halt'");
    ck_assert_int_eq(result.status, 1);
}
END_TEST

START_TEST(work_is_also_given_for_each_picture)
{
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, cli_in_project("docs/fade/slow.s"), "--timing-range", "--frames=5");
    const json_t *each = range_of(cli_core(report, 3), "working_per_picture");
    ck_assert_int_gt(cli_integer(report, "flips"), 1);
    ck_assert_int_eq(cli_integer(each, "default"),
                     cli_integer(cli_core(report, 3), "working") / cli_integer(report, "flips"));
    ASSERT_MENTIONS(result.err, "per picture");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("timing options");
    TCase *tests = cli_case(suite, "timing options");
    tcase_add_test(tests, the_report_names_the_machine);
    tcase_add_test(tests, every_engine_gives_the_same_report);
    tcase_add_test(tests, a_timing_file_changes_the_run_and_shows_in_the_report);
    tcase_add_loop_test(tests, a_bad_choice_is_status_2_with_its_cause, 0, COUNT(mistakes));
    tcase_add_test(tests, the_range_is_that_of_runs_at_the_two_ends);
    tcase_add_loop_test(tests, code_that_uses_no_bus_shows_no_spread, 0, 2);
    tcase_add_test(tests, parameters_that_a_file_gives_are_not_varied);
    tcase_add_test(tests, the_guest_is_heard_once);
    tcase_add_test(tests, each_run_finds_the_files_as_they_were_and_only_one_changes_them);
    tcase_add_test(tests, a_root_that_is_too_large_to_copy_is_refused);
    tcase_add_test(tests, work_is_also_given_for_each_picture);
    tcase_add_test(tests, an_end_that_faults_is_reported);
    tcase_add_test(tests, an_end_that_hangs_is_held_to_the_limit);
    return suite;
}
