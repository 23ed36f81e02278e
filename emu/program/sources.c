/*
 * Finds a program's source files. The names in a program are not to be trusted, so a file is found only within the
 * program's folder or one that the user names, and is never a hidden one.
 */
#include "emu/program/c_text.h"
#include "emu/program/program.h"

#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_ENTRIES = 100000, MOST_CANDIDATES = 16, MOST_FILES_SOUGHT = 4096 };

typedef struct {
    program_image *image;
    char beside[PATH_MAX]; /* the program's folder, or empty */
    size_t count;
    char *paths[MOST_ENTRIES]; /* of the files under the user's folders */
} source_search;

typedef struct {
    size_t count;
    char *paths[MOST_CANDIDATES];
} candidates;

static const char *last_part(const char *path)
{
    const char *last = path;
    for (; *path; path++)
        last = *path == '/' || *path == '\\' ? path + 1 : last;
    return last;
}

static int files_before_folders(const FTSENT **one, const FTSENT **other)
{
    int order = ((*one)->fts_info == FTS_D) - ((*other)->fts_info == FTS_D);
    return order ? order : strcmp((*one)->fts_name, (*other)->fts_name);
}

static void list_files(source_search *search, const char *folder)
{
    char *const roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, files_before_folders);
    size_t seen = search->count;
    for (FTSENT *entry; walk && seen < MOST_ENTRIES && (entry = fts_read(walk)); seen++) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && (search->paths[search->count] = realpath(entry->fts_path, NULL)))
            search->count++;
    }
    if (walk)
        fts_close(walk);
}

static void offer(candidates *found, const char *path)
{
    if (found->count < MOST_CANDIDATES && (found->paths[found->count] = strdup(path)))
        found->count++;
}

static void offer_beside(const source_search *search, const char *name, candidates *found)
{
    char path[PATH_MAX];
    char real[PATH_MAX];
    struct stat status;
    size_t length = strlen(search->beside);
    if (snprintf(path, sizeof path, "%s/%s", search->beside, name) >= PATH_MAX)
        return;
    for (char *slash = path + length; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (!strstr(path + length, "/.") && stat(path, &status) == 0 && S_ISREG(status.st_mode) && realpath(path, real) &&
        strncmp(real, path, length + 1) == 0 && !strstr(real + length, "/."))
        offer(found, real);
}

static bool ends_with(const char *path, const char *name)
{
    size_t length = strlen(name);
    return strlen(path) > length && path[strlen(path) - length - 1] == '/' &&
           strcasecmp(path + strlen(path) - length, name) == 0;
}

/* Those that match more of the name's folders come first. */
static candidates find_candidates(const source_search *search, const char *name)
{
    candidates found = {0};
    for (; *name && !found.count; name += strcspn(name, "/\\"), name += *name != '\0') {
        for (size_t i = 0; i < search->count; i++)
            if (ends_with(search->paths[i], name))
                offer(&found, search->paths[i]);
        if (*search->beside && *name != '/')
            offer_beside(search, name, &found);
    }
    return found;
}

/* Returns one of the paths, or none, and frees the others. */
static char *keep_only(candidates *found, size_t index)
{
    for (size_t i = 0; i < found->count; i++)
        if (i != index)
            free(found->paths[i]);
    return index < found->count ? found->paths[index] : NULL;
}

static size_t shared_length(const char *one, const char *other)
{
    size_t length = 0;
    while (one[length] && one[length] == other[length])
        length++;
    return length;
}

/* Of several headers with the name, the nearest to the file that includes it. */
static void add_header(const source_search *search, c_text *text, const c_text_file *includer, const c_token *quoted)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)quoted->length - 2, quoted->text + 1);
    candidates found = find_candidates(search, name);
    size_t best = 0;
    for (size_t i = 1; i < found.count; i++)
        if (shared_length(found.paths[i], includer->path) > shared_length(found.paths[best], includer->path))
            best = i;
    char *path = keep_only(&found, best);
    if (path)
        c_text_add(text, path);
    free(path);
}

