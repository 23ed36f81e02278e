#include "emu/tools/check/order.h"

#include "emu/machine/inspect.h"

/* Fields of commctl (Architecture manual, pp. 163-164). */
#define COMM_RECEIVE_FULL 0x80000000U
enum { COMM_TRANSMIT_FULL = 1 << 15, COMM_TRANSMIT_FAILED = 1 << 14, COMM_SOURCE_AT = 16, COMM_ID_MASK = 255 };

enum { ARBITER_ROUNDS = MAIN_BUS_PRIORITIES };
enum { LONGEST_OTHER_BUS_CYCLES = 512 }; /* 255 words, at two cycles each */
enum { FLAG_CORE_BITS = 2, FLAG_NUMBERS = 1 << (32 - FLAG_CORE_BITS) };

static bool raise_to(uint64_t *number, uint64_t least)
{
    bool rises = *number < least;
    *number = rises ? least : *number;
    return rises;
}

static bool join_progress(dma_progress *into, dma_progress from)
{
    return (int)raise_to(&into->started, from.started) | (int)raise_to(&into->taken, from.taken) |
           (int)raise_to(&into->done, from.done);
}

/* Returns whether that was news. */
static bool join(order_clock *into, const order_clock *from)
{
    bool is_news = false;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        for (unsigned bus = 0; bus < ORDER_BUSES; bus++)
            is_news |= join_progress(&into->of[mpe][bus], from->of[mpe][bus]);
    return is_news;
}

static void tell(order_core *core, const order_clock *news)
{
    core->is_left &= !join(&core->clock, news);
}

/* Flags */

static order_flag newest_flag(const run_order *order, unsigned mpe)
{
    return order->cores[mpe].left_count << FLAG_CORE_BITS | mpe;
}

static order_flag leave(run_order *order, unsigned mpe, const order_clock *clock)
{
    order_core *core = &order->cores[mpe];
    core->left_count = core->left_count % (FLAG_NUMBERS - 1) + 1;
    core->left[core->left_count % ORDER_FLAGS_KEPT] = *clock;
    core->is_left = clock == &core->clock;
    return newest_flag(order, mpe);
}

static const order_clock *clock_of_flag(const run_order *order, order_flag flag)
{
    const order_core *core = &order->cores[flag % ARIES_CORES];
    uint32_t number = flag >> FLAG_CORE_BITS;
    bool is_kept = core->left_count - number < ORDER_FLAGS_KEPT;
    return &core->left[(is_kept ? number : core->left_count + 1) % ORDER_FLAGS_KEPT];
}

/* The flags of the words in a range, of which it sets the count. NULL unless it is data RAM or external RAM. */
static order_flag *flags_of(run_order *order, uint32_t address, uint32_t size, uint32_t *count)
{
    unsigned owner = memory_owner_index(address);
    uint32_t local = dma_system_address(0, address);
    *count = size ? (address % 4 + size + 3) / 4 : 0;
    if (owner < ARIES_CORES && memory_within(local, size, MPE_DTRAM, MPE_MOST_RAM))
        return &order->cores[owner].flags[(local - MPE_DTRAM) / 4];
    if (memory_within(address, size, SDRAM_BASE, SDRAM_BYTES))
        return &order->flags[(address - SDRAM_BASE) / 4];
    if (memory_within(address, size, SYSTEM_RAM_BASE, SYSTEM_RAM_BYTES))
        return &order->flags[(SDRAM_BYTES + address - SYSTEM_RAM_BASE) / 4];
    *count = 0;
    return NULL;
}

static void set_flags(run_order *order, uint32_t address, uint32_t size, order_flag flag)
{
    uint32_t count = 0;
    order_flag *flags = flags_of(order, address, size, &count);
    for (uint32_t i = 0; i < count; i++)
        flags[i] = flag;
}

static bool gather_flags(run_order *order, uint32_t address, uint32_t size, order_flag known, order_clock *into)
{
    uint32_t count = 0;
    const order_flag *flags = flags_of(order, address, size, &count);
    bool is_news = false;
    for (uint32_t i = 0; i < count; i++) {
        if (flags[i] && flags[i] != known)
            is_news |= join(into, clock_of_flag(order, flags[i]));
        known = flags[i];
    }
    return is_news;
}

void order_write_memory(run_order *order, unsigned mpe, uint32_t address, uint32_t size)
{
    order_core *core = &order->cores[mpe];
    set_flags(order, address, size, core->is_left ? newest_flag(order, mpe) : leave(order, mpe, &core->clock));
}

void order_read_memory(run_order *order, unsigned mpe, uint32_t address, uint32_t size)
{
    order_core *core = &order->cores[mpe];
    if (gather_flags(order, address, size, core->is_left ? newest_flag(order, mpe) : 0, &core->clock))
        core->is_left = false;
}

/* Transfers */

