/*
 * What the parts of the generator share. It writes source text, from random packets and from actions: short fixed
 * sequences with random figures. These rules keep a program alive, whatever the timing:
 *
 * - Random packets never write the eight registers of the actions, and store only into the scratch areas.
 * - Only the halt exception halts.
 * - One core, the keeper, waits for no other. Its chores end every wait and every halt of the rest.
 *
 * The actions' registers are `temp0` to `temp3`, or `temps` together, which handlers save; `near0` and `near1`, which
 * point into the core's scratch area; `far`, which points into cached memory if the core has any; and `outer`, a count.
 */
#ifndef TESTS_FAST_GENERATOR_H
#define TESTS_FAST_GENERATOR_H

#include "emu/mpe/control.h"
#include "isa/instruction.h"
#include "tests/fast/random.h"
#include "tests/fast/random_program.h"
#include "tests/support/suite.h"

/* A core's data RAM, from its `data`. Below that lies the cache. */
enum {
    SCRATCH_BYTES = 0x400,
    DATA_CODE = 0x400, /* code runs from data RAM too */
    DATA_CODE_BYTES = 0x100,
    COMMANDS = 0x500, /* 64 bytes for each bus */
    COMMAND_BYTES = 64,
    HANDLER_COMMAND = 0x580,
    MAILBOX = 0x590, /* set by the keeper */
    TICK = 0x594,    /* set by a handler */
    ROUNDS = 0x598,
    HANDLER_CALLS = 0x59c,
    STACK_TOP = 0x800,
};

/* SDRAM and system RAM, from their starts. */
enum {
    NOISE_BYTES = 0x1000,
    WINDOW_BYTES = 0x2000, /* for cached data and linear transfers; pixels reach further */
    CACHED_TICKS = 0x1f000,
    CACHED_CODE = 0x20000,
    CACHED_ASIDE = 0x30000, /* too far from that for a short branch */
    CACHED_BYTES_A_CORE = 0x2000,
    STORED = 0x38000, /* overlays and patches */
};

/* A routine that is patched has CELLS packets of one size, so that any mixture of old and new ones is sound. */
enum { CELLS = 5, SPARE_CELLS = 4, STORED_CELLS = 12 };

enum { OVERLAY_BYTES = 512, OVERLAYS = 3 };

typedef struct {
    unsigned index; /* in its labels; a twin has the other's */
    uint32_t features;
    uint32_t data, code, code_end; /* addresses in local RAM, less the caches */
    uint32_t window, cached_code;  /* each the start of SDRAM or of system RAM */
    uint32_t icachectl;
    uint32_t level_1_sources, level_2_source;
    uint32_t cell_bytes;
    uint32_t fullness;    /* the chance of each unit in a packet, in percent */
    uint32_t calmness;    /* the weight of private work among the actions */
    unsigned plain_count; /* routines that only compute */
    unsigned busy_count;  /* routines with actions */
} core_plan;

typedef struct {
    FILE *file;
    char *text;
    size_t length;
    uint32_t bytes; /* an estimate */
} segment_text;

/* What the code that is being written may do. */
typedef enum { IN_PLAIN_ROUTINE, IN_BUSY_ROUTINE, IN_OUTER_LOOP, IN_MAIN_LOOP } code_place;

typedef struct {
    random_source random;
    uint32_t features;
    unsigned temps, pointers; /* the first registers of the actions' two vectors */
    unsigned keeper;
    uint32_t stored; /* the memory that holds overlays and patches */
    core_plan cores[ARIES_CORES];
    unsigned serial; /* of the last label */

    const core_plan *core;
    code_place place;
    segment_text *out;
    segment_text *aside; /* far from `out`, or NULL */
    isa_set late;        /* what the last packet has yet to write */
    unsigned late_units; /* and in which units */
    isa_set held;        /* what random packets must leave alone for now */
} generator;

static inline uint32_t roll(generator *gen, uint32_t least, uint32_t most)
{
    return random_between(&gen->random, least, most);
}

static inline bool chance(generator *gen, uint32_t percent)
{
    return roll(gen, 0, 99) < percent;
}

#define ONE_OF(gen, array) (array)[roll(gen, 0, COUNT(array) - 1)]

static inline bool core_has(const generator *gen, uint32_t features)
{
    return (gen->core->features & features) == features;
}

static inline bool is_keeper(const generator *gen)
{
    return gen->core == &gen->cores[gen->keeper];
}

static inline bool core_takes(const core_plan *core, mpe_interrupt source)
{
    return core->features & FEATURE_INTERRUPTS &&
           (core->level_1_sources >> source & 1 || core->level_2_source == source);
}

/* Text (random_packet.c) */

typedef struct {
    char text[96];
} phrase;

__attribute__((format(printf, 1, 2))) phrase say(const char *format, ...);

/* Writes lines of source, which ';' separates here. Unless hazards are wanted, they wait for late results. */
__attribute__((format(printf, 2, 3))) void emit(generator *gen, const char *format, ...);

phrase new_label(generator *gen, const char *kind);
void put_label(generator *gen, phrase label);

/* One that random packets may write. */
unsigned free_register(generator *gen);
const char *random_condition(generator *gen);
uint32_t random_value(generator *gen);

/* Instructions that a packet has to hold, by unit. "" keeps the unit idle. */
typedef struct {
    const char *unit[ISA_UNIT_COUNT];
    bool goes_far; /* the jump may need a 32-bit operand */
} packet_wish;

void random_packet(generator *gen, packet_wish wish);
void random_packets(generator *gen, uint32_t least, uint32_t most);

/* Packets of exactly the core's `cell_bytes`. */
void random_cells(generator *gen, unsigned count);

/* Actions */

typedef struct {
    void (*write)(generator *gen);
    uint32_t weight;
    uint32_t features; /* that the core needs */
    code_place place;  /* the least that it needs */
} action;

/* Each ends with one that has no `write`. */
extern const action private_actions[], event_actions[], bus_actions[];

/* random_flow.c */
void write_actions(generator *gen, uint32_t bytes);
void write_web(generator *gen, uint32_t packets);
void write_call(generator *gen, phrase target);
void set_pointers(generator *gen);
void set_bilinear(generator *gen, const char *pair);
void set_linear_pixels(generator *gen);

/* Loops until the bits of `mask` at `address` are all clear, or else until any is set. */
void write_poll(generator *gen, const char *kind, const char *address, uint32_t mask, bool until_clear);

/* random_events.c */
void write_handler(generator *gen, unsigned level);
void write_patched_routine(generator *gen, const char *kind);
void set_data_cache(generator *gen);

/* random_buses.c */
void wait_for_bus(generator *gen, dma_bus bus);

/* The addresses are expressions. It does not wait for the end. */
void start_linear(generator *gen, dma_bus bus, uint32_t flags, const char *base, const char *internal);
void write_chores(generator *gen);

static inline dma_bus bus_of(uint32_t external)
{
    return external >= SYSTEM_RAM_BASE ? DMA_OTHER : DMA_MAIN;
}

static inline const char *bus_prefix(dma_bus bus)
{
    return bus == DMA_MAIN ? "mdma" : "odma";
}

#endif
