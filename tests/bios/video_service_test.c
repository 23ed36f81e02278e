/* The BIOS's video calls, made by a guest and judged by the picture. */
#include "tests/support/bios_script.h"
#include "tests/support/suite.h"

#include <string.h>

enum {
    VID_SYNC = 22,
    VID_SETUP = 23,
    VID_CONFIG = 24,
    VID_QUERY_CONFIG = 25,
    VID_CHANGE_BASE = 26,
    VID_CHANGE_SCROLL = 27,
    VID_SET_CLUT_RANGE = 28,
    DMA_LINEAR = 49,
    DMA_BILINEAR = 50,
    VID_SET_BORDER_COLOR = 128,
};

enum { MAIN, OSD };
enum { SCRATCH = 0x20100c80 };
enum { BUFFER_A = 0x40000000, BUFFER_B = 0x40400000, DIRECT = 1 << 27, MPEG = 2 << 14 };

/* YCrCb that 16 bits hold exactly, and the same as RGB. */
enum { RED = 0x50f05800, GREEN = 0x70384800, BLUE = 0x2870f000 };
enum { RED_RGB = 0xfd0000, GREEN_RGB = 0x00c000, BLUE_RGB = 0x0200fe, BLACK_RGB = 0 };

#define CENTRE UINT32_MAX

typedef struct {
    uint32_t dmaflags, base;
    uint32_t dest_xoff, dest_yoff, dest_width, dest_height;
    uint32_t src_xoff, src_yoff, src_width, src_height;
    uint32_t options; /* clut_select, alpha, vfilter and hfilter, a byte each */
    uint32_t reserved[5];
} vid_channel;

static uint32_t flags(uint32_t width, uint32_t type)
{
    return 3 << 14 | 1 << 11 | width / 8 << 16 | type << 4;
}

static vid_channel channel(uint32_t type, uint32_t base, uint32_t width, uint32_t height)
{
    return (vid_channel){.dmaflags = flags(width, type),
                         .base = base,
                         .dest_width = width,
                         .dest_height = height,
                         .src_width = width,
                         .src_height = height};
}

static uint32_t put_channel(const vid_channel *wanted)
{
    uint32_t words[sizeof *wanted / sizeof(uint32_t)];
    if (!wanted)
        return 0;
    memcpy(words, wanted, sizeof words);
    return script_words(words, sizeof words / sizeof words[0]);
}

static uint32_t put_display(uint32_t border)
{
    return SCRIPT_WORDS(UINT32_MAX, UINT32_MAX, border, 0, 0, 0, 0, 0, 0, 0);
}

static void configure(const vid_channel *primary, const vid_channel *overlay)
{
    SCRIPT_EXPECT(1, VID_CONFIG, put_display(BLUE), put_channel(primary), put_channel(overlay), 0);
}

static void fill_raw(const vid_channel *map, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t data)
{
    SCRIPT_CALL(DMA_BILINEAR, map->dmaflags | DIRECT, map->base, width << 16 | x, height << 16 | y, data);
}

static void fill(const vid_channel *map, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t colour)
{
    uint32_t type = map->dmaflags >> 4 & 15;
    uint32_t packed = (colour & 0xfc000000) | (colour << 2 & 0x03e00000) | (colour << 5 & 0x001f0000);
    fill_raw(map, x, y, width, height, type == 4 || type == 6 ? colour : packed);
}

static void flood(const vid_channel *map, uint32_t colour)
{
    fill(map, 0, 0, map->src_width, map->src_height, colour);
}

static const uint8_t *picture;

/* Waits for the settings to be sent, and then for two whole fields. */
static void run_and_look(void)
{
    SCRIPT_CALL(VID_SYNC, 3);
    script_run();
    picture = aries_get_picture(script_machine())->rgb;
}

