/* A file is written under a temporary name in its own folder, and renamed once it is complete. */
#include "emu/io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NEW_FILE_MODE = 0666, NEW_FOLDER_MODE = 0777, PERMISSIONS = 0777 };

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Like the other helpers that return bool, this leaves the cause of a failure in errno. */
static bool path_beside(const char *path, const char *name, path_buffer *result)
{
    path_buffer joined;
    int folder_length = name[0] == '/' ? 0 : (int)(last_part(path) - path);
    if (snprintf(joined.text, sizeof joined.text, "%.*s%s", folder_length, path, name) >= (int)sizeof joined.text) {
        errno = ENAMETOOLONG;
        return false;
    }
    *result = joined;
    return true;
}

/* Renaming over a link would replace the link. realpath will not do, since the target may not exist yet. */
static bool follow_links(const char *path, path_buffer *target)
{
    if (!path_beside("", path, target))
        return false;
    for (int links = 0; links < MOST_LINKS; links++) {
        path_buffer link = {{0}};
        if (readlink(target->text, link.text, sizeof link.text - 1) < 0)
            return errno == EINVAL || (errno == ENOENT && *last_part(target->text));
        if (!path_beside(target->text, link.text, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const char *path, int descriptor)
{
    struct stat named;
    struct stat opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && is_same_file(&named, &opened);
}

bool output_file_is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || (strcmp(path, "/dev/null") != 0 && is_open_as(path, STDOUT_FILENO));
}

/* The standard stream that `path` names, or NULL. Replacing its file would lose what else is printed there. */
static FILE *standard_stream(const char *path)
{
    if (output_file_is_standard_output(path))
        return stdout;
    return is_open_as(path, STDERR_FILENO) ? stderr : NULL;
}

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static mode_t mode_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_mode & PERMISSIONS;
    mode_t mask = umask(0);
    umask(mask);
    return NEW_FILE_MODE & ~mask;
}

/* Returns the descriptor of a new file beside the one that `path` leads to, or -1. */
static int open_temporary(const char *path, path_buffer *target, path_buffer *temporary)
{
    if (!follow_links(path, target) || (access(target->text, W_OK) != 0 && errno != ENOENT))
        return -1;
    return path_beside(target->text, ".aries-XXXXXX", temporary) ? mkstemp(temporary->text) : -1;
}

static bool refuse(const char *path, int cause, aries_error *error)
{
    return fail_with(error, "%.800s: cannot write: %s", strcmp(path, "-") == 0 ? "standard output" : path,
                     strerror(cause));
}

typedef struct protected_file {
    struct protected_file *next;
    const char *noun;
    char path[];
} protected_file;

/* Kept by name, since a file may be made anew during a run, and its old inode given to another. */
static protected_file *protected_files;
static void *protected_paths; /* a search tree, since a guest may open one file again and again */

static int compare_paths(const void *one, const void *other)
{
    return strcmp(one, other);
}

bool output_file_protect(const char *path, const char *noun, aries_error *error)
{
    if (tfind(path, &protected_paths, compare_paths))
        return true;
    size_t size = strlen(path) + 1;
    protected_file *file = malloc(sizeof *file + size);
    if (!file)
        return fail_with(error, "out of memory");
    *file = (protected_file){protected_files, noun};
    memcpy(file->path, path, size);
    protected_files = file;
    return tsearch(file->path, &protected_paths, compare_paths) || fail_with(error, "out of memory");
}

/* The input that `path` would replace, or NULL. */
static const char *input_at(const char *path)
{
    const char *noun = NULL;
    for (const protected_file *file = access(path, F_OK) == 0 ? protected_files : NULL; file; file = file->next)
        noun = output_file_replaces(path, file->path) ? file->noun : noun;
    return noun;
}

bool output_file_is_protected(const char *path)
{
    return input_at(path) != NULL;
}

static bool may_replace(const char *path, content_kind kind, aries_error *error)
{
    const char *input = input_at(path);
    if (input)
        return fail_with(error, "%s: the output would overwrite the %s", path, input);
    path_buffer target;
    content_kind other = kind;
    if (kind == CONTENT_UNDECLARED || is_special(path) || !follow_links(path, &target) ||
        content_kind_may_replace(kind, target.text, &other))
        return true;
    return fail_with(error, "%s: %s would overwrite %s; name another file, or delete that one first", path,
                     content_kind_noun(kind), content_kind_noun(other));
}

bool output_file_check_as(const char *path, content_kind kind, aries_error *error)
{
    if (standard_stream(path))
        return true;
    if (!may_replace(path, kind, error))
        return false;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return refuse(path, EISDIR, error);
    if (is_special(path)) /* not opened, because a FIFO's reader would take that for the whole output */
        return access(path, W_OK) == 0 || refuse(path, errno, error);

    path_buffer target;
    path_buffer temporary;
    int descriptor = open_temporary(path, &target, &temporary);
    if (descriptor < 0)
        return refuse(path, errno, error);
    close(descriptor);
    unlink(temporary.text);
    return true;
}

static int open_descriptor(output_stream *stream)
{
    FILE *standard = standard_stream(stream->path);
    if (standard)
        return fflush(standard) == 0 ? dup(fileno(standard)) : -1;
    if (is_special(stream->path))
        return open(stream->path, O_WRONLY | O_NOCTTY);
    int descriptor = open_temporary(stream->path, &stream->target, &stream->temporary);
    if (descriptor >= 0)
        fchmod(descriptor,
               mode_for(stream->target.text)); /* some file systems have no modes, which is no reason to fail */
    return descriptor;
}

bool output_stream_open(output_stream *stream, const char *path, aries_error *error)
{
    *stream = (output_stream){.path = path};
    if (!standard_stream(path) && !may_replace(path, CONTENT_UNDECLARED, error))
        return false;
    int descriptor = open_descriptor(stream);
    stream->file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    int cause = errno;
    if (descriptor >= 0 && !stream->file) {
        close(descriptor);
        unlink(stream->temporary.text);
    }
    return stream->file || refuse(path, cause, error);
}

bool output_stream_has_failed(output_stream *stream)
{
    if (!stream->cause && ferror(stream->file))
        stream->cause = errno ? errno : EIO;
    return stream->cause;
}

bool output_stream_close(output_stream *stream, aries_error *error)
{
    /* No run can make these again, and a power cut could leave the new name with no contents. */
    if (fflush(stream->file) == 0 && (stream->kind == CONTENT_STATE || stream->kind == CONTENT_FLASH))
        fsync(fileno(stream->file));
    bool has_failed = output_stream_has_failed(stream);
    bool replaces = stream->temporary.text[0];
    bool is_closed = fclose(stream->file) == 0;
    stream->file = NULL;
    /* Only now is it known what the output is, and which files the guest has opened. */
    if (!has_failed && is_closed && replaces &&
        !may_replace(stream->path, stream->kind ? stream->kind : content_kind_of(stream->temporary.text), error)) {
        unlink(stream->temporary.text);
        return false;
    }
    if (!has_failed && is_closed && (!replaces || rename(stream->temporary.text, stream->target.text) == 0))
        return true;
    int cause = has_failed ? stream->cause : errno;
    if (replaces)
        unlink(stream->temporary.text);
    return refuse(stream->path, cause, error);
}

void output_stream_abandon(output_stream *stream)
{
    if (!stream->file)
        return;
    fclose(stream->file);
    stream->file = NULL;
    unlink(stream->temporary.text);
}

bool output_file_write(const char *path, const void *bytes, size_t size, aries_error *error)
{
    /* Text may be a guest's, which can look like one thing today and another tomorrow. */
    content_kind kind = content_kind_of_bytes(bytes, size);
    return output_file_write_as(path, content_kind_is_binary(kind) && kind != CONTENT_DATA ? kind : CONTENT_FREE_FORM,
                                bytes, size, error);
}

bool output_file_write_as(const char *path, content_kind kind, const void *bytes, size_t size, aries_error *error)
{
    output_stream stream;
    if (!output_stream_open(&stream, path, error))
        return false;
    stream.kind = kind;
    if (size)
        fwrite(bytes, 1, size, stream.file);
    output_stream_has_failed(&stream);
    return output_stream_close(&stream, error);
}

bool output_folder_make(const char *path, aries_error *error)
{
    path_buffer folder;
    if (!path_beside("", path, &folder))
        return refuse(path, errno, error);
    for (char *slash = strchr(folder.text, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder.text, NEW_FOLDER_MODE);
        *slash = '/';
    }
    struct stat status;
    if (mkdir(path, NEW_FOLDER_MODE) != 0 && errno != EEXIST)
        return refuse(path, errno, error);
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) || refuse(path, ENOTDIR, error);
}

