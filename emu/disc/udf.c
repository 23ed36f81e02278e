/*
 * UDF images, by ECMA-167 and OSTA's UDF 2.60. libudfread is not used, since it prints on stderr and cannot be told not
 * to. A file's entry is read only when the file is opened, since it may lie anywhere. An image's chains may never end,
 * so each job has a limit on the sectors that it reads.
 */
#include "emu/disc/volume.h"
#include "isa/base/encoding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECTOR = DISC_SECTOR_BYTES, MOST_SECTORS_TO_LIST = 1 << 16, MOST_SECTORS_TO_OPEN = 16, MOST_MAPS = 4 };

/* What a descriptor's tag calls it, and then where each kind has its fields. */
enum { ANCHOR = 2, POINTER = 3, PARTITION = 5, LOGICAL_VOLUME = 6, TERMINATOR = 8 };
enum { FILE_SET = 256, IDENTIFIER = 257, MORE_EXTENTS = 258, ENTRY = 261, EXTENDED_ENTRY = 266 };
enum { TAG_SUM = 4, TAG_CRC = 8, TAG_CRC_BYTES = 10, TAG_BYTES = 16, CRC_POLYNOMIAL = 0x11021 };
enum { ANCHOR_SECTOR = 256, ANCHOR_MAIN = 20, ANCHOR_RESERVE = 28, POINTER_NEXT = 24, FILE_SET_ROOT = 404 };
enum { PARTITION_NUMBER = 22, PARTITION_START = 188 };
enum { LOGICAL_BLOCK = 212, LOGICAL_DOMAIN = 217, LOGICAL_FILE_SET = 252, LOGICAL_MAP_COUNT = 268, LOGICAL_MAPS = 440 };
enum { MAP_NUMBER = 4, MAP_KIND = 5, MAP_METADATA = 40, MAP_MIRROR = 44 };
enum { ENTRY_STRATEGY = 20, ENTRY_TYPE = 27, ENTRY_FORM = 34, ENTRY_SIZE = 56, ENTRY_HEAD = 176, EXTENDED_HEAD = 216 };
enum { NAME_FLAGS = 18, NAME_LENGTH = 19, NAME_ENTRY = 24, NAME_GAP = 36, NAME_HEAD = 38, MORE_EXTENTS_HEAD = 24 };

enum { PLAIN_STRATEGY = 4, TYPE_FOLDER = 4, IS_FOLDER = 2, IS_DELETED = 4, IS_PARENT = 8 };
enum { FORM_SHORT, FORM_LONG, FORM_EXTENDED, FORM_INLINE };
enum { EXTENT_RECORDED = 0, EXTENT_CONTINUES = 3, EXTENT_KIND_SHIFT = 30 };

typedef struct {
    byte_source *image;
    uint64_t starts[MOST_MAPS]; /* the first sector of each partition; 0 for one that we cannot read */
    uint64_t physical_start;

    /* Of the job in hand. */
    uint64_t sectors_left;
    aries_error cause; /* of a read that failed, or empty */
} udf_reader;

/* Offsets are in the image. One of 0 stands for zeros that are not recorded. */
typedef struct {
    uint64_t offset, size;
} udf_extent;

typedef struct {
    byte_source head, *image;
    bool is_folder;
    size_t count;
    udf_extent extents[];
} udf_file;

static uint32_t read_16(const uint8_t *bytes)
{
    return (uint32_t)bytes[1] << 8 | bytes[0];
}

static void start_job(udf_reader *reader, uint64_t most_sectors)
{
    reader->sectors_left = most_sectors;
    reader->cause.message[0] = '\0';
}

/* A read that failed says more than the job's own error. */
static bool end_job(const udf_reader *reader, bool has_worked, aries_error *error)
{
    if (!has_worked && reader->cause.message[0])
        *error = reader->cause;
    return has_worked;
}

static bool spend(udf_reader *reader, uint64_t sectors)
{
    if (sectors > reader->sectors_left)
        return fail_with(&reader->cause,
                         "corrupt: the limit on sectors that describe a UDF image is %d, and %d for a file",
                         MOST_SECTORS_TO_LIST, MOST_SECTORS_TO_OPEN);
    reader->sectors_left -= sectors;
    return true;
}

