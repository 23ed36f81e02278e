/*
 * Reading at any offset of a deflate stream, which can only be unpacked forwards.
 *
 * A few cursors each go on from where they stopped, so that files which are read in turn do not undo each other. They
 * leave copies of themselves at even marks, from which a seek starts. The last blocks are kept for small reads.
 */
#include "emu/disc/source.h"
#include "isa/object/deflate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A copy of zlib's state is 40 KB, so the marks of one stream take 20 MB at most. */
enum { BLOCK_BYTES = 16 << 10, KEPT_BLOCKS = 32, CURSORS = 4, MOST_MARKS = 512, LEAST_BLOCKS_A_MARK = 16 };
enum { INPUT_BYTES = 8 << 10 };

/* zlib's state points back at its stream, so a cursor never moves. */
typedef struct {
    z_stream stream;
    uint64_t input, block; /* the next of each */
    uint64_t used;
} cursor;

typedef struct {
    uint64_t block, used; /* `used` is 0 if it holds nothing */
    uint8_t *bytes;
} kept_block;

typedef struct {
    byte_source head;
    byte_source *whole;
    uint64_t start, blocks_a_mark, clock;
    uint64_t unpacked, reached; /* bytes in all, and the most of the packed ones */
    cursor *cursors[CURSORS], *marks[MOST_MARKS];
    kept_block kept[KEPT_BLOCKS];
} deflated_source;

static void free_cursor(cursor *place)
{
    if (place)
        inflateEnd(&place->stream);
    free(place);
}

/* A copy of `from`, or without one, a cursor at the start. NULL if there is no memory. */
static cursor *new_cursor(const deflated_source *source, cursor *from)
{
    cursor *place = malloc(sizeof *place);
    if (!place)
        return NULL;
    *place = (cursor){.input = from ? from->input : source->start, .block = from ? from->block : 0};
    if ((from ? inflateCopy(&place->stream, &from->stream) : inflateInit2(&place->stream, DEFLATE_RAW)) == Z_OK)
        return place;
    free(place);
    return NULL;
}

static uint64_t last_use(const cursor *place)
{
    return place ? place->used : 0;
}

/* The slot of the cursor that is to reach `block`. It is empty if there is no memory. */
static cursor **cursor_for(deflated_source *source, uint64_t block)
{
    uint64_t mark = block / source->blocks_a_mark;
    while (mark > 0 && !source->marks[mark])
        mark--;
    uint64_t nearest = mark * source->blocks_a_mark;
    cursor **best = NULL;
    cursor **oldest = source->cursors;
    for (cursor **slot = source->cursors; slot < source->cursors + CURSORS; slot++) {
        if (*slot && (*slot)->block >= nearest && (*slot)->block <= block) {
            nearest = (*slot)->block;
            best = slot;
        }
        if (last_use(*slot) < last_use(*oldest))
            oldest = slot;
    }
    if (best)
        return best;
    free_cursor(*oldest);
    *oldest = new_cursor(source, source->marks[mark]);
    return oldest;
}

static bool count_block(deflated_source *source, const cursor *place, aries_error *error)
{
    source->unpacked += BLOCK_BYTES;
    if (place->input - source->start > source->reached)
        source->reached = place->input - source->start;
    return !source->head.is_searched || source->unpacked <= source_most_unpacked(source->reached) ||
           fail_with(error,
                     "too far into a deflated file: the limit on what is unpacked to find a program is %d GB, and %d "
                     "times its packed size; unpack the archive first",
                     SOURCE_FREE_GIGABYTES, SOURCE_MOST_GROWTH);
}

static bool unpack_next(deflated_source *source, cursor *place, uint8_t *bytes, aries_error *error)
{
    cursor **mark = &source->marks[place->block / source->blocks_a_mark];
    if (place->block % source->blocks_a_mark == 0 && place->block > 0 && !*mark)
        *mark = new_cursor(source, place); /* without it, seeks are only slower */
    z_stream *stream = &place->stream;
    stream->next_out = bytes;
    stream->avail_out = (uInt)source_bytes_at(&source->head, place->block * BLOCK_BYTES, BLOCK_BYTES);
    while (stream->avail_out > 0) {
        uint8_t input[INPUT_BYTES];
        size_t count = source_bytes_at(source->whole, place->input, sizeof input);
        if (!source_read(source->whole, place->input, input, count, error))
            return false;
        stream->next_in = input;
        stream->avail_in = (uInt)count;
        int status = inflate(stream, Z_NO_FLUSH);
        stream->next_in = NULL;
        place->input += count - stream->avail_in;
        if (status != Z_OK && (status != Z_STREAM_END || stream->avail_out > 0))
            return fail_with(error, "corrupt: the deflated data at offset %" PRIu64 " cannot be unpacked: %s",
                             place->input, stream->msg ? stream->msg : "it ends too soon");
    }
    place->block++;
    return true;
}

static bool unpack(deflated_source *source, uint64_t block, uint8_t *bytes, aries_error *error)
{
    cursor **slot = cursor_for(source, block);
    if (!*slot || !bytes)
        return fail_with(error, "out of memory");
    (*slot)->used = ++source->clock;
    while ((*slot)->block <= block) {
        if (!count_block(source, *slot, error) || !unpack_next(source, *slot, bytes, error)) {
            free_cursor(*slot);
            *slot = NULL;
            return false;
        }
    }
    return true;
}

static const uint8_t *bytes_of(deflated_source *source, uint64_t block, aries_error *error)
{
    kept_block *oldest = source->kept;
    for (kept_block *kept = source->kept; kept < source->kept + KEPT_BLOCKS; kept++) {
        if (kept->used && kept->block == block) {
            kept->used = ++source->clock;
            return kept->bytes;
        }
        if (kept->used < oldest->used)
            oldest = kept;
    }
    *oldest = (kept_block){block, 0, oldest->bytes ? oldest->bytes : malloc(BLOCK_BYTES)};
    if (!unpack(source, block, oldest->bytes, error))
        return NULL;
    oldest->used = ++source->clock;
    return oldest->bytes;
}

static bool read_deflated(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    for (size_t done = 0, count; done < size; done += count) {
        const uint8_t *block = bytes_of((deflated_source *)source, (offset + done) / BLOCK_BYTES, error);
        if (!block)
            return false;
        size_t within = (offset + done) % BLOCK_BYTES;
        count = size - done < BLOCK_BYTES - within ? size - done : BLOCK_BYTES - within;
        memcpy(bytes + done, block + within, count);
    }
    return true;
}

static void release_deflated(byte_source *head)
{
    deflated_source *source = (deflated_source *)head;
    for (int i = 0; i < CURSORS; i++)
        free_cursor(source->cursors[i]);
    for (int i = 0; i < MOST_MARKS; i++)
        free_cursor(source->marks[i]);
    for (int i = 0; i < KEPT_BLOCKS; i++)
        free(source->kept[i].bytes);
}

byte_source *source_of_deflated(byte_source *whole, uint64_t offset, uint64_t size, aries_error *error)
{
    deflated_source *source = source_create(
        sizeof *source, (byte_source){.size = size, .read = read_deflated, .release = release_deflated}, error);
    if (!source)
        return NULL;
    uint64_t blocks_a_mark = size / BLOCK_BYTES / MOST_MARKS + 1;
    source->whole = whole;
    source->start = offset;
    source->blocks_a_mark = blocks_a_mark > LEAST_BLOCKS_A_MARK ? blocks_a_mark : LEAST_BLOCKS_A_MARK;
    return &source->head;
}
