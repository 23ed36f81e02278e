/* All the RAM that holds data, as one array: SDRAM, system RAM, and each core's data RAM. */
#ifndef EMU_TOOLS_COMPARE_DATA_MEMORY_H
#define EMU_TOOLS_COMPARE_DATA_MEMORY_H

#include "emu/machine/inspect.h"

enum { DATA_MEMORY_BYTES = SDRAM_BYTES + SYSTEM_RAM_BYTES + ARIES_CORES * MPE_MOST_RAM };

/* Where a system address lies in the array; DATA_MEMORY_BYTES if those bytes are not all in one of its RAMs. */
uint32_t data_memory_offset(uint32_t address, uint32_t size);
uint32_t data_memory_address(uint32_t offset);

/* With the dirty lines of the data caches in their places. The caller frees it. NULL if there is no memory. */
uint8_t *data_memory_copy(const aries_machine *machine);

/*
 * Marks, in an array of the same form, what holds no results: stacks, caches, and the BIOS's own memory. The first two
 * are found by watching the machine run, until scratch_watch_end.
 */
typedef struct {
    chip_observer observer;
    aries_machine *machine;
    uint8_t *marks;
    struct {
        uint32_t sp, c_stack;
        bool has_missed;
    } cores[ARIES_CORES];
} scratch_watch;

void scratch_watch_begin(scratch_watch *watch, aries_machine *machine, uint8_t *marks);
void scratch_watch_end(scratch_watch *watch);

#endif
