/* One Media Processor Element, as plain data (Architecture manual, pp. 13-59). */
#ifndef EMU_MPE_MPE_H
#define EMU_MPE_MPE_H

#include "dma/port.h"
#include "emu/aries.h"
#include "emu/mpe/polling.h"
#include "isa/instruction.h"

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
    MPE_CTLREG = 0x20500000,
    MPE_CTLREG_BYTES = 0x100000,
    MPE_MOST_RAM = 8192,
    MPE_MOST_TAG_BYTES = 1024,
};

/* After the architectural registers: one that reads as 0, and one that takes unwanted results. */
enum { MPE_ZERO = ISA_REGISTER_COUNT, MPE_SINK, MPE_REGISTERS };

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
    FAULT_RAISED,
    FAULT_BIOS_ADDRESS,
    FAULT_CAUSES,
} mpe_fault_cause;

typedef struct {
    uint32_t cause; /* mpe_fault_cause */
    uint32_t packet, address;
    uint64_t cycle;
} mpe_fault;

/* MEM and MUL can each leave a vector to land late, and the next packet can add 13 results to those. */
enum { MPE_MOST_LATE_WRITES = 8, MPE_MOST_WRITES = 24 };

/* Results that land together at the end of a cycle. Flags come only beside a result, which may be MPE_SINK's. */
typedef struct {
    uint32_t count;
    uint32_t units; /* a bit for each isa_unit whose write port a two-cycle result takes (p. 19) */
    uint32_t flags, changed_flags;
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

/* What one stage of the pipeline holds. A fetch that failed faults only if it reaches the execute stage. */
typedef struct {
    uint32_t pc;
    uint32_t kind; /* mpe_stage_kind */
} mpe_stage;

/* A load or store with its address worked out. */
typedef struct {
    uint8_t operation; /* isa_operation */
    uint8_t dest, rzi;
    bool low_nibble;
    uint32_t address;
    uint32_t control; /* for a pixel: xyctl, uvctl or linpixctl */
    uint32_t data[4];
} mpe_access;

typedef enum { CACHE_IDLE, CACHE_WRITING_BACK, CACHE_FILLING } mpe_cache_phase;

typedef struct {
    uint32_t control;
    uint32_t ways, way_mask, line_mask, line_bits; /* worked out from it */
    uint8_t way;                                   /* of the last hit */
    uint8_t phase;                                 /* mpe_cache_phase */
    uint32_t missing_line, missing_at;             /* the line's address, and its offset in local RAM */
    uint64_t probed_by;                            /* the cycle by which the ways have been searched */
    uint8_t tags[MPE_MOST_TAG_BYTES];
} mpe_cache;

typedef struct {
    uint64_t cycles, packets, instructions;
    uint64_t stalls[ARIES_STALL_CAUSES];
    uint64_t working_before_frame, peak_frame_working;
} mpe_counters;

typedef struct {
    uint32_t r[MPE_REGISTERS];
    uint32_t cc;
    uint32_t mpectl, excepsrc, excephalten, dabreak;
    uint32_t intsrc, intctl, inten1, inten2sel, intvec1, intvec2;

    mpe_stage execute, route;
    uint8_t execute_bytes[ISA_MAX_PACKET_BYTES], route_bytes[ISA_MAX_PACKET_BYTES]; /* see pipeline_detach */
    uint32_t pcfetch;
    uint32_t last_jump;   /* the packet of the last one taken, for the message if it led nowhere */
    uint8_t delay_slots;  /* of a taken jump, still to execute */
    uint8_t jump_kind;    /* polling_jump */
    mpe_writes now, late; /* landing at the end of this cycle, and of the next */

    uint64_t held_until; /* a cycle, while `hold_cause` stalls the core */
    uint8_t hold_cause;  /* aries_stall */
    uint64_t dtram_busy_until;
    uint32_t dma_packet[2]; /* by dma_bus: the packet that started the last command */
    bool trapped;
    uint32_t trap;
    mpe_fault fault;

    uint8_t index;
    uint32_t ram_bytes, tag_bytes;
    mpe_counters counters;
    polling_tracker polling;
    mpe_access missed; /* waits for the data cache's line */
    mpe_cache caches[DMA_CACHES];
    uint8_t dtram[MPE_MOST_RAM + ISA_MAX_PACKET_BYTES]; /* the spare bytes let a fetch read a whole vector */
    uint8_t iram[MPE_MOST_RAM + ISA_MAX_PACKET_BYTES];
} mpe_core;

/* Power-on: empty memories, and no history. */
void mpe_power_on(mpe_core *core, unsigned index);

/* The reset that mpectl can ask for, which leaves memories and counters alone. */
void mpe_reset(mpe_core *core);

/* Empties the pipeline, so that the core will start at `pc`. */
void mpe_set_pc(mpe_core *core, uint32_t pc);

static inline bool mpe_is_running(const mpe_core *core)
{
    return core->mpectl & MPECTL_GO;
}

static inline void mpe_write(mpe_writes *writes, unsigned reg, uint32_t value)
{
    writes->entries[writes->count].reg = reg;
    writes->entries[writes->count++].value = value;
}

static inline void mpe_write_with_flags(mpe_writes *writes, unsigned reg, uint32_t value, uint32_t flags,
                                        uint32_t changed)
{
    mpe_write(writes, reg, value);
    writes->flags = (writes->flags & ~changed) | (flags & changed);
    writes->changed_flags |= changed;
}

/* Of two writes to one register, which the manual forbids, the later one wins. */
static inline void mpe_land(mpe_core *core, mpe_writes *writes)
{
    for (uint32_t i = 0; i < writes->count; i++)
        core->r[writes->entries[i].reg] = writes->entries[i].value;
    core->cc = (core->cc & ~writes->changed_flags) | writes->flags;
    writes->count = writes->units = writes->flags = writes->changed_flags = 0;
}

#endif
