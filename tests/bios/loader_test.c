/* The calls that bring in code: another program, a file in memory, a patch and a thread. And the boot picture. */
#include "emu/machine/inspect.h"
#include "tests/bios/caller.h"

static const char next_name[] = "next: .asciiz \"/udf/NUON/next.cof\"\n";

/* Assembles `source` into the disc's next.cof. */
static void put_next(const char *source)
{
    aries_error error;
    aries_program *program = aries_program_parse("next.s", (const uint8_t *)source, strlen(source), &error);
    ck_assert_msg(program, "%s", error.message);
    uint8_t *bytes;
    size_t size;
    aries_error cause;
    ck_assert(image_write_coff(&program->image, &bytes, &size, &cause));
    caller_put_file("NEXT.COF", bytes, size);
    free(bytes);
    aries_program_free(program);
}

static const char *cached_program(const char *code)
{
    return guest_text(GUEST_BIOS_PRELUDE "%s%s", caller_macros, code);
}

/* Leaves in r12 to r21 what a program could tell of its machine, its own speed last. */
static const char inspection[] =
    "peek RAM,r12\n peek SDRAM,r13\n call3 _MemAlloc,16,0,1\n keep r14\n call1 _MPEsAvailable,1\n keep r15\n"
    "call1 _IntGetVector,31\n keep r16\n call0 _AudioQueryChannelMode\n keep r17\n call2 _MPEReadRegister,1,$20500000\n"
    "keep r18\n call1 _MediaGetStatus,1\n keep r19\n ld_s dcachectl,r20\n nop\n bits #11,>>#0,r20\n call1 _VidSync,2\n"
    "call1 _VidSync,1\n mv_s #0,r21\n copy r0,r22\n"
    "turn: add #1,r21\n spin 2000\n call1 _VidSync,-1\n cmp r0,r22\n bra eq,turn,nop\n jsr _BiosExit,nop\n";

START_TEST(second_program_finds_what_a_first_one_does)
{
    uint32_t fresh[10];
    memcpy(fresh, caller_run(inspection, "") + 12, sizeof fresh);
    uint64_t picture = aries_frame_hash(subject->machine);
    guest_free(subject);

    put_next(cached_program(inspection));
    const uint32_t *r = caller_run(
        "poke RAM,1\n poke SDRAM,1\n call0 _DCacheSync\n call3 _MemAlloc,16,0,1\n call1 _MPEAlloc,0\n start_helper 1\n"
        "call2 _IntSetVectorX,31,routine\n call1 _AudioSetDMABuffer,SDRAM\n call1 _AudioSetChannelMode,$21\n"
        "call5 _VidSetup,SDRAM,$2dc840,360,240,0\n call4 _MediaOpen,4,0,0,0\n call2 _CacheConfigX,$101,-1\n"
        "call1 _VidSync,2\n call1 _LoadGame,next\n",
        guest_text("routine: rts nop\n%s helper\n flood: st_s #2,commctl\n st_v v0,commxmit\n bra flood,nop\n",
                   next_name));
    for (size_t i = 0; i < COUNT(fresh); i++)
        ck_assert_msg(r[12 + i] == fresh[i], "r%zu is %x, not %x", 12 + i, r[12 + i], fresh[i]);
    ck_assert_uint_eq(aries_frame_hash(subject->machine), picture);
    ck_assert_uint_gt(guest_core(subject, 1)->cycles, FIELD_CYCLES);
}

START_TEST(state_saved_while_a_program_loads_goes_on_alike)
{
    put_next(cached_program("call1 _VidSync,1\n call1 _BiosExit,7\n"));
    caller_load("call1 _LoadGame,next\n", next_name);
    guest_run(subject, 2);
    uint8_t *state;
    size_t size;
    aries_error error;
    ck_assert(aries_save_state(subject->machine, &state, &size, &error));
    caller_finish();
    ck_assert_int_eq(aries_exit_code(subject->machine), 7);
    uint64_t hash = aries_state_hash(subject->machine);
    ck_assert_msg(aries_load_state(subject->machine, state, size, &error), "%s", error.message);
    free(state);
    caller_finish();
    ck_assert_uint_eq(aries_state_hash(subject->machine), hash);
}

