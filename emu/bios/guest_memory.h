/* Memory as one core sees it, dirty cache lines included, at no cost in time. Each returns the bytes that it moved. */
#ifndef EMU_BIOS_GUEST_MEMORY_H
#define EMU_BIOS_GUEST_MEMORY_H

#include "emu/chip/chip.h"

size_t guest_read(const aries_chip *chip, unsigned mpe, uint32_t address, uint8_t *bytes, size_t size);

/* Writes the memory, and the core's cache line too if it has one. */
size_t guest_write(aries_chip *chip, unsigned mpe, uint32_t address, const uint8_t *bytes, size_t size);

#endif
