/* The window, on SDL's dummy display. Keys and virtual controllers are worked between its frames. */
#include "emu/app/window/controls_file.h"
#include "emu/app/window/overlay.h"
#include "emu/app/window/window.h"
#include "emu/session/session.h"
#include "tests/support/playing.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <sys/time.h>

enum { MOST_FRAMES = 60, CONTROLLERS = 3 };

static program_runner runner;
static host_screen screen;
static control_map controls;
static SDL_Joystick *controllers[CONTROLLERS];

/* Called with 0 before the first frame, and then after each with how many the window has run. */
typedef void test_player(int turn);

static test_player *player;
static int turns;

static void set_controls(const char *text)
{
    aries_error error;
    ck_assert(controls_file_parse("controls", (const uint8_t *)text, strlen(text), &controls, &error));
}

static void open_window(void)
{
    playing_set_environment();
    playing_write_pad_watcher("pads.s");
    ck_assert_ptr_nonnull(freopen("messages", "w", stderr));
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0000/0x0000"); /* the host's own */
    ck_assert_msg(screen_open(&screen), "%s", SDL_GetError());
    set_controls("");
}

static void close_window(void)
{
    screen_close(&screen);
    runner_free(&runner);
}

static cli_file messages(void)
{
    fflush(stderr);
    return cli_read("messages");
}

static void take_turn(void *watcher)
{
    (void)watcher;
    ck_assert_int_lt(turns, MOST_FRAMES);
    player(turns++);
}

static void play(run_options options, test_player *new_player)
{
    aries_error error;
    ck_assert_msg(session_open(&options, &runner, &error), "%s", error.message);
    runner.watch = take_turn;
    player = new_player;
    turns = 0;
    take_turn(NULL);
    window_run(&runner, &screen, &controls, NULL);
    ck_assert_int_eq(session_close(&options, &runner, 0), 0);
}

static void set_key(SDL_Scancode key, SDL_EventType type)
{
    ck_assert_int_eq(SDL_PushEvent(&(SDL_Event){.key = {.type = type, .keysym.scancode = key}}), 1);
}

static void tap(SDL_Scancode key)
{
    set_key(key, SDL_KEYDOWN);
    set_key(key, SDL_KEYUP);
}

static void drop(const char *path)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the window frees it */
    ck_assert_int_eq(SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}}), 1);
}

static void plug_in(int number)
{
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    controllers[number] = SDL_JoystickOpen(index);
    ck_assert_msg(controllers[number], "%s", SDL_GetError());
    SDL_JoystickSetVirtualAxis(controllers[number], SDL_CONTROLLER_AXIS_TRIGGERLEFT, INT16_MIN);
    SDL_JoystickSetVirtualAxis(controllers[number], SDL_CONTROLLER_AXIS_TRIGGERRIGHT, INT16_MIN);
}

static void pull_out(int number)
{
    for (int index = 0; index < SDL_NumJoysticks(); index++)
        if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(controllers[number]))
            ck_assert_int_eq(SDL_JoystickDetachVirtual(index), 0);
}

static uint64_t frames(void)
{
    return aries_get_report(runner.machine)->frames;
}

static uint32_t guest_register(int index)
{
    return aries_get_report(runner.machine)->cores[3].r[index];
}

static void assert_register(int index, uint32_t mask, uint32_t value)
{
    ck_assert_uint_eq(guest_register(index) & mask, value);
}

/* The recording is `lines`, and replays headless to the state that the window ended in. */
static void assert_recorded(const char *lines)
{
    const char *count = guest_text("%" PRIu64, frames());
    ck_assert_str_eq(cli_read("made.input").text,
                     guest_text("# To replay all of it, run with --frames %s\n%s", count, lines));
    const json_t *report = ARIES_REPORT(NULL, "pads.s", "--input", "made.input", "--frames", count);
    ck_assert_str_eq(cli_string(report, "state_hash"), guest_text("%016" PRIx64, aries_state_hash(runner.machine)));
}

static void tap_and_hold(int turn)
{
    switch (turn) {
    case 0: tap(SDL_SCANCODE_LEFT), set_key(SDL_SCANCODE_A, SDL_KEYDOWN); break;
    case 4: set_key(SDL_SCANCODE_W, SDL_KEYDOWN); break;
    case 5: set_key(SDL_SCANCODE_D, SDL_KEYDOWN); break;
    case 6: tap(SDL_SCANCODE_ESCAPE); break;
    default: break;
    }
}

