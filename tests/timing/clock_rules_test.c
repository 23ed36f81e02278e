/* Rules for the beam, timers, audio, the watchdog and Aries 3's clock. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

#include <string.h>

#define DOUBLE_SPEED "st_s #$200,mpectl\n"

enum { NTSC_LINE = 3432, NTSC_FRAME = NTSC_LINE * 525, PAL_LINE = 3456, PAL_FRAME = PAL_LINE * 625 };

/* The bus cycles from reset to a halt at the `count`th interrupt from `source`. */
static uint64_t nth_interrupt(const char *before, const char *source, int count)
{
    return timed_run("%s\n st_s #%d-1,rc0\nagain: await_interrupt %s,taken\n"
                     "taken: st_s #1<<%s,intclr\n st_s #$10,intctl\n{ bra c0ne,again,nop\n dec rc0 }",
                     before, count, source, source)
        .cycles;
}

/* From the first interrupt to the one `count` later. A jump in the waiting loop may hold either up by 2 cycles. */
static void assert_period(const char *before, const char *source, int count, double cycles)
{
    uint64_t first = nth_interrupt(before, source, 1);
    ck_assert_double_eq_tol((double)(nth_interrupt(before, source, 1 + count) - first), cycles, 2.5);
}

/* V1, V2, V4, F33 and F34, pp. 184-185, 196 and 202 */
START_TEST(a_frame_has_two_interrupts_and_3432_by_525_cycles_or_3456_by_625)
{
    assert_period("", "VIDEO_SOURCE", 2, NTSC_FRAME);
    ck_assert_uint_eq(aries_get_report(timed_guest->machine)->frames, 3);
    timed_machine.is_pal = true;
    assert_period("", "VIDEO_SOURCE", 2, PAL_FRAME);
}
END_TEST

/* V4, p. 196 */
START_TEST(the_video_interrupt_comes_at_its_line_and_cycle_counted_from_1)
{
    /* A cycle for the packet that is interrupted, two for the entry, and the halt. */
    ck_assert_uint_eq(timed_run("await_beam 1,200").cycles, 199 + 4);
    ck_assert_uint_eq(timed_run("await_beam 7,1").cycles, 6 * NTSC_LINE + 4);
    timed_machine.is_pal = true;
    ck_assert_uint_eq(timed_run("await_beam 7,1001").cycles, 6 * PAL_LINE + 1000 + 4);
}
END_TEST

/* V4: BIOS manual, p. 13 */
START_TEST(the_bios_wakes_a_program_just_after_the_last_line_of_the_picture)
{
    timed_machine.is_bare = false;
    uint32_t line = timed_r0("mv_s #1,r0\n jsr _VidSync,nop\n st_s #$88,intctl\n device_read VIDEO,$08c,r0");
    ck_assert(line >= 261 && line <= 265);
}
END_TEST

/* V3, pp. 202-203 */
START_TEST(pixels_take_4_cycles_and_are_fetched_on_the_lines_of_the_picture)
{
    static const struct {
        unsigned line_cycles, lines, left, top, bottom, offset;
    } rasters[] = {{NTSC_LINE, 525, 543, 21, 261, 263}, {PAL_LINE, 625, 567, 23, 311, 313}};
    for (int i = 0; i < COUNT(rasters); i++) {
        timed_machine.is_pal = i;
        aries_core_report core = timed_core("device_read VIDEO,$094,r0\n device_read VIDEO,$098,r1");
        ck_assert_uint_eq(core.r[0], rasters[i].left);
        ck_assert_uint_eq(core.r[1], rasters[i].left + 720 * 4);

        timed_load("display 720,16,1,0\nidle: bra idle,nop");
        for (unsigned line = 2; line <= rasters[i].lines; line++) {
            unsigned in_field = line > rasters[i].offset ? line - rasters[i].offset : line;
            bool is_shown = in_field >= rasters[i].top && in_field < rasters[i].bottom;
            uint64_t end = line * rasters[i].line_cycles - 1;
            aries_report gained = timed_between(end - rasters[i].line_cycles, end);
            ck_assert_msg(gained.buses[ARIES_BUS_MAIN].bytes == (is_shown ? 720 * 2 : 0), "line %u", line);
        }
    }
}
END_TEST

