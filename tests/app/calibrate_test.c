/* builtin:calibrate, and the same program as a COFF file, print back the timing that they are given. */
#include "emu/session/timing_file.h"
#include "tests/fast/random.h"
#include "tests/support/cli.h"

static void expect_printed_back(const char *program, const char *chip, const timing_file *given, timing_end end)
{
    FILE *file = fopen("given.timing", "w");
    ck_assert_ptr_nonnull(file);
    timing_file_print(given, end, file);
    fclose(file);
    cli_result run = ARIES("run", program, "--headless", "--frames", "40", "--chip", chip, "--timing", "given.timing");
    ck_assert_msg(run.status == 0, "%s", run.err.text);

    timing_file found = {0};
    aries_error error;
    ck_assert_msg(timing_file_parse("output", (const uint8_t *)run.out.text, run.out.size, &found, &error), "%s",
                  error.message);
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        bool can_be_seen = strcmp(parameter->name, "clock_crossing") != 0 || strcmp(chip, "aries3") == 0;
        uint32_t wanted = timing_file_value(given, index, end);
        ck_assert_msg(can_be_seen ? found.lines[index] && found.values[index] == wanted : !found.lines[index],
                      "%s is %u, and the program says:\n%s", parameter->name, wanted, run.out.text);
    }
}

START_TEST(the_defaults_and_both_ends_are_printed_back)
{
    expect_printed_back("builtin:calibrate", "aries2", &(timing_file){0}, (timing_end)_i);
}
END_TEST

START_TEST(random_values_are_printed_back)
{
    random_source random = {(uint64_t)_i};
    timing_file given = {0};
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        given.lines[index] = 1;
        given.values[index] = random_between(&random, parameter->low, parameter->high);
    }
    expect_printed_back("builtin:calibrate", "aries3", &given, TIMING_DEFAULT);
}
END_TEST

START_TEST(the_coff_file_does_the_same_and_leaves_on_start)
{
    cli_result made = ARIES("as", cli_in_project("firmware/calibrate/main.s"), "-o", "calibrate.cof");
    ck_assert_msg(made.status == 0 && !made.err.size, "%s", made.err.text);
    expect_printed_back("calibrate.cof", "aries2", &(timing_file){0}, TIMING_DEFAULT);
    cli_write_text("start.input", "40 start\n");
    json_t *report = ARIES_REPORT(NULL, "calibrate.cof", "--frames", "50", "--input", "start.input");
    ck_assert_str_eq(cli_string(report, "stop"), "exit");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("calibrate");
    TCase *tests = cli_case(suite, "calibrate");
    tcase_add_loop_test(tests, the_defaults_and_both_ends_are_printed_back, 0, TIMING_DEFAULT + 1);
    tcase_add_loop_test(tests, random_values_are_printed_back, 1, 4);
    tcase_add_test(tests, the_coff_file_does_the_same_and_leaves_on_start);
    return suite;
}
