#include "tests/fuzz/fence.h"

#include "tests/support/suite.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const FOLDER_VARIABLES[] = {"TMPDIR", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"};

static struct {
    char parent[PATH_MAX], folder[PATH_MAX], refused[PATH_MAX];
    int way_back;
} fence;

void fence_enter(void)
{
    if (!*fence.parent)
        ck_assert(realpath(getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", fence.parent));
    snprintf(fence.folder, sizeof fence.folder, "%.*s/aries-fuzz-XXXXXX", PATH_MAX / 2, fence.parent);
    fence.way_back = open(".", O_RDONLY);
    fence.refused[0] = '\0';
    ck_assert(fence.way_back >= 0 && mkdtemp(fence.folder) && chdir(fence.folder) == 0);
    for (int i = 0; i < COUNT(FOLDER_VARIABLES); i++)
        setenv(FOLDER_VARIABLES[i], fence.folder, true);
}

void fence_leave(void)
{
    ck_assert(fchdir(fence.way_back) == 0 && close(fence.way_back) == 0);
    FTS *walk = fts_open((char *[]){fence.folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    ck_assert_ptr_nonnull(walk);
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D)
            remove(entry->fts_path);
    fts_close(walk);
}

const char *fence_refused(void)
{
    return fence.refused;
}

static bool goes_up(const char *path)
{
    for (const char *dots = path; (dots = strstr(dots, "..")); dots++)
        if ((dots == path || dots[-1] == '/') && (dots[2] == '/' || !dots[2]))
            return true;
    return false;
}

static bool is_allowed(const char *path)
{
    size_t length = strlen(fence.folder);
    bool is_under = length && strncmp(path, fence.folder, length) == 0 && (path[length] == '/' || !path[length]);
    if (!goes_up(path) && (is_under || (length && *path != '/')))
        return true;
    snprintf(fence.refused, sizeof fence.refused, "%s", path);
    errno = EACCES;
    return false;
}

#define FENCE(type, name, parameters, arguments, condition, failure) \
    type fenced_##name parameters                                    \
    {                                                                \
        return (condition) ? name arguments : (failure);             \
    }

/* Parameter lists cannot have parentheses around them. NOLINTBEGIN(bugprone-macro-parentheses) */
FENCE(int, access, (const char *path, int mode), (path, mode), is_allowed(path), -1)
FENCE(int, chmod, (const char *path, mode_t mode), (path, mode), is_allowed(path), -1)
FENCE(FILE *, fopen, (const char *path, const char *mode), (path, mode), is_allowed(path), NULL)
FENCE(FTS *, fts_open, (char *const *paths, int flags, int (*order)(const FTSENT **, const FTSENT **)),
      (paths, flags, order), is_allowed(*paths) && !paths[1], NULL)
FENCE(int, glob, (const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found),
      (pattern, flags, on_error, found), is_allowed(pattern), GLOB_NOMATCH)
FENCE(int, link, (const char *from, const char *to), (from, to), is_allowed(from) && is_allowed(to), -1)
FENCE(int, lstat, (const char *path, struct stat *status), (path, status), is_allowed(path), -1)
FENCE(int, mkdir, (const char *path, mode_t mode), (path, mode), is_allowed(path), -1)
FENCE(char *, mkdtemp, (char *pattern), (pattern), is_allowed(pattern), NULL)
FENCE(int, mkstemp, (char *pattern), (pattern), is_allowed(pattern), -1)
FENCE(DIR *, opendir, (const char *path), (path), is_allowed(path), NULL)
FENCE(ssize_t, readlink, (const char *path, char *text, size_t room), (path, text, room), is_allowed(path), -1)
FENCE(char *, realpath, (const char *path, char *resolved), (path, resolved), is_allowed(path), NULL)
FENCE(int, remove, (const char *path), (path), is_allowed(path), -1)
FENCE(int, rename, (const char *from, const char *to), (from, to), is_allowed(from) && is_allowed(to), -1)
FENCE(int, rmdir, (const char *path), (path), is_allowed(path), -1)
FENCE(int, scandir,
      (const char *path, struct dirent ***entries, int (*keep)(const struct dirent *),
       int (*order)(const struct dirent **, const struct dirent **)),
      (path, entries, keep, order), is_allowed(path), -1)
FENCE(int, stat, (const char *path, struct stat *status), (path, status), is_allowed(path), -1)
FENCE(int, symlink, (const char *to, const char *path), (to, path), is_allowed(to) && is_allowed(path), -1)
FENCE(int, unlink, (const char *path), (path), is_allowed(path), -1)
/* NOLINTEND(bugprone-macro-parentheses) */

int fenced_open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return is_allowed(path) ? open(path, flags, mode) : -1;
}
