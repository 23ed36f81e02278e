/* Reading a DMA command, and moving linear data (Architecture manual, pp. 148-155 and 165). */
#include "dma/transfer.h"

#include "dma/bytes.h"
#include "dma/pixel_layout.h"

#include <string.h>

#define PLAST 0x80000000U

enum {
    TYPE_BITS = 3 << 14,
    OTHER_BUS_FLAGS = DMA_REMOTE | 255 << 16 | DMA_READ,
    SPARSE_BITS = 7,
    WORD_UNITS = 1,
    SINGLE_WORDS = 1,
};

static bool transfer_fail(dma_transfer *transfer, const dma_port *port, dma_error error, uint32_t value)
{
    port->hooks->failed(port->chip, transfer->bus, transfer->mpe, error, value);
    transfer->finished = transfer->failed = true;
    transfer->chain_open = false;
    return false;
}

bool transfer_read(dma_transfer *transfer, const dma_port *port, uint32_t address, uint8_t *bytes, unsigned words)
{
    const uint8_t *ram = port->hooks->claim(port->chip, transfer->bus, address, words, false, DMA_ONE_BEAT);
    if (ram)
        memcpy(bytes, ram, 4 * (size_t)words);
    return ram || port->hooks->read(port->chip, transfer->bus, address, bytes, words) ||
           transfer_fail(transfer, port, DMA_BAD_ADDRESS, address);
}

bool transfer_write(dma_transfer *transfer, const dma_port *port, uint32_t address, const uint8_t *bytes,
                    unsigned words)
{
    uint8_t *ram = port->hooks->claim(port->chip, transfer->bus, address, words, true, DMA_ONE_BEAT);
    if (ram)
        memcpy(ram, bytes, 4 * (size_t)words);
    return ram || port->hooks->write(port->chip, transfer->bus, address, bytes, words) ||
           transfer_fail(transfer, port, DMA_BAD_ADDRESS, address);
}

/* Up to three at once. `known` has the words from there on, or is NULL. */
static inline bool read_command(dma_transfer *transfer, const dma_port *port, const uint8_t *known, uint32_t *values,
                                unsigned count)
{
    uint8_t copy[4 * TRANSFER_LINEAR_WORDS];
    uint32_t address = transfer->next_word;
    const uint8_t *bytes =
        known ? known : port->hooks->claim(port->chip, transfer->bus, address, count, false, DMA_ONE_BEAT);
    if (!bytes && !port->hooks->read(port->chip, transfer->bus, address, copy, count)) {
        transfer_fail(transfer, port, DMA_BAD_POINTER, address);
        return false;
    }
    bytes = bytes ? bytes : copy;
#pragma GCC unroll 3
    for (size_t i = 0; i < count; i++)
        values[i] = bytes_get32(bytes + 4 * i);
    transfer->next_word = address + 4 * count;
    return true;
}

bool transfer_read_link(dma_transfer *transfer, const dma_port *port, uint32_t *link)
{
    uint32_t address = transfer->next_word;
    if (!read_command(transfer, port, NULL, link, 1))
        return false;
    if (*link & PLAST && !transfer->last_word)
        transfer->last_word = address + 4 * 4;
    if (address == transfer->last_word)
        transfer->chain_open = false;
    return true;
}

static bool take_internal(dma_transfer *transfer, const dma_port *port, uint32_t field)
{
    bool writing = !(transfer->flags & DMA_READ);
    if (writing && transfer->flags & DMA_DIRECT) {
        transfer->data = field;
        if (dma_is_mpe_space(transfer->base) && transfer->base - MPE_SPACE_BASE < MPE_SPACE_BYTES &&
            !(transfer->flags & DMA_REMOTE))
            transfer->base = dma_system_address(transfer->mpe, transfer->base);
        return true;
    }
    uint32_t address = field & ~(PLAST | 3);
    if (!dma_is_mpe_space(address))
        return transfer_fail(transfer, port, DMA_BAD_ADDRESS, field);
    transfer->internal = transfer->flags & DMA_REMOTE ? address : dma_system_address(transfer->mpe, address);
    uint8_t first[4];
    if (writing && transfer->flags & DMA_DUP) {
        if (!transfer_read(transfer, port, transfer->internal, first, 1))
            return false;
        transfer->data = bytes_get32(first);
    }
    return true;
}

