/* Rules for the Main Bus and its SDRAM. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

/* A bitmap of 32-bit pixels, 64 wide. */
#define BITMAP "PIXELS|8<<16|4<<4"

enum { ACTIVE_BIT = 0, PENDING_BIT = 4, DONE_SOURCE = 6, LINE_CYCLES = 3432 };

/* For how long the command named `it` is active. */
static uint32_t active(const char *before)
{
    return timed_watch(before, "st_s #it,mdmacptr", "mdmactl", ACTIVE_BIT);
}

static uint32_t pending(const char *before)
{
    return timed_watch(before, "st_s #it,mdmacptr", "mdmactl", PENDING_BIT);
}

static uint32_t active_linear(int words, int address)
{
    return active(guest_text("command it,%d*LONGS|READ,SDRAM+%d,BUFFER", words, address));
}

/* D1 and D14, pp. 6, 146 and 355 */
START_TEST(sdram_moves_a_long_a_cycle_in_bursts_of_two)
{
    ck_assert_uint_eq(active_linear(128, 0), active_linear(2, 0) + 126);
    ck_assert_uint_eq(active_linear(1, 0), active_linear(2, 0));
    ck_assert_uint_eq(active_linear(3, 0), active_linear(2, 0) + 2);
}
END_TEST

/* D2, pp. 148 and 157-158 */
START_TEST(a_command_is_copied_as_pending_clears_and_its_data_is_whole_as_active_does)
{
    static const char program[] = ".segment sdram\n.ds.s 63\n.dc.s 7\n command it,64*LONGS|READ,SDRAM,BUFFER\n"
                                  "st_s #it,mdmacptr\n%s\n st_s r9,it\n ld_s mdmactl,r1\n ld_s BUFFER+252,r2\n"
                                  "await_clear mdmactl,PENDING|ACTIVE\n ld_s BUFFER+252,r0";
    aries_core_report core = timed_core(program, "");
    ck_assert_uint_eq(core.r[1] & 31, 1 << PENDING_BIT | 1 << ACTIVE_BIT);
    ck_assert_uint_eq(core.r[0], 0);
    timed_assume("dma_ram_stall = 0");
    core = timed_core(program, "await_clear mdmactl,PENDING");
    ck_assert_uint_eq(core.r[1] & 31, 1 << ACTIVE_BIT);
    ck_assert_uint_eq(core.r[2], 0);
    ck_assert_uint_eq(core.r[0], 7);
}
END_TEST

/* D2, as the SDK's M3DL and MGL rely on it */
START_TEST(a_wait_on_the_active_level_alone_does_not_fall_through)
{
    ck_assert_uint_eq(timed_r0(".segment sdram\n.ds.s 63\n.dc.s 7\n command it,64*LONGS|READ,SDRAM,BUFFER\n"
                               "st_s #it,mdmacptr\n await_clear mdmactl,ACTIVE\n ld_s BUFFER+252,r0"),
                      7);
}
END_TEST

/* D3, pp. 55 and 157 */
START_TEST(six_or_seven_commands_are_accepted_and_one_more_is_pending)
{
    uint32_t status = timed_r0(".macro one\n command `c,BATCH|255*LONGS|DIRECT,SDRAM,0\n.mend\n"
                               "command it,BATCH|255*LONGS|DIRECT,SDRAM,0\n times16 one\n command last,0,SDRAM,BUFFER\n"
                               "st_s #it,mdmacptr\n delay 30\n ld_s mdmactl,r0");
    ck_assert(status & 1 << PENDING_BIT);
    uint32_t accepted = (status & 15) - 1;
    ck_assert(accepted == 6 || accepted == 7);
    ck_assert_uint_eq(accepted, timed_parameter("main_queue"));
}
END_TEST

/* D4, pp. 55 and 157 */
START_TEST(a_pointer_written_while_one_is_pending_is_an_error)
{
    static const char program[] = "command it,LONGS,SDRAM,BUFFER\n st_s #1,excephalten\n st_s #$88,intctl\n"
                                  "st_s #it,mdmacptr\n%s\n st_s #it,mdmacptr\n delay 30\n ld_s excepsrc,r0\n"
                                  "ld_s mdmactl,r1";
    ck_assert_uint_eq(timed_r0(program, "await_clear mdmactl,PENDING"), 0);
    ck_assert_uint_eq(timed_r0(program, ""), 1 << 9);
    ck_assert(guest_core(timed_guest, 0)->r[1] & 1 << 14);
}
END_TEST