/* Returns the descriptor's kind, or 0 if it is damaged (3/7.2). */
static uint32_t kind_of(udf_reader *reader, const uint8_t *tag, size_t size, uint64_t sector)
{
    uint8_t sum = 0;
    for (int i = 0; i < TAG_BYTES; i++)
        sum = (uint8_t)(sum + (i == TAG_SUM ? 0 : tag[i]));
    if (sum != tag[TAG_SUM])
        return 0;
    size_t end = TAG_BYTES + read_16(tag + TAG_CRC_BYTES);
    uint32_t crc = 0;
    for (size_t i = TAG_BYTES; i < end && end <= size; i++) {
        crc ^= (uint32_t)tag[i] << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc & 0x8000 ? CRC_POLYNOMIAL : 0);
    }
    if (end > size || crc == read_16(tag + TAG_CRC))
        return read_16(tag);
    return fail_with(&reader->cause,
                     "corrupt: a descriptor in sector %" PRIu64 " of the UDF image does not match its CRC", sector);
}

static uint32_t read_descriptor(udf_reader *reader, uint64_t sector, uint8_t bytes[SECTOR])
{
    bool is_read =
        sector && spend(reader, 1) && source_read(reader->image, sector * SECTOR, bytes, SECTOR, &reader->cause);
    return is_read ? kind_of(reader, bytes, SECTOR, sector) : 0;
}

/* The first sector of the partition that an address names (4/7.1), or 0. */
static uint64_t start_of(const udf_reader *reader, const uint8_t *address)
{
    return read_16(address + 4) < MOST_MAPS ? reader->starts[read_16(address + 4)] : 0;
}

static uint64_t sector_of(uint64_t start, const uint8_t *address)
{
    return start ? start + source_little_endian(address) : 0;
}

static bool read_file(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    const udf_file *file = (udf_file *)source;
    uint64_t start = 0;
    for (const udf_extent *extent = file->extents; size > 0; start += extent++->size) {
        if (extent == file->extents + file->count)
            return fail_with(error, "corrupt: the UDF image has no data for offset %" PRIu64 " of the file", offset);
        uint64_t left = start + extent->size > offset ? start + extent->size - offset : 0;
        size_t part = left < size ? (size_t)left : size;
        if (!extent->offset)
            memset(bytes, 0, part);
        else if (!source_read(file->image, extent->offset + offset - start, bytes, part, error))
            return false;
        bytes += part, offset += part, size -= part;
    }
    return true;
}

static bool add_extents(udf_reader *reader, udf_file **file, uint8_t *bytes, size_t at, size_t end, uint64_t start)
{
    int form = bytes[ENTRY_FORM] & 3;
    size_t step = form == FORM_SHORT ? 8 : form == FORM_LONG ? 16 : 20;
    for (int sectors = 1; end <= SECTOR && at + step <= end;) {
        uint32_t kind = source_little_endian(bytes + at) >> EXTENT_KIND_SHIFT;
        uint64_t size = source_little_endian(bytes + at) & ((1U << EXTENT_KIND_SHIFT) - 1);
        const uint8_t *address = bytes + at + (form == FORM_EXTENDED ? 12 : 4);
        /* A file's data is never in the metadata partition, where its entry may be. */
        uint64_t own = (*file)->is_folder || kind == EXTENT_CONTINUES ? start : reader->physical_start;
        uint64_t sector = sector_of(form == FORM_SHORT ? own : start_of(reader, address), address);
        at += step;
        if (size == 0)
            break;
        if (kind == EXTENT_CONTINUES) {
            /* The limit for one file applies to each folder too. */
            if (!spend(reader, ++sectors > MOST_SECTORS_TO_OPEN ? UINT64_MAX : 0) ||
                read_descriptor(reader, sector, bytes) != MORE_EXTENTS)
                return false;
            at = MORE_EXTENTS_HEAD;
            end = at + source_little_endian(bytes + at - 4);
            continue;
        }
        size_t room = sizeof **file + ((*file)->count + 1) * sizeof(udf_extent);
        udf_file *grown = sector || kind != EXTENT_RECORDED ? realloc(*file, room) : NULL;
        if (!grown)
            return false;
        *file = grown;
        grown->extents[grown->count++] =
            (udf_extent){kind == EXTENT_RECORDED ? sector * SECTOR : 0, (size + SECTOR - 1) / SECTOR * SECTOR};
    }
    return end <= SECTOR;
}

