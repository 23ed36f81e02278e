/* What every command does at Ctrl-C, a full disk and a closed pipe. */
#include "tests/support/playing.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELLO "cases/bios/hello.cof"

enum { BAD_INPUT = 2, WORDS = 5, POLL_MICROSECONDS = 1000 };

static void write_inputs(void)
{
    cli_write_text("endless.s", "again: bra again,nop\n");
    playing_write_tone("tone.s", "again: play 4,1000\n bra again,nop");
    cli_write_text("big.s", "halt\n.ds.b 3000\n.dc.s 1\n");
    cli_write_text("suite.ini", "[hello]\nprogram = " HELLO "\nexit_code = 7\n");
    cli_write_text("script", "info registers\n");
    cli_write_text("file", "old");
}

static cli_result run_with(cli_streams streams, const char *const words[WORDS])
{
    return cli_finish(cli_start(streams, CLI_WORDS(words[0], words[1], words[2], words[3], words[4])));
}

static const struct {
    const char *command, *operands[2], *text;
} runs[] = {
    {"run", {"endless.s"}, "working"},
    {"profile", {"endless.s"}, "stop: quit"},
    {"check", {"endless.s"}, "stop: quit"},
    {"compare", {"big.s", "endless.s"}, "Working cycles"},
};

START_TEST(ctrl_c_still_gives_the_results_and_the_files)
{
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS(runs[_i].command, "--bare", "--headless", "--frames=1000000000",
                                                        "--report=report", "--wav=sound", "--dump-frames=frames",
                                                        runs[_i].operands[0], runs[_i].operands[1]));
    while (access("frames/000001.png", F_OK) != 0 && waitpid(child, NULL, WNOHANG) == 0)
        usleep(POLL_MICROSECONDS);
    ck_assert_int_eq(kill(child, SIGINT), 0);
    cli_result result = cli_finish(child);
    ck_assert_msg(cli_mentions(result.out, runs[_i].text) || cli_mentions(result.err, runs[_i].text), "%.1000s%.1000s",
                  result.out.text, result.err.text);
    ck_assert_str_eq(cli_string(cli_parse_json(cli_read("report")), "stop"), "quit");
    ck_assert_int_eq(result.status, 1);
    ck_assert_mem_eq(cli_read("sound").text, "RIFF", 4);
}
END_TEST

/* The last two would never stop by themselves. */
static const char *const printers[][WORDS] = {
    {"--help"},
    {"run", "--help"},
    {"run", HELLO},
    {"profile", HELLO},
    {"compare", HELLO, HELLO},
    {"check", HELLO},
    {"debug", HELLO, "--script=script"},
    {"test", "suite.ini"},
    {"as", "endless.s", "-o", "-"},
    {"dis", HELLO},
    {"info", HELLO},
    {"instructions"},
    {"timing"},
    {"controls"},
    {"run", "tone.s", "--wav=-"},
    {"run", "endless.s", "--bare", "--y4m=-"},
};

START_TEST(a_closed_pipe_gives_a_message_and_a_failure)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    cli_result result = run_with((cli_streams){.output_descriptor = ends[1]}, printers[_i]);
    close(ends[1]);
    ASSERT_MENTIONS(result.err, "standard output: ");
    ASSERT_MENTIONS(result.err, "Broken pipe");
    ck_assert_int_eq(result.status, BAD_INPUT);
}
END_TEST

static const char *const writers[][WORDS] = {
    {"run", HELLO, "--screenshot=file"},
    {"run", HELLO, "--save-state=file"},
    {"run", "endless.s", "--bare", "--y4m=file"},
    {"profile", HELLO, "--json=file"},
    {"profile", HELLO, "--html=file"},
    {"profile", HELLO, "--trace=file"},
    {"profile", HELLO, "--callgrind=file"},
    {"compare", HELLO, HELLO, "--json=file"},
    {"check", HELLO, "--report=file"},
    {"debug", HELLO, "--script=script", "--report=file"},
    {"test", "suite.ini", "--junit=file"},
    {"as", "big.s", "-o", "file"},
};

/* The limit on a file's size cuts standard error's too, so the message is read in a second run. */
START_TEST(a_full_disk_fails_and_leaves_the_old_file_and_no_litter)
{
    int files = cli_count_files(".");
    cli_result result = run_with((cli_streams){.output = "/dev/null", .most_file_bytes = 100}, writers[_i]);
    ck_assert_int_eq(result.status, BAD_INPUT);
    ck_assert_str_eq(cli_read("file").text, "old");
    ck_assert_int_eq(cli_count_files("."), files);
    if (access("/dev/full", W_OK) == 0) {
        ck_assert(unlink("file") == 0 && symlink("/dev/full", "file") == 0);
        ASSERT_MENTIONS(run_with((cli_streams){0}, writers[_i]).err, "file: cannot write: No space left");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("interruptions");
    TCase *tests = cli_case(suite, "interruptions");
    tcase_add_checked_fixture(tests, write_inputs, NULL);
    tcase_add_loop_test(tests, ctrl_c_still_gives_the_results_and_the_files, 0, COUNT(runs));
    tcase_add_loop_test(tests, a_closed_pipe_gives_a_message_and_a_failure, 0, COUNT(printers));
    tcase_add_loop_test(tests, a_full_disk_fails_and_leaves_the_old_file_and_no_litter, 0, COUNT(writers));
    return suite;
}
