/*
 * How far into a run a status word is worth guessing. A later read ends the run, to be made once the rest of the chip
 * has caught up. The guesses are checked, so these rules only save time.
 */
#ifndef EMU_FAST_RUNTIME_STATUS_H
#define EMU_FAST_RUNTIME_STATUS_H

#include "emu/fast/runtime/frame.h"

enum { STATUS_YOUNG_CYCLES = 8, STATUS_DMA_BUSY = 31 };

/* The soonest that the Main Bus can take the core's pending command. Its first word says how long it is. */
EVERY_CYCLE uint64_t status_next_taking(const fast_frame *frame, const dma_channel *channel)
{
    const main_bus *bus = &frame->chip->main;
    uint32_t flags = bytes_get32(frame->core->dtram + (channel->pointer - MPE_DTRAM) % CACHE_MOST_BYTES);
    uint64_t granted = channel->from + (transfer_is_bilinear(flags) ? TRANSFER_PIXEL_WORDS : TRANSFER_LINEAR_WORDS);
    return dma_later(granted, bus->fetching ? bus->command_due : 0);
}

/* The first cycle in which a busy mdmactl or odmactl is likely to differ. */
EVERY_CYCLE uint64_t status_next_change(const fast_frame *frame, dma_bus bus, uint32_t status)
{
    const aries_chip *chip = frame->chip;
    unsigned mpe = frame->core->index;
    const dma_channel *channel = &(bus == DMA_MAIN ? chip->main.channels : chip->other.channels)[mpe];
    uint64_t ended = dma_later(bus == DMA_MAIN ? chip->main.data_due : chip->other.due, frame->lags_until[bus]);
    if (!(status & CHANNEL_PENDING) || (bus == DMA_OTHER && chip->other.phase == OTHER_BUS_DATA))
        return ended;
    uint64_t taken =
        bus == DMA_MAIN ? status_next_taking(frame, channel) : channel->from + chip->timing.dma.other_command;
    return dma_earlier(taken, channel->active ? ended : DMA_NEVER);
}

/* The first position at which the word is not to be read. A poll may go on where there is no telling. */
EVERY_CYCLE uint32_t status_lasts(const fast_frame *frame, unsigned word)
{
    uint32_t status = *frame->status[word];
    if (frame->run.is_replay)
        return UINT32_MAX;
    if (word > STATUS_ODMACTL)
        return frame->run.read_until[word] && !frame->kept ? UINT32_MAX : STATUS_YOUNG_CYCLES;
    if (!(status & STATUS_DMA_BUSY))
        return UINT32_MAX;
    uint64_t start = frame->start / TICKS_A_CYCLE;
    uint64_t change = status_next_change(frame, word == STATUS_MDMACTL ? DMA_MAIN : DMA_OTHER, status);
    if (change + STATUS_YOUNG_CYCLES < start)
        return 2 * STATUS_YOUNG_CYCLES;
    uint32_t lasts = change > start ? (uint32_t)(change - start) : 1;
    return lasts < STATUS_YOUNG_CYCLES ? lasts : lasts - lasts / 4; /* beats may delay the run by a cycle in four */
}

/* After a run, for its replay. The interrupts that it could have taken count as read. */
static inline void status_save(fast_frame *frame)
{
    frame->assumed[STATUS_MDMACTL] = frame->mdmactl;
    frame->assumed[STATUS_INTSRC] = frame->core->intsrc;
    for (unsigned word = STATUS_ODMACTL; frame->run.words_read >> word; word++)
        frame->assumed[word] = *frame->status[word];
}

/* Before a replay, and again after it. */
static inline void status_swap(fast_frame *frame)
{
    for (unsigned word = 0; word < STATUS_WORDS; word++) {
        uint32_t present = *frame->status[word];
        *frame->status[word] = frame->assumed[word];
        frame->assumed[word] = present;
    }
}

#endif
