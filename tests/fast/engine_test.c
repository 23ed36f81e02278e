/* That the fast engine does what makes it fast, and copes with its host. Its results are the differential test's. */
#include "emu/machine/inspect.h"
#include "emu/machine/machine.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CYCLES = 300000 };

static int executable_grants = INT32_MAX;
static bool was_writable_and_executable;

/* Stands in for the C library's, as a host's security policy would. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved */
int mprotect(void *address, size_t length, int protection)
{
    was_writable_and_executable |= protection & PROT_EXEC && protection & PROT_WRITE;
    if (protection & PROT_EXEC && executable_grants-- <= 0) {
        errno = EACCES;
        return -1;
    }
    return (int)syscall(SYS_mprotect, address, length, protection);
}

typedef struct {
    fast_statistics statistics;
    uint64_t hash, core_cycles;
} outcome;

static outcome run_program(const aries_program *program, aries_engine engine, uint64_t cycles)
{
    aries_error error;
    aries_machine *machine = aries_create();
    aries_set_engine(machine, engine);
    ck_assert_msg(aries_load(machine, program, &error), "%s", error.message);
    aries_stop stop;
    do
        stop = aries_run_frame(machine, cycles);
    while (stop == ARIES_STOP_FRAME);
    ck_assert_msg(stop != ARIES_STOP_FAULT, "%s", aries_fault_message(machine));
    outcome result = {.hash = aries_state_hash(machine)};
    if (machine->fast)
        result.statistics = fast_get_statistics(machine->fast);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        result.core_cycles += aries_get_report(machine)->cores[mpe].cycles;
    aries_destroy(machine);
    return result;
}

static outcome run_workload(const char *name, aries_engine engine, uint64_t cycles)
{
    char path[64];
    aries_error error;
    snprintf(path, sizeof path, "tests/bench/workloads/%s.s", name);
    aries_program *program = aries_program_open(path, &error);
    ck_assert_msg(program, "%s", error.message);
    outcome result = run_program(program, engine, cycles);
    aries_program_free(program);
    return result;
}

static const char *const WORKLOADS[] = {"render",   "sprites",  "tiles",    "interrupts",
                                        "compiled", "messages", "overlays", "idle"};

START_TEST(the_benchmarks_workloads_agree_and_are_hardly_stepped)
{
    outcome fast = run_workload(WORKLOADS[_i], ARIES_ENGINE_FAST, CYCLES);
    ck_assert_uint_eq(fast.hash, run_workload(WORKLOADS[_i], ARIES_ENGINE_STEP, CYCLES).hash);
    ck_assert_uint_lt(fast.statistics.stepped_cycles, fast.core_cycles / 5);
}
END_TEST

START_TEST(an_idle_machines_turns_are_skipped)
{
    outcome idle = run_workload("idle", ARIES_ENGINE_FAST, 20 * CYCLES);
    ck_assert_uint_gt(idle.statistics.skipped_cycles, idle.core_cycles / 100 * 99);
}
END_TEST

START_TEST(overlays_that_come_back_are_not_translated_again)
{
    ck_assert_uint_le(run_workload("overlays", ARIES_ENGINE_FAST, 8 * CYCLES).statistics.blocks,
                      run_workload("overlays", ARIES_ENGINE_FAST, 2 * CYCLES).statistics.blocks + 10);
}
END_TEST

START_TEST(code_memory_is_never_writable_and_executable)
{
    outcome fast = run_workload("render", ARIES_ENGINE_FAST, CYCLES);
    ck_assert(!was_writable_and_executable);
    ck_assert(!fast.statistics.generates_code || executable_grants < INT32_MAX - 1);
    ck_assert(!run_workload("render", ARIES_ENGINE_INTERPRET, CYCLES).statistics.generates_code);
}
END_TEST

/* From the start, or after some blocks. */
START_TEST(blocks_are_interpreted_once_executable_memory_is_refused)
{
    executable_grants = 3 * _i;
    outcome fast = run_workload("render", ARIES_ENGINE_FAST, CYCLES);
    ck_assert(!fast.statistics.generates_code);
    ck_assert_uint_gt(fast.statistics.translated_cycles, fast.core_cycles / 10 * 9);
    ck_assert_uint_eq(fast.hash, run_workload("render", ARIES_ENGINE_STEP, CYCLES).hash);
}
END_TEST

START_TEST(code_that_is_always_new_empties_the_stores_and_loses_nothing)
{
    static const char source[] = "       mv_s #patched,r2\n"
                                 "again: ld_s (r2),r1\n"
                                 "       st_s #40,rc0\n"
                                 "       add #1,r1\n"
                                 "       st_s r1,(r2)\n"
                                 "spin:  { dec rc0\n bra c0ne,spin,nop }\n"
                                 "       .align.sv\n"
                                 "patched: add #$12345678,r3,r4\n"
                                 "       add r4,r5\n"
                                 "       bra again,nop\n";
    enum { LONG_ENOUGH = 150 * PACKET_STORE_SIZE };
    aries_error error;
    aries_program *program = aries_program_parse("patching", (const uint8_t *)source, sizeof source - 1, &error);
    ck_assert_msg(program, "%s", error.message);
    outcome fast = run_program(program, ARIES_ENGINE_FAST, LONG_ENOUGH);
    ck_assert_uint_gt(fast.statistics.flushes, 0);
    ck_assert_uint_eq(fast.hash, run_program(program, ARIES_ENGINE_STEP, LONG_ENOUGH).hash);
    aries_program_free(program);
}
END_TEST

