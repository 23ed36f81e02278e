/* aries info. */
#include "emu/tools/common/bios_usage.h"
#include "isa/asm/assembler.h"
#include "tests/support/cli.h"

#include <string.h>

#define WILD "cases/compute/wild.cof"

START_TEST(info_gives_format_entry_sections_and_labels)
{
    cli_result result = ARIES("info", WILD);
    ck_assert_int_eq(result.status, 0);
    ASSERT_MENTIONS(result.out, "Format  COFF\n");
    ASSERT_MENTIONS(result.out, "Entry   20300000  start\n");
    ASSERT_MENTIONS(result.out, "  20300000  20300000          20  code   text\n");
    ASSERT_MENTIONS(result.out, "BIOS calls: 0\n");
    ASSERT_MENTIONS(result.out, "  2030000e  stay\n");
}
END_TEST

START_TEST(info_names_the_bios_calls_of_compiled_code)
{
    cli_result result = ARIES("info", "cases/bios/bars.cof");
    ASSERT_MENTIONS(result.out, "  800000b0  _VidSync\n");
    ASSERT_MENTIONS(result.out, "  80000190  _DMABiLinear\n");
    ck_assert(!cli_mentions(result.out, "_FileOpen"));
}
END_TEST

START_TEST(labels_of_unused_bios_entries_are_left_out)
{
    cli_write_text("table.s",
                   " .origin $80010000\nstart: nop\n .segment table\n .origin $800000b0\n__VidSync: .ds.s 2\n");
    cli_result result = ARIES("info", "table.s");
    ASSERT_MENTIONS(result.out, "  80010000  start\n");
    ck_assert(!cli_mentions(result.out, "VidSync"));
}
END_TEST

enum { NO_ENTRY = -1 };

static const struct {
    const char *source;
    int entry;
} references[] = {
    {" jsr $800000b0,nop\n", 22},
    {" jmp $800004b0,nop\n", 150},
    {" jsr $80000000,nop\n", 0},
    {" mv_s #$80000010,r4\n", 2},
    {" mv_s #$80000000,r4\n jsr (r4),nop\n", 0},
    {" mv_s #$80000000,r4\n or r4,r0\n", NO_ENTRY},
    {" mv_s #$80000000,r4\n mv_s r5,r4\n jsr (r4),nop\n", NO_ENTRY},
    {" and #$80000010,r1,r2\n", NO_ENTRY},
    {" mv_s #$80000014,r4\n", NO_ENTRY},
    {" jsr $800004b8,nop\n", NO_ENTRY},
    {"_VidSync = $800000b0\n nop\n", NO_ENTRY},
};

START_TEST(an_entry_is_used_only_if_code_leads_to_it)
{
    asm_source source = {.name = "test.s", .text = references[_i].source, .size = strlen(references[_i].source)};
    program_image image;
    aries_error error;
    ck_assert_msg(asm_assemble(&source, &image, &error), "%s", error.message);
    bios_usage usage = bios_usage_of(&image);
    image_free(&image);
    for (int entry = 0; entry < BIOS_ENTRIES; entry++)
        ck_assert_int_eq(usage.is_used[entry], entry == references[_i].entry);
}
END_TEST

START_TEST(control_characters_in_a_symbol_are_escaped)
{
    cli_file file = cli_read(WILD);
    for (size_t i = 0; i < file.size; i++)
        if (strcmp(&file.text[i], "start") == 0)
            file.text[i + 1] = '\033';
    cli_write("odd.cof", file.text, file.size);

    cli_file listing = ARIES("info", "odd.cof").out;
    cli_file fault = ARIES("run", "odd.cof", "--bare").err;
    ASSERT_MENTIONS(listing, "s\\x1bart");
    ASSERT_MENTIONS(fault, "art+");
    ck_assert(!cli_mentions(listing, "\033") && !cli_mentions(fault, "\033"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("info");
    TCase *tests = cli_case(suite, "info");
    tcase_add_test(tests, info_gives_format_entry_sections_and_labels);
    tcase_add_test(tests, info_names_the_bios_calls_of_compiled_code);
    tcase_add_test(tests, labels_of_unused_bios_entries_are_left_out);
    tcase_add_loop_test(tests, an_entry_is_used_only_if_code_leads_to_it, 0, COUNT(references));
    tcase_add_test(tests, control_characters_in_a_symbol_are_escaped);
    return suite;
}
