/* Both interrupt levels, and exceptions that do not halt. */
#include "tests/support/guest.h"
#include "tests/support/suite.h"

/* Level 1 serves the software interrupt and exceptions, and level 2 source 3. Each shifts its number into r0. */
static const char handlers[] = ".start go\n"
                               "one: { asl #4,r0\n mv_s r1,r2 }\n add #1,r0\n st_s #3,intclr\n%s\n rti (rzi1),nop\n"
                               "two: asl #4,r0\n add #2,r0\n st_s #8,intclr\n rti (rzi2),nop\n"
                               "go: st_s #one,intvec1\n st_s #two,intvec2\n st_s #3,inten1\n st_s #3,inten2sel\n%s";

static guest *with_handlers(const char *in_level_1, const char *program)
{
    return guest_halted(guest_text(handlers, in_level_1, program));
}

static const struct {
    const char *fact, *in_level_1, *program;
    uint32_t order;
} orders[] = {
    {"level 2 wins a tie", "", "st_s #10,intsrc\n nop", 0x21},
    {"level 2 interrupts level 1", "st_s #8,intsrc\n asl #4,r0", "st_s #2,intsrc\n nop", 0x120},
    {"imaskSw1 stops only level 1", "", "st_s #$08,intctl\n st_s #10,intsrc\n nop", 0x2},
    {"imaskSw2 stops only level 2", "", "st_s #$80,intctl\n st_s #10,intsrc\n nop", 0x1},
    {"imaskHw1 stops only level 1", "", "st_s #$02,intctl\n st_s #10,intsrc\n nop", 0x2},
    {"imaskHw2 stops both", "", "st_s #$20,intctl\n st_s #10,intsrc\n nop", 0},
    {"a masked source latches", "", "st_s #8,intctl\n st_s #2,intsrc\n mv_s #7,r0\n st_s #4,intctl\n nop", 0x71},
    {"a disabled source is not taken", "", "st_s #2,inten1clr\n st_s #2,intsrc\n nop", 0},
    {"a halt that may not halt interrupts", "st_s #1,excephalten", "st_s #0,excephalten\n halt\n add #4,r0", 0x5},
    {"so does a bad address", "", "st_s #1,excephalten\n ld_s (r9),r9\n nop\n nop", 0x1},
};

START_TEST(handlers_run_in_the_right_order)
{
    guest *subject = with_handlers(orders[_i].in_level_1, orders[_i].program);
    uint32_t order = guest_core(subject, 0)->r[0];
    ck_assert_msg(order == orders[_i].order, "%s: %x", orders[_i].fact, order);
    guest_free(subject);
}
END_TEST

START_TEST(entry_costs_two_cycles_and_loses_no_packet)
{
    guest *subject = with_handlers("", "{ st_s #2,intsrc\n add #1,r1 }\n add #2,r1\n add #4,r1");
    const aries_core_report *core = guest_core(subject, 0);
    ck_assert_uint_eq(core->stalls[ARIES_STALL_INTERRUPT], 2);
    ck_assert_uint_eq(core->r[2], 1);
    ck_assert_uint_eq(core->r[1], 7);
    guest_free(subject);
}
END_TEST

START_TEST(an_interrupt_waits_for_both_delay_slots)
{
    guest *subject =
        with_handlers("", "{ st_s #2,intsrc\n bra on }\n add #1,r1\n add #2,r1\n add #4,r1\non: add #8,r1");
    ck_assert_uint_eq(guest_core(subject, 0)->r[2], 3);
    ck_assert_uint_eq(guest_core(subject, 0)->r[1], 11);
    guest_free(subject);
}
END_TEST

START_TEST(an_early_read_after_an_interrupt_finds_the_new_value)
{
    guest *subject = with_handlers("", ".nowarnings\n mv_s #3,r4\n{ st_s #2,intsrc\n mul r4,r4,>>#0,r4 }\n copy r4,r5");
    ck_assert_uint_eq(guest_core(subject, 0)->r[5], 9);
    guest_free(subject);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("interrupts");
    TCase *tests = suite_case(suite, "interrupts");
    tcase_add_loop_test(tests, handlers_run_in_the_right_order, 0, COUNT(orders));
    tcase_add_test(tests, entry_costs_two_cycles_and_loses_no_packet);
    tcase_add_test(tests, an_interrupt_waits_for_both_delay_slots);
    tcase_add_test(tests, an_early_read_after_an_interrupt_finds_the_new_value);
    return suite;
}
