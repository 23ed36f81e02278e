#include "emu/chip/timing.h"

/* Which end of a range makes programs quicker. */
#define LOW_IS_FAST(low, usual, high) low, usual, high, low, high
#define HIGH_IS_FAST(low, usual, high) low, usual, high, high, low
#define NEITHER_IS_FAST(low, usual, high) low, usual, high, usual, usual

#define AT(field) offsetof(chip_timing, field)

static const struct {
    size_t offset;
    aries_timing_parameter parameter;
} rows[] = {
    {AT(dma.request),
     {"dma_request", "From a write of a command pointer to the arbiter. The Comm Bus takes 2 for the same.",
      LOW_IS_FAST(1, 2, 6)}},
    {AT(dma.main_start),
     {"main_start", "From a Main Bus command's turn to its first data, in an open row. CAS latency is 1.5.",
      LOW_IS_FAST(0, 2, 6)}},
    {AT(dma.main_done),
     {"main_done", "From the last word to the fall of the active level. The data pipelines are several cycles deep.",
      LOW_IS_FAST(0, 2, 6)}},
    {AT(dma.main_queue),
     {"main_queue", "How many commands the Main Bus may have accepted and not finished: about 6 or 7, it is said.",
      HIGH_IS_FAST(6, 7, 7)}},
    {AT(dma.main_chain_end),
     {"main_chain_end", "Added to a chain whose end is not flagged four words early, as that many are read in vain.",
      LOW_IS_FAST(1, 4, 8)}},
    {AT(dma.main_row_miss),
     {"main_row_miss", "Opening another SDRAM row in the bank just used: tRP and tRCD, each about 3 clocks of 108 MHz.",
      LOW_IS_FAST(2, 3, 7)}},
    {AT(dma.main_bank_miss),
     {"main_bank_miss", "Opening a row in another bank, where some of the precharge is hidden.", LOW_IS_FAST(0, 2, 4)}},
    {AT(dma.main_turnaround),
     {"main_turnaround", "Between reading and writing SDRAM: CAS latency one way, and tDPL the other.",
      LOW_IS_FAST(0, 1, 3)}},
    {AT(dma.refresh_period),
     {"refresh_period", "Between Main Bus refreshes. A later die of the DVD-N501's SDRAM needs 4,096 in 64 ms.",
      HIGH_IS_FAST(422, 844, 1688)}},
    {AT(dma.refresh), {"refresh", "One Main Bus refresh: a precharge and a row cycle.", LOW_IS_FAST(4, 6, 10)}},
    {AT(dma.pixel_tile_order),
     {"pixel_tile_order",
      "A tile of pixels has 128 bytes in 2 to this power rows, and twice as much each way if clustered. Heights go by "
      "8.",
      NEITHER_IS_FAST(0, 3, 4)}},
    {AT(dma.pixel_z),
     {"pixel_z", "Added to each burst of two words by a Z comparison, which reads half to all as much as it writes.",
      LOW_IS_FAST(1, 2, 4)}},
    {AT(dma_ram_stall),
     {"dma_ram_stall", "For each vector that DMA moves, how long the MEM unit is kept from data RAM, a vector wide.",
      LOW_IS_FAST(0, 1, 4)}},
    {AT(dma_fetch_stall),
     {"dma_fetch_stall", "The same for fetch and instruction RAM. The manual's list of stalls does not have it.",
      LOW_IS_FAST(0, 0, 1)}},
    {AT(cache_restart),
     {"cache_restart", "From the end of a line's fill to the retry, in the core's cycles: the tag has to be written.",
      LOW_IS_FAST(0, 1, 6)}},
    {AT(cache_victim),
     {"cache_victim", "A miss replaces the way after the last hit (0), or the one before it, probed last (1).",
      NEITHER_IS_FAST(0, 0, 1)}},
    {AT(icache_way_order),
     {"icache_way_order", "A program starts with 4 KB of instruction cache in 2 to this power ways.",
      NEITHER_IS_FAST(0, 0, 2)}},
    {AT(dma.other_command),
     {"other_command", "Arbitrating the Other Bus and reading a command, whose three words take 6 at its width.",
      LOW_IS_FAST(3, 6, 12)}},
    {AT(dma.other_local),
     {"other_local", "From an Other Bus command to its first data, where no SDRAM is involved.", LOW_IS_FAST(0, 2, 8)}},
    {AT(dma.other_refresh_period),
     {"other_refresh_period", "Between refreshes of system RAM, which is taken to be the same part as the SDRAM.",
      HIGH_IS_FAST(422, 844, 1688)}},
    {AT(dma.rom_byte),
     {"rom_byte", "A byte from the boot ROM. It is programmable, and slowest at reset.", LOW_IS_FAST(2, 15, 21)}},
    {AT(dma.main_gateways),
     {"main_gateways", "Whether each Main Bus priority gives a slot a turn to those below (1), or can shut them out.",
      NEITHER_IS_FAST(0, 1, 1)}},
    {AT(dma.main_reset_priority),
     {"main_reset_priority", "An MPE's Main Bus priority after reset. On the Other Bus it is 1.",
      NEITHER_IS_FAST(1, 1, 3)}},
    {AT(dma.video_burst),
     {"video_burst_longs", "One video fetch: a quarter of the FIFO's 128 words.", NEITHER_IS_FAST(16, 32, 48)}},
    {AT(dma.video_urgent_level),
     {"video_urgent_level", "The FIFO's entries below which video goes first. The tutorial's early code sets 2.",
      LOW_IS_FAST(1, 2, 12)}},
    {AT(dma.video_splits),
     {"video_splits",
      "Whether urgent video breaks into a command (1, as p. 146 has it) or waits (0, as p. 211 has it).",
      LOW_IS_FAST(0, 1, 1)}},
    {AT(dma.comm_reply),
     {"comm_reply", "From a device's receipt of a read to its request to answer.", LOW_IS_FAST(2, 4, 16)}},
    {AT(mpe_start),
     {"mpe_start", "From a write of mpeGo to the first fetch, in the core's cycles.", LOW_IS_FAST(0, 0, 4)}},
    {AT(late_write_wins),
     {"late_write_wins", "Whether a load or product beats the next packet's write to its register (1), or loses (0).",
      NEITHER_IS_FAST(0, 0, 1)}},
    {AT(clock_crossing),
     {"clock_crossing", "Added to the DMA requests of an MPE at 108 MHz, for a synchroniser.", LOW_IS_FAST(0, 1, 2)}},
    {AT(bios_service),
     {"bios_service", "One BIOS service on the host, in the core's cycles. It stands for a short C function.",
      LOW_IS_FAST(50, 200, 2000)}},
};

enum { ROWS = sizeof rows / sizeof *rows };

const aries_timing_parameter *aries_timing_parameter_at(size_t index)
{
    return index < ROWS ? &rows[index].parameter : NULL;
}

uint32_t *timing_value(chip_timing *timing, size_t index)
{
    return (uint32_t *)((char *)timing + rows[index].offset);
}

chip_timing timing_defaults(void)
{
    chip_timing timing = {0};
    for (size_t index = 0; index < ROWS; index++)
        *timing_value(&timing, index) = rows[index].parameter.usual;
    return timing;
}
