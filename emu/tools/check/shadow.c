#include "emu/tools/check/shadow.h"

#include "emu/machine/inspect.h"

typedef struct {
    transfer_origin origin;
    uint32_t number;
    bool was_used;
} numbered_origin;

bool shadow_open(memory_shadow *shadow)
{
    return records_open(&shadow->origins, sizeof(transfer_origin), sizeof(numbered_origin));
}

shadow_use shadow_use_of(memory_shadow *shadow, transfer_origin origin, uint64_t serial, uint32_t fill)
{
    size_t before = shadow->origins.count;
    numbered_origin *found = records_find_or_add(&shadow->origins, &origin);
    if (shadow->origins.count != before)
        found->number = (uint32_t)shadow->origins.count;
    return (shadow_use){serial, found->number, fill};
}

bool *shadow_was_used(const memory_shadow *shadow, shadow_use use)
{
    return &((numbered_origin *)shadow->origins.all[use.origin - 1])->was_used;
}

static shadow_cell *cells_in(shadow_cell *ram, uint32_t ram_bytes, uint32_t at, uint32_t size, uint32_t *count)
{
    uint64_t end = dma_earlier((uint64_t)at + size, ram_bytes);
    *count = size ? (uint32_t)(end + SHADOW_UNIT - 1) / SHADOW_UNIT - at / SHADOW_UNIT : 0;
    return ram + at / SHADOW_UNIT;
}

shadow_cell *shadow_cells(memory_shadow *shadow, uint32_t address, uint32_t size, uint32_t *count)
{
    unsigned owner = memory_owner_index(address);
    uint32_t local = dma_system_address(0, address);
    if (owner < ARIES_CORES && local - MPE_DTRAM < MPE_MOST_RAM)
        return cells_in(shadow->local[owner][0], MPE_MOST_RAM, local - MPE_DTRAM, size, count);
    if (owner < ARIES_CORES && local - MPE_IRAM < MPE_MOST_RAM)
        return cells_in(shadow->local[owner][1], MPE_MOST_RAM, local - MPE_IRAM, size, count);
    if (address - SDRAM_BASE < SDRAM_BYTES)
        return cells_in(shadow->external, SDRAM_BYTES, address - SDRAM_BASE, size, count);
    if (address - SYSTEM_RAM_BASE < SYSTEM_RAM_BYTES)
        return cells_in(shadow->external + SDRAM_BYTES / SHADOW_UNIT, SYSTEM_RAM_BYTES, address - SYSTEM_RAM_BASE, size,
                        count);
    *count = 0;
    return NULL;
}

void shadow_note_write(memory_shadow *shadow, uint32_t address, uint32_t size, shadow_use use)
{
    uint32_t count = 0;
    shadow_cell *cells = shadow_cells(shadow, address, size, &count);
    for (uint32_t i = 0; i < count; i++)
        cells[i].write = use;
}
