/*
 * ZIP and 7z archives. A ZIP's stored and deflated files are read in place. Other files can only be unpacked from their
 * start, or in a solid archive from the start of an earlier file, so they are unpacked once and kept.
 *
 * Either way, libarchive reads a file through to verify it. One walk serves for all files, and takes in those that it
 * passes if that costs little more than passing them, so that it seldom has to start again.
 */
#include "emu/disc/archive_walk.h"
#include "emu/disc/spool.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { ZIP_PASSING_BYTES = 16 << 10, SOLID_PASSING_BYTES = 64 << 20, CHUNK_BYTES = 64 << 10 };

/* Each restart after damage may unpack all that lies before it. */
enum { MOST_RESTARTS_AFTER_DAMAGE = 16 };

typedef struct {
    volume_storage storage;
    uint64_t size, spool_offset;
    bool is_verified;
    char *damage; /* why it cannot be read, or NULL */
} archive_member;

typedef struct archive_reader {
    archive_walk walk;
    byte_source *spool;
    uint64_t spooled_bytes; /* what all the files that are not read in place would take */
    unsigned restarts_after_damage;
    archive_member members[VOLUME_MOST_ENTRIES];
    uint8_t chunk[CHUNK_BYTES];
} archive_reader;

typedef struct {
    byte_source head;
    disc_volume *volume;
    const volume_entry *entry;
} spooled_source;

static bool read_through(archive_reader *reader, archive_member *member, aries_error *error)
{
    if (reader->walk.is_disputed)
        return fail_with(error, "corrupt: the archive gives two different CRCs or sizes for it");
    member->spool_offset = reader->spool->size;
    uint64_t total = 0;
    for (ssize_t count; (count = archive_walk_read(&reader->walk, reader->chunk, CHUNK_BYTES, error)) != 0;) {
        if (count < 0)
            return false;
        total += (uint64_t)count;
        if (total > member->size)
            break;
        if (member->storage == STORED_OTHERWISE && !spool_append(reader->spool, reader->chunk, (size_t)count, error))
            return false;
    }
    return total == member->size || fail_with(error, "corrupt: it is not of the size that the archive gives");
}

static bool is_worth_passing_through(const archive_reader *reader, const archive_member *member)
{
    uint64_t most = reader->walk.volume->kind == KIND_7Z ? SOLID_PASSING_BYTES : ZIP_PASSING_BYTES;
    return !member->is_verified && !member->damage && member->storage != STORED_ENCRYPTED && member->size <= most &&
           reader->restarts_after_damage == 0;
}

/* Goes one file on. Fails if the walk cannot get to that file. */
static bool step_towards(archive_reader *reader, const archive_member *wanted, aries_error *error)
{
    archive_walk *walk = &reader->walk;
    if (walk->is_stuck || reader->members + walk->header_count > wanted) {
        reader->restarts_after_damage += walk->is_stuck;
        archive_walk_end(walk);
    }
    if (reader->restarts_after_damage > MOST_RESTARTS_AFTER_DAMAGE)
        return fail_with(error, "corrupt: too many of the archive's files cannot be unpacked");
    struct archive_entry *header = NULL;
    if ((!walk->archive && !archive_walk_start(walk, error)) || !archive_walk_next(walk, &header, error))
        return false;
    if (!header)
        return fail_with(error, "the archive has changed");
    archive_member *member = &reader->members[walk->header_count - 1];
    if (member != wanted && !is_worth_passing_through(reader, member))
        return true;
    member->is_verified = read_through(reader, member, error);
    member->damage = member->is_verified ? NULL : strdup(error->message);
    return member->is_verified || member->damage;
}

static bool verify_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    archive_reader *reader = volume->reader;
    archive_member *member = &reader->members[entry->number];
    if (member->storage == STORED_OTHERWISE && reader->spooled_bytes > source_most_unpacked(volume->source->size))
        return fail_with(error,
                         "too large: the limit on what is unpacked of this kind of archive is %d GB, and %d times its "
                         "packed size; unpack it first",
                         SOURCE_FREE_GIGABYTES, SOURCE_MOST_GROWTH);
    aries_error cause;
    while (!member->is_verified && !member->damage)
        if (!step_towards(reader, member, &cause))
            return fail_with(error, "%s", cause.message);
    return member->is_verified || fail_with(error, "%s", member->damage);
}

