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
    {"emu/a.c", "\"tests/support/cli.h\"", false},
    {"emu/aries.h", "\"isa/base/error.h\"", false},
    {"emu/app/debug/a.c", "\"emu/tools/debug/breakpoints.h\"", true},
    {"emu/tools/a.c", "\"emu/machine/inspect.h\"", true},
    {"emu/tools/a.c", "\"emu/machine/machine.h\"", false},
    {"emu/tools/a.c", "\"emu/io/message.h\"", false},
    {"emu/app/a.c", "\"video/png.h\"", false},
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

Suite *test_suite(void)
{
    Suite *suite = suite_create("includes");
    tcase_add_loop_test(cli_case(suite, "includes"), an_include_against_the_table_fails_with_its_place, 0,
                        COUNT(includes));
    return suite;
}
