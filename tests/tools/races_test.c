/* aries check's races: each way to order two accesses clears a finding that the same program has without it. */
#include "tests/support/cli.h"

#include <stdio.h>

/*
 * MPE 0 copies the code and the data to MPE 1, and then runs a case's own code. `start_worker` starts MPE 1.
 * Every race has a pause that keeps it from biting.
 */
static const char prelude[] =
    "READ = 1 << 13\n DIRECT = 1 << 27\n REMOTE = 1 << 28\n BATCH = 1 << 30\n CHAIN = 1 << 29\n WORDS = 1 << 16\n"
    "SDRAM = $40100000\n SYSTEM_RAM = $80100000\n MPE_1 = 1 << 23\n PIXELS = 8 << 16 | 3 << 14 | 4 << 4\n"
    "PIXELS_Z = 8 << 16 | 3 << 14 | 5 << 4\n ROW = 1 << 16\n"
    ".macro until control,mask,flag\n `poll: ld_s control,r11\n nop\n ftst #mask,r11\n bra flag,`poll,nop\n .mend\n"
    ".macro await control\n until control,31,ne\n .mend\n"
    ".macro run command\n st_s #command,mdmacptr\n await mdmactl\n .mend\n"
    ".macro pause count\n st_s #count,rc1\n `again: dec rc1\n bra c1ne,`again,nop\n .mend\n"
    ".macro stop\n nop\n halt\n nop\n nop\n .mend\n"
    ".macro start_worker\n run aim\n run go\n .mend\n"
    ".macro send target\n st_s #target | 1 << 13,commctl\n st_v v0,commxmit\n .mend\n"
    ".macro receive\n until commctl,1 << 31,eq\n ld_v commrecv,v0\n nop\n .mend\n"
    ".macro await_flag\n until flag,1,eq\n .mend\n"
    ".macro await_halt\n `look: run peek\n ld_s buffer,r0\n nop\n btst #1,r0\n bra ne,`look,nop\n .mend\n"
    ".nowarnings\n .segment variables\n .origin $20100800\n"
    "flag: .dc.s 0,0,0,0\n"
    "red: .dc.s PIXELS | DIRECT,SDRAM,16 << 16,ROW,$50f05a00,0,0,0\n"
    "blue: .dc.s PIXELS | DIRECT,SDRAM,16 << 16 | 15,ROW,$296ef000,0,0,0\n"
    "fill: .dc.s 16 * WORDS | READ,SDRAM + $1000,buffer,0\n"
    "drain: .dc.s 16 * WORDS,SDRAM + $1000,buffer,0\n"
    "fetch: .dc.s 16 * WORDS | READ,SYSTEM_RAM,buffer,0\n"
    "signal: .dc.s WORDS | DIRECT | REMOTE,flag,1,0\n"
    "peek: .dc.s WORDS | READ,addrof(mpectl) + MPE_1,buffer,0\n"
    "buffer: .ds.s 16\n"
    "own:\n %s\n .align.v\n"
    ".segment setting_up\n .origin $20100c00\n"
    "copy_data: .dc.s 64 * WORDS | BATCH,flag + MPE_1,flag,0\n"
    ".dc.s 64 * WORDS | BATCH,flag + 256 + MPE_1,flag + 256,0\n"
    ".dc.s 64 * WORDS,worker + MPE_1,worker,0\n"
    "aim: .dc.s WORDS | DIRECT | REMOTE,addrof(pcfetch) + MPE_1,worker,0\n"
    "go: .dc.s WORDS | DIRECT | REMOTE,addrof(mpectl) + MPE_1,2,0\n"
    ".segment instruction_ram\n start: run copy_data\n %s\n stop\n .align.v\n worker: %s\n stop\n .start start\n";

#define IF_ORDERED(code) ".if ORDERED\n" code "\n.endif\n"
#define EITHER(ordered, racy) ".if ORDERED\n" ordered "\n.else\n" racy "\n.endif\n"
#define FIRST_RED "other: st_s #red,mdmacptr\n await mdmactl\n"
#define THEN_BLUE "pause 200\n culprit: st_s #blue,mdmacptr\n await mdmactl\n"
#define USE_BUFFER "culprit: ld_s buffer,r1\n nop\n await mdmactl\n await odmactl"

