/* Finding and reading the files that source names. Much of it was written on Windows, where case does not count. */
#include "isa/asm/state.h"
#include "isa/base/any_case.h"
#include "isa/base/encoding.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DOS_END_OF_FILE = 0x1a, LINES_FOR_A_STRAY_RETURN = 50 };

/* Text has no NUL, except as padding at its end. */
bool asm_is_text(const uint8_t *bytes, size_t size)
{
    size_t length = size;
    while (length > 0 && bytes[length - 1] == '\0')
        length--;
    bool is_padding_allowed = length == size || (length > 0 && bytes[length - 1] == DOS_END_OF_FILE);
    return encoding_is_wide(bytes, size) || (length > 0 && is_padding_allowed && !memchr(bytes, 0, length));
}

static asm_file *new_file(assembler *as, const char *name)
{
    asm_file *file = asm_allocate(as, sizeof *file);
    file->name = name;
    *(as->last_file ? &as->last_file->next : &as->files) = file;
    as->last_file = file;
    return file;
}

static bool has_stray_returns(const char *text, size_t size)
{
    size_t feeds = 0;
    size_t returns = 0;
    for (size_t i = 0; i < size; i++) {
        feeds += text[i] == '\n';
        returns += text[i] == '\r' && text[i + 1] != '\n';
    }
    return returns > 0 && returns * LINES_FOR_A_STRAY_RETURN < feeds;
}

/* `bytes` is in the arena, with a NUL after it. As in llama, strings keep the bytes of a file that is not wide. */
static asm_file *adopt_text(assembler *as, const char *name, const char *bytes, size_t size)
{
    asm_file *file = new_file(as, name);
    file->text = bytes;
    if (encoding_is_wide(bytes, size)) {
        char *text = asm_allocate(as, 2 * size); /* first, since a failure does not return */
        decoded_text decoded = encoding_decode(bytes, size, UNMARKED_IS_KEPT);
        size = decoded.length;
        file->text = decoded.text && !decoded.is_damaged ? memcpy(text, decoded.text, size + 1) : NULL;
        free(decoded.text);
        if (!file->text)
            asm_stop(as, "%s starts as UTF-16 does, but is not that: save it as UTF-8", name);
    }
    file->size = (uint32_t)size;
    file->has_stray_returns = has_stray_returns(file->text, size);
    return file;
}

asm_file *asm_add_file(assembler *as, const char *name, const char *text, size_t size)
{
    if (size > ASM_MAX_FILE_BYTES)
        asm_stop(as, "%s: too large: the limit on a source file is %d MB", name, ASM_MAX_FILE_BYTES >> 20);
    return adopt_text(as, name, asm_copy_text(as, text, size), size);
}

typedef struct {
    const char *text; /* empty for the current one */
    size_t length;
} folder_name;

static folder_name folder_of(const char *file)
{
    const char *slash = strrchr(file, '/');
    return (folder_name){file, slash ? (size_t)(slash - file) + 1 : 0};
}

static bool is_in_folder(assembler *as, folder_name folder, const char *name, bool ignores_case, char path[PATH_MAX])
{
    const char *slash = folder.length && folder.text[folder.length - 1] != '/' ? "/" : "";
    int length = snprintf(path, PATH_MAX, "%.*s%s%s", (int)folder.length, folder.text, slash, name);
    if (length >= PATH_MAX)
        return false;
    char *written = path + length - strlen(name);
    for (char *at = written; (at = strchr(at, '\\'));)
        *at = '/';
    int count = ignores_case ? any_case_find(path, (size_t)(written - path)) : access(path, F_OK) == 0;
    if (count > 1)
        asm_stop(as, "cannot include %s: %d files have that name but for its case", path, count);
    return count == 1;
}

/* `top` may be NULL. */
static bool is_below(assembler *as, const char *top, const char *folder, const char *name, bool ignores_case,
                     char path[PATH_MAX])
{
    return top && is_in_folder(as, folder_of(asm_format(as, "%s/%s", top, folder)), name, ignores_case, path);
}

/* The order of the search: beside each file that led here, the current folder, -I, llama's variables, and ours. */
static bool search(assembler *as, const char *name, bool ignores_case, char path[PATH_MAX])
{
    const asm_options *options = &as->source->options;
    if (name[0] == '/' || name[0] == '\\')
        return is_in_folder(as, folder_of(""), name, ignores_case, path);
    const asm_file *last = NULL;
    for (const asm_reading *reading = as->input->reading; reading; reading = reading->caller.reading) {
        if (reading->file != last && is_in_folder(as, folder_of(reading->file->name), name, ignores_case, path))
            return true;
        last = reading->file;
    }
    if (is_in_folder(as, folder_of(""), name, ignores_case, path))
        return true;
    for (size_t i = 0; i < options->include_folder_count; i++) {
        const char *folder = options->include_folders[i];
        if (is_in_folder(as, (folder_name){folder, strlen(folder)}, name, ignores_case, path))
            return true;
    }
    for (const char *list = getenv("LLAMA_PATH"); list && *list; list += strspn(list, ";:")) {
        folder_name folder = {list, strcspn(list, ";:")};
        if (is_in_folder(as, folder, name, ignores_case, path))
            return true;
        list += folder.length;
    }
    return is_below(as, getenv("VMLABS"), "include/", name, ignores_case, path) ||
           is_below(as, options->share_folder, "", name, ignores_case, path) ||
           is_below(as, options->share_folder, "sprite/", name, ignores_case, path);
}

/* Without the file, every name that it defines would be an error too, so the run stops. */
static void find(assembler *as, const char *name, char path[PATH_MAX])
{
    if (!search(as, name, false, path) && !search(as, name, true, path))
        asm_stop(as, "cannot include %s: there is no such file beside the source, here, or in a folder given with -I",
                 name);
}

/* A NUL follows the bytes. */
static char *read_file(assembler *as, const char *path, size_t most, size_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        asm_stop(as, "cannot include %s: it is not a regular file", path);
    if ((uint64_t)status.st_size > most)
        asm_stop(as, "cannot include %s: too large: the limit is %zu MB", path, most >> 20);
    char *bytes = asm_allocate(as, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "rb");
    if (!file)
        asm_stop(as, "cannot include %s: %s", path, strerror(errno));
    *size = fread(bytes, 1, (size_t)status.st_size, file);
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed)
        asm_stop(as, "cannot read %s", path);
    return bytes;
}

static void count_include(assembler *as)
{
    if (++as->include_count > ASM_MAX_INCLUDES)
        asm_stop(as, "files are included more than %d times", ASM_MAX_INCLUDES);
}

asm_file *asm_include_text(assembler *as, const char *name)
{
    char path[PATH_MAX];
    count_include(as);
    find(as, name, path);
    for (asm_file *file = as->files; file; file = file->next)
        if (file->is_included && strcmp(file->name, path) == 0)
            return file;
    size_t size = 0;
    const char *text = read_file(as, path, ASM_MAX_FILE_BYTES, &size);
    asm_file *file = adopt_text(as, asm_copy_text(as, path, strlen(path)), text, size);
    file->is_included = true;
    return file;
}

const uint8_t *asm_include_bytes(assembler *as, const char *name, size_t *size)
{
    char path[PATH_MAX];
    count_include(as);
    find(as, name, path);
    new_file(as, asm_copy_text(as, path, strlen(path)));
    return (const uint8_t *)read_file(as, path, ASM_MAX_PROGRAM_BYTES, size);
}
