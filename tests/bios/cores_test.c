/* The BIOS's control of other MPEs, and the mini-BIOS. */
#include "tests/bios/caller.h"

/* MPE 0 has the mini-BIOS, so a program runs beside it. */
enum { HELPERS = 3 };

START_TEST(wait_returns_r0_of_the_halted_mpe_each_time)
{
    const uint32_t *r = caller_run(guest_text("N = %d\n start_helper N\n call1 _MPEWait,N\n keep r12\n"
                                              "call2 _MPERun,N,IRAM\n call1 _MPEWait,N\n keep r13\n"
                                              "call1 _MPEWait,N\n keep r14",
                                              _i),
                                   "helper\n spin 1000\n count DTRAM\n add #40,r11,r0\n halt");
    ck_assert_uint_eq(r[12], 41);
    ck_assert_uint_eq(r[13], 42);
    ck_assert_uint_eq(r[14], 42);
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(helper_that_returns_has_stopped_without_a_fault)
{
    caller_run(guest_text("start_helper %d\n call1 _MPEWait,%d", _i, _i),
               "helper\n push v0\n poke DTRAM,7\n pop v0\n rts nop");
    ck_assert_uint_eq(guest_word(subject, _i, 0x20100000), 7);
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(stop_ends_an_endless_helper)
{
    const uint32_t *r =
        caller_run(guest_text("N = %d\n start_helper N\n spin 1000\n call1 _MPEStop,N\n call1 _MPEWait,N\n"
                              "call2 _MPEReadRegister,N,DTRAM\n keep r12\n spin 1000\n call1 _MPEStop,N\n"
                              "call2 _MPEReadRegister,N,DTRAM\n keep r13",
                              _i),
                   "helper\n again: count DTRAM\n bra again,nop");
    ck_assert_uint_gt(r[12], 100);
    ck_assert_uint_eq(r[13], r[12]);
}

START_TEST(wait_is_counted_as_waiting_and_leaves_the_buses_alone)
{
    caller_run(guest_text("start_helper %d\n call1 _MPEWait,%d", _i, _i), "helper\n spin 50000\n halt");
    const aries_report *report = aries_get_report(subject->machine);
    ck_assert_uint_gt(report->cores[3].waiting, 190000);
    ck_assert_uint_lt(report->cores[3].working, 10000);
    ck_assert_uint_ge(report->cores[_i].working, 199000);
    ck_assert_uint_lt(report->buses[ARIES_BUS_MAIN].bytes + report->buses[ARIES_BUS_OTHER].bytes, 4096);
}

START_TEST(wait_outlasts_the_halt_of_another_mpe)
{
    const uint32_t *r = caller_run("call3 _MPEWriteRegister,1,DTRAM,5000\n call3 _MPEWriteRegister,2,DTRAM,2000\n"
                                   "start_helper 1\n start_helper 2\n call1 _MPEWait,1\n keep r12",
                                   "helper\n peek DTRAM,r1\n up: add #1,r0\n cmp r0,r1\n bra ne,up,nop\n halt");
    ck_assert_uint_eq(r[12], 5000);
}

#define FAULTING_HELPER "helper\n spin 500\n peek $20200000,r0\n spin 100\n halt"

START_TEST(wait_returns_minus_1_after_an_exception_and_the_program_goes_on)
{
    const uint32_t *r =
        caller_run(guest_text("start_helper %d\n call1 _MPEWait,%d\n keep r12", _i, _i), FAULTING_HELPER);
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert_msg(caller_noticed(guest_text("MPE %d", _i)) && caller_noticed("20200000") &&
                      caller_noticed("the program went on"),
                  "%s", subject->notices);
}

/* The first run makes a bad DMA command, whose error bit would raise the exception again. */
START_TEST(mpe_runs_again_after_an_exception)
{
    const uint32_t *r =
        caller_run(guest_text("N = %d\n call3 _MPEWriteRegister,N,DTRAM,0\n start_helper N\n spin 3000\n"
                              "%s\n call2 _MPERun,N,IRAM\n call1 _MPEWait,N\n keep r12",
                              _i % HELPERS, _i < HELPERS ? "call1 _MPEWait,N" : "call1 _MPEStop,N"),
                   "helper\n count DTRAM\n cmp #1,r11\n bra ne,`again,nop\n st_s #$20200000,mdmacptr\n"
                   "`again: spin 100\n mv_s #42,r0\n halt");
    ck_assert_uint_eq(r[12], 42);
    ck_assert(caller_noticed("the program went on"));
}

START_TEST(exception_that_nobody_waits_for_stops_the_run)
{
    caller_load(guest_text("start_helper %d\n idle: bra idle,nop", _i), FAULTING_HELPER);
    ck_assert_int_eq(guest_run(subject, 4), ARIES_STOP_FAULT);
    ck_assert_ptr_nonnull(strstr(aries_fault_message(subject->machine), guest_text("MPE %d", _i)));
}

START_TEST(registers_are_written_before_the_start_and_read_after_the_halt)
{
    const uint32_t *r = caller_run("call3 _MPEWriteRegister,2,$20500350,20\n start_helper 2\n call1 _MPEWait,2\n"
                                   "call2 _MPEReadRegister,2,$20500360\n keep r12",
                                   "helper\n add #1,r5,r6\n halt");
    ck_assert_uint_eq(r[12], 21);
}

START_TEST(load_takes_any_length_and_rounds_it_up_to_a_long)
{
    caller_run(guest_text("BASE = %s\n mv_s #BASE,r14\n"
                          "fill: st_s r14,(r14)\n add #4,r14\n cmp #BASE + 400,r14\n bra ne,fill,nop\n"
                          "call0 _DCacheSync\n call4 _MPELoad,1,DTRAM + 4,BASE,301",
                          _i ? "SDRAM" : "RAM"),
               "");
    for (uint32_t i = 0; i < 80; i++)
        ck_assert_uint_eq(guest_word(subject, 1, 0x20100004 + 4 * i),
                          i < 76 ? guest_symbol(subject, "BASE") + 4 * i : 0);
}

START_TEST(allocation_matches_flags_and_spares_the_mini_bios)
{
    const uint32_t *r = caller_run("call1 _MPEsAvailable,0\n keep r12\n call1 _MPEsAvailable,1\n keep r13\n"
                                   "call1 _MPEAlloc,1\n keep r14\n call1 _MPEAlloc,0\n keep r15\n"
                                   "call1 _MPEAlloc,0\n keep r16\n call1 _MPEAlloc,0\n keep r17\n"
                                   "call1 _MPEAlloc,$10\n keep r18\n call1 _MPEStatus,0\n keep r19\n"
                                   "call1 _MPEFree,2\n keep r20\n call1 _MPEFree,2\n keep r21\n"
                                   "call1 _MPEAllocSpecific,2\n keep r22\n call1 _MPEAllocSpecific,2\n keep r23\n"
                                   "call1 _MPEAllocSpecific,3\n keep r24\n call1 _MPEStatus,4\n keep r25",
                                   "");
    const int32_t expected[] = {4, 2, -1, 1, 2, -1, 0, 0x300001f, 0, -1, 2, -1, -1, -1};
    for (int i = 0; i < COUNT(expected); i++)
        ck_assert_msg((int32_t)r[12 + i] == expected[i], "r%d is %#x", 12 + i, r[12 + i]);
}

START_TEST(mpe_0_is_an_ordinary_mpe_while_the_mini_bios_is_shut_down)
{
    const uint32_t *r = caller_run("call0 _MediaShutdownMPE\n call1 _MPEAlloc,1\n keep r12\n"
                                   "start_helper 0\n call1 _MPEWait,0\n keep r13\n"
                                   "call1 _MPEFree,0\n call0 _MediaInitMPE\n keep r14\n"
                                   "start_helper 0\n call1 _MPEWait,0\n keep r15",
                                   "helper\n ld_s sp,r0\n nop\n halt");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], 0x20101000);
    ck_assert_uint_eq(r[14], 0);
    ck_assert_uint_eq(r[15], 0x20101c00);
}

