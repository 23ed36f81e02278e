/* A guest's paths outside the NUON folder: the disc's root, and /rom. */
#include "tests/disc/containers.h"
#include "tests/support/guest.h"

#include <unistd.h>

/* Each macro but the first two prints what its call gave, or the error's number in brackets. */
static const char macros[] =
    ".origin $80010000\n.cache\n bra main,nop\n.align 32\n"
    "text: .ds.b 2048\nerrnum: .dc.s 0\nas_text: .asciiz \"%s \"\nas_number: .asciiz \"[%d] \"\n.align 32\n"
    "print: sub #16,r31\n st_v v0,(r31)\n push v3,rz\n jsr kprintf,nop\n pop v3,rz\n add #16,r31\n rts nop\n"
    "print_text: mv_s #as_text,r0\n mv_s #text,r1\n bra print,nop\n"
    "report: cmp #0,r0\n bra ge,print_text,nop\n mv_s #errnum,r1\n ld_s (r1),r1\n nop\n"
    "print_number: mv_s #as_number,r0\n bra print,nop\n"
    ".macro call entry,b,c,d\n mv_s #b,r1\n mv_s #c,r2\n mv_s #d,r3\n jsr entry,nop\n.mend\n"
    ".macro at path\n mv_s #`name,r0\n bra `on,nop\n`name: .asciiz path\n.align 4\n`on:\n.mend\n"
    ".macro show\n call _FileRead,text,64,errnum\n copy r0,r2\n mv_s #1,r0\n mv_s #text,r1\n jsr _FileWrite,nop\n mv_s "
    "#as_text+2,r0\n jsr print,nop\n.mend\n"
    ".macro cat path\n at path\n call _FileOpen,0,0,errnum\n cmp #0,r0\n bra ge,`open,nop\n jsr report,nop\n bra "
    "`end,nop\n`open: show\n`end:\n.mend\n"
    ".macro write path\n at path\n call _FileOpen,$201,0,errnum\n jsr report,nop\n.mend\n"
    ".macro unlink path\n at path\n call _FileUnlink,errnum,0,0\n jsr report,nop\n.mend\n"
    ".macro link from,to\n at to\n copy r0,r1\n at from\n mv_s #errnum,r2\n jsr _FileLink,nop\n jsr report,nop\n.mend\n"
    ".macro name path,index\n at path\n mv_s #errnum,r4\n call _FindName,index,text,64\n jsr report,nop\n.mend\n"
    ".macro size path\n at path\n call _FileStat,text,errnum,0\n mv_s #text+20,r1\n ld_s (r1),r1\n jsr "
    "print_number,nop\n.mend\n"
    ".macro media path\n at path\n copy r0,r1\n mv_s #1,r0\n mv_s #0,r3\n jsr _MediaOpen,nop\n mv_s #text,r4\n mv_s "
    "#0,r5\n"
    " call _MediaRead,0,0,1\n mv_s #200,r0\n jsr _TimeToSleep,nop\n jsr print_text,nop\n.mend\n"
    "main:\n";

static void assemble(const char *to, const char *body)
{
    cli_write_text("probe.s", guest_text(".include \"%s\"\n%s%s\n mv_s #0,r0\n jsr _BiosExit,nop\n",
                                         cli_in_project("firmware/bios.i"), macros, body));
    cli_result result = ARIES("as", "probe.s", "-o", to);
    ck_assert_msg(result.status == 0, "%s", result.err.text);
}

#define OUTPUT_OF(...) ARIES("run", "--headless", "--frames", "90", __VA_ARGS__).out.text

static void make_disc(const char *body)
{
    assemble("probe.cof", body);
    ck_assert_int_eq(unlink("disc/NUON/nuon.run"), 0);
    containers_make_cd("probe.cof", "disc/NUON.CD");
}

static const char *const discs[] = {"disc", "disc.iso", "bridge.iso", "all.zip", "all.7z"};

static void pack_disc(void)
{
    cli_write_text("secret.txt", "secret");
    IMAGE("-R", "-o", "disc.iso", "disc");
    IMAGE("-udf", "-o", "bridge.iso", "disc");
    TOOL("zip", "-qr", "all.zip", "disc", "secret.txt");
    SEVEN_ZIP("all.7z", "disc", "secret.txt");
}

static void assert_each_disc_prints(const char *expected)
{
    pack_disc();
    for (int i = 0; i < COUNT(discs); i++)
        ck_assert_str_eq(OUTPUT_OF(discs[i]), expected);
}

START_TEST(every_call_reaches_the_discs_root)
{
    make_disc(
        "cat \"/udf/OUTSIDE.TXT\"\n cat \"/iso9660/outside.txt\"\n cat \"../outside.txt\"\n size \"/udf/outside.txt\"\n"
        "name \"/udf\",1\n name \"/iso9660/\",2\n name \"..\",3\n media \"/udf/outside.txt\"\n cat "
        "\"/udf/Data/Level_1.txt\"\n");
    assert_each_disc_prints("outside outside outside [7] NUON/ outside.txt  outside [2] ");
}

