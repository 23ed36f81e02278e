/* `make install` and `make dist`, and what they hand over, used as docs/install.md says. */
#include "emu/aries.h"
#include "tests/packaging/shell.h"

/* Everything is built already, and the flags and folders of the make that runs the tests are not for this one. */
#define PRELUDE                                                                                                  \
    "unset MAKEFLAGS MFLAGS MAKELEVEL BUILD PREFIX DESTDIR BINDIR LIBDIR INCLUDEDIR DATADIR\n"                   \
    "aries_make() { make -s -C \"$PROJECT\" -o all BUILD='" ARIES_BUILD "' LDCONFIG=true \"$@\" >/dev/null; }\n" \
    "prefix=$PWD/prefix; export PKG_CONFIG_PATH=\"$prefix/lib/pkgconfig\"\n"
#define INSTALL "aries_make install PREFIX=\"$prefix\"\n"
#define EXAMPLE "\"$prefix/share/doc/aries/docs/example/renderer_test.c\""

#define SHELL(script) shell_run(PRELUDE script)

START_TEST(the_program_runs_and_every_part_has_the_version)
{
    cli_file out = SHELL(INSTALL "prefix/bin/aries run --headless --frames 1\n"
                                 "prefix/bin/aries --version\n"
                                 "pkg-config --modversion aries\n"
                                 "grep '^.TH' prefix/share/man/man1/aries.1 | cut -d'\"' -f4");
    ck_assert_str_eq(out.text, "aries " ARIES_VERSION "\n" ARIES_VERSION "\naries " ARIES_VERSION "\n");
}
END_TEST

START_TEST(the_example_builds_through_pkg_config)
{
    cli_file out = SHELL(INSTALL ARIES_CC " " EXAMPLE " $(pkg-config --cflags --libs aries check) -o example\n"
                                          "readelf -d example\n"
                                          "env -u CK_RUN_CASE -u CK_RUN_SUITE LD_LIBRARY_PATH=prefix/lib ./example");
    ASSERT_MENTIONS(out, "[libaries.so.0]");
    ASSERT_MENTIONS(out, "100%: Checks: 2");
}
END_TEST

START_TEST(the_example_links_with_the_static_library)
{
    cli_file out = SHELL(INSTALL "rm prefix/lib/libaries.so*\n" ARIES_CC " " EXAMPLE " -o example "
                                 "$(pkg-config --static --cflags --libs aries) $(pkg-config --cflags --libs check)\n"
                                 "env -u CK_RUN_CASE -u CK_RUN_SUITE ./example");
    ASSERT_MENTIONS(out, "100%: Checks: 2");
}
END_TEST

START_TEST(the_libraries_export_the_headers_functions_and_nothing_else)
{
    cli_file out = SHELL(INSTALL "grep -v '^typedef' prefix/include/aries.h | grep -o 'aries_[a-z_0-9]*(' | tr -d '(' |"
                                 "    sort -u >declared\n"
                                 "names() { nm --defined-only \"$@\" | awk '$3 ~ /^[a-z]/ { print $3 }' | sort; }\n"
                                 "names -D prefix/lib/libaries.so | diff declared - >&2\n"
                                 "names -g prefix/lib/libaries.a | diff declared - >&2\n"
                                 "cat declared");
    ASSERT_MENTIONS(out, "aries_create\n");
}
END_TEST

START_TEST(the_sprite_library_assembles_where_it_is_installed)
{
    cli_write_text("game.s", ".include \"sprite.s\"\n.text\njsr _sprite_wait,nop\n");
    cli_file out = SHELL(INSTALL "sprites=$(pkg-config --variable=spritedir aries)\n"
                                 "prefix/bin/aries as -I \"$sprites\" --origin 0x80010000 game.s -o game.cof\n"
                                 "prefix/bin/aries info game.cof");
    ck_assert_str_eq(cli_read("err").text, "");
    ASSERT_MENTIONS(out, "_sprite_init");
}
END_TEST

START_TEST(a_new_game_runs_and_passes_its_tests_with_only_the_installed_files)
{
    cli_file out = SHELL(INSTALL "PATH=$prefix/bin:$PATH; aries new game; cd game\n"
                                 "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy XDG_DATA_HOME=$PWD XDG_CONFIG_HOME=$PWD "
                                 "make -s run ARGS='--frames 4' 2>&1\n"
                                 "make -s test; aries-llama --version\n"
                                 "ar t \"$(aries --share-folder)/sprite/libsprite.a\"; aries --share-folder");
    ASSERT_MENTIONS(out, "4 frames, 3 flips");
    ASSERT_MENTIONS(out, "2 passed, 0 failed\naries " ARIES_VERSION "\nlibrary.o\n");
    ASSERT_MENTIONS(out, "/prefix/share/aries\n");
}
END_TEST

START_TEST(the_manual_is_whole_and_its_examples_run_where_it_is_installed)
{
    cli_file out = SHELL(INSTALL "cd \"$PROJECT\"\n"
                                 "for part in *.md docs; do diff -r $part \"$prefix/share/doc/aries/$part\" >&2; done\n"
                                 "cd \"$prefix/share/doc/aries\"\n"
                                 "\"$prefix/bin/aries\" run --headless docs/stale.s\n"
                                 "\"$prefix/bin/aries\" test docs/fade/suite.ini");
    ASSERT_MENTIONS(out, "2 passed, 0 failed");
}
END_TEST

