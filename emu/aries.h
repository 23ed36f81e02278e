/*
 * libaries: a cycle-accurate NUON. Several machines can run in one process. Those that run the same program share it
 * and its disc, so they may not be used from different threads at once.
 *
 * Structures that the library returns by pointer may gain fields at their end, and enumerations may gain values.
 * Options are set through functions, so that new ones break no caller.
 */
#ifndef ARIES_H
#define ARIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARIES_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

/* The library is built with every other symbol hidden. */
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

enum {
    ARIES_CORES = 4,
    ARIES_PADS = 8,
    ARIES_BUS_HZ = 54000000,
};

#ifndef ARIES_ERROR_DEFINED
#define ARIES_ERROR_DEFINED
typedef struct {
    char message[1024];
} aries_error;
#endif

/* Programs */

typedef struct aries_program aries_program;

/* Reads a program, recognised by its contents. `name` is for messages. Returns NULL on failure. */
aries_program *aries_program_parse(const char *name, const uint8_t *bytes, size_t size, aries_error *error);

/* Reads a file, "-" for standard input, or "builtin:NAME". Returns NULL on failure. */
aries_program *aries_program_open(const char *path, aries_error *error);

void aries_program_free(aries_program *program);

/* What the assembler warned of, in whole lines. Empty unless the program was source. */
const char *aries_program_warnings(const aries_program *program);

/* The host's folder that stands for the disc's NUON folder. NULL if there is none, as for an image or a built-in. */
const char *aries_program_folder(const aries_program *program);

/* A hash of what the program loads, by which its saved states know it. Its name and its symbols do not count. */
uint64_t aries_program_identity(const aries_program *program);

/* Finds a symbol's value. */
bool aries_program_symbol(const aries_program *program, const char *name, uint32_t *value);

/* Machines */

typedef struct aries_machine aries_machine;

/* Returns NULL if there is no memory. */
aries_machine *aries_create(void);
void aries_destroy(aries_machine *machine);

enum { ARIES_FILES_TARGET = -1 };

/* Before aries_load: no BIOS, and one MPE started at the entry point; `mpe` may be ARIES_FILES_TARGET. */
bool aries_set_bare(aries_machine *machine, int mpe, aries_error *error);

typedef enum { ARIES_CHIP_2 = 2, ARIES_CHIP_3 = 3 } aries_chip_model;

/* These too take effect at aries_load. The defaults are Aries 2, 54 MHz and NTSC; 108 MHz implies Aries 3. */
void aries_set_chip(aries_machine *machine, aries_chip_model model);
bool aries_set_mhz(aries_machine *machine, int mhz, aries_error *error);
void aries_set_pal(aries_machine *machine, bool pal);

/* Timing that no document gives. `fast` and `slow` are ends of the range, or `usual` if neither end is the quicker. */
typedef struct {
    const char *name, *reason;
    uint32_t low, usual, high;
    uint32_t fast, slow;
} aries_timing_parameter;

/* Returns NULL past the last. */
const aries_timing_parameter *aries_timing_parameter_at(size_t index);

/* Before aries_load. Refuses an unknown name, or a value out of range. */
bool aries_set_timing(aries_machine *machine, const char *name, uint32_t value, aries_error *error);

/* The value that the loaded machine has for aries_timing_parameter_at(index). */
uint32_t aries_get_timing(const aries_machine *machine, size_t index);

/* All give the same results. The engine may be changed between runs. */
typedef enum {
    ARIES_ENGINE_FAST,      /* the default */
    ARIES_ENGINE_STEP,      /* the reference, which steps every unit a cycle at a time */
    ARIES_ENGINE_INTERPRET, /* the fast engine, as it is on hosts that it has no code generator for */
} aries_engine;

void aries_set_engine(aries_machine *machine, aries_engine engine);

/*
 * The folder that stands for the disc's NUON folder. With NULL, the default, the guest sees the image or archive that
 * its program came from, and otherwise no file. The rest of a disc, and a NUON.CD's own files, can be read either way.
 */
bool aries_set_root(aries_machine *machine, const char *folder, bool writable, aries_error *error);

typedef enum {
    ARIES_GUEST_OUTPUT, /* the guest's standard output, and kprintf */
    ARIES_GUEST_ERROR,  /* the guest's standard error */
    ARIES_NOTICE,       /* one line, without its newline, on something that the guest did and Aries does not model */
} aries_stream;

typedef void aries_writer(void *context, aries_stream stream, const char *bytes, size_t size);

void aries_set_writer(aries_machine *machine, aries_writer *writer, void *context);

/* Takes `frames` pairs of left and right samples, `rate` to a second. Silence comes too, to keep the guest's time. */
typedef void aries_listener(void *context, const int16_t *samples, size_t frames, uint32_t rate);

