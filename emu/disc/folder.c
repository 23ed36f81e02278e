/* A folder of the host, listed to find the program in it. A link counts only if it leads to a file in the folder. */
#include "emu/disc/volume.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool links_to_own_file(const disc_volume *volume, const char *path)
{
    char target[PATH_MAX];
    struct stat status;
    size_t length = strlen(volume->folder);
    return realpath(path, target) && strncmp(target, volume->folder, length) == 0 && target[length] == '/' &&
           stat(target, &status) == 0 && S_ISREG(status.st_mode);
}

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    char path[PATH_MAX + VOLUME_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", volume->folder, entry->path);
    return source_of_file(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error);
}

static bool add_item(disc_volume *volume, FTS *walk, FTSENT *item, aries_error *error)
{
    bool is_folder = item->fts_info == FTS_D;
    if (item->fts_level == FTS_ROOTLEVEL)
        return item->fts_info != FTS_DNR || fail_with(error, "%s", strerror(item->fts_errno));
    /* Hidden folders, such as .git, hold no disc. A backslash would be taken for a slash. */
    bool is_skipped = (is_folder && item->fts_name[0] == '.') || strchr(item->fts_name, '\\');
    if (is_skipped)
        fts_set(walk, item, FTS_SKIP);
    bool is_file = item->fts_info == FTS_F || (item->fts_info == FTS_SL && links_to_own_file(volume, item->fts_path));
    const char *path = !is_skipped && (is_folder || is_file) ? item->fts_path + strlen(volume->folder) : NULL;
    return item->fts_info == FTS_DP || volume_add(volume, path, is_folder, (volume_entry){0}, error);
}

bool volume_list_folder(disc_volume *volume, aries_error *error)
{
    volume->open = open_entry;
    FTS *walk = fts_open((char *[]){volume->folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail_with(error, "%s", strerror(errno));
    bool ok = true;
    for (FTSENT *item; ok && (item = fts_read(walk));)
        ok = add_item(volume, walk, item, error);
    fts_close(walk);
    return ok;
}
