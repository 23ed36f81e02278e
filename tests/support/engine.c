#include "tests/support/engine.h"

#include "emu/machine/machine.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    aries_engine engine;
} engines[] = {{"step", ARIES_ENGINE_STEP}, {"interpret", ARIES_ENGINE_INTERPRET}, {"fast", ARIES_ENGINE_FAST}};

static int current;

aries_machine *engine_machine(void)
{
    aries_machine *machine = aries_create();
    ck_assert_ptr_nonnull(machine);
    aries_set_engine(machine, engines[current].engine);
    machine->cold_visits = 0;
    return machine;
}

const char *engine_name(void)
{
    return engines[current].name;
}

int engine_run_each(int (*run_suite)(void))
{
    const char *only = getenv("ARIES_ENGINE");
    int rounds = 0;
    int total = 0;
    for (current = 0; current < COUNT(engines); current++) {
        if (only && strcmp(only, engine_name()) != 0)
            continue;
        int failed = run_suite();
        if (failed)
            printf("Those failed with ARIES_ENGINE=%s.\n", engine_name());
        total += failed;
        rounds++;
    }
    if (!rounds)
        printf("ARIES_ENGINE is step, interpret or fast, not '%s'.\n", only);
    return rounds ? total : 1;
}
