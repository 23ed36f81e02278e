/*
 * UDF images, through libudfread. A file's size is asked for only when it is opened, since it may lie anywhere.
 *
 * The library follows an image's chains for as long as they go on, so each job has a limit on the sectors that it
 * reads.
 */
#include "emu/disc/hush.h"
#include "emu/disc/volume.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <udfread/blockinput.h>
#include <udfread/udfread.h>

enum { MOST_SECTORS_TO_LIST = 1 << 16, MOST_SECTORS_TO_OPEN = 16 };
enum { TAG_SUM = 4, TAG_CRC = 8, TAG_BYTES = 16, TAG_ALIGNMENT = 4, CRC_POLYNOMIAL = 0x11021 };

typedef struct udf_reader {
    udfread_block_input input;
    udfread *library;
    byte_source *source;

    /* Of the job in hand. */
    uint64_t sectors, most_sectors;
    aries_error cause; /* of a read that failed, or empty */
} udf_reader;

typedef struct {
    byte_source head;
    udf_reader *reader;
    UDFFILE *file;
} udf_source;

static void start_job(udf_reader *reader, uint64_t most_sectors)
{
    reader->sectors = 0;
    reader->most_sectors = most_sectors;
    reader->cause.message[0] = '\0';
    hush_begin();
}

/* The library gives no cause, so a read that failed is the better one. */
static bool end_job(const udf_reader *reader, bool has_worked, aries_error *error)
{
    hush_end();
    if (!has_worked && reader->cause.message[0])
        *error = reader->cause;
    return has_worked;
}

static bool is_tag(const uint8_t *tag)
{
    uint8_t sum = 0;
    for (int i = 0; i < TAG_BYTES; i++)
        sum = (uint8_t)(sum + (i == TAG_SUM ? 0 : tag[i]));
    uint32_t version = source_little_endian(tag) >> 16;
    return tag[1] <= 1 && (version == 2 || version == 3) && sum == tag[TAG_SUM];
}

static uint32_t crc_of(const uint8_t *bytes, size_t size)
{
    uint32_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= (uint32_t)bytes[i] << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc & 0x8000 ? CRC_POLYNOMIAL : 0);
    }
    return crc;
}

/* The library does not look at the CRC that each descriptor's tag has (ECMA-167, 3/7.2). A folder is many of them. */
static bool check_descriptors(const uint8_t *bytes, size_t size, uint32_t first, aries_error *error)
{
    for (size_t at = 0; at + TAG_BYTES <= size; at += TAG_ALIGNMENT) {
        uint32_t crc = source_little_endian(bytes + at + TAG_CRC) & UINT16_MAX;
        size_t length = source_little_endian(bytes + at + TAG_CRC) >> 16;
        if (!is_tag(bytes + at) || at + TAG_BYTES + length > size)
            continue;
        if (crc_of(bytes + at + TAG_BYTES, length) != crc)
            return fail_with(error, "corrupt: a descriptor in sector %zu of the UDF image does not match its CRC",
                             first + at / UDF_BLOCK_SIZE);
        at += length / TAG_ALIGNMENT * TAG_ALIGNMENT;
    }
    return true;
}

static int read_blocks(udfread_block_input *input, uint32_t first, void *bytes, uint32_t count, int flags)
{
    (void)flags;
    udf_reader *reader = (udf_reader *)input;
    hush_end();
    reader->sectors += count;
    bool is_read = reader->sectors <= reader->most_sectors
                       ? source_read(reader->source, (uint64_t)first * UDF_BLOCK_SIZE, bytes,
                                     (size_t)count * UDF_BLOCK_SIZE, &reader->cause)
                       : fail_with(&reader->cause,
                                   "corrupt: the limit on sectors that describe a UDF image is %d, and %d for a file",
                                   MOST_SECTORS_TO_LIST, MOST_SECTORS_TO_OPEN);
    bool is_contents = reader->most_sectors == UINT64_MAX;
    is_read =
        is_read && (is_contents || check_descriptors(bytes, (size_t)count * UDF_BLOCK_SIZE, first, &reader->cause));
    hush_begin();
    return is_read ? (int)count : -1;
}

static bool read_file(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    udf_reader *reader = ((udf_source *)source)->reader;
    UDFFILE *file = ((udf_source *)source)->file;
    start_job(reader, UINT64_MAX);
    bool is_there =
        udfread_file_tell(file) == (int64_t)offset || udfread_file_seek(file, (int64_t)offset, UDF_SEEK_SET) >= 0;
    bool is_read = (is_there && udfread_file_read(file, bytes, size) == (ssize_t)size) ||
                   fail_with(error, "corrupt: the UDF image has no data for offset %" PRIu64 " of the file", offset);
    return end_job(reader, is_read, error);
}

static void release_file(byte_source *source)
{
    udfread_file_close(((udf_source *)source)->file);
}

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    udf_reader *reader = volume->reader;
    start_job(reader, MOST_SECTORS_TO_OPEN);
    UDFFILE *file = udfread_file_open(reader->library, entry->path);
    bool is_open =
        file ? !reader->cause.message[0] : fail_with(error, "corrupt: the UDF image has no entry for the file");
    udf_source *source = NULL;
    if (end_job(reader, is_open, error)) {
        byte_source head = {.size = (uint64_t)udfread_file_size(file), .read = read_file, .release = release_file};
        source = source_create(sizeof *source, head, error);
    }
    if (source)
        *source = (udf_source){source->head, reader, file};
    else if (file)
        udfread_file_close(file);
    return (byte_source *)source;
}

/* Closes the folder. One that holds itself meets the limit on depth. */
static bool add_folder(disc_volume *volume, UDFDIR *folder, const char *prefix, aries_error *error)
{
    if (!folder)
        return fail_with(error, "corrupt: the UDF image's folder /%s cannot be read", prefix);
    bool ok = true;
    for (struct udfread_dirent item; ok && udfread_readdir(folder, &item);) {
        bool is_name = volume_is_plain_name(item.d_name);
        bool is_folder = item.d_type == UDF_DT_DIR;
        char path[2 * VOLUME_PATH_BYTES];
        snprintf(path, sizeof path, "%s%s%s", prefix, item.d_name, is_folder ? "/" : "");
        ok = volume_add(volume, is_name ? path : NULL, is_folder, (volume_entry){0}, error) &&
             (!is_name || !is_folder || add_folder(volume, udfread_opendir_at(folder, item.d_name), path, error));
    }
    udfread_closedir(folder);
    return ok;
}

static void free_reader(void *context)
{
    udf_reader *reader = context;
    if (reader && reader->library)
        udfread_close(reader->library);
    free(reader);
}

bool volume_list_udf(disc_volume *volume, aries_error *error)
{
    udf_reader *reader = volume->reader = malloc(sizeof *reader);
    volume->free_reader = free_reader;
    volume->open = open_entry;
    /* Without a size, it does not look for a second anchor at the end, which in a ZIP archive is slow to reach. */
    if (reader)
        *reader = (udf_reader){.input.read = read_blocks, .library = udfread_init(), .source = volume->source};
    if (!reader || !reader->library)
        return fail_with(error, "out of memory");
    start_job(reader, MOST_SECTORS_TO_LIST);
    bool is_listed = udfread_open_input(reader->library, &reader->input) < 0
                         ? fail_with(error, "corrupt: the UDF image's volume descriptors cannot be read")
                         : add_folder(volume, udfread_opendir(reader->library, "/"), "", error);
    return end_job(reader, is_listed, error);
}
