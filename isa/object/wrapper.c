/*
 * What the SDK wraps a COFF file in for a player. nuon.run is a header and a signature, then the program. NUON.CD is a
 * small file system that holds a signed loader, nuon.run, and the program that this starts, cd_app.cof.
 */
#include "isa/bytes.h"
#include "isa/object/formats.h"

#include <string.h>

enum { SIGNED_PAYLOAD = 0x50, SIGNED_HEADER_BYTES = 0x70 };

/* A header, then records until one that has no name. */
enum { ROM_NAME_BYTES = 16, ROM_OFFSET = 16, ROM_SIZE = 20, ROM_RECORD_BYTES = 32, ROM_MOST_RECORDS = 64 };

enum { MOST_WRAPPERS = 4 };

static const char signed_magic[] = "Bles", rom_magic[] = "NUONROM-DISK";

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* Source can begin with the same letters, but not with the zero that follows them here. */
image_wrapper image_wrapper_of(const uint8_t *bytes, size_t size)
{
    if (starts_with(bytes, size, signed_magic) && (size == strlen(signed_magic) || !bytes[strlen(signed_magic)]))
        return IMAGE_NUON_RUN;
    bool is_cut_short = size >= strlen("NUON") && size < strlen(rom_magic) && memcmp(bytes, rom_magic, size) == 0;
    return is_cut_short || starts_with(bytes, size, rom_magic) ? IMAGE_NUON_CD : IMAGE_UNWRAPPED;
}

static bool narrow(image_reader *reader, const char *what, uint32_t offset, uint64_t size)
{
    if (!image_require(reader, what, offset, size))
        return false;
    reader->bytes += offset;
    reader->size = size;
    return true;
}

static bool skip_signature(image_reader *reader)
{
    if (!image_require(reader, "the header of nuon.run", 0, SIGNED_HEADER_BYTES))
        return false;
    uint32_t payload = isa_get32(reader->bytes + SIGNED_PAYLOAD);
    if (payload < SIGNED_HEADER_BYTES)
        return isa_fail(reader->error, "corrupt: offset %d of nuon.run puts the program inside the header",
                        SIGNED_PAYLOAD);
    return narrow(reader, "the signed program", payload, payload < reader->size ? reader->size - payload : 1);
}

static bool find_application(image_reader *reader)
{
    const uint8_t *chosen = NULL;
    for (size_t index = 1; index <= ROM_MOST_RECORDS; index++) {
        if (!image_require(reader, "the directory of NUON.CD", index * ROM_RECORD_BYTES, ROM_RECORD_BYTES))
            return false;
        const uint8_t *record = reader->bytes + index * ROM_RECORD_BYTES;
        bool is_application = strncmp((const char *)record, "cd_app.cof", ROM_NAME_BYTES) == 0;
        if (is_application || strncmp((const char *)record, "nuon.run", ROM_NAME_BYTES) == 0)
            chosen = record;
        if (is_application || !record[0])
            break;
    }
    if (!chosen)
        return isa_fail(reader->error, "the directory of NUON.CD, at offset %d, has neither cd_app.cof nor nuon.run",
                        ROM_RECORD_BYTES);
    return narrow(reader, "the program in NUON.CD", isa_get32(chosen + ROM_OFFSET), isa_get32(chosen + ROM_SIZE));
}

bool image_unwrap(image_reader *reader)
{
    const uint8_t *start = reader->bytes;
    image_wrapper wrapper = reader->image->wrapper = image_wrapper_of(reader->bytes, reader->size);
    for (int depth = 0; wrapper != IMAGE_UNWRAPPED; depth++) {
        if (depth == MOST_WRAPPERS)
            return isa_fail(reader->error, "nested too deeply: the limit is %d wrappers", MOST_WRAPPERS);
        if (!(wrapper == IMAGE_NUON_CD ? find_application : skip_signature)(reader))
            return false;
        wrapper = image_wrapper_of(reader->bytes, reader->size);
    }
    return image_has_magic(reader->bytes, reader->size) ||
           isa_fail(reader->error, "the program at offset %td is encrypted, or in an unknown format",
                    reader->bytes - start);
}
