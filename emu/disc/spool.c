#include "emu/disc/spool.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    byte_source head; /* which owns the file, once there is one */
    uint8_t *memory;
    size_t room, most_room;
    int descriptor;
} spool_source;

static size_t bytes_in_memory(const spool_source *spool, uint64_t offset, size_t size)
{
    return source_bytes_at(&(byte_source){.size = spool->most_room}, offset, size);
}

static bool read_spool(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    const spool_source *spool = (spool_source *)source;
    size_t count = bytes_in_memory(spool, offset, size);
    if (count > 0)
        memcpy(bytes, spool->memory + offset, count);
    return source_read(source->owned, offset + count - spool->most_room, bytes + count, size - count, error);
}

static void release_spool(byte_source *source)
{
    free(((spool_source *)source)->memory);
}

byte_source *spool_create(size_t memory_bytes, aries_error *error)
{
    spool_source *spool =
        source_create(sizeof *spool, (byte_source){.read = read_spool, .release = release_spool}, error);
    if (spool)
        spool->most_room = memory_bytes;
    return (byte_source *)spool;
}

static bool append_to_memory(spool_source *spool, const uint8_t *bytes, size_t size, aries_error *error)
{
    size_t end = (size_t)spool->head.size + size;
    if (end > spool->room) {
        size_t room = bytes_in_memory(spool, 0, 2 * end);
        uint8_t *larger = realloc(spool->memory, room);
        if (!larger)
            return fail_with(error, "out of memory");
        spool->memory = larger;
        spool->room = room;
    }
    memcpy(spool->memory + spool->head.size, bytes, size);
    spool->head.size = end;
    return true;
}

/* Not /tmp, which is often in memory. */
static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

static bool fail_in_file(aries_error *error)
{
    return fail_with(error,
                     "cannot unpack it into %s: %s; set TMPDIR to a folder with room, or unpack the archive first",
                     temporary_folder(), strerror(errno));
}

static bool create_file(spool_source *spool, aries_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/aries-XXXXXX", temporary_folder());
    spool->descriptor = mkstemp(path);
    if (spool->descriptor < 0) {
        fail_in_file(error);
        return false;
    }
    unlink(path);
    spool->head.owned = source_of_file(spool->descriptor, error);
    return spool->head.owned != NULL;
}

bool spool_append(byte_source *source, const uint8_t *bytes, size_t size, aries_error *error)
{
    spool_source *spool = (spool_source *)source;
    size_t done = bytes_in_memory(spool, source->size, size);
    if ((done > 0 && !append_to_memory(spool, bytes, done, error)) ||
        (done < size && !source->owned && !create_file(spool, error)))
        return false;
    while (done < size) {
        ssize_t count = write(spool->descriptor, bytes + done, size - done);
        if (count < 0)
            return fail_in_file(error);
        done += (size_t)count;
        source->size += (size_t)count;
        source->owned->size += (size_t)count;
    }
    return true;
}
