/* Delay slots, latencies, and what a packet costs. */
#include "emu/machine/machine.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

/* Two to fill the pipeline, and one for the halt. */
enum { START_AND_HALT_CYCLES = 3 };

typedef struct {
    const char *fact, *source;
    uint32_t r0;
    unsigned cycles;
} pipeline_case;

#define DATA ".segment local_ram\nseven: .dc.s 7\n.text\n.nowarnings\n"

static const pipeline_case cases[] = {
    {"both delay slots run", "bra out\n add #1,r0\n add #2,r0\n add #4,r0\nout:", 3, 3},
    {"the nop form idles for two cycles", "bra out,nop\n add #1,r0\n add #2,r0\nout:", 0, 3},
    {"a nop form that is not taken costs one", "bra eq,out,nop\n add #1,r0\nout:", 1, 2},
    {"a branch in a delay slot is ignored", "bra out\n{ bra far\n add #1,r0 }\n nop\nfar: add #8,r0\nout:", 1, 3},
    {"a halt in a delay slot is ignored", "bra out\n halt\n halt\nout: add #1,r0", 1, 4},
    {"a branch after one not taken acts", "bra eq,far\n bra out,nop\nfar: add #8,r0\nout:", 0, 4},
    {"jsr links past its slots", "jsr f\n add #1,r0\n add #2,r0\n bra out,nop\nf: rts nop\nout:", 3, 9},
    {"jsr nop links to the next packet", "jsr f,nop\n add #1,r0\n bra out,nop\nf: rts nop\nout:", 1, 10},
    {"a branch sees the flags of the packet before", "{ sub r1,r1\n bra eq,out,nop }\n add #1,r0\nout:", 1, 2},
    {"units read what the cycle began with", "mv_s #5,r1\n{ mv_s r0,r1\n copy r1,r0 }\n add r1,>>#-4,r0", 5, 3},
    {"a load read early is the old value", DATA "ld_s seven,r1\n copy r1,r0", 0, 2},
    {"a load is there two packets on", DATA "ld_s seven,r1\n nop\n copy r1,r0", 7, 3},
    {"a load lands in a branch's idle cycles", DATA "{ ld_s seven,r1\n bra on,nop }\non: copy r1,r0", 7, 4},
    {"a multiply read early is the old value", DATA "mv_s #3,r1\n mul r1,r1,>>#0,r1\n copy r1,r0", 3, 3},
    {"multiplies issue every cycle",
     DATA "mv_s #3,r1\n mul #2,r1,>>acshift,r2\n mul #5,r1,>>acshift,r3\n nop\n add r2,r3,r0", 21, 5},
    {"a load lands after the halt", DATA "{ ld_s seven,r0\n halt }", 7, 0},
    {"a load of pcexec sees the next packet", "ld_s pcexec,r0\nnext: nop\n sub #next,r0", 0, 3},
    {"code runs from data RAM", ".segment local_ram\nf: { rts nop\n add #9,r0 }\n.text\n.start go\ngo: jsr f,nop", 9,
     6},
};

START_TEST(packets_do_and_cost_what_the_manual_says)
{
    const pipeline_case *known = &cases[_i];
    guest *subject = guest_halted(known->source);
    const aries_core_report *core = guest_core(subject, 0);
    ck_assert_msg(core->r[0] == known->r0, "%s: r0 is %u", known->fact, core->r[0]);
    ck_assert_msg(core->cycles == known->cycles + START_AND_HALT_CYCLES, "%s: %d cycles", known->fact,
                  (int)core->cycles - START_AND_HALT_CYCLES);
    guest_free(subject);
}
END_TEST

START_TEST(each_instruction_of_a_packet_counts)
{
    guest *subject = guest_halted("{ add #1,r0\n mul r2,r3\n mv_s r4,r5\n addr #1<<16,rx\n dec rc0\n dec rc1 }\n nop");
    ck_assert_uint_eq(guest_core(subject, 0)->packets, 3);
    ck_assert_uint_eq(guest_core(subject, 0)->instructions, 7);
    guest_free(subject);
}
END_TEST

START_TEST(a_packet_is_decoded_once_however_often_it_runs)
{
    static const char loop[] = "st_s #%d,rc0\nloop: { add #1,r0\n dec rc0 }\n bra c0ne,loop,nop";
    guest *few = guest_halted(guest_text(loop, 2));
    guest *many = guest_halted(guest_text(loop, 1000));
    ck_assert_uint_eq(guest_core(many, 0)->r[0], 1000);
    ck_assert_uint_eq(many->machine->stepper.store.decodes, few->machine->stepper.store.decodes);
    guest_free(few);
    guest_free(many);
}
END_TEST

/* Each turn runs a packet that has not been seen, so that the store of decodings fills and is emptied. */
START_TEST(rewritten_code_runs_as_it_now_is)
{
    guest *subject = guest_halted("mv_s #patch,r1\n mv_s #40000,r3\n ld_s (r1),r2\n nop\n"
                                  "loop: add #1,r2\n st_s r2,(r1)\n jsr patch,nop\n add r4,r0\n"
                                  "sub #1,r3\n bra ne,loop,nop\n halt\n"
                                  ".align.v\npatch: mv_s #$10000000,r4\n rts nop");
    uint32_t sum = 0;
    for (uint32_t turn = 1; turn <= 40000; turn++)
        sum += 0x10000000 + (turn << 5); /* the prefix holds the constant's top 27 bits */
    ck_assert_uint_eq(guest_core(subject, 0)->r[0], sum);
    ck_assert_uint_gt(subject->machine->stepper.store.decodes, PACKET_STORE_SIZE);
    guest_free(subject);
}
END_TEST

START_TEST(single_step_stops_after_one_packet)
{
    guest *subject = guest_halted("st_s #8,mpectl\n add #1,r0");
    ck_assert_uint_eq(guest_core(subject, 0)->r[0], 0);
    ck_assert_uint_eq(subject->machine->chip.cores[0].excepsrc, EXCEPTION_SINGLE_STEP);
    guest_free(subject);
}
END_TEST

START_TEST(a_bilinear_index_of_minus_one_reaches_the_element_before)
{
    guest *subject = guest_halted(".segment local_ram\n.dc.s 1,2,3,4\nmap: .dc.s 5\n.text\n"
                                  "st_s #map,xybase\n st_s #10<<20|4,xyctl\n mvr #-1<<16,rx\n ld_s (xy),r0\n"
                                  "mvr #0,rx\n mvr #-1<<16,ry\n ld_s (xy),r1");
    ck_assert_uint_eq(guest_core(subject, 0)->r[0], 4);
    ck_assert_uint_eq(guest_core(subject, 0)->r[1], 1);
    guest_free(subject);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pipeline");
    TCase *tests = suite_case(suite, "pipeline");
    tcase_add_loop_test(tests, packets_do_and_cost_what_the_manual_says, 0, COUNT(cases));
    tcase_add_test(tests, each_instruction_of_a_packet_counts);
    tcase_add_test(tests, a_packet_is_decoded_once_however_often_it_runs);
    tcase_add_test(tests, rewritten_code_runs_as_it_now_is);
    tcase_add_test(tests, single_step_stops_after_one_packet);
    tcase_add_test(tests, a_bilinear_index_of_minus_one_reaches_the_element_before);
    return suite;
}
