/* The libretro core: a machine behind the calls that RetroArch and its like make. The API allows only one. */
#include "emu/app/libretro/joypads.h"
#include "emu/app/libretro/save_ram.h"
#include "emu/app/resampler.h"
#include "isa/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 720,
    NTSC_HEIGHT = 480,
    PAL_HEIGHT = 576,
    MESSAGE_FRAMES = 600,
    LENGTH_BYTES = 4,
    STATE_BYTES = 24 << 20, /* the API wants one size: this is above all that a machine holds, before compression */
    SOUND_FRAMES = 2048,
};

#define REGION_OPTION "aries_region"
#define CHIP_OPTION "aries_chip"
#define PAL "PAL"
#define ARIES_3 "Aries 3"
#define ARIES_3_FAST "Aries 3 at 108 MHz"

static struct {
    retro_environment_t environment;
    retro_video_refresh_t video;
    retro_audio_sample_batch_t audio;
    retro_input_poll_t poll;
    retro_input_state_t input;
    joypad_ports ports;
} frontend;

typedef struct {
    aries_program *program;
    aries_machine *machine;
    bool has_stopped;
    int height; /* that the frontend has been told of */
    save_ram saves;
    sound_resampler resampler;
    size_t sound_frames;
    int16_t sound[SOUND_FRAMES][SOUND_CHANNELS];
    uint32_t pixels[WIDTH * PAL_HEIGHT];
} loaded_game;

static loaded_game *game;

static void log_text(enum retro_log_level level, const char *text, size_t size)
{
    struct retro_log_callback log = {0};
    if (!frontend.environment(RETRO_ENVIRONMENT_GET_LOG_INTERFACE, &log) || !log.log)
        return;
    char line[sizeof(aries_error)] = "";
    size -= size > 0 && text[size - 1] == '\n';
    for (size_t i = 0; i < size && i < sizeof line - 1; i++)
        line[i] = (char)((text[i] >= ' ' && text[i] <= '~') || text[i] == '\n' ? text[i] : '?');
    log.log(level, "[Aries] %s\n", line);
}

/* Returns false, for the callers that fail with it. */
static bool tell(const char *text)
{
    log_text(RETRO_LOG_WARN, text, strlen(text));
    frontend.environment(RETRO_ENVIRONMENT_SET_MESSAGE, &(struct retro_message){text, MESSAGE_FRAMES});
    return false;
}

static void log_guest(void *context, aries_stream stream, const char *bytes, size_t size)
{
    (void)context;
    log_text(stream == ARIES_NOTICE ? RETRO_LOG_WARN : RETRO_LOG_INFO, bytes, size);
}

/* Sound. The frontend gets one rate, since a change would make it restart its drivers. */

static void send_sound(void)
{
    for (size_t sent = 0, taken = 1; sent < game->sound_frames && taken > 0; sent += taken)
        taken = frontend.audio(game->sound[sent], game->sound_frames - sent);
    game->sound_frames = 0;
}

static void gather_sound(void *context, const int16_t *samples, size_t frames)
{
    (void)context;
    for (size_t i = 0; i < frames; i++) {
        if (game->sound_frames == SOUND_FRAMES)
            send_sound();
        memcpy(game->sound[game->sound_frames++], samples + i * SOUND_CHANNELS, sizeof *game->sound);
    }
}

static void hear(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    resampler_put(context, samples, frames, (double)SOUND_USUAL_RATE / rate);
}

/* The frontend's set-up */

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){
        .library_name = "Aries",
        .library_version = ARIES_VERSION,
        .valid_extensions = "cof|coff|elf|run|cd|iso|img|udf|zip|s",
        .need_fullpath = true,
        .block_extract = true,
    };
}

void retro_set_environment(retro_environment_t environment)
{
    static struct retro_variable options[] = {
        {REGION_OPTION, "Television (at restart); NTSC|" PAL},
        {CHIP_OPTION, "Chip (at restart); Aries 2|" ARIES_3 "|" ARIES_3_FAST},
        {0},
    };
    frontend.environment = environment;
    environment(RETRO_ENVIRONMENT_SET_VARIABLES, options);
    environment(RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME, &(bool){true});
}

