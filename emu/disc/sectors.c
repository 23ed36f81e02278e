/* The layout is found from where the first volume descriptor lies, since cue sheets are often wrong or missing. */
#include "emu/disc/sectors.h"

#include "emu/disc/identify.h"

#include <inttypes.h>
#include <string.h>

enum { SYNC_BYTES = sizeof SECTORS_SYNC - 1, HEADER_BYTES = 16, SUBHEADER_BYTES = 8, CHECKSUM_BYTES = 4 };
enum { SUBMODE = 2, SUBMODE_FORM_2 = 0x20, PREGAP_SECTORS = 150, FRAMES_A_SECOND = 75 };
enum { MOST_USED_BYTES = HEADER_BYTES + SUBHEADER_BYTES + DISC_SECTOR_BYTES + CHECKSUM_BYTES };

#define CHECKSUM_POLYNOMIAL 0xd8018001U

typedef struct {
    uint32_t stride;
    uint32_t header, subheader; /* their sizes; only mode 2 has the second */
} sector_layout;

/* The longer sectors end in subchannel data. */
static const sector_layout layouts[] = {
    {2352, HEADER_BYTES, 0},
    {2352, HEADER_BYTES, SUBHEADER_BYTES},
    {2336, 0, SUBHEADER_BYTES},
    {2448, HEADER_BYTES, 0},
    {2448, HEADER_BYTES, SUBHEADER_BYTES},
    {2368, HEADER_BYTES, 0},
    {2368, HEADER_BYTES, SUBHEADER_BYTES},
};

typedef struct {
    byte_source head;
    const sector_layout *layout;
    uint64_t start;
    bool has_checksums, has_addresses; /* some converters leave them zero */
    int64_t first_address;
    uint32_t remainders[256];
} sector_source;

/* Leaves `*found` NULL if there is none. Some programs keep the pregap before the track. */
static bool find_layout(byte_source *raw, const sector_layout **found, uint64_t *start, aries_error *error)
{
    uint8_t head[SYNC_BYTES] = {0};
    *found = NULL;
    if (!source_read(raw, 0, head, source_bytes_at(raw, 0, sizeof head), error))
        return false;
    uint64_t longest_gap = memcmp(head, SECTORS_SYNC, SYNC_BYTES) == 0 ? PREGAP_SECTORS : 0;
    for (uint64_t gap = 0; gap <= longest_gap; gap += PREGAP_SECTORS) {
        for (const sector_layout *each = layouts; each < layouts + sizeof layouts / sizeof *layouts; each++) {
            uint8_t descriptor[DISC_DESCRIPTOR_HEAD_BYTES] = {0};
            uint64_t offset = (gap + DISC_FIRST_DESCRIPTOR) * each->stride + each->header + each->subheader;
            if (!source_read(raw, offset, descriptor, source_bytes_at(raw, offset, sizeof descriptor), error))
                return false;
            if (identify_is_descriptor(descriptor, "CD001") || identify_is_descriptor(descriptor, "BEA01")) {
                *found = each;
                *start = gap * each->stride;
                return true;
            }
        }
    }
    return true;
}

bool sectors_are_raw(byte_source *source, bool *are_raw, aries_error *error)
{
    const sector_layout *layout = NULL;
    uint64_t start = 0;
    bool is_read = find_layout(source, &layout, &start, error);
    *are_raw = layout != NULL;
    return is_read;
}

static size_t data_end(const sector_layout *layout)
{
    return layout->header + layout->subheader + DISC_SECTOR_BYTES;
}

static bool read_sector(const sector_source *source, uint64_t number, uint8_t sector[MOST_USED_BYTES],
                        aries_error *error)
{
    return source_read(source->head.owned, source->start + number * source->layout->stride, sector,
                       data_end(source->layout) + CHECKSUM_BYTES, error);
}

/* Minutes, seconds and frames, in binary-coded decimal. */
static int64_t address_of(const uint8_t *sector)
{
    int parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = (sector[SYNC_BYTES + i] >> 4) * 10 + (sector[SYNC_BYTES + i] & 0xf);
    return (parts[0] * 60 + parts[1]) * FRAMES_A_SECOND + parts[2];
}

/* Mode 2's checksum leaves the header out. */
static uint32_t checksum_of(const sector_source *source, const uint8_t *sector)
{
    uint32_t sum = 0;
    for (size_t i = source->layout->subheader ? source->layout->header : 0; i < data_end(source->layout); i++)
        sum = sum >> 8 ^ source->remainders[(sum ^ sector[i]) & 0xff];
    return sum;
}

static bool check_sector(const sector_source *source, uint64_t number, const uint8_t *sector, aries_error *error)
{
    const sector_layout *layout = source->layout;
    uint32_t stored = source_little_endian(sector + data_end(layout));
    const char *fault = NULL;
    if (layout->subheader && sector[layout->header + SUBMODE] & SUBMODE_FORM_2)
        fault = "is marked as video or sound (form 2), not as data";
    else if ((stored || source->has_checksums) && stored != checksum_of(source, sector))
        fault = "does not match its checksum";
    else if (source->has_addresses && address_of(sector) != source->first_address + (int64_t)number)
        fault = "is blank, or has another sector's address";
    return !fault || fail_with(error, "corrupt: sector %" PRIu64 " of the CD image %s", number, fault);
}

static bool read_data(byte_source *head, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    const sector_source *source = (sector_source *)head;
    for (size_t done = 0, count; done < size; done += count) {
        uint8_t sector[MOST_USED_BYTES];
        uint64_t number = (offset + done) / DISC_SECTOR_BYTES;
        if (!read_sector(source, number, sector, error) || !check_sector(source, number, sector, error))
            return false;
        size_t left = DISC_SECTOR_BYTES - (offset + done) % DISC_SECTOR_BYTES;
        count = size - done < left ? size - done : left;
        memcpy(bytes + done, sector + data_end(source->layout) - left, count);
    }
    return true;
}

/* The first two descriptors show whether the image keeps checksums and addresses. */
static bool prepare_checks(sector_source *source, aries_error *error)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (remainder & 1 ? CHECKSUM_POLYNOMIAL : 0);
        source->remainders[byte] = remainder;
    }
    uint8_t first[MOST_USED_BYTES], second[MOST_USED_BYTES];
    if (!read_sector(source, DISC_FIRST_DESCRIPTOR, first, error) ||
        !read_sector(source, DISC_FIRST_DESCRIPTOR + 1, second, error))
        return false;
    size_t end = data_end(source->layout);
    source->has_checksums = source_little_endian(first + end) || source_little_endian(second + end);
    source->has_addresses =
        source->has_checksums && source->layout->header && address_of(second) == address_of(first) + 1;
    source->first_address = address_of(first) - DISC_FIRST_DESCRIPTOR;
    return true;
}

byte_source *sectors_data_of(byte_source *raw, aries_error *error)
{
    sector_source *source = source_create(sizeof *source, (byte_source){.read = read_data, .owned = raw}, error);
    if (!source)
        return NULL;
    bool is_read = find_layout(raw, &source->layout, &source->start, error);
    if (is_read && !source->layout) {
        fail_with(error, "the raw CD image " IDENTIFY_NO_FILE_SYSTEM);
    } else if (is_read && prepare_checks(source, error)) {
        source->head.size = (raw->size - source->start) / source->layout->stride * DISC_SECTOR_BYTES;
        return &source->head;
    }
    source_free(&source->head);
    return NULL;
}
