#include "emu/disc/disc.h"

#include "emu/disc/choice.h"
#include "emu/disc/cue.h"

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
    disc_volume *volumes[DISC_MOST_NESTING];       /* each is read through the one before */
    const volume_entry *chosen[DISC_MOST_NESTING]; /* in each: the next volume's file, or the program */
    int name_lengths[DISC_MOST_NESTING];           /* how much of `path` names each */
    size_t depth;
    char folders[DISC_AREAS][VOLUME_PATH_BYTES]; /* in the last volume */
    char *host_folders[DISC_AREAS];
    char path[NAME_BYTES], files_path[NAME_BYTES], track_path[NAME_BYTES];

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

static const volume_entry *next_entry(nuon_disc *disc, char **inside, aries_error *error)
{
    disc_volume *volume = last_volume(disc);
    const volume_entry *entry = follow(volume, inside);
    if (entry)
        return entry;
    char prefix[VOLUME_PATH_BYTES + 1];
    snprintf(prefix, sizeof prefix, "%s%s", *inside, **inside ? "/" : "");
    if (**inside && !volume_first_under(volume, prefix)) {
        fail_with(error, "there is no %s in this %s", *inside, identify_name(volume->kind));
        return NULL;
    }
    *inside += strlen(*inside);
    return choice_make(volume, prefix, disc->path, error);
}

static const volume_entry **last_chosen(nuon_disc *disc)
{
    return &disc->chosen[disc->depth - 1];
}

/* A large file waits for disc_end_search, so that a container without a program is refused quickly. */
static byte_source *open_chosen(nuon_disc *disc, const volume_entry *entry, aries_error *error)
{
    disc_volume *volume = last_volume(disc);
    *last_chosen(disc) = entry;
    byte_source *source = volume->open(volume, entry, error);
    if (source && entry->size <= source_most_unpacked(0) && !volume_verify(volume, entry, error)) {
        source_free(source);
        return NULL;
    }
    source_set_searched(source, true);
    return source;
}

typedef struct {
    nuon_disc *disc;
    const char *path;
} sheet_place;

static byte_source *open_beside_sheet(void *context, const char *path, aries_error *error)
{
    const sheet_place *sheet = context;
    nuon_disc *disc = sheet->disc;
    const char *slash = strrchr(sheet->path, '/');
    char whole[2 * VOLUME_PATH_BYTES];
    snprintf(whole, sizeof whole, "%.*s%s", slash ? (int)(slash + 1 - sheet->path) : 0, sheet->path, path);
    const volume_entry *entry = volume_file(last_volume(disc), whole);
    if (!entry)
        return NULL;
    memcpy(disc->track_path, disc->files_path, NAME_BYTES);
    extend_path(disc->track_path, entry->path);
    return open_chosen(disc, entry, error);
}

/* A cue sheet stands for its data track. */
static byte_source *open_identified(nuon_disc *disc, const volume_entry *entry, file_kind *kind, aries_error *error)
{
    byte_source *source = open_chosen(disc, entry, error);
    while (source && identify_source(source, kind, error)) {
        if (*kind != KIND_CUE_SHEET)
            return source;
        source = cue_open_track(source, entry->path, open_beside_sheet, &(sheet_place){disc, entry->path}, error);
    }
    source_free(source);
    return NULL;
}

static void add_volume(nuon_disc *disc, disc_volume *volume)
{
    disc->name_lengths[disc->depth] = (int)strlen(disc->path);
    disc->volumes[disc->depth++] = volume;
}

/* Takes over the source. An archive's directory is at its end, to which a deflated one has to be unpacked. */
static bool enter(nuon_disc *disc, byte_source *source, file_kind kind, aries_error *error)
{
    if (disc->depth == DISC_MOST_NESTING) {
        fail_with(error, "nested too deeply: the limit is %d folders, archives and images", DISC_MOST_NESTING);
    } else if (identify_is_archive(kind) && (*last_chosen(disc))->storage == STORED_DEFLATED &&
               source->size > DISC_MOST_INNER_ZIP_BYTES) {
        fail_with(error,
                  "too large: the limit on a deflated archive in an archive is %d MB; unpack the outer one first",
                  DISC_MOST_INNER_ZIP_BYTES >> 20);
    } else {
        add_volume(disc, volume_of_source(source, kind, error));
        return last_volume(disc) != NULL;
    }
    source_free(source);
    return false;
}

