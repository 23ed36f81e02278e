/* Archives: every file is verified before it is read, in any order, and names that clash are told of. */
#include "emu/disc/spool.h"
#include "emu/machine/machine.h"
#include "tests/disc/containers.h"
#include "tests/support/guest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FILES = 24, LARGEST = 40000 };

static const char *stored_zip(const char *what)
{
    TOOL("zip", "-qr", "-0", "game.zip", what);
    return "game.zip";
}

static const char *streamed_zip(const char *what)
{
    TOOL("zip", "-qr", "-0", "-fd", "game.zip", what);
    return "game.zip";
}

static const char *stored_7z(const char *what)
{
    SEVEN_ZIP("game.7z", "-m0=copy", what);
    return "game.7z";
}

static const char *deflated_zip(const char *what)
{
    TOOL("zip", "-qr", "game.zip", what);
    return "game.zip";
}

static const char *solid_7z(const char *what)
{
    SEVEN_ZIP("game.7z", "-ms=on", what);
    return "game.7z";
}

static const char *blocks_7z(const char *what)
{
    SEVEN_ZIP("game.7z", "-ms=5f", what);
    return "game.7z";
}

enum { STORING = 3 };
static const char *(*const packers[])(const char *) = {stored_zip,   streamed_zip, stored_7z,
                                                       deflated_zip, solid_7z,     blocks_7z};

START_TEST(no_byte_of_a_damaged_file_reaches_the_guest)
{
    const char *archive = packers[_i]("disc");
    containers_patch(archive, "the disc\n", "the dish\n");
    cli_result result = RUN(archive);
    ASSERT_MENTIONS(result.err, "aries: the program cannot read disc/NUON/Data/Level_1.txt: corrupt");
    ASSERT_MENTIONS(result.err, "CRC");
    ck_assert_uint_eq(result.out.size, 0);
}

START_TEST(damaged_image_in_an_archive_is_refused)
{
    IMAGE("-o", "disc.iso", "disc");
    const char *archive = packers[_i]("disc.iso");
    containers_patch(archive, "the disc\n", "the dish\n");
    containers_assert_refused(archive, "CRC");
}

START_TEST(damage_that_hides_a_program_is_told_of)
{
    TOOL("mkdir", "two");
    cli_copy("nuon.run", "two/game");
    cli_copy("cases/bios/hello.cof", "two/other");
    const char *archive = packers[_i]("two");
    containers_patch(archive, "Bles", "Blot");
    ASSERT_MENTIONS(RUN(archive).err, "two/game cannot be read: corrupt");
}

START_TEST(crc_in_a_zips_directory_counts_too)
{
    enum { END_BYTES = 22, DIRECTORY_AT = 16, CRC = 16 };
    cli_file archive = cli_read(stored_zip("reader.cof"));
    archive.text[source_little_endian((uint8_t *)archive.text + archive.size - END_BYTES + DIRECTORY_AT) + CRC] ^= 1;
    cli_write("game.zip", archive.text, archive.size);
    containers_assert_refused("game.zip", "two different CRCs");
}

static uint8_t contents[FILES][LARGEST];

static size_t size_of(int file)
{
    return (size_t)LARGEST * (size_t)(file * 7 % FILES + 1) / FILES;
}

/* The bytes are random, so every method stores them as they are. */
static void write_files(void)
{
    uint32_t seed = 1;
    for (int file = 0; file < FILES; file++) {
        for (size_t at = 0; at < LARGEST; at++)
            contents[file][at] = (uint8_t)((seed = seed * 1664525 + 1013904223) >> 24);
        cli_write(guest_text("disc/NUON/%d", file), contents[file], size_of(file));
    }
}

static void count_notice(void *count, aries_stream stream, const char *bytes, size_t size)
{
    (void)bytes, (void)size;
    *(int *)count += stream == ARIES_NOTICE;
}

START_TEST(files_are_read_in_any_order_and_each_damaged_one_is_told_of_once)
{
    enum { DAMAGED = 2, PATTERN = 12 };
    write_files();
    const char *path = packers[_i]("disc");
    cli_file archive = cli_read(path);
    for (int file = 0; file < DAMAGED; file++)
        for (size_t at = 0; at + PATTERN < archive.size; at++)
            if (memcmp(archive.text + at, contents[file] + 1000, PATTERN) == 0)
                archive.text[at] ^= 1;
    cli_write(path, archive.text, archive.size);

    aries_error error;
    int notices = 0, failures = 0;
    aries_program *program = aries_program_open(path, &error);
    aries_machine *machine = aries_create();
    aries_set_writer(machine, count_notice, &notices);
    ck_assert_msg(program && aries_load(machine, program, &error), "%s", error.message);
    for (int i = 0; i < 2 * FILES; i++) {
        static uint8_t bytes[LARGEST];
        int file = (FILES - 1 + i * 11) % FILES;
        int64_t count = file_host_read(&machine->host.files, guest_text("%d", file), 1, bytes, sizeof bytes);
        failures += count == -EIO;
        ck_assert(count == -EIO ||
                  ((size_t)count == size_of(file) - 1 && !memcmp(bytes, contents[file] + 1, (size_t)count)));
    }
    ck_assert_int_eq(failures, 2 * DAMAGED);
    ck_assert_int_eq(notices, DAMAGED);
    aries_destroy(machine);
    aries_program_free(program);
}

