/* Suites, as people type them and as their editors save them. */
#include "emu/tools/golden/suite.h"
#include "tests/golden/fixture.h"

#include <string.h>
#include <sys/stat.h>

#define PROGRAM "mes jeux/\xc3\xa9t\xc3\xa9.cof"

static const char plain[] =
    "[title]\nprogram = " PROGRAM "\nframes = 30, 120\nbare = yes\nmax_cycles.mpe1 = 40000000\n";

static const char *const spellings[] = {
    "\xef\xbb\xbf[title]\r\nprogram = " PROGRAM "\r\nframes = 30, 120\r\nbare = yes\r\nmax_cycles.mpe1 = 40000000",
    "[title]\rprogram=" PROGRAM "\rframes=30,120\rbare=1\rmax_cycles.mpe1=40000000\r\x1a",
    "[title]\nPROGRAM = MES JEUX/\xc3\xa9T\xc3\xa9.COF\nFrames = 30, 120\nBare = TRUE\nMAX_CYCLES.MPE1 = 40000000\n",
    "\n  [ title ]  \n\n\tprogram\t=\t" PROGRAM
    "  \n  frames =  120  30 ,\nbare\xc2\xa0= on\nmax-cycles . mpe1 : 40_000_000\n",
    "# mine\n[title] ; first\n; the game\nprogram = " PROGRAM " # new\nframes = $1e, 0x78, 30 ;two\nbare = yes\n"
    "max_cycles.mpe1 = 40,000,000\n",
    "[title]\nprogram = \"" PROGRAM "\" # quoted\nframes = \"30, 120\"\nbare = 'yes'\nmax_cycles.mpe1 = 40000000\n",
    "[title]\nprogram = mes jeux\\\xe9t\xe9.cof\nframes = 30, 120\nbare = yes\nmax_cycles.mpe1 = 40000000\n",
    "bare = yes\nframes = 1\nmax_cycles.mpe1 = 40000000\n[title]\nprogram = '" PROGRAM "'\nframes = 30, 120\n",
};

static void assert_reads_as_plain(const void *bytes, size_t size)
{
    aries_error error;
    ck_assert_int_eq(mkdir("mes jeux", S_IRWXU), 0);
    cli_write_text(PROGRAM, "");
    cli_write("suite.ini", bytes, size);
    test_suite_file suite;
    ck_assert_msg(suite_read("suite.ini", &suite, &error), "%s", error.message);
    const golden_case *read = suite.cases;
    ck_assert_uint_eq(suite.count, 1);
    ck_assert_str_eq(read->name, "title");
    ck_assert_str_eq(read->stem, "title");
    ck_assert_str_eq(read->run.program, PROGRAM);
    ck_assert(read->frames.count == 2 && read->frames.numbers[0] == 30 && read->frames.numbers[1] == 120);
    ck_assert(read->run.machine.is_bare);
    ck_assert_int_eq(json_integer_value(json_object_get(read->budgets, "mpe1")), 40000000);
    ck_assert_uint_eq(case_count_checks(read), 2);
    suite_free(&suite);
}

START_TEST(spelling_does_not_change_a_suite)
{
    assert_reads_as_plain(spellings[_i], strlen(spellings[_i]));
}
END_TEST

START_TEST(nor_does_utf_16)
{
    bool is_big_endian = _i & 1;
    bool has_mark = _i & 2;
    uint8_t bytes[2 * sizeof plain] = {is_big_endian ? 0xfe : 0xff, is_big_endian ? 0xff : 0xfe};
    size_t size = has_mark ? 2 : 0;
    for (const char *at = plain; *at; at++, size += 2) {
        bytes[size + !is_big_endian] = 0;
        bytes[size + is_big_endian] = *at == '\xc3' ? (uint8_t)(*++at + 0x40) : (uint8_t)*at;
    }
    assert_reads_as_plain(bytes, size);
}
END_TEST

START_TEST(a_long_line_is_read_to_its_end)
{
    enum { FRAMES = 20000 };
    FILE *file = fopen("suite.ini", "w");
    ck_assert_ptr_nonnull(file);
    fputs(RAMP_CASE "frames = 1", file);
    for (int frame = 2; frame <= FRAMES; frame++)
        fprintf(file, ", %d", frame);
    fclose(file);
    test_suite_file suite;
    ck_assert(suite_read("suite.ini", &suite, &(aries_error){""}));
    ck_assert_uint_eq(suite.cases->frames.count, FRAMES);
    suite_free(&suite);
}
END_TEST

