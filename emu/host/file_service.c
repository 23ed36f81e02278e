/*
 * The BIOS's file calls. Flags, errno values and struct stat are those of the SDK's C library.
 *
 * The static functions return a result, or the host's errno value negated; finish() turns that into the guest's.
 */
#include "emu/host/file_service.h"

#include "emu/host/file_listing.h"
#include "emu/program.h"
#include "isa/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { GUEST_STDIN, GUEST_STDOUT, GUEST_STDERR };
enum { GUEST_SEEK_SET, GUEST_SEEK_CUR, GUEST_SEEK_END };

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

/* Of bios_file.mode. */
enum { MODE_READ = 1 << 0, MODE_WRITE = 1 << 1, MODE_APPEND = 1 << 2 };

/*
 * Byte offsets in struct stat. The SDK's C library was compiled with a 16-bit st_ino and its headers have a 32-bit
 * one, so the library finds every field LIBRARY_SHIFT bytes earlier, in a shorter structure. The fields that matter go
 * in both places, and the spare longs at the end are left alone.
 */
enum { STAT_MODE = 8, STAT_NLINK = 12, STAT_SIZE = 20, STAT_BLKSIZE = 48, STAT_BLOCKS = 52, STAT_BYTES = 56 };
enum { LIBRARY_SHIFT = 4 };

enum { GUEST_S_IFCHR = 0020000, GUEST_S_IFDIR = 0040000, GUEST_S_IFREG = 0100000 };
enum { ALL_READ = 0444, ALL_WRITE = 0222, ALL_SEARCH = 0111 };

enum { SECTOR_BYTES = 2048, STAT_BLOCK_BYTES = 512, CHUNK_BYTES = 16384 };

static uint32_t guest_errno(int host_errno)
{
    switch (host_errno) {
    case EPERM: return 1;
    case ENOENT: return 2;
    case EBADF: return 9;
    case EACCES: return 13;
    case EFAULT: return 14;
    case EEXIST: return 17;
    case ENOTDIR: return 20;
    case EISDIR: return 21;
    case EINVAL: return 22;
    case EMFILE: return 24;
    case ENOTTY: return 25;
    case EFBIG: return 27;
    case EDQUOT:
    case ENOSPC: return 28;
    case ESPIPE: return 29;
    case EROFS: return 30;
    case ENAMETOOLONG: return 91;
    default: return 5; /* EIO */
    }
}

static uint32_t finish(bios_call *call, uint32_t errnum, int64_t result)
{
    if (result >= 0)
        return (uint32_t)result;
    if (errnum != 0)
        call_store(call, errnum, guest_errno((int)-result));
    return UINT32_MAX;
}

void file_service_boot(bios_files *files, file_host *host, const aries_program *program)
{
    file_host_reset(host, program ? program->disc : NULL);
    memset(files, 0, sizeof *files);
}

/* Calls that take a path */

static int load_path(bios_call *call, uint32_t address, char relative[FILE_PATH_BYTES])
{
    char path[FILE_PATH_BYTES];
    for (uint32_t i = 0; i < FILE_PATH_BYTES; i++) {
        if (!call_read(call, address + i, &path[i], 1))
            return -EFAULT;
        if (path[i] == '\0')
            return -file_path_normalise(path, relative);
    }
    return -ENAMETOOLONG;
}

static int find_place(bios_call *call, const file_host *host, uint32_t address, file_place *place)
{
    char relative[FILE_PATH_BYTES];
    int error = load_path(call, address, relative);
    return error != 0 ? error : file_host_find(host, relative, place);
}

static int find_existing(bios_call *call, const file_host *host, uint32_t address, file_place *place)
{
    int error = find_place(call, host, address, place);
    return error == 0 && !place->exists ? -ENOENT : error;
}

static uint32_t mode_of(uint32_t flags)
{
    uint32_t access = flags & GUEST_O_ACCMODE;
    return (access != GUEST_O_WRONLY ? MODE_READ : 0) | (access != GUEST_O_RDONLY ? MODE_WRITE : 0) |
           (flags & GUEST_O_APPEND ? MODE_APPEND : 0);
}

static int count_creation(bios_call *call, file_host *host)
{
    if (host->created == FILE_MOST_CREATED) {
        call_notice(call, "the limit on files that a program may create is %d", FILE_MOST_CREATED);
        return -ENOSPC;
    }
    host->created++;
    file_host_forget_names(host);
    return 0;
}

