/* A run that was interrupted, faulted on any core or checked nothing never has status 0, in any command. */
#include "tests/golden/fixture.h"

#include <signal.h>

static void write_inputs(void)
{
    write_scene("collected.s", "HELPER_FAULTS = 1");
    write_scene("late.s", "HELPER_FAULTS = 2\nHIDDEN = 1\nENDING = 1");
    cli_write_text("endless.s", "again: add #1,r0\n bra again,nop\n");
    cli_write_text("continue", "continue\n");
    cli_write_text("empty", "# nothing\n\n");
}

static const struct {
    const char *words[4], *said;
    int status;
} runs[] = {
    {{"check", "collected.s"}, "MPE 1 faulted", STATUS_FAULT},
    {{"profile", "collected.s"}, "MPE 1 faulted", STATUS_FAULT},
    {{"debug", "collected.s", "--script=continue"}, "MPE 1 faulted", STATUS_FAULT},
    {{"check", "late.s", "--frames=1"}, "MPE 1 faulted", STATUS_FAULT},
    {{"profile", "late.s", "--frames=1"}, "MPE 1 faulted", STATUS_FAULT},
    {{"run", "late.s", "--frames=1"}, "MPE 1 faulted", STATUS_FAULT},
    {{"check", "endless.s", "--frames=0"}, "nothing was examined", STATUS_FAILED},
    {{"profile", "endless.s", "--cycles=0"}, "nothing was examined", STATUS_FAILED},
    {{"debug", "endless.s", "--script=empty"}, "empty has no commands", STATUS_FAILED},
};

START_TEST(a_fault_of_a_helper_or_an_empty_run_fails_the_command)
{
    cli_result run = cli_finish(cli_start((cli_streams){0}, runs[_i].words));
    ASSERT_MENTIONS(run.err, runs[_i].said);
    ASSERT_STATUS(run, runs[_i].status);
}
END_TEST

/* The program prints before it goes on for ever, by when the command is catching signals. */
START_TEST(ctrl_c_ends_a_debuggers_script_and_fails_it)
{
    write_scene("talks.s", "NUMBER = 1\nHIDDEN = 1\nENDING = 3");
    cli_write_text("commands", "continue\nprint 6 * 7\n");
    cli_write_text("printed", "");
    pid_t child = cli_start((cli_streams){.output = "printed"}, CLI_WORDS("debug", "talks.s", "--script=commands"));
    while (!cli_mentions(cli_read("printed"), "Test #1"))
        usleep(10000);
    ck_assert_int_eq(kill(child, SIGINT), 0);
    cli_result run = cli_finish(child);
    ASSERT_MENTIONS(run.err, "the run was interrupted");
    ck_assert_int_eq(run.status, STATUS_FAILED);
    ck_assert(!cli_mentions(cli_read("printed"), "= 42"));
}
END_TEST

START_TEST(an_interrupted_suite_fails_what_it_has_not_finished_and_replaces_its_results)
{
    cli_write_text("halts.s", "halt\n nop\n nop\n");
    cli_write_text("suite.ini", "bare = yes\nmax_cycles = 9\n[first]\nprogram = halts.s\n"
                                "[second]\nprogram = endless.s\nlimit = 2000000000\nexpect = fail\n"
                                "[third]\nprogram = halts.s\n");
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS("test", "suite.ini", "--jobs=1", "--junit=-"));
    cli_await_message();
    ck_assert_int_eq(kill(child, SIGINT), 0);
    cli_result run = cli_finish(child);
    ASSERT_STATUS(run, STATUS_FAILED);
    ASSERT_MENTIONS(run.out, "tests=\"3\" failures=\"2\" errors=\"0\" skipped=\"0\"");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("statuses");
    TCase *tests = cli_case(suite, "statuses");
    tcase_add_checked_fixture(tests, write_inputs, NULL);
    tcase_add_loop_test(tests, a_fault_of_a_helper_or_an_empty_run_fails_the_command, 0, COUNT(runs));
    tcase_add_test(tests, ctrl_c_ends_a_debuggers_script_and_fails_it);
    tcase_add_test(tests, an_interrupted_suite_fails_what_it_has_not_finished_and_replaces_its_results);
    return suite;
}
