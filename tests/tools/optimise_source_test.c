/* What the optimiser keeps of the source, what it refuses, and what its check notices. */
#include "emu/aries.h"
#include "emu/tools/optimise/proof.h"
#include "tests/support/suite.h"
#include "tests/tools/optimised.h"

#define HARNESS ".include \"harness.i\"\n"
#define END_LOOP " add #4,r0\n add #4,r1\n dec rc0\n bra c0ne,item,nop\n"
#define COPY_LOOP "item: ld_s (r0),r4\n nop\n st_s r4,(r1)\n" END_LOOP
#define ASSERT_HAS(text, words) ck_assert_msg(strstr(text, words), "'%s' is not in: %.3000s", words, text)

static const optimised_options ALL_PROMISES = {.scratch = "r0-r27", .is_disjoint = true};

START_TEST(names_comments_line_ends_and_the_rest_of_the_file_stay)
{
    static const char before[] = "\xef\xbb\xbf; caf\xe9  \r\n.include \"harness.i\"\r\nword = r4\r\n";
    static const char after[] = "\r\n\t; next\r\nother:\trts\tnop  ";
    g_autofree char *old =
        g_strconcat(before,
                    "routine:: ; on the label\r\nSTEP = 4 ; bytes\r\n st_s #COUNT,rc0\r\n ; above\r\n"
                    "item: ld_s (r0),word // beside\r\n nop /* on a nop,\r\n and on */\r\n"
                    " and #~(STEP << 8),word\r\n st_s word,(r1)\r\n add #STEP,r0\r\n add #STEP,r1\r\n"
                    " dec rc0\r\n bra c0ne,item,nop\r\n rts nop ; last\r\n",
                    after, NULL);
    g_autofree char *new = optimised(old, ALL_PROMISES);
    ck_assert(g_str_has_prefix(new, before) && g_str_has_suffix(new, after));
    static const char *const kept[] = {"routine::\r\n",
                                       "; on the label",
                                       "STEP = 4 ; bytes\r\n",
                                       "#COUNT,rc0",
                                       "; above",
                                       "; beside",
                                       "; on a nop,",
                                       "; and on",
                                       "#~(STEP << 8),word",
                                       "#STEP,r0",
                                       "; last",
                                       "\nitem:",
                                       "item: 10 cycles an iteration before, 2 after, and the bound is 2."};
    for (int i = 0; i < COUNT(kept); i++)
        ASSERT_HAS(new, kept[i]);
    for (const char *at = new; (at = strchr(at + 1, '\n'));)
        ck_assert_int_eq(at[-1], '\r');
    optimised_assert_same(old + 3, new + 3, 7, false);
}
END_TEST

