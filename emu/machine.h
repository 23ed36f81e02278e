/* What stands behind the public handles. */
#ifndef EMU_MACHINE_H
#define EMU_MACHINE_H

#include "emu/fast/fast.h"
#include "emu/host/bios.h"
#include "emu/mpe/pipeline.h"
#include "emu/notices.h"
#include "isa/object/image.h"
#include "video/picture.h"

struct aries_program {
    char *name;
    char *warnings; /* NULL unless it was assembled */
    program_image image;
};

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
    file_host files; /* holds the writer too */
    const aries_program *program;

    /* The host's. */
    program_image firmware;
    bios_layout layout;
    mpe_stepper stepper;
    fast_engine *fast; /* made when it is first needed */
    notice_log notices;
    bool faulted;
    aries_error fault;
    aries_report report;
    aries_picture picture;
    uint8_t pixels[VIDEO_PICTURE_BYTES];
};

/* Sets the message and returns false. */
__attribute__((format(printf, 2, 3))) bool machine_fail(aries_error *error, const char *format, ...);

#endif
