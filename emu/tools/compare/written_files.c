#include "emu/tools/compare/written_files.h"

#include <fts.h>
#include <string.h>
#include <xxhash.h>

enum { BLOCK_BYTES = 64 << 10 };

static json_t *hash_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    uint8_t block[BLOCK_BYTES];
    uint64_t hash = 0;
    for (size_t size = sizeof block; size == sizeof block && !feof(file) && !ferror(file);) {
        size = fread(block, 1, sizeof block, file);
        hash = XXH3_64bits_withSeed(block, size, hash);
    }
    json_t *result = ferror(file) ? NULL : json_integer((json_int_t)hash);
    fclose(file);
    return result;
}

static json_t *hash_folder(char *root)
{
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    json_t *files = walk ? json_object() : NULL;
    for (const FTSENT *entry; files && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F &&
            json_object_set_new_nocheck(files, entry->fts_path + strlen(root) + 1, hash_file(entry->fts_path)) != 0) {
            json_decref(files);
            files = NULL;
        }
    }
    if (walk)
        fts_close(walk);
    return files;
}

json_t *written_files_find(const rerun_start *start, timing_end end, uint64_t cycles)
{
    aries_error error;
    program_runner again;
    json_t *old =
        (rerun_open(start, end, &again, &error) || message_error(&error)) ? hash_folder(again.scratch_root) : NULL;
    if (old)
        rerun_to_cycle(&again, cycles);
    json_t *changed = old ? hash_folder(again.scratch_root) : NULL;
    for (void *at = json_object_iter(old); at && changed; at = json_object_iter_next(old, at)) {
        const char *path = json_object_iter_key(at);
        if (!json_object_get(changed, path))
            json_object_set_new_nocheck(changed, path, json_null());
        else if (json_equal(json_object_get(changed, path), json_object_iter_value(at)))
            json_object_del(changed, path);
    }
    json_decref(old);
    rerun_close(&again);
    return changed;
}

static const char *first_not_in(json_t *files, const json_t *other)
{
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
        if (!json_equal(json_object_iter_value(at), json_object_get(other, json_object_iter_key(at))))
            return json_object_iter_key(at);
    return NULL;
}

const char *written_files_difference(json_t *one, json_t *other)
{
    const char *path = first_not_in(one, other);
    return path ? path : first_not_in(other, one);
}