/* Each has to come out quicker, with the same results. */
static const char *const awkward[] = {
    /* Local names, and data that moves with the routine's end. */
    HARNESS
    "routine:\n`word = r4\n st_s r2,rc0\n mv_s #`after,r5\n ld_s (r5),r6\n`item: ld_s (r0),`word\n nop\n add r6,`word\n"
    " st_s `word,(r1)\n add #4,r0\n add #4,r1\n dec rc0\n bra c0ne,`item,nop\n rts nop\n.align.s\n`after: .dc.s 77\n",
    /* A name that changes its meaning, and lines that .while repeats. */
    HARNESS "routine: st_s r2,rc0\nx = r4\nitem: ld_s (r0),x\n nop\n copy x,r5\nx = r5\ni = 1\n.while i < 4\n eor "
            "x,>>#i,x\ni = i + 1\n.end\n"
            " st_s x,(r1)\n" END_LOOP " rts nop\n.if i != 4\n.error \"i\"\n.endif\n",
    /* A macro with a label of its own, used twice. */
    HARNESS ".macro least limit\n cmp #limit,r4\n bra ge,`done,nop\n mv_s #limit,r4\n`done:\n.mend\n"
            "routine: st_s r2,rc0\n ld_s (r0),r4\n nop\n least 5\n neg r4\n least -900\n st_s r4,(r1)\n rts nop\n",
    /* A call in the loop, to a routine whose last delay slot has a load. */
    HARNESS "routine: push v7,rz\n st_s r2,rc0\nitem: jsr fetch,nop\n add #4,r0\n mv_s #3,r5\n add r5,r4\n st_s "
            "r4,(r1)\n add #4,r1\n"
            " dec rc0\n bra c0ne,item,nop\n pop v7,rz\n nop\n rts nop\nfetch: rts\n nop\n ld_s (r0),r4\n",
    /* A second entry, and a jump to other code at the end. */
    HARNESS "routine: add #1,r2\n sub #1,r2\nsecond: st_s r2,rc0\n" COPY_LOOP
            " bra away,nop\nother: bra second,nop\naway: st_s r4,result\n rts nop\n",
    /* The loop is the routine's first line, and a device is used after it. */
    HARNESS
    "routine: ld_s (r0),r4\n add #4,r0\n st_s r4,(r1)\n add #4,r1\n sub #1,r2\n bra ne,routine,nop\n st_s r4,comminfo\n"
    " ld_s comminfo,r5\n nop\n st_s r5,result\n rts nop\n",
    /* A forward branch to the loop's head, and one out of a forward branch. */
    HARNESS "routine: st_s r2,rc0\nitem: rts c0eq,nop\n dec rc0\n ld_s (r0),r4\n add #4,r0\n btst #7,r4\n bra "
            "eq,item,nop\n st_s r4,(r1)\n"
            " add #4,r1\n bra item,nop\n",
    /* An aligned loop. */
    HARNESS "routine: st_s r2,rc0\n.align 32,nop\n" COPY_LOOP " rts nop\n",
    /* A count that is written in, and is long. */
    HARNESS "routine: mv_s #20000,r5\nitem: eor r2,r3\n rot #3,r3,r3\n sub #1,r5\n bra ne,item,nop\n st_s r3,result\n "
            "rts nop\n",
};

START_TEST(an_awkward_routine_gains_and_keeps_its_results)
{
    g_autofree char *new = optimised(awkward[_i], ALL_PROMISES);
    ck_assert_uint_lt(optimised_run(new, 40, false).cycles, optimised_run(awkward[_i], 40, false).cycles);
    for (int count = 1; count <= 4; count++)
        optimised_assert_same(awkward[_i], new, count, count == 3);
}
END_TEST

START_TEST(a_load_in_the_callers_delay_slot_has_time_to_land)
{
    static const char old[] =
        HARNESS "routine: push v7,rz\n jsr inner\n nop\n ld_s (r0),r5\n pop v7,rz\n nop\n rts nop\n"
                "inner: add #4,r1\n mv_s #7,r6\n add r5,r6\n st_s r6,(r1)\n rts nop\n";
    g_autofree char *new = optimised(old, (optimised_options){.label = "inner", .scratch = "r0-r27"});
    ck_assert_ptr_null(strstr(new, "unchanged"));
    optimised_assert_same(old, new, 1, true);
}
END_TEST

/* A local access straight after a load that misses can freeze the MPE, so the store cannot have the next packet. */
START_TEST(cached_code_leaves_a_gap_after_a_load_unless_its_pointers_are_local)
{
    static const char old[] = ".cache\n.text\n.origin $80010000\nroutine: st_s r2,rc0\n" COPY_LOOP " rts nop\n";
    optimised_options options = ALL_PROMISES;
    g_autofree char *careful = optimised(old, options);
    options.is_local = true;
    g_autofree char *local = optimised(old, options);
    ASSERT_HAS(local, "before, 2 after");
    ck_assert_ptr_null(strstr(careful, "before, 2 after"));
}
END_TEST

