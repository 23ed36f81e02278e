/* Loading that a running program asks for. `name` is for messages, and a refusal changes nothing. */
#ifndef EMU_BIOS_PLACING_H
#define EMU_BIOS_PLACING_H

#include "emu/bios/call.h"
#include "isa/object/image.h"

/* Starts `image` as at power-on. Time, the counters, the pads and flash go on. */
bool load_afresh(aries_machine *machine, const program_image *image, const char *name, aries_error *error);

/* Only copies its sections, the local ones to `mpe`. */
bool load_beside(bios_call *call, const program_image *image, const char *name, unsigned mpe, aries_error *error);

#endif
