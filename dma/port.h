/* What the buses have in common, and the port through which they reach the rest of the chip. Times are bus cycles. */
#ifndef DMA_PORT_H
#define DMA_PORT_H

#include <stdbool.h>
#include <stdint.h>

#define DMA_NEVER UINT64_MAX
#define SYSTEM_RAM_BASE 0x80000000U
#define BOOT_ROM_BASE 0xf0000000U

enum {
    DMA_MPES = 4,
    DMA_BEAT_WORDS = 4, /* data moves a vector at a time */
    DMA_BEAT_BYTES = 4 * DMA_BEAT_WORDS,
    MPE_SPACE_BASE = 0x20000000,
    MPE_SPACE_BYTES = 1 << 23,
    SYSTEM_RAM_BYTES = 8 << 20,
};

/* The flags of a command (Architecture manual, p. 151). The Other Bus has REMOTE, READ and the length. */
enum {
    DMA_BATCH = 1 << 30,
    DMA_CHAIN = 1 << 29,
    DMA_REMOTE = 1 << 28,
    DMA_DIRECT = 1 << 27,
    DMA_DUP = 1 << 26,
    DMA_READ = 1 << 13,
};

static inline uint32_t dma_length(uint32_t flags)
{
    return flags >> 16 & 255;
}

/* Every MPE sees itself at MPE 0's addresses. */
static inline uint32_t dma_system_address(unsigned mpe, uint32_t local)
{
    return MPE_SPACE_BASE + mpe * MPE_SPACE_BYTES + local % MPE_SPACE_BYTES;
}

static inline bool dma_is_mpe_space(uint32_t address)
{
    return address >> 28 == MPE_SPACE_BASE >> 28;
}

typedef enum { DMA_MAIN, DMA_OTHER } dma_bus;
typedef enum { DMA_ICACHE, DMA_DCACHE, DMA_CACHES } dma_cache;

typedef enum {
    DMA_BAD_ADDRESS,
    DMA_BAD_POINTER,
    DMA_POINTER_WHILE_PENDING,
    DMA_BAD_COMMAND,
} dma_error;

/* A cache's line fill or write-back, which takes its MPE's turn on the bus. */
typedef struct {
    bool wanted;
    uint32_t flags, base, internal;
    uint64_t from;
} dma_line_request;

typedef struct {
    uint64_t busy, bytes;
} dma_counters;

/* What no document gives. emu/chip/timing.c says what each is. */
typedef struct {
    uint32_t request, main_start, main_done, main_queue, main_chain_end;
    uint32_t main_row_miss, main_bank_miss, main_turnaround, refresh_period, refresh;
    uint32_t pixel_tile_order, pixel_z;
    uint32_t main_gateways, main_reset_priority;
    uint32_t video_burst, video_urgent_level, video_splits;
    uint32_t other_command, other_local, other_refresh_period, rom_byte;
    uint32_t comm_reply;
} dma_timing;

/* A bit for each cycle from now on in which a beat falls. The first is now, and they are at least 4 cycles apart. */
typedef uint64_t dma_beats;

enum { DMA_ONE_BEAT = 1, DMA_LATEST_BEAT = 63, DMA_MOST_BEATS = 16 };

#define DMA_EVERY_FOURTH (UINT64_MAX / 0xf)
#define DMA_EVERY_EIGHTH (UINT64_MAX / 0xff)

static inline dma_beats dma_beats_up_to(uint32_t cycle)
{
    return UINT64_MAX >> (DMA_LATEST_BEAT - cycle % (DMA_LATEST_BEAT + 1));
}

typedef struct {
    /*
     * Books RAM at a system address for some beats, and returns it. NULL, with nothing booked, if it is not all RAM on
     * that bus, or if there are several beats and they cannot be made ahead of time.
     */
    uint8_t *(*claim)(void *chip, dma_bus bus, uint32_t address, unsigned words, bool writing, dma_beats beats);
    /* Words that are not RAM. False where that bus has nothing. */
    bool (*read)(void *chip, dma_bus bus, uint32_t address, uint8_t *bytes, unsigned words);
    bool (*write)(void *chip, dma_bus bus, uint32_t address, const uint8_t *bytes, unsigned words);
    void (*command_taken)(void *chip, dma_bus bus, unsigned mpe);
    void (*command_done)(void *chip, dma_bus bus, unsigned mpe);
    void (*line_done)(void *chip, dma_bus bus, unsigned mpe, dma_cache cache);
    /* `value` is the address, or the flags of a bad command. */
    void (*failed)(void *chip, dma_bus bus, unsigned mpe, dma_error error, uint32_t value);

    void (*comm_sent)(void *chip, unsigned mpe);
    void (*comm_received)(void *chip, unsigned mpe);
    /* Hands a packet to a device. True if it answers, by overwriting the packet. */
    bool (*comm_device)(void *chip, unsigned mpe, unsigned id, uint32_t packet[4]);
} dma_hooks;

typedef struct {
    void *chip;
    const dma_hooks *hooks;
    const dma_timing *timing;
    uint8_t *sdram, *system_ram;
} dma_port;

static inline uint64_t dma_earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t dma_later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