/* PLAST in any of a chain's words says that the fourth after it is the last. A pixel's top bit is not PLAST. */
static void open_chain(dma_transfer *transfer, const uint32_t command[TRANSFER_PIXEL_WORDS], uint32_t pointer)
{
    unsigned candidates = transfer->flags & DMA_DIRECT ? TRANSFER_PIXEL_WORDS - 1 : TRANSFER_PIXEL_WORDS;
    for (unsigned i = 0; i < candidates && !transfer->last_word; i++)
        if (command[i] & PLAST)
            transfer->last_word = pointer + 4 * (i + 4);
    transfer->chain_open = !(command[0] & PLAST);
}

static void fetch_bilinear_command(dma_transfer *transfer, const dma_port *port, uint32_t command[TRANSFER_PIXEL_WORDS],
                                   uint32_t pointer)
{
    if (transfer->flags & DMA_CHAIN)
        open_chain(transfer, command, pointer);
    transfer->base &= ~PLAST;
    if (transfer->base - SDRAM_BASE >= SDRAM_BYTES) {
        transfer_fail(transfer, port, DMA_BAD_ADDRESS, command[1]);
        return;
    }
    if (!take_internal(transfer, port, command[4]))
        return;
    if (transfer_is_mpeg(transfer->flags))
        transfer_start_mpeg(transfer, command[2], command[3]);
    else
        transfer_start_pixels(transfer, port, command[2], command[3]);
}

static void fetch_linear_command(dma_transfer *transfer, const dma_port *port, uint32_t internal)
{
    if (!take_internal(transfer, port, internal))
        return;
    uint32_t sparse = transfer->flags & SPARSE_BITS;
    transfer->base &= sparse & WORD_UNITS ? ~1U : ~3U;
    transfer->left = dma_length(transfer->flags) * (sparse & WORD_UNITS && sparse != SINGLE_WORDS ? 2 : 1);
    transfer->finished = transfer->left == 0;
}

/* The shape is only for pixels, which work it out. */
static void begin(dma_transfer *transfer, dma_bus bus, unsigned mpe)
{
    memset(transfer, 0, offsetof(dma_transfer, shape));
    transfer->bus = (uint8_t)bus;
    transfer->mpe = (uint8_t)mpe;
}

__attribute__((noinline)) void transfer_fetch(dma_transfer *transfer, const dma_port *port, dma_bus bus, unsigned mpe,
                                              uint32_t pointer)
{
    begin(transfer, bus, mpe);
    transfer->next_word = pointer;
    uint32_t command[TRANSFER_PIXEL_WORDS];
    const uint8_t *known = port->hooks->claim(
        port->chip, bus, pointer, bus == DMA_MAIN ? TRANSFER_PIXEL_WORDS : TRANSFER_LINEAR_WORDS, false, DMA_ONE_BEAT);
    if (!read_command(transfer, port, known, command, TRANSFER_LINEAR_WORDS))
        return;
    transfer->flags = command[0] & (bus == DMA_OTHER ? OTHER_BUS_FLAGS : UINT32_MAX);
    transfer->base = command[1];
    if (!(transfer->flags & TYPE_BITS))
        fetch_linear_command(transfer, port, command[2]);
    else if (!transfer_is_pixel(transfer->flags) && !transfer_mpeg_is_modelled(transfer->flags))
        transfer_fail(transfer, port, DMA_BAD_COMMAND, transfer->flags); /* the MPEG decoder's */
    else if (read_command(transfer, port, known ? known + (size_t)4 * TRANSFER_LINEAR_WORDS : NULL,
                          command + TRANSFER_LINEAR_WORDS, TRANSFER_PIXEL_WORDS - TRANSFER_LINEAR_WORDS))
        fetch_bilinear_command(transfer, port, command, pointer);
}

