/*
 * Runs one routine on a core of the stepper, with nothing around it. Every address has memory, whose contents follow
 * from a seed, so any value will do for a pointer. Calls return at once, and devices answer from the seed too.
 */
#ifndef EMU_TOOLS_OPTIMISE_SANDBOX_H
#define EMU_TOOLS_OPTIMISE_SANDBOX_H

#include "emu/tools/optimise/facts.h"

enum { SANDBOX_MOST_BYTES = 16000 };

typedef struct {
    uint32_t registers[PLACES];
    uint32_t (*word_at)(const void *context, uint32_t address);
    const void *context;
    uint32_t count; /* unless it is 0, a counter that is set gets a number from 1 to this */
    int most_cycles;
    bool stalls; /* after every packet, so that each result lands early */
} sandbox_input;

typedef struct {
    bool has_ended; /* and not run out of time, met a fault, or moved a pixel of a type that it cannot */
    bool breaks_promise;
    jump_kind ending;
    uint32_t target;
    uint32_t registers[PLACES];
    uint64_t stores; /* a hash of them all, in any order */
    uint64_t events; /* a hash of its calls and its uses of devices, in order */
    int cycles;
} sandbox_result;

typedef struct routine_sandbox routine_sandbox;

/* One for the old routine, which comes with its facts, and one for the new. */
routine_sandbox *sandbox_new(const source_routine *routine, const routine_facts *facts);
void sandbox_free(routine_sandbox *sandbox);

sandbox_result sandbox_run(routine_sandbox *sandbox, uint32_t entry, const sandbox_input *input);

/* After a run of each: whether the same bytes were written, with the same values. */
bool sandbox_memory_matches(const routine_sandbox *one, const routine_sandbox *other);

/* Whether `other` loaded through a pointer from where `one` neither loaded nor stored. */
bool sandbox_read_further(const routine_sandbox *one, const routine_sandbox *other);

/* The packets that the last run reached are now counted as tried. Returns how many were not yet. */
int sandbox_count_reached(routine_sandbox *sandbox);

/* The first packet with an instruction that no counted run has reached, or -1. */
int sandbox_first_untried(const routine_sandbox *sandbox);

static inline uint64_t sandbox_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9;
    return hash ^ hash >> 29;
}

#endif
