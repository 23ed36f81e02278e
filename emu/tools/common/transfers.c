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

static uint8_t *look_at_ram(void *context, dma_bus bus, uint32_t address, unsigned words, bool writing, dma_beats beats)
{
    (void)bus, (void)writing, (void)beats;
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
    uint32_t flags = transfer->flags = ahead.transfer.flags & ~(ahead.transfer.failed ? (uint32_t)DMA_BATCH : 0);
    bool is_read = flags & DMA_READ;
    transfer->words = transfer_is_bilinear(flags) ? 0 : dma_length(flags);
    transfer->is_fill = !is_read && flags & DMA_DIRECT;
    transfer->base = ahead.transfer.base;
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

bool transfers_next_in_batch(const aries_chip *chip, watched_transfer *transfer)
{
    if (!(transfer->flags & DMA_BATCH))
        return false;
    uint32_t pointer = transfer->command.start + ((transfer->command.size + 15) & ~15U);
    transfer->serial++;
    read_command(chip, memory_owner_index(transfer->command.start), pointer, transfer);
    return true;
}

/* The active level also counts a cache's line that is on its way. */
static size_t commands_under_way(const mpe_core *core, const dma_channel *channel, dma_bus bus)
{
    size_t count = channel->active;
    for (unsigned cache = 0; cache < DMA_CACHES; cache++)
        count -= count && core->caches[cache].phase != CACHE_IDLE && !channel->lines[cache].wanted &&
                 (core->caches[cache].missing_line >= SYSTEM_RAM_BASE) == (bus == DMA_OTHER);
    return count;
}

size_t transfers_take_new(transfer_queue *queue, const core_flow *flow, dma_bus bus)
{
    const aries_chip *chip = queue->chip = inspect_chip(flow->map->machine);
    const dma_channel *channel = channel_of(chip, bus, flow->mpe);
    if (!channel->pending || channel->from == queue->last_asked)
        return 0;
    queue->last_asked = channel->from;
    if (!channel->active)
        queue->count = 0; /* in case the core was reset */
    if (!queue->count)
        queue->unseen = commands_under_way(&chip->cores[flow->mpe], channel, bus);
    size_t before = queue->count;
    watched_transfer transfer = {
        .party = flow_party_of(flow), .bus = bus, .asked = channel->from, .serial = queue->started + 1};
    read_command(chip, flow->mpe, dma_system_address(flow->mpe, channel->pointer), &transfer);
    do {
        if (queue->count < TRANSFERS_MOST)
            queue->all[queue->count++] = transfer;
    } while (transfers_next_in_batch(chip, &transfer));
    queue->started = transfer.serial;
    return queue->count - before;
}

bool transfers_retire(transfer_queue *queue, watched_transfer *done)
{
    if (queue->unseen || !queue->count) {
        queue->unseen -= queue->unseen > 0;
        return false;
    }
    *done = queue->all[0];
    bool is_full = queue->count == TRANSFERS_MOST;
    memmove(queue->all, queue->all + 1, --queue->count * sizeof *done);
    if (is_full && transfers_next_in_batch(queue->chip, &queue->all[queue->count]))
        queue->count++;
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

bool transfers_writes_line_back(const aries_chip *chip, const watched_transfer *transfer)
{
    const mpe_core *core = memory_owner(chip, transfer->source.start);
    if (!core || !core->tag_bytes || !transfer->party.site->place.is_bios)
        return false;
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    return dma_system_address(0, transfer->source.start) - MPE_DTRAM < cache->ways * (cache->way_mask + 1);
}

bool memory_range_overlaps(memory_range range, uint32_t start, uint32_t size)
{
    if (!range.size || !size || (start - range.start >= range.size && range.start - start >= size))
        return false;
    uint32_t in_row = range.stride && start > range.start ? (start - range.start) % range.stride : 0;
    return !range.stride || in_row < range.row_size || in_row + size > range.stride;
}
