/* What the channels put on the screen. */
#include "tests/video/rig.h"

enum { BLACK = 0x108080, BORDER = 0x306090, RED = 0x50f058, GREEN = 0x902038, ONE_ROW = 0x4000 };
enum { OVERLAY_BASE = 0x400000 };

typedef struct {
    video_channel channel;
    uint32_t type, base;
    uint32_t width, height;
    uint32_t taps, increment; /* 1 and ONE_ROW if left out */
} bitmap;

static const uint32_t modes[16] = {0, 0, 1, 9, 2, 1, 3, 0, 1, 4, 5, 6, 0, 7, 8};

static void put(const bitmap *map, uint32_t x, uint32_t y, uint32_t value)
{
    pixel_layout layout = pixel_layout_of(map->type);
    uint32_t at = pixel_cell_offset(layout, map->base + layout.colour_at, map->width, x, y);
    if (layout.colour_bits == 4)
        sdram[at] |= (uint8_t)(x % 2 ? value : value << 4);
    for (uint32_t i = layout.colour_bits / 8U; i-- > 0; value >>= 8)
        sdram[at + i] = (uint8_t)value;
}

static void paint(const bitmap *map, uint32_t x, uint32_t y, uint32_t colour)
{
    uint32_t packed = (colour >> 8 & 0xfc00) | (colour >> 6 & 0x3e0) | (colour >> 3 & 0x1f);
    put(map, x, y, pixel_layout_of(map->type).colour_bits == 16 ? packed : colour << 8);
}

static void flood(const bitmap *map, uint32_t colour)
{
    for (uint32_t i = 0; i < map->width * map->height; i++)
        paint(map, i, 0, colour);
}

static uint32_t grey(uint32_t level)
{
    return level << 16 | 0x8080;
}

static void show(const bitmap *map)
{
    uint32_t channel = map->channel == VIDEO_OVERLAY ? 0x20000000 : 0;
    uint32_t units = map->width * pixel_layout_of(map->type).colour_bits / 128;
    const uint32_t packets[2][4] = {
        {channel | 0x0a000000 | map->height, channel | 0x0b000000 | map->width, channel | 0x0c000000,
         channel | 0x0d000000 | (map->increment ? map->increment : ONE_ROW)},
        {channel | 0x50000000, channel | map->base >> 7,
         channel | 0x08000000 | units | (map->taps ? map->taps - 1 : 0) << 14, channel | 0x09100000 | map->type << 7},
    };
    ck_assert(!video_receive_fetch(&display, packets[0]).unmodelled);
    ck_assert(!video_receive_fetch(&display, packets[1]).unmodelled);
    uint32_t on = channel ? OVERLAY_ON | modes[map->type] << OVERLAY_MODE : MAIN_ON | modes[map->type];
    set(VID_CTRL, get(VID_CTRL) | VIDEO_ON | on);
    set(VID_BORD, BORDER);
}

static const bitmap full = {.type = 4, .width = 720, .height = 240};

START_TEST(screen_is_black_until_video_is_enabled)
{
    set(VID_BORD, BORDER);
    video_weave(&display, picture);
    ck_assert_uint_eq(shown(0, 0), BLACK);
    ck_assert_uint_eq(run_fields(2).words, 0);
    ck_assert_uint_eq(shown(719, 479), BLACK);
}

START_TEST(border_fills_what_is_not_blanked)
{
    set(VID_BORD, BORDER);
    set(VID_CTRL, VIDEO_ON);
    set(BRD_HSTART, 543 + 4 * 10);
    set(BRD_HEND, 543 + 4 * 700);
    set(BRD_VEND, 21 + 200);
    run_fields(2);
    ck_assert_uint_eq(shown(9, 0), BLACK);
    ck_assert_uint_eq(shown(10, 0), BORDER);
    ck_assert_uint_eq(shown(699, 399), BORDER);
    ck_assert_uint_eq(shown(700, 399), BLACK);
    ck_assert_uint_eq(shown(699, 400), BLACK);
}

static const uint32_t direct_types[] = {2, 4, 5, 6, 8, 9, 10, 11, 13, 14};

