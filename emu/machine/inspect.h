/*
 * Internals that the tools and the command line may look at: they reach the rest of the emulator through this header
 * and aries.h alone. Not installed, and not kept compatible.
 */
#ifndef EMU_MACHINE_INSPECT_H
#define EMU_MACHINE_INSPECT_H

#include "dma/bytes.h"
#include "emu/chip/memory_map.h"
#include "emu/disc/disc.h"
#include "emu/machine/machine.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "video/beam.h"
#include "video/fetch.h"
#include "video/png.h"

enum { OBSERVE_BIOS_TABLE = 0x80000000, OBSERVE_BIOS_ENTRY_BYTES = 8, OBSERVE_BIOS_ENTRIES = 151 };

/* The BIOS entry at an address, or OBSERVE_BIOS_ENTRIES if there is none. */
static inline unsigned observe_bios_entry_at(uint32_t address)
{
    uint32_t offset = address - OBSERVE_BIOS_TABLE;
    bool is_entry = offset % OBSERVE_BIOS_ENTRY_BYTES == 0 && offset / OBSERVE_BIOS_ENTRY_BYTES < OBSERVE_BIOS_ENTRIES;
    return is_entry ? offset / OBSERVE_BIOS_ENTRY_BYTES : OBSERVE_BIOS_ENTRIES;
}

const program_image *observe_image(const aries_program *program);

/* The name of a BIOS entry, such as "_VidSync". */
const char *observe_bios_name(unsigned entry);

#endif
