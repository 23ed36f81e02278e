/* What a file from a stranger cannot do: send its names to the terminal raw, or have a program started. */
#include "tests/disc/containers.h"

#include <string.h>

/* ESC, and CSI as UTF-8. */
#define ODD "\033\302\233"
#define PROGRAM "odd\033\302\233.elf"
#define OTHER "other\033\302\233.elf"

enum { MOST_WORDS = 8 };

/* It loops, reads a result early, and faults. */
static const char source[] = ".segment codeQQQ\n.origin $20300000\n"
                             "startQQQ: st_s #9,rc0\n"
                             "loopQQQ: ld_s $20100000,r1\n add r1,r2\n dec rc0\n bra c0ne,loopQQQ,nop\n"
                             " mv_s #$20600000,r0\n ld_s (r0),r0\n nop\n halt\n";

static void make_files(void)
{
    cli_write_text("source.s", source);
    ck_assert_int_eq(ARIES("as", "source.s", "-o", PROGRAM).status, 0);
    containers_patch(PROGRAM, "QQQ", ODD);
    cli_copy(PROGRAM, OTHER);
    TOOL("zip", "-q", "one.zip", PROGRAM);
    TOOL("zip", "-q", "two.zip", PROGRAM, OTHER);
    cli_write_text("commands", "break $20300008\ncontinue\nbt\ndisas\ninfo breakpoints\ninfo cores\ninfo pipeline\n"
                               "print pc\ndelete\ncontinue\n");
    cli_write_text("suite.ini", "[a" ODD "]\nprogram = " PROGRAM "\nbare = yes\nmax_cycles = 1\n");
    cli_write_text("bad" ODD ".s", "nop " ODD "\n.error \"" ODD "\"\n.include \"" ODD "\"\n");
}

static const char *const commands[][MOST_WORDS] = {
    {"info", PROGRAM},
    {"info", "one.zip"},
    {"info", "two.zip"},
    {"info", "."},
    {"dis", PROGRAM},
    {"dis", "--source", PROGRAM},
    {"run", "--headless", PROGRAM},
    {"profile", PROGRAM},
    {"profile", PROGRAM, "--timeline", "0x20300008"},
    {"profile", PROGRAM, "--callgrind", "-"},
    {"compare", PROGRAM, "one.zip"},
    {"check", PROGRAM},
    {"debug", PROGRAM, "--script", "commands"},
    {"test", "suite.ini"},
    {"test", "suite.ini", "--list"},
    {"test", "suite.ini", "--junit", "-"},
    {"as", "bad" ODD ".s", "-o", "out"},
    {"run", "--headless", "bad" ODD ".s"},
};

START_TEST(control_characters_in_names_are_never_printed)
{
    cli_result result = cli_finish(cli_start((cli_streams){0}, commands[_i]));
    ck_assert_msg(result.out.size + result.err.size > 0 && !cli_mentions(result.err, "--help"), "%s", result.err.text);
    ck_assert_msg(!strpbrk(result.out.text, "\033\233"), "%.2000s", result.out.text);
    ck_assert_msg(!strpbrk(result.err.text, "\033\233"), "%.2000s", result.err.text);
}

START_TEST(program_has_no_call_that_starts_another)
{
    static const char *const calls[] = {" system", " popen", " exec", " fexecve", " posix_spawn", " wordexp"};
    TOOL("sh", "-c", "nm --dynamic --undefined-only \"$0\" >imports",
         *ARIES_COMMAND == '/' ? ARIES_COMMAND : cli_in_project(ARIES_COMMAND));
    cli_file imports = cli_read("imports");
    ASSERT_MENTIONS(imports, " fork");
    for (int i = 0; i < COUNT(calls); i++)
        ck_assert_msg(!cli_mentions(imports, calls[i]), "it calls%s", calls[i]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("containment");
    TCase *tests = cli_case(suite, "containment");
    tcase_add_checked_fixture(tests, make_files, NULL);
    tcase_add_loop_test(tests, control_characters_in_names_are_never_printed, 0, COUNT(commands));
    tcase_add_test(tests, program_has_no_call_that_starts_another);
    return suite;
}