START_TEST(a_tap_lasts_three_frames_and_opposite_keys_centre_the_stick)
{
    play((run_options){.program = "pads.s", .record = "made.input"}, tap_and_hold);
    assert_recorded("0 left x=-127\n3 x=-127\n4 x=-127 y=127\n5 y=127\n");
}
END_TEST

static void step_twice(int turn)
{
    static const SDL_Scancode keys[] = {SDL_SCANCODE_P, SDL_SCANCODE_X, SDL_SCANCODE_N, SDL_SCANCODE_N,
                                        SDL_SCANCODE_ESCAPE};
    for (int i = 0; turn == 0 && i < COUNT(keys); i++)
        tap(keys[i]);
}

START_TEST(while_paused_a_tap_lasts_one_step)
{
    play((run_options){.program = "pads.s", .record = "made.input"}, step_twice);
    ck_assert_str_eq(SDL_GetWindowTitle(screen.window), "pads.s - paused at frame 2 - Aries");
    assert_recorded("0 a\n1\n");
}
END_TEST

static void press_second_players_key(int turn)
{
    if (turn == 0)
        tap(SDL_SCANCODE_T);
    if (turn == 4)
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
}

static const struct {
    const char *heading;
    int slot;
} headings[] = {{"player 2", 5}, {"Player3", 2}, {"keyboard 2", 2}, {"keyboard 5", 5}};

START_TEST(keys_can_be_a_second_pad)
{
    set_controls(guest_text("[%s]\nstart = T", headings[_i].heading));
    play((run_options){.program = "pads.s", .record = "made.input"}, press_second_players_key);
    assert_recorded(guest_text("0 start pad=%d\n3 pad=%d\n", headings[_i].slot, headings[_i].slot));
}
END_TEST

static void use_remote(int turn)
{
    switch (turn) {
    case 2: assert_register(20, UINT32_MAX, 0), tap(SDL_SCANCODE_F3), tap(SDL_SCANCODE_UP), tap(SDL_SCANCODE_7); break;
    case 5:
        assert_register(17, UINT32_MAX, 0);
        assert_register(20, UINT32_MAX, 0x40100003);
        assert_register(21, UINT32_MAX, 0x02000000);
        assert_register(23, UINT32_MAX, 1 << 26);
        tap(SDL_SCANCODE_F3), tap(SDL_SCANCODE_UP);
        break;
    case 6: tap(SDL_SCANCODE_ESCAPE); break;
    default: break;
    }
}

START_TEST(the_first_player_can_take_up_the_remote_control)
{
    play((run_options){.program = "pads.s", .record = "made.input"}, use_remote);
    assert_recorded("2 up ir-7 pad=0\n5 pad=0\n5 up\n");
}
END_TEST

static void press_bottom_button(int turn)
{
    if (turn == 1) {
        SDL_GameControllerAddMapping("ff0000007e0500000920000000007601,Labelled,a:b1,b:b0,x:b2,y:b3,"
                                     "hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1,");
        SDL_GameControllerAddMapping("ff0000007e0500000920000000007601,Placed,a:b0,b:b1,x:b3,y:b2,"
                                     "hint:!SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1,");
        SDL_VirtualJoystickDesc nintendo = {.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                            .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                            .naxes = 6,
                                            .nbuttons = 15,
                                            .vendor_id = 0x057e,
                                            .product_id = 0x2009};
        controllers[0] = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&nintendo));
    }
    if (turn == 2)
        SDL_JoystickSetVirtualButton(controllers[0], 0, 1);
    if (turn == 3)
        tap(SDL_SCANCODE_ESCAPE);
}

START_TEST(face_buttons_go_by_place_and_not_by_label)
{
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x057e/0x2009");
    play((run_options){.program = "pads.s", .record = "made.input"}, press_bottom_button);
    assert_recorded("2 a\n");
}
END_TEST

