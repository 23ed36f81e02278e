/* What the tools make of a DMA command, as the debugger's info dma shows it. */
#include "tests/support/cli.h"

#include <stdio.h>

#define DIRECT "1 << 27 | "
#define PIXELS "40 << 16 | 3 << 14 | 4 << 4" /* 320 a row, of 4 bytes each */

static const struct {
    const char *command, *shown;
} commands[] = {
    {DIRECT PIXELS ",$40000000,64 << 16,4 << 16,$d2921000", "1024 bytes of the value $d2921000 to $40000000"},
    {DIRECT "8 << 16,$40000100,$80000003", "32 bytes of the value $80000003 to $40000100"},
    {"8 << 16,$40000102,$20100100", "32 bytes from $20100100 to $40000100"},
    {"8 << 16 | 1,$40000102,$20100100", "16 bytes from $20100100 to $40000102"},
    {"1 << 13 | " PIXELS ",$40000000,8 << 16 | 1,2 << 16 | 1,$20100100", "64 bytes from $40000504 to $20100100"},
    {"3 << 8 | " PIXELS ",$40000000,8 << 16 | 1,2 << 16 | 1,$20100100", "64 bytes from $20100100 to $40000504"},
    {"1 << 29 | " PIXELS ",$40000000,8 << 16,1 << 16,$20100100,3 << 16,1 << 30 | 5 << 16,9 << 16",
     "64 bytes from $20100100 to $40000000"},
    {"1 << 26 | 8 << 16,$40000000,addrof(r3)", "4 bytes from $20500330 to $40000000"},
};

START_TEST(a_command_is_shown_as_the_bus_will_read_it)
{
    char source[512];
    (void)snprintf(source, sizeof source,
                   "st_s #command,mdmacptr\n idle: bra idle,nop\n.segment local_ram\n.align.v\ncommand: .dc.s %s\n",
                   commands[_i].command);
    cli_write_text("program.s", source);
    cli_write_text("commands", "break idle\n continue\n info dma");
    cli_result run = ARIES("debug", "--script", "commands", "--bare", "program.s");
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, commands[_i].shown);
}
END_TEST
Suite *test_suite(void)
{
    Suite *suite = suite_create("transfers");
    TCase *tests = cli_case(suite, "transfers");
    tcase_add_loop_test(tests, a_command_is_shown_as_the_bus_will_read_it, 0, COUNT(commands));
    return suite;
}
