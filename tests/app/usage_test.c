/* The command line itself: help, options, numbers, and the refusal of bad usage and bad programs. */
#include "emu/aries.h"
#include "tests/support/playing.h"

#include <string.h>
#include <unistd.h>

#define CRC "cases/compute/crc.cof"
#define WILD "cases/compute/wild.cof"

enum { BAD_INPUT = 2 };

static void assert_refused(cli_result result, const char *cause)
{
    ASSERT_MENTIONS(result.err, cause);
    ck_assert_int_eq(result.status, BAD_INPUT);
    ck_assert_str_eq(result.out.text, "");
}

static const struct {
    const char *words[5], *answer;
} questions[] = {
    {{"--help"}, "Commands:"},
    {{"run", "--help"}, "--screenshot FILE"},
    {{"run", "-h"}, "F12"},
    {{"--help", "run"}, "Usage: aries run"},
    {{"run", "missing.cof", "--help"}, "Usage: aries run"},
    {{"info", "--help"}, "Usage: aries info"},
    {{"--version"}, "aries " ARIES_VERSION "\n"},
    {{"info", "--version"}, "aries " ARIES_VERSION "\n"},
};

START_TEST(help_and_version_go_to_standard_output)
{
    playing_set_environment();
    cli_result result = cli_finish(cli_start((cli_streams){0}, questions[_i].words));
    ASSERT_MENTIONS(result.out, questions[_i].answer);
    ck_assert_str_eq(result.err.text, "");
    ck_assert_int_eq(result.status, 0);
}
END_TEST

static const struct {
    const char *words[7], *cause;
} mistakes[] = {
    {{NULL}, "Usage: aries COMMAND"},
    {{"walk"}, "unknown command 'walk'"},
    {{"game.cof"}, "aries run game.cof"},
    {{"--headless"}, "needs a command"},
    {{"run", "--turbo"}, "unknown option '--turbo'"},
    {{"run", "-x"}, "unknown option '-x'"},
    {{"run", "--frames"}, "--frames needs a value"},
    {{"run", "--report="}, "--report needs a value"},
    {{"run", "--bare=yes"}, "--bare takes no value"},
    {{"run", "--frames", "ten"}, "--frames: 'ten'"},
    {{"run", "--frames", "-1"}, "--frames: '-1'"},
    {{"run", "--cycles", "1e6"}, "--cycles: '1e6'"},
    {{"run", "--cycles", "0x"}, "--cycles: '0x'"},
    {{"run", "--cycles", "18446744073709551616"}, "--cycles: '18446744073709551616'"},
    {{"run", CRC, "--bare", "--mpe", "4"}, "from 0 to 3"},
    {{"run", CRC, "--mpe", "1"}, "--mpe needs --bare"},
    {{"run", "--writable"}, "--writable needs --root"},
    {{"run", CRC, WILD}, "unexpected argument '" WILD "'"},
    {{"run", "-", "--input", "-"}, "both"},
    {{"run", "missing.cof"}, "missing.cof: No such file"},
    {{"run", "builtin:missing"}, "builtin:missing"},
    {{"run", "--input", "missing.input"}, "missing.input: No such file"},
    {{"run", "--input", "cases"}, "cases: Is a directory"},
    {{"run", "--root", "missing"}, "missing"},
    {{"run", "--flash", "-"}, "--flash needs a file"},
    {{"run", CRC, "--wav", CRC}, "would overwrite the program"},
    {{"run", "--wav", "one", "--record", "one"}, "need a file each"},
    {{"controls", "missing.ini"}, "missing.ini: No such file"},
    {{"info"}, "info needs FILE"},
    {{"info", "missing.cof"}, "missing.cof: No such file"},
};

START_TEST(bad_usage_is_status_2_with_its_cause)
{
    assert_refused(cli_finish(cli_start((cli_streams){0}, mistakes[_i].words)), mistakes[_i].cause);
}
END_TEST

static const char *const spellings_of_1000[][2] = {
    {"--cycles", "1000"}, {"--cycles", "01000"},       {"--cycles", "0x3E8"},
    {"--cycles", "$3e8"}, {"--cycles=1000", "--bare"}, {"--cycles=5", "--cycles=1000"},
};

START_TEST(numbers_are_decimal_or_hex_and_the_last_one_counts)
{
    const json_t *report = ARIES_REPORT(NULL, CRC, "--bare", spellings_of_1000[_i][0], spellings_of_1000[_i][1]);
    ck_assert_int_eq(cli_integer(report, "cycles"), 1000);
}
END_TEST

