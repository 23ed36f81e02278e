/* One program, run from every kind of container. */
#include "emu/machine/machine.h"
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "tests/disc/containers.h"
#include "tests/support/guest.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char *put_loose(const char *name, const char *path)
{
    TOOL("mv", "disc/NUON", "loose");
    ck_assert_int_eq(unlink("loose/nuon.run"), 0);
    cli_copy(name, path);
    return path;
}

static const char *coff(void)
{
    return put_loose("reader.cof", "loose/any name");
}

static const char *elf(void)
{
    return put_loose("reader.elf", "loose/game.elf");
}

static const char *packed_coff(void)
{
    return put_loose("packed.cof", "loose/game.cof");
}

static const char *nuon_cd(void)
{
    return put_loose("NUON.CD", "loose/NUON.CD");
}

static const char *nuon_run(void)
{
    return "disc/NUON/nuon.run";
}

static const char *disc_folder(void)
{
    return "disc";
}

static const char *nuon_folder(void)
{
    return "disc/NUON/";
}

static const char *joliet_image(void)
{
    IMAGE("-J", "-o", "image", "disc");
    return "image";
}

static const char *rock_ridge_cd(void)
{
    ck_assert_int_eq(unlink("disc/NUON/nuon.run"), 0);
    cli_copy("NUON.CD", "disc/NUON.CD");
    IMAGE("-R", "-o", "image", "disc");
    return "image";
}

static const char *plain_image(void)
{
    IMAGE("-o", "image", "disc");
    return "image";
}

static const char *bridge_image(void)
{
    IMAGE("-udf", "-o", "image", "disc");
    return "image";
}

static const char *udf_image(void)
{
    containers_make_udf("disc", "image");
    return "image";
}

static const char *zip_in_other_case(void)
{
    TOOL("mkdir", "-p", "Spiel f\xc3\xbcr NUON/v1");
    TOOL("mv", "disc/NUON/nuon.run", "disc/NUON/NUON.RUN");
    TOOL("mv", "disc/NUON", "Spiel f\xc3\xbcr NUON/v1/nuon");
    TOOL("zip", "-qrD", "game.zip", "Spiel f\xc3\xbcr NUON");
    return "game.zip";
}

static const char *seven_zip(void)
{
    SEVEN_ZIP("game.7z", "disc");
    return "game.7z";
}

static const char *raw_image(void)
{
    containers_add_raw(joliet_image(), "game.bin", (containers_sectors){.bytes = 2352, .mode = 2});
    return "game.bin";
}

static const struct {
    const char *(*make)(void);
    const char *inside, *format;
} forms[] = {
    {coff, NULL, "COFF"},
    {elf, NULL, "ELF"},
    {packed_coff, NULL, "packed COFF"},
    {nuon_cd, NULL, "NUON.CD, holding packed COFF"},
    {nuon_run, NULL, "nuon.run, holding packed COFF"},
    {disc_folder, "folder", "nuon.run"},
    {nuon_folder, "folder", "nuon.run"},
    {joliet_image, "ISO 9660 image", "nuon.run"},
    {rock_ridge_cd, "ISO 9660 image", "NUON.CD"},
    {plain_image, "ISO 9660 image", "nuon.run"},
    {bridge_image, "ISO 9660 and UDF bridge image", "nuon.run"},
    {udf_image, "UDF image", "nuon.run"},
    {zip_in_other_case, "ZIP archive", "nuon.run"},
    {seven_zip, "7z archive", "nuon.run"},
    {raw_image, "raw CD image > ISO 9660 image", "nuon.run"},
};

START_TEST(program_reads_its_data_from_each_form_and_from_archives_of_it)
{
    const char *path = forms[_i].make();
    containers_assert_reads_its_data(RUN(path));
    const char *whole = forms[_i].inside ? path : forms[_i].make == nuon_run ? "disc" : "loose";
    TOOL("zip", "-qr", "-0", "stored.zip", whole);
    TOOL("zip", "-qr", "-n", ":", "deflated.zip", whole);
    containers_assert_reads_its_data(RUN("stored.zip"));
    containers_assert_reads_its_data(RUN("deflated.zip"));
    TOOL("zip", "-qr", "-Z", "bzip2", "-n", ":", "bzip2.zip", whole);
    SEVEN_ZIP("solid.7z", "-ms=on", whole);
    SEVEN_ZIP("apart.7z", "-ms=off", "-m0=lzma", whole);
    containers_assert_reads_its_data(RUN("bzip2.zip"));
    containers_assert_reads_its_data(RUN("solid.7z"));
    containers_assert_reads_its_data(RUN("apart.7z"));
}

