/* Volume descriptors are those of ECMA-119 (ISO 9660) and ECMA-167 (UDF). */
#include "emu/disc/identify.h"

#include "emu/disc/cue.h"
#include "emu/disc/sectors.h"
#include "isa/object/image.h"

#include <string.h>

enum { SEVEN_ZIP_DIRECTORY = 12, SEVEN_ZIP_DIRECTORY_SIZE = 20, SEVEN_ZIP_HEAD_BYTES = 32 };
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

static const magic_number seven_zip_magics[] = {MAGIC("7z\xbc\xaf\x27", NULL), {{0}, 0, 0}};

static const magic_number foreign_magics[] = {
    MAGIC("Rar!\x1a\x07", "a RAR archive: unpack it first"),
    MAGIC("\x1f\x8b\x08", "a gzip file: unpack it first"),
    MAGIC("\xfd"
          "7zXZ",
          "an xz file: unpack it first"),
    MAGIC("MComprHD", "a CHD image: convert it to an ISO first"),
    MAGIC("ECM\0", "an ECM file: turn it back into a .bin first"),
    MAGIC(SECTORS_SYNC, "a raw CD image that " IDENTIFY_NO_FILE_SYSTEM),
    {{0}, 0, 0},
};

static const magic_number *find_magic(const magic_number *magics, const uint8_t *head, size_t size)
{
    for (; magics->size; magics++)
        if (size >= magics->size && memcmp(head, magics->bytes, magics->size) == 0)
            return magics;
    return NULL;
}

bool identify_is_descriptor(const uint8_t head[DISC_DESCRIPTOR_HEAD_BYTES], const char *name)
{
    return memcmp(head + 1, name, DISC_DESCRIPTOR_HEAD_BYTES - 1) == 0;
}

bool identify_image(byte_source *source, file_kind *kind, aries_error *error)
{
    bool is_iso = false;
    bool is_udf = false;
    for (uint64_t sector = DISC_FIRST_DESCRIPTOR; sector < DISC_FIRST_DESCRIPTOR + DISC_MOST_DESCRIPTORS && !is_udf;
         sector++) {
        uint8_t head[DISC_DESCRIPTOR_HEAD_BYTES] = {0};
        uint64_t offset = sector * DISC_SECTOR_BYTES;
        if (!source_read(source, offset, head, source_bytes_at(source, offset, sizeof head), error))
            return false;
        if (identify_is_descriptor(head, "CD001"))
            is_iso = true;
        else if (identify_is_descriptor(head, "NSR02") || identify_is_descriptor(head, "NSR03"))
            is_udf = true;
        else if (!identify_is_descriptor(head, "BEA01") && !identify_is_descriptor(head, "BOOT2"))
            break;
    }
    *kind = is_iso ? (is_udf ? KIND_BRIDGE : KIND_ISO) : (is_udf ? KIND_UDF : KIND_OTHER);
    return true;
}

bool identify_source(byte_source *source, file_kind *kind, aries_error *error)
{
    uint8_t head[IMAGE_HEAD_BYTES];
    size_t size = source_bytes_at(source, 0, sizeof head);
    if (!source_read(source, 0, head, size, error))
        return false;
    *kind = image_is_program(head, size)               ? KIND_PROGRAM
            : find_magic(zip_magics, head, size)       ? KIND_ZIP
            : find_magic(seven_zip_magics, head, size) ? KIND_7Z
                                                       : KIND_OTHER;
    if (*kind == KIND_OTHER && !identify_image(source, kind, error))
        return false;
    if (*kind != KIND_OTHER)
        return true;
    bool is_raw = false, is_sheet = false;
    if (!sectors_are_raw(source, &is_raw, error) || !cue_is_sheet(source, &is_sheet, error))
        return false;
    *kind = is_raw ? KIND_RAW_CD : is_sheet ? KIND_CUE_SHEET : KIND_OTHER;
    return true;
}

const char *identify_name(file_kind kind)
{
    static const char *const names[] = {
        [KIND_FOLDER] = "folder",       [KIND_ROM] = "NUON.CD",
        [KIND_ZIP] = "ZIP archive",     [KIND_7Z] = "7z archive",
        [KIND_RAW_CD] = "raw CD image", [KIND_ISO] = "ISO 9660 image",
        [KIND_UDF] = "UDF image",       [KIND_BRIDGE] = "ISO 9660 and UDF bridge image",
    };
    return names[kind];
}

bool identify_refuse_foreign(byte_source *source, aries_error *error)
{
    uint8_t head[LONGEST_MAGIC];
    size_t size = source_bytes_at(source, 0, sizeof head);
    if (!source_read(source, 0, head, size, error))
        return false;
    enum { DESCRIPTORS_AT = DISC_FIRST_DESCRIPTOR * DISC_SECTOR_BYTES };
    if (size > 0 && source->size < DESCRIPTORS_AT + 2 * DISC_SECTOR_BYTES &&
        memcmp(head, (uint8_t[LONGEST_MAGIC]){0}, size) == 0)
        return fail_with(error,
                         "not a NUON program: it starts with zeros, like a disc image that is truncated before "
                         "its descriptors at offset %d",
                         DESCRIPTORS_AT);
    const magic_number *magic = find_magic(foreign_magics, head, size);
    return !magic || fail_with(error, "not a NUON program, but %s", magic->advice);
}

bool identify_require_sectors(const byte_source *source, uint64_t count, aries_error *error)
{
    return source_require(source, "the disc image", 0, count * DISC_SECTOR_BYTES, error);
}

bool identify_read_sector(byte_source *source, uint64_t sector, uint8_t bytes[DISC_SECTOR_BYTES], aries_error *error)
{
    return identify_require_sectors(source, sector + 1, error) &&
           source_read(source, sector * DISC_SECTOR_BYTES, bytes, DISC_SECTOR_BYTES, error);
}

bool identify_check_udf_length(byte_source *source, aries_error *error)
{
    uint8_t sector[DISC_SECTOR_BYTES];
    if (!identify_read_sector(source, UDF_ANCHOR_SECTOR, sector, error))
        return false;
    uint64_t first = source_little_endian(sector + UDF_ANCHOR_SEQUENCE);
    for (uint64_t index = 0; index < DISC_MOST_DESCRIPTORS; index++) {
        if (!identify_read_sector(source, first + index, sector, error))
            return false;
        uint64_t start = source_little_endian(sector + UDF_PARTITION_START);
        if (sector[0] == UDF_PARTITION && sector[1] == 0)
            return identify_require_sectors(source, start + source_little_endian(sector + UDF_PARTITION_SECTORS),
                                            error);
    }
    return fail_with(error, "corrupt: the UDF anchor, in sector %d, leads to no partition", UDF_ANCHOR_SECTOR);
}

/* The directory comes last. Sizes beyond 32 bits are past the limit on it. */
bool identify_check_7z_length(byte_source *source, aries_error *error)
{
    uint8_t head[SEVEN_ZIP_HEAD_BYTES];
    if (!source_require(source, "the 7z archive's header", 0, sizeof head, error) ||
        !source_read(source, 0, head, sizeof head, error))
        return false;
    uint64_t offset = (uint64_t)source_little_endian(head + SEVEN_ZIP_DIRECTORY + 4) << 32 |
                      source_little_endian(head + SEVEN_ZIP_DIRECTORY);
    return source_require(source, "the 7z archive's directory", sizeof head + offset,
                          source_little_endian(head + SEVEN_ZIP_DIRECTORY_SIZE), error);
}
