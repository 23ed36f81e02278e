/* Settings and game saves, from one run to the next. */
#include "emu/session/session.h"
#include "tests/support/playing.h"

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

START_TEST(what_a_game_saves_during_a_recording_goes_to_a_new_file)
{
    cli_write_text("new.input.flash", "mine");
    ASSERT_MENTIONS(ARIES("run", "saver.s", "--record", "new.input").err, "is in new.input.flash.1");
    ck_assert_int_eq(ARIES("run", "saver.s", "--flash", "new.input.flash.1").status, BLANK + 1);
    ck_assert_str_eq(cli_read("new.input.flash").text, "mine");
}
END_TEST

/* `early` reads the file; then the other program runs from start to end; then `early` saves. */
static void overlap(const char *early, const char *other)
{
    aries_error error;
    run_options options = {.program = early, .flash = "mine"};
    program_runner runner;
    ck_assert_ptr_nonnull(freopen("messages", "w", stderr));
    ck_assert_msg(session_open(&options, &runner, &error), "%s", error.message);
    ARIES("run", other, "--headless", "--flash", "mine");
    runner_run_headless(&runner);
    ck_assert_int_eq(session_close(&options, &runner, 0), 0);
    runner_free(&runner);
    fflush(stderr);
}

static int count_of(const char *program)
{
    return ARIES("run", program, "--headless", "--flash", "mine").status;
}

START_TEST(two_games_at_once_both_keep_their_saves_in_the_one_file)
{
    playing_write_block_saver("three.s", 0, 3, 0);
    playing_write_block_saver("five.s", 1, 5, 0);
    overlap("three.s", "five.s");
    overlap("saver.s", "three.s");
    overlap("five.s", "saver.s");
    ck_assert_str_eq(cli_read("messages").text, "");
    cli_copy("mine", "copy");
    ck_assert_int_eq(ARIES("run", "three.s", "--headless", "--flash", "copy").status, 2 * 3);
    ck_assert_int_eq(ARIES("run", "five.s", "--headless", "--flash", "copy").status, 2 * 5);
    ck_assert_int_eq(ARIES("run", "saver.s", "--headless", "--flash", "copy").status, BLANK + 2);
}
END_TEST

START_TEST(two_games_that_save_in_one_block_at_once_each_find_their_own_again)
{
    playing_write_block_saver("three.s", 0, 3, 0);
    playing_write_block_saver("five.s", 0, 5, 0);
    overlap("three.s", "five.s");
    ASSERT_MENTIONS(cli_read("messages"), "from now on this game keeps its saves in mine.");
    for (int runs = 1; runs <= 2; runs++) {
        ck_assert_int_eq(count_of("three.s"), 3 * runs);
        ck_assert_int_eq(count_of("five.s"), 5 * runs);
    }
}
END_TEST

START_TEST(runs_that_end_at_the_same_moment_lose_nothing)
{
    enum { RUNS = 8 };
    pid_t children[RUNS];
    for (int i = 0; i < RUNS; i++)
        playing_write_block_saver(guest_text("%d.s", i), i, i + 1, 0);
    for (int i = 0; i < RUNS; i++)
        children[i] =
            cli_start((cli_streams){0}, CLI_WORDS("run", guest_text("%d.s", i), "--headless", "--flash=mine"));
    for (int i = 0; i < RUNS; i++)
        ck_assert_int_eq(cli_finish(children[i]).status, 0);
    for (int i = 0; i < RUNS; i++)
        ck_assert_int_eq(count_of(guest_text("%d.s", i)), i + 1);
}
END_TEST

START_TEST(an_older_state_does_not_roll_them_back)
{
    playing_write_block_saver("three.s", 0, 3, 0);
    ck_assert_int_eq(count_of("three.s"), 0);
    ARIES("run", "three.s", "--headless", "--flash=mine", "--cycles=1", "--save-state=old");
    ck_assert_int_eq(count_of("three.s"), 3);
    ck_assert_int_eq(ARIES("run", "three.s", "--headless", "--flash=mine", "--load-state=old").status, 6);
    ck_assert_int_eq(count_of("three.s"), 9);
}
END_TEST

START_TEST(nor_does_going_back_in_the_debugger)
{
    playing_write_block_saver("three.s", 0, 3, 0);
    cli_write_text("script", "continue\nreverse-continue\n");
    ck_assert_int_eq(ARIES("debug", "three.s", "--flash=mine", "--script=script").status, 0);
    ck_assert_int_eq(count_of("three.s"), 3);
}
END_TEST

START_TEST(saves_that_the_first_release_set_aside_are_pointed_out)
{
    ARIES("run", "saver.s");
    cli_copy(cli_in_project("tests/data/kept/counter-1.flash"), PLAYERS ".1");
    ASSERT_MENTIONS(ARIES("run", "saver.s").err, PLAYERS ".1 has other saves");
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
    ASSERT_MENTIONS(result.err, "from now on this game keeps its saves in");
    ck_assert_int_eq(ARIES("run", "saver.s").status, BLANK + 1);

    result = ARIES("run", "--frames", "1", "--flash", PLAYERS);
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
    tcase_add_test(tests, what_a_game_saves_during_a_recording_goes_to_a_new_file);
    tcase_add_test(tests, two_games_at_once_both_keep_their_saves_in_the_one_file);
    tcase_add_test(tests, two_games_that_save_in_one_block_at_once_each_find_their_own_again);
    tcase_add_test(tests, runs_that_end_at_the_same_moment_lose_nothing);
    tcase_add_test(tests, an_older_state_does_not_roll_them_back);
    tcase_add_test(tests, nor_does_going_back_in_the_debugger);
    tcase_add_test(tests, saves_that_the_first_release_set_aside_are_pointed_out);
    tcase_add_test(tests, they_survive_a_kill);
    tcase_add_test(tests, a_file_that_cannot_be_read_is_never_replaced);
    tcase_add_test(tests, a_full_disk_fails_the_run_and_leaves_the_old_saves);
    return suite;
}
