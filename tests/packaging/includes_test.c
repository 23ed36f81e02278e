/* The check of which folder may include which. */
#include "tests/packaging/shell.h"

static const struct {
    const char *file, *header;
    bool is_allowed;
} includes[] = {
    {"isa/asm/a.c", "\"isa/table.h\"", true},
    {"isa/a.c", "<stdio.h>", true},
    {"isa/a.c", "\"dma/port.h\"", false},
    {"isa/a.c", "<emu/aries.h>", false},
    {"isa/a.c", "\"isa/../dma/port.h\"", false},
    {"dma/a.h", "\"isa/base/bytes.h\"", false},
    {"video/a.c", "\"dma/pixel_layout.h\"", true},
    {"video/a.c", "\"dma/port.h\"", false},
    {"emu/chip/a.c", "\"video/display.h\"", true},
    {"emu/chip/a.c", "\"emu/tools/profile/profile.h\"", false},
    {"emu/chip/a.c", "\"emu/mpe/cache.h\"", false},
    {"emu/io/a.c", "\"tests/support/cli.h\"", false},
    {"emu/aries.h", "\"isa/base/error.h\"", false},
    {"emu/app/prompt/a.c", "\"emu/tools/debug/breakpoints.h\"", true},
    {"emu/tools/check/a.c", "\"emu/machine/inspect.h\"", true},
    {"emu/tools/check/a.c", "\"emu/machine/machine.h\"", false},
    {"emu/session/a.c", "\"emu/app/cli/command.h\"", false},
    {"emu/app/cli/a.c", "\"video/png.h\"", false},
    {"tests/mpe/a.c", "\"emu/machine/machine.h\"", true},
};

START_TEST(an_include_against_the_table_fails_with_its_place)
{
    ck_assert(setenv("FILE", includes[_i].file, 1) == 0 && setenv("HEADER", includes[_i].header, 1) == 0);
    cli_file out = shell_run("mkdir -p $(dirname $FILE); printf '\\n#include %s\\n' \"$HEADER\" >$FILE\n"
                             "sh \"$PROJECT/.ci/check-includes\" $FILE 2>&1 || echo failed");
    if (includes[_i].is_allowed) {
        ck_assert_str_eq(out.text, "");
    } else {
        ASSERT_MENTIONS(out, ":2: may not include ");
        ASSERT_MENTIONS(out, "\nfailed\n");
    }
}
END_TEST

START_TEST(a_loose_file_fails)
{
    cli_file out = shell_run("mkdir -p emu/app; echo >emu/a.c; echo >emu/app/a.c\n"
                             "sh \"$PROJECT/.ci/check-includes\" emu/a.c emu/app/a.c 2>&1 || echo failed");
    ASSERT_MENTIONS(out, "emu/a.c: the table");
    ASSERT_MENTIONS(out, "emu/app/a.c: the table of folders has no place for it\nfailed\n");
}

START_TEST(a_table_with_a_cycle_fails)
{
    cli_write_text("table", "| `a/` | one | `b/` |\n| `b/` | two | `a/` |\n");
    cli_file out = shell_run("LAYERS=table sh \"$PROJECT/.ci/check-includes\" /dev/null 2>&1 || echo failed");
    ck_assert_str_eq(out.text, "table: a/ names b/, which does not stand above it\nfailed\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("includes");
    TCase *tests = cli_case(suite, "includes");
    tcase_add_test(tests, a_loose_file_fails);
    tcase_add_test(tests, a_table_with_a_cycle_fails);
    tcase_add_loop_test(tests, an_include_against_the_table_fails_with_its_place, 0, COUNT(includes));
    return suite;
}
