/* What Main Bus commands do to memory. */
#include "dma/bytes.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <string.h>

enum { BASE = SDRAM_BASE + 0x1000, WIDTH = 8, BACKWARD_A = 1, VERTICAL = 1 << 8, BACKWARD_B = 1 << 9 };
#define LONGS(count) ((count) << 16)
#define PIXELS(type) (3U << 14 | WIDTH / 8 << 16 | (uint32_t)(type) << 4)
#define SPAN(position, length) ((length) << 16 | (position))
#define Z_TEST(code) ((uint32_t)(code) << 1)
#define PLAST 0x80000000U

static void fill_buffer(void)
{
    RIG_PUT(RIG_BUFFER, 0x01020304, 0x05060708, 0x090a0b0c, 0x0d0e0f10, 0x11121314, 0x15161718);
}

static const struct {
    uint32_t flags, offset;
    const char *after;
} linear_writes[] = {
    {LONGS(5), 0, "01020304 05060708 090a0b0c 0d0e0f10 11121314 00000000"},
    {LONGS(3) | DMA_DUP, 4, "00000000 01020304 01020304 01020304 00000000 00000000"},
    {LONGS(2) | DMA_DIRECT, 0, "20100400 20100400 00000000 00000000 00000000 00000000"},
    {LONGS(3) | 2, 0, "01020304 00000000 05060708 00000000 090a0b0c 00000000"},
    {LONGS(2) | 4, 4, "00000000 01020304 00000000 00000000 00000000 05060708"},
    {LONGS(2) | 3, 2, "00000102 00000304 00000506 00000708 00000000 00000000"},
    {LONGS(1) | 7, 0, "01020000 00000000 00000000 00000000 03040000 00000000"},
    {LONGS(1) | 1 | 3 << 3, 2, "00000102 00000000 00000000 00000000 00000000 00000000"},
    {LONGS(1) | 1 | 2 << 3, 2, "00000100 00000000 00000000 00000000 00000000 00000000"},
    {LONGS(1) | 1 | 1 << 3, 0, "00020000 00000000 00000000 00000000 00000000 00000000"},
    {LONGS(0), 0, "00000000 00000000 00000000 00000000 00000000 00000000"},
};

START_TEST(a_linear_write_lays_its_data_out_by_its_mode)
{
    fill_buffer();
    RIG_DMA(linear_writes[_i].flags, BASE + linear_writes[_i].offset, RIG_BUFFER);
    ck_assert_str_eq(rig_hex(BASE, 6), linear_writes[_i].after);
}
END_TEST

START_TEST(a_sparse_read_gathers)
{
    RIG_PUT(BASE, 0x11112222, 0x33334444, 0x55556666, 0x77778888);
    RIG_DMA(LONGS(2) | DMA_READ | 3, BASE, RIG_BUFFER);
    ck_assert_str_eq(rig_hex(RIG_BUFFER, 3), "11113333 55557777 00000000");
}
END_TEST

START_TEST(addresses_are_the_mpes_own_unless_remote)
{
    RIG_PUT(BASE, 7);
    RIG_PUT(dma_system_address(1, RIG_COMMAND), LONGS(1) | DMA_READ | DMA_BATCH, BASE, RIG_BUFFER, 0,
            LONGS(1) | DMA_READ | DMA_REMOTE | DMA_BATCH, BASE, dma_system_address(2, RIG_BUFFER), 0,
            LONGS(1) | DMA_DIRECT | DMA_BATCH, RIG_BUFFER + 4, 8, 0, LONGS(1) | DMA_DIRECT | DMA_REMOTE, RIG_BUFFER + 4,
            9);
    rig_write(1, CONTROL_MDMACPTR, RIG_COMMAND);
    rig_settle();
    ck_assert_str_eq(rig_hex(RIG_BUFFER, 2), "00000000 00000009");
    ck_assert_str_eq(rig_hex(dma_system_address(1, RIG_BUFFER), 2), "00000007 00000008");
    ck_assert_str_eq(rig_hex(dma_system_address(2, RIG_BUFFER), 2), "00000007 00000000");
}
END_TEST

START_TEST(dma_reaches_another_mpes_registers)
{
    RIG_DMA(LONGS(1) | DMA_DIRECT, dma_system_address(2, CONTROL_R0 + 5 * 16), 55);
    ck_assert_uint_eq(rig->cores[2].r[5], 55);
    RIG_DMA(LONGS(1) | DMA_READ, dma_system_address(2, CONTROL_CONFIGA), RIG_BUFFER);
    ck_assert_str_eq(rig_hex(RIG_BUFFER, 1), "03030200");
}
END_TEST

