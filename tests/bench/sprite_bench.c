/* Runs builtin:smileys and builtin:orbit, assembled in several ways, for the comparisons in docs/sprites.md. */
#include "tests/sprite/studio.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SETTLING_FRAMES = 200, GAME_FRAMES = 600, MOST_FRAMES = 1000 };

/* smileys tries `keyed` first, and then `everything`. */
static const struct {
    const char *title, *equates;
    int kinds;
} trials[] = {
    {"keyed", "", 1},
    {"keyed, turning", "TURNING = 1", 1},
    {"keyed, unrolled", "KEYED_LOOP = 3", 1},
    {"keyed, predicting", "KEYED_LOOP = 2", 1},
    {"keyed, single", "KEYED_LOOP = 1", 1},
    {"keyed, single, background read", "KEYED_LOOP = 4", 1},
    {"keyed, no overlap", "OVERLAPPED_DMA = 0", 1},
    {"everything", "", 2},
    {"everything, untuned", "TUNED_TRANSLUCENCY = 0", 2},
};

static const struct {
    int renderers, mhz;
} machines[] = {{7, 54}, {7, 108}, {1, 54}, {1, 108}};

typedef struct {
    aries_program *program;
    aries_machine *machine;
    char output[256];
} run;

static void keep_output(void *context, aries_stream stream, const char *bytes, size_t size)
{
    char *output = ((run *)context)->output;
    size_t length = strlen(output);
    studio_require(stream == ARIES_GUEST_OUTPUT && length + size < sizeof((run *)context)->output, "unexpected output");
    memcpy(output + length, bytes, size);
}

static void start(run *subject, const char *name, const char *equates, int renderers, int mhz)
{
    char source[256];
    int size = snprintf(source, sizeof source, "%s\nRENDERERS = %d\n.include \"firmware/%s/main.s\"\n", equates,
                        renderers, name);
    aries_error error = {"out of memory"};
    *subject = (run){aries_program_parse(name, (const uint8_t *)source, (size_t)size, &error), aries_create(), ""};
    studio_require(subject->program && subject->machine && aries_set_mhz(subject->machine, mhz, &error) &&
                       aries_load(subject->machine, subject->program, &error),
                   error.message);
    aries_set_writer(subject->machine, keep_output, subject);
}

static uint64_t advance(run *subject, int frames)
{
    for (int i = 0; i < frames; i++)
        studio_require(aries_run_frame(subject->machine, ARIES_NO_LIMIT) == ARIES_STOP_FRAME, "the program stopped");
    return aries_get_report(subject->machine)->flips;
}

static void finish(run *subject)
{
    aries_destroy(subject->machine);
    aries_program_free(subject->program);
}

static long count_smileys(const char *equates, int kinds, int renderers, int mhz)
{
    const char *wanted = kinds == 1 ? "keyed: " : "everything: ";
    run subject;
    start(&subject, "smileys", equates, renderers, mhz);
    for (int frame = 0; frame < MOST_FRAMES && !strstr(subject.output, wanted); frame++)
        advance(&subject, 1);
    const char *line = strstr(subject.output, wanted);
    finish(&subject);
    return line ? strtol(line + strlen(wanted), NULL, 10) : 0;
}

int main(void)
{
    printf("%-32s %8s %8s %8s %8s\n", "Sprites in two fields", "3 MPEs", "108 MHz", "1 MPE", "108 MHz");
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        printf("%-32s", trials[i].title);
        for (size_t k = 0; k < sizeof machines / sizeof *machines; k++)
            printf(" %8ld", count_smileys(trials[i].equates, trials[i].kinds, machines[k].renderers, machines[k].mhz));
        printf("\n");
    }
    for (int mpes = 3; mpes > 0; mpes--) {
        run game;
        start(&game, "orbit", "", (1 << mpes) - 1, 54);
        uint64_t before = advance(&game, SETTLING_FRAMES);
        printf("orbit's attract mode on %d of 3 MPEs: %.1f pictures in 60 frames\n", mpes,
               (double)(advance(&game, GAME_FRAMES) - before) * 60 / GAME_FRAMES);
        finish(&game);
    }
    return EXIT_SUCCESS;
}
