/* One Media Processor Element, as plain data (Architecture manual, pp. 13-59). */
#ifndef EMU_CHIP_CORE_H
#define EMU_CHIP_CORE_H

#include "dma/port.h"
#include "emu/aries.h"
#include "emu/chip/polling.h"
#include "isa/control_registers.h"
#include "isa/hazards.h"
#include "isa/primitives.h"

/* The stepper's loop takes in what every cycle needs, and calls out for the rest. */
#define EVERY_CYCLE __attribute__((always_inline)) static inline
#define SOMETIMES __attribute__((noinline)) static

/* An MPE's own view of its memory (p. 14). */
enum {
    MPE_DTROM = 0x20000000,
    MPE_DTRAM = 0x20100000,
    MPE_IRAM = 0x20300000,
    MPE_DTAGS = 0x20400000,
    MPE_ITAGS = 0x20480000,
    MPE_CTLREG = ISA_CONTROL_BASE,
    MPE_CTLREG_BYTES = 0x100000,
    MPE_MOST_RAM = 26 * 1024,
    MPE_MOST_TAG_BYTES = 1024,
};

/* Bits of excepsrc (p. 41). */
typedef enum {
    EXCEPTION_HALT = 1 << 0,
    EXCEPTION_SINGLE_STEP = 1 << 1,
    EXCEPTION_BREAKPOINT = 1 << 2,
    EXCEPTION_DATA_BREAKPOINT = 1 << 3,
    EXCEPTION_MEM_PORT = 1 << 4,
    EXCEPTION_MUL_PORT = 1 << 5,
    EXCEPTION_DATA_ADDRESS = 1 << 7,
    EXCEPTION_FETCH_ADDRESS = 1 << 8,
    EXCEPTION_MAIN_DMA = 1 << 9,
    EXCEPTION_OTHER_DMA = 1 << 10,
    EXCEPTION_ALL = (1 << 13) - 1,
} mpe_exception;

/* Bit numbers in intsrc (p. 45). */
typedef enum {
    INTERRUPT_EXCEPTION = 0,
    INTERRUPT_SOFTWARE = 1,
    INTERRUPT_COMMRECV = 4,
    INTERRUPT_COMMXMIT = 5,
    INTERRUPT_MDMADONE = 6,
    INTERRUPT_MDMAREADY = 7,
    INTERRUPT_ODMADONE = 8,
    INTERRUPT_ODMAREADY = 9,
    INTERRUPT_SYSTIMER2 = 16,
    INTERRUPT_AUDIO = 27,
    INTERRUPT_SYSTIMER0 = 29,
    INTERRUPT_SYSTIMER1 = 30,
    INTERRUPT_VIDTIMER = 31,
} mpe_interrupt;

/* Bits of intctl and mpectl, as they read. */
enum { IMASK_HW1 = 1 << 1, IMASK_SW1 = 1 << 3, IMASK_HW2 = 1 << 5, IMASK_SW2 = 1 << 7 };
enum {
    MPECTL_GO = 1 << 1,
    MPECTL_SINGLE_STEP = 1 << 3,
    MPECTL_READ_BREAK = 1 << 5,
    MPECTL_WRITE_BREAK = 1 << 7,
    MPECTL_DOUBLE_SPEED = 1 << 9,
    MPECTL_INT_TO_HOST = 1 << 11,
    MPECTL_RESET = 1 << 13,
    MPECTL_WAS_RESET = 1 << 15,
};

/* Why an exception other than halt was raised, in more detail than excepsrc has. */
typedef enum {
    FAULT_NONE,
    FAULT_LOAD,
    FAULT_STORE,
    FAULT_FETCH,
    FAULT_ILLEGAL_PACKET,
    FAULT_BREAKPOINT,
    FAULT_DATA_BREAKPOINT,
    FAULT_MEM_PORT,
    FAULT_MUL_PORT,
    FAULT_DMA_ADDRESS,
    FAULT_DMA_POINTER,
    FAULT_DMA_PENDING,
    FAULT_DMA_COMMAND,
    FAULT_DMA_TO_TAGS,
    FAULT_RAISED,
    FAULT_BIOS_ADDRESS,
    FAULT_CAUSES,
} mpe_fault_cause;

typedef struct {
    uint32_t cause; /* mpe_fault_cause */
    uint32_t packet, address;
    uint64_t cycle;
} mpe_fault;

/* A pop of cc and a vector product are the most that can land late. All units together add fewer than 40 to those. */
enum { MPE_MOST_LATE_WRITES = 18, MPE_MOST_WRITES = 58 };

/* Results that land together at the end of a cycle. */
typedef struct {
    uint32_t count;
    uint32_t ports; /* that two-cycle results take, as PORT_ bits */
    struct {
        uint32_t reg, value;
    } entries[MPE_MOST_WRITES];
} mpe_writes;

typedef enum {
    STAGE_PACKET,
    STAGE_AFTER_JUMP,
    STAGE_AFTER_INTERRUPT,
    STAGE_NO_MEMORY,
    STAGE_NO_PACKET,
} mpe_stage_kind;

/* What one stage of the pipeline holds. Running on past the last packet faults only in the execute stage. */
typedef struct {
    uint32_t pc;
    uint32_t kind; /* mpe_stage_kind */
} mpe_stage;

/* A store that waits for the data cache's line. */
typedef struct {
    uint32_t at, count; /* in local RAM; no bytes if a load missed */
    uint8_t bytes[16];
} mpe_missed_store;