static void come_and_go(int turn)
{
    switch (turn) {
    case 1: plug_in(0), plug_in(1); break;
    case 2: SDL_JoystickSetVirtualButton(controllers[1], SDL_CONTROLLER_BUTTON_A, 1), tap(SDL_SCANCODE_Z); break;
    case 3: SDL_JoystickSetVirtualButton(controllers[0], SDL_CONTROLLER_BUTTON_START, 1); break;
    case 6: assert_register(19, UINT32_MAX, (uint32_t)ARIES_BUTTON_A << 16), pull_out(1); break;
    case 9: assert_register(18, WATCHER_PLUGGED_IN, 0), assert_register(19, UINT32_MAX, 0), plug_in(2); break;
    case 10: pull_out(0); break;
    case 12: assert_register(18, WATCHER_PLUGGED_IN, WATCHER_PLUGGED_IN), tap(SDL_SCANCODE_ESCAPE); break;
    default: break;
    }
}

START_TEST(controllers_come_and_go_and_keep_their_pads)
{
    play((run_options){.program = "pads.s", .record = "made.input"}, come_and_go);
    assert_recorded("1 pad=5\n2 b\n2 a pad=5\n3 b start\n5 start\n6 pad=5 unplug\n9 pad=5\n10\n");
    ASSERT_MENTIONS(messages(), "player 2's controller was unplugged");
}
END_TEST

static void move_sticks(int turn)
{
    static const int16_t places[][2] = {
        {0, 0}, {INT16_MIN, INT16_MIN}, {INT16_MAX, INT16_MAX}, {2000, -2000}, {18022, 0}};
    if (turn == 1)
        plug_in(0);
    if (turn >= 2 && turn < 2 + COUNT(places)) {
        SDL_JoystickSetVirtualAxis(controllers[0], SDL_CONTROLLER_AXIS_LEFTX, places[turn - 2][0]);
        SDL_JoystickSetVirtualAxis(controllers[0], SDL_CONTROLLER_AXIS_LEFTY, places[turn - 2][1]);
    }
    if (turn == 7) {
        SDL_JoystickSetVirtualAxis(controllers[0], SDL_CONTROLLER_AXIS_RIGHTY, INT16_MIN);
        SDL_JoystickSetVirtualAxis(controllers[0], SDL_CONTROLLER_AXIS_TRIGGERLEFT, INT16_MAX);
    }
    if (turn == 8)
        tap(SDL_SCANCODE_ESCAPE);
}

START_TEST(a_stick_keeps_its_sign_at_the_extremes_and_rests_in_its_dead_zone)
{
    play((run_options){.program = "pads.s", .record = "made.input"}, move_sticks);
    assert_recorded("3 x=-127 y=127\n4 x=127 y=-127\n5\n6 x=64\n7 l c-up x=64\n");
}
END_TEST

static void try_again(int turn)
{
    switch (turn) {
    case 0: tap(SDL_SCANCODE_F7), tap(SDL_SCANCODE_Q); break;
    case 4: tap(SDL_SCANCODE_F9); break;
    case 5: plug_in(0), plug_in(1), tap(SDL_SCANCODE_X); break;
    case 7: tap(SDL_SCANCODE_F5); break;
    case 9: tap(SDL_SCANCODE_Z), pull_out(1); break;
    case 13: tap(SDL_SCANCODE_F7), drop("builtin:orbit"); break;
    case 15: tap(SDL_SCANCODE_ESCAPE); break;
    default: break;
    }
}

START_TEST(reset_and_a_loaded_state_take_the_recording_back_with_them)
{
    play((run_options){.program = "pads.s", .record = "made.input"}, try_again);
    ASSERT_MENTIONS(messages(), "only a state that this run has saved");
    ASSERT_MENTIONS(messages(), "another program cannot be opened");
    ck_assert_uint_eq(frames(), 5);
    assert_recorded(
        "1 a\n1 pad=5\n3 pad=0\n3\n3 pad=2 unplug\n3 pad=3 unplug\n3 pad=4 unplug\n3 pad=5 unplug\n3 pad=6 unplug\n"
        "3 pad=7 unplug\n3 pad=8 unplug\n");
}
END_TEST

static uint64_t saved_hash;

static void save_and_load(int turn)
{
    if (turn == 2)
        saved_hash = aries_state_hash(runner.machine), tap(SDL_SCANCODE_F5), tap(SDL_SCANCODE_X);
    if (turn == 5)
        tap(SDL_SCANCODE_F7), tap(SDL_SCANCODE_ESCAPE);
}

