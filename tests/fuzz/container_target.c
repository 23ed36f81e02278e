/*
 * Archives, disc images and cue sheets. A sheet can name its own file, "input", which may go on with a track. An image
 * is mostly zeros, and has to keep its sectors in place, so in an input "SECTOR" and a number of two bytes, big-endian,
 * say where the bytes after them go.
 */
#include "emu/disc/disc.h"
#include "emu/program/program.h"
#include "tests/fuzz/targets.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MARK "SECTOR"

enum { MARK_BYTES = sizeof MARK - 1, HEAD_BYTES = MARK_BYTES + 2, MOST_FILES_READ = 16, READ_BYTES = 3000 };

static void write_sparse(const char *path, const uint8_t *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    off_t place = 0;
    for (size_t start = 0, end = 0; start < size; end = start = end + HEAD_BYTES) {
        while (end < size && (size - end < HEAD_BYTES || memcmp(bytes + end, MARK, MARK_BYTES) != 0))
            end++;
        ck_assert(pwrite(file, bytes + start, end - start, place) >= 0);
        if (end < size)
            place = (off_t)(bytes[end + MARK_BYTES] << 8 | bytes[end + MARK_BYTES + 1]) * DISC_SECTOR_BYTES;
    }
    ck_assert(close(file) == 0);
}

/* Its start, its end, and then back to its middle. */
static void read_parts(byte_source *source)
{
    const uint64_t near_end = source->size < 1 << 20 ? source->size - source_bytes_at(source, 0, READ_BYTES) : 0;
    const uint64_t offsets[] = {0, near_end, near_end / 2};
    for (int i = 0; i < COUNT(offsets); i++) {
        uint8_t bytes[READ_BYTES];
        aries_error ignored;
        source_read(source, offsets[i], bytes, source_bytes_at(source, offsets[i], sizeof bytes), &ignored);
    }
}

/* False if it is no container, and leads to none. */
static bool read_every_file(const char *path)
{
    aries_error ignored;
    file_kind kind = KIND_OTHER;
    byte_source *source = source_of_file(open(path, O_RDONLY), &ignored);
    if (!identify_source(source, &kind, &ignored) || !identify_is_container(kind)) {
        source_free(source);
        return kind == KIND_CUE_SHEET;
    }
    disc_volume *volume = volume_of_source(source, kind, &ignored);
    for (size_t i = 0; volume && i < volume->count && i < MOST_FILES_READ; i++) {
        const volume_entry *entry = &volume->entries[i];
        ck_assert(*entry->path != '/' && strncmp(entry->path, "../", 3) != 0 && !strstr(entry->path, "/../"));
        byte_source *file = entry->path[strlen(entry->path) - 1] == '/' ? NULL : volume->open(volume, entry, &ignored);
        if (file)
            read_parts(file);
        if (file && file->size < 1 << 20)
            volume_verify(volume, entry, &ignored);
        source_free(file);
    }
    volume_free(volume);
    return true;
}

static void read_as_a_guest(nuon_disc *disc, disc_area area, const char *path)
{
    const volume_entry *file = NULL;
    uint8_t bytes[READ_BYTES];
    aries_error ignored;
    if (disc_find(disc, area, path, &file) == 0 && file)
        ck_assert(disc_read(disc, file, 1, bytes, sizeof bytes, &ignored) <= READ_BYTES);
}

bool fuzz_container(const uint8_t *bytes, size_t size)
{
    aries_error error;
    write_sparse("input", bytes, size);
    if (!read_every_file("input"))
        return false;
    ck_assert_msg(ftell(stderr) == 0, "a library has printed something");
    aries_program *program = aries_program_open("input", &error);
    if (!program)
        return message_error(&error);
    if (program->disc) {
        read_as_a_guest(program->disc, DISC_FILES, "data/level_1.txt");
        read_as_a_guest(program->disc, DISC_TOP, "outside.txt");
    }
    if (program->rom)
        read_as_a_guest(program->rom, DISC_FILES, "more.dat");
    aries_program_free(program);
    return FUZZ_COMMAND(info_command, "input") == STATUS_OK;
}