static double fetch_megabytes_a_second(const char *display)
{
    timed_load("display %s,0\nidle: bra idle,nop", display);
    aries_report field = timed_until(NTSC_FRAME / 2);
    return (double)field.buses[ARIES_BUS_MAIN].bytes * ARIES_BUS_HZ / (double)field.cycles / 1e6;
}

/* V6, V7, F31 and F32, p. 180 */
START_TEST(video_fetch_grows_with_taps_depth_and_the_width_of_the_source)
{
    double plain = fetch_megabytes_a_second("720,16,1");
    ck_assert_double_eq_tol(plain, 20.7, 0.05);
    ck_assert_double_eq_tol(fetch_megabytes_a_second("720,16,4"), 82.9, 0.05);
    ck_assert_double_eq_tol(fetch_megabytes_a_second("720,16,2"), 2 * plain, 0.001);
    ck_assert_double_eq_tol(fetch_megabytes_a_second("360,32,1"), plain, 0.001);
    ck_assert_double_eq_tol(fetch_megabytes_a_second("1440,16,1"), 2 * plain, 0.001);
}
END_TEST

/* V8, pp. 243-244 */
START_TEST(the_prescaler_has_8_bits_and_a_timer_20_and_each_divides_by_one_more)
{
    assert_period("device_write IO,PRESCALE,$109\n device_write IO,TIMER,$100000+29", "TIMER_SOURCE", 10, 10 * 10 * 30);
    assert_period("device_write IO,TIMER,$fffff", "TIMER_SOURCE", 1, 1 << 20);
}
END_TEST

/* V8, p. 243 */
START_TEST(a_timer_pulses_at_1_and_takes_a_new_value_only_at_0)
{
    static const char slow[] = "device_write IO,PRESCALE,199\n device_write IO,TIMER,5\n";
    aries_core_report core = timed_core("%s device_write IO,TIMER,9\n await_interrupt TIMER_SOURCE,taken\n"
                                        "taken: device_read IO,TIMER,r0\n pause 170\n device_read IO,TIMER,r1\n"
                                        "pause 170\n device_read IO,TIMER,r2",
                                        slow);
    ck_assert(core.r[0] == 1 && core.r[1] == 0 && core.r[2] == 9);
    ck_assert_uint_lt(core.cycles, 9 * 200);
    ck_assert_uint_eq(timed_r0("%s device_write IO,TIMER,0\n pause 1100\n st_s #-1,intclr\n pause 5000\n"
                               "ld_s intsrc,r0",
                               slow),
                      0);
}
END_TEST

/* V8, p. 243 */
START_TEST(timers_count_in_the_prescalers_cycles_whenever_they_were_started)
{
    static const char program[] = "device_write IO,PRESCALE,99\n pause %d\n device_write IO,TIMER,1";
    ck_assert_uint_eq(nth_interrupt(guest_text(program, 5), "TIMER_SOURCE", 1),
                      nth_interrupt(guest_text(program, 40), "TIMER_SOURCE", 1));
}
END_TEST

/* V9, V10 and F35: BIOS manual, pp. 3 and 13 */
START_TEST(the_bios_counts_microseconds_and_ticks_at_200_hz)
{
    timed_machine.is_bare = false;
    static const char wait[] = "st_s #$88,intctl\n st_s #%d-1,rc0\nagain: await_set intsrc,1<<29\n"
                               "st_s #1<<29,intclr\n{ bra c0ne,again,nop\n dec rc0 }";
    uint64_t first = timed_run(wait, 1).cycles;
    ck_assert_double_eq_tol((double)(timed_run(wait, 3).cycles - first), 2 * 270000, 6);

    aries_core_report core =
        timed_core("st_s #$88,intctl\n pause 99\n st_s #1,rc0\nagain: mv_s r1,r0\n device_read IO,1,r1\n"
                   "pause 54000\n{ bra c0ne,again,nop\n dec rc0 }");
    ck_assert_double_eq_tol(core.r[0] - core.r[1], 1000 + 5, 5); /* the reads and their misses take a few more */
}
END_TEST

