/* Settings and game saves, from one run to the next. */
#include "tests/app/playing.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define PLAYERS "data/aries/flash"

/* What the saver exits with when it finds blank flash. Each run that is kept adds 1. */
enum { BLANK = 1, POLL_MICROSECONDS = 2000 };

static void prepare(void)
{
    playing_set_environment();
    playing_write_saver("saver.s", 0);
    cli_write_text("empty.input", "");
}

START_TEST(a_window_keeps_them_in_the_users_folder)
{
    ck_assert_int_eq(ARIES("run", "saver.s").status, BLANK);
    ck_assert_int_eq(ARIES("run", "saver.s").status, BLANK + 1);
    ck_assert_int_eq(ARIES("run", "saver.s", "--headless", "--flash", PLAYERS).status, BLANK + 2);
    ck_assert_int_eq(cli_count_files("data/aries"), 1);
}
END_TEST

static const char *const repeatable_runs[] = {"--headless", "--record=new.input", "--input=empty.input",
                                              "--timing-range"};

START_TEST(a_run_that_has_to_repeat_neither_sees_nor_changes_them)
{
    ARIES("run", "saver.s");
    ck_assert_int_eq(ARIES("run", "saver.s", repeatable_runs[_i]).status, BLANK);
    ck_assert_int_eq(ARIES("run", "saver.s", repeatable_runs[_i]).status, BLANK);
    ck_assert_int_eq(ARIES("run", "saver.s").status, BLANK + 1);
}
END_TEST

START_TEST(a_program_that_saves_nothing_leaves_no_file)
{
    ARIES("run", "--frames", "1");
    ck_assert_int_ne(access("data", F_OK), 0);
}
END_TEST

START_TEST(a_recording_leaves_a_named_file_as_its_replay_needs_it)
{
    ck_assert_int_eq(ARIES("run", "saver.s", "--flash", "mine").status, BLANK);
    ck_assert_int_eq(ARIES("run", "saver.s", "--flash", "mine", "--record", "new.input").status, BLANK + 1);
    ck_assert_int_eq(ARIES("run", "saver.s", "--flash", "mine", "--input", "new.input").status, BLANK + 1);
    ck_assert_int_ne(access("data", F_OK), 0);
}
END_TEST

START_TEST(they_survive_a_kill)
{
    playing_write_saver("sleeper.s", 100000);
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS("run", "sleeper.s"));
    while (access(PLAYERS, F_OK) != 0 && waitpid(child, NULL, WNOHANG) == 0)
        usleep(POLL_MICROSECONDS);
    ck_assert(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
    ck_assert_int_eq(ARIES("run", "saver.s").status, BLANK + 1);
}
END_TEST

START_TEST(a_file_that_cannot_be_read_is_never_replaced)
{
    ARIES("run", "saver.s");
    cli_file damaged = cli_read(PLAYERS);
    damaged.text[damaged.size / 2] ^= 1;
    cli_write(PLAYERS, damaged.text, damaged.size);

    cli_result result = ARIES("run", "saver.s");
    ck_assert_int_eq(result.status, BLANK);
    ASSERT_MENTIONS(result.err, PLAYERS ": damaged");
    ASSERT_MENTIONS(result.err, PLAYERS ".1\n");
    ck_assert_int_eq(ARIES("run", "saver.s", "--flash", guest_text("%s.1", PLAYERS)).status, BLANK + 1);

    result = ARIES("run", "saver.s", "--flash", PLAYERS);
    ASSERT_MENTIONS(result.err, PLAYERS ": damaged");
    ck_assert(result.status == 2 && !cli_mentions(result.err, "working"));
    ck_assert_mem_eq(cli_read(PLAYERS).text, damaged.text, damaged.size);
}
END_TEST

START_TEST(a_full_disk_fails_the_run_and_leaves_the_old_saves)
{
    ARIES("run", "saver.s", "--flash", "mine");
    ARIES("run", "saver.s", "--flash", "mine");
    cli_result result =
        cli_finish(cli_start((cli_streams){.most_file_bytes = 4096}, CLI_WORDS("run", "saver.s", "--flash", "mine")));
    ASSERT_MENTIONS(result.err, "mine: cannot write");
    ck_assert_int_eq(result.status, 2);
    ck_assert_int_eq(ARIES("run", "saver.s", "--flash", "mine").status, BLANK + 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("flash file");
    TCase *tests = cli_case(suite, "flash");
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_test(tests, a_window_keeps_them_in_the_users_folder);
    tcase_add_loop_test(tests, a_run_that_has_to_repeat_neither_sees_nor_changes_them, 0, COUNT(repeatable_runs));
    tcase_add_test(tests, a_program_that_saves_nothing_leaves_no_file);
    tcase_add_test(tests, a_recording_leaves_a_named_file_as_its_replay_needs_it);
    tcase_add_test(tests, they_survive_a_kill);
    tcase_add_test(tests, a_file_that_cannot_be_read_is_never_replaced);
    tcase_add_test(tests, a_full_disk_fails_the_run_and_leaves_the_old_saves);
    return suite;
}
