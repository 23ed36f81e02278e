/* Common areas, and the two forms of output that have no container. */
#include "tests/isa/helpers.h"

static const char TWO_SEGMENTS[] = ".segment late\n.origin $40000008\n.dc.b 3,4\n"
                                   ".segment early\n.origin $40000000\n.start $40000008\n.dc.b 1,2,3,4,5\n";

START_TEST(a_common_area_is_as_large_and_as_aligned_as_any_of_its_declarations)
{
    program_image image = assemble_or_fail(".comm shared,8\n.lcomm own,2\n.comm shared,4,8\n.dc.s _bss_size", IRAM);
    uint32_t own = symbol_value(&image, "own");
    ck_assert_uint_eq(symbol_value(&image, "shared"), own + 8);
    ck_assert(section_holds(&image.sections[0], "00000010"));
    ck_assert_ptr_null(image_section_at(&image, own)->bytes);
    image_free(&image);
}
END_TEST

START_TEST(raw_output_is_in_order_of_address_with_zeros_between)
{
    program_image image = assemble_or_fail(TWO_SEGMENTS, 0);
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    ck_assert(image_write_raw(&image, &bytes, &size, &error));
    ck_assert_uint_eq(size, 10);
    ck_assert_mem_eq(bytes, "\1\2\3\4\5\0\0\0\3\4", 10);
    free(bytes);
    image_free(&image);
}
END_TEST

START_TEST(raw_output_is_refused_across_two_memories)
{
    program_image image = assemble_or_fail("nop\n.segment far\n.origin $40000000\n.dc.b 1", IRAM);
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    ck_assert(!image_write_raw(&image, &bytes, &size, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "'far' at 40000000"));
    image_free(&image);
}
END_TEST

START_TEST(a_dump_gives_each_sections_address_size_and_whole_scalars)
{
    program_image image = assemble_or_fail(TWO_SEGMENTS, 0);
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    ck_assert(image_write_dump(&image, &bytes, &size, &error));
    ck_assert_str_eq((char *)bytes, "// entry point: 40000008\n"
                                    " .dc.l 0x40000008\n .dc.l 0x0000000c\n .dc.l 0x03040000\n"
                                    " .dc.l 0x40000000\n .dc.l 0x00000010\n .dc.l 0x01020304\n .dc.l 0x05000000\n");
    free(bytes);
    image_free(&image);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("plain output");
    TCase *tests = suite_case(suite, "plain output");
    tcase_add_test(tests, a_common_area_is_as_large_and_as_aligned_as_any_of_its_declarations);
    tcase_add_test(tests, raw_output_is_in_order_of_address_with_zeros_between);
    tcase_add_test(tests, raw_output_is_refused_across_two_memories);
    tcase_add_test(tests, a_dump_gives_each_sections_address_size_and_whole_scalars);
    return suite;
}
