/* Which loops count as waiting. */
#include "emu/tools/profile/profile.h"
#include "tests/fast/lockstep.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { CYCLES = 20000, FIRST_ITERATIONS = 250, FRAME_CYCLES = 900900 };

typedef struct {
    const char *fact, *loop;
    bool waits;
} loop_case;

#define TEST_FLAG "ld_s flag,r0\n nop\n cmp #0,r0\n"
#define UNTIL_FLAG TEST_FLAG "bra eq,loop,nop\n halt\n"
#define COUNT_IN(place) "ld_s " place ",r1\n nop\n add #1,r1\n st_s r1," place "\n"
#define WAIT_FOR_DMA(label) label ": ld_s mdmactl,r0\n nop\n bits #4,>>#0,r0\n bra ne," label ",nop\n"
#define START_DMA(flags, base)                                                                      \
    "mv_s #" flags ",r4\n mv_s " base ",r5\n mv_s #words,r6\n st_v v1,command\n mv_s #command,r0\n" \
    "st_s r0,mdmacptr\n" WAIT_FOR_DMA("busy")
#define READ_A_WORD "1<<16|1<<13"
#define TEST_WORD "ld_s words,r0\n nop\n cmp #0,r0\n"
#define OVER_WORDS(body) \
    "mv_s #words,r2\n st_s #64,rc0\ninner: " body "\n { add #4,r2\n dec rc0 }\n bra c0ne,inner,nop\n"

static const char BARE_PRELUDE[] = ".segment local_ram\n.align.v\ncommand: .ds.s 4\nwords: .ds.s 64\n"
                                   "flag: .dc.s 0\ncount: .dc.s 0\nlimit: .dc.s 1000000\nlink: .dc.s 0\n"
                                   ".text\n st_s #$20101000,sp\n mv_s #$20100c00,r31\n cmp r0,r0\n";

