/* Raw CD images, cue sheets, and the corners of ISO 9660. */
#include "emu/disc/cue.h"
#include "emu/disc/volume.h"
#include "tests/disc/containers.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { RAW = 2352, AUDIO_SECTORS = 80 };

#define TRACK "  TRACK 01 MODE1/2352\n    INDEX 01 00:00:00\n"

static const containers_sectors mode_1 = {.bytes = RAW, .mode = 1};

static void make_images(void)
{
    containers_start();
    IMAGE("-J", "-o", "disc.iso", "disc");
    TOOL("mkdir", "-p", "rip/tracks");
}

static char *find(cli_file file, const char *text)
{
    for (size_t at = 0; at + strlen(text) <= file.size; at++)
        if (memcmp(file.text + at, text, strlen(text)) == 0)
            return file.text + at;
    ck_abort_msg("'%s' is not in the file", text);
}

static void write_silence(const char *path, off_t sectors)
{
    cli_write_text(path, "");
    ck_assert_int_eq(truncate(path, sectors * RAW), 0);
}

static const containers_sectors layouts[] = {
    {.bytes = RAW, .mode = 1},  {.bytes = RAW, .mode = 2},  {.bytes = 2336, .mode = 2}, {.bytes = 2448, .mode = 1},
    {.bytes = 2448, .mode = 2}, {.bytes = 2368, .mode = 1}, {.bytes = 2368, .mode = 2},
};

START_TEST(each_layout_runs_alone_or_by_its_sheet_and_with_or_without_checksums)
{
    containers_sectors form = layouts[_i];
    containers_add_raw("disc.iso", "rip/game.bin", form);
    char sheet[128];
    snprintf(sheet, sizeof sheet, "FILE \"game.bin\" BINARY\nTRACK 01 MODE%u/%u\nINDEX 01 00:00:00\n", form.mode,
             form.bytes);
    cli_write_text("rip/game.cue", sheet);
    form.lacks_checksums = true;
    containers_add_raw("disc.iso", "lazy.bin", form);
    SEVEN_ZIP("rip.7z", "rip");
    const char *const paths[] = {"rip/game.bin",        "rip/game.cue",      "rip",     "rip.7z",
                                 "rip.7z/rip/game.cue", "rip/game.cue/NUON", "lazy.bin"};
    for (int i = 0; i < COUNT(paths); i++) {
        cli_result result = RUN(paths[i]);
        containers_assert_reads_its_data(result);
        ck_assert(!cli_mentions(result.err, "aries:"));
    }
}

/* A blank sector of mode 1 at 00:02:00. The value follows from the polynomial in ECMA-130, 14.3. */
START_TEST(test_images_have_the_standards_checksum)
{
    containers_add_raw("disc.iso", "game.bin", mode_1);
    ck_assert_mem_eq(cli_read("game.bin").text + 16 + DISC_SECTOR_BYTES, "\xc5\x13\x68\x2b", 4);
}

START_TEST(damaged_sector_is_named_and_not_read)
{
    containers_add_raw("disc.iso", "game.bin", layouts[_i]);
    containers_patch("game.bin", "the disc", "the dish");
    cli_result result = RUN("game.bin");
    ASSERT_MENTIONS(result.err, "cannot read NUON/Data/Level_1.txt: corrupt: sector ");
    ASSERT_MENTIONS(result.err, "does not match its checksum");
    ck_assert(!cli_mentions(result.out, "dish"));
    containers_patch("game.bin", "LEVEL_1.TXT", "LEVEL_2.TXT");
    containers_assert_refused("game.bin", "does not match its checksum");
}

/* A drive that cannot read a sector often leaves zeros, whose checksum in mode 2 is right. */
START_TEST(blank_or_misplaced_sector_is_damage)
{
    containers_add_raw("disc.iso", "game.bin", layouts[_i % 2]);
    cli_file image = cli_read("game.bin");
    char *sector = image.text + (find(image, CONTAINERS_DATA) - image.text) / RAW * RAW;
    if (_i < 2)
        memset(sector, 0, RAW);
    else
        memcpy(sector, image.text, RAW);
    cli_write("game.bin", image.text, image.size);
    ASSERT_MENTIONS(RUN("game.bin").err, "has another sector's address");
}

