#include "emu/disc/disc.h"

#include "emu/disc/choice.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than a guest can have open, so that reading them in turn starts none afresh. */
enum { KEPT_FILES = 40 };

enum { NAME_BYTES = PATH_MAX + DISC_MOST_NESTING * VOLUME_PATH_BYTES };

typedef struct {
    const volume_entry *entry;
    byte_source *source;
    uint64_t used;
} kept_file;

struct nuon_disc {
    disc_volume *volumes[DISC_MOST_NESTING]; /* each is read through the one before */
    size_t depth;
    const volume_entry *program;
    char folder[VOLUME_PATH_BYTES]; /* that stands for NUON, in the last volume */
    char *host_folder;
    char path[NAME_BYTES], files_path[NAME_BYTES];

    pthread_mutex_t lock; /* over these, and all reading */
    kept_file kept[KEPT_FILES];
    uint64_t clock;
};

static disc_volume *last_volume(const nuon_disc *disc)
{
    return disc->volumes[disc->depth - 1];
}

/* Finding the program */

static void extend_path(char path[NAME_BYTES], const char *more)
{
    if (*more) {
        choice_append(path, NAME_BYTES, "/");
        choice_append(path, NAME_BYTES, more);
    }
}

/* The file that `*inside` starts with, which it then moves past. NULL if it starts with none. */
static const volume_entry *follow(const disc_volume *volume, char **inside)
{
    for (char *end = *inside; *end;) {
        end += strcspn(end, "/");
        char kept = *end;
        *end = '\0';
        const volume_entry *entry = volume_file(volume, *inside);
        *end = kept;
        end += kept != '\0';
        if (entry) {
            *inside = end;
            return entry;
        }
    }
    return NULL;
}

static const volume_entry *next_entry(nuon_disc *disc, char **inside, isa_error *error)
{
    disc_volume *volume = last_volume(disc);
    const volume_entry *entry = follow(volume, inside);
    if (entry)
        return entry;
    char prefix[VOLUME_PATH_BYTES + 1];
    snprintf(prefix, sizeof prefix, "%s%s", *inside, **inside ? "/" : "");
    if (**inside && !volume_first_under(volume, prefix)) {
        isa_fail(error, "there is no %s in this %s", *inside, identify_name(volume->kind));
        return NULL;
    }
    *inside += strlen(*inside);
    return choice_make(volume, prefix, disc->path, error);
}

/* Takes over the source. A ZIP archive's directory is at its end, to which a deflated one has to be unpacked. */
static bool enter(nuon_disc *disc, const volume_entry *entry, byte_source *source, file_kind kind, isa_error *error)
{
    if (disc->depth == DISC_MOST_NESTING) {
        isa_fail(error, "nested too deeply: the limit is %d folders, archives and images", DISC_MOST_NESTING);
    } else if (kind == KIND_ZIP && entry->storage == STORED_DEFLATED && source->size > DISC_MOST_INNER_ZIP_BYTES) {
        isa_fail(error, "too large: the limit on a deflated archive in an archive is %d MB; unpack the outer one first",
                 DISC_MOST_INNER_ZIP_BYTES >> 20);
    } else {
        source->is_searched = true;
        disc->volumes[disc->depth] = volume_of_source(source, kind, error);
        return disc->volumes[disc->depth++] != NULL;
    }
    source_free(source);
    return false;
}