static const loop_case bare_loops[] = {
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
    {"a store that changes nothing", "loop: st_s r0,count\n bra loop,nop", true},
    {"such a store to a register", "loop: st_s r0,xybase\n bra loop,nop", true},
    {"a poll that counts in a register", "loop: add #1,r1\n" UNTIL_FLAG, true},
    {"one that counts in the packet that tests",
     "loop: ld_s flag,r0\n nop\n { cmp #0,r0\n addr #1<<16,ru }\n bra eq,loop,nop", true},
    {"one that counts by a register", "mv_s #3,r2\nloop: add r2,r1\n" UNTIL_FLAG, true},
    {"one that counts in 64 bits", "loop: add #1,r2\n addwc #0,r3\n" UNTIL_FLAG, true},
    {"one that counts in memory", "loop: " COUNT_IN("count") UNTIL_FLAG, true},
    {"one that counts on the stack", "loop: " COUNT_IN("(r31)") UNTIL_FLAG, true},
    {"one that counts and saves its count",
     "bra loop,nop\nf: push v3,rz\n" TEST_FLAG "pop v3,rz\n nop\n rts nop\n"
     "loop: add #1,r12\n jsr f,nop\n bra eq,loop,nop",
     true},
    {"one whose count chooses a path", "loop: add #1,r1\n btst #0,r1\n bra eq,even,nop\n mv_s #1,r2\neven: " UNTIL_FLAG,
     true},
    {"one with a timeout",
     "st_s #60000,rc0\nloop: " TEST_FLAG "bra ne,out,nop\n dec rc0\n bra c0ne,loop,nop\nout: halt", true},
    {"one with a timeout, as a compiler writes it without optimising",
     "loop: " TEST_FLAG "bra eq,more,nop\n bra out,nop\nmore: " COUNT_IN(
         "(r31)") "ld_s limit,r2\n nop\n cmp r2,r1\n bra lt,loop,nop\nout: halt",
     true},
    {"one of a status register that counts", "loop: ld_s commctl,r0\n add #1,r1\n btst #31,r0\n bra eq,loop,nop", true},
    {"one of three flags",
     "loop: mv_s #words,r2\n sub r3,r3\n st_s #3,rc0\ninner: ld_s (r2),r0\n { add #4,r2\n dec rc0 }\n"
     "or r0,r3\n bra c0ne,inner,nop\n cmp #0,r3\n bra eq,loop,nop\n halt",
     true},
    {"one of four flags in turn",
     "loop: add #4,r1\n and #12,r1\n add #words,r1,r2\n ld_s (r2),r0\n nop\n cmp #0,r0\n bra eq,loop,nop", true},
    {"one by DMA", "loop: " START_DMA(READ_A_WORD, "#$40000000") TEST_WORD "bra eq,loop,nop", true},

    {"a count", "loop: add #1,r0\n bra loop,nop", false},
    {"a count in rc0", "st_s #60000,rc0\nloop: dec rc0\n bra loop,nop", false},
    {"a count in memory", "loop: " COUNT_IN("count") "bra loop,nop", false},
    {"a walk of an index", "loop: addr #1<<16,ru\n bra loop,nop", false},
    {"a value that flips", "loop: not r0\n bra loop,nop", false},
    {"a delay", "st_s #60000,rc0\nloop: { bra c0ne,loop,nop\n dec rc0 }", false},
    {"a delay that loads its limit", "loop: " COUNT_IN("(r31)") "ld_s limit,r2\n nop\n cmp r2,r1\n bra lt,loop,nop",
     false},
    {"a delay that tests a flag and goes on",
     "st_s #60000,rc0\nloop: " TEST_FLAG "bra eq,on,nop\n mv_s #1,r2\non: { bra c0ne,loop,nop\n dec rc0 }", false},
    {"a delay within a poll", "loop: st_s #100,rc0\ninner: { bra c0ne,inner,nop\n dec rc0 }\n" UNTIL_FLAG, false},
    {"a clear of what is clear", "loop: " OVER_WORDS("st_s r3,(r2)") UNTIL_FLAG, false},
    {"the same unrolled", "loop: st_v v2,words\n st_v v2,words+16\n st_v v2,words+32\n" UNTIL_FLAG, false},
    {"a copy of what is there", "loop: " OVER_WORDS("ld_s (r2),r3\n nop\n st_s r3,(r2)") UNTIL_FLAG, false},
    {"a checksum of zeros", "loop: sub r4,r4\n" OVER_WORDS("ld_s (r2),r3\n nop\n add r3,r4") UNTIL_FLAG, false},
    {"a search", "loop: " OVER_WORDS("ld_s (r2),r3\n nop\n cmp #1,r3\n bra eq,out,nop") "bra loop,nop\nout: halt",
     false},
    {"a search of a ring",
     "loop: add #4,r1\n and #252,r1\n add #words,r1,r2\n ld_s (r2),r0\n nop\n cmp #0,r0\n bra eq,loop,nop", false},
    {"a search that steps by a register",
     "mv_s #4,r4\n mv_s #flag,r5\nloop: mv_s #words,r2\n"
     "inner: ld_s (r2),r3\n add r4,r2\n cmp r5,r2\n bra ne,inner,nop\n bra loop,nop",
     false},
    {"a search by computing",
     "mv_s #-1,r2\nloop: add #1,r1\n ld_s flag,r0\n nop\n add r1,r0\n cmp r2,r0\n bra ne,loop,nop", false},
    {"random numbers until a flag", "mv_s #1,r1\nloop: add r1,>>#-2,r1\n add #1,r1\n" UNTIL_FLAG, false},
    {"products until a flag", "loop: add #1,r1\n mv_s r1,r2\n mul r1,r2,>>#0,r2\n" UNTIL_FLAG, false},
    {"a renderer that polls its DMA", "loop: " START_DMA("1<<16", "#$40000000") UNTIL_FLAG, false},
    {"a search by DMA",
     "mv_s #$40000000,r8\nloop: add #4,r8\n" START_DMA(READ_A_WORD, "r8") TEST_WORD "bra eq,loop,nop", false},
    {"a read by DMA that nothing tests", "loop: " START_DMA(READ_A_WORD, "#$40000000") UNTIL_FLAG, false},
};