/* For files that do not exist yet: the same name in the same folder. */
static bool is_same_place(const char *a, const char *b)
{
    const char *paths[] = {a, b};
    path_buffer targets[2];
    struct stat folders[2];
    for (int i = 0; i < 2; i++) {
        path_buffer folder;
        if (!follow_links(paths[i], &targets[i]) || !path_beside(targets[i].text, ".", &folder) ||
            stat(folder.text, &folders[i]) != 0)
            return false;
    }
    return is_same_file(&folders[0], &folders[1]) &&
           strcmp(last_part(targets[0].text), last_part(targets[1].text)) == 0;
}

/* A path may go on into an archive or an image, which is then the file that holds it. */
static bool find_holder(const char *path, struct stat *status)
{
    path_buffer holder;
    if (!path_beside("", path, &holder))
        return false;
    while (stat(holder.text, status) != 0) {
        char *slash = strrchr(holder.text, '/');
        if (errno != ENOTDIR || !slash)
            return false;
        *slash = '\0';
    }
    return true;
}

bool output_file_replaces(const char *path, const char *other)
{
    if (strcmp(path, "-") == 0 || is_special(path))
        return false;
    if (strcmp(other, "-") == 0)
        return is_open_as(path, STDIN_FILENO);
    struct stat first;
    struct stat second;
    if (stat(path, &first) == 0 && find_holder(other, &second))
        return is_same_file(&first, &second);
    return is_same_place(path, other);
}
