/* Connects the buses to memories, devices and the cores' interrupt lines. */
#ifndef EMU_MPE_WIRING_H
#define EMU_MPE_WIRING_H

#include "emu/chip/chip.h"

dma_port wiring_port(aries_chip *chip);

#endif
