/* Reads ahead in the code, to tell whether the way that a conditional jump did not go would have ended a loop. */
#ifndef EMU_MPE_LOOP_EXIT_H
#define EMU_MPE_LOOP_EXIT_H

#include "emu/chip/chip.h"

/* Whether the code at `pc` leaves the loop under examination before it rejoins the iteration that was seen. */
bool loop_exit_lies_at(aries_chip *chip, mpe_core *core, uint32_t pc);

#endif
