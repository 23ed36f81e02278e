/* Volume descriptors are those of ECMA-119 (ISO 9660) and ECMA-167 (UDF). */
#include "emu/disc/identify.h"

#include "isa/bytes.h"
#include "isa/object/image.h"

#include <string.h>

enum { FIRST_DESCRIPTOR = 16, MOST_DESCRIPTORS = 32, DESCRIPTOR_NAME = 1, DESCRIPTOR_NAME_BYTES = 5 };
enum { ISO_PRIMARY = 1, ISO_SECTORS = 80 };
enum { UDF_ANCHOR_SECTOR = 256, UDF_ANCHOR_SEQUENCE = 20 };
enum { UDF_PARTITION = 5, UDF_PARTITION_START = 188, UDF_PARTITION_SECTORS = 192 };

enum { LONGEST_MAGIC = 12 };

typedef struct {
    char bytes[LONGEST_MAGIC + 1];
    size_t size;
    const char *advice;
} magic_number;

#define MAGIC(bytes, advice)             \
    {                                    \
        bytes, sizeof(bytes) - 1, advice \
    }

static const magic_number zip_magics[] = {
    MAGIC("PK\3\4", NULL), MAGIC("PK\5\6", NULL), MAGIC("PK\7\10", NULL), {{0}, 0, 0}};

static const magic_number foreign_magics[] = {
    MAGIC("7z\xbc\xaf\x27\x1c", "a 7z archive: unpack it first"),
    MAGIC("Rar!\x1a\x07", "a RAR archive: unpack it first"),
    MAGIC("\x1f\x8b\x08", "a gzip file: unpack it first"),
    MAGIC("\xfd"
          "7zXZ",
          "an xz file: unpack it first"),
    MAGIC("MComprHD", "a CHD image: convert it to an ISO first"),
    MAGIC("\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0",
          "a raw CD image, of 2352-byte sectors: convert it to an ISO first"),
    {{0}, 0, 0},
};

static const magic_number *find_magic(const magic_number *magics, const uint8_t *head, size_t size)
{
    for (; magics->size; magics++)
        if (size >= magics->size && memcmp(head, magics->bytes, magics->size) == 0)
            return magics;
    return NULL;
}

static uint32_t little_endian(const uint8_t *bytes)
{
    return isa_get32((const uint8_t[]){bytes[3], bytes[2], bytes[1], bytes[0]});
}

static bool is_named(const uint8_t *descriptor, const char *name)
{
    return memcmp(descriptor + DESCRIPTOR_NAME, name, DESCRIPTOR_NAME_BYTES) == 0;
}

static bool identify_image(byte_source *source, file_kind *kind, isa_error *error)
{
    bool is_iso = false;
    bool is_udf = false;
    for (uint64_t sector = FIRST_DESCRIPTOR; sector < FIRST_DESCRIPTOR + MOST_DESCRIPTORS && !is_udf; sector++) {
        uint8_t head[DESCRIPTOR_NAME + DESCRIPTOR_NAME_BYTES] = {0};
        uint64_t offset = sector * DISC_SECTOR_BYTES;
        if (!source_read(source, offset, head, source_bytes_at(source, offset, sizeof head), error))
            return false;
        if (is_named(head, "CD001"))
            is_iso = true;
        else if (is_named(head, "NSR02") || is_named(head, "NSR03"))
            is_udf = true;
        else if (!is_named(head, "BEA01") && !is_named(head, "BOOT2"))
            break;
    }
    *kind = is_iso ? (is_udf ? KIND_BRIDGE : KIND_ISO) : (is_udf ? KIND_UDF : KIND_OTHER);
    return true;
}

bool identify_source(byte_source *source, file_kind *kind, isa_error *error)
{
    uint8_t head[IMAGE_HEAD_BYTES];
    size_t size = source_bytes_at(source, 0, sizeof head);
    if (!source_read(source, 0, head, size, error))
        return false;
    *kind = image_is_program(head, size) ? KIND_PROGRAM : find_magic(zip_magics, head, size) ? KIND_ZIP : KIND_OTHER;
    return *kind != KIND_OTHER || identify_image(source, kind, error);
}

const char *identify_name(file_kind kind)
{
    static const char *const names[] = {
        [KIND_FOLDER] = "folder",
        [KIND_ZIP] = "ZIP archive",
        [KIND_ISO] = "ISO 9660 image",
        [KIND_UDF] = "UDF image",
        [KIND_BRIDGE] = "ISO 9660 and UDF bridge image",
    };
    return names[kind];
}

bool identify_refuse_foreign(byte_source *source, isa_error *error)
{
    uint8_t head[LONGEST_MAGIC];
    size_t size = source_bytes_at(source, 0, sizeof head);
    if (!source_read(source, 0, head, size, error))
        return false;
    enum { DESCRIPTORS_AT = FIRST_DESCRIPTOR * DISC_SECTOR_BYTES };
    if (size > 0 && source->size < DESCRIPTORS_AT + 2 * DISC_SECTOR_BYTES &&
        memcmp(head, (uint8_t[LONGEST_MAGIC]){0}, size) == 0)
        return isa_fail(error,
                        "not a NUON program: it starts with zeros, like a disc image that is truncated before "
                        "its descriptors at offset %d",
                        DESCRIPTORS_AT);
    const magic_number *magic = find_magic(foreign_magics, head, size);
    return !magic || isa_fail(error, "not a NUON program, but %s", magic->advice);
}

static bool require_sectors(const byte_source *source, uint64_t count, isa_error *error)
{
    return source_require(source, "the disc image", 0, count * DISC_SECTOR_BYTES, error);
}

static bool read_sector(byte_source *source, uint64_t sector, uint8_t bytes[DISC_SECTOR_BYTES], isa_error *error)
{
    return require_sectors(source, sector + 1, error) &&
           source_read(source, sector * DISC_SECTOR_BYTES, bytes, DISC_SECTOR_BYTES, error);
}

static bool check_iso_length(byte_source *source, isa_error *error)
{
    uint8_t sector[DISC_SECTOR_BYTES];
    return read_sector(source, FIRST_DESCRIPTOR, sector, error) &&
           (sector[0] != ISO_PRIMARY || require_sectors(source, little_endian(sector + ISO_SECTORS), error));
}

static bool check_udf_length(byte_source *source, isa_error *error)
{
    uint8_t sector[DISC_SECTOR_BYTES];
    if (!read_sector(source, UDF_ANCHOR_SECTOR, sector, error))
        return false;
    uint64_t first = little_endian(sector + UDF_ANCHOR_SEQUENCE);
    for (uint64_t index = 0; index < MOST_DESCRIPTORS; index++) {
        if (!read_sector(source, first + index, sector, error))
            return false;
        uint64_t start = little_endian(sector + UDF_PARTITION_START);
        if (sector[0] == UDF_PARTITION && sector[1] == 0)
            return require_sectors(source, start + little_endian(sector + UDF_PARTITION_SECTORS), error);
    }
    return isa_fail(error, "corrupt: the UDF anchor, in sector %d, leads to no partition", UDF_ANCHOR_SECTOR);
}

bool identify_check_length(byte_source *source, file_kind kind, isa_error *error)
{
    return kind == KIND_UDF ? check_udf_length(source, error) : kind == KIND_ZIP || check_iso_length(source, error);
}