/* The listener, which may be NULL, has had all the sound so far whenever a run returns. The rate may change. */
void aries_set_listener(aries_machine *machine, aries_listener *listener, void *context);

/* Resets the machine and loads `program`, which has to outlive it. */
bool aries_load(aries_machine *machine, const aries_program *program, aries_error *error);

/* Input */

typedef enum {
    ARIES_BUTTON_C_RIGHT = 1 << 0,
    ARIES_BUTTON_C_UP = 1 << 1,
    ARIES_BUTTON_C_LEFT = 1 << 2,
    ARIES_BUTTON_B = 1 << 3,
    ARIES_BUTTON_R = 1 << 4,
    ARIES_BUTTON_L = 1 << 5,
    ARIES_BUTTON_RIGHT = 1 << 8,
    ARIES_BUTTON_UP = 1 << 9,
    ARIES_BUTTON_LEFT = 1 << 10,
    ARIES_BUTTON_DOWN = 1 << 11,
    ARIES_BUTTON_NUON = 1 << 12,
    ARIES_BUTTON_START = 1 << 13,
    ARIES_BUTTON_A = 1 << 14,
    ARIES_BUTTON_C_DOWN = 1 << 15,
} aries_button;

/*
 * Sets the state of pad 1 to ARIES_PADS, and plugs it in. Pad 1 starts plugged in. Other numbers are ignored.
 * The number is the BIOS's slot: 1 to 4 are on the console's first port, and 5 to 8 on its second.
 */
void aries_set_pad(aries_machine *machine, int pad, unsigned buttons, int8_t x, int8_t y);

/* Pulls a pad out, until aries_set_pad plugs it in again. */
void aries_unplug_pad(aries_machine *machine, int pad);

/* A saved state brings this with it. */
bool aries_is_pad_plugged(const aries_machine *machine, int pad);

/* The pad of player 1 to ARIES_PADS, who take the two ports in turn: 1, 5, 2, 6 and so on. 0 for other numbers. */
int aries_pad_of_player(int player);

/* The remote control's own keys, by the numbers of their bits. */
typedef enum {
    ARIES_KEY_STOP,
    ARIES_KEY_SETUP,
    ARIES_KEY_ENTER,
    ARIES_KEY_RESUME,
    ARIES_KEY_DISPLAY,
    ARIES_KEY_MENU,
    ARIES_KEY_TOP,
    ARIES_KEY_ANGLE,
    ARIES_KEY_SUBTITLE,
    ARIES_KEY_AUDIO,
    ARIES_KEY_ZOOM,
    ARIES_KEY_VOLUME,
    ARIES_KEY_NEXT,
    ARIES_KEY_PREVIOUS,
    ARIES_KEY_FORWARD,
    ARIES_KEY_REVERSE,
    ARIES_KEY_SLOW_FORWARD,
    ARIES_KEY_SLOW_REVERSE,
    ARIES_KEY_CLEAR,
    ARIES_KEY_0, /* and the other digits after it */
    ARIES_KEY_EJECT = ARIES_KEY_0 + 10,
    ARIES_KEY_NUON,
    ARIES_KEY_POWER,
    ARIES_KEYS,
} aries_key;

/*
 * Sets what is down on the remote control, which is the BIOS's slot 0. The guest finds it there from its first press.
 * `buttons` are a pad's, and `keys` has 1U << aries_key for each key. Enter presses A too.
 */
void aries_set_remote(aries_machine *machine, unsigned buttons, uint32_t keys);

/* Running */

typedef enum {
    ARIES_STOP_FRAME,  /* a field ended; the machine can go on */
    ARIES_STOP_CYCLES, /* the cycle limit was reached; the machine can go on */
    ARIES_STOP_HALT,   /* every core has halted */
    ARIES_STOP_EXIT,   /* the guest left through the BIOS */
    ARIES_STOP_FAULT,
} aries_stop;

#define ARIES_NO_LIMIT UINT64_MAX

/* Runs to the end of the field, or until `cycle_limit` bus cycles have passed since reset. The field wins a tie. */
aries_stop aries_run_frame(aries_machine *machine, uint64_t cycle_limit);

/* Each runs for that many more, and returns ARIES_STOP_FRAME or ARIES_STOP_CYCLES, unless the guest stops first. */
aries_stop aries_run_frames(aries_machine *machine, uint64_t frames);
aries_stop aries_run_cycles(aries_machine *machine, uint64_t cycles);

/*
 * Calls a guest function by the C convention, with up to 10 arguments, while the rest of the machine runs on. The core
 * leaves what it was doing, and ends halted. Starting and halting add 3 to its cycles. `result` may be NULL.
 */