/* A chain of `strips` of four pixels, all in one place, with PLAST four words before its end if `is_flagged`. */
static const char *chain(int strips, bool is_flagged)
{
    return guest_text(".macro strips n\n.if n\n.dc.s 4<<16|1<<14|(n==5)*%d<<31|(n==1)<<30\n strips n-1\n.endif\n.mend\n"
                      "pixel_command it," BITMAP "|CHAIN|DIRECT,SDRAM,4<<16,1<<16,0\n.segment local_ram\n strips %d\n"
                      ".text",
                      is_flagged, strips - 1);
}

/* D5, pp. 149-150 */
START_TEST(each_long_of_a_command_takes_a_cycle)
{
    uint32_t linear = pending("command it,LONGS,SDRAM,BUFFER");
    ck_assert_uint_eq(linear + 1, timed_parameter("dma_request") + 3);
    ck_assert_uint_eq(pending("pixel_command it," BITMAP ",SDRAM,1<<16,1<<16,BUFFER"), linear + 2);
    ck_assert_uint_eq(active(chain(9, false)), active(chain(8, false)) + 4 + 1);
}
END_TEST

/* A fill of some rows of 64 pixels. */
static const char *fill(const char *before, int rows)
{
    return guest_text("pixel_command it," BITMAP "|DIRECT,SDRAM,64<<16,%d<<16,0\n%s", rows, before);
}

/* D6 and D16, p. 146. Refreshes fall due every 844 cycles, and are put off while there is work. */
START_TEST(refresh_waits_for_an_idle_bus_until_it_is_urgent)
{
    timed_assume("main_row_miss = 2\n main_bank_miss = 2");
    uint32_t undisturbed = active(fill("", 10));
    ck_assert_uint_eq(active(fill("delay 200", 10)), undisturbed);

    timed_load("idle: bra idle,nop");
    ck_assert_uint_eq(timed_between(100, 100 + 844 * 100).buses[ARIES_BUS_MAIN].busy, 100 * timed_parameter("refresh"));

    static const char flood[] = "command it,128*LONGS|DIRECT,SDRAM,0\n flood it,mdmactl,mdmacptr";
    uint64_t words[2];
    for (int i = 0; i < 2; i++) {
        timed_assume("refresh = %d", 4 + 6 * i);
        timed_load(flood);
        words[i] = timed_between(10000, 10000 + 844 * 100).buses[ARIES_BUS_MAIN].bytes / 4;
    }
    ck_assert_uint_le(words[0] - words[1], 6 * 100);
    ck_assert_uint_ge(words[0] - words[1], 6 * 95);
}
END_TEST

/* What video adds to a fill that starts 100 cycles before the first line on the screen. */
static uint32_t delay_by_video(const char *display, int rows)
{
    return active(fill(guest_text("%s\n await_beam 20,%d", display, LINE_CYCLES - 100), rows)) -
           active(fill(guest_text("await_beam 20,%d", LINE_CYCLES - 100), rows));
}

/* D6, D7 and V5, pp. 146, 183, 189-190 and 211. The FIFO lasts about 840 cycles here, and 230 with the overlay. */
START_TEST(video_waits_for_commands_until_its_fifo_runs_low)
{
    ck_assert_uint_eq(delay_by_video("display 720,16,1,0", 10), 0);
    ck_assert_uint_gt(delay_by_video("display 720,16,1,0", 16), 0);
    ck_assert_uint_eq(delay_by_video("display 720,16,1,1", 4), 0);
    ck_assert_uint_gt(delay_by_video("display 720,16,1,1", 6), 0);
    timed_assume("video_urgent_level = 12");
    ck_assert_uint_gt(delay_by_video("display 720,16,1,0", 10), 0);
    timed_assume("video_splits = 0");
    ck_assert_uint_eq(delay_by_video("display 720,16,1,0", 16), 0);
}
END_TEST

/* D8, p. 147 */
START_TEST(slots_that_nobody_wants_take_no_time)
{
    static const char program[] = "command it,LONGS,SDRAM,BUFFER\n st_s #%d*PRIORITY,mdmactl";
    uint32_t first = pending(guest_text(program, 3));
    for (timed_machine.mpe = 0; timed_machine.mpe < ARIES_CORES; timed_machine.mpe++)
        ck_assert_uint_eq(pending(guest_text(program, 1)), first);
}
END_TEST

