/* aries check: each kind of finding has a program that is assembled twice, guilty and innocent. */
#include "emu/tools/check/findings.h"
#include "tests/support/cli.h"

#include <stdio.h>

/* Programs for a bare MPE 0 keep their data above its cache. */
static const char prelude[] = "READ = 1 << 13\n REMOTE = 1 << 28\n LONGS = 1 << 16\n"
                              "SDRAM = $40100000\n SYSTEM_RAM = $80100000\n MPE_1 = 1 << 23\n"
                              "PIXELS = 8 << 16 | 3 << 14\n CLUSTER = 1 << 11\n DIRECT = 1 << 27\n ROW = 1 << 16\n"
                              ".macro await control\n"
                              "`poll: ld_s control,r11\n nop\n ftst #$1f,r11\n bra ne,`poll,nop\n"
                              ".mend\n"
                              ".macro run_dma command\n st_s #command,mdmacptr\n nop\n await mdmactl\n .mend\n"
                              ".macro innocently_await control\n .if !GUILTY\n await control\n .endif\n .mend\n"
                              ".macro innocently_pause\n .if !GUILTY\n nop\n .endif\n .mend\n"
                              ".macro stop\n nop\n halt\n nop\n nop\n .mend\n"
                              ".nowarnings\n"
                              ".segment variables\n .origin $20101000\n"
                              "buffer: .ds.s 128\n"
                              "fill: .dc.s 64 * LONGS | READ,SDRAM,buffer,0\n"
                              "drain: .dc.s 64 * LONGS,SDRAM,buffer,0\n"
                              "command:\n";

/* A command that fills 8 pixels, and the label of a second, which reads them. */
#define PAINT(type) "PIXELS | DIRECT | " #type " << 4,SDRAM,8 << 16,ROW,1,0,0,0\n back: .dc.s "
#define NARROW_READ "back: .dc.s 1 << 16 | 3 << 14 | READ | 4 << 4,SDRAM,8 << 16,ROW,buffer"
#define READ_BACK "other: run_dma command\n culprit: run_dma back"

