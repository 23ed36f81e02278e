/* Every kind of file, too large, endless or cut short, with 2 GB of memory and 5 seconds of the processor. */
#include "tests/support/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_WORDS = 8 };

#define RUN "run", "--headless", "--bare", "halt.s"
#define CASE "[a]\nprogram = halt.s\nbare = yes\n"

/* Each command reads `path`, and is given `suite` as suite.ini. */
static const struct {
    const char *words[MOST_WORDS];
    const char *limit;
    const char *cut, *cause; /* the start of such a file, and what is said of it */
    const char *path, *suite;
} kinds[] = {
    {{"run", "--headless", "file"}, "256 MB", "\177ELF\1\2", "truncated", "file", ""},
    {{"info", "file"}, "256 MB", "PK\3\4", "truncated", "file", ""},
    {{"dis", "file"}, "256 MB", "\1\40\1", "truncated", "file", ""},
    {{"as", "file", "-o", "out"}, "32 MB", "{ add r1,", "file:1:", "file", ""},
    {{RUN, "--load-state", "file"}, "256 MB", "ARIESTAT\1", "cut short", "file", ""},
    {{RUN, "--flash", "file"}, "256 MB", "ARIESNVM0123456789abcdef", "cut short", "file", ""},
    {{RUN, "--input", "file"}, "256 MB", "120 sta", "file:1:", "file", ""},
    {{RUN, "--timing", "file"}, "256 MB", "dma_request =", "file:1:", "file", ""},
    {{"check", "--bare", "halt.s", "--suppress", "file"}, "256 MB", "dirty-re", "file:1:", "file", ""},
    {{"debug", "--bare", "halt.s", "--script", "file"}, "256 MB", "watch 1 +", "file:1:", "file", ""},
    {{"controls", "file"}, "256 MB", "[keyboard]\nup", "file:2:", "file", ""},
    {{"test", "file"}, "256 MB", "[a]\nprogr", "file:2:", "file", ""},
    {{"test", "suite.ini"}, "256 MB", "\x89PNG\r\n", "not a PNG", "file", CASE "frames = 1\nmask = file\n"},
    {{"test", "suite.ini"}, "256 MB", "\x89PNG\r\n", "not a PNG", "golden/a-1.png", CASE "frames = 1\n"},
    {{"test", "suite.ini"}, "256 MB", "0123abc", "not a hash", "golden/a.sound", CASE "sound = yes\n"},
};

static void prepare(void)
{
    cli_write_text("halt.s", "halt\nnop\nnop\n");
    ck_assert_int_eq(mkdir("golden", S_IRWXU), 0);
    if (getenv("CK_FORK")) /* the limits would outlast the test */
        return;
#ifndef __SANITIZE_ADDRESS__
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)2 << 30, (rlim_t)2 << 30}), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){5, 5}), 0);
#endif
}

static void assert_refused(cli_streams streams, const char *const *words, const char *cause)
{
    cli_result result = cli_finish(cli_start(streams, words));
    ck_assert_msg(result.status == 2 && (cli_mentions(result.err, cause) || cli_mentions(result.out, cause)),
                  "status %d, and '%s' is not in: %s%s", result.status, cause, result.err.text, result.out.text);
}

START_TEST(file_that_is_cut_short_or_too_large_is_refused)
{
    cli_write_text("suite.ini", kinds[_i].suite);
    cli_write_text(kinds[_i].path, kinds[_i].cut);
    assert_refused((cli_streams){0}, kinds[_i].words, kinds[_i].cause);
    off_t head = strstr(kinds[_i].cut, "ARIESNVM") ? 8 : 0; /* or it would be refused as another kind of file */
    ck_assert(truncate(kinds[_i].path, head) == 0 && truncate(kinds[_i].path, (off_t)20 << 30) == 0);
    assert_refused((cli_streams){0}, kinds[_i].words, kinds[_i].limit);
}

/* Those after the first few are all read by one function. */
START_TEST(endless_file_is_refused)
{
    ck_assert_int_eq(symlink("/dev/zero", kinds[_i].path), 0);
    assert_refused((cli_streams){0}, kinds[_i].words, kinds[_i].limit);
}

START_TEST(endless_line_of_debugger_commands_is_refused)
{
    const char *const *words = CLI_WORDS("debug", "--bare", "halt.s");
    static char line[100000];
    cli_write("line", memset(line, 'x', sizeof line), sizeof line);
    assert_refused((cli_streams){.input = "line"}, words, "64 KB");
    assert_refused((cli_streams){.input = "/dev/zero"}, words, "a zero byte");
}

START_TEST(source_has_one_limit_however_it_is_read)
{
    static char text[(32 << 20) + 1];
    cli_write("large.s", memset(text, ' ', sizeof text), sizeof text);
    cli_write_text("outer.s", ".include \"large.s\"\n");
    assert_refused((cli_streams){0}, CLI_WORDS("run", "--headless", "large.s"), "32 MB");
    assert_refused((cli_streams){0}, CLI_WORDS("as", "large.s", "-o", "out"), "32 MB");
    assert_refused((cli_streams){0}, CLI_WORDS("as", "outer.s", "-o", "out"), "32 MB");
    cli_write_text("outer.s", ".include \"/dev/zero\"\n");
    assert_refused((cli_streams){0}, CLI_WORDS("as", "outer.s", "-o", "out"), "not a regular file");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    TCase *tests = cli_case(suite, "limits");
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_loop_test(tests, file_that_is_cut_short_or_too_large_is_refused, 0, COUNT(kinds));
    tcase_add_loop_test(tests, endless_file_is_refused, 2, 5);
    tcase_add_test(tests, endless_line_of_debugger_commands_is_refused);
    tcase_add_test(tests, source_has_one_limit_however_it_is_read);
    return suite;
}