/* From its entry (4/14.9 and 4/14.17), which ends with a list of extents or with the data. The caller frees it. */
static udf_file *open_file(udf_reader *reader, uint64_t start, uint64_t sector)
{
    uint8_t entry[SECTOR];
    uint32_t kind = read_descriptor(reader, sector, entry);
    if ((kind != ENTRY && kind != EXTENDED_ENTRY) || read_16(entry + ENTRY_STRATEGY) != PLAIN_STRATEGY)
        return NULL;
    size_t head = kind == ENTRY ? ENTRY_HEAD : EXTENDED_HEAD;
    uint64_t at = head + (uint64_t)source_little_endian(entry + head - 8);
    uint64_t end = at + source_little_endian(entry + head - 4);
    uint64_t size =
        (uint64_t)source_little_endian(entry + ENTRY_SIZE + 4) << 32 | source_little_endian(entry + ENTRY_SIZE);
    if (end > SECTOR || size > INT64_MAX)
        return NULL;
    udf_file *file = source_create(sizeof *file + sizeof(udf_extent), (byte_source){.size = size, .read = read_file},
                                   &reader->cause);
    if (!file)
        return NULL;
    file->image = reader->image;
    file->is_folder = entry[ENTRY_TYPE] == TYPE_FOLDER;
    if ((entry[ENTRY_FORM] & 3) == FORM_INLINE) {
        file->extents[file->count++] = (udf_extent){sector * SECTOR + at, end - at};
    } else if (!add_extents(reader, &file, entry, at, end, start)) {
        free(file);
        return NULL;
    }
    return file;
}

/* A volume's entry has, as its offset, the partition's first sector above the entry's block in that. */
static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    uint64_t start = entry->offset >> 32;
    start_job(volume->reader, MOST_SECTORS_TO_OPEN);
    udf_file *file = start ? open_file(volume->reader, start, start + (uint32_t)entry->offset) : NULL;
    end_job(volume->reader, file || fail_with(error, "corrupt: the UDF image has no entry for the file"), error);
    return (byte_source *)file;
}

static bool add_folder(disc_volume *volume, const uint8_t *address, const char *prefix, aries_error *error);

/* A name's first byte gives the bits in each of its characters. */
static bool add_item(disc_volume *volume, const uint8_t *item, const char *prefix, aries_error *error)
{
    const uint8_t *stored = item + NAME_HEAD + read_16(item + NAME_GAP);
    if (item[NAME_FLAGS] & (IS_DELETED | IS_PARENT) || item[NAME_LENGTH] == 0)
        return true;
    char name[VOLUME_PATH_BYTES] = "";
    if (*stored == 8 || *stored == 16)
        encoding_convert(*stored == 8 ? "ISO-8859-1" : "UTF-16BE", stored + 1, item[NAME_LENGTH] - 1U, name, NULL);
    bool is_name = volume_is_plain_name(name);
    bool is_folder = item[NAME_FLAGS] & IS_FOLDER;
    char path[2 * VOLUME_PATH_BYTES + 1];
    snprintf(path, sizeof path, "%s%s%s", prefix, name, is_folder ? "/" : "");
    const uint8_t *address = item + NAME_ENTRY;
    volume_entry entry = {.offset = start_of(volume->reader, address) << 32 | source_little_endian(address)};
    return volume_add(volume, is_name ? path : NULL, is_folder, entry, error) &&
           (!is_name || !is_folder || add_folder(volume, address, path, error));
}

/* One that holds itself meets the limit on depth. */
static bool add_folder(disc_volume *volume, const uint8_t *address, const char *prefix, aries_error *error)
{
    udf_reader *reader = volume->reader;
    udf_file *folder = open_file(reader, start_of(reader, address), sector_of(start_of(reader, address), address));
    bool is_sound = folder && folder->is_folder && spend(reader, (folder->head.size + SECTOR - 1) / SECTOR);
    size_t size = is_sound ? (size_t)folder->head.size : 0;
    uint8_t *items = is_sound ? malloc(size + 1) : NULL;
    is_sound = items && source_read(&folder->head, 0, items, size, &reader->cause);
    bool is_added = true;
    for (size_t at = 0, length; is_sound && is_added && at + NAME_HEAD <= size; at += (length + 3) & ~(size_t)3) {
        length = NAME_HEAD + read_16(items + at + NAME_GAP) + items[at + NAME_LENGTH];
        size_t padded = at + length + 3 <= size ? length + 3 : size - at;
        is_sound = at + length <= size &&
                   kind_of(reader, items + at, padded, (folder->extents[0].offset + at) / SECTOR) == IDENTIFIER;
        is_added = is_sound && add_item(volume, items + at, prefix, error);
    }
    free(items);
    free(folder);
    return is_sound ? is_added : fail_with(error, "corrupt: the UDF image's folder /%s cannot be read", prefix);
}