/* V10 */
START_TEST(the_bios_handlers_take_their_time_from_the_program)
{
    static const char program[] = "%s\n st_s #9,rc0\nagain: pause 100000\n{ bra c0ne,again,nop\n dec rc0 }";
    timed_machine.is_bare = false;
    aries_core_report masked = timed_core(program, "st_s #$88,intctl");
    aries_core_report open = timed_core(program, "nop");
    ck_assert_uint_eq(open.stalls[ARIES_STALL_INTERRUPT], 2 * (3 + 1)); /* three ticks and a field */
    ck_assert_uint_gt(open.packets, masked.packets + 4 * 30);
    ck_assert_uint_gt(open.stalls[ARIES_STALL_ICACHE], masked.stalls[ARIES_STALL_ICACHE]);
}
END_TEST

/* V11, pp. 147 and 217: 48 kHz of 16-bit stereo, against a core that floods the bus. */
START_TEST(audio_takes_its_turns_on_the_main_bus)
{
    static const char program[] = "command it,64*LONGS,SDRAM,BUFFER\n device_write AUDIO,AUDIO_DMA,%d\n%s";
    enum { CYCLES = ARIES_BUS_HZ / 100, BYTES = 48000 * 4 / 100 };
    timed_load(program, 1, "idle: bra idle,nop");
    ck_assert_uint_eq(timed_between(1000, 1000 + CYCLES).buses[ARIES_BUS_MAIN].bytes, BYTES);
    uint32_t transfers[2];
    for (int playing = 0; playing < 2; playing++) {
        timed_load(program, playing, "flood it,mdmactl,mdmacptr");
        transfers[playing] = timed_between(1000, 1000 + CYCLES).cores[0].r[0];
    }
    ck_assert_uint_ge(transfers[0] - transfers[1], BYTES / 4 / 70);
}
END_TEST

/* Returns the cycle in which the watchdog ends the run, or 0 if it has not in a field. */
static uint64_t watchdog_bites(const char *source)
{
    timed_load("%s\nidle: bra idle,nop", source);
    if (guest_run(timed_guest, 1) != ARIES_STOP_FAULT)
        return 0;
    ck_assert_ptr_nonnull(strstr(aries_fault_message(timed_guest->machine), "watchdog"));
    return aries_get_report(timed_guest->machine)->cycles;
}

/* V12 and A2, p. 287 */
START_TEST(the_watchdog_counts_bus_cycles_in_24_bits_or_29)
{
    static const char start[] = "%s device_write DEBUG,$20,1<<29|%d\n%s";
    uint64_t first = watchdog_bites(guest_text(start, "", 1000, ""));
    ck_assert_uint_eq(watchdog_bites(guest_text(start, "", 3000, "")), first + 2000);
    ck_assert_uint_gt(watchdog_bites(guest_text(start, "", 1000, "pause 500\n device_write DEBUG,$20,5<<29|1000")),
                      first + 500);
    ck_assert_uint_eq(watchdog_bites(guest_text(start, "", 1000, "device_write DEBUG,$20,0")), 0);
    ck_assert_uint_eq(watchdog_bites(guest_text(start, "", 1 << 24 | 1000, "")), first);
    timed_machine.chip = ARIES_CHIP_3;
    ck_assert_uint_eq(watchdog_bites(guest_text(start, "", 1 << 24 | 1000, "")), 0);
    ck_assert_double_eq_tol((double)watchdog_bites(guest_text(start, DOUBLE_SPEED, 1000, "")), (double)first, 3);
}
END_TEST

