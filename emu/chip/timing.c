#include "emu/chip/timing.h"

#include <string.h>

#define AT(field) offsetof(chip_timing, field)

const timing_parameter timing_parameters[] = {
    {"dma_request", AT(dma.request), 1, 2, 6,
     "From a write of a command pointer to the arbiter. The Comm Bus takes 2 for the same."},
    {"main_row", AT(dma.main_row), 2, 4, 8,
     "Opening an SDRAM row, for each command, strip or burst: precharge, tRCD and CAS latency are about 3 clocks of "
     "108 MHz each."},
    {"main_done", AT(dma.main_done), 0, 2, 6,
     "From the last long to the fall of the active level. The data pipelines are said to be several cycles deep."},
    {"video_burst_longs", AT(dma.video_burst), 16, 32, 64, "One video fetch: a quarter of the FIFO's 128 longs."},
    {"refresh_period", AT(dma.refresh_period), 422, 844, 1688,
     "Between Main Bus refreshes. A later die of the DVD-N501's SDRAM needs 4,096 in 64 ms."},
    {"refresh", AT(dma.refresh), 4, 6, 10, "One Main Bus refresh: a precharge and a row cycle."},
    {"comm_reply", AT(dma.comm_reply), 2, 4, 16, "From a device's receipt of a read to its request to answer."},
    {"dma_ram_stall", AT(dma_ram_stall), 0, 1, 4,
     "For each vector that DMA moves, how long the MEM unit is kept from data RAM, which is a vector wide."},
    {"bios_service", AT(bios_service), 50, 200, 2000,
     "One BIOS service on the host. It stands for a short C function through the caches."},
};

const size_t timing_parameter_count = sizeof timing_parameters / sizeof *timing_parameters;

chip_timing timing_defaults(void)
{
    chip_timing timing = {0};
    for (size_t i = 0; i < timing_parameter_count; i++)
        memcpy((char *)&timing + timing_parameters[i].offset, &timing_parameters[i].usual, sizeof(uint32_t));
    return timing;
}
