/* Random guests, bare and with the BIOS, on which the fast engine has to agree with the stepper. */
#include "emu/machine/machine.h"
#include "tests/fast/lockstep.h"
#include "tests/fuzz/guest_source.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECRET "not for the guest"

enum { BARE_CYCLES = 5000, BIOS_CYCLES = 25000, LONG_RUN_CYCLES = 1900000 };

enum { HAS_ARIES_3 = 1 << 0, HAS_108_MHZ = 1 << 1, HAS_PAL = 1 << 2, REPEATS = 3 << 3, INTERPRETS = 3 << 5 };

typedef struct {
    uint32_t options;
    bool has_bios;
    const aries_program *program;
} guest_plan;

/* Each machine writes to a root of its own. */
static void give_root(aries_machine *machine, const aries_program *program)
{
    char root[] = "root-XXXXXX";
    aries_error error;
    aries_error cause;
    uint8_t *game = NULL;
    size_t size = 0;
    ck_assert(mkdtemp(root) && aries_set_root(machine, root, true, &error) && chdir(root) == 0);
    ck_assert(mkdir("sub", S_IRWXU) == 0 && symlink("..", "out") == 0);
    ck_assert(image_write_coff(&program->image, &game, &size, &cause));
    fuzz_write_text("data.txt", "for the guest");
    fuzz_write("game.cof", game, size);
    ck_assert(chdir("..") == 0);
    free(game);
}

static void load(const void *context, aries_machine *machine)
{
    const guest_plan *plan = context;
    aries_error error;
    aries_set_chip(machine, plan->options & HAS_ARIES_3 ? ARIES_CHIP_3 : ARIES_CHIP_2);
    aries_set_mhz(machine, plan->options & HAS_ARIES_3 && plan->options & HAS_108_MHZ ? 108 : 54, &error);
    aries_set_pal(machine, plan->options & HAS_PAL);
    if (plan->has_bios)
        give_root(machine, plan->program);
    else
        aries_set_bare(machine, 0, &error);
    ck_assert_msg(aries_load(machine, plan->program, &error), "%s", error.message);
    for (int mpe = 1; !plan->has_bios && mpe < ARIES_CORES; mpe++)
        ck_assert(aries_set_register(machine, mpe, "pc", GUEST_SOURCE_ENTRY) &&
                  aries_set_register(machine, mpe, "mpectl", MPECTL_GO));
}

/* Long enough to show what the guest has done to video and sound. Whatever state it reaches has to load again. */
static void run_on(const guest_plan *plan)
{
    aries_error error;
    uint8_t *state = NULL;
    size_t size = 0;
    aries_machine *machine = aries_create();
    load(plan, machine);
    aries_run_cycles(machine, LONG_RUN_CYCLES);
    aries_get_picture(machine);
    aries_get_buffer(machine, ARIES_CHANNEL_MAIN);
    aries_get_buffer(machine, ARIES_CHANNEL_OVERLAY);
    ck_assert(aries_save_state(machine, &state, &size, &error));
    ck_assert_msg(aries_load_state(machine, state, size, &error) || strstr(error.message, "had"), "%s", error.message);
    free(state);
    aries_destroy(machine);
}

static void check_outside_is_untouched(void)
{
    struct stat status;
    glob_t strays = {0};
    ck_assert(stat("outside.txt", &status) == 0 && status.st_size == strlen(SECRET) && status.st_nlink == 1);
    ck_assert_int_eq(glob("[!ro]*", 0, NULL, &strays), GLOB_NOMATCH);
}

static bool run_guest(const uint8_t *bytes, size_t size, bool has_bios)
{
    fuzz_choices input = {bytes, size};
    guest_plan plan = {fuzz_take(&input, 1), has_bios, NULL};
    uint32_t seed = fuzz_take(&input, 1);
    bool repeats = has_bios ? (plan.options & REPEATS) == REPEATS : plan.options & REPEATS;
    char *source = guest_source_of(&input, has_bios, repeats);
    if (getenv("ARIES_FUZZ_SHOW"))
        dprintf(STDERR_FILENO, "%s", source);
    aries_error error;
    aries_program *program = aries_program_parse("guest.s", (const uint8_t *)source, strlen(source), &error);
    ck_assert_msg(program, "%s", error.message);
    plan.program = program;
    fuzz_write_text("outside.txt", SECRET);

    lockstep_plan comparison = {
        .seed = seed,
        .cycles = has_bios ? BIOS_CYCLES : BARE_CYCLES,
        .rivals = 1U << (plan.options & INTERPRETS ? RIVAL_FAST
                         : seed % 2                ? RIVAL_INTERPRET
                                                   : RIVAL_CHANGING),
        .load = load,
        .context = &plan,
    };
    char difference[4096] = "";
    FILE *out = fmemopen(difference, sizeof difference - 1, "w");
    bool agrees = lockstep_agrees(&comparison, out);
    fclose(out);
    ck_assert_msg(agrees, "%.2000s", difference);
    if (!repeats && seed % 32 == 0)
        run_on(&plan);
    check_outside_is_untouched();
    aries_program_free(program);
    free(source);
    return true;
}

bool fuzz_guest(const uint8_t *bytes, size_t size)
{
    return run_guest(bytes, size, false);
}

bool fuzz_bios(const uint8_t *bytes, size_t size)
{
    return run_guest(bytes, size, true);
}