static bool settle_on(nuon_disc *disc, const volume_entry *program, isa_error *error)
{
    const disc_volume *volume = last_volume(disc);
    disc->program = program;
    choice_files_folder(volume, program, disc->folder);
    choice_append(disc->files_path, NAME_BYTES, "/");
    choice_append(disc->files_path, NAME_BYTES, disc->folder);
    if (!volume->folder)
        return true;
    char path[PATH_MAX + VOLUME_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", volume->folder, disc->folder);
    disc->host_folder = realpath(path, NULL);
    return disc->host_folder || isa_fail(error, "%s", strerror(errno));
}

static bool find_program(nuon_disc *disc, char *inside, isa_error *error)
{
    for (;;) {
        const volume_entry *entry = next_entry(disc, &inside, error);
        if (!entry)
            return false;
        memcpy(disc->files_path, disc->path, NAME_BYTES);
        extend_path(disc->path, entry->path);
        file_kind kind = KIND_OTHER;
        byte_source *source = last_volume(disc)->open(last_volume(disc), entry, error);
        bool is_read = source && identify_source(source, &kind, error);
        if (!is_read || !identify_is_container(kind)) {
            source_free(source);
            return is_read && (*inside ? isa_fail(error, "%s", strerror(ENOTDIR)) : settle_on(disc, entry, error));
        }
        if (!enter(disc, entry, source, kind, error))
            return false;
    }
}

nuon_disc *disc_open(disc_volume *volume, const char *name, const char *inside, isa_error *error)
{
    nuon_disc *disc = calloc(1, sizeof *disc);
    if (!disc) {
        volume_free(volume);
        isa_fail(error, "%s: out of memory", name);
        return NULL;
    }
    pthread_mutex_init(&disc->lock, NULL);
    disc->volumes[disc->depth++] = volume;
    size_t length = strlen(name);
    while (length > 1 && name[length - 1] == '/')
        length--;
    snprintf(disc->path, PATH_MAX, "%.*s", (int)length, name);

    isa_error cause;
    char tidy[VOLUME_PATH_BYTES];
    if (!volume_tidy_path(inside, tidy))
        isa_fail(&cause, "there is no %s in this %s", inside, identify_name(volume->kind));
    else if (find_program(disc, tidy, &cause))
        return disc;
    isa_fail(error, "%s: %s", disc->path, cause.message);
    disc_free(disc);
    return NULL;
}

void disc_free(nuon_disc *disc)
{
    if (!disc)
        return;
    for (int i = 0; i < KEPT_FILES; i++)
        source_free(disc->kept[i].source);
    while (disc->depth > 0)
        volume_free(disc->volumes[--disc->depth]);
    pthread_mutex_destroy(&disc->lock);
    free(disc->host_folder);
    free(disc);
}

byte_source *disc_open_program(nuon_disc *disc, isa_error *error)
{
    return last_volume(disc)->open(last_volume(disc), disc->program, error);
}

bool disc_verify_program(nuon_disc *disc, isa_error *error)
{
    return last_volume(disc)->kind != KIND_ZIP || volume_verify_in_zip(last_volume(disc), disc->program, error);
}

void disc_end_search(nuon_disc *disc)
{
    for (size_t i = 1; i < disc->depth; i++)
        disc->volumes[i]->source->is_searched = false;
}

const char *disc_program_path(const nuon_disc *disc)
{
    return disc->path;
}

const char *disc_files_path(const nuon_disc *disc)
{
    return disc->files_path;
}

const char *disc_container_name(const nuon_disc *disc, size_t index)
{
    return index < disc->depth ? identify_name(disc->volumes[index]->kind) : NULL;
}

const char *disc_host_folder(const nuon_disc *disc)
{
    return disc->host_folder;
}

/* The guest's files */

int disc_find(const nuon_disc *disc, const char *path, const volume_entry **file)
{
    char whole[2 * VOLUME_PATH_BYTES];
    *file = NULL;
    if (!*path)
        return 0;
    if (snprintf(whole, sizeof whole, "%s%s/", disc->folder, path) >= (int)sizeof whole)
        return ENAMETOOLONG;
    bool is_folder = volume_first_under(last_volume(disc), whole) != NULL;
    whole[strlen(whole) - 1] = '\0';
    *file = volume_file(last_volume(disc), whole);
    if (*file || is_folder)
        return 0;
    char *rest = whole;
    return follow(last_volume(disc), &rest) ? ENOTDIR : ENOENT;
}

/* An archive need not list its folders, so each is known by what is in it. */
void disc_name_in_folder(const nuon_disc *disc, const char *path, uint32_t index, char name[VOLUME_PATH_BYTES])
{
    const disc_volume *volume = last_volume(disc);
    char prefix[2 * VOLUME_PATH_BYTES];
    size_t skipped = (size_t)snprintf(prefix, sizeof prefix, "%s%s%s", disc->folder, path, *path ? "/" : "");
    name[0] = '\0';
    for (const volume_entry *entry = volume_first_under(volume, prefix);
         entry && entry < volume->entries + volume->count && volume_compare(entry->path, prefix, skipped) == 0;
         entry++) {
        const char *rest = entry->path + skipped;
        size_t length = strcspn(rest, "/");
        length += rest[length] == '/';
        if (length == 0 || (rest[length - 1] == '/' && volume_compare(rest, name, length) == 0))
            continue;
        snprintf(name, VOLUME_PATH_BYTES, "%.*s", (int)length, rest);
        if (index-- == 0)
            return;
    }
    name[0] = '\0';
}

static byte_source *source_for(nuon_disc *disc, const volume_entry *file, isa_error *error)
{
    kept_file *slot = disc->kept;
    for (kept_file *kept = disc->kept; kept < disc->kept + KEPT_FILES && slot->entry != file; kept++)
        if (kept->entry == file || kept->used < slot->used)
            slot = kept;
    if (slot->entry != file || !slot->source) {
        source_free(slot->source);
        *slot = (kept_file){file, last_volume(disc)->open(last_volume(disc), file, error), 0};
    }
    slot->used = ++disc->clock;
    return slot->source;
}

int64_t disc_size(nuon_disc *disc, const volume_entry *file, isa_error *error)
{
    pthread_mutex_lock(&disc->lock);
    const byte_source *source = source_for(disc, file, error);
    int64_t size = source ? (int64_t)source->size : -1;
    pthread_mutex_unlock(&disc->lock);
    return size;
}

int64_t disc_read(nuon_disc *disc, const volume_entry *file, uint64_t offset, void *bytes, size_t size,
                  isa_error *error)
{
    pthread_mutex_lock(&disc->lock);
    byte_source *source = source_for(disc, file, error);
    size_t count = source ? source_bytes_at(source, offset, size) : 0;
    bool is_read = source && source_read(source, offset, bytes, count, error);
    pthread_mutex_unlock(&disc->lock);
    return is_read ? (int64_t)count : -1;
}
