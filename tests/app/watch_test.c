/* --watch, through the built program, with and without a window. */
#include "tests/support/playing.h"

#include <signal.h>
#include <string.h>

static const char *const modes[] = {"--headless", "--overscan"};

/* The program exits with the sum of CODE and the WORD that its include file defines. */
static void write_game(void)
{
    playing_set_environment();
    ck_assert_int_eq(fclose(playing_begin("game.s", ".include \"word.i\"\n mv_s #CODE + WORD,r0")), 0);
}

static void write_word(const char *path, int word)
{
    cli_write_text(path, guest_text("WORD = %d\n", word));
}

static int count_in(const char *text, const char *words)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

START_TEST(a_saved_include_is_run_and_an_error_waits_for_its_cure)
{
    write_game();
    write_word("word.i", 10);
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS("run", "game.s", "--watch", "-D", "CODE=7", modes[_i]));
    cli_await_words("code 17\naries: waiting for game.s to change");
    write_word("word.i", 20);
    cli_await_words("exited with code 27");
    cli_write_text("word.i", ".include \"new.i\"\n");
    cli_await_words("cannot include new.i");
    write_word("new.i", 30);
    cli_await_words("exited with code 37");
    kill(child, SIGINT);
    cli_result result = cli_finish(child);
    ck_assert_int_eq(count_in(result.err.text, "reloaded"), 2);
    ck_assert_int_eq(count_in(result.err.text, "cannot include"), 1);
    ck_assert_int_eq(result.status, 37);
}
END_TEST

START_TEST(a_run_with_a_limit_does_not_wait)
{
    write_game();
    write_word("word.i", 0);
    ck_assert_int_eq(ARIES("run", "game.s", "--watch", "-DCODE=5", "--frames", "9", modes[_i]).status, 5);
}
END_TEST

START_TEST(what_cannot_be_watched_is_refused)
{
    ASSERT_MENTIONS(ARIES("run", "--watch").err, "--watch needs a program that is in a file");
    ASSERT_MENTIONS(ARIES("run", "--watch", "game.s", "--record", "played").err, "cannot be used with --record");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("watch");
    TCase *tests = cli_case(suite, "watch");
    tcase_add_loop_test(tests, a_saved_include_is_run_and_an_error_waits_for_its_cure, 0, COUNT(modes));
    tcase_add_loop_test(tests, a_run_with_a_limit_does_not_wait, 0, COUNT(modes));
    tcase_add_test(tests, what_cannot_be_watched_is_refused);
    return suite;
}
