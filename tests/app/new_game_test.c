/* aries new, and the options that every command has for source. The installed copy is tried in install_test.c. */
#include "tests/packaging/shell.h"

#define SHELL(script)                                                                                       \
    shell_run("unset MAKEFLAGS MFLAGS MAKELEVEL\nPATH=$(cd \"$PROJECT\"; realpath $(dirname " ARIES_COMMAND \
              ")):$PATH\n" script)

START_TEST(the_game_passes_its_tests_and_the_checker_and_rings_its_bell)
{
    cli_file out =
        SHELL("aries new 'my game'; cd 'my game'; make -s all test 2>&1\n"
              "make -s check ARGS='--frames 4'\n"
              "make -s run ARGS='--headless --input tests/play.input --frames 95 --wav ../bell.wav' 2>/dev/null\n"
              "tail -c 4000 ../bell.wav | tr -d '\\0' | wc -c | sed 's/^....$/sound/'\n"
              "sed -i 's/^\\(STAR_SPEED *=\\).*/\\1 3/' game.s; make -s test ARGS='--only start' 2>&1 || true");
    ASSERT_MENTIONS(out, "2 passed, 0 failed");
    ASSERT_MENTIONS(out, " 0 findings");
    ASSERT_MENTIONS(out, "\nsound\n");
    ASSERT_MENTIONS(out, "0 passed, 1 failed");
    ck_assert(!cli_mentions(out, "warning"));
}
END_TEST

START_TEST(the_c_game_has_its_art_and_settings_and_names_a_missing_compiler)
{
    cli_file out = SHELL("mkdir game; cd game; aries new --c .; make -s build/ship.h\n"
                         "echo '#include \"build/ship.h\"' | cc -include \"$(aries --share-folder)/sprite/sprite.h\" "
                         "-Wall -Werror -fsyntax-only -xc -\n"
                         "make -s CC=no-such-compiler 2>&1 || true");
    ASSERT_MENTIONS(out, "no-such-compiler is not on your PATH");
    ck_assert_str_eq(
        cli_string(
            json_array_get(json_object_get(cli_parse_json(cli_read("game/.vscode/launch.json")), "configurations"), 0),
            "program"),
        "${workspaceFolder}/game.cof");
}
END_TEST

START_TEST(a_folder_that_has_files_is_left_alone)
{
    SHELL("mkdir game; echo mine >game/.hidden; echo mine >file");
    cli_result result = ARIES("new", "game");
    ck_assert_int_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, "already has files, such as game/.hidden");
    ck_assert_int_eq(cli_count_files("game"), 1);
    ck_assert_int_eq(ARIES("new", "file").status, 2);
    ck_assert_str_eq(cli_read("file").text, "mine\n");
}
END_TEST

START_TEST(a_full_disk_leaves_no_half_of_a_game)
{
    cli_result result = cli_finish(cli_start((cli_streams){.most_file_bytes = 5000}, CLI_WORDS("new", "game")));
    ck_assert_int_eq(result.status, 2);
    ck_assert_int_ne(access("game", F_OK), 0);
}
END_TEST

static const char *const commands[][3] = {
    {"run", "a.s", "--headless"},
    {"check", "a.s"},
    {"profile", "a.s"},
    {"compare", "a.s", "a.s"},
    {"info", "a.s"},
    {"dis", "a.s"},
    {"test", "suite.ini"},
    {"debug", "a.s", "--script=commands"},
};

START_TEST(every_command_takes_include_folders_and_definitions_and_finds_the_installed_files)
{
    SHELL("echo continue >commands; mkdir more; echo 'Y = 1' >more/y.i; printf '[a]\\nprogram = a.s\\nexit_code = "
          "0\\n' >suite.ini");
    cli_write_text("a.s", ".include \"bios.i\"\n.include \"sprite.i\"\n.include \"y.i\"\n.cache\n.text\n"
                          "mv_s #X-Y+SPRITE_MAIN,r0\njsr _BiosExit,nop\n");
    const char *const *words = commands[_i];
    cli_result result = ARIES(words[0], "-I", "more", "-D", "X=1", words[1], words[2]);
    ck_assert_msg(result.status == 0, "%s%s", result.out.text, result.err.text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("new_game");
    TCase *tests = cli_case(suite, "new_game");
    tcase_add_test(tests, the_game_passes_its_tests_and_the_checker_and_rings_its_bell);
    tcase_add_test(tests, the_c_game_has_its_art_and_settings_and_names_a_missing_compiler);
    tcase_add_test(tests, a_folder_that_has_files_is_left_alone);
    tcase_add_test(tests, a_full_disk_leaves_no_half_of_a_game);
    tcase_add_loop_test(tests, every_command_takes_include_folders_and_definitions_and_finds_the_installed_files, 0,
                        COUNT(commands));
    return suite;
}