/* An interrupt handler in C would overwrite a word below r31. */
START_TEST(the_c_stack_is_lowered_before_it_is_used_and_raised_after)
{
    g_autofree char *new = optimised(
        "routine: sub #16,r31\n copy r31,r4\n st_s r0,(r4)\n nop\n ld_s (r4),r1\n nop\n add #16,r31\n rts nop\n",
        ALL_PROMISES);
    const char *lowered = strstr(new, "#16,r31");
    ck_assert(lowered && lowered < strstr(new, "st_s") && !strstr(new, "unchanged"));
    const char *load = strstr(new, "ld_s");
    ck_assert_ptr_nonnull(strstr(strchr(load, '\n'), "add     #16,r31"));
    ck_assert(load[-8] == ' ' || strchr(load, '}') < strstr(load, "#16,r31"));
}
END_TEST

START_TEST(names_may_be_left_for_the_linker)
{
    g_autofree char *new =
        optimised(".import table\nroutine: mv_s #table + 4,r0\n st_s r2,rc0\n" COPY_LOOP " jmp _next,nop\n",
                  (optimised_options){0});
    ASSERT_HAS(new, "#table + 4,r0");
    ASSERT_HAS(new, "jmp     _next,nop");
    ASSERT_HAS(new, "before, 3 after");
}
END_TEST

START_TEST(a_device_is_known_through_a_pointer_too)
{
    g_autofree char *new =
        optimised("routine: mv_s #addrof(mdmacptr),r5\n ld_s (r0),r4\n nop\n st_s r4,(r1)\n st_s r1,(r5)\n rts nop\n",
                  ALL_PROMISES);
    ck_assert(strstr(new, "r4,(r1)") < strstr(new, "r1,(r5)"));
}
END_TEST

START_TEST(a_condition_that_was_resolved_is_guarded)
{
    static const char old[] = HARNESS "routine: st_s r2,rc0\nitem: ld_s (r0),r4\n nop\n.if COUNT > 9\n not r4\n.else\n "
                                      "neg r4\n.endif\n st_s r4,(r1)\n" END_LOOP " rts nop\n";
    g_autofree char *new = optimised(old, ALL_PROMISES);
    optimised_assert_same(old, new, 10, false);
    g_autofree char *other = g_strconcat("COUNT = 9\n", new, NULL);
    aries_error error;
    ck_assert_ptr_null(
        aries_program_parse("tests/data/cases/naive/test.s", (const uint8_t *)other, strlen(other), &error));
    ASSERT_HAS(error.message, "optimised for other equates");
}
END_TEST

START_TEST(a_routine_that_cannot_gain_keeps_its_lines)
{
    g_autofree char *new =
        optimised("routine: { rts\n  add r0,r1 }  ; sum\n\tneg r1\n\tabs r1\n", (optimised_options){0});
    ASSERT_HAS(new, "unchanged");
    ck_assert(g_str_has_suffix(new, "{ rts\n  add r0,r1 }  ; sum\n\tneg r1\n\tabs r1\n"));
}
END_TEST

static const struct {
    const char *source, *message;
} refused[] = {
    {"routine: ld_s (r0),r4\n add r4,r5\n rts nop\n", "test.s:2: r4 is used before the load or multiply on line 1"},
    {"routine: add r4,r5\n bra ne,routine\n nop\n ld_s (r0),r4\n rts nop\n",
     "test.s:1: r4 is used before the load or multiply on line 4"},
    {"routine: ld_s (r0),r4\n mv_s r1,r2\n rts nop\n", "test.s:2: this needs the write port"},
    {"routine: nop\n ld_s pcexec,r4\n rts nop\n", "test.s:2: this depends on the address of its own packet"},
    {"routine: nop\n mv_s #back,r4\nback: rts nop\n", "test.s:2: this uses an address inside the routine"},
    {" jmp routine + 2,nop\nroutine: nop\n nop\n rts nop\n", "test.s:1: this uses an address inside the routine"},
    {"routine: nop\n rti (rzi1),nop\n", "test.s:2: an interrupt handler"},
    {"routine: nop\n.align 8,nop\nother:: rts nop\n", "test.s:2: .align cannot keep its place"},
    {"routine: add r0,r1\n add r1,r2\n", "test.s:2: the routine runs past its last instruction"},
    {".macro m\nroutine: nop\n rts nop\n.mend\n m\n", "test.s:2: the routine has to start in the file itself"},
    {"routine: add r0,r1\n nop\n bra routine,nop\n", "test.s:1: the new schedule cannot be checked"},
};

