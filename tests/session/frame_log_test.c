/* --frame-log: a row for each frame, which add up to the report. */
#include "tests/support/cli.h"

#include <stdlib.h>
#include <string.h>

#define HEADER "frame,flips,working0,working1,working2,working3,main_busy,other_busy\n"

enum { COLUMNS = 8, WAIT_ITERATION = 100 };

START_TEST(the_rows_add_up_to_the_report)
{
    json_t *report = ARIES_REPORT(NULL, "builtin:orbit", "--frames", "12", "--frame-log", "log.csv");
    char *at = cli_read("log.csv").text;
    ck_assert_mem_eq(at, HEADER, strlen(HEADER));
    at += strlen(HEADER);
    json_int_t sums[COLUMNS] = {0};
    for (int row = 1; row <= 12; row++) {
        ck_assert_int_eq(strtol(at, &at, 10), row);
        for (int column = 1; column < COLUMNS; column++)
            sums[column] += strtol(at + 1, &at, 10);
        ck_assert_int_eq(*at++, '\n');
    }
    ck_assert_str_eq(at, "");
    ck_assert_int_eq(sums[1], cli_integer(report, "flips"));
    ck_assert_int_gt(sums[1], 2);
    for (int mpe = 0; mpe < 4; mpe++)
        ck_assert_int_lt(llabs(sums[2 + mpe] - cli_integer(cli_core(report, mpe), "working")), WAIT_ITERATION);
    json_t *buses = json_object_get(report, "buses");
    ck_assert_int_eq(sums[6], cli_integer(json_object_get(buses, "main"), "busy"));
    ck_assert_int_eq(sums[7], cli_integer(json_object_get(buses, "other"), "busy"));
}
END_TEST

START_TEST(a_resumed_run_and_the_stepper_give_the_same_rows)
{
    ARIES_REPORT(NULL, "cases/bios/bars.cof", "--frames", "2", "--save-state", "two.state");
    ARIES_REPORT(NULL, "cases/bios/bars.cof", "--frames", "4", "--frame-log", "log.csv");
    const char *later = strstr(cli_read("log.csv").text, "\n3,") + 1;
    ARIES_REPORT(NULL, "cases/bios/bars.cof", "--load-state", "two.state", "--frames", "2", "--engine", "step",
                 "--frame-log", "log.csv");
    ck_assert_str_eq(cli_read("log.csv").text + strlen(HEADER), later);
}
END_TEST

START_TEST(the_log_replaces_no_other_table)
{
    cli_write_text("scores.csv", "name,score\n");
    cli_result run = ARIES("run", "--headless", "--frames", "1", "--frame-log", "scores.csv");
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(cli_read("scores.csv").text, "name,score\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame log");
    TCase *tests = cli_case(suite, "frame log");
    tcase_add_test(tests, the_rows_add_up_to_the_report);
    tcase_add_test(tests, a_resumed_run_and_the_stepper_give_the_same_rows);
    tcase_add_test(tests, the_log_replaces_no_other_table);
    return suite;
}
