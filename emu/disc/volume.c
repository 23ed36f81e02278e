#include "emu/disc/volume.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Archives made on Windows may have backslashes. */
static const char separators[] = "/\\";

enum { LONGEST_PATH = VOLUME_PATH_BYTES - sizeof "/" }; /* a folder gains a slash */

typedef enum { PATH_TIDY, PATH_LEADS_OUT, PATH_TOO_LONG } path_verdict;

static int fold(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

int volume_compare(const char *a, const char *b, size_t length)
{
    for (; length > 0 && (*a || *b); a++, b++, length--)
        if (fold(*a) != fold(*b))
            return fold(*a) - fold(*b);
    return 0;
}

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

static bool check_size(uint64_t size, isa_error *error)
{
    return size <= (uint64_t)VOLUME_MOST_GIGABYTES << 30 ||
           isa_fail(error, "too large: the limit on an image or an archive, and on a file in one, is %d GB",
                    VOLUME_MOST_GIGABYTES);
}

bool volume_add(disc_volume *volume, const char *path, bool is_folder, volume_entry entry, isa_error *error)
{
    if (++volume->seen > VOLUME_MOST_ENTRIES)
        return isa_fail(error, "too many files: the limit is %d in one %s", VOLUME_MOST_ENTRIES,
                        identify_name(volume->kind));
    char tidy[VOLUME_PATH_BYTES];
    path_verdict verdict = path ? tidy_path(path, tidy) : PATH_LEADS_OUT;
    if (verdict == PATH_TOO_LONG)
        return isa_fail(error, "a path in it is too long: the limit is %d bytes, and %d folders deep", LONGEST_PATH,
                        VOLUME_MOST_DEPTH);
    if (verdict == PATH_LEADS_OUT || !tidy[0])
        return true;
    if (!check_size(entry.size, error))
        return false;
    if (is_folder)
        memcpy(tidy + strlen(tidy), "/", sizeof "/");
    entry.path = strdup(tidy);
    if (!entry.path)
        return isa_fail(error, "out of memory");
    volume->entries[volume->count++] = entry;
    return true;
}

static int compare_entries(const void *left, const void *right)
{
    const volume_entry *a = left;
    const volume_entry *b = right;
    int order = volume_compare(a->path, b->path, SIZE_MAX);
    order = order ? order : strcmp(a->path, b->path);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static void empty(disc_volume *volume)
{
    while (volume->count > 0)
        free(volume->entries[--volume->count].path);
    volume_free_udf(volume->udf);
    volume->udf = NULL;
    volume->seen = 0;
}

static bool list(disc_volume *volume, isa_error *error)
{
    if (volume->kind == KIND_FOLDER)
        return volume_list_folder(volume, error);
    if (!check_size(volume->source->size, error) || !identify_check_length(volume->source, volume->kind, error))
        return false;
    if (volume->kind == KIND_UDF)
        return volume_list_udf(volume, error);
    /* A player reads a DVD as UDF, where the names are whole. */
    if (volume->kind == KIND_BRIDGE && volume_list_udf(volume, error))
        return true;
    empty(volume);
    return volume_list_archive(volume, error);
}

/* Takes over what `start` has. */
static disc_volume *create(disc_volume start, isa_error *error)
{
    disc_volume *volume = malloc(sizeof *volume);
    if (!volume) {
        source_free(start.source);
        free(start.folder);
        isa_fail(error, "out of memory");
        return NULL;
    }
    *volume = start;
    volume->entries = malloc(VOLUME_MOST_ENTRIES * sizeof *volume->entries);
    if (!volume->entries) {
        isa_fail(error, "out of memory");
    } else if (list(volume, error)) {
        qsort(volume->entries, volume->count, sizeof *volume->entries, compare_entries);
        return volume;
    }
    volume_free(volume);
    return NULL;
}

disc_volume *volume_of_source(byte_source *source, file_kind kind, isa_error *error)
{
    return create((disc_volume){.kind = kind, .source = source}, error);
}

disc_volume *volume_of_folder(const char *path, isa_error *error)
{
    char *folder = realpath(path, NULL);
    if (folder)
        return create((disc_volume){.kind = KIND_FOLDER, .folder = folder}, error);
    isa_fail(error, "%s", strerror(errno));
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

const volume_entry *volume_first_under(const disc_volume *volume, const char *prefix)
{
    size_t length = strlen(prefix);
    size_t low = 0;
    for (size_t high = volume->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (volume_compare(volume->entries[middle].path, prefix, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_there = low < volume->count && volume_compare(volume->entries[low].path, prefix, length) == 0;
    return is_there ? &volume->entries[low] : NULL;
}

const volume_entry *volume_file(const disc_volume *volume, const char *path)
{
    const volume_entry *first = volume_first_under(volume, path);
    if (!first || strlen(first->path) != strlen(path))
        return NULL;
    for (const volume_entry *entry = first;
         entry < volume->entries + volume->count && volume_compare(entry->path, path, SIZE_MAX) == 0; entry++)
        if (strcmp(entry->path, path) == 0)
            return entry;
    return first;
}
