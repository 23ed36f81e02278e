/* Rules for interrupts. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

/* Source 1 is at level 1, and source 3 at level 2. */
#define LEVELS "st_s #one,intvec1\n st_s #two,intvec2\n st_s #2,inten1\n st_s #3,inten2sel\n"

enum { LEVEL_1 = 1 << 1, LEVEL_2 = 1 << 3, HW1 = 0x02, SW1 = 0x08, HW2 = 0x20, SW2 = 0x80, SET_UP_CYCLES = 4 };

/* P17, pp. 27 and 44 */
START_TEST(entry_finishes_one_packet_cancels_two_and_sets_the_mask)
{
    static const char program[] = LEVELS "{ st_s #%d,intsrc\n add #1,r0 }\nnext: add #2,r0\n add #4,r0\n halt\n"
                                         "one: two: ld_s rzi%d,r1\n ld_s intctl,r2";
    for (int level = 1; level <= 2; level++) {
        aries_core_report core = timed_core(program, level == 1 ? LEVEL_1 : LEVEL_2, level);
        ck_assert_uint_eq(core.r[0], 1);
        ck_assert_uint_eq(core.r[1], guest_symbol(timed_guest, "next"));
        ck_assert_uint_eq(core.r[2], level == 1 ? HW1 : HW2);
        ck_assert_uint_eq(core.stalls[ARIES_STALL_INTERRUPT], 2);
    }
}
END_TEST

/* P18, P19 and F25, p. 27. The handler is the halt. */
START_TEST(level_2_takes_three_cycles_and_up_to_five_behind_a_jump)
{
    static const char program[] = LEVELS "%s\n nop\n nop\non: times4 nop\none: two:";
    ck_assert_uint_eq(timed_cycles(program, "st_s #8,intsrc"), SET_UP_CYCLES + 3);
    ck_assert_uint_eq(timed_cycles(program, "{ st_s #8,intsrc\n bra eq,on }"), SET_UP_CYCLES + 3);
    ck_assert_uint_eq(timed_cycles(program, "{ st_s #8,intsrc\n bra on }"), SET_UP_CYCLES + 5);
    ck_assert_uint_eq(timed_cycles(program, "{ st_s #8,intsrc\n bra on,nop }"), SET_UP_CYCLES + 5);
    ck_assert_uint_eq(timed_cycles(program, "bra on\n st_s #8,intsrc"), SET_UP_CYCLES + 1 + 4);
    ck_assert_uint_eq(timed_cycles(program, "bra on\n nop\n st_s #8,intsrc"), SET_UP_CYCLES + 2 + 3);
}
END_TEST

/* P18, p. 27. A pulse is moved across the entry of level 1. It wins a tie, and waits in the first slot. */
START_TEST(the_entry_jump_holds_up_level_2_as_any_jump_does)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (int period = 24; period < 40; period++) {
        uint64_t cycles = timed_cycles(LEVELS "st_s #TIMER_SOURCE,inten2sel\n device_write IO,TIMER,%d\n times16 nop\n"
                                              "times4 nop\n times4 nop\n st_s #2,intsrc\none: times64 nop\ntwo:",
                                       period) -
                          (unsigned)period;
        least = cycles < least ? cycles : least;
        most = cycles > most ? cycles : most;
    }
    ck_assert_uint_eq(most - least, 1);
}
END_TEST

/* Each handler shifts its level into r0. */
static uint32_t order(int masks, int sources, const char *in_level_1)
{
    return timed_r0(LEVELS "st_s #%d,intctl\n st_s #%d,intsrc\n times4 nop\n halt\n"
                           "one: st_s #2,intclr\n%s\n asl #4,r0\n add #1,r0\n rti (rzi1),nop\n"
                           "two: st_s #8,intclr\n asl #4,r0\n add #2,r0\n rti (rzi2),nop",
                    masks, sources, in_level_1);
}

/* P20, pp. 26-27 and 46 */
START_TEST(level_2_comes_first_and_each_mask_blocks_its_levels)
{
    ck_assert_uint_eq(order(0, LEVEL_1 | LEVEL_2, ""), 0x21);
    ck_assert_uint_eq(order(0, LEVEL_1, "st_s #8,intsrc"), 0x21);
    ck_assert_uint_eq(order(HW2, LEVEL_1 | LEVEL_2, ""), 0);
    ck_assert_uint_eq(order(SW2, LEVEL_1 | LEVEL_2, ""), 1);
    ck_assert_uint_eq(order(HW1, LEVEL_1 | LEVEL_2, ""), 2);
    ck_assert_uint_eq(order(SW1, LEVEL_1 | LEVEL_2, ""), 2);
}
END_TEST

/* P21, p. 130. The source is never cleared, so the second entry comes as soon as it may. */
START_TEST(rti_runs_its_slots_then_unmasks_before_its_target)
{
    aries_core_report core =
        timed_core(LEVELS "st_s #8,intsrc\nnext: add #1,r2\n halt\n"
                          "one: two: cmp #0,r0\n bra ne,again,nop\n rti (rzi2)\n add #1,r0\n add #2,r0\n"
                          "again: ld_s rzi2,r1");
    ck_assert_uint_eq(core.r[0], 3);
    ck_assert_uint_eq(core.r[1], guest_symbol(timed_guest, "next"));
    ck_assert_uint_eq(core.r[2], 0);
}
END_TEST

/* P22, pp. 41-42 and 45 */
START_TEST(a_hardware_set_beats_a_clear_in_the_same_cycle)
{
    static const char clears[] =
        ".macro clear\n st_s r1,%s\n.mend\n mv_s #%s,r1\n%s\n times64 clear\n ld_s %s,r0\n halt\n"
        "taken: mv_s #1,r0";
    ck_assert_uint_eq(timed_r0(clears, "intclr", "1<<TIMER_SOURCE",
                               "st_s #taken,intvec2\n st_s #TIMER_SOURCE,inten2sel\n device_write IO,TIMER,40", "rc0"),
                      1);
    ck_assert_uint_eq(
        timed_r0(
            ".nowarnings\n st_s #$88,intctl\n st_s #1,excephalten\n mul r1,r2\n{ addm r3,r4\n st_s #32,excepclr }\n"
            "nop\n ld_s excepsrc,r0"),
        1 << 5);
}
END_TEST

/* P22, p. 45 */
START_TEST(a_source_latches_on_a_masked_core_and_on_a_halted_one)
{
    aries_core_report core = timed_core("st_s #$aa,intctl\n device_write IO,TIMER,10\n delay 10\n ld_s intsrc,r0\n"
                                        "read_register 2,intsrc,r1");
    ck_assert_uint_eq(core.r[0] >> 16 & 1, 1);
    ck_assert_uint_eq(core.r[1] >> 16 & 1, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("interrupt rules");
    timed_add(suite, TIMED_TESTS(entry_finishes_one_packet_cancels_two_and_sets_the_mask,
                                 level_2_takes_three_cycles_and_up_to_five_behind_a_jump,
                                 the_entry_jump_holds_up_level_2_as_any_jump_does,
                                 level_2_comes_first_and_each_mask_blocks_its_levels,
                                 rti_runs_its_slots_then_unmasks_before_its_target,
                                 a_hardware_set_beats_a_clear_in_the_same_cycle,
                                 a_source_latches_on_a_masked_core_and_on_a_halted_one));
    return suite;
}