static const char *bare_source(const char *loop)
{
    return guest_text("%s%s", BARE_PRELUDE, loop);
}

/* Work that starts DMA waits for it, but that is all. */
START_TEST(only_loops_that_get_nowhere_are_waiting)
{
    const loop_case *one = &bare_loops[_i];
    guest *subject = guest_bare(0, bare_source(one->loop));
    ck_assert_int_eq(aries_run_frame(subject->machine, CYCLES), ARIES_STOP_CYCLES);
    const aries_core_report *core = guest_core(subject, 0);
    ck_assert_uint_eq(core->working + core->waiting, CYCLES);
    uint64_t most_waiting = strstr(one->loop, "mdmacptr") ? CYCLES / 2 : 0;
    ck_assert_msg(one->waits ? core->working < FIRST_ITERATIONS : core->waiting <= most_waiting,
                  "%s: %d cycles of work", one->fact, (int)core->working);
    guest_free(subject);
}
END_TEST

#define TEST_SHARED "mv_s #$80500000,r0\n ld_s (r0),r0\n nop\n cmp #0,r0\n"
#define UNTIL_SHARED TEST_SHARED "bra eq,loop,nop\n"
#define READ_CLOCK "mv_s #0,r0\n mv_s #0,r1\n jsr _TimeElapsed,nop\n"
#define READ_REGISTER(mpe) "mv_s #" mpe ",r0\n mv_s #$20500300,r1\n jsr _MPEReadRegister,nop\n cmp #5,r0\n"
#define MANY_TIMES "add #1,r12\n cmp #1000000,r12\n bra lt,loop,nop\n"
#define SLOW_DIVIDE "divide: mv_s r0,r2\n sub r0,r0\nmore: sub #16,r2\n rts lt,nop\n add #1,r0\n bra more,nop\n"

static const struct {
    const char *fact, *loop;
    wait_cause cause; /* WAIT_CAUSES for work */
} bios_loops[] = {
    {"the clock", "loop: " READ_CLOCK "cmp #100000,r0\n bra lt,loop,nop", WAIT_TIMER},
    {"the clock in microseconds, with a count",
     "loop: add #1,r12\n mv_s #0,r0\n mv_s r31,r1\n sub #16,r1\n jsr _TimeElapsed,nop\n sub #16,r31,r1\n ld_s "
     "(r1),r0\n nop\n"
     "cmp #999999,r0\n bra lt,loop,nop",
     WAIT_TIMER},
    {"the clock, divided in a loop",
     "loop: " READ_CLOCK "add #400,r0\n jsr divide,nop\n cmp #1000,r0\n bra lt,loop,nop\n halt\n" SLOW_DIVIDE,
     WAIT_TIMER},
    {"the count of fields", "loop: add #1,r12\n mv_s #-1,r0\n jsr _VidSync,nop\n cmp #1000,r0\n bra lt,loop,nop",
     WAIT_VIDEO},
    {"_BiosPoll", "loop: jsr _BiosPoll,nop\n" UNTIL_SHARED, WAIT_CORE},
    {"_BiosPoll alone", "loop: jsr _BiosPoll,nop\n bra loop,nop", WAIT_NOTHING},
    {"_MPEReadRegister", "loop: " READ_REGISTER("1") "bra ne,loop,nop", WAIT_CORE},
    {"two of those, with a timeout",
     "loop: " READ_REGISTER("1") "bra eq,out,nop\n" READ_REGISTER("2") "bra eq,out,nop\n" MANY_TIMES "out: halt",
     WAIT_CORE},
    {"_DCacheFlush", "loop: jsr _DCacheFlush,nop\n" UNTIL_SHARED, WAIT_CORE},
    {"_DCacheSync, with a count that it writes back",
     "mv_s #$80500100,r13\nloop: " COUNT_IN("(r13)") "jsr _DCacheSync,nop\n" UNTIL_SHARED, WAIT_CORE},
    {"a call that fails", "loop: mv_s #3,r0\n jsr _MPEAllocSpecific,nop\n cmp #0,r0\n bra lt,loop,nop", WAIT_CORE},

    {"so many readings of the clock", "loop: " READ_CLOCK MANY_TIMES, WAIT_CAUSES},
    {"so many flushes", "loop: jsr _DCacheFlush,nop\n" MANY_TIMES, WAIT_CAUSES},
    {"a delay after a test of the clock",
     "loop: jsr step,nop\n bra loop,nop\n"
     "step: ld_s rz,r12\n nop\n" READ_CLOCK
     "cmp #100000,r0\n rts ge,nop\n st_s #200,rc0\ninner: { bra c0ne,inner,nop\n dec rc0 }\n jmp (r12),nop",
     WAIT_CAUSES},
    {"a call that acts", "loop: mv_s #1,r0\n jsr _AudioMute,nop\n" UNTIL_SHARED, WAIT_CAUSES},
};

