/* Putting a program into a machine that has just been switched on, and starting it. */
#include "emu/bios/placing.h"
#include "emu/chip/memory_map.h"
#include "emu/machine/machine.h"

static bool choose_core(const aries_machine *machine, bool bare, unsigned *index, aries_error *error)
{
    int target = machine->host.program->image.target_mpe;
    if (!bare)
        *index = BIOS_MPE;
    else if (machine->bare && machine->bare_mpe != ARIES_FILES_TARGET)
        *index = (unsigned)machine->bare_mpe;
    else
        *index = target == IMAGE_NO_TARGET ? 0 : (unsigned)target;
    return *index < ARIES_CORES ||
           fail_with(error, "%s: its target is MPE %u, and there are only 0 to 3", machine->host.program->name, *index);
}

static bool start(aries_machine *machine, aries_error *error)
{
    const program_image *image = &machine->host.program->image;
    /* With the BIOS, MPE 3's instruction RAM is a cache, so a program that starts there cannot have one. */
    bool bare = machine->bare || memory_is_local(image->entry);
    unsigned index;
    if (!choose_core(machine, bare, &index, error) || (!bare && !bios_boot(&machine->host, error)))
        return false;
    mpe_core *core = &machine->chip.cores[index];
    if (!placing_check(&machine->host, image, machine->host.program->name, core, error))
        return false;
    if (bare && !machine->bare)
        notices_say(&machine->host, "the program starts in local RAM, so it runs bare, on MPE %u", index);
    placing_start(&machine->chip, image, core);
    return true;
}

void machine_forget_run(aries_machine *machine)
{
    pipeline_attach(&machine->stepper, &machine->chip);
    sound_tap_restart(&machine->sound, &machine->chip.audio, chip_cycle(&machine->chip));
    machine->host.faulted = false;
    machine->host.fault.message[0] = machine->host.survived_fault.message[0] = '\0';
}

bool aries_load(aries_machine *machine, const aries_program *program, aries_error *error)
{
    (machine->host.program ? chip_power_on : chip_power_on_blank)(&machine->chip, &machine->options);
    bios_power_on(&machine->bios);
    file_service_boot(&machine->bios.files, &machine->host.files, program);
    machine_forget_run(machine);
    machine->host.program = program;
    machine->host.started_as = machine->options;
    machine->host.notices.count = 0;
    if (start(machine, error))
        return true;
    chip_power_on(&machine->chip, &machine->options);
    return false;
}
