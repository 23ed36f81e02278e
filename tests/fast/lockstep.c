#include "tests/fast/lockstep.h"

#include "emu/machine/machine.h"
#include "tests/fast/random.h"
#include "tests/fast/state_diff.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <xxhash.h>

enum { ENGINES = 3, BURST_PERCENT = 30, MOST_BURST_STOPS = 12, MOST_BURST_GAP = 40 };

/* A machine, and all that it has told its caller. */
typedef struct {
    aries_machine *machine;
    aries_stop stop;
    uint64_t cycle, written; /* the last limit, and a hash of the output and notices */

    random_source random;
    uint64_t next; /* stop */
    unsigned burst;
} runner;

static const char *const ENGINE_NAMES[ENGINES] = {
    [ARIES_ENGINE_FAST] = "fast", [ARIES_ENGINE_STEP] = "step", [ARIES_ENGINE_INTERPRET] = "interpret"};

const char *lockstep_rival_name(lockstep_rival rival)
{
    static const char *const names[RIVALS] = {"fast", "interpret", "changing"};
    return names[rival];
}

static void note_written(void *context, aries_stream stream, const char *bytes, size_t size)
{
    runner *one = context;
    one->written = XXH3_64bits_withSeed(bytes, size, one->written + stream);
}

/* A burst of close stops, or a gap of any length up to a quarter of the run. */
static void plan_stop(const lockstep_plan *plan, lockstep_rival rival, runner *one)
{
    if (one->burst)
        one->burst--;
    else if (random_between(&one->random, 1, 100) <= BURST_PERCENT)
        one->burst = random_between(&one->random, 1, MOST_BURST_STOPS);
    uint32_t most = one->burst ? MOST_BURST_GAP : (uint32_t)(plan->cycles / 4);
    one->next = dma_earlier(one->cycle + random_scaled(&one->random, 1, most), plan->cycles);
    if (rival == RIVAL_CHANGING)
        aries_set_engine(one->machine, (aries_engine)random_between(&one->random, 0, ENGINES - 1));
}

/* `rival` is RIVALS for the stepper. */
static void start(const lockstep_plan *plan, lockstep_rival rival, runner *one)
{
    static const aries_engine engines[RIVALS + 1] = {ARIES_ENGINE_FAST, ARIES_ENGINE_INTERPRET, ARIES_ENGINE_STEP,
                                                     ARIES_ENGINE_STEP};
    *one = (runner){.machine = aries_create(), .stop = ARIES_STOP_CYCLES, .random = {plan->seed * RIVALS + rival}};
    ck_assert_ptr_nonnull(one->machine);
    aries_set_engine(one->machine, engines[rival]);
    one->machine->cold_visits = random_between(&one->random, 0, 1) ? 2 : FAST_COLD_VISITS;
    aries_set_writer(one->machine, note_written, one);
    plan->load(plan->context, one->machine);
    plan_stop(plan, rival, one);
}

/* A field that ends at the limit is gone on from, so that the reason for the stop is the same however it is reached. */
static void run_to(runner *one, uint64_t cycle)
{
    do
        one->stop = aries_run_frame(one->machine, cycle);
    while (one->stop == ARIES_STOP_FRAME);
    one->cycle = cycle;
}

static void run_rival_to(const lockstep_plan *plan, runner *one, uint64_t cycle)
{
    if (plan->spoil && one->cycle < plan->spoil_cycle && plan->spoil_cycle <= cycle) {
        run_to(one, plan->spoil_cycle);
        plan->spoil(one->machine);
    }
    run_to(one, cycle);
}

static bool runners_differ(const runner *stepper, const runner *rival, diff_depth depth, FILE *out)
{
    const char *wanted = aries_fault_message(stepper->machine);
    const char *got = aries_fault_message(rival->machine);
    bool stops_differ = stepper->stop != rival->stop || strcmp(wanted, got) != 0;
    if (stops_differ && out)
        fprintf(out, "    the stop is %d '%s', not %d '%s'\n", rival->stop, got, stepper->stop, wanted);
    if (stepper->written != rival->written && out)
        fputs("    the output or the notices differ\n", out);
    return state_differs(stepper->machine, rival->machine, depth, out) || stops_differ ||
           stepper->written != rival->written;
}

