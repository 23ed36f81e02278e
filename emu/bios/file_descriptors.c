/* The BIOS's file calls that take a descriptor. The static functions return what file_result.h describes. */
#include "emu/bios/file_result.h"
#include "emu/bios/file_service.h"

#include <errno.h>
#include <unistd.h>

enum { GUEST_STDIN, GUEST_STDOUT, GUEST_STDERR };
enum { GUEST_SEEK_SET, GUEST_SEEK_CUR, GUEST_SEEK_END };

enum { CHUNK_BYTES = 16384 };

/* The descriptor in r0. */
typedef struct {
    uint32_t number;
    uint32_t mode;   /* 0 if it is not open */
    bios_file *file; /* NULL for a standard stream */
    host_file *open;
} handle;

static handle handle_of(const bios_call *call, bios_files *files, file_host *root)
{
    uint32_t number = call->arg[0];
    if (number < FILE_STANDARD_STREAMS)
        return (handle){number, number == GUEST_STDIN ? FILE_MODE_READ : FILE_MODE_WRITE, NULL, NULL};
    uint32_t slot = number - FILE_STANDARD_STREAMS;
    if (slot >= FILE_SLOTS)
        return (handle){number, 0, NULL, NULL};
    return (handle){number, files->slots[slot].mode, &files->slots[slot], &root->open[slot]};
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* int _FileClose(int fd, int *errnum). The standard streams stay open. */
uint32_t file_service_close(bios_call *call, bios_files *files, file_host *root)
{
    handle target = handle_of(call, files, root);
    if (target.mode == 0 || !target.file)
        return file_result_finish(call, call->arg[1], target.mode == 0 ? -EBADF : 0);
    *target.file = (bios_file){0};
    return file_result_finish(call, call->arg[1], file_host_close(target.open));
}

static int64_t read_file(bios_call *call, const file_host *root, handle source, uint32_t address, uint32_t size)
{
    if (!(source.mode & FILE_MODE_READ))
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
            file_host_read_at(root, *source.open, source.file->offset, chunk, smaller(size - done, sizeof chunk));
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
uint32_t file_service_read(bios_call *call, bios_files *files, file_host *root)
{
    return file_result_finish(call, call->arg[3],
                              read_file(call, root, handle_of(call, files, root), call->arg[1], call->arg[2]));
}

static int64_t write_chunk(bios_call *call, file_host *root, handle target, const char *chunk, uint32_t size)
{
    if (!target.file) {
        if (root->writer)
            root->writer(root->context, target.number == GUEST_STDERR ? ARIES_GUEST_ERROR : ARIES_GUEST_OUTPUT, chunk,
                         size);
        return size;
    }
    int64_t end = file_host_size_of(root, *target.open);
    if (end < 0)
        return end;
    int64_t offset = target.mode & FILE_MODE_APPEND ? end : target.file->offset;
    if (offset + size > INT32_MAX)
        return -EFBIG;
    uint64_t cost = size + (uint64_t)(offset > end ? offset - end : 0); /* a gap is filled with zeros */
    if (root->written_bytes + cost > FILE_MOST_WRITTEN_BYTES) {
        call_notice(call, "the limit on what a program may write to files is %d GB", FILE_MOST_WRITTEN_BYTES >> 30);
        return -ENOSPC;
    }
    root->written_bytes += cost;
    ssize_t put = pwrite(target.open->descriptor, chunk, size, offset);
    if (put <= 0)
        return put == 0 ? -ENOSPC : -errno;
    target.file->offset = (uint32_t)(offset + put);
    return put;
}

static int64_t write_file(bios_call *call, file_host *root, handle target, uint32_t address, uint32_t size)
{
    if (!(target.mode & FILE_MODE_WRITE))
        return -EBADF;
    if (size > INT32_MAX)
        return -EINVAL;
    uint32_t done = 0;
    while (done < size) {
        char chunk[CHUNK_BYTES];
        uint32_t count = smaller(size - done, sizeof chunk);
        if (!call_read(call, address + done, chunk, count))
            return -EFAULT;
        int64_t put = write_chunk(call, root, target, chunk, count);
        if (put < 0)
            return done > 0 ? done : put;
        done += (uint32_t)put;
    }
    return done;
}

/* int _FileWrite(int fd, const char *bytes, int size, int *errnum) */
uint32_t file_service_write(bios_call *call, bios_files *files, file_host *root)
{
    return file_result_finish(call, call->arg[3],
                              write_file(call, root, handle_of(call, files, root), call->arg[1], call->arg[2]));
}

static int64_t seek_file(const file_host *root, handle target, int32_t distance, uint32_t whence)
{
    if (target.mode == 0)
        return -EBADF;
    if (!target.file)
        return -ESPIPE;
    int64_t origin = 0;
    switch (whence) {
    case GUEST_SEEK_SET: break;
    case GUEST_SEEK_CUR: origin = target.file->offset; break;
    case GUEST_SEEK_END: origin = file_host_size_of(root, *target.open); break;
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
uint32_t file_service_lseek(bios_call *call, bios_files *files, file_host *root)
{
    return file_result_finish(call, call->arg[3],
                              seek_file(root, handle_of(call, files, root), (int32_t)call->arg[1], call->arg[2]));
}

static int stat_file(bios_call *call, const file_host *root, handle target, uint32_t address)
{
    if (target.mode == 0)
        return -EBADF;
    if (!target.file)
        return file_result_stream_stat(call, target.mode & FILE_MODE_READ, address);
    int64_t size = file_host_size_of(root, *target.open);
    bool is_writable = root->writable && target.file->path[0] != '/';
    return size < 0 ? (int)size : file_result_stat(call, is_writable, false, size, address);
}

/* int _FileFstat(int fd, struct stat *status, int *errnum) */
uint32_t file_service_fstat(bios_call *call, bios_files *files, file_host *root)
{
    return file_result_finish(call, call->arg[2], stat_file(call, root, handle_of(call, files, root), call->arg[1]));
}

/* int _FileIsatty(int fd, int *errnum). The standard streams are terminals, wherever the host sends them. */
uint32_t file_service_isatty(bios_call *call, bios_files *files, file_host *root)
{
    handle target = handle_of(call, files, root);
    if (target.number < FILE_STANDARD_STREAMS)
        return 1;
    file_result_finish(call, call->arg[1], target.mode == 0 ? -EBADF : -ENOTTY);
    return 0;
}

/* int _FileIoctl(int fd, int request, void *argument, int *errnum). No request is documented. */
uint32_t file_service_ioctl(bios_call *call, bios_files *files, file_host *root)
{
    if (handle_of(call, files, root).mode == 0)
        return file_result_finish(call, call->arg[3], -EBADF);
    call_notice(call, "request 0x%x is not emulated", call->arg[1]);
    return file_result_finish(call, call->arg[3], -ENOTTY);
}
