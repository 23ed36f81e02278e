/* The stepper, which defines the MPE: fetch, route and execute, a cycle at a time (Architecture manual, pp. 18-27). */
#ifndef EMU_MPE_PIPELINE_H
#define EMU_MPE_PIPELINE_H

#include "emu/chip/chip.h"
#include "emu/mpe/packet_store.h"

/* What is worked out from a core's state: chiefly the decoded forms of the bytes that it holds. */
typedef struct {
    const stored_packet *execute, *route;
    const stored_packet *last_seen[MPE_MOST_RAM / 2]; /* at each word of local RAM; checked before use */
} core_decodings;

typedef struct {
    core_decodings cores[ARIES_CORES];
    packet_store store;
} mpe_stepper;

/* Forgets every decoding, and makes anew those of the packets in the pipelines. */
void pipeline_attach(mpe_stepper *stepper, const aries_chip *chip);

/* Brings the bytes of those packets up to date in the chip, which has to be done before anyone else looks at it. */
void pipeline_detach(const mpe_stepper *stepper, aries_chip *chip);

/* Steps the cores up to the chip's horizon, which they may bring nearer. */
void pipeline_run(aries_chip *chip, mpe_stepper *stepper);

#define PIPELINE_NO_STALL ARIES_STALL_CAUSES

/* One cycle of one running core, at the chip's present tick. Returns why no packet ran in it. */
aries_stall pipeline_step(aries_chip *chip, mpe_stepper *stepper, mpe_core *core);

/* Moves the stages on without running a cycle. The fetch has to be one that cannot stall. */
void pipeline_fetch_next(aries_chip *chip, mpe_stepper *stepper, mpe_core *core);

#endif
