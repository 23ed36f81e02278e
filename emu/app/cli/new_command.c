/* aries new: copies a template of a game into a folder that is new or empty. */
#include "emu/app/cli/command.h"
#include "emu/io/input_file.h"
#include "emu/io/output_file.h"
#include "emu/io/share_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool join(const char *folder, const char *name, path_buffer *path)
{
    return snprintf(path->text, sizeof path->text, "%s/%s", folder, name) < (int)sizeof path->text ||
           message_fail("%s: %s", folder, strerror(ENAMETOOLONG));
}

typedef bool entry_visitor(const char *from, const char *to);

/* Calls `visit` with each entry of the folder `from`, and the same name in `to`, until it fails. */
static bool visit_entries(const char *from, const char *to, entry_visitor *visit)
{
    struct dirent **entries = NULL;
    int count = scandir(from, &entries, is_entry, alphasort);
    bool is_done = count >= 0 || message_fail("%s: %s", from, strerror(errno));
    for (int i = 0; i < count; i++) {
        path_buffer source;
        path_buffer copy;
        is_done = is_done && join(from, entries[i]->d_name, &source) && join(to, entries[i]->d_name, &copy) &&
                  visit(source.text, copy.text);
        free(entries[i]);
    }
    free((void *)entries);
    return is_done;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool copy_tree(const char *from, const char *to)
{
    aries_error error;
    if (is_folder(from))
        return (output_folder_make(to, &error) || message_error(&error)) && visit_entries(from, to, copy_tree);
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_copied = input_file_read(from, &bytes, &size, &error) && output_file_write(to, bytes, size, &error);
    free(bytes);
    return is_copied || message_error(&error);
}

/* Takes back what copy_tree wrote, and nothing else. */
static bool remove_copy(const char *from, const char *to)
{
    if (is_folder(from))
        visit_entries(from, to, remove_copy);
    remove(to);
    return true;
}

static bool refuse_entry(const char *path, const char *same)
{
    (void)same;
    return message_fail("the folder already has files, such as %s; name a new or an empty one", path);
}

static bool is_free(const char *folder)
{
    struct stat status;
    if (!*folder)
        return message_fail("new: the folder's name is empty");
    if (lstat(folder, &status) != 0 && errno == ENOENT)
        return true;
    return visit_entries(folder, folder, refuse_entry);
}

/* As a shell needs it. */
static void print_quoted(const char *path)
{
    bool is_plain = !path[strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-")];
    fputs(is_plain ? "" : "'", stdout);
    fputs(*path == '-' ? "./" : "", stdout);
    for (; *path; path++)
        printf("%s%c", *path == '\'' ? "'\\'" : "", *path);
    fputs(is_plain ? "" : "'", stdout);
}

static int make_game(const command_line *line)
{
    const char *folder = line->operands[0];
    const char *share = share_folder();
    bool is_c = command_has(line, "c");
    path_buffer common;
    path_buffer own;
    if (!(share || message_fail(SHARE_FOLDER_IS_MISSING)) || !join(share, "templates/common", &common) ||
        !join(share, is_c ? "templates/c" : "templates/assembly", &own) || !is_free(folder))
        return STATUS_BAD_INPUT;
    bool was_there = is_folder(folder);
    if (!copy_tree(common.text, folder) || !copy_tree(own.text, folder)) {
        visit_entries(common.text, folder, remove_copy);
        visit_entries(own.text, folder, remove_copy);
        if (!was_there)
            rmdir(folder);
        return STATUS_BAD_INPUT;
    }
    printf("Made a game in %s. To play it%s:\n\n    cd ", is_c ? "C" : "assembly",
           is_c ? ", with the SDK's compiler on your PATH" : "");
    print_quoted(folder);
    puts(" && make run");
    return STATUS_OK;
}

static const command_option options[] = {
    {"c", 0, NULL, "write it in C, for the SDK's compiler, and not in assembly"},
    {0},
};

const command new_command = {
    .name = "new",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a small game to start from, in a new or empty folder.",
    .options = options,
    .run = make_game,
};