START_TEST(info_says_what_it_found)
{
    cli_file listing = ARIES("info", forms[_i].make()).out;
    char line[128];
    snprintf(line, sizeof line, "Format  %s", forms[_i].format);
    ASSERT_MENTIONS(listing, line);
    snprintf(line, sizeof line, "Inside  %s\n", forms[_i].inside ? forms[_i].inside : "");
    ck_assert(forms[_i].inside ? cli_mentions(listing, line) : !cli_mentions(listing, "Inside"));
    ASSERT_MENTIONS(listing, "  80010000  80010000 ");
}

START_TEST(state_with_an_open_file_resumes_from_each_form)
{
    cli_result first =
        ARIES("run", "--headless", "--frames", "1", "--save-state", "state", "--root", "disc/NUON", "reader.cof");
    ck_assert_str_eq(first.out.text, "from ");
    cli_result rest = RUN("--load-state", "state", forms[_i].make());
    ck_assert_msg(rest.status == 0, "%s", rest.err.text);
    ck_assert_str_eq(rest.out.text, "the disc\n");
}

START_TEST(names_are_the_same_in_a_folder_and_in_its_containers)
{
    cli_write_text(
        "list.s",
        "_BiosExit = $800000f0\n_FindName = $800003c8\nkprintf = $80000488\n.text\n.origin $80010000\n.cache\n"
        "next: mv_s #folder,r0\n copy r12,r1\n mv_s #name,r2\n mv_s #64,r3\n"
        "mv_s #0,r4\n jsr _FindName,nop\n sub #16,r31\n mv_s #name,r0\n st_s r0,(r31)\n"
        "jsr kprintf,nop\n add #1,r12\n cmp #6,r12\n bra ne,next,nop\n"
        "mv_s #0,r0\n jsr _BiosExit,nop\n.align.s\nname: .ds.b 64\nfolder: .ascii \".\"\n.dc.b 0\n");
    ck_assert_int_eq(ARIES("as", "list.s", "-o", "list.cof").status, 0);
    containers_sign("list.cof", "disc/NUON/nuon.run");
    cli_write_text("disc/NUON/Data/Level_2.txt", "");
    cli_write_text("disc/NUON/data.txt", "");
    TOOL("zip", "-qrD", "no-folders.zip", "disc");
    const char *const paths[] = {"disc", "no-folders.zip", bridge_image(), seven_zip()};
    for (int i = 0; i < COUNT(paths); i++)
        ck_assert_str_eq(RUN(paths[i]).out.text, "data.txtData/nuon.run");
}

START_TEST(info_and_dis_go_through_nested_containers)
{
    TOOL("zip", "-q", "game.zip", bridge_image());
    ASSERT_MENTIONS(ARIES("info", "game.zip").out, "File    game.zip/image/NUON/nuon.run\n"
                                                   "Inside  ZIP archive > ISO 9660 and UDF bridge image\n"
                                                   "Files   game.zip/image/NUON/\n");
    ASSERT_MENTIONS(ARIES("dis", "game.zip").out, "\n80010000  ");
}

START_TEST(several_programs_are_listed_as_paths_that_choose_them)
{
    TOOL("mkdir", "-p", "all/one", "all/two");
    cli_copy("cases/bios/hello.cof", "all/one/hello.cof");
    cli_copy(joliet_image(), "all/two/cd.iso");
    cli_write_text("all/readme.txt", "two games");
    TOOL("zip", "-qr", "all.zip", "all");
    cli_result result = RUN("all.zip");
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.err.text, "aries: all.zip: it holds 2 programs; choose one by giving its path:\n"
                                      "  all.zip/all/one/hello.cof\n  all.zip/all/two/cd.iso\n");
    ASSERT_MENTIONS(RUN("all").err, "\n  all/two/cd.iso\n");
    ck_assert_str_eq(RUN("all.zip/all/one/hello.cof").out.text, RUN("cases/bios/hello.cof").out.text);
    containers_assert_reads_its_data(RUN("all.zip/all/two/cd.iso"));
    containers_assert_reads_its_data(RUN("all.zip/ALL/Two/"));
    containers_assert_reads_its_data(RUN("all.zip/all/two/cd.iso/nuon/NUON.RUN"));
    ASSERT_MENTIONS(RUN("all.zip/all/three").err, "all.zip: there is no all/three in this ZIP archive");
}

START_TEST(long_list_of_programs_says_how_many_more)
{
    TOOL("mkdir", "many");
    for (int i = 0; i < 100; i++) {
        char name[64];
        snprintf(name, sizeof name, "many/\033[2J\nprogram %d.cof", i);
        cli_copy("reader.cof", name);
    }
    cli_file message = RUN("many").err;
    ASSERT_MENTIONS(message, "100 programs");
    ASSERT_MENTIONS(message, "\n  many/\\x1b[2J?program 0.cof\n");
    ASSERT_MENTIONS(message, " more\n");
}