START_TEST(every_call_reaches_the_files_of_a_nuon_cd)
{
    make_disc("cat \"/rom/sixteen-long.dat\"\n size \"/ROM/SIXTEEN-LONG.DAT\"\n name \"/rom\",0\n name \"/rom/\",2\n"
              "media \"/rom/sixteen-long.dat\"\n cat \"/rom/none\"\n cat \"/rom\"\n write \"/rom/nuon.run\"\n");
    const char *expected = "in the ROM [10] cd_app.cof sixteen-long.dat in the ROM [2] [21] [30] ";
    assert_each_disc_prints(expected);
    ck_assert_str_eq(OUTPUT_OF("disc/NUON.CD", "--writable"), expected);
    containers_sign("disc/NUON.CD", "signed");
    ck_assert_str_eq(OUTPUT_OF("signed"), expected);
    ASSERT_MENTIONS(ARIES("info", "signed").out, "/rom    cd_app.cof nuon.run sixteen-long.dat\n");
}

START_TEST(program_chains_to_one_at_the_root_which_chains_to_rom)
{
    assemble("disc/second.cof", "cat \"/rom/sixteen-long.dat\"\n at \"/rom/cd_app.cof\"\n jsr _LoadGame,nop\n");
    make_disc("cat \"/udf/outside.txt\"\n at \"/udf/second.cof\"\n jsr _LoadGame,nop\n");
    pack_disc();
    for (int i = 0; i < COUNT(discs); i++)
        ASSERT_MENTIONS(ARIES("run", "--headless", "--frames", "20", discs[i]).out, "outside in the ROM outside ");
}

START_TEST(nothing_beyond_the_disc_is_reached)
{
    make_disc(
        "cat \"../../secret.txt\"\n cat \"/udf/../secret.txt\"\n cat \"/udf/secret.txt\"\n cat \"/rom/../secret.txt\"\n"
        "cat \"/secret.txt\"\n name \"/udf/..\",0\n");
    assert_each_disc_prints("[2] [2] [2] [2] [2] [2] ");
    ck_assert_int_eq(symlink("../secret.txt", "disc/secret.txt"), 0);
    ck_assert_str_eq(OUTPUT_OF("disc"), "[2] [2] [13] [2] [2] [2] ");
}

START_TEST(nuon_folder_or_loose_programs_folder_stands_for_the_root_too)
{
    assemble("disc/NUON/nuon.run",
             "cat \"/udf/outside.txt\"\n cat \"../outside.txt\"\n size \"/iso9660/data/level_1.txt\"\n"
             "name \"/rom\",0\n");
    ck_assert_str_eq(OUTPUT_OF("disc/NUON"), "[2] [2] [14] [2] ");
    ck_assert_str_eq(OUTPUT_OF("disc/NUON/nuon.run"), "[2] [2] [14] [2] ");
}

START_TEST(loose_nuon_cd_finds_the_nuon_folder_beside_it)
{
    make_disc("cat \"/iso9660/outside.txt\"\n size \"/iso9660/NUON/data/level_1.txt\"\n");
    ck_assert_str_eq(OUTPUT_OF("disc/NUON.CD"), "outside [14] ");
}

START_TEST(writable_disc_keeps_all_but_its_nuon_folder_as_it_is)
{
    make_disc("write \"../outside.txt\"\n write \"/udf/new\"\n unlink \"/udf/outside.txt\"\n"
              "link \"/udf/outside.txt\",\"mine\"\n link \"/rom/nuon.run\",\"mine\"\n");
    ck_assert_str_eq(OUTPUT_OF("disc", "--writable"), "[30] [2] [30] [30] [30] ");
    ck_assert_int_eq(cli_count_files("disc"), 3);
    ck_assert_int_eq(cli_count_files("disc/NUON"), 1);
}

START_TEST(state_resumes_with_such_files_open)
{
    make_disc("at \"/rom/sixteen-long.dat\"\n call _FileOpen,0,0,0\n at \"../outside.txt\"\n call _FileOpen,0,0,0\n"
              "mv_s #3,r0\n jsr _VidSync,nop\n mv_s #3,r0\n show\n mv_s #4,r0\n show\n");
    pack_disc();
    ck_assert_str_eq(ARIES("run", "--headless", "--frames", "1", "--save-state", "state", "disc").out.text, "");
    for (int i = 0; i < COUNT(discs); i++)
        ck_assert_str_eq(OUTPUT_OF("--load-state", "state", discs[i]), "in the ROM outside ");
}

START_TEST(nuon_cd_that_lacks_part_of_a_file_is_truncated)
{
    enum { THIRD_FILES_SIZE = 3 * 32 + 20 };
    cli_file file = cli_read("NUON.CD");
    file.text[THIRD_FILES_SIZE + 1] = 1;
    cli_write("NUON.CD", file.text, file.size);
    containers_assert_refused("NUON.CD", "truncated: a file in NUON.CD");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("mounts");
    TCase *tests = cli_case(suite, "mounts");
    tcase_add_checked_fixture(tests, containers_start, NULL);
    tcase_add_test(tests, every_call_reaches_the_discs_root);
    tcase_add_test(tests, every_call_reaches_the_files_of_a_nuon_cd);
    tcase_add_test(tests, program_chains_to_one_at_the_root_which_chains_to_rom);
    tcase_add_test(tests, nothing_beyond_the_disc_is_reached);
    tcase_add_test(tests, nuon_folder_or_loose_programs_folder_stands_for_the_root_too);
    tcase_add_test(tests, loose_nuon_cd_finds_the_nuon_folder_beside_it);
    tcase_add_test(tests, writable_disc_keeps_all_but_its_nuon_folder_as_it_is);
    tcase_add_test(tests, state_resumes_with_such_files_open);
    tcase_add_test(tests, nuon_cd_that_lacks_part_of_a_file_is_truncated);
    return suite;
}
