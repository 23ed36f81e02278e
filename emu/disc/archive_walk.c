#include "emu/disc/archive_walk.h"

#include <stdio.h>
#include <string.h>

/* libarchive takes a whole directory into memory before it gives the first header, however large that claims to be. */
static la_ssize_t read_more(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    archive_walk *walk = context;
    size_t count = source_bytes_at(walk->volume->source, walk->position, sizeof walk->buffer);
    walk->held_bytes += count;
    if ((walk->is_listing && !volume_check_directory(walk->held_bytes, &walk->cause)) ||
        !source_read(walk->volume->source, walk->position, walk->buffer, count, &walk->cause))
        return ARCHIVE_FATAL;
    walk->position += count;
    *bytes = walk->buffer;
    return (la_ssize_t)count;
}

static la_int64_t skip(struct archive *archive, void *context, la_int64_t wanted)
{
    (void)archive;
    archive_walk *walk = context;
    size_t count = source_bytes_at(walk->volume->source, walk->position, (size_t)wanted);
    walk->position += count;
    return (la_int64_t)count;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t distance, int whence)
{
    (void)archive;
    archive_walk *walk = context;
    uint64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? walk->position : walk->volume->source->size;
    uint64_t position = origin + (uint64_t)distance;
    if (position > walk->volume->source->size)
        return ARCHIVE_FATAL;
    walk->position = position;
    return (la_int64_t)position;
}

static const char *complaint_of(const archive_walk *walk)
{
    const char *complaint = archive_error_string(walk->archive);
    return complaint ? complaint : "its data makes no sense";
}

/* libarchive tells the kinds of failure apart only in words. */
static bool fail_in_libarchive(archive_walk *walk, la_ssize_t status, aries_error *error)
{
    const char *complaint = complaint_of(walk);
    int length = (int)strcspn(complaint, "\n");
    walk->is_stuck = status == ARCHIVE_FATAL;
    if (walk->cause.message[0])
        return fail_with(error, "%s", walk->cause.message);
    if (strstr(complaint, "header is encrypted"))
        return fail_with(error, VOLUME_NEEDS_PASSWORD);
    if (strstr(complaint, "upported") || strstr(complaint, "Unknown codec"))
        return fail_with(error, "compressed by a method that Aries cannot unpack (%.*s): unpack the archive first",
                         length, complaint);
    return fail_with(error, "corrupt: the %s cannot be read at offset %lld: %.*s", identify_name(walk->volume->kind),
                     (long long)archive_filter_bytes(walk->archive, 0), length, complaint);
}

bool archive_walk_start(archive_walk *walk, aries_error *error)
{
    walk->archive = archive_read_new();
    if (!walk->archive)
        return fail_with(error, "out of memory");
    bool is_zip = walk->volume->kind == KIND_ZIP;
    (is_zip ? archive_read_support_format_zip_seekable : archive_read_support_format_7zip)(walk->archive);
    archive_read_set_seek_callback(walk->archive, seek);
    if (archive_read_open2(walk->archive, walk, NULL, read_more, skip, NULL) == ARCHIVE_OK)
        return true;
    if (walk->cause.message[0] || !is_zip)
        return fail_in_libarchive(walk, ARCHIVE_FATAL, error);
    return fail_with(error, "truncated: the ZIP archive has no directory at its end, at offset %llu",
                     (unsigned long long)walk->volume->source->size);
}

void archive_walk_end(archive_walk *walk)
{
    archive_read_free(walk->archive);
    *walk = (archive_walk){.volume = walk->volume, .is_listing = walk->is_listing};
}

bool archive_walk_next(archive_walk *walk, struct archive_entry **header, aries_error *error)
{
    int status = archive_read_next_header(walk->archive, header);
    walk->held_bytes = 0;
    walk->header_count++;
    walk->is_disputed = status == ARCHIVE_WARN && strstr(complaint_of(walk), "Inconsistent");
    if (status == ARCHIVE_EOF)
        *header = NULL;
    return status >= ARCHIVE_WARN || fail_in_libarchive(walk, ARCHIVE_FATAL, error);
}

ssize_t archive_walk_read(archive_walk *walk, uint8_t *bytes, size_t size, aries_error *error)
{
    la_ssize_t count = archive_read_data(walk->archive, bytes, size);
    return count >= 0 || fail_in_libarchive(walk, count, error) ? count : -1;
}
