/* aries as, dis and instructions, as users meet them. */
#include "tests/support/cli.h"

#include <string.h>
#include <sys/stat.h>

static void assert_same(cli_file one, cli_file other)
{
    ck_assert_msg(one.size && one.size == other.size && memcmp(one.text, other.text, one.size) == 0,
                  "%zu bytes differ from %zu", one.size, other.size);
}

static cli_file bytes_of(const char *path)
{
    cli_result run = ARIES("as", path, "--format", "bin", "-o", "-");
    ck_assert_msg(run.status == 0 && !run.err.size, "%s", run.err.text);
    return run.out;
}

START_TEST(source_gives_the_same_bytes_however_it_was_saved)
{
    static const char *const saved[] = {
        ".include \"parts/step.i\"\r\nadd #step,r1 ; x\r\nhalt\r\n",
        ".include \"parts/step.i\"\radd #step,r1 ; x\rhalt\r",
        "\xef\xbb\xbf.include \"parts/step.i\"\nadd #step,r1 ; caf\xc3\xa9\nhalt\n",
        ".include \"parts/step.i\"\nadd #step,r1 ; caf\xe9\nhalt",
        "\t.INCLUDE\t\"parts/step.i\"\n\tADD\t#step,R1\n\tHALT\n\x1a",
        ".include \"PARTS\\Step.I\"\nadd #step,r1\nhalt\n",
    };
    mkdir("parts", S_IRWXU);
    cli_write_text("parts/step.i", "step = 5");
    cli_write_text("plain.s", "add #5,r1\nhalt\n");
    cli_write_text("saved.s", saved[_i]);
    assert_same(bytes_of("saved.s"), bytes_of("plain.s"));
}
END_TEST

START_TEST(sources_definitions_folders_and_binary_files_make_one_program)
{
    mkdir("shared", S_IRWXU);
    cli_write_text("shared/three.h", "#define THREE 3\n");
    cli_write_text("text", "abcd");
    cli_write_text("a.s", "#include \"three.h\"\n.dc.b THREE,GIVEN,later,0\n");
    cli_write_text("b.s", "later = 9\n.binclude \"text\"\n");
    cli_result run = ARIES("as", "a.s", "b.s", "-I", "shared", "-D", "GIVEN=7", "-o", "out.bin");
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    assert_same(cli_read("out.bin"), (cli_file){8, (char[]){3, 7, 9, 0, 'a', 'b', 'c', 'd'}});
}
END_TEST

START_TEST(errors_have_a_caret_and_a_trail_and_leave_the_output_alone)
{
    cli_write_text("out.elf", "precious");
    cli_write_text("twice.i", ".macro twice to\n add r1,to\n.mend\n twice 7\n");
    cli_write_text("bad.s", " frob r1\n.include \"twice.i\"\n");
    cli_result run = ARIES("as", "bad.s", "-o", "out.elf");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "bad.s:1:2: error: ");
    ASSERT_MENTIONS(run.err, " frob r1\n ^\n");
    ASSERT_MENTIONS(run.err, "twice.i:2:");
    ASSERT_MENTIONS(run.err, "twice.i:4:2: note: in the macro 'twice'");
    ASSERT_MENTIONS(run.err, "bad.s:2:1: note: in the file included here");
    ck_assert_str_eq(cli_read("out.elf").text, "precious");
}
END_TEST

START_TEST(a_file_that_includes_itself_stops_at_the_limit)
{
    cli_write_text("self.s", ".include \"self.s\"\n");
    cli_result run = ARIES("as", "self.s", "-o", "out.elf");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "more than 200");
}
END_TEST

START_TEST(the_listing_has_addresses_bytes_units_and_room)
{
    cli_write_text("a.s", "{ ld_s (r1),r2\nadd r3,r4 }\n");
    cli_result run = ARIES("as", "a.s", "-o", "a.elf", "--listing", "-");
    ASSERT_MENTIONS(run.out, "20300000  ");
    ASSERT_MENTIONS(run.out, "ALU");
    ASSERT_MENTIONS(run.out, "MEM");
    ASSERT_MENTIONS(run.out, "4092 free of the 4096");
}
END_TEST

static const char OVERLAID[] = ".linkbase $80010000\n.start start\n.text\n"
                               "start: jsr $800000b0,nop\n mv_s #table,r0\n bra start,nop\n"
                               ".data\ntable: .dc.s 1\n"
                               ".overlay one\n.origin $20300800\n nop\nfirst: bra first,nop\n"
                               ".overlay two\n.origin $20300800\n add r1,r2\nsecond: bra second,nop\n";

START_TEST(dis_names_targets_and_bios_calls_and_keeps_overlays_apart)
{
    const char *output = _i ? "a.cof" : "a.elf";
    cli_write_text("a.s", OVERLAID);
    ck_assert_int_eq(ARIES("as", "a.s", "-o", output).status, 0);
    cli_file text = ARIES("dis", output).out;
    ASSERT_MENTIONS(text, "jsr _VidSync,nop");
    ASSERT_MENTIONS(text, ",r0  ; table");
    ASSERT_MENTIONS(text, "bra start,nop");
    ASSERT_MENTIONS(text, "nop\nfirst:\n20300802  ");
    ASSERT_MENTIONS(text, "bra first,nop");
    ASSERT_MENTIONS(text, "add r1,r2\nsecond:\n20300802  ");
    ASSERT_MENTIONS(text, "bra second,nop");
}
END_TEST

/* In the last, the first sum would become a shorter sub if its size were not pinned. */
START_TEST(dis_source_assembles_to_the_same_bytes)
{
    static const char *const sources[] = {OVERLAID, ".dc.w $616d,$ffff\nnop\n.dc.b 1\n", "add.48 #-4,r1\nadd r2,r3\n"};
    cli_write_text("a.s", sources[_i]);
    ck_assert_int_eq(ARIES("as", "a.s", "-o", "a.elf").status, 0);
    cli_file source = ARIES("dis", "--source", "a.elf").out;
    cli_write("again.s", source.text, source.size);
    assert_same(bytes_of("again.s"), bytes_of("a.s"));
    ck_assert_int_eq(cli_mentions(source, "add.48"), _i == 2);
    ck_assert_int_eq(cli_mentions(source, ".origin $20300800,$8001"), _i == 0);
}
END_TEST

START_TEST(the_reference_is_the_tables)
{
    cli_file printed = ARIES("instructions").out;
    ck_assert_msg(strcmp(printed.text, cli_read(cli_in_project("docs/instructions.md")).text) == 0,
                  "run: aries instructions > docs/instructions.md");
    ASSERT_MENTIONS(ARIES("instructions", "MV_V").out, "|\n| `mv_v` | MEM | 1 | `V,V` 2 | |\n");
    ck_assert_int_eq(ARIES("instructions", "frob").status, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("assembler");
    TCase *tests = cli_case(suite, "assembler");
    tcase_add_loop_test(tests, source_gives_the_same_bytes_however_it_was_saved, 0, 6);
    tcase_add_test(tests, sources_definitions_folders_and_binary_files_make_one_program);
    tcase_add_test(tests, errors_have_a_caret_and_a_trail_and_leave_the_output_alone);
    tcase_add_test(tests, a_file_that_includes_itself_stops_at_the_limit);
    tcase_add_test(tests, the_listing_has_addresses_bytes_units_and_room);
    tcase_add_loop_test(tests, dis_names_targets_and_bios_calls_and_keeps_overlays_apart, 0, 2);
    tcase_add_loop_test(tests, dis_source_assembles_to_the_same_bytes, 0, 3);
    tcase_add_test(tests, the_reference_is_the_tables);
    return suite;
}
