/* Iterations the code at a core's execute stage into a block. */
#ifndef EMU_FAST_TRANSLATE_TRANSLATE_H
#define EMU_FAST_TRANSLATE_TRANSLATE_H

#include "emu/fast/runtime/lines.h"

enum { TRANSLATE_SITES = 1 << 16 };

typedef struct {
    aries_chip *chip;
    packet_store *packets;
    fast_arena *arena;
    line_registry lines;
    bool strays[TRANSLATE_SITES]; /* by address: packets that have reached beyond data RAM */
    ir_builder ir;
    ir_orderer orderer;
} translate_context;

static inline uint32_t translate_site(uint32_t pc)
{
    return pc / 2 % TRANSLATE_SITES;
}

/* The most packets that one translation adds to the store. */
enum { TRANSLATE_MOST_PACKETS = 1024 };

/*
 * The block is in the arena, and its program lasts until the next call. NULL if the first two packets are not where
 * blocks can be made from.
 */
fast_block *translate_block(translate_context *context, mpe_core *core);

#endif
