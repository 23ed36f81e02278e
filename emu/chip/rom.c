#include "emu/chip/rom.h"

#include "dma/bytes.h"

#include <math.h>
#include <string.h>

/* Rounds to `stored` fraction bits, in a number that has `fraction`. */
static uint32_t fixed(double value, int stored, int fraction)
{
    return (uint32_t)lround(ldexp(value, stored)) << (fraction - stored);
}

/* The middle of the entry's 1/256th. */
static double centre(double start, size_t entry)
{
    return start + ((double)entry + 0.5) / 256;
}

void rom_compute(uint8_t rom[ROM_BYTES])
{
    memset(rom, 0, ROM_BYTES);
    for (size_t i = 0; ROM_RECIPROCALS + 4 * i < ROM_SINES; i++)
        bytes_set32(rom + ROM_RECIPROCALS + 4 * i, fixed(1 / centre(0.5, i), 8, 29));
    for (size_t i = 0; ROM_SINES + 4 * i < ROM_RECIPROCAL_ROOTS; i++)
        bytes_set32(rom + ROM_SINES + 4 * i, fixed(sin((double)i * M_PI / 512), 9, 31));
    for (size_t i = 0; ROM_RECIPROCAL_ROOTS + 4 * i < ROM_TABLES_END; i++)
        bytes_set32(rom + ROM_RECIPROCAL_ROOTS + 4 * i, fixed(1 / sqrt(centre(0.25, i)), 8, 29));
}
