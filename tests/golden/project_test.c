/* The project's own golden suite. The head of suite.ini says how to refresh it. */
#include "tests/golden/fixture.h"

#define SUITE cli_in_project("tests/golden/suite.ini")

START_TEST(every_picture_and_sound_is_as_its_golden)
{
    cli_result result = ARIES("test", SUITE);
    ASSERT_STATUS(result, STATUS_OK);
}
END_TEST

START_TEST(the_stepper_agrees)
{
    cli_result result = ARIES("test", SUITE, "--engine", "step", "--only", "sprite-plain", "--only", "pal");
    ASSERT_STATUS(result, STATUS_OK);
}
END_TEST

START_TEST(pictures_by_flip_hold_at_twice_the_speed)
{
    cli_result result = ARIES("test", SUITE, "--mhz", "108", "--only", "sprite-everything", "--only", "orbit-title");
    ASSERT_STATUS(result, STATUS_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("golden suite");
    TCase *tests = cli_case(suite, "golden suite");
    tcase_add_test(tests, every_picture_and_sound_is_as_its_golden);
    tcase_add_test(tests, the_stepper_agrees);
    tcase_add_test(tests, pictures_by_flip_hold_at_twice_the_speed);
    return suite;
}
