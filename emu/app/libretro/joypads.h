/* The frontend's RetroPads, as the NUON's pads. */
#ifndef EMU_APP_LIBRETRO_JOYPADS_H
#define EMU_APP_LIBRETRO_JOYPADS_H

#include "emu/aries.h"

#include <libretro-common/libretro.h>

#define JOYPADS_REMOTE RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_JOYPAD, 0)

/* A port is a player. */
typedef struct {
    bool is_empty[ARIES_PADS];
    bool is_remote[ARIES_PADS];
} joypad_ports;

/* Gives the frontend the names of the buttons. */
void joypads_describe(retro_environment_t environment);

void joypads_set_device(joypad_ports *ports, unsigned port, unsigned device);

void joypads_read(const joypad_ports *ports, retro_input_state_t input, aries_machine *machine);

#endif
