/* Compares two machines, and names the fields that differ. */
#ifndef TESTS_FAST_STATE_DIFF_H
#define TESTS_FAST_STATE_DIFF_H

#include "emu/aries.h"

#include <stdio.h>

typedef enum {
    DIFF_QUICK, /* of SDRAM, system RAM and the display, only the start, where random programs live */
    DIFF_WHOLE,
} diff_depth;

/* Covers the state, the report, and the registers that the buses work out ahead. `out` may be NULL. */
bool state_differs(aries_machine *expected, aries_machine *found, diff_depth depth, FILE *out);

#endif
