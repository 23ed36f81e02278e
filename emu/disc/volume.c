#include "emu/disc/volume.h"

#include "emu/disc/sectors.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Archives made on Windows may have backslashes. */
static const char separators[] = "/\\";

enum { LONGEST_PATH = VOLUME_PATH_BYTES - sizeof "/" }; /* a folder gains a slash */

typedef enum { PATH_TIDY, PATH_LEADS_OUT, PATH_TOO_LONG } path_verdict;

static path_verdict tidy_path(const char *path, char tidy[VOLUME_PATH_BYTES])
{
    size_t length = 0;
    int depth = 0;
    for (size_t name; (name = strcspn(path += strspn(path, separators), separators)) > 0; path += name) {
        if (name <= 2 && strncmp(path, "..", name) == 0) {
            if (name == 2)
                return PATH_LEADS_OUT;
            continue;
        }
        if (++depth > VOLUME_MOST_DEPTH || length + (length > 0) + name > LONGEST_PATH)
            return PATH_TOO_LONG;
        if (length > 0)
            tidy[length++] = '/';
        memcpy(tidy + length, path, name);
        length += name;
    }
    tidy[length] = '\0';
    return PATH_TIDY;
}

bool volume_tidy_path(const char *path, char tidy[VOLUME_PATH_BYTES])
{
    return tidy_path(path, tidy) == PATH_TIDY;
}

bool volume_is_plain_name(const char *name)
{
    return !strpbrk(name, separators) && name[strspn(name, ".")] != '\0';
}

bool volume_check_directory(uint64_t bytes, aries_error *error)
{
    return bytes <= VOLUME_MOST_DIRECTORY_BYTES ||
           fail_with(error, "too large: the limit on the directory of an image or an archive is %d MB",
                     VOLUME_MOST_DIRECTORY_BYTES >> 20);
}

void volume_remark(disc_volume *volume, const char *format, ...)
{
    if (volume->remark_count == VOLUME_MOST_REMARKS) {
        fail_with(&volume->remarks[VOLUME_MOST_REMARKS - 1], "there is more wrong with it than is listed here");
        return;
    }
    aries_error *remark = &volume->remarks[volume->remark_count++];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(remark->message, sizeof remark->message, format, arguments);
    va_end(arguments);
}

static bool check_size(uint64_t size, aries_error *error)
{
    return size <= (uint64_t)VOLUME_MOST_GIGABYTES << 30 ||
           fail_with(error, "too large: the limit on an image or an archive, and on a file in one, is %d GB",
                     VOLUME_MOST_GIGABYTES);
}

bool volume_add(disc_volume *volume, const char *path, bool is_folder, volume_entry entry, aries_error *error)
{
    if (++volume->seen > VOLUME_MOST_ENTRIES)
        return fail_with(error, "too many files: the limit is %d in one %s", VOLUME_MOST_ENTRIES,
                         identify_name(volume->kind));
    char tidy[VOLUME_PATH_BYTES];
    path_verdict verdict = path ? tidy_path(path, tidy) : PATH_LEADS_OUT;
    if (verdict == PATH_TOO_LONG)
        return fail_with(error, "a path in it is too long: the limit is %d bytes, and %d folders deep", LONGEST_PATH,
                         VOLUME_MOST_DEPTH);
    if (!check_size(entry.size, error))
        return false;
    if (verdict == PATH_LEADS_OUT || !tidy[0])
        return true;
    entry.number = volume->seen - 1;
    if (is_folder)
        memcpy(tidy + strlen(tidy), "/", sizeof "/");
    entry.path = strdup(tidy);
    if (!entry.path)
        return fail_with(error, "out of memory");
    volume->entries[volume->count++] = entry;
    return true;
}

static int compare_entries(const void *left, const void *right)
{
    const volume_entry *a = left;
    const volume_entry *b = right;
    int order = any_case_compare(a->path, b->path, SIZE_MAX);
    order = order ? order : strcmp(a->path, b->path);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static bool is_folder_entry(const volume_entry *entry)
{
    return entry->path[strlen(entry->path) - 1] == '/';
}

/* Unpacking an archive leaves the last file of a name, whereas a console finds the first in an image. */
static void drop_namesakes(disc_volume *volume)
{
    bool keeps_last = identify_is_archive(volume->kind);
    size_t count = 0;
    for (size_t first = 0, end; first < volume->count; first = end) {
        const volume_entry *group = &volume->entries[first];
        end = first + 1;
        while (end < volume->count && strcmp(group->path, volume->entries[end].path) == 0)
            end++;
        if (end > first + 1 && !is_folder_entry(group))
            volume_remark(volume, "two files have the same name, %s; the %s one is used", group->path,
                          keeps_last ? "later" : "earlier");
        size_t kept = keeps_last ? end - 1 : first;
        for (size_t i = first; i < end; i++)
            if (i != kept)
                free(volume->entries[i].path);
        volume->entries[count++] = volume->entries[kept];
    }
    volume->count = count;
}

/* On a disc, neither pair could exist. */
static void remark_on_near_namesakes(disc_volume *volume)
{
    for (const volume_entry *entry = volume->entries; entry < volume->entries + volume->count; entry++) {
        char folder[VOLUME_PATH_BYTES + 1];
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): drop_namesakes leaves no freed path below `count` */
        snprintf(folder, sizeof folder, "%s/", entry->path);
        if (is_folder_entry(entry))
            continue;
        if (entry > volume->entries && any_case_compare(entry[-1].path, entry->path, SIZE_MAX) == 0)
            volume_remark(volume,
                          "two files have the same name but for its case, %s and %s; the first is used unless "
                          "the second is spelt exactly",
                          entry[-1].path, entry->path);
        if (volume_first_under(volume, folder))
            volume_remark(volume, "a file and a folder have the same name, %s", entry->path);
    }
}

