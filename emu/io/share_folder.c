/* It is looked for from the program's own file, so that a build or an installation works wherever it is put. */
#include "emu/io/share_folder.h"

#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_share_folder(const char *top, const char *below, char found[PATH_MAX])
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/bios.i", top, below);
    return access(path, F_OK) == 0 && realpath(dirname(path), found);
}

const char *share_folder(void)
{
    static char found[PATH_MAX];
    char program[PATH_MAX];
    const char *given = getenv("ARIES_SHARE");
    if (given && *given)
        return is_share_folder(given, ".", found) ? found : NULL;
    if (!realpath("/proc/self/exe", program))
        return NULL;
    const char *folder = dirname(program);
    return is_share_folder(folder, "share", found) || is_share_folder(folder, "../share/aries", found) ? found : NULL;
}
