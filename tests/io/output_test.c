/* Output files appear whole or not at all, and never at the cost of an input. */
#include "emu/app/cli/command.h"
#include "tests/disc/containers.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CRC "cases/compute/crc.cof"
#define HELLO "cases/bios/hello.cof"

enum { BAD_INPUT = 2, HELLO_STATUS = 7 };

static void assert_is_report(cli_file file)
{
    ck_assert_int_eq(cli_integer(cli_parse_json(file), "schema"), 1);
}

static const struct {
    const char *words[4], *cause;
} refusals[] = {
    {{"--report", "missing/report.json"}, "missing/report.json: cannot write"},
    {{"--screenshot", "."}, "Is a directory"},
    {{"--screenshot", "missing/"}, "missing/: cannot write"},
    {{"--report", "game.cof/report.json"}, "Not a directory"},
    {{"--report", "./game.cof"}, "would overwrite the program"},
    {{"--screenshot", "link.cof"}, "would overwrite the program"},
    {{"--input", "play.input", "--report", "play.input"}, "would overwrite the input script"},
    {{"--report", "both", "--screenshot", "./both"}, "a file each"},
    {{"--report", "-", "--screenshot", "-"}, "a file each"},
};

START_TEST(a_bad_output_is_refused_before_the_run)
{
    cli_copy(HELLO, "game.cof");
    cli_write_text("play.input", "1 a\n");
    ck_assert_int_eq(symlink("game.cof", "link.cof"), 0);
    int files = cli_count_files(".");

    const char *const *words = refusals[_i].words;
    cli_result result = ARIES("run", "game.cof", words[0], words[1], words[2], words[3]);
    ASSERT_MENTIONS(result.err, refusals[_i].cause);
    ck_assert_int_eq(result.status, BAD_INPUT);
    ck_assert_msg(!cli_mentions(result.out, "hello") && !cli_mentions(result.err, "hello"), "the program ran");
    ck_assert_int_eq(cli_count_files("."), files);
    ck_assert_uint_eq(cli_read("game.cof").size, cli_read(HELLO).size);
    ck_assert_str_eq(cli_read("play.input").text, "1 a\n");
}
END_TEST

static const struct {
    const char *input, *words[5];
} hidden_inputs[] = {
    {"a.zip", {"run", "a.zip/disc/game.cof", "--report", "a.zip"}},
    {"a.zip", {"run", "./a.zip/DISC/", "--wav", "a.zip"}},
    {"a.zip", {"profile", "a.zip/disc", "--html", "a.zip"}},
    {"a.zip", {"test", "suite.ini", "--junit", "a.zip"}},
    {"disc/game.cof", {"run", "disc", "--screenshot", "disc/game.cof"}},
    {"disc/game.cof", {"compare", HELLO, "disc", "--y4m", "disc/game.cof"}},
    {"disc/game.cof", {"test", "suite.ini", "--junit", "disc/game.cof"}},
    {"disc/game.cof", {"debug", "disc", "--script", "script"}},
    {"part.i", {"run", "main.s", "--bare", "--save-state", "part.i"}},
    {"000001.png", {"run", "main.s", "--bare", "--input=000001.png", "--dump-frames=."}},
};

START_TEST(no_output_replaces_an_input_that_was_named_another_way)
{
    ck_assert_int_eq(mkdir("disc", S_IRWXU), 0);
    cli_copy(HELLO, "disc/game.cof");
    TOOL("zip", "-qr", "a.zip", "disc");
    cli_write_text("suite.ini", "[zip]\nprogram = a.zip/disc\nframes = 1\n[folder]\nprogram = disc\nframes = 1\n");
    cli_write_text("script", "save-state disc/game.cof\n");
    cli_write_text("main.s", ".include \"part.i\"\n");
    cli_write_text("part.i", "again: bra again,nop\n");
    cli_write_text("000001.png", "1 a\n");
    cli_file before = cli_read(hidden_inputs[_i].input);

    const char *const *words = hidden_inputs[_i].words;
    cli_result result = ARIES(words[0], "--headless", words[1], words[2], words[3], words[4]);
    ASSERT_MENTIONS(result.err, "would overwrite");
    ck_assert_int_ne(result.status, 0);
    cli_file after = cli_read(hidden_inputs[_i].input);
    ck_assert(after.size == before.size && memcmp(after.text, before.text, before.size) == 0);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_and_no_litter)
{
    enum { ROOM_FOR_THE_TABLE_ALONE = 2000 };
    cli_write_text("report.json", "old");
    int files = cli_count_files(".");

    pid_t child = cli_start((cli_streams){.most_file_bytes = ROOM_FOR_THE_TABLE_ALONE},
                            CLI_WORDS("run", CRC, "--bare", "--report", "report.json"));
    cli_result result = cli_finish(child);

    ASSERT_MENTIONS(result.err, "report.json: cannot write");
    ck_assert_int_eq(result.status, BAD_INPUT);
    ck_assert_str_eq(cli_read("report.json").text, "old");
    ck_assert_int_eq(cli_count_files("."), files);
}
END_TEST

enum { PART_OF_A_FILE = 500, REPLACING_WORDS = 6 };

static const struct {
    const command *command;
    const char *words[REPLACING_WORDS];
} replacements[] = {
    {&run_command, {"run", CRC, "--bare", "--headless", "--screenshot", "golden/old-1.png"}},
    {&test_command, {"test", "suite.ini", "--update", "--headless", "--jobs", "1"}},
};

static void write_old_file(void)
{
    ck_assert_int_eq(mkdir("golden", S_IRWXU), 0);
    cli_write_text("golden/old-1.png", "old");
    cli_write_text("suite.ini", "[old]\nprogram = " CRC "\nbare = yes\nframes = 1\n");
}