/* It lasts until the test ends. */
static const char *last_saved_path(void)
{
    char *path = NULL;
    for (char *found = messages().text; (found = strstr(found, "aries: saved ")); found++)
        path = found + strlen("aries: saved ");
    ck_assert_ptr_nonnull(path);
    path[strcspn(path, "\n")] = '\0';
    return path;
}

START_TEST(the_state_keys_use_a_file_that_the_command_line_can_load)
{
    play((run_options){.program = "./pads.s"}, save_and_load);
    ck_assert_uint_eq(aries_state_hash(runner.machine), saved_hash);
    const json_t *report = ARIES_REPORT(NULL, "pads.s", "--load-state", last_saved_path(), "--frames", "0");
    ck_assert_str_eq(cli_string(report, "state_hash"), guest_text("%016" PRIx64, saved_hash));
    ck_assert_double_eq_tol(runner_guest_seconds(&runner), 5 / 59.94, 0.001);
}
END_TEST

static const char *const discs[][2] = {{"Snake/NUON/nuon.run", "data/aries/states/Snake."},
                                       {"./Snake/", "data/aries/states/Snake."},
                                       {"nuon.run", "data/aries/states/nuon."}};

static void save_and_quit(int turn)
{
    if (turn == 0)
        tap(SDL_SCANCODE_F5), tap(SDL_SCANCODE_ESCAPE);
}

START_TEST(a_discs_state_is_named_for_the_game)
{
    ck_assert(mkdir("Snake", S_IRWXU) == 0 && mkdir("Snake/NUON", S_IRWXU) == 0);
    cli_copy("cases/bios/hello.cof", "Snake/NUON/nuon.run");
    cli_copy("cases/bios/hello.cof", "nuon.run");
    play((run_options){.program = discs[_i][0]}, save_and_quit);
    ck_assert_ptr_nonnull(strstr(last_saved_path(), discs[_i][1]));
    ck_assert_int_eq(access(last_saved_path(), F_OK), 0);
}
END_TEST

static void load_and_quit(int turn)
{
    if (turn == 0)
        tap(SDL_SCANCODE_F7), tap(SDL_SCANCODE_ESCAPE);
}

static void play_again(const char *program, test_player *new_player)
{
    runner_free(&runner);
    for (SDL_Event left_over; SDL_PollEvent(&left_over);)
        continue;
    play((run_options){.program = program}, new_player);
}

static uint64_t cycle_loaded_by(const char *program)
{
    play_again(program, load_and_quit);
    return aries_get_report(runner.machine)->cycles;
}

START_TEST(games_of_one_name_have_a_state_each_and_find_it_from_any_folder_and_under_any_name)
{
    ck_assert(mkdir("one", S_IRWXU) == 0 && mkdir("two", S_IRWXU) == 0);
    cli_copy("pads.s", "one/game.s");
    playing_write_saver("two/game.s", 10000);
    play((run_options){.program = "one/game.s"}, save_and_load);
    uint64_t cycle = aries_get_report(runner.machine)->cycles;
    ck_assert_uint_eq(cycle_loaded_by("two/game.s"), 0);
    ASSERT_MENTIONS(messages(), "there is no saved state of this game.s");
    play_again("two/game.s", save_and_quit);

    ck_assert_uint_eq(cycle_loaded_by("one/game.s"), cycle);
    ck_assert_uint_eq(cycle_loaded_by("pads.s"), cycle);
    ck_assert_int_eq(chdir("one"), 0);
    uint64_t from_inside = cycle_loaded_by("game.s");
    ck_assert_int_eq(chdir(".."), 0);
    ck_assert_uint_eq(from_inside, cycle);
}
END_TEST

/* Where the first release put them: in the folder that was current then. */
static const struct {
    const char *program, *kept, *path;
    uint64_t cycle;
} old_states[] = {
    {"builtin:orbit", "orbit-1.state", "orbit.state", 20000123},
    {"games/counter.cof", "counter-1.state", "counter.cof.state", 150001},
    {"games/counter.cof", "counter-1.state", "games/counter.cof.state", 150001},
    {"games/Count/NUON/nuon.run", "counter-1.state", "games/Count.state", 150001},
};

