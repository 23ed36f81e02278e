/* A guest's text cannot send commands to a terminal, and reaches a file as it is. */
#include "emu/session/console.h"
#include "tests/support/playing.h"

#include <pty.h>
#include <string.h>

static const struct {
    const char *written, *shown;
} texts[] = {
    {"plain\ttext\r\n", "plain\ttext\r\n"},
    {"caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x9a\x80\n", "caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x9a\x80\n"},
    {"\033]0;title\a\033[2J\n", "\\x1b]0;title\\x07\\x1b[2J\n"},
    {"failed\rpassed\b\x7f\n", "failed\\x0dpassed\\x08\\x7f\n"},
    {"\x9b \xc2\x9b \xc0\x9b \xe2\x82\033\n", "\\x9b \\xc2\\x9b \\xc0\\x9b \\xe2\\x82\\x1b\n"},
};

START_TEST(a_terminal_gets_control_characters_escaped_however_the_writes_are_cut)
{
    const char *written = texts[_i].written;
    for (size_t cut = 0; cut < strlen(written); cut++) {
        run_console console;
        FILE *file = fopen("shown", "w");
        console_open(&console, file);
        console.filters[ARIES_GUEST_OUTPUT].is_on = true;
        console_write(&console, ARIES_GUEST_OUTPUT, written, cut);
        console_write(&console, ARIES_GUEST_OUTPUT, written + cut, strlen(written) - cut);
        fclose(file);
        ck_assert_str_eq(cli_read("shown").text, texts[_i].shown);
    }
}
END_TEST

static void write_printer(void)
{
    FILE *file = playing_begin("printer.s", "mv_s #text,r1\n mv_s #4,r2\n mv_s #0,r3\n call _FileWrite,1\n mv_s #0,r0");
    fputs("text: .dc.b 27, 99, 0, 10\n", file);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(a_file_gets_the_bytes_as_they_are)
{
    write_printer();
    cli_file out = ARIES("run", "printer.s").out;
    ck_assert_uint_eq(out.size, 4);
    ck_assert_mem_eq(out.text, "\033c\0\n", 4);
}
END_TEST

START_TEST(the_command_knows_a_terminal)
{
    write_printer();
    int ours = 0;
    int theirs = 0;
    ck_assert_int_eq(openpty(&ours, &theirs, NULL, NULL, NULL), 0);
    ck_assert_int_eq(
        cli_finish(cli_start((cli_streams){.output_descriptor = theirs}, CLI_WORDS("run", "printer.s"))).status, 0);
    close(theirs);
    char shown[64] = "";
    FILE *terminal = fdopen(ours, "r");
    ck_assert_ptr_nonnull(fgets(shown, sizeof shown, terminal));
    fclose(terminal);
    ck_assert_str_eq(shown, "\\x1bc\\x00\r\n");
}
END_TEST

/* A bare chroot has none. */
static bool has_terminals(void)
{
    int ours = 0;
    int theirs = 0;
    return openpty(&ours, &theirs, NULL, NULL, NULL) == 0 && close(ours) == 0 && close(theirs) == 0;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("console");
    TCase *tests = cli_case(suite, "console");
    tcase_add_loop_test(tests, a_terminal_gets_control_characters_escaped_however_the_writes_are_cut, 0, COUNT(texts));
    tcase_add_test(tests, a_file_gets_the_bytes_as_they_are);
    if (has_terminals())
        tcase_add_test(tests, the_command_knows_a_terminal);
    return suite;
}