/* A1, pp. 9 and 40. MPE 1 alone sets its switch. */
START_TEST(each_mpe_of_an_aries_3_has_its_own_108_mhz_switch)
{
    static const char program[] = "fork\n cmp #1,id\n bra ne,turn,nop\n%sturn: { bra turn,nop\n add #1,r0 }";
    static const struct {
        aries_chip_model chip;
        int mhz;
        const char *change;
        uint32_t turns[2];
    } cases[] = {
        {ARIES_CHIP_2, 54, DOUBLE_SPEED, {1000, 1000}},
        {ARIES_CHIP_3, 54, DOUBLE_SPEED, {1000, 2000}},
        {ARIES_CHIP_3, 108, "", {2000, 2000}},
        {ARIES_CHIP_3, 108, "st_s #$100,mpectl\n", {2000, 1000}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        timed_machine.chip = cases[i].chip;
        timed_machine.mhz = cases[i].mhz;
        timed_load(program, cases[i].change);
        aries_report gained = timed_between(9000, 12000);
        for (int mpe = 0; mpe < ARIES_CORES; mpe++)
            ck_assert_uint_eq(gained.cores[mpe].r[0], cases[i].turns[mpe == 1]);
    }
}
END_TEST

/* A2 and A3, pp. 6-7, 191 and 243 */
START_TEST(buses_timers_and_video_keep_their_speed_at_108_mhz)
{
    static const struct {
        const char *before, *start, *name;
        unsigned bit;
        uint32_t crossing; /* of a request that the bit covers too */
    } waits[] = {
        {"command it,64*LONGS,SDRAM,BUFFER", "st_s #it,mdmacptr", "mdmactl", 0, 1},
        {"command it,64*LONGS,SYSTEM_RAM,BUFFER", "st_s #it,odmacptr", "odmactl", 0, 1},
        {"", "st_v v6,commxmit", "commctl", 15, 0},
    };
    for (int i = 0; i < COUNT(waits); i++) {
        timed_machine.mhz = 54;
        uint32_t slow = timed_watch(waits[i].before, waits[i].start, waits[i].name, waits[i].bit);
        timed_machine.mhz = 108;
        ck_assert_double_eq_tol(timed_watch(waits[i].before, waits[i].start, waits[i].name, waits[i].bit),
                                2 * (slow + waits[i].crossing), 1.5);
    }
    assert_period("device_write IO,TIMER,999", "TIMER_SOURCE", 5, 5000);
    ck_assert_double_eq_tol((double)timed_run("await_beam 7,1").cycles, 6 * NTSC_LINE, 4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("clock rules");
    timed_add(suite, TIMED_TESTS(a_frame_has_two_interrupts_and_3432_by_525_cycles_or_3456_by_625,
                                 the_video_interrupt_comes_at_its_line_and_cycle_counted_from_1,
                                 the_bios_wakes_a_program_just_after_the_last_line_of_the_picture,
                                 pixels_take_4_cycles_and_are_fetched_on_the_lines_of_the_picture,
                                 video_fetch_grows_with_taps_depth_and_the_width_of_the_source,
                                 the_prescaler_has_8_bits_and_a_timer_20_and_each_divides_by_one_more,
                                 a_timer_pulses_at_1_and_takes_a_new_value_only_at_0,
                                 timers_count_in_the_prescalers_cycles_whenever_they_were_started,
                                 the_bios_counts_microseconds_and_ticks_at_200_hz,
                                 the_bios_handlers_take_their_time_from_the_program,
                                 audio_takes_its_turns_on_the_main_bus, the_watchdog_counts_bus_cycles_in_24_bits_or_29,
                                 each_mpe_of_an_aries_3_has_its_own_108_mhz_switch,
                                 buses_timers_and_video_keep_their_speed_at_108_mhz));
    return suite;
}
