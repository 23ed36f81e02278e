/* A state of the first format, with a file and a media handle open, goes on reading both. */
#include "tests/disc/containers.h"

START_TEST(files_and_media_handles_of_a_kept_state_are_open_again)
{
    TOOL("mkdir", "-p", "disc/NUON");
    cli_copy(cli_in_project("tests/data/kept/reader.cof"), "disc/NUON/reader.cof");
    cli_copy(cli_in_project("tests/data/kept/reader.s"), "disc/NUON/reader.s");
    cli_copy(cli_in_project("tests/data/kept/reader-1.state"), "state");
    IMAGE("-o", "disc.iso", "disc");
    const char *const paths[] = {"disc/NUON/reader.cof", "disc", "disc.iso"};
    for (int i = 0; i < COUNT(paths); i++) {
        cli_result result = ARIES("run", "--headless", "--frames", "20", "--load-state", "state", paths[i]);
        ck_assert_msg(result.status == 0, "%s", result.err.text);
        ck_assert_str_eq(result.out.text, "ns it; Ope");
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("kept open files");
    tcase_add_test(cli_case(suite, "kept"), files_and_media_handles_of_a_kept_state_are_open_again);
    return suite;
}