START_TEST(both_channels_show_every_direct_pixel_type_to_the_corners)
{
    bitmap map = {.channel = (video_channel)(_i % 2), .type = direct_types[_i / 2], .width = 720, .height = 240};
    memset(sdram, 0x77, 720 * 240 * 8); /* Z and the other maps */
    flood(&map, GREEN);
    paint(&map, 0, 0, RED);
    paint(&map, 719, 239, RED);
    show(&map);
    run_fields(2);
    ck_assert_uint_eq(shown(0, 0), RED);
    ck_assert_uint_eq(shown(1, 0), GREEN);
    ck_assert_uint_eq(shown(0, 2), GREEN);
    ck_assert_uint_eq(shown(718, 479), GREEN);
    ck_assert_uint_eq(shown(719, 479), RED);
}

START_TEST(clustered_bitmap_has_width_units_twice_as_large)
{
    bitmap map = {.type = 4, .base = 0x8000, .width = 360, .height = 240};
    paint(&map, 100, 50, RED);
    show(&map);
    video_receive_fetch(&display, (const uint32_t[4]){0x50000000, 0x40008000 >> 7, 0x08000000 | 45, 0x09104200});
    run_fields(2);
    ck_assert_uint_eq(shown(100, 100), RED);
}

START_TEST(windows_follow_the_manuals_example)
{
    bitmap overlay = {.channel = VIDEO_OVERLAY, .type = 4, .base = OVERLAY_BASE, .width = 152, .height = 150};
    flood(&full, GREEN);
    flood(&overlay, RED);
    show(&full);
    show(&overlay);
    set(PIX_HEND, 543 + 4 * 600);
    set(OVL_VSTART, 41);
    set(OVL_VEND, 191);
    set(OVL_HSTART, 2604);
    set(OVL_HEND, 3204);
    run_fields(2);
    ck_assert_uint_eq(shown(515, 40), RED);
    ck_assert_uint_eq(shown(514, 40), GREEN);
    ck_assert_uint_eq(shown(515, 39), GREEN);
    ck_assert_uint_eq(shown(664, 339), RED);
    ck_assert_uint_eq(shown(665, 339), BORDER);
    ck_assert_uint_eq(shown(664, 340), BORDER);
}

START_TEST(window_that_starts_left_of_the_screen_loses_those_pixels)
{
    paint(&full, 10, 0, RED);
    show(&full);
    set(PIX_HSTART, 543 - 4 * 10);
    run_fields(2);
    ck_assert_uint_eq(shown(0, 0), RED);
}

START_TEST(row_wraps_at_the_end_of_sdram)
{
    bitmap map = {.type = direct_types[_i], .base = SDRAM_BYTES - 128, .width = 720, .height = 1};
    flood(&map, RED);
    show(&map);
    run_fields(2);
    for (int x = 0; x < VIDEO_WIDTH; x++)
        ck_assert_uint_eq(shown(x, 0), RED);
}

START_TEST(line_is_read_when_the_beam_reaches_it)
{
    flood(&full, GREEN);
    show(&full);
    run_to_line(21 + 99);
    flood(&full, RED);
    run_fields(2);
    ck_assert_uint_eq(shown(0, 198), GREEN);
    ck_assert_uint_eq(shown(0, 200), RED);
    ck_assert_uint_eq(shown(0, 1), RED);
}

START_TEST(picture_weaves_the_last_two_complete_fields)
{
    set(VID_CTRL, VIDEO_ON);
    for (uint32_t field = 0; field < 7; field++) {
        set(VID_BORD, grey(100 + field));
        run_to_line(field % 2 ? 500 : 200);
        video_weave(&display, picture);
        if (field >= 2) {
            ck_assert_uint_eq(shown(0, (int)(field - 1) % 2), grey(100 + field - 1));
            ck_assert_uint_eq(shown(0, (int)field % 2), grey(100 + field - 2));
        }
        run_fields(1);
    }
}

START_TEST(levels_are_clipped_unless_expanded)
{
    set(VID_BORD, 0xff00ff);
    set(VID_CTRL, VIDEO_ON);
    run_fields(1);
    set(VID_CTRL, VIDEO_ON | EXPAND);
    run_fields(1);
    ck_assert_uint_eq(shown(0, 0), 0xeb10f0);
    ck_assert_uint_eq(shown(0, 1), 0xfe01fe);
}

