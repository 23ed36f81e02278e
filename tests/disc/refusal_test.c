/* Containers that are cut short, too large, damaged, encrypted or of other kinds. */
#include "emu/aries.h"
#include "emu/disc/disc.h"
#include "tests/disc/containers.h"

#include <string.h>
#include <unistd.h>

static const char *const files[] = {"nuon.run",   "NUON.CD",  "disc.zip", "disc.iso",
                                    "bridge.iso", "disc.udf", "disc.bin", "disc.7z"};

static void make_files(void)
{
    containers_start();
    TOOL("zip", "-qr", "disc.zip", "disc");
    TOOL("genisoimage", "-quiet", "-no-pad", "-o", "disc.iso", "disc");
    TOOL("genisoimage", "-quiet", "-no-pad", "-udf", "-o", "bridge.iso", "disc");
    containers_make_udf("disc", "disc.udf");
    containers_add_raw("disc.iso", "disc.bin", (containers_sectors){.bytes = 2352, .mode = 1});
    SEVEN_ZIP("disc.7z", "disc");
}

START_TEST(file_that_is_cut_short_is_truncated_loose_or_in_an_archive)
{
    cli_file file = cli_read(files[_i]);
    size_t least = strstr(files[_i], "bin") ? 12 : 5;                                   /* enough to tell what it is */
    size_t most = file.size - (strstr(files[_i], "udf") ? 200 * DISC_SECTOR_BYTES : 8); /* past what is unused */
    for (size_t step = 0; step <= 40; step++) {
        aries_error error;
        size_t size = least + (most - least) * step / 40;
        ck_assert_ptr_null(aries_program_parse("x", (const uint8_t *)file.text, size, &error));
        ck_assert_msg(strstr(error.message, "truncated"), "at %zu bytes: %s", size, error.message);
    }
    cli_write("cut", file.text, most);
    TOOL("zip", "-q", "cut.zip", "cut");
    containers_assert_refused("cut", "truncated");
    containers_assert_refused("cut.zip", "truncated");
}

START_TEST(oversized_file_is_refused_by_the_limit)
{
    ck_assert_int_eq(truncate(files[_i], ((off_t)VOLUME_MOST_GIGABYTES << 30) + 1), 0);
    containers_assert_refused(files[_i], _i < 2 ? "256 MB" : "16 GB");
}

START_TEST(image_as_large_as_a_dvd_is_read_in_place)
{
    ck_assert_int_eq(truncate(files[_i], (off_t)9 << 30), 0);
    ck_assert_int_eq(ARIES("info", files[_i]).status, 0);
}

START_TEST(only_files_with_a_password_are_called_encrypted)
{
    TOOL("zip", "-qr", "-P", "secret", "locked.zip", "disc");
    containers_assert_refused("locked.zip", "nuon.run: encrypted");
    TOOL("zip", "-q", "-P", "secret", "loose.zip", "reader.cof");
    containers_assert_refused("loose.zip", "reader.cof: encrypted");
    SEVEN_ZIP("locked.7z", "-psecret", "disc");
    containers_assert_refused("locked.7z", "nuon.run: encrypted");
    SEVEN_ZIP("hidden.7z", "-psecret", "-mhe=on", "disc");
    containers_assert_refused("hidden.7z", "hidden.7z: encrypted");
    cli_write_text("junk", "\x9c\x11\xe7 no program");
    containers_sign("junk", "disc/NUON/nuon.run");
    containers_assert_refused("disc", "the program at offset 1136 is damaged, or in an unknown format");
    cli_write("junk", "\x9c\0\xe7\x11", 4);
    ck_assert(!cli_mentions(RUN("junk").err, "encrypted"));
}

START_TEST(other_formats_are_named)
{
    cli_write("a.rar", "Rar!\x1a\x07\0", 7);
    containers_assert_refused("a.rar", "a RAR archive");
    cli_write("a.bin", "\x9c\0\xe7\x11", 4);
    containers_assert_refused("a.bin", "unknown format");
    TOOL("zip", "-q", "-0", "b.zip", "nuon.run");
    cli_file archive = cli_read("b.zip");
    archive.text[8] = 9; /* the method: Deflate64 */
    cli_write("b.zip", archive.text, archive.size);
    containers_assert_refused("b.zip", "a method that Aries cannot unpack");
    TOOL("zip", "-q", "none.zip", "a.bin", "disc/outside.txt");
    containers_assert_refused("none.zip", "no NUON program in this ZIP archive");
}