START_TEST(options_may_stand_anywhere)
{
    cli_result result = ARIES("--bare", "run", "--headless", CRC, "--report", "-");
    ck_assert_str_eq(cli_string(cli_parse_json(result.out), "stop"), "halt");
}
END_TEST

START_TEST(two_dashes_end_the_options)
{
    cli_copy(CRC, "--help");
    ASSERT_MENTIONS(ARIES("run", "--bare", "--", "--help").err, "every core halted");
}
END_TEST

START_TEST(a_program_may_come_from_standard_input)
{
    cli_result result = cli_finish(cli_start((cli_streams){.input = CRC}, CLI_WORDS("run", "-", "--bare")));
    ASSERT_MENTIONS(result.err, "every core halted");
    ck_assert_int_eq(result.status, 0);
}
END_TEST

/* Offsets in WILD, which has one section. */
enum { MAGIC_LOW_BYTE = 1, SECTION_LOAD_ADDRESS = 0x20, SECTION_CONTENTS = 0x44 };

static const size_t cut_sizes[] = {3, 19, SECTION_LOAD_ADDRESS, SECTION_CONTENTS + 2};

START_TEST(a_truncated_program_is_refused)
{
    cli_write("cut.cof", cli_read(WILD).text, cut_sizes[_i]);
    cli_result result = ARIES("run", "cut.cof", "--bare", "--report", "report.json");
    assert_refused(result, "truncated");
    ASSERT_MENTIONS(result.err, "cut.cof");
    ck_assert_int_ne(access("report.json", F_OK), 0);
    assert_refused(ARIES("info", "cut.cof"), "truncated");
}
END_TEST

START_TEST(an_empty_program_is_refused)
{
    cli_write_text("nothing.cof", "");
    assert_refused(ARIES("run", "nothing.cof", "--frames", "1"), "nothing.cof");
}
END_TEST

START_TEST(an_object_file_is_refused)
{
    cli_file file = cli_read(WILD);
    file.text[MAGIC_LOW_BYTE] = 0x21;
    cli_write("part.o", file.text, file.size);
    cli_result result = ARIES("run", "part.o", "--bare");
    assert_refused(result, "object file");
    ASSERT_MENTIONS(result.err, "part.o");
}
END_TEST

START_TEST(a_section_outside_memory_is_refused)
{
    cli_file file = cli_read(WILD);
    file.text[SECTION_LOAD_ADDRESS] = 0x60;
    cli_write("far.cof", file.text, file.size);
    cli_result result = ARIES("run", "far.cof", "--bare");
    assert_refused(result, "60300000");
    ASSERT_MENTIONS(result.err, "far.cof");
}
END_TEST

START_TEST(a_bad_input_script_is_refused_by_file_and_line)
{
    cli_write_text("play.input", "10 start\n20 jump\n");
    assert_refused(ARIES("run", "--input", "play.input"), "play.input:2: unknown word 'jump'");
}
END_TEST

START_TEST(control_characters_in_a_message_are_escaped)
{
    assert_refused(ARIES("run", "\033[2J\xc2\x9b\xff caf\xc3\xa9"), "\\x1b[2J\\xc2\\x9b\\xff caf\xc3\xa9");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("usage");
    TCase *tests = cli_case(suite, "usage");
    tcase_add_loop_test(tests, help_and_version_go_to_standard_output, 0, COUNT(questions));
    tcase_add_loop_test(tests, bad_usage_is_status_2_with_its_cause, 0, COUNT(mistakes));
    tcase_add_loop_test(tests, numbers_are_decimal_or_hex_and_the_last_one_counts, 0, COUNT(spellings_of_1000));
    tcase_add_test(tests, options_may_stand_anywhere);
    tcase_add_test(tests, two_dashes_end_the_options);
    tcase_add_test(tests, a_program_may_come_from_standard_input);
    tcase_add_loop_test(tests, a_truncated_program_is_refused, 0, COUNT(cut_sizes));
    tcase_add_test(tests, an_empty_program_is_refused);
    tcase_add_test(tests, an_object_file_is_refused);
    tcase_add_test(tests, a_section_outside_memory_is_refused);
    tcase_add_test(tests, a_bad_input_script_is_refused_by_file_and_line);
    tcase_add_test(tests, control_characters_in_a_message_are_escaped);
    return suite;
}