START_TEST(scaler_clips_unless_its_own_expand_bit_is_set)
{
    flood(&full, grey(250));
    show(&full);
    set(VID_CTRL, get(VID_CTRL) | EXPAND);
    run_fields(1);
    set(PIX_HSCALE, 0x48000000);
    run_fields(1);
    ck_assert_uint_eq(shown(0, 0), grey(235));
    ck_assert_uint_eq(shown(0, 1), grey(250));
}

START_TEST(doubled_width_is_filtered_as_pixhscale_says)
{
    static const struct {
        uint32_t pixhscale, levels[6];
    } cases[] = {
        {0x84000000, {64, 64, 64, 64, 192, 192}},   /* no filter */
        {0x04008000, {64, 64, 64, 128, 192, 192}},  /* linear */
        {0x04000000, {64, 56, 64, 128, 192, 200}},  /* four taps */
        {0x04008400, {64, 64, 128, 192, 192, 192}}, /* linear, from half a pixel in */
    };
    bitmap map = {.type = 4, .width = 360, .height = 1};
    for (uint32_t x = 0; x < 360; x++)
        paint(&map, x, 0, grey(x < 2 ? 64 : 192));
    show(&map);
    set(PIX_HSCALE, cases[_i].pixhscale);
    run_fields(2);
    for (int x = 0; x < 6; x++)
        ck_assert_uint_eq(shown(x, 0), grey(cases[_i].levels[x]));
}

START_TEST(shrinking_skips_source_pixels_and_rows)
{
    bitmap map = {.type = 2, .width = 1440, .height = 480, .increment = 2 * ONE_ROW};
    paint(&map, 1438, 478, RED);
    show(&map);
    set(PIX_HSCALE, 0x10000000);
    run_fields(2);
    ck_assert_uint_eq(shown(719, 478), RED);
}

START_TEST(filters_repeat_the_edge_and_keep_a_flat_colour_at_every_phase)
{
    bitmap map = {.type = 4, .base = 0x1000, .width = 100, .height = 31, .increment = 2117};
    map.taps = (uint32_t)_i;
    memset(sdram, 0xee, 0x10000);
    flood(&map, RED);
    show(&map);
    set(PIX_HSCALE, 285 << 16);
    run_fields(2);
    int wrong = 0;
    for (int i = 0; i < VIDEO_WIDTH * VIDEO_NTSC_HEIGHT; i++)
        wrong += shown(i, 0) != RED;
    ck_assert_int_eq(wrong, 0);
}

START_TEST(vertical_filter_spreads_a_bright_row)
{
    static const uint32_t levels[4][6] = {
        {32, 32, 32, 224, 224, 32},
        {32, 32, 128, 224, 128, 32},
        {32, 80, 80, 128, 128, 80},
        {36, 64, 124, 161, 124, 64},
    };
    ck_assert(_i >= 0 && _i < COUNT(levels));
    bitmap map = {.type = 4, .width = 720, .height = 8, .taps = (uint32_t)_i + 1, .increment = ONE_ROW / 2};
    flood(&map, grey(32));
    paint(&map, 0, 4, grey(224));
    show(&map);
    run_fields(2);
    for (int line = 0; line < 6; line++)
        ck_assert_uint_eq(shown(0, 2 * (5 + line)), grey(levels[_i][line]));
}

START_TEST(fetch_grows_with_depth_width_and_taps)
{
    static const struct {
        bitmap map;
        uint32_t words;
    } cases[] = {
        {{.type = 2, .width = 720, .height = 240}, 360},
        {{.type = 4, .width = 360, .height = 240}, 360},
        {{.type = 5, .width = 720, .height = 240, .taps = 4}, 1440},
        {{.channel = VIDEO_OVERLAY, .type = 3, .width = 720, .height = 240}, 180},
    };
    show(&cases[_i].map);
    ck_assert_uint_eq(run_fields(1).words, 240 * cases[_i].words);
    ck_assert_uint_eq(run_fields(1).words, 240 * cases[_i].words);
}

