/* kprintf, called by a guest. */
#include "tests/support/bios_script.h"
#include "tests/support/suite.h"

#include <string.h>

enum { KPRINTF = 145 };

#define PRINT(format, ...) SCRIPT_CALL(KPRINTF, script_string(format), __VA_ARGS__)

static const char *printed(void)
{
    script_run();
    return script_output(ARIES_GUEST_OUTPUT);
}

START_TEST(integers_follow_their_flags_width_and_precision)
{
    PRINT("%d %i %u %x %X %o %p|", 0x80000000, UINT32_MAX, UINT32_MAX, 0xbeef, 0xbeef, 8, 0x80010000);
    PRINT("%5d|%-5d|%05d|%+d|% d|%.3d|%06.3d|%.0d|", 42, 42, (uint32_t)-42, 42, 42, 42, 42, 0);
    PRINT("%#x|%#x|%#08X|%#o|%#o|%d", 255, 0, 255, 8, 0, 0);
    ck_assert_str_eq(printed(), "-2147483648 -1 4294967295 beef BEEF 10 0x80010000|"
                                "   42|42   |-0042|+42| 42|042|   042||"
                                "0xff|0|0X0000FF|010|0|0");
}

START_TEST(long_is_32_bits_and_long_long_takes_two_arguments)
{
    PRINT("%ld %llx %lld %hd %hhu %zu", UINT32_MAX, 0x11223344, 0x55667788, 0x80000000, 0, 0x18000, 0x1ff, 7);
    ck_assert_str_eq(printed(), "-1 1122334455667788 -9223372036854775808 -32768 255 7");
}

START_TEST(stars_take_width_and_precision_from_the_arguments)
{
    PRINT("%*d|%*d|%.*s|%.*d", 4, 1, (uint32_t)-4, 2, 2, script_string("abc"), UINT32_MAX, 0);
    ck_assert_str_eq(printed(), "   1|2   |ab|0");
}

START_TEST(strings_and_characters_are_padded_and_never_formats)
{
    uint32_t text = script_string("a%d");
    PRINT("%s|%5s|%-5s|%.1s|%s|%c|%3c|%%", text, text, text, text, 0, 'x', 'y');
    ck_assert_str_eq(printed(), "a%d|  a%d|a%d  |a|(null)|x|  y|%");
}

START_TEST(doubles_take_two_arguments)
{
    PRINT("%f %08.2f %+.1e %G ", 0x40040000, 0, 0xc0040000, 0, 0x408f4000, 0, 0x3eb00000, 0);
    PRINT("%05f %d", 0x7ff00000, 0, 7);
    ck_assert_str_eq(printed(), "2.500000 -0002.50 +1.0e+03 9.53674E-07   inf 7");
}

START_TEST(unknown_conversion_is_printed_and_takes_no_argument)
{
    PRINT("%n %-3y %d %", 5);
    ck_assert_str_eq(printed(), "%n %-3y 5 %");
}

START_TEST(long_text_is_printed_whole_and_counted)
{
    char text[3000] = "";
    memset(text, 'a', sizeof text - 1);
    uint32_t address = script_string(text);
    SCRIPT_EXPECT(sizeof text - 1, KPRINTF, script_string("%s"), address);
    SCRIPT_EXPECT(sizeof text - 1, KPRINTF, address);
    ck_assert_uint_eq(strspn(printed(), "a"), 2 * (sizeof text - 1));
}

START_TEST(huge_width_and_precision_are_limited)
{
    PRINT("%99999999999999999999d%*d%.2000000000d", 1, 0x80000000, 1, 1);
    PRINT("%.2000000000f", 0x7fefffff, UINT32_MAX);
    ck_assert_uint_eq(strlen(printed()), 3 * 4096 + 309 + 1 + 4096);
}

START_TEST(string_at_an_unmapped_address_faults_the_guest)
{
    PRINT("before %s after", 0x10000000);
    ck_assert_int_eq(script_try(), ARIES_STOP_FAULT);
    ck_assert_str_eq(script_output(ARIES_GUEST_OUTPUT), "before ");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("kprintf");
    TCase *tests = suite_case(suite, "formats");
    tcase_add_checked_fixture(tests, script_setup, script_teardown);
    tcase_add_test(tests, integers_follow_their_flags_width_and_precision);
    tcase_add_test(tests, long_is_32_bits_and_long_long_takes_two_arguments);
    tcase_add_test(tests, stars_take_width_and_precision_from_the_arguments);
    tcase_add_test(tests, strings_and_characters_are_padded_and_never_formats);
    tcase_add_test(tests, doubles_take_two_arguments);
    tcase_add_test(tests, unknown_conversion_is_printed_and_takes_no_argument);
    tcase_add_test(tests, long_text_is_printed_whole_and_counted);
    tcase_add_test(tests, huge_width_and_precision_are_limited);
    tcase_add_test(tests, string_at_an_unmapped_address_faults_the_guest);
    return suite;
}
