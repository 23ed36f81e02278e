/* The profile as callgrind's file, a Chrome trace and a page, with names that are hostile to each. */
#include "tests/tools/profiled.h"

#include <stdlib.h>

#define FILE_NAME "<i>\"a\nb&.elf"
#define PLAIN_NAME "replaced_name"
#define HOSTILE_NAME "<b>\"\\&\n\033\xff[1]z"

static const char source[] = "start: st_s #5,rc0\n"
                             "again: st_s #command,mdmacptr\n jsr " PLAIN_NAME ",nop\n dec rc0\n bra c0ne,again,nop\n"
                             "halt\n nop\n nop\n" PLAIN_NAME ": st_s #100,rc1\n"
                             "spin: dec rc1\n bra c1ne,spin,nop\n rts nop\n"
                             ".segment local_ram\n command: .dc.s 64 << 16,$40000000,command,0\n";

/* No assembler writes such a symbol, so it is patched into the file. */
static void write_hostile_program(const char *text)
{
    cli_write_text("program.s", text);
    ck_assert_int_eq(ARIES("as", "program.s", "--origin", "$20300000", "-o", "plain.elf").status, 0);
    cli_file program = cli_read("plain.elf");
    _Static_assert(sizeof PLAIN_NAME == sizeof HOSTILE_NAME, "one takes the other's place");
    for (size_t at = 0; at + sizeof PLAIN_NAME <= program.size; at++)
        if (memcmp(program.text + at, PLAIN_NAME, sizeof PLAIN_NAME) == 0)
            memcpy(program.text + at, HOSTILE_NAME, sizeof HOSTILE_NAME);
    cli_write(FILE_NAME, program.text, program.size);
}

static json_t *export_as(const char *option)
{
    write_hostile_program(source);
    cli_result run = ARIES("profile", "--bare", FILE_NAME, option, "export", "--json", "-");
    ck_assert(!cli_mentions(run.err, "\033") && !cli_mentions(run.err, "\nb&"));
    return profiled_json(run);
}

START_TEST(callgrinds_lines_add_up_to_its_totals)
{
    json_int_t cycles = cli_integer(cli_core(export_as("--callgrind"), 0), "cycles");
    cli_file file = cli_read("export");
    ASSERT_MENTIONS(file, "\nfn=mpe0:<b>\"\\&???[1]z\n");
    ASSERT_MENTIONS(file, "\ncalls=5 ");
    json_int_t sum = 0;
    json_int_t total = 0;
    bool is_call = false;
    char *rest = NULL;
    for (char *line = strtok_r(file.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "totals:", 7) == 0)
            total = strtoll(line + 7, NULL, 10);
        else if (line[0] == '0' && !is_call)
            sum += strtoll(strchr(strchr(line, ' ') + 1, ' '), NULL, 10);
        else
            ck_assert_msg(strchr("#0", line[0]) || strpbrk(line, "=:"), "a stray line: %s", line);
        is_call = strncmp(line, "calls=", 6) == 0;
    }
    ck_assert_int_eq(sum, cycles);
    ck_assert_int_eq(total, cycles);
}
END_TEST

START_TEST(callgrind_has_the_lines_of_a_source)
{
    cli_write_text("(1).s", source);
    cli_result run = ARIES("profile", "--bare", "(1).s", "--callgrind", "-");
    ASSERT_MENTIONS(run.out, "\nfl=./(1).s\nfn=mpe0:start\n");
    ASSERT_MENTIONS(run.out, "\n0x20300020 10 500 500 ");
}
END_TEST

START_TEST(the_trace_has_a_track_for_each_core_and_bus)
{
    json_t *report = export_as("--trace");
    json_t *events = json_object_get(cli_parse_json(cli_read("export")), "traceEvents");
    int tracks = 0;
    int calls = 0;
    double bus_microseconds = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        const char *name = cli_string(event, "name");
        tracks += strcmp(name, "thread_name") == 0;
        calls += strcmp(name, "<b>\"\\&???[1]z") == 0 && cli_integer(event, "tid") == 1;
        if (strcmp(cli_string(event, "ph"), "X") == 0 && cli_integer(event, "tid") == 5)
            bus_microseconds += json_number_value(json_object_get(event, "dur"));
    }
    ck_assert_int_eq(tracks, 7);
    ck_assert_int_eq(calls, 5);
    json_int_t busy = cli_integer(json_object_get(json_object_get(report, "buses"), "main"), "busy");
    ck_assert_int_gt(busy, 5 * 64);
    ck_assert_double_eq_tol(bus_microseconds * 54, (double)busy, 1);
}
END_TEST

