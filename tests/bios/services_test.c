/* The BIOS's table, its start and exit, and its heap, pads and audio. */
#include "emu/bios/entries.h"
#include "emu/machine/inspect.h"
#include "tests/bios/caller.h"

#include <stdio.h>
#include <stdlib.h>

static bool has_service(const bios_entry *entry)
{
    return entry->service || entry->video || entry->file;
}

static FILE *open_source(const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    return file;
}

/* Letters and digits only, in lower case: _CommSendInfo and comm_send_info are then the same. */
static const char *plain(const char *name)
{
    char letters[64] = {0};
    for (size_t count = 0; *name && count < sizeof letters - 1; name++)
        if (*name != '_')
            letters[count++] = (char)(*name | 0x20);
    return guest_text("%s", letters);
}

START_TEST(jump_table_and_host_agree_on_every_entry)
{
    FILE *table = open_source("firmware/bios/table.s");
    char line[256];
    char operand[64];
    unsigned entry = 0;
    while (fgets(line, sizeof line, table)) {
        if (sscanf(line, "\ton_host %63s", operand) == 1) {
            ck_assert_uint_eq(strtoul(operand, NULL, 10), entry++);
        } else if (sscanf(line, "\tin_guest %63s", operand) == 1) {
            const bios_entry *named = bios_entry_of(entry++);
            ck_assert_ptr_nonnull(named);
            ck_assert_str_eq(plain(operand), plain(named->name));
            ck_assert_msg(!has_service(named), "%s is on both sides", named->name);
        }
    }
    fclose(table);
    ck_assert_uint_eq(entry, BIOS_ENTRIES);
}

START_TEST(include_file_names_every_entry_that_the_host_serves)
{
    caller_run("", "");
    for (uint32_t entry = 0; entry < BIOS_ENTRIES; entry++) {
        uint32_t address;
        if (aries_program_symbol(subject->program, bios_entry_name(entry), &address))
            ck_assert_uint_eq(address, BIOS_TABLE + BIOS_ENTRY_BYTES * entry);
        else
            ck_assert_msg(!has_service(bios_entry_of(entry)), "%s is not named", bios_entry_name(entry));
    }
}

START_TEST(call_that_is_not_provided_fails_with_one_notice)
{
    const uint32_t *r = caller_run("call0 BIOS_TABLE + 8 * 80\n keep r12\n call0 BIOS_TABLE + 8 * 80", "");
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert_str_eq(subject->notices, "_NetSocket: this BIOS call is not provided, and returns -1\n");
}

START_TEST(trap_that_does_not_exist_gives_a_notice)
{
    caller_run("st_s #999,$20501ff0\n nop\n nop", "");
    ck_assert(caller_noticed("service 999"));
}

START_TEST(host_service_stalls_its_caller)
{
    caller_run("call0 _BiosInit\n call0 _BiosInit", "");
    ck_assert_uint_ge(guest_core(subject, 3)->stalls[ARIES_STALL_BIOS], 2 * 50);
}

static const struct {
    const char *program;
    int code;
} exits[] = {{"mv_s #0,r0", 0}, {"mv_s #-3,r0", -3}, {"mv_s #7,r0\n rts nop\n mv_s #8,r0", 7}};

START_TEST(exit_and_return_give_the_exit_code)
{
    caller_run(exits[_i].program, "");
    ck_assert_int_eq(aries_exit_code(subject->machine), exits[_i].code);
}

START_TEST(version_is_one_that_the_sdk_does_not_patch)
{
    const uint32_t *r = caller_run("call0 _BiosGetInfo\n keep r12", "");
    ck_assert_uint_eq(guest_word(subject, 3, r[12]), 0x00020000);
    ck_assert_uint_eq(guest_word(subject, 3, guest_word(subject, 3, r[12] + 8)),
                      'A' << 24 | 'r' << 16 | 'i' << 8 | 'e');
}

START_TEST(heap_aligns_reuses_and_runs_out)
{
    const uint32_t *r = caller_run("call3 _MemAlloc,20,0,1\n keep r12\n call3 _MemAlloc,16,512,1\n keep r13\n"
                                   "call3 _MemAlloc,16,0,1\n keep r14\n call1 _MemFree,$40000000\n"
                                   "call3 _MemAlloc,32,0,1\n keep r15\n call3 _MemAlloc,$800000,0,1\n keep r16\n"
                                   "call3 _MemAlloc,$7ffdf0,0,1\n keep r17\n call3 _MemAlloc,-1,-1,1\n keep r18\n"
                                   "call3 _MemAlloc,0,0,1\n keep r19\n call1 _MemFree,0",
                                   "");
    const uint32_t expected[] = {0x40000000, 0x40000200, 0x40000020, 0x40000000, 0, 0x40000210, 0, 0};
    for (int i = 0; i < COUNT(expected); i++)
        ck_assert_msg(r[12 + i] == expected[i], "r%d is %#x", 12 + i, r[12 + i]);
    ck_assert_str_eq(subject->notices, "");
}