void retro_set_video_refresh(retro_video_refresh_t video)
{
    frontend.video = video;
}

void retro_set_audio_sample(retro_audio_sample_t audio)
{
    (void)audio;
}

void retro_set_audio_sample_batch(retro_audio_sample_batch_t audio)
{
    frontend.audio = audio;
}

void retro_set_input_poll(retro_input_poll_t poll)
{
    frontend.poll = poll;
}

void retro_set_input_state(retro_input_state_t input)
{
    frontend.input = input;
}

void retro_set_controller_port_device(unsigned port, unsigned device)
{
    joypads_set_device(&frontend.ports, port, device);
}

void retro_init(void)
{
    frontend.ports = (joypad_ports){0};
}

void retro_deinit(void)
{
    retro_unload_game();
}

/* Loading */

static bool option_is(const char *key, const char *value)
{
    struct retro_variable option = {key, NULL};
    return frontend.environment(RETRO_ENVIRONMENT_GET_VARIABLE, &option) && option.value &&
           strcmp(option.value, value) == 0;
}

static bool power_on(void)
{
    aries_error error;
    bool is_fast = option_is(CHIP_OPTION, ARIES_3_FAST);
    aries_set_pal(game->machine, option_is(REGION_OPTION, PAL));
    aries_set_chip(game->machine, is_fast || option_is(CHIP_OPTION, ARIES_3) ? ARIES_CHIP_3 : ARIES_CHIP_2);
    game->has_stopped =
        !aries_set_mhz(game->machine, is_fast ? 108 : 54, &error) || !aries_load(game->machine, game->program, &error);
    save_ram_start(&game->saves, game->machine);
    return !game->has_stopped || tell(error.message);
}

static bool open_game(const char *path)
{
    aries_error error = {"out of memory"};
    game = calloc(1, sizeof *game);
    if (!game || !resampler_open(&game->resampler, RESAMPLER_QUICK, gather_sound, NULL))
        return tell(error.message);
    game->program = aries_program_open(path, &error);
    game->machine = game->program ? aries_create() : NULL;
    if (!game->machine)
        return tell(error.message);
    const char *folder = aries_program_folder(game->program);
    if (folder && !aries_set_root(game->machine, folder, false, &error))
        return tell(error.message);
    aries_set_writer(game->machine, log_guest, NULL);
    aries_set_listener(game->machine, hear, &game->resampler);
    return power_on();
}

bool retro_load_game(const struct retro_game_info *info)
{
    retro_unload_game();
    if (!frontend.environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT,
                              &(enum retro_pixel_format){RETRO_PIXEL_FORMAT_XRGB8888}))
        return tell("the frontend cannot show XRGB8888 pictures");
    joypads_describe(frontend.environment);
    if (!open_game(info && info->path ? info->path : "builtin:orbit")) {
        retro_unload_game();
        return false;
    }
    game->height = aries_get_picture(game->machine)->height;
    return true;
}

bool retro_load_game_special(unsigned type, const struct retro_game_info *info, size_t count)
{
    (void)type, (void)info, (void)count;
    return false;
}

void retro_unload_game(void)
{
    if (!game)
        return;
    if (game->machine)
        aries_destroy(game->machine);
    if (game->program)
        aries_program_free(game->program);
    resampler_close(&game->resampler);
    free(game);
    game = NULL;
    memset(frontend.ports.has_played, 0, sizeof frontend.ports.has_played);
}

void retro_reset(void)
{
    if (game)
        power_on();
}

/* Running */

unsigned retro_get_region(void)
{
    return game && game->height == PAL_HEIGHT ? RETRO_REGION_PAL : RETRO_REGION_NTSC;
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    bool is_pal = retro_get_region() == RETRO_REGION_PAL;
    *info = (struct retro_system_av_info){
        .geometry = {WIDTH, is_pal ? PAL_HEIGHT : NTSC_HEIGHT, WIDTH, PAL_HEIGHT, 4.0F / 3},
        .timing = {is_pal ? 50 : 60000.0 / 1001, SOUND_USUAL_RATE},
    };
}