/* From UDF 2.50 on, entries and folders are in a partition that is itself a file, of which there is a second copy. */
static uint64_t metadata_start(udf_reader *reader, const uint8_t *address)
{
    udf_file *file = open_file(reader, reader->physical_start, sector_of(reader->physical_start, address));
    uint64_t start = file && file->count ? file->extents[0].offset / SECTOR : 0;
    free(file);
    return start;
}

static void map_partitions(udf_reader *reader, const uint8_t *logical, uint32_t number)
{
    const uint8_t *map = logical + LOGICAL_MAPS;
    for (uint32_t i = 0; i < MOST_MAPS && i < source_little_endian(logical + LOGICAL_MAP_COUNT); i++, map += map[1]) {
        reader->starts[i] = map[0] == 1 && read_16(map + MAP_NUMBER) == number ? reader->physical_start : 0;
        if (map[0] == 2 && strncmp((const char *)map + MAP_KIND, "*UDF Metadata", strlen("*UDF Metadata")) == 0) {
            uint64_t start = metadata_start(reader, map + MAP_METADATA);
            reader->starts[i] = start ? start : metadata_start(reader, map + MAP_MIRROR);
        }
    }
}

/* Follows a sequence of volume descriptors to the file set's. */
static bool find_file_set(udf_reader *reader, uint64_t sector, uint8_t bytes[SECTOR])
{
    uint8_t logical[SECTOR] = {0};
    uint32_t kind = 0, number = 0;
    reader->physical_start = 0;
    for (int i = 0; i < DISC_MOST_DESCRIPTORS && kind != TERMINATOR && !(*logical && reader->physical_start); i++) {
        kind = read_descriptor(reader, sector++, bytes);
        if (kind == POINTER)
            sector = source_little_endian(bytes + POINTER_NEXT);
        if (kind == LOGICAL_VOLUME && !*logical)
            memcpy(logical, bytes, SECTOR);
        if (kind == PARTITION && !reader->physical_start) {
            reader->physical_start = source_little_endian(bytes + PARTITION_START);
            number = read_16(bytes + PARTITION_NUMBER);
        }
    }
    if (source_little_endian(logical + LOGICAL_BLOCK) != SECTOR ||
        strncmp((char *)logical + LOGICAL_DOMAIN, "*OSTA UDF Compliant", strlen("*OSTA UDF Compliant")) != 0)
        return false;
    map_partitions(reader, logical, number);
    const uint8_t *address = logical + LOGICAL_FILE_SET;
    return read_descriptor(reader, sector_of(start_of(reader, address), address), bytes) == FILE_SET;
}

/* The second anchor, at the end, is not looked for, since in a ZIP archive it is slow to reach. */
bool volume_list_udf(disc_volume *volume, aries_error *error)
{
    udf_reader *reader = volume->reader = calloc(1, sizeof *reader);
    volume->free_reader = free;
    volume->open = open_entry;
    if (!reader)
        return fail_with(error, "out of memory");
    reader->image = volume->source;
    start_job(reader, MOST_SECTORS_TO_LIST);
    uint8_t anchor[SECTOR], file_set[SECTOR];
    if (read_descriptor(reader, ANCHOR_SECTOR, anchor) != ANCHOR ||
        !(find_file_set(reader, source_little_endian(anchor + ANCHOR_MAIN), file_set) ||
          find_file_set(reader, source_little_endian(anchor + ANCHOR_RESERVE), file_set)))
        return end_job(reader, fail_with(error, "corrupt: the UDF image's volume descriptors cannot be read"), error);
    start_job(reader, reader->sectors_left);
    return end_job(reader, add_folder(volume, file_set + FILE_SET_ROOT, "", error), error);
}