START_TEST(a_refusal_names_the_line)
{
    aries_error error;
    ck_assert_ptr_null(optimised_or_refused(refused[_i].source, ALL_PROMISES, &error));
    ASSERT_HAS(error.message, refused[_i].message);
}
END_TEST

/* The same number of bytes each, and wrong only for some inputs. */
static const struct {
    const char *old, *new, *difference;
} wrong[] = {
    {"ld_s (r0),r4\n st_s r5,(r1)\n nop", "st_s r5,(r1)\n ld_s (r0),r4\n nop", "r4 differs"},
    {"st_s r2,rc0\nl: dec rc0\n add #1,r4\n bra c0ne,l,nop", "st_s r2,rc0\nl: add #1,r4\n dec rc0\n bra c1ne,l,nop",
     "differs"},
    {"cmp r4,r5\n bra eq,l,nop\n st_s r4,(r1)\nl: nop", "cmp r4,r5\n bra vs,l,nop\n st_s r4,(r1)\nl: nop",
     "what it stores"},
    {"ld_s (r1),r8\n nop\n nop", "ld_s (r1),r8\n nop\n st_s r8,(r1)", "what it stores"},
    {"nop\n nop", "ld_s (r1),r8\n nop", "where it loads from"},
    {"st_s r4,comminfo\n st_s r4,(r0)", "st_s r4,(r0)\n st_s r4,comminfo", "devices"},
    {"copy r5,r4\n mul r6,r5\n nop", "mul r6,r5\n copy r5,r4\n nop", "r4 differs"},
};

START_TEST(the_check_notices_a_wrong_schedule)
{
    outlined_source sources[2];
    source_routine routines[2];
    routine_facts facts;
    proof_summary summary;
    aries_error error;
    for (int i = 0; i < 2; i++) {
        g_autofree char *text = g_strdup_printf("routine: %s\n rts nop\n", i ? wrong[_i].new : wrong[_i].old);
        ck_assert(outlined_source_assemble(&sources[i], &(asm_source){"a.s", text, strlen(text), .origin = 0}, &error));
        ck_assert(routine_find(&routines[i], &sources[i], "routine", &error));
    }
    ck_assert(facts_find(&facts, &routines[0], (caller_promises){.scratch = PLACE(8)}, &error));
    ck_assert(proof_run(&facts, &routines[0], &summary, &error));
    ck_assert(!proof_run(&facts, &routines[1], &summary, &error));
    ASSERT_HAS(error.message, wrong[_i].difference);
    facts_free(&facts);
    for (int i = 0; i < 2; i++) {
        routine_free(&routines[i]);
        outlined_source_free(&sources[i]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("optimise source");
    TCase *tests = suite_case(suite, "source");
    tcase_add_test(tests, names_comments_line_ends_and_the_rest_of_the_file_stay);
    tcase_add_loop_test(tests, an_awkward_routine_gains_and_keeps_its_results, 0, COUNT(awkward));
    tcase_add_test(tests, a_load_in_the_callers_delay_slot_has_time_to_land);
    tcase_add_test(tests, cached_code_leaves_a_gap_after_a_load_unless_its_pointers_are_local);
    tcase_add_test(tests, the_c_stack_is_lowered_before_it_is_used_and_raised_after);
    tcase_add_test(tests, names_may_be_left_for_the_linker);
    tcase_add_test(tests, a_device_is_known_through_a_pointer_too);
    tcase_add_test(tests, a_condition_that_was_resolved_is_guarded);
    tcase_add_test(tests, a_routine_that_cannot_gain_keeps_its_lines);
    tcase_add_loop_test(tests, a_refusal_names_the_line, 0, COUNT(refused));
    tcase_add_loop_test(tests, the_check_notices_a_wrong_schedule, 0, COUNT(wrong));
    return suite;
}