static bool read_spooled(byte_source *head, uint64_t offset, uint8_t *bytes, size_t size, aries_error *error)
{
    const spooled_source *source = (spooled_source *)head;
    const archive_reader *reader = source->volume->reader;
    return verify_entry(source->volume, source->entry, error) &&
           source_read(reader->spool, reader->members[source->entry->number].spool_offset + offset, bytes, size, error);
}

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    switch (entry->storage) {
    case STORED_PLAIN: return source_of_part(volume->source, entry->offset, entry->size, error);
    case STORED_DEFLATED: return source_of_deflated(volume->source, entry->offset, entry->size, error);
    case STORED_ENCRYPTED: fail_with(error, VOLUME_NEEDS_PASSWORD); return NULL;
    default: break;
    }
    spooled_source *source =
        source_create(sizeof *source, (byte_source){.size = entry->size, .read = read_spooled}, error);
    if (source)
        *source = (spooled_source){source->head, volume, entry};
    return (byte_source *)source;
}

/* libarchive gives a file's method only in the name of the format, as in "ZIP 2.0 (deflation)". */
static volume_storage storage_of(const archive_walk *walk, struct archive_entry *header)
{
    const char *format = archive_format_name(walk->archive);
    if (archive_entry_is_encrypted(header))
        return STORED_ENCRYPTED;
    if (strstr(format, "(uncompressed)"))
        return STORED_PLAIN;
    return strstr(format, "(deflation)") ? STORED_DEFLATED : STORED_OTHERWISE;
}

/* Symbolic links and devices are left out. Just after a header, libarchive stands at the contents. */
static bool add_entries(disc_volume *volume, archive_walk *walk, aries_error *error)
{
    archive_reader *reader = volume->reader;
    for (struct archive_entry *header; archive_walk_next(walk, &header, error);) {
        if (!header)
            return true;
        bool is_folder = archive_entry_filetype(header) == AE_IFDIR;
        bool is_listed = is_folder || archive_entry_filetype(header) == AE_IFREG;
        volume_entry entry = {.storage = storage_of(walk, header),
                              .offset = (uint64_t)archive_filter_bytes(walk->archive, 0),
                              .size = (uint64_t)archive_entry_size(header)};
        if (!volume_add(volume, is_listed ? archive_entry_pathname(header) : NULL, is_folder, entry, error))
            return false;
        reader->members[walk->header_count - 1] = (archive_member){.storage = entry.storage, .size = entry.size};
        reader->spooled_bytes += entry.storage == STORED_OTHERWISE ? entry.size : 0;
    }
    return false;
}

static void free_reader(void *context)
{
    archive_reader *reader = context;
    for (size_t i = 0; i < VOLUME_MOST_ENTRIES; i++)
        free(reader->members[i].damage);
    archive_walk_end(&reader->walk);
    source_free(reader->spool);
    free(reader);
}

bool volume_list_archive(disc_volume *volume, aries_error *error)
{
    archive_reader *reader = volume->reader = calloc(1, sizeof *reader);
    if (!reader)
        return fail_with(error, "out of memory");
    volume->free_reader = free_reader;
    volume->open = open_entry;
    volume->verify = verify_entry;
    reader->walk.volume = volume;
    reader->spool = spool_create(SPOOL_MEMORY_BYTES, error);

    /* libarchive drops a name that the thread's locale cannot spell. */
    locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t old_locale = uselocale(locale);
    archive_walk walk = {.volume = volume, .is_listing = true};
    bool ok = reader->spool && archive_walk_start(&walk, error) && add_entries(volume, &walk, error);
    archive_walk_end(&walk);
    uselocale(old_locale);
    if (locale)
        freelocale(locale);
    return ok;
}
