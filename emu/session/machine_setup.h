/* The machine that a run's options ask for. */
#ifndef EMU_SESSION_MACHINE_SETUP_H
#define EMU_SESSION_MACHINE_SETUP_H

#include "emu/io/message.h"
#include "emu/session/run_options.h"
#include "emu/session/timing_file.h"

typedef struct {
    aries_chip_model chip;
    int mhz;
    bool is_pal;
    aries_engine engine;
    timing_file timing;
    bool is_bare;
    int mpe;
    const char *root; /* or NULL */
    bool is_writable;
} machine_setup;

/* As --chip and the report have them, by whether it is an Aries 3. */
extern const char *const machine_chip_names[2];

/* Checks the options, and reads the timing file. */
bool machine_setup_make(const machine_options *options, machine_setup *setup, aries_error *error);

/* The option that was given and that a machine from a saved state does not have, or NULL. */
const char *machine_setup_conflict(const machine_options *options, const machine_setup *setup, aries_machine *machine);

/* Returns a machine that is ready for aries_load, or NULL. */
aries_machine *machine_setup_create(const machine_setup *setup, timing_end end, aries_error *error);

#endif
