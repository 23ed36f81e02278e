/*
 * ZIP archives and ISO 9660 images, listed by libarchive. That reads files only forwards and one at a time, so the list
 * notes where each one's contents lie, and they are read from there.
 */
#include "emu/disc/volume.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

enum { BUFFER_BYTES = 4096 };

/* libarchive takes a whole directory into memory before it gives the first header, however large that claims to be. */
enum { MOST_DIRECTORY_BYTES = 64 << 20 };

typedef struct {
    disc_volume *volume;
    struct archive *archive;
    uint64_t position;
    size_t held_bytes; /* read since libarchive last returned anything */
    bool has_failed;   /* in reading the source, and `error` says how */
    isa_error *error;
    locale_t locale, old_locale;
    uint8_t buffer[BUFFER_BYTES];
} archive_walk;

static bool hold(archive_walk *walk, size_t count)
{
    walk->held_bytes += count;
    return walk->held_bytes <= MOST_DIRECTORY_BYTES ||
           isa_fail(walk->error, "too large: the limit on the directory of an image or an archive is %d MB",
                    MOST_DIRECTORY_BYTES >> 20);
}

static la_ssize_t read_more(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    archive_walk *walk = context;
    size_t count = source_bytes_at(walk->volume->source, walk->position, sizeof walk->buffer);
    if (!hold(walk, count) || !source_read(walk->volume->source, walk->position, walk->buffer, count, walk->error)) {
        walk->has_failed = true;
        return ARCHIVE_FATAL;
    }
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

static bool fail_in_libarchive(const archive_walk *walk)
{
    const char *cause = archive_error_string(walk->archive);
    if (walk->has_failed)
        return false;
    return isa_fail(walk->error, "corrupt: the %s cannot be read at offset %lld: %.*s",
                    identify_name(walk->volume->kind), (long long)archive_filter_bytes(walk->archive, 0),
                    cause ? (int)strcspn(cause, "\n") : 0, cause ? cause : "");
}

/* libarchive drops a name that the thread's locale cannot spell. */
static bool start_walk(archive_walk *walk)
{
    walk->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    walk->old_locale = uselocale(walk->locale);
    walk->archive = archive_read_new();
    if (!walk->archive)
        return isa_fail(walk->error, "out of memory");
    bool is_zip = walk->volume->kind == KIND_ZIP;
    (is_zip ? archive_read_support_format_zip_seekable : archive_read_support_format_iso9660)(walk->archive);
    archive_read_set_seek_callback(walk->archive, seek);
    if (archive_read_open2(walk->archive, walk, NULL, read_more, skip, NULL) == ARCHIVE_OK)
        return true;
    if (walk->has_failed || !is_zip)
        return fail_in_libarchive(walk);
    return isa_fail(walk->error, "truncated: the ZIP archive has no directory at its end, at offset %llu",
                    (unsigned long long)walk->volume->source->size);
}

static void end_walk(archive_walk *walk)
{
    archive_read_free(walk->archive);
    uselocale(walk->old_locale);
    if (walk->locale)
        freelocale(walk->locale);
}

/* Sets `header` to NULL after the last. */
static bool next_header(archive_walk *walk, struct archive_entry **header)
{
    int status = archive_read_next_header(walk->archive, header);
    walk->held_bytes = 0;
    if (status == ARCHIVE_EOF)
        *header = NULL;
    return status >= ARCHIVE_WARN || fail_in_libarchive(walk);
}

/* Just after a header, libarchive stands at the contents. */
static uint64_t contents_offset(const archive_walk *walk)
{
    return (uint64_t)archive_filter_bytes(walk->archive, 0);
}

/* libarchive gives a file's method only in the name of the format, as in "ZIP 2.0 (deflation)". */
static volume_storage storage_of(const archive_walk *walk, struct archive_entry *header)
{
    const char *format = archive_format_name(walk->archive);
    if (archive_entry_is_encrypted(header))
        return STORED_ENCRYPTED;
    if (walk->volume->kind != KIND_ZIP || strstr(format, "(uncompressed)"))
        return STORED_PLAIN;
    return strstr(format, "(deflation)") ? STORED_DEFLATED : STORED_OTHERWISE;
}

/* Symbolic links and devices are left out. In an image, a hard link follows the file whose contents it shares. */
static bool add_entries(archive_walk *walk)
{
    volume_entry entry = {0};
    for (struct archive_entry *header; next_header(walk, &header);) {
        if (!header)
            return true;
        bool is_folder = archive_entry_filetype(header) == AE_IFDIR;
        bool is_listed = is_folder || archive_entry_filetype(header) == AE_IFREG;
        if (!archive_entry_hardlink(header))
            entry = (volume_entry){NULL, storage_of(walk, header), contents_offset(walk),
                                   (uint64_t)archive_entry_size(header)};
        if (!volume_add(walk->volume, is_listed ? archive_entry_pathname(header) : NULL, is_folder, entry, walk->error))
            return false;
    }
    return false;
}

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, isa_error *error)
{
    switch (entry->storage) {
    case STORED_PLAIN: return source_of_part(volume->source, entry->offset, entry->size, error);
    case STORED_DEFLATED: return source_of_deflated(volume->source, entry->offset, entry->size, error);
    case STORED_ENCRYPTED: isa_fail(error, "encrypted: unpack the archive with its password first"); break;
    default: isa_fail(error, "compressed by a method other than deflate: unpack the archive first"); break;
    }
    return NULL;
}

bool volume_list_archive(disc_volume *volume, isa_error *error)
{
    archive_walk walk = {.volume = volume, .error = error};
    volume->open = open_entry;
    bool ok = start_walk(&walk) && add_entries(&walk);
    end_walk(&walk);
    return ok;
}

static bool read_through(archive_walk *walk, const volume_entry *entry)
{
    struct archive_entry *header;
    do {
        if (!next_header(walk, &header))
            return false;
    } while (header && contents_offset(walk) != entry->offset);
    uint8_t bytes[BUFFER_BYTES];
    la_ssize_t count = 0;
    uint64_t total = 0;
    while (header && total <= entry->size && (count = archive_read_data(walk->archive, bytes, sizeof bytes)) > 0) {
        total += (uint64_t)count;
        walk->held_bytes = 0;
    }
    if (count < 0)
        return fail_in_libarchive(walk);
    return total == entry->size || isa_fail(walk->error, "corrupt: it is not of the size that the archive gives");
}

bool volume_verify_in_zip(disc_volume *volume, const volume_entry *entry, isa_error *error)
{
    archive_walk walk = {.volume = volume, .error = error};
    bool ok = start_walk(&walk) && read_through(&walk, entry);
    end_walk(&walk);
    return ok;
}
