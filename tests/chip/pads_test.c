/* Controller port 1, driven over the Comm Bus by a bare program. */
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <string.h>

enum { PRE_SCALE = 100, WORD_CYCLES = 34 * 2 * PRE_SCALE };

static const char macros[] = "CMD = $200\n SDATA = $201\n STAT = $202\n RDATA = $203\n"
                             "REQUEST = $01000000\n PRE_SCALE = 100\n FORWARD = 1 << 24\n"
                             ".macro send first,second\n"
                             "  st_s #$2045,commctl\n mv_s #first,r0\n mv_s #second,r1\n st_v v0,commxmit\n"
                             "`full: ld_s commctl,r4\n nop\n btst #15,r4\n bra ne,`full,nop\n"
                             ".mend\n"
                             ".macro receive\n"
                             "`empty: ld_s commctl,r4\n nop\n btst #31,r4\n bra eq,`empty,nop\n"
                             "  ld_v commrecv,v0\n nop\n"
                             ".mend\n"
                             ".macro write address,value\n send $80000000 | address,value\n.mend\n"
                             ".macro read address,to\n send address,0\n receive\n copy r1,to\n.mend\n"
                             ".macro await bit,until\n"
                             "`again: read STAT,r5\n btst #bit,r5\n bra until,`again,nop\n"
                             ".mend\n";

static guest *subject;

static const uint32_t *run(unsigned buttons, int8_t x, int8_t y, const char *source)
{
    subject = guest_bare(1, guest_text("%s%s\n halt\n", macros, source));
    aries_set_pad(subject->machine, 1, buttons, x, y);
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_HALT);
    return guest_core(subject, 1)->r;
}

static void release(void)
{
    guest_free(subject);
}

static const struct {
    unsigned button;
    uint32_t bit;
} buttons[] = {
    {ARIES_BUTTON_RIGHT, 1 << 16}, {ARIES_BUTTON_UP, 1 << 17}, {ARIES_BUTTON_LEFT, 1 << 18},
    {ARIES_BUTTON_DOWN, 1 << 19},  {ARIES_BUTTON_A, 1 << 24},  {ARIES_BUTTON_B, 1 << 25},
    {ARIES_BUTTON_START, 0},
};

START_TEST(forwarded_answer_holds_the_stick_and_active_low_buttons)
{
    const uint32_t *r =
        run(buttons[_i].button, -128, 127, "write STAT,FORWARD | 1 << 16\n write SDATA,REQUEST\n receive");
    ck_assert_uint_eq(r[0], 1);
    ck_assert_uint_eq(r[1], 0xffff807f & ~buttons[_i].bit);
    ck_assert_uint_eq(r[4] >> 16 & 0xff, 0x45);
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(answer_comes_two_words_after_the_request)
{
    run(0, 0, 0, "write STAT,FORWARD | 1 << 16 | PRE_SCALE\n write SDATA,REQUEST\n receive");
    ck_assert_uint_gt(guest_core(subject, 1)->cycles, 2 * WORD_CYCLES);
    ck_assert_uint_lt(guest_core(subject, 1)->cycles, 2 * WORD_CYCLES + 100);
}

START_TEST(status_reply_starts_with_zero_and_holds_the_settings)
{
    const uint32_t *r = run(0, 0, 0, "write STAT,FORWARD | 1 << 16 | PRE_SCALE\n read STAT,r12");
    ck_assert_uint_eq(r[0], 0);
    ck_assert_uint_eq(r[12], 0x01010000 | PRE_SCALE);
}

START_TEST(polled_answer_waits_until_it_is_read)
{
    const uint32_t *r = run(0, 1, 2,
                            "write STAT,PRE_SCALE\n write SDATA,REQUEST\n read STAT,r12\n"
                            "await 30,eq\n read RDATA,r13\n read STAT,r14");
    ck_assert_uint_eq(r[12], PRE_SCALE);
    ck_assert_uint_eq(r[13], 0xffff0102);
    ck_assert_uint_eq(r[14], PRE_SCALE);
}

START_TEST(second_word_fills_the_buffer_and_its_answer_overflows)
{
    const uint32_t *r = run(0, 0, 0,
                            "write STAT,PRE_SCALE\n write SDATA,REQUEST\n write SDATA,REQUEST\n read STAT,r12\n"
                            "await 31,ne\n write STAT,0\n read STAT,r13\n write STAT,$8000\n read STAT,r14");
    ck_assert_uint_eq(r[12] >> 31, 1);
    ck_assert_uint_eq(r[13] & 0x8000, 0x8000);
    ck_assert_uint_eq(r[14] & 0x8000, 0);
    ck_assert_uint_gt(guest_core(subject, 1)->cycles, WORD_CYCLES);
}

START_TEST(reset_keeps_the_buffer_full_for_a_word)
{
    const uint32_t *r = run(0, 0, 0, "write STAT,1 << 27 | PRE_SCALE\n read STAT,r12\n await 31,ne");
    ck_assert_uint_eq(r[12], 0x80000000 | PRE_SCALE);
    ck_assert_uint_gt(guest_core(subject, 1)->cycles, WORD_CYCLES);
}

START_TEST(other_words_get_no_answer_and_a_notice)
{
    const uint32_t *r =
        run(0, 0, 0, "write CMD,REQUEST\n mv_s #100,r9\n more: read STAT,r12\n sub #1,r9\n bra ne,more,nop");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_ptr_nonnull(strstr(subject->notices, "$0200"));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("controller port");
    TCase *tests = suite_case(suite, "port 1");
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_loop_test(tests, forwarded_answer_holds_the_stick_and_active_low_buttons, 0, COUNT(buttons));
    tcase_add_test(tests, answer_comes_two_words_after_the_request);
    tcase_add_test(tests, status_reply_starts_with_zero_and_holds_the_settings);
    tcase_add_test(tests, polled_answer_waits_until_it_is_read);
    tcase_add_test(tests, second_word_fills_the_buffer_and_its_answer_overflows);
    tcase_add_test(tests, reset_keeps_the_buffer_full_for_a_word);
    tcase_add_test(tests, other_words_get_no_answer_and_a_notice);
    return suite;
}