START_TEST(a_full_disk_leaves_the_old_screenshot_or_golden)
{
    write_old_file();
    const char *const *words = replacements[_i].words;
    cli_result result = cli_finish(cli_start((cli_streams){.most_file_bytes = PART_OF_A_FILE},
                                             CLI_WORDS(words[0], words[1], words[2], words[3], words[4], words[5])));
    ck_assert_int_eq(result.status, BAD_INPUT);
    ck_assert_str_eq(cli_read("golden/old-1.png").text, "old");
    ck_assert_int_eq(cli_count_files("golden"), 1);
}
END_TEST

static void kill_self(int signal_number)
{
    (void)signal_number;
    raise(SIGKILL);
}

/* The limit on a file's size raises a signal in the very middle of the write. What had been written stays behind. */
START_TEST(so_does_being_killed_in_the_middle_of_writing)
{
    write_old_file();
    pid_t child = fork();
    if (child == 0) {
        char *words[REPLACING_WORDS + 1] = {0};
        memcpy((void *)words, (const void *)replacements[_i].words, sizeof replacements[_i].words);
        signal(SIGXFSZ, kill_self);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){PART_OF_A_FILE, PART_OF_A_FILE});
        if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
            command_main(replacements[_i].command, REPLACING_WORDS, words);
        _exit(0);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    ck_assert_str_eq(cli_read("golden/old-1.png").text, "old");
    ck_assert_int_eq(cli_count_files("golden"), 2);
}
END_TEST

START_TEST(a_replaced_file_keeps_its_mode)
{
    const mode_t mode = S_IRUSR | S_IWUSR | S_IRGRP;
    cli_write_text("report.json", "old");
    ck_assert_int_eq(chmod("report.json", mode), 0);
    ck_assert_int_eq(ARIES("run", CRC, "--bare", "--report", "report.json").status, 0);
    assert_is_report(cli_read("report.json"));
    struct stat status;
    ck_assert_int_eq(stat("report.json", &status), 0);
    ck_assert_uint_eq(status.st_mode & ALLPERMS, mode);
}
END_TEST

START_TEST(a_link_is_followed_even_to_a_new_file)
{
    ck_assert(mkdir("results", S_IRWXU) == 0 && symlink("first.json", "results/latest.json") == 0);
    ck_assert_int_eq(ARIES("run", CRC, "--bare", "--report", "results/latest.json").status, 0);
    assert_is_report(cli_read("results/first.json"));
    ck_assert_int_eq(cli_count_files("results"), 2);
}
END_TEST

START_TEST(a_fifo_is_written_in_place)
{
    ck_assert_int_eq(mkfifo("pipe", S_IRWXU), 0);
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS("run", CRC, "--bare", "--report", "pipe"));
    json_t *report = json_load_file("pipe", 0, NULL);
    ck_assert_int_eq(cli_finish(child).status, 0);
    ck_assert_str_eq(cli_string(report, "stop"), "halt");
    json_decref(report);
    struct stat status;
    ck_assert(stat("pipe", &status) == 0 && S_ISFIFO(status.st_mode));
}
END_TEST

static const char *const standard_outputs[] = {"-", "/dev/stdout"};

START_TEST(a_report_on_standard_output_moves_the_guests_text_aside)
{
    cli_result result = ARIES("run", HELLO, "--report", standard_outputs[_i]);
    assert_is_report(result.out);
    ASSERT_MENTIONS(result.err, "hello 1234abcd\n");
    ck_assert_int_eq(result.status, HELLO_STATUS);
}
END_TEST

START_TEST(a_screenshot_may_go_to_standard_output)
{
    cli_result result = ARIES("run", CRC, "--bare", "--screenshot", "-");
    cli_write("picture.png", result.out.text, result.out.size);
    ck_assert_mem_eq(cli_read_picture("picture.png"), "\0\0\0", 3);
}
END_TEST

START_TEST(lost_guest_output_is_a_failure_and_the_report_is_still_written)
{
    cli_result result =
        cli_finish(cli_start((cli_streams){.output = "/dev/full"}, CLI_WORDS("run", HELLO, "--report", "report.json")));
    ASSERT_MENTIONS(result.err, "standard output: No space left");
    ck_assert_int_eq(result.status, BAD_INPUT);
    assert_is_report(cli_read("report.json"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("output");
    TCase *tests = cli_case(suite, "output");
    tcase_add_loop_test(tests, a_bad_output_is_refused_before_the_run, 0, COUNT(refusals));
    tcase_add_loop_test(tests, no_output_replaces_an_input_that_was_named_another_way, 0, COUNT(hidden_inputs));
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_and_no_litter);
    tcase_add_loop_test(tests, a_full_disk_leaves_the_old_screenshot_or_golden, 0, COUNT(replacements));
    tcase_add_loop_test(tests, so_does_being_killed_in_the_middle_of_writing, 0, COUNT(replacements));
    tcase_add_test(tests, a_replaced_file_keeps_its_mode);
    tcase_add_test(tests, a_link_is_followed_even_to_a_new_file);
    tcase_add_test(tests, a_fifo_is_written_in_place);
    tcase_add_loop_test(tests, a_report_on_standard_output_moves_the_guests_text_aside, 0, COUNT(standard_outputs));
    tcase_add_test(tests, a_screenshot_may_go_to_standard_output);
    if (access("/dev/full", W_OK) == 0)
        tcase_add_test(tests, lost_guest_output_is_a_failure_and_the_report_is_still_written);
    return suite;
}
