/* The options of `aries test`. */
#include "tests/golden/fixture.h"

#include <string.h>
#include <sys/stat.h>

#define ODD_NAME "<b>&\"x"
#define ODD_NAME_AS_TEXT "&#60;b&#62;&#38;&#34;x"

static const char five_cases[] = "program = ramp.s\nflips = 1\n[one]\n[two]\n[three]\n[with space]\n[" ODD_NAME "]\n";
static const char *const names[] = {"one", "two", "three", "with space", ODD_NAME};

static int count_of(cli_file file, const char *text)
{
    int count = 0;
    for (const char *at = file.text; (at = strstr(at, text)); at++)
        count++;
    return count;
}

static ino_t file_number(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_ino;
}

START_TEST(update_writes_only_what_changed_and_lists_it)
{
    write_ramp("other.s", "");
    make_goldens("flips = 1\noutput = yes\n" RAMP_CASE "[other]\nprogram = other.s\n"
                 "[tolerant]\nprogram = ramp.s\ntolerance = 1\n",
                 "");
    static const char *const kept[] = {"golden/ramp.txt", "golden/other-flip1.png", "golden/tolerant-flip1.png"};
    ino_t numbers[COUNT(kept)];
    for (int i = 0; i < COUNT(kept); i++)
        numbers[i] = file_number(kept[i]);
    int files = cli_count_files("golden");

    write_ramp("ramp.s", "WRONG_PIXEL = 1");
    cli_result result = ARIES("test", "suite.ini", "--update");
    ASSERT_STATUS(result, STATUS_OK);
    ASSERT_MENTIONS(result.out, "updated golden/ramp-flip1.png\n");
    ck_assert_int_eq(count_of(result.out, "updated"), 1);
    for (int i = 0; i < COUNT(kept); i++)
        ck_assert_uint_eq(file_number(kept[i]), numbers[i]);
    ck_assert_int_eq(cli_count_files("golden"), files);
    run_suite_for(STATUS_OK);
}
END_TEST

START_TEST(update_keeps_the_golden_of_an_expected_failure)
{
    make_goldens(RAMP_CASE "flips = 1\n", "");
    ino_t number = file_number("golden/ramp-flip1.png");
    make_goldens(RAMP_CASE "flips = 1\nexpect = fail\n", "WRONG_PIXEL = 1");
    ck_assert_uint_eq(file_number("golden/ramp-flip1.png"), number);
}
END_TEST

static const struct {
    const char *words[4], *listed;
} choices[] = {
    {{NULL}, "one\ntwo\nthree\nwith space\n" ODD_NAME "\n"},
    {{"--only", "three", "--only", "ONE"}, "one\nthree\n"},
    {{"--only", "t*"}, "two\nthree\n"},
    {{"--only", ODD_NAME}, ODD_NAME "\n"},
    {{"--shard", "1/2"}, "one\nthree\n" ODD_NAME "\n"},
    {{"--shard", "2/2"}, "two\nwith space\n"},
    {{"--shard", "2/2", "--only", "t*"}, "three\n"},
    {{"--shard", "6/6"}, ""},
};

START_TEST(list_prints_the_chosen_cases_and_runs_none)
{
    cli_write_text("suite.ini", five_cases);
    const char *const *words = choices[_i].words;
    cli_result result = ARIES("test", "suite.ini", "--list", words[0], words[1], words[2], words[3]);
    ASSERT_STATUS(result, STATUS_OK);
    ck_assert_str_eq(result.out.text, choices[_i].listed);
}
END_TEST

