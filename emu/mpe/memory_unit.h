/* The MEM unit's loads, stores, pushes and pops (Architecture manual, pp. 28-39). */
#ifndef EMU_MPE_MEMORY_UNIT_H
#define EMU_MPE_MEMORY_UNIT_H

#include "emu/chip/chip.h"

/* An operand of a packet from packet_store.h, where a constant has MPE_ZERO for its register. */
static inline uint32_t mpe_operand(const mpe_core *core, const isa_operand *operand)
{
    return core->r[operand->reg] + operand->value;
}

/*
 * Starts an access. A load's result lands late. If DMA or the data cache is in the way, nothing happens but that
 * the core's hold_cause is set, and the result is false.
 */
bool memory_unit_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction);

/* Completes the access that missed the data cache, on its new line. */
void memory_unit_finish_miss(mpe_core *core, uint8_t *line);

#endif