static void read_with_headers(const source_search *search, const char *path, c_text *text)
{
    c_text_add(text, path);
    for (const c_text_file *file = text->files; file < text->files + text->count; file++) {
        size_t sought = 0;
        for (const c_token *token = file->tokens; token < file->tokens + file->token_count; token++) {
            const char *before = token->text;
            while (*token->text == '"' && before > file->text && strchr(" \t", before[-1]))
                before--;
            if (*token->text == '"' && token->length > 2 && before - file->text >= 7 &&
                strncmp(before - 7, "include", 7) == 0 && sought++ < C_TEXT_MOST_FILES)
                add_header(search, text, file, token);
        }
    }
}

static bool mentions(const c_text_file *file, const char *name)
{
    return strstr(file->text, name) != NULL;
}

/* COFF keeps no folders, and a library may have a file of the same name, so a C file has to have the functions too. */
static size_t choose(const c_info *info, uint32_t unit, const candidates *found)
{
    size_t best = SIZE_MAX;
    size_t best_score = 0;
    for (size_t i = 0; i < found->count; i++) {
        c_text text = {0};
        size_t functions = 0;
        size_t score = 0;
        for (const c_function *function = info->functions; function < info->functions + info->function_count;
             function++)
            if (function->unit == unit && (functions++ || c_text_add(&text, found->paths[i])) && text.count)
                score += c_text_find_function(text.files, function) ? 4U : mentions(text.files, function->name);
        bool is_readable = text.count;
        c_text_free(&text);
        if (!functions)
            return 0;
        score = is_readable ? score : 1;
        best = score > best_score ? i : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

static bool file_at_path(program_image *image, const char *path, uint32_t *file)
{
    for (*file = 0; *file < image->file_count; ++*file)
        if (image->paths[*file] && strcmp(image->paths[*file], path) == 0)
            return true;
    char **paths = realloc((void *)image->paths, (image->file_count + 1) * sizeof *paths);
    if (!paths)
        return false;
    image->paths = paths;
    if (!image_add_file(image, last_part(path)))
        return false;
    paths[*file] = strdup(path);
    return true;
}

/* The compiler gives a function in a header the name of the compiled file, with the header's line numbers. */
static void move_to_header(program_image *image, const c_text *text, c_function *function)
{
    const c_text_file *file = text->files;
    while (file < text->files + text->count && !c_text_find_function(file, function))
        file++;
    uint32_t header = 0;
    if (file == text->files || file == text->files + text->count || !file_at_path(image, file->path, &header))
        return;
    function->file = header;
    for (image_line *line = image->lines; line < image->lines + image->line_count; line++)
        if (line->section == function->section && line->address - function->start < function->end - function->start)
            line->file = header;
}

static bool is_c(const char *path)
{
    const char *extension = strrchr(last_part(path), '.');
    return extension && strncasecmp(extension, ".c", 2) == 0;
}

static void find_file(const source_search *search, uint32_t file)
{
    program_image *image = search->image;
    c_info *info = &image->c;
    candidates found = find_candidates(search, image->files[file]);
    char *path = image->paths[file] = keep_only(&found, choose(info, file, &found));
    if (!path || !is_c(path))
        return;
    c_text text = {0};
    read_with_headers(search, path, &text);
    for (c_function *function = info->functions; function < info->functions + info->function_count; function++)
        if (function->unit == file)
            move_to_header(image, &text, function);
    c_text_complete_types(&text, image, file);
    c_text_free(&text);
}

void program_find_sources(aries_program *program, const char *const *folders, size_t count)
{
    program_image *image = &program->image;
    size_t files = image->file_count;
    image->paths = calloc(files + 1, sizeof *image->paths);
    for (size_t file = 0; image->paths && image->format == IMAGE_SOURCE && file < files; file++)
        image->paths[file] = realpath(image->files[file], NULL);
    source_search *search = image->paths && files && image->format != IMAGE_SOURCE ? calloc(1, sizeof *search) : NULL;
    if (!search)
        return;
    search->image = image;
    if (!program->folder || !realpath(program->folder, search->beside))
        search->beside[0] = '\0';
    for (size_t i = 0; i < count; i++)
        list_files(search, folders[i]);
    for (uint32_t file = 0; file < files && file < MOST_FILES_SOUGHT; file++)
        find_file(search, file);
    while (search->count)
        free(search->paths[--search->count]);
    free(search);
}