/* The sources that hardware set in one bus cycle, which software cannot clear in that cycle (pp. 41 and 45). */
typedef struct {
    uint64_t cycle;
    uint32_t bits;
} mpe_fresh_sources;

typedef enum { CACHE_IDLE, CACHE_WRITING_BACK, CACHE_FILLING } mpe_cache_phase;

typedef struct {
    uint32_t control;
    uint32_t ways, way_mask, line_mask, line_bits; /* worked out from it */
    uint8_t way;                                   /* of the last hit */
    uint8_t phase;                                 /* mpe_cache_phase */
    uint32_t missing_line, missing_at;             /* the line's address, and its offset in local RAM */
    uint32_t victim;                               /* the tag that it replaces, for observers; no part of the state */
    uint64_t probed_by;                            /* the clock by which a store has searched the ways */
    _Alignas(16) uint8_t tags[MPE_MOST_TAG_BYTES];
} mpe_cache;

typedef struct {
    uint64_t instructions;
    uint64_t stalls[ARIES_STALL_CAUSES];
    uint64_t working_before_frame, peak_frame_working;
} mpe_counters;

typedef struct {
    /* What packets change without reaching outside the core. The fast engine's core_checkpoint has them too. */
    uint32_t r[ISA_ENGINE_REGISTERS];
    uint32_t intctl;
    uint32_t pcfetch;
    uint32_t last_jump; /* the packet whose delay slots these are */
    mpe_stage execute, route;
    uint8_t delay_slots; /* of a taken jump, still to execute */
    uint8_t jump_kind;   /* polling_jump */
    uint8_t hold_cause;  /* aries_stall */
    uint64_t held_until; /* a time of `clock`, while `hold_cause` stalls the core */
    uint64_t clock;      /* the core's cycles, less those lost to DMA, in which it stands wholly still */
    mpe_counters counters;
    polling_stretch recent;

    mpe_writes now, late; /* landing at the end of this cycle, and of the next */
    uint8_t execute_bytes[ISA_MAX_PACKET_BYTES], route_bytes[ISA_MAX_PACKET_BYTES]; /* see pipeline_detach */

    uint32_t mpectl, excepsrc, excephalten, dabreak;
    uint32_t intsrc, inten1, inten2sel, intvec1, intvec2;
    mpe_fresh_sources fresh_interrupts, fresh_exceptions;

    uint64_t dtram_busy_until, iram_busy_until; /* ticks, while DMA has them */
    uint32_t dma_packet[2];                     /* by dma_bus: the packet that started the last command */
    bool trapped;
    uint32_t trap;
    mpe_fault fault;
    mpe_fault bad_access;     /* to be reported... */
    uint8_t bad_access_delay; /* ...after this many packets */

    uint8_t index;
    uint32_t ram_bytes, iram_bytes, tag_bytes;
    polling_tracker polling;
    mpe_missed_store missed;
    _Alignas(64) uint8_t dtram[MPE_MOST_RAM + 64]; /* the spare bytes let a fetch read a whole vector */
    mpe_cache caches[DMA_CACHES];
    uint8_t iram[MPE_MOST_RAM + 64];
} mpe_core;

static inline bool mpe_is_running(const mpe_core *core)
{
    return core->mpectl & MPECTL_GO;
}

static inline uint32_t mpe_enabled_interrupts(const mpe_core *core)
{
    return core->intsrc & (core->inten1 | 1U << core->inten2sel);
}

/* The sources that would interrupt at a level, under the masks of `intctl` (p. 26). */
static inline uint32_t mpe_unmasked_sources(const mpe_core *core, uint32_t intctl, unsigned level)
{
    if (level == 2)
        return intctl & (IMASK_HW2 | IMASK_SW2) ? 0 : 1U << core->inten2sel;
    return intctl & (IMASK_HW2 | IMASK_HW1 | IMASK_SW1) ? 0 : core->inten1;
}

/* The level of the interrupt that is due, or 0. */
static inline unsigned mpe_interrupt_level(const mpe_core *core)
{
    if (core->intsrc & mpe_unmasked_sources(core, core->intctl, 2))
        return 2;
    return (core->intsrc & mpe_unmasked_sources(core, core->intctl, 1)) != 0;
}

static inline uint64_t mpe_cycles(const mpe_core *core)
{
    return core->clock + core->counters.stalls[ARIES_STALL_DMA];
}

/* Stalls the core for some of its own cycles. One that waits for a cache's line goes on waiting for that. */
static inline void mpe_hold(mpe_core *core, uint64_t cycles, aries_stall cause)
{
    if (core->held_until == DMA_NEVER)
        return;
    core->held_until = cycles == DMA_NEVER ? DMA_NEVER : core->clock + cycles;
    core->hold_cause = (uint8_t)cause;
}

static inline void mpe_write(mpe_writes *writes, unsigned reg, uint32_t value)
{
    writes->entries[writes->count].reg = reg;
    writes->entries[writes->count++].value = value;
}

/* Of two writes to one register, which the manual forbids, the later in the list wins. */
static inline void mpe_land(mpe_core *core, mpe_writes *writes)
{
    for (uint32_t i = 0; i < writes->count; i++)
        core->r[writes->entries[i].reg] = writes->entries[i].value;
    writes->count = writes->ports = 0;
}

#endif