/* MPE 0 starts `it`, and MPE 1 a little later reads the word at SDRAM. Returns what MPE 1 got. */
static uint32_t seen_by_another(const char *commands)
{
    return timed_run("%s\n command look,LONGS|READ,SDRAM,BUFFER\n fork\n cmp #1,id\n bra gt,out,nop\n"
                     "bra eq,second,nop\n main_dma it\n bra out,nop\n"
                     "second: delay 3\n main_dma look\n ld_s BUFFER,r0\nout:",
                     commands)
        .cores[1]
        .r[0];
}

/* D8 and D9, pp. 147 and 155-156 */
START_TEST(another_mpe_gets_in_between_the_commands_of_a_batch_but_not_into_a_command_or_a_chain)
{
    ck_assert_uint_eq(seen_by_another(".macro one\n command `c,BATCH|64*LONGS|DIRECT,SDRAM,1\n.mend\n"
                                      "command it,BATCH|LONGS|DIRECT,SDRAM,1\n times4 one\n times4 one\n"
                                      "command last,LONGS|DIRECT,SDRAM,2"),
                      1);
    ck_assert_uint_eq(seen_by_another("pixel_command it," BITMAP "|1<<9|DIRECT,SDRAM,64<<16,8<<16,2"), 2);
    ck_assert_uint_eq(seen_by_another("pixel_command it," BITMAP "|CHAIN|DIRECT,SDRAM,64<<16,1<<16|3,2\n"
                                      ".segment local_ram\n.dc.s 64<<16|2<<14,64<<16|2<<14,1<<30|64<<16|2<<14\n.text"),
                      2);
}
END_TEST

/* D9, p. 155 */
START_TEST(a_chain_is_faster_if_its_end_is_flagged_early)
{
    ck_assert_uint_lt(active(chain(8, true)), active(chain(8, false)));
}
END_TEST

/* The cycles for which the bus is held by a long transfer, and a short one that is started during it. */
static uint64_t busy_with_two(const char *direction)
{
    return timed_run("command it,64*LONGS%s,SDRAM,BUFFER\n command next,2*LONGS%s,SDRAM,BUFFER\n main_dma next\n"
                     "st_s #it,mdmacptr\n delay 10\n main_dma next",
                     direction, direction)
        .buses[ARIES_BUS_MAIN]
        .busy;
}

/* D10, p. 148 */
START_TEST(a_command_overlaps_write_data_and_video_overlaps_data_between_mpes)
{
    timed_assume("main_turnaround = 0");
    ck_assert_uint_eq(busy_with_two("|READ"), busy_with_two("") + 3);

    static const char copy[] = "command it,255*LONGS,%s,BUFFER\n%s\n flood it,mdmactl,mdmacptr";
    uint32_t copies[2][2];
    for (int i = 0; i < 4; i++) {
        timed_load(copy, i / 2 ? "SDRAM" : "BUFFER+MPE_SPACE", i % 2 ? "display 720,16,4,0" : "");
        copies[i / 2][i % 2] = timed_between(21 * LINE_CYCLES, 41 * LINE_CYCLES).cores[0].r[0];
    }
    ck_assert_uint_ge(copies[0][1], copies[0][0] * 97 / 100);
    ck_assert_uint_le(copies[1][1], copies[1][0] * 60 / 100);
}
END_TEST

/* D11, p. 158 */
START_TEST(sdram_sees_commands_in_their_order)
{
    aries_core_report core = timed_core("command it,BATCH|64*LONGS|DIRECT,SDRAM,1\n"
                                        "command b,BATCH|LONGS|READ,SDRAM+252,BUFFER\n"
                                        "command c,BATCH|LONGS|DIRECT,SDRAM+252,2\n"
                                        "command d,LONGS|READ,SDRAM+252,BUFFER+4\n"
                                        "main_dma it\n ld_s BUFFER,r0\n ld_s BUFFER+4,r1");
    ck_assert_uint_eq(core.r[0], 1);
    ck_assert_uint_eq(core.r[1], 2);
}
END_TEST

