/* The Main Bus's first stage: the MPEs' registers, the priority rings, and taking commands into the queue. */
#include "dma/main_bus.h"

/* The slots of a ring: the MPEs, audio, and the gateway to the ring below (p. 147). */
enum { GATEWAY_SLOT = MAIN_BUS_AUDIO + 1, SLOTS };

enum {
    COMMAND_ERROR = 1 << 15,
    POINTER_ERROR = 1 << 14,
    WRITE_DONE = 1 << 11,
    READ_DONE = 1 << 10,
    COUNT_ENABLE = 1 << 9,
    COUNT_DISABLE = 1 << 8,
    MOST_DONE = 0x1d,
    DONE_OVERFLOW = 0xfe,
    DONE_UNDERFLOW = 0xff,
};

static bool has_done(uint8_t count)
{
    return count > 0 && count <= MOST_DONE;
}

static uint8_t count_up(uint8_t count)
{
    if (count > MOST_DONE)
        return count;
    return count == MOST_DONE ? DONE_OVERFLOW : (uint8_t)(count + 1);
}

static uint8_t count_down(uint8_t count)
{
    if (count > MOST_DONE)
        return count;
    return count == 0 ? DONE_UNDERFLOW : (uint8_t)(count - 1);
}

/* A chain that is still being read is both pending and active, and counts once. */
static void publish_channel(main_bus *bus, unsigned mpe)
{
    bool is_chaining = bus->chain_open && main_bus_queued(bus, bus->queued - 1U)->owner == mpe;
    bus->mdmactl[mpe] = (bus->mdmactl[mpe] & ~255U) | (uint8_t)(channel_status(&bus->channels[mpe]) - is_chaining);
}

void main_bus_publish(main_bus *bus, unsigned mpe)
{
    const main_bus_status *status = &bus->status[mpe];
    bus->mdmactl[mpe] = (uint32_t)status->writes_done << 24 | (uint32_t)status->reads_done << 16 |
                        (status->command_error ? COMMAND_ERROR : 0U) | (status->pointer_error ? POINTER_ERROR : 0U) |
                        (has_done(status->writes_done) ? WRITE_DONE : 0U) |
                        (has_done(status->reads_done) ? READ_DONE : 0U) | (status->counting ? COUNT_ENABLE : 0U);
    publish_channel(bus, mpe);
}

void main_bus_write_mdmactl(main_bus *bus, unsigned mpe, uint32_t value)
{
    main_bus_status *status = &bus->status[mpe];
    bus->channels[mpe].priority = value >> CHANNEL_PRIORITY_AT & 3;
    if (value & COMMAND_ERROR)
        status->command_error = false;
    if (value & POINTER_ERROR)
        status->pointer_error = false;
    if (value & WRITE_DONE)
        status->writes_done = count_down(status->writes_done);
    if (value & READ_DONE)
        status->reads_done = count_down(status->reads_done);
    if (value & COUNT_ENABLE && value & COUNT_DISABLE)
        *status = (main_bus_status){0};
    if (value & (COUNT_ENABLE | COUNT_DISABLE))
        status->counting = value & COUNT_ENABLE;
    main_bus_publish(bus, mpe);
}

void main_bus_write_mdmacptr(main_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now)
{
    if (!channel_submit(&bus->channels[mpe], port, DMA_MAIN, mpe, pointer, now))
        return;
    main_bus_wake_commands(bus, bus->channels[mpe].from);
    publish_channel(bus, mpe);
}

void main_bus_flag_error(main_bus *bus, unsigned mpe, dma_error error)
{
    if (error == DMA_BAD_POINTER || error == DMA_POINTER_WHILE_PENDING)
        bus->status[mpe].pointer_error = true;
    else
        bus->status[mpe].command_error = true;
    main_bus_publish(bus, mpe);
}

void main_bus_clear_errors(main_bus *bus, unsigned mpe)
{
    bus->status[mpe].command_error = bus->status[mpe].pointer_error = false;
    main_bus_publish(bus, mpe);
}

bool main_bus_error_level(const main_bus *bus, unsigned mpe)
{
    return bus->status[mpe].command_error || bus->status[mpe].pointer_error;
}

bool main_bus_done_level(const main_bus *bus, unsigned mpe)
{
    const main_bus_status *status = &bus->status[mpe];
    return status->counting && (has_done(status->reads_done) || has_done(status->writes_done));
}