/* Finding the place */

static void print_cores(const aries_chip *chip, FILE *out)
{
    for (const mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++) {
        char text[ISA_MAX_PACKET_TEXT] = "(no packet)";
        isa_packet packet;
        if (core->execute.kind == STAGE_PACKET &&
            isa_decode(core->execute_bytes, sizeof core->execute_bytes, &packet) == ISA_DECODED)
            isa_print(&packet, core->execute.pc, text, sizeof text);
        fprintf(out, "    MPE %d%s%s%s: %08x  %s\n", core->index, mpe_is_running(core) ? "" : ", halted",
                core->mpectl & MPECTL_DOUBLE_SPEED ? ", 108 MHz" : "", core->clock < core->held_until ? ", held" : "",
                core->execute.pc, text);
    }
}

/* Runs afresh, with the rival's stops before `cycle` and then one there. */
static bool differs_at(const lockstep_plan *plan, lockstep_rival rival, uint64_t cycle, FILE *out)
{
    runner stepper;
    runner one;
    start(plan, RIVALS, &stepper);
    start(plan, rival, &one);
    for (; one.next < cycle; plan_stop(plan, rival, &one))
        run_rival_to(plan, &one, one.next);
    if (out) {
        fprintf(out,
                "  The %s engine had run from its stop at cycle %" PRIu64 ". A cycle before, the stepper was at:\n",
                ENGINE_NAMES[one.machine->engine], one.cycle);
        run_to(&stepper, cycle ? cycle - 1 : 0);
        print_cores(&stepper.machine->chip, out);
        fputs("  These differ from the stepper's:\n", out);
    }
    run_rival_to(plan, &one, cycle);
    run_to(&stepper, cycle);
    bool differs = runners_differ(&stepper, &one, DIFF_WHOLE, out);
    aries_destroy(stepper.machine);
    aries_destroy(one.machine);
    return differs;
}

/* A stop at `good` showed nothing, though perhaps only to a quick look, and one at `bad` did. */
static void describe(const lockstep_plan *plan, lockstep_rival rival, uint64_t good, uint64_t bad, FILE *out)
{
    uint64_t noticed = bad;
    if (differs_at(plan, rival, good, NULL))
        good = 0;
    while (bad - good > 1) {
        uint64_t middle = good + (bad - good) / 2;
        *(differs_at(plan, rival, middle, NULL) ? &bad : &good) = middle;
    }
    fprintf(out, "Seed %" PRIu64 ", rival %s: first differs at cycle %" PRIu64 ", noticed at %" PRIu64 ".\n",
            plan->seed, lockstep_rival_name(rival), bad, noticed);
    if (!differs_at(plan, rival, bad, out))
        fputs("    nothing, on a second run: the stepper's own stops, or the host, change the result\n", out);
}

bool lockstep_agrees(const lockstep_plan *plan, FILE *out)
{
    runner stepper;
    runner rivals[RIVALS] = {0};
    start(plan, RIVALS, &stepper);
    for (lockstep_rival rival = 0; rival < RIVALS; rival++)
        if (plan->rivals >> rival & 1)
            start(plan, rival, &rivals[rival]);

    bool agrees = true;
    while (agrees) {
        runner *one = NULL;
        for (runner *other = rivals; other < rivals + RIVALS; other++)
            if (other->machine && other->cycle < plan->cycles && (!one || other->next < one->next))
                one = other;
        if (!one)
            break;
        lockstep_rival rival = (lockstep_rival)(one - rivals);
        uint64_t good = one->cycle;
        run_to(&stepper, one->next);
        run_rival_to(plan, one, one->next);
        agrees = !runners_differ(&stepper, one, one->cycle == plan->cycles ? DIFF_WHOLE : DIFF_QUICK, NULL);
        if (!agrees)
            describe(plan, rival, good, one->cycle, out);
        plan_stop(plan, rival, one);
    }
    aries_destroy(stepper.machine);
    for (lockstep_rival rival = 0; rival < RIVALS; rival++)
        aries_destroy(rivals[rival].machine);
    return agrees;
}
