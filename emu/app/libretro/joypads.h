/* The frontend's RetroPads, as the NUON's pads. */
#ifndef EMU_APP_LIBRETRO_JOYPADS_H
#define EMU_APP_LIBRETRO_JOYPADS_H

#include "emu/aries.h"

#include <libretro-common/libretro.h>

typedef struct {
    bool is_empty[ARIES_PADS];
    bool has_played[ARIES_PADS];
} joypad_ports;

/* Gives the frontend the names of the buttons. */
void joypads_describe(retro_environment_t environment);

void joypads_set_device(joypad_ports *ports, unsigned port, unsigned device);

void joypads_read(joypad_ports *ports, retro_input_state_t input, aries_machine *machine);

#endif
