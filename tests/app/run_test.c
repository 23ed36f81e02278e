/* aries run: its stops, its report and its table. */
#include "emu/aries.h"
#include "emu/io/number.h"
#include "tests/support/cli.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CRC "cases/compute/crc.cof"
#define HELLO "cases/bios/hello.cof"
#define ENDLESS "cases/bios/bars.cof"

enum { HASH_DIGITS = 16, HELLO_STATUS = 7, TABLE_COLUMNS = 80 };

START_TEST(the_report_has_exactly_the_published_fields)
{
    json_t *report = ARIES_REPORT(NULL, CRC, "--bare");
    json_error_t error;
    const size_t how = JSON_VALIDATE_ONLY | JSON_STRICT;
    int differs =
        json_unpack_ex(report, &error, how,
                       "{s:i, s:s, s:i, s:b, s:s, s:n, s:I, s:I, s:I, s:s, s:s, s:s, s:[oooo],"
                       " s:{s:{s:I, s:I}, s:{s:I, s:I}, s:{s:I, s:I}}, s:o, s:{s:f, s:f, s:I}}",
                       "schema", "chip", "mhz", "pal", "stop", "exit_code", "cycles", "frames", "flips", "frame_hash",
                       "audio_hash", "state_hash", "cores", "buses", "main", "busy", "bytes", "other", "busy", "bytes",
                       "comm", "busy", "bytes", "timing", "host", "seconds", "realtime", "events");
    ck_assert_msg(!differs, "%s", error.text);
    ck_assert_int_eq(cli_integer(report, "schema"), 1);
    ck_assert_str_eq(cli_string(report, "chip"), "aries2");

    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        json_t *core = cli_core(report, mpe);
        differs =
            json_unpack_ex(core, &error, how, "{s:i, s:I, s:I, s:I, s:I, s:I, s:{s:I, s:I, s:I, s:I, s:I, s:I}, s:o}",
                           "mpe", "cycles", "working", "waiting", "packets", "instructions", "stalls", "branch",
                           "interrupt", "icache", "dcache", "dma", "bios", "r");
        ck_assert_msg(!differs, "%s", error.text);
        ck_assert_uint_eq(json_array_size(json_object_get(core, "r")), 32);
    }
    static const char *const hashes[] = {"frame_hash", "audio_hash", "state_hash"};
    for (int i = 0; i < COUNT(hashes); i++) {
        const char *hash = cli_string(report, hashes[i]);
        ck_assert(strlen(hash) == HASH_DIGITS && strspn(hash, "0123456789abcdef") == HASH_DIGITS);
    }
}
END_TEST

static const char *const repeated_programs[] = {"builtin:orbit", "cases/bios/workers.cof"};

START_TEST(two_runs_give_the_same_report_apart_from_host)
{
    json_t *first = ARIES_REPORT(NULL, repeated_programs[_i], "--frames", "3");
    json_t *second = ARIES_REPORT(NULL, repeated_programs[_i], "--frames", "3");
    ck_assert(json_object_del(first, "host") == 0 && json_object_del(second, "host") == 0);
    ck_assert(json_equal(first, second));
}
END_TEST

static const struct {
    const char *frames, *cycles, *stop;
    json_int_t count;
} limits[] = {
    {"0", "5000000", "frames", 0},
    {"2", "5000000", "frames", 2},
    {"2", "0", "cycles", 0},
    {"2", "1234567", "cycles", 1234567},
};

START_TEST(the_nearer_limit_stops_the_run)
{
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, ENDLESS, "--frames", limits[_i].frames, "--cycles", limits[_i].cycles);
    ck_assert_str_eq(cli_string(report, "stop"), limits[_i].stop);
    ck_assert_int_eq(cli_integer(report, limits[_i].stop), limits[_i].count);
    ck_assert_int_eq(result.status, 0);
}
END_TEST

START_TEST(the_guests_exit_code_is_passed_on)
{
    cli_result result;
    ck_assert_int_eq(cli_integer(ARIES_REPORT(&result, HELLO), "exit_code"), HELLO_STATUS);
    ck_assert_int_eq(result.status, HELLO_STATUS);
    ASSERT_MENTIONS(result.err, "exited with code 7\n");
}
END_TEST

START_TEST(no_exit_code_but_zero_gives_the_status_zero)
{
    static const int codes[][2] = {{0, 0}, {256, 1}, {-65536, 1}, {-1, 255}, {260, 4}};
    for (int i = 0; i < COUNT(codes); i++) {
        char source[128];
        snprintf(source, sizeof source, ".cache\n.origin $80010000\n mv_s #%d,r0\n jsr $800000f0,nop\n", codes[i][0]);
        cli_write_text("exit.s", source);
        ck_assert_int_eq(ARIES("run", "exit.s").status, codes[i][1]);
    }
}
END_TEST

START_TEST(mpe_chooses_the_bare_core)
{
    const json_t *report = ARIES_REPORT(NULL, "cases/loops/call-100.cof", "--bare", "--mpe", "2");
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        ck_assert_int_eq(cli_integer(cli_core(report, mpe), "packets") > 0, mpe == 2);
}
END_TEST

START_TEST(root_takes_the_place_of_the_programs_folder)
{
    ck_assert_int_eq(mkdir("disc", S_IRWXU), 0);
    cli_copy("cases/bios/files.cof", "files.cof");
    cli_write_text("inside.txt", "beside\n");
    cli_write_text("disc/inside.txt", "on disc\n");
    ASSERT_MENTIONS(ARIES("run", "files.cof").out, "inside.txt: beside\n");
    ASSERT_MENTIONS(ARIES("run", "files.cof", "--root", "disc").out, "inside.txt: on disc\n");
}
END_TEST