START_TEST(file_that_a_player_starts_stands_for_its_disc)
{
    cli_copy("cases/bios/hello.cof", "disc/NUON/level2.cof");
    containers_make_cd("cases/compute/wild.cof", "disc/NUON.CD");
    TOOL("mkdir", "disc/NUON/extra");
    containers_sign("cases/compute/wild.cof", "disc/NUON/extra/nuon.run");
    TOOL("zip", "-qr", "one.zip", "disc");
    containers_assert_reads_its_data(RUN("one.zip"));
    TOOL("zip", "-qr", "two.zip", "disc", "reader.elf");
    ASSERT_MENTIONS(RUN("two.zip").err, "2 programs");
}

START_TEST(program_that_was_taken_out_of_a_nuon_cd_stands_for_its_disc)
{
    TOOL("mv", "disc/NUON/nuon.run", "disc/NUON/cd_app.cof");
    cli_copy("cases/bios/hello.cof", "disc/NUON/a_level.cof");
    containers_assert_reads_its_data(RUN("disc"));
}

START_TEST(signed_program_may_have_lost_its_symbols)
{
    cli_file program = cli_read("reader.cof");
    cli_write("cut.cof", program.text, isa_get32((const uint8_t *)program.text + FILE_SYMBOLS));
    containers_sign("cut.cof", "disc/NUON/nuon.run");
    containers_assert_reads_its_data(RUN("disc"));
    containers_assert_refused("cut.cof", "truncated");
}

START_TEST(root_from_the_caller_replaces_the_containers_files)
{
    const char *image = bridge_image();
    cli_write_text("disc/NUON/Data/Level_1.txt", "from the root");
    ck_assert_str_eq(RUN(image, "--root", "disc/NUON").out.text, "from the root");
}

START_TEST(archive_can_be_streamed_or_zip64_or_standard_input)
{
    TOOL("zip", "-qr", "-fd", "streamed.zip", "disc");
    TOOL("zip", "-qr", "-fz", "wide.zip", "disc");
    containers_assert_reads_its_data(RUN("streamed.zip"));
    containers_assert_reads_its_data(
        cli_finish(cli_start((cli_streams){.input = "wide.zip"}, CLI_WORDS("run", "--headless", "-"))));
}

START_TEST(library_parses_every_form_from_memory_as_one_program)
{
    TOOL("zip", "-qr", "game.zip", "disc");
    const char *const paths[] = {"reader.cof", "reader.elf", "packed.cof", "nuon.run", "NUON.CD", "game.zip"};
    uint64_t identity = 0;
    for (int i = 0; i < COUNT(paths); i++) {
        aries_error error;
        cli_file file = cli_read(paths[i]);
        aries_program *program = aries_program_parse("x", (const uint8_t *)file.text, file.size, &error);
        ck_assert_msg(program, "%s", error.message);
        ck_assert(i == 0 || program->identity == identity);
        ck_assert_ptr_null(aries_program_folder(program));
        identity = program->identity;
        aries_program_free(program);
    }
    program_image image;
    aries_error cause;
    ck_assert(!program_parse_binary((const uint8_t *)" nop\n", 5, &image, &cause));
}

static const char *zip_with_links(void)
{
    TOOL("zip", "-qry", "game.zip", "disc");
    containers_patch("game.zip", "disc/NUON/xx/", "disc/NUON/../");
    return "game.zip";
}

static const char *rock_ridge_image(void)
{
    IMAGE("-R", "-o", "image", "disc");
    return "image";
}

static const char *(*const roots[])(void) = {disc_folder, zip_with_links, rock_ridge_image, bridge_image};

