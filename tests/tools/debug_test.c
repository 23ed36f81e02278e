/* aries debug, driven by scripts and through a pipe. */
#include "tests/support/cli.h"

static const char source[] = "start: mv_s #0,r0\n"
                             "turn: add #1,r0\n call: jsr keep,nop\n"
                             "after: cmp #20,r0\n bra ne,turn,nop\n"
                             "send: st_s #command,mdmacptr\n nop\n halt\n nop\n nop\n"
                             "keep: st_s r0,kept\n rts nop\n"
                             ".segment local_ram\n command: .dc.s 1 << 16,$40000000,kept,0\n"
                             "kept: .dc.s 0\n";

#define DEBUG(script, ...) (cli_write_text("commands", script), ARIES("debug", "--script", "commands", __VA_ARGS__))

static cli_result debug_source(const char *script)
{
    cli_write_text("program.s", source);
    return DEBUG(script, "--bare", "program.s");
}

static const struct {
    const char *script, *answer;
} dialogues[] = {
    {"break keep if r0 == 7\n continue\n print r0", "$00000007 = 7 "},
    {"break keep\n c\n c", "+12 cycles since the last stop"},
    {"break keep mpe 1\n c", "The run is over: halt."},
    {"tbreak keep\n c\n c", "The run is over: halt."},
    {"break keep\n delete 1\n c", "The run is over: halt."},
    {"break keep\n c\n bt", "<keep> in keep at program.s:11\n#1  $20300004 <call> in start at program.s:3\n"},
    {"break call\n c\n next", "<after>:  cmp #20,r0"},
    {"break call\n c\n step", "<keep>:  st_s r0,"},
    {"break keep\n c\n finish", "<after>:  cmp #20,r0"},
    {"step 9 cycles", "Cycle 9, frame 0"},
    {"step 9 cycles\n reverse-step 4 cycles", "Cycle 5, frame 0"},
    {"break keep if r0 == 7\n c\n reverse-step 2\n p r0", "$00000006 = 6 "},
    {"break send\n c\n watch kept\n reverse-continue\n reverse-continue", "; it is now $00000013"},
    {"watch kept if r0 > 2\n c", "(keep); it is now $00000003"},
    {"watch $40000000\n c", "written by Main Bus DMA, started by MPE 0 at $2030000"},
    {"set *$40000000 = 20\n watch $40000000\n c", "written by Main Bus DMA, started by MPE 0 at $2030000"},
    {"watch $40000000\n c\n c", "The run is over: halt."},
    {"rwatch kept\n c", "read by Main Bus DMA, started by MPE 0"},
    {"break send\n c\n step\n info dma", "4 bytes from $20100010 to $40000000"},
    {"break send\n c\n x/2d kept", "$20100010:           20            0\n"},
    {"set r5 = 1 << 29\n info registers", "r5        $20000000"},
    {"set $r5 = 1 << 29\n info vectors", " 0.0000  0.5000  0.0000  0.0000"},
    {"set r4 = 200 << 22\n info pixels", "v1  200 "},
    {"set *kept = 2 + 3 * 4\n p *kept", "= 14 ="},
    {"break turn\n c\n info pipeline", "route    $20300004 <call>:  jsr keep,nop"},
    {"disassemble keep", "rts nop"},
    {"brea keep\n disable\n cont", "The run is over: halt."},
    {"break keep\n disable 1\n enable 1\n c", ": reached"},
    {"break keep\n ignore 1 4\n c\n p r0", "= 5 ="},
    {"break keep\n ignore 1 4\n c\n rc\n p r0", "= 4 ="},
    {"break keep\n condition 1 r0 % 9 == 0\n c\n c\n p r0", "= 18 ="},
    {"break keep if 0\n condition 1\n c\n p r0", "= 1 ="},
    {"break keep if *r0\n c", "its condition cannot be worked out: MPE 0 has no memory at $00000001"},
    {"until send\n info breakpoints\n p r0", "No breakpoints or watchpoints.\n$00000014"},
    {"break keep\n until send\n delete 1\n c", "The run is over: halt."},
    {"break turn + 2\n info breakpoints", "<call>"},
    {"step\n rc", "The history starts here."},
};

START_TEST(a_script_gets_its_answer)
{
    cli_result run = debug_source(dialogues[_i].script);
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, dialogues[_i].answer);
}
END_TEST

