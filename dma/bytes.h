/* Guest memory is kept as big-endian bytes, as the chip has it. */
#ifndef DMA_BYTES_H
#define DMA_BYTES_H

#include <stdint.h>

static inline uint32_t bytes_get16(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

static inline uint32_t bytes_get32(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* Of 1, 2 or 4 bytes. */
static inline uint32_t bytes_number(const uint8_t *at, unsigned size)
{
    if (size == 1)
        return *at;
    return size == 2 ? bytes_get16(at) : bytes_get32(at);
}

static inline void bytes_set16(uint8_t *at, uint32_t value)
{
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static inline void bytes_set32(uint8_t *at, uint32_t value)
{
    bytes_set16(at, value >> 16);
    bytes_set16(at + 2, value);
}

#endif
