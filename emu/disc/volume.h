/* The list of what one container holds: a folder, an archive or a disc image. Names match in any letter case. */
#ifndef EMU_DISC_VOLUME_H
#define EMU_DISC_VOLUME_H

#include "emu/disc/identify.h"
#include "isa/base/any_case.h"

enum { VOLUME_MOST_ENTRIES = 20000, VOLUME_MOST_DEPTH = 32, VOLUME_PATH_BYTES = 1024, VOLUME_MOST_GIGABYTES = 16 };

enum { VOLUME_MOST_DIRECTORY_BYTES = 64 << 20, VOLUME_MOST_REMARKS = 8 };

#define VOLUME_NEEDS_PASSWORD "encrypted: unpack the archive with its password first"

typedef enum { STORED_PLAIN, STORED_DEFLATED, STORED_ENCRYPTED, STORED_OTHERWISE } volume_storage;

typedef struct {
    char *path; /* without `.`, `..` or a first slash; a folder's ends in a slash */
    volume_storage storage;
    uint64_t offset, size; /* of its contents, for the kinds of volume that list them */
    size_t number;         /* in the container's own order, counting those that were left out */
} volume_entry;

typedef struct disc_volume disc_volume;
struct disc_volume {
    file_kind kind;
    byte_source *source; /* NULL for a folder */
    char *folder;        /* of the host, without links; NULL unless it is one */
    bool is_raw;         /* the image is the data of a raw CD image's sectors */
    bool has_bad_udf;    /* a bridge image is being read as ISO 9660 */
    void *reader;        /* what the reader of its kind keeps, if anything */
    void (*free_reader)(void *reader);
    byte_source *(*open)(disc_volume *volume, const volume_entry *entry, aries_error *error);
    bool (*verify)(disc_volume *volume, const volume_entry *entry, aries_error *error); /* or NULL */
    volume_entry *entries;                    /* in order of their paths, without regard to case */
    size_t count, seen;                       /* the second counts those that were left out too */
    aries_error remarks[VOLUME_MOST_REMARKS]; /* what the user should know of, though it does not stop the reading */
    size_t remark_count;
};

/* Each returns NULL on failure. The first takes over the source, on failure too. */
disc_volume *volume_of_source(byte_source *source, file_kind kind, aries_error *error);
disc_volume *volume_of_folder(const char *path, aries_error *error);

/* Takes NULL too. */
void volume_free(disc_volume *volume);

/*
 * Fails unless the file has the checksum that its container gives, if there is one. The first call for a file reads it
 * through. What `open` gives is not to be trusted before that.
 */
bool volume_verify(disc_volume *volume, const volume_entry *entry, aries_error *error);

/* Prefers the exact spelling, then the first in ASCII order. NULL if there is no such file. */
const volume_entry *volume_file(const disc_volume *volume, const char *path);

/* The first entry whose path starts with `prefix`, or NULL. The others follow it. */
const volume_entry *volume_first_under(const disc_volume *volume, const char *prefix);

/* Writes a path as entries have them. Fails if it is too long or too deep, or has `..` in it. */
bool volume_tidy_path(const char *path, char tidy[VOLUME_PATH_BYTES]);

/* For the readers of each kind. A path that is NULL, or leads out by `..`, is counted and left out. */
bool volume_add(disc_volume *volume, const char *path, bool is_folder, volume_entry entry, aries_error *error);

/* Dots and slashes that would be tidied away could not be found again, and would not count towards the depth. */
bool volume_is_plain_name(const char *name);

/* Fails if a directory of so many bytes is past the limit. */
bool volume_check_directory(uint64_t bytes, aries_error *error);

__attribute__((format(printf, 2, 3))) void volume_remark(disc_volume *volume, const char *format, ...);

/* The readers. Each adds the entries and sets `open`. */
bool volume_list_archive(disc_volume *volume, aries_error *error);
bool volume_list_iso(disc_volume *volume, aries_error *error);
bool volume_list_udf(disc_volume *volume, aries_error *error);
bool volume_list_rom(disc_volume *volume, aries_error *error);
bool volume_list_folder(disc_volume *volume, aries_error *error);

/* Fails if an ISO 9660 image is shorter than its descriptors say. */
bool volume_check_iso_length(disc_volume *volume, aries_error *error);

#endif
