/* All that the host's half of the BIOS works on. */
#ifndef EMU_BIOS_CONTEXT_H
#define EMU_BIOS_CONTEXT_H

#include "emu/bios/bios.h"
#include "emu/bios/notices.h"
#include "emu/mpe/pipeline.h"
#include "emu/program/program.h"
#include "emu/step/observer.h"
#include "emu/step/power.h"

struct bios_context {
    aries_chip *chip;
    bios_state *bios;
    mpe_stepper *stepper;

    const aries_program *program;
    chip_options started_as;
    file_host files;               /* holds the writer too */
    const chip_observer *observer; /* or NULL */

    program_image firmware, small_mini_bios;
    bios_layout layout;

    notice_log notices;
    bool faulted;
    aries_error fault;
    aries_error survived_fault; /* the first that halted a core while the program went on, or empty */
};

#endif
