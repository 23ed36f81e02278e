/* Reading and writing memory and registers, and calling guest functions, through the library. */
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <string.h>

enum { MOST_CYCLES = 100000, DATA_RAM = 0x20100000, SDRAM_END = 0x40800000 };

#define FUNCTIONS                                                           \
    "difference: sub r9,r0\n rts nop\n"                                     \
    "fetch: ld_s (r0),r0\n rts nop\n"                                       \
    "nested: push v3,rz\n jsr difference,nop\n pop v3,rz\n nop\n rts nop\n" \
    "endless: bra endless,nop\n"

static aries_error error;
static guest *subject;

static void free_subject(void)
{
    guest_free(subject);
}

static bool call(int mpe, const char *name, uint32_t first, uint32_t *result)
{
    const uint32_t arguments[10] = {first, [9] = 8};
    return aries_call(subject->machine, mpe, guest_symbol(subject, name), arguments, 10, MOST_CYCLES, result, &error);
}

static uint32_t result_of(int mpe, const char *name, uint32_t first)
{
    uint32_t result = 0;
    ck_assert_msg(call(mpe, name, first, &result), "%s", error.message);
    return result;
}

START_TEST(a_function_gets_ten_arguments_and_a_stack_each_time)
{
    subject = guest_bare(_i, "halt\n nop\n nop\n" FUNCTIONS);
    ck_assert_uint_eq(result_of(_i, "difference", 50), 42);
    ck_assert_uint_eq(result_of(_i, "nested", 9), 1);
}
END_TEST

START_TEST(a_call_costs_three_cycles_more_than_its_function)
{
    subject = guest_bare(0, "halt\n nop\n nop\n" FUNCTIONS);
    result_of(0, "difference", 0);
    ck_assert_uint_eq(guest_core(subject, 0)->cycles, 1 + 3 + 3);
}
END_TEST

START_TEST(a_cached_core_sees_what_was_poked_over_its_cache)
{
    subject = guest_with_bios("wait: bra wait,nop\n" FUNCTIONS ".data\n.align.v\nvalue: .dc.s 5");
    aries_run_cycles(subject->machine, 10000);
    uint32_t value = guest_symbol(subject, "value");
    ck_assert_uint_eq(result_of(3, "fetch", value), 5);
    ck_assert(aries_poke(subject->machine, 3, value, "\1\2\3\4", 4));
    ck_assert_uint_eq(result_of(3, "fetch", value), 0x01020304);
}
END_TEST

START_TEST(a_call_that_hangs_or_faults_says_so)
{
    subject = guest_bare(0, "halt\n nop\n nop\n" FUNCTIONS);
    ck_assert(!call(0, "endless", 0, NULL));
    ck_assert_str_eq(error.message, "the call did not return in time");
    ck_assert_uint_eq(aries_get_report(subject->machine)->cycles, MOST_CYCLES);
    ck_assert_uint_eq(result_of(0, "difference", 9), 1);
    ck_assert(!call(4, "fetch", 0, NULL));
    ck_assert_ptr_nonnull(strstr(error.message, "no MPE 4"));
    ck_assert(!call(0, "fetch", 0x10000000, NULL));
    ck_assert_msg(strstr(error.message, "MPE 0") && strstr(error.message, "10000000"), "%s", error.message);
}
END_TEST

START_TEST(a_call_that_runs_out_of_time_leaves_its_core_halted)
{
    subject = guest_bare(0, "halt\n nop\n nop\n" FUNCTIONS);
    ck_assert(!call(0, "endless", 0, NULL));
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_HALT);
}
END_TEST

/* The guest learns the address from a call, and jumps there afterwards: on that core, or on another during a call. */
START_TEST(the_return_address_of_a_call_is_no_memory_for_anyone_else)
{
    subject = guest_bare(0, "halt\n nop\n nop\n spy: ld_s rz,r0\n rts nop\n" FUNCTIONS);
    aries_machine *machine = subject->machine;
    uint32_t address = result_of(0, "spy", 0);
    ck_assert(aries_set_register(machine, _i, "pc", address) && aries_set_register(machine, _i, "mpectl", 2));
    if (_i)
        ck_assert(!call(0, "endless", 0, NULL));
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_FAULT);
    const char *message = aries_fault_message(machine);
    ck_assert_msg(strstr(message, guest_text("MPE %d", _i)) && strstr(message, guest_text("%08x", address)), "%s",
                  message);
}
END_TEST

START_TEST(a_poke_that_runs_off_the_end_writes_nothing)
{
    subject = guest_bare(0, "halt");
    uint64_t before = aries_state_hash(subject->machine);
    uint8_t bytes[1024];
    memset(bytes, 1, sizeof bytes);
    ck_assert(!aries_poke(subject->machine, 0, SDRAM_END - sizeof bytes + 1, bytes, sizeof bytes));
    ck_assert(!aries_poke(subject->machine, -1, DATA_RAM, bytes, 4));
    ck_assert_uint_eq(aries_state_hash(subject->machine), before);
    ck_assert(aries_poke(subject->machine, 0, SDRAM_END - sizeof bytes, bytes, sizeof bytes));
}
END_TEST

START_TEST(the_guest_sees_registers_that_were_set_by_name)
{
    subject = guest_bare(1, "mv_s #0,r4\n there: ld_s rc0,r5\n nop\n add r4,r5\n halt");
    aries_machine *machine = subject->machine;
    ck_assert(aries_set_register(machine, 1, "R4", 30) && aries_set_register(machine, 1, "rc0", 12) &&
              aries_set_register(machine, 1, "pc", guest_symbol(subject, "there")));
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_HALT);
    uint32_t value = 0;
    ck_assert(aries_get_register(machine, 1, "r5", &value));
    ck_assert_uint_eq(value, 42);
    ck_assert(!aries_get_register(machine, 1, "r32", &value) && !aries_get_register(machine, 1, "", &value) &&
              !aries_set_register(machine, 4, "r0", 0));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("access");
    TCase *tests = suite_case(suite, "access");
    tcase_add_checked_fixture(tests, NULL, free_subject);
    tcase_add_loop_test(tests, a_function_gets_ten_arguments_and_a_stack_each_time, 0, ARIES_CORES);
    tcase_add_test(tests, a_call_costs_three_cycles_more_than_its_function);
    tcase_add_test(tests, a_cached_core_sees_what_was_poked_over_its_cache);
    tcase_add_test(tests, a_call_that_hangs_or_faults_says_so);
    tcase_add_test(tests, a_call_that_runs_out_of_time_leaves_its_core_halted);
    tcase_add_loop_test(tests, the_return_address_of_a_call_is_no_memory_for_anyone_else, 0, 2);
    tcase_add_test(tests, a_poke_that_runs_off_the_end_writes_nothing);
    tcase_add_test(tests, the_guest_sees_registers_that_were_set_by_name);
    return suite;
}
