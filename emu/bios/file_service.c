/* The BIOS's file calls that take a path. The static functions return what file_result.h describes. */
#include "emu/bios/file_service.h"

#include "emu/bios/file_result.h"
#include "emu/disc/root_listing.h"
#include "emu/program/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    GUEST_O_RDONLY = 0,
    GUEST_O_WRONLY = 1,
    GUEST_O_RDWR = 2,
    GUEST_O_ACCMODE = 3,
    GUEST_O_APPEND = 0x008,
    GUEST_O_CREAT = 0x200,
    GUEST_O_TRUNC = 0x400,
    GUEST_O_EXCL = 0x800,
};

void file_service_boot(bios_files *files, file_host *root, const aries_program *program)
{
    file_host_boot(root, program ? program->disc : NULL, program ? program->rom : NULL);
    memset(files, 0, sizeof *files);
}

static int load_path(bios_call *call, uint32_t address, char normal[FILE_PATH_BYTES])
{
    char path[FILE_PATH_BYTES];
    for (uint32_t i = 0; i < FILE_PATH_BYTES; i++) {
        if (!call_read(call, address + i, &path[i], 1))
            return -EFAULT;
        if (path[i] == '\0')
            return -file_path_normalise(path, normal);
    }
    return -ENAMETOOLONG;
}

static int find_place(bios_call *call, const file_host *root, uint32_t address, file_place *place)
{
    char normal[FILE_PATH_BYTES];
    int error = load_path(call, address, normal);
    return error != 0 ? error : file_host_find(root, normal, place);
}

static int find_existing(bios_call *call, const file_host *root, uint32_t address, file_place *place)
{
    int error = find_place(call, root, address, place);
    return error == 0 && !place->exists ? -ENOENT : error;
}

static uint32_t mode_of(uint32_t flags)
{
    uint32_t access = flags & GUEST_O_ACCMODE;
    return (access != GUEST_O_WRONLY ? FILE_MODE_READ : 0) | (access != GUEST_O_RDONLY ? FILE_MODE_WRITE : 0) |
           (flags & GUEST_O_APPEND ? FILE_MODE_APPEND : 0);
}

static int count_creation(bios_call *call, file_host *root)
{
    if (root->created == FILE_MOST_CREATED) {
        call_notice(call, "the limit on files that a program may create is %d", FILE_MOST_CREATED);
        return -ENOSPC;
    }
    root->created++;
    file_host_forget_names(root);
    return 0;
}

static int open_on_host(const file_host *root, const file_place *place, uint32_t flags, host_file *file)
{
    static const int accesses[] = {O_RDONLY, O_WRONLY, O_RDWR};
    uint32_t access = flags & GUEST_O_ACCMODE;
    bool writes = access != GUEST_O_RDONLY;
    if (access == GUEST_O_ACCMODE)
        return -EINVAL;
    if (!place->exists && !(flags & GUEST_O_CREAT))
        return -ENOENT;
    if (place->exists && (flags & GUEST_O_CREAT) && (flags & GUEST_O_EXCL))
        return -EEXIST;
    if (place->exists && S_ISDIR(place->status.st_mode))
        return -EISDIR;
    if ((writes || !place->exists) && !place->is_writable)
        return -EROFS;

    int host_flags = accesses[access];
    if (!place->exists)
        host_flags |= O_CREAT | O_EXCL;
    if (writes && (flags & GUEST_O_TRUNC))
        host_flags |= O_TRUNC;
    return file_host_open(root, place, host_flags, file);
}

static int64_t open_file(bios_call *call, bios_files *files, file_host *root)
{
    int slot = 0;
    while (slot < FILE_SLOTS && files->slots[slot].mode != 0)
        slot++;
    if (slot == FILE_SLOTS) {
        call_notice(call, "the limit on open files is %d", FILE_SLOTS);
        return -EMFILE;
    }

    bios_file file = {.mode = mode_of(call->arg[1])};
    file_place place;
    int error = load_path(call, call->arg[0], file.path);
    if (error == 0)
        error = file_host_find(root, file.path, &place);
    if (error == 0 && !place.exists && place.is_writable && (call->arg[1] & GUEST_O_CREAT))
        error = count_creation(call, root);
    if (error == 0)
        error = open_on_host(root, &place, call->arg[1], &root->open[slot]);
    if (error != 0)
        return error;
    files->slots[slot] = file;
    return FILE_STANDARD_STREAMS + slot;
}

