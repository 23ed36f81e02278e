/*
 * ISO 9660 images (ECMA-119), with Rock Ridge names or else Joliet's. libarchive reads an image as a stream, so it
 * loses files that share sectors or lie before their folder, and the other libraries are GPL.
 */
#include "emu/disc/volume.h"
#include "isa/base/bytes.h"
#include "isa/base/encoding.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { PRIMARY = 1, SUPPLEMENTARY = 2, VOLUME_SECTORS = 80, ESCAPES = 88, ROOT_RECORD = 156 };
enum { ATTRIBUTE_SECTORS = 1, EXTENT = 2, SIZE = 10, FLAGS = 25, INTERLEAVE = 26, NAME_LENGTH = 32, NAME = 33 };
enum { IS_FOLDER = 2, IS_ASSOCIATED = 4, HAS_MORE_EXTENTS = 0x80 };
enum { XA_MARK = 6, XA_BYTES = 14 };

/* Rock Ridge's fields. */
enum { FIELD_LENGTH = 2, FIELD_DATA = 4, NUMBER_BYTES = 8, MOST_CONTINUATIONS = 8 };

/* How far after the descriptors a later session's root folder is looked for. */
enum { FARTHEST_ROOT = 512 };

typedef struct {
    disc_volume *volume;
    uint64_t origin; /* the sector of the disc at which the image starts */
    uint64_t directory_bytes;
    bool is_joliet, is_rock_ridge;
    aries_error *error;
} iso_reader;

typedef struct {
    char name[VOLUME_PATH_BYTES];
    uint64_t sector, size;
    bool is_folder, is_left_out, is_unreadable, has_more_extents;
    bool has_mode;
} iso_item;

static bool read_sector(const iso_reader *reader, uint64_t sector, uint8_t bytes[DISC_SECTOR_BYTES])
{
    if (sector < reader->origin)
        return fail_with(reader->error, "a folder of the image lies in an earlier session of its disc");
    return identify_read_sector(reader->volume->source, sector - reader->origin, bytes, reader->error);
}

static bool is_own_record(const uint8_t *record)
{
    return record[0] > NAME && record[NAME_LENGTH] == 1 && record[NAME] == 0 && record[FLAGS] & IS_FOLDER;
}

static bool is_field(const uint8_t *field, const char *name, size_t data_bytes)
{
    return memcmp(field, name, 2) == 0 && field[FIELD_LENGTH] >= FIELD_DATA + data_bytes;
}

static bool read_fields(iso_reader *reader, const uint8_t *field, size_t left, int depth, iso_item *item);

static bool read_continuation(iso_reader *reader, const uint8_t *numbers, int depth, iso_item *item)
{
    uint8_t sector[DISC_SECTOR_BYTES];
    uint64_t offset = source_little_endian(numbers + NUMBER_BYTES);
    uint64_t size = source_little_endian(numbers + 2 * NUMBER_BYTES);
    if (depth == MOST_CONTINUATIONS || offset + size > sizeof sector)
        return fail_with(reader->error, "corrupt: a Rock Ridge record of the image does not end");
    return read_sector(reader, source_little_endian(numbers), sector) &&
           read_fields(reader, sector + offset, (size_t)size, depth + 1, item);
}

/* A folder that lies too deep for ISO 9660 is kept elsewhere, and only its own record has its size. */
static bool follow_moved_folder(iso_reader *reader, const uint8_t *number, iso_item *item)
{
    uint8_t sector[DISC_SECTOR_BYTES] = {0};
    item->is_folder = true;
    item->sector = source_little_endian(number);
    if (!read_sector(reader, item->sector, sector))
        return false;
    item->size = source_little_endian(sector + SIZE);
    return true;
}

/* Adds to the item's name. Links and devices are left out. */
static bool read_fields(iso_reader *reader, const uint8_t *field, size_t left, int depth, iso_item *item)
{
    const uint8_t *continuation = NULL;
    for (size_t size; left >= FIELD_DATA && (size = field[FIELD_LENGTH]) >= FIELD_DATA && size <= left;
         field += size, left -= size) {
        const uint8_t *data = field + FIELD_DATA;
        size_t length = strlen(item->name);
        if (is_field(field, "NM", 1)) {
            snprintf(item->name + length, sizeof item->name - length, "%.*s", (int)size - FIELD_DATA - 1, data + 1);
        } else if (is_field(field, "PX", NUMBER_BYTES)) {
            item->has_mode = true;
            item->is_left_out |= !S_ISREG(source_little_endian(data)) && !S_ISDIR(source_little_endian(data));
        } else if (is_field(field, "CE", 3 * NUMBER_BYTES)) {
            continuation = data;
        } else if (is_field(field, "CL", NUMBER_BYTES) && !follow_moved_folder(reader, data, item)) {
            return false;
        }
        item->is_left_out |= is_field(field, "SL", 0) || is_field(field, "RE", 0);
        item->is_unreadable |= is_field(field, "ZF", 0);
    }
    return !continuation || read_continuation(reader, continuation, depth, item);
}

