/* Reading at any offset of a deflated file. Effort is counted in bytes taken from the archive. */
#include "emu/disc/volume.h"
#include "isa/object/deflate.h"
#include "tests/disc/containers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 4 << 20, MARK_BYTES = 256 << 10, SLACK_BYTES = 64 << 10 };

static uint8_t original[SIZE];
static byte_source *file, *deflated;
static disc_volume *volume;
static uint64_t taken;
static uint32_t seed = 1;

static uint32_t random_below(uint32_t limit)
{
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % limit;
}

static bool read_counting(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    (void)source;
    taken += size;
    return source_read(file, offset, bytes, size, error);
}

static void setup(void)
{
    for (size_t i = 0; i < SIZE; i++)
        original[i] = (uint8_t)(i >= 20000 && i / 64 % 2 ? original[i - 20000] : random_below(64));
    cli_write("data", original, SIZE);
    TOOL("zip", "-q", "-1", "data.zip", "data");
    aries_error error;
    file = source_of_file(open("data.zip", O_RDONLY), &error);
    byte_source *counter =
        source_create(sizeof *counter, (byte_source){.size = file->size, .read = read_counting}, &error);
    volume = volume_of_source(counter, KIND_ZIP, &error);
    ck_assert_msg(volume && volume->entries[0].storage == STORED_DEFLATED, "%s", error.message);
    deflated = volume->open(volume, volume->entries, &error);
    taken = 0;
}

static void teardown(void)
{
    source_free(deflated);
    volume_free(volume);
    source_free(file);
}

static void assert_reads(uint32_t offset, uint32_t size)
{
    static uint8_t bytes[SLACK_BYTES];
    aries_error error = {"other bytes"};
    if (!source_read(deflated, offset, bytes, size, &error) || memcmp(bytes, original + offset, size) != 0)
        ck_abort_msg("%u bytes at %u: %s", size, offset, error.message);
}

START_TEST(seek_gives_the_right_bytes_and_starts_from_the_nearest_mark)
{
    assert_reads(SIZE - 1, 1);
    for (int turn = 0; turn < 100; turn++) {
        taken = 0;
        assert_reads(random_below(SIZE - 40000), random_below(40000));
        ck_assert_uint_lt(taken, MARK_BYTES + SLACK_BYTES);
    }
}

START_TEST(small_reads_at_three_places_in_turn_unpack_each_byte_once)
{
    assert_reads(SIZE - 1, 1);
    uint64_t once = taken;
    taken = 0;
    for (uint32_t offset = 0; offset + 100 <= SIZE / 3; offset += 100)
        for (uint32_t place = 0; place < 3; place++)
            assert_reads(place * (SIZE / 3) + offset, 100);
    ck_assert_uint_lt(taken, once + 2 * MARK_BYTES);
}

START_TEST(stream_that_is_shorter_than_its_size_fails_and_the_rest_stays_readable)
{
    aries_error error;
    uint8_t byte = 0;
    source_free(deflated);
    deflated = source_of_deflated(file, volume->entries[0].offset, 2 * SIZE, &error);
    ck_assert(!source_read(deflated, SIZE + 5, &byte, 1, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "ends too soon"));
    assert_reads(SIZE - 100, 100);
}

/* A megabyte of zeros, deflated so that it can follow itself for ever. */
static uint8_t zeros[2048];
static size_t zeros_size;

static bool read_zeros(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    (void)source, (void)error;
    for (size_t i = 0, at = offset % zeros_size; i < size; i++, at = at + 1 < zeros_size ? at + 1 : 0)
        bytes[i] = zeros[at];
    return true;
}

START_TEST(search_unpacks_only_so_many_zeros_and_a_guest_any_number)
{
    z_stream stream = {
        .next_in = memset(original, 0, SIZE), .avail_in = 1 << 20, .next_out = zeros, .avail_out = sizeof zeros};
    ck_assert_int_eq(deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, DEFLATE_RAW, 9, Z_DEFAULT_STRATEGY), Z_OK);
    ck_assert(deflate(&stream, Z_FULL_FLUSH) == Z_OK && stream.avail_out > 0);
    zeros_size = stream.total_out;
    deflateEnd(&stream);

    aries_error error;
    uint8_t byte = 1;
    uint64_t far = ((uint64_t)SOURCE_FREE_GIGABYTES << 30) + (16 << 20);
    byte_source *image = source_of_deflated(&(byte_source){.size = 1 << 30, .read = read_zeros}, 0, 2 * far, &error);
    image->is_searched = true;
    ck_assert(!source_read(image, far, &byte, 1, &error) && strstr(error.message, "is 1 GB"));
    image->is_searched = false;
    ck_assert(source_read(image, far, &byte, 1, &error) && byte == 0);
    source_free(image);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("deflated");
    TCase *tests = cli_case(suite, "deflated");
    tcase_add_checked_fixture(tests, setup, teardown);
    tcase_add_test(tests, seek_gives_the_right_bytes_and_starts_from_the_nearest_mark);
    tcase_add_test(tests, small_reads_at_three_places_in_turn_unpack_each_byte_once);
    tcase_add_test(tests, stream_that_is_shorter_than_its_size_fails_and_the_rest_stays_readable);
    tcase_add_test(tests, search_unpacks_only_so_many_zeros_and_a_guest_any_number);
    return suite;
}
