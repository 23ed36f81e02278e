/* What lives at each address (Architecture manual, pp. 8 and 14). Each function returns NULL where nothing does. */
#ifndef EMU_CHIP_MEMORY_MAP_H
#define EMU_CHIP_MEMORY_MAP_H

#include "emu/chip/chip.h"

static inline bool memory_within(uint32_t address, uint32_t size, uint32_t base, uint32_t bytes)
{
    return size <= bytes && address - base <= bytes - size;
}

/* A core reaches these addresses itself, and all others through its caches. */
static inline bool memory_is_local(uint32_t address)
{
    return address - MPE_SPACE_BASE < MPE_SPACE_BYTES;
}

static inline bool memory_is_register(uint32_t local)
{
    return local - MPE_CTLREG < MPE_CTLREG_BYTES;
}

/* Aries 3 has more RAM in its place (p. 9). */
static inline bool memory_has_rom(const aries_chip *chip, const mpe_core *core)
{
    return core->index == 0 && chip->model == ARIES_CHIP_2;
}

enum { BOOT_ROM_BYTES = 16 << 20 };

static inline bool memory_is_boot_rom(uint32_t address)
{
    return address - BOOT_ROM_BASE < BOOT_ROM_BYTES;
}

/*
 * The manual only reserves the addresses below the MPEs' (p. 8), but retail games read there through the data cache,
 * and get zeros. A core that does not use its caches faults, as the troubleshooting guide says that it does.
 */
static inline bool memory_reads_as_zero(const mpe_core *core, uint32_t address)
{
    bool uses_caches = core->tag_bytes && (core->caches[DMA_DCACHE].control || !memory_is_local(core->execute.pc));
    return address < MPE_SPACE_BASE && uses_caches;
}

/* The BIOS has the first 64 KB and the last 640 KB of system RAM. */
#define PROGRAM_RAM_START 0x80010000U
#define PROGRAM_RAM_END 0x80760000U

/* Whether our BIOS has no code where a console's has some. Zeros are instructions, which a call would slide through. */
bool memory_is_empty_bios(const aries_chip *chip, uint32_t address);

/* SDRAM or system RAM. As with strchr, the result may be written only if the argument may. */
uint8_t *memory_external(const aries_chip *chip, uint32_t address, uint32_t size);

/* One of a core's RAMs, by the core's own address for it. */
uint8_t *memory_local_ram(const mpe_core *core, uint32_t address, uint32_t size);

/* The same, or the ROM. A read of the part of the ROM that is unknown is reported. */
uint8_t *memory_local_readable(aries_chip *chip, mpe_core *core, uint32_t address, uint32_t size);

/* The number of the core whose space holds a system address; ARIES_CORES or more if none does. */
static inline uint32_t memory_owner_index(uint32_t address)
{
    return (address - MPE_SPACE_BASE) / MPE_SPACE_BYTES;
}

/* That core. */
mpe_core *memory_owner(const aries_chip *chip, uint32_t address);

#endif
