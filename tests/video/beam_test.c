/* The time-base: fields, the counters and the interrupt. */
#include "tests/video/rig.h"

static uint64_t cycle_of(uint64_t line, uint64_t column)
{
    return (line - 1) * LINE_CYCLES + column - 1;
}

static uint64_t next_interrupt(void)
{
    while (!step().interrupt)
        continue;
    return now;
}

START_TEST(ntsc_fields_end_every_900900_cycles)
{
    for (uint64_t field = 1; field <= 7; field++) {
        run_fields(1);
        ck_assert_uint_eq(now, field * FIELD_CYCLES);
    }
    ck_assert_int_eq(video_weave(&display, picture), 480);
}

START_TEST(pal_timing_gives_50_fields_of_576_rows)
{
    set(VID_HLEN, 3456);
    set(VID_VLEN, 625);
    set(VID_AOFF, 313);
    set(BRD_HSTART, 567);
    set(BRD_HEND, 3447);
    set(BRD_VSTART, 23);
    set(BRD_VEND, 311);
    set(VID_BORD, 0x506070);
    set(VID_CTRL, VIDEO_ON);
    for (uint64_t field = 1; field <= 4; field++) {
        run_fields(1);
        ck_assert_uint_eq(now, field * 54000000 / 50);
    }
    ck_assert_int_eq(video_weave(&display, picture), 576);
    ck_assert_uint_eq(shown(0, 0), 0x506070);
    ck_assert_uint_eq(shown(719, 575), 0x506070);
}

START_TEST(counters_start_at_1_and_follow_the_beam)
{
    ck_assert_uint_eq(get(VID_HCNT), 1);
    ck_assert_uint_eq(get(VID_VCNT), 1);
    run_to_line(525);
    now += LINE_CYCLES - 1;
    ck_assert_uint_eq(now, 2 * FIELD_CYCLES - 1);
    ck_assert_uint_eq(get(VID_HCNT), LINE_CYCLES);
    step();
    ck_assert_uint_eq(get(VID_HCNT), 1);
    ck_assert_uint_eq(get(VID_VCNT), 1);
}

START_TEST(interrupt_falls_at_its_line_and_cycle_in_each_field)
{
    set(VID_VINT, 100);
    set(VID_HINT, 777);
    ck_assert_uint_eq(next_interrupt(), cycle_of(100, 777));
    ck_assert_uint_eq(next_interrupt(), cycle_of(100 + 263, 777));
    ck_assert_uint_eq(next_interrupt(), cycle_of(100 + 525, 777));
}

START_TEST(any_line_gives_one_interrupt_a_field)
{
    static const uint32_t lines[] = {1, 262, 263, 264, 525};
    set(VID_VINT, lines[_i]);
    run_fields(4);
    ck_assert_int_eq(run_fields(10).interrupts, 10);
}

START_TEST(interrupt_that_the_handler_moves_is_not_repeated)
{
    for (uint64_t frame = 0; frame < 3; frame++) {
        set(VID_VINT, 19);
        ck_assert_uint_eq(next_interrupt(), cycle_of(frame * 525 + 19, 1));
        set(VID_VINT, 261);
        ck_assert_uint_eq(next_interrupt(), cycle_of(frame * 525 + 261, 1));
    }
}

START_TEST(interrupt_set_behind_the_beam_waits_for_the_next_frame)
{
    run_to_line(50);
    now += 2000;
    set(VID_HINT, 1000);
    set(VID_VINT, 50);
    ck_assert_uint_eq(next_interrupt(), cycle_of(50 + 525, 1000));
}

START_TEST(interrupt_set_just_ahead_of_the_beam_falls_in_that_line)
{
    run_to_line(50);
    now += 500;
    set(VID_HINT, 1000);
    set(VID_VINT, 50);
    ck_assert_uint_eq(video_due(&display), cycle_of(50, 1000));
    ck_assert(step().interrupt);
}

START_TEST(position_outside_the_raster_never_interrupts)
{
    static const uint32_t positions[][2] = {{0, 1}, {526, 1}, {100, 0}, {100, LINE_CYCLES + 1}};
    set(VID_VINT, positions[_i][0]);
    set(VID_HINT, positions[_i][1]);
    ck_assert_int_eq(run_fields(4).interrupts, 0);
}

START_TEST(counters_can_be_written)
{
    set(VID_VCNT, 200);
    set(VID_HCNT, 3000);
    ck_assert_uint_eq(get(VID_HCNT), 3000);
    step();
    ck_assert_uint_eq(now, LINE_CYCLES - 2999);
    ck_assert_uint_eq(get(VID_VCNT), 201);
}

START_TEST(reset_pulse_starts_the_frame_again)
{
    run_to_line(100);
    now += 1234;
    uint64_t pulse = now;
    set(VID_VRST, 0);
    run_fields(1);
    ck_assert_uint_eq(now, pulse + FIELD_CYCLES);
}

START_TEST(fields_end_though_the_counters_are_reset_without_pause)
{
    int fields = 0;
    for (uint64_t cycle = 0; cycle < 10ULL * FIELD_CYCLES; cycle += 100) {
        while (video_due(&display) <= cycle)
            fields += step().field_ended;
        now = cycle;
        set(VID_VRST, 0);
    }
    ck_assert_int_ge(fields, 4);
}

START_TEST(fields_have_a_sane_length_whatever_the_registers_hold)
{
    static const uint32_t lengths[] = {0, 1, 0xffffffff};
    set(VID_HLEN, lengths[_i]);
    set(VID_VLEN, lengths[_i]);
    run_fields(2);
    ck_assert_uint_gt(now, 50000);
    ck_assert_uint_lt(now, 5ULL * FIELD_CYCLES);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("video beam");
    TCase *tests = rig_case(suite, "beam");
    tcase_add_test(tests, ntsc_fields_end_every_900900_cycles);
    tcase_add_test(tests, pal_timing_gives_50_fields_of_576_rows);
    tcase_add_test(tests, counters_start_at_1_and_follow_the_beam);
    tcase_add_test(tests, interrupt_falls_at_its_line_and_cycle_in_each_field);
    tcase_add_loop_test(tests, any_line_gives_one_interrupt_a_field, 0, 5);
    tcase_add_test(tests, interrupt_that_the_handler_moves_is_not_repeated);
    tcase_add_test(tests, interrupt_set_behind_the_beam_waits_for_the_next_frame);
    tcase_add_test(tests, interrupt_set_just_ahead_of_the_beam_falls_in_that_line);
    tcase_add_loop_test(tests, position_outside_the_raster_never_interrupts, 0, 4);
    tcase_add_test(tests, counters_can_be_written);
    tcase_add_test(tests, reset_pulse_starts_the_frame_again);
    tcase_add_test(tests, fields_end_though_the_counters_are_reset_without_pause);
    tcase_add_loop_test(tests, fields_have_a_sane_length_whatever_the_registers_hold, 0, 3);
    return suite;
}
