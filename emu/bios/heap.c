/* The BIOS's heap (BIOS manual, pp. 61-62). System RAM belongs to the program's malloc, but for what _MemAdd gives. */
#include "emu/bios/services.h"
#include "emu/chip/memory_map.h"

enum { WANTS_SDRAM = 1, WANTS_SYSTEM_RAM = 2, VECTOR_BYTES = 16 };

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Takes the lowest gap that fits, so that a program's own sections at the top of SDRAM are the last to be met. */
static uint32_t take_from(bios_state *bios, bios_block area, uint64_t size, uint64_t alignment)
{
    uint64_t free_from = area.address;
    uint64_t end = free_from + area.size;
    for (uint32_t i = 0; i <= bios->block_count; i++) {
        bios_block *next = &bios->blocks[i];
        uint64_t address = round_up(free_from, alignment);
        if (address + size <= (i < bios->block_count && next->address < end ? next->address : end)) {
            memmove(next + 1, next, (bios->block_count++ - i) * sizeof *next);
            *next = (bios_block){(uint32_t)address, (uint32_t)size};
            return next->address;
        }
        if (i < bios->block_count && (uint64_t)next->address + next->size > free_from)
            free_from = (uint64_t)next->address + next->size;
    }
    return 0;
}

uint32_t heap_alloc(bios_call *call)
{
    bios_state *bios = call->context->bios;
    uint64_t size = round_up(call->arg[0], VECTOR_BYTES);
    uint64_t alignment = call->arg[1] ? call->arg[1] : VECTOR_BYTES;
    if (!size)
        return 0;
    if (bios->block_count == BIOS_HEAP_BLOCKS) {
        call_notice(call, "all %d blocks are in use", BIOS_HEAP_BLOCKS);
        return 0;
    }
    uint32_t address = 0;
    for (uint32_t i = 0; call->arg[2] & WANTS_SYSTEM_RAM && i < bios->area_count && !address; i++)
        address = take_from(bios, bios->areas[i], size, alignment);
    if (!address && call->arg[2] & WANTS_SDRAM)
        address = take_from(bios, (bios_block){SDRAM_BASE, SDRAM_BYTES}, size, alignment);
    return address;
}

/* All of SDRAM is in the heap already. */
uint32_t heap_add(bios_call *call)
{
    bios_state *bios = call->context->bios;
    bios_block area = {call->arg[0], call->arg[1]};
    if (!memory_external(call->context->chip, area.address, area.size))
        call_notice(call, "there is no RAM of %u bytes at $%08x", area.size, area.address);
    else if (bios->area_count == BIOS_ADDED_AREAS)
        call_notice(call, "%d areas have been added already", BIOS_ADDED_AREAS);
    else if (area.address >= SYSTEM_RAM_BASE)
        bios->areas[bios->area_count++] = area;
    return 0;
}

uint32_t heap_reset(bios_call *call)
{
    call->context->bios->block_count = call->context->bios->area_count = 0;
    return 0;
}

uint32_t heap_free(bios_call *call)
{
    bios_state *bios = call->context->bios;
    for (uint32_t i = 0; i < bios->block_count; i++) {
        bios_block *block = &bios->blocks[i];
        if (block->address == call->arg[0]) {
            memmove(block, block + 1, (--bios->block_count - i) * sizeof *block);
            return 0;
        }
    }
    if (call->arg[0])
        call_notice(call, "$%08x is no block from _MemAlloc", call->arg[0]);
    return 0;
}
