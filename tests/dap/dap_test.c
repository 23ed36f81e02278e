/* aries dap, through a client that is not ours, and with input that is not the protocol. */
#include "tests/packaging/shell.h"

START_TEST(whole_sessions_work_and_every_message_conforms)
{
    cli_write_text("counter.s", "start: nop\n add #1,r0\n bra start,nop\n");
    cli_write_text("fault.s", "start: mv_s #16,r0\n st_s r0,(r0)\n nop\n nop\n halt\n");
    cli_file out = shell_run("cd \"$PROJECT\" && modules=$(realpath " ARIES_NODE_MODULES ") && "
                             "aries=$(realpath " ARIES_COMMAND ") && cd - >/dev/null && "
                             "NODE_PATH=$modules node \"$PROJECT/tests/dap/sessions.js\" \"$aries\"");
    ASSERT_MENTIONS(out, "messages conform");
}
END_TEST

static const char *const garbage[][2] = {
    {"Content-Length: 5\r\n\r\nhello", "is not the Debug Adapter Protocol"},
    {"Content-Length: 2\r\n\r\n[]", "needs a seq and a command"},
    {"Content-Length: 99999999999\r\n\r\n", "over the limit of 1 MB"},
    {"Length: 2\r\n\r\n{}", "has no Content-Length"},
    {"Content-Length: 50\r\n\r\n{", "ends in the middle of a message"},
};

START_TEST(what_is_not_the_protocol_is_named)
{
    cli_write_text("input", garbage[_i][0]);
    cli_result run = cli_finish(cli_start((cli_streams){.input = "input"}, CLI_WORDS("dap")));
    ck_assert_int_eq(run.status, 2);
    ck_assert_uint_eq(run.out.size, 0);
    ASSERT_MENTIONS(run.err, garbage[_i][1]);
}
END_TEST

START_TEST(a_run_ends_when_the_client_goes_away)
{
    cli_write_text("input", "Content-Length: 87\r\n\r\n{\"seq\":1,\"command\":\"launch\",\"arguments\":"
                            "{\"program\":\"builtin:orbit\",\"headless\":true}   }"
                            "Content-Length: 39\r\n\r\n{\"seq\":2,\"command\":\"configurationDone\"}");
    cli_result run = cli_finish(cli_start((cli_streams){.input = "input"}, CLI_WORDS("dap")));
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, "\"command\":\"configurationDone\",\"success\":true");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dap");
    TCase *tests = cli_case(suite, "dap");
    tcase_add_test(tests, whole_sessions_work_and_every_message_conforms);
    tcase_add_loop_test(tests, what_is_not_the_protocol_is_named, 0, COUNT(garbage));
    tcase_add_test(tests, a_run_ends_when_the_client_goes_away);
    return suite;
}
