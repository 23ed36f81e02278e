/* The list of what one container holds: a folder, a ZIP archive or a disc image. Names match in any letter case. */
#ifndef EMU_DISC_VOLUME_H
#define EMU_DISC_VOLUME_H

#include "emu/disc/identify.h"

enum { VOLUME_MOST_ENTRIES = 20000, VOLUME_MOST_DEPTH = 32, VOLUME_PATH_BYTES = 1024, VOLUME_MOST_GIGABYTES = 16 };

typedef enum { STORED_PLAIN, STORED_DEFLATED, STORED_ENCRYPTED, STORED_OTHERWISE } volume_storage;

typedef struct {
    char *path; /* without `.`, `..` or a first slash; a folder's ends in a slash */
    volume_storage storage;
    uint64_t offset, size; /* of its contents, for the kinds of volume that list them */
} volume_entry;

typedef struct disc_volume disc_volume;
struct disc_volume {
    file_kind kind;
    byte_source *source;    /* NULL for a folder */
    char *folder;           /* of the host, without links; NULL unless it is one */
    struct udf_reader *udf; /* NULL unless it is read as UDF */
    byte_source *(*open)(disc_volume *volume, const volume_entry *entry, isa_error *error);
    volume_entry *entries; /* in order of their paths, without regard to case */
    size_t count, seen;    /* the second counts those that were left out too */
};

/* Each returns NULL on failure. The first takes over the source, on failure too. */
disc_volume *volume_of_source(byte_source *source, file_kind kind, isa_error *error);
disc_volume *volume_of_folder(const char *path, isa_error *error);

/* Takes NULL too. */
void volume_free(disc_volume *volume);

/* Prefers the exact spelling, then the first in ASCII order. NULL if there is no such file. */
const volume_entry *volume_file(const disc_volume *volume, const char *path);

/* The first entry whose path starts with `prefix`, or NULL. The others follow it. */
const volume_entry *volume_first_under(const disc_volume *volume, const char *prefix);

/* Compares at most `length` letters, as strncasecmp does in the C locale. */
int volume_compare(const char *a, const char *b, size_t length);

/* Writes a path as entries have them. Fails if it is too long or too deep, or has `..` in it. */
bool volume_tidy_path(const char *path, char tidy[VOLUME_PATH_BYTES]);

/* For the readers of each kind. A path that is NULL, or leads out by `..`, is counted and left out. */
bool volume_add(disc_volume *volume, const char *path, bool is_folder, volume_entry entry, isa_error *error);

/* The readers. Each adds the entries and sets `open`. */
bool volume_list_archive(disc_volume *volume, isa_error *error);
bool volume_list_udf(disc_volume *volume, isa_error *error);
bool volume_list_folder(disc_volume *volume, isa_error *error);

/* Takes NULL too. */
void volume_free_udf(struct udf_reader *udf);

/* Reads a file of a ZIP archive through, and fails unless it has the checksum that the archive gives. */
bool volume_verify_in_zip(disc_volume *volume, const volume_entry *entry, isa_error *error);

#endif
