/* Rules for packets, jumps and latencies. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

#include <string.h>

#define SEVEN ".segment local_ram\nseven: .dc.s 7\n.text\n.nowarnings\n"
#define ONLY_HALT_HALTS "st_s #$88,intctl\n st_s #1,excephalten\n"

/* P1, M1 and M2, pp. 14, 18 and 28 */
START_TEST(a_packet_of_any_size_takes_one_cycle_whatever_it_loads)
{
    static const char largest[] = "{ add #1,r0\n mul r2,r3\n ld_v (r8),v3\n addr #1<<16,rx\n dec rc0\n dec rc1\n"
                                  "bra c1ne,first }\n";
    aries_core_report core = timed_core(
        ".nowarnings ; the branch is never taken\nfirst: mv_s #DATA_RAM,r8\n%s nop\n%s st_v v4,(r8)", largest, largest);
    ck_assert_uint_eq(core.cycles, timed_core("nop\n nop\n nop\n nop\n nop").cycles);
    ck_assert_uint_ge(core.instructions, 2 * 6);
}
END_TEST

/* P2 and P23, pp. 27, 43 and 92 */
START_TEST(a_halted_core_shows_the_next_three_packets_in_its_counters)
{
    aries_core_report core = timed_core("start_mpe 1,other\n delay 20\n read_register 1,pcexec,r0\n"
                                        "read_register 1,pcroute,r1\n read_register 1,pcfetch,r2\n"
                                        "other: halt\nnext: mv_s #$12345,r5\nsecond: nop\nthird: nop");
    ck_assert_uint_eq(core.r[0], guest_symbol(timed_guest, "next"));
    ck_assert_uint_eq(core.r[1], guest_symbol(timed_guest, "second"));
    ck_assert_uint_eq(core.r[2], guest_symbol(timed_guest, "third"));
}
END_TEST

/* P3, pp. 18, 24 and 76 */
START_TEST(a_taken_jump_runs_two_more_packets_and_loses_no_cycle)
{
    static const char *const jumps[] = {"bra out", "jmp out", "jmp (r1)", "jsr out", "rts", "rti (rzi1)"};
    for (int i = 0; i < COUNT(jumps); i++) {
        aries_core_report core = timed_core("mv_s #out,r1\n st_s r1,rz\n st_s r1,rzi1\n nop\n"
                                            "%s\n add #1,r0\n add #2,r0\n add #4,r0\nout:",
                                            jumps[i]);
        ck_assert_uint_eq(core.r[0], 3);
        ck_assert_uint_eq(core.cycles, timed_core("times4 nop\n nop\n nop\n nop").cycles);
    }
}
END_TEST

/* P4, pp. 24, 76 and 93 */
START_TEST(a_nop_form_takes_three_cycles_if_taken_and_one_if_not)
{
    ck_assert_uint_eq(timed_cycles("bra ne,out,nop\n add #1,r0\n add #2,r0\nout:"), 3);
    ck_assert_uint_eq(guest_core(timed_guest, 0)->r[0], 0);
    ck_assert_uint_eq(timed_cycles("bra eq,out,nop\nout:"), 1);
}
END_TEST

/* P5, pp. 24 and 76 */
START_TEST(only_a_taken_jump_drops_the_ecu_instructions_in_its_slots)
{
    static const char slots[] = "{ bra far,nop\n add #1,r0 }\n{ halt\n add #2,r0 }\nfar: add #8,r0\nout: add #4,r0";
    ck_assert_uint_eq(timed_r0("bra ne,out\n%s", slots), 1 + 2 + 4);
    ck_assert_uint_eq(timed_r0("bra eq,out\n%s", slots), 1 + 8 + 4);
}
END_TEST

/* P6, pp. 24 and 95 */
START_TEST(jsr_links_to_the_third_packet_on_or_in_its_nop_form_to_the_next)
{
    static const char rest[] = "next: nop\n mv_s #$12345,r1\nthird: nop\nroutine: ld_s rz,r0";
    uint32_t link = timed_r0("jsr routine\n%s", rest);
    ck_assert_uint_eq(link, guest_symbol(timed_guest, "third"));
    link = timed_r0("jsr routine,nop\n%s", rest);
    ck_assert_uint_eq(link, guest_symbol(timed_guest, "next"));
}
END_TEST

/* P7, pp. 19-24, 66 and 86 */
START_TEST(one_cycle_results_and_flags_serve_the_next_packet)
{
    ck_assert_uint_eq(timed_r0("mv_s #3,r1\n add #1,r1\n addm r1,r1,r2\n mv_s r2,r3\n subm r1,r3,r0"), 4);
    ck_assert_uint_eq(timed_r0("sub r1,r1\n bra eq,out,nop\n add #1,r0\nout:"), 0);
    ck_assert_uint_eq(timed_r0("{ sub r1,r1\n bra eq,out,nop }\n add #1,r0\nout:"), 1);
    ck_assert_uint_eq(timed_r0("st_s #1,rc0\n dec rc0\n bra c0eq,out,nop\n add #1,r0\nout:"), 0);
}
END_TEST