static const struct {
    const char *suite, *words[2], *message;
    int status;
} refusals[] = {
    {"", {NULL}, "suite.ini: it has no cases", STATUS_FAILED},
    {"# [one]\nprogram = ramp.s\n", {"--update"}, "suite.ini: it has no cases", STATUS_FAILED},
    {five_cases, {"--only", "tree"}, "no case is named 'tree'; did you mean 'three'?", STATUS_FAILED},
    {five_cases, {"--only", "z*"}, "no case is named 'z*'", STATUS_FAILED},
    {five_cases, {"--shard", "6/6"}, "so this one checks nothing", STATUS_FAILED},
    {five_cases, {"--shard", "0/2"}, "is not I/N", STATUS_BAD_INPUT},
    {five_cases, {"--shard", "3/2"}, "is not I/N", STATUS_BAD_INPUT},
    {five_cases, {"--shard", "2"}, "is not I/N", STATUS_BAD_INPUT},
    {five_cases, {"--jobs", "0"}, "at least 1", STATUS_BAD_INPUT},
    {five_cases, {"--html", ""}, "--html needs a value", STATUS_BAD_INPUT},
    {five_cases, {"--html", "suite.ini"}, "Not a directory", STATUS_BAD_INPUT},
    {five_cases, {"--junit", "suite.ini"}, "would overwrite the suite", STATUS_BAD_INPUT},
    {five_cases, {"--junit", "ramp.s"}, "would overwrite the program of a case", STATUS_BAD_INPUT},
    {five_cases, {"--junit", "absent/results.xml"}, "cannot write", STATUS_BAD_INPUT},
};

START_TEST(choosing_nothing_or_a_bad_option_runs_nothing_and_fails)
{
    cli_write_text("suite.ini", refusals[_i].suite);
    write_ramp("ramp.s", "");
    cli_result result = ARIES("test", "suite.ini", refusals[_i].words[0], refusals[_i].words[1]);
    ASSERT_MENTIONS(result.err, refusals[_i].message);
    ASSERT_STATUS(result, refusals[_i].status);
    ck_assert_str_eq(result.out.text, "");
}
END_TEST

START_TEST(the_number_of_jobs_changes_no_word)
{
    make_goldens(five_cases, "");
    ck_assert_int_eq(unlink("golden/two-flip1.png"), 0);
    cli_result alone = ARIES("test", "suite.ini", "--jobs", "1");
    ASSERT_MENTIONS(alone.out, "4 passed, 1 failed");
    ck_assert_str_eq(ARIES("test", "suite.ini", "--jobs", "4").out.text, alone.out.text);
}
END_TEST

/* The first case reads its input script from a FIFO, which is written only once the second has made its golden. */
START_TEST(two_jobs_run_two_cases_at_once)
{
    cli_write_text("suite.ini", "program = ramp.s\nflips = 1\n[held]\ninput = fifo\n[free]\n");
    write_ramp("ramp.s", "");
    ck_assert_int_eq(mkfifo("fifo", S_IRWXU), 0);
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS("test", "suite.ini", "--update", "--jobs", "2"));
    while (!exists("golden/free-flip1.png"))
        usleep(1000);
    cli_write_text("fifo", "1 a\n");
    ASSERT_MENTIONS(cli_finish(child).out, "2 passed");
}
END_TEST

/* `arguments` is a file with a line for each job. */
static cli_result run_gnu_parallel(const char *arguments, const char *option, const char *value)
{
    char aries[PATH_MAX];
    ck_assert_ptr_nonnull(realpath(*ARIES_COMMAND == '/' ? ARIES_COMMAND : cli_in_project(ARIES_COMMAND), aries));
    cli_write_text("arguments", arguments);
    pid_t child = fork();
    if (child == 0) {
        if (freopen("printed", "w", stdout) && setenv("PARALLEL_HOME", ".", true) == 0)
            execlp("parallel", "parallel", "--quote", aries, "test", "suite.ini", option, value, "::::", "arguments",
                   NULL);
        _exit(UINT8_MAX);
    }
    cli_result result = cli_finish(child);
    ck_assert_msg(result.status != UINT8_MAX, "GNU parallel did not run");
    result.out = cli_read("printed");
    return result;
}