START_TEST(freeing_twice_gives_a_notice)
{
    caller_run("call3 _MemAlloc,16,0,1\n call0 _MemFree\n call1 _MemFree,$40000000", "");
    ck_assert_str_eq(subject->notices, "_MemFree: $40000000 is no block from _MemAlloc\n");
}

START_TEST(pads_are_refreshed_at_each_vertical_blanking)
{
    caller_load("call0 _ControllerInitialize\n add #20,r0,r16\n ld_s (r16),r12\n nop\n"
                "call1 _VidSync,1\n ld_s (r16),r13\n nop",
                "");
    aries_set_pad(subject->machine, 1, ARIES_BUTTON_A, 1, 2);
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_FRAME);
    aries_set_pad(subject->machine, 1, ARIES_BUTTON_START | ARIES_BUTTON_C_RIGHT, -128, 127);
    const uint32_t *r = caller_finish();
    ck_assert_uint_eq(r[12], 0x40000102);
    ck_assert_uint_eq(r[13], 0x2001807f);
}

START_TEST(new_pad_is_marked_as_changed_until_it_is_detected)
{
    caller_load("call0 _ControllerInitialize\n add #32,r0,r16\n ld_s (r16),r12\n nop\n call1 _VidSync,1\n ld_s "
                "(r16),r13\n nop\n"
                "call1 _DeviceDetect,2\n keep r17\n ld_s (r16),r14\n nop\n call1 _DeviceDetect,3\n keep r18",
                "");
    guest_run(subject, 1);
    aries_set_pad(subject->machine, 2, 0, 0, 0);
    const uint32_t *r = caller_finish();
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13] >> 30, 3);
    ck_assert_uint_eq(r[14] >> 30, 1);
    ck_assert_uint_eq(r[17], 1);
    ck_assert_uint_eq(r[18], UINT32_MAX);
}

/* The last two ask for no rate and for two, which leave 48 kHz and take the higher bit. */
static const struct {
    uint32_t field, hertz;
} rates[] = {{1 << 0, 44100}, {1 << 1, 88200}, {1 << 2, 22050},  {1 << 4, 48000}, {1 << 5, 96000}, {1 << 6, 24000},
             {1 << 8, 32000}, {1 << 9, 64000}, {1 << 10, 16000}, {1 << 3, 48000}, {0x101, 32000}};

/* Half of a 1 KB buffer holds 128 stereo samples. */
START_TEST(audio_interrupt_follows_the_sample_rate)
{
    caller_run(guest_text("call2 _IntSetVectorX,27,routine\n call0 _AudioReset\n call1 _AudioSetSampleRate,%u\n"
                          "call1 _AudioSetDMABuffer,SDRAM\n call1 _AudioSetChannelMode,$221\n"
                          "poll: peek calls,r0\n cmp #0,r0\n bra eq,poll,nop",
                          rates[_i].field),
               "routine: st_s #1 << 27,intclr\n count calls\n rts nop\n calls: .dc.s 0");
    uint64_t due = 128ULL * ARIES_BUS_HZ / rates[_i].hertz;
    ck_assert_uint_gt(aries_get_report(subject->machine)->cycles, due);
    ck_assert_uint_lt(aries_get_report(subject->machine)->cycles, due + 5000);
}

START_TEST(audio_queries_give_the_rates_and_the_mode)
{
    const uint32_t *r = caller_run("call0 _AudioQuerySampleRates\n keep r12\n call1 _AudioSetChannelMode,$341\n"
                                   "call0 _AudioQueryChannelMode\n keep r13\n"
                                   "call0 _AudioReset\n call0 _AudioQueryChannelMode\n keep r14",
                                   "");
    ck_assert_uint_eq(r[12], 0x777);
    ck_assert_uint_eq(r[13], 0x341);
    ck_assert_uint_eq(r[14], 0);
}

static uint64_t sound_of(uint32_t sample, int mute)
{
    if (subject)
        caller_free();
    caller_run(guest_text("poke SDRAM,%u\n call0 _DCacheSync\n call1 _AudioMute,%d\n call1 _AudioSetDMABuffer,SDRAM\n"
                          "call1 _AudioSetChannelMode,$21\n spin 3500",
                          sample, mute),
               "");
    return aries_audio_hash(subject->machine);
}

START_TEST(muted_audio_plays_silence)
{
    subject = NULL;
    uint64_t silence = sound_of(0, 0);
    ck_assert_uint_ne(sound_of(0x12345678, 0), silence);
    ck_assert_uint_eq(sound_of(0x12345678, 1), silence);
}

START_TEST(heap_takes_system_ram_only_where_it_was_added)
{
    const uint32_t *r = caller_run("call3 _MemAlloc,64,0,2\n keep r12\n call3 _MemAdd,RAM,128,2\n"
                                   "call3 _MemAlloc,96,0,3\n keep r13\n call3 _MemAlloc,96,0,3\n keep r14\n"
                                   "call1 _MemInit,0\n call3 _MemAlloc,96,0,3\n keep r15\n",
                                   "");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], 0x80200000);
    ck_assert_uint_eq(r[14], 0x40000000);
    ck_assert_uint_eq(r[15], 0x40000000);
}

