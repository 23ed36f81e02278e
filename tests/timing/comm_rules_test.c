/* Rules for the Comm Bus. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

/* A packet that the IO controller always takes: it sets the prescaler to 0. */
#define TO_A_DEVICE "st_s #RETRY|IO,commctl\n mv_s #1<<31,r24\n mv_s #0,r25\n"
#define RECEIVED 0x80000000U

enum { SENDING_BIT = 15, SENDING = 1 << SENDING_BIT, FAILED = 1 << 14 };

/* From the cycle of the store to the first in which the transmit buffer is empty. */
static uint32_t send_cycles(const char *before)
{
    return 1 + timed_watch(before, "st_v v6,commxmit", "commctl", SENDING_BIT);
}

/* B3, p. 162 */
START_TEST(a_packet_on_an_idle_bus_takes_7_cycles)
{
    ck_assert_uint_eq(send_cycles(""), 7);
    ck_assert_uint_eq(send_cycles(TO_A_DEVICE), 7);
}
END_TEST

/* B1, B2 and F27, pp. 162-163. All four send in the same cycle. */
START_TEST(each_competing_sender_adds_5_cycles)
{
    aries_report report = timed_run("fork\n" TO_A_DEVICE "set_watch SENDING,20\n st_v v6,commxmit\n watch commctl");
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) /* MPE 0 was the last to have the bus */
        ck_assert_uint_eq(1 + report.cores[mpe].r[0] / SENDING, 7 + 5 * ((mpe + 3) % ARIES_CORES));
}
END_TEST

/* B4, pp. 162-163 */
START_TEST(a_full_or_disabled_receiver_costs_2_cycles_and_fails_the_send)
{
    static const char *const refusals[] = {"send", "st_s #DISABLE,commctl"};
    for (int i = 0; i < COUNT(refusals); i++) {
        ck_assert_uint_eq(send_cycles(refusals[i]), 2 + 2);
        uint64_t before = timed_run("%s", refusals[i]).buses[ARIES_BUS_COMM].busy;
        aries_report report = timed_run("%s\n send\n ld_s commctl,r0", refusals[i]);
        ck_assert_uint_eq(report.buses[ARIES_BUS_COMM].busy, before + 2);
        ck_assert_uint_eq(report.cores[0].r[0] & (SENDING | FAILED), FAILED);
    }
}
END_TEST

/* B4, p. 163 */
START_TEST(with_retry_a_refused_packet_is_offered_until_it_is_taken)
{
    aries_core_report core = timed_core("st_s #RETRY,commctl\n send\n mv_s #7,r27\n st_v v6,commxmit\n delay 30\n"
                                        "ld_s commctl,r0\n ld_v commrecv,v1\n delay 5\n ld_s commctl,r1\n"
                                        "ld_v commrecv,v1");
    ck_assert_uint_eq(core.r[0] & (SENDING | FAILED), SENDING);
    ck_assert_uint_eq(core.r[1] & (SENDING | FAILED), 0);
    ck_assert_uint_eq(core.r[7], 7);
}
END_TEST

/* The first cycle after a send to itself in which `load` gives an MPE something in r3. */
static int first_to_find(const char *load)
{
    int cycle = 1;
    while (cycle < 20 && !timed_core("mv_s #7,r27\n st_v v6,commxmit\n nops %d\n%s", cycle - 1, load).r[3])
        cycle++;
    return cycle;
}

/* B5, E5 and F28, pp. 378, 382 and 386 */
START_TEST(receive_full_rises_3_cycles_before_the_packet_is_whole)
{
    ck_assert_int_eq(first_to_find("ld_s commctl,r3\n nop\n lsr #31,r3"), 4);
    ck_assert_int_eq(first_to_find("ld_v commrecv,v0"), 4 + 3);
}
END_TEST

/* B6, p. 56 */
START_TEST(only_the_last_long_sends_a_packet_or_frees_the_buffer)
{
    for (int last = 0; last < 4; last++) {
        ck_assert_uint_eq(timed_r0("st_s r1,commxmit%d\n delay 5\n ld_s commctl,r0", last), last == 3 ? RECEIVED : 0);
        ck_assert_uint_eq(timed_r0("send\n ld_s commrecv%d,r1\n ld_s commctl,r0", last), last == 3 ? 0 : RECEIVED);
    }
}
END_TEST

/* B7, p. 164. MPE 0 holds the lock for about 300 cycles, and MPE 1 counts how long its own packet waits. */
START_TEST(the_lock_keeps_the_bus_for_one_mpe)
{
    static const char program[] = "fork\n" TO_A_DEVICE "cmp #1,id\n bra gt,out,nop\n bra eq,second,nop\n"
                                  "st_s #%s|IO,commctl\n send\n delay 100\n st_s #0,commctl\n bra out,nop\n"
                                  "second: delay 10\n set_watch SENDING,200\n st_v v6,commxmit\n watch commctl\nout:";
    ck_assert_uint_eq(1 + timed_run(program, "0").cores[1].r[0] / SENDING, 7);
    uint32_t locked_out = timed_run(program, "LOCK").cores[1].r[0] / SENDING;
    ck_assert(locked_out > 250 && locked_out < 320);
}
END_TEST

/* B8, p. 164. The answer cannot be sent while the MPE's receiver is disabled. */
START_TEST(a_device_refuses_packets_until_it_has_answered_a_read)
{
    aries_core_report core = timed_core("st_s #DISABLE|IO,commctl\n send\n delay 20\n mv_s #1<<31,r24\n send\n"
                                        "ld_s commctl,r0\n st_s #IO,commctl\n await_set commctl,RECEIVED\n send\n"
                                        "ld_s commctl,r1");
    ck_assert_uint_eq(core.r[0] & FAILED, FAILED);
    ck_assert_uint_eq(core.r[1] & FAILED, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Comm Bus rules");
    timed_add_at_each_end(
        suite, TIMED_TESTS(a_packet_on_an_idle_bus_takes_7_cycles, each_competing_sender_adds_5_cycles,
                           a_full_or_disabled_receiver_costs_2_cycles_and_fails_the_send,
                           with_retry_a_refused_packet_is_offered_until_it_is_taken,
                           receive_full_rises_3_cycles_before_the_packet_is_whole,
                           only_the_last_long_sends_a_packet_or_frees_the_buffer, the_lock_keeps_the_bus_for_one_mpe,
                           a_device_refuses_packets_until_it_has_answered_a_read));
    return suite;
}
