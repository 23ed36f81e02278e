/* Putting a program's sections into memory. `name` is for messages, and a refusal changes nothing. */
#ifndef EMU_BIOS_PLACING_H
#define EMU_BIOS_PLACING_H

#include "emu/bios/call.h"
#include "emu/chip/chip.h"
#include "isa/object/image.h"

/* Whether each section fits in memory, for a program that starts on `core`. */
bool placing_check(bios_context *context, const program_image *image, const char *name, mpe_core *core,
                   aries_error *error);

/* Copies sections that have passed that check, and sets the core going. */
void placing_start(aries_chip *chip, const program_image *image, mpe_core *core);

/* Starts `image` as at power-on. Time, the counters, the pads and flash go on. */
bool placing_afresh(bios_context *context, const program_image *image, const char *name, aries_error *error);

/* Only copies its sections, the local ones to `mpe`. */
bool placing_beside(bios_call *call, const program_image *image, const char *name, unsigned mpe, aries_error *error);

#endif