static bool read_rock_ridge(iso_reader *reader, const uint8_t *record, iso_item *item)
{
    size_t start = NAME + (record[NAME_LENGTH] | 1U);
    if (start + XA_BYTES <= record[0] && memcmp(record + start + XA_MARK, "XA", 2) == 0)
        start += XA_BYTES;
    return start >= record[0] || read_fields(reader, record + start, record[0] - start, 0, item);
}

/* Without its version, and without the dot before an empty extension. */
static void read_name(const iso_reader *reader, const uint8_t *record, char name[VOLUME_PATH_BYTES])
{
    if (reader->is_joliet)
        encoding_convert("UTF-16BE", record + NAME, record[NAME_LENGTH], name, NULL);
    else
        memcpy(name, record + NAME, record[NAME_LENGTH]);
    char *version = strrchr(name, ';');
    if (version && !version[1 + strspn(version + 1, "0123456789")])
        *version = '\0';
    size_t length = strlen(name);
    if (length > 0 && name[length - 1] == '.')
        name[length - 1] = '\0';
}

static bool read_item(iso_reader *reader, const uint8_t *record, iso_item *item)
{
    *item = (iso_item){
        .sector = (uint64_t)source_little_endian(record + EXTENT) + record[ATTRIBUTE_SECTORS],
        .size = source_little_endian(record + SIZE),
        .is_folder = record[FLAGS] & IS_FOLDER,
        .is_left_out = record[FLAGS] & IS_ASSOCIATED,
        .is_unreadable = record[INTERLEAVE] != 0,
        .has_more_extents = record[FLAGS] & HAS_MORE_EXTENTS,
    };
    if (reader->is_rock_ridge && !read_rock_ridge(reader, record, item))
        return false;
    if (!item->name[0])
        read_name(reader, record, item->name);
    /* Each number is stored in both byte orders. Some mastering programs get the second wrong. */
    if (source_little_endian(record + EXTENT) != isa_get32(record + EXTENT + 4) ||
        source_little_endian(record + SIZE) != isa_get32(record + SIZE + 4))
        volume_remark(reader->volume, "the directory may be damaged: it gives two places or sizes for %s", item->name);
    return true;
}

static bool add_folder(iso_reader *reader, const iso_item *folder, const char *prefix);

static bool add_item(iso_reader *reader, const iso_item *item, const char *prefix)
{
    char path[2 * VOLUME_PATH_BYTES + 1];
    snprintf(path, sizeof path, "%s%s%s", prefix, item->name, item->is_folder ? "/" : "");
    bool is_listed = !item->is_left_out && volume_is_plain_name(item->name);
    volume_entry entry = {.size = item->size};
    if (item->size > 0 && (item->is_unreadable || item->sector < reader->origin))
        entry.storage = STORED_OTHERWISE;
    else if (item->size > 0)
        entry.offset = (item->sector - reader->origin) * DISC_SECTOR_BYTES;
    return volume_add(reader->volume, is_listed ? path : NULL, item->is_folder, entry, reader->error) &&
           (!is_listed || !item->is_folder || add_folder(reader, item, path));
}

/* A file of several extents has a record for each. `item` is that of the record before. */
static bool add_record(iso_reader *reader, const uint8_t *record, iso_item *item, const char *prefix)
{
    iso_item next;
    if (!read_item(reader, record, &next))
        return false;
    if (item->has_more_extents) {
        item->is_unreadable |= next.sector * DISC_SECTOR_BYTES != item->sector * DISC_SECTOR_BYTES + item->size;
        item->size += next.size;
        item->has_more_extents = next.has_more_extents;
    } else {
        *item = next;
    }
    return item->has_more_extents || add_item(reader, item, prefix);
}

static bool fail_in_folder(const iso_reader *reader, const char *prefix, uint64_t sector)
{
    return fail_with(reader->error, "corrupt: the ISO 9660 image's folder /%s cannot be read, in sector %" PRIu64,
                     prefix, sector);
}

