/* The BIOS's own code, as `aries check` sees it. */
#include "tests/support/cli.h"
#include "tests/support/suite.h"

START_TEST(no_routine_has_a_hazard_even_if_every_access_misses)
{
    cli_result check = ARIES("check", cli_in_project("tests/bios/every_routine.s"), "--assume-misses", "--mhz", "108");
    ck_assert_msg(check.status == 0, "%s", check.out.text);
    ASSERT_MENTIONS(check.out, "stop: exit");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS check");
    tcase_add_test(cli_case(suite, "check"), no_routine_has_a_hazard_even_if_every_access_misses);
    return suite;
}
