/* Paths: the mount points, letter case, and the fence around the root. */
#include "emu/disc/root_path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} name;

enum { MOUNT_DEPTH = 2, MAX_DEPTH = MOUNT_DEPTH + FILE_PATH_BYTES / 2 };

/* Programs written against the SDK's file server on Windows use backslashes. */
static const char separators[] = "/\\";

static name next_name(const char **path)
{
    *path += strspn(*path, separators);
    name next = {*path, strcspn(*path, separators)};
    *path += next.length;
    return next;
}

static bool matches(name wanted, const char *text)
{
    return strlen(text) == wanted.length && any_case_compare(wanted.text, text, wanted.length) == 0;
}

int file_path_normalise(const char *path, char normal[FILE_PATH_BYTES])
{
    if (path[0] == '\0')
        return ENOENT;
    if (strlen(path) >= FILE_PATH_BYTES)
        return ENAMETOOLONG;

    name names[MAX_DEPTH] = {{"udf", 3}, {"NUON", 4}};
    size_t depth = strchr(separators, path[0]) ? 0 : MOUNT_DEPTH;
    for (name next = next_name(&path); next.length > 0; next = next_name(&path)) {
        if (matches(next, ".."))
            depth -= depth > 0;
        else if (!matches(next, "."))
            names[depth++] = next;
    }
    bool is_rom = depth > 0 && matches(names[0], "rom");
    if (depth == 0 || !(is_rom || matches(names[0], "udf") || matches(names[0], "iso9660")))
        return ENOENT;

    bool is_relative = !is_rom && depth >= MOUNT_DEPTH && matches(names[1], "NUON");
    memset(normal, 0, FILE_PATH_BYTES);
    int length = snprintf(normal, FILE_PATH_BYTES, "%s", is_relative ? "" : is_rom ? FILE_PATH_ROM : FILE_PATH_TOP);
    for (size_t i = is_relative ? MOUNT_DEPTH : 1; i < depth && length < FILE_PATH_BYTES; i++)
        length += snprintf(normal + length, FILE_PATH_BYTES - (size_t)length, "%s%.*s", length ? "/" : "",
                           (int)names[i].length, names[i].text);
    return length < FILE_PATH_BYTES ? 0 : ENAMETOOLONG;
}

static bool lies_under(const char *root, const char *path)
{
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(root, path, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* Moves `place` from a folder to a name in it. */
static int descend(const char *root, name next, file_place *place)
{
    if (!place->exists)
        return ENOENT;
    if (!S_ISDIR(place->status.st_mode))
        return ENOTDIR;
    /* The exact spelling comes first, and then ASCII order, so the order of the host's listing does not matter. */
    char wanted[FILE_PATH_BYTES] = "";
    char other[NAME_MAX + 1] = "";
    memcpy(wanted, next.text, next.length);
    if (snprintf(place->entry, PATH_MAX, "%s/%s", place->target, wanted) >= PATH_MAX)
        return ENAMETOOLONG;
    place->exists =
        lstat(place->entry, &(struct stat){0}) == 0 || any_case_next(place->target, wanted, CASE_OF_ASCII, other);
    memcpy(place->entry + strlen(place->entry) - next.length, other, strlen(other));
    if (!place->exists) {
        memcpy(place->target, place->entry, PATH_MAX);
        return 0;
    }

    /* A link that leads outside fails as one that leads nowhere does, so the guest learns nothing of the host. */
    if (!realpath(place->entry, place->target) || !lies_under(root, place->target) ||
        lstat(place->target, &place->status) != 0)
        return EACCES;
    return S_ISREG(place->status.st_mode) || S_ISDIR(place->status.st_mode) ? 0 : EACCES;
}

int file_path_find(const char *root, const char *relative, file_place *place)
{
    *place = (file_place){.exists = true};
    if (!root || !realpath(root, place->target) || lstat(place->target, &place->status) != 0)
        return ENOENT;
    memcpy(place->entry, place->target, PATH_MAX);
    for (name next = next_name(&relative); next.length > 0; next = next_name(&relative)) {
        int error = descend(root, next, place);
        if (error != 0)
            return error;
    }
    return 0;
}