bool aries_call(aries_machine *machine, int mpe, uint32_t address, const uint32_t *arguments, size_t count,
                uint64_t most_cycles, uint32_t *result, aries_error *error);

/* After ARIES_STOP_EXIT. */
int aries_exit_code(const aries_machine *machine);

/* After ARIES_STOP_FAULT: the core, the packet with its symbol, the address and the cause. */
const char *aries_fault_message(const aries_machine *machine);

/* Results. A pointer is good until the next call with that machine. */

typedef enum {
    ARIES_STALL_BRANCH,
    ARIES_STALL_INTERRUPT,
    ARIES_STALL_ICACHE,
    ARIES_STALL_DCACHE,
    ARIES_STALL_DMA,
    ARIES_STALL_BIOS,
    ARIES_STALL_CAUSES,
} aries_stall;

typedef enum { ARIES_BUS_MAIN, ARIES_BUS_OTHER, ARIES_BUS_COMM, ARIES_BUSES } aries_bus;

typedef struct {
    uint64_t cycles; /* while not halted: packets + stalls, and also working + waiting */
    uint64_t working, waiting;
    uint64_t packets, instructions;
    uint64_t stalls[ARIES_STALL_CAUSES];
    uint64_t peak_frame_working; /* the most working cycles in one whole frame */
    uint32_t r[32];
} aries_core_report;

typedef struct {
    uint64_t busy, bytes;
} aries_bus_report;

typedef struct {
    uint64_t cycles, frames, flips;
    aries_core_report cores[ARIES_CORES];
    aries_bus_report buses[ARIES_BUSES];
    aries_chip_model chip;
    int mhz; /* at which the MPEs started */
    bool pal;
} aries_report;

/* The counters since reset. Cheap enough for every frame. */
const aries_report *aries_get_report(aries_machine *machine);

uint64_t aries_frame_hash(aries_machine *machine);
uint64_t aries_audio_hash(const aries_machine *machine);
uint64_t aries_state_hash(const aries_machine *machine);

typedef struct {
    int width, height;
    const uint8_t *rgb; /* 8 bits each, row after row */
} aries_picture;

/* The last two complete fields, woven. */
const aries_picture *aries_get_picture(aries_machine *machine);

/* Encodes that picture as a PNG, in memory that the caller frees. */
bool aries_encode_png(aries_machine *machine, uint8_t **bytes, size_t *size, aries_error *error);

typedef enum { ARIES_CHANNEL_MAIN, ARIES_CHANNEL_OVERLAY } aries_channel;

typedef struct {
    int width, height;
    const uint8_t *pixels; /* Y, Cr, Cb and alpha; an index into the CLUT is given as Y */
} aries_buffer;

/* What SDRAM now holds in the rectangle that a channel last showed. NULL if it is off, or there is no memory. */
const aries_buffer *aries_get_buffer(aries_machine *machine, aries_channel channel);

/* Memory and registers */

/* Reads guest memory as `mpe` would, dirty cache lines included, without changing anything. False if unmapped. */
bool aries_peek(const aries_machine *machine, int mpe, uint32_t address, void *bytes, size_t size);

/* Writes memory and `mpe`'s data cache alike. False, with nothing written, if any of it is unmapped. */
bool aries_poke(aries_machine *machine, int mpe, uint32_t address, const void *bytes, size_t size);

/* By the assembler's names, such as "r4", "rc0" and "mdmactl", or "pc". Setting one has the effect of a store to it. */
bool aries_get_register(aries_machine *machine, int mpe, const char *name, uint32_t *value);
bool aries_set_register(aries_machine *machine, int mpe, const char *name, uint32_t value);

/* Flash: the system settings and what games have saved, which a player keeps when it is off */

enum { ARIES_FLASH_BYTES = 132 << 10 };

/* As the bytes of a file, at most ARIES_FLASH_BYTES of them. They differ only if the guest has changed something. */
const uint8_t *aries_get_flash(aries_machine *machine, size_t *size);

/*
 * After aries_load, which leaves flash blank, or after aries_load_state, which brings the state's. A setting that this
 * changes takes effect at once. A refusal changes nothing.
 */
bool aries_set_flash(aries_machine *machine, const uint8_t *bytes, size_t size, aries_error *error);

/* Saved states */

/* The whole machine at this cycle, as the bytes of a file, which the caller frees. */
bool aries_save_state(const aries_machine *machine, uint8_t **bytes, size_t *size, aries_error *error);

/* After aries_load of the same program. The state brings its own chip and timing. A refusal changes nothing. */
bool aries_load_state(aries_machine *machine, const uint8_t *bytes, size_t size, aries_error *error);

/* The identity of the program that a state is of, from its first 128 bytes. False if it does not begin as a state. */
bool aries_state_identity(const uint8_t *bytes, size_t size, uint64_t *identity);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