static const char *const sheets[] = {
    "\xef\xbb\xbfREM COMMENT \"ripped\"\r\nCATALOG 0000000000000\r\nFILE \"My Game.bin\" BINARY\r\n  TRACK 01 "
    "MODE1/2352\r\n    FLAGS DCP\r\n    INDEX 01 00:00:00",
    "\n\nfile \"MY GAME.BIN\" binary\r\ttrack\t1\tmode1/2352\r\t\tindex 1 0:0:0\r",
    "FILE My Game.bin BINARY \n" TRACK,
    "FILE 'My Game.bin' BINARY\n" TRACK,
    "; made on Windows\nFILE \"C:\\Rips\\NUON\\My Game.bin\" BINARY\n" TRACK,
    "FILE \"/home/me/My Game.bin\" BINARY\n" TRACK "  TRACK 02 AUDIO\n    PREGAP 00:02:00\n    INDEX 01 10:00:00\n",
    "FILE \"My Game.bin\" BINARY\n" TRACK
    "FILE \"lost.wav\" WAVE\n  TRACK 02 AUDIO\n    INDEX 00 00:00:00\n    INDEX 01 00:02:00\n",
    "FILE \"tracks\\one.bin\" BINARY\n" TRACK,
    "FILE \"before it was renamed.bin\" BINARY\n" TRACK,
    "FILE \"My Game.bin\" BINARY\n  TRACK 01 MODE2/2048\n    INDEX 01 00:00:00\n",
    "FILE \"plain.iso\" BINARY\n  TRACK 01 MODE1/2048\n    INDEX 01 00:00:00\n",
};

START_TEST(sheet_runs_as_people_have_it)
{
    containers_add_raw("disc.iso", "rip/My Game.bin", mode_1);
    cli_copy("rip/My Game.bin", "rip/tracks/one.bin");
    cli_copy("disc.iso", "rip/plain.iso");
    const char *name = strstr(sheets[_i], "renamed") ? "rip/my game.cue" : "rip/sheet.cue";
    cli_write_text(name, sheets[_i]);
    containers_assert_reads_its_data(RUN(name));
    TOOL("zip", "-qr", "rip.zip", "rip");
    char inside[64];
    snprintf(inside, sizeof inside, "rip.zip/%s", name);
    containers_assert_reads_its_data(RUN(inside));
}

START_TEST(sheet_may_be_utf_16)
{
    static const char sheet[] = "FILE \"game.bin\" BINARY\n" TRACK;
    char wide[2 * sizeof sheet] = "\xff\xfe";
    for (size_t i = 0; sheet[i]; i++)
        wide[2 + 2 * i] = sheet[i];
    cli_write("wide.cue", wide, sizeof wide);
    containers_add_raw("disc.iso", "game.bin", mode_1);
    containers_assert_reads_its_data(RUN("wide.cue"));
}

/* Its directory counts sectors from the start of the disc. */
START_TEST(data_track_may_follow_audio)
{
    IMAGE("-R", "-C", "0,11480", "-o", "session.iso", "disc");
    write_silence("rip/game.bin", AUDIO_SECTORS);
    containers_add_raw("session.iso", "rip/game.bin", (containers_sectors){.bytes = RAW, .mode = 2, .first = 11480});
    cli_write_text("rip/game.cue", "FILE \"game.bin\" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nREM SESSION 02\n"
                                   "TRACK 02 MODE2/2352\nINDEX 00 00:01:00\nINDEX 01 00:01:05\n");
    containers_assert_reads_its_data(RUN("rip/game.cue"));
    containers_assert_reads_its_data(RUN("rip"));
}

START_TEST(sectors_before_the_descriptors_need_not_be_data)
{
    enum { SUBMODE = 18, FORM_2 = 0x20 };
    containers_add_raw("disc.iso", "game.bin", layouts[1]);
    cli_file image = cli_read("game.bin");
    for (int sector = 0; sector < DISC_FIRST_DESCRIPTOR; sector++)
        image.text[sector * RAW + SUBMODE] = FORM_2;
    cli_write("game.bin", image.text, image.size);
    containers_assert_reads_its_data(RUN("game.bin"));
}

START_TEST(image_may_start_with_its_pregap)
{
    cli_write_text("gap", "");
    ck_assert_int_eq(truncate("gap", 150 * DISC_SECTOR_BYTES), 0);
    containers_add_raw("gap", "game.bin", (containers_sectors){.bytes = RAW, .mode = 1, .first = (uint32_t)-150});
    containers_add_raw("disc.iso", "game.bin", mode_1);
    containers_assert_reads_its_data(RUN("game.bin"));
}