START_TEST(a_state_of_the_first_release_is_found_and_never_replaced)
{
    ck_assert(output_folder_make("games/Count/NUON", &(aries_error){""}));
    cli_copy(cli_in_project("tests/data/kept/counter.cof"), "games/counter.cof");
    cli_copy("games/counter.cof", "games/Count/NUON/nuon.run");
    cli_copy(cli_in_project(guest_text("tests/data/kept/%s", old_states[_i].kept)), old_states[_i].path);
    ck_assert_int_eq(utimes(old_states[_i].path, (struct timeval[2]){{1, 0}, {1, 0}}), 0);
    size_t size = cli_read(old_states[_i].path).size;
    play((run_options){.program = old_states[_i].program}, load_and_quit);
    ck_assert_uint_eq(aries_get_report(runner.machine)->cycles, old_states[_i].cycle);

    play_again(old_states[_i].program, save_and_quit);
    ck_assert_uint_eq(cycle_loaded_by(old_states[_i].program), 0);
    ck_assert_uint_eq(cli_read(old_states[_i].path).size, size);
}
END_TEST

static void reset_load_and_drop(int turn)
{
    switch (turn) {
    case 1: tap(SDL_SCANCODE_F5), tap(SDL_SCANCODE_F9); break;
    case 2: assert_register(12, UINT32_MAX, 2), tap(SDL_SCANCODE_F7); break;
    case 3: assert_register(12, UINT32_MAX, 1), drop("saver.s"); break;
    case 4: assert_register(12, UINT32_MAX, 3), tap(SDL_SCANCODE_ESCAPE); break;
    default: break;
    }
}

START_TEST(game_saves_outlast_a_reset_an_older_state_and_a_new_program)
{
    playing_write_saver("saver.s", 10000);
    play((run_options){.program = "saver.s", .flash = "flash"}, reset_load_and_drop);
    ck_assert_int_eq(turns, 5);
}
END_TEST

static void drop_two(int turn)
{
    if (turn == 1)
        drop("messages");
    if (turn == 2) {
        ck_assert_uint_eq(frames(), 2);
        drop("disc/files.cof");
    }
}

START_TEST(a_dropped_program_runs_fresh_in_its_folder_and_a_bad_one_changes_nothing)
{
    ck_assert_int_eq(mkdir("disc", S_IRWXU), 0);
    cli_copy("cases/bios/files.cof", "disc/files.cof");
    cli_write_text("disc/inside.txt", "on disc\n");
    cli_result fresh;
    const json_t *report = ARIES_REPORT(&fresh, "disc/files.cof");
    ASSERT_MENTIONS(fresh.out, "on disc");
    ck_assert_ptr_nonnull(freopen("output", "w", stdout));
    play((run_options){.program = "pads.s"}, drop_two);
    ASSERT_MENTIONS(messages(), "aries: messages");
    ck_assert_str_eq(cli_read("output").text, fresh.out.text);
    ck_assert_str_eq(cli_string(report, "state_hash"), guest_text("%016" PRIx64, aries_state_hash(runner.machine)));
}
END_TEST

static void drop_and_quit(int turn)
{
    if (turn == 0)
        drop("builtin:orbit"), tap(SDL_SCANCODE_ESCAPE);
}

START_TEST(a_dropped_program_does_not_take_the_first_ones_state)
{
    ARIES_REPORT(NULL, "pads.s", "--frames", "1", "--save-state", "mine");
    play((run_options){.program = "pads.s", .load_state = "mine"}, drop_and_quit);
    ck_assert(session_save_state(&runner, "mine", &(aries_error){""}));
    ASSERT_MENTIONS(messages(), "mine is left as it was");
    ck_assert_int_eq(cli_integer(ARIES_REPORT(NULL, "pads.s", "--frames", "1", "--load-state", "mine"), "frames"), 2);
}
END_TEST

static void run_load_and_run(int turn)
{
    if (turn == 1)
        tap(SDL_SCANCODE_F7);
    if (turn == 2)
        tap(SDL_SCANCODE_ESCAPE);
}

START_TEST(no_old_frame_stays_in_the_gap_that_a_loaded_state_leaves_in_a_film)
{
    ARIES_REPORT(NULL, "pads.s", "--frames", "3", "--save-state", "pads.s.state", "--dump-frames", "film");
    play((run_options){.program = "pads.s", .dump_frames = "film"}, run_load_and_run);
    ck_assert(access("film/000001.png", F_OK) == 0 && access("film/000004.png", F_OK) == 0);
    ck_assert(cli_count_files("film") == 3 && cli_count_files("film/earlier-1") == 2);
}
END_TEST

