/* Forms of UDF that genisoimage does not write. The images are laid out here, by ECMA-167 and UDF 2.50. */
#include "emu/disc/volume.h"
#include "tests/support/cli.h"

#include <string.h>

enum { SECTOR = DISC_SECTOR_BYTES, PARTITION = 260, BLOCKS = 40, METADATA = 20 };
enum { SHORT, LONG, INLINE = 3, UNRECORDED = 1 << 30, FOLDER = 4, PLAIN_FILE = 5, METADATA_FILE = 250 };

static uint8_t image[PARTITION + BLOCKS][SECTOR];

static void put(uint8_t *at, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

/* With a CRC of no bytes. */
static uint8_t *tagged(uint8_t *descriptor, uint32_t kind)
{
    put(descriptor, 3 << 16 | kind);
    descriptor[4] = (uint8_t)(descriptor[0] + descriptor[1] + descriptor[2]);
    return descriptor;
}

/* An extended entry. Returns where its extents or its data go. */
static uint8_t *add_entry(uint32_t block, uint8_t type, uint8_t form, uint32_t size, uint32_t tail_bytes)
{
    uint8_t *entry = tagged(image[PARTITION + block], 266);
    entry[20] = 4;
    entry[27] = type;
    entry[34] = form;
    put(entry + 56, size);
    put(entry + 212, tail_bytes);
    return entry + 216;
}

static uint8_t *add_extent(uint8_t *at, uint32_t size, uint32_t block, uint8_t partition)
{
    put(at, size);
    put(at + 4, block);
    at[8] = partition;
    return at + 16;
}

/* Each takes 44 bytes. */
static uint8_t *add_name(uint8_t *at, uint8_t flags, const char name[5], uint32_t block, uint8_t partition)
{
    tagged(at, 257)[18] = flags;
    at[19] = 5;
    add_extent(at + 20, SECTOR, block, partition);
    memcpy(at + 38, name, 5);
    return at + 44;
}

/* Partition 1 is the metadata partition. */
static void lay_out(uint8_t partition)
{
    memset(image, 0, sizeof image);
    memcpy(image[16], "\0BEA01\1", 8);
    memcpy(image[17], "\0NSR03\1", 8);
    add_extent(tagged(image[256], 2) + 16, 16 * SECTOR, 32, 0);
    tagged(image[32], 1);
    put(tagged(image[33], 5) + 188, PARTITION);
    put(image[33] + 192, BLOCKS);
    uint8_t *logical = tagged(image[34], 6);
    put(logical + 212, SECTOR);
    memcpy(logical + 217, "*OSTA UDF Compliant", 20);
    add_extent(logical + 248, SECTOR, 1, partition);
    put(logical + 264, 6 + 64U * partition);
    put(logical + 268, 1U + partition);
    memcpy(logical + 440, "\1\6\1\0\0\0\2\100\0\0\0*UDF Metadata Partition", 35);
    add_extent(add_entry(0, METADATA_FILE, SHORT, 10 * SECTOR, 8), 10 * SECTOR, METADATA, 0);

    uint32_t first = partition ? METADATA : 0;
    add_extent(tagged(image[PARTITION + first + 1], 256) + 400, SECTOR, 2, partition);
    uint8_t *names = add_entry(first + 2, FOLDER, INLINE, 3 * 44, 3 * 44);
    names = add_name(names, 0, "\10caf\xe9", 3, partition);
    names = add_name(names, 4, "\10gone", 3, partition);
    add_name(names, 0, "\20\3\xa9\0x", 4, partition);
    memcpy(add_entry(first + 3, PLAIN_FILE, INLINE, 5, 5), "small", 6);
    uint8_t *extents = add_entry(first + 4, PLAIN_FILE, LONG, 2 * SECTOR + 3, 3 * 16);
    extents = add_extent(extents, SECTOR, 12, 0);
    extents = add_extent(extents, UNRECORDED | SECTOR, 12, 0);
    add_extent(extents, 3U << 30 | SECTOR, 5, partition);
    put(tagged(image[PARTITION + first + 5], 258) + 20, 16);
    add_extent(image[PARTITION + first + 5] + 24, 3, 10, 0);
    memset(image[PARTITION + 12], 'a', SECTOR);
    memcpy(image[PARTITION + 10], "end", 4);
}

static void assert_has(disc_volume *volume, const char *path, size_t offset, const void *expected, size_t size)
{
    aries_error error;
    uint8_t bytes[2 * SECTOR];
    ck_assert_ptr_nonnull(volume_file(volume, path));
    byte_source *file = volume->open(volume, volume_file(volume, path), &error);
    ck_assert_msg(file && source_read(file, offset, bytes, size, &error), "%s", error.message);
    ck_assert_uint_eq(file->size, offset + size);
    ck_assert_mem_eq(bytes, expected, size);
    source_free(file);
}

START_TEST(files_are_read_whether_inline_scattered_or_behind_metadata)
{
    aries_error error;
    lay_out((uint8_t)_i);
    disc_volume *volume = volume_of_source(source_of_copy(*image, sizeof image, &error), KIND_UDF, &error);
    ck_assert_msg(volume, "%s", error.message);
    ck_assert_uint_eq(volume->count, 2);
    assert_has(volume, "caf\xc3\xa9", 0, "small", 5);
    char expected[2 + SECTOR + sizeof "end"] = "aa";
    memcpy(expected + 2 + SECTOR, "end", sizeof "end");
    assert_has(volume, "\xce\xa9x", SECTOR - 2, expected, sizeof expected - 1);
    volume_free(volume);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("udf");
    tcase_add_loop_test(cli_case(suite, "udf"), files_are_read_whether_inline_scattered_or_behind_metadata, 0, 2);
    return suite;
}
