/* Debugging rocks.c, which the SDK's compiler built with -g, by its source lines. */
#include "emu/aries.h"
#include "tests/support/cli.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROCKS "cases/source/rocks.cof"
#define DEBUG(script, ...) (cli_write_text("commands", script), ARIES("debug", "--script", "commands", __VA_ARGS__))
#define AT_18 "break rocks.c:18 if step == 2 && rock->x == 10\n c\n"

enum { SYMBOLS_AT = 8, SYMBOL_BYTES = 18, LINES_AT = 0x4fc, BEGIN_MOVE = 29 };

static const struct {
    const char *script, *answer;
} dialogues[] = {
    {AT_18 "bt", "#1  $80010282 in run () at rocks.c:33\n#2  $8001000a <start+$a> in start at start.s:9\n"},
    {AT_18 "info args", "rock = 0x80010364 <rocks+20>\nstep = 2\n"},
    {AT_18 "bt full", "        distance = 4\n#1"},
    {AT_18 "up\n p step + i * 10\n down\n p distance", "= 12\n#0"},
    {AT_18 "p title", "title = (char *) 0x80010348 \"rocks\"\n"},
    {AT_18 "p title[4] - 'l'", " = 7\n"},
    {AT_18 "p rock - rocks", " = 1\n"},
    {AT_18 "p (rock + 1)->speed * 1.5", " = 4.5\n"},
    {AT_18 "p sizeof(struct rock) + sizeof rocks", " = 80\n"},
    {AT_18 "p ((struct rock *)$80010378)->x", " = 20\n"},
    {AT_18 "p rock->size == LARGE ? -step : 1 / 0", " = -2\n"},
    {AT_18 "p (unsigned)-step / 2 > 5 && -step >> 1 == -1", " = 1\n"},
    {AT_18 "p step%distance", " = 2\n"},
    {AT_18 "p/x rock->x@2", " = {0xa, 0x2}\n"},
    {AT_18 "ptype rock", "type = struct rock *\n    x: int, at byte 0\n"},
    {AT_18 "x/2d rock", "$80010364:           10            2\n"},
    {AT_18 "set rock->speed = -3\n set var rocks[1].x += 5\n p *rock", "{x = 15, y = 2, speed = -3, size = LARGE"},
    {AT_18 "set score = 100\n c", "exited with code 156"},
    {AT_18 "next 3", "run () at rocks.c:32\n"},
    {AT_18 "next 5", "run () at rocks.c:32\n"},
    {AT_18 "step 5", "step=2) at rocks.c:17\n"},
    {AT_18 "step 3\n reverse-step", "step=2) at rocks.c:20\n"},
    {AT_18 "step 3\n reverse-next", "run () at rocks.c:33\n"},
    {AT_18 "reverse-step 2\n p i", "i = 1\n"},
    {AT_18 "reverse-finish", "run () at rocks.c:33\n"},
    {AT_18 "up\n finish", "Value returned = 57\n"},
    {AT_18 "stepi", "MPE 3 $80010074 <_move+$54>"},
    {AT_18 "until 34\n p step", "step = 6\n"},
    {AT_18 "watch rocks[2].y if rocks[2].y > 20\n c", "Old value = 18\nNew value = 30\n"},
    {AT_18 "watch distance\n c", "Old value = 4\nNew value = 6\n"},
    {AT_18 "up\n watch i if step == 4\n c", "Old value = 3\nNew value = 0\n"},
    {"watch rocks[1].speed\n c\n c", "Old value = 0\nNew value = 2\n"},
    {"list rocks.c:move", "11\tstruct rock rocks[3];\n"},
    {"list rocks.c:18,18\n list", "18\t    rock->y += distance;\n19\t"},
    {"break rocks.c:21", "Breakpoint 1 at $800100e8, rocks.c:25\n"},
    {"mode lines\n break move", "Breakpoint 1 at $8001003a, rocks.c:17\n"},
    {"mode packets\n break rocks.c:18\n c\n step", "MPE 3 $80010074 <_move+$54>"},

    /* What scripts that know nothing of source lines rely on */
    {"break move\n c\n step 2\n p $pc", "$80010028 = "},
    {"break move\n c\n next\n bt", "in move (rock=0x80010350 <rocks>, step=1) at rocks.c:16\n"},
    {"c\n p *score\n p _score\n x/1d score", "\n$8001038c:           57\n"},
    {"set *score = 3\n set *rocks + 4 = 1\n p *(_rocks + 4) + *score", "$00000004 = "},
    {"watch rocks + 4 4\n info breakpoints", "Watchpoint 1 at $80010354 <_rocks+$4>, 4 bytes"},
};

START_TEST(a_script_gets_its_answer)
{
    cli_result run = DEBUG(dialogues[_i].script, ROCKS);
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, dialogues[_i].answer);
}
END_TEST

