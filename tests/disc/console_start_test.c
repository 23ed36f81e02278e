/* What `aries info` says of whether a console would start a disc. */
#include "tests/disc/containers.h"

#include <stdlib.h>
#include <string.h>

enum { PADDING_BYTES = 2 << 20, LOADER_OFFSET = 32 + 16 };

/* The containers' NUON.CD has junk for a loader. */
static void make_cd_folder(const char *padding)
{
    cli_file cd = cli_read("NUON.CD");
    const uint8_t *offset = (const uint8_t *)cd.text + LOADER_OFFSET;
    memcpy(cd.text + (offset[2] << 8 | offset[3]), "Bles", sizeof "Bles");
    TOOL("mkdir", "cd");
    cli_write("cd/NUON.CD", cd.text, cd.size);
    void *zeros = calloc(PADDING_BYTES, 1);
    cli_write(padding, zeros, PADDING_BYTES);
    free(zeros);
}

static void assert_starts(const char *path, const char *words)
{
    cli_result result = ARIES("info", path);
    ck_assert_int_eq(result.status, 0);
    ASSERT_MENTIONS(result.out, "A console would start this");
    ASSERT_MENTIONS(result.out, words);
}

static void assert_only_reason(const char *path, const char *reason)
{
    cli_result result = ARIES("info", path);
    ck_assert_int_eq(result.status, 0);
    ASSERT_MENTIONS(result.out, "A console would not start this");
    const char *first = strchr(strstr(result.out.text, "A console"), '\n') + 1;
    ck_assert_msg(strncmp(first + 2, reason, strlen(reason)) == 0 && strchr(first, '\n')[1] == '\n', "%.400s", first);
}

START_TEST(a_signed_program_in_the_nuon_folder_of_a_udf_image_starts)
{
    IMAGE("-udf", "-o", "bridge.iso", "disc");
    containers_make_udf("disc", "udf.iso");
    TOOL("zip", "-qr", "disc.zip", "disc");
    assert_starts("bridge.iso", "from a DVD");
    assert_starts("udf.iso", "from a DVD");
    assert_starts("disc", "Make a UDF image");
    assert_starts("disc/NUON", "Make a UDF image");
    assert_starts("disc.zip", "Make a UDF image");
    assert_starts("nuon.run", "Put it in the folder NUON");
}
END_TEST

START_TEST(each_fault_of_a_dvd_is_named)
{
    IMAGE("-o", "plain.iso", "disc");
    assert_only_reason("plain.iso", "The file system is ISO 9660");
    containers_add_raw("plain.iso", "raw.bin", (containers_sectors){2352, 1, 0, false});
    assert_only_reason("raw.bin", "This is the image of a CD");
    IMAGE("-udf", "-o", "inside.iso", "disc/NUON");
    assert_only_reason("inside.iso", "nuon.run is in the wrong folder");
    IMAGE("-udf", "-o", "deep.iso", "-graft-points", "game/=disc");
    assert_only_reason("deep.iso", "nuon.run is in the wrong folder");
    cli_copy("reader.cof", "disc/NUON/nuon.run");
    IMAGE("-udf", "-o", "unsigned.iso", "disc");
    assert_only_reason("unsigned.iso", "nuon.run is not signed");
    containers_sign("reader.elf", "disc/NUON/nuon.run");
    assert_only_reason("disc", "The program is not COFF");
    TOOL("mv", "disc/NUON/nuon.run", "disc/NUON/game.run");
    containers_sign("reader.cof", "disc/NUON/game.run");
    assert_only_reason("disc", "A console starts only NUON/nuon.run");
}
END_TEST

START_TEST(a_padded_cd_starts)
{
    make_cd_folder("cd/Dummy.dat");
    IMAGE("-J", "-o", "cd.iso", "cd");
    TOOL("zip", "-qr", "cd.zip", "cd");
    assert_starts("cd.iso", "from a CD");
    assert_starts("cd", "Make an ISO 9660 image");
    assert_starts("cd.zip", "Make an ISO 9660 image");
    assert_starts("cd/NUON.CD", "after a padding file");
}
END_TEST

START_TEST(each_fault_of_a_cd_is_named)
{
    make_cd_folder("cd/zeros.dat");
    IMAGE("-o", "short.iso", "cd");
    assert_only_reason("short.iso", "The CD has no padding file");
    TOOL("mv", "cd/zeros.dat", "cd/dummy.dat");
    IMAGE("-udf", "-o", "udf.iso", "cd");
    assert_only_reason("udf.iso", "The image has a UDF file system");
    IMAGE("-o", "deep.iso", "-graft-points", "game/=cd");
    assert_only_reason("deep.iso", "NUON.CD is in the wrong folder");
    cli_copy("NUON.CD", "cd/NUON.CD");
    assert_only_reason("cd", "NUON.CD has no signed loader");
    cli_copy("reader.cof", "cd/NUON.CD");
    assert_only_reason("cd", "NUON.CD is only a renamed program");
}
END_TEST

START_TEST(a_loose_program_and_a_part_of_a_disc_get_no_verdict)
{
    cli_copy("reader.cof", "disc/NUON/part.cof");
    IMAGE("-udf", "-o", "disc.iso", "disc");
    for (const char *const *path = CLI_WORDS("reader.cof", "disc.iso/NUON/part.cof"); *path; path++) {
        cli_result result = ARIES("info", *path);
        ASSERT_MENTIONS(result.out, "Sections");
        ck_assert(!cli_mentions(result.out, "console"));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("console_start");
    TCase *tests = cli_case(suite, "console_start");
    tcase_add_checked_fixture(tests, containers_start, NULL);
    tcase_add_test(tests, a_signed_program_in_the_nuon_folder_of_a_udf_image_starts);
    tcase_add_test(tests, each_fault_of_a_dvd_is_named);
    tcase_add_test(tests, a_padded_cd_starts);
    tcase_add_test(tests, each_fault_of_a_cd_is_named);
    tcase_add_test(tests, a_loose_program_and_a_part_of_a_disc_get_no_verdict);
    return suite;
}