static void empty(disc_volume *volume)
{
    while (volume->count > 0)
        free(volume->entries[--volume->count].path);
    if (volume->free_reader)
        volume->free_reader(volume->reader);
    volume->free_reader = NULL;
    volume->seen = 0;
}

/* A console reads a DVD as UDF, where the names are whole. */
static bool list_bridge(disc_volume *volume, aries_error *error)
{
    if (!volume_check_iso_length(volume, error))
        return false;
    if (volume_list_udf(volume, error))
        return true;
    volume_remark(volume, "its ISO 9660 names are used, since it cannot be read as UDF: %s", error->message);
    volume->has_bad_udf = true;
    empty(volume);
    return volume_list_iso(volume, error);
}

static bool look_into_sectors(disc_volume *volume, aries_error *error)
{
    volume->is_raw = true;
    volume->source = sectors_data_of(volume->source, error);
    return volume->source && identify_image(volume->source, &volume->kind, error) &&
           (volume->kind != KIND_OTHER || fail_with(error, "the raw CD image " IDENTIFY_NO_FILE_SYSTEM));
}

static bool list(disc_volume *volume, aries_error *error)
{
    if (volume->source && !check_size(volume->source->size, error))
        return false;
    if (volume->kind == KIND_RAW_CD && !look_into_sectors(volume, error))
        return false;
    switch (volume->kind) {
    case KIND_FOLDER: return volume_list_folder(volume, error);
    case KIND_ROM: return volume_list_rom(volume, error);
    case KIND_ZIP: return volume_list_archive(volume, error);
    case KIND_7Z: return identify_check_7z_length(volume->source, error) && volume_list_archive(volume, error);
    case KIND_UDF: return identify_check_udf_length(volume->source, error) && volume_list_udf(volume, error);
    case KIND_BRIDGE: return list_bridge(volume, error);
    default: return volume_list_iso(volume, error);
    }
}

/* Takes over what `start` has. */
static disc_volume *create(disc_volume start, aries_error *error)
{
    disc_volume *volume = malloc(sizeof *volume);
    if (!volume) {
        source_free(start.source);
        free(start.folder);
        fail_with(error, "out of memory");
        return NULL;
    }
    *volume = start;
    volume->entries = malloc(VOLUME_MOST_ENTRIES * sizeof *volume->entries);
    if (!volume->entries) {
        fail_with(error, "out of memory");
    } else if (list(volume, error)) {
        qsort(volume->entries, volume->count, sizeof *volume->entries, compare_entries);
        drop_namesakes(volume);
        if (volume->kind != KIND_FOLDER)
            remark_on_near_namesakes(volume);
        return volume;
    }
    volume_free(volume);
    return NULL;
}

disc_volume *volume_of_source(byte_source *source, file_kind kind, aries_error *error)
{
    return create((disc_volume){.kind = kind, .source = source}, error);
}

disc_volume *volume_of_folder(const char *path, aries_error *error)
{
    char *folder = realpath(path, NULL);
    if (folder)
        return create((disc_volume){.kind = KIND_FOLDER, .folder = folder}, error);
    fail_with(error, "%s", strerror(errno));
    return NULL;
}

void volume_free(disc_volume *volume)
{
    if (!volume)
        return;
    empty(volume);
    source_free(volume->source);
    free(volume->entries);
    free(volume->folder);
    free(volume);
}

bool volume_verify(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    return !volume->verify || volume->verify(volume, entry, error);
}

const volume_entry *volume_first_under(const disc_volume *volume, const char *prefix)
{
    size_t length = strlen(prefix);
    size_t low = 0;
    for (size_t high = volume->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (any_case_compare(volume->entries[middle].path, prefix, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_there = low < volume->count && any_case_compare(volume->entries[low].path, prefix, length) == 0;
    return is_there ? &volume->entries[low] : NULL;
}

const volume_entry *volume_file(const disc_volume *volume, const char *path)
{
    const volume_entry *first = volume_first_under(volume, path);
    if (!first || strlen(first->path) != strlen(path))
        return NULL;
    for (const volume_entry *entry = first;
         entry < volume->entries + volume->count && any_case_compare(entry->path, path, SIZE_MAX) == 0; entry++)
        if (strcmp(entry->path, path) == 0)
            return entry;
    return first;
}