/* One that holds itself meets the limit on depth. */
static bool add_folder(iso_reader *reader, const iso_item *folder, const char *prefix)
{
    reader->directory_bytes += folder->size;
    if (!volume_check_directory(reader->directory_bytes, reader->error))
        return false;
    iso_item item = {0};
    uint64_t number = folder->sector;
    do {
        uint8_t sector[DISC_SECTOR_BYTES];
        if (!read_sector(reader, number, sector))
            return false;
        if (number == folder->sector && !is_own_record(sector))
            return fail_in_folder(reader, prefix, number);
        for (size_t at = 0; at < sizeof sector && sector[at]; at += sector[at]) {
            const uint8_t *record = sector + at;
            if (record[0] <= NAME || at + record[0] > sizeof sector || NAME + record[NAME_LENGTH] > record[0])
                return fail_in_folder(reader, prefix, number);
            bool is_dots = record[NAME_LENGTH] == 1 && record[NAME] <= 1;
            if (!is_dots && !add_record(reader, record, &item, prefix))
                return false;
        }
    } while ((++number - folder->sector) * DISC_SECTOR_BYTES < folder->size);
    return !item.has_more_extents || fail_in_folder(reader, prefix, number - 1);
}

static iso_item root_of(const uint8_t *descriptor)
{
    const uint8_t *record = descriptor + ROOT_RECORD;
    return (iso_item){.sector = source_little_endian(record + EXTENT), .size = source_little_endian(record + SIZE)};
}

/* Either is left alone if the image has none. */
static bool find_roots(iso_reader *reader, iso_item *primary, iso_item *joliet, uint64_t *sectors)
{
    for (uint64_t index = 0; index < DISC_MOST_DESCRIPTORS; index++) {
        uint8_t descriptor[DISC_SECTOR_BYTES];
        if (!read_sector(reader, DISC_FIRST_DESCRIPTOR + index, descriptor))
            return false;
        if (!identify_is_descriptor(descriptor, "CD001") || descriptor[0] == UINT8_MAX)
            break;
        if (descriptor[0] == PRIMARY && !primary->sector) {
            *primary = root_of(descriptor);
            *sectors = source_little_endian(descriptor + VOLUME_SECTORS);
        } else if (descriptor[0] == SUPPLEMENTARY && memcmp(descriptor + ESCAPES, "%/", 2) == 0) {
            *joliet = root_of(descriptor);
        }
    }
    return primary->sector || fail_with(reader->error, "corrupt: the ISO 9660 image has no primary volume descriptor");
}

static bool holds_folder(const iso_reader *reader, uint64_t number, uint64_t folder)
{
    uint8_t sector[DISC_SECTOR_BYTES];
    return identify_read_sector(reader->volume->source, number, sector, &(aries_error){""}) && is_own_record(sector) &&
           source_little_endian(sector + EXTENT) == folder;
}

/* A track after the first counts its sectors from the start of the disc, so its root lies earlier than it says. */
static uint64_t origin_of(const iso_reader *reader, uint64_t root)
{
    if (holds_folder(reader, root, root))
        return 0;
    for (uint64_t number = DISC_FIRST_DESCRIPTOR; number < root && number < FARTHEST_ROOT; number++)
        if (holds_folder(reader, number, root))
            return root - number;
    return 0;
}

/* A later session's size may count from the start of the disc or from its own. */
static bool start_reading(iso_reader *reader, iso_item *primary, iso_item *joliet)
{
    uint64_t sectors = 0;
    if (!find_roots(reader, primary, joliet, &sectors))
        return false;
    reader->origin = origin_of(reader, primary->sector);
    return identify_require_sectors(reader->volume->source, sectors - (sectors > reader->origin ? reader->origin : 0),
                                    reader->error);
}

bool volume_check_iso_length(disc_volume *volume, aries_error *error)
{
    return start_reading(&(iso_reader){.volume = volume, .error = error}, &(iso_item){0}, &(iso_item){0});
}

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    if (entry->storage == STORED_PLAIN)
        return source_of_part(volume->source, entry->offset, entry->size, error);
    fail_with(error, "the image has it compressed, in scattered pieces or in an earlier session: copy the disc's files "
                     "to a folder first");
    return NULL;
}

bool volume_list_iso(disc_volume *volume, aries_error *error)
{
    iso_reader reader = {.volume = volume, .error = error};
    iso_item primary = {0}, joliet = {0};
    uint8_t sector[DISC_SECTOR_BYTES];
    volume->open = open_entry;
    if (!start_reading(&reader, &primary, &joliet) || !read_sector(&reader, primary.sector, sector))
        return false;
    iso_item own = {0};
    if (is_own_record(sector) && !read_rock_ridge(&reader, sector, &own))
        return false;
    reader.is_rock_ridge = own.has_mode;
    reader.is_joliet = joliet.sector && !reader.is_rock_ridge;
    return add_folder(&reader, reader.is_joliet ? &joliet : &primary, "");
}
