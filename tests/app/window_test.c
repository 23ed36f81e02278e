/* The window, on SDL's dummy display, with key events queued before it starts. */
#include "emu/app/keyboard.h"
#include "emu/app/window.h"
#include "tests/support/cli.h"

#include <stdlib.h>
#include <string.h>

static program_runner runner;
static host_screen screen;

static void load(program_runner *target)
{
    aries_error error;
    *target = (program_runner){.name = "orbit", .frame_limit = ARIES_NO_LIMIT, .cycle_limit = ARIES_NO_LIMIT};
    target->program = aries_program_open("builtin:orbit", &error);
    target->machine = aries_create();
    ck_assert(target->program && target->machine && aries_load(target->machine, target->program, &error));
}

static void open_window(void)
{
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    load(&runner);
    ck_assert_msg(screen_open(&screen, aries_get_picture(runner.machine)), "%s", SDL_GetError());
}

static void close_window(void)
{
    screen_close(&screen);
    runner_free(&runner);
}

static void tap(SDL_Scancode key)
{
    ck_assert_int_eq(SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = key}}), 1);
    ck_assert_int_eq(SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYUP, .keysym.scancode = key}}), 1);
}

static void assert_same_as_script(const char *text)
{
    program_runner scripted;
    aries_error error;
    load(&scripted);
    ck_assert(input_script_parse("script", (const uint8_t *)text, strlen(text), &scripted.script, &error));
    scripted.frame_limit = runner.frame_limit;
    runner_run_headless(&scripted);
    ck_assert_uint_eq(aries_state_hash(runner.machine), aries_state_hash(scripted.machine));
    runner_free(&scripted);
}

START_TEST(a_tap_between_frames_reaches_the_guest)
{
    runner.frame_limit = KEYBOARD_TAP_FRAMES + 1;
    tap(SDL_SCANCODE_LEFT);
    tap(SDL_SCANCODE_W);
    window_run(&runner, &screen);
    assert_same_as_script("0 left y=127\n3\n");
}
END_TEST

START_TEST(while_paused_a_tap_lasts_one_step)
{
    runner.frame_limit = 2;
    tap(SDL_SCANCODE_P);
    tap(SDL_SCANCODE_X);
    tap(SDL_SCANCODE_N);
    tap(SDL_SCANCODE_N);
    window_run(&runner, &screen);
    ck_assert_str_eq(SDL_GetWindowTitle(screen.window), "orbit - paused at frame 2 - Aries");
    assert_same_as_script("0 a\n1\n");
}
END_TEST

START_TEST(escape_and_closing_quit)
{
    if (_i == 0)
        tap(SDL_SCANCODE_ESCAPE);
    else
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    runner.frame_limit = 1;
    window_run(&runner, &screen);
    ck_assert_int_eq(runner.stop, RUN_QUIT);
}
END_TEST

START_TEST(the_screenshot_key_never_overwrites)
{
    ck_assert_ptr_nonnull(freopen("messages", "w", stderr));
    cli_write_text("aries-0001.png", "mine");
    tap(SDL_SCANCODE_F12);
    tap(SDL_SCANCODE_F12);
    tap(SDL_SCANCODE_ESCAPE);
    window_run(&runner, &screen);
    fflush(stderr);
    ck_assert_str_eq(cli_read("messages").text, "aries: saved aries-0002.png\naries: saved aries-0003.png\n");
    ck_assert_str_eq(cli_read("aries-0001.png").text, "mine");
    cli_read_picture("aries-0002.png");
    cli_read_picture("aries-0003.png");
}
END_TEST

START_TEST(a_held_key_stays_down_and_opposite_keys_centre_the_stick)
{
    keyboard_state keyboard = {0};
    keyboard_press(&keyboard, SDL_SCANCODE_RETURN, 1);
    keyboard_press(&keyboard, SDL_SCANCODE_A, 1);
    for (int frame = 0; frame < 5; frame++) {
        pad_state pad = keyboard_take_frame(&keyboard);
        ck_assert(pad.buttons == ARIES_BUTTON_START && pad.x == -INT8_MAX);
    }
    keyboard_release(&keyboard, SDL_SCANCODE_RETURN);
    keyboard_press(&keyboard, SDL_SCANCODE_D, 1);
    pad_state pad = keyboard_take_frame(&keyboard);
    ck_assert(pad.buttons == 0 && pad.x == 0);
}
END_TEST

static const struct {
    int width, height;
    SDL_Rect place;
} windows[] = {
    {800, 600, {0, 0, 800, 600}},
    {1920, 1080, {240, 0, 1440, 1080}},
    {400, 700, {0, 200, 400, 300}},
};

START_TEST(the_picture_is_4_by_3_between_bars)
{
    SDL_Rect place = screen_fit(windows[_i].width, windows[_i].height);
    ck_assert(SDL_RectEquals(&place, &windows[_i].place));
}
END_TEST

START_TEST(the_command_gives_the_same_result_in_a_window)
{
    const json_t *headless = ARIES_REPORT(NULL, "--frames", "2");
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    cli_result result = ARIES("run", "--frames", "2", "--report", "-");
    ck_assert(!cli_mentions(result.err, "without a window"));
    ck_assert_str_eq(cli_string(cli_parse_json(result.out), "state_hash"), cli_string(headless, "state_hash"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("window");
    TCase *keys = cli_case(suite, "keys");
    tcase_add_checked_fixture(keys, open_window, close_window);
    tcase_add_test(keys, a_tap_between_frames_reaches_the_guest);
    tcase_add_test(keys, while_paused_a_tap_lasts_one_step);
    tcase_add_loop_test(keys, escape_and_closing_quit, 0, 2);
    tcase_add_test(keys, the_screenshot_key_never_overwrites);

    TCase *parts = cli_case(suite, "parts");
    tcase_add_test(parts, a_held_key_stays_down_and_opposite_keys_centre_the_stick);
    tcase_add_loop_test(parts, the_picture_is_4_by_3_between_bars, 0, COUNT(windows));
    tcase_add_test(parts, the_command_gives_the_same_result_in_a_window);
    return suite;
}
