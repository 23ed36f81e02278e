/* The pads, and controller port 1 of the miscellaneous IO controller (Architecture manual, pp. 264-266). */
#ifndef EMU_CHIP_PADS_H
#define EMU_CHIP_PADS_H

#include "dma/comm_bus.h"
#include "emu/aries.h"

enum { PADS_PORTS = 2 };
enum { PADS_CTRL_CMD1 = 0x200, PADS_CTRL_SDATA1, PADS_CTRL_STAT1, PADS_CTRL_RDATA1 };

typedef struct {
    uint16_t buttons;
    int8_t x, y;
    uint16_t plugged;
} chip_pad;

typedef struct {
    uint32_t keys;
    uint16_t buttons;
    uint16_t is_present;
} chip_remote;

/* Plain data without padding. The port is not stepped: it is known by the cycles at which its buffers change. */
typedef struct {
    chip_pad pad[ARIES_PADS];
    chip_remote remote;
    uint64_t buffer_free; /* when the last word written starts to go out */
    uint64_t line_free;   /* and when it has gone */
    uint64_t answer_due;  /* for an answer that awaits polling; else DMA_NEVER */
    uint32_t answer;
    uint32_t control; /* the bits of ctrlStat1 that hold their value */
} chip_pads;

void pads_reset(chip_pads *pads);

static inline bool pads_have_register(uint32_t address)
{
    return address >= PADS_CTRL_CMD1 && address <= PADS_CTRL_RDATA1;
}

/* False if the access, or the word that it sends to the pad, is not modelled. */
bool pads_read(chip_pads *pads, uint32_t address, uint32_t *value, uint64_t now);
bool pads_write(chip_pads *pads, comm_bus *bus, uint32_t address, uint32_t value, uint64_t now);

#endif