static const struct {
    unsigned type, pixels, words;
} round_trips[] = {{0, 4, 2}, {1, 8, 1},  {2, 4, 2},  {3, 4, 1},  {4, 4, 4},  {5, 4, 4},  {6, 2, 4}, {7, 4, 4},
                   {9, 4, 4}, {10, 4, 4}, {11, 4, 4}, {12, 4, 2}, {13, 4, 4}, {14, 4, 4}, {15, 4, 2}};

START_TEST(pixels_come_back_as_they_were_written)
{
    uint32_t flags = PIXELS(round_trips[_i].type);
    uint32_t x = SPAN(0, round_trips[_i].pixels);
    size_t size = 4 * (size_t)round_trips[_i].words;
    fill_buffer();
    RIG_DMA(flags, BASE, x, SPAN(3, 1), RIG_BUFFER);
    RIG_DMA(flags | DMA_READ, BASE, x, SPAN(2, 3), RIG_BUFFER + 64);
    static const uint8_t zeros[16];
    const uint8_t *rows = rig_memory(RIG_BUFFER + 64);
    ck_assert_mem_eq(rows, zeros, size);
    ck_assert_mem_eq(rows + size, rig_memory(RIG_BUFFER), size);
    ck_assert_mem_eq(rows + 2 * size, zeros, size);
}
END_TEST

/* Each writes pixel (1, 0) with two commands, and reads it with a third. */
static const struct {
    uint32_t first, second, read;
    const char *result;
} mixtures[] = {
    {PIXELS(5), PIXELS(0), PIXELS(5), "0102090a 00000000"},
    {PIXELS(5), PIXELS(0) | Z_TEST(7), PIXELS(5), "090a0304 00000000"},
    {PIXELS(5), PIXELS(5) | Z_TEST(7), PIXELS(5), "090a0304 00000000"},
    {PIXELS(6), PIXELS(7), PIXELS(6), "01020304 090a0b0c"},
    {PIXELS(6), PIXELS(6) | Z_TEST(7), PIXELS(6), "090a0b0c 05060708"},
    {PIXELS(6), PIXELS(6), PIXELS(6) | Z_TEST(7), "090a0b0c 00000000"},
    {PIXELS(9), PIXELS(10), PIXELS(9), "01020b0c 00000000"},
    {PIXELS(11), PIXELS(12), PIXELS(11), "0102090a 00000000"},
    {PIXELS(13), PIXELS(14), PIXELS(13), "01020b0c 00000000"},
    {PIXELS(14), PIXELS(15), PIXELS(14), "0102090a 00000000"},
    {PIXELS(2), PIXELS(8), PIXELS(2), "08210000 00000000"},
    {PIXELS(8), PIXELS(2), PIXELS(8), "08405000 00000000"},
    {PIXELS(2), PIXELS(8) | DMA_DIRECT, PIXELS(2), "20100000 00000000"},
    {PIXELS(6), PIXELS(6) | DMA_DIRECT, PIXELS(6), "20100408 20100408"},
};

START_TEST(types_that_share_a_map_reach_their_own_fields)
{
    fill_buffer();
    RIG_DMA(mixtures[_i].first, BASE, SPAN(1, 1), SPAN(0, 1), RIG_BUFFER);
    RIG_DMA(mixtures[_i].second, BASE, SPAN(1, 1), SPAN(0, 1), RIG_BUFFER + 8);
    RIG_DMA(mixtures[_i].read | DMA_READ, BASE, SPAN(1, 1), SPAN(0, 1), RIG_BUFFER + 64);
    ck_assert_str_eq(rig_hex(RIG_BUFFER + 64, 2), mixtures[_i].result);
}
END_TEST

START_TEST(a_z_comparison_inhibits_the_write_when_it_holds)
{
    /* The stored Z is less than, equal to and greater than the one that arrives. */
    static const char *const written[] = {"yyy", "nyy", "yny", "nny", "yyn", "nyn", "ynn"};
    RIG_PUT(BASE, 0x7fff, 0x8000, 0x8001);
    RIG_DMA(PIXELS(5) | DMA_DIRECT | Z_TEST(_i), BASE, SPAN(0, 3), SPAN(0, 1), 0xabcd8000);
    for (uint32_t x = 0; x < 3; x++)
        ck_assert_uint_eq(bytes_get32(rig_memory(BASE + 4 * x)), written[_i][x] == 'y' ? 0xabcd8000 : 0x7fff + x);
}
END_TEST

