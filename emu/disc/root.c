#include "emu/disc/root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RECENT_FILES = 8, RECENT_DAMAGE = 32, NEW_FILE_PERMISSIONS = 0666 };

/* Finding a name in any letter case means listing folders, which is too slow to do for every block. */
struct recent_files {
    char paths[RECENT_FILES][FILE_PATH_BYTES];
    host_file files[RECENT_FILES];
    unsigned count, next;
    const volume_entry *damaged[RECENT_DAMAGE]; /* that the user has been told of */
    unsigned next_damaged;
};

void file_host_init(file_host *host)
{
    *host = (file_host){.recent = calloc(1, sizeof *host->recent)};
    for (int slot = 0; slot < FILE_SLOTS; slot++)
        host->open[slot] = FILE_HOST_CLOSED;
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

void file_host_close_all(file_host *host)
{
    for (int slot = 0; slot < FILE_SLOTS; slot++)
        file_host_close(&host->open[slot]);
    file_host_forget_names(host);
}

static void tell(const file_host *host, const char *line)
{
    if (host->writer)
        host->writer(host->context, ARIES_NOTICE, line, strlen(line));
}

bool file_host_remark(const nuon_disc *disc, const nuon_disc *rom, size_t index, aries_error *remark)
{
    return disc_remark(disc, &index, remark) || disc_remark(rom, &index, remark);
}

void file_host_boot(file_host *host, nuon_disc *disc, nuon_disc *rom)
{
    file_host_close_all(host);
    if (host->recent)
        memset(host->recent->damaged, 0, sizeof host->recent->damaged);
    host->disc = disc;
    host->rom = rom;
    aries_error remark;
    for (size_t index = 0; file_host_remark(disc, rom, index, &remark); index++)
        tell(host, remark.message);
}

void file_host_release(file_host *host)
{
    file_host_boot(host, NULL, NULL);
    free(host->root);
    free(host->recent);
    host->root = NULL;
    host->recent = NULL;
}

static bool is_news(struct recent_files *recent, const volume_entry *damaged)
{
    for (int i = 0; i < RECENT_DAMAGE; i++)
        if (recent->damaged[i] == damaged)
            return false;
    recent->damaged[recent->next_damaged++ % RECENT_DAMAGE] = damaged;
    return true;
}

/* A guest can only be given a number, so the user is told the cause, once for each file. */
static int64_t result_from_disc(const file_host *host, const volume_entry *member, int64_t result,
                                const aries_error *cause)
{
    if (result >= 0)
        return result;
    char line[VOLUME_PATH_BYTES + 2 * sizeof cause->message];
    snprintf(line, sizeof line, "the program cannot read %s: %s", member->path, cause->message);
    if (host->writer && (!host->recent || is_news(host->recent, member)))
        tell(host, line);
    return -EIO;
}

int64_t file_host_size_of(const file_host *host, host_file file)
{
    aries_error cause;
    struct stat status;
    if (file.member)
        return result_from_disc(host, file.member, disc_size(file.disc, file.member, &cause), &cause);
    return fstat(file.descriptor, &status) == 0 ? status.st_size : -errno;
}

int64_t file_host_read_at(const file_host *host, host_file file, uint64_t offset, void *bytes, size_t size)
{
    aries_error cause;
    if (file.member)
        return result_from_disc(host, file.member, disc_read(file.disc, file.member, offset, bytes, size, &cause),
                                &cause);
    ssize_t count = pread(file.descriptor, bytes, size, (off_t)offset);
    return count < 0 ? -errno : count;
}

static int find_in_disc(const file_host *host, nuon_disc *disc, disc_area area, const char *path, file_place *place)
{
    if (disc_host_folder(disc, area))
        return -file_path_find(disc_host_folder(disc, area), path, place);
    *place = (file_place){.disc = disc, .area = area};
    snprintf(place->inside, sizeof place->inside, "%s", path);
    int error = disc_find(disc, area, path, &place->member);
    if (error != 0)
        return error == ENOENT ? 0 : -error;
    int64_t size = place->member ? file_host_size_of(host, (host_file){FILE_CLOSED, disc, place->member}) : 0;
    place->exists = true;
    place->status.st_mode = place->member ? S_IFREG : S_IFDIR;
    place->status.st_size = size;
    return size < 0 ? (int)size : 0;
}

static int find_in_files(const file_host *host, const char *path, file_place *place)
{
    return host->root || !host->disc ? -file_path_find(host->root, path, place)
                                     : find_in_disc(host, host->disc, DISC_FILES, path, place);
}

/* The root may be a whole disc's folder, as it is for a loose NUON.CD. */
static int find_in_nuon_folder(const file_host *host, const char *path, file_place *place)
{
    int error = find_in_files(host, path, place);
    if (host->root && (error == -ENOENT || (error == 0 && !place->exists))) {
        char deeper[sizeof "NUON/" + FILE_PATH_BYTES];
        file_place found;
        snprintf(deeper, sizeof deeper, "NUON/%s", path);
        if (file_path_find(host->root, deeper, &found) == 0 && found.exists) {
            *place = found;
            error = 0;
        }
    }
    place->is_writable = host->writable;
    return error;
}

/* If the user has named no more of the disc than its NUON folder, that stands for the disc's root too. */
int file_host_find(const file_host *host, const char *normal, file_place *place)
{
    if (normal[0] != '/')
        return find_in_nuon_folder(host, normal, place);
    const char *path = normal + 1 + strcspn(normal + 1, "/");
    path += *path == '/';
    int error = 0;
    if (strncmp(normal, FILE_PATH_ROM, strlen(FILE_PATH_ROM)) == 0)
        error = host->rom ? find_in_disc(host, host->rom, DISC_FILES, path, place) : -ENOENT;
    else if (host->disc && disc_has_top(host->disc))
        error = find_in_disc(host, host->disc, DISC_TOP, path, place);
    else
        error = find_in_files(host, path, place);
    return error == 0 && !place->exists ? -ENOENT : error;
}

int file_host_open(const file_host *host, const file_place *place, int flags, host_file *file)
{
    *file = (host_file){FILE_CLOSED, place->disc, place->member};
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
    *file = FILE_HOST_CLOSED;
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
    char normal[FILE_PATH_BYTES];
    file_place place;
    int error = -file_path_normalise(path, normal);
    error = error ? error : file_host_find(host, normal, &place);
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
    host_file file = FILE_HOST_CLOSED;
    int error = open_recent(host, path, &file);
    return error ? error : file_host_size_of(host, file);
}

int64_t file_host_read(const file_host *host, const char *path, uint64_t offset, void *bytes, size_t size)
{
    host_file file = FILE_HOST_CLOSED;
    int error = open_recent(host, path, &file);
    return error ? error : file_host_read_at(host, file, offset, bytes, size);
}