/* Checks that `producer` changes r4 in time for the second packet after it, and no sooner. */
static void assert_takes_two_packets(const char *producer)
{
    aries_core_report core = timed_core(SEVEN "mv_s #$30000,r4\n mv_s #$50000,r8\n mv_s #seven,r9\n st_s r9,sp\n"
                                              "st_s #4<<20,linpixctl\n%s\n copy r4,r0\n copy r4,r1",
                                        producer);
    ck_assert_msg(core.r[0] == 0x30000 && core.r[1] == core.r[4] && core.r[4] != 0x30000, "%s: %x, then %x", producer,
                  core.r[0], core.r[1]);
}

/* P8 and P11, pp. 19, 21, 24 and 87 */
START_TEST(a_product_and_its_overflow_flag_come_two_packets_later)
{
    static const char *const products[] = {"mul r8,r4,>>#16,r4", "mul_sv r8,v1,>>#32,v1", "mul_p r8,v1,>>#32,v1",
                                           "dotp r8,v1,>>#32,r4"};
    for (int i = 0; i < COUNT(products); i++)
        assert_takes_two_packets(products[i]);
    static const char overflow[] = "mv_s #$%x,r1\n mul r1,r1,>>#0,r1\n nop\n bra mvs,out,nop\n add #1,r0\nout:";
    ck_assert_uint_eq(timed_r0(overflow, 0x100000), 0);
    ck_assert_uint_eq(timed_r0(overflow, 0x100), 1);
}
END_TEST

/* P9 and P11, pp. 18, 19, 98-104 and 126 */
START_TEST(a_load_comes_two_packets_later)
{
    static const char *const loads[] = {"ld_b (r9),r4",  "ld_w (r9),r4", "ld_s (r9),r4",
                                        "ld_sv (r9),v1", "ld_v (r9),v1", "ld_p (r9),v1",
                                        "ld_pz (r9),v1", "ld_s sp,r4",   "pop v1"};
    for (int i = 0; i < COUNT(loads); i++)
        assert_takes_two_packets(loads[i]);
}
END_TEST

/* P10, from the tutorial's code */
START_TEST(two_cycle_units_start_an_operation_in_every_cycle)
{
    ck_assert_uint_eq(timed_cycles(SEVEN
                                   "mv_s #3,r1\n{ mul #2,r1,>>acshift,r2\n ld_s seven,r4 }\n"
                                   "{ mul #5,r1,>>acshift,r3\n ld_s seven,r5 }\n add r2,r4\n add r3,r5\n add r4,r5,r0"),
                      6);
    ck_assert_uint_eq(guest_core(timed_guest, 0)->r[0], 6 + 7 + 15 + 7);
}
END_TEST

/* P11, pp. 19 and 87 */
START_TEST(an_early_read_finds_the_new_value_after_a_stall_or_an_interrupt)
{
    static const char square[] = ".nowarnings\n mv_s #3,r4\n%s\n{ mul r4,r4,>>#0,r4\n%s }\n{ copy r4,r0\n%s }";
    ck_assert_uint_eq(timed_r0(square, "", "", ""), 3);
    ck_assert_uint_eq(timed_r0(square, "mv_s #SDRAM,r1", "", "ld_s (r1),r2"), 9);
    ck_assert_uint_eq(timed_r0(square, "mv_s #SDRAM,r1", "st_s r1,(r1)", "st_s r1,(r1)"), 9);
    static const char handler[] = "bra on,nop\nback: { rti (rzi2),nop\n st_s #8,intclr }\n"
                                  "on: st_s #back,intvec2\n st_s #3,inten2sel";
    ck_assert_uint_eq(timed_r0(square, handler, "st_s #8,intsrc", ""), 9);
}
END_TEST

/* P12, pp. 19 and 41 */
START_TEST(a_one_cycle_result_behind_a_two_cycle_one_collides_on_the_write_port)
{
    static const char pair[] = SEVEN ONLY_HALT_HALTS "%s\n nop\n ld_s excepsrc,r0";
    ck_assert_uint_eq(timed_r0(pair, "ld_s seven,r1\n mv_s r2,r3"), 1 << 4);
    ck_assert_uint_eq(timed_r0(pair, "mul r1,r2\n addm r3,r4"), 1 << 5);
    ck_assert_uint_eq(timed_r0(pair, "ld_s seven,r1\n addm r3,r4\n mul r1,r2\n mv_s r5,r6"), 0);
}
END_TEST

/* P13, p. 19 */
START_TEST(two_writes_to_a_register_are_warned_of_and_the_winner_is_a_parameter)
{
    static const char clash[] = "ld_s sp,r0\n copy r1,r0\n";
    aries_error error;
    aries_program *program = aries_program_parse("clash.s", (const uint8_t *)clash, strlen(clash), &error);
    ck_assert_ptr_nonnull(strstr(aries_program_warnings(program), "r0 is written in the same cycle"));
    aries_program_free(program);
    ck_assert_uint_eq(timed_r0(SEVEN "ld_s seven,r0\n add #1,r1,r0\n nop"), timed_parameter("late_write_wins") ? 7 : 1);
}
END_TEST

