/* The header of a saved state, for tests that change one. */
#ifndef TESTS_STATE_STATE_FILE_H
#define TESTS_STATE_STATE_FILE_H

#include <stdint.h>
#include <xxhash.h>

enum { STATE_FILE_AT_VERSION = 8, STATE_FILE_AT_CHECKSUM = 88, STATE_FILE_HEADER_BYTES = 96 };

/* Makes its checksum right. */
static inline void state_file_seal(uint8_t *bytes, size_t size)
{
    uint64_t checksum = XXH3_64bits_withSeed(bytes + STATE_FILE_HEADER_BYTES, size - STATE_FILE_HEADER_BYTES,
                                             XXH3_64bits(bytes, STATE_FILE_AT_CHECKSUM));
    for (int i = 0; i < 8; i++)
        bytes[STATE_FILE_AT_CHECKSUM + i] = (uint8_t)(checksum >> 8 * i);
}

#endif
