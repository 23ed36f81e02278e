/* The BIOS's interrupts, and the calls that tell or wait for the time. */
#include "tests/bios/caller.h"

/* vidVint is line 264, and the counters start at 1. */
enum { FIRST_BLANKING = 263 * 3432, TICK_CYCLES = 5 * CYCLES_A_MILLISECOND, LATENCY = 3000 };

#define COUNTER "routine: count calls\n rts nop\n.align.s\n calls: .dc.s 0\n"

static void assert_ended_just_after(uint64_t cycle)
{
    ck_assert_uint_ge(aries_get_report(subject->machine)->cycles, cycle);
    ck_assert_uint_lt(aries_get_report(subject->machine)->cycles, cycle + LATENCY);
}

START_TEST(vid_sync_counts_vertical_blankings_and_only_waits)
{
    const uint32_t *r = caller_run("call2 _IntSetVectorX,31,routine\n call1 _VidSync,-1\n keep r12\n"
                                   "call1 _VidSync,3\n keep r13\n call1 _VidSync,-1\n keep r14",
                                   COUNTER);
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], 3);
    ck_assert_uint_eq(r[14], 3);
    ck_assert_uint_eq(caller_word("calls", 0), 3);
    assert_ended_just_after(FIRST_BLANKING + 2 * FIELD_CYCLES);
    ck_assert_uint_lt(guest_core(subject, 3)->working, 10000);
}

START_TEST(vid_sync_0_waits_only_for_a_change_to_the_display)
{
    const uint32_t *r = caller_run("call1 _VidSync,0\n keep r12\n call5 _VidSetup,SDRAM,$002dc040,360,240,0\n"
                                   "call1 _VidSync,0\n keep r13\n call1 _VidSync,0\n keep r14",
                                   "");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], 1);
    ck_assert_uint_eq(r[14], 1);
}

START_TEST(timer_0_ticks_at_200_hz_in_cached_code_on_mpe_3)
{
    caller_run("call2 _IntSetVectorX,29,routine\n poll: peek calls,r0\n cmp #4,r0\n bra ne,poll,nop", COUNTER);
    assert_ended_just_after(4 * TICK_CYCLES - 100);
    ck_assert_uint_gt(guest_core(subject, 3)->stalls[ARIES_STALL_INTERRUPT], 0);
    ck_assert_uint_gt(guest_core(subject, 3)->working, 4 * 50);
}

static const struct {
    int milliseconds, ticks;
} sleeps[] = {{-1, 0}, {0, 0}, {1, 1}, {5, 2}, {12, 3}};

START_TEST(sleep_ends_at_the_first_tick_after_its_time)
{
    caller_run(guest_text("call1 _TimeToSleep,%d", sleeps[_i].milliseconds), "");
    assert_ended_just_after((uint64_t)sleeps[_i].ticks * (TICK_CYCLES - 30));
}

START_TEST(elapsed_time_is_given_three_ways)
{
    const uint32_t *r =
        caller_run("call1 _TimeToSleep,8\n call2 _TimeElapsed,time,time + 4\n keep r12", "time: .dc.s -1,-1");
    ck_assert_uint_eq(r[12], 10);
    ck_assert_uint_eq(caller_word("time", 0), 0);
    ck_assert_uint_ge(caller_word("time", 1), 10000);
    ck_assert_uint_lt(caller_word("time", 1), 10000 + LATENCY / 54);
}

static const int timer_sources[] = {[1] = 30, [2] = 16};

START_TEST(program_timer_has_its_period_in_microseconds)
{
    const uint32_t *r = caller_run(guest_text("SOURCE = %d\n call2 _IntSetVectorX,SOURCE,clears\n"
                                              "call2 _TimerInit,%d,480\n keep r12\n call1 _TimeToSleep,1",
                                              timer_sources[_i], _i),
                                   "clears: st_s #1 << SOURCE,intclr\n" COUNTER);
    ck_assert_uint_eq(r[12], 1);
    ck_assert_uint_eq(caller_word("calls", 0), 5000 / 480);
}

START_TEST(timer_0_and_unknown_timers_are_refused)
{
    const uint32_t *r = caller_run("call2 _TimerInit,0,100\n keep r12\n call2 _TimerInit,3,100\n keep r13", "");
    ck_assert_uint_eq(r[12] | r[13], 0);
}

