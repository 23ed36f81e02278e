/* What stands behind the public handles. */
#ifndef EMU_MACHINE_MACHINE_H
#define EMU_MACHINE_MACHINE_H

#include "emu/bios/context.h"
#include "emu/fast/engine/fast.h"
#include "emu/machine/sound_tap.h"
#include "video/picture.h"

struct aries_machine {
    /* The guest's state. */
    aries_chip chip;
    bios_state bios;

    /* What the caller chose. */
    chip_options options;
    aries_engine engine;
    unsigned cold_visits; /* to code that is stepped before it is translated; tests lower it */
    bool bare;
    int bare_mpe;
    sound_tap sound;

    /* The host's. */
    bios_context host;
    mpe_stepper stepper;
    packet_filter marks;
    fast_engine *fast;                 /* made when it is first needed */
    struct loaded_state *room_to_load; /* or NULL */
    uint64_t loaded_states;
    aries_report report;
    aries_picture picture;
    aries_buffer buffer;
    uint8_t *buffer_pixels;
    uint8_t flash_file[ARIES_FLASH_BYTES];
    uint8_t pixels[VIDEO_PICTURE_BYTES];
};

/* After the guest's state has been replaced: drops what the host had worked out from the old one. */
void machine_forget_run(aries_machine *machine);

#endif
