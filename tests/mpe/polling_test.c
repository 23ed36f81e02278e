/* Which loops count as waiting. */
#include "tests/support/guest.h"
#include "tests/support/suite.h"

enum { CYCLES = 10000, FIRST_TURNS = 100 };

static const struct {
    const char *fact, *loop;
    bool waits;
} loops[] = {
    {"an empty loop", "loop: bra loop,nop", true},
    {"a poll", "loop: ld_s commctl,r0\n nop\n btst #31,r0\n bra eq,loop,nop", true},
    {"a poll whose load is in a delay slot", "loop: { bra eq,loop\n ld_s flag,r0 }\n nop\n cmp #0,r0", true},
    {"a poll that calls a routine", "bra loop,nop\nf: { ld_s flag,r0\n rts nop }\nloop: jsr f,nop\n bra loop,nop",
     true},
    {"a poll with two backward jumps", "bra b,nop\na: bra c,nop\nb: bra a,nop\nc: bra b,nop", true},
    {"a send that is refused",
     "st_s #1,commctl\nloop: st_v v0,commxmit\n"
     "busy: ld_s commctl,r4\n nop\n btst #15,r4\n bra ne,busy,nop\n bra loop,nop",
     true},
    {"a count", "loop: add #1,r0\n bra loop,nop", false},
    {"a count in rc0", "st_s #60000,rc0\nloop: dec rc0\n bra loop,nop", false},
    {"a walk of an index", "loop: addr #1<<16,ru\n bra loop,nop", false},
    {"a value that flips", "loop: not r0\n bra loop,nop", false},
    {"a store", "loop: st_s r0,flag\n bra loop,nop", false},
    {"a store to a register", "loop: st_s r0,xybase\n bra loop,nop", false},
};

START_TEST(only_loops_that_change_nothing_are_waiting)
{
    guest *subject =
        guest_bare(0, guest_text(".segment local_ram\nflag: .dc.s 0\n.text\n cmp r0,r0\n%s", loops[_i].loop));
    ck_assert_int_eq(aries_run_frame(subject->machine, CYCLES), ARIES_STOP_CYCLES);
    const aries_core_report *core = guest_core(subject, 0);
    ck_assert_uint_eq(core->working + core->waiting, CYCLES);
    ck_assert_msg(loops[_i].waits ? core->working < FIRST_TURNS : core->waiting == 0, "%s: %d cycles of work",
                  loops[_i].fact, (int)core->working);
    guest_free(subject);
}
END_TEST

START_TEST(a_handler_works_while_its_program_waits)
{
    guest *subject = guest_with_bios("mv_s #31,r0\n mv_s #routine,r1\n jsr _IntSetVectorX,nop\n"
                                     "loop: bra loop,nop\n"
                                     "routine: st_s #1000,rc0\nspin: dec rc0\n bra c0ne,spin,nop\n rts nop");
    guest_run(subject, 4);
    const aries_core_report *core = guest_core(subject, 3);
    ck_assert_uint_gt(core->working, 3 * 4000);
    ck_assert_uint_lt(core->working, 30000);
    ck_assert_uint_gt(core->peak_frame_working, 4000);
    ck_assert_uint_lt(core->peak_frame_working, core->working / 2);
    guest_free(subject);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("waiting");
    TCase *tests = suite_case(suite, "waiting");
    tcase_add_loop_test(tests, only_loops_that_change_nothing_are_waiting, 0, COUNT(loops));
    tcase_add_test(tests, a_handler_works_while_its_program_waits);
    return suite;
}