START_TEST(vector_is_replaced_read_and_removed)
{
    const uint32_t *r =
        caller_run("call2 _IntSetVectorX,1,$80020000\n keep r12\n call2 _IntSetVectorX,1,clears\n keep r13\n"
                   "call1 _IntGetVector,1\n keep r14\n st_s #2,intsrc\n spin 10\n"
                   "call2 _IntSetVectorX,1,0\n st_s #2,intsrc\n spin 10\n"
                   "call2 _IntSetVectorX,1,clears\n spin 10\n call1 _IntGetVector,32\n keep r15",
                   "clears: st_s #2,intclr\n" COUNTER);
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], 0x80020000);
    ck_assert_uint_eq(r[14], guest_symbol(subject, "clears"));
    ck_assert_uint_eq(r[15], 0);
    ck_assert_uint_eq(caller_word("calls", 0), 1);
}

START_TEST(removing_a_routine_leaves_the_bios_its_own_interrupt)
{
    const uint32_t *r = caller_run("call2 _IntSetVectorX,31,routine\n call2 _IntSetVectorX,31,0\n"
                                   "call1 _VidSync,1\n keep r12",
                                   COUNTER);
    ck_assert_uint_eq(r[12], 1);
    ck_assert_uint_eq(caller_word("calls", 0), 0);
}

/* The routine spoils all that the manual allows it to, and sends a packet to itself so that level 2 nests. */
START_TEST(interrupted_program_keeps_every_register)
{
    caller_run("call2 _IntSetVectorX,1,spoils\n"
               "mv_s #values,r10\n ld_v (r10),v0\n nop\n mv_v v0,v1\n mv_v v0,v2\n mv_v v0,v7\n"
               "st_s r0,rc0\n st_s r1,rc1\n st_s r2,acshift\n ld_s sp,r16\n cmp r0,r0\n st_s #2,intsrc\n"
               "nop\n nop\n nop\n nop\n nop\n nop\n ld_s cc,r15\n ld_s rc0,r12\n ld_s rc1,r13\n ld_s acshift,r14\n"
               "st_v v0,SCRATCH\n st_v v1,SCRATCH + 16\n st_v v2,SCRATCH + 32\n st_v v7,SCRATCH + 48\n ld_s sp,r17\n"
               "call0 _comm_recv\n copy r4,r18",
               "spoils: st_s #2,intclr\n push v3,rz\n sub #16,r31\n st_v v0,(r31)\n add #16,r31\n"
               "  mv_s #3,r4\n call0 _CommSendDirect\n spin 20\n"
               "  sub_sv v0,v0\n sub_sv v1,v1\n sub_sv v2,v2\n sub r29,r29\n st_s r0,rc0\n st_s r0,rc1\n"
               "  pop v3,rz\n cmp #1,r0\n rts nop\n"
               ".align.v\n values: .dc.s 1,2,3,4");
    const uint32_t *r = guest_core(subject, 3)->r;
    for (uint32_t i = 0; i < 16; i++)
        ck_assert_uint_eq(caller_word("SCRATCH", i), i % 4 + 1);
    for (uint32_t i = 0; i < 3; i++)
        ck_assert_uint_eq(r[12 + i], i + 1);
    ck_assert_uint_eq(r[15] & 1, 1);
    ck_assert_uint_eq(r[17], r[16]);
    ck_assert_uint_eq(r[18], 3);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS time");
    TCase *tests = caller_case(suite, "time");
    tcase_add_test(tests, vid_sync_counts_vertical_blankings_and_only_waits);
    tcase_add_test(tests, vid_sync_0_waits_only_for_a_change_to_the_display);
    tcase_add_test(tests, timer_0_ticks_at_200_hz_in_cached_code_on_mpe_3);
    tcase_add_loop_test(tests, sleep_ends_at_the_first_tick_after_its_time, 0, COUNT(sleeps));
    tcase_add_test(tests, elapsed_time_is_given_three_ways);
    tcase_add_loop_test(tests, program_timer_has_its_period_in_microseconds, 1, COUNT(timer_sources));
    tcase_add_test(tests, timer_0_and_unknown_timers_are_refused);

    tests = caller_case(suite, "vectors");
    tcase_add_test(tests, vector_is_replaced_read_and_removed);
    tcase_add_test(tests, removing_a_routine_leaves_the_bios_its_own_interrupt);
    tcase_add_test(tests, interrupted_program_keeps_every_register);
    return suite;
}
