#include "emu/tools/golden/folders.h"

#include "emu/io/message.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUITE_EXTENSION ".ini"

const char *const folders_failure_endings[FAILURE_PICTURES] = {"-expected.png", "-actual.png", "-difference.png"};

static path_buffer joined(const char *folder, const char *separator, const char *name)
{
    path_buffer path;
    if (snprintf(path.text, sizeof path.text, "%s%s%s", folder, separator, name) >= (int)sizeof path.text)
        *path.text = '\0';
    return path;
}

static path_buffer in_lower_case(const char *text)
{
    path_buffer lower = joined(text, "", "");
    for (char *letter = lower.text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

/* A suite is taken to be any file that is named like this one, or like an INI file. */
static json_t *find_neighbours(const char *folder, const char *own_name)
{
    json_t *stems = json_object();
    struct stat own = {0};
    stat(joined(folder, "", own_name).text, &own);
    DIR *listing = opendir(*folder ? folder : ".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *extension = extension_of(entry->d_name);
        path_buffer path = joined(folder, "", entry->d_name);
        struct stat status;
        if ((strcasecmp(extension, SUITE_EXTENSION) == 0 || strcasecmp(extension, extension_of(own_name)) == 0) &&
            stat(path.text, &status) == 0 && S_ISREG(status.st_mode) && status.st_ino != own.st_ino)
            suite_add_stems(path.text, (size_t)status.st_size, stems);
    }
    if (listing)
        closedir(listing);
    return stems;
}

void folders_open(suite_folders *folders, const char *suite_path, const test_suite_file *suite, const char *failures)
{
    const char *name = suite_path + strlen(suite->folder);
    path_buffer own = joined("/", "", name);
    if (strcasecmp(extension_of(name), SUITE_EXTENSION) == 0)
        own.text[strlen(own.text) - strlen(SUITE_EXTENSION)] = '\0';
    folders->goldens.shared = joined(suite->folder, "", "golden");
    folders->failures.shared = failures ? joined(failures, "", "") : joined(suite->folder, "", "failures");
    folders->goldens.own = joined(folders->goldens.shared.text, "", own.text);
    folders->failures.own = joined(folders->failures.shared.text, "", own.text);
    folders->neighbours = find_neighbours(suite->folder, name);
}

void folders_close(suite_folders *folders)
{
    json_decref(folders->neighbours);
}

const char *folders_for_writing(const suite_folders *folders, const suite_folder *folder, const golden_case *test_case)
{
    bool is_contested = json_object_get(folders->neighbours, in_lower_case(test_case->stem).text);
    return is_contested ? folder->own.text : folder->shared.text;
}

/* Whose files are whose */

/* The parts of a name such as "title-flip8.png", in lower case. */
typedef struct {
    path_buffer stem;
    const char *ending;
    bool is_flip;
    json_int_t moment; /* 0 if it has none */
} file_name;

static bool take_ending(file_name *name, const char *ending)
{
    size_t length = strlen(name->stem.text);
    if (length <= strlen(ending) || strcmp(name->stem.text + length - strlen(ending), ending) != 0)
        return false;
    name->stem.text[length - strlen(ending)] = '\0';
    name->ending = ending;
    return true;
}

static bool take_moment(file_name *name)
{
    char *dash = strrchr(name->stem.text, '-');
    if (!dash)
        return false;
    *dash++ = '\0';
    name->is_flip = strncmp(dash, "flip", strlen("flip")) == 0;
    const char *digits = dash + (name->is_flip ? strlen("flip") : 0);
    name->moment = strtoll(digits, NULL, 10);
    return name->moment > 0 && !digits[strspn(digits, "0123456789")];
}

static bool parse_golden_name(file_name *name)
{
    return take_ending(name, ".txt") || take_ending(name, ".sound") ||
           ((take_ending(name, ".png") || take_ending(name, ".hash")) && take_moment(name));
}

static bool parse_failure_name(file_name *name)
{
    for (size_t i = 0; i < FAILURE_PICTURES; i++)
        if (take_ending(name, folders_failure_endings[i]))
            return take_moment(name);
    return false;
}

static bool is_golden_of(const file_name *name, const golden_case *test_case)
{
    if (!name->moment)
        return strcmp(name->ending, ".txt") == 0 ? test_case->output : test_case->sound;
    return number_list_has(name->is_flip ? &test_case->flips : &test_case->frames, (uint64_t)name->moment) &&
           test_case->is_hash.value == (strcmp(name->ending, ".hash") == 0);
}

typedef enum { CLEAR_FAILURES, NOTE_FAILURES, NOTE_GOLDENS } folder_chore;

static void visit_file(const suite_folders *folders, const char *folder, const char *entry,
                       const test_suite_file *suite, const json_t *by_stem, folder_chore chore)
{
    file_name name = {.stem = in_lower_case(entry)};
    if (!(chore == NOTE_GOLDENS ? parse_golden_name(&name) : parse_failure_name(&name)))
        return;
    const json_t *index = json_object_get(by_stem, name.stem.text);
    const golden_case *test_case = index ? &suite->cases[json_integer_value(index)] : NULL;
    bool is_shared = folder == folders->goldens.shared.text || folder == folders->failures.shared.text;
    path_buffer path = joined(folder, "/", entry);
    bool is_neighbours = is_shared && json_object_get(folders->neighbours, name.stem.text);
    if (chore == CLEAR_FAILURES) {
        if (test_case && !output_file_is_protected(path.text))
            unlink(path.text);
    } else if (!is_neighbours && !(test_case && (chore == NOTE_FAILURES || is_golden_of(&name, test_case))) &&
               !output_file_is_protected(path.text)) {
        message_note("%s is left from an earlier run: no case uses it now", path.text);
    }
}

static void visit(const suite_folders *folders, const suite_folder *folder, const test_suite_file *suite,
                  folder_chore chore)
{
    json_t *by_stem = json_object();
    for (size_t i = 0; i < suite->count; i++)
        json_object_set_new_nocheck(by_stem, in_lower_case(suite->cases[i].stem).text, json_integer((json_int_t)i));
    const char *both[] = {folder->shared.text, folder->own.text};
    for (size_t i = 0; i < 2; i++) {
        struct dirent **entries = NULL;
        int count = scandir(both[i], &entries, NULL, alphasort);
        for (int at = 0; at < count; at++) {
            visit_file(folders, both[i], entries[at]->d_name, suite, by_stem, chore);
            free(entries[at]);
        }
        free(entries);
    }
    json_decref(by_stem);
}

void folders_clear_failures(const suite_folders *folders, const test_suite_file *suite)
{
    visit(folders, &folders->failures, suite, CLEAR_FAILURES);
}

void folders_note_strays(const suite_folders *folders, const test_suite_file *suite)
{
    visit(folders, &folders->goldens, suite, NOTE_GOLDENS);
    visit(folders, &folders->failures, suite, NOTE_FAILURES);
}
