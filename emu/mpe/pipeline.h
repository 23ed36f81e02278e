/* The stepper, which defines the MPE: fetch, route and execute, a cycle at a time (Architecture manual, pp. 18-27). */
#ifndef EMU_MPE_PIPELINE_H
#define EMU_MPE_PIPELINE_H

#include "emu/chip/chip.h"
#include "emu/mpe/packet_store.h"

enum { PIPELINE_REMEMBERED = 1 << 15 };

/* What is worked out from a core's state: chiefly the decoded forms of the bytes that it holds. */
typedef struct {
    const stored_packet *execute, *route;
    const stored_packet *last_seen[PIPELINE_REMEMBERED]; /* by address; checked before use */
} core_decodings;

typedef struct {
    core_decodings cores[ARIES_CORES];
    packet_store store;
    const mpe_core *called; /* by the host, which is waiting for it to return; or NULL */
} mpe_stepper;

/* No memory is here. For the called core alone, it fetches as a halt. */
enum { PIPELINE_RETURN_ADDRESS = 0x207ffff0 };

/* Forgets every decoding, and makes anew those of the packets in the pipelines. */
void pipeline_attach(mpe_stepper *stepper, const aries_chip *chip);

/* Brings the bytes of those packets up to date in the chip, which has to be done before anyone else looks at it. */
void pipeline_detach(const mpe_stepper *stepper, aries_chip *chip);

/* Returns a number of bus cycles in which no step will have to empty the store of packets. */
uint64_t pipeline_make_room(mpe_stepper *stepper, aries_chip *chip);

/* Steps the cores up to the chip's horizon, which they may bring nearer. */
void pipeline_run(aries_chip *chip, mpe_stepper *stepper);

#define PIPELINE_NO_STALL ARIES_STALL_CAUSES

/* One cycle of one running core, at the chip's present tick. Returns why no packet ran in it. */
aries_stall pipeline_step(aries_chip *chip, mpe_stepper *stepper, mpe_core *core);

/* Moves the stages on without running a cycle. The fetch has to be one that cannot stall. */
void pipeline_fetch_next(aries_chip *chip, mpe_stepper *stepper, mpe_core *core);

typedef void pipeline_core_step(aries_chip *chip, mpe_stepper *stepper, unsigned mpe, const void *context);

/*
 * The loop of pipeline_run, around any way of stepping a core. `step_again` is for the second half of a bus cycle, at
 * 108 MHz. Whatever starts or halts a core ends the run, with the bus cycle in which it happens.
 */
EVERY_CYCLE void pipeline_run_by(aries_chip *chip, mpe_stepper *stepper, pipeline_core_step *step,
                                 pipeline_core_step *step_again, const void *context)
{
    bool running[ARIES_CORES];
    bool any = false;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        any |= running[mpe] = mpe_is_running(&chip->cores[mpe]);
    if (!any)
        chip->now = chip->horizon;

    for (; chip->now < chip->horizon; chip->now += TICKS_A_CYCLE) {
#pragma GCC unroll 4 /* the host then predicts each core's branches apart */
        for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
            if (running[mpe])
                step(chip, stepper, mpe, context);
        if (__builtin_expect(chip->model != ARIES_CHIP_3, 1))
            continue;
        chip->now++;
        for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
            if (mpe_is_running(&chip->cores[mpe]) && chip->cores[mpe].mpectl & MPECTL_DOUBLE_SPEED)
                step_again(chip, stepper, mpe, context);
        chip->now--;
    }
}

#endif