void main_bus_request_line(main_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line)
{
    bus->channels[mpe].lines[cache] = line;
    main_bus_wake_commands(bus, line.from);
    publish_channel(bus, mpe);
}

void main_bus_request_audio(main_bus *bus, uint32_t words, unsigned priority, uint64_t now)
{
    bus->audio_words = words;
    bus->audio_priority = (uint8_t)priority;
    main_bus_wake_commands(bus, now);
}

/*
 * The slots that ask for the bus, a byte for each priority. An MPE left at the invalid priority 0 counts as 1.
 * `next` is when the first of the others will ask.
 */
static uint64_t find_requests(const main_bus *bus, uint64_t now, uint64_t *next)
{
    uint64_t asking = bus->audio_words ? (uint64_t)1 << MAIN_BUS_AUDIO << 8 * bus->audio_priority : 0;
    *next = DMA_NEVER;
    for (unsigned pending = channels_pending(bus->mdmactl); pending; pending &= pending - 1) {
        unsigned mpe = (unsigned)__builtin_ctz(pending);
        const dma_channel *channel = &bus->channels[mpe];
        uint64_t from = channel_next_request(channel);
        if (from <= now)
            asking |= (uint64_t)1 << mpe << 8 * (channel->priority ? channel->priority : 1);
        else
            *next = dma_earlier(*next, from);
    }
    return asking;
}

/* Goes round the rings from the highest priority down. A closed gateway is taken only when its ring is empty. */
static unsigned arbitrate(main_bus *bus, const dma_timing *timing, uint64_t asking)
{
    unsigned lowest = (unsigned)__builtin_ctzll(asking);
    if (!(asking & (asking - 1))) { /* what the rest comes to, with no rival */
        bus->turn[lowest / 8 - 1] = (uint8_t)(lowest % 8 + 1);
        return lowest % 8;
    }
    for (unsigned priority = MAIN_BUS_PRIORITIES;; priority--) {
        unsigned ring = asking >> 8 * priority & 255;
        if (!ring)
            continue;
        if (timing->main_gateways && asking & (((uint64_t)1 << 8 * priority) - 1))
            ring |= 1U << GATEWAY_SLOT;
        unsigned turn = bus->turn[priority - 1];
        unsigned slot = (turn + (unsigned)__builtin_ctz((ring | ring << SLOTS) >> turn)) % SLOTS;
        bus->turn[priority - 1] = (uint8_t)((slot + 1) % SLOTS);
        if (slot != GATEWAY_SLOT)
            return slot;
    }
}

/* A command comes in at a word a cycle. It passes write data and video, but shares a path with read data (p. 148). */
static void spend_on_command(main_bus *bus, unsigned words)
{
    bus->command_due += words;
    if (bus->phase == MAIN_BUS_DATA && main_bus_queued(bus, 0)->transfer.flags & DMA_READ) {
        bus->data_due += words;
        bus->counters.busy += words;
    }
}

static void enqueue(main_bus *bus, uint64_t ready)
{
    main_bus_queued(bus, bus->queued++)->transfer.ready = ready;
    main_bus_wake_data(bus, ready);
}

static void grant(main_bus *bus, const dma_timing *timing)
{
    uint64_t now = bus->command_due;
    bus->command_due = DMA_NEVER;
    if (bus->chain_open || bus->queued >= timing->main_queue)
        return;
    uint64_t asking = find_requests(bus, now, &bus->command_due);
    if (!asking)
        return;
    main_bus_command *command = main_bus_queued(bus, bus->queued);
    command->owner = (uint8_t)arbitrate(bus, timing, asking);
    bus->command_due = now;
    if (command->owner == MAIN_BUS_AUDIO) {
        *command = (main_bus_command){.transfer.left = bus->audio_words, .owner = MAIN_BUS_AUDIO};
        bus->audio_words = 0;
        enqueue(bus, now);
        return;
    }
    command->requester = (uint8_t)channel_requester(&bus->channels[command->owner], now);
    bus->fetching = TRANSFER_LINEAR_WORDS;
    spend_on_command(bus, TRANSFER_LINEAR_WORDS);
}

