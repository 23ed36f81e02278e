/* Switching the chip on. */
#ifndef EMU_STEP_POWER_H
#define EMU_STEP_POWER_H

#include "emu/chip/chip.h"

/* What is chosen before power-on. */
typedef struct {
    aries_chip_model model;
    bool double_speed, pal;
    chip_timing timing;
} chip_options;

chip_options chip_default_options(void);
void chip_power_on(aries_chip *chip, const chip_options *options);

/* The same, where SDRAM and system RAM are known to be zeros, so that the host need not touch their pages. */
void chip_power_on_blank(aries_chip *chip, const chip_options *options);

/* Like a power-on, but time, the counters and the pads go on. */
void chip_restart(aries_chip *chip, const chip_options *options);

#endif