static void take_two_screenshots(int turn)
{
    if (turn == 0)
        tap(SDL_SCANCODE_F12), tap(SDL_SCANCODE_F12), tap(SDL_SCANCODE_ESCAPE);
}

static void save_in_two_slots(int turn)
{
    if (turn == 2 || turn == 5)
        tap(SDL_SCANCODE_F5);
    if (turn == 3)
        tap(SDL_SCANCODE_F4); /* which wraps round to the last */
    if (turn == 6)
        tap(SDL_SCANCODE_ESCAPE);
}

static void load_each_slot(int turn)
{
    static const uint64_t expected[] = {0, 3, 4, 6};
    ck_assert_uint_eq(frames(), expected[turn]);
    if (turn == 1)
        tap(SDL_SCANCODE_F6);
    if (turn == 2) {
        tap(SDL_SCANCODE_F4);
        tap(SDL_SCANCODE_F4);
    }
    tap(turn == 3 ? SDL_SCANCODE_ESCAPE : SDL_SCANCODE_F7);
}

START_TEST(each_slot_has_its_own_state_even_after_the_game_is_renamed)
{
    play((run_options){.program = "pads.s"}, save_in_two_slots);
    runner_free(&runner);
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT); /* what came after Escape */
    ck_assert_int_eq(rename("pads.s", "other.s"), 0);
    play((run_options){.program = "other.s"}, load_each_slot);
    ASSERT_MENTIONS(messages(), "slot 2: empty");
    ASSERT_MENTIONS(messages(), "slot 9: saved on ");
}
END_TEST

static void press_and_rewind(int turn)
{
    if (turn == 3)
        tap(SDL_SCANCODE_X);
    if (turn == 10)
        tap(SDL_SCANCODE_R);
    if (turn == 11) {
        ck_assert_uint_eq(frames(), 1);
        tap(SDL_SCANCODE_Z);
    }
    if (turn == 16)
        tap(SDL_SCANCODE_ESCAPE);
}

START_TEST(rewinding_takes_the_recording_back_with_it)
{
    play((run_options){.program = "pads.s", .record = "played", .report = "live.json"}, press_and_rewind);
    ASSERT_MENTIONS(cli_read("played"), " b\n");
    ck_assert(!cli_mentions(cli_read("played"), " a\n"));
    json_t *replayed = ARIES_REPORT(NULL, "pads.s", "--input", "played", "--frames", "6");
    ck_assert_str_eq(cli_string(replayed, "state_hash"),
                     cli_string(cli_parse_json(cli_read("live.json")), "state_hash"));
}
END_TEST

static void film_five_frames(int turn)
{
    if (turn == 1 || turn == 6 || turn == 7)
        tap(SDL_SCANCODE_F8);
    if (turn == 8)
        tap(SDL_SCANCODE_ESCAPE);
}

static uint32_t avi_number(const char *at)
{
    uint32_t number = 0;
    memcpy(&number, at, sizeof number);
    return SDL_SwapLE32(number);
}

START_TEST(a_video_has_each_frame_and_as_much_sound_and_is_finished_on_quitting)
{
    play((run_options){.program = "pads.s"}, film_five_frames);
    cli_file video = cli_read("aries-0001.avi");
    ck_assert_uint_eq(avi_number(video.text + 4), video.size - 8);
    uint32_t pictures = 0;
    uint32_t sound_bytes = 0;
    const char *at = video.text + 12;
    while (at < video.text + video.size) {
        uint32_t size = avi_number(at + 4);
        pictures += memcmp(at, "00dc", 4) == 0 && memcmp(at + 8, "\xff\xd8", 2) == 0;
        sound_bytes += memcmp(at, "01wb", 4) == 0 ? size : 0;
        at += memcmp(at, "LIST", 4) == 0 ? 12 : 8 + size + size % 2;
    }
    ck_assert_ptr_eq(at, video.text + video.size);
    ck_assert_uint_eq(pictures, 5);
    ck_assert_double_eq_tol(sound_bytes / 4.0, 5 * 48000 / 59.94, 100);
    ASSERT_MENTIONS(messages(), "saved aries-0002.avi");
}
END_TEST

