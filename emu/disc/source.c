#include "emu/disc/source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    byte_source head;
    int descriptor;
} file_source;

typedef struct {
    byte_source head;
    uint8_t *bytes;
} memory_source;

typedef struct {
    byte_source head;
    byte_source *whole;
    uint64_t offset;
} part_source;

void *source_create(size_t bytes, byte_source head, aries_error *error)
{
    byte_source *source = calloc(1, bytes);
    if (!source) {
        source_free(head.owned);
        fail_with(error, "out of memory");
        return NULL;
    }
    *source = head;
    return source;
}

static bool read_file(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(((file_source *)source)->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0)
            return fail_with(error, "cannot read at offset %" PRIu64 ": %s", offset + done,
                             count ? strerror(errno) : "the file has become shorter");
        done += (size_t)count;
    }
    return true;
}

static void release_file(byte_source *source)
{
    close(((file_source *)source)->descriptor);
}

byte_source *source_of_file(int descriptor, aries_error *error)
{
    struct stat status;
    file_source *file = NULL;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        fail_with(error, "%s", strerror(errno));
    else
        file = source_create(
            sizeof *file, (byte_source){.size = (uint64_t)status.st_size, .read = read_file, .release = release_file},
            error);
    if (file)
        file->descriptor = descriptor;
    else if (descriptor >= 0)
        close(descriptor);
    return (byte_source *)file;
}

static bool read_memory(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    (void)error;
    memcpy(bytes, ((memory_source *)source)->bytes + offset, size);
    return true;
}

static void release_memory(byte_source *source)
{
    free(((memory_source *)source)->bytes);
}

byte_source *source_of_memory(uint8_t *bytes, size_t size, aries_error *error)
{
    memory_source *memory = source_create(
        sizeof *memory, (byte_source){.size = size, .read = read_memory, .release = release_memory}, error);
    if (memory)
        memory->bytes = bytes;
    else
        free(bytes);
    return (byte_source *)memory;
}

byte_source *source_of_copy(const uint8_t *bytes, size_t size, aries_error *error)
{
    uint8_t *copy = malloc(size + !size);
    if (!copy) {
        fail_with(error, "out of memory");
        return NULL;
    }
    return source_of_memory(size ? memcpy(copy, bytes, size) : copy, size, error);
}

static bool read_part(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    const part_source *part = (part_source *)source;
    return source_read(part->whole, part->offset + offset, bytes, size, error);
}

byte_source *source_of_part(byte_source *whole, uint64_t offset, uint64_t size, aries_error *error)
{
    if (!source_require(whole, "the file", offset, size, error))
        return NULL;
    part_source *part = source_create(sizeof *part, (byte_source){.size = size, .read = read_part}, error);
    if (part)
        *part = (part_source){part->head, whole, offset};
    return (byte_source *)part;
}

bool source_require(const byte_source *source, const char *what, uint64_t offset, uint64_t size, aries_error *error)
{
    return (offset <= source->size && size <= source->size - offset) ||
           fail_with(error,
                     "truncated: %s needs %" PRIu64 " bytes at offset %" PRIu64 ", but the end is at offset %" PRIu64,
                     what, size, offset, source->size);
}

bool source_read(byte_source *source, uint64_t offset, void *bytes, size_t size, aries_error *error)
{
    return size == 0 ||
           (source_require(source, "a read", offset, size, error) && source->read(source, offset, bytes, size, error));
}

size_t source_bytes_at(const byte_source *source, uint64_t offset, size_t most)
{
    uint64_t left = offset < source->size ? source->size - offset : 0;
    return left < most ? (size_t)left : most;
}

void source_set_searched(byte_source *source, bool is_searched)
{
    for (; source; source = source->owned)
        source->is_searched = is_searched;
}

void source_free(byte_source *source)
{
    if (!source)
        return;
    if (source->release)
        source->release(source);
    source_free(source->owned);
    free(source);
}