static const struct {
    finding_kind kind;
    const char *command, *code; /* the finding is at `culprit` */
    const char *mention;
} hazards[] = {
    {FINDING_DIRTY_READ, "LONGS | READ,SYSTEM_RAM + !GUILTY * 4,buffer",
     "mv_s #SYSTEM_RAM,r0\n other: st_s r0,(r0)\n nop\n culprit: st_s #command,odmacptr\n nop\n await odmactl",
     "stored by MPE 0 at $20300006 (other)"},
    {FINDING_STALE_READ, "LONGS,SYSTEM_RAM + !GUILTY * 4,fill",
     "mv_s #SYSTEM_RAM,r0\n ld_s (r0),r1\n nop\n other: st_s #command,odmacptr\n nop\n await odmactl\n"
     "culprit: ld_s (r0),r1",
     "(other)"},
    {FINDING_BUFFER_IN_FLIGHT, "0",
     "other: st_s #fill,mdmacptr\n nop\n innocently_await mdmactl\n mv_s #buffer + 252,r0\n culprit: ld_s (r0),r1",
     "memory $201010fc (buffer+$fc)"},
    {FINDING_BUFFER_IN_FLIGHT, "0",
     "other: st_s #drain,mdmacptr\n mv_s #buffer + 252,r0\n culprit:\n .if GUILTY\n st_s r0,(r0)\n .else\n"
     "ld_s (r0),r1\n .endif",
     "(other)"},
    {FINDING_COMMAND_IN_FLIGHT, "0",
     "mv_s #fill + 4,r0\n mv_s #SDRAM + 4,r1\n other: st_s #fill,mdmacptr\n innocently_await mdmactl\n"
     "culprit: st_s r1,(r0)",
     "(fill+$4)"},
    {FINDING_EARLY_READ, "0", "mv_s #buffer,r0\n other: ld_s (r0),r1\n innocently_pause\n culprit: add r1,r2", ": r1"},
    {FINDING_EARLY_READ, "0",
     "bra culprit\n nop\n .if GUILTY\n other: mul r2,r3,>>#0,r3\n .else\n nop\n .endif\n nop\n culprit: add r3,r4",
     "made by MPE 0 at $20300004 (other)"},
    {FINDING_WRITE_CONFLICT, "0", "mv_s #buffer,r0\n other: ld_s (r0),r1\n innocently_pause\n culprit: copy r2,r1",
     ": r1"},
    {FINDING_WRITE_CONFLICT, "0", "other: mul r2,r3,>>#0,r3\n innocently_pause\n culprit: addm r4,r5,r6", "MUL's port"},
    {FINDING_POINTER_PENDING, "0",
     "mv_s #fill,r0\n other: st_s r0,mdmacptr\n innocently_await mdmactl\n culprit: st_s r0,mdmacptr", "(other)"},
    {FINDING_LONG_TRANSFER, "(64 + GUILTY) * LONGS | READ,SDRAM,buffer", "culprit: run_dma command", "65 words"},
    {FINDING_LONG_TRANSFER, "100 * LONGS | READ,GUILTY * SDRAM + !GUILTY * SYSTEM_RAM,buffer",
     "culprit:\n .if GUILTY\n run_dma command\n .else\n st_s #command,odmacptr\n .endif", "100 words"},
    {FINDING_UNINITIALISED, "0", "mv_s #$20101800,r0\n .if !GUILTY\n st_s r0,(r0)\n .endif\n culprit: ld_s (r0),r1",
     "memory $20101800"},
    {FINDING_UNINITIALISED, "0",
     "mv_s #$20101800,r0\n culprit: ld_v (r0),v1\n nop\n add r5,r1\n cmp #0,r1\n .if GUILTY\n other: bra eq,on,nop\n"
     ".endif\n on: sub_sv v0,v0\n sub_sv v1,v1\n cmp #0,r0",
     "(other)"},
    {FINDING_UNINITIALISED, "0",
     "mv_s #$20101800,r0\n culprit: ld_s (r0),r1\n nop\n .if !GUILTY\n and #$ffffff,r1\n .endif\n add #1,r1\n"
     "other: st_s r1,(r0)\n sub r1,r1",
     "(other)"},
    {FINDING_UNINITIALISED, "0",
     "mv_s #$20101800,r0\n culprit: ld_s (r0),r1\n nop\n mv_s #GUILTY,r2\n add #on,r1\n cmp #0,r2\n other: jmp "
     "ne,(r1),nop\n"
     "on: sub r1,r1",
     "(other)"},
    {FINDING_UNINITIALISED, "4 * LONGS,SDRAM,buffer + GUILTY * $800", "culprit: run_dma command", "memory $20101800"},
    {FINDING_OVERLAY_IN_FLIGHT,
     "4 * LONGS | READ,_late_start,$20300800\n .overlay late\n .origin $20300800\n culprit: mv_s #1,r0\n rts nop\n "
     ".align.v",
     "other: st_s #command,mdmacptr\n innocently_await mdmactl\n st_s #20,rc0\n pause: dec rc0\n bra c0ne,pause,nop\n "
     "jsr $20300800,nop",
     "(other)"},
    {FINDING_DMA_RACE, "LONGS | READ,SYSTEM_RAM,buffer",
     "other: st_s #command,odmacptr\n innocently_await odmactl\n culprit: run_dma drain",
     "this one reads, and the other writes"},
    {FINDING_CLUSTER_BIT, PAINT(4) "PIXELS | READ | GUILTY * CLUSTER | 4 << 4,SDRAM,8 << 16,ROW,buffer", READ_BACK,
     "read as type 4, 64 wide, clustered; written as type 4, 64 wide, not clustered"},
    {FINDING_LINEAR_PIXELS, PAINT(4) "LONGS | READ,SDRAM + 28 + !GUILTY * 4,buffer", READ_BACK, "read as linear data"},
    {FINDING_LINEAR_PIXELS, "64 * LONGS | !GUILTY * DIRECT,SDRAM,buffer,0\n" NARROW_READ, READ_BACK,
     "written as linear data"},
    {FINDING_LINEAR_PIXELS, "(64 - GUILTY * 8) * LONGS | DIRECT,SDRAM,1,0\n" NARROW_READ, READ_BACK,
     "written as linear data"},
    {FINDING_LINEAR_PIXELS, PAINT(4) "0",
     "other: run_dma command\n mv_s #SDRAM + 28 + !GUILTY * 4,r0\n culprit: ld_s (r0),r1", "(other)"},
    {FINDING_PIXEL_FORMAT, PAINT(2) "PIXELS | READ | (8 - GUILTY * 4) << 4,SDRAM,8 << 16,ROW,buffer", READ_BACK,
     "read as type 4"},
    {FINDING_PIXEL_FORMAT, PAINT(4) "PIXELS + GUILTY * ROW | READ | 4 << 4,SDRAM,8 << 16,ROW,buffer", READ_BACK,
     "72 wide"},
    {FINDING_PIXEL_BASE, "PIXELS | 4 << 4,SDRAM + 128 - GUILTY * 64,8 << 16,ROW,buffer", "culprit: run_dma command",
     "multiple of 128"},
    {FINDING_PIXEL_BASE, "PIXELS | GUILTY * CLUSTER | 4 << 4,SDRAM + 256,8 << 16,ROW,buffer",
     "culprit: run_dma command", "multiple of 512"},
    {FINDING_PAST_WIDTH, "PIXELS | READ | 4 << 4,SDRAM,8 << 16 | 56 + GUILTY,ROW | 3,buffer",
     "culprit: run_dma command", "reads x from 57 to 64, of 64, in row 3"},
    {FINDING_PAST_WIDTH,
     "PIXELS | 1 << 29 | 1 << 8 | 4 << 4,SDRAM,1 << 16 | 62 + GUILTY,4 * ROW,buffer,1 << 30 | 2 << 16 | 70",
     "culprit: run_dma command", "writes x from 64 to 64, of 64, in row 70"},
    {FINDING_PAST_WIDTH, "PIXELS | READ | 1 | 4 << 4,SDRAM,8 << 16 | 60,ROW,buffer",
     "culprit: run_dma command\n ld_s buffer + 16 - 4 * GUILTY,r0", "reads x from 60 to 67"},
    {FINDING_ODD_POSITION, "PIXELS | 3 << 4,SDRAM,8 << 16 | 2 - GUILTY,ROW,buffer", "culprit: run_dma command",
     "multiples of 2"},
    {FINDING_ODD_POSITION, "PIXELS | 1 << 4,SDRAM,(8 - 2 * GUILTY) << 16,ROW,buffer", "culprit: run_dma command",
     "multiples of 4"},
    {FINDING_OTHER_BUS_COPY, "LONGS,$20100000 + !GUILTY * MPE_1,buffer",
     "culprit: st_s #command,odmacptr\n await odmactl", ""},
    {FINDING_NULL_LOAD, "0",
     "mv_s #8 + !GUILTY * SYSTEM_RAM,r0\n jmp culprit,nop\n .segment cached\n .origin $80010000\n .cache\n culprit: "
     "ld_s (r0),r1",
     ": $00000008"},
    {FINDING_E1, "0", "mv_s #SYSTEM_RAM,r0\n other: ld_s (r0),r1\n innocently_pause\n culprit: ld_s rc0,r2", "(other)"},
    {FINDING_E2, "0",
     "mv_s #SYSTEM_RAM,r0\n other: st_s #fill,mdmacptr\n nop\n innocently_await mdmactl\n culprit: ld_s (r0),r1",
     "(other)"},
    {FINDING_E3, "0",
     "mv_s #$20301000,r0\n jmp culprit,nop\n .if GUILTY\n .segment cached\n .origin $80010000\n .cache\n .endif\n"
     "culprit: st_s r0,(r0)",
     "memory $20301000"},
    {FINDING_E4, "0",
     "mv_s #fill,r0\n jmp cached,nop\n .segment cached\n .origin $80010000\n .cache\n"
     "cached: .while count < 4 + GUILTY * 10\n nop\n count = count + 1\n .end\n culprit: st_s r0,mdmacptr",
     ""},
    {FINDING_E6,
     "LONGS | READ | REMOTE,SYSTEM_RAM,$20100000 + MPE_1\n .align.v\n"
     "own: .dc.s 64 * LONGS | READ,SYSTEM_RAM,$20100100,0\n"
     "aim: .dc.s 3 * LONGS,$20100010 + MPE_1,own,0\n"
     "go: .dc.s LONGS | REMOTE | 1 << 27,addrof(odmacptr) + MPE_1,$20100010",
     "run_dma aim\n run_dma go\n .if !GUILTY\n mv_s #200,r0\n pause: sub #1,r0\n bra ne,pause,nop\n .endif\n"
     "culprit: st_s #command,odmacptr",
     "in use by"},
    {FINDING_E7, "LONGS,$20480000 - !GUILTY * $380000 + 3 * MPE_1,buffer", "culprit: run_dma command", ""},
};