transfer_extent transfer_measure(dma_transfer *transfer, const dma_port *port)
{
    if (transfer_is_pixel(transfer->flags))
        return transfer_measure_pixels(transfer, port);
    if (transfer_is_mpeg(transfer->flags))
        return transfer_measure_mpeg(transfer);
    uint32_t bytes = transfer->left * (transfer->flags & WORD_UNITS ? 2 : 4);
    return (transfer_extent){{.start = transfer->internal, .size = bytes},
                             {.start = transfer->base, .size = bytes << ((transfer->flags & SPARSE_BITS) >> 1)}};
}

void transfer_take_line(dma_transfer *transfer, dma_bus bus, unsigned mpe, dma_line_request *line)
{
    begin(transfer, bus, mpe);
    transfer->flags = line->flags;
    transfer->base = line->base;
    transfer->internal = dma_system_address(mpe, line->internal);
    transfer->left = dma_length(line->flags);
    line->wanted = false;
}

/* Which bytes of each word a transfer of words changes. */
static unsigned word_byte_enables(uint32_t flags)
{
    return (flags & SPARSE_BITS) == SINGLE_WORDS && !(flags & DMA_READ) ? flags >> 3 & 3 : 3;
}

/* Moves one word between the beat's buffer and the word that holds it at the base address. */
static bool move_word(dma_transfer *transfer, const dma_port *port, uint8_t word[2])
{
    uint8_t whole[4];
    uint8_t *half = whole + (transfer->base & 2);
    if (!transfer_read(transfer, port, transfer->base & ~3U, whole, 1))
        return false;
    if (transfer->flags & DMA_READ) {
        memcpy(word, half, 2);
        return true;
    }
    unsigned enables = word_byte_enables(transfer->flags);
    half[0] = enables & 2 ? word[0] : half[0];
    half[1] = enables & 1 ? word[1] : half[1];
    return transfer_write(transfer, port, transfer->base & ~3U, whole, 1);
}

static bool move_words(dma_transfer *transfer, const dma_port *port, uint8_t *bytes, unsigned words)
{
    return transfer->flags & DMA_READ ? transfer_read(transfer, port, transfer->base, bytes, words)
                                      : transfer_write(transfer, port, transfer->base, bytes, words);
}

/* The IIS field (p. 152) spreads the units out at the base address. */
static bool move_units(dma_transfer *transfer, const dma_port *port, uint8_t *buffer, unsigned units, unsigned size)
{
    uint32_t sparse = transfer->flags & SPARSE_BITS;
    unsigned at_once = sparse ? 1 : units;
    for (size_t unit = 0; unit < units; unit += at_once) {
        uint8_t *bytes = buffer + unit * size;
        if (!(size == 2 ? move_word(transfer, port, bytes) : move_words(transfer, port, bytes, at_once)))
            return false;
        transfer->base += (at_once * size) << (sparse >> 1);
    }
    return true;
}

/* SDRAM moves two words at a time, so each unit of a sparse transfer takes as long as that. */
static unsigned linear_cycles(const dma_transfer *transfer, const dma_timing *timing, unsigned units)
{
    if (transfer->bus == DMA_OTHER)
        return units * (transfer->base >= BOOT_ROM_BASE ? 4 * timing->rom_byte : OTHER_BUS_WORD_CYCLES);
    if (dma_is_mpe_space(transfer->base))
        return units;
    return transfer->flags & SPARSE_BITS ? units * SDRAM_BURST_WORDS
                                         : (units + 1) / SDRAM_BURST_WORDS * SDRAM_BURST_WORDS;
}

__attribute__((noinline)) static transfer_beat move_linear_beat(dma_transfer *transfer, const dma_port *port)
{
    uint8_t buffer[4 * DMA_BEAT_WORDS] = {0};
    unsigned size = transfer->flags & WORD_UNITS ? 2 : 4;
    unsigned units = transfer->left < sizeof buffer / size ? transfer->left : (unsigned)sizeof buffer / size;
    unsigned words = (units * size + 3) / 4;
    bool reading = transfer->flags & DMA_READ;
    unsigned cycles = linear_cycles(transfer, port->timing, units);

    if (transfer_has_fixed_source(transfer)) {
        for (size_t i = 0; i < words; i++)
            bytes_set32(buffer + 4 * i, transfer->data);
    } else if (!reading && !transfer_read(transfer, port, transfer->internal, buffer, words)) {
        return (transfer_beat){0};
    }
    if (!move_units(transfer, port, buffer, units, size) ||
        (reading && !transfer_write(transfer, port, transfer->internal, buffer, words)))
        return (transfer_beat){0};

    transfer->internal += 4 * words;
    transfer->left -= units;
    transfer->finished = transfer->left == 0;
    return (transfer_beat){cycles, words};
}