START_TEST(a_message_wraps_after_a_word_and_cuts_only_one_that_is_too_long)
{
    ck_assert_int_eq(overlay_row_length("saved the state", 12), 9);
    ck_assert_int_eq(overlay_row_length("saved the state", 9), 9);
    ck_assert_int_eq(overlay_row_length("saved the state", 15), 15);
    ck_assert_int_eq(overlay_row_length("  a/long/path here", 8), 8);
    ck_assert_int_eq(overlay_row_length("one\ntwo", 20), 3);
}
END_TEST

START_TEST(the_screenshot_key_never_overwrites)
{
    cli_write_text("aries-0001.png", "mine");
    play((run_options){.program = "pads.s"}, take_two_screenshots);
    ck_assert_int_eq(runner.stop, RUN_QUIT);
    ck_assert_str_eq(messages().text, "aries: saved aries-0002.png\naries: saved aries-0003.png\n");
    ck_assert_str_eq(cli_read("aries-0001.png").text, "mine");
    cli_read_picture("aries-0002.png");
    cli_read_picture("aries-0003.png");
}
END_TEST

static void escape_three_times(int turn)
{
    if (turn == 0) {
        tap(SDL_SCANCODE_F11), tap(SDL_SCANCODE_F1), tap(SDL_SCANCODE_F2);
    } else {
        ck_assert_int_eq(screen_is_full(&screen), turn < 3);
        tap(SDL_SCANCODE_ESCAPE);
    }
}

START_TEST(escape_leaves_the_help_then_the_full_screen_then_the_run)
{
    play((run_options){.program = "pads.s"}, escape_three_times);
    ck_assert_uint_eq(frames(), 3);
}
END_TEST