static cli_result check_hazard(int index, bool is_guilty)
{
    FILE *file = fopen("hazard.s", "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "GUILTY = %d\n count = 0\n%s .dc.s %s\n .segment instruction_ram\n start: %s\n stop\n .start start\n",
            is_guilty, prelude, hazards[index].command, hazards[index].code);
    fclose(file);
    return ARIES("check", "--bare", "--mpe", "0", "hazard.s", "--cycles", "5000");
}

START_TEST(a_guilty_program_gets_its_finding_alone)
{
    cli_result run = check_hazard(_i, true);
    const char *name = finding_wordings[hazards[_i].kind].name;
    ck_assert_msg(run.status == 1 && strncmp(run.out.text, name, strlen(name)) == 0, "no %s: %s%s", name, run.out.text,
                  run.err.text);
    ASSERT_MENTIONS(run.out, "(culprit)\n    { ");
    ASSERT_MENTIONS(run.out, hazards[_i].mention);
    ASSERT_MENTIONS(run.out, "hazard.s: 1 finding,");
}
END_TEST

START_TEST(its_innocent_twin_gets_none)
{
    cli_result run = check_hazard(_i, false);
    ck_assert_msg(run.status == 0, "%s%s", run.out.text, run.err.text);
    ASSERT_MENTIONS(run.out, "0 findings, up to frame 0; stop: halt");
}
END_TEST