/* The rest of the transfer's bytes at its base, if they are all in the RAM that its bus serves. */
static uint8_t *find_external_ram(const dma_transfer *transfer, const dma_port *port)
{
    bool is_main = transfer->bus == DMA_MAIN;
    uint32_t offset = transfer->base - (is_main ? SDRAM_BASE : SYSTEM_RAM_BASE);
    _Static_assert((int)SDRAM_BYTES == SYSTEM_RAM_BYTES, "one test serves both");
    return offset <= SDRAM_BYTES - 4 * transfer->left ? (is_main ? port->sdram : port->system_ram) + offset : NULL;
}

/* Between an MPE and external RAM, whole runs of beats are one copy. */
static transfer_beat move_linear(dma_transfer *transfer, const dma_port *port, uint64_t span)
{
    uint8_t *external = find_external_ram(transfer, port);
    bool is_copy = external && !(transfer->flags & SPARSE_BITS) && !transfer_has_fixed_source(transfer);
    unsigned words = is_copy ? transfer_copy(transfer, port, external, transfer->left, span) : 0;
    if (!words)
        return move_linear_beat(transfer, port);
    transfer->base += 4 * words;
    transfer->left -= words;
    transfer->finished = transfer->left == 0;
    return (transfer_beat){linear_cycles(transfer, port->timing, words), words};
}

unsigned transfer_open(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows)
{
    if (transfer->finished || dma_is_mpe_space(transfer->base))
        return 0;
    unsigned cycles = sdram_turn(rows, timing, !(transfer->flags & DMA_READ));
    if (transfer_is_pixel(transfer->flags))
        return cycles + transfer_open_pixels(transfer, timing, rows);
    if (transfer_is_mpeg(transfer->flags))
        return cycles;
    uint32_t sparse = transfer->flags & SPARSE_BITS;
    uint32_t last = (transfer->left - 1) * (sparse & WORD_UNITS ? 2 : 4) << (sparse >> 1);
    return cycles + sdram_open_range(rows, timing, transfer->base, last + 1);
}

bool transfer_foresee(const dma_transfer *transfer, const dma_timing *timing, transfer_rest *rest)
{
    if (transfer->chain_open || transfer->finished)
        return false;
    if (transfer_is_pixel(transfer->flags))
        *rest = transfer_foresee_pixels(transfer);
    else if (transfer->flags & (TYPE_BITS | SPARSE_BITS))
        return false;
    else
        *rest = (transfer_rest){linear_cycles(transfer, timing, transfer->left), transfer->internal, 4 * transfer->left,
                                4 * transfer->left};
    rest->size = transfer_has_fixed_source(transfer) ? 0 : rest->size;
    return true;
}

void transfer_prefetch(const dma_transfer *transfer, uint8_t *sdram)
{
    enum { HOST_LINE = 64, LINES = 3 };
    uint32_t offset =
        transfer_is_pixel(transfer->flags) ? transfer_next_pixels(transfer, sdram).offset : transfer->base;
    for (uint32_t line = 0; line < LINES; line++)
        __builtin_prefetch(sdram + (offset + line * HOST_LINE) % SDRAM_BYTES);
}

transfer_beat transfer_move(dma_transfer *transfer, const dma_port *port, sdram_rows *rows, uint64_t span)
{
    if (transfer_is_pixel(transfer->flags))
        return transfer_move_pixels(transfer, port, rows, span);
    return transfer_is_mpeg(transfer->flags) ? transfer_move_mpeg(transfer, port, rows)
                                             : move_linear(transfer, port, span);
}
