/* The libretro core: a machine behind the calls that RetroArch and its like make. The API allows only one. */
#include "emu/app/libretro/joypads.h"
#include "emu/app/libretro/save_ram.h"
#include "emu/app/libretro/states.h"
#include "emu/io/overscan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 720,
    NTSC_HEIGHT = 480,
    PAL_HEIGHT = 576,
    MESSAGE_FRAMES = 600,
    FAST_STATES = 1 << 2, /* a bit of RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE */
};

#define REGION_OPTION "aries_region"
#define CHIP_OPTION "aries_chip"
#define OVERSCAN_OPTION "aries_overscan"
#define CROPPED "Cropped"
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
    bool lets_states_grow;
} frontend;

typedef struct {
    aries_program *program;
    aries_machine *machine;
    bool has_stopped, has_overscan, has_large_states;
    int height; /* that the frontend has been told of */
    save_ram saves;
    core_sound sound;
    core_states states;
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
        .valid_extensions = "cof|coff|elf|run|cd|iso|img|udf|cue|bin|zip|7z|s",
        .need_fullpath = true,
        .block_extract = true,
    };
}

void retro_set_environment(retro_environment_t environment)
{
    static struct retro_variable options[] = {
        {REGION_OPTION, "Television (at restart); NTSC|" PAL},
        {CHIP_OPTION, "Chip (at restart); Aries 2|" ARIES_3 "|" ARIES_3_FAST},
        {OVERSCAN_OPTION, "Overscan (at restart); Shown|" CROPPED},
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
    game->has_overscan = option_is(OVERSCAN_OPTION, CROPPED);
    game->states.taken = 0;
    save_ram_start(&game->saves, game->machine);
    return !game->has_stopped || tell(error.message);
}

static bool open_game(const char *path)
{
    aries_error error = {"out of memory"};
    game = calloc(1, sizeof *game);
    if (!game || !core_sound_open(&game->sound, &frontend.audio))
        return tell(error.message);
    game->program = aries_program_open(path, &error);
    game->machine = game->program ? aries_create() : NULL;
    game->states = (core_states){.machine = game->machine, .sound = &game->sound, .packer = steady_create()};
    if (!game->machine || !game->states.packer)
        return tell(error.message);
    const char *folder = aries_program_folder(game->program);
    if (folder && !aries_set_root(game->machine, folder, false, &error))
        return tell(error.message);
    aries_set_writer(game->machine, log_guest, NULL);
    aries_set_listener(game->machine, core_sound_hear, &game->sound);
    return power_on();
}

bool retro_load_game(const struct retro_game_info *info)
{
    retro_unload_game();
    if (!frontend.environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT,
                              &(enum retro_pixel_format){RETRO_PIXEL_FORMAT_XRGB8888}))
        return tell("the frontend cannot show XRGB8888 pictures");
    joypads_describe(frontend.environment);
    frontend.lets_states_grow = frontend.environment(RETRO_ENVIRONMENT_SET_SERIALIZATION_QUIRKS,
                                                     &(uint64_t){RETRO_SERIALIZATION_QUIRK_CORE_VARIABLE_SIZE});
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
    steady_destroy(game->states.packer);
    core_sound_close(&game->sound);
    free(game);
    game = NULL;
}

/* The pads stay plugged in. */
void retro_reset(void)
{
    if (!game)
        return;
    bool is_plugged[1 + ARIES_PADS];
    for (int pad = 1; pad <= ARIES_PADS; pad++)
        is_plugged[pad] = aries_is_pad_plugged(game->machine, pad);
    power_on();
    for (int pad = 1; pad <= ARIES_PADS; pad++)
        if (is_plugged[pad])
            aries_set_pad(game->machine, pad, 0, 0, 0);
}

/* Running */

unsigned retro_get_region(void)
{
    return game && game->height == PAL_HEIGHT ? RETRO_REGION_PAL : RETRO_REGION_NTSC;
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    bool is_pal = retro_get_region() == RETRO_REGION_PAL;
    picture_part part = overscan_part(WIDTH, is_pal ? PAL_HEIGHT : NTSC_HEIGHT, game && game->has_overscan);
    *info = (struct retro_system_av_info){
        .geometry = {(unsigned)part.width, (unsigned)part.height, WIDTH, PAL_HEIGHT, 4.0F / 3},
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
    picture_part part = overscan_part(WIDTH, game->height, game->has_overscan);
    frontend.video(&game->pixels[part.top * WIDTH + part.left], (unsigned)part.width, (unsigned)part.height,
                   WIDTH * sizeof *game->pixels);
}

/* The last picture stays, and a reset or a saved state starts it again. */
static void note_stop(aries_stop stop, bool is_told)
{
    char text[64] = "every core has halted";
    if (stop == ARIES_STOP_EXIT)
        snprintf(text, sizeof text, "the program exited with code %d", aries_exit_code(game->machine));
    game->has_stopped = stop != ARIES_STOP_FRAME && stop != ARIES_STOP_CYCLES;
    if (game->has_stopped && is_told)
        tell(stop == ARIES_STOP_FAULT ? aries_fault_message(game->machine) : text);
}

/* A frontend may pace itself by the sound. */
static void pass_silent_frame(void)
{
    struct retro_system_av_info info;
    retro_get_system_av_info(&info);
    core_sound_add_silence(&game->sound, (size_t)(info.timing.sample_rate / info.timing.fps));
}

static void give_saves(void)
{
    aries_error error;
    if (!save_ram_is_new(&game->saves))
        return;
    game->states.taken = 0;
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
        note_stop(aries_run_frame(game->machine, ARIES_NO_LIMIT), true);
    game->states.taken = 0;
    save_ram_take(&game->saves, game->machine);
    send_picture();
    core_sound_end_frame(&game->sound);
}

/* Saved states */

/* Run-ahead and netplay undo frames that were only a guess, and so anything that the game saved in them. */
static bool undoes_a_guess(void)
{
    int context = RETRO_SAVESTATE_CONTEXT_NORMAL;
    int wishes = 0;
    if (frontend.environment(RETRO_ENVIRONMENT_GET_SAVESTATE_CONTEXT, &context))
        return context != RETRO_SAVESTATE_CONTEXT_NORMAL && context != RETRO_SAVESTATE_CONTEXT_UNKNOWN;
    return frontend.environment(RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE, &wishes) && wishes & FAST_STATES;
}

size_t retro_serialize_size(void)
{
    if (!game || !frontend.lets_states_grow || game->has_large_states || undoes_a_guess())
        return STATES_MOST_BYTES;
    give_saves();
    if (core_states_least_size(&game->states) <= STATES_USUAL_BYTES)
        return STATES_USUAL_BYTES;
    game->has_large_states = true;
    tell("this game's states have grown to 19 MB; to rewind, raise the rewind buffer, and turn rewind off and on");
    return STATES_MOST_BYTES;
}

bool retro_serialize(void *data, size_t size)
{
    aries_error error;
    if (!game)
        return false;
    give_saves();
    return core_states_save(&game->states, data, size, &error) || tell(error.message);
}

bool retro_unserialize(const void *data, size_t size)
{
    aries_error error;
    if (!game)
        return false;
    give_saves();
    if (!core_states_load(&game->states, data, size, &error))
        return tell(error.message);
    bool is_users = !undoes_a_guess();
    if (is_users)
        save_ram_carry(&game->saves, game->machine);
    save_ram_take(&game->saves, game->machine);
    note_stop(aries_run_frame(game->machine, 0), is_users);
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