static const char *const mistakes[][2] = {
    {"break stones.c:3", "no code from a file 'stones.c'"},
    {"break rocks.c:99", "rocks.c has no code at line 99 or after it"},
    {"break rocks.c:18 if i == 1", "'i' is no number, symbol or register, and no variable"},
    {"break rocks.c:18 if rock->z", "'struct rock' has no member 'z'"},
    {"print rocks[0].next->x", "MPE 3 has no memory at $00000000"},
    {"print rocks[0] + 1", "'struct rock' is not a number"},
    {"print score.x", "is no struct or union"},
    {"print run()", "functions cannot be called"},
    {"set rocks[0] = 1", "cannot be assigned to 'struct rock'"},
    {AT_18 "frame 3", "there is no frame 3"},
    {AT_18 "down", "this is the innermost frame"},
    {"list rocks.c:99", "has only 36 lines"},
};

START_TEST(a_mistake_is_named)
{
    cli_result run = DEBUG(mistakes[_i][0], ROCKS);
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, mistakes[_i][1]);
}
END_TEST

START_TEST(the_manuals_session_is_what_is_printed)
{
    char *page = strstr(cli_read(cli_in_project("docs/debugging-c.md")).text, "(aries) ");
    *strstr(page, "```") = '\0';
    FILE *script = fopen("commands", "w");
    for (const char *command = page; (command = strstr(command, "(aries) ")); command++)
        fprintf(script, "%.*s\n", (int)strcspn(command + 8, "\n"), command + 8);
    fclose(script);
    const char *unread = ARIES("debug", "--script", "commands", ROCKS).out.text;
    for (char *line; (line = strsep(&page, "\n"));)
        ck_assert_msg(*line == '(' || (unread = strstr(unread, line)), "'%s' was not printed", line);
}
END_TEST

START_TEST(a_fault_prints_its_backtrace)
{
    ck_assert_int_eq(DEBUG("break move if step == 2\n c\n set r0 = 0\n save-state null.state", ROCKS).status, 0);
    for (int engine = 0; engine < 2; engine++) {
        cli_result run =
            ARIES("run", "--headless", ROCKS, "--load-state", "null.state", "--engine", engine ? "step" : "fast");
        ck_assert_int_eq(run.status, 3);
        ASSERT_MENTIONS(run.err, "in move (rock=0x0, step=2) at rocks.c:18\n#1  $80010282 in run () at rocks.c:33\n");
    }
}
END_TEST

START_TEST(a_profile_gives_cycles_by_source_line)
{
    cli_copy(ROCKS, "rocks.cof");
    cli_file source = cli_read("cases/source/rocks.c");
    memcpy(strstr(source.text, "distance;"), "<script> ", strlen("distance;"));
    cli_write("rocks.c", source.text, source.size);
    cli_result run = ARIES("profile", "rocks.cof", "--html", "page.html", "--json", "all.json", "--callgrind", "calls");
    ASSERT_MENTIONS(run.out, "rocks.c:17            int distance = rock->speed * step;\n");
    ASSERT_MENTIONS(cli_read("page.html"), ">    rock-&#62;y += &#60;script&#62;");
    ASSERT_MENTIONS(cli_read("calls"), "\n0x80010072 18 ");

    /* Line 18 has 19 packets and no jump, and runs 15 times. */
    const json_t *report = cli_parse_json(cli_read("all.json"));
    const json_t *core = json_array_get(json_object_get(json_object_get(report, "profile"), "cores"), 3);
    json_int_t unstalled = 0;
    json_int_t in_move = 0;
    json_int_t called = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(core, "lines")); i++) {
        const json_t *line = json_array_get(json_object_get(core, "lines"), i);
        json_int_t number = cli_integer(line, "line");
        unstalled += number == 18 ? cli_integer(line, "cycles") - cli_integer(line, "stalled") : 0;
        in_move += number >= 16 && number <= 20 ? cli_integer(line, "cycles") : 0;
        called += number == 33 ? cli_integer(line, "in_calls") : 0;
    }
    ck_assert_int_eq(unstalled, 19 * 15);
    ck_assert_int_eq(called, in_move);
}
END_TEST

START_TEST(sources_are_found_beside_the_program_or_under_a_source_dir)
{
    ck_assert(mkdir("src", 0700) == 0 && mkdir("src/game", 0700) == 0 && mkdir("bin", 0700) == 0);
    cli_copy(ROCKS, "bin/rocks.cof");
    cli_write_text("src/rocks.c", "int another_program;\n");
    cli_copy("cases/source/rocks.c", "src/game/ROCKS.C");
    ASSERT_MENTIONS(DEBUG("list rocks.c:18", "bin/rocks.cof").err,
                    "rocks.c was not found; name its folder with --source-dir");
    ASSERT_MENTIONS(DEBUG("list rocks.c:18", "bin/rocks.cof", "--source-dir", "src").out,
                    "18\t    rock->y += distance;");
    ASSERT_MENTIONS(DEBUG("list", "bin/rocks.cof", "--source-dir", "nowhere").err, "there is no such folder");
    ck_assert_int_eq(symlink("../src/game/ROCKS.C", "bin/rocks.c"), 0);
    ASSERT_MENTIONS(DEBUG("info sources", "bin/rocks.cof").out, "rocks.c: not found");
}
END_TEST

