/* All the blocks that have been made, kept by their content, so that the cores and an overlay's visits share them. */
#ifndef EMU_FAST_ENGINE_CATALOGUE_H
#define EMU_FAST_ENGINE_CATALOGUE_H

#include "emu/fast/backend/backend.h"
#include "emu/fast/backend/interpret.h"
#include "emu/fast/runtime/residents.h"
#include "emu/fast/translate/translate.h"
#include "emu/mpe/pipeline.h"

enum { CATALOGUE_BUCKETS = 1 << 14 };

typedef struct {
    fast_interpreter *interpreter;
    fast_native *native; /* NULL while blocks are interpreted */
    bool has_lost_code;  /* the host has taken back its leave to run generated code */
    bool needs_clearing;
    unsigned cold_visits;
    uint64_t made;
    uint8_t visits[TRANSLATE_SITES];
    fast_block *buckets[CATALOGUE_BUCKETS];
    translate_context context;
    fast_arena arena;
} block_catalogue;

void catalogue_clear(block_catalogue *catalogue);

/* Whether the next translation might find no room, in the packet store either. */
bool catalogue_is_full(const block_catalogue *catalogue);

/* Finds or makes the block for a core's pipeline, and installs it there. NULL if there is none. */
const fast_block *catalogue_find(block_catalogue *catalogue, resident_blocks *residents, const block_pipeline *start,
                                 bool may_translate);

/* The block rests on something that has turned out to be untrue. A core that has it installed may find that again. */
void catalogue_withdraw(block_catalogue *catalogue, resident_blocks *residents, fast_block *block);

#endif