static bool is_at(void *pc, uint32_t at, const uint8_t *bytes, size_t length)
{
    return at == *(uint32_t *)pc && bytes && length;
}

/* Each packet in turn, of a loop with a call through a register, slots and dead cycles. */
START_TEST(a_run_stops_each_time_that_a_marked_packet_arrives)
{
    static const char source[] = "again: mv_s #leaf,r1\n"
                                 "       jsr (r1)\n"
                                 "       add #1,r2\n"
                                 "       add #1,r3\n"
                                 "       bra again,nop\n"
                                 "leaf:  add #1,r4\n"
                                 "       add #1,r5\n"
                                 "       rts nop\n";
    enum { WARM = 3000, STOPS = 100 };
    aries_error error;
    aries_program *program = aries_program_parse("marks", (const uint8_t *)source, sizeof source - 1, &error);
    ck_assert_msg(program, "%s", error.message);
    aries_machine *stepped = aries_create();
    aries_machine *marked = aries_create();
    aries_set_engine(stepped, ARIES_ENGINE_STEP);
    ck_assert(aries_load(stepped, program, &error) && aries_load(marked, program, &error));
    aries_run_cycles(stepped, WARM + (uint64_t)_i);
    aries_run_cycles(marked, WARM + (uint64_t)_i);
    const mpe_stage *execute = &stepped->chip.cores[0].execute;
    uint32_t pc = execute->pc;
    bool is_packet = execute->kind == STAGE_PACKET;
    inspect_mark_packets(marked, (packet_filter){is_at, &pc});
    for (int stop = 0; is_packet && stop < STOPS; stop++) {
        do
            aries_run_cycles(stepped, 1);
        while (execute->pc != pc || execute->kind != STAGE_PACKET);
        aries_run_cycles(marked, WARM);
        ck_assert_uint_eq(marked->chip.now, stepped->chip.now);
    }
    ck_assert_uint_eq(aries_state_hash(marked), aries_state_hash(stepped));
    aries_destroy(stepped);
    aries_destroy(marked);
    aries_program_free(program);
}
END_TEST

static const char *const AWKWARD_LOOPS[] = {
    /* It goes round by either of two jumps. After the first it reads a product in flight, and DMA may stall that. */
    "mv_s #3,r3\n mv_s #1,r5\n mv_s #$20100400,r2\n"
    "span: ld_s mdmactl,r0\n nop\n btst #4,r0\n bra ne,span,nop\n"
    "mv_s #24<<16,r8\n mv_s #$40000000,r9\n mv_s #$20100800,r10\n st_v v2,$20100000\n st_s #$20100000,mdmacptr\n"
    "and #7,r4,r0\n add #9,r0\n st_s r0,rc0\n mv_s #1,r31\n"
    "pixel: { ld_s (r2),r6\n add r5,r4 }\n lsr #3,r4,r7\n cmp #0,r31\n bra ne,pixel\n bra c0ne,pixel\n"
    "{ mv_s #0,r31\n mul r3,r5,>>#0,r5\n dec rc0 }\n { st_s r4,(r2)\n add r7,r4 }\n bra span,nop\n",
    /* A wait with a working loop inside, one turn of which is a flush. */
    "mv_s #$20400000,r2\n"
    "wait: mv_s #5,r1\n"
    "inner: cmp #2,r1\n bra ne,skip,nop\n ld_s (r2),r0\n nop\nskip: sub #1,r1\n bra ne,inner,nop\n"
    "ld_s $20100000,r0\n nop\n cmp #1,r0\n bra ne,wait,nop\n",
};

START_TEST(awkward_loops_agree_and_are_hardly_stepped)
{
    aries_error error;
    const char *source = AWKWARD_LOOPS[_i];
    aries_program *program = aries_program_parse("loop", (const uint8_t *)source, strlen(source), &error);
    ck_assert_msg(program, "%s", error.message);
    outcome fast = run_program(program, ARIES_ENGINE_FAST, CYCLES);
    ck_assert_uint_eq(fast.hash, run_program(program, ARIES_ENGINE_STEP, CYCLES).hash);
    ck_assert_uint_lt(fast.statistics.stepped_cycles, CYCLES / 100);
    aries_program_free(program);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fast engine");
    TCase *tests = suite_case(suite, "fast engine");
    tcase_add_loop_test(tests, the_benchmarks_workloads_agree_and_are_hardly_stepped, 0, COUNT(WORKLOADS));
    tcase_add_test(tests, an_idle_machines_turns_are_skipped);
    tcase_add_test(tests, overlays_that_come_back_are_not_translated_again);
    tcase_add_test(tests, code_memory_is_never_writable_and_executable);
    tcase_add_loop_test(tests, blocks_are_interpreted_once_executable_memory_is_refused, 0, 2);
    tcase_add_test(tests, code_that_is_always_new_empties_the_stores_and_loses_nothing);
    tcase_add_loop_test(tests, a_run_stops_each_time_that_a_marked_packet_arrives, 0, 12);
    tcase_add_loop_test(tests, awkward_loops_agree_and_are_hardly_stepped, 0, COUNT(AWKWARD_LOOPS));
    return suite;
}
