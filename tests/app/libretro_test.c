/* The libretro core, loaded and driven as a frontend does it. What it gives is held to the command line's results. */
#include "tests/app/playing.h"

#include <dlfcn.h>
#include <libretro-common/libretro.h>
#include <string.h>

enum { WIDTH = CLI_PICTURE_WIDTH, HEIGHT = CLI_PICTURE_HEIGHT, PAL_HEIGHT = 576, RATE = 48000, PORTS = 2 };

static void *core;

#define CORE(name) ((__typeof__(name) *)find(#name))

static struct {
    const char *region;
    bool is_xrgb;
    char message[1024];
    unsigned height;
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
        option->value = strcmp(option->key, "aries_region") == 0 ? frontend.region : NULL;
        return option->value;
    default: return false;
    }
}

static void take_picture(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    ck_assert(frontend.is_xrgb && width == WIDTH && height <= PAL_HEIGHT);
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
    if (port >= PORTS)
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

    cli_write_text("same.input", "1 a left x=-127 y=127\n3 pad=2 start x=127 y=-127\n5 pad=2 unplug\n");
    const json_t *scripted = ARIES_REPORT(NULL, "pads.s", "--input", "same.input", "--frames", "7");
    ck_assert_str_eq(cli_string(report_of("pads.s"), "state_hash"), cli_string(scripted, "state_hash"));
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
    tcase_add_test(tests, a_file_that_is_no_program_is_refused_with_the_cause);
    return suite;
}