START_TEST(a_wait_may_call_the_bios_and_the_profiler_says_what_for)
{
    guest *subject = guest_with_bios(bios_loops[_i].loop);
    run_profile *profile = profile_start(subject->machine);
    guest_run(subject, 2);
    profile_finish(profile);
    const aries_core_report *core = guest_core(subject, 3);
    const profiled_core *profiled = &profile->cores[3];
    wait_cause cause = bios_loops[_i].cause;
    ck_assert_uint_eq(profiled->counts.waiting, core->waiting);
    ck_assert_msg(cause == WAIT_CAUSES ? core->waiting < core->cycles / 20
                                       : profiled->waits.cycles[cause] > core->cycles / 100 * 98,
                  "%s: %d of %d cycles are waiting", bios_loops[_i].fact, (int)core->waiting, (int)core->cycles);
    profile_free(profile);
    guest_free(subject);
}
END_TEST

static void load_program(const void *program, aries_machine *machine)
{
    aries_error error;
    ck_assert_msg(aries_load(machine, program, &error), "%s", error.message);
}

START_TEST(the_engines_agree_on_each_loop)
{
    bool is_bare = _i < COUNT(bare_loops);
    guest *subject = is_bare ? guest_bare(0, bare_source(bare_loops[_i].loop))
                             : guest_with_bios(bios_loops[_i - COUNT(bare_loops)].loop);
    lockstep_plan plan = {.seed = (uint64_t)_i,
                          .cycles = is_bare ? 4 * CYCLES : FRAME_CYCLES / 3,
                          .rivals = (1 << RIVALS) - 1,
                          .load = load_program,
                          .context = subject->program};
    ck_assert(lockstep_agrees(&plan, stderr));
    guest_free(subject);
}
END_TEST

START_TEST(a_state_saved_during_an_examination_resumes_it)
{
    const char *source =
        bare_source("loop: " COUNT_IN("count") START_DMA(READ_A_WORD, "#$40000000") TEST_WORD "bra eq,loop,nop");
    guest *straight = guest_bare(0, source);
    guest *resumed = guest_bare(0, source);
    for (uint64_t cycle = 70; cycle < 600; cycle += 70) {
        aries_error error;
        uint8_t *bytes = NULL;
        size_t size = 0;
        aries_run_frame(resumed->machine, cycle);
        ck_assert_msg(aries_save_state(resumed->machine, &bytes, &size, &error) &&
                          aries_load_state(resumed->machine, bytes, size, &error),
                      "%s", error.message);
        free(bytes);
    }
    aries_run_frame(straight->machine, CYCLES);
    aries_run_frame(resumed->machine, CYCLES);
    ck_assert_uint_gt(guest_core(resumed, 0)->waiting, CYCLES / 10 * 9);
    ck_assert_uint_eq(aries_state_hash(resumed->machine), aries_state_hash(straight->machine));
    guest_free(straight);
    guest_free(resumed);
}
END_TEST