static uint32_t shown(int x, int y)
{
    const uint8_t *pixel = picture + (y * 720 + x) * 3;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

/* Checks each corner, and the pixels just outside it. */
static void check_rectangle(int left, int top, int width, int height, uint32_t inside, uint32_t outside)
{
    for (int corner = 0; corner < 4; corner++) {
        int x = corner & 1 ? left + width - 1 : left;
        int y = corner & 2 ? top + height - 1 : top;
        ck_assert_uint_eq(shown(x, y), inside);
        ck_assert_uint_eq(shown(corner & 1 ? x + 1 : x - 1, y), outside);
        ck_assert_uint_eq(shown(x, corner & 2 ? y + 1 : y - 1), outside);
    }
}

START_TEST(boot_mode_is_black_ntsc)
{
    uint32_t display = script_space(40);
    SCRIPT_EXPECT(1, VID_QUERY_CONFIG, display);
    SCRIPT_EXPECT_WORD(display, 720);
    SCRIPT_EXPECT_WORD(display + 4, 480);
    SCRIPT_EXPECT_WORD(display + 8, 0x10808000);
    SCRIPT_EXPECT_WORD(display + 24, 0x00040003);
    SCRIPT_EXPECT(1, VID_CONFIG, display, 0, 0, 0);
    run_and_look();
    ck_assert_uint_eq(shown(360, 240), BLACK_RGB);
    ck_assert_uint_eq(aries_get_report(script_machine())->flips, 0);
}

static const uint32_t direct_types[] = {2, 4, 5, 6, 9, 10, 11, 13, 14};

START_TEST(setup_stretches_any_pixel_type_over_the_screen)
{
    /* 360 pixels are not a whole number of a clustered 16-bit bitmap's units. */
    vid_channel map = channel(direct_types[_i], BUFFER_A, 360, 120);
    flood(&map, GREEN);
    fill(&map, 180, 60, 180, 60, RED);
    SCRIPT_CALL(VID_SETUP, map.base, map.dmaflags, 360, 120, 0);
    run_and_look();
    ck_assert_uint_eq(shown(0, 0), GREEN_RGB);
    ck_assert_uint_eq(shown(719, 239), GREEN_RGB);
    ck_assert_uint_eq(shown(719, 240), RED_RGB);
    ck_assert_uint_eq(shown(358, 479), GREEN_RGB);
    ck_assert_uint_eq(shown(360, 479), RED_RGB);
}

START_TEST(full_size_buffer_is_shown_pixel_for_pixel)
{
    vid_channel map = channel(2, BUFFER_A, 720, 480);
    flood(&map, GREEN);
    fill(&map, 101, 201, 3, 2 + (uint32_t)_i, RED);
    SCRIPT_CALL(VID_SETUP, map.base, map.dmaflags, 720, 480, 2 * (uint32_t)_i);
    run_and_look();
    check_rectangle(101, 201, 3, 2 + _i, RED_RGB, GREEN_RGB);
}

START_TEST(four_tap_filter_spreads_a_row_into_both_fields)
{
    vid_channel map = channel(4, BUFFER_A, 8, 480);
    flood(&map, 0x10808000);
    fill(&map, 0, 100, 8, 1, 0xeb808000);
    SCRIPT_CALL(VID_SETUP, map.base, map.dmaflags, 8, 480, 4);
    run_and_look();
    ck_assert_uint_eq(shown(0, 98), BLACK_RGB);
    ck_assert_uint_gt(shown(0, 99), BLACK_RGB);
    ck_assert_uint_gt(shown(0, 100), shown(0, 99));
    ck_assert_uint_eq(shown(0, 101), shown(0, 99));
}

START_TEST(channel_lies_at_its_offsets_within_the_border)
{
    static const struct {
        uint32_t xoff, yoff, height;
        int left, top;
    } cases[] = {{40, 30, 50, 40, 30}, {41, 31, 50, 41, 31}, {7, 9, 51, 7, 9}, {CENTRE, CENTRE, 50, 296, 215}};
    vid_channel map = channel(4, BUFFER_A, 64, 24);
    flood(&map, RED);
    map.dest_xoff = cases[_i / 2].xoff;
    map.dest_yoff = cases[_i / 2].yoff;
    map.dest_width = 128;
    map.dest_height = cases[_i / 2].height;
    configure(_i % 2 == MAIN ? &map : NULL, _i % 2 == OSD ? &map : NULL);
    run_and_look();
    check_rectangle(cases[_i / 2].left, cases[_i / 2].top, 128, (int)map.dest_height, RED_RGB, BLUE_RGB);
}

START_TEST(channel_larger_than_the_screen_is_cropped)
{
    vid_channel map = channel(2, BUFFER_A, 1016, 560);
    flood(&map, GREEN);
    fill(&map, 148 + 10, 40 + 20, 700, 450, RED);
    map.dest_xoff = map.dest_yoff = CENTRE;
    configure(_i == MAIN ? &map : NULL, _i == OSD ? &map : NULL);
    run_and_look();
    check_rectangle(10, 20, 700, 450, RED_RGB, GREEN_RGB);
}

START_TEST(source_offsets_and_scrolling_choose_the_part_shown)
{
    vid_channel map = channel(4, BUFFER_A, 128, 64);
    flood(&map, GREEN);
    fill(&map, 40, 20, 8, 4, RED);
    map.src_width = map.dest_width = 64;
    map.src_height = map.dest_height = 32;
    map.src_xoff = 32;
    map.src_yoff = 10;
    configure(&map, NULL);
    if (_i == 1)
        SCRIPT_EXPECT(1, VID_CHANGE_SCROLL, MAIN, 16, 5);
    run_and_look();
    check_rectangle(_i ? 24 : 8, _i ? 15 : 10, 8, 4, RED_RGB, GREEN_RGB);
}

START_TEST(new_base_waits_for_vertical_blanking)
{
    vid_channel first = channel(4, BUFFER_A, 64, 32);
    vid_channel second = channel(2, BUFFER_B, 64, 32);
    flood(&first, GREEN);
    flood(&second, RED);
    configure(&first, NULL);
    SCRIPT_CALL(VID_SYNC, 2);
    SCRIPT_EXPECT(1, VID_CHANGE_BASE, MAIN, second.dmaflags, second.base);
    SCRIPT_CALL(VID_SYNC, _i == 0 ? 1 : 3);
    script_run();
    picture = aries_get_picture(script_machine())->rgb;
    ck_assert_uint_eq(shown(0, 0), _i == 0 ? GREEN_RGB : RED_RGB);
    ck_assert_uint_eq(shown(0, 1), shown(0, 0));
    ck_assert_uint_eq(aries_get_report(script_machine())->flips, 1 + (unsigned)_i);
}

START_TEST(overlay_of_16_bits_is_blended_by_the_channels_alpha)
{
    vid_channel under = channel(4, BUFFER_A, 64, 32);
    vid_channel over = channel(2, BUFFER_B, 64, 32);
    flood(&under, 0x10808000);
    flood(&over, 0);
    fill(&over, 8, 8, 16, 16, 0xe8808000);
    over.options = 0x80 << 16;
    configure(&under, &over);
    run_and_look();
    check_rectangle(8, 8, 16, 16, 0x7e7e7e, BLACK_RGB);
}

START_TEST(overlay_of_4_or_8_bits_goes_through_the_clut)
{
    bool nibbles = _i == 0;
    vid_channel over = channel(nibbles ? 1 : 3, BUFFER_B, 72, 32);
    over.options = 0x20 << 24;
    fill_raw(&over, 0, 0, 72, 32, nibbles ? 0x11111111 : 0x21212121);
    fill_raw(&over, 8, 8, 16, 16, 0x22222222);
    SCRIPT_EXPECT(1, VID_SET_CLUT_RANGE, 0x21, 2, SCRIPT_WORDS(GREEN, RED));
    configure(NULL, &over);
    run_and_look();
    check_rectangle(8, 8, 16, 16, RED_RGB, GREEN_RGB);
}

START_TEST(clut_range_past_the_end_fails_after_setting_what_fits)
{
    vid_channel over = channel(3, BUFFER_B, 32, 2);
    fill_raw(&over, 0, 0, 32, 1, 0xffffffff);
    SCRIPT_EXPECT(0, VID_SET_CLUT_RANGE, 255, 2, SCRIPT_WORDS(RED, GREEN));
    SCRIPT_EXPECT(0, VID_SET_CLUT_RANGE, 256, 1, SCRIPT_WORDS(GREEN));
    SCRIPT_EXPECT(0, VID_SET_CLUT_RANGE, 0, UINT32_MAX, SCRIPT_WORDS(GREEN));
    configure(NULL, &over);
    run_and_look();
    ck_assert_uint_eq(shown(0, 0), RED_RGB);
    ck_assert_uint_eq(shown(0, 1), BLUE_RGB);
}

START_TEST(border_colour_outlasts_a_config_without_a_display)
{
    uint32_t display = script_space(40);
    SCRIPT_CALL(VID_SET_BORDER_COLOR, GREEN);
    SCRIPT_EXPECT(1, VID_CONFIG, 0, 0, 0, 0);
    SCRIPT_EXPECT(1, VID_QUERY_CONFIG, display);
    SCRIPT_EXPECT_WORD(display + 8, GREEN);
    run_and_look();
    ck_assert_uint_eq(shown(719, 479), GREEN_RGB);
}

START_TEST(setup_turns_the_overlay_off)
{
    vid_channel under = channel(4, BUFFER_A, 64, 32);
    vid_channel over = channel(4, BUFFER_B, 64, 32);
    flood(&under, GREEN);
    flood(&over, RED);
    configure(NULL, &over);
    SCRIPT_CALL(VID_SYNC, 1);
    SCRIPT_CALL(VID_SETUP, under.base, under.dmaflags, 64, 32, 0);
    run_and_look();
    ck_assert_uint_eq(shown(0, 0), GREEN_RGB);
}

START_TEST(inactive_or_unknown_channel_cannot_be_changed)
{
    vid_channel map = channel(4, BUFFER_A, 64, 32);
    configure(NULL, NULL);
    SCRIPT_EXPECT(0, VID_CHANGE_BASE, MAIN, map.dmaflags, map.base);
    configure(&map, NULL);
    SCRIPT_EXPECT(0, VID_CHANGE_BASE, OSD, map.dmaflags, map.base);
    SCRIPT_EXPECT(0, VID_CHANGE_BASE, 2, map.dmaflags, map.base);
    SCRIPT_EXPECT(0, VID_CHANGE_BASE, MAIN, map.dmaflags, 0x80010000);
    SCRIPT_EXPECT(0, VID_CHANGE_SCROLL, OSD, 0, 0);
    SCRIPT_EXPECT(0, VID_CHANGE_SCROLL, UINT32_MAX, 0, 0);
    SCRIPT_EXPECT(0, VID_CHANGE_SCROLL, MAIN, UINT32_MAX, 0);
    script_run();
}

START_TEST(illegal_config_fails_changes_nothing_and_is_explained)
{
    vid_channel good = channel(4, BUFFER_A, 64, 32);
    flood(&good, GREEN);
    configure(&good, NULL);

    vid_channel bad[11];
    for (int i = 0; i < COUNT(bad); i++)
        bad[i] = channel(4, BUFFER_B, 64, 32);
    bad[0].reserved[4] = 1;
    bad[1].dmaflags = flags(64, 3);
    bad[2].dmaflags = flags(64, 7);
    bad[3].dmaflags = 4 << 16;
    bad[4].base = 0x80010000;
    bad[5].src_width = 0;
    bad[6].dest_height = 0x80000000;
    bad[6].dest_yoff = CENTRE;
    bad[7].dest_width = 1;
    bad[8].options = 3 << 8;
    bad[9].dest_xoff = 0x7fffffff;
    bad[10].src_yoff = 0x10000;
    for (int i = 0; i < COUNT(bad); i++)
        SCRIPT_EXPECT(0, VID_CONFIG, put_display(RED), put_channel(&bad[i]), 0, 0);

    vid_channel tripled = good;
    tripled.dest_width = 3 * 64;
    SCRIPT_EXPECT(0, VID_CONFIG, put_display(RED), 0, put_channel(&tripled), 0);
    vid_channel film = good;
    film.dmaflags = MPEG | 4 << 16;
    SCRIPT_EXPECT(0, VID_CONFIG, put_display(RED), 0, put_channel(&film), 0);
    SCRIPT_EXPECT(0, VID_CONFIG, put_display(RED), 0, 0, 1);
    SCRIPT_EXPECT(0, VID_CONFIG, SCRIPT_WORDS(720, 480, RED, 1, 0, 0, 0, 0, 0, 0), 0, 0, 0);
    SCRIPT_EXPECT(0, VID_CONFIG, SCRIPT_WORDS(720, 480, RED, 0, 0, 0, 0, 1, 0, 0), 0, 0, 0);
    SCRIPT_CALL(VID_SETUP, BUFFER_B, good.dmaflags, 0, 0, 0);
    run_and_look();
    ck_assert_uint_eq(shown(0, 0), GREEN_RGB);
    ck_assert_uint_eq(shown(700, 0), BLUE_RGB);
    ck_assert_ptr_nonnull(strstr(script_output(ARIES_NOTICE), "MPEG"));
}

START_TEST(base_of_0_sets_the_mode_and_keeps_the_buffer)
{
    vid_channel map = channel(4, BUFFER_B, 64, 32);
    flood(&map, GREEN);
    configure(&map, NULL);
    map.base = 0;
    map.dest_xoff = 100;
    configure(&map, NULL);
    run_and_look();
    ck_assert_uint_eq(shown(0, 0), BLUE_RGB);
    ck_assert_uint_eq(shown(110, 0), GREEN_RGB);
}

START_TEST(channel_that_never_had_a_buffer_shows_the_border_until_it_gets_one)
{
    vid_channel map = channel(4, BUFFER_B, 64, 32);
    flood(&map, GREEN);
    map.base = 0;
    configure(&map, NULL);
    if (_i)
        SCRIPT_EXPECT(1, VID_CHANGE_BASE, MAIN, map.dmaflags, BUFFER_B);
    run_and_look();
    ck_assert_uint_eq(shown(10, 10), _i ? GREEN_RGB : BLUE_RGB);
}

static void fill_mpeg(const vid_channel *map, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t colour)
{
    enum { PIXEL_MODE = 1 << 11 | 1 << 9, CHROMA = 1 << 4 };
    uint32_t luma = (colour >> 24) * 0x01010101;
    uint32_t cr = (colour >> 16 & 255) * 0x01010101;
    uint32_t cb = (colour >> 8 & 255) * 0x01010101;
    uint32_t vector = SCRIPT_WORDS(luma, luma, cr, cb);
    SCRIPT_CALL(DMA_LINEAR, 4 << 16 | 1 << 13, vector, SCRATCH);
    for (uint32_t row = y; row < y + height; row++) {
        for (uint32_t column = x; column < x + width; column += 8) {
            uint32_t flags = (map->dmaflags & ~1U) | PIXEL_MODE;
            SCRIPT_CALL(DMA_BILINEAR, flags, map->base, 8 << 16 | column << 1, 1 << 16 | row << 1, SCRATCH);
            SCRIPT_CALL(DMA_BILINEAR, flags | CHROMA, map->base + map->src_width * map->src_height,
                        8 << 16 | column << 1, 1 << 16 | row << 1, SCRATCH + 8);
        }
    }
}

/* Rows 0 and 1 are written red, and 2 and 3 green. Interlaced, rows 0 and 2 share the first row of chroma. */
START_TEST(mpeg_picture_shows_what_dma_wrote_to_its_two_planes)
{
    vid_channel map = channel(0, BUFFER_B, 32, 16);
    map.dmaflags = MPEG | 2 << 16 | (uint32_t)_i;
    fill_mpeg(&map, 8, 0, 16, 2, RED);
    fill_mpeg(&map, 8, 2, 16, 2, (GREEN & 0xffffff) | (RED & 0xff000000));
    fill_mpeg(&map, 16, 12, 16, 4, GREEN);
    configure(&map, NULL);
    run_and_look();
    ck_assert_uint_eq(shown(12, 0), RED_RGB);
    ck_assert_uint_eq(shown(12, _i ? 2 : 1), RED_RGB);
    ck_assert_uint_eq(shown(12, _i ? 1 : 2), shown(12, 3));
    ck_assert_uint_ne(shown(12, 3), RED_RGB);
    ck_assert_uint_eq(shown(24, 15), GREEN_RGB);
    ck_assert_uint_ne(shown(8, 15), GREEN_RGB);
    const aries_buffer *buffer = aries_get_buffer(script_machine(), ARIES_CHANNEL_MAIN);
    ck_assert_mem_eq(buffer->pixels + 4 * (15 * 32 + 31), "\x70\x38\x48", 3);
}

START_TEST(structure_at_an_unmapped_address_faults_the_guest)
{
    SCRIPT_CALL(VID_CONFIG, 0, 0x10000000, 0, 0);
    ck_assert_int_eq(script_try(), ARIES_STOP_FAULT);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("video service");
    TCase *tests = suite_case(suite, "calls");
    tcase_add_checked_fixture(tests, script_setup, script_teardown);
    tcase_add_test(tests, boot_mode_is_black_ntsc);
    tcase_add_loop_test(tests, setup_stretches_any_pixel_type_over_the_screen, 0, COUNT(direct_types));
    tcase_add_loop_test(tests, full_size_buffer_is_shown_pixel_for_pixel, 0, 2);
    tcase_add_test(tests, four_tap_filter_spreads_a_row_into_both_fields);
    tcase_add_loop_test(tests, channel_lies_at_its_offsets_within_the_border, 0, 8);
    tcase_add_loop_test(tests, channel_larger_than_the_screen_is_cropped, 0, 2);
    tcase_add_loop_test(tests, source_offsets_and_scrolling_choose_the_part_shown, 0, 2);
    tcase_add_loop_test(tests, new_base_waits_for_vertical_blanking, 0, 2);
    tcase_add_test(tests, overlay_of_16_bits_is_blended_by_the_channels_alpha);
    tcase_add_loop_test(tests, overlay_of_4_or_8_bits_goes_through_the_clut, 0, 2);
    tcase_add_test(tests, clut_range_past_the_end_fails_after_setting_what_fits);
    tcase_add_test(tests, border_colour_outlasts_a_config_without_a_display);
    tcase_add_test(tests, setup_turns_the_overlay_off);
    tcase_add_test(tests, inactive_or_unknown_channel_cannot_be_changed);
    tcase_add_test(tests, illegal_config_fails_changes_nothing_and_is_explained);
    tcase_add_test(tests, base_of_0_sets_the_mode_and_keeps_the_buffer);
    tcase_add_loop_test(tests, channel_that_never_had_a_buffer_shows_the_border_until_it_gets_one, 0, 2);
    tcase_add_loop_test(tests, mpeg_picture_shows_what_dma_wrote_to_its_two_planes, 0, 2);
    tcase_add_test(tests, structure_at_an_unmapped_address_faults_the_guest);
    return suite;
}
