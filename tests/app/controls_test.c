/* The file of controls, as people write it. */
#include "emu/app/window/controls_file.h"
#include "tests/support/playing.h"

#include <sys/stat.h>

static control_map parse(const char *text)
{
    control_map map;
    aries_error error;
    ck_assert_msg(controls_file_parse("mine", (const uint8_t *)text, strlen(text), &map, &error), "%s", error.message);
    return map;
}

#define ASSERT_KEYS(map, control, pad, keys) \
    ck_assert_str_eq(controls_sources_of(&(map), DEVICE_KEYBOARD, (control_binding){control, pad}).text, keys)

START_TEST(by_default_the_pad_and_the_window_have_keys_and_the_pad_is_on_the_controller)
{
    control_map map = parse("");
    for (int use = CONTROL_FIRST_BUTTON; use < CONTROL_COUNT; use++) {
        control_binding binding = {(uint8_t)use, 0};
        if (use >= CONTROL_FIRST_KEY && use < CONTROL_FIRST_ACTION)
            continue;
        ck_assert_str_ne(controls_sources_of(&map, DEVICE_KEYBOARD, binding).text, "none");
        if (use < CONTROL_FIRST_ACTION)
            ck_assert_str_ne(controls_sources_of(&map, DEVICE_CONTROLLER, binding).text, "none");
    }
}
END_TEST

static const char *const spellings[] = {
    "[keyboard]\nstick-up = Left Shift, P\nquit = none\n[keyboard 2]\nstick-up = Keypad -\n"
    "[controller]\nfast-forward = righttrigger\ndead-zone = 25\n",
    "\xef\xbb\xbf; mine\r\nSTICK_UP=p,leftshift # both\r\nQuit =\r\n\r\n[ Keyboard2 ]\r\n\tStick Up: \"keypad -\"\r\n"
    "[CONTROLLER] ; all\r\nFast Forward = 'Right Trigger',\r\ndeadzone = 25 %",
    "stick-up = shift\nstick-up = p\n[keyboard 2]\nquit = NONE\nstick-up = keypad-\n[controller]\n"
    "fast-forward = righttrigger\ndead-zone = 0x19\n",
};

START_TEST(a_file_changes_only_what_it_names_however_it_is_spelt)
{
    control_map map = parse(spellings[_i]);
    ASSERT_KEYS(map, CONTROL_STICK_UP, 0, "P, Left Shift");
    ASSERT_KEYS(map, CONTROL_STICK_UP, 1, "Keypad -");
    ASSERT_KEYS(map, CONTROL_STICK_DOWN, 0, "S");
    ASSERT_KEYS(map, CONTROL_PAUSE, 0, "none");
    ASSERT_KEYS(map, CONTROL_QUIT, 0, "none");
    int trigger = controls_half_axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, true);
    ck_assert_int_eq(map.bindings[DEVICE_CONTROLLER][trigger].use, CONTROL_FAST_FORWARD);
    ck_assert_int_eq(map.dead_zone, 25);
}
END_TEST

START_TEST(every_key_button_and_axis_can_be_named_as_it_is_printed)
{
    for (int source = 0; source < CONTROL_SOURCES; source++) {
        source_name name = controls_source_name((device_kind)_i, source);
        if (!name.text[0])
            continue;
        control_map map = parse(guest_text("[%s]\nquit = %s\n", _i ? "controller" : "keyboard", name.text));
        ck_assert_msg(map.bindings[_i][source].use == CONTROL_QUIT, "%d, '%s'", source, name.text);
    }
}
END_TEST

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"\nstrat = X", "mine:2: unknown control 'strat'; did you mean 'start'?"},
    {"a = Spcae", "mine:1: unknown key 'Spcae'; did you mean 'Space'?"},
    {"a = X Y", "mine:1: unknown key 'X Y'"},
    {"a = ,", "mine:1: name a key"},
    {"a = ;", "mine:1: name a key"},
    {"a X", "mine:1: 'a X' has no ="},
    {"[controller]\na = leftx", "mine:2: unknown button or axis 'leftx'; did you mean '-leftx'?"},
    {"[keyboard 9]", "mine:1: unknown heading 'keyboard 9'"},
    {"[player 0]", "mine:1: unknown heading 'player 0'"},
    {"[keyboard", "mine:1: a heading stands alone"},
    {"a = T\n[keyboard 2]\na = T", "mine:3: 'T' is 'a' on line 1 already"},
    {"a = 1,2,3,4,5,6,7,8,9", "mine:1: a control can have at most 8"},
    {"dead-zone = 0.1", "mine:1: dead-zone takes a whole percentage from 0 to 90"},
};

START_TEST(an_error_names_line_and_cause)
{
    control_map map;
    aries_error error;
    const char *text = mistakes[_i].text;
    ck_assert(!controls_file_parse("mine", (const uint8_t *)text, strlen(text), &map, &error));
    error.message[strlen(mistakes[_i].message)] = '\0';
    ck_assert_str_eq(error.message, mistakes[_i].message);
}
END_TEST

static void write_users_file(const char *text)
{
    playing_set_environment();
    ck_assert(mkdir("config", S_IRWXU) == 0 && mkdir("config/aries", S_IRWXU) == 0);
    cli_write_text("config/aries/controls.ini", text);
}

START_TEST(the_users_file_is_shown_by_help_and_printed_so_that_it_reads_back)
{
    write_users_file(spellings[0]);
    ASSERT_MENTIONS(ARIES("run", "--help").out, "P, Left Shift");
    control_map printed = parse(ARIES("controls").out.text);
    control_map written = parse(spellings[0]);
    ck_assert_mem_eq(&printed, &written, sizeof written);
}
END_TEST

START_TEST(a_bad_file_stops_a_window_but_not_a_headless_run)
{
    write_users_file("a = Spcae");
    cli_result result = ARIES("run", "--frames", "0");
    ASSERT_MENTIONS(result.err, "config/aries/controls.ini:1: unknown key");
    ck_assert_int_eq(result.status, 2);
    ck_assert_int_eq(ARIES("run", "--frames", "0", "--headless").status, 0);
    ck_assert_int_eq(ARIES("run", "--frames", "0", "--controls", "/dev/null").status, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("controls");
    TCase *file = suite_case(suite, "file");
    tcase_add_test(file, by_default_the_pad_and_the_window_have_keys_and_the_pad_is_on_the_controller);
    tcase_add_loop_test(file, a_file_changes_only_what_it_names_however_it_is_spelt, 0, COUNT(spellings));
    tcase_add_loop_test(file, every_key_button_and_axis_can_be_named_as_it_is_printed, 0, DEVICE_KINDS);
    tcase_add_loop_test(file, an_error_names_line_and_cause, 0, COUNT(mistakes));
    TCase *command = cli_case(suite, "command");
    tcase_add_test(command, the_users_file_is_shown_by_help_and_printed_so_that_it_reads_back);
    tcase_add_test(command, a_bad_file_stops_a_window_but_not_a_headless_run);
    return suite;
}
