/* Bringing a core to a known state. */
#ifndef EMU_MPE_RESET_H
#define EMU_MPE_RESET_H

#include "emu/chip/chip.h"

/* Power-on: empty memories, and no history. */
void mpe_power_on(mpe_core *core, unsigned index, aries_chip_model model);

/* The reset that mpectl can ask for, which leaves memories and counters alone. */
void mpe_reset(mpe_core *core);

/* Sets the flags at once, outside any cycle. */
void mpe_set_cc(mpe_core *core, uint32_t cc);

/* Empties the pipeline, so that the core will start at `pc`. */
void mpe_set_pc(mpe_core *core, uint32_t pc);

/* Resets one core, and the errors that its DMA has flagged. */
void chip_reset_core(aries_chip *chip, mpe_core *core);

#endif
