/* The libretro core, loaded and driven as a frontend does it. What it gives is held to the command line's results. */
#include "tests/fast/random.h"
#include "tests/support/playing.h"

#include <dlfcn.h>
#include <libretro-common/libretro.h>
#include <string.h>

enum { WIDTH = CLI_PICTURE_WIDTH, HEIGHT = CLI_PICTURE_HEIGHT, PAL_HEIGHT = 576, RATE = 48000, PORTS = 2 };

static void *core;

#define CORE(name) ((__typeof__(name) *)find(#name))

static struct {
    const char *region, *overscan;
    bool lets_states_grow, is_running_ahead;
    bool is_xrgb;
    char message[1024];
    unsigned width, height;
    uint8_t rgb[WIDTH * PAL_HEIGHT * 3];
    size_t sound_frames;
    int16_t sound[RATE][2];
    unsigned buttons[PORTS];
    int16_t stick[PORTS][2];
} frontend;

static void *find(const char *name)
{
    void *function = dlsym(core, name);
    ck_assert_msg(function, "the core lacks %s", name);
    return function;
}

static bool answer(unsigned command, void *data)
{
    struct retro_variable *option = data;
    switch (command) {
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        frontend.is_xrgb = *(enum retro_pixel_format *)data == RETRO_PIXEL_FORMAT_XRGB8888;
        return true;
    case RETRO_ENVIRONMENT_SET_MESSAGE:
        snprintf(frontend.message, sizeof frontend.message, "%s", ((struct retro_message *)data)->msg);
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE:
        option->value = strcmp(option->key, "aries_region") == 0     ? frontend.region
                        : strcmp(option->key, "aries_overscan") == 0 ? frontend.overscan
                                                                     : NULL;
        return option->value;
    case RETRO_ENVIRONMENT_SET_SERIALIZATION_QUIRKS: return frontend.lets_states_grow;
    case RETRO_ENVIRONMENT_GET_SAVESTATE_CONTEXT:
        *(int *)data =
            frontend.is_running_ahead ? RETRO_SAVESTATE_CONTEXT_RUNAHEAD_SAME_INSTANCE : RETRO_SAVESTATE_CONTEXT_NORMAL;
        return true;
    default: return false;
    }
}

static void take_picture(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    ck_assert(frontend.is_xrgb && (width == WIDTH || frontend.overscan) && height <= PAL_HEIGHT);
    frontend.width = width;
    frontend.height = height;
    uint8_t *rgb = frontend.rgb;
    for (size_t y = 0; y < height; y++) {
        const uint32_t *row = (const void *)((const char *)pixels + y * pitch);
        for (size_t i = 0; i < 3 * (size_t)width; i++)
            *rgb++ = (uint8_t)(row[i / 3] >> (16 - 8 * (i % 3)));
    }
}

/* A frontend may take only part of what it is offered. */
static size_t take_sound(const int16_t *samples, size_t frames)
{
    frames = frames > 300 ? 300 : frames;
    ck_assert_uint_le(frontend.sound_frames + frames, RATE);
    memcpy(frontend.sound[frontend.sound_frames], samples, frames * sizeof *frontend.sound);
    frontend.sound_frames += frames;
    return frames;
}

static void poll_input(void)
{
}

static int16_t give_input(unsigned port, unsigned device, unsigned index, unsigned id)
{
    if (port >= PORTS || device == RETRO_DEVICE_KEYBOARD)
        return 0;
    if (device == RETRO_DEVICE_JOYPAD)
        return (int16_t)(frontend.buttons[port] >> id & 1);
    return (int16_t)(index == RETRO_DEVICE_INDEX_ANALOG_LEFT ? frontend.stick[port][id] : 0);
}

static void open_core(void)
{
    memset(&frontend, 0, sizeof frontend);
    core = dlopen(ARIES_CORE[0] == '/' ? ARIES_CORE : cli_in_project(ARIES_CORE), RTLD_NOW);
    ck_assert_msg(core, "%s", dlerror());
    ck_assert_uint_eq(CORE(retro_api_version)(), RETRO_API_VERSION);
    CORE(retro_set_environment)(answer);
    CORE(retro_init)();
    CORE(retro_set_video_refresh)(take_picture);
    CORE(retro_set_audio_sample_batch)(take_sound);
    CORE(retro_set_input_poll)(poll_input);
    CORE(retro_set_input_state)(give_input);
}