/* The picture is red, with a white frame as wide as what a television hides. */
START_TEST(overscan_takes_a_twentieth_from_each_edge)
{
    enum { WIDTH = 720, HEIGHT = 480, LEFT = 36, TOP = 24 };
    static uint8_t rgb[HEIGHT][WIDTH][3];
    memset(rgb, UINT8_MAX, sizeof rgb);
    for (int y = TOP; y < HEIGHT - TOP; y++)
        for (int x = LEFT; x < WIDTH - LEFT; x++)
            rgb[y][x][1] = rgb[y][x][2] = 0;
    screen.has_overscan = _i;
    SDL_Rect place = screen_draw(&screen, &(aries_picture){WIDTH, HEIGHT, rgb[0][0]});
    const SDL_Rect corners[] = {{place.x + 2, place.y + 2, 1, 1}, {place.x + place.w - 3, place.y + place.h - 3, 1, 1}};
    for (int i = 0; i < COUNT(corners); i++) {
        uint32_t pixel = 0;
        ck_assert_int_eq(
            SDL_RenderReadPixels(screen.renderer, &corners[i], SDL_PIXELFORMAT_RGB888, &pixel, sizeof pixel), 0);
        ck_assert_uint_eq(pixel & 0xffffff, _i ? 0xff0000 : 0xffffff);
    }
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

START_TEST(the_meters_give_each_cores_share_of_working_cycles)
{
    window_overlay overlay = {.counted = {.cycles = 1000, .flips = 5, .cores[1] = {.cycles = 1000, .working = 900}}};
    aries_report report = {.cycles = 1000 + ARIES_BUS_HZ, .flips = 35, .mhz = 54};
    report.cores[1] = (aries_core_report){.cycles = 1000 + ARIES_BUS_HZ / 2, .working = 900 + ARIES_BUS_HZ / 4};
    report.cores[2] = (aries_core_report){.cycles = 2 * ARIES_BUS_HZ, .working = ARIES_BUS_HZ}; /* at 108 MHz */
    overlay_measure(&overlay, &report);
    ck_assert(overlay.loads[0] == 0 && overlay.loads[1] == 0.25 && overlay.loads[2] == 0.5);
    ck_assert_double_eq(overlay.flips_a_second, 30);
}
END_TEST

static const char *const audio_drivers[] = {"dummy", "no-such-driver"};

START_TEST(the_command_gives_the_same_result_in_a_window_with_or_without_sound)
{
    const json_t *headless = ARIES_REPORT(NULL, "--frames", "2");
    playing_set_environment();
    setenv("SDL_AUDIODRIVER", audio_drivers[_i], 1);
    cli_result result = ARIES("run", "--frames", "2", "--report", "-");
    ck_assert(result.status == 0 && !cli_mentions(result.err, "without a window"));
    ck_assert_int_eq(cli_mentions(result.err, "without sound"), _i);
    ck_assert_str_eq(cli_string(cli_parse_json(result.out), "state_hash"), cli_string(headless, "state_hash"));
}
END_TEST

START_TEST(the_audio_device_gets_the_guests_tone)
{
    playing_set_environment();
    playing_write_tone("tone.s", "play 8,300");
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", "device.raw", 1);
    ck_assert_int_eq(ARIES("run", "tone.s").status, 0);
    cli_file heard = cli_read("device.raw");
    const int16_t *samples = (const void *)heard.text;
    int periods = 0; /* of 48 frames, as 1 kHz has at the device's rate */
    for (size_t i = 2, last = 0; i < heard.size / 2; i += 2) {
        if (samples[i - 2] < TONE_LEVEL / 2 && samples[i] >= TONE_LEVEL / 2) {
            periods += i - last == 2 * 48;
            last = i;
        }
    }
    ck_assert_int_gt(periods, 50);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("window");
    TCase *playing = cli_case(suite, "playing");
    tcase_add_checked_fixture(playing, open_window, close_window);
    tcase_add_test(playing, a_tap_lasts_three_frames_and_opposite_keys_centre_the_stick);
    tcase_add_test(playing, while_paused_a_tap_lasts_one_step);
    tcase_add_loop_test(playing, keys_can_be_a_second_pad, 0, COUNT(headings));
    tcase_add_test(playing, the_first_player_can_take_up_the_remote_control);
    tcase_add_test(playing, face_buttons_go_by_place_and_not_by_label);
    tcase_add_test(playing, controllers_come_and_go_and_keep_their_pads);
    tcase_add_test(playing, a_stick_keeps_its_sign_at_the_extremes_and_rests_in_its_dead_zone);
    tcase_add_test(playing, reset_and_a_loaded_state_take_the_recording_back_with_them);
    tcase_add_test(playing, the_state_keys_use_a_file_that_the_command_line_can_load);
    tcase_add_loop_test(playing, a_discs_state_is_named_for_the_game, 0, COUNT(discs));
    tcase_add_test(playing, games_of_one_name_have_a_state_each_and_find_it_from_any_folder_and_under_any_name);
    tcase_add_loop_test(playing, a_state_of_the_first_release_is_found_and_never_replaced, 0, COUNT(old_states));
    tcase_add_loop_test(playing, overscan_takes_a_twentieth_from_each_edge, 0, 2);
    tcase_add_test(playing, game_saves_outlast_a_reset_an_older_state_and_a_new_program);
    tcase_add_test(playing, a_dropped_program_runs_fresh_in_its_folder_and_a_bad_one_changes_nothing);
    tcase_add_test(playing, a_dropped_program_does_not_take_the_first_ones_state);
    tcase_add_test(playing, no_old_frame_stays_in_the_gap_that_a_loaded_state_leaves_in_a_film);
    tcase_add_test(playing, each_slot_has_its_own_state_even_after_the_game_is_renamed);
    tcase_add_test(playing, rewinding_takes_the_recording_back_with_it);
    tcase_add_test(playing, a_video_has_each_frame_and_as_much_sound_and_is_finished_on_quitting);
    tcase_add_test(playing, a_message_wraps_after_a_word_and_cuts_only_one_that_is_too_long);
    tcase_add_test(playing, the_screenshot_key_never_overwrites);
    tcase_add_test(playing, escape_leaves_the_help_then_the_full_screen_then_the_run);

    TCase *parts = cli_case(suite, "parts");
    tcase_add_loop_test(parts, the_picture_is_4_by_3_between_bars, 0, COUNT(windows));
    tcase_add_test(parts, the_meters_give_each_cores_share_of_working_cycles);
    tcase_add_loop_test(parts, the_command_gives_the_same_result_in_a_window_with_or_without_sound, 0,
                        COUNT(audio_drivers));
    tcase_add_test(parts, the_audio_device_gets_the_guests_tone);
    return suite;
}