/* P14, pp. 18-19. The memory rules have the stalls for DMA and for the caches. */
START_TEST(nothing_in_local_code_stalls_but_single_step_and_exceptions_stop_it)
{
    aries_core_report core = timed_core(SEVEN "ld_s seven,r1\n st_s r1,seven\n ld_s seven,r2\n mul r2,r2\n mul r2,r2\n"
                                              "st_s #DATA_RAM+64,sp\n push v0\n pop v1\n ld_s mdmactl,r3");
    ck_assert_uint_eq(core.cycles, timed_core("times4 nop\n times4 nop\n nop").cycles);
    ck_assert_uint_eq(timed_r0("st_s #8,mpectl\n add #1,r0\n add #1,r0\n add #1,r0"), 0);
    ck_assert_uint_eq(timed_r0("add #1,r0\n st_s #1,excepsrc\n add #1,r0\n add #1,r0"), 1);
}
END_TEST

/* P15 and P16, pp. 18-19 and 76. The assembler pads earlier packets to keep the long one within two blocks. */
START_TEST(a_loop_costs_the_same_at_every_alignment)
{
    for (int offset = 0; offset < 16; offset += 2) {
        uint64_t cycles = timed_cycles("st_s #9,rc0\n bra loop,nop\n.align.v\n.ds.b %d\nloop: add #1,r0\n add #1,r0\n"
                                       "{ mv_s #$12345678,r1\n add r0,r2,r3\n mul r4,r5\n bra c0ne,loop\n dec rc0 }\n"
                                       "nop\n nop",
                                       offset);
        ck_assert_uint_eq(cycles, 1 + 3 + 10 * 5);
    }
}
END_TEST

/* P24, troubleshooting guide, p. 5 */
START_TEST(a_bad_address_is_reported_two_packets_on_and_a_bad_jump_one)
{
    static const char *const mistakes[] = {"jmp (r9)", "ld_s (r9),r8"};
    timed_machine.mpe = 1;
    for (int i = 0; i < COUNT(mistakes); i++) {
        timed_load("%s\n add #1,r0\n add #1,r0\n add #1,r0\n halt", mistakes[i]);
        ck_assert_int_eq(guest_run(timed_guest, 1), ARIES_STOP_FAULT);
        ck_assert_int_eq(guest_core(timed_guest, 1)->r[0], i + 1);
    }
}
END_TEST

/* E9, p. 377 */
START_TEST(a_write_breakpoint_misses_the_store_of_an_immediate_value)
{
    static const char store[] = SEVEN ONLY_HALT_HALTS "st_s #seven,dabreak\n st_s #$80,mpectl\n st_s %s,seven\n"
                                                      "times4 nop\n ld_s excepsrc,r0";
    ck_assert_uint_eq(timed_r0(store, "r1"), 1 << 3);
    ck_assert_uint_eq(timed_r0(store, "#1"), 0);
    ck_assert_uint_eq(timed_r0(store, "#$12345678"), 0);
}
END_TEST

/* E10: seen on an Aries 2 by the authors of Nuance, against the manual. */
START_TEST(btst_of_bit_31_leaves_n_clear)
{
    static const char test[] = "mv_s #-1,r1\n cmp #0,r1\n%s #%s,r1\n bra pl,out,nop\n add #1,r0\nout:";
    ck_assert_uint_eq(timed_r0(test, "btst", "31"), 0);
    ck_assert_uint_eq(timed_r0(test, "ftst", "1<<31"), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pipeline rules");
    timed_add(suite,
              TIMED_TESTS(a_packet_of_any_size_takes_one_cycle_whatever_it_loads,
                          a_halted_core_shows_the_next_three_packets_in_its_counters,
                          a_taken_jump_runs_two_more_packets_and_loses_no_cycle,
                          a_nop_form_takes_three_cycles_if_taken_and_one_if_not,
                          only_a_taken_jump_drops_the_ecu_instructions_in_its_slots,
                          jsr_links_to_the_third_packet_on_or_in_its_nop_form_to_the_next,
                          one_cycle_results_and_flags_serve_the_next_packet,
                          a_product_and_its_overflow_flag_come_two_packets_later, a_load_comes_two_packets_later,
                          two_cycle_units_start_an_operation_in_every_cycle,
                          an_early_read_finds_the_new_value_after_a_stall_or_an_interrupt,
                          a_one_cycle_result_behind_a_two_cycle_one_collides_on_the_write_port,
                          two_writes_to_a_register_are_warned_of_and_the_winner_is_a_parameter,
                          nothing_in_local_code_stalls_but_single_step_and_exceptions_stop_it,
                          a_loop_costs_the_same_at_every_alignment,
                          a_bad_address_is_reported_two_packets_on_and_a_bad_jump_one,
                          a_write_breakpoint_misses_the_store_of_an_immediate_value, btst_of_bit_31_leaves_n_clear));
    return suite;
}
