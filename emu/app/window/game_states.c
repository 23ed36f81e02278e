/*
 * A state is NAME.IDENTITY.state in the user's folder of states. The identity is that of the program's bytes, so two
 * games never share a file, and a game finds its state from any folder. Slots after the first end in .slotN.state.
 */
#include "emu/app/window/game_states.h"

#include "emu/io/user_folders.h"

#include <dirent.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define BUILTIN_PREFIX "builtin:"
#define SLOT_MARK ".slot"

enum { MOST_NAME_BYTES = 255, MOST_SHOWN_BYTES = 200, HEAD_BYTES = 128 };

/* Every disc has these, so they do not tell one game from another. */
static bool is_common_part(const char *part)
{
    static const char *const names[] = {"", ".", "..", "nuon", "nuon.run", "nuon.cd"};
    size_t length = strcspn(part, "/");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strlen(names[i]) == length && strncasecmp(part, names[i], length) == 0)
            return true;
    return false;
}

const char *game_states_short_name(const program_runner *runner)
{
    const char *name = runner->name;
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        if (!is_common_part(slash + 1))
            name = slash + 1;
    return is_common_part(name) ? "nuon" : name;
}

/* `most` limits the bytes of the game's name. */
static path_buffer path_in(const char *folder, const program_runner *runner, size_t most, const char *ending)
{
    const char *name = game_states_short_name(runner);
    if (strncmp(name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0)
        name += strlen(BUILTIN_PREFIX);
    size_t length = strcspn(name, "/");
    path_buffer path;
    snprintf(path.text, sizeof path.text, "%.*s/%.*s%.32s", PATH_MAX - 2 * MOST_NAME_BYTES, folder,
             (int)(length < most ? length : most), name, ending);
    return path;
}

/* A user who has no home gets the current folder. */
static path_buffer states_folder(void)
{
    path_buffer folder;
    return user_folders_find(USER_DATA, "states", &folder) ? folder : (path_buffer){"."};
}

static path_buffer own_path(const program_runner *runner, int slot)
{
    char ending[48];
    snprintf(ending, sizeof ending, ".%016" PRIx64 "%s%.0d.state", aries_program_identity(runner->program),
             slot ? SLOT_MARK : "", slot ? slot + 1 : 0);
    return path_in(states_folder().text, runner, MOST_SHOWN_BYTES, ending);
}

bool game_states_prepare(const program_runner *runner, int slot, path_buffer *path)
{
    aries_error error;
    *path = own_path(runner, slot);
    return output_folder_make(states_folder().text, &error) || message_error(&error);
}

typedef struct {
    uint64_t identity;
    bool has_found;
    path_buffer newest;
    struct timespec time;
} state_search;

static bool is_state_of(const char *path, uint64_t identity)
{
    uint8_t head[HEAD_BYTES];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        fclose(file);
    uint64_t found = 0;
    return aries_state_identity(head, size, &found) && found == identity;
}

static void offer(state_search *search, const path_buffer *path)
{
    struct stat status;
    if (stat(path->text, &status) != 0 || !S_ISREG(status.st_mode) || !is_state_of(path->text, search->identity))
        return;
    struct timespec time = status.st_mtim;
    if (!search->has_found || time.tv_sec > search->time.tv_sec ||
        (time.tv_sec == search->time.tv_sec && time.tv_nsec > search->time.tv_nsec))
        *search = (state_search){search->identity, true, *path, time};
}

static int slot_of(const char *name)
{
    const size_t length = strlen(SLOT_MARK "N.state");
    const char *mark = strlen(name) >= length ? name + strlen(name) - length : "";
    return strncmp(mark, SLOT_MARK, strlen(SLOT_MARK)) == 0 ? mark[strlen(SLOT_MARK)] - '1' : 0;
}

static void offer_all_in(state_search *search, const char *folder, int slot)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        path_buffer path;
        snprintf(path.text, sizeof path.text, "%.*s/%s", PATH_MAX - 2 * MOST_NAME_BYTES, folder, entry->d_name);
        if (slot_of(entry->d_name) == slot)
            offer(search, &path);
    }
    if (listing)
        closedir(listing);
}

/* The folder that holds what the game is named for: its file, or its own folder. */
static path_buffer folder_of(const program_runner *runner)
{
    const char *name = game_states_short_name(runner);
    path_buffer folder = {"."};
    for (const char *slash = strchr(runner->name, '/'); slash; slash = strchr(slash + 1, '/'))
        if (slash + 1 == name)
            snprintf(folder.text, sizeof folder.text, "%.*s", (int)(slash - runner->name), runner->name);
    return folder;
}

/* Users also have states called NAME.state, in whichever folder they played from. The newest counts. */
bool game_states_find(const program_runner *runner, int slot, path_buffer *path)
{
    state_search search = {.identity = aries_program_identity(runner->program)};
    path_buffer own = own_path(runner, slot);
    offer(&search, &own);
    path_buffer beside = folder_of(runner);
    const char *folders[] = {".", beside.text, aries_program_folder(runner->program)};
    for (size_t i = 0; slot == 0 && i < sizeof folders / sizeof *folders && folders[i]; i++) {
        path_buffer named = path_in(folders[i], runner, MOST_NAME_BYTES, ".state");
        offer(&search, &named);
    }
    if (!search.has_found) /* the game may have been renamed */
        offer_all_in(&search, states_folder().text, slot);
    *path = search.newest;
    return search.has_found;
}
