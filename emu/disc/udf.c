/* UDF images, through libudfread. A file's size is asked for only when it is opened, since it may lie anywhere. */
#include "emu/disc/volume.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <udfread/blockinput.h>
#include <udfread/udfread.h>

typedef struct {
    udfread_block_input head;
    byte_source *source;
} udf_input;

typedef struct {
    byte_source head;
    UDFFILE *file;
} udf_source;

static int read_blocks(udfread_block_input *input, uint32_t first, void *bytes, uint32_t count, int flags)
{
    (void)flags;
    isa_error ignored;
    return source_read(((udf_input *)input)->source, (uint64_t)first * UDF_BLOCK_SIZE, bytes,
                       (size_t)count * UDF_BLOCK_SIZE, &ignored)
               ? (int)count
               : -1;
}

static int close_input(udfread_block_input *input)
{
    free(input);
    return 0;
}

static bool read_file(byte_source *source, uint64_t offset, uint8_t *bytes, size_t size, isa_error *error)
{
    UDFFILE *file = ((udf_source *)source)->file;
    bool is_there =
        udfread_file_tell(file) == (int64_t)offset || udfread_file_seek(file, (int64_t)offset, UDF_SEEK_SET) >= 0;
    return (is_there && udfread_file_read(file, bytes, size) == (ssize_t)size) ||
           isa_fail(error, "corrupt: the UDF image has no data for offset %" PRIu64 " of the file", offset);
}

static void release_file(byte_source *source)
{
    udfread_file_close(((udf_source *)source)->file);
}

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, isa_error *error)
{
    UDFFILE *file = udfread_file_open(volume->udf, entry->path);
    if (!file) {
        isa_fail(error, "corrupt: the UDF image has no entry for the file");
        return NULL;
    }
    byte_source head = {(uint64_t)udfread_file_size(file), read_file, release_file};
    udf_source *source = source_create(sizeof *source, head, error);
    if (source)
        source->file = file;
    else
        udfread_file_close(file);
    return (byte_source *)source;
}

/*
 * Dots and slashes that the volume would tidy away could not be found again, and would not count towards the depth.
 * libudfread prints the name of a damaged file as it is, so it is never asked for one with a control character.
 */
static bool is_plain_name(const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at < ' ' || *at == 0x7f || *at == '/' || *at == '\\' || (*at == 0xc2 && at[1] < 0xa0))
            return false;
    return name[strspn(name, ".")] != '\0';
}

/* Closes the folder. One that holds itself meets the limit on depth. */
static bool add_folder(disc_volume *volume, UDFDIR *folder, const char *prefix, isa_error *error)
{
    if (!folder)
        return isa_fail(error, "corrupt: the UDF image's folder /%s cannot be read", prefix);
    bool ok = true;
    for (struct udfread_dirent item; ok && udfread_readdir(folder, &item);) {
        bool is_name = is_plain_name(item.d_name);
        bool is_folder = item.d_type == UDF_DT_DIR;
        char path[2 * VOLUME_PATH_BYTES];
        snprintf(path, sizeof path, "%s%s%s", prefix, item.d_name, is_folder ? "/" : "");
        ok = volume_add(volume, is_name ? path : NULL, is_folder, (volume_entry){0}, error) &&
             (!is_name || !is_folder || add_folder(volume, udfread_opendir_at(folder, item.d_name), path, error));
    }
    udfread_closedir(folder);
    return ok;
}

bool volume_list_udf(disc_volume *volume, isa_error *error)
{
    udf_input *input = malloc(sizeof *input);
    volume->udf = udfread_init();
    volume->open = open_entry;
    if (!input || !volume->udf) {
        free(input);
        return isa_fail(error, "out of memory");
    }
    /* Without a size, it does not look for a second anchor at the end, which in a ZIP archive is slow to reach. */
    *input = (udf_input){{.close = close_input, .read = read_blocks}, volume->source};
    if (udfread_open_input(volume->udf, &input->head) < 0) {
        free(input);
        return isa_fail(error, "corrupt: the UDF image's volume descriptors cannot be read");
    }
    return add_folder(volume, udfread_opendir(volume->udf, "/"), "", error);
}
