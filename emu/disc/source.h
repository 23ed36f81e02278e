/* Bytes that can be read at any offset without being in memory: a file, a part of one, or a deflated part. */
#ifndef EMU_DISC_SOURCE_H
#define EMU_DISC_SOURCE_H

#include "isa/base/error.h"

#include <stddef.h>
#include <stdint.h>

/*
 * What a search may unpack of one deflated file: this, and so many times the packed bytes that it has reached. Real
 * discs hardly shrink, whereas a small archive could hold a minute's worth of zeros.
 */
enum { SOURCE_FREE_GIGABYTES = 1, SOURCE_MOST_GROWTH = 4 };

static inline uint64_t source_most_unpacked(uint64_t packed_bytes)
{
    return ((uint64_t)SOURCE_FREE_GIGABYTES << 30) + SOURCE_MOST_GROWTH * packed_bytes;
}

static inline uint32_t source_little_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[3] << 24 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[1] << 8 | bytes[0];
}

/* Each kind starts with this, and is one block from malloc. */
typedef struct byte_source byte_source;
struct byte_source {
    uint64_t size;
    bool (*read)(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error);
    void (*release)(byte_source *source); /* or NULL */
    byte_source *owned;                   /* what it reads from, if that is freed with it */
    bool is_searched;                     /* for a program, so that unpacking it is limited */
};

/* Zeroed room for a kind of source, `bytes` long, that starts with `head`. A failure frees what that owns. */
void *source_create(size_t bytes, byte_source head, aries_error *error);

/* Each returns NULL on failure. These two take over a regular file, and a block from malloc, on failure too. */
byte_source *source_of_file(int descriptor, aries_error *error);
byte_source *source_of_memory(uint8_t *bytes, size_t size, aries_error *error);

/* This one copies the bytes. */
byte_source *source_of_copy(const uint8_t *bytes, size_t size, aries_error *error);

/* These borrow `whole`. The second is `size` bytes once it is unpacked. */
byte_source *source_of_part(byte_source *whole, uint64_t offset, uint64_t size, aries_error *error);
byte_source *source_of_deflated(byte_source *whole, uint64_t offset, uint64_t size, aries_error *error);

/* Reads all of the bytes, or fails. */
bool source_read(byte_source *source, uint64_t offset, void *bytes, size_t size, aries_error *error);

/* How many of `most` bytes at `offset` lie before the end. */
size_t source_bytes_at(const byte_source *source, uint64_t offset, size_t most);

/* Fails, saying that the source is truncated, unless it has `size` bytes at `offset`. */
bool source_require(const byte_source *source, const char *what, uint64_t offset, uint64_t size, aries_error *error);

/* Sets `is_searched`, in what the source owns too. */
void source_set_searched(byte_source *source, bool is_searched);

/* Takes NULL too. */
void source_free(byte_source *source);

#endif
