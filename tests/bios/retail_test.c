/* What retail games expect of a console, beyond the manuals. */
#include "tests/bios/caller.h"

static int notice_count(void)
{
    int count = 0;
    for (const char *at = subject->notices; *at; at++)
        count += *at == '\n';
    return count;
}

/* As the SDK's film library does it: waits for the disc, then for the film to start, and then for it to end. */
START_TEST(film_is_skipped_at_once_with_one_notice)
{
    const uint32_t *r = caller_run("IS_PRESENTING = $80008cc0\n call0 _LoadPE\n call0 _SecureForPE\n call0 $80008000\n"
                                   "disc: call0 $80008148\n cmp #0,r0\n bra eq,disc,nop\n"
                                   "call1 IS_PRESENTING,77\n keep r12\n call0 $80008de8\n"
                                   "starting: call0 IS_PRESENTING\n cmp #0,r0\n bra eq,starting,nop\n"
                                   "playing: call0 IS_PRESENTING\n cmp #0,r0\n bra ne,playing,nop\n"
                                   "call0 $80008ca0\n keep r13\n call0 _BiosResume\n call0 $800080f8\n keep r14\n"
                                   "call1 $800080f0,40\n call0 $800080f8\n keep r15",
                                   "");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], 1);
    ck_assert_uint_eq(r[14], 1);
    ck_assert_uint_eq(r[15], 3); /* 40 ms on */
    ck_assert(caller_noticed("films are skipped"));
    ck_assert_int_eq(notice_count(), 1);
}

START_TEST(every_entry_of_the_film_player_returns)
{
    const uint32_t *r = caller_run("mv_s #$80008000,r12\n next: mv_s #0,r0\n jsr (r12),nop\n add #8,r12\n"
                                   "cmp #$8000a000,r12\n bra ne,next,nop",
                                   "");
    ck_assert_uint_eq(r[12], 0x8000a000);
    ck_assert_int_eq(notice_count(), 1);
}

static const uint32_t unknown_entries[] = {0x800004b8, 0x800007f8, 0x80006000, 0x800065b8};

START_TEST(unknown_entry_of_a_table_fails_with_a_notice)
{
    const uint32_t *r = caller_run(guest_text("call0 $%x\n keep r12", unknown_entries[_i]), "");
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert(caller_noticed(guest_text("$%08x is not provided", unknown_entries[_i])));
}

static const uint32_t empty_places[] = {0x80001000, 0x80007ff8, 0x8000a000, 0x8000fff0, 0x80761800, 0x807965d8};

START_TEST(call_to_where_the_bios_has_no_code_faults_at_once)
{
    caller_load(guest_text("call0 $%x", empty_places[_i]), "");
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_FAULT);
    const char *message = aries_fault_message(subject->machine);
    ck_assert_msg(strstr(message, guest_text("$%08x, in the BIOS's memory", empty_places[_i])), "%s", message);
}

static const uint32_t zero_places[] = {0, 0x1000, 0x1ffffff0, 0xf0000000, 0xf0fffff0};

START_TEST(load_from_below_the_mpes_or_from_rom_gives_zeros_and_one_notice)
{
    const uint32_t *r = caller_run(guest_text("mv_s #$%x,r0\n mv_s #-1,r12\n mv_s r12,r15\n mv_s r12,r16\n"
                                              "ld_v (r0),v3\n nop\n ld_b (r0),r16\n nop",
                                              zero_places[_i]),
                                   "");
    ck_assert_uint_eq(r[12] | r[15] | r[16], 0);
    ck_assert(caller_noticed("got 0"));
    ck_assert_int_eq(notice_count(), 1);
}

START_TEST(store_there_faults)
{
    caller_load(guest_text("poke $%x,1\n spin 10", zero_places[_i]), "");
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_FAULT);
}

START_TEST(core_that_uses_no_cache_faults_on_a_null_pointer)
{
    const uint32_t *r = caller_run(guest_text("start_helper %d\n call1 _MPEWait,%d\n keep r12", _i, _i),
                                   "helper\n peek 0,r0\n spin 10\n halt");
    ck_assert_uint_eq(r[12], UINT32_MAX);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("retail games");
    TCase *tests = caller_case(suite, "retail games");
    tcase_add_test(tests, film_is_skipped_at_once_with_one_notice);
    tcase_add_test(tests, every_entry_of_the_film_player_returns);
    tcase_add_loop_test(tests, unknown_entry_of_a_table_fails_with_a_notice, 0, COUNT(unknown_entries));
    tcase_add_loop_test(tests, call_to_where_the_bios_has_no_code_faults_at_once, 0, COUNT(empty_places));
    tcase_add_loop_test(tests, load_from_below_the_mpes_or_from_rom_gives_zeros_and_one_notice, 0, COUNT(zero_places));
    tcase_add_loop_test(tests, store_there_faults, 0, COUNT(zero_places));
    tcase_add_loop_test(tests, core_that_uses_no_cache_faults_on_a_null_pointer, 0, 2);
    return suite;
}
