/* From a path, or bytes in memory, to a program: loose, or in a container. */
#include "emu/disc/cue.h"
#include "emu/disc/disc.h"
#include "emu/disc/root_path.h"
#include "emu/program/program.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_BYTES = 1 << 16 };

static aries_program *refuse(const char *name, const char *cause, aries_error *error)
{
    fail_with(error, "%s: %s", name, cause);
    return NULL;
}

static bool check_size(const byte_source *source, aries_error *error)
{
    return source->size < PROGRAM_MOST_BYTES ||
           fail_with(error, "too large: the limit on a program is %d MB, and this is no disc image or archive",
                     PROGRAM_MOST_BYTES >> 20);
}

/* Takes over the source. Only a loose file may be assembly source, since that includes files of the host. */
static aries_program *read_program(const char *name, byte_source *source, const asm_options *assembly,
                                   aries_error *error)
{
    aries_error cause = {"out of memory"};
    size_t size = (size_t)source->size;
    uint8_t *bytes =
        identify_refuse_foreign(source, &cause) && check_size(source, &cause) ? malloc(size + !size) : NULL;
    bool is_read = bytes && source_read(source, 0, bytes, size, &cause);
    source_free(source);
    aries_program *program =
        is_read ? program_of_bytes(name, bytes, size, assembly, error) : refuse(name, cause.message, error);
    free(bytes);
    return program;
}

/* Takes over the volume. */
static aries_program *open_in_volume(const char *name, disc_volume *volume, const char *inside, aries_error *error)
{
    nuon_disc *disc = disc_open(volume, name, inside, error);
    if (!disc)
        return NULL;
    aries_error cause;
    const char *path = disc_program_path(disc);
    byte_source *source = disc_open_program(disc, &cause);
    aries_program *program = source ? read_program(path, source, NULL, error) : refuse(path, cause.message, error);
    if (program && !disc_end_search(disc, error)) {
        aries_program_free(program);
        program = NULL;
    }
    if (!program) {
        disc_free(disc);
        return NULL;
    }
    program->disc = disc;
    program->folder = disc_host_folder(disc, DISC_FILES) ? strdup(disc_host_folder(disc, DISC_FILES)) : NULL;
    program->track_file = disc_track_path(disc) ? strdup(disc_track_path(disc)) : NULL;
    return program;
}

typedef struct {
    char folder[PATH_MAX];
    file_place found;
} loose_sheet;

/* A sheet may have come from anywhere, so it reaches no further than a guest would. */
static byte_source *open_beside_sheet(void *context, const char *path, aries_error *error)
{
    loose_sheet *sheet = context;
    int cause = strlen(path) < FILE_PATH_BYTES ? file_path_find(sheet->folder, path, &sheet->found) : ENOENT;
    if (cause == EACCES)
        fail_with(error, "it is no regular file in the sheet's folder; if it is a link, give it in place of the sheet");
    if (cause != 0 || !sheet->found.exists || !S_ISREG(sheet->found.status.st_mode))
        return NULL;
    return source_of_file(open(sheet->found.target, O_RDONLY | O_CLOEXEC), error);
}

static aries_program *open_source(const char *name, bool is_path, byte_source *source, const char *inside,
                                  const asm_options *assembly, aries_error *error);

/* Takes over the source. */
static aries_program *open_sheet(const char *path, byte_source *source, const char *inside, aries_error *error)
{
    loose_sheet sheet = {0};
    if (realpath(path, sheet.folder))
        dirname(sheet.folder);
    aries_error cause;
    byte_source *track = cue_open_track(source, path, open_beside_sheet, &sheet, &cause);
    aries_program *program =
        track ? open_source(path, false, track, inside, &(asm_options){0}, error) : refuse(path, cause.message, error);
    if (program) {
        free(program->track_file);
        program->track_file = strdup(sheet.found.target);
    }
    return program;
}

