/*
 * Runs the manual's transcripts. A line that starts "$ aries" is a command, which has to succeed, and each line under
 * it has to be in what that prints, in order. A line of "..." stands for what is left out.
 */
#include "tests/support/cli.h"

#include <unistd.h>

enum { MOST_WORDS = 16 };

static const struct {
    const char *path;
    int commands, status;
} pages[] = {{"docs/profiling.md", 4, 0}, {"docs/debugging.md", 2, 1}};

static cli_result run_command(char *line)
{
    const char *words[MOST_WORDS + 1] = {0};
    size_t count = 0;
    for (char *word; count < MOST_WORDS && (word = strsep(&line, " "));)
        words[count++] = word;
    return cli_finish(cli_start((cli_streams){0}, words));
}

START_TEST(the_commands_print_what_the_page_shows)
{
    ck_assert_int_eq(symlink(cli_in_project("docs"), "docs"), 0);
    ck_assert_int_eq(symlink(cli_in_project("tests"), "tests"), 0);
    char *rest = cli_read(pages[_i].path).text;
    const char *unread = NULL;
    int commands = 0;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "$ aries ", 8) == 0) {
            cli_result run = run_command(line + 8);
            ck_assert_msg(run.status <= pages[_i].status, "%s: %s", line, run.err.text);
            unread = run.out.text;
            commands++;
        } else if (strcmp(line, "```") == 0) {
            unread = NULL;
        } else if (unread && strcmp(line, "...") != 0) {
            ck_assert_msg(strstr(unread, line), "'%s' is not in: %.3000s", line, unread);
            unread = strstr(unread, line) + strlen(line);
        }
    }
    ck_assert_int_eq(commands, pages[_i].commands);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("manual");
    tcase_add_loop_test(cli_case(suite, "manual"), the_commands_print_what_the_page_shows, 0, COUNT(pages));
    return suite;
}