static int reopen(const file_host *root, const bios_file *file, host_file *opened)
{
    char normal[FILE_PATH_BYTES];
    file_place place;
    int error = -file_path_normalise(file->path, normal);
    if (error == 0)
        error = file_host_find(root, normal, &place);
    uint32_t access = file->mode & FILE_MODE_READ ? GUEST_O_RDWR : GUEST_O_WRONLY;
    return error != 0 ? error
                      : open_on_host(root, &place, file->mode & FILE_MODE_WRITE ? access : GUEST_O_RDONLY, opened);
}

bool file_service_resume(const bios_files *files, file_host *root, aries_error *error)
{
    host_file resumed[FILE_SLOTS];
    for (int slot = 0; slot < FILE_SLOTS; slot++) {
        resumed[slot] = FILE_HOST_CLOSED;
        int cause = files->slots[slot].mode ? reopen(root, &files->slots[slot], &resumed[slot]) : 0;
        if (cause != 0) {
            snprintf(error->message, sizeof error->message, "the program had %s open, and cannot have it again: %s",
                     files->slots[slot].path, strerror(-cause));
            while (slot-- > 0)
                file_host_close(&resumed[slot]);
            return false;
        }
    }
    file_host_close_all(root);
    memcpy(root->open, resumed, sizeof root->open);
    return true;
}

/* int _FileOpen(const char *path, int flags, int permissions, int *errnum) */
uint32_t file_service_open(bios_call *call, bios_files *files, file_host *root)
{
    return file_result_finish(call, call->arg[3], open_file(call, files, root));
}

/* int _FileStat(const char *path, struct stat *status, int *errnum). A disc has no links, so it is _FileLstat too. */
uint32_t file_service_stat(bios_call *call, bios_files *files, file_host *root)
{
    (void)files;
    file_place place;
    int error = find_existing(call, root, call->arg[0], &place);
    if (error == 0)
        error = file_result_stat(call, place.is_writable, S_ISDIR(place.status.st_mode), place.status.st_size,
                                 call->arg[1]);
    return file_result_finish(call, call->arg[2], error);
}

static int link_file(bios_call *call, file_host *root)
{
    file_place from;
    file_place to;
    int error = find_existing(call, root, call->arg[0], &from);
    if (error == 0)
        error = find_place(call, root, call->arg[1], &to);
    if (error != 0)
        return error;
    if (to.exists)
        return -EEXIST;
    if (!from.is_writable || !to.is_writable)
        return -EROFS;
    error = count_creation(call, root);
    return error != 0 || link(from.target, to.target) == 0 ? error : -errno;
}

/* int _FileLink(const char *from, const char *to, int *errnum) */
uint32_t file_service_link(bios_call *call, bios_files *files, file_host *root)
{
    (void)files;
    return file_result_finish(call, call->arg[2], link_file(call, root));
}

static int unlink_file(bios_call *call, const file_host *root)
{
    file_place place;
    int error = find_existing(call, root, call->arg[0], &place);
    if (error != 0)
        return error;
    if (S_ISDIR(place.status.st_mode))
        return -EISDIR;
    if (!place.is_writable)
        return -EROFS;
    file_host_forget_names(root);
    return unlink(place.entry) == 0 ? 0 : -errno;
}

/* int _FileUnlink(const char *path, int *errnum) */
uint32_t file_service_unlink(bios_call *call, bios_files *files, file_host *root)
{
    (void)files;
    return file_result_finish(call, call->arg[1], unlink_file(call, root));
}

static int64_t find_name(bios_call *call, const file_host *root)
{
    char folder[FILE_PATH_BYTES];
    char name[VOLUME_PATH_BYTES];
    int error = load_path(call, call->arg[0], folder);
    if (error == 0)
        error = (int32_t)call->arg[1] < 0 ? -EINVAL : file_listing_name(root, folder, call->arg[1], name);
    if (error != 0)
        return error;
    int32_t size = (int32_t)strlen(name) + 1;
    if (size > (int32_t)call->arg[3])
        return size;
    return call_write(call, call->arg[2], name, (uint32_t)size) ? 0 : -EFAULT;
}

/* int _FindName(const char *folder, int index, char *name, int size, int *errnum). Above 0, the size that it needs. */
uint32_t file_service_find_name(bios_call *call, bios_files *files, file_host *root)
{
    (void)files;
    return file_result_finish(call, call->arg[4], find_name(call, root));
}