START_TEST(later_of_two_files_of_one_name_is_used_and_the_user_is_told)
{
    cli_write_text("disc/NUON/Data/Level_0.txt", "the old one");
    TOOL("zip", "-q", "game.zip", "disc/NUON/Data/Level_0.txt", "disc/NUON/nuon.run", "disc/NUON/Data/Level_1.txt");
    containers_patch("game.zip", "Level_0", "Level_1");
    const char *told =
        "aries: game.zip: two files have the same name, disc/NUON/Data/Level_1.txt; the later one is used";
    containers_assert_reads_its_data(RUN("game.zip"));
    ASSERT_MENTIONS(RUN("game.zip").err, told);
    ASSERT_MENTIONS(ARIES("info", "game.zip").err, told);
    ASSERT_MENTIONS(ARIES("dis", "game.zip").err, told);
}

START_TEST(names_that_clash_on_a_disc_are_told_of)
{
    cli_write_text("disc/NUON/Data/level_1.txt", "another");
    cli_write_text("disc/NUON/DATA", "a file");
    cli_file told = RUN(packers[_i]("disc")).err;
    ASSERT_MENTIONS(told, "the same name but for its case, disc/NUON/Data/Level_1.txt and disc/NUON/Data/level_1.txt");
    ASSERT_MENTIONS(told, "a file and a folder have the same name, disc/NUON/DATA");
}

START_TEST(archive_that_would_unpack_to_too_much_is_refused)
{
    enum { SIZE_IN_HEADER = 22, END_BYTES = 22, DIRECTORY_AT = 16, SIZE_IN_DIRECTORY = 24, TOP_BYTE = 3 };
    TOOL("zip", "-qj", "-Z", "bzip2", "game.zip", "nuon.run");
    cli_file archive = cli_read("game.zip");
    uint32_t directory = source_little_endian((uint8_t *)archive.text + archive.size - END_BYTES + DIRECTORY_AT);
    archive.text[SIZE_IN_HEADER + TOP_BYTE] = archive.text[directory + SIZE_IN_DIRECTORY + TOP_BYTE] = 0x7f;
    cli_write("game.zip", archive.text, archive.size);
    containers_assert_refused("game.zip", "the limit on what is unpacked");
}

START_TEST(spool_goes_on_in_a_file_that_has_no_name)
{
    aries_error error;
    char text[sizeof "123456789"] = "";
    TOOL("mkdir", "spare");
    setenv("TMPDIR", "missing", true);
    byte_source *spool = spool_create(4, &error);
    ck_assert(spool_append(spool, (const uint8_t *)"0123", 4, &error));
    ck_assert(!spool_append(spool, (const uint8_t *)"x", 1, &error) && strstr(error.message, "TMPDIR"));
    setenv("TMPDIR", "spare", true);
    ck_assert(spool_append(spool, (const uint8_t *)"456", 3, &error) &&
              spool_append(spool, (const uint8_t *)"789", 3, &error));
    ck_assert_int_eq(cli_count_files("spare"), 0);
    ck_assert(source_read(spool, 1, text, 9, &error) && source_read(spool, 8, text, 1, &error));
    ck_assert_str_eq(text, "823456789");
    source_free(spool);
    unsetenv("TMPDIR");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("archives");
    TCase *tests = cli_case(suite, "archives");
    tcase_add_checked_fixture(tests, containers_start, NULL);
    tcase_add_loop_test(tests, no_byte_of_a_damaged_file_reaches_the_guest, 0, STORING);
    tcase_add_loop_test(tests, damaged_image_in_an_archive_is_refused, 0, STORING);
    tcase_add_loop_test(tests, damage_that_hides_a_program_is_told_of, 0, STORING);
    tcase_add_test(tests, crc_in_a_zips_directory_counts_too);
    tcase_add_loop_test(tests, files_are_read_in_any_order_and_each_damaged_one_is_told_of_once, 0, COUNT(packers));
    tcase_add_test(tests, later_of_two_files_of_one_name_is_used_and_the_user_is_told);
    tcase_add_loop_test(tests, names_that_clash_on_a_disc_are_told_of, STORING, STORING + 2);
    tcase_add_test(tests, archive_that_would_unpack_to_too_much_is_refused);
    tcase_add_test(tests, spool_goes_on_in_a_file_that_has_no_name);
    return suite;
}
