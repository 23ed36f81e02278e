/* Big-endian numbers in memory. */
#ifndef ISA_BASE_BYTES_H
#define ISA_BASE_BYTES_H

#include <stdint.h>

static inline uint16_t isa_get16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t isa_get32(const uint8_t *bytes)
{
    return (uint32_t)isa_get16(bytes) << 16 | isa_get16(bytes + 2);
}

/* Writes the low `size` bytes of `value`. */
static inline void isa_put_bytes(uint8_t *bytes, uint32_t size, uint32_t value)
{
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * (size - 1 - i)));
}

#endif
