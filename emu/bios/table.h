/* The BIOS's jump table. */
#ifndef EMU_BIOS_TABLE_H
#define EMU_BIOS_TABLE_H

#include <stdbool.h>
#include <stdint.h>

enum { BIOS_TABLE = 0x80000000, BIOS_ENTRY_BYTES = 8, BIOS_ENTRIES = 151 };

/* The BIOS entry at an address, or BIOS_ENTRIES if there is none. */
static inline unsigned bios_entry_at(uint32_t address)
{
    uint32_t offset = address - BIOS_TABLE;
    bool is_entry = offset % BIOS_ENTRY_BYTES == 0 && offset / BIOS_ENTRY_BYTES < BIOS_ENTRIES;
    return is_entry ? offset / BIOS_ENTRY_BYTES : BIOS_ENTRIES;
}

/* The name of a BIOS entry, such as "_VidSync". */
const char *bios_entry_name(unsigned entry);

#endif
