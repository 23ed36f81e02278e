/* The program's output goes to files, not pipes, so that neither side can block the other. */
#include "tests/support/cli.h"

#include <dirent.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Above the test's folder, which then holds only what the test and the program put there. */
#define OUT_FILE "../out"
#define ERR_FILE "../err"
#define REPORT_FILE "../report.json"

enum { MOST_WORDS = 32, MOST_KEPT = 256, CANNOT_START = 127, POLL_MICROSECONDS = 1000 };

static char repository[PATH_MAX], program[PATH_MAX], cases[PATH_MAX], scratch[PATH_MAX];

static struct {
    int block_count, json_count;
    void *blocks[MOST_KEPT];
    json_t *json[MOST_KEPT];
} kept;

static void *allocate(size_t size)
{
    ck_assert_int_lt(kept.block_count, MOST_KEPT);
    void *block = calloc(size, 1);
    ck_assert_ptr_nonnull(block);
    kept.blocks[kept.block_count++] = block;
    return block;
}

static void make_scratch(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/aries-test-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    ck_assert_ptr_nonnull(getcwd(repository, sizeof repository));
    ck_assert_msg(realpath(ARIES_COMMAND, program) && realpath("tests/data/cases", cases),
                  "run this from the top of the repository, after building " ARIES_COMMAND);
}

static void remove_scratch(void)
{
    FTS *walk = fts_open((char *[]){scratch, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    ck_assert_ptr_nonnull(walk);
    for (FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D)
            remove(entry->fts_path);
    fts_close(walk);
}

static void enter_folder(void)
{
    char folder[] = "XXXXXX";
    ck_assert(chdir(scratch) == 0 && mkdtemp(folder) && chdir(folder) == 0 && symlink(cases, "cases") == 0);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
}

static void leave_folder(void)
{
    while (kept.block_count > 0)
        free(kept.blocks[--kept.block_count]);
    while (kept.json_count > 0)
        json_decref(kept.json[--kept.json_count]);
    ck_assert_int_eq(chdir(repository), 0);
}

const char *cli_in_project(const char *path)
{
    static char whole[2 * PATH_MAX];
    snprintf(whole, sizeof whole, "%s/%s", repository, path);
    return whole;
}

TCase *cli_case(Suite *suite, const char *name)
{
    TCase *tests = suite_case(suite, name);
    tcase_add_unchecked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    return tests;
}

static bool redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

pid_t cli_start(cli_streams streams, const char *const *words)
{
    const char *arguments[MOST_WORDS + 2] = {program};
    for (int i = 0; words[i]; i++) {
        ck_assert_int_lt(i, MOST_WORDS);
        arguments[i + 1] = words[i];
    }
    cli_write_text(OUT_FILE, "");
    cli_write_text(ERR_FILE, "");
    pid_t child = fork();
    if (child == 0) {
        if (streams.most_file_bytes)
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){streams.most_file_bytes, streams.most_file_bytes});
        if (redirect(STDIN_FILENO, streams.input ? streams.input : "/dev/null", O_RDONLY) &&
            redirect(STDOUT_FILENO, streams.output ? streams.output : OUT_FILE, O_WRONLY) &&
            (!streams.output_descriptor || dup2(streams.output_descriptor, STDOUT_FILENO) >= 0) &&
            redirect(STDERR_FILENO, ERR_FILE, O_WRONLY))
            execv(program, (char *const *)arguments);
        _exit(CANNOT_START);
    }
    ck_assert_int_gt(child, 0);
    return child;
}

cli_result cli_finish(pid_t child)
{
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    cli_result result = {WEXITSTATUS(status), cli_read(OUT_FILE), cli_read(ERR_FILE)};
    ck_assert_msg(WIFEXITED(status), "killed by signal %d: %.2000s", WTERMSIG(status), result.err.text);
    /* A sanitizer's exit status could pass for the guest's. */
    ck_assert_msg(!cli_mentions(result.err, "Sanitizer") && !cli_mentions(result.err, "runtime error"), "%.2000s",
                  result.err.text);
    return result;
}

void cli_await_message(void)
{
    struct stat status;
    while (stat(ERR_FILE, &status) == 0 && status.st_size == 0)
        usleep(POLL_MICROSECONDS);
}

void cli_await_words(const char *words)
{
    for (char text[BUFSIZ] = ""; !strstr(text, words); usleep(POLL_MICROSECONDS)) {
        FILE *file = fopen(ERR_FILE, "r");
        ck_assert_ptr_nonnull(file);
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
}

json_t *cli_report(cli_result *result, const char *const *words)
{
    enum { OURS = 4 };
    const char *all[MOST_WORDS + 1] = {"run", "--headless", "--report", REPORT_FILE};
    for (int i = 0; words[i]; i++) {
        ck_assert_int_lt(OURS + i, MOST_WORDS);
        all[OURS + i] = words[i];
    }
    unlink(REPORT_FILE);
    cli_result done = cli_finish(cli_start((cli_streams){0}, all));
    ck_assert_msg(access(REPORT_FILE, F_OK) == 0, "no report, and status %d: %.2000s", done.status, done.err.text);
    if (result)
        *result = done;
    return cli_parse_json(cli_read(REPORT_FILE));
}

json_t *cli_parse_json(cli_file file)
{
    json_error_t error;
    json_t *value = json_loadb(file.text, file.size, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(value, "line %d: %s", error.line, error.text);
    ck_assert_int_lt(kept.json_count, MOST_KEPT);
    kept.json[kept.json_count++] = value;
    return value;
}

json_int_t cli_integer(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    ck_assert_msg(json_is_integer(value), "no integer '%s'", key);
    return json_integer_value(value);
}

const char *cli_string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    ck_assert_msg(text, "no string '%s'", key);
    return text;
}

json_t *cli_core(const json_t *report, int mpe)
{
    json_t *core = json_array_get(json_object_get(report, "cores"), (size_t)mpe);
    ck_assert_int_eq(cli_integer(core, "mpe"), mpe);
    return core;
}

cli_file cli_read(const char *path)
{
    struct stat status;
    FILE *stream = fopen(path, "rb");
    ck_assert_msg(stream && fstat(fileno(stream), &status) == 0, "cannot read %s", path);
    cli_file file = {(size_t)status.st_size, allocate((size_t)status.st_size + 1)};
    ck_assert_uint_eq(fread(file.text, 1, file.size, stream), file.size);
    fclose(stream);
    return file;
}

void cli_write(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    ck_assert_msg(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0, "cannot write %s", path);
}

void cli_write_text(const char *path, const char *text)
{
    cli_write(path, text, strlen(text));
}

void cli_copy(const char *from, const char *to)
{
    cli_file file = cli_read(from);
    cli_write(to, file.text, file.size);
}

bool cli_mentions(cli_file file, const char *words)
{
    return strstr(file.text, words) != NULL;
}

int cli_count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return count;
}

const uint8_t *cli_read_picture(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert_msg(png_image_begin_read_from_file(&image, path), "%s: %s", path, image.message);
    ck_assert_uint_eq(image.format, PNG_FORMAT_RGB);
    ck_assert_uint_eq(image.width, CLI_PICTURE_WIDTH);
    ck_assert_uint_eq(image.height, CLI_PICTURE_HEIGHT);
    uint8_t *pixels = allocate(PNG_IMAGE_SIZE(image));
    ck_assert_msg(png_image_finish_read(&image, NULL, pixels, 0, NULL), "%s: %s", path, image.message);
    return pixels;
}
