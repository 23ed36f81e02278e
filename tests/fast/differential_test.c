/*
 * The engines against the stepper, on random programs and on real ones. The environment can change what is run:
 *
 *   ARIES_SEEDS=7, or 100-5000   these random programs, and nothing else
 *   ARIES_RIVAL=fast             only this rival: fast, interpret or changing
 *   ARIES_FEATURES=0x181         only these bits of program_feature; the programs are then other ones
 *   ARIES_CYCLES=1000000         runs of this length
 *   ARIES_DUMP=1                 write build/random-SEED.s, .timing and .lst, as a mismatch does
 *   CK_FORK=no                   one process, for a debugger
 */
#include "emu/machine/machine.h"
#include "tests/fast/lockstep.h"
#include "tests/fast/random_program.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum { PROGRAM_CYCLES = 2000000 };

static const char *const PROGRAMS[] = {"builtin:orbit"};

static const int TELLING_SEEDS[] = {
    66,  /* a replay comes to a store to RAM that has since been translated as one to a bus */
    254, /* a bus would lag after beats that have stalled a run near its start */
    609, /* a line's request is taken late, after the Main Bus has interrupted the core */
};

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    char *end = NULL;
    uint64_t value = text ? strtoull(text, &end, 0) : usual;
    ck_assert_msg(!text || (end != text && !*end), "%s is a number, not '%s'", name, text);
    return value;
}

static unsigned chosen_rivals(void)
{
    const char *only = getenv("ARIES_RIVAL");
    unsigned rivals = 0;
    for (lockstep_rival rival = 0; rival < RIVALS; rival++)
        rivals |= (unsigned)(!only || strcmp(only, lockstep_rival_name(rival)) == 0) << rival;
    ck_assert_msg(rivals, "ARIES_RIVAL is fast, interpret or changing, not '%s'", only);
    return rivals;
}

static void load_random(const void *made, aries_machine *machine)
{
    random_program_load(made, machine);
}

START_TEST(engines_agree_on_a_random_program)
{
    random_program made = random_program_make((uint64_t)_i, (uint32_t)setting("ARIES_FEATURES", FEATURE_ALL));
    char stem[32];
    snprintf(stem, sizeof stem, "build/random-%d", _i);
    if (getenv("ARIES_DUMP"))
        random_program_dump(&made, stem);
    lockstep_plan plan = {.seed = (uint64_t)_i,
                          .cycles = setting("ARIES_CYCLES", made.cycles),
                          .rivals = chosen_rivals(),
                          .load = load_random,
                          .context = &made};
    if (!lockstep_agrees(&plan, stderr)) {
        random_program_dump(&made, stem);
        ck_abort_msg("ARIES_SEEDS=%d differs, with the features 0x%x; see %s.lst", _i, made.features, stem);
    }
    random_program_free(&made);
}
END_TEST

static void load_program(const void *program, aries_machine *machine)
{
    aries_error error;
    ck_assert_msg(aries_load(machine, program, &error), "%s", error.message);
}

START_TEST(engines_agree_on_a_program_with_the_bios)
{
    aries_error error;
    aries_program *program = aries_program_open(PROGRAMS[_i], &error);
    ck_assert_msg(program, "%s", error.message);
    lockstep_plan plan = {.seed = (uint64_t)_i,
                          .cycles = setting("ARIES_CYCLES", PROGRAM_CYCLES),
                          .rivals = chosen_rivals(),
                          .load = load_program,
                          .context = program};
    ck_assert_msg(lockstep_agrees(&plan, stderr), "%s differs", PROGRAMS[_i]);
    aries_program_free(program);
}
END_TEST

/* Nothing in a random program undoes these. */

static void spoil_counter(aries_machine *machine)
{
    machine->chip.cores[2].counters.instructions++;
}

static void spoil_distant_memory(aries_machine *machine)
{
    machine->chip.system_ram[0x654321] = 9;
}

START_TEST(a_difference_is_traced_to_its_cycle_and_field)
{
    static const struct {
        void (*spoil)(aries_machine *machine);
        const char *field;
    } faults[] = {
        {spoil_counter, "    MPE 2 counters->instructions is "},
        {spoil_distant_memory, "    chip->system_ram[0x654321] is 0x9, not 0x0\n"},
    };
    random_program made = random_program_make(1, FEATURE_DMA);
    lockstep_plan plan = {5, 20000, 1 << RIVAL_CHANGING, load_random, &made, faults[_i].spoil, 12345};
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    ck_assert(!lockstep_agrees(&plan, out));
    fclose(out);
    ck_assert_msg(strstr(text, "Seed 5, rival changing: first differs at cycle 12345,") &&
                      strstr(text, faults[_i].field),
                  "%s", text);
    free(text);
    random_program_free(&made);
}
END_TEST

static void add_chosen_seeds(TCase *tests, const char *seeds)
{
    char *end = NULL;
    long first = strtol(seeds, &end, 0);
    long last = *end == '-' ? strtol(end + 1, &end, 0) : first;
    if (end == seeds || *end || first < 0 || last < first || last >= INT_MAX) {
        fprintf(stderr, "ARIES_SEEDS is a number or a range such as 1-500, not '%s'\n", seeds);
        exit(EXIT_FAILURE);
    }
    tcase_add_loop_test(tests, engines_agree_on_a_random_program, (int)first, (int)last + 1);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("differential");
    TCase *tests = suite_case(suite, "differential");
    const char *seeds = getenv("ARIES_SEEDS");
    if (seeds) {
        add_chosen_seeds(tests, seeds);
        return suite;
    }
    tcase_add_loop_test(tests, engines_agree_on_a_random_program, 1, USUAL_SEEDS + 1);
    for (size_t i = 0; i < COUNT(TELLING_SEEDS); i++)
        tcase_add_loop_test(tests, engines_agree_on_a_random_program, TELLING_SEEDS[i], TELLING_SEEDS[i] + 1);
    tcase_add_loop_test(tests, engines_agree_on_a_program_with_the_bios, 0, COUNT(PROGRAMS));
    tcase_add_loop_test(tests, a_difference_is_traced_to_its_cycle_and_field, 0, 2);
    return suite;
}