/* A race of pixels takes two cores, and is in races_test.c. The display takes a frame, and is below. */
START_TEST(every_kind_has_such_a_pair)
{
    uint32_t kinds = 1U << FINDING_PIXEL_RACE | 1U << FINDING_DISPLAY_WIDTH;
    for (int i = 0; i < COUNT(hazards); i++)
        kinds |= 1U << hazards[i].kind;
    ck_assert_uint_eq(kinds, (1U << FINDING_KINDS) - 1);
}
END_TEST

static const struct {
    const char *drawn, *shown; /* flags and a base */
    const char *finding;
} displays[] = {
    {"64 << 16 | 4 << 4,0", "64 << 16 | 4 << 4,0", NULL},
    {"65 << 16 | 4 << 4,0", "65 << 16 | 4 << 4,0", "display-width: "},
    {"128 << 16 | 4 << 4 | 1 << 11,0", "128 << 16 | 4 << 4 | 1 << 11,0", NULL},
    {"128 << 16 | 8 << 4,0", "128 << 16 | 2 << 4,0", NULL},
    {"129 << 16 | 2 << 4,0", "129 << 16 | 2 << 4,0", "display-width: "},
    {"40 << 16 | 4 << 4 | 1 << 11,0", "40 << 16 | 4 << 4,0", "cluster-bit: "},
    {"40 << 16 | 4 << 4,0", "40 << 16 | 4 << 4,64", "pixel-base: "},
};

START_TEST(the_display_is_checked_in_the_name_of_the_call_that_set_it)
{
    char source[1024];
    (void)snprintf(source, sizeof source,
                   ".include \"bios.i\"\n .macro bitmap to_flags,to_base,flags,base\n"
                   "mv_s #3 << 14 | flags,to_flags\n mv_s #$40000000 + base,to_base\n .mend\n .cache\n .text\n"
                   "start: bitmap r0,r1,1 << 27 | %s\n mv_s #8 << 16,r2\n mv_s #8 << 16,r3\n jsr _DMABiLinear,nop\n"
                   "bitmap r1,r0,%s\n mv_s #320,r2\n mv_s #240,r3\n mv_s #0,r4\n show: jsr _VidSetup,nop\n"
                   "rest: bra rest,nop\n",
                   displays[_i].drawn, displays[_i].shown);
    cli_write_text("display.s", source);
    cli_result run = ARIES("check", "display.s", "--frames", "2");
    ck_assert_msg(run.status == (displays[_i].finding != NULL), "%s%s", run.out.text, run.err.text);
    ASSERT_MENTIONS(run.out, displays[_i].finding ? displays[_i].finding : "0 findings");
    ASSERT_MENTIONS(run.out, displays[_i].finding ? "in _VidSetup, called from show" : "");
}
END_TEST