/* Takes over the source. */
static aries_program *open_source(const char *name, bool is_path, byte_source *source, const char *inside,
                                  const asm_options *assembly, aries_error *error)
{
    aries_error cause;
    file_kind kind = KIND_OTHER;
    if (!identify_source(source, &kind, &cause)) {
        source_free(source);
        return refuse(name, cause.message, error);
    }
    if (identify_is_container(kind)) {
        disc_volume *volume = volume_of_source(source, kind, &cause);
        return volume ? open_in_volume(name, volume, inside, error) : refuse(name, cause.message, error);
    }
    if (kind == KIND_CUE_SHEET && is_path)
        return open_sheet(name, source, inside, error);
    if (kind != KIND_CUE_SHEET && !*inside)
        return read_program(name, source, assembly, error);
    source_free(source);
    return refuse(name,
                  kind == KIND_CUE_SHEET
                      ? "a cue sheet has to be given by its path, since its disc image lies beside it"
                      : "not a folder, an archive or a disc image, so a path cannot go on into it",
                  error);
}

aries_program *aries_program_parse(const char *name, const uint8_t *bytes, size_t size, aries_error *error)
{
    aries_error cause;
    byte_source *source = source_of_copy(bytes, size, &cause);
    return source ? open_source(name, false, source, "", &(asm_options){0}, error) : refuse(name, cause.message, error);
}

/* A pipe has no size to ask for, and cannot be read in place. */
static byte_source *read_stream(int descriptor, aries_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    for (size_t room = 0;;) {
        if (size == PROGRAM_MOST_BYTES) {
            fail_with(error, "too large: the limit on a pipe or a device is %d MB", PROGRAM_MOST_BYTES >> 20);
            break;
        }
        if (size == room) {
            room = room ? 2 * room : FIRST_READ_BYTES;
            uint8_t *larger = realloc(bytes, room);
            if (!larger) {
                fail_with(error, "out of memory");
                break;
            }
            bytes = larger;
        }
        ssize_t count = read(descriptor, bytes + size, room - size);
        if (count == 0)
            return source_of_memory(bytes, size, error);
        if (count < 0) {
            fail_with(error, "%s", strerror(errno));
            break;
        }
        size += (size_t)count;
    }
    free(bytes);
    return NULL;
}

static aries_program *open_descriptor(const char *name, bool is_path, int descriptor, const char *inside,
                                      const asm_options *assembly, aries_error *error)
{
    aries_error cause;
    struct stat status;
    bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0;
    byte_source *source =
        is_file ? source_of_file(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), &cause) : read_stream(descriptor, &cause);
    return source ? open_source(name, is_path && is_file, source, inside, assembly, error)
                  : refuse(name, cause.message, error);
}

/* Cuts `path` where it goes on into a file, and returns the rest. */
static const char *split_at_file(char *path)
{
    struct stat status;
    size_t length = strlen(path);
    if (stat(path, &status) == 0 || errno != ENOTDIR)
        return path + length;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return slash + 1;
        *slash = '/';
    }
    return path + length;
}

static aries_program *open_path(char *path, const asm_options *assembly, aries_error *error)
{
    const char *inside = split_at_file(path);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        aries_error cause;
        disc_volume *volume = volume_of_folder(path, &cause);
        return volume ? open_in_volume(path, volume, "", error) : refuse(path, cause.message, error);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return refuse(path, strerror(errno), error);
    aries_program *program = open_descriptor(path, true, descriptor, inside, assembly, error);
    close(descriptor);
    if (program && !program->disc)
        program->folder = strdup(dirname(path));
    return program;
}

aries_program *program_open(const char *path, const asm_options *assembly, aries_error *error)
{
    if (program_is_builtin(path))
        return program_of_builtin(path, error);
    if (strcmp(path, "-") == 0)
        return open_descriptor("standard input", false, STDIN_FILENO, "", assembly, error);
    char *copy = strdup(path);
    aries_program *program = copy ? open_path(copy, assembly, error) : refuse(path, "out of memory", error);
    free(copy);
    return program;
}

aries_program *aries_program_open(const char *path, aries_error *error)
{
    return program_open(path, &(asm_options){0}, error);
}
