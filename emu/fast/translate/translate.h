/* Turns the code in a core's pipeline, and after it, into a block. */
#ifndef EMU_FAST_TRANSLATE_TRANSLATE_H
#define EMU_FAST_TRANSLATE_TRANSLATE_H

#include "emu/fast/runtime/lines.h"

enum { TRANSLATE_SITES = 1 << 16, TRANSLATE_PAGES = 1 << 16, TRANSLATE_PAGE_BYTES = 256 };

/* What the loads or stores of a packet have been seen to reach. */
typedef enum {
    SITE_DATA_RAM,
    SITE_STRAYS,        /* beyond data RAM */
    SITE_BUS_REGISTERS, /* stores only */
    SITE_ANYTHING,      /* both those registers and memory */
} site_kind;

typedef struct {
    aries_chip *chip;
    packet_store *packets;
    fast_arena *arena;
    packet_filter marks;
    line_registry lines;
    uint8_t sites[TRANSLATE_SITES]; /* a site_kind, by address */
    bool is_logged;                 /* blocks write a run_log */
    bool has_code[TRANSLATE_PAGES]; /* wherever such blocks were made from, at least */
    ir_builder ir;
    ir_orderer orderer;
} translate_context;

static inline uint32_t translate_site(uint32_t pc)
{
    return pc / 2 % TRANSLATE_SITES;
}

/* SDRAM and system RAM each have half of the pages. */
static inline uint32_t translate_page(uint32_t address)
{
    return address / TRANSLATE_PAGE_BYTES % (TRANSLATE_PAGES / 2) * 2 + (address >> 31);
}

/* The most packets that one translation adds to the store. */
enum { TRANSLATE_MOST_PACKETS = 1024 };

/*
 * The block is in the arena, and its program lasts until the next call. NULL if the first two packets are not where
 * blocks can be made from.
 */
fast_block *translate_block(translate_context *context, mpe_core *core, const block_pipeline *start);

#endif