static const struct {
    const char *sheet, *cause;
} bad_sheets[] = {
    {"FILE \"lost.bin\" BINARY\n" TRACK, "disc image lost.bin: there is no such file"},
    {"FILE \"../disc.iso\" BINARY\n" TRACK, "there is no such file"},
    {"FILE \"link.iso\" BINARY\n" TRACK, "no regular file in the sheet's folder"},
    {"FILE \"blank.bin\" BINARY\n" TRACK, "has no ISO 9660 or UDF file system"},
    {"FILE \"bad.cue\" BINARY\n" TRACK, "has no ISO 9660 or UDF file system"},
    {"FILE \"game.bin\" BINARY\n" TRACK "TRACK 02 AUDIO\nINDEX 01 00:00:20\n", "truncated"},
    {"FILE \"game.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 50:00:00\n", "truncated"},
    {"FILE \"game.bin\" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n", "no data track"},
    {"FILE \"game.bin\" BINARY\r\nTRACK 01 MODE1/2352\r\nINDEX 01 soon\r\n", "line 3 of the cue sheet"},
    {"FILE \"game.bin BINARY\n" TRACK, "line 1 of the cue sheet"},
    {TRACK, "line 1 of the cue sheet"},
};

START_TEST(bad_sheet_is_refused_as_a_sheet)
{
    containers_add_raw("disc.iso", "rip/game.bin", mode_1);
    write_silence("rip/blank.bin", AUDIO_SECTORS);
    ck_assert_int_eq(symlink("../disc.iso", "rip/link.iso"), 0);
    cli_write_text("rip/bad.cue", bad_sheets[_i].sheet);
    containers_assert_refused("rip/bad.cue", bad_sheets[_i].cause);
}

START_TEST(no_output_replaces_the_image_that_a_sheet_names)
{
    containers_add_raw("disc.iso", "rip/game.bin", mode_1);
    cli_write_text("rip/game.cue", "FILE \"game.bin\" BINARY\n" TRACK);
    cli_result result = RUN("rip/game.cue", "--screenshot", "rip/game.bin");
    ck_assert_int_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, "would overwrite the program's disc image");
}

START_TEST(sheet_has_a_limit)
{
    cli_write_text("long.cue", "FILE \"game.bin\" BINARY\n" TRACK);
    ck_assert_int_eq(truncate("long.cue", CUE_MOST_BYTES + 1), 0);
    containers_assert_refused("long.cue", "the limit on a cue sheet is 64 KB");
}

START_TEST(batch_file_or_note_is_no_sheet)
{
    TOOL("zip", "-qr", "rip/game.zip", "disc");
    cli_write_text("rip/build.bat", "REM builds it\r\nmake\r\n");
    cli_write_text("rip/readme.txt", "File list\nTrack your scores\n");
    containers_assert_reads_its_data(RUN("rip"));
}

START_TEST(source_may_start_with_a_sheets_word)
{
    cli_write_text("main.s", "; FILE \"a\"\ntitle = 1\nfile: halt\n");
    ASSERT_MENTIONS(ARIES("info", "main.s").out, "assembly source");
}

static void set_number(char *both_orders, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        both_orders[i] = both_orders[7 - i] = (char)(value >> 8 * i);
}

enum { RECORD_EXTENT = 2, RECORD_SIZE = 10, RECORD_FLAGS = 25, RECORD_NAME = 33 };

START_TEST(files_that_start_at_one_sector_keep_their_own_sizes)
{
    cli_write_text("disc/NUON/Data/A.txt", "abc");
    cli_write_text("disc/NUON/Data/Z.txt", "xyz");
    IMAGE("-o", "plain.iso", "disc");
    cli_file image = cli_read("plain.iso");
    const char *shared = find(image, "LEVEL_1.TXT;1") - RECORD_NAME + RECORD_EXTENT;
    memcpy(find(image, "A.TXT;1") - RECORD_NAME + RECORD_EXTENT, shared, 8);
    memcpy(find(image, "Z.TXT;1") - RECORD_NAME + RECORD_EXTENT, shared, 8);
    cli_write("plain.iso", image.text, image.size);
    containers_assert_reads_its_data(RUN("plain.iso"));
}

