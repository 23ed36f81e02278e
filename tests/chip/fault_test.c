/* Guests that go astray, and things that are not modelled. */
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <string.h>

#define COMMAND(words) ".segment local_ram\n.align.v\ncommand: .dc.s " words "\n.text\n"

static const struct {
    int mpe;
    const char *source, *message;
} faults[] = {
    {1, "mv_s #$20101000,r1\nbad: ld_s (r1),r0",
     "MPE 1 faulted at $20300006 (bad) { ld_s (r1),r0 }: load from $20101000"},
    {0, "mv_s #$20102000,r1\n st_s r0,(r1)", "store to $20102000"},
    {0, "mv_s #$20000000,r1\n st_s r0,(r1)", "store to $20000000"},
    {2, "mv_s #$20000000,r1\n ld_s (r1),r0", "load from $20000000"},
    {2, "mv_s #$80000000,r1\n ld_s (r1),r0", "load from $80000000"},
    {3, "mv_s #$80800000,r1\n ld_s (r1),r0", "load from $80800000"},
    {0, "push v0", "store to $fffffff0"},
    {0, "f: nop\n jmp (r0),nop", "(f+$2) { jmp (r0),nop }: execution went on to $00000000"},
    {1, "jmp $80010000,nop", "execution went on to $80010000"},
    {1, "jmp $20300ffe,nop", "execution went on to $20301000"},
    {0, "nop\n.dc.w $8800,0,$8800,0", "the bytes at $20300002 are no packet"},
    {0, "breakpoint", "breakpoint at $20300000"},
    {0, "st_s #$20100006,dabreak\n st_s #$80,mpectl\n ld_s $20100004,r0\n st_v v1,$20100000",
     "{ st_v v1,$20100000 }: data breakpoint at $20100006"},
    {0, ".nowarnings\n ld_s rx,r0\n mv_s r1,r2", "follows a load"},
    {0, ".nowarnings\n mul r0,r1\n addm r2,r3,r4", "follows a multiply"},
    {0, "st_s #$80,excepsrc", "raised the exceptions $00000080"},
    {1, COMMAND("1<<16,$80000000,command") "go: st_s #command,mdmacptr", "(go) { st_s #$20100000,mdmacptr }: its DMA"},
    {1, COMMAND("1<<16,$40000000,command") "st_s #command,odmacptr", "command reaches $40000000"},
    {1, COMMAND("8<<16,$40000000,$20100ff0") "st_s #command,mdmacptr", "command reaches $20101000"},
    {1, COMMAND("$c040,$48000000,1<<16,1<<16,command") "st_s #command,mdmacptr", "command reaches $48000000"},
    {1, COMMAND("$8000,$40000000,command") "st_s #command,mdmacptr", "flags $00008000"},
    {1, "st_s #$20101000,mdmacptr", "command lies at $20101000"},
    {1, COMMAND("1<<16,$40000000,command") "st_s #command,mdmacptr\n st_s #command,mdmacptr", "another was pending"},
};

START_TEST(a_fault_names_its_place_and_cause)
{
    guest *subject = guest_bare(faults[_i].mpe, guest_text("%s\nstay: bra stay,nop", faults[_i].source));
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_FAULT);
    const char *message = aries_fault_message(subject->machine);
    ck_assert_msg(strstr(message, faults[_i].message), "%s", message);
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_FAULT);
    guest_free(subject);
}
END_TEST

static const struct {
    const char *source, *notice;
} notices[] = {
    {"ld_s $20000940,r0\n ld_s $20000944,r1", "MPE 0 read its data ROM at $20000940"},
    {"ld_s $20501100,r0\n st_s r1,$20501100", "MPE 0 used control register $20501100"},
    {"st_s #30,$20501ff0", "control register $20501ff0"},
    {"st_s #3<<20,linpixctl\n st_p v0,$20100000", "pixel of type $3"},
    {"st_s #$4a,commctl\n st_v v0,commxmit", "Comm Bus id $4a"},
    {"st_s #$43,commctl\n mv_s #$80000008,r0\n st_v v0,commxmit", "audio register $0008"},
    {"st_s #$45,commctl\n mv_s #$80000010,r0\n st_v v0,commxmit", "IO register $0010"},
    {COMMAND("1<<16|1<<13,$f0000000,command") "st_s #command,odmacptr", "the console's ROM at $f0000000"},
};

START_TEST(what_is_not_modelled_is_reported_once)
{
    guest *subject = guest_halted(notices[_i].source);
    ck_assert_msg(strstr(subject->notices, notices[_i].notice), "%s", subject->notices);
    ck_assert_str_eq(strchr(subject->notices, '\n'), "\n");
    guest_free(subject);
}
END_TEST

START_TEST(addm_to_a_fourth_element_may_follow_only_mul_p)
{
    static const char *const pairs[] = {"mul_p r0,v1,>>#30,v1\n addm r0,r11", "mul_p r0,v1,>>#30,v1\n addm r0,r10",
                                        "mul_sv r0,v1,>>#30,v1\n addm r0,r11"};
    guest *subject = guest_bare(0, guest_text(".nowarnings\n%s\n nop\n halt", pairs[_i]));
    ck_assert_int_eq(guest_run(subject, 1), _i == 0 ? ARIES_STOP_HALT : ARIES_STOP_FAULT);
    guest_free(subject);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("faults");
    TCase *tests = suite_case(suite, "faults");
    tcase_add_loop_test(tests, a_fault_names_its_place_and_cause, 0, COUNT(faults));
    tcase_add_loop_test(tests, what_is_not_modelled_is_reported_once, 0, COUNT(notices));
    tcase_add_loop_test(tests, addm_to_a_fourth_element_may_follow_only_mul_p, 0, 3);
    return suite;
}