static void close_core(void)
{
    CORE(retro_deinit)();
}

static void load(const char *path)
{
    ck_assert_msg(CORE(retro_load_game)(path ? &(struct retro_game_info){.path = path} : NULL), "%s", frontend.message);
}

static void run(int frames)
{
    for (int frame = 0; frame < frames; frame++)
        CORE(retro_run)();
}

/* The caller frees it. */
static uint8_t *serialize(void)
{
    size_t size = CORE(retro_serialize_size)();
    uint8_t *state = malloc(size);
    ck_assert(state && CORE(retro_serialize)(state, size));
    return state;
}

static void unserialize(const uint8_t *state)
{
    ck_assert_msg(CORE(retro_unserialize)(state, CORE(retro_serialize_size)()), "%s", frontend.message);
}

/* The state that the core saves, less its first four bytes, is the command line's. */
static const json_t *report_of(const char *program)
{
    uint8_t *state = serialize();
    cli_write("core.state", state + 4,
              (size_t)state[0] << 24 | (size_t)state[1] << 16 | (size_t)state[2] << 8 | state[3]);
    free(state);
    return ARIES_REPORT(NULL, program, "--load-state", "core.state", "--frames", "0");
}

static bool shows(const char *screenshot)
{
    return frontend.height == HEIGHT &&
           memcmp(frontend.rgb, cli_read_picture(screenshot), (size_t)WIDTH * HEIGHT * 3) == 0;
}

START_TEST(with_no_content_it_shows_the_game_and_a_state_takes_it_back)
{
    ARIES_REPORT(NULL, "--frames", "12", "--screenshot", "12.png");
    load(NULL);
    run(10);
    ck_assert(!shows("12.png"));
    uint8_t *state = serialize();
    run(2);
    ck_assert(shows("12.png"));

    CORE(retro_reset)();
    run(2);
    ck_assert(!shows("12.png"));
    size_t size = CORE(retro_serialize_size)();
    ck_assert(CORE(retro_unserialize)(state, size));
    state[100] ^= 1;
    ck_assert(!CORE(retro_unserialize)(state, size) && !CORE(retro_unserialize)(state, 50));
    free(state);
    run(2);
    ck_assert(shows("12.png"));
}
END_TEST

static const struct {
    const char *region;
    unsigned height;
    double fps;
} regions[] = {{"NTSC", HEIGHT, 59.94}, {"PAL", PAL_HEIGHT, 50}};

START_TEST(a_tone_has_its_pitch_and_sound_keeps_time_after_the_exit)
{
    enum { FRAMES = 20, PERIOD = RATE / (32000 / TONE_LEFT_PERIOD) };
    frontend.region = regions[_i].region;
    playing_write_tone("tone.s", "play 8,200");
    load("tone.s");
    struct retro_system_av_info info;
    CORE(retro_get_system_av_info)(&info);
    run(FRAMES);
    ck_assert(info.geometry.base_height == regions[_i].height && frontend.height == regions[_i].height);
    ck_assert_double_eq_tol(info.timing.fps, regions[_i].fps, 0.001);
    ck_assert_double_eq(info.timing.sample_rate, RATE);
    ck_assert_double_eq_tol((double)frontend.sound_frames, FRAMES * RATE / info.timing.fps, RATE / info.timing.fps);
    int periods = 0;
    for (size_t i = 1, last = 0; i < frontend.sound_frames; i++) {
        if (frontend.sound[i - 1][0] < TONE_LEVEL / 2 && frontend.sound[i][0] >= TONE_LEVEL / 2) {
            periods += i - last == PERIOD;
            last = i;
        }
    }
    ck_assert_double_eq_tol(periods, 200, 6);
    ck_assert_str_eq(frontend.message, "the program exited with code 0");
}
END_TEST

static void assert_is_as_scripted(const char *script, const char *frames)
{
    cli_write_text("same.input", script);
    const json_t *scripted = ARIES_REPORT(NULL, "pads.s", "--input", "same.input", "--frames", frames);
    ck_assert_str_eq(cli_string(report_of("pads.s"), "state_hash"), cli_string(scripted, "state_hash"));
}

