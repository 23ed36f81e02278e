#include "emu/app/libretro/save_ram.h"

#include "isa/base/bytes.h"

#include <stdio.h>
#include <string.h>

/* Returns the image's size if it has changed, and otherwise 0. */
static size_t look_at(save_ram *saves, aries_machine *machine)
{
    size_t size = 0;
    const uint8_t *image = aries_get_flash(machine, &size);
    if (memcmp(saves->seen, image, size) == 0)
        return 0;
    memcpy(saves->seen, image, size);
    return size;
}

void save_ram_start(save_ram *saves, aries_machine *machine)
{
    memset(saves->given, 0, sizeof saves->given);
    look_at(saves, machine);
}

static bool is_blank(const save_ram *saves)
{
    return saves->bytes[0] == 0 && memcmp(saves->bytes, saves->bytes + 1, SAVE_RAM_BYTES - 1) == 0;
}

bool save_ram_is_new(const save_ram *saves)
{
    return memcmp(saves->bytes, saves->given, SAVE_RAM_BYTES) != 0;
}

bool save_ram_give(save_ram *saves, aries_machine *machine, aries_error *error)
{
    memcpy(saves->given, saves->bytes, SAVE_RAM_BYTES);
    const uint8_t *image = saves->bytes + SAVE_RAM_LENGTH_BYTES;
    uint32_t size = isa_get32(saves->bytes);
    aries_error cause = {"not an image of flash"};
    saves->is_refused =
        !is_blank(saves) && (size > ARIES_FLASH_BYTES || !aries_set_flash(machine, image, size, &cause));
    look_at(saves, machine);
    if (saves->is_refused)
        snprintf(error->message, sizeof error->message,
                 "the save file is left as it is, and nothing will be saved: %.200s", cause.message);
    return !saves->is_refused;
}

void save_ram_carry(save_ram *saves, aries_machine *machine)
{
    aries_error error;
    if (!saves->is_refused && !is_blank(saves))
        aries_set_flash(machine, saves->bytes + SAVE_RAM_LENGTH_BYTES, isa_get32(saves->bytes), &error);
}

void save_ram_take(save_ram *saves, aries_machine *machine)
{
    size_t size = look_at(saves, machine);
    if (size == 0 || saves->is_refused)
        return;
    isa_put_bytes(saves->bytes, SAVE_RAM_LENGTH_BYTES, (uint32_t)size);
    memcpy(saves->bytes + SAVE_RAM_LENGTH_BYTES, saves->seen, size);
    memcpy(saves->given, saves->bytes, SAVE_RAM_BYTES);
}