static int open_on_host(const file_host *host, const file_place *place, uint32_t flags, host_file *file)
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
    if ((writes || !place->exists) && !host->writable)
        return -EROFS;

    int host_flags = accesses[access];
    if (!place->exists)
        host_flags |= O_CREAT | O_EXCL;
    if (writes && (flags & GUEST_O_TRUNC))
        host_flags |= O_TRUNC;
    return file_host_open(place, host_flags, file);
}

static int64_t open_file(bios_call *call, bios_files *files, file_host *host)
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
        error = file_host_find(host, file.path, &place);
    if (error == 0 && !place.exists && host->writable && (call->arg[1] & GUEST_O_CREAT))
        error = count_creation(call, host);
    if (error == 0)
        error = open_on_host(host, &place, call->arg[1], &host->open[slot]);
    if (error != 0)
        return error;
    files->slots[slot] = file;
    return FILE_STANDARD_STREAMS + slot;
}

static int reopen(const file_host *host, const bios_file *file, host_file *opened)
{
    char relative[FILE_PATH_BYTES];
    file_place place;
    int error = -file_path_normalise(file->path, relative);
    if (error == 0)
        error = file_host_find(host, relative, &place);
    uint32_t access = file->mode & MODE_READ ? GUEST_O_RDWR : GUEST_O_WRONLY;
    return error != 0 ? error : open_on_host(host, &place, file->mode & MODE_WRITE ? access : GUEST_O_RDONLY, opened);
}

bool file_service_resume(const bios_files *files, file_host *host, aries_error *error)
{
    host_file resumed[FILE_SLOTS];
    for (int slot = 0; slot < FILE_SLOTS; slot++) {
        resumed[slot] = (host_file){FILE_CLOSED, NULL};
        int cause = files->slots[slot].mode ? reopen(host, &files->slots[slot], &resumed[slot]) : 0;
        if (cause != 0) {
            snprintf(error->message, sizeof error->message, "the program had %s open, and cannot have it again: %s",
                     files->slots[slot].path, strerror(-cause));
            while (slot-- > 0)
                file_host_close(&resumed[slot]);
            return false;
        }
    }
    file_host_reset(host, host->disc);
    memcpy(host->open, resumed, sizeof host->open);
    return true;
}

/* int _FileOpen(const char *path, int flags, int permissions, int *errnum) */
uint32_t file_service_open(bios_call *call, bios_files *files, file_host *host)
{
    return finish(call, call->arg[3], open_file(call, files, host));
}

/* The host's times, owners and inode numbers are left out, so that a run does not depend on them. */
static int store_stat(bios_call *call, uint32_t address, uint32_t mode, uint32_t size)
{
    uint8_t bytes[STAT_BYTES] = {[STAT_NLINK + 1] = 1};
    for (int shift = 0; shift <= LIBRARY_SHIFT; shift += LIBRARY_SHIFT) {
        isa_put(bytes + STAT_MODE - shift, 4, mode);
        isa_put(bytes + STAT_SIZE - shift, 4, size);
        isa_put(bytes + STAT_BLKSIZE - shift, 4, SECTOR_BYTES);
    }
    isa_put(bytes + STAT_BLOCKS, 4, (size + STAT_BLOCK_BYTES - 1) / STAT_BLOCK_BYTES);
    return call_write(call, address, bytes, sizeof bytes) ? 0 : -EFAULT;
}

static int describe(bios_call *call, const file_host *host, bool is_folder, int64_t size, uint32_t address)
{
    uint32_t permissions = host->writable ? ALL_READ | ALL_WRITE : ALL_READ;
    if (is_folder)
        return store_stat(call, address, GUEST_S_IFDIR | ALL_SEARCH | permissions, 0);
    if (size > INT32_MAX)
        return -EFBIG;
    return store_stat(call, address, GUEST_S_IFREG | permissions, (uint32_t)size);
}

/* int _FileStat(const char *path, struct stat *status, int *errnum). A disc has no links, so it is _FileLstat too. */
uint32_t file_service_stat(bios_call *call, bios_files *files, file_host *host)
{
    (void)files;
    file_place place;
    int error = find_existing(call, host, call->arg[0], &place);
    if (error == 0)
        error = describe(call, host, S_ISDIR(place.status.st_mode), place.status.st_size, call->arg[1]);
    return finish(call, call->arg[2], error);
}

static int link_file(bios_call *call, file_host *host)
{
    file_place from;
    file_place to;
    int error = find_existing(call, host, call->arg[0], &from);
    if (error == 0)
        error = find_place(call, host, call->arg[1], &to);
    if (error != 0)
        return error;
    if (to.exists)
        return -EEXIST;
    if (!host->writable)
        return -EROFS;
    error = count_creation(call, host);
    return error != 0 || link(from.target, to.target) == 0 ? error : -errno;
}

