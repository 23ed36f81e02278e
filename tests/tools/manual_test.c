/*
 * Runs the manual's transcripts. A line that starts "$ aries" is a command, which has to succeed, and each line under
 * it has to be in what that prints, in order. "..." stands for lines, or the rest of one, that are left out. Addresses
 * may differ, and counts by under a tenth, so that a small change to the BIOS does not outdate a page. The commands
 * see only a copy of docs/, because the rest of the source is not installed with it.
 */
#include "tests/packaging/shell.h"

#include <ctype.h>
#include <math.h>

enum { MOST_WORDS = 16 };

static const struct {
    const char *path;
    int commands, status;
} pages[] = {
    {"docs/running.md", 1, 0}, {"docs/optimising.md", 3, 0}, {"docs/profiling.md", 6, 0}, {"docs/debugging.md", 2, 1},
    {"docs/pixels.md", 2, 0},  {"docs/races.md", 2, 1},      {"docs/testing.md", 1, 0},
};

static cli_result run_command(char *line)
{
    const char *words[MOST_WORDS + 1] = {0};
    size_t count = 0;
    for (char *word; count < MOST_WORDS && (word = strsep(&line, " "));)
        words[count++] = word;
    return cli_finish(cli_start((cli_streams){0}, words));
}

static double take_count(const char **text)
{
    double count = 0;
    for (; isdigit((unsigned char)**text) || (**text == ',' && isdigit((unsigned char)(*text)[1])); ++*text)
        count = **text == ',' ? count : 10 * count + (**text - '0');
    if (**text == '.' && isdigit((unsigned char)(*text)[1]))
        *text += 2;
    return count;
}

static bool is_alike(const char *shown, const char *printed)
{
    for (;;) {
        shown += strspn(shown, " ");
        printed += strspn(printed, " ");
        if (!*shown || strcmp(shown, "...") == 0)
            return *shown || *printed == '\n';
        if (isdigit((unsigned char)*shown) && isdigit((unsigned char)*printed)) {
            double count = take_count(&shown);
            if (fabs(take_count(&printed) - count) >= fmax(count / 10, 1))
                return false;
        } else if (*shown++ != *printed++) {
            return false;
        } else if (shown[-1] == '$') {
            shown += strspn(shown, "0123456789abcdef");
            printed += strspn(printed, "0123456789abcdef");
        }
    }
}

/* Returns what follows the first such line, or NULL. */
static const char *after_line(const char *printed, const char *shown)
{
    for (const char *end; (end = strchr(printed, '\n')); printed = end + 1)
        if (is_alike(shown, printed))
            return end + 1;
    return NULL;
}

START_TEST(the_commands_print_what_the_page_shows)
{
    shell_run("cp -R \"$PROJECT/docs\" .");
    char *rest = cli_read(pages[_i].path).text;
    const char *unread = NULL;
    int commands = 0;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "$ aries ", 8) == 0) {
            cli_result run = run_command(line + 8);
            ck_assert_msg(run.status <= pages[_i].status, "%s: %s", line, run.err.text);
            unread = run.out.size ? run.out.text : run.err.text;
            commands++;
        } else if (strcmp(line, "```") == 0) {
            unread = NULL;
        } else if (unread && strcmp(line, "...") != 0) {
            ck_assert_msg(after_line(unread, line), "'%s' is not in: %.3000s", line, unread);
            unread = after_line(unread, line);
        }
    }
    ck_assert_int_eq(commands, pages[_i].commands);
}
END_TEST

/* An anchor is a heading in small letters, without its punctuation, and with hyphens for its spaces. */
START_TEST(every_link_leads_to_a_file_and_a_heading_of_the_manual)
{
    cli_file out = shell_run("cp -R \"$PROJECT\"/*.md \"$PROJECT/docs\" .\n"
                             "anchors() { sed -n 's/^##* //p' \"$1\" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\\n-'; }\n"
                             "grep -o '](\\([^):]*\\))' *.md docs/*.md | tr '#()' ':::' |\n"
                             "while IFS=: read -r page _ file anchor _; do\n"
                             "    target=$(dirname $page)/${file:-$(basename $page)}\n"
                             "    if [ -f $target ] && { [ -z $anchor ] || grep -qx -- $anchor <(anchors $target); }\n"
                             "    then echo found $target; else echo \"$page: $file#$anchor\" >&2; fi\n"
                             "done");
    ASSERT_MENTIONS(out, "found ./docs/nuon.md");
    ck_assert_str_eq(cli_read("err").text, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("manual");
    TCase *tests = cli_case(suite, "manual");
    tcase_add_loop_test(tests, the_commands_print_what_the_page_shows, 0, COUNT(pages));
    tcase_add_test(tests, every_link_leads_to_a_file_and_a_heading_of_the_manual);
    return suite;
}
