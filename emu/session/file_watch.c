/* It polls, which also works on network and shared folders, and with editors that replace a file to save it. */
#include "emu/session/file_watch.h"

#include "emu/io/host_clock.h"
#include "emu/machine/machine.h"

#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static const double LOOK_SECONDS = 0.1, TRY_SECONDS = 1;

bool file_watch_check(const run_options *options, aries_error *error)
{
    struct stat status;
    bool is_stream = stat(options->program, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    if (program_is_builtin(options->program) || strcmp(options->program, "-") == 0 || is_stream)
        return fail_with(error, "--watch needs a program that is in a file");
    if (options->record || options->has_timing_range)
        return fail_with(error, "--watch cannot be used with --%s, which is for one build of a program",
                         options->record ? "record" : "timing-range");
    return true;
}

static uint64_t add_file(uint64_t hash, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return hash;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, hash);
}

/* A binary's sources do not count: it changes when it is built again. */
static uint64_t hash_of_files(const program_runner *runner)
{
    const aries_program *program = runner->program;
    uint64_t hash = add_file(add_file(add_file(0, runner->name), program->name), program->track_file);
    for (size_t i = 0; program->image.format == IMAGE_SOURCE && i < program->image.file_count; i++)
        hash = add_file(hash, program->image.files[i]);
    return hash;
}

void file_watch_start(file_watch *watch, const program_runner *runner)
{
    watch->loaded = watch->seen = hash_of_files(runner);
}

/* A file counts once it has been the same at two looks, so that one which is still being written is left alone. */
bool file_watch_is_due(file_watch *watch, const program_runner *runner, bool has_failed)
{
    double now = host_clock_seconds();
    if (now < watch->next_look)
        return false;
    watch->next_look = now + LOOK_SECONDS;
    uint64_t before = watch->seen;
    watch->seen = hash_of_files(runner);
    if (watch->seen != before || (watch->seen == watch->loaded && !(has_failed && now >= watch->next_try)))
        return false;
    watch->loaded = watch->seen;
    watch->next_try = now + TRY_SECONDS;
    return true;
}

void file_watch_go_on(file_watch *watch, const program_runner *old, const program_runner *runner)
{
    bool was_saved_meanwhile = hash_of_files(old) != watch->loaded;
    file_watch_start(watch, runner);
    watch->loaded += was_saved_meanwhile;
}