START_TEST(source_in_an_archive_is_not_assembled)
{
    cli_write_text("main.s", " halt\n");
    TOOL("zip", "-q", "source.zip", "main.s");
    containers_assert_refused("source.zip/main.s", "only when it is a loose file");
}

/* Leaves the descriptor with a CRC of no bytes (ECMA-167 3/7.2), so that it can be changed. */
static void drop_crc(char *tag)
{
    enum { SUM = 4, CRC = 8, CRC_END = 12 };
    for (int i = CRC; i < CRC_END; i++) {
        tag[SUM] = (char)(tag[SUM] - tag[i]);
        tag[i] = 0;
    }
}

START_TEST(damage_to_a_udf_image_is_told_in_our_words_alone)
{
    containers_patch("disc.udf", "*OSTA UDF", "\033[2J UDF!");
    cli_file image = cli_read("disc.udf");
    for (char *sector = image.text; sector < image.text + image.size; sector += DISC_SECTOR_BYTES)
        if (memcmp(sector, "\6\0\2\0", 4) == 0)
            drop_crc(sector);
    cli_write("disc.udf", image.text, image.size);
    ck_assert_str_eq(ARIES("info", "disc.udf").err.text,
                     "aries: disc.udf: corrupt: the UDF image's volume descriptors cannot be read\n");
}

/* ECMA-167 4/14.9: a file's entry, whose size is made one byte less. */
START_TEST(damaged_udf_descriptor_is_told_of)
{
    enum { FILE_SIZE = 56 };
    cli_file image = cli_read("bridge.iso");
    for (char *sector = image.text; sector < image.text + image.size; sector += DISC_SECTOR_BYTES)
        if (memcmp(sector, "\5\1", 2) == 0 && sector[FILE_SIZE] == sizeof CONTAINERS_DATA - 1)
            sector[FILE_SIZE]--;
    cli_write("bridge.iso", image.text, image.size);
    ASSERT_MENTIONS(RUN("bridge.iso").err, "of the UDF image does not match its CRC");

    containers_patch("bridge.iso", "Level_1.txt", "Level_2.txt");
    cli_result result = RUN("bridge.iso");
    containers_assert_reads_its_data(result);
    ASSERT_MENTIONS(result.err, "bridge.iso: its ISO 9660 names are used, since it cannot be read as UDF");
}

static void set_little_endian(char *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (char)(value >> 8 * i);
}

/* ECMA-167 4/14.9 and 4/14.5: the root's list of extents goes on in a sector that leads to itself. */
START_TEST(chain_in_a_udf_image_has_a_limit)
{
    enum { PARTITION = 257, SPARE = 1, ROOT = 2, ENTRY_EXTENTS = 176, NEXT_EXTENTS = 24 };
    cli_file image = cli_read("disc.udf");
    char *root = image.text + (PARTITION + ROOT) * DISC_SECTOR_BYTES;
    char *next = memset(image.text + (PARTITION + SPARE) * DISC_SECTOR_BYTES, 0, DISC_SECTOR_BYTES);
    ck_assert_mem_eq(root, "\5\1", 2);
    drop_crc(root);
    set_little_endian(root + ENTRY_EXTENTS, 3U << 30 | DISC_SECTOR_BYTES);
    set_little_endian(root + ENTRY_EXTENTS + 4, SPARE);
    memcpy(next, "\2\1\0\0\3", 6);
    set_little_endian(next + NEXT_EXTENTS - 4, 8);
    memcpy(next + NEXT_EXTENTS, root + ENTRY_EXTENTS, 8);
    cli_write("disc.udf", image.text, image.size);
    containers_assert_refused("disc.udf", "the limit on sectors");
}

/* ECMA-119 8.4.18 and 9.1.4: the root folder claims 256 MB of an image that has room for it. */
START_TEST(directory_of_an_image_has_a_limit)
{
    enum { DESCRIPTOR = 16, VOLUME_SECTORS = 80, ROOT_BYTES = 156 + 10, IMAGE_BYTES = 1 << 30 };
    cli_file image = cli_read("disc.iso");
    char *descriptor = image.text + DESCRIPTOR * DISC_SECTOR_BYTES;
    set_little_endian(descriptor + VOLUME_SECTORS, IMAGE_BYTES / DISC_SECTOR_BYTES);
    set_little_endian(descriptor + ROOT_BYTES, 256 << 20);
    cli_write("disc.iso", image.text, image.size);
    ck_assert_int_eq(truncate("disc.iso", IMAGE_BYTES), 0);
    containers_assert_refused("disc.iso", "the limit on the directory of an image or an archive is 64 MB");
}