START_TEST(pads_do_what_an_input_script_does)
{
    playing_write_pad_watcher("pads.s");
    load("pads.s");
    run(1);
    frontend.buttons[0] = 1 << RETRO_DEVICE_ID_JOYPAD_B | 1 << RETRO_DEVICE_ID_JOYPAD_LEFT;
    frontend.stick[0][0] = frontend.stick[0][1] = INT16_MIN;
    run(2);
    frontend.buttons[1] = 1 << RETRO_DEVICE_ID_JOYPAD_START;
    frontend.stick[1][0] = frontend.stick[1][1] = INT16_MAX;
    run(2);
    CORE(retro_set_controller_port_device)(1, RETRO_DEVICE_NONE);
    run(2);

    assert_is_as_scripted("1 a left x=-127 y=127\n3 pad=5 start x=127 y=-127\n5 pad=5 unplug\n", "7");
}
END_TEST

START_TEST(a_port_can_be_the_remote_control)
{
    playing_write_pad_watcher("pads.s");
    load("pads.s");
    CORE(retro_set_controller_port_device)(1, RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_JOYPAD, 0));
    frontend.buttons[1] =
        1 << RETRO_DEVICE_ID_JOYPAD_B | 1 << RETRO_DEVICE_ID_JOYPAD_UP | 1 << RETRO_DEVICE_ID_JOYPAD_R;
    run(2);
    assert_is_as_scripted("0 remote up ir-enter ir-next\n", "2");
}
END_TEST

START_TEST(a_state_knows_whether_the_second_pad_was_plugged_in)
{
    playing_write_pad_watcher("pads.s");
    load("pads.s");
    run(1);
    uint8_t *early = serialize();
    frontend.buttons[1] = 1 << RETRO_DEVICE_ID_JOYPAD_START;
    run(1);
    frontend.buttons[1] = 0;
    uint8_t *late = serialize();
    unserialize(early);
    run(2);
    assert_is_as_scripted("", "3");
    load("pads.s");
    unserialize(late);
    run(2);
    assert_is_as_scripted("1 player=2 start\n2 player=2\n", "4");
    free(early);
    free(late);
}
END_TEST

START_TEST(overscan_is_cropped_on_request)
{
    enum { LEFT = 36, TOP = 24, SHOWN_WIDTH = 648, SHOWN_HEIGHT = 432 };
    ARIES_REPORT(NULL, "--frames", "8", "--screenshot", "8.png");
    frontend.overscan = "Cropped";
    load(NULL);
    run(8);
    ck_assert(frontend.width == SHOWN_WIDTH && frontend.height == SHOWN_HEIGHT);
    const uint8_t *whole = cli_read_picture("8.png");
    for (size_t y = 0; y < SHOWN_HEIGHT; y++)
        ck_assert(memcmp(frontend.rgb + 3 * y * SHOWN_WIDTH, whole + 3 * ((y + TOP) * WIDTH + LEFT), 3 * SHOWN_WIDTH) ==
                  0);
}
END_TEST

/* Bits of the BIOS's field of rates: 44.1, 48, 96 and 32 kHz. */
static const int rate_bits[] = {0, 4, 5, 8};

/* As run-ahead does, with a guess at the next frame that is then undone. */
START_TEST(going_back_a_frame_at_every_frame_changes_no_sample_and_no_byte_of_the_state)
{
    enum { FRAMES = 6 };
    static int16_t straight[RATE][2];
    playing_write_tone("tone.s", guest_text("play %d,50\n rest 20", rate_bits[_i]));
    load("tone.s");
    run(FRAMES);
    size_t heard = frontend.sound_frames;
    memcpy(straight, frontend.sound, sizeof straight);
    uint8_t *expected = serialize();

    load("tone.s");
    frontend.sound_frames = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        run(1);
        size_t kept = frontend.sound_frames;
        uint8_t *state = serialize();
        run(1);
        unserialize(state);
        frontend.sound_frames = kept;
        free(state);
    }
    uint8_t *state = serialize();
    ck_assert_uint_eq(frontend.sound_frames, heard);
    ck_assert(memcmp(frontend.sound, straight, heard * sizeof *straight) == 0);
    ck_assert(memcmp(state, expected, CORE(retro_serialize_size)()) == 0);
    free(state);
    free(expected);
}
END_TEST

