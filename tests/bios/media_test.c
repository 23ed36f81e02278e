/* The media calls: reads in the background, their callbacks and their delay, and flash. */
#include "emu/machine/machine.h"
#include "tests/bios/caller.h"

enum { BLOCK = 2048, FILE_BLOCKS = 6, SEEK_MILLISECONDS = 100 };

#define AT_END 0x40000000U
#define EVERY 0x80000000U
#define ERROR 0xc0000000U

/* `note` is a callback that lists its two arguments in `notes`. `await N` waits for that many of them. */
static const char macros[] = "AT_END = $40000000\n EVERY = $80000000\n DVD = 2\n FLASH = 4\n"
                             ".macro await calls\n`wait: peek noted,r0\n cmp #calls,r0\n bra lt,`wait,nop\n.mend\n";
static const char routines[] = "note: count noted\n mv_s #notes - 8,r2\n add r11,>>#-3,r2\n st_s r0,(r2)\n add #4,r2\n"
                               "st_s r1,(r2)\n rts nop\n"
                               ".align 4\n noted: .dc.s 0\n size: .dc.s 0\n notes: .ds.s 32\n"
                               "name: .asciiz \"Data.bin\"\n missing: .asciiz \"none\"\n";

/* Every byte of block n is n + 1, and the last block is half there. */
static void put_data(const char *name)
{
    static uint8_t bytes[FILE_BLOCKS * BLOCK];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i / BLOCK + 1);
    caller_put_file(name, bytes, sizeof bytes - BLOCK / 2);
}

static void load(const char *program)
{
    put_data("DATA.BIN");
    caller_load(guest_text("%s%s", macros, program), routines);
}

static const uint32_t *run(const char *program)
{
    load(program);
    return caller_finish();
}

static uint32_t word_of_block(uint32_t block, uint32_t offset)
{
    return guest_word(subject, 3, 0x80200000 + block * BLOCK + offset);
}

