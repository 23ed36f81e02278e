#include "emu/io/user_folders.h"

#include <stdlib.h>

static const struct {
    const char *variable, *under_home;
} folders[] = {
    [USER_CONFIG] = {"XDG_CONFIG_HOME", "/.config"},
    [USER_DATA] = {"XDG_DATA_HOME", "/.local/share"},
};

/* The specification has a relative path ignored. */
static bool find_under(const char *variable, const char *below, const char *name, path_buffer *path)
{
    const char *top = getenv(variable);
    return top && top[0] == '/' &&
           snprintf(path->text, sizeof path->text, "%s%s/aries/%s", top, below, name) < (int)sizeof path->text;
}

bool user_folders_find(user_folder folder, const char *name, path_buffer *path)
{
    return find_under(folders[folder].variable, "", name, path) ||
           find_under("HOME", folders[folder].under_home, name, path);
}