START_TEST(paths_count_from_the_suite_and_goldens_are_found_in_any_case)
{
    ck_assert_int_eq(mkdir("caf\xc3\xa9 [1]", S_IRWXU), 0);
    write_ramp("caf\xc3\xa9 [1]/ramp.s", "");
    cli_write_text("caf\xc3\xa9 [1]/suite.ini", "[a/b]\nprogram = ramp.s\nflips = 1\n");
    ASSERT_MENTIONS(ARIES("test", "caf\xc3\xa9 [1]/suite.ini", "--update").out, "caf\xc3\xa9 [1]/golden/a_b-flip1.png");
    cli_write_text("caf\xc3\xa9 [1]/suite.ini", "[A/B]\nPROGRAM = RAMP.S\nFLIPS = 1\n");
    cli_result result = ARIES("test", "caf\xc3\xa9 [1]/suite.ini");
    ASSERT_STATUS(result, STATUS_OK);
}
END_TEST

START_TEST(an_accent_may_be_coded_in_either_way)
{
    static const char *const spellings[] = {"caf\xc3\xa9.s", "cafe\xcc\x81.s"};
    char text[64];
    write_ramp(spellings[_i], "");
    snprintf(text, sizeof text, "[a]\nprogram = %s\nexit_code = 0\n", spellings[!_i]);
    cli_write_text("suite.ini", text);
    run_suite_for(STATUS_OK);
}
END_TEST

static const struct {
    const char *text, *message;
} mistakes[] = {
    {RAMP_CASE "\nfrmaes = 1\n", "suite.ini:4: unknown key 'frmaes'; did you mean 'frames'?"},
    {RAMP_CASE "max_cycle.mpe1 = 1\n", "suite.ini:3: unknown key 'max_cycle'; did you mean 'max_cycles'?"},
    {RAMP_CASE "max_cycles.mpe4 = 1\n", "suite.ini:3: there is no 'mpe4'"},
    {RAMP_CASE "max_cycles.mpe1 = 1.5\n", "not '1.5'"},
    {RAMP_CASE "frames = 0\n", "suite.ini:3: frames takes whole numbers from 1"},
    {RAMP_CASE "frames = 1\nFrames = 2\n", "suite.ini:4: frames is given twice"},
    {RAMP_CASE "frames =\n", "suite.ini:3: frames has no value"},
    {RAMP_CASE "frames 1\n", "suite.ini:3: expected [CASE] or KEY = VALUE"},
    {RAMP_CASE "picture = rwa\n", "suite.ini:3: picture takes one of: display raw overlay; not 'rwa'"},
    {RAMP_CASE "input = \"play.input\n", "suite.ini:3: a value in quotes has to end with one"},
    {RAMP_CASE "frames = 1\n[RAMP]\n",
     "suite.ini:4: this case's goldens would have the names of those of the case on line 1"},
    {RAMP_CASE "sound = no\n", "suite.ini:1: the case 'ramp' checks nothing"},
    {RAMP_CASE "frames = 1\nmpe = 1\n", "needs bare = yes"},
    {RAMP_CASE "frames = 1\ngolden = hash\ntolerance = 1\n", "which a hash cannot allow for"},
    {"[ramp]\nframes = 1\n", "suite.ini:1: the case 'ramp' has no program"},
    {"[ramp\n", "suite.ini:1: a case's name has to end with ]"},
};

START_TEST(a_mistake_is_named_with_its_line)
{
    cli_write_text("suite.ini", mistakes[_i].text);
    cli_result result = ARIES("test", "suite.ini");
    ASSERT_MENTIONS(result.err, mistakes[_i].message);
    ASSERT_STATUS(result, STATUS_BAD_INPUT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("suite files");
    TCase *tests = cli_case(suite, "suite files");
    tcase_add_loop_test(tests, spelling_does_not_change_a_suite, 0, COUNT(spellings));
    tcase_add_loop_test(tests, nor_does_utf_16, 0, 4);
    tcase_add_test(tests, a_long_line_is_read_to_its_end);
    tcase_add_loop_test(tests, an_accent_may_be_coded_in_either_way, 0, 2);
    tcase_add_test(tests, paths_count_from_the_suite_and_goldens_are_found_in_any_case);
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_line, 0, COUNT(mistakes));
    return suite;
}
