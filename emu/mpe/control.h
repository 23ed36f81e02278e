/* An MPE's control registers (Architecture manual, pp. 40-59), by the core's own addresses for them. */
#ifndef EMU_MPE_CONTROL_H
#define EMU_MPE_CONTROL_H

#include "emu/chip/chip.h"

enum {
    CONTROL_MPECTL = 0x20500000,
    CONTROL_EXCEPSRC = 0x20500010,
    CONTROL_EXCEPCLR = 0x20500020,
    CONTROL_EXCEPHALTEN = 0x20500030,
    CONTROL_CC = 0x20500040,
    CONTROL_PCFETCH = 0x20500050,
    CONTROL_PCROUTE = 0x20500060,
    CONTROL_PCEXEC = 0x20500070,
    CONTROL_INTVEC1 = 0x205000b0,
    CONTROL_INTVEC2 = 0x205000c0,
    CONTROL_INTSRC = 0x205000d0,
    CONTROL_INTCLR = 0x205000e0,
    CONTROL_INTCTL = 0x205000f0,
    CONTROL_INTEN1 = 0x20500100,
    CONTROL_INTEN1SET = 0x20500110,
    CONTROL_INTEN1CLR = 0x20500120,
    CONTROL_INTEN2SEL = 0x20500130,
    CONTROL_DABREAK = 0x205002f0,
    CONTROL_R0 = 0x20500300,
    CONTROL_ODMACTL = 0x20500500,
    CONTROL_ODMACPTR = 0x20500510,
    CONTROL_MDMACTL = 0x20500600,
    CONTROL_MDMACPTR = 0x20500610,
    CONTROL_COMMINFO = 0x205007e0,
    CONTROL_COMMCTL = 0x205007f0,
    CONTROL_COMMXMIT = 0x20500800,
    CONTROL_COMMRECV = 0x20500810,
    CONTROL_CONFIGA = 0x20500ff0,
    CONTROL_CONFIGB = 0x20500ff4,
    CONTROL_DCACHECTL = 0x20500ff8,
    CONTROL_ICACHECTL = 0x20500ffc,
    /* Not on the chip. Our BIOS says here which host service it wants. */
    CONTROL_TRAP = 0x20501ff0,
};

/* A control register that instructions also name or imply, and the bits that it keeps. */
typedef struct {
    uint32_t reg, bits;
} control_file_register;

/* `bits` is 0 for any other address. */
control_file_register control_file_register_at(uint32_t address);

enum { CONTROL_IMASKS = IMASK_HW1 | IMASK_SW1 | IMASK_HW2 | IMASK_SW2 };

/* Whether a store there makes a loop a working one. Masking interrupts and repeating a refused send do not. */
bool control_store_is_work(const aries_chip *chip, const mpe_core *core, uint32_t address);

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