static uint64_t working_in(guest *subject, uint64_t cycles)
{
    uint64_t before = guest_core(subject, 0)->working;
    uint64_t until = aries_get_report(subject->machine)->cycles + cycles;
    while (aries_run_frame(subject->machine, until) == ARIES_STOP_FRAME)
        continue;
    return guest_core(subject, 0)->working - before;
}

/* The loop starts with 2,000 jobs, which are too many for its first examinations to see it wait. */
START_TEST(one_loop_works_when_it_has_a_job_and_waits_when_it_has_none)
{
    guest *subject = guest_bare(0, bare_source("mv_s #2000,r0\n st_s r0,flag\nloop: add #1,r12\n" TEST_FLAG
                                               "bra eq,idle,nop\n sub #1,r0\n st_s r0,flag\n"
                                               "idle: btst #17,r12\n bra eq,on,nop\n"
                                               "sub r12,r12\n mv_s #2000,r0\n st_s r0,flag\non: bra loop,nop"));
    enum { JOB_CYCLES = 14, ROUND_CYCLES = 14 << 17 };
    working_in(subject, ROUND_CYCLES / 2);
    uint64_t working = working_in(subject, ROUND_CYCLES);
    ck_assert_uint_ge(working, 2000 * JOB_CYCLES);
    ck_assert_uint_lt(working, 2000 * JOB_CYCLES + FIRST_ITERATIONS);
    guest_free(subject);
}
END_TEST

/* With a step of 0 it polls one word. With another it searches, in iterations that are just as long. */
START_TEST(a_wait_that_has_become_work_is_found_out)
{
    guest *subject =
        guest_bare(0, bare_source("mv_s #words,r2\n jsr scan,nop\n mv_s #4,r3\nagain: jsr scan,nop\n bra again,nop\n"
                                  "scan: st_s #10000,rc0\nloop: add r3,r4\n and #252,r4,r0\n add r2,r0\n ld_s (r0),r0\n"
                                  "dec rc0\n cmp #0,r0\n rts ne,nop\n bra c0ne,loop,nop\n rts nop"));
    ck_assert_uint_lt(working_in(subject, 90000), FIRST_ITERATIONS);
    working_in(subject, 150000);
    ck_assert_uint_eq(working_in(subject, CYCLES), CYCLES);
    guest_free(subject);
}
END_TEST

START_TEST(a_handler_works_while_its_program_waits)
{
    guest *subject = guest_with_bios(guest_text("mv_s #31,r0\n mv_s #routine,r1\n jsr _IntSetVectorX,nop\n"
                                                "loop: %s bra loop,nop\n"
                                                "routine: st_s #1000,rc0\nspin: dec rc0\n bra c0ne,spin,nop\n rts nop",
                                                _i ? "add #1,r12\n" UNTIL_SHARED : ""));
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
    tcase_add_loop_test(tests, only_loops_that_get_nowhere_are_waiting, 0, COUNT(bare_loops));
    tcase_add_loop_test(tests, a_wait_may_call_the_bios_and_the_profiler_says_what_for, 0, COUNT(bios_loops));
    tcase_add_loop_test(tests, the_engines_agree_on_each_loop, 0, COUNT(bare_loops) + COUNT(bios_loops));
    tcase_add_test(tests, a_state_saved_during_an_examination_resumes_it);
    tcase_add_test(tests, one_loop_works_when_it_has_a_job_and_waits_when_it_has_none);
    tcase_add_test(tests, a_wait_that_has_become_work_is_found_out);
    tcase_add_loop_test(tests, a_handler_works_while_its_program_waits, 0, 2);
    return suite;
}
