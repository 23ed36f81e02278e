#include "emu/session/machine_setup.h"

#include "emu/session/protect.h"

enum { SLOW_MHZ = 54, FAST_MHZ = 108 };

const char *const machine_chip_names[2] = {"aries2", "aries3"};

bool machine_setup_make(const machine_options *options, machine_setup *setup, aries_error *error)
{
    bool is_fast = options->is_108_mhz.value;
    *setup = (machine_setup){
        .chip = is_fast || options->is_aries_3.value ? ARIES_CHIP_3 : ARIES_CHIP_2,
        .mhz = is_fast ? FAST_MHZ : SLOW_MHZ,
        .is_pal = options->is_pal,
        .engine = (aries_engine)options->engine.value,
        .is_bare = options->is_bare,
        .mpe = options->mpe.is_given ? (int)options->mpe.value : ARIES_FILES_TARGET,
        .root = options->root,
        .is_writable = options->is_writable,
    };
    if (options->mpe.is_given && !options->is_bare)
        return fail_with(error, "--mpe needs --bare: with the BIOS, a program starts on MPE 3");
    if (is_fast && options->is_aries_3.is_given && !options->is_aries_3.value)
        return fail_with(error, "--mhz 108 needs --chip aries3: an Aries 2 runs only at 54");
    return timing_file_read(options->timing, &setup->timing, error);
}

static bool apply(const machine_setup *setup, timing_end end, aries_machine *machine, aries_error *error)
{
    aries_set_chip(machine, setup->chip);
    aries_set_pal(machine, setup->is_pal);
    aries_set_engine(machine, setup->engine);
    protect_guests_files(machine);
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++)
        if (!aries_set_timing(machine, parameter->name, timing_file_value(&setup->timing, index, end), error))
            return false;
    return aries_set_mhz(machine, setup->mhz, error) &&
           (!setup->is_bare || aries_set_bare(machine, setup->mpe, error)) &&
           (!setup->root || aries_set_root(machine, setup->root, setup->is_writable, error));
}

const char *machine_setup_conflict(const machine_options *options, const machine_setup *setup, aries_machine *machine)
{
    const aries_report *report = aries_get_report(machine);
    for (size_t index = 0; aries_timing_parameter_at(index); index++)
        if (setup->timing.lines[index] && setup->timing.values[index] != aries_get_timing(machine, index))
            return "timing";
    if (options->is_108_mhz.is_given && setup->mhz != report->mhz)
        return "mhz";
    if (options->is_aries_3.is_given && setup->chip != report->chip)
        return "chip";
    return setup->is_pal && !report->pal ? "pal" : NULL;
}

aries_machine *machine_setup_create(const machine_setup *setup, timing_end end, aries_error *error)
{
    aries_machine *machine = aries_create();
    if (machine ? apply(setup, end, machine, error) : fail_with(error, "out of memory"))
        return machine;
    aries_destroy(machine);
    return NULL;
}