START_TEST(read_returns_at_once_and_calls_back_after_the_drives_delay)
{
    const uint32_t *r = run("call4 _MediaOpen,DVD,name,0,size\n keep r12\n"
                            "call6 _MediaRead,1,AT_END,2,3,RAM,note\n keep r13\n peek RAM,r14\n"
                            "await 1\n call2 _TimeElapsed,0,0\n keep r15\n"
                            "call6 _MediaRead,1,AT_END,5,1,RAM + 3 * 2048,note\n"
                            "await 2\n call2 _TimeElapsed,0,0\n keep r16\n");
    ck_assert_uint_eq(r[12], 1);
    ck_assert_uint_eq(caller_word("size", 0), BLOCK);
    ck_assert_uint_eq(r[13] | r[14], 0);
    ck_assert_uint_eq(r[15], SEEK_MILLISECONDS + 5);
    ck_assert_msg(r[16] - r[15] == 5, "the next block needs no seek, and took %u ms", r[16] - r[15]);
    ck_assert_uint_eq(caller_word("notes", 0), AT_END);
    ck_assert_uint_eq(caller_word("notes", 1), 2);
    ck_assert_uint_eq(word_of_block(0, 0), 0x03030303);
    ck_assert_uint_eq(word_of_block(3, BLOCK / 2 - 4), 0x06060606);
    ck_assert_uint_eq(word_of_block(3, BLOCK / 2), 0);
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(every_block_can_call_back_and_requests_keep_their_order)
{
    run("call4 _MediaOpen,DVD,name,0,0\n call6 _MediaRead,1,EVERY,0,3,RAM,note\n"
        "call6 _MediaRead,1,AT_END,3,0,RAM,note\n await 4\n");
    const uint32_t notes[] = {EVERY, 0, EVERY, 1, EVERY, 2, AT_END, UINT32_MAX};
    for (uint32_t i = 0; i < COUNT(notes); i++)
        ck_assert_uint_eq(caller_word("notes", i), notes[i]);
}

START_TEST(no_name_means_nuon_dat_and_a_missing_file_is_named)
{
    put_data("nuon.dat");
    const uint32_t *r = run("call4 _MediaOpen,1,0,0,0\n keep r12\n call3 _MediaIoctl,1,13,0\n keep r13\n"
                            "call4 _MediaOpen,DVD,missing,0,0\n keep r14\n call2 _MediaGetInfo,1,notes\n"
                            "call4 _MediaOpen,3,missing,0,0\n keep r16\n"
                            "call1 _MediaClose,1\n call6 _MediaRead,1,AT_END,0,1,RAM,0\n keep r15\n");
    ck_assert_uint_eq(r[12], 1);
    ck_assert_uint_eq(r[13], FILE_BLOCKS);
    ck_assert_uint_eq(r[14], 0);
    ck_assert_uint_eq(r[15], UINT32_MAX);
    ck_assert_msg(r[16] == 2, "the remote device takes any name");
    ck_assert_uint_eq(caller_word("notes", 2), BLOCK);
    ck_assert(caller_noticed("_MediaOpen: none: No such file"));
}

START_TEST(spinwait_tells_success_from_an_open_tray)
{
    const uint32_t *r =
        run(".macro read to\n poke _MediaWaiting,1\n call6 _MediaRead,1,AT_END,0,1,RAM,_spinwait\n"
            "`wait: peek _MediaWaiting,to\n cmp #1,to\n bra eq,`wait,nop\n.mend\n"
            "call4 _MediaOpen,DVD,name,0,0\n call0 _DiskEject\n read r12\n call0 _DiskRetract\n read r13\n");
    ck_assert_uint_eq(r[12], ERROR);
    ck_assert_uint_eq(r[13], 0);
}

START_TEST(closing_drops_the_handles_reads_and_no_others)
{
    run("call4 _MediaOpen,DVD,name,0,0\n call4 _MediaOpen,DVD,name,0,0\n call6 _MediaRead,1,AT_END,0,4,RAM,note\n"
        "call6 _MediaRead,2,AT_END,4,1,RAM + 2048,note\n call1 _MediaClose,1\n await 1\n");
    ck_assert_uint_eq(word_of_block(0, 0), 0);
    ck_assert_uint_eq(word_of_block(1, 0), 0x05050505);
}

START_TEST(full_queue_and_writes_to_the_disc_are_refused)
{
    const uint32_t *r = run("call4 _MediaOpen,DVD,name,0,0\n call6 _MediaWrite,1,AT_END,0,1,RAM,0\n keep r12\n"
                            "mv_s #-1,r13\n more: add #1,r13\n call6 _MediaRead,1,AT_END,0,1,RAM,0\n cmp #0,r0\n"
                            "bra eq,more,nop\n call1 _MediaGetStatus,1\n keep r14\n");
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert_uint_eq(r[13], 32);
    ck_assert_uint_eq(r[14], 32);
}

START_TEST(read_into_nothing_faults_the_guest)
{
    load("call4 _MediaOpen,DVD,name,0,0\n call6 _MediaRead,1,AT_END,0,1,$70000000,note\n await 1\n");
    ck_assert_int_eq(guest_run(subject, 30), ARIES_STOP_FAULT);
    ck_assert_ptr_nonnull(strstr(aries_fault_message(subject->machine), "$70000000"));
}

START_TEST(read_goes_on_after_a_saved_state)
{
    static const char program[] = "call4 _MediaOpen,DVD,name,0,0\n call6 _MediaRead,1,EVERY,0,5,RAM,note\n await 5\n";
    load(program);
    aries_run_cycles(subject->machine, 105 * CYCLES_A_MILLISECOND + 5000);
    ck_assert_uint_eq(caller_word("noted", 0), 3);
    uint8_t *state;
    size_t size;
    aries_error error;
    ck_assert(aries_save_state(subject->machine, &state, &size, &error));
    caller_finish();
    uint64_t hash = aries_state_hash(subject->machine);
    guest_free(subject);

    load(program);
    ck_assert_msg(aries_load_state(subject->machine, state, size, &error), "%s", error.message);
    free(state);
    caller_finish();
    ck_assert_uint_eq(aries_state_hash(subject->machine), hash);
}

START_TEST(flash_keeps_a_games_blocks_for_the_next_machine)
{
    static uint8_t image[ARIES_FLASH_BYTES];
    size_t size;
    run("call4 _MediaOpen,FLASH,0,2,0\n poke RAM,$12345678\n call6 _MediaWrite,1,AT_END,63,2,RAM,note\n await 1\n");
    ck_assert_msg(caller_word("notes", 0) == ERROR && caller_word("notes", 1) == 0, "there are 64 blocks");
    const uint8_t *bytes = aries_get_flash(subject->machine, &size);
    memcpy(image, bytes, size);
    guest_free(subject);

    load("call4 _MediaOpen,FLASH,0,0,0\n call6 _MediaRead,1,AT_END,63,1,RAM,note\n await 1\n");
    aries_error error;
    ck_assert(!aries_set_flash(subject->machine, image, size - 1, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "damaged"));
    ck_assert(aries_set_flash(subject->machine, image, size, &error));
    caller_finish();
    ck_assert_uint_eq(word_of_block(0, 0), 0x12345678);
}

enum {
    SET_MODE,
    GET_MODE,
    EJECT,
    RETRACT,
    FLUSH,
    DRIVE_TYPE,
    READ_BCA,
    GET_START,
    SET_START,
    SET_END,
    PHYSICAL,
    OVERWRITE,
    ERASE,
    SIZE,
    CD_DATA_OFFSET
};

static const struct {
    int request;
    const char *argument;
    int32_t of_disc, of_flash;
} requests[] = {
    {SET_MODE, "0", 0, 0},        {SET_MODE, "size", 0, 0},    {SET_MODE, "1", -1, -1},
    {GET_MODE, "0", 0, 0},        {EJECT, "0", 0, 0},          {RETRACT, "0", 0, 0},
    {FLUSH, "0", 0, 0},           {DRIVE_TYPE, "0", 2, 0},     {READ_BCA, "RAM", 0, 0},
    {GET_START, "0", 0, 0},       {SET_START, "1", 0, 0},      {SET_END, "1", 0, 0},
    {PHYSICAL, "0", 0, 0},        {OVERWRITE, "0", -1, 0},     {ERASE, "0", -1, 0},
    {SIZE, "0", FILE_BLOCKS, 64}, {CD_DATA_OFFSET, "0", 0, 0}, {CD_DATA_OFFSET + 1, "0", -1, -1},
};

START_TEST(each_request_answers_for_a_disc_and_for_flash)
{
    const uint32_t *r = run(
        guest_text(".macro ask handle,to\n call3 _MediaIoctl,handle,%d,%s\n keep to\n.mend\n"
                   "call4 _MediaOpen,DVD,name,0,0\n call4 _MediaOpen,FLASH,0,0,0\n ask 1,r12\n ask 2,r13\n ask 3,r14\n",
                   requests[_i].request, requests[_i].argument));
    ck_assert_int_eq((int32_t)r[12], requests[_i].of_disc);
    ck_assert_int_eq((int32_t)r[13], requests[_i].of_flash);
    ck_assert_msg(r[14] == UINT32_MAX, "there is no third handle");
}

START_TEST(physical_place_is_stored_and_its_layer_returned)
{
    const uint32_t *r = run("call4 _MediaOpen,DVD,name,0,0\n poke size,-1\n call3 _MediaIoctl,1,10,size\n keep r12\n"
                            "call2 _MediaGetInfo,1,0\n keep r13\n");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(caller_word("size", 0), 0);
    ck_assert_msg(r[13] == UINT32_MAX, "a null pointer for the information is an error, not a fault");
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(start_and_end_narrow_a_handle_and_outlast_a_saved_state)
{
    load("call4 _MediaOpen,DVD,name,0,0\n call3 _MediaIoctl,1,8,2\n poke size,4\n call3 _MediaIoctl,1,9,size\n"
         "call1 _VidSync,2\n call3 _MediaIoctl,1,7,0\n keep r12\n call3 _MediaIoctl,1,13,0\n keep r13\n"
         "call6 _MediaRead,1,AT_END,1,2,RAM,note\n await 1\n");
    aries_run_cycles(subject->machine, FIELD_CYCLES / 2);
    uint8_t *state;
    size_t size;
    aries_error error;
    ck_assert(aries_save_state(subject->machine, &state, &size, &error));
    ck_assert(aries_load(subject->machine, subject->machine->host.program, &error) &&
              aries_load_state(subject->machine, state, size, &error));
    free(state);
    const uint32_t *r = caller_finish();
    ck_assert(r[12] == 2 && r[13] == 2);
    ck_assert_uint_eq(word_of_block(0, 0), 0x04040404);
    ck_assert_msg(caller_word("notes", 0) == ERROR && word_of_block(1, 0) == 0, "the second block is past the end");
}

START_TEST(player_has_one_slot)
{
    const uint32_t *r = run("call0 _DiskGetTotalSlots\n keep r12\n call3 _DiskChange,1,0,size\n keep r13\n"
                            "call3 _DiskChange,1,1,0\n keep r14\n call3 _DiskChange,1,2,0\n keep r15\n");
    const uint32_t results[] = {1, 0, 4, (uint32_t)-2};
    ck_assert_mem_eq(r + 12, results, sizeof results);
    ck_assert_uint_eq(caller_word("size", 0), 1);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS media");
    TCase *tests = caller_case(suite, "media");
    tcase_add_test(tests, read_returns_at_once_and_calls_back_after_the_drives_delay);
    tcase_add_test(tests, every_block_can_call_back_and_requests_keep_their_order);
    tcase_add_test(tests, no_name_means_nuon_dat_and_a_missing_file_is_named);
    tcase_add_test(tests, spinwait_tells_success_from_an_open_tray);
    tcase_add_test(tests, closing_drops_the_handles_reads_and_no_others);
    tcase_add_test(tests, full_queue_and_writes_to_the_disc_are_refused);
    tcase_add_test(tests, read_into_nothing_faults_the_guest);
    tcase_add_test(tests, read_goes_on_after_a_saved_state);
    tcase_add_test(tests, flash_keeps_a_games_blocks_for_the_next_machine);
    tcase_add_loop_test(tests, each_request_answers_for_a_disc_and_for_flash, 0, COUNT(requests));
    tcase_add_test(tests, physical_place_is_stored_and_its_layer_returned);
    tcase_add_test(tests, start_and_end_narrow_a_handle_and_outlast_a_saved_state);
    tcase_add_test(tests, player_has_one_slot);
    return suite;
}