/* int _FileLink(const char *from, const char *to, int *errnum) */
uint32_t file_service_link(bios_call *call, bios_files *files, file_host *host)
{
    (void)files;
    return finish(call, call->arg[2], link_file(call, host));
}

static int unlink_file(bios_call *call, const file_host *host)
{
    file_place place;
    int error = find_existing(call, host, call->arg[0], &place);
    if (error != 0)
        return error;
    if (S_ISDIR(place.status.st_mode))
        return -EISDIR;
    if (!host->writable)
        return -EROFS;
    file_host_forget_names(host);
    return unlink(place.entry) == 0 ? 0 : -errno;
}

/* int _FileUnlink(const char *path, int *errnum) */
uint32_t file_service_unlink(bios_call *call, bios_files *files, file_host *host)
{
    (void)files;
    return finish(call, call->arg[1], unlink_file(call, host));
}

static int64_t find_name(bios_call *call, const file_host *host)
{
    char folder[FILE_PATH_BYTES];
    char name[VOLUME_PATH_BYTES];
    int error = load_path(call, call->arg[0], folder);
    if (error == 0)
        error = (int32_t)call->arg[1] < 0 ? -EINVAL : file_listing_name(host, folder, call->arg[1], name);
    if (error != 0)
        return error;
    int32_t size = (int32_t)strlen(name) + 1;
    if (size > (int32_t)call->arg[3])
        return size;
    return call_write(call, call->arg[2], name, (uint32_t)size) ? 0 : -EFAULT;
}

/* int _FindName(const char *folder, int index, char *name, int size, int *errnum). Above 0, the size that it needs. */
uint32_t file_service_find_name(bios_call *call, bios_files *files, file_host *host)
{
    (void)files;
    return finish(call, call->arg[4], find_name(call, host));
}

/* Calls that take a descriptor */

/* The descriptor in r0. */
typedef struct {
    uint32_t number;
    uint32_t mode;   /* 0 if it is not open */
    bios_file *file; /* NULL for a standard stream */
    host_file *open;
} handle;

