/* Putting a program into a machine that has just been switched on, and starting it. */
#include "emu/bios/placing.h"

#include "emu/chip/memory_map.h"
#include "emu/machine/machine.h"

enum { MOST_NAME_CHARACTERS = 32 };

static bool overlaps(uint32_t address, uint32_t size, uint32_t other, uint32_t other_size)
{
    return address < (uint64_t)other + other_size && other < (uint64_t)address + size;
}

static bool overlaps_bios(const aries_machine *machine, const image_section *section)
{
    const program_image *firmware = &machine->firmware;
    for (const image_section *own = firmware->sections; own < firmware->sections + firmware->section_count; own++)
        if (!memory_is_local(own->load_address) &&
            overlaps(section->load_address, section->size, own->load_address, own->size))
            return true;
    return false;
}

/* MPE 0's addresses stand for the MPE that the program starts on. */
static uint8_t *memory_for(aries_chip *chip, mpe_core *core, const image_section *section)
{
    uint32_t address = section->load_address;
    mpe_core *owner = memory_is_local(address) ? core : memory_owner(chip, address);
    return owner ? memory_local_ram(owner, dma_system_address(0, address), section->size)
                 : memory_external(chip, address, section->size);
}

static bool refuse_section(const char *program, const image_section *section, const char *cause, aries_error *error)
{
    char name[MOST_NAME_CHARACTERS + 1] = {0};
    for (size_t i = 0; i < MOST_NAME_CHARACTERS && section->name[i]; i++)
        name[i] = (char)(section->name[i] >= ' ' && section->name[i] <= '~' ? section->name[i] : '?');
    return machine_fail(error, "%s: section %s, of %u bytes at $%08x, loads %s", program, name, section->size,
                        section->load_address, cause);
}

static bool check_sections(aries_machine *machine, const program_image *image, const char *name, mpe_core *core,
                           aries_error *error)
{
    aries_error outside;
    machine_fail(&outside,
                 "outside memory: there are 8 MB at $40000000 and at $80000000, and MPE %u has %u KB at $%08x and %u "
                 "KB at $%08x",
                 core->index, core->ram_bytes / 1024, MPE_DTRAM, core->iram_bytes / 1024, MPE_IRAM);
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        if (section->size && !memory_for(&machine->chip, core, section))
            return refuse_section(name, section, outside.message, error);
        if (section->size && section->bytes && machine->chip.has_traps && overlaps_bios(machine, section))
            return refuse_section(name, section, "over the BIOS; run it bare if it needs none", error);
    }
    return true;
}

static void start_core(aries_chip *chip, const program_image *image, mpe_core *core)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->size && section->bytes)
            memcpy(memory_for(chip, core, section), section->bytes, section->size);
    if (!memory_is_local(image->entry))
        bios_set_up_caches(core, &chip->timing);
    mpe_set_pc(core, image->entry);
    core->mpectl |= MPECTL_GO;
}

bool load_beside(bios_call *call, const program_image *image, const char *name, unsigned mpe, aries_error *error)
{
    aries_chip *chip = &call->machine->chip;
    if (!check_sections(call->machine, image, name, &chip->cores[mpe], error))
        return false;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        if (!section->size || !section->bytes)
            continue;
        if (memory_external(chip, section->load_address, section->size))
            call_write(call, section->load_address, section->bytes, section->size);
        else
            memcpy(memory_for(chip, &chip->cores[mpe], section), section->bytes, section->size);
    }
    chip_note_written(chip, MPE_IRAM, MPE_MOST_RAM);
    return true;
}

bool load_afresh(aries_machine *machine, const program_image *image, const char *name, aries_error *error)
{
    aries_chip *chip = &machine->chip;
    if (memory_is_local(image->entry))
        return machine_fail(error, "%s: it starts in local RAM, so it can only be run bare", name);
    if (!check_sections(machine, image, name, &chip->cores[BIOS_MPE], error))
        return false;
    chip_restart(chip, &machine->started_as);
    bios_restart(&machine->bios);
    machine->bios.is_chained = image != &machine->program->image;
    file_service_boot(&machine->bios.files, &machine->files, machine->program);
    pipeline_attach(&machine->stepper, chip);
    if (!bios_boot(machine, error))
        return false;
    start_core(chip, image, &chip->cores[BIOS_MPE]);
    return true;
}

static bool choose_core(const aries_machine *machine, bool bare, unsigned *index, aries_error *error)
{
    int target = machine->program->image.target_mpe;
    if (!bare)
        *index = BIOS_MPE;
    else if (machine->bare && machine->bare_mpe != ARIES_FILES_TARGET)
        *index = (unsigned)machine->bare_mpe;
    else
        *index = target == IMAGE_NO_TARGET ? 0 : (unsigned)target;
    return *index < ARIES_CORES ||
           machine_fail(error, "%s: its target is MPE %u, and there are only 0 to 3", machine->program->name, *index);
}

static bool start(aries_machine *machine, aries_error *error)
{
    const program_image *image = &machine->program->image;
    /* With the BIOS, MPE 3's instruction RAM is a cache, so a program that starts there cannot have one. */
    bool bare = machine->bare || memory_is_local(image->entry);
    unsigned index;
    if (!choose_core(machine, bare, &index, error) || (!bare && !bios_boot(machine, error)))
        return false;
    mpe_core *core = &machine->chip.cores[index];
    if (!check_sections(machine, image, machine->program->name, core, error))
        return false;
    if (bare && !machine->bare)
        notices_say(machine, "the program starts in local RAM, so it runs bare, on MPE %u", index);
    start_core(&machine->chip, image, core);
    return true;
}

void machine_forget_run(aries_machine *machine)
{
    pipeline_attach(&machine->stepper, &machine->chip);
    sound_tap_restart(&machine->sound, &machine->chip.audio, chip_cycle(&machine->chip));
    machine->faulted = false;
    machine->fault.message[0] = machine->survived_fault.message[0] = '\0';
}

bool aries_load(aries_machine *machine, const aries_program *program, aries_error *error)
{
    (machine->program ? chip_power_on : chip_power_on_blank)(&machine->chip, &machine->options);
    bios_power_on(&machine->bios);
    file_service_boot(&machine->bios.files, &machine->files, program);
    machine_forget_run(machine);
    machine->program = program;
    machine->started_as = machine->options;
    machine->notices.count = 0;
    if (start(machine, error))
        return true;
    chip_power_on(&machine->chip, &machine->options);
    return false;
}