static const struct {
    const char *kind, *data, *boss, *worker;
} races[] = {
    /* Between cores: a packet, a flag, a start and a stop */
    {"pixel-race", "", "start_worker\n" IF_ORDERED("receive") THEN_BLUE, FIRST_RED "send 0"},
    {"pixel-race", "", "start_worker\n" IF_ORDERED("await_flag") THEN_BLUE, FIRST_RED "run signal"},
    {"pixel-race", "", "start_worker\n" IF_ORDERED("await_halt") THEN_BLUE, FIRST_RED},
    {"pixel-race", "", EITHER(FIRST_RED "start_worker", "start_worker\n" FIRST_RED), THEN_BLUE},
    {"pixel-race", "post: .dc.s WORDS | DIRECT,SDRAM + $2000,1,0\n look: .dc.s WORDS | READ,SDRAM + $2000,flag,0",
     "start_worker\n" IF_ORDERED("again: run look\n ld_s flag,r0\n nop\n cmp #0,r0\n bra eq,again,nop") THEN_BLUE,
     FIRST_RED "run post"},
    /* A packet tells only of what came before it, even if a second is on its way. */
    {"pixel-race", "", "start_worker\n pause 100\n receive\n" IF_ORDERED("receive") THEN_BLUE "ld_v commrecv,v0",
     "send 0\n" FIRST_RED "send 0"},
    /* The Main Bus keeps the order of commands that it has read. */
    {"pixel-race", "", "start_worker\n receive\n" THEN_BLUE,
     "other: st_s #red,mdmacptr\n" IF_ORDERED("until mdmactl,16,ne") "send 0\n await mdmactl"},
    /* Pixels that only touch, a fill of the same colour, a Z test, and the strips of a chain */
    {"pixel-race", "near: .dc.s PIXELS | DIRECT,SDRAM,16 << 16 | 15 + ORDERED,ROW,1",
     "start_worker\n pause 200\n culprit: run near", FIRST_RED},
    {"pixel-race", "same: .dc.s PIXELS | DIRECT,SDRAM,16 << 16,ROW,$50f05a00 * ORDERED",
     "start_worker\n pause 200\n culprit: run same", FIRST_RED},
    {"pixel-race", "depth: .dc.s PIXELS_Z | ORDERED * 2,SDRAM,16 << 16,ROW,buffer",
     "start_worker\n pause 200\n culprit: run depth", "other: run depth"},
    {"pixel-race",
     "chain: .dc.s PIXELS | DIRECT | CHAIN,SDRAM,4 << 16,ROW | 1,7,1 << 30 | 4 << 16 | 2 << 14 | 15 + ORDERED",
     "start_worker\n pause 200\n culprit: run chain", FIRST_RED},
    {"pixel-race", "texture: .dc.s PIXELS | READ,SDRAM,16 << 16,ROW,buffer",
     "start_worker\n" IF_ORDERED("receive") "pause 200\n culprit: run texture", FIRST_RED "send 0"},
    /* Of pixels that are read, only those that are used count, whichever core comes first. */
    {"pixel-race", "ahead: .dc.s PIXELS | READ,SDRAM,8 << 16 | 12,ROW,buffer",
     "start_worker\n pause 200\n culprit: run ahead\n ld_s buffer + 12 + 4 * ORDERED,r0", FIRST_RED},
    {"pixel-race",
     "ahead: .dc.s PIXELS | READ,SDRAM,8 << 16 | 11,ROW,buffer\n .align.v\n warm: .dc.s PIXELS | READ,SDRAM,8 << "
     "16,ROW | 9,buffer",
     "start_worker\n" THEN_BLUE,
     "mv_s #warm,r1\n other: st_s r1,mdmacptr\n await mdmactl\n ld_s buffer + 16 - 4 * ORDERED,r0\n cmp #warm,r1\n "
     "mv_s #ahead,r1\n bra eq,other,nop"},
    {"dma-race", "", "start_worker\n" IF_ORDERED("receive") "pause 200\n culprit: run drain",
     "other: run drain\n send 0"},
    /* Another core's data, and its code */
    {"buffer-in-flight", "give: .dc.s 16 * WORDS,buffer + MPE_1,buffer",
     "start_worker\n other: st_s #give,mdmacptr\n" IF_ORDERED("await mdmactl") "send 1\n await mdmactl",
     "receive\n pause 100\n culprit: ld_s buffer,r1"},
    {"overlay-in-flight",
     "give: .dc.s 4 * WORDS | READ | REMOTE,late,$20300800 + MPE_1\n"
     ".segment far\n .origin SYSTEM_RAM\n late: culprit: mv_s #1,r0\n stop\n .align.v",
     "other: st_s #give,odmacptr\n" IF_ORDERED("await odmactl") "pause 20\n start_worker", "jmp $20300800,nop"},
    /* What a test of the status tells, when the transfer is long over */
    {"buffer-in-flight", "", "other: st_s #fill,mdmacptr\n pause 300\n until mdmactl,16 + 15 * ORDERED,ne\n" USE_BUFFER,
     ""},
    {"buffer-in-flight", "",
     "other: st_s #fill,mdmacptr\n pause 50\n ld_s mdmactl,r0\n nop\n copy r0,r2\n" EITHER("bits #3,>>#0,r2",
                                                                                           "btst #4,r2") USE_BUFFER,
     ""},
    {"buffer-in-flight", "",
     "other: st_s #fetch,odmacptr\n pause 30\n" EITHER("await odmactl", "await mdmactl") USE_BUFFER, ""},
    {"buffer-in-flight", "",
     "other: st_s #fill,mdmacptr\n pause 50\n until mdmactl,1 << (11 - ORDERED),eq\n" USE_BUFFER, ""},
    {"buffer-in-flight", "first: .dc.s WORDS | READ,SDRAM,flag",
     "run first\n" IF_ORDERED("st_s #1 << 10 | 3 << 5,mdmactl") "other: st_s #fill,mdmacptr\n pause 50\n"
                                                                "until mdmactl,1 << 10,eq\n" USE_BUFFER,
     ""},
    {"buffer-in-flight", "",
     "st_s #-1,intclr\n other: st_s #fill,mdmacptr\n pause 50\n until intsrc,1 << (7 - ORDERED),eq\n" USE_BUFFER, ""},
    {"buffer-in-flight", "next: .dc.s WORDS | READ,SYSTEM_RAM,flag",
     "other: st_s #fetch,odmacptr\n pause 30\n until odmactl,16,ne\n st_s #next,odmacptr\n" IF_ORDERED(
         "until odmactl,16,ne") USE_BUFFER,
     ""},
    {"buffer-in-flight", "batch: .dc.s 16 * WORDS | READ | BATCH,SDRAM,buffer,0,WORDS | DIRECT,flag,1",
     "other: st_s #batch,mdmacptr\n pause 50\n" IF_ORDERED("await_flag") USE_BUFFER, ""},
    /* A delay will do on the Other Bus only for a core that has it to itself. */
    {"buffer-in-flight", "",
     ".if !ORDERED\n start_worker\n .endif\n other: st_s #fetch,odmacptr\n pause 300\n" USE_BUFFER, "pause 400"},
    /* Commands, and one transfer against another */
    {"command-in-flight", "",
     "other: st_s #fill,mdmacptr\n pause 50\n" IF_ORDERED("until mdmactl,16,ne") "culprit: st_s #SDRAM,fill + 4", ""},
    {"pointer-pending", "",
     "other: st_s #red,mdmacptr\n pause 50\n" IF_ORDERED("until mdmactl,16,ne") "culprit: run blue", ""},
    {"dma-race", "", "other: st_s #fetch,odmacptr\n pause 30\n" IF_ORDERED("await odmactl") "culprit: run drain", ""},
    {"dma-race", "",
     "other: st_s #drain,mdmacptr\n pause 50\n" IF_ORDERED("await mdmactl") "culprit: st_s #fetch,odmacptr", ""},
    {"dma-race", "",
     EITHER("st_s #drain,mdmacptr\n until mdmactl,16,ne\n run fill",
            "other: st_s #fill,mdmacptr\n until mdmactl,16,ne\n culprit: run drain"),
     ""},
};