/* Pending stays set to the end of a chain, and of a batch, whose next command starts on a vector (p. 156). */
void main_bus_release_command(main_bus *bus, const dma_port *port, uint64_t now)
{
    main_bus_command *command = main_bus_queued(bus, bus->queued - 1U);
    dma_channel *channel = &bus->channels[command->owner];
    bus->chain_open = false;
    command->batch_goes_on = command->transfer.flags & DMA_BATCH && !command->transfer.failed;
    if (command->batch_goes_on) {
        channel->pointer = dma_system_address(0, (command->transfer.next_word + 15) & ~15U);
    } else {
        channel->pending = false;
        port->hooks->command_taken(port->chip, DMA_MAIN, command->owner);
    }
    publish_channel(bus, command->owner);
    main_bus_wake_commands(bus, now);
}

/* Returns false for a pixel command, whose further words keep it pending for a little longer. */
static bool read_command(main_bus *bus, const dma_port *port)
{
    main_bus_command *command = main_bus_queued(bus, bus->queued);
    if (command->requester != CHANNEL_PROGRAM || bus->fetching == TRANSFER_PIXEL_WORDS)
        return true;
    uint32_t pointer = dma_system_address(command->owner, bus->channels[command->owner].pointer);
    transfer_fetch(&command->transfer, port, DMA_MAIN, command->owner, pointer);
    if (!transfer_is_bilinear(command->transfer.flags))
        return true;
    bus->fetching = TRANSFER_PIXEL_WORDS;
    spend_on_command(bus, TRANSFER_PIXEL_WORDS - TRANSFER_LINEAR_WORDS);
    return false;
}

static void take_command(main_bus *bus, const dma_port *port)
{
    main_bus_command *command = main_bus_queued(bus, bus->queued);
    unsigned mpe = command->owner;
    dma_channel *channel = &bus->channels[mpe];
    bus->fetching = 0;
    channel->active++;
    if (command->requester != CHANNEL_PROGRAM) {
        transfer_take_line(&command->transfer, DMA_MAIN, mpe, &channel->lines[command->requester]);
        port->hooks->command_taken(port->chip, DMA_MAIN, mpe);
        enqueue(bus, bus->command_due);
        publish_channel(bus, mpe);
        return;
    }
    enqueue(bus, bus->command_due);
    transfer_prefetch(&command->transfer, port->sdram);
    bus->chain_open = command->transfer.chain_open;
    if (bus->chain_open)
        publish_channel(bus, mpe);
    else
        main_bus_release_command(bus, port, bus->command_due);
}

void main_bus_step_commands(main_bus *bus, const dma_port *port)
{
    if (!bus->fetching) {
        grant(bus, port->timing);
    } else if (read_command(bus, port)) {
        take_command(bus, port);
        uint64_t next; /* with nobody asking, there is no need to come back and see that */
        if (!find_requests(bus, bus->command_due, &next))
            bus->command_due = next;
    }
    bus->due = dma_earlier(bus->command_due, bus->data_due);
}

/* A batch counts once, by its last command, or by the one that fails (p. 158). */
static void count_done(main_bus *bus, const dma_port *port, const main_bus_command *command)
{
    const dma_transfer *transfer = &command->transfer;
    main_bus_status *status = &bus->status[transfer->mpe];
    unsigned own_bit = 1U << transfer->mpe;
    bool was_dropped = bus->aborted_batches & own_bit;
    bool drops_next = command->batch_goes_on && (was_dropped || transfer->failed);
    bus->aborted_batches = (uint8_t)((bus->aborted_batches & ~own_bit) | (drops_next ? own_bit : 0));
    if (was_dropped || (command->batch_goes_on && !transfer->failed))
        return;
    uint8_t *count = transfer->flags & DMA_READ ? &status->reads_done : &status->writes_done;
    *count = count_up(*count);
    port->hooks->command_done(port->chip, DMA_MAIN, transfer->mpe);
}

void main_bus_retire_command(main_bus *bus, const dma_port *port, uint64_t now)
{
    const main_bus_command *command = main_bus_queued(bus, 0);
    bus->first = (uint8_t)((bus->first + 1U) % MAIN_BUS_QUEUE);
    if (bus->queued-- >= port->timing->main_queue)
        main_bus_wake_commands(bus, now);
    if (command->owner == MAIN_BUS_AUDIO)
        return;
    bus->channels[command->owner].active--;
    if (command->requester == CHANNEL_PROGRAM)
        count_done(bus, port, command);
    else
        port->hooks->line_done(port->chip, DMA_MAIN, command->owner, command->requester);
    main_bus_publish(bus, command->owner);
}
