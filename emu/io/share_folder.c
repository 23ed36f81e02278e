/* It is looked for from the program's own file, so that a build or an installation works wherever it is put. */
#include "emu/io/share_folder.h"

#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char found[PATH_MAX];

static bool take_if_share(const char *top, const char *below)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/bios.i", top, below);
    if (access(path, F_OK) != 0 || !realpath(dirname(path), found))
        found[0] = '\0';
    return found[0];
}

void share_folder_find(void)
{
    char program[PATH_MAX];
    const char *given = getenv("ARIES_SHARE");
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : NULL;
    if (given && *given)
        take_if_share(given, ".");
    else if (folder && !take_if_share(folder, "share"))
        take_if_share(folder, "../share/aries");
}

const char *share_folder(void)
{
    return found[0] ? found : NULL;
}
