/* What a player keeps when it is off: the system settings (BIOS manual, pp. 5-7), and blocks for games to save in. */
#ifndef EMU_HOST_FLASH_H
#define EMU_HOST_FLASH_H

#include "emu/host/call.h"

enum { SETTINGS = 34, SETTING_BYTES = 4, FLASH_STORE_BYTES = 128 << 10 };

/* All zeros are the defaults, some of which depend on the player's region. */
typedef struct {
    uint8_t is_set[SETTINGS];
    uint8_t values[SETTINGS * SETTING_BYTES];
} bios_settings;

/* Plain bytes. */
typedef struct {
    bios_settings settings;
    uint8_t store[FLASH_STORE_BYTES];
} bios_flash;

bios_service settings_get, settings_set, settings_get_length, settings_load, settings_load_defaults, settings_store;
bios_service settings_get_parental_level, settings_set_parental_level;

#endif
