/* What stands behind the public handles. */
#ifndef EMU_MACHINE_MACHINE_H
#define EMU_MACHINE_MACHINE_H

#include "emu/bios/bios.h"
#include "emu/bios/notices.h"
#include "emu/fast/engine/fast.h"
#include "emu/machine/sound_tap.h"
#include "emu/mpe/pipeline.h"
#include "emu/program/program.h"
#include "emu/state/steady.h"
#include "emu/step/observer.h"
#include "video/picture.h"

struct aries_machine {
    /* The guest's state. */
    aries_chip chip;
    bios_state bios;
    bios_layout layout;
    chip_options started_as;

    /* What the caller chose. */
    chip_options options;
    aries_engine engine;
    unsigned cold_visits; /* to code that is stepped before it is translated; tests lower it */
    bool bare;
    int bare_mpe;
    file_host files; /* holds the writer too */
    sound_tap sound;
    const aries_program *program;
    const chip_observer *observer; /* or NULL */
    const mpe_core *called;        /* by aries_call, so that a run ends when it halts; or NULL */

    /* The host's. */
    program_image firmware, small_mini_bios;
    mpe_stepper stepper;
    fast_engine *fast;                 /* made when it is first needed */
    struct loaded_state *room_to_load; /* or NULL */
    uint64_t loaded_states;
    notice_log notices;
    bool faulted;
    aries_error fault;
    aries_error survived_fault; /* the first that halted a core while the program went on, or empty */
    aries_report report;
    aries_picture picture;
    aries_buffer buffer;
    uint8_t *buffer_pixels;
    uint8_t flash_file[ARIES_FLASH_BYTES];
    uint8_t pixels[VIDEO_PICTURE_BYTES];
};

/* After the guest's state has been replaced: drops what the host had worked out from the old one. */
void machine_forget_run(aries_machine *machine);

/* Sets the message and returns false. */
__attribute__((format(printf, 2, 3))) bool machine_fail(aries_error *error, const char *format, ...);

#endif