START_TEST(services_read_the_disc_and_nothing_else)
{
    TOOL("mkdir", "disc/NUON/xx");
    cli_write_text("disc/NUON/xx/up.txt", "up");
    cli_write_text("disc/NUON/empty", "");
    ck_assert_int_eq(link("disc/NUON/Data/Level_1.txt", "disc/NUON/twin"), 0);
    if (roots[_i] != bridge_image)
        ck_assert_int_eq(symlink("../outside.txt", "disc/NUON/link"), 0);
    aries_error error;
    aries_program *program = aries_program_open(roots[_i](), &error);
    aries_machine *machine = aries_create();
    ck_assert_msg(program && aries_load(machine, program, &error), "%s", error.message);
    ck_assert_int_eq(aries_program_folder(program) != NULL, roots[_i] == disc_folder);

    const file_host *host = &machine->host.files;
    char text[16] = "";
    ck_assert_int_eq(file_host_size(host, "/iso9660/nuon/DATA\\level_1.txt"), 14);
    ck_assert_int_eq(file_host_read(host, "data/level_1.txt", 9, text, 15), 5);
    ck_assert_str_eq(text, "disc\n");
    ck_assert_int_eq(file_host_read(host, "twin", 5, text, 3), 3);
    ck_assert_mem_eq(text, "the", 3);
    ck_assert_int_eq(file_host_read(host, "twin", 99, text, 3), 0);
    ck_assert_int_eq(file_host_size(host, "empty"), 0);
    ck_assert_int_eq(file_host_size(host, "twin/x"), -ENOTDIR);
    const char *const closed[] = {"link", "../../reader.cof", "/udf/../reader.cof", "../up.txt", "up.txt", "Data",
                                  "Dat"};
    for (int i = 0; i < COUNT(closed); i++)
        ck_assert_int_lt(file_host_size(host, closed[i]), 0);
    aries_destroy(machine);
    aries_program_free(program);
}

START_TEST(guest_can_stat_and_seek_in_an_archive_but_not_write)
{
    cli_write_text(
        "probe.s",
        guest_text(".include \"%s\"\n.origin $80010000\n.cache\n"
                   ".macro call entry,a,b,c,to\n mv_s #a,r0\n mv_s #b,r1\n mv_s #c,r2\n mv_s #errnum,r3\n jsr "
                   "entry,nop\n copy r0,to\n.mend\n"
                   ".macro peek address,to\n mv_s #address,r0\n ld_s (r0),to\n nop\n.mend\n"
                   " call _FileOpen,file,2,0,r0\n peek errnum,r12\n call _FileOpen,missing,0,0,r0\n peek errnum,r13\n"
                   " call _FileStat,folder,status,0,r0\n peek status+8,r14\n call _FileOpen,file,0,0,r0\n"
                   " call _FileLseek,3,-4,2,r15\n call _FileFstat,3,status,0,r0\n peek status+20,r16\n call "
                   "_BiosExit,0,0,0,r0\n"
                   ".align.v\nerrnum: .dc.s 0\nstatus: .ds.s 16\nfile: .ascii \"data/level_1.txt\"\n.dc.b 0\n"
                   "folder: .ascii \"DATA\"\n.dc.b 0\nmissing: .ascii \"data/level\"\n.dc.b 0\n",
                   cli_in_project("firmware/bios.i")));
    ck_assert_int_eq(ARIES("as", "probe.s", "-o", "disc/NUON/nuon.run").status, 0);
    TOOL("zip", "-qrD", "game.zip", "disc");
    json_t *registers = json_object_get(cli_core(ARIES_REPORT(NULL, "--frames", "5", "game.zip"), 3), "r");
    const int expected[] = {30 /* EROFS */, 2 /* ENOENT */, 0040555, 10, 14};
    for (size_t i = 0; i < COUNT(expected); i++)
        ck_assert_int_eq(json_integer_value(json_array_get(registers, 12 + i)), expected[i]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("container");
    TCase *tests = cli_case(suite, "container");
    tcase_add_checked_fixture(tests, containers_start, NULL);
    tcase_add_loop_test(tests, program_reads_its_data_from_each_form_and_from_archives_of_it, 0, COUNT(forms));
    tcase_add_loop_test(tests, info_says_what_it_found, 0, COUNT(forms));
    tcase_add_loop_test(tests, state_with_an_open_file_resumes_from_each_form, 0, COUNT(forms));
    tcase_add_test(tests, names_are_the_same_in_a_folder_and_in_its_containers);
    tcase_add_test(tests, info_and_dis_go_through_nested_containers);
    tcase_add_test(tests, several_programs_are_listed_as_paths_that_choose_them);
    tcase_add_test(tests, long_list_of_programs_says_how_many_more);
    tcase_add_test(tests, file_that_a_player_starts_stands_for_its_disc);
    tcase_add_test(tests, program_that_was_taken_out_of_a_nuon_cd_stands_for_its_disc);
    tcase_add_test(tests, signed_program_may_have_lost_its_symbols);
    tcase_add_test(tests, root_from_the_caller_replaces_the_containers_files);
    tcase_add_test(tests, archive_can_be_streamed_or_zip64_or_standard_input);
    tcase_add_test(tests, library_parses_every_form_from_memory_as_one_program);
    tcase_add_loop_test(tests, services_read_the_disc_and_nothing_else, 0, COUNT(roots));
    tcase_add_test(tests, guest_can_stat_and_seek_in_an_archive_but_not_write);
    return suite;
}