static void fill_buffer_with_letters(void)
{
    for (uint32_t i = 0; i < 26; i++)
        RIG_PUT(RIG_BUFFER + 4 * i, 'a' + i);
}

/* The top left of a 32-bit map, five pixels a row. */
static const char *picture(void)
{
    static char text[4 * 6];
    for (uint32_t i = 0; i < sizeof text; i++) {
        uint8_t pixel = *rig_memory(BASE + 4 * (i / 6 * WIDTH + i % 6) + 3);
        text[i] = (char)(pixel ? pixel : '.');
        if (i % 6 == 5)
            text[i] = i + 1 < sizeof text ? ' ' : '\0';
    }
    return text;
}

static const struct {
    uint32_t flags;
    const char *picture;
} directions[] = {
    {0, "..... .abc. .def. ....."},
    {BACKWARD_A, "..... .cba. .fed. ....."},
    {BACKWARD_B, "..... .def. .abc. ....."},
    {BACKWARD_A | BACKWARD_B, "..... .fed. .cba. ....."},
    {VERTICAL, "..... .ace. .bdf. ....."},
    {VERTICAL | BACKWARD_A, "..... .bdf. .ace. ....."},
    {VERTICAL | BACKWARD_B, "..... .eca. .fdb. ....."},
    {VERTICAL | BACKWARD_A | BACKWARD_B, "..... .fdb. .eca. ....."},
    {DMA_DUP, "..... .aaa. .aaa. ....."},
};

START_TEST(a_rectangle_is_walked_in_the_order_of_its_flags)
{
    fill_buffer_with_letters();
    RIG_DMA(PIXELS(4) | directions[_i].flags, BASE, SPAN(1, 3), SPAN(1, 2), RIG_BUFFER);
    ck_assert_str_eq(picture(), directions[_i].picture);
}
END_TEST

enum { SAME_ROW = 1 << 14, ROW_ABOVE = 2 << 14, LAST = 1 << 30 };

START_TEST(a_chain_steps_from_strip_to_strip)
{
    fill_buffer_with_letters();
    RIG_DMA(PIXELS(4) | DMA_CHAIN, BASE, SPAN(2, 1), SPAN(0, 1), RIG_BUFFER, SPAN(1, 3), SPAN(0, 0), SPAN(0, 1),
            SPAN(3, 2) | SAME_ROW, SPAN(4, 1) | ROW_ABOVE | LAST, SPAN(0, 5));
    ck_assert_str_eq(picture(), "..a.. .bcd. ....h e..fg");
}
END_TEST

START_TEST(a_chain_may_flag_its_end_four_words_early)
{
    fill_buffer_with_letters();
    RIG_DMA(PIXELS(4) | DMA_CHAIN | VERTICAL | DMA_BATCH, BASE, SPAN(0, 1) | PLAST, SPAN(0, 2), RIG_BUFFER, SPAN(1, 2),
            SPAN(2, 2), SPAN(0, 4), PIXELS(4) | DMA_DIRECT, BASE, SPAN(4, 1), SPAN(0, 1), 'z');
    ck_assert_str_eq(picture(), "a...z bc... .de.. ..f..");
}
END_TEST

START_TEST(a_direct_fill_of_16_bit_pixels_uses_the_top_half)
{
    RIG_DMA(PIXELS(2) | DMA_DIRECT, BASE, SPAN(1, 4), SPAN(0, 1), 0x12345678);
    ck_assert_str_eq(rig_hex(BASE, 3), "00001234 12341234 12340000");
}
END_TEST

START_TEST(a_rectangle_wraps_at_the_end_of_sdram)
{
    RIG_DMA(PIXELS(4) | DMA_DIRECT, SDRAM_BASE + SDRAM_BYTES - 4 * WIDTH, SPAN(0, 1), SPAN(0, 2), 5);
    ck_assert_str_eq(rig_hex(SDRAM_BASE, 1), "00000005");
}
END_TEST

/* Two macroblocks wide, with its lengths given. Positions are in halves of a pixel. */
enum { MPEG = 2 << 16 | 2 << 14 | 1 << 11 | 1 << 9, CHROMA = 1 << 4, CHROMA_PLANE = BASE + 0x200 };