static handle handle_of(const bios_call *call, bios_files *files, file_host *host)
{
    uint32_t number = call->arg[0];
    if (number < FILE_STANDARD_STREAMS)
        return (handle){number, number == GUEST_STDIN ? MODE_READ : MODE_WRITE, NULL, NULL};
    uint32_t slot = number - FILE_STANDARD_STREAMS;
    if (slot >= FILE_SLOTS)
        return (handle){number, 0, NULL, NULL};
    return (handle){number, files->slots[slot].mode, &files->slots[slot], &host->open[slot]};
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* int _FileClose(int fd, int *errnum). The standard streams stay open. */
uint32_t file_service_close(bios_call *call, bios_files *files, file_host *host)
{
    handle target = handle_of(call, files, host);
    if (target.mode == 0 || !target.file)
        return finish(call, call->arg[1], target.mode == 0 ? -EBADF : 0);
    *target.file = (bios_file){0};
    return finish(call, call->arg[1], file_host_close(target.open));
}

static int64_t read_file(bios_call *call, const file_host *host, handle source, uint32_t address, uint32_t size)
{
    if (!(source.mode & MODE_READ))
        return -EBADF;
    if (size > INT32_MAX)
        return -EINVAL;
    if (!source.file)
        return 0;
    size = smaller(size, INT32_MAX - source.file->offset);
    uint32_t done = 0;
    while (done < size) {
        uint8_t chunk[CHUNK_BYTES];
        int64_t got =
            file_host_read_at(host, *source.open, source.file->offset, chunk, smaller(size - done, sizeof chunk));
        if (got < 0)
            return got;
        if (got == 0)
            break;
        if (!call_write(call, address + done, chunk, (size_t)got))
            return -EFAULT;
        source.file->offset += (uint32_t)got;
        done += (uint32_t)got;
    }
    return done;
}

/* int _FileRead(int fd, char *bytes, int size, int *errnum) */
uint32_t file_service_read(bios_call *call, bios_files *files, file_host *host)
{
    return finish(call, call->arg[3], read_file(call, host, handle_of(call, files, host), call->arg[1], call->arg[2]));
}

static int64_t write_chunk(bios_call *call, file_host *host, handle target, const char *chunk, uint32_t size)
{
    if (!target.file) {
        if (host->writer)
            host->writer(host->context, target.number == GUEST_STDERR ? ARIES_GUEST_ERROR : ARIES_GUEST_OUTPUT, chunk,
                         size);
        return size;
    }
    int64_t end = file_host_size_of(host, *target.open);
    if (end < 0)
        return end;
    int64_t offset = target.mode & MODE_APPEND ? end : target.file->offset;
    if (offset + size > INT32_MAX)
        return -EFBIG;
    uint64_t cost = size + (uint64_t)(offset > end ? offset - end : 0); /* a gap is filled with zeros */
    if (host->written_bytes + cost > FILE_MOST_WRITTEN_BYTES) {
        call_notice(call, "the limit on what a program may write to files is %d GB", FILE_MOST_WRITTEN_BYTES >> 30);
        return -ENOSPC;
    }
    host->written_bytes += cost;
    ssize_t put = pwrite(target.open->descriptor, chunk, size, offset);
    if (put <= 0)
        return put == 0 ? -ENOSPC : -errno;
    target.file->offset = (uint32_t)(offset + put);
    return put;
}

static int64_t write_file(bios_call *call, file_host *host, handle target, uint32_t address, uint32_t size)
{
    if (!(target.mode & MODE_WRITE))
        return -EBADF;
    if (size > INT32_MAX)
        return -EINVAL;
    uint32_t done = 0;
    while (done < size) {
        char chunk[CHUNK_BYTES];
        uint32_t count = smaller(size - done, sizeof chunk);
        if (!call_read(call, address + done, chunk, count))
            return -EFAULT;
        int64_t put = write_chunk(call, host, target, chunk, count);
        if (put < 0)
            return done > 0 ? done : put;
        done += (uint32_t)put;
    }
    return done;
}

/* int _FileWrite(int fd, const char *bytes, int size, int *errnum) */
uint32_t file_service_write(bios_call *call, bios_files *files, file_host *host)
{
    return finish(call, call->arg[3], write_file(call, host, handle_of(call, files, host), call->arg[1], call->arg[2]));
}

static int64_t seek_file(const file_host *host, handle target, int32_t distance, uint32_t whence)
{
    if (target.mode == 0)
        return -EBADF;
    if (!target.file)
        return -ESPIPE;
    int64_t origin = 0;
    switch (whence) {
    case GUEST_SEEK_SET: break;
    case GUEST_SEEK_CUR: origin = target.file->offset; break;
    case GUEST_SEEK_END: origin = file_host_size_of(host, *target.open); break;
    default: return -EINVAL;
    }
    if (origin < 0)
        return origin;
    int64_t offset = origin + distance;
    if (offset < 0 || offset > INT32_MAX)
        return -EINVAL;
    target.file->offset = (uint32_t)offset;
    return offset;
}

/* int _FileLseek(int fd, int distance, int whence, int *errnum) */
uint32_t file_service_lseek(bios_call *call, bios_files *files, file_host *host)
{
    return finish(call, call->arg[3],
                  seek_file(host, handle_of(call, files, host), (int32_t)call->arg[1], call->arg[2]));
}

static int stat_file(bios_call *call, const file_host *host, handle target, uint32_t address)
{
    if (target.mode == 0)
        return -EBADF;
    if (!target.file)
        return store_stat(call, address, GUEST_S_IFCHR | (target.mode & MODE_READ ? ALL_READ : ALL_WRITE), 0);
    int64_t size = file_host_size_of(host, *target.open);
    return size < 0 ? (int)size : describe(call, host, false, size, address);
}

/* int _FileFstat(int fd, struct stat *status, int *errnum) */
uint32_t file_service_fstat(bios_call *call, bios_files *files, file_host *host)
{
    return finish(call, call->arg[2], stat_file(call, host, handle_of(call, files, host), call->arg[1]));
}

/* int _FileIsatty(int fd, int *errnum). The standard streams are terminals, wherever the host sends them. */
uint32_t file_service_isatty(bios_call *call, bios_files *files, file_host *host)
{
    handle target = handle_of(call, files, host);
    if (target.number < FILE_STANDARD_STREAMS)
        return 1;
    finish(call, call->arg[1], target.mode == 0 ? -EBADF : -ENOTTY);
    return 0;
}

/* int _FileIoctl(int fd, int request, void *argument, int *errnum). No request is documented. */
uint32_t file_service_ioctl(bios_call *call, bios_files *files, file_host *host)
{
    if (handle_of(call, files, host).mode == 0)
        return finish(call, call->arg[3], -EBADF);
    call_notice(call, "request 0x%x is not emulated", call->arg[1]);
    return finish(call, call->arg[3], -ENOTTY);
}
