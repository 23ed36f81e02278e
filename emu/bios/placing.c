#include "emu/bios/placing.h"

#include "emu/bios/context.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/reset.h"
#include "isa/base/text.h"

enum { MOST_NAME_CHARACTERS = 32 };

static bool overlaps(uint32_t address, uint32_t size, uint32_t other, uint32_t other_size)
{
    return address < (uint64_t)other + other_size && other < (uint64_t)address + size;
}

static bool overlaps_bios(const bios_context *context, const image_section *section)
{
    const program_image *firmware = &context->firmware;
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
    memcpy(name, section->name, strnlen(section->name, MOST_NAME_CHARACTERS));
    text_make_ascii(name, "");
    return fail_with(error, "%s: section %s, of %u bytes at $%08x, loads %s", program, name, section->size,
                     section->load_address, cause);
}

bool placing_check(bios_context *context, const program_image *image, const char *name, mpe_core *core,
                   aries_error *error)
{
    aries_error outside;
    fail_with(&outside,
              "outside memory: there are 8 MB at $40000000 and at $80000000, and MPE %u has %u KB at $%08x and %u "
              "KB at $%08x",
              core->index, core->ram_bytes / 1024, MPE_DTRAM, core->iram_bytes / 1024, MPE_IRAM);
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        if (section->size && !memory_for(context->chip, core, section))
            return refuse_section(name, section, outside.message, error);
        if (section->size && section->bytes && context->chip->has_traps && overlaps_bios(context, section))
            return refuse_section(name, section, "over the BIOS; run it bare if it needs none", error);
    }
    return true;
}

void placing_start(aries_chip *chip, const program_image *image, mpe_core *core)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->size && section->bytes)
            memcpy(memory_for(chip, core, section), section->bytes, section->size);
    if (!memory_is_local(image->entry))
        bios_set_up_caches(core, &chip->timing);
    mpe_set_pc(core, image->entry);
    core->mpectl |= MPECTL_GO;
}

bool placing_beside(bios_call *call, const program_image *image, const char *name, unsigned mpe, aries_error *error)
{
    aries_chip *chip = call->context->chip;
    if (!placing_check(call->context, image, name, &chip->cores[mpe], error))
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

bool placing_afresh(bios_context *context, const program_image *image, const char *name, aries_error *error)
{
    aries_chip *chip = context->chip;
    if (memory_is_local(image->entry))
        return fail_with(error, "%s: it starts in local RAM, so it can only be run bare", name);
    if (!placing_check(context, image, name, &chip->cores[BIOS_MPE], error))
        return false;
    chip_restart(chip, &context->started_as);
    bios_restart(context->bios);
    context->bios->is_chained = image != &context->program->image;
    file_service_boot(&context->bios->files, &context->files, context->program);
    pipeline_attach(context->stepper, chip);
    if (!bios_boot(context, error))
        return false;
    placing_start(chip, image, &chip->cores[BIOS_MPE]);
    return true;
}