void order_learn(run_order *order, unsigned mpe, dma_bus bus, dma_progress progress)
{
    order_core *core = &order->cores[mpe];
    const order_channel *channel = &core->channels[bus];
    raise_to(&progress.taken, progress.done);
    if (bus == DMA_OTHER && progress.taken) /* it reads a command only when the one before is done (p. 166) */
        raise_to(&progress.done, dma_earlier(progress.taken - 1, channel->done));
    if (progress.done > core->clock.of[mpe][bus].done)
        tell(core, &channel->when_done[progress.done % ORDER_TRANSFERS_KEPT]);
    core->is_left &= !join_progress(&core->clock.of[mpe][bus], progress);
}

/*
 * A bus goes round its masters (Architecture manual, p. 147), so a command that was already waiting has been read by
 * the time that a few of this core's have. That does not hold for all of a long batch, hence the look at what is done.
 */
static void learn_from_arbiter(run_order *order, unsigned mpe, dma_bus bus, uint64_t serial)
{
    order_core *core = &order->cores[mpe];
    size_t slot = (serial - ARBITER_ROUNDS) % ORDER_TRANSFERS_KEPT;
    if (core->channels[bus].at_start_serial[slot] != serial - ARBITER_ROUNDS)
        return;
    for (unsigned other = 0; other < ARIES_CORES; other++) {
        uint64_t waiting = core->channels[bus].at_start[slot].of[other][bus].started;
        raise_to(&core->clock.of[other][bus].taken, dma_earlier(waiting, order->cores[other].channels[bus].done));
    }
}

void order_start_transfers(run_order *order, unsigned mpe, const watched_transfer *first, uint64_t last)
{
    order_core *core = &order->cores[mpe];
    order_channel *channel = &core->channels[first->bus];
    order_learn(order, mpe, first->bus, (dma_progress){.started = last, .taken = first->serial - 1});
    learn_from_arbiter(order, mpe, first->bus, first->serial);
    channel->at_start[first->serial % ORDER_TRANSFERS_KEPT] = core->clock;
    channel->at_start_serial[first->serial % ORDER_TRANSFERS_KEPT] = first->serial;
}

/* What a core leaves under way as it stops has had the time that others take to find that out, and to answer. */
static void take_over(const run_order *order, unsigned stopped, order_clock *into)
{
    const order_core *core = &order->cores[stopped];
    join(into, &core->clock);
    for (unsigned bus = 0; bus < ORDER_BUSES; bus++)
        join_progress(&into->of[stopped][bus],
                      (dma_progress){.taken = core->clock.of[stopped][bus].started, .done = core->channels[bus].done});
}

/* A core's other registers may be flags, but its mpectl says only whether it has stopped. */
static void read_registers(run_order *order, uint32_t address, order_clock *clock)
{
    unsigned owner = memory_owner_index(address);
    uint32_t local = dma_system_address(0, address);
    if (!mpe_is_running(&order->chip->cores[owner]) || local == CONTROL_MDMACTL || local == CONTROL_ODMACTL)
        take_over(order, owner, clock);
    else if (local != CONTROL_MPECTL)
        join(clock, &order->cores[owner].clock);
}

static void write_registers(run_order *order, uint32_t address, order_clock *clock)
{
    unsigned owner = memory_owner_index(address);
    if (!mpe_is_running(&order->chip->cores[owner]))
        take_over(order, owner, clock);
    tell(&order->cores[owner], clock);
}

static bool is_of_registers(memory_range range)
{
    return range.size && memory_owner_index(range.start) < ARIES_CORES &&
           memory_is_register(dma_system_address(0, range.start));
}

static bool is_alone(const run_order *order, unsigned mpe)
{
    for (unsigned other = 0; other < ARIES_CORES; other++)
        if (other != mpe && mpe_is_running(&order->chip->cores[other]))
            return false;
    return true;
}

void order_pass_time(run_order *order, unsigned mpe)
{
    order_core *core = &order->cores[mpe];
    if (chip_cycle(order->chip) < core->outlasts_at)
        return;
    core->outlasts_at = 0;
    order_learn(order, mpe, DMA_OTHER, (dma_progress){.done = core->channels[DMA_OTHER].done});
}

/* A cache's line already has the flags of the stores that made it. */
static bool may_carry_flags(const run_order *order, const watched_transfer *transfer)
{
    return !transfer_is_bilinear(transfer->flags) && !transfers_writes_line_back(order->chip, transfer);
}

/* A bus works in the order in which it reads commands. */
static void count_as_done(order_clock *clock, unsigned mpe, const watched_transfer *transfer)
{
    raise_to(&clock->of[mpe][transfer->bus].taken, transfer->serial);
    for (unsigned each = 0; each < ARIES_CORES; each++)
        raise_to(&clock->of[each][transfer->bus].done, clock->of[each][transfer->bus].taken);
}

void order_announce_transfer(run_order *order, unsigned mpe, const watched_transfer *transfer)
{
    memory_range target = transfer->target;
    if (!may_carry_flags(order, transfer) || (transfer->flags & DMA_READ && memory_owner_index(target.start) == mpe))
        return;
    order_clock clock = order->cores[mpe].clock;
    count_as_done(&clock, mpe, transfer);
    if (is_of_registers(target))
        tell(&order->cores[memory_owner_index(target.start)], &clock);
    else
        set_flags(order, target.start, target.size, leave(order, mpe, &clock));
}

