/* Four cores keep each bus full, which shows its peak and how it is shared. */
#include "tests/support/timed.h"

enum { LINE_CYCLES = 3432, FIRST = 22 * LINE_CYCLES, CYCLES = 30 * LINE_CYCLES };

#define MAIN_FLOOD "command it,64*LONGS%s,SDRAM,BUFFER\n%s\n fork\n%s\n flood it,mdmactl,mdmacptr"
#define OTHER_FLOOD "command it,64*LONGS%s,SYSTEM_RAM,BUFFER\n fork\n%s\n flood it,odmactl,odmacptr"
#define ALL_AT_1 "st_s #PRIORITY,mdmactl"

static const char *const directions[] = {"", "|READ"};

/* Each core counts its transfers in r0. */
static aries_report flood(void)
{
    return timed_between(FIRST, FIRST + CYCLES);
}

static double megabytes_a_second(const aries_report *report, aries_bus bus)
{
    return (double)report->buses[bus].bytes * ARIES_BUS_HZ / (double)report->cycles / 1e6;
}

static uint32_t transfers(const aries_report *report)
{
    return report->cores[0].r[0] + report->cores[1].r[0] + report->cores[2].r[0] + report->cores[3].r[0];
}

static void assert_share(const aries_report *report, int mpe, double share)
{
    ck_assert_double_eq_tol(report->cores[mpe].r[0], transfers(report) * share, 2);
}

static void assert_equal_shares_of(const aries_report *report, aries_bus bus, double least, double peak)
{
    ck_assert_double_le(megabytes_a_second(report, bus), peak);
    ck_assert_double_ge(megabytes_a_second(report, bus), least);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        assert_share(report, mpe, 0.25);
}

/* D1, D8 and F29 */
START_TEST(the_main_bus_gives_equal_shares_of_under_216_mb_a_second)
{
    for (int i = 0; i < COUNT(directions); i++) {
        timed_load(MAIN_FLOOD, directions[i], "", ALL_AT_1);
        aries_report report = flood();
        assert_equal_shares_of(&report, ARIES_BUS_MAIN, 160, 216);
    }
}
END_TEST

/* F29. With no overhead but refresh, a single row comes within 1% of the peak. */
START_TEST(the_main_bus_nears_its_peak_at_the_fast_end)
{
    timed_assume("main_start = 0\n main_done = 0\n main_bank_miss = 0\n refresh = 4\n refresh_period = 1688");
    timed_load(MAIN_FLOOD, "", "", ALL_AT_1);
    aries_report report = flood();
    assert_equal_shares_of(&report, ARIES_BUS_MAIN, 216 * 0.99, 216);
}
END_TEST

/* D19, D20 and F30 */
START_TEST(the_other_bus_gives_equal_shares_of_under_108_mb_a_second)
{
    for (int i = 0; i < COUNT(directions); i++) {
        timed_load(OTHER_FLOOD, directions[i], "");
        aries_report report = flood();
        assert_equal_shares_of(&report, ARIES_BUS_OTHER, 90, 108);
    }
}
END_TEST

/* B1, B2 and F26 */
START_TEST(the_comm_bus_gives_equal_shares_of_172_8_mb_a_second)
{
    timed_load("fork\n st_s #RETRY|IO,commctl\n mv_s #1<<31,r24\n mv_s #0,r25\n"
               "again: send\n{ bra again,nop\n add #1,r0 }");
    aries_report report = flood();
    assert_equal_shares_of(&report, ARIES_BUS_COMM, 172.79, 172.81);
    ck_assert_uint_eq(report.buses[ARIES_BUS_COMM].bytes / 16, CYCLES / 5);
}
END_TEST

/* D8, p. 147 of the Architecture manual. MPE 0 is at priority 3, MPE 1 at 2, and the others at 1. */
START_TEST(each_ring_gives_a_slot_a_turn_to_the_one_below_if_its_gateway_is_open)
{
    static const char rings[] = "sub id,#3,r1\n bra ne,set,nop\n mv_s #1,r1\nset: asl #5,r1\n st_s r1,mdmactl";
    timed_assume("main_gateways = 1");
    timed_load(MAIN_FLOOD, "", "", rings);
    aries_report report = flood();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        assert_share(&report, mpe, mpe == 0 ? 0.5 : mpe == 1 ? 0.25 : 0.125);
    timed_assume("main_gateways = 0");
    timed_load(MAIN_FLOOD, "", "", rings);
    report = flood();
    ck_assert_uint_gt(transfers(&report), 1000);
    assert_share(&report, 0, 1);
}
END_TEST

/* D20 */
START_TEST(priority_2_on_the_other_bus_shuts_out_priority_1)
{
    timed_load(OTHER_FLOOD, "", "lsr #1,id,r1\n add #1,r1\n asl #5,r1\n st_s r1,odmactl");
    aries_report report = flood();
    ck_assert_uint_gt(transfers(&report), 500);
    assert_share(&report, 2, 0.5);
    assert_share(&report, 3, 0.5);
}
END_TEST

/* D6, V6 and V7. Video loses nothing to the cores, so each tap takes its 360 words a line from them. */
START_TEST(each_tap_of_the_display_slows_the_cores)
{
    static const char *const displays[] = {"", "display 720,16,1,0", "display 720,16,4,0"};
    static const unsigned taps[] = {0, 1, 4};
    double alone = 0;
    for (int i = 0; i < COUNT(displays); i++) {
        /* The display's set-up is too long for `fork` to copy, so it comes last. */
        timed_load("command it,64*LONGS,SDRAM,BUFFER\n jsr show,nop\n fork\n flood it,mdmactl,mdmacptr\n"
                   "show:%s\n rts nop",
                   displays[i]);
        aries_report report = flood();
        assert_equal_shares_of(&report, ARIES_BUS_MAIN, 150, 216);
        double cores_words = 64.0 * transfers(&report);
        alone = taps[i] ? alone : cores_words;
        ck_assert_double_eq_tol((double)report.buses[ARIES_BUS_MAIN].bytes / 4 - cores_words, 30 * 360 * taps[i], 200);
        ck_assert_double_le(cores_words, alone * (1 - 360.0 * taps[i] / LINE_CYCLES) + 2 * 64);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("floods");
    timed_add(suite, TIMED_TESTS(the_main_bus_nears_its_peak_at_the_fast_end));
    timed_add_at_each_end(suite, TIMED_TESTS(the_main_bus_gives_equal_shares_of_under_216_mb_a_second,
                                             the_other_bus_gives_equal_shares_of_under_108_mb_a_second,
                                             the_comm_bus_gives_equal_shares_of_172_8_mb_a_second,
                                             each_ring_gives_a_slot_a_turn_to_the_one_below_if_its_gateway_is_open,
                                             priority_2_on_the_other_bus_shuts_out_priority_1,
                                             each_tap_of_the_display_slows_the_cores));
    return suite;
}