START_TEST(the_man_page_has_every_command_and_option)
{
    cli_file out = SHELL(INSTALL "tr -d '\\\\&' <prefix/share/man/man1/aries.1 >page\n"
                                 "for name in $(prefix/bin/aries --help | awk '/^  / { print $1 }'); do\n"
                                 "    sed -n \"/^.SS aries $name /,/^.S[SH] /p\" page >section\n"
                                 "    for option in $(prefix/bin/aries $name --help | grep -o -- '--[a-z0-9-]*'); do\n"
                                 "        grep -q -- $option section && echo $name $option || echo no $name $option\n"
                                 "    done\n"
                                 "done");
    ASSERT_MENTIONS(out, "\nprofile --frames\n");
    ck_assert_msg(!cli_mentions(out, "no "), "%.2000s", out.text);
}
END_TEST

/* The words as bash splits them, and what it should offer. */
static const struct {
    const char *words, *offered;
} completions[] = {
    {"aries pro", "profile"},
    {"aries --v", "--version"},
    {"aries run --headl", "--headless"},
    {"aries as --outp", "--output"},
    {"aries run --engine ''", "fast interpret step"},
    {"aries run --chip = a", "aries2 aries3"},
    {"aries --pal run --mhz 1", "108"},
    {"aries run --frames ''", ""},
    {"aries run --headless g", "game.cof games"},
    {"aries run --root g", "games"},
    {"aries as -I g", "games"},
    {"aries run builtin : o", "orbit"},
};

START_TEST(bash_completes_commands_options_and_values)
{
    ck_assert_int_eq(setenv("WORDS", completions[_i].words, 1), 0);
    cli_file out = SHELL("set +e; touch game.cof; mkdir games; cd \"$PROJECT\"; . emu/packaging/completion.bash\n"
                         "aries=$(realpath " ARIES_COMMAND "); cd \"$OLDPWD\"\n"
                         "eval \"COMP_WORDS=($WORDS)\"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                         "_aries \"$aries\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                         "echo -n $(printf '%s\\n' \"${COMPREPLY[@]}\" | sort)");
    ck_assert_str_eq(out.text, completions[_i].offered);
}
END_TEST

START_TEST(uninstall_removes_what_was_installed_and_keeps_the_users_files)
{
    cli_file out = SHELL("set -- DESTDIR=\"$PWD/a stage\" PREFIX='/opt/my tools'\n"
                         "aries_make install \"$@\"; cd 'a stage/opt/my tools'\n"
                         "PKG_CONFIG_PATH=lib/pkgconfig pkg-config --cflags aries | xargs\n"
                         "touch share/aries/saved\n"
                         "aries_make uninstall \"$@\"\n"
                         "find . ! -type d; ls share/aries share/doc");
    ck_assert_str_eq(out.text, "-I/opt/my tools/include\n./share/aries/saved\nshare/aries:\nsaved\n\nshare/doc:\n");
}
END_TEST

START_TEST(a_prefix_that_is_not_absolute_is_refused)
{
    cli_file out = SHELL("aries_make install DESTDIR=\"$PWD/\" PREFIX='~/.local' 2>&1 || ls");
    ASSERT_MENTIONS(out, "'~/.local/bin' is not an absolute path");
    ck_assert_int_ne(access("~", F_OK), 0);
}
END_TEST

START_TEST(the_tarball_makes_itself_again_without_git)
{
    SHELL("aries_make dist BUILD=\"$PWD\"; name=aries-" ARIES_VERSION "\n"
          "tar xf $name.tar.gz; test -f $name/emu/aries.h\n"
          "make -s -C $name dist; cmp $name.tar.gz $name/build/$name.tar.gz >&2");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("install");
    TCase *tests = cli_case(suite, "install");
    tcase_add_test(tests, the_program_runs_and_every_part_has_the_version);
    tcase_add_test(tests, the_example_builds_through_pkg_config);
    tcase_add_test(tests, the_example_links_with_the_static_library);
    tcase_add_test(tests, the_libraries_export_the_headers_functions_and_nothing_else);
    tcase_add_test(tests, the_sprite_library_assembles_where_it_is_installed);
    tcase_add_test(tests, a_new_game_runs_and_passes_its_tests_with_only_the_installed_files);
    tcase_add_test(tests, the_manual_is_whole_and_its_examples_run_where_it_is_installed);
    tcase_add_test(tests, the_man_page_has_every_command_and_option);
    tcase_add_loop_test(tests, bash_completes_commands_options_and_values, 0, COUNT(completions));
    tcase_add_test(tests, uninstall_removes_what_was_installed_and_keeps_the_users_files);
    tcase_add_test(tests, a_prefix_that_is_not_absolute_is_refused);
    tcase_add_test(tests, the_tarball_makes_itself_again_without_git);
    return suite;
}
