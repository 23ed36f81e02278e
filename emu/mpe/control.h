/* An MPE's control registers (Architecture manual, pp. 40-59), by the core's own addresses for them. */
#ifndef EMU_MPE_CONTROL_H
#define EMU_MPE_CONTROL_H

#include "emu/chip/chip.h"

/* Not on the chip. Our BIOS says here which host service it wants. */
enum { CONTROL_TRAP = ISA_CONTROL_BASE + 0x1ff0 };

/* A control register that instructions also name or imply, and the bits that it keeps. */
typedef struct {
    uint32_t reg, bits;
} control_file_register;

/* `bits` is 0 for any other address. */
control_file_register control_file_register_at(uint32_t address);

enum { CONTROL_IMASKS = IMASK_HW1 | IMASK_SW1 | IMASK_HW2 | IMASK_SW2 };

/* Registers other than the Comm Bus's buffers are one word, at the start of their vector. */
static inline uint32_t control_access_bytes(uint32_t address, uint32_t size)
{
    bool is_buffer = address - CONTROL_COMMXMIT < 32;
    return is_buffer && size > 4 ? size : 4;
}

/* Whether a store to that word goes to one of the three buses. */
static inline bool control_is_of_bus(uint32_t address)
{
    return address == CONTROL_MDMACPTR || address == CONTROL_MDMACTL || address == CONTROL_ODMACPTR ||
           address == CONTROL_ODMACTL || address == CONTROL_COMMINFO || address == CONTROL_COMMCTL ||
           address - CONTROL_COMMXMIT < 16;
}

/* Such a store, by the packet at `pc`. */
void control_store_to_bus(aries_chip *chip, mpe_core *core, uint32_t pc, uint32_t address, const uint8_t *bytes,
                          uint32_t size);

/* As DMA reads it. */
uint32_t control_read(aries_chip *chip, mpe_core *core, uint32_t address);

/* The same, without freeing a buffer or giving a notice. */
uint32_t control_peek(aries_chip *chip, mpe_core *core, uint32_t address);

/* As a load reads it. */
uint32_t control_load(aries_chip *chip, mpe_core *core, uint32_t address);

/* A store. What other units may read in the same cycle goes through `writes`. */
void control_write(aries_chip *chip, mpe_core *core, mpe_writes *writes, uint32_t address, uint32_t value);

void control_write_intctl(mpe_core *core, uint32_t value);

/* A write from outside the core. */
void control_write_now(aries_chip *chip, mpe_core *core, uint32_t address, uint32_t value);

#endif
