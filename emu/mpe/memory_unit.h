/* Where the MEM unit's loads, stores, pushes and pops go (Architecture manual, pp. 28-39). */
#ifndef EMU_MPE_MEMORY_UNIT_H
#define EMU_MPE_MEMORY_UNIT_H

#include "emu/chip/chip.h"

typedef enum { ACCESS_DONE, ACCESS_HELD, ACCESS_LOST_TO_DMA } access_outcome;

/* Starts an access, whose results land late. If DMA or the data cache is in the way, the packet has to try again. */
access_outcome memory_unit_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction);

#endif