/* The audio library puts a pointer to its packet handler in the second word of the mini-BIOS's data RAM. */
START_TEST(mini_bios_moves_to_a_small_mpe_while_the_program_has_mpe_0)
{
    const uint32_t *r = caller_run("call0 _MediaShutdownMPE\n call1 _MPEAlloc,3\n call0 _MediaInitMPE\n keep r12\n"
                                   "call1 _MPEStatus,1\n keep r13\n call1 _MPEAlloc,$10\n keep r14\n"
                                   "call4 _MPELoad,1,IRAM,_helper_start,_helper_size\n"
                                   "call3 _MPEWriteRegister,1,DTRAM + 4,IRAM\n poke RAM,77\n"
                                   "call3 _CommSendInfo,1,$a0,RAM\n spin 500\n call2 _MPEReadRegister,1,DTRAM + 8\n"
                                   "keep r15\n call0 _MediaShutdownMPE\n call1 _MPEAllocSpecific,1\n keep r16",
                                   "helper\n st_s r4,DTRAM + 8\n rts nop");
    const int32_t expected[] = {1, 0x2000010, -1, 77, 1};
    for (int i = 0; i < COUNT(expected); i++)
        ck_assert_msg((int32_t)r[12 + i] == expected[i], "r%d is %#x", 12 + i, r[12 + i]);
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(mini_bios_cannot_start_while_every_mpe_is_taken)
{
    const uint32_t *r = caller_run("call0 _MediaShutdownMPE\n call1 _MPEAlloc,0\n call1 _MPEAlloc,0\n"
                                   "call1 _MPEAlloc,0\n call0 _MediaInitMPE\n keep r12",
                                   "");
    ck_assert_uint_eq(r[12], UINT32_MAX);
}

/* `mini OFFSET` calls the entry that far below intvec1. */
#define BESIDE_MINI_BIOS                                                                                             \
    "packet: .dc.s 5,6,7,8\n.macro mini offset\n ld_s intvec1,r12\n nop\n sub #offset,r12\n jsr (r12),nop\n.mend\n " \
    "helper\n"

START_TEST(mini_bios_receives_and_sends_for_its_program)
{
    const uint32_t *r = caller_run("start_helper 0\n spin 500\n call3 _CommSendInfo,0,$21,packet\n"
                                   "call0 _comm_recv\n mv_v v0,v3\n mv_v v1,v4\n call1 _MPEWait,0\n keep r20",
                                   BESIDE_MINI_BIOS "mini 12\n copy r4,r20\n mini 8\n add #1,r3\n add #1,r5\n mini 16\n"
                                                    "mini 4\n add r20,r0\n halt");
    ck_assert_uint_eq(r[12], 5);
    ck_assert_uint_eq(r[15], 9);
    ck_assert_uint_eq(r[16], 0);
    ck_assert_uint_eq(r[17], 0x22);
    ck_assert_uint_eq(r[20], 5 - 1); /* five entries, and -1 from the empty mailbox */
}

START_TEST(mini_bios_send_and_receive_keep_r6_and_r7)
{
    const uint32_t *r = caller_run("start_helper 0\n call0 _comm_recv\n call2 _CommSend,0,packet\n"
                                   "call1 _MPEWait,0\n keep r12",
                                   BESIDE_MINI_BIOS "mv_s #3,r4\n mv_s #$60,r6\n mv_s #7,r7\n mini 16\n mini 8\n"
                                                    "add r6,r7,r0\n halt");
    ck_assert_uint_eq(r[12], 0x67);
}

/* The hook holds the mini-BIOS up, as a mixer would. */
START_TEST(stop_that_is_served_late_does_not_end_the_next_program)
{
    const uint32_t *r = caller_run("start_helper 0\n call1 _MPEWait,0\n call2 _CommSend,0,packet\n"
                                   "call1 _MPEStop,0\n call2 _MPERun,0,second\n call1 _MPEWait,0\n keep r12",
                                   BESIDE_MINI_BIOS "mv_s #slow,r0\n mini 20\n halt\n"
                                                    "slow: spin 2000\n rts nop\n"
                                                    "second: spin 2000\n mv_s #5,r0\n halt");
    ck_assert_uint_eq(r[12], 5);
}

START_TEST(mini_bios_hook_gets_packets_in_place_of_the_mailbox)
{
    const uint32_t *r = caller_run("start_helper 0\n spin 500\n call3 _CommSendInfo,0,$21,packet\n"
                                   "call1 _MPEWait,0\n keep r12",
                                   BESIDE_MINI_BIOS "mv_s #hook,r0\n mini 20\n"
                                                    "poll: peek DTRAM,r1\n cmp #0,r1\n bra eq,poll,nop\n"
                                                    "mini 12\n copy r4,r0\n halt\n"
                                                    "hook: st_v v1,DTRAM + 16\n st_v v0,DTRAM\n rts nop");
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert_uint_eq(guest_word(subject, 0, 0x20100000), 3);
    ck_assert_uint_eq(guest_word(subject, 0, 0x20100004), 0x21);
    ck_assert_uint_eq(guest_word(subject, 0, 0x2010001c), 8);
}

/* As the SDK's audio library does: the handlers are found through the first two words of the upper data RAM. */
START_TEST(mini_bios_serves_an_audio_library_under_a_running_program)
{
    const uint32_t *r = caller_run(
        "call4 _MPELoad,0,$20301000,_mixer_start,_mixer_size\n call4 _MPELoad,0,$20101000,handlers,8\n"
        "start_helper 0\n call3 _CommSendInfo,0,$a0,packet\n"
        "call1 _AudioSetDMABuffer,SDRAM\n call1 _AudioSetSampleRate,1 << 5\n call1 _AudioSetChannelMode,$321\n"
        "call1 _MPEWait,0\n keep r12",
        "handlers: .dc.s mix,obey\n packet: .dc.s 1 << 27,0,0,0\n"
        ".overlay mixer\n.origin $20301000\n.nocache\n"
        "obey: st_s r4,inten1set\n rts nop\n"
        "mix: st_s #1 << 27,intclr\n ld_s rz,r8\n nop\n count $20101010\n call3 $20301fd4,1,RAM,$20101010\n"
        "  call3 $20301fcc,1,RAM,$20101020\n mv_s #0,r0\n mv_s #0,r1\n jmp (r8),nop\n"
        "helper\n mv_s #99,r0\n poll: peek $20101020,r1\n cmp #3,r1\n bra ne,poll,nop\n halt");
    ck_assert_uint_eq(r[12], 99);
    ck_assert_uint_eq(guest_word(subject, 1, guest_symbol(subject, "RAM")), 3);
}

START_TEST(idle_mini_bios_only_waits)
{
    caller_run("spin 20000", "");
    ck_assert_uint_lt(guest_core(subject, 0)->working, 20);
    ck_assert_uint_gt(guest_core(subject, 0)->waiting, 80000);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS cores");
    TCase *tests = caller_case(suite, "control");
    tcase_add_loop_test(tests, wait_returns_r0_of_the_halted_mpe_each_time, 0, HELPERS);
    tcase_add_loop_test(tests, helper_that_returns_has_stopped_without_a_fault, 0, HELPERS);
    tcase_add_loop_test(tests, stop_ends_an_endless_helper, 0, HELPERS);
    tcase_add_loop_test(tests, wait_is_counted_as_waiting_and_leaves_the_buses_alone, 0, HELPERS);
    tcase_add_test(tests, wait_outlasts_the_halt_of_another_mpe);
    tcase_add_loop_test(tests, wait_returns_minus_1_after_an_exception_and_the_program_goes_on, 0, HELPERS);
    tcase_add_loop_test(tests, mpe_runs_again_after_an_exception, 0, 2 * HELPERS);
    tcase_add_loop_test(tests, exception_that_nobody_waits_for_stops_the_run, 0, HELPERS);
    tcase_add_test(tests, registers_are_written_before_the_start_and_read_after_the_halt);
    tcase_add_loop_test(tests, load_takes_any_length_and_rounds_it_up_to_a_long, 0, 2);
    tcase_add_test(tests, allocation_matches_flags_and_spares_the_mini_bios);

    tests = caller_case(suite, "mini-BIOS");
    tcase_add_test(tests, mini_bios_moves_to_a_small_mpe_while_the_program_has_mpe_0);
    tcase_add_test(tests, mini_bios_cannot_start_while_every_mpe_is_taken);
    tcase_add_test(tests, mpe_0_is_an_ordinary_mpe_while_the_mini_bios_is_shut_down);
    tcase_add_test(tests, mini_bios_receives_and_sends_for_its_program);
    tcase_add_test(tests, mini_bios_send_and_receive_keep_r6_and_r7);
    tcase_add_test(tests, stop_that_is_served_late_does_not_end_the_next_program);
    tcase_add_test(tests, mini_bios_hook_gets_packets_in_place_of_the_mailbox);
    tcase_add_test(tests, mini_bios_serves_an_audio_library_under_a_running_program);
    tcase_add_test(tests, idle_mini_bios_only_waits);
    return suite;
}