START_TEST(flip_is_a_new_base_or_map_on_screen)
{
    bitmap map = {.type = 13, .width = 720, .height = 240};
    show(&map);
    ck_assert_int_eq(run_fields(3).flips, 1);
    show(&map);
    ck_assert_int_eq(run_fields(1).flips, 0);
    map.type = 14;
    set(VID_CTRL, 0);
    show(&map);
    ck_assert_int_eq(run_fields(2).flips, 1);
    map.base = 0x200000;
    show(&map);
    show(&(bitmap){.channel = VIDEO_OVERLAY, .type = 4, .width = 720, .height = 240});
    ck_assert_int_eq(run_fields(2).flips, 1);
}

static bitmap overlay_on_grey(uint32_t type)
{
    bitmap overlay = {.channel = VIDEO_OVERLAY, .type = type, .base = OVERLAY_BASE, .width = 352, .height = 240};
    flood(&full, grey(32));
    show(&full);
    show(&overlay);
    return overlay;
}

START_TEST(overlay_of_32_bits_has_an_alpha_in_each_pixel)
{
    bitmap overlay = overlay_on_grey(4);
    put(&overlay, 0, 0, 0xa0808000);
    put(&overlay, 1, 0, 0xa0c04040);
    put(&overlay, 2, 0, 0x908080ff);
    set(OVL_CTRL, 0x80);
    run_fields(2);
    ck_assert_uint_eq(shown(0, 0), grey(0xa0));
    ck_assert_uint_eq(shown(1, 0), 0x80b050);
    ck_assert_uint_eq(shown(2, 0), grey(32));
}

START_TEST(overlay_of_16_bits_takes_its_alpha_from_ovlctrl)
{
    bitmap overlay = overlay_on_grey(2);
    paint(&overlay, 0, 0, grey(160));
    set(OVL_CTRL, 0x80);
    run_fields(2);
    ck_assert_uint_eq(shown(0, 0), grey(96));
}

START_TEST(overlay_colour_0_is_transparent)
{
    overlay_on_grey((uint32_t)_i);
    run_fields(2);
    ck_assert_uint_eq(shown(0, 0), grey(32));
}

START_TEST(overlay_of_8_bits_takes_colour_and_alpha_from_the_clut)
{
    bitmap overlay = overlay_on_grey(3);
    set(OVL_CLUT + 255, (uint32_t)RED << 8);
    set(OVL_CLUT + 7, 0xa0808080);
    set(VID_CTRL, get(VID_CTRL) | 3 << 25);
    put(&overlay, 351, 1, 255);
    put(&overlay, 350, 1, 7);
    run_fields(2);
    ck_assert_uint_eq(shown(351, 2), RED);
    ck_assert_uint_eq(shown(350, 2), grey(96));
}

START_TEST(overlay_of_4_bits_uses_the_chosen_sixteen_entries)
{
    bitmap overlay = overlay_on_grey(1);
    set(OVL_CLUT + 0x31, (uint32_t)RED << 8);
    set(OVL_CLUT + 0x3f, (uint32_t)GREEN << 8);
    set(VID_CTRL, get(VID_CTRL) | 3 << 25);
    put(&overlay, 2, 1, 1);
    put(&overlay, 3, 1, 15);
    run_fields(2);
    ck_assert_uint_eq(shown(2, 2), RED);
    ck_assert_uint_eq(shown(3, 2), GREEN);
}

START_TEST(overlay_doubles_pixels_without_a_filter)
{
    bitmap overlay = overlay_on_grey(4);
    paint(&overlay, 351, 0, RED);
    set(OVL_CTRL, 0x100);
    run_fields(2);
    ck_assert_uint_eq(shown(701, 0), grey(32));
    ck_assert_uint_eq(shown(702, 0), RED);
    ck_assert_uint_eq(shown(703, 0), RED);
    ck_assert_uint_eq(shown(704, 0), grey(32));
}

