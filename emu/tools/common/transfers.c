/* Commands are read here a second time, without moving anything (Architecture manual, pp. 149-156). */
#include "emu/tools/common/transfers.h"

#include "emu/machine/inspect.h"

#include <xxhash.h>

#define PLAST 0x80000000U

enum { CHAIN_LAST = 1 << 30, VERTICAL = 1 << 8, SPARSE_BITS = 7, MOST_LINKS = 1024 };
enum { AT_FLAGS, AT_BASE, AT_X, AT_Y, AT_PIXELS, AT_LINEAR = 2 };

static const uint8_t *ram_at(const aries_chip *chip, uint32_t address, uint32_t size)
{
    const mpe_core *owner = memory_owner(chip, address);
    return owner ? memory_local_ram(owner, dma_system_address(0, address), size) : NULL;
}

static uint32_t command_long(const aries_chip *chip, uint32_t pointer, uint32_t index)
{
    const uint8_t *bytes = ram_at(chip, pointer + 4 * index, 4);
    return bytes ? bytes_long(bytes) : CHAIN_LAST;
}

static uint32_t length_in(uint32_t field)
{
    return field >> 16 & 0x3ff;
}

/* Returns how many pixels the links add. */
static uint32_t measure_chain(const aries_chip *chip, watched_transfer *transfer)
{
    uint32_t pointer = transfer->command.start;
    uint32_t last = MOST_LINKS;
    uint32_t pixels = 0;
    for (uint32_t index = 0; index <= last; index++) {
        uint32_t value = command_long(chip, pointer, index);
        if (value & PLAST && last == MOST_LINKS && (index != AT_PIXELS || !(transfer->flags & DMA_DIRECT)))
            last = index + 4;
        if (index < TRANSFER_PIXEL_LONGS)
            continue;
        pixels += length_in(value);
        transfer->command.size += 4;
        last = value & CHAIN_LAST ? index : last;
    }
    return pixels;
}

/* Of a chain, the far range has only the first strip. Returns the bytes in local RAM. */
static uint32_t measure_pixels(const aries_chip *chip, watched_transfer *transfer, memory_range *far)
{
    uint32_t x = command_long(chip, transfer->command.start, AT_X);
    uint32_t y = command_long(chip, transfer->command.start, AT_Y);
    pixel_format format = pixel_format_of(transfer->flags);
    transfer->command.size = 4 * TRANSFER_PIXEL_LONGS;
    uint32_t pixels = length_in(x) * length_in(y) + (transfer->flags & DMA_CHAIN ? measure_chain(chip, transfer) : 0);
    far->stride = (8 * dma_length(transfer->flags) >> format.pixel_order) * format.cell;
    far->row_size = (length_in(x) >> format.pixel_order) * format.cell;
    far->start += (y & 0x7ff) * far->stride + ((x & 0x7ff) >> format.pixel_order) * format.cell;
    far->size = length_in(y) ? (length_in(y) - 1) * far->stride + far->row_size : 0;
    return pixels >> format.pixel_order << format.size_order;
}

/* It moves half of each vector in local RAM. A row of chroma serves two of luma. */
static void measure_mpeg(const aries_chip *chip, watched_transfer *transfer, memory_range *near, memory_range *far)
{
    uint32_t pointer = transfer->command.start;
    mpeg_rectangle area =
        transfer_mpeg_rectangle(transfer->flags, command_long(chip, pointer, AT_X), command_long(chip, pointer, AT_Y));
    transfer->command.size = 4 * TRANSFER_PIXEL_LONGS;
    if (!area.columns || !area.rows)
        return;
    unsigned halving = (transfer->flags & MPEG_CHROMA) != 0;
    near->stride = DMA_BEAT_BYTES;
    near->row_size = DMA_BEAT_BYTES / 2;
    near->size = (area.columns + 7) / 8 * area.rows * near->stride - near->row_size;
    far->stride = MPEG_MACROBLOCK * dma_length(transfer->flags);
    far->row_size = area.columns;
    far->start += (area.top >> halving) * far->stride + area.left;
    far->size = (((area.top + area.rows - 1) >> halving) - (area.top >> halving)) * far->stride + far->row_size;
}

static uint64_t digest_of(const aries_chip *chip, memory_range command)
{
    const uint8_t *bytes = ram_at(chip, command.start, command.size);
    return bytes ? XXH3_64bits(bytes, command.size) : 0;
}