/* A join between two frames that was out of step would show as a step in the curve. */
START_TEST(a_tone_is_smooth_from_frame_to_frame)
{
    static const double rates[] = {44100, 48000, 96000, 32000};
    playing_write_tone("tone.s", guest_text("play %d,1000", rate_bits[_i]));
    load("tone.s");
    run(10);
    double twice_cosine = 2 * cos(2 * M_PI * rates[_i] / TONE_RIGHT_PERIOD / RATE);
    double worst = 0;
    for (size_t i = 1000; i + 1 < frontend.sound_frames; i++)
        worst = fmax(worst,
                     fabs(frontend.sound[i + 1][1] + frontend.sound[i - 1][1] - twice_cosine * frontend.sound[i][1]));
    ck_assert_uint_gt(frontend.sound_frames, 7800);
    ck_assert_int_gt(abs(frontend.sound[7000][1]) + abs(frontend.sound[7008][1]), TONE_LEVEL / 4);
    ck_assert_double_lt(worst, 8);
}
END_TEST

/* RetroArch keeps the words that differ between neighbouring states, in what two states leave of its buffer. */
START_TEST(retroarchs_rewind_buffer_holds_over_half_a_second_of_the_game)
{
    enum { BUFFER_BYTES = 20 << 20, FRAMES = 4, LEAST_HISTORY = 30 };
    frontend.lets_states_grow = true;
    load(NULL);
    run(10);
    size_t size = CORE(retro_serialize_size)();
    size_t changed = 0;
    uint8_t *before = serialize();
    for (int frame = 0; frame < FRAMES; frame++) {
        run(1);
        uint8_t *after = serialize();
        for (size_t i = 0; i < size; i += 2)
            changed += before[i] != after[i] || before[i + 1] != after[i + 1] ? 2 : 0;
        free(before);
        before = after;
    }
    free(before);
    ck_assert_uint_lt(2 * size + changed / FRAMES * LEAST_HISTORY, BUFFER_BYTES);
}
END_TEST

START_TEST(memory_full_of_noise_still_fits_in_20_mb)
{
    enum { NOISE_BYTES = 7 << 20 };
    uint8_t *noise = malloc(2 * NOISE_BYTES);
    ck_assert_ptr_nonnull(noise);
    random_source randomness = {1};
    for (size_t i = 0; i < 2 * NOISE_BYTES; i++)
        noise[i] = (uint8_t)random_between(&randomness, 0, UINT8_MAX);
    cli_write("one", noise, NOISE_BYTES);
    cli_write("two", noise + NOISE_BYTES, NOISE_BYTES);
    free(noise);
    FILE *source = playing_begin("noise.s", "again: bra again,nop");
    fputs(".segment one\n.origin $40000000\n.binclude \"one\"\n.segment two\n.origin $80020000\n.binclude \"two\"\n",
          source);
    ck_assert_int_eq(fclose(source), 0);

    frontend.lets_states_grow = _i;
    load("noise.s");
    ck_assert_uint_lt(CORE(retro_serialize_size)(), 20000000);
    uint8_t *state = serialize();
    unserialize(state);
    free(state);
    ck_assert_int_eq(strstr(frontend.message, "states have grown") != NULL, _i);
}
END_TEST

/* A length, the file, and zeros up to 24 MB. */
START_TEST(a_state_of_the_first_release_loads)
{
    enum { SIZE = 24 << 20 };
    cli_file old = cli_read(cli_in_project("tests/data/kept/orbit-1.state"));
    uint8_t *state = calloc(1, SIZE);
    ck_assert_ptr_nonnull(state);
    for (int i = 0; i < 4; i++)
        state[i] = (uint8_t)(old.size >> (24 - 8 * i));
    memcpy(state + 4, old.text, old.size);
    load(NULL);
    ck_assert(CORE(retro_unserialize)(state, SIZE));
    free(state);
    ck_assert_str_eq(cli_string(report_of("builtin:orbit"), "frame_hash"), "91e74be21e777e0e");
}
END_TEST

static void assert_exits_with(int code)
{
    run(2);
    ck_assert_str_eq(frontend.message, guest_text("the program exited with code %d", code));
}