/* Keeps pad 1's two words in r12 and r13 after each field, and what _DeviceDetect says of a change in r14. */
static const char pad_watcher[] =
    "call0 _ControllerInitialize\n add #16,r0,r20\n add #20,r0,r21\n"
    "again: call1 _VidSync,1\n ld_s (r20),r12\n ld_s (r21),r13\n cmp #0,r12\n"
    "bra pl,again,nop\n copy r12,r15\n call1 _DeviceDetect,1\n keep r14\n bra again,nop\n";

START_TEST(sticks_reach_both_extremes)
{
    caller_load(pad_watcher, "");
    aries_set_pad(subject->machine, 1, 0, INT8_MIN, INT8_MAX);
    guest_run(subject, 2);
    ck_assert_uint_eq(guest_core(subject, 3)->r[13], 0x807f);
    aries_set_pad(subject->machine, 1, 0, INT8_MAX, INT8_MIN);
    guest_run(subject, 2);
    ck_assert_uint_eq(guest_core(subject, 3)->r[13], 0x7f80);
}

START_TEST(unplugged_pad_is_marked_as_changed_and_holds_no_button)
{
    caller_load(pad_watcher, "");
    aries_set_pad(subject->machine, 1, ARIES_BUTTON_A, 50, 0);
    guest_run(subject, 2);
    aries_unplug_pad(subject->machine, 1);
    guest_run(subject, 3);
    const uint32_t *r = guest_core(subject, 3)->r;
    ck_assert_uint_eq(r[15], 0x80000000);
    ck_assert_uint_eq(r[12] | r[13] | r[14], 0);

    aries_set_pad(subject->machine, 1, ARIES_BUTTON_B, 0, 0);
    guest_run(subject, 3);
    r = guest_core(subject, 3)->r;
    ck_assert_uint_eq(r[14], 1);
    ck_assert_uint_eq(r[12], 0x4000001f);
    ck_assert_uint_eq(r[13], ARIES_BUTTON_B << 16);
}

START_TEST(stick_is_not_read_once_its_property_is_cleared)
{
    caller_load(guest_text("call0 _ControllerInitialize\n add #16,r0\n mv_s #$4000000f,r1\n st_s r1,(r0)\n"
                           "call1 _VidSync,1\n%s",
                           pad_watcher),
                "");
    aries_set_pad(subject->machine, 1, ARIES_BUTTON_A, 50, 60);
    guest_run(subject, 4);
    ck_assert_uint_eq(guest_core(subject, 3)->r[13], (uint32_t)ARIES_BUTTON_A << 16);
}

START_TEST(dma_calls_keep_every_register)
{
    const uint32_t *r = caller_run("mv_s #6,r6\n mv_s #7,r7\n mv_s #8,r8\n mv_s #5,r5\n"
                                   "call5 _DMALinear,$10000,SDRAM,SCRATCH,3,4\n"
                                   "mv_v v0,v3\n mv_v v1,v4\n copy r8,r20\n",
                                   "");
    const uint32_t given[] = {0x10000, 0x40200000, 0x20100c80, 3, 4, 5, 6, 7, 8};
    ck_assert_mem_eq(r + 12, given, sizeof given);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS services");
    tcase_add_test(suite_case(suite, "sources"), jump_table_and_host_agree_on_every_entry);

    TCase *tests = caller_case(suite, "calls");
    tcase_add_test(tests, include_file_names_every_entry_that_the_host_serves);
    tcase_add_test(tests, call_that_is_not_provided_fails_with_one_notice);
    tcase_add_test(tests, trap_that_does_not_exist_gives_a_notice);
    tcase_add_test(tests, host_service_stalls_its_caller);
    tcase_add_loop_test(tests, exit_and_return_give_the_exit_code, 0, COUNT(exits));
    tcase_add_test(tests, version_is_one_that_the_sdk_does_not_patch);
    tcase_add_test(tests, heap_aligns_reuses_and_runs_out);
    tcase_add_test(tests, heap_takes_system_ram_only_where_it_was_added);
    tcase_add_test(tests, sticks_reach_both_extremes);
    tcase_add_test(tests, unplugged_pad_is_marked_as_changed_and_holds_no_button);
    tcase_add_test(tests, stick_is_not_read_once_its_property_is_cleared);
    tcase_add_test(tests, dma_calls_keep_every_register);
    tcase_add_test(tests, freeing_twice_gives_a_notice);
    tcase_add_test(tests, pads_are_refreshed_at_each_vertical_blanking);
    tcase_add_test(tests, new_pad_is_marked_as_changed_until_it_is_detected);
    tcase_add_loop_test(tests, audio_interrupt_follows_the_sample_rate, 0, COUNT(rates));
    tcase_add_test(tests, audio_queries_give_the_rates_and_the_mode);
    tcase_add_test(tests, muted_audio_plays_silence);
    return suite;
}
