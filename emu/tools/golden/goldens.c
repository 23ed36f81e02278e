/* Holds what a case made against the files beside its suite, or replaces those. */
#include "emu/io/input_file.h"
#include "emu/io/text_difference.h"
#include "emu/io/text_lines.h"
#include "emu/tools/golden/failure_pictures.h"
#include "emu/tools/golden/view_notes.h"
#include "isa/base/any_case.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HASH_DIGITS = 16 };

path_buffer goldens_path_in(const case_trial *trial, const char *folder, const char *moment, const char *ending)
{
    path_buffer path;
    if (snprintf(path.text, sizeof path.text, "%s/%s%s%s%s", folder, trial->test_case->stem, *moment ? "-" : "", moment,
                 ending) >= PATH_MAX)
        *path.text = '\0'; /* a path that was cut could name another file */
    return path;
}

static bool is_missing(const path_buffer *path)
{
    return access(path->text, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/* A golden that another suite may read is read by this one too, but not replaced. */
typedef struct {
    path_buffer read, write;
} golden_paths;

static golden_paths paths_of(const case_trial *trial, const char *moment, const char *ending)
{
    const suite_folders *folders = trial->setting->folders;
    golden_paths paths = {.read = goldens_path_in(trial, folders->goldens.own.text, moment, ending)};
    any_case_find(paths.read.text, 0);
    paths.write = paths.read;
    if (!is_missing(&paths.read))
        return paths;
    paths.read = goldens_path_in(trial, folders->goldens.shared.text, moment, ending);
    any_case_find(paths.read.text, 0);
    if (folders_for_writing(folders, &folders->goldens, trial->test_case) == folders->goldens.shared.text)
        paths.write = paths.read;
    else if (is_missing(&paths.read))
        paths.read = paths.write;
    return paths;
}

/* Takes over `bytes`. */
static void plan_update(case_trial *trial, const path_buffer *path, content_kind kind, void *bytes, size_t size)
{
    pending_golden *golden = bytes ? malloc(sizeof *golden) : NULL;
    if (!golden) {
        free(bytes);
        trial_fail(trial, "out of memory");
        return;
    }
    *golden = (pending_golden){NULL, *path, kind, size, bytes};
    *trial->pending_end = golden;
    trial->pending_end = &golden->next;
}

void goldens_finish(case_trial *trial)
{
    aries_error error;
    bool should_write = !json_array_size(json_object_get(trial->result, "failures"));
    if (trial->pending && !should_write)
        trial_fail(trial, "so none of its goldens was updated");
    for (pending_golden *golden = trial->pending, *next; golden; golden = next) {
        next = golden->next;
        path_buffer folder = golden->path;
        if (should_write &&
            ((output_folder_make(dirname(folder.text), &error) &&
              output_file_write_as(golden->path.text, golden->kind, golden->bytes, golden->size, &error)) ||
             message_error(&error)))
            json_array_append_new(json_object_get(trial->result, "updated"), trial_text(golden->path.text));
        else if (should_write)
            trial_mark(trial_fail(trial, "%s was not updated", golden->path.text), MARK_BAD_FILE);
        free(golden->bytes);
        free(golden);
    }
    trial->pending = NULL;
}

static json_t *fail_for_want_of(case_trial *trial, const char *title, const path_buffer *path)
{
    const char *cause = !is_missing(path) ? "cannot be read"
                        : trial->test_case->expect.value == EXPECT_FAIL
                            ? "is missing; --update makes none for a case that is expected to fail"
                            : "is missing; --update makes it";
    json_t *failure = trial_mark(trial_fail(trial, "%s: the golden %s %s", title, path->text, cause), MARK_UNTRIED);
    return is_missing(path) ? failure : trial_mark(failure, MARK_BAD_FILE);
}

static json_t *fail_for_damage(case_trial *trial, const char *title, const char *file, const char *cause)
{
    return trial_mark(trial_mark(trial_fail(trial, "%s: %s is %s", title, file, cause), MARK_UNTRIED), MARK_BAD_FILE);
}

/* Texts */

/* A checkout may have changed a text's line ends, so all are brought to one form. NULL if it cannot be read. */
static char *read_text(const path_buffer *path, size_t *size)
{
    aries_error error;
    uint8_t *bytes = NULL;
    char *text = !is_missing(path) && (input_file_read(path->text, &bytes, size, &error) || message_error(&error))
                     ? text_lines_from(bytes, *size, size)
                     : NULL;
    free(bytes);
    return text;
}

static void plan_text_update(case_trial *trial, const golden_paths *paths, const char *text, size_t size)
{
    char *copy = malloc(size + 1);
    plan_update(trial, &paths->write, CONTENT_FREE_FORM, copy ? memcpy(copy, text, size) : NULL, size);
}

void goldens_check_output(case_trial *trial, const char *text, size_t size)
{
    golden_paths paths = paths_of(trial, "", ".txt");
    size_t sizes[2] = {0};
    char *expected = read_text(&paths.read, &sizes[0]);
    char *actual = text_lines_from((const uint8_t *)text, size, &sizes[1]);
    bool is_same = expected && actual && sizes[0] == sizes[1] && memcmp(expected, actual, sizes[0]) == 0;
    if (!is_same && trial->updates) {
        plan_text_update(trial, &paths, text, size);
    } else if (!expected || !actual) {
        fail_for_want_of(trial, "output", &paths.read);
    } else if (!is_same) {
        aries_error how;
        text_difference_describe((sized_text){expected, sizes[0]}, (sized_text){actual, sizes[1]}, &how);
        trial_fail(trial, "output: %s", how.message);
    }
    free(expected);
    free(actual);
}

/* A golden from before there were notes checks what it always did, until it is updated. */
static notes_verdict check_notes(case_trial *trial, const char *expected, const char *actual, aries_error *text)
{
    notes_verdict verdict = actual ? view_notes_compare(expected, actual, trial->rule.tolerance, text) : NOTES_SAME;
    if (verdict == NOTES_INCOMPLETE && !trial->updates)
        json_object_set_new(trial->result, "has_old_golden", json_true());
    return verdict == NOTES_INCOMPLETE && !trial->updates ? NOTES_SAME : verdict;
}

/* The file has the hash on its first line, and then the notes, if there are any. Returns the failure, or NULL. */
static json_t *check_hash(case_trial *trial, const golden_paths *paths, const char *title, uint64_t hash,
                          const char *notes)
{
    size_t size = 0;
    char *expected = read_text(&paths->read, &size);
    char digits[HASH_DIGITS + 2];
    snprintf(digits, sizeof digits, "%016" PRIx64 "\n", hash);
    bool is_hash = expected && strspn(expected, "0123456789abcdef") == HASH_DIGITS && expected[HASH_DIGITS] == '\n';
    bool has_same_hash = is_hash && strncmp(expected, digits, HASH_DIGITS) == 0;
    aries_error text;
    json_t *failure = NULL;
    if (has_same_hash && check_notes(trial, expected, notes, &text) == NOTES_SAME) {
        free(expected);
        return NULL;
    }
    if (trial->updates) {
        size = strlen(digits) + (notes ? strlen(notes) : 0);
        char *whole = malloc(size + 1);
        if (whole)
            snprintf(whole, size + 1, "%s%s", digits, notes ? notes : "");
        plan_update(trial, &paths->write, CONTENT_FREE_FORM, whole, size);
    } else if (!is_hash) {
        failure = expected ? fail_for_damage(trial, title, "its golden", "not a hash of 16 digits")
                           : fail_for_want_of(trial, title, &paths->read);
    } else {
        failure = has_same_hash ? trial_fail(trial, "%s: %s", title, text.message)
                                : trial_fail(trial, "%s: its hash is %.16s, not %.16s", title, digits, expected);
    }
    free(expected);
    return failure;
}

void goldens_check_sound(case_trial *trial)
{
    golden_paths paths = paths_of(trial, "", ".sound");
    check_hash(trial, &paths, "sound", aries_audio_hash(trial->runner.machine), NULL);
}

/* Pictures */

/* Returns a failure if the case allows so much that no picture could fail it. */
static json_t *check_allowances(case_trial *trial, const char *title, const still_picture *picture)
{
    const still_picture *mask = &trial->rule.mask;
    if (mask->pixels && (mask->width != picture->width || mask->height != picture->height))
        return trial_fail(trial, "%s: the mask is %dx%d, and the picture %dx%d", title, mask->width, mask->height,
                          picture->width, picture->height);
    uint64_t compared = 0;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++)
        compared += !picture_is_masked(mask, i);
    if (!compared)
        return trial_fail(trial, "%s: the mask leaves no pixel to compare; make those that count white and opaque",
                          title);
    if (compared <= trial->test_case->tolerance_pixels.value)
        return trial_fail(trial, "%s: tolerance_pixels allows all %" PRIu64 " pixels to differ", title, compared);
    return NULL;
}

static json_t *check_png(case_trial *trial, const golden_paths *paths, const char *title, const char *notes,
                         still_picture pictures[FAILURE_PICTURES])
{
    json_t *failure = check_allowances(trial, title, &pictures[ACTUAL]);
    if (failure)
        return trial_mark(failure, MARK_UNTRIED);
    uint8_t *bytes = NULL;
    size_t size = 0;
    char *expected_notes = NULL;
    aries_error text = {""};
    if (!is_missing(&paths->read) && input_file_read(paths->read.text, &bytes, &size, &text))
        picture_decode_noted(bytes, size, &pictures[EXPECTED], &expected_notes, &text);
    free(bytes);
    picture_difference difference =
        picture_compare(&pictures[EXPECTED], &pictures[ACTUAL], &trial->rule, &pictures[DIFFERENCE]);
    bool has_same_pixels = !difference.has_other_size && difference.count <= trial->test_case->tolerance_pixels.value;
    bool is_same = has_same_pixels && check_notes(trial, expected_notes, notes, &text) == NOTES_SAME;
    free(expected_notes);
    if (is_same)
        return NULL;
    if (trial->updates) {
        bool is_encoded = picture_encode_noted(&pictures[has_same_pixels ? EXPECTED : ACTUAL], notes, &bytes, &size);
        plan_update(trial, &paths->write, CONTENT_PICTURE, is_encoded ? bytes : NULL, size);
        return NULL;
    }
    if (!pictures[EXPECTED].pixels)
        return *text.message ? fail_for_damage(trial, title, paths->read.text, text.message)
                             : fail_for_want_of(trial, title, &paths->read);
    if (has_same_pixels) {
        picture_free(&pictures[DIFFERENCE]);
        picture_free(&pictures[EXPECTED]);
    } else {
        picture_describe(difference, &pictures[EXPECTED], &pictures[ACTUAL], &text);
    }
    return trial_fail(trial, "%s: %s", title, text.message);
}

static char *notes_for(case_trial *trial, picture_source source, const still_picture *picture)
{
    const golden_case *test_case = trial->test_case;
    view_subject subject = {source, picture, &trial->rule, .covers_overlay = !test_case->picture.is_given,
                            .is_exact = !trial->rule.mask.pixels && !trial->rule.tolerance &&
                                        !test_case->tolerance_pixels.value};
    return view_notes_make(trial->runner.machine, &trial->view, &subject);
}

void goldens_check_picture(case_trial *trial, picture_source source, const char *moment, const char *title)
{
    still_picture pictures[FAILURE_PICTURES] = {[ACTUAL] = picture_take(trial->runner.machine, source)};
    if (!pictures[ACTUAL].pixels) {
        trial_fail(trial, "%s: the %s channel shows no buffer", title, source == PICTURE_OVERLAY ? "overlay" : "main");
        return;
    }
    bool is_raw = source != PICTURE_DISPLAY;
    bool is_hash = trial->test_case->is_hash.value;
    golden_paths paths = paths_of(trial, moment, is_hash ? ".hash" : ".png");
    char *notes = is_raw ? notes_for(trial, source, &pictures[ACTUAL]) : NULL;
    json_t *failure = is_raw && !notes ? trial_mark(trial_fail(trial, "out of memory"), MARK_UNTRIED)
                      : is_hash        ? check_hash(trial, &paths, title, picture_hash(&pictures[ACTUAL]), notes)
                                       : check_png(trial, &paths, title, notes, pictures);
    if (failure)
        failure_pictures_write(trial, failure, moment, source, pictures);
    free(notes);
    for (size_t i = 0; i < FAILURE_PICTURES; i++)
        picture_free(&pictures[i]);
}
