/* The core's saved states: a length, a state as the command line has them, and the sound that was on its way. */
#ifndef EMU_APP_LIBRETRO_STATES_H
#define EMU_APP_LIBRETRO_STATES_H

#include "emu/app/libretro/sound.h"
#include "emu/machine/inspect.h"
#include "emu/state/steady.h"

/*
 * RetroArch's rewind has 20 MB by default, and its history can count only on what two states leave of that. So a
 * frontend that lets the size change is told the smaller one, for as long as the game's memory compresses into it.
 */
enum { STATES_USUAL_BYTES = 6 << 20, STATES_MOST_BYTES = 19 << 20 };

typedef struct {
    aries_machine *machine;
    core_sound *sound;
    steady_packer *packer;
    size_t taken; /* what steady_take gave; set it to 0 when the machine changes */
} core_states;

/* The fewest bytes that will hold the present state. */
size_t core_states_least_size(core_states *states);

bool core_states_save(core_states *states, uint8_t *bytes, size_t size, aries_error *error);

/* Flash becomes the state's. */
bool core_states_load(core_states *states, const uint8_t *bytes, size_t size, aries_error *error);

#endif