static const struct {
    const char *script, *error;
} mistakes[] = {
    {"step\ncontniue", "commands:2: unknown command 'contniue'; did you mean 'continue'?"},
    {"break nowhere", "'nowhere' is no number, symbol or register"},
    {"print 1 / 0", "division by zero"},
    {"watch $10", "has no RAM at $00000010"},
    {"step 2 weeks", "lines, packets, cycles or frames"},
    {"break keep + 1", "which is odd"},
    {"break 4", "no packet can be at $00000004, which is not in RAM"},
    {"break keep if *r0 == nowhere", "'nowhere' is no number"},
    {"con", "'con' could be 'condition' or 'continue'"},
    {"ignore 3 1", "there is no breakpoint or watchpoint 3"},
    {"x/-1w kept", "a format is"},
    {"step -1", "-1 is not from 1"},
    {"mpe 4", "4 is not from 0 to 3"},
};

START_TEST(a_mistake_stops_a_script_and_is_named)
{
    cli_result run = debug_source(mistakes[_i].script);
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, mistakes[_i].error);
}
END_TEST

START_TEST(a_pipe_goes_on_after_a_mistake)
{
    cli_write_text("commands", "nonsense\r\nprint 6 * 7\r\n");
    cli_result run =
        cli_finish(cli_start((cli_streams){.input = "commands"}, CLI_WORDS("debug", "cases/bios/hello.cof")));
    ASSERT_MENTIONS(run.err, "standard input:1: unknown command");
    ASSERT_MENTIONS(run.out, "= 42 =");
}
END_TEST

static const char *const detours[][2] = {
    {"cases/bios/workers.cof", "break _MPERun\n c\n c\n rs 50\n rc\n step 99 cycles\n rs 30000 cycles\n delete\n c"},
    {"builtin:orbit", "step 2 frames\n step 777\n rs 1 frame\n rs 3\n c"},
};

START_TEST(a_run_that_was_stepped_back_ends_as_one_left_alone)
{
    const char *program = detours[_i][0];
    cli_write_text("pad.input", "1 start\n2 left\n");
    cli_result alone;
    json_t *wanted = ARIES_REPORT(&alone, program, "--frames", "3", "--input", "pad.input");
    cli_result run = DEBUG(detours[_i][1], program, "--frames", "3", "--input", "pad.input", "--report", "-");
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.err, "; -");
    ck_assert_str_eq(cli_string(cli_parse_json(run.out), "state_hash"), cli_string(wanted, "state_hash"));
}
END_TEST

START_TEST(output_is_not_repeated_after_going_back)
{
    cli_result run = DEBUG("c\n rs 100000 cycles\n c", "cases/bios/hello.cof");
    const char *first = strstr(run.out.text, "hello 1234abcd");
    ck_assert(first && !strstr(first + 1, "hello 1234abcd"));
}
END_TEST

START_TEST(a_cached_store_is_caught_once_and_shown_dirty)
{
    cli_result run = DEBUG("watch shared_word\n c\n step 5\n info cache\n c", "cases/bios/stale.cof");
    const char *first = strstr(run.out.text, "written by MPE 3");
    ck_assert_msg(first && !strstr(first + 1, "written by"), "%s", run.out.text);
    ASSERT_MENTIONS(run.out, "dirty: $800101c0");
    ck_assert(!cli_mentions(run.out, "<$"));
    ASSERT_MENTIONS(run.out, "The program exited with code 0.");
}
END_TEST

START_TEST(a_buffer_is_saved_as_a_png)
{
    cli_result run =
        DEBUG("dump \"a screen.png\"\n dump part.png $40000000 16 8\n", "cases/bios/bars.cof", "--from-frame", "20");
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ck_assert_int_gt(cli_read_picture("a screen.png")[3 * (240 * CLI_PICTURE_WIDTH + 45)], 180);
    ck_assert_mem_eq(cli_read("part.png").text + 12, "IHDR\0\0\0\x10\0\0\0\x08", 12);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("debug");
    TCase *tests = cli_case(suite, "debug");
    tcase_add_loop_test(tests, a_script_gets_its_answer, 0, COUNT(dialogues));
    tcase_add_loop_test(tests, a_mistake_stops_a_script_and_is_named, 0, COUNT(mistakes));
    tcase_add_test(tests, a_pipe_goes_on_after_a_mistake);
    tcase_add_loop_test(tests, a_run_that_was_stepped_back_ends_as_one_left_alone, 0, COUNT(detours));
    tcase_add_test(tests, output_is_not_repeated_after_going_back);
    tcase_add_test(tests, a_cached_store_is_caught_once_and_shown_dirty);
    tcase_add_test(tests, a_buffer_is_saved_as_a_png);
    return suite;
}