static bool settle(nuon_disc *disc, aries_error *error)
{
    const disc_volume *volume = last_volume(disc);
    char *files = disc->folders[DISC_FILES];
    choice_files_folder(volume, *last_chosen(disc), files);
    memcpy(disc->folders[DISC_TOP], files, choice_top_length(volume, files));
    choice_append(disc->files_path, NAME_BYTES, "/");
    choice_append(disc->files_path, NAME_BYTES, files);
    for (int area = 0; volume->folder && area < DISC_AREAS; area++) {
        char path[PATH_MAX + VOLUME_PATH_BYTES];
        snprintf(path, sizeof path, "%s/%.*s", volume->folder, VOLUME_PATH_BYTES - 1, disc->folders[area]);
        disc->host_folders[area] = realpath(path, NULL);
        if (!disc->host_folders[area])
            return fail_with(error, "%s", strerror(errno));
    }
    return true;
}

static bool find_program(nuon_disc *disc, char *inside, aries_error *error)
{
    for (;;) {
        const volume_entry *entry = next_entry(disc, &inside, error);
        if (!entry)
            return false;
        memcpy(disc->files_path, disc->path, NAME_BYTES);
        extend_path(disc->path, entry->path);
        file_kind kind = KIND_OTHER;
        byte_source *source = open_identified(disc, entry, &kind, error);
        if (!source)
            return false;
        if (!identify_is_container(kind)) {
            source_free(source);
            return *inside ? fail_with(error, "%s", strerror(ENOTDIR)) : settle(disc, error);
        }
        if (!enter(disc, source, kind, error))
            return false;
    }
}

/* Takes over the volume. NULL if there is no memory. */
static nuon_disc *create(disc_volume *volume, const char *name)
{
    nuon_disc *disc = calloc(1, sizeof *disc);
    if (!disc) {
        volume_free(volume);
        return NULL;
    }
    pthread_mutex_init(&disc->lock, NULL);
    size_t length = strlen(name);
    while (length > 1 && name[length - 1] == '/')
        length--;
    snprintf(disc->path, PATH_MAX, "%.*s", (int)length, name);
    add_volume(disc, volume);
    return disc;
}

nuon_disc *disc_open(disc_volume *volume, const char *name, const char *inside, aries_error *error)
{
    nuon_disc *disc = create(volume, name);
    if (!disc) {
        fail_with(error, "%s: out of memory", name);
        return NULL;
    }
    aries_error cause;
    char tidy[VOLUME_PATH_BYTES];
    if (!volume_tidy_path(inside, tidy))
        fail_with(&cause, "there is no %s in this %s", inside, identify_name(volume->kind));
    else if (find_program(disc, tidy, &cause))
        return disc;
    fail_with(error, "%s: %s", disc->path, cause.message);
    disc_free(disc);
    return NULL;
}

nuon_disc *disc_of_rom(const char *name, const uint8_t *bytes, size_t size, aries_error *error)
{
    fail_with(error, "out of memory");
    byte_source *source = source_of_copy(bytes, size, error);
    disc_volume *volume = source ? volume_of_source(source, KIND_ROM, error) : NULL;
    return volume ? create(volume, name) : NULL;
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
    for (int area = 0; area < DISC_AREAS; area++)
        free(disc->host_folders[area]);
    free(disc);
}

byte_source *disc_open_program(nuon_disc *disc, aries_error *error)
{
    return last_volume(disc)->open(last_volume(disc), *last_chosen(disc), error);
}

bool disc_end_search(nuon_disc *disc, aries_error *error)
{
    for (size_t i = 1; i < disc->depth; i++)
        source_set_searched(disc->volumes[i]->source, false);
    for (size_t i = 0; i < disc->depth; i++) {
        aries_error cause;
        if (!volume_verify(disc->volumes[i], disc->chosen[i], &cause))
            return fail_with(error, "%.*s/%s: %s", disc->name_lengths[i], disc->path, disc->chosen[i]->path,
                             cause.message);
    }
    return true;
}

bool disc_remark(const nuon_disc *disc, size_t *index, aries_error *remark)
{
    for (size_t i = 0; disc && i < disc->depth; *index -= disc->volumes[i++]->remark_count) {
        if (*index < disc->volumes[i]->remark_count) {
            fail_with(remark, "%.*s: ", disc->name_lengths[i], disc->path);
            choice_append(remark->message, sizeof remark->message, disc->volumes[i]->remarks[*index].message);
            return true;
        }
    }
    return false;
}

const char *disc_program_path(const nuon_disc *disc)
{
    return disc->path;
}

const char *disc_files_path(const nuon_disc *disc)
{
    return disc->files_path;
}

const char *disc_track_path(const nuon_disc *disc)
{
    return disc->track_path[0] ? disc->track_path : NULL;
}

const char *disc_container_name(const nuon_disc *disc, size_t index)
{
    for (size_t i = 0; i < disc->depth; i++) {
        if (disc->volumes[i]->is_raw && index-- == 0)
            return identify_name(KIND_RAW_CD);
        if (index-- == 0)
            return identify_name(disc->volumes[i]->kind);
    }
    return NULL;
}

