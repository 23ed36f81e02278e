/*
 * The fields are cut into pieces, and each is a zstd frame of its own, with a skippable frame after it for padding. So
 * a piece that has not changed has the same bytes in the same place, and need not be compressed again.
 */
#include "emu/state/steady.h"

#include "emu/state/saved.h"

#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

enum {
    PIECE_BYTES = 64 << 10,
    MOST_PIECES = 512,
    MOST_GATHERED_BYTES = 1 << 20,
    GATHERED_STEP_BYTES = 16 << 10, /* their size varies a little, which is not to move what follows */
    PADDING_HEAD_BYTES = 8,
};

typedef struct {
    XXH128_hash_t hash; /* of what was compressed */
    uint8_t *packed;
    size_t size;
    size_t most; /* that it could need, with its padding */
    size_t room; /* that it had in the last file */
} state_piece;

struct steady_packer {
    ZSTD_CCtx *zstd;
    bool has_failed;
    size_t count;
    state_piece pieces[MOST_PIECES];
    field_stream gathered; /* the fields since the last large array */
    uint8_t gathered_bytes[MOST_GATHERED_BYTES];
    uint8_t packed[ZSTD_COMPRESSBOUND(MOST_GATHERED_BYTES)];
};

steady_packer *steady_create(void)
{
    steady_packer *packer = calloc(1, sizeof *packer);
    if (packer)
        packer->zstd = ZSTD_createCCtx();
    if (packer && packer->zstd)
        return packer;
    free(packer);
    return NULL;
}

void steady_destroy(steady_packer *packer)
{
    if (!packer)
        return;
    for (size_t i = 0; i < MOST_PIECES; i++)
        free(packer->pieces[i].packed);
    ZSTD_freeCCtx(packer->zstd);
    free(packer);
}

static bool add_piece(steady_packer *packer, const uint8_t *bytes, size_t size, size_t most)
{
    if (packer->count == MOST_PIECES)
        return false;
    state_piece *piece = &packer->pieces[packer->count++];
    piece->most = ZSTD_compressBound(most) + PADDING_HEAD_BYTES;
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    if (piece->packed && XXH128_isEqual(hash, piece->hash))
        return true;
    size_t packed_size =
        ZSTD_compressCCtx(packer->zstd, packer->packed, sizeof packer->packed, bytes, size, SAVED_COMPRESSION_LEVEL);
    uint8_t *packed = ZSTD_isError(packed_size) ? NULL : realloc(piece->packed, packed_size);
    if (!packed)
        return false;
    piece->packed = memcpy(packed, packer->packed, packed_size);
    piece->size = packed_size;
    piece->hash = hash;
    return true;
}

static void add_gathered(steady_packer *packer)
{
    size_t size = packer->gathered.at;
    size_t most = (size / GATHERED_STEP_BYTES + 1) * GATHERED_STEP_BYTES;
    packer->has_failed |= size > 0 && !add_piece(packer, packer->gathered_bytes, size, most);
    packer->gathered.at = 0;
}

static void take_field(state_walk *walk, const state_field *field)
{
    steady_packer *packer = walk->context;
    if (!saved_is_plain_bytes(field) || field->count < PIECE_BYTES) {
        field_stream counted = {.at = packer->gathered.at};
        saved_write_field(&counted, field);
        packer->has_failed |= counted.at > MOST_GATHERED_BYTES;
        if (!packer->has_failed)
            saved_write_field(&packer->gathered, field);
        return;
    }
    add_gathered(packer);
    for (size_t at = 0; at < field->count; at += PIECE_BYTES) {
        size_t size = field->count - at < PIECE_BYTES ? field->count - at : PIECE_BYTES;
        packer->has_failed |= !add_piece(packer, (const uint8_t *)field->items + at, size, size);
    }
}

static size_t least_size(const steady_packer *packer)
{
    size_t size = SAVED_HEADER_BYTES;
    for (size_t i = 0; i < packer->count; i++)
        size += packer->pieces[i].size + PADDING_HEAD_BYTES;
    return size;
}

size_t steady_take(steady_packer *packer, const aries_machine *machine)
{
    packer->count = 0;
    packer->has_failed = false;
    packer->gathered = (field_stream){.bytes = packer->gathered_bytes};
    saved_visit(machine, take_field, packer);
    add_gathered(packer);
    return packer->has_failed ? 0 : least_size(packer);
}

/* Each piece gets all that it could need; or else what it had last time; or else an equal share of what is spare. */
static void share_room(steady_packer *packer, size_t size)
{
    size_t most = SAVED_HEADER_BYTES;
    size_t had = SAVED_HEADER_BYTES;
    bool all_fit = true;
    for (const state_piece *piece = packer->pieces; piece < packer->pieces + packer->count; piece++) {
        most += piece->most;
        had += piece->room;
        all_fit &= piece->size + PADDING_HEAD_BYTES <= piece->room;
    }
    size_t share = (size - least_size(packer)) / packer->count;
    for (state_piece *piece = packer->pieces; piece < packer->pieces + packer->count; piece++) {
        if (most <= size)
            piece->room = piece->most;
        else if (!all_fit || had > size)
            piece->room = piece->size + PADDING_HEAD_BYTES + share;
    }
}

static void put_word(uint8_t *bytes, size_t value)
{
    for (size_t i = 0; i < sizeof(uint32_t); i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

bool steady_write(steady_packer *packer, const aries_program *program, uint8_t *file, size_t size)
{
    if (packer->has_failed || packer->count == 0 || size < least_size(packer) || size > UINT32_MAX)
        return false;
    share_room(packer, size);
    size_t at = SAVED_HEADER_BYTES;
    for (size_t i = 0; i < packer->count; i++) {
        const state_piece *piece = &packer->pieces[i];
        size_t room = i + 1 < packer->count ? piece->room : size - at;
        uint8_t *padding = file + at + piece->size;
        size_t zeros = room - piece->size - PADDING_HEAD_BYTES;
        memcpy(file + at, piece->packed, piece->size);
        put_word(padding, ZSTD_MAGIC_SKIPPABLE_START);
        put_word(padding + sizeof(uint32_t), zeros);
        memset(padding + PADDING_HEAD_BYTES, 0, zeros);
        at += room;
    }
    saved_write_header(program, file, size);
    return true;
}