START_TEST(game_that_cannot_be_loaded_stops_the_run_with_the_cause)
{
    static const char *const causes[] = {"next.cof: No such file", "next.cof: not", "over the BIOS"};
    if (_i == 2)
        put_next(".text\n.origin $80760000\n.cache\n nop\n");
    else
        caller_put_file(_i ? "next.cof" : "other", "halt\n", 5);
    caller_load("call1 _LoadGame,next\n", next_name);
    ck_assert_int_eq(guest_run(subject, 2), ARIES_STOP_FAULT);
    const char *message = aries_fault_message(subject->machine);
    ck_assert_msg(strstr(message, "MPE 3") && strstr(message, "_LoadGame") && strstr(message, causes[_i]), "%s",
                  message);
}

START_TEST(reboot_starts_the_program_again_and_keeps_the_settings)
{
    const uint32_t *r = caller_run("call0 _GetParentalControl\n keep r12\n cmp #3,r12\n jsr eq,_BiosExit,nop\n"
                                   "call1 _SetParentalControl,3\n call0 _BiosReboot\n",
                                   "");
    ck_assert_uint_eq(r[12], 3);
    ck_assert_uint_ge(aries_get_report(subject->machine)->frames, 5);
}

static const char *with_next_in_memory(const char *rest)
{
    return guest_text("%s\n.align 4\nfile: .binclude \"%s/NEXT.COF\"\n", rest, caller_folder);
}

/* Often enough for the fast engine to have translated it. */
static const char call_often[] = ".macro call_often to\n mv_s #200,r28\n mv_s #0,to\n"
                                 "`again: jsr $80100000,nop\n add r0,to\n sub #1,r28\n bra ne,`again,nop\n.mend\n";

START_TEST(new_code_loaded_over_old_runs_as_new)
{
    static const char *const loads[] = {"call3 _MemLoadCoffX,3,file,0", "call2 _StreamLoadCoff,next,0"};
    put_next(".text\n.origin $80100000\n.cache\n mv_s #2,r0\n rts nop\n");
    const uint32_t *r = caller_run(
        guest_text("%s call_often r12\n %s\n keep r13\n call_often r14\n", call_often, loads[_i]),
        guest_text("%s.segment old\n.origin $80100000\n mv_s #1,r0\n rts nop\n", with_next_in_memory(next_name)));
    ck_assert_uint_eq(r[12], 200);
    ck_assert_uint_eq(r[13], _i ? 0 : 0x80100000);
    ck_assert_uint_eq(r[14], 400);
}

START_TEST(file_in_memory_can_go_to_another_mpe_and_run_there)
{
    put_next(".text\n.origin $20300000\n mv_s #42,r0\n halt\n nop\n nop\n");
    const uint32_t *r = caller_run("call3 _MemLoadCoffX,2,file,0\n copy r0,r1\n call1 _MPERun,2\n call1 _MPEWait,2\n"
                                   "keep r12\n call3 _MemLoadCoffX,2,RAM,0\n keep r13\n",
                                   with_next_in_memory(""));
    ck_assert_uint_eq(r[12], 42);
    ck_assert_uint_eq(r[13], 0);
    ck_assert(caller_noticed("_MemLoadCoff: the file at $80200000"));
}

START_TEST(run_flag_hands_the_machine_to_the_file)
{
    put_next(_i ? ".text\n.origin $20300000\n mv_s #42,r12\n halt\n nop\n nop\n"
                : ".text\n.origin $80100000\n.cache\n mv_s #42,r12\n halt\n nop\n nop\n");
    caller_load(guest_text("call3 _MemLoadCoffX,%d,file,1\n", _i ? 1 : 3), with_next_in_memory(""));
    ck_assert_int_eq(guest_run(subject, 2), ARIES_STOP_HALT);
    ck_assert_uint_eq(guest_core(subject, _i ? 1 : 3)->r[12], 42);
}

START_TEST(patched_entry_can_chain_to_the_one_before)
{
    static const char *const entries[] = {"_MPEsAvailable", "_MemLocalScratch"};
    static const uint32_t results[] = {4, 0x20100c80};
    const uint32_t *r =
        caller_run(guest_text("ENTRY = %s\n call1 ENTRY,0\n keep r12\n call2 _PatchJumptable,ENTRY,first\n keep r20\n"
                              "call2 _PatchJumptable,ENTRY,second\n keep r21\n call1 ENTRY,0\n keep r13\n"
                              "call2 _PatchJumptable,ENTRY + 2,first\n keep r14\n",
                              entries[_i]),
                   "first: add #1,r22\n jmp (r20),nop\n second: add #16,r22\n jmp (r21),nop\n");
    ck_assert_uint_eq(r[12], results[_i]);
    ck_assert_uint_eq(r[13], results[_i]);
    ck_assert_uint_eq(r[22], 17);
    ck_assert_uint_eq(r[14], 0);
}