START_TEST(mpeg_pixels_go_to_a_plane_of_luma_and_one_of_chroma_pairs)
{
    RIG_PUT(RIG_BUFFER, 0x10111213, 0x14151617, 0xa0a1a2a3, 0xb0b1b2b3, 0x18191a1b, 0x1c1d1e1f, 0xa4a5a6a7, 0xb4b5b6b7);
    RIG_DMA(MPEG, BASE, SPAN(2 * 8, 16), SPAN(2 * 3, 1), RIG_BUFFER);
    RIG_DMA(MPEG | CHROMA, CHROMA_PLANE, SPAN(2 * 8, 16), SPAN(2 * 3, 1), RIG_BUFFER + 8);
    ck_assert_str_eq(rig_hex(BASE + 3 * 32 + 4, 6), "00000000 10111213 14151617 18191a1b 1c1d1e1f 00000000");
    ck_assert_str_eq(rig_hex(CHROMA_PLANE + 32 + 4, 6), "00000000 a0b0a1b1 a2b2a3b3 a4b4a5b5 a6b6a7b7 00000000");

    /* Rows 2 and 3 share their chroma. */
    RIG_DMA(MPEG | DMA_READ, BASE, SPAN(2 * 16, 8), SPAN(2 * 2, 2), RIG_BUFFER);
    RIG_DMA(MPEG | DMA_READ | CHROMA, CHROMA_PLANE, SPAN(2 * 16, 8), SPAN(2 * 2, 2), RIG_BUFFER + 8);
    ck_assert_str_eq(rig_hex(RIG_BUFFER, 8), "00000000 00000000 a4a5a6a7 b4b5b6b7 18191a1b 1c1d1e1f a4a5a6a7 b4b5b6b7");
}
END_TEST

START_TEST(an_mpeg_command_without_lengths_moves_a_macroblock)
{
    RIG_DMA((MPEG & ~(1 << 9)) | DMA_DIRECT, BASE, 0, 0, 0x01020304);
    ck_assert_str_eq(rig_hex(BASE + 15 * 32 + 12, 2), "01020304 00000000");
    ck_assert_str_eq(rig_hex(BASE + 16 * 32, 1), "00000000");
}
END_TEST

START_TEST(the_mpeg_decoders_own_commands_raise_an_exception)
{
    static const uint32_t flags[] = {MPEG & ~(1 << 11), MPEG | 1 << 3, MPEG | 2, MPEG | 1 << 6, MPEG | DMA_CHAIN};
    RIG_DMA(flags[_i], BASE, SPAN(0, 8), SPAN(0, 1), RIG_BUFFER);
    ck_assert_uint_eq(rig_read(0, CONTROL_EXCEPSRC), EXCEPTION_MAIN_DMA);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("transfers");
    TCase *tests = suite_case(suite, "transfers");
    tcase_add_checked_fixture(tests, rig_set_up, rig_tear_down);
    tcase_add_loop_test(tests, a_linear_write_lays_its_data_out_by_its_mode, 0, COUNT(linear_writes));
    tcase_add_test(tests, a_sparse_read_gathers);
    tcase_add_test(tests, addresses_are_the_mpes_own_unless_remote);
    tcase_add_test(tests, dma_reaches_another_mpes_registers);
    tcase_add_loop_test(tests, pixels_come_back_as_they_were_written, 0, COUNT(round_trips));
    tcase_add_loop_test(tests, types_that_share_a_map_reach_their_own_fields, 0, COUNT(mixtures));
    tcase_add_loop_test(tests, a_z_comparison_inhibits_the_write_when_it_holds, 0, 7);
    tcase_add_loop_test(tests, a_rectangle_is_walked_in_the_order_of_its_flags, 0, COUNT(directions));
    tcase_add_test(tests, a_chain_steps_from_strip_to_strip);
    tcase_add_test(tests, a_chain_may_flag_its_end_four_words_early);
    tcase_add_test(tests, a_direct_fill_of_16_bit_pixels_uses_the_top_half);
    tcase_add_test(tests, a_rectangle_wraps_at_the_end_of_sdram);
    tcase_add_test(tests, mpeg_pixels_go_to_a_plane_of_luma_and_one_of_chroma_pairs);
    tcase_add_test(tests, an_mpeg_command_without_lengths_moves_a_macroblock);
    tcase_add_loop_test(tests, the_mpeg_decoders_own_commands_raise_an_exception, 0, 5);
    return suite;
}