static const int stop_signals[] = {SIGINT, SIGTERM};

START_TEST(a_signal_quits_with_the_table_and_the_report)
{
    pid_t child = cli_start((cli_streams){0}, CLI_WORDS("run", ENDLESS, "--report", "report.json"));
    cli_await_message();
    ck_assert_int_eq(kill(child, stop_signals[_i]), 0);
    cli_result result = cli_finish(child);
    ASSERT_MENTIONS(result.err, "there is no display");
    ASSERT_MENTIONS(result.err, "working");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(cli_string(cli_parse_json(cli_read("report.json")), "stop"), "quit");
}
END_TEST

/* The words of the first row of the table that starts with `label` after `heading`, one space apart. */
static void read_row(const char *table, const char *heading, const char *label, char *row, size_t size)
{
    const char *block = strstr(table, heading);
    ck_assert_ptr_nonnull(block);
    const char *at = strstr(block, label);
    ck_assert_ptr_nonnull(at);
    size_t length = 0;
    for (; *at != '\n' && length + 1 < size; at++)
        if (at[0] != ' ' || at[1] != ' ')
            row[length++] = *at;
    row[length] = '\0';
}

static number_text figure(const json_t *object, const char *key)
{
    return number_grouped((uint64_t)cli_integer(object, key));
}

START_TEST(the_table_gives_the_reports_figures)
{
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, "cases/loops/dma_write-1100.cof", "--bare");
    const json_t *core = cli_core(report, 0);
    const json_t *stalls = json_object_get(core, "stalls");
    const json_t *bus = json_object_get(json_object_get(report, "buses"), "main");
    char row[256];
    char wanted[256];

    read_row(result.err.text, "\nCycles", "MPE 0", row, sizeof row);
    snprintf(wanted, sizeof wanted, "MPE 0 %s %s %s %.1f%% - ", figure(core, "working").text,
             figure(core, "waiting").text, figure(core, "packets").text,
             100.0 * (double)cli_integer(core, "working") / (double)cli_integer(report, "cycles"));
    ASSERT_MENTIONS((cli_file){.text = row}, wanted);

    read_row(result.err.text, "\nCycles", "MPE 1", row, sizeof row);
    ck_assert_str_eq(row, "MPE 1 halted");

    read_row(result.err.text, "\nStalls", "MPE 0", row, sizeof row);
    snprintf(wanted, sizeof wanted, "MPE 0 %s 0 0 0 %s 0", figure(stalls, "branch").text, figure(stalls, "dma").text);
    ck_assert_str_eq(row, wanted);

    read_row(result.err.text, "\nBuses", "Main", row, sizeof row);
    snprintf(wanted, sizeof wanted, "Main %s %s ", figure(bus, "busy").text, figure(bus, "bytes").text);
    ASSERT_MENTIONS((cli_file){.text = row}, wanted);
}
END_TEST

START_TEST(the_table_fits_a_terminal_and_a_log)
{
    cli_result result = ARIES("run", "--headless", "--frames", "2");
    ck_assert_str_eq(result.out.text, "");
    ck_assert_ptr_null(strpbrk(result.err.text, "\r\033"));
    for (const char *line = result.err.text; *line; line += strcspn(line, "\n") + 1)
        ck_assert_uint_le(strcspn(line, "\n"), TABLE_COLUMNS);
}
END_TEST

START_TEST(thousands_are_grouped)
{
    ck_assert_str_eq(number_grouped(0).text, "0");
    ck_assert_str_eq(number_grouped(999).text, "999");
    ck_assert_str_eq(number_grouped(1000).text, "1,000");
    ck_assert_str_eq(number_grouped(UINT64_MAX).text, "18,446,744,073,709,551,615");
}
END_TEST

START_TEST(a_script_line_takes_effect_when_its_frame_starts)
{
    cli_write_text("first.input", "1 pad=2 a\n");
    cli_write_text("second.input", "1 pad=2 b\n");
    for (int frames = 1; frames <= 2; frames++) {
        const char *limit = frames == 1 ? "1" : "2";
        const json_t *first = ARIES_REPORT(NULL, ENDLESS, "--frames", limit, "--input", "first.input");
        const json_t *second = ARIES_REPORT(NULL, ENDLESS, "--frames", limit, "--input", "second.input");
        ck_assert_int_eq(strcmp(cli_string(first, "state_hash"), cli_string(second, "state_hash")) != 0, frames == 2);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run");
    TCase *tests = cli_case(suite, "run");
    tcase_add_test(tests, the_report_has_exactly_the_published_fields);
    tcase_add_loop_test(tests, two_runs_give_the_same_report_apart_from_host, 0, COUNT(repeated_programs));
    tcase_add_loop_test(tests, the_nearer_limit_stops_the_run, 0, COUNT(limits));
    tcase_add_test(tests, the_guests_exit_code_is_passed_on);
    tcase_add_test(tests, no_exit_code_but_zero_gives_the_status_zero);
    tcase_add_test(tests, mpe_chooses_the_bare_core);
    tcase_add_test(tests, root_takes_the_place_of_the_programs_folder);
    tcase_add_loop_test(tests, a_signal_quits_with_the_table_and_the_report, 0, COUNT(stop_signals));
    tcase_add_test(tests, the_table_gives_the_reports_figures);
    tcase_add_test(tests, the_table_fits_a_terminal_and_a_log);
    tcase_add_test(tests, thousands_are_grouped);
    tcase_add_test(tests, a_script_line_takes_effect_when_its_frame_starts);
    return suite;
}