START_TEST(thread_sees_its_callers_data_and_leaves_its_own)
{
    static const char *const starts[] = {"call1 _MPEAlloc,3\n call4 _MPERunThread,0,double,RAM,RAM + $1000\n sub #1,r0",
                                         "call3 _MPEAllocThread,double,RAM,RAM + $1000"};
    const uint32_t *r = caller_run(
        guest_text("call4 _MPERunThread,0,double,RAM,0\n keep r12\n call4 _MPERunThread,1,double,RAM,0\n keep r13\n"
                   "call0 _MediaShutdownMPE\n poke RAM,21\n %s\n keep r14\n call1 _MPEWait,0\n keep r15\n"
                   "call0 _DCacheFlush\n peek RAM,r16\n"
                   "poke RAM,50\n call4 _MPERunThread,0,double,RAM,RAM + $1000\n call1 _MPEWait,0\n"
                   "call0 _DCacheFlush\n peek RAM,r17\n",
                   starts[_i]),
        "double: ld_s (r0),r1\n nop\n add r1,r1\n st_s r1,(r0)\n copy r31,r0\n rts nop\n");
    const uint32_t results[] = {0, 0, 0, 0x80201000, 42, 100};
    ck_assert_mem_eq(r + 12, results, sizeof results);
}

static int brightness_at(int x, int y)
{
    const aries_picture *picture = aries_get_picture(subject->machine);
    return picture->rgb[3 * (y * picture->width + x) + 1];
}

START_TEST(boot_picture_shows_its_middle_rows_until_the_program_chooses)
{
    enum { WIDTH = 352, HEIGHT = 288, FIRST_ROW = 24, WHITE = 0xea, BLACK = 0x12 };
    static uint8_t pixels[HEIGHT][WIDTH][2];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(pixels[y][x], (uint8_t[]){y == FIRST_ROW && x >= WIDTH / 2 ? WHITE : BLACK, 0x10}, 2);
    caller_put_file("NUON.N16", pixels, sizeof pixels);
    caller_run("call1 _VidSync,4\n", "");
    ck_assert_int_gt(brightness_at(719, 0), 240);
    ck_assert_int_lt(brightness_at(300, 0), 10);
    ck_assert_int_lt(brightness_at(719, 3), 10);
}

START_TEST(program_that_only_changes_the_base_inherits_the_boot_mode)
{
    const uint32_t *r = caller_run("call5 _DMABiLinear,$82cc820,SDRAM,8 << 16,8 << 16 | 24,$ea10ea10\n"
                                   "call3 _VidChangeBase,0,$2cc820,SDRAM\n keep r12\n call1 _VidSync,4\n",
                                   "");
    ck_assert_uint_eq(r[12], 1);
    ck_assert_int_gt(brightness_at(4, 4), 240);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS loading");
    TCase *tests = caller_case(suite, "loading");
    tcase_add_test(tests, second_program_finds_what_a_first_one_does);
    tcase_add_test(tests, state_saved_while_a_program_loads_goes_on_alike);
    tcase_add_loop_test(tests, game_that_cannot_be_loaded_stops_the_run_with_the_cause, 0, 3);
    tcase_add_test(tests, reboot_starts_the_program_again_and_keeps_the_settings);
    tcase_add_loop_test(tests, new_code_loaded_over_old_runs_as_new, 0, 2);
    tcase_add_test(tests, file_in_memory_can_go_to_another_mpe_and_run_there);
    tcase_add_loop_test(tests, run_flag_hands_the_machine_to_the_file, 0, 2);
    tcase_add_loop_test(tests, patched_entry_can_chain_to_the_one_before, 0, 2);
    tcase_add_loop_test(tests, thread_sees_its_callers_data_and_leaves_its_own, 0, 2);
    tcase_add_test(tests, boot_picture_shows_its_middle_rows_until_the_program_chooses);
    tcase_add_test(tests, program_that_only_changes_the_base_inherits_the_boot_mode);
    return suite;
}