void order_finish_transfer(run_order *order, unsigned mpe, const watched_transfer *done)
{
    order_channel *channel = &order->cores[mpe].channels[done->bus];
    size_t slot = done->serial % ORDER_TRANSFERS_KEPT;
    order_clock clock = channel->when_done[channel->done % ORDER_TRANSFERS_KEPT];
    if (channel->at_start_serial[slot] == done->serial)
        join(&clock, &channel->at_start[slot]);
    count_as_done(&clock, mpe, done);

    if (is_of_registers(done->source))
        read_registers(order, done->source.start, &clock);
    else if (may_carry_flags(order, done))
        gather_flags(order, done->source.start, done->source.size, 0, &clock);
    if (is_of_registers(done->target))
        write_registers(order, done->target.start, &clock);
    else if (may_carry_flags(order, done))
        set_flags(order, done->target.start, done->target.size, leave(order, mpe, &clock));

    channel->when_done[slot] = clock;
    channel->done = done->serial;
    if (done->bus == DMA_OTHER)
        order->cores[mpe].outlasts_at = is_alone(order, mpe) ? chip_cycle(order->chip) + LONGEST_OTHER_BUS_CYCLES : 0;
    bool is_read = done->flags & DMA_READ;
    if (!(done->flags & DMA_BATCH))
        channel->counted[is_read][channel->count[is_read]++ % ORDER_COUNTED_KEPT] = done->serial;
}

/* Interrupts */

void order_enter_handler(run_order *order, const observed_cycle *cycle)
{
    order_core *core = &order->cores[cycle->mpe];
    bool is_level_2 = cycle->core->intctl & IMASK_HW2;
    core->interrupted[is_level_2] = (interrupted_code){core->clock, cycle->core->r[is_level_2 ? ISA_RZI2 : ISA_RZI1]};
}

/* A handler that returns to another place starts a program there. Both share the core's own channels. */
void order_leave_handler(run_order *order, const observed_cycle *cycle)
{
    order_core *core = &order->cores[cycle->mpe];
    interrupted_code *code = &core->interrupted[cycle->packet->decoded.unit[ISA_ECU].a.reg == ISA_RZI2];
    if (code->pc == cycle->core->pcfetch) {
        memcpy(code->clock.of[cycle->mpe], core->clock.of[cycle->mpe], sizeof core->clock.of[cycle->mpe]);
        core->clock = code->clock;
        core->is_left = false;
    }
    code->pc = 0;
}

/* Packets */

static void send(run_order *order, unsigned mpe)
{
    order_core *core = &order->cores[mpe];
    unsigned target = order->chip->comm.commctl[mpe] & COMM_ID_MASK;
    core->sending_to = target < ARIES_CORES ? target + 1 : 0;
    if (!core->sending_to)
        return;
    order_link *link = &core->links[target];
    *link = (order_link){core->clock, link->latest, true, link->is_latest_unread};
}

static void receive(run_order *order, unsigned mpe, bool empties)
{
    order_core *core = &order->cores[mpe];
    unsigned source = order->chip->comm.commctl[mpe] >> COMM_SOURCE_AT & COMM_ID_MASK;
    if (source < ARIES_CORES) {
        order_link *link = &order->cores[source].links[mpe];
        bool is_previous = link->is_previous_unread && order->cores[source].sending_to == mpe + 1 &&
                           order->chip->comm.commctl[source] & COMM_TRANSMIT_FULL;
        tell(core, is_previous ? &link->previous : &link->latest);
        link->is_previous_unread &= !empties;
        link->is_latest_unread &= !empties || is_previous;
    }
    if (empties) {
        core->at_receipts[1] = core->at_receipts[0];
        core->at_receipts[0] = core->clock;
    }
}

/* A packet gets through only once its target has read the one before. */
static void see_packet_arrive(run_order *order, unsigned mpe)
{
    order_core *core = &order->cores[mpe];
    unsigned target = core->sending_to - 1;
    tell(core, &order->cores[target].at_receipts[!core->links[target].is_latest_unread]);
    core->sending_to = 0;
}

void order_use_comm_bus(run_order *order, const observed_cycle *cycle, bool is_store)
{
    unsigned mpe = cycle->mpe;
    uint32_t status = order->chip->comm.commctl[mpe];
    uint32_t last = cycle->address + cycle->size - 4;
    if (is_store) {
        if (last == CONTROL_COMMXMIT3)
            send(order, mpe);
        return;
    }
    if (last == CONTROL_COMMRECV3 || status & COMM_RECEIVE_FULL)
        receive(order, mpe, last == CONTROL_COMMRECV3);
    if (cycle->address == CONTROL_COMMCTL && order->cores[mpe].sending_to &&
        !(status & (COMM_TRANSMIT_FULL | COMM_TRANSMIT_FAILED)))
        see_packet_arrive(order, mpe);
}