START_TEST(a_hit_is_a_finding_only_if_misses_are_assumed)
{
    cli_write_text("hit.s",
                   "mv_s #$80100000,r0\n ld_s (r0),r1\n nop\n ld_s (r0),r1\n ld_s rc0,r2\n nop\n halt\n nop\n nop");
    ck_assert_int_eq(ARIES("check", "--bare", "hit.s").status, 0);
    cli_result run = ARIES("check", "--bare", "hit.s", "--assume-misses");
    ck_assert_int_eq(run.status, 1);
    ASSERT_MENTIONS(run.out, "E1: ");
}
END_TEST

START_TEST(a_finding_appears_once_with_its_count)
{
    cli_write_text("often.s",
                   "st_s #1234,rc0\n mv_s #$20100800,r0\n"
                   "again: { ld_s (r0),r1\n dec rc0 }\n nop\n st_s r1,rx\n bra c0ne,again,nop\n halt\n nop\n nop");
    cli_result run = ARIES("check", "--bare", "often.s");
    ASSERT_MENTIONS(run.out, "1,234 times");
    ASSERT_MENTIONS(run.out, "often.s: 1 finding,");
}
END_TEST

START_TEST(the_stale_case_names_its_word_and_both_parties)
{
    cli_result run = ARIES("check", "cases/bios/stale.cof");
    ck_assert_int_eq(run.status, 1);
    ASSERT_MENTIONS(run.out, "dirty-read: ");
    ASSERT_MENTIONS(run.out, "shared_word)");
    ASSERT_MENTIONS(run.out, "in _DMALinear, called from _run+");
    ASSERT_MENTIONS(run.out, "stored by MPE 3");
    ASSERT_MENTIONS(run.err, "before 00001111\nafter 00002222\n");
}
END_TEST

static const struct {
    const char *text;
    bool covers;
} suppressions[] = {
    {"dirty-read", true},
    {"# why\r\n\r\nDirty-Read: shared_word # again\r\n", true},
    {"* _DMA*", true},
    {"dirty-read run", true},
    {"dirty-read other_word", false},
    {"stale-read shared_word", false},
    {"", false},
};

START_TEST(a_suppression_goes_by_kind_and_by_code_or_data)
{
    cli_write_text("known", suppressions[_i].text);
    cli_result run = ARIES("check", "cases/bios/stale.cof", "--suppress", "known");
    ck_assert_int_eq(run.status, !suppressions[_i].covers);
    ASSERT_MENTIONS(run.out, suppressions[_i].covers ? "0 findings, and 1 suppressed" : "1 finding, up");
}
END_TEST

START_TEST(a_bad_suppression_is_refused_by_its_line)
{
    cli_write_text("known", "E1\ndirty-raed x\n");
    cli_result run = ARIES("check", "cases/bios/stale.cof", "--suppress", "known");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "known:2: unknown kind of finding 'dirty-raed'; did you mean 'dirty-read'?");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("check");
    TCase *tests = cli_case(suite, "check");
    tcase_add_loop_test(tests, a_guilty_program_gets_its_finding_alone, 0, COUNT(hazards));
    tcase_add_loop_test(tests, its_innocent_twin_gets_none, 0, COUNT(hazards));
    tcase_add_test(tests, every_kind_has_such_a_pair);
    tcase_add_loop_test(tests, the_display_is_checked_in_the_name_of_the_call_that_set_it, 0, COUNT(displays));
    tcase_add_test(tests, a_hit_is_a_finding_only_if_misses_are_assumed);
    tcase_add_test(tests, a_finding_appears_once_with_its_count);
    tcase_add_test(tests, the_stale_case_names_its_word_and_both_parties);
    tcase_add_loop_test(tests, a_suppression_goes_by_kind_and_by_code_or_data, 0, COUNT(suppressions));
    tcase_add_test(tests, a_bad_suppression_is_refused_by_its_line);
    return suite;
}
