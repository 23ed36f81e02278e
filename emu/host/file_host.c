#include "emu/host/file_host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RECENT_FILES = 8, NEW_FILE_PERMISSIONS = 0666 };

/* Finding a name in any letter case means listing folders, which is too slow to do for every block. */
struct recent_files {
    char paths[RECENT_FILES][FILE_PATH_BYTES];
    host_file files[RECENT_FILES];
    unsigned count, next;
    bool has_told_of_damage;
};

static const host_file closed = {FILE_CLOSED, NULL};

void file_host_init(file_host *host)
{
    *host = (file_host){.recent = calloc(1, sizeof *host->recent)};
    for (int slot = 0; slot < FILE_SLOTS; slot++)
        host->open[slot] = closed;
}

void file_host_forget_names(const file_host *host)
{
    struct recent_files *recent = host->recent;
    if (!recent)
        return;
    while (recent->count > 0)
        file_host_close(&recent->files[--recent->count]);
    recent->next = 0;
}

bool file_host_set_root(file_host *host, const char *folder, bool writable, aries_error *error)
{
    struct stat status;
    char *root = folder ? realpath(folder, NULL) : NULL;
    bool found = root && stat(root, &status) == 0;
    if (folder && (!found || !S_ISDIR(status.st_mode))) {
        snprintf(error->message, sizeof error->message, "%s: %s", folder, strerror(found ? ENOTDIR : errno));
        free(root);
        return false;
    }
    file_host_forget_names(host);
    free(host->root);
    host->root = root;
    host->writable = root && writable;
    host->written_bytes = host->created = 0;
    return true;
}

void file_host_reset(file_host *host, nuon_disc *disc)
{
    for (int slot = 0; slot < FILE_SLOTS; slot++)
        file_host_close(&host->open[slot]);
    file_host_forget_names(host);
    if (host->recent)
        host->recent->has_told_of_damage = false;
    host->disc = disc;
}

void file_host_release(file_host *host)
{
    file_host_reset(host, NULL);
    free(host->root);
    free(host->recent);
    host->root = NULL;
    host->recent = NULL;
}

/* A guest can only be given a number, so the user is told the cause, the first time. */
static int64_t result_from_disc(const file_host *host, const volume_entry *member, int64_t result,
                                const isa_error *cause)
{
    if (result >= 0)
        return result;
    char line[VOLUME_PATH_BYTES + 2 * sizeof cause->message];
    snprintf(line, sizeof line, "the program cannot read %s: %s", member->path, cause->message);
    if (host->writer && host->recent && !host->recent->has_told_of_damage) {
        host->recent->has_told_of_damage = true;
        host->writer(host->context, ARIES_NOTICE, line, strlen(line));
    }
    return -EIO;
}

int64_t file_host_size_of(const file_host *host, host_file file)
{
    isa_error cause;
    struct stat status;
    if (file.member)
        return result_from_disc(host, file.member, disc_size(host->disc, file.member, &cause), &cause);
    return fstat(file.descriptor, &status) == 0 ? status.st_size : -errno;
}

int64_t file_host_read_at(const file_host *host, host_file file, uint64_t offset, void *bytes, size_t size)
{
    isa_error cause;
    if (file.member)
        return result_from_disc(host, file.member, disc_read(host->disc, file.member, offset, bytes, size, &cause),
                                &cause);
    ssize_t count = pread(file.descriptor, bytes, size, (off_t)offset);
    return count < 0 ? -errno : count;
}

static int find_in_disc(const file_host *host, const char *relative, file_place *place)
{
    *place = (file_place){0};
    int error = disc_find(host->disc, relative, &place->member);
    if (error != 0)
        return error == ENOENT ? 0 : -error;
    int64_t size = place->member ? file_host_size_of(host, (host_file){FILE_CLOSED, place->member}) : 0;
    place->exists = true;
    place->status.st_mode = place->member ? S_IFREG : S_IFDIR;
    place->status.st_size = size;
    return size < 0 ? (int)size : 0;
}

int file_host_find(const file_host *host, const char *relative, file_place *place)
{
    if (host->root || !host->disc)
        return -file_path_find(host->root, relative, place);
    const char *folder = disc_host_folder(host->disc);
    return folder ? -file_path_find(folder, relative, place) : find_in_disc(host, relative, place);
}

int file_host_open(const file_host *host, const file_place *place, int flags, host_file *file)
{
    *file = (host_file){FILE_CLOSED, place->member};
    if (place->member)
        return 0;
    if (host->on_open)
        host->on_open(place->target);
    file->descriptor = open(place->target, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, NEW_FILE_PERMISSIONS);
    return file->descriptor < 0 ? -errno : 0;
}

int file_host_close(host_file *file)
{
    int descriptor = file->descriptor;
    *file = closed;
    return descriptor == FILE_CLOSED || close(descriptor) == 0 ? 0 : -errno;
}

/* The file stays the host's to close. */
static int open_recent(const file_host *host, const char *path, host_file *file)
{
    struct recent_files *recent = host->recent;
    if (!recent)
        return -ENOMEM;
    for (unsigned i = 0; i < recent->count; i++) {
        if (strcmp(recent->paths[i], path) == 0) {
            *file = recent->files[i];
            return 0;
        }
    }
    char relative[FILE_PATH_BYTES];
    file_place place;
    int error = -file_path_normalise(path, relative);
    error = error ? error : file_host_find(host, relative, &place);
    if (!error)
        error = place.exists && S_ISREG(place.status.st_mode) ? file_host_open(host, &place, O_RDONLY, file) : -ENOENT;
    if (error)
        return error;
    if (recent->count < RECENT_FILES)
        recent->count++;
    else
        file_host_close(&recent->files[recent->next]);
    snprintf(recent->paths[recent->next], FILE_PATH_BYTES, "%s", path);
    recent->files[recent->next] = *file;
    recent->next = (recent->next + 1) % RECENT_FILES;
    return 0;
}

int64_t file_host_size(const file_host *host, const char *path)
{
    host_file file = closed;
    int error = open_recent(host, path, &file);
    return error ? error : file_host_size_of(host, file);
}

int64_t file_host_read(const file_host *host, const char *path, uint64_t offset, void *bytes, size_t size)
{
    host_file file = closed;
    int error = open_recent(host, path, &file);
    return error ? error : file_host_read_at(host, file, offset, bytes, size);
}
