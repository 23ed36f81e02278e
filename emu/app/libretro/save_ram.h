/* A machine's flash as libretro's save RAM, which the frontend keeps in a file, and may fill at any time. */
#ifndef EMU_APP_LIBRETRO_SAVE_RAM_H
#define EMU_APP_LIBRETRO_SAVE_RAM_H

#include "emu/aries.h"

/* A length and an image; or all zero, until the guest saves something. */
enum { SAVE_RAM_LENGTH_BYTES = 4, SAVE_RAM_BYTES = SAVE_RAM_LENGTH_BYTES + ARIES_FLASH_BYTES };

typedef struct {
    uint8_t bytes[SAVE_RAM_BYTES];
    uint8_t given[SAVE_RAM_BYTES];   /* what those were when the machine last agreed with them */
    uint8_t seen[ARIES_FLASH_BYTES]; /* the machine's image at the last look */
    bool is_refused;                 /* and so is not written */
} save_ram;

/* After the machine is switched on, which leaves its flash blank. */
void save_ram_start(save_ram *saves, aries_machine *machine);

/* Whether the frontend has put something there that the machine has not had. */
bool save_ram_is_new(const save_ram *saves);

/* Gives the machine that. */
bool save_ram_give(save_ram *saves, aries_machine *machine, aries_error *error);

/* After a state has been loaded: gives the machine back the saves that it had before, if there are any. */
void save_ram_carry(save_ram *saves, aries_machine *machine);

/* Takes the machine's flash, if that has changed. */
void save_ram_take(save_ram *saves, aries_machine *machine);

#endif
