/* --save-state and --load-state. */
#include "tests/fast/random.h"
#include "tests/golden/fixture.h"
#include "tests/state/state_file.h"

#include <string.h>

#define FOUR_CORES cli_in_project("tests/golden/programs/sprites.s")

/* The first scene is drawn within these cycles. */
enum { DRAWING_CYCLES = 150000 };

static const char *const engines[] = {"fast", "step"};

static json_t *without_host(json_t *report)
{
    ck_assert_int_eq(json_object_del(report, "host"), 0);
    return report;
}

START_TEST(a_resumed_run_gives_the_report_of_a_straight_one)
{
    random_source randomness = {(uint64_t)_i + 1};
    uint32_t stop = random_between(&randomness, DRAWING_CYCLES / 3, DRAWING_CYCLES);
    char before[16];
    char after[16];
    snprintf(before, sizeof before, "%u", stop);
    snprintf(after, sizeof after, "%u", 1000000 - stop);
    json_t *straight = without_host(ARIES_REPORT(NULL, FOUR_CORES, "--cycles", "1000000"));
    json_t *saved =
        ARIES_REPORT(NULL, FOUR_CORES, "--cycles", before, "--engine", engines[_i & 1], "--save-state", "s");
    json_t *resumed =
        ARIES_REPORT(NULL, FOUR_CORES, "--cycles", after, "--engine", engines[_i >> 1 & 1], "--load-state", "s");
    ck_assert_int_eq(cli_integer(saved, "cycles"), stop);
    for (int mpe = 0; mpe < 3; mpe++)
        ck_assert_int_gt(cli_integer(cli_core(straight, mpe), "working"), cli_integer(cli_core(saved, mpe), "working"));
    ck_assert(json_equal(without_host(resumed), straight));
}
END_TEST

START_TEST(frames_count_from_the_resume_and_the_input_script_from_reset)
{
    cli_write_text("play.input", "1 left\n3 start\n5\n");
    json_t *straight = without_host(ARIES_REPORT(NULL, "--frames", "8", "--input", "play.input"));
    ARIES_REPORT(NULL, "--frames", "2", "--input", "play.input", "--save-state", "s");
    ARIES_REPORT(NULL, "--frames", "2", "--input", "play.input", "--load-state", "s", "--save-state", "s");
    json_t *resumed = ARIES_REPORT(NULL, "--frames", "4", "--input", "play.input", "--load-state", "s");
    ck_assert(json_equal(without_host(resumed), straight));
}
END_TEST

START_TEST(a_state_passes_through_standard_output_and_input)
{
    write_ramp("ramp.s", "EXIT_CODE = 9");
    cli_result saving = ARIES("run", "ramp.s", "--frames", "1", "--save-state", "-");
    cli_write("s", saving.out.text, saving.out.size);
    cli_result result =
        cli_finish(cli_start((cli_streams){.input = "s"}, CLI_WORDS("run", "ramp.s", "--load-state", "-")));
    ck_assert_str_eq(result.out.text, "three ramps\n");
    ck_assert_int_eq(result.status, 9);
}
END_TEST

static void assert_refused(const char *program, const char *option, const char *reason)
{
    cli_result result = ARIES("run", program, "--load-state", "s", "--report", "report.json", option);
    ASSERT_MENTIONS(result.err, reason);
    ASSERT_STATUS(result, STATUS_BAD_INPUT);
    ck_assert(!exists("report.json"));
}

START_TEST(a_damaged_foreign_or_newer_state_is_refused_with_the_reason)
{
    write_ramp("ramp.s", "");
    write_ramp("other.s", "LAG = 1");
    assert_refused("ramp.s", NULL, "s: ");
    ARIES("run", "ramp.s", "--frames", "1", "--save-state", "s");
    cli_file state = cli_read("s");
    assert_refused("other.s", NULL, "s: a state of another program, or of another build of it: ramp.s");
    assert_refused("ramp.s", "--pal", "s: it was saved with another --pal");

    cli_write("s", state.text, state.size - 1);
    assert_refused("ramp.s", NULL, "s: damaged or cut short");
    state.text[state.size / 2] ^= 1;
    cli_write("s", state.text, state.size);
    assert_refused("ramp.s", NULL, "s: damaged");
    state.text[state.size / 2] ^= 1;
    state.text[STATE_FILE_AT_VERSION]++;
    state_file_seal((uint8_t *)state.text, state.size);
    cli_write("s", state.text, state.size);
    assert_refused("ramp.s", NULL, "by a newer Aries");
    cli_copy("ramp.s", "s");
    assert_refused("ramp.s", NULL, "s: not a saved state");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("state options");
    TCase *tests = cli_case(suite, "state options");
    tcase_add_loop_test(tests, a_resumed_run_gives_the_report_of_a_straight_one, 0, 4);
    tcase_add_test(tests, frames_count_from_the_resume_and_the_input_script_from_reset);
    tcase_add_test(tests, a_state_passes_through_standard_output_and_input);
    tcase_add_test(tests, a_damaged_foreign_or_newer_state_is_refused_with_the_reason);
    return suite;
}