START_TEST(gnu_parallel_runs_each_case_once_and_counts_the_failure)
{
    make_goldens(five_cases, "");
    ck_assert_int_eq(unlink("golden/two-flip1.png"), 0);
    cli_result result = _i ? run_gnu_parallel("1\n2\n3\n", "--shard", "{}/3")
                           : run_gnu_parallel(ARIES("test", "suite.ini", "--list").out.text, "--only", "{}");
    for (int i = 0; i < COUNT(names); i++) {
        char line[40];
        snprintf(line, sizeof line, "%-5s %s\n", strcmp(names[i], "two") == 0 ? "FAIL" : "ok", names[i]);
        ck_assert_msg(count_of(result.out, line) == 1, "%s", result.out.text);
    }
    ck_assert_int_eq(result.status, 1);
}
END_TEST

static void write_each_outcome(void)
{
    write_ramp("other.s", "");
    make_goldens("[" ODD_NAME "]\nprogram = ramp.s\nflips = 1\n[bell\a]\nprogram = other.s\nexit_code = 0\n"
                 "[known]\nprogram = other.s\nexit_code = 1\nexpect = fail\n",
                 "");
    write_ramp("ramp.s", "WRONG_PIXEL = 9");
}

START_TEST(junit_has_each_outcome_and_keeps_names_as_text)
{
    write_each_outcome();
    cli_result result = ARIES("test", "suite.ini", "--junit", "-");
    ASSERT_STATUS(result, STATUS_FAILED);
    ck_assert(strncmp(result.out.text, "<?xml", strlen("<?xml")) == 0);
    ASSERT_MENTIONS(result.out, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    ASSERT_MENTIONS(result.out, "<testcase name=\"" ODD_NAME_AS_TEXT "\"");
    ASSERT_MENTIONS(result.out, "<failure message=\"flip 1: 1 pixel differs");
    ASSERT_MENTIONS(result.out, "<skipped message=\"it exited with code 0, not 1\"");
    ASSERT_MENTIONS(result.err, "ok    bell\\x07\n");
    ck_assert(!cli_mentions(result.out, "<b>") && !cli_mentions(result.out, "\a"));
}
END_TEST

START_TEST(the_page_has_the_three_pictures_and_keeps_names_as_text)
{
    write_each_outcome();
    ck_assert_int_eq(ARIES("test", "suite.ini", "--html", "new/page").status, STATUS_FAILED);
    cli_file page = cli_read("new/page/index.html");
    ASSERT_MENTIONS(page, ODD_NAME_AS_TEXT);
    ASSERT_MENTIONS(page, "in the box from (5, 3) to (5, 3)");
    ck_assert(!cli_mentions(page, "<b>&"));
    ck_assert_int_eq(count_of(page, "src=\"data:image/png;base64,iVBORw0KGgo"), 3);
    ck_assert(exists("new/page/" ODD_NAME "-flip1-difference.png") && !exists("failures"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("aries test");
    TCase *tests = cli_case(suite, "options");
    tcase_add_test(tests, update_writes_only_what_changed_and_lists_it);
    tcase_add_test(tests, update_keeps_the_golden_of_an_expected_failure);
    tcase_add_loop_test(tests, list_prints_the_chosen_cases_and_runs_none, 0, COUNT(choices));
    tcase_add_loop_test(tests, choosing_nothing_or_a_bad_option_runs_nothing_and_fails, 0, COUNT(refusals));
    tcase_add_test(tests, the_number_of_jobs_changes_no_word);
    tcase_add_test(tests, two_jobs_run_two_cases_at_once);
    tcase_add_loop_test(tests, gnu_parallel_runs_each_case_once_and_counts_the_failure, 0, 2);
    tcase_add_test(tests, junit_has_each_outcome_and_keeps_names_as_text);
    tcase_add_test(tests, the_page_has_the_three_pictures_and_keeps_names_as_text);
    return suite;
}
