/* Copies what a guest can see: folders, plain files, their permissions, and symbolic links. */
#include "emu/io/scratch_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 256 << 20, LEAST_ENTRY_BYTES = 4096, BLOCK_BYTES = 64 << 10 };

typedef struct {
    char from[PATH_MAX], to[PATH_MAX];
    long long bytes;
} folder_copy;

static FTS *start_walk(char *folder)
{
    return fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
}

static bool copy_bytes(int from, int to)
{
    char block[BLOCK_BYTES];
    ssize_t size;
    while ((size = read(from, block, sizeof block)) > 0)
        for (ssize_t done = 0, step; done < size; done += step)
            if ((step = write(to, block + done, (size_t)(size - done))) < 0)
                return false;
    return size == 0;
}

static bool copy_file(const FTSENT *entry, const char *path)
{
    int to = open(path, O_WRONLY | O_CREAT | O_EXCL, entry->fts_statp->st_mode & ACCESSPERMS);
    if (to < 0)
        return false;
    int from = open(entry->fts_path, O_RDONLY);
    bool copied = from >= 0 && copy_bytes(from, to);
    if (from >= 0)
        close(from);
    return close(to) == 0 && copied;
}

/* A link into the folder has to lead into the copy. Any other is as closed to a guest there as it was here. */
static bool copy_link(const folder_copy *copy, const FTSENT *entry, const char *path)
{
    char target[PATH_MAX];
    char moved[2 * PATH_MAX];
    size_t length = strlen(copy->from);
    if (!realpath(entry->fts_path, target) || strncmp(target, copy->from, length) != 0 ||
        (target[length] && target[length] != '/'))
        return symlink("/", path) == 0;
    snprintf(moved, sizeof moved, "%s%s", copy->to, target + length);
    return symlink(moved, path) == 0;
}

static bool copy_entry(const folder_copy *copy, const FTSENT *entry)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", copy->to, entry->fts_path + strlen(copy->from));
    switch (entry->fts_info) {
    case FTS_D: return entry->fts_level == FTS_ROOTLEVEL || mkdir(path, S_IRWXU) == 0;
    case FTS_DP: return chmod(path, entry->fts_statp->st_mode & S_IRWXU) == 0;
    case FTS_F: return copy_file(entry, path);
    case FTS_SL: return copy_link(copy, entry, path);
    case FTS_DEFAULT: return symlink("/", path) == 0; /* a device or the like, which no guest may open */
    default: errno = entry->fts_errno; return false;
    }
}

static bool copy_tree(folder_copy *copy, FTS *walk, aries_error *error)
{
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (strcmp(entry->fts_path, copy->to) == 0) { /* the folder holds the temporary one */
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }
        copy->bytes += LEAST_ENTRY_BYTES + (entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0);
        if (copy->bytes > MOST_BYTES)
            return fail_with(error, "%s: over %d MB, which is too much to copy; give --root a smaller folder",
                             copy->from, MOST_BYTES >> 20);
        if (!copy_entry(copy, entry))
            return fail_with(error, "%s: cannot be copied to %s: %s", entry->fts_path, copy->to, strerror(errno));
    }
    return true;
}

static void remove_tree(char *folder)
{
    FTS *walk = start_walk(folder);
    if (!walk)
        return;
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, S_IRWXU);
        else
            remove(entry->fts_path);
    }
    fts_close(walk);
}

static bool make_folder(char path[PATH_MAX], aries_error *error)
{
    const char *temporary = getenv("TMPDIR");
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/aries-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    return (mkdtemp(pattern) && realpath(pattern, path)) || fail_with(error, "%s: %s", pattern, strerror(errno));
}

char *scratch_folder_copy(const char *folder, aries_error *error)
{
    folder_copy copy = {0};
    if (!realpath(folder, copy.from)) {
        fail_with(error, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    if (!make_folder(copy.to, error))
        return NULL;
    char *path = strdup(copy.to);
    FTS *walk = start_walk(copy.from);
    bool copied = path && walk ? copy_tree(&copy, walk, error) : fail_with(error, "out of memory");
    if (walk)
        fts_close(walk);
    if (copied)
        return path;
    remove_tree(copy.to);
    free(path);
    return NULL;
}

void scratch_folder_remove(char *path)
{
    if (path)
        remove_tree(path);
    free(path);
}
