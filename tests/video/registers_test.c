/* The Comm Bus protocol of the VDG and its fetch channels. */
#include "tests/video/rig.h"

static video_receipt set_four(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
{
    uint32_t reply[4];
    return video_receive(&display, (const uint32_t[4]){0x40000000 | first, second, third, fourth}, now, reply);
}

START_TEST(timing_registers_reset_to_ntsc)
{
    static const uint32_t expected[][2] = {
        {0x088, 3432}, {0x090, 525},  {0x0a4, 543}, {0x0a8, 3423}, {0x0bc, 10},  {0x0c0, 264},
        {0x100, 536},  {0x108, 3432}, {0x10c, 544}, {0x114, 10},   {0x118, 253}, {0x144, 252},
        {0x11c, 263},  {0x120, 4},    {0x124, 261}, {0x148, 539},  {0x170, 500},
    };
    for (int i = 0; i < COUNT(expected); i++)
        ck_assert_uint_eq(get(expected[i][0]), expected[i][1]);
}

START_TEST(only_a_read_has_a_reply)
{
    ck_assert(!set(VID_BORD, 0x123456).has_reply);
    ck_assert(!set_four(0x08123456, 0x08123456, 0x08123456, 0x08123456).has_reply);
    uint32_t reply[4] = {9, 9, 9, 9};
    video_receipt receipt = video_receive(&display, (const uint32_t[4]){VID_BORD}, now, reply);
    ck_assert(receipt.has_reply && !receipt.unmodelled);
    ck_assert_uint_eq(reply[1], 0x123456);
    ck_assert_uint_eq(reply[0] | reply[2] | reply[3], 0);
}

START_TEST(mode_2_writes_four_registers)
{
    ck_assert(!set_four(0x0d000111, 0x14000222, 0x2b000133, 0x38000444).unmodelled);
    ck_assert_uint_eq(get(PIX_HSTART), 0x111);
    ck_assert_uint_eq(get(PIX_VEND), 0x222);
    ck_assert_uint_eq(get(OVL_CTRL), 0x133);
    ck_assert_uint_eq(get(0x338), 0x444);
}

START_TEST(mode_1_packs_the_halves_of_vidctrl_and_pixhscale)
{
    set_four(0x00000034, 0x010a8982, 0x02001234, 0x03038567);
    ck_assert_uint_eq(get(VID_CTRL), 0x54098382);
    ck_assert_uint_eq(get(PIX_HSCALE), 0xd2348567);
    set(VID_CTRL, 0x00000181);
    ck_assert_uint_eq(get(VID_CTRL), 0x00000181);
}

START_TEST(clut_entries_read_back_whole)
{
    set(OVL_CLUT, 0x11223344);
    set(OVL_CLUT + 255, 0xaabbccdd);
    ck_assert_uint_eq(get(OVL_CLUT), 0x11223344);
    ck_assert_uint_eq(get(OVL_CLUT + 255), 0xaabbccdd);
}

START_TEST(unknown_register_is_named)
{
    video_receipt receipt = set(0x1234, 1);
    ck_assert(receipt.unmodelled);
    ck_assert_uint_eq(receipt.address, 0x1234);
    receipt = set_four(0x08000001, 0x1d000000, 0x3f000000, 0x08000002);
    ck_assert(receipt.unmodelled);
    ck_assert_uint_eq(receipt.address, 0x1d);
    ck_assert_uint_eq(get(VID_BORD), 2);
    receipt = video_receive_fetch(&display, (const uint32_t[4]){0, 0x11000000, 0, 0});
    ck_assert(receipt.unmodelled);
    ck_assert_uint_eq(receipt.address, 0x11);
}

START_TEST(read_of_an_unknown_register_still_has_a_reply)
{
    uint32_t reply[4];
    video_receipt receipt = video_receive(&display, (const uint32_t[4]){0x1234}, now, reply);
    ck_assert(receipt.has_reply && receipt.unmodelled);
    ck_assert_uint_eq(reply[1], 0);
}

START_TEST(interpolated_mpeg_genlock_sub_picture_and_a_main_clut_are_reported)
{
    ck_assert(!set(VID_CTRL, VIDEO_ON | MAIN_ON | 2).unmodelled);
    ck_assert(!set(VID_CTRL, VIDEO_ON | MAIN_ON | 16).unmodelled);
    ck_assert(set(VID_CTRL, VIDEO_ON | MAIN_ON | 17).unmodelled);
    ck_assert(set(VID_CTRL, VIDEO_ON | MAIN_ON | 9).unmodelled);
    ck_assert(set(VID_CTRL, VIDEO_ON | 2 << 11).unmodelled);
    ck_assert(set(VID_CTRL, VIDEO_ON | 1 << 24).unmodelled);
}

static uint32_t random_word(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

/* Small values are the ones that put a window on the screen. */
static void send_noise(uint64_t *seed)
{
    uint32_t packet[4];
    uint32_t reply[4];
    for (int i = 0; i < 4; i++)
        packet[i] = (random_word(seed) & 0x3f000000) | (random_word(seed) & 0xffffff) >> random_word(seed) % 24;
    if (random_word(seed) % 4 != 0) {
        for (int i = 0; i < 4; i++)
            packet[i] = (random_word(seed) & 0x2fffffff);
        video_receive_fetch(&display, packet);
        return;
    }
    packet[0] |= 0x40000000;
    video_receive(&display, packet, now, reply);
    set(VID_CTRL, VIDEO_ON | MAIN_ON | OVERLAY_ON | (random_word(seed) & 0x1e0f020f));
    set(PIX_HSCALE, random_word(seed));
}

/* The sanitizers are what watch the memory. */
START_TEST(random_packets_neither_stop_time_nor_flood_the_bus)
{
    uint64_t seed = (uint64_t)_i;
    uint64_t fetched = 0;
    for (int round = 0; round < 150; round++) {
        set(BRD_VSTART, 0);
        set(BRD_VEND, 300);
        set(PIX_VEND, 300);
        set(OVL_VEND, 300);
        for (int i = 0; i < 16; i++)
            send_noise(&seed);
        set(VID_VCNT, 21 + random_word(&seed) % 280);
        for (int i = 0; i < 4; i++) {
            uint64_t before = now;
            video_events events = step();
            ck_assert(now >= before && now - before < 4096 && video_due(&display) > now);
            ck_assert_uint_lt(events.fetch_words, 4096);
            fetched += events.fetch_words;
        }
    }
    ck_assert_uint_gt(fetched, 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("video registers");
    TCase *tests = rig_case(suite, "registers");
    tcase_add_test(tests, timing_registers_reset_to_ntsc);
    tcase_add_test(tests, only_a_read_has_a_reply);
    tcase_add_test(tests, mode_2_writes_four_registers);
    tcase_add_test(tests, mode_1_packs_the_halves_of_vidctrl_and_pixhscale);
    tcase_add_test(tests, clut_entries_read_back_whole);
    tcase_add_test(tests, unknown_register_is_named);
    tcase_add_test(tests, read_of_an_unknown_register_still_has_a_reply);
    tcase_add_test(tests, interpolated_mpeg_genlock_sub_picture_and_a_main_clut_are_reported);
    tcase_add_loop_test(tests, random_packets_neither_stop_time_nor_flood_the_bus, 0, 8);
    return suite;
}