bool disc_has_top(const nuon_disc *disc)
{
    return strcmp(disc->folders[DISC_TOP], disc->folders[DISC_FILES]) != 0;
}

const char *disc_host_folder(const nuon_disc *disc, disc_area area)
{
    return disc->host_folders[area];
}

static bool has_file(const nuon_disc *disc, const char *path)
{
    const volume_entry *file = NULL;
    return disc_find(disc, DISC_TOP, path, &file) == 0 && file;
}

static bool is_padded(nuon_disc *disc, const char *top)
{
    const disc_volume *volume = last_volume(disc);
    char limit[VOLUME_PATH_BYTES + sizeof "NUON.CD"];
    snprintf(limit, sizeof limit, "%sNUON.CD", top);
    int64_t total = 0;
    for (const volume_entry *entry = volume_first_under(volume, top);
         entry && entry < volume->entries + volume->count && any_case_compare(entry->path, limit, SIZE_MAX) < 0 &&
         total < DISC_LEAST_PADDING;
         entry++) {
        aries_error error;
        int64_t size = entry->path[strlen(entry->path) - 1] == '/' ? 0 : disc_size(disc, entry, &error);
        total += size > 0 ? size : 0;
    }
    return total >= DISC_LEAST_PADDING;
}

disc_layout disc_layout_of(nuon_disc *disc)
{
    const disc_volume *volume = last_volume(disc);
    disc_layout layout = {
        .is_image = identify_is_image(volume->kind),
        .is_raw_cd = volume->is_raw,
        .has_udf = volume->kind == KIND_UDF || (volume->kind == KIND_BRIDGE && !volume->has_bad_udf),
        .has_start_file = has_file(disc, "NUON/nuon.run") || has_file(disc, "NUON.CD"),
    };
    const char *top = layout.is_image ? "" : disc->folders[DISC_TOP];
    const char *path = disc->chosen[disc->depth - 1]->path + strlen(top);
    bool is_nuon_folder = volume->folder && !*top &&
                          any_case_compare(strrchr(volume->folder, '/'), "/NUON", SIZE_MAX) == 0 &&
                          any_case_compare(path, "nuon.run", SIZE_MAX) == 0;
    snprintf(layout.program, sizeof layout.program, "%s%s", is_nuon_folder ? "NUON/" : "", path);
    layout.is_padded = is_padded(disc, top);
    return layout;
}

/* The guest's files */

int disc_find(const nuon_disc *disc, disc_area area, const char *path, const volume_entry **file)
{
    char whole[2 * VOLUME_PATH_BYTES];
    *file = NULL;
    if (!*path)
        return 0;
    if (snprintf(whole, sizeof whole, "%s%s/", disc->folders[area], path) >= (int)sizeof whole)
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
void disc_name_in_folder(const nuon_disc *disc, disc_area area, const char *path, uint32_t index,
                         char name[VOLUME_PATH_BYTES])
{
    const disc_volume *volume = last_volume(disc);
    char prefix[2 * VOLUME_PATH_BYTES];
    size_t skipped = (size_t)snprintf(prefix, sizeof prefix, "%s%s%s", disc->folders[area], path, *path ? "/" : "");
    name[0] = '\0';
    for (const volume_entry *entry = volume_first_under(volume, prefix);
         entry && entry < volume->entries + volume->count && any_case_compare(entry->path, prefix, skipped) == 0;
         entry++) {
        const char *rest = entry->path + skipped;
        size_t length = strcspn(rest, "/");
        length += rest[length] == '/';
        if (length == 0 || (rest[length - 1] == '/' && any_case_compare(rest, name, length) == 0))
            continue;
        snprintf(name, VOLUME_PATH_BYTES, "%.*s", (int)length, rest);
        if (index-- == 0)
            return;
    }
    name[0] = '\0';
}

static byte_source *source_for(nuon_disc *disc, const volume_entry *file, aries_error *error)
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

int64_t disc_size(nuon_disc *disc, const volume_entry *file, aries_error *error)
{
    pthread_mutex_lock(&disc->lock);
    const byte_source *source = source_for(disc, file, error);
    int64_t size = source ? (int64_t)source->size : -1;
    pthread_mutex_unlock(&disc->lock);
    return size;
}

int64_t disc_read(nuon_disc *disc, const volume_entry *file, uint64_t offset, void *bytes, size_t size,
                  aries_error *error)
{
    pthread_mutex_lock(&disc->lock);
    byte_source *source = source_for(disc, file, error);
    size_t count = source ? source_bytes_at(source, offset, size) : 0;
    bool is_read =
        source && volume_verify(last_volume(disc), file, error) && source_read(source, offset, bytes, count, error);
    pthread_mutex_unlock(&disc->lock);
    return is_read ? (int64_t)count : -1;
}