START_TEST(program_with_the_wrong_checksum_is_corrupt)
{
    TOOL("zip", "-q", "-0", "game.zip", "reader.cof");
    containers_patch("game.zip", "LEVEL_1", "LEVEL_2");
    containers_assert_refused("game.zip", "CRC");
}

START_TEST(unreadable_data_file_is_named_to_the_user)
{
    TOOL("zip", "-q", "game.zip", "disc/NUON/nuon.run");
    TOOL("zip", "-q", "-P", "secret", "game.zip", "disc/NUON/Data/Level_1.txt");
    ASSERT_MENTIONS(ARIES("run", "--headless", "game.zip").err, "cannot read disc/NUON/Data/Level_1.txt: encrypted");
}

START_TEST(nesting_has_a_limit)
{
    const char *const zips[] = {"disc.zip", "2.zip", "3.zip", "4.zip", "5.zip"};
    for (int i = 1; i < COUNT(zips); i++)
        TOOL("zip", "-q", zips[i], zips[i - 1]);
    ck_assert_int_eq(ARIES("info", "4.zip").status, 0);
    containers_assert_refused("5.zip", "the limit is 4");

    for (int i = 0; i < 4; i++)
        containers_sign("nuon.run", "nuon.run");
    containers_assert_refused("nuon.run", "the limit is 4");

    char path[128] = "";
    for (int i = 0; i <= VOLUME_MOST_DEPTH; i++)
        memcpy(path + 2 * i, "d/", sizeof "d/");
    TOOL("mkdir", "-p", path);
    TOOL("zip", "-qr", "deep.zip", "d");
    containers_assert_refused("deep.zip", "32 folders deep");
}

START_TEST(count_of_files_and_unpacked_size_have_limits)
{
    aries_error error;
    disc_volume *volume = volume_of_folder("disc", &error);
    ck_assert_ptr_nonnull(volume);
    ck_assert(!volume_add(volume, "x", false, (volume_entry){.size = (uint64_t)17 << 30}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "16 GB"));
    while (volume_add(volume, "x", false, (volume_entry){0}, &error))
        continue;
    ck_assert_uint_eq(volume->count, VOLUME_MOST_ENTRIES - 1);
    ck_assert_ptr_nonnull(strstr(error.message, "the limit is 20000"));
    volume_free(volume);
}

START_TEST(link_out_of_a_folder_is_not_its_program)
{
    ck_assert(unlink("disc/NUON/nuon.run") == 0 && symlink("../../nuon.run", "disc/NUON/nuon.run") == 0);
    containers_assert_refused("disc", "no NUON program");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("refusal");
    TCase *tests = cli_case(suite, "refusal");
    tcase_add_checked_fixture(tests, make_files, NULL);
    tcase_add_loop_test(tests, file_that_is_cut_short_is_truncated_loose_or_in_an_archive, 0, COUNT(files));
    tcase_add_loop_test(tests, oversized_file_is_refused_by_the_limit, 0, COUNT(files));
    tcase_add_loop_test(tests, image_as_large_as_a_dvd_is_read_in_place, 3, COUNT(files));
    tcase_add_test(tests, only_files_with_a_password_are_called_encrypted);
    tcase_add_test(tests, other_formats_are_named);
    tcase_add_test(tests, source_in_an_archive_is_not_assembled);
    tcase_add_test(tests, program_with_the_wrong_checksum_is_corrupt);
    tcase_add_test(tests, unreadable_data_file_is_named_to_the_user);
    tcase_add_test(tests, nesting_has_a_limit);
    tcase_add_test(tests, count_of_files_and_unpacked_size_have_limits);
    tcase_add_test(tests, link_out_of_a_folder_is_not_its_program);
    tcase_add_test(tests, damage_to_a_udf_image_is_told_in_our_words_alone);
    tcase_add_test(tests, damaged_udf_descriptor_is_told_of);
    tcase_add_test(tests, chain_in_a_udf_image_has_a_limit);
    tcase_add_test(tests, directory_of_an_image_has_a_limit);
    return suite;
}