/* D12, pp. 157-158 */
START_TEST(done_is_a_pulse_or_follows_counters_that_go_to_29)
{
    static const char program[] = "command it,BATCH|LONGS,SDRAM,BUFFER\n command last,LONGS|READ,SDRAM,BUFFER\n"
                                  "st_s #%d,mdmactl\n st_s #%d-1,rc0\nagain: main_dma it\n"
                                  "{ bra c0ne,again,nop\n dec rc0 }\n ld_s intsrc,r1\n st_s #1<<6,intclr\n nop\n"
                                  "ld_s intsrc,r2\n ld_s mdmactl,r0";
    for (unsigned counting = 0; counting < 2; counting++) {
        aries_core_report core = timed_core(program, counting << 9 | 1 << 5, 29);
        ck_assert_uint_eq(core.r[0] >> 16, 29);
        ck_assert_uint_eq(core.r[1] >> DONE_SOURCE & 1, 1);
        ck_assert_uint_eq(core.r[2] >> DONE_SOURCE & 1, counting);
    }
    ck_assert_uint_eq(timed_r0(program, 1 << 5, 30) >> 16, 0xfe);
}
END_TEST

/* D13, pp. 147-152 */
START_TEST(long_transfers_work_up_to_a_whole_screen)
{
    static const int lengths[] = {64, 65, 127, 128, 255};
    for (int i = 0; i < COUNT(lengths); i++) {
        timed_run("command it,%d*LONGS|DIRECT,SDRAM,7\n main_dma it", lengths[i]);
        ck_assert_uint_eq(guest_word(timed_guest, 0, 0x40000000U + 4U * (unsigned)lengths[i] - 4), 7);
        ck_assert_uint_eq(guest_word(timed_guest, 0, 0x40000000U + 4U * (unsigned)lengths[i]), 0);
    }
    aries_report screen = timed_run("pixel_command it,PIXELS|45<<16|4<<4|DIRECT,SDRAM,360<<16,240<<16,7\n main_dma it");
    ck_assert_uint_eq(screen.buses[ARIES_BUS_MAIN].bytes, 360 * 240 * 4);
    ck_assert_uint_ge(screen.cycles, 360 * 240);
}
END_TEST

static uint32_t active_after(int first, int second)
{
    return active(guest_text("command a,LONGS|READ,SDRAM+%d,BUFFER\n command it,LONGS|READ,SDRAM+%d,BUFFER\n"
                             "main_dma a",
                             first, second));
}

/* D14 to D16, pp. 10, 348 and 355 */
START_TEST(rows_are_512_bytes_in_four_banks_and_stay_open)
{
    timed_assume("main_bank_miss = 1\n main_row_miss = 5");
    uint32_t open = active_after(0, 0);
    ck_assert_uint_eq(active_after(0, 508), open);
    for (int bank = 1; bank < 4; bank++)
        ck_assert_uint_eq(active_after(0, bank * 512), open + 1);
    ck_assert_uint_eq(active_after(0, 4 * 512), open + 5);
    ck_assert_uint_eq(active_linear(4, 504), active_linear(4, 496) + 1);
}
END_TEST

/* D18, p. 153 */
START_TEST(a_z_comparison_costs_a_read)
{
    static const char write[] = "pixel_command it,PIXELS|8<<16|5<<4|%d<<1,SDRAM,32<<16,1<<16,BUFFER";
    ck_assert_uint_ge(active(guest_text(write, 1)), active(guest_text(write, 0)) + 32 / 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Main Bus rules");
    timed_add(suite, TIMED_TESTS(refresh_waits_for_an_idle_bus_until_it_is_urgent,
                                 video_waits_for_commands_until_its_fifo_runs_low));
    timed_add_at_each_end(
        suite, TIMED_TESTS(sdram_moves_a_long_a_cycle_in_bursts_of_two,
                           a_command_is_copied_as_pending_clears_and_its_data_is_whole_as_active_does,
                           a_wait_on_the_active_level_alone_does_not_fall_through,
                           six_or_seven_commands_are_accepted_and_one_more_is_pending,
                           a_pointer_written_while_one_is_pending_is_an_error, each_long_of_a_command_takes_a_cycle,
                           slots_that_nobody_wants_take_no_time,
                           another_mpe_gets_in_between_the_commands_of_a_batch_but_not_into_a_command_or_a_chain,
                           a_chain_is_faster_if_its_end_is_flagged_early,
                           a_command_overlaps_write_data_and_video_overlaps_data_between_mpes,
                           sdram_sees_commands_in_their_order, done_is_a_pulse_or_follows_counters_that_go_to_29,
                           long_transfers_work_up_to_a_whole_screen, rows_are_512_bytes_in_four_banks_and_stay_open,
                           a_z_comparison_costs_a_read));
    return suite;
}
