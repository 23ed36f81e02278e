/*
 * Flash as a file:
 *
 *   8 bytes    "ARIESNVM"
 *   8          the format's version
 *   34         for each system setting, whether it has been set
 *   136        their values, in 4 bytes each
 *   131072     the blocks of the flash device
 *   8          XXH3 of all before it
 *
 * Numbers are big-endian.
 */
#include "dma/bytes.h"
#include "emu/bios/context.h"

#include <xxhash.h>

enum { FLASH_VERSION = 1, AT_VERSION = 8, AT_CONTENTS = 16, AT_CHECKSUM = AT_CONTENTS + sizeof(bios_flash) };
enum { FILE_BYTES = AT_CHECKSUM + sizeof(XXH64_canonical_t) };

_Static_assert(sizeof(bios_flash) == 34 + 136 + 131072, "a change of size is a new version");
_Static_assert((int)FILE_BYTES <= (int)ARIES_FLASH_BYTES, "callers make this much room");

static const char magic[AT_VERSION] = {'A', 'R', 'I', 'E', 'S', 'N', 'V', 'M'};

static XXH64_canonical_t checksum_of(const uint8_t *file, size_t size)
{
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(file, size - sizeof checksum));
    return checksum;
}

size_t flash_encode(const bios_flash *flash, uint8_t *file)
{
    memcpy(file, magic, sizeof magic);
    bytes_set32(file + AT_VERSION, 0);
    bytes_set32(file + AT_VERSION + 4, FLASH_VERSION);
    memcpy(file + AT_CONTENTS, flash, sizeof *flash);
    XXH64_canonical_t checksum = checksum_of(file, FILE_BYTES);
    memcpy(file + AT_CHECKSUM, &checksum, sizeof checksum);
    return FILE_BYTES;
}

bool flash_decode(const uint8_t *bytes, size_t size, bios_flash *flash, aries_error *error)
{
    if (size < AT_CONTENTS + sizeof(XXH64_canonical_t) || memcmp(bytes, magic, sizeof magic) != 0)
        return fail_with(error, "not an image of flash");
    XXH64_canonical_t checksum = checksum_of(bytes, size);
    if (memcmp(&checksum, bytes + size - sizeof checksum, sizeof checksum) != 0)
        return fail_with(error, "damaged or cut short: its checksum is wrong");
    if (bytes_get32(bytes + AT_VERSION) || bytes_get32(bytes + AT_VERSION + 4) != FLASH_VERSION)
        return fail_with(error, "saved by a newer Aries; this one reads format %d", FLASH_VERSION);
    if (size != FILE_BYTES)
        return fail_with(error, "damaged: it has %zu bytes, not %d", size, FILE_BYTES);
    memcpy(flash, bytes + AT_CONTENTS, sizeof *flash);
    return true;
}

void flash_copy_changed_settings(const bios_settings *before, const bios_settings *after, bios_settings *settings)
{
    for (size_t setting = 0; setting < SETTINGS; setting++) {
        size_t at = setting * SETTING_BYTES;
        if (before->is_set[setting] != after->is_set[setting] ||
            memcmp(before->values + at, after->values + at, SETTING_BYTES) != 0) {
            settings->is_set[setting] = after->is_set[setting];
            memcpy(settings->values + at, after->values + at, SETTING_BYTES);
        }
    }
}

void flash_replace(bios_context *context, const bios_flash *flash)
{
    flash_copy_changed_settings(&context->bios->flash.settings, &flash->settings, &context->bios->settings);
    context->bios->flash = *flash;
}

static bool block_differs(const bios_flash *one, const bios_flash *other, size_t at)
{
    return memcmp(one->store + at, other->store + at, MEDIA_BLOCK_BYTES) != 0;
}

bool flash_merge(const bios_flash *before, const bios_flash *after, bios_flash *shared)
{
    for (size_t at = 0; at < FLASH_STORE_BYTES; at += MEDIA_BLOCK_BYTES)
        if (block_differs(before, after, at) && block_differs(before, shared, at) && block_differs(after, shared, at))
            return false;
    for (size_t at = 0; at < FLASH_STORE_BYTES; at += MEDIA_BLOCK_BYTES)
        if (block_differs(before, after, at))
            memcpy(shared->store + at, after->store + at, MEDIA_BLOCK_BYTES);
    flash_copy_changed_settings(&before->settings, &after->settings, &shared->settings);
    return true;
}
