/* Gives the speed of the renderers in native code, against the interpreter's. It needs only the library. */
#include "emu/aries.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FRAMES = 30, INTERPRETED = 0, NATIVE, CONTENDERS };

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The two take turns, a frame at a time, so that they meet the same noise. */
static bool race(aries_machine **machines, double *seconds)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int who = 0; who < CONTENDERS; who++) {
            double start = processor_seconds();
            if (aries_run_frames(machines[who], 1) != ARIES_STOP_FRAME)
                return false;
            seconds[who] += processor_seconds() - start;
        }
    }
    return aries_state_hash(machines[INTERPRETED]) == aries_state_hash(machines[NATIVE]);
}

static bool measure(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "tests/bench/workloads/%s", name);
    aries_error error = {.message = "it stopped, or the engines' states differ"};
    aries_program *program = aries_program_open(path, &error);
    aries_machine *machines[CONTENDERS] = {aries_create(), aries_create()};
    double seconds[CONTENDERS] = {0};
    bool ok = program;
    for (int who = 0; who < CONTENDERS && ok; who++) {
        aries_set_engine(machines[who], who == NATIVE ? ARIES_ENGINE_FAST : ARIES_ENGINE_INTERPRET);
        ok = aries_load(machines[who], program, &error);
    }
    ok = ok && race(machines, seconds);
    if (ok)
        printf("%-12s %9.2f s %7.2f s %6.2f\n", name, seconds[INTERPRETED], seconds[NATIVE],
               seconds[INTERPRETED] / seconds[NATIVE]);
    else
        printf("%-12s %s\n", name, error.message);
    aries_destroy(machines[INTERPRETED]);
    aries_destroy(machines[NATIVE]);
    aries_program_free(program);
    return ok;
}

int main(void)
{
    static const char *const workloads[] = {"render.s", "sprites.s", "tiles.s"};
    bool ok = true;
    printf("%d frames    Interpreted    Native  Ratio\n", FRAMES);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        ok = measure(workloads[i]) && ok;
    puts("");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