START_TEST(game_saves_go_through_save_ram_and_a_damaged_one_is_left_alone)
{
    playing_write_saver("saver.s", 0);
    load("saver.s");
    assert_exits_with(1);
    CORE(retro_reset)();
    assert_exits_with(2);
    size_t size = CORE(retro_get_memory_size)(RETRO_MEMORY_SAVE_RAM);
    cli_write("saver.srm", CORE(retro_get_memory_data)(RETRO_MEMORY_SAVE_RAM), size);
    cli_file kept = cli_read("saver.srm");

    load("saver.s");
    memcpy(CORE(retro_get_memory_data)(RETRO_MEMORY_SAVE_RAM), kept.text, size);
    assert_exits_with(3);

    load("saver.s");
    kept.text[100] ^= 1;
    memcpy(CORE(retro_get_memory_data)(RETRO_MEMORY_SAVE_RAM), kept.text, size);
    assert_exits_with(1);
    ck_assert(memcmp(CORE(retro_get_memory_data)(RETRO_MEMORY_SAVE_RAM), kept.text, size) == 0);
}
END_TEST

START_TEST(an_older_state_leaves_the_saves_but_an_undone_guess_does_not)
{
    playing_write_saver("saver.s", 0);
    load("saver.s");
    uint8_t *start = serialize();
    assert_exits_with(1);
    frontend.is_running_ahead = _i;
    unserialize(start);
    assert_exits_with(_i ? 1 : 2);
    CORE(retro_reset)();
    assert_exits_with(_i ? 2 : 3);
    free(start);
}
END_TEST

START_TEST(a_state_from_after_a_fault_is_that_fault)
{
    ck_assert_int_eq(fclose(playing_begin("fault.s", "mv_s #$70000000,r1\n mv_s #4,r2\n call _FileWrite,1")), 0);
    load("fault.s");
    run(1);
    const char *fault = guest_text("%s", frontend.message);
    ck_assert_ptr_nonnull(strstr(fault, "faulted in _FileWrite"));
    uint8_t *state = serialize();
    CORE(retro_reset)();
    frontend.message[0] = '\0';
    unserialize(state);
    ck_assert_str_eq(frontend.message, fault);
    free(state);
}
END_TEST

START_TEST(a_file_that_is_no_program_is_refused_with_the_cause)
{
    cli_write("junk.cof", "\1\0\0", 3);
    ck_assert(!CORE(retro_load_game)(&(struct retro_game_info){.path = "junk.cof"}));
    ck_assert_ptr_nonnull(strstr(frontend.message, "junk.cof: "));
    ck_assert_uint_eq(CORE(retro_get_memory_size)(RETRO_MEMORY_SAVE_RAM), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("libretro");
    TCase *tests = cli_case(suite, "core");
    tcase_add_checked_fixture(tests, open_core, close_core);
    tcase_add_test(tests, with_no_content_it_shows_the_game_and_a_state_takes_it_back);
    tcase_add_loop_test(tests, a_tone_has_its_pitch_and_sound_keeps_time_after_the_exit, 0, COUNT(regions));
    tcase_add_test(tests, pads_do_what_an_input_script_does);
    tcase_add_test(tests, game_saves_go_through_save_ram_and_a_damaged_one_is_left_alone);
    tcase_add_test(tests, a_port_can_be_the_remote_control);
    tcase_add_test(tests, a_state_knows_whether_the_second_pad_was_plugged_in);
    tcase_add_test(tests, overscan_is_cropped_on_request);
    tcase_add_loop_test(tests, going_back_a_frame_at_every_frame_changes_no_sample_and_no_byte_of_the_state, 0,
                        COUNT(rate_bits));
    tcase_add_loop_test(tests, a_tone_is_smooth_from_frame_to_frame, 0, COUNT(rate_bits));
    tcase_add_test(tests, retroarchs_rewind_buffer_holds_over_half_a_second_of_the_game);
    tcase_add_loop_test(tests, memory_full_of_noise_still_fits_in_20_mb, 0, 2);
    tcase_add_test(tests, a_state_of_the_first_release_loads);
    tcase_add_loop_test(tests, an_older_state_leaves_the_saves_but_an_undone_guess_does_not, 0, 2);
    tcase_add_test(tests, a_state_from_after_a_fault_is_that_fault);
    tcase_add_test(tests, a_file_that_is_no_program_is_refused_with_the_cause);
    return suite;
}