static cli_result check_race(int index, bool is_ordered)
{
    FILE *file = fopen("race.s", "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "ORDERED = %d\n", is_ordered);
    fprintf(file, prelude, races[index].data, races[index].boss, races[index].worker);
    fclose(file);
    cli_write_text("known", "uninitialised\n"); /* the copies for MPE 1 run past the data */
    return ARIES("check", "--bare", "--mpe", "0", "race.s", "--cycles", "20000", "--suppress", "known");
}

START_TEST(a_race_is_found_with_both_its_sides)
{
    cli_result run = check_race(_i, false);
    const char *kind = races[_i].kind;
    ck_assert_msg(run.status == 1 && strncmp(run.out.text, kind, strlen(kind)) == 0, "no %s: %s%s", kind, run.out.text,
                  run.err.text);
    ASSERT_MENTIONS(run.out, "(culprit)\n    { ");
    ASSERT_MENTIONS(run.out, "(other)\n");
    ASSERT_MENTIONS(run.out, "race.s: 1 finding,");
}
END_TEST

START_TEST(ordering_it_leaves_no_finding)
{
    cli_result run = check_race(_i, true);
    ck_assert_msg(run.status == 0, "%s%s", run.out.text, run.err.text);
    ASSERT_MENTIONS(run.out, "stop: halt");
}
END_TEST

START_TEST(the_bios_orders_a_worker_by_waiting_for_it)
{
    cli_copy(cli_in_project("docs/boxes.s"), "boxes.s");
    ASSERT_MENTIONS(ARIES("check", "boxes.s", "--frames", "1").out, "pixel-race: ");
    ck_assert_int_eq(ARIES("check", "boxes.s", "--frames", "1", "-D", "WAITS=1").status, 0);
}
END_TEST

/* The packet has come by the time of the drawing in any case, and the BIOS has taken it in. */
START_TEST(a_packet_orders_only_a_program_that_asks_for_it)
{
    cli_write_text(
        "late.s",
        ".include \"bios.i\"\n FILL = 1 << 27 | 8 << 16 | 3 << 14 | 4 << 4\n .cache\n .text\n"
        "start: mv_s #1,r0\n mv_s #$20300000,r1\n mv_s #_worker_start,r2\n mv_s #_worker_size,r3\n"
        "jsr _MPELoad,nop\n mv_s #1,r0\n mv_s #$20300000,r1\n jsr _MPERun,nop\n mv_s #1,r0\n jsr _VidSync,nop\n"
        ".if ASKS\n jsr _DCacheSync,nop\n mv_s #0,r0\n mv_s #$80100000,r1\n jsr _CommRecvInfo,nop\n .endif\n"
        "mv_s #FILL,r0\n mv_s #$40000000,r1\n mv_s #8 << 16,r2\n mv_s #1 << 16,r3\n mv_s #1,r4\n"
        "jsr _DMABiLinear,nop\n rest: bra rest,nop\n"
        ".nocache\n .overlay worker\n .origin $20300000\n mv_s #FILL,r0\n mv_s #$40000000,r1\n"
        "mv_s #8 << 16,r2\n mv_s #1 << 16,r3\n st_v v0,$20100000\n st_s #2,$20100010\n"
        "st_s #$20100000,mdmacptr\n poll: ld_s mdmactl,r0\n nop\n and #31,r0\n bra ne,poll,nop\n"
        "st_s #3 | 1 << 13,commctl\n st_v v0,commxmit\n idle: bra idle,nop\n");
    ASSERT_MENTIONS(ARIES("check", "late.s", "--frames", "2", "-D", "ASKS=0").out, "pixel-race: ");
    ASSERT_MENTIONS(ARIES("check", "late.s", "--frames", "2", "-D", "ASKS=1").out, "late.s: 0 findings");
}
END_TEST

START_TEST(the_end_of_a_long_batch_is_checked_too)
{
    cli_write_text("batch.s", "other: st_s #batch,mdmacptr\n st_s #2000,rc0\n pause: dec rc0\n bra c0ne,pause,nop\n"
                              "ld_s $20101000 + 32 * 99,r0\n nop\n halt\n nop\n nop\n"
                              ".segment local_ram\n .align.v\n count = 0\n batch:\n .while count < 100\n"
                              ".dc.s 8 << 16 | 1 << 13 | (count < 99) << 30,$40000000,$20101000 + 32 * count,0\n"
                              "count = count + 1\n .end\n");
    cli_result run = ARIES("check", "--bare", "batch.s");
    ASSERT_MENTIONS(run.out, "no wait for its DMA: the transfer happened to be over");
    ASSERT_MENTIONS(run.out, "batch.s: 1 finding,");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("races");
    TCase *tests = cli_case(suite, "races");
    tcase_add_loop_test(tests, a_race_is_found_with_both_its_sides, 0, COUNT(races));
    tcase_add_loop_test(tests, ordering_it_leaves_no_finding, 0, COUNT(races));
    tcase_add_test(tests, the_bios_orders_a_worker_by_waiting_for_it);
    tcase_add_test(tests, a_packet_orders_only_a_program_that_asks_for_it);
    tcase_add_test(tests, the_end_of_a_long_batch_is_checked_too);
    return suite;
}
