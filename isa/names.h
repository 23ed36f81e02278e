/* The manual's names for an MPE's address spaces, control registers and conditions. */
#ifndef ISA_NAMES_H
#define ISA_NAMES_H

#include "isa/control_registers.h"

/* Architecture manual, p. 14 */
enum {
    ISA_DTROM_BASE = 0x20000000,
    ISA_DTRAM_BASE = 0x20100000,
    ISA_IROM_BASE = 0x20200000,
    ISA_IRAM_BASE = 0x20300000,
    ISA_SPACE_SIZE = 0x100000,
};

typedef struct {
    const char *name;
    uint16_t offset; /* from ISA_CONTROL_BASE */
    uint8_t reg;     /* the isa_register that it is, or 0 */
    uint16_t flags;  /* those that a store to it changes */
} isa_control_register;

/* Each returns NULL if there is none. Names are in lower case. */
const isa_control_register *isa_control_register_at(uint32_t address);
const isa_control_register *isa_control_register_named(const char *name);

/* For a register from ISA_RX on. */
const char *isa_register_name(isa_register reg);

const char *isa_unit_name(isa_unit unit);

const char *isa_condition_name(isa_condition condition);
bool isa_condition_named(const char *name, isa_condition *condition);

/* The flags that a condition tests. */
uint16_t isa_condition_flags(isa_condition condition);

/* A condition's five bits in an instruction. Three codes are reserved. */
uint32_t isa_condition_code(isa_condition condition);
bool isa_condition_with_code(uint32_t code, isa_condition *condition);

static inline bool isa_in_space(uint32_t address, uint32_t base)
{
    return address - base < ISA_SPACE_SIZE;
}

#endif
