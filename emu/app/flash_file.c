/* Only a file that holds what this run read or wrote is replaced. Otherwise the image goes to a new file beside it. */
#include "emu/app/flash_file.h"

#include "emu/app/input_file.h"
#include "emu/app/message.h"
#include "emu/app/user_folders.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_image(const flash_image *image, const uint8_t *bytes, size_t size)
{
    return size == image->size && memcmp(bytes, image->bytes, size) == 0;
}

static void set_image(flash_image *image, const uint8_t *bytes, size_t size)
{
    image->size = size;
    memcpy(image->bytes, bytes, size);
}

/* Returns whether it has changed. */
static bool look_at(flash_file *flash, aries_machine *machine)
{
    size_t size = 0;
    const uint8_t *bytes = aries_get_flash(machine, &size);
    bool has_changed = !is_image(&flash->seen, bytes, size);
    if (has_changed)
        set_image(&flash->seen, bytes, size);
    return has_changed;
}

static bool is_missing(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static bool read_into(flash_file *flash, aries_machine *machine)
{
    const char *path = flash->path.text;
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    snprintf(error.message, sizeof error.message, "too large for an image of flash: the limit is %d KB",
             ARIES_FLASH_BYTES >> 10);
    bool is_usable = is_missing(path);
    if (!is_usable && input_file_read(path, &bytes, &size)) {
        is_usable = size == 0 || (size <= ARIES_FLASH_BYTES && aries_set_flash(machine, bytes, size, &error));
        if (is_usable)
            set_image(&flash->filed, bytes, size);
        else
            message_note("%s: %s", path, error.message);
    }
    free(bytes);
    look_at(flash, machine);
    return is_usable;
}

flash_file *flash_file_open(const char *path, aries_machine *machine)
{
    flash_file *flash = calloc(1, sizeof *flash);
    if (!flash)
        message_note("out of memory");
    else if (snprintf(flash->path.text, sizeof flash->path.text, "%s", path) >= (int)sizeof flash->path.text)
        message_note("%s: %s", path, strerror(ENAMETOOLONG));
    else if (read_into(flash, machine))
        return flash;
    free(flash);
    return NULL;
}

flash_file *flash_file_open_players(aries_machine *machine)
{
    flash_file *flash = calloc(1, sizeof *flash);
    if (!flash || !user_folders_find(USER_DATA, "flash", &flash->path)) {
        message_note("settings and game saves will not be kept: %s", flash ? "HOME is not set" : "out of memory");
        free(flash);
        return NULL;
    }
    flash->is_players = true;
    if (!read_into(flash, machine))
        message_note("that file is left as it is, and the settings and game saves start blank");
    return flash;
}

static bool is_as_filed(const flash_file *flash)
{
    if (is_missing(flash->path.text))
        return true;
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_same = input_file_read(flash->path.text, &bytes, &size) && is_image(&flash->filed, bytes, size);
    free(bytes);
    return is_same;
}

static void step_aside(flash_file *flash)
{
    path_buffer old = flash->path;
    unsigned number = 0;
    struct stat status;
    do
        snprintf(flash->path.text, sizeof flash->path.text, "%.*s.%u", PATH_MAX - 16, old.text, ++number);
    while (lstat(flash->path.text, &status) == 0);
    message_note("%s is not as this run had it, so its settings and game saves go to %s", old.text, flash->path.text);
}

static bool write_seen(flash_file *flash)
{
    path_buffer folder = flash->path;
    if (flash->is_players && !output_folder_make(dirname(folder.text)))
        return false;
    if (!is_as_filed(flash))
        step_aside(flash);
    output_stream stream;
    if (!output_stream_open(&stream, flash->path.text))
        return false;
    fwrite(flash->seen.bytes, 1, flash->seen.size, stream.file);
    if (fflush(stream.file) == 0)
        fsync(fileno(stream.file)); /* or a power cut could leave the new name with no contents */
    output_stream_has_failed(&stream);
    if (!output_stream_close(&stream))
        return false;
    flash->filed = flash->seen;
    return true;
}

void flash_file_keep(flash_file *flash, aries_machine *machine)
{
    if (flash && !flash->is_read_only && look_at(flash, machine))
        flash->is_unsaved = !write_seen(flash);
}

/* Until there is something to keep, a saved state's own flash stands. */
void flash_file_carry(flash_file *flash, aries_machine *machine)
{
    if (!flash || flash->is_read_only)
        return;
    size_t size = 0;
    const uint8_t *bytes = aries_get_flash(machine, &size);
    aries_error error;
    if ((flash->filed.size || flash->is_unsaved) && !is_image(&flash->seen, bytes, size))
        aries_set_flash(machine, flash->seen.bytes, flash->seen.size, &error);
    look_at(flash, machine);
}

bool flash_file_finish(flash_file *flash, aries_machine *machine)
{
    return !flash || flash->is_read_only || !(look_at(flash, machine) || flash->is_unsaved) || write_seen(flash);
}
