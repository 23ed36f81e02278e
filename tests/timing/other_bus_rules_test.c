/* Rules for the Other Bus, system RAM and the boot ROM. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

enum { ACTIVE_BIT = 0, PENDING_BIT = 4, PENDING = 1 << PENDING_BIT };

/* For how long a transfer is active and no longer pending, which for system RAM is as long as its controller is busy.
 */
static uint32_t active(const char *before, int words, const char *direction, const char *base)
{
    const char *setup = guest_text("command it,%d*LONGS%s,%s,BUFFER\n%s", words, direction, base, before);
    uint32_t pending = timed_watch(setup, "st_s #it,odmacptr", "odmactl", PENDING_BIT);
    return timed_watch(setup, "st_s #it,odmacptr", "odmactl", ACTIVE_BIT) - pending;
}

/* D19, D21, D22, F21 and F22, pp. 165 and 342-343 */
START_TEST(five_words_take_19_cycles_to_read_and_18_to_write_and_each_more_takes_2)
{
    ck_assert_uint_eq(active("", 5, "|READ", "SYSTEM_RAM"), 19);
    ck_assert_uint_eq(active("", 5, "", "SYSTEM_RAM"), 18);
    ck_assert_uint_eq(active("", 1, "|READ", "SYSTEM_RAM"), 9 + 2);
    ck_assert_uint_eq(active("", 255, "", "SYSTEM_RAM"), 8 + 2 * 255);
    ck_assert_uint_eq(active("", 9, "", "BUFFER+MPE_SPACE"), active("", 1, "", "BUFFER+MPE_SPACE") + 2 * 8);
}
END_TEST

/* D20, pp. 54 and 165 */
START_TEST(an_mpe_has_one_command_active_and_one_pending)
{
    aries_core_report core = timed_core("command it,64*LONGS,SYSTEM_RAM,BUFFER\n ld_s odmactl,r0\n st_s #it,odmacptr\n"
                                        "await_clear odmactl,PENDING\n ld_s odmactl,r1\n st_s #it,odmacptr\n"
                                        "delay 20\n ld_s odmactl,r2");
    ck_assert_uint_eq(core.r[0], 1 << 5);
    ck_assert_uint_eq(core.r[1], 1 << 5 | 1);
    ck_assert_uint_eq(core.r[2], 1 << 5 | PENDING | 2);
}
END_TEST

/* D20, pp. 54 and 166 */
START_TEST(priority_0_keeps_a_command_waiting)
{
    aries_core_report core = timed_core("command it,LONGS,SYSTEM_RAM,BUFFER\n st_s #0,odmactl\n st_s #it,odmacptr\n"
                                        "delay 100\n ld_s odmactl,r0\n st_s #PRIORITY,odmactl\n delay 20\n"
                                        "ld_s odmactl,r1");
    ck_assert_uint_eq(core.r[0], PENDING | 1);
    ck_assert_uint_eq(core.r[1], 1 << 5);
}
END_TEST

/* D20, pp. 165-166. MPE 0 has the bus when the others ask for it, and MPE 3 asks at priority 2. */
START_TEST(the_higher_priority_goes_next_but_breaks_into_nothing)
{
    aries_report report = timed_run("command it,64*LONGS,SYSTEM_RAM,BUFFER\n fork\n cmp #0,id\n bra eq,go,nop\n"
                                    "cmp #3,id\n bra ne,later,nop\n st_s #2*PRIORITY,odmactl\nlater: delay 5\n"
                                    "go: st_s #it,odmacptr\nturn: ld_s odmactl,r1\n add #1,r0\n ftst #31,r1\n"
                                    "bra ne,turn,nop");
    const aries_core_report *cores = report.cores;
    ck_assert(cores[0].r[0] + 10 < cores[3].r[0] && cores[3].r[0] + 10 < cores[1].r[0]);
    ck_assert_uint_lt(cores[3].r[0] + 10, cores[2].r[0]);
}
END_TEST

/* D23 to D25 and F23, pp. 338-348 */
START_TEST(no_row_stays_open_and_a_change_of_row_every_2_kb_costs_6_cycles)
{
    ck_assert_uint_eq(active("other_dma it", 5, "", "SYSTEM_RAM"), 18);
    ck_assert_uint_eq(active("", 5, "", "SYSTEM_RAM+512-8"), 18);
    ck_assert_uint_eq(active("", 5, "", "SYSTEM_RAM+1024-8"), 18);
    ck_assert_uint_eq(active("", 5, "", "SYSTEM_RAM+2048-20"), 18);
    ck_assert_uint_eq(active("", 5, "", "SYSTEM_RAM+2048-16"), 18 + 6);
}
END_TEST

/* D26 and F24, pp. 170 and 347-349. A read is moved across the first refresh, a cycle at a time. */
START_TEST(a_refresh_takes_3_cycles_and_waits_for_a_running_transfer)
{
    timed_assume("other_refresh_period = 500");
    uint32_t lost = 0;
    for (int start = 460; start < 505; start++) {
        uint32_t more = active(guest_text("pause %d", start), 5, "|READ", "SYSTEM_RAM") - 19;
        ck_assert_uint_le(more, 3);
        lost += more;
    }
    ck_assert_uint_eq(lost, 3 + 2 + 1);
}
END_TEST

/* D26. With the shortest command, the next transfer is ready before the gap of 1 and the refresh are over. */
START_TEST(a_refresh_goes_before_a_waiting_transfer)
{
    static const char two[] = "command it,255*LONGS,SYSTEM_RAM,BUFFER\n st_s #it,odmacptr\n"
                              "await_clear odmactl,PENDING\n other_dma it";
    timed_assume("other_command = 3\n other_refresh_period = 1688");
    uint64_t without = timed_run(two).buses[ARIES_BUS_OTHER].busy;
    timed_assume("other_command = 3\n other_refresh_period = 500");
    ck_assert_uint_eq(timed_run(two).buses[ARIES_BUS_OTHER].busy, without + (1 + 3) - 3);
}
END_TEST

/* D28, pp. 179, 244 and 358-361 */
START_TEST(the_rom_gives_a_byte_in_2_to_21_cycles)
{
    uint32_t byte = (active("", 3, "|READ", "$f0000000") - active("", 1, "|READ", "$f0000000")) / 8;
    ck_assert_uint_eq(byte, timed_parameter("rom_byte"));
    ck_assert(byte >= 2 && byte <= 15 + 3 * 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Other Bus rules");
    timed_add(suite, TIMED_TESTS(a_refresh_takes_3_cycles_and_waits_for_a_running_transfer,
                                 a_refresh_goes_before_a_waiting_transfer));
    timed_add_at_each_end(suite,
                          TIMED_TESTS(five_words_take_19_cycles_to_read_and_18_to_write_and_each_more_takes_2,
                                      an_mpe_has_one_command_active_and_one_pending, priority_0_keeps_a_command_waiting,
                                      the_higher_priority_goes_next_but_breaks_into_nothing,
                                      no_row_stays_open_and_a_change_of_row_every_2_kb_costs_6_cycles,
                                      the_rom_gives_a_byte_in_2_to_21_cycles));
    return suite;
}
