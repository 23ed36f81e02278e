/* The buses' own decoder reads each command early, through a port that only looks at RAM. */
#include "emu/tools/common/transfers.h"

#include "emu/machine/inspect.h"

#include <xxhash.h>

typedef struct {
    const aries_chip *chip;
    dma_transfer transfer;
} preview;

static uint8_t *ram_at(const aries_chip *chip, uint32_t address, uint32_t size)
{
    const mpe_core *owner = memory_owner(chip, address);
    return owner ? memory_local_ram(owner, dma_system_address(0, address), size) : NULL;
}

static uint8_t *look_at_ram(void *context, dma_bus bus, uint32_t address, unsigned words, bool writing, dma_pace pace)
{
    (void)bus, (void)writing, (void)pace;
    return ram_at(((preview *)context)->chip, address, 4 * words);
}

/* A duplicating write may take its value from a register, which a read could change. The value is not needed here. */
static bool skip_register(void *context, dma_bus bus, uint32_t address, uint8_t *bytes, unsigned words)
{
    (void)bus;
    memset(bytes, 0, 4 * (size_t)words);
    return address == ((preview *)context)->transfer.internal;
}

/* The bus reports it when it gets to the command. */
static void ignore_error(void *context, dma_bus bus, unsigned mpe, dma_error error, uint32_t value)
{
    (void)context, (void)bus, (void)mpe, (void)error, (void)value;
}

static uint64_t digest_of(const aries_chip *chip, memory_range command)
{
    const uint8_t *bytes = ram_at(chip, command.start, command.size);
    return bytes ? XXH3_64bits(bytes, command.size) : 0;
}

static void read_command(const aries_chip *chip, unsigned mpe, uint32_t pointer, watched_transfer *transfer)
{
    static const dma_hooks hooks = {.claim = look_at_ram, .read = skip_register, .failed = ignore_error};
    preview ahead = {.chip = chip};
    dma_port port = {.chip = &ahead, .hooks = &hooks, .timing = &chip->timing.dma};
    transfer_fetch(&ahead.transfer, &port, transfer->bus, mpe, pointer);
    transfer_extent extent = transfer_measure(&ahead.transfer, &port);
    uint32_t flags = transfer->flags = ahead.transfer.flags;
    bool is_read = flags & DMA_READ;
    transfer->words = transfer_is_bilinear(flags) ? 0 : dma_length(flags);
    transfer->is_fill = !is_read && flags & DMA_DIRECT;
    transfer->fill = ahead.transfer.data;
    transfer->fill_bytes = extent.internal.size;
    if (!is_read && flags & (DMA_DIRECT | DMA_DUP))
        extent.internal.size = transfer->is_fill ? 0 : 4;
    transfer->source = is_read ? extent.base : extent.internal;
    transfer->target = is_read ? extent.internal : extent.base;
    transfer->command = (memory_range){.start = pointer, .size = ahead.transfer.next_word - pointer};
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
