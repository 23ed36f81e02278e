/*
 * What the rows and banks of the Main Bus's SDRAM cost. The part has four banks with rows of 512 bytes, and a row stays
 * open until another is wanted (Architecture manual, pp. 348 and 355). A page is a row of one bank.
 */
#ifndef DMA_SDRAM_H
#define DMA_SDRAM_H

#include "dma/port.h"

enum { SDRAM_BANKS = 4, SDRAM_PAGE_BITS = 9, SDRAM_BURST_WORDS = 2 };

typedef struct {
    uint32_t open[SDRAM_BANKS]; /* the page + 1, or 0 */
    uint8_t bank;               /* the last one used */
    bool writing;
} sdram_rows;

/* Another bank can open its row while this one is still busy, which hides some of the time (p. 10). */
static inline unsigned sdram_open(sdram_rows *rows, const dma_timing *timing, uint32_t page)
{
    unsigned bank = page % SDRAM_BANKS;
    unsigned miss = bank == rows->bank ? timing->main_row_miss : timing->main_bank_miss;
    unsigned cycles = rows->open[bank] == page + 1 ? 0 : miss;
    rows->open[bank] = page + 1;
    rows->bank = (uint8_t)bank;
    return cycles;
}

/* Opens each page that holds any of `size` bytes, which are at least one. */
static inline unsigned sdram_open_range(sdram_rows *rows, const dma_timing *timing, uint32_t address, uint32_t size)
{
    uint32_t more_pages = (address % (1U << SDRAM_PAGE_BITS) + size - 1) >> SDRAM_PAGE_BITS;
    unsigned cycles = 0;
    for (uint32_t page = 0; page <= more_pages; page++)
        cycles += sdram_open(rows, timing, (address >> SDRAM_PAGE_BITS) + page);
    return cycles;
}

static inline unsigned sdram_turn(sdram_rows *rows, const dma_timing *timing, bool writing)
{
    unsigned cycles = writing == rows->writing ? 0 : timing->main_turnaround;
    rows->writing = writing;
    return cycles;
}

/* A burst of video or audio, whose address is not followed: it reads a row that nobody else wants, in the next bank. */
static inline unsigned sdram_fetch_elsewhere(sdram_rows *rows, const dma_timing *timing)
{
    rows->bank = (uint8_t)((rows->bank + 1U) % SDRAM_BANKS);
    rows->open[rows->bank] = 0;
    return timing->main_bank_miss + sdram_turn(rows, timing, false);
}

static inline void sdram_close_rows(sdram_rows *rows)
{
    for (unsigned bank = 0; bank < SDRAM_BANKS; bank++)
        rows->open[bank] = 0;
}

#endif