static void read_command(const aries_chip *chip, unsigned mpe, uint32_t pointer, watched_transfer *transfer)
{
    uint32_t flags = command_long(chip, pointer, AT_FLAGS);
    transfer->flags = flags &= transfer->bus == DMA_OTHER ? DMA_REMOTE | 255 << 16 | DMA_READ : UINT32_MAX;
    transfer->command = (memory_range){.start = pointer, .size = 4 * TRANSFER_LINEAR_LONGS};
    bool is_pixel = transfer_is_bilinear(flags);
    uint32_t internal = command_long(chip, pointer, is_pixel ? AT_PIXELS : AT_LINEAR) & ~(PLAST | 3);
    memory_range near = {.start = flags & DMA_REMOTE ? internal : dma_system_address(mpe, internal)};
    memory_range far = {.start = command_long(chip, pointer, AT_BASE) & (is_pixel ? ~(PLAST | 1) : ~1U)};
    if (transfer_is_mpeg(flags)) {
        measure_mpeg(chip, transfer, &near, &far);
    } else if (is_pixel) {
        near.size = measure_pixels(chip, transfer, &far);
    } else {
        transfer->longs = dma_length(flags);
        near.size = transfer->longs * ((flags & SPARSE_BITS) == 1 ? 2 : 4);
        far.size = near.size << ((flags & SPARSE_BITS) >> 1);
    }
    bool is_read = flags & DMA_READ;
    if (!is_read && flags & (DMA_DIRECT | DMA_DUP))
        near.size = flags & DMA_DIRECT ? 0 : 4;
    if (!is_read && flags & DMA_DIRECT && !(flags & DMA_REMOTE) && memory_is_local(far.start))
        far.start = dma_system_address(mpe, far.start);
    transfer->source = is_read ? far : near;
    transfer->target = is_read ? near : far;
    transfer->command_digest = digest_of(chip, transfer->command);
}

static const dma_channel *channel_of(const aries_chip *chip, dma_bus bus, unsigned mpe)
{
    return bus == DMA_MAIN ? &chip->main.channels[mpe] : &chip->other.channels[mpe];
}

size_t transfers_take_new(transfer_queue *queue, const core_flow *flow, dma_bus bus)
{
    const aries_chip *chip = inspect_chip(flow->map->machine);
    const dma_channel *channel = channel_of(chip, bus, flow->mpe);
    if (!channel->pending || channel->from == queue->last_asked)
        return 0;
    queue->last_asked = channel->from;
    if (!channel->active)
        queue->count = 0; /* in case another core started some, or a batch was too long to follow */
    size_t before = queue->count;
    uint32_t pointer = dma_system_address(flow->mpe, channel->pointer);
    for (bool goes_on = true; goes_on && queue->count < TRANSFERS_MOST;) {
        watched_transfer *transfer = &queue->all[queue->count++];
        *transfer = (watched_transfer){.party = flow_party_of(flow), .bus = bus, .asked = channel->from};
        read_command(chip, flow->mpe, pointer, transfer);
        goes_on = transfer->flags & DMA_BATCH;
        pointer += (transfer->command.size + 15) & ~15U;
    }
    return queue->count - before;
}

bool transfers_retire(transfer_queue *queue, watched_transfer *done)
{
    if (!queue->count)
        return false;
    *done = queue->all[0];
    memmove(queue->all, queue->all + 1, --queue->count * sizeof *done);
    return true;
}

bool transfers_is_pending(const aries_chip *chip, const watched_transfer *transfer)
{
    const dma_channel *channel = channel_of(chip, transfer->bus, transfer->party.site->key.mpe);
    return channel->pending && channel->from == transfer->asked;
}

bool transfers_command_has_changed(const aries_chip *chip, const watched_transfer *transfer)
{
    return digest_of(chip, transfer->command) != transfer->command_digest;
}

bool memory_range_overlaps(memory_range range, uint32_t start, uint32_t size)
{
    if (!range.size || !size || (start - range.start >= range.size && range.start - start >= size))
        return false;
    uint32_t in_row = range.stride && start > range.start ? (start - range.start) % range.stride : 0;
    return !range.stride || in_row < range.row_size || in_row + size > range.stride;
}
