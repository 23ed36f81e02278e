#include "emu/tools/profile/waits.h"

#include "emu/machine/inspect.h"

const char *const wait_cause_names[WAIT_CAUSES] = {"dma", "comm", "video", "core", "timer", "nothing"};

static wait_cause cause_of_interrupts(uint32_t sources)
{
    if (sources & 1U << INTERRUPT_VIDTIMER)
        return WAIT_VIDEO;
    if (sources & (1U << INTERRUPT_COMMRECV | 1U << INTERRUPT_COMMXMIT))
        return WAIT_COMM;
    return sources & 15U << INTERRUPT_MDMADONE ? WAIT_DMA : WAIT_TIMER;
}

/* WAIT_CAUSES for one that does not tell. Whoever polls intsrc is nearly always after the video interrupt. */
static wait_cause cause_of_register(uint32_t address)
{
    switch (address) {
    case CONTROL_MDMACTL:
    case CONTROL_ODMACTL:
    case CONTROL_DCACHECTL: return WAIT_DMA;
    case CONTROL_COMMCTL: return WAIT_COMM;
    case CONTROL_INTSRC: return WAIT_VIDEO;
    default: return WAIT_CAUSES;
    }
}

static size_t slot_of(uint32_t address)
{
    return address / 4 % WAITS_REMEMBERED;
}

static void remember(wait_watch *watch, uint32_t address, wait_cause cause)
{
    watch->remembered[slot_of(address)].address = address;
    watch->remembered[slot_of(address)].cause = cause;
}

static void set_depth(wait_watch *watch, unsigned depth)
{
    watch->interrupt_depth = depth;
    watch->level = dma_earlier(depth, POLLING_LEVELS - 1);
    watch->present = &watch->levels[watch->level];
}

void waits_open(wait_watch *watch, const aries_machine *machine)
{
    const image_symbol *fields = image_symbol_named(&inspect_host(machine)->firmware, "field_count");
    const image_symbol *ticks = image_symbol_named(&inspect_host(machine)->firmware, "tick_count");
    set_depth(watch, 0);
    if (fields && ticks) {
        remember(watch, fields->value, WAIT_VIDEO);
        remember(watch, ticks->value, WAIT_TIMER);
    }
}

static void explain(wait_watch *watch, wait_cause cause)
{
    watch->cycles[cause] += watch->present->unexplained;
    watch->present->unexplained = 0;
}

EVERY_CYCLE wait_kind likeliest_kind(wait_watch *watch)
{
    const wait_level *level = watch->present;
    wait_cause cause = level->polled.count ? WAIT_CORE : WAIT_NOTHING;
    for (size_t i = 0; i < level->polled.count; i++) {
        uint32_t address = level->polled.addresses[i];
        if (memory_is_register(address))
            return (wait_kind){cause_of_register(address), address == CONTROL_ODMACTL || address == CONTROL_DCACHECTL};
        if (watch->remembered[slot_of(address)].address == address)
            cause = watch->remembered[slot_of(address)].cause;
    }
    return (wait_kind){cause, false};
}

void waits_settle(wait_watch *watch)
{
    explain(watch, likeliest_kind(watch).cause);
}

/* A long iteration keeps its last few loads. */
void waits_note_loads(wait_watch *watch, const uint32_t *addresses, size_t count)
{
    polled_words *iteration = &watch->present->this_iteration;
    for (const uint32_t *address = addresses; address < addresses + count; address++) {
        if (memory_is_register(*address) && cause_of_register(*address) == WAIT_CAUSES)
            continue;
        if (iteration->count == WAITS_MOST_POLLED) {
            polled_words full = *iteration;
            memcpy(iteration->addresses, full.addresses + 1, sizeof full.addresses - sizeof *address);
            iteration->count--;
        }
        iteration->addresses[iteration->count++] = *address & ~3U;
    }
}

/* What the iteration spent waiting for its own DMA, to fetch a word or to flush, went to the same end as the rest. */
static uint64_t take_back_inner_waits(wait_watch *watch, uint64_t cycles)
{
    const polled_words *polled = &watch->present->polled;
    if (polled->count && cause_of_register(polled->addresses[0]) == WAIT_DMA)
        waits_settle(watch);
    cycles = dma_earlier(cycles, watch->cycles[WAIT_DMA]);
    watch->cycles[WAIT_DMA] -= cycles;
    return cycles;
}

/* Its examination has told what it reads, which the loads of its last few packets may not. */
static uint64_t take_known_wait(wait_watch *watch, const polling_latest *latest, uint64_t cycles)
{
    const known_subject *subject = &latest->subject;
    polled_words *iteration = &watch->present->this_iteration;
    iteration->count = 0;
    if (subject->status && !subject->reads_clock && !subject->reads_by_dma) {
        iteration->addresses[iteration->count++] = subject->status;
        return cycles;
    }
    if (latest->inner_waiting)
        cycles += take_back_inner_waits(watch, latest->inner_waiting);
    if (subject->reads_clock || subject->reads_by_dma || (subject->asks_bios && !subject->count)) {
        watch->cycles[subject->reads_clock ? WAIT_TIMER : WAIT_CORE] += cycles;
        return 0;
    }
    iteration->count = subject->count;
    memcpy(iteration->addresses, subject->words, sizeof iteration->addresses);
    return cycles;
}

wait_kind waits_end_iteration(wait_watch *watch, const polling_latest *known, uint64_t cycles)
{
    wait_level *level = watch->present;
    if (known)
        cycles = take_known_wait(watch, known, cycles);
    const polled_words *iteration = &level->this_iteration;
    bool is_same = iteration->count == level->polled.count;
    for (size_t i = 0; is_same && i < iteration->count; i++)
        is_same = iteration->addresses[i] == level->polled.addresses[i];
    if (cycles && !is_same) {
        waits_settle(watch);
        level->polled = *iteration;
    }
    level->unexplained += cycles;
    level->this_iteration.count = 0;
    if (cycles)
        return likeliest_kind(watch);
    return (wait_kind){known && known->subject.reads_clock ? WAIT_TIMER : WAIT_CORE, false};
}

static uint32_t word_at(const aries_machine *machine, unsigned mpe, uint32_t address)
{
    uint8_t bytes[4] = {0};
    aries_peek(machine, (int)mpe, address, bytes, sizeof bytes);
    return bytes_get32(bytes);
}

void waits_enter_interrupt(wait_watch *watch, const aries_machine *machine, unsigned mpe)
{
    wait_level *level = watch->present;
    set_depth(watch, watch->interrupt_depth + 1);
    uint32_t from_outside = mpe_enabled_interrupts(&inspect_chip(machine)->cores[mpe]) & ~(1U << INTERRUPT_SOFTWARE);
    level->interrupts =
        from_outside ? from_outside : level->interrupts; /* a handler may pass its work on to that one */
    for (size_t i = 0; i < level->polled.count; i++)
        level->values[i] = word_at(machine, mpe, level->polled.addresses[i]);
}

wait_cause waits_leave_interrupt(wait_watch *watch, const aries_machine *machine, unsigned mpe)
{
    waits_settle(watch);
    set_depth(watch, watch->interrupt_depth - 1);
    wait_cause ended = WAIT_CAUSES;
    const wait_level *level = watch->present;
    for (size_t i = 0; i < level->polled.count; i++) {
        uint32_t address = level->polled.addresses[i];
        if (memory_is_register(address) || level->values[i] == word_at(machine, mpe, address))
            continue;
        ended = cause_of_interrupts(level->interrupts);
        remember(watch, address, ended);
        explain(watch, ended);
    }
    return ended;
}
