/* That the fast engine's short cuts through DMA and cache misses are taken, and end where the stepper does. */
#include "emu/machine/machine.h"
#include "tests/support/suite.h"

enum { CYCLES = 200000 };

typedef struct {
    fast_statistics statistics;
    aries_report report;
    uint64_t hash;
} outcome;

static outcome run_on(const aries_program *program, aries_engine engine)
{
    aries_error error;
    aries_machine *machine = aries_create();
    aries_set_engine(machine, engine);
    ck_assert_msg(aries_load(machine, program, &error), "%s", error.message);
    ck_assert_msg(aries_run_cycles(machine, CYCLES) != ARIES_STOP_FAULT, "%s", aries_fault_message(machine));
    outcome result = {.report = *aries_get_report(machine), .hash = aries_state_hash(machine)};
    if (machine->fast)
        result.statistics = fast_get_statistics(machine->fast);
    aries_destroy(machine);
    return result;
}

/* Gives the fast engine's, once that has been found to equal the stepper's. */
static outcome run(const char *path)
{
    aries_error error;
    aries_program *program = aries_program_open(path, &error);
    ck_assert_msg(program, "%s", error.message);
    outcome fast = run_on(program, ARIES_ENGINE_FAST);
    ck_assert_uint_eq(fast.hash, run_on(program, ARIES_ENGINE_STEP).hash);
    aries_program_free(program);
    return fast;
}

START_TEST(a_run_that_stores_to_a_buffer_while_dma_reads_it_is_not_undone)
{
    outcome fast = run("tests/fast/overtaken.s");
    ck_assert_uint_gt(fast.report.buses[ARIES_BUS_MAIN].bytes, 256 * 200);
    ck_assert_uint_lt(fast.statistics.rewinds, 20);
}
END_TEST

START_TEST(a_miss_that_has_the_bus_to_itself_costs_two_events)
{
    enum { LINE_BYTES = 16 };
    outcome fast = run("tests/fast/missing.s");
    uint64_t misses = fast.report.buses[ARIES_BUS_OTHER].bytes / LINE_BYTES;
    ck_assert_uint_gt(misses, 4000);
    ck_assert_uint_lt(fast.statistics.events, misses * 5 / 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("short cuts");
    TCase *tests = suite_case(suite, "short cuts");
    tcase_add_test(tests, a_run_that_stores_to_a_buffer_while_dma_reads_it_is_not_undone);
    tcase_add_test(tests, a_miss_that_has_the_bus_to_itself_costs_two_events);
    return suite;
}