static void send_picture(void)
{
    const aries_picture *picture = aries_get_picture(game->machine);
    if (picture->height != game->height) {
        struct retro_system_av_info info;
        game->height = picture->height;
        retro_get_system_av_info(&info);
        frontend.environment(RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO, &info);
    }
    const uint8_t *rgb = picture->rgb;
    for (int i = 0; i < WIDTH * game->height; i++, rgb += 3)
        game->pixels[i] = (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
    frontend.video(game->pixels, WIDTH, (unsigned)game->height, WIDTH * sizeof *game->pixels);
}

/* The last picture stays, and a reset or a saved state starts it again. */
static void run_frame(void)
{
    aries_stop stop = aries_run_frame(game->machine, ARIES_NO_LIMIT);
    char text[64] = "every core has halted";
    if (stop == ARIES_STOP_EXIT)
        snprintf(text, sizeof text, "the program exited with code %d", aries_exit_code(game->machine));
    game->has_stopped = stop != ARIES_STOP_FRAME;
    if (game->has_stopped)
        tell(stop == ARIES_STOP_FAULT ? aries_fault_message(game->machine) : text);
}

/* A frontend may pace itself by the sound. */
static void pass_silent_frame(void)
{
    struct retro_system_av_info info;
    retro_get_system_av_info(&info);
    game->sound_frames = (size_t)(info.timing.sample_rate / info.timing.fps);
    memset(game->sound, 0, sizeof game->sound);
}

static void give_saves(void)
{
    aries_error error;
    if (!save_ram_give(&game->saves, game->machine, &error))
        tell(error.message);
}

void retro_run(void)
{
    if (!game)
        return;
    give_saves();
    frontend.poll();
    joypads_read(&frontend.ports, frontend.input, game->machine);
    if (game->has_stopped)
        pass_silent_frame();
    else
        run_frame();
    save_ram_take(&game->saves, game->machine);
    send_picture();
    send_sound();
}

/* Saved states: a length, a state as the command line has them, and zeros. */

size_t retro_serialize_size(void)
{
    return STATE_BYTES;
}

bool retro_serialize(void *data, size_t size)
{
    uint8_t *state = NULL;
    size_t length = 0;
    aries_error error;
    if (!game)
        return false;
    give_saves();
    if (!aries_save_state(game->machine, &state, &length, &error))
        return tell(error.message);
    bool fits = LENGTH_BYTES + length <= size;
    if (fits) {
        uint8_t *bytes = data;
        isa_put_bytes(bytes, LENGTH_BYTES, (uint32_t)length);
        memcpy(bytes + LENGTH_BYTES, state, length);
        memset(bytes + LENGTH_BYTES + length, 0, size - LENGTH_BYTES - length);
    }
    free(state);
    return fits;
}

bool retro_unserialize(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    aries_error error = {"not a saved state"};
    if (!game)
        return false;
    give_saves();
    if (size < LENGTH_BYTES || isa_get32(bytes) > size - LENGTH_BYTES ||
        !aries_load_state(game->machine, bytes + LENGTH_BYTES, isa_get32(bytes), &error))
        return tell(error.message);
    game->has_stopped = false;
    save_ram_take(&game->saves, game->machine);
    return true;
}

void *retro_get_memory_data(unsigned id)
{
    return game && id == RETRO_MEMORY_SAVE_RAM ? game->saves.bytes : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return game && id == RETRO_MEMORY_SAVE_RAM ? sizeof game->saves.bytes : 0;
}

/* The API requires these. There are no cheat codes for the NUON. */

void retro_cheat_reset(void)
{
}

void retro_cheat_set(unsigned index, bool enabled, const char *code)
{
    (void)index, (void)enabled, (void)code;
}
