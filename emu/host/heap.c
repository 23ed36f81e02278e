/* _MemAlloc and _MemFree (BIOS manual, pp. 61-62). System RAM belongs to the program's own malloc. */
#include "emu/host/services.h"

enum { WANTS_SDRAM = 1, VECTOR_BYTES = 16 };

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Takes the lowest gap that fits, so that a program's own sections at the top of SDRAM are the last to be met. */
uint32_t heap_alloc(bios_call *call)
{
    bios_state *bios = &call->machine->bios;
    uint64_t size = round_up(call->arg[0], VECTOR_BYTES);
    uint64_t alignment = call->arg[1] ? call->arg[1] : VECTOR_BYTES;
    if (!(call->arg[2] & WANTS_SDRAM) || !size)
        return 0;
    if (bios->block_count == BIOS_HEAP_BLOCKS) {
        call_notice(call, "all %d blocks are in use", BIOS_HEAP_BLOCKS);
        return 0;
    }
    uint64_t free_from = SDRAM_BASE;
    for (uint32_t i = 0; i <= bios->block_count; i++) {
        bios_block *next = &bios->blocks[i];
        uint64_t address = round_up(free_from, alignment);
        if (address + size <= (i < bios->block_count ? next->address : SDRAM_BASE + SDRAM_BYTES)) {
            memmove(next + 1, next, (bios->block_count++ - i) * sizeof *next);
            *next = (bios_block){(uint32_t)address, (uint32_t)size};
            return next->address;
        }
        free_from = (uint64_t)next->address + next->size;
    }
    return 0;
}

uint32_t heap_free(bios_call *call)
{
    bios_state *bios = &call->machine->bios;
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
