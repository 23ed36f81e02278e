/* The host's half of the BIOS: starting it, and serving its traps. The other half is in firmware/bios. */
#ifndef EMU_HOST_BIOS_H
#define EMU_HOST_BIOS_H

#include "emu/chip/chip.h"
#include "emu/host/file_service.h"
#include "emu/host/video_service.h"

enum { BIOS_MPE = 3, MINI_BIOS_MPE = 0, BIOS_HEAP_BLOCKS = 1024, BIOS_TICK_MICROSECONDS = 5000 };

typedef struct {
    uint32_t address, size;
} bios_block;

/* Plain data, and part of the guest's state. */
typedef struct {
    bool exited;
    bool has_mini_bios;
    bool allocated[ARIES_CORES]; /* to the program */
    uint32_t exit_code;
    uint32_t alarm;                /* the long that _MPEWait polls, or 0 */
    bool pad_detected[ARIES_PADS]; /* the program has been told that it is plugged in */
    uint32_t block_count;
    bios_block blocks[BIOS_HEAP_BLOCKS]; /* in order of address */
    bios_video video;
    bios_files files;
} bios_state;

/* Where the firmware has what the host needs. */
typedef struct {
    uint32_t level_1, level_2, mini_start;
    uint32_t field_count, field_wanted, mini_bios_mpe, comm_handlers, vectors, controllers;
} bios_layout;

static inline bool bios_has_mini_bios(const bios_state *bios, unsigned mpe)
{
    return bios->has_mini_bios && mpe == MINI_BIOS_MPE;
}

void bios_power_on(bios_state *bios);

/* Reads the built-in BIOS into the machine's `firmware`, unless that has been done. */
bool bios_find_firmware(aries_machine *machine, aries_error *error);

/* Leaves the machine as a program finds it (BIOS manual, pp. 2-3), but for MPE 3's pc and mpeGo. */
bool bios_boot(aries_machine *machine, aries_error *error);

/* 4 KB with 32-byte lines, or in Aries 3 mode 8 KB with 64-byte lines. */
uint32_t bios_icache_control(const chip_timing *timing, bool aries_3_mode);

/* 4 KB of instruction cache and 3 KB of data cache, with 32-byte lines. */
void bios_set_up_caches(mpe_core *core, const chip_timing *timing);

void bios_start_mini_bios(aries_machine *machine);
void bios_stop_mini_bios(aries_machine *machine);

/* Runs the service that `core` has trapped for, and stalls the core for its cost. */
void bios_serve(aries_machine *machine, mpe_core *core);

/* An MPE has stopped, so _MPEWait should look again. */
void bios_ring_alarm(aries_machine *machine);

/* The program has dealt with the fault that halted `core`, so it becomes a notice. */
void bios_forgive_fault(aries_machine *machine, mpe_core *core);

#endif
