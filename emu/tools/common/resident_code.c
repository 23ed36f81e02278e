/* The map can recognise a packet by the bytes that follow it, but not one near the end of a copy. */
#include "emu/tools/common/resident_code.h"

enum { LEAST_BYTES = 16 };

/* How many bytes from there on are a copy of the program's. */
static uint32_t identify(code_map *map, const mpe_core *core, uint32_t at)
{
    static const uint8_t zeros[LEAST_BYTES];
    if (memcmp(core->iram + at, zeros, sizeof zeros) == 0)
        return 0;
    code_place place = code_map_site(map, core->index, MPE_IRAM + at, NULL)->place;
    const image_section *section = place.section;
    if (!section || !section->bytes || memory_is_local(section->load_address))
        return 0;
    uint32_t offset = place.address - section->run_address;
    uint32_t size = 0;
    while (at + size < core->iram_bytes && offset + size < section->size &&
           core->iram[at + size] == section->bytes[offset + size])
        size++;
    if (size < LEAST_BYTES || (section->load_address + offset) % 4)
        return 0;
    size = offset + size == section->size ? size + 3 : size;
    code_map_note_copy(map, dma_system_address(core->index, MPE_IRAM + at), section->load_address + offset, size & ~3U);
    return size & ~3U;
}

/* A core that runs code from outside has its cache in that RAM. */
void resident_code_identify(code_map *map)
{
    const aries_chip *chip = inspect_chip(map->machine);
    for (const mpe_core *core = chip->cores; chip->now && core < chip->cores + ARIES_CORES; core++) {
        for (uint32_t at = 0; memory_is_local(core->execute.pc) && at < core->iram_bytes;) {
            uint32_t size = identify(map, core, at);
            at += size ? size : LEAST_BYTES;
        }
    }
}