/* The increment and the initial value. The first two ratios take their own ways through the scaler. */
static const uint32_t scalings[][2] = {{2048, 0}, {2048, 700}, {1024, 0},   {1024, 2500},
                                       {1023, 0}, {0, 99},     {5000, 8191}};

static uint32_t rough_level(uint32_t x, uint32_t width)
{
    x = x < width ? x : width - 1;
    return 20 + x * x * 7 % 200;
}

START_TEST(linear_filter_weighs_the_two_nearest_pixels_at_every_ratio)
{
    enum { LINEAR = 1 << 15, WIDTH = 332, LEFT = 5, RIGHT = 702 };
    bitmap map = {.type = 4, .base = SDRAM_BYTES - 1024, .width = WIDTH, .height = 1}; /* it wraps */
    for (uint32_t x = 0; x < WIDTH; x++)
        paint(&map, x, 0, grey(rough_level(x, WIDTH)));
    show(&map);
    set(PIX_HSCALE, scalings[_i][0] << 16 | LINEAR | scalings[_i][1]);
    set(PIX_HSTART, 543 + 4 * LEFT);
    set(PIX_HEND, 543 + 4 * RIGHT);
    run_fields(2);
    for (uint32_t x = 0; x < VIDEO_WIDTH; x++) {
        uint32_t position = scalings[_i][1] + (x - LEFT) * scalings[_i][0];
        uint32_t right = position >> 7 & 15;
        uint32_t sum =
            rough_level(position >> 11, WIDTH) * (16 - right) + rough_level((position >> 11) + 1, WIDTH) * right;
        ck_assert_uint_eq(shown((int)x, 0), x < LEFT || x >= RIGHT ? BORDER : grey((sum + 8) / 16));
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("video scan");
    TCase *tests = rig_case(suite, "screen");
    tcase_add_test(tests, screen_is_black_until_video_is_enabled);
    tcase_add_test(tests, border_fills_what_is_not_blanked);
    tcase_add_loop_test(tests, both_channels_show_every_direct_pixel_type_to_the_corners, 0, 2 * COUNT(direct_types));
    tcase_add_test(tests, clustered_bitmap_has_width_units_twice_as_large);
    tcase_add_test(tests, windows_follow_the_manuals_example);
    tcase_add_test(tests, window_that_starts_left_of_the_screen_loses_those_pixels);
    tcase_add_loop_test(tests, row_wraps_at_the_end_of_sdram, 0, COUNT(direct_types));
    tcase_add_test(tests, line_is_read_when_the_beam_reaches_it);
    tcase_add_loop_test(tests, linear_filter_weighs_the_two_nearest_pixels_at_every_ratio, 0, COUNT(scalings));
    tcase_add_test(tests, picture_weaves_the_last_two_complete_fields);
    tcase_add_test(tests, levels_are_clipped_unless_expanded);
    tcase_add_loop_test(tests, fetch_grows_with_depth_width_and_taps, 0, 4);
    tcase_add_test(tests, flip_is_a_new_base_or_map_on_screen);

    tests = rig_case(suite, "scaling");
    tcase_add_test(tests, scaler_clips_unless_its_own_expand_bit_is_set);
    tcase_add_loop_test(tests, doubled_width_is_filtered_as_pixhscale_says, 0, 4);
    tcase_add_test(tests, shrinking_skips_source_pixels_and_rows);
    tcase_add_loop_test(tests, filters_repeat_the_edge_and_keep_a_flat_colour_at_every_phase, 1, 5);
    tcase_add_loop_test(tests, vertical_filter_spreads_a_bright_row, 0, 4);

    tests = rig_case(suite, "overlay");
    tcase_add_test(tests, overlay_of_32_bits_has_an_alpha_in_each_pixel);
    tcase_add_test(tests, overlay_of_16_bits_takes_its_alpha_from_ovlctrl);
    tcase_add_loop_test(tests, overlay_colour_0_is_transparent, 1, 5);
    tcase_add_test(tests, overlay_of_8_bits_takes_colour_and_alpha_from_the_clut);
    tcase_add_test(tests, overlay_of_4_bits_uses_the_chosen_sixteen_entries);
    tcase_add_test(tests, overlay_doubles_pixels_without_a_filter);
    return suite;
}
