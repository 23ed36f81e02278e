/* The debugger's long runs, which take the fast engine, must stop where the stepper does. */
#include "tests/support/cli.h"

/* An outer iteration takes about three fields. The overlays start alike, and `movable` runs where it was not assembled.
 */
static const char source[] =
    ".segment local_ram\n.align.v\ncommand: .ds.s 4\n unused: .dc.s 0\n"
    ".segment instruction_ram\n"
    "start: st_s #$20101000,sp\n mv_s #0,r20\n"
    "outer: add #1,r20\n"
    "call: jsr slow,nop\n"
    "after: mv_s #_one_start,r0\n jsr load,nop\n"
    " mv_s #_two_start,r0\n jsr load,nop\n"
    " mv_s #_far_start,r0\n jsr load,nop\n"
    " cmp #2,r20\n bra ne,outer,nop\n halt\n nop\n nop\n"
    "slow: push v0,rz\n mv_s #100,r3\n"
    "again: jsr spin,nop\n sub #1,r3\n bra ne,again,nop\n pop v0,rz\n nop\n rts nop\n"
    "spin: mv_s #6000,r4\n"
    "inner: sub #1,r4\n bra ne,inner,nop\n rts nop\n"
    "load: push v0,rz\n mv_s r0,r1\n mv_s #4 << 16 | 1 << 13,r0\n mv_s #$20300800,r2\n st_v v0,command\n"
    " st_s #command,mdmacptr\n"
    "wait: ld_s mdmactl,r0\n nop\n bits #4,>>#0,r0\n bra ne,wait,nop\n jsr $20300800,nop\n pop v0,rz\n nop\n rts nop\n"
    ".overlay one\n.origin $20300800\n in_one: add #1,r5\n add #1,r6\n rts nop\n"
    ".overlay two\n.origin $20300800\n in_two: add #1,r5\n add #2,r7\n rts nop\n"
    ".overlay far\n.origin $20300c00\n movable: add #3,r8\n add #4,r9\n rts nop\n nop\n nop\n nop\n nop\n nop\n";

static const char *const scripts[][2] = {
    {"break after\n c\n bt", "<after> in start"},
    {"break in_two\n c\n p r6\n bt", "<in_two> in in_two"},
    {"break movable\n c\n bt", "$20300800 <movable> in movable"},
    {"break spin if r3 == 7\n c\n bt\n reverse-step 5", "<call> in start"},
    {"break again\n ignore 1 90\n c\n p r3\n rc\n p r3", "= 11 ="},
    {"break call\n c\n next\n delete 1\n reverse-next\n p $pc", "<after>:"},
    {"break inner\n c\n delete 1\n up\n finish\n p r3", "<after>:"},
    {"break call\n c\n break spin if r3 == 2\n next\n p r3", "= 2 ="},
    {"break in_one\n c\n break outer\n rc\n p r20", "<outer>: reached"},
};

/* A watchpoint keeps every cycle on the stepper. It is numbered last, so that the scripts can be the same. */
START_TEST(the_fast_engine_stops_where_the_stepper_does)
{
    char script[256];
    const char *first_end = strchr(scripts[_i][0], '\n');
    cli_write_text("program.s", source);
    cli_result runs[2];
    for (int is_stepped = 0; is_stepped < 2; is_stepped++) {
        snprintf(script, sizeof script, "%.*s\n watch unused\n %s 2%s", (int)(first_end - scripts[_i][0]),
                 scripts[_i][0], is_stepped ? "enable" : "disable", first_end);
        cli_write_text("commands", script);
        runs[is_stepped] = ARIES("debug", "--bare", "program.s", "--script", "commands");
        ck_assert_msg(runs[is_stepped].status == 0, "%s", runs[is_stepped].err.text);
    }
    ASSERT_MENTIONS(runs[0].out, scripts[_i][1]);
    ck_assert_str_eq(runs[0].out.text, runs[1].out.text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fast debug");
    TCase *tests = cli_case(suite, "fast debug");
    tcase_add_loop_test(tests, the_fast_engine_stops_where_the_stepper_does, 0, COUNT(scripts));
    return suite;
}
