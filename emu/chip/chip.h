/* The whole chip and its memories, as plain data. It knows nothing of the host, and asks for attention instead. */
#ifndef EMU_CHIP_CHIP_H
#define EMU_CHIP_CHIP_H

#include "dma/comm_bus.h"
#include "dma/main_bus.h"
#include "dma/other_bus.h"
#include "dma/pixel_layout.h"
#include "emu/chip/audio.h"
#include "emu/chip/core.h"
#include "emu/chip/pads.h"
#include "emu/chip/rom.h"
#include "emu/chip/timers.h"
#include "emu/chip/timing.h"
#include "emu/chip/watchdog.h"
#include "video/display.h"

enum { TICKS_A_CYCLE = 2, CHIP_NOTICES = 8 };

/* Why the chip stopped before its limit. */
enum {
    ATTENTION_FIELD = 1 << 0,
    ATTENTION_VIDEO_INTERRUPT = 1 << 1,
    ATTENTION_TRAP = 1 << 2,
    ATTENTION_HALT = 1 << 3,
    ATTENTION_NOTICE = 1 << 4,
    ATTENTION_WATCHDOG = 1 << 5,
    ATTENTION_OBSERVER = 1 << 6,
};

/* Something that the guest used and that is not modelled. */
typedef enum {
    NOTICE_ROM,
    NOTICE_BOOT_ROM,
    NOTICE_ZERO,
    NOTICE_REGISTER,
    NOTICE_PIXEL_TYPE,
    NOTICE_SPLIT_PACKET,
    NOTICE_COMM_TARGET,
    NOTICE_VIDEO_REGISTER,
    NOTICE_AUDIO_REGISTER,
    NOTICE_IO_REGISTER,
    NOTICE_KINDS,
} chip_notice_kind;

typedef struct {
    uint32_t kind; /* chip_notice_kind */
    uint32_t mpe, value;
} chip_notice;

/* The last write, other than by DMA, to instruction RAM, tags or cache controls, for an engine that keeps code. */
typedef struct {
    uint32_t address, size;
} chip_written;

typedef struct {
    uint64_t now;     /* ticks of 108 MHz */
    uint64_t horizon; /* the tick up to which cores can run with nothing else happening; 0 to look again */
    uint64_t frames, flips;
    uint32_t attention;
    uint32_t notice_count;
    chip_notice notices[CHIP_NOTICES];
    uint8_t model;        /* aries_chip_model */
    bool pal;             /* the console's region, which the BIOS follows */
    bool has_traps;       /* the BIOS's register for calling the host exists */
    chip_written written; /* no part of the state */
    chip_timing timing;
    main_bus main;
    other_bus other;
    comm_bus comm;
    chip_timers timers;
    audio_output audio;
    chip_pads pads;
    chip_watchdog watchdog;
    mpe_core cores[ARIES_CORES];
    video_display video;
    uint8_t rom[ROM_BYTES];
    uint8_t sdram[SDRAM_BYTES];
    uint8_t system_ram[SYSTEM_RAM_BYTES];
} aries_chip;

static inline uint64_t chip_cycle(const aries_chip *chip)
{
    return chip->now / TICKS_A_CYCLE;
}

/* The bus cycle in which a core's request sets out. */
static inline uint64_t chip_request_cycle(const aries_chip *chip, const mpe_core *core)
{
    return chip_cycle(chip) + (core->mpectl & MPECTL_DOUBLE_SPEED ? chip->timing.clock_crossing : 0);
}

static inline void chip_note_written(aries_chip *chip, uint32_t address, uint32_t size)
{
    chip->written = (chip_written){address, size};
}

/* Called when a core may have moved an event. */
static inline void chip_reschedule(aries_chip *chip)
{
    chip->horizon = 0;
}

static inline void chip_attend(aries_chip *chip, uint32_t reason)
{
    chip->attention |= reason;
    chip_reschedule(chip);
}

void chip_notify(aries_chip *chip, chip_notice_kind kind, unsigned mpe, uint32_t value);

void chip_interrupt_core(aries_chip *chip, mpe_core *core, mpe_interrupt source);

/* Pulses an interrupt line that every MPE has. */
void chip_interrupt(aries_chip *chip, mpe_interrupt source);

/* Writes a register of the audio controller, which may interrupt. False if the register is not modelled. */
bool chip_write_audio(aries_chip *chip, uint32_t address, uint32_t value);

/* Clears mpeGo. The packet in the execute stage completes. */
void chip_halt_core(aries_chip *chip, mpe_core *core);

/* Halts the core or interrupts it, as excephalten says. `cause` is FAULT_NONE for an exception that is no error. */
void chip_raise(aries_chip *chip, mpe_core *core, uint32_t exceptions, mpe_fault_cause cause, uint32_t packet,
                uint32_t address);

/* Raises the exception for the core's `bad_access`. */
void chip_report_bad_access(aries_chip *chip, mpe_core *core);

#endif