START_TEST(file_may_lie_before_its_folder)
{
    IMAGE("-o", "plain.iso", "disc");
    cli_file image = cli_read("plain.iso");
    memcpy(image.text + 3 * DISC_SECTOR_BYTES, CONTAINERS_DATA, sizeof CONTAINERS_DATA);
    set_number(find(image, "LEVEL_1.TXT;1") - RECORD_NAME + RECORD_EXTENT, 3);
    cli_write("plain.iso", image.text, image.size);
    containers_assert_reads_its_data(RUN("plain.iso"));
}

START_TEST(file_in_scattered_extents_is_not_read_as_one)
{
    cli_write_text("disc/NUON/Data/Level_2.txt", "more");
    IMAGE("-o", "plain.iso", "disc");
    cli_file image = cli_read("plain.iso");
    find(image, "LEVEL_1.TXT;1")[RECORD_FLAGS - RECORD_NAME] = (char)0x80;
    cli_write("plain.iso", image.text, image.size);
    ASSERT_MENTIONS(RUN("plain.iso").err, "in scattered pieces");
}

START_TEST(damaged_directory_is_told_of)
{
    IMAGE("-o", "plain.iso", "disc");
    cli_file image = cli_read("plain.iso");
    char *record = find(image, "LEVEL_1.TXT;1") - RECORD_NAME;
    record[RECORD_SIZE]--;
    cli_write("plain.iso", image.text, image.size);
    ASSERT_MENTIONS(RUN("plain.iso").err, "aries: plain.iso: the directory may be damaged");
    memset(image.text + (record - image.text) / DISC_SECTOR_BYTES * DISC_SECTOR_BYTES, 0, DISC_SECTOR_BYTES);
    cli_write("plain.iso", image.text, image.size);
    containers_assert_refused("plain.iso", "folder /NUON/DATA/ cannot be read");
}

START_TEST(rock_ridge_names_may_be_long_and_deep)
{
    char path[400] = "deep.iso/1/2/3/4/5/6/7/8/9/";
    memset(path + strlen(path), 'n', 240);
    TOOL("mkdir", "-p", "deep.iso/1/2/3/4/5/6/7/8/9");
    cli_copy("reader.cof", path);
    TOOL("mv", "deep.iso", "deep");
    IMAGE("-R", "-xa", "-o", "deep.iso", "deep");
    ASSERT_MENTIONS(ARIES("info", "deep.iso").out, path);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("CD images");
    TCase *tests = cli_case(suite, "CD images");
    tcase_add_checked_fixture(tests, make_images, NULL);
    tcase_add_loop_test(tests, each_layout_runs_alone_or_by_its_sheet_and_with_or_without_checksums, 0, COUNT(layouts));
    tcase_add_test(tests, test_images_have_the_standards_checksum);
    tcase_add_loop_test(tests, damaged_sector_is_named_and_not_read, 0, COUNT(layouts));
    tcase_add_loop_test(tests, blank_or_misplaced_sector_is_damage, 1, 4);
    tcase_add_loop_test(tests, sheet_runs_as_people_have_it, 0, COUNT(sheets));
    tcase_add_test(tests, sheet_may_be_utf_16);
    tcase_add_test(tests, data_track_may_follow_audio);
    tcase_add_test(tests, sectors_before_the_descriptors_need_not_be_data);
    tcase_add_test(tests, image_may_start_with_its_pregap);
    tcase_add_loop_test(tests, bad_sheet_is_refused_as_a_sheet, 0, COUNT(bad_sheets));
    tcase_add_test(tests, no_output_replaces_the_image_that_a_sheet_names);
    tcase_add_test(tests, sheet_has_a_limit);
    tcase_add_test(tests, batch_file_or_note_is_no_sheet);
    tcase_add_test(tests, source_may_start_with_a_sheets_word);
    tcase_add_test(tests, files_that_start_at_one_sector_keep_their_own_sizes);
    tcase_add_test(tests, file_may_lie_before_its_folder);
    tcase_add_test(tests, file_in_scattered_extents_is_not_read_as_one);
    tcase_add_test(tests, damaged_directory_is_told_of);
    tcase_add_test(tests, rock_ridge_names_may_be_long_and_deep);
    return suite;
}
