/* Our own guest code gives the checker nothing to report, whichever accesses miss the caches. */
#include "tests/support/cli.h"

static void expect_clean(cli_result run)
{
    ck_assert_msg(run.status == 0, "%.3000s%.500s", run.out.text, run.err.text);
}

START_TEST(orbit_is_clean_as_it_starts_and_in_play)
{
    cli_write_text("play.input", "20 start\n24 a left\n");
    expect_clean(ARIES("check", "builtin:orbit", "--assume-misses", "--frames", "4"));
    expect_clean(ARIES("check", "builtin:orbit", "--assume-misses", "--input", "play.input", "--from-frame", "40",
                       "--frames", "42"));
}
END_TEST

START_TEST(smileys_is_clean)
{
    expect_clean(ARIES("check", "builtin:smileys", "--assume-misses", "--frames", "5"));
}
END_TEST

START_TEST(calibrate_has_only_the_hazards_that_it_measures)
{
    cli_result run = ARIES("check", "builtin:calibrate", "--assume-misses", "--chip", "aries3", "--frames", "16",
                           "--suppress", cli_in_project("firmware/calibrate/deliberate.suppress"));
    expect_clean(run);
    ASSERT_MENTIONS(run.out, "0 findings, and 6 suppressed");
    ASSERT_MENTIONS(run.err, "bios_service = ");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("firmware");
    TCase *tests = cli_case(suite, "firmware");
    tcase_add_test(tests, orbit_is_clean_as_it_starts_and_in_play);
    tcase_add_test(tests, smileys_is_clean);
    tcase_add_test(tests, calibrate_has_only_the_hazards_that_it_measures);
    return suite;
}
