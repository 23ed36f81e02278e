#include "emu/bios/file_result.h"

#include "isa/base/bytes.h"

#include <errno.h>

/*
 * Byte offsets in struct stat. The SDK's C library was compiled with a 16-bit st_ino and its headers have a 32-bit
 * one, so the library finds every field LIBRARY_SHIFT bytes earlier, in a shorter structure. The fields that matter go
 * in both places, and the spare words at the end are left alone.
 */
enum { STAT_MODE = 8, STAT_NLINK = 12, STAT_SIZE = 20, STAT_BLKSIZE = 48, STAT_BLOCKS = 52, STAT_BYTES = 56 };
enum { LIBRARY_SHIFT = 4 };

enum { GUEST_S_IFCHR = 0020000, GUEST_S_IFDIR = 0040000, GUEST_S_IFREG = 0100000 };
enum { ALL_READ = 0444, ALL_WRITE = 0222, ALL_SEARCH = 0111 };

enum { SECTOR_BYTES = 2048, STAT_BLOCK_BYTES = 512 };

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

uint32_t file_result_finish(bios_call *call, uint32_t errnum, int64_t result)
{
    if (result >= 0)
        return (uint32_t)result;
    if (errnum != 0)
        call_store(call, errnum, guest_errno((int)-result));
    return UINT32_MAX;
}

/* The host's times, owners and inode numbers are left out, so that a run does not depend on them. */
static int store_stat(bios_call *call, uint32_t address, uint32_t mode, uint32_t size)
{
    uint8_t bytes[STAT_BYTES] = {[STAT_NLINK + 1] = 1};
    for (int shift = 0; shift <= LIBRARY_SHIFT; shift += LIBRARY_SHIFT) {
        isa_put_bytes(bytes + STAT_MODE - shift, 4, mode);
        isa_put_bytes(bytes + STAT_SIZE - shift, 4, size);
        isa_put_bytes(bytes + STAT_BLKSIZE - shift, 4, SECTOR_BYTES);
    }
    isa_put_bytes(bytes + STAT_BLOCKS, 4, (size + STAT_BLOCK_BYTES - 1) / STAT_BLOCK_BYTES);
    return call_write(call, address, bytes, sizeof bytes) ? 0 : -EFAULT;
}

int file_result_stat(bios_call *call, bool is_writable, bool is_folder, int64_t size, uint32_t address)
{
    uint32_t permissions = is_writable ? ALL_READ | ALL_WRITE : ALL_READ;
    if (is_folder)
        return store_stat(call, address, GUEST_S_IFDIR | ALL_SEARCH | permissions, 0);
    if (size > INT32_MAX)
        return -EFBIG;
    return store_stat(call, address, GUEST_S_IFREG | permissions, (uint32_t)size);
}

int file_result_stream_stat(bios_call *call, bool is_input, uint32_t address)
{
    return store_stat(call, address, GUEST_S_IFCHR | (is_input ? ALL_READ : ALL_WRITE), 0);
}
