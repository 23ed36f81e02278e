#include "emu/chip/memory_map.h"

#include <string.h>

uint8_t *memory_external(const aries_chip *chip, uint32_t address, uint32_t size)
{
    if (memory_within(address, size, SDRAM_BASE, SDRAM_BYTES))
        return (uint8_t *)chip->sdram + (address - SDRAM_BASE);
    if (memory_within(address, size, SYSTEM_RAM_BASE, SYSTEM_RAM_BYTES))
        return (uint8_t *)chip->system_ram + (address - SYSTEM_RAM_BASE);
    return NULL;
}

bool memory_is_empty_bios(const aries_chip *chip, uint32_t address)
{
    static const uint8_t zeros[8];
    bool is_of_bios = chip->has_traps && address >= SYSTEM_RAM_BASE &&
                      !memory_within(address, 1, PROGRAM_RAM_START, PROGRAM_RAM_END - PROGRAM_RAM_START);
    const uint8_t *code = is_of_bios ? memory_external(chip, address, sizeof zeros) : NULL;
    return code && memcmp(code, zeros, sizeof zeros) == 0;
}

uint8_t *memory_local_ram(const mpe_core *core, uint32_t address, uint32_t size)
{
    if (memory_within(address, size, MPE_DTRAM, core->ram_bytes))
        return (uint8_t *)core->dtram + (address - MPE_DTRAM);
    if (memory_within(address, size, MPE_IRAM, core->iram_bytes))
        return (uint8_t *)core->iram + (address - MPE_IRAM);
    if (memory_within(address, size, MPE_DTAGS, core->tag_bytes))
        return (uint8_t *)core->caches[DMA_DCACHE].tags + (address - MPE_DTAGS);
    if (memory_within(address, size, MPE_ITAGS, core->tag_bytes))
        return (uint8_t *)core->caches[DMA_ICACHE].tags + (address - MPE_ITAGS);
    return NULL;
}

uint8_t *memory_local_readable(aries_chip *chip, mpe_core *core, uint32_t address, uint32_t size)
{
    if (!memory_has_rom(chip, core) || !memory_within(address, size, MPE_DTROM, ROM_BYTES))
        return memory_local_ram(core, address, size);
    if (address - MPE_DTROM >= ROM_TABLES_END)
        chip_notify(chip, NOTICE_ROM, core->index, address);
    return chip->rom + (address - MPE_DTROM);
}

mpe_core *memory_owner(const aries_chip *chip, uint32_t address)
{
    uint32_t index = memory_owner_index(address);
    return index < ARIES_CORES ? (mpe_core *)&chip->cores[index] : NULL;
}
