#include "tests/support/timed.h"

#include <stdarg.h>
#include <string.h>

enum { MOST_CYCLES = 20000000, SOURCE_BYTES = 8192, START_AND_HALT_CYCLES = 3 };

machine_setup timed_machine;
guest *timed_guest;
static timing_end end;

/* Declares `text`, and fills it from the function's own `format` and arguments. */
#define FORMAT(text)                                                 \
    char text[SOURCE_BYTES];                                         \
    va_list arguments;                                               \
    va_start(arguments, format);                                     \
    int length = vsnprintf((text), sizeof(text), format, arguments); \
    va_end(arguments);                                               \
    ck_assert_int_lt(length, SOURCE_BYTES)

static void set_up(void)
{
    timed_machine = (machine_setup){.chip = ARIES_CHIP_2, .mhz = 54, .engine = ARIES_ENGINE_FAST, .is_bare = true};
    end = TIMING_DEFAULT;
}

static void set_up_fast(void)
{
    set_up();
    end = TIMING_FAST;
}

static void set_up_slow(void)
{
    set_up();
    end = TIMING_SLOW;
}

static void drop_guest(void)
{
    if (timed_guest)
        guest_free(timed_guest);
    timed_guest = NULL;
}

static void add_case(Suite *suite, const char *name, SFun fixture, const TTest *const *tests)
{
    TCase *added = suite_case(suite, name);
    tcase_add_checked_fixture(added, fixture, drop_guest);
    for (; *tests; tests++)
        tcase_add_test(added, *tests);
}

void timed_add(Suite *suite, const TTest *const *tests)
{
    add_case(suite, "default only", set_up, tests);
}

void timed_add_at_each_end(Suite *suite, const TTest *const *tests)
{
    add_case(suite, "default", set_up, tests);
    add_case(suite, "fast end", set_up_fast, tests);
    add_case(suite, "slow end", set_up_slow, tests);
}

void timed_assume(const char *format, ...)
{
    FORMAT(lines);
    aries_error error;
    ck_assert_msg(timing_file_parse("assumed", (const uint8_t *)lines, strlen(lines), &timed_machine.timing, &error),
                  "%s", error.message);
}

uint32_t timed_parameter(const char *name)
{
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++)
        if (strcmp(parameter->name, name) == 0)
            return timing_file_value(&timed_machine.timing, index, end);
    ck_abort_msg("there is no parameter %s", name);
}

void timed_load(const char *format, ...)
{
    aries_error error;
    FORMAT(source);
    drop_guest();
    timed_guest = guest_on(
        machine_setup_create(&timed_machine, end, &error),
        guest_text(".include \"tests/timing/rig.i\"\n%s%s\n", timed_machine.is_bare ? "" : GUEST_BIOS_PRELUDE, source));
}

aries_report timed_until(uint64_t cycle)
{
    do
        timed_guest->stop = aries_run_frame(timed_guest->machine, cycle);
    while (timed_guest->stop == ARIES_STOP_FRAME);
    ck_assert_msg(timed_guest->stop != ARIES_STOP_FAULT, "%s", aries_fault_message(timed_guest->machine));
    return *aries_get_report(timed_guest->machine);
}

aries_report timed_run(const char *format, ...)
{
    FORMAT(source);
    timed_load("%s\n.text\nhalt", source);
    aries_report report = timed_until(MOST_CYCLES);
    ck_assert_int_eq(timed_guest->stop, ARIES_STOP_HALT);
    return report;
}

aries_core_report timed_core(const char *format, ...)
{
    FORMAT(source);
    return timed_run("%s", source).cores[timed_machine.is_bare ? timed_machine.mpe : ARIES_CORES - 1];
}

uint32_t timed_r0(const char *format, ...)
{
    FORMAT(source);
    return timed_core("%s", source).r[0];
}

uint64_t timed_cycles(const char *format, ...)
{
    FORMAT(source);
    return timed_core("%s", source).cycles - START_AND_HALT_CYCLES;
}

uint32_t timed_watch(const char *before, const char *start, const char *name, unsigned bit)
{
    return timed_r0("%s\n set_watch 1<<%u,501\n%s\n watch %s", before, bit, start, name) >> bit;
}

aries_report timed_between(uint64_t first, uint64_t end_cycle)
{
    aries_report before = timed_until(first);
    aries_report gained = timed_until(end_cycle);
    ck_assert_int_eq(timed_guest->stop, ARIES_STOP_CYCLES);
    gained.cycles -= before.cycles;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        gained.cores[mpe].packets -= before.cores[mpe].packets;
        gained.cores[mpe].r[0] -= before.cores[mpe].r[0];
    }
    for (int bus = 0; bus < ARIES_BUSES; bus++) {
        gained.buses[bus].busy -= before.buses[bus].busy;
        gained.buses[bus].bytes -= before.buses[bus].bytes;
    }
    return gained;
}
