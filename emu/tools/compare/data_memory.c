#include "emu/tools/compare/data_memory.h"

#include <stdlib.h>

/* A greater fall of r31 is a move to another stack. */
enum { PUSH_BYTES = 16, MOST_FRAME_BYTES = 256 << 10, LOCAL_AT = SDRAM_BYTES + SYSTEM_RAM_BYTES };

uint32_t data_memory_offset(uint32_t address, uint32_t size)
{
    uint32_t mpe = memory_owner_index(address);
    if (memory_within(address, size, SDRAM_BASE, SDRAM_BYTES))
        return address - SDRAM_BASE;
    if (memory_within(address, size, SYSTEM_RAM_BASE, SYSTEM_RAM_BYTES))
        return SDRAM_BYTES + address - SYSTEM_RAM_BASE;
    if (mpe < ARIES_CORES && memory_within(address, size, dma_system_address(mpe, MPE_DTRAM), MPE_MOST_RAM))
        return LOCAL_AT + mpe * MPE_MOST_RAM + address - dma_system_address(mpe, MPE_DTRAM);
    return DATA_MEMORY_BYTES;
}

uint32_t data_memory_address(uint32_t offset)
{
    if (offset < LOCAL_AT)
        return offset < SDRAM_BYTES ? SDRAM_BASE + offset : SYSTEM_RAM_BASE + offset - SDRAM_BYTES;
    return dma_system_address((offset - LOCAL_AT) / MPE_MOST_RAM, MPE_DTRAM + (offset - LOCAL_AT) % MPE_MOST_RAM);
}

static uint32_t cache_bytes(const mpe_core *core)
{
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    return core->tag_bytes ? (uint32_t)dma_earlier(cache->ways * (cache->way_mask + 1), cache_most_bytes(core)) : 0;
}

static void copy_dirty_lines(const mpe_core *core, uint8_t *copy)
{
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    uint32_t line_bytes = cache->line_mask + 1;
    for (uint32_t at = 0; at < cache_bytes(core); at += line_bytes) {
        uint32_t tag = bytes_get32(cache->tags + cache_tag_offset(core, cache, at));
        uint32_t offset = data_memory_offset((tag & ~cache->way_mask) | (at & cache->way_mask), line_bytes);
        if (tag & TAG_VALID && tag & TAG_DIRTY && offset < LOCAL_AT)
            memcpy(copy + offset, core->dtram + at, line_bytes);
    }
}

uint8_t *data_memory_copy(const aries_machine *machine)
{
    const aries_chip *chip = inspect_chip(machine);
    uint8_t *copy = malloc(DATA_MEMORY_BYTES);
    if (!copy)
        return NULL;
    memcpy(copy, chip->sdram, SDRAM_BYTES);
    memcpy(copy + SDRAM_BYTES, chip->system_ram, SYSTEM_RAM_BYTES);
    for (const mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++) {
        memcpy(copy + LOCAL_AT + (size_t)core->index * MPE_MOST_RAM, core->dtram, MPE_MOST_RAM);
        copy_dirty_lines(core, copy);
    }
    return copy;
}

/* By one of that core's own addresses. */
static void mark(const scratch_watch *watch, unsigned mpe, uint32_t address, uint32_t size)
{
    uint32_t offset = data_memory_offset(memory_is_local(address) ? dma_system_address(mpe, address) : address, size);
    if (offset < DATA_MEMORY_BYTES)
        memset(watch->marks + offset, true, size);
}

/* Only under the BIOS is r31 a stack pointer by convention. */
EVERY_CYCLE void on_cycle(void *context, const observed_cycle *cycle)
{
    scratch_watch *watch = context;
    const mpe_core *core = cycle->core;
    uint32_t pushed = watch->cores[cycle->mpe].sp - core->r[ISA_SP];
    uint32_t old_top = watch->cores[cycle->mpe].c_stack;
    uint32_t framed = old_top - core->r[BIOS_C_STACK];
    if (RARELY(pushed == PUSH_BYTES))
        mark(watch, cycle->mpe, core->r[ISA_SP], pushed);
    if (RARELY(framed && framed <= MOST_FRAME_BYTES && old_top <= PROGRAM_RAM_END &&
               inspect_chip(watch->machine)->has_traps))
        mark(watch, cycle->mpe, core->r[BIOS_C_STACK], framed);
    watch->cores[cycle->mpe].sp = core->r[ISA_SP];
    watch->cores[cycle->mpe].c_stack = core->r[BIOS_C_STACK];
    watch->cores[cycle->mpe].has_missed |= core->caches[DMA_DCACHE].phase != CACHE_IDLE;
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

static void mark_sections(const scratch_watch *watch, const program_image *image, unsigned mpe, bool are_local)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (memory_is_local(section->load_address) == are_local)
            mark(watch, mpe, section->load_address, section->size);
}

static void mark_bios(const scratch_watch *watch)
{
    const aries_machine *machine = watch->machine;
    const image_symbol *own_local = image_symbol_named(&inspect_host(machine)->firmware, "LOCAL_COMMAND");
    mark_sections(watch, &inspect_host(machine)->firmware, BIOS_MPE, false);
    mark(watch, BIOS_MPE, PROGRAM_RAM_END, SYSTEM_RAM_BASE + SYSTEM_RAM_BYTES - PROGRAM_RAM_END);
    if (own_local)
        mark(watch, BIOS_MPE, own_local->value,
             MPE_DTRAM + inspect_chip(machine)->cores[BIOS_MPE].ram_bytes - own_local->value);
    if (inspect_bios(machine)->has_mini_bios)
        mark_sections(watch, bios_mini_image(inspect_host(machine), inspect_bios(machine)->mini_bios_mpe),
                      inspect_bios(machine)->mini_bios_mpe, true);
}

void scratch_watch_begin(scratch_watch *watch, aries_machine *machine, uint8_t *marks)
{
    *watch = (scratch_watch){.observer = {.context = watch, .run_cores = run_cores}, .machine = machine};
    watch->marks = marks;
    inspect_watch(machine, &watch->observer);
}

void scratch_watch_end(scratch_watch *watch)
{
    inspect_watch(watch->machine, NULL);
    if (inspect_chip(watch->machine)->has_traps)
        mark_bios(watch);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        if (watch->cores[mpe].has_missed)
            mark(watch, mpe, MPE_DTRAM, cache_bytes(&inspect_chip(watch->machine)->cores[mpe]));
}
