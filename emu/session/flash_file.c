/*
 * Several runs may share one file. Each writes, under a lock, only the blocks and settings that its guest has changed.
 * If another run has changed the same block meanwhile, the two cannot be joined. The later game then gets a file of its
 * own, FILE.IDENTITY, which its later runs use in place of the shared one.
 */
#include "emu/session/flash_file.h"

#include "emu/io/input_file.h"
#include "emu/io/message.h"
#include "emu/io/user_folders.h"
#include "emu/machine/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ENDING_BYTES = 32 };

struct flash_file {
    path_buffer shared, own;
    bool is_players; /* the user's own, whose folder may have to be made */
    bool is_read_only;
    bool is_unsaved;  /* the last write failed */
    bios_flash filed; /* what this run last read or wrote */
    bios_flash seen;  /* what the machine had at the last look */
    bios_flash found; /* in the file, just now */
};

typedef enum { FOUND_NOTHING, FOUND_IMAGE, FOUND_UNUSABLE } file_finding;

static bool is_missing(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static file_finding read_image(const char *path, bios_flash *image, aries_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (is_missing(path))
        return FOUND_NOTHING;
    if (!input_file_read(path, &bytes, &size, error))
        return FOUND_UNUSABLE;
    aries_error cause;
    snprintf(cause.message, sizeof cause.message, "too large for an image of flash: the limit is %d KB",
             ARIES_FLASH_BYTES >> 10);
    bool is_usable = size == 0 || (size <= ARIES_FLASH_BYTES && flash_decode(bytes, size, image, &cause)) ||
                     fail_with(error, "%s: %s", path, cause.message);
    free(bytes);
    return !is_usable ? FOUND_UNUSABLE : size ? FOUND_IMAGE : FOUND_NOTHING;
}

static bool write_image(const char *path, const bios_flash *image, aries_error *error)
{
    static uint8_t bytes[ARIES_FLASH_BYTES];
    return output_file_write_as(path, CONTENT_FLASH, bytes, flash_encode(image, bytes), error);
}

static path_buffer with_ending(const char *path, const char *ending)
{
    path_buffer longer;
    snprintf(longer.text, sizeof longer.text, "%.*s%.*s", PATH_MAX - MOST_ENDING_BYTES - 1, path, MOST_ENDING_BYTES,
             ending);
    return longer;
}

/* `path`, or else the first of PATH.1, PATH.2 and so on that is free. */
static path_buffer free_name(const char *path)
{
    path_buffer name = with_ending(path, "");
    struct stat status;
    for (unsigned number = 1; lstat(name.text, &status) == 0; number++) {
        char ending[MOST_ENDING_BYTES];
        snprintf(ending, sizeof ending, ".%u", number);
        name = with_ending(path, ending);
    }
    return name;
}

/* Returns whether it has changed. */
static bool look_at(flash_file *flash, const aries_machine *machine)
{
    bool has_changed = memcmp(&flash->seen, &machine->bios.flash, sizeof flash->seen) != 0;
    if (has_changed)
        flash->seen = machine->bios.flash;
    return has_changed;
}

static void name_own_file(flash_file *flash, const aries_machine *machine)
{
    char ending[MOST_ENDING_BYTES];
    snprintf(ending, sizeof ending, ".%016" PRIx64, aries_program_identity(machine->host.program));
    flash->own = with_ending(flash->shared.text, ending);
}

/* Until the file holds something, a saved state's own flash stands. */
static bool read_into(flash_file *flash, aries_machine *machine, aries_error *error)
{
    name_own_file(flash, machine);
    bool has_own = !is_missing(flash->own.text);
    if (has_own)
        message_note("this game keeps its saves apart, in %s", flash->own.text);
    memset(&flash->filed, 0, sizeof flash->filed);
    file_finding finding = read_image(has_own ? flash->own.text : flash->shared.text, &flash->filed, error);
    if (finding == FOUND_IMAGE)
        flash_replace(&machine->host, &flash->filed);
    look_at(flash, machine);
    return finding != FOUND_UNUSABLE;
}

flash_file *flash_file_open(const char *path, bool is_read_only, aries_machine *machine, aries_error *error)
{
    flash_file *flash = calloc(1, sizeof *flash);
    if (!flash) {
        fail_with(error, "out of memory");
    } else if (strlen(path) >= PATH_MAX - 2 * MOST_ENDING_BYTES) {
        fail_with(error, "%.800s: %s", path, strerror(ENAMETOOLONG));
    } else {
        flash->shared = with_ending(path, "");
        flash->is_read_only = is_read_only;
        if (read_into(flash, machine, error))
            return flash;
    }
    free(flash);
    return NULL;
}

flash_file *flash_file_open_players(aries_machine *machine)
{
    aries_error error;
    flash_file *flash = calloc(1, sizeof *flash);
    if (!flash || !user_folders_find(USER_DATA, "flash", &flash->shared)) {
        message_note("settings and game saves will not be kept: %s", flash ? "HOME is not set" : "out of memory");
        free(flash);
        return NULL;
    }
    flash->is_players = true;
    if (!(read_into(flash, machine, &error) || message_error(&error)))
        message_note("that file is kept as it is, and the settings and game saves start blank");
    path_buffer stranded = with_ending(flash->shared.text, ".1");
    if (!is_missing(stranded.text))
        message_note("%s has other saves, which --flash plays with; move it to end this notice", stranded.text);
    return flash;
}

/* The file; or its folder, while there is no file. */
static int open_to_lock(const char *path)
{
    path_buffer folder = with_ending(path, "");
    return open(is_missing(path) ? dirname(folder.text) : path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static bool is_still_to_lock(const char *path, int descriptor)
{
    struct stat held;
    struct stat named;
    if (fstat(descriptor, &held) != 0)
        return true;
    return stat(path, &named) == 0 ? named.st_ino == held.st_ino : S_ISDIR(held.st_mode);
}

/*
 * Returns a descriptor to close afterwards, or -1. The file is replaced by whoever has the lock, so a run that had to
 * wait tries again. Where the file system has no locks, it goes ahead without.
 */
static int lock(const char *path)
{
    for (;;) {
        int descriptor = open_to_lock(path);
        if (descriptor < 0)
            return -1;
        if (flock(descriptor, LOCK_EX) == 0 ? is_still_to_lock(path, descriptor) : errno != EINTR)
            return descriptor;
        close(descriptor);
    }
}

static bool write_changes(flash_file *flash, aries_error *error)
{
    bool has_own = !is_missing(flash->own.text);
    const char *path = has_own ? flash->own.text : flash->shared.text;
    file_finding finding = read_image(path, &flash->found, error);
    if (finding == FOUND_NOTHING)
        return write_image(path, &flash->seen, error);
    if (finding == FOUND_IMAGE && flash_merge(&flash->filed, &flash->seen, &flash->found))
        return write_image(path, &flash->found, error);

    if (finding == FOUND_UNUSABLE)
        message_error(error);
    const char *cause = finding == FOUND_IMAGE ? "another run has saved in the same place of" : "it cannot save in";
    if (has_own) {
        path_buffer aside = free_name(path);
        if (rename(path, aside.text) != 0)
            return fail_with(error, "%s: cannot write: %s", aside.text, strerror(errno));
        message_note("%s %s, so what was there is now in %s", cause, path, aside.text);
    } else {
        message_note("%s %s, so from now on this game keeps its saves in %s", cause, path, flash->own.text);
    }
    return write_image(flash->own.text, &flash->seen, error);
}

static bool write_seen(flash_file *flash, aries_error *error)
{
    path_buffer folder = flash->shared;
    if (flash->is_players && !output_folder_make(dirname(folder.text), error))
        return false;
    int held = lock(flash->shared.text);
    bool is_written = write_changes(flash, error);
    if (held >= 0)
        close(held);
    if (is_written)
        flash->filed = flash->seen;
    return is_written;
}

void flash_file_keep(flash_file *flash, aries_machine *machine)
{
    aries_error error;
    if (flash && !flash->is_read_only && look_at(flash, machine))
        flash->is_unsaved = !(write_seen(flash, &error) || message_error(&error));
}

void flash_file_carry(flash_file *flash, aries_machine *machine)
{
    aries_error error;
    if (!flash || flash->is_read_only)
        return;
    if (flash->is_unsaved)
        flash_replace(&machine->host, &flash->seen);
    else if (!read_into(flash, machine, &error))
        message_error(&error);
}

bool flash_file_finish(flash_file *flash, aries_machine *machine, aries_error *error)
{
    return !flash || flash->is_read_only || !(look_at(flash, machine) || flash->is_unsaved) || write_seen(flash, error);
}

bool flash_file_write_beside(const char *path, aries_machine *machine, aries_error *error)
{
    path_buffer name = free_name(with_ending(path, ".flash").text);
    if (!write_image(name.text, &machine->bios.flash, error))
        return false;
    message_note("what the game saved is in %s; play on with --flash and that file", name.text);
    return true;
}
