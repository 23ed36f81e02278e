#include "emu/session/machine_setup.h"

#include "emu/io/output_file.h"
#include "emu/session/protect.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { SLOW_MHZ = 54, FAST_MHZ = 108 };

static const char *const chip_names[] = {"aries2", "aries3"};
static const char *const speed_names[] = {"54", "108"};

static const char *const engine_names[] = {
    [ARIES_ENGINE_FAST] = "fast",
    [ARIES_ENGINE_STEP] = "step",
    [ARIES_ENGINE_INTERPRET] = "interpret",
};

const char *machine_setup_chip_name(aries_chip_model chip)
{
    return chip_names[chip == ARIES_CHIP_3];
}

static bool read_chip(const command_line *line, machine_setup *setup)
{
    int is_fast = false;
    if (!command_choice(line, "mhz", speed_names, COUNT(speed_names), &is_fast))
        return false;
    int is_aries_3 = is_fast;
    if (!command_choice(line, "chip", chip_names, COUNT(chip_names), &is_aries_3))
        return false;
    if (is_fast && !is_aries_3)
        return message_fail("--mhz 108 needs --chip aries3: an Aries 2 runs only at 54");
    setup->chip = is_aries_3 ? ARIES_CHIP_3 : ARIES_CHIP_2;
    setup->mhz = is_fast ? FAST_MHZ : SLOW_MHZ;
    return true;
}

bool machine_setup_read(const command_line *line, machine_setup *setup)
{
    *setup = (machine_setup){
        .is_pal = command_has(line, "pal"),
        .is_bare = command_has(line, "bare"),
        .is_writable = command_has(line, "writable"),
    };
    if (command_has(line, "mpe") && !setup->is_bare)
        return message_fail("--mpe needs --bare: with the BIOS, a program starts on MPE 3");
    uint64_t mpe = 0;
    int engine = ARIES_ENGINE_FAST;
    if (!command_number(line, "mpe", ARIES_CORES - 1, &mpe) || !read_chip(line, setup) ||
        !command_choice(line, "engine", engine_names, COUNT(engine_names), &engine))
        return false;
    setup->mpe = command_has(line, "mpe") ? (int)mpe : ARIES_FILES_TARGET;
    setup->engine = (aries_engine)engine;
    return timing_file_read(command_value(line, "timing"), &setup->timing);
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

const char *machine_setup_conflict(const command_line *line, const machine_setup *setup, aries_machine *machine)
{
    const aries_report *report = aries_get_report(machine);
    for (size_t index = 0; aries_timing_parameter_at(index); index++)
        if (setup->timing.lines[index] && setup->timing.values[index] != aries_get_timing(machine, index))
            return "timing";
    if (command_has(line, "mhz") && setup->mhz != report->mhz)
        return "mhz";
    if (command_has(line, "chip") && setup->chip != report->chip)
        return "chip";
    return setup->is_pal && !report->pal ? "pal" : NULL;
}

aries_machine *machine_setup_create(const machine_setup *setup, timing_end end)
{
    aries_error error = {"out of memory"};
    aries_machine *machine = aries_create();
    if (machine && apply(setup, end, machine, &error))
        return machine;
    message_note("%s", error.message);
    aries_destroy(machine);
    return NULL;
}
