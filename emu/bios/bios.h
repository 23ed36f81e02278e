/* The host's half of the BIOS: starting it, and serving its traps. The other half is in firmware/bios. */
#ifndef EMU_BIOS_BIOS_H
#define EMU_BIOS_BIOS_H

#include "emu/bios/file_service.h"
#include "emu/bios/flash.h"
#include "emu/bios/media.h"
#include "emu/bios/video_service.h"
#include "emu/chip/chip.h"
#include "isa/object/image.h"

enum { BIOS_MPE = 3, BIOS_HEAP_BLOCKS = 1024, BIOS_ADDED_AREAS = 8, BIOS_TICK_MICROSECONDS = 5000 };

enum { BIOS_C_STACK = 31 }; /* the register */

typedef struct {
    uint32_t address, size;
} bios_block;

/* The calendar runs once a program has set it, since a run may not depend on the host's. */
typedef struct {
    bool is_set;
    uint64_t set_at;  /* a bus cycle */
    uint64_t seconds; /* from 1970 to then */
    uint32_t is_dst, timezone;
} bios_calendar;

/* Plain data, and part of the guest's state. */
typedef struct {
    bool exited;
    bool is_chained; /* by _LoadGame, so that the first program's symbols no longer hold */
    bool has_mini_bios;
    uint8_t mini_bios_mpe;
    bool allocated[ARIES_CORES]; /* to the program */
    uint32_t exit_code;
    uint32_t alarm;                /* the word that _MPEWait polls, or 0 */
    bool pad_detected[ARIES_PADS]; /* the program was last told that it is plugged in */
    uint32_t block_count;
    bios_block blocks[BIOS_HEAP_BLOCKS]; /* in order of address */
    uint32_t area_count;
    bios_block areas[BIOS_ADDED_AREAS]; /* of system RAM, from _MemAdd */
    bool film_is_coming;                /* the program has asked for one, and has yet to see it start */
    uint32_t film_asked_in;             /* which field */
    bios_video video;
    bios_files files;
    bios_media media;

    /* From here on, what outlasts a program. */
    bios_calendar calendar;
    bios_settings settings; /* the current ones */
    bios_flash flash;
} bios_state;

/* Where the firmware has what the host needs. */
typedef struct {
    uint32_t level_1, level_2;
    uint32_t field_count, field_wanted, mini_bios_mpe, comm_handlers, vectors, controllers, media_busy;
} bios_layout;

static inline bool bios_has_mini_bios(const bios_state *bios, unsigned mpe)
{
    return bios->has_mini_bios && mpe == bios->mini_bios_mpe;
}

void bios_power_on(bios_state *bios);

/* Forgets the program, for another to follow it. */
void bios_restart(bios_state *bios);

/* Reads the built-in BIOS into the context's `firmware` and `small_mini_bios`, unless that has been done. */
bool bios_find_firmware(bios_context *context, aries_error *error);

/* Leaves the machine as a program finds it (BIOS manual, pp. 2-3), but for MPE 3's pc and mpeGo. */
bool bios_boot(bios_context *context, aries_error *error);

/* 4 KB with 32-byte lines, or in Aries 3 mode 8 KB with 64-byte lines. */
uint32_t bios_icache_control(const chip_timing *timing, bool aries_3_mode);

/* 4 KB of instruction cache and 3 KB of data cache, with 32-byte lines. */
void bios_set_up_caches(mpe_core *core, const chip_timing *timing);

/* Whether the MPE has room for a program below the mini-BIOS, which takes 4 KB of each RAM with the audio library. */
static inline bool bios_leaves_room(const mpe_core *core)
{
    return core->ram_bytes >= 8192;
}

/* The image whose sections in local RAM are the mini-BIOS for that MPE. */
const program_image *bios_mini_image(const bios_context *context, unsigned mpe);

void bios_start_mini_bios(bios_context *context, unsigned mpe);
void bios_stop_mini_bios(bios_context *context);

/* Runs the service that `core` has trapped for, and stalls the core for its cost. */
void bios_serve(bios_context *context, mpe_core *core);

/* An MPE has stopped, so _MPEWait should look again. */
void bios_ring_alarm(bios_context *context);

/* The program has dealt with the fault that halted `core`, so it becomes a notice. */
void bios_forgive_fault(bios_context *context, mpe_core *core);

#endif
