/* The system settings (BIOS manual, pp. 5-7). A game changes the current ones, and storing makes those the system's. */
#include "emu/bios/services.h"

enum {
    FLAGS = 1,
    AUDIO_CHANNELS = 4,
    PLAYER_LANGUAGE = 6,
    MENU_LANGUAGE = 10,
    PARENTAL_COUNTRY = 12,
    PARENTAL_LEVEL = 13,
    AUDIO_LANGUAGE = 17,
    SUBPICTURE_LANGUAGE = 19,
    PASSWORD = 21,
    REGION = 24,
    GAME_REGION = 25,
    TV_SYSTEM = 28,
    VIDEO_MATERIAL = 30,
    VIDEO_SYSTEMS = 31,
    TV_OUTPUT = 33,
};

enum { OF_SYSTEM = 1, CURRENT = 2 };
enum { GUEST_EINVAL = 22, GUEST_ENAMETOOLONG = 91 };

/* The manual gives the country's length, and says that most have 1 byte. The other lengths are assumed. */
static const struct {
    uint8_t extra_bytes;
    uint8_t ntsc[SETTING_BYTES], pal[SETTING_BYTES];
} defaults[SETTINGS] = {
    [FLAGS] = {3, {0}, {0}},
    [AUDIO_CHANNELS] = {0, {3}, {3}},
    [PLAYER_LANGUAGE] = {0, {1}, {1}},
    [MENU_LANGUAGE] = {1, "en", "en"},
    [PARENTAL_COUNTRY] = {1, "US", "GB"},
    [PARENTAL_LEVEL] = {0, {0xf}, {0xf}},
    [AUDIO_LANGUAGE] = {1, "en", "en"},
    [SUBPICTURE_LANGUAGE] = {1, "en", "en"},
    [PASSWORD] = {3, {0}, {0}},
    [REGION] = {0, {1}, {2}},
    [GAME_REGION] = {0, {1}, {2}},
    [TV_SYSTEM] = {0, {0}, {1}},
    [VIDEO_MATERIAL] = {0, {1}, {2}},
    [VIDEO_SYSTEMS] = {0, {1}, {2}},
    [TV_OUTPUT] = {0, {1}, {1}},
};

static uint32_t length_of(uint32_t setting)
{
    return 1U + defaults[setting].extra_bytes;
}

static const uint8_t *value_of(const bios_call *call, const bios_settings *settings, uint32_t setting)
{
    if (settings->is_set[setting])
        return settings->values + setting * SETTING_BYTES;
    return call->context->chip->pal ? defaults[setting].pal : defaults[setting].ntsc;
}

static void set_value(const bios_call *call, uint32_t setting, const uint8_t value[SETTING_BYTES])
{
    bios_settings *settings = &call->context->bios->settings;
    settings->is_set[setting] = true;
    memcpy(settings->values + setting * SETTING_BYTES, value, SETTING_BYTES);
}

uint32_t settings_get(bios_call *call)
{
    const bios_state *bios = call->context->bios;
    uint32_t setting = call->arg[0];
    if (setting >= SETTINGS)
        return GUEST_EINVAL;
    if ((int32_t)call->arg[2] < (int32_t)length_of(setting))
        return GUEST_ENAMETOOLONG;
    const bios_settings *settings = call->arg[3] == OF_SYSTEM ? &bios->flash.settings : &bios->settings;
    call_write(call, call->arg[1], value_of(call, settings, setting), length_of(setting));
    return 0;
}

uint32_t settings_set(bios_call *call)
{
    uint32_t setting = call->arg[0];
    uint8_t value[SETTING_BYTES] = {0};
    if (setting >= SETTINGS || call->arg[3] != CURRENT)
        return GUEST_EINVAL;
    if (call->arg[2] != length_of(setting))
        return GUEST_ENAMETOOLONG;
    if (call_read(call, call->arg[1], value, length_of(setting)))
        set_value(call, setting, value);
    return 0;
}

uint32_t settings_get_length(bios_call *call)
{
    if (call->arg[0] >= SETTINGS)
        return GUEST_EINVAL;
    call_store(call, call->arg[1], length_of(call->arg[0]));
    return 0;
}

uint32_t settings_load(bios_call *call)
{
    call->context->bios->settings = call->context->bios->flash.settings;
    return 0;
}

uint32_t settings_load_defaults(bios_call *call)
{
    call->context->bios->settings = (bios_settings){0};
    return 0;
}

uint32_t settings_store(bios_call *call)
{
    call->context->bios->flash.settings = call->context->bios->settings;
    return 0;
}

uint32_t settings_get_parental_level(bios_call *call)
{
    return *value_of(call, &call->context->bios->settings, PARENTAL_LEVEL);
}

uint32_t settings_set_parental_level(bios_call *call)
{
    set_value(call, PARENTAL_LEVEL, (const uint8_t[SETTING_BYTES]){(uint8_t)call->arg[0]});
    return 0;
}