START_TEST(the_page_stands_alone_and_names_stay_text)
{
    export_as("--html");
    cli_file page = cli_read("export");
    ASSERT_MENTIONS(page, "src=\"data:image/png;base64,");
    ASSERT_MENTIONS(page, "&#60;b&#62;&#34;\\&#38;???[1]z");
    ASSERT_MENTIONS(page, "&#60;i&#62;&#34;a");
    ASSERT_MENTIONS(page, "bra c1ne,spin,nop");
    static const char *const banned[] = {"<i>", "<b>\"", "\033", "\xff", "http", "nan", " src="};
    ASSERT_MENTIONS(page, "[\"\\u003cb\\u003e\\u0022\\u005c\\u0026???[1]z\",0,");
    char *picture = strstr(page.text, " src=\"data:");
    const char *after_picture = strchr(picture + strlen(" src=\""), '"');
    *picture = '\0';
    for (int i = 0; i < COUNT(banned); i++)
        ck_assert_msg(!strstr(page.text, banned[i]) && !strstr(after_picture, banned[i]), "it has %s", banned[i]);
}
END_TEST

/* The name is a label's and a section's, and is in a loop, a finding, a stop and a fault. */
START_TEST(no_control_character_of_a_name_reaches_the_terminal)
{
    write_hostile_program(".nowarnings\n .segment " PLAIN_NAME
                          "\n .origin $20300000\n start: st_s #3,rc0\n jsr " PLAIN_NAME ",nop\n" PLAIN_NAME
                          ": mul r0,r1,>>#0,r1\n { dec rc0\n add r1,r2 }\n bra c0ne," PLAIN_NAME ",nop\n"
                          "mv_s #$20700000,r0\n ld_s (r0),r1\n nop\n nop\n nop\n nop");
    cli_write_text("commands", "step 3\n bt\n disas\n info pipeline\n break\n c\n info b\n delete\n c\n x/4i start");
    static const char *const commands[][3] = {{"profile", "--timeline", "start+8"},
                                              {"check", "--frames", "1"},
                                              {"debug", "--script", "commands"},
                                              {"compare", FILE_NAME, "--headless"}};
    cli_result run = ARIES(commands[_i][0], "--bare", FILE_NAME, commands[_i][1], commands[_i][2]);
    ASSERT_MENTIONS(run.err, "[1]z");
    static const char *const banned[] = {"\033", "\xff", "&\n"};
    for (int i = 0; i < COUNT(banned); i++)
        ck_assert_msg(!cli_mentions(run.out, banned[i]) && !cli_mentions(run.err, banned[i]), "%s%s", run.out.text,
                      run.err.text);
}
END_TEST

START_TEST(a_trace_that_fills_the_disk_leaves_no_file)
{
    cli_result run = cli_finish(cli_start((cli_streams){.most_file_bytes = 20000},
                                          CLI_WORDS("profile", "cases/bios/bars.cof", "--trace", "trace.json")));
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "trace.json");
    ck_assert_int_eq(cli_count_files("."), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("exports");
    TCase *tests = cli_case(suite, "exports");
    tcase_add_test(tests, callgrinds_lines_add_up_to_its_totals);
    tcase_add_test(tests, callgrind_has_the_lines_of_a_source);
    tcase_add_test(tests, the_trace_has_a_track_for_each_core_and_bus);
    tcase_add_test(tests, the_page_stands_alone_and_names_stay_text);
    tcase_add_loop_test(tests, no_control_character_of_a_name_reaches_the_terminal, 0, 4);
    tcase_add_test(tests, a_trace_that_fills_the_disk_leaves_no_file);
    return suite;
}
