/* What a console keeps when it is off: the system settings (BIOS manual, pp. 5-7), and blocks for games to save in. */
#ifndef EMU_BIOS_FLASH_H
#define EMU_BIOS_FLASH_H

#include "emu/aries.h"
#include "emu/bios/call.h"

enum { SETTINGS = 34, SETTING_BYTES = 4, FLASH_STORE_BYTES = 128 << 10 };

/* All zeros are the defaults, some of which depend on the console's region. */
typedef struct {
    uint8_t is_set[SETTINGS];
    uint8_t values[SETTINGS * SETTING_BYTES];
} bios_settings;

/* Plain bytes. */
typedef struct {
    bios_settings settings;
    uint8_t store[FLASH_STORE_BYTES];
} bios_flash;

/* To and from the bytes of a file. `file` has room for ARIES_FLASH_BYTES, and a refusal changes nothing. */
size_t flash_encode(const bios_flash *flash, uint8_t *file);
bool flash_decode(const uint8_t *bytes, size_t size, bios_flash *flash, aries_error *error);

/* Copies to `settings` each one that differs between `before` and `after`. */
void flash_copy_changed_settings(const bios_settings *before, const bios_settings *after, bios_settings *settings);

/* As aries_set_flash does. */
void flash_replace(bios_context *context, const bios_flash *flash);

/*
 * Makes in `shared` the changes that led from `before` to `after`. False, with nothing changed, if one of those blocks
 * has been changed there too.
 */
bool flash_merge(const bios_flash *before, const bios_flash *after, bios_flash *shared);

bios_service settings_get, settings_set, settings_get_length, settings_load, settings_load_defaults, settings_store;
bios_service settings_get_parental_level, settings_set_parental_level;

#endif