START_TEST(a_program_cannot_name_a_file_outside_its_folder)
{
    ck_assert_int_eq(mkdir("bin", 0700), 0);
    cli_write_text("secret.s", "start: halt\n");
    ck_assert_int_eq(ARIES("as", "bin/../secret.s", "-o", "bin/a.elf").status, 0);
    ASSERT_MENTIONS(DEBUG("info sources", "--bare", "bin/a.elf").out, "secret.s: not found");
}
END_TEST

START_TEST(lines_of_overlays_are_told_apart_in_an_elf_file)
{
    cli_write_text("a.s", ".text\nstart: halt\n"
                          ".overlay one\n.origin $20300800\n first: nop\n rts nop\n"
                          ".overlay two\n.origin $20300800\n second: nop\n rts nop\n");
    ck_assert_int_eq(ARIES("as", "a.s", "-o", "a.elf").status, 0);
    cli_result run = DEBUG("break a.s:6\n break a.s:9\n info breakpoints", "--bare", "a.elf");
    ASSERT_MENTIONS(run.out, "<first+$2>, a.s:6\nBreakpoint 2 at $20300800 <second>, a.s:9\n");
}
END_TEST

START_TEST(a_fault_in_an_overlay_has_that_overlays_label)
{
    cli_write_text("a.s", ".segment local_ram\n command: .dc.s 4 << 16 | 1 << 13,_two_start,$20300800,0\n"
                          ".segment instruction_ram\n start: st_s #command,mdmacptr\n"
                          "wait: ld_s mdmactl,r0\n nop\n bits #4,>>#0,r0\n bra ne,wait,nop\n jsr $20300800,nop\n halt\n"
                          ".overlay one\n.origin $20300800\n first: add #1,r0\n add #1,r0\n rts nop\n"
                          ".overlay two\n.origin $20300800\n second: nop\n st_s r0,(r0)\n nop\n nop\n nop\n rts nop\n");
    cli_result run = ARIES("run", "--headless", "--bare", "a.s");
    ASSERT_MENTIONS(run.err, "faulted at $20300802 (second+$2)");
    ASSERT_MENTIONS(run.err, "#0  $20300802 <second+$2> in second at a.s:19\n#1 ");
}
END_TEST

static uint32_t word_at(const char *bytes)
{
    return (uint32_t)(uint8_t)bytes[0] << 24 | (uint32_t)(uint8_t)bytes[1] << 16 | (uint32_t)(uint8_t)bytes[2] << 8 |
           (uint8_t)bytes[3];
}

START_TEST(damaged_records_cost_only_the_debug_information)
{
    cli_file file = cli_read(ROCKS);
    file.text[_i ? LINES_AT + 10 : word_at(file.text + SYMBOLS_AT) + BEGIN_MOVE * SYMBOL_BYTES + 7] ^= 0x55;
    cli_write("damaged.cof", file.text, file.size);
    cli_result run = ARIES("run", "--headless", "damaged.cof");
    ck_assert_int_eq(run.status, 57);
    ASSERT_MENTIONS(run.err, "damaged.cof: warning: its debug information is damaged, and is ignored: ");
    ASSERT_MENTIONS(DEBUG("break move\n c", "damaged.cof").out, "<_move>: reached");
}
END_TEST

/* A label whose name is outside the string table is still an error. */
START_TEST(no_damage_to_lines_or_symbols_stops_a_program_from_loading)
{
    cli_file file = cli_read(ROCKS);
    size_t end = word_at(file.text + SYMBOLS_AT) + word_at(file.text + SYMBOLS_AT + 4) * SYMBOL_BYTES;
    int warned = 0;
    for (size_t at = LINES_AT; at < end; at++) {
        aries_error error;
        char change = (char)(1 << at % 7);
        file.text[at] = (char)(file.text[at] ^ change);
        aries_program *program = aries_program_parse("rocks", (uint8_t *)file.text, file.size, &error);
        ck_assert_msg(program || strstr(error.message, "outside the string table"), "%s", error.message);
        warned += program && *aries_program_warnings(program);
        aries_program_free(program);
        file.text[at] = (char)(file.text[at] ^ change);
    }
    ck_assert_int_gt(warned, 100);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("source debug");
    TCase *tests = cli_case(suite, "source debug");
    tcase_add_loop_test(tests, a_script_gets_its_answer, 0, COUNT(dialogues));
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT(mistakes));
    tcase_add_test(tests, the_manuals_session_is_what_is_printed);
    tcase_add_test(tests, a_fault_prints_its_backtrace);
    tcase_add_test(tests, a_profile_gives_cycles_by_source_line);
    tcase_add_test(tests, sources_are_found_beside_the_program_or_under_a_source_dir);
    tcase_add_test(tests, a_program_cannot_name_a_file_outside_its_folder);
    tcase_add_test(tests, lines_of_overlays_are_told_apart_in_an_elf_file);
    tcase_add_test(tests, a_fault_in_an_overlay_has_that_overlays_label);
    tcase_add_loop_test(tests, damaged_records_cost_only_the_debug_information, 0, 2);
    tcase_add_test(tests, no_damage_to_lines_or_symbols_stops_a_program_from_loading);
    return suite;
}
