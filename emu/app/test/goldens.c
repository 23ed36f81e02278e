/* Holds what a case made against the files beside its suite, or replaces those. */
#include "emu/app/input_file.h"
#include "emu/app/plain_text.h"
#include "emu/app/test/any_case.h"
#include "emu/app/test/trial.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HASH_DIGITS = 16, MOST_QUOTED = 60 };

static path_buffer path_in(const case_trial *trial, const char *folder, const char *moment, const char *ending)
{
    path_buffer path;
    snprintf(path.text, sizeof path.text, "%s/%s%s%s%s", folder, case_text(trial->test_case, "stem"),
             *moment ? "-" : "", moment, ending);
    return path;
}

static path_buffer golden_path(const case_trial *trial, const char *moment, const char *ending)
{
    path_buffer path = path_in(trial, trial->setting->golden_folder, moment, ending);
    any_case_find(path.text);
    return path;
}

/* Takes over `bytes`. */
static void plan_update(case_trial *trial, const path_buffer *path, uint8_t *bytes, size_t size)
{
    pending_golden *golden = bytes ? malloc(sizeof *golden) : NULL;
    if (!golden) {
        free(bytes);
        trial_fail(trial, "out of memory");
        return;
    }
    *golden = (pending_golden){NULL, *path, size, bytes};
    *trial->pending_end = golden;
    trial->pending_end = &golden->next;
}

void goldens_finish(case_trial *trial, bool should_write)
{
    for (pending_golden *golden = trial->pending, *next; golden; golden = next) {
        next = golden->next;
        if (should_write && output_folder_make(trial->setting->golden_folder) &&
            output_file_write(golden->path.text, golden->bytes, golden->size))
            json_array_append_new(json_object_get(trial->result, "updated"), trial_text(golden->path.text));
        else if (should_write)
            trial_mark(trial_fail(trial, "%s was not updated", golden->path.text), MARK_BAD_FILE);
        free(golden->bytes);
        free(golden);
    }
    trial->pending = NULL;
}

static bool is_missing(const path_buffer *path)
{
    return access(path->text, F_OK) != 0 && errno == ENOENT;
}

static json_t *fail_for_want_of(case_trial *trial, const char *title, const path_buffer *path)
{
    const char *cause = !is_missing(path) ? "cannot be read"
                        : case_has_word(trial->test_case, "expect", "fail")
                            ? "is missing; --update makes none for a case that is expected to fail"
                            : "is missing; --update makes it";
    json_t *failure = trial_mark(trial_fail(trial, "%s: the golden %s %s", title, path->text, cause), MARK_UNTRIED);
    return is_missing(path) ? failure : trial_mark(failure, MARK_BAD_FILE);
}

static json_t *fail_for_damage(case_trial *trial, const char *title, const char *file, const char *cause)
{
    return trial_mark(trial_mark(trial_fail(trial, "%s: %s is %s", title, file, cause), MARK_UNTRIED), MARK_BAD_FILE);
}

typedef void difference_teller(case_trial *trial, const char *title, const char *expected, const char *actual);

static void fail_by_hash(case_trial *trial, const char *title, const char *expected, const char *actual)
{
    if (strspn(expected, "0123456789abcdef") == HASH_DIGITS)
        trial_fail(trial, "%s: its hash is %.16s, not %.16s", title, actual, expected);
    else
        fail_for_damage(trial, title, "its golden", "not a hash of 16 digits");
}

static void fail_at_first_difference(case_trial *trial, const char *title, const char *expected, const char *actual)
{
    size_t line = 1;
    size_t start = 0;
    size_t at = 0;
    for (; expected[at] && expected[at] == actual[at]; at++) {
        line += expected[at] == '\n';
        start = expected[at] == '\n' ? at + 1 : start;
    }
    start = at - start > MOST_QUOTED / 2 ? at - MOST_QUOTED / 2 : start;
    size_t lengths[] = {strcspn(actual + start, "\n"), strcspn(expected + start, "\n")};
    trial_fail(trial, "%s: line %zu has '%.*s', not '%.*s'", title, line,
               (int)(lengths[0] < MOST_QUOTED ? lengths[0] : MOST_QUOTED), actual + start,
               (int)(lengths[1] < MOST_QUOTED ? lengths[1] : MOST_QUOTED), expected + start);
}

/* A checkout may have changed a text's line ends, so both are brought to one form. */
static void check_text(case_trial *trial, const path_buffer *path, const char *title, const char *text, size_t size,
                       difference_teller *tell)
{
    uint8_t *bytes = NULL;
    size_t sizes[2] = {0};
    bool is_read = !is_missing(path) && input_file_read(path->text, &bytes, &sizes[0]);
    char *expected = is_read ? plain_text_from(bytes, sizes[0], &sizes[0]) : NULL;
    char *actual = plain_text_from((const uint8_t *)text, size, &sizes[1]);
    if (!expected || !actual || sizes[0] != sizes[1] || memcmp(expected, actual, sizes[0]) != 0) {
        uint8_t *copy = trial->updates ? malloc(size + 1) : NULL;
        if (trial->updates)
            plan_update(trial, path, copy ? memcpy(copy, text, size) : NULL, size);
        else if (expected && actual)
            tell(trial, title, expected, actual);
        else
            fail_for_want_of(trial, title, path);
    }
    free(bytes);
    free(expected);
    free(actual);
}

static void check_hash(case_trial *trial, const path_buffer *path, const char *title, uint64_t hash)
{
    char text[32];
    check_text(trial, path, title, text, (size_t)snprintf(text, sizeof text, "%016" PRIx64 "\n", hash), fail_by_hash);
}

void goldens_check_sound(case_trial *trial)
{
    path_buffer path = golden_path(trial, "", ".sound");
    check_hash(trial, &path, "sound", aries_audio_hash(trial->runner.machine));
}

void goldens_check_output(case_trial *trial, const char *text, size_t size)
{
    path_buffer path = golden_path(trial, "", ".txt");
    check_text(trial, &path, "output", text, size, fail_at_first_difference);
}

/* A buffer is shown in the colours that a viewer would see. One left from an earlier failure is removed. */
static void show(const path_buffer *path, const still_picture *picture, bool is_raw)
{
    still_picture rgb = is_raw ? picture_in_rgb(picture) : (still_picture){0};
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (picture->pixels && picture_encode(is_raw ? &rgb : picture, &bytes, &size))
        output_file_write(path->text, bytes, size);
    else
        unlink(path->text);
    free(bytes);
    picture_free(&rgb);
}

/* `failure` is NULL if there was none. */
static void show_failure(case_trial *trial, json_t *failure, const char *moment, const still_picture pictures[3],
                         bool is_raw)
{
    static const char *const endings[] = {"-expected.png", "-actual.png", "-difference.png"};
    const char *folder = trial->setting->failure_folder;
    bool is_shown = failure && !case_has_word(trial->test_case, "expect", "fail") && output_folder_make(folder);
    for (size_t i = 0; i < 3; i++) {
        path_buffer path = path_in(trial, folder, moment, endings[i]);
        show(&path, is_shown ? &pictures[i] : &(still_picture){0}, is_raw && i < 2);
    }
    if (is_shown && pictures[1].pixels)
        json_object_set_new(failure, "pictures", trial_text(path_in(trial, folder, moment, "").text));
}

static json_t *check_png(case_trial *trial, const path_buffer *path, const char *title, still_picture pictures[3])
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error text = {""};
    if (!is_missing(path) && input_file_read(path->text, &bytes, &size))
        picture_decode(bytes, size, &pictures[0], &text);
    free(bytes);
    const still_picture *mask = &trial->rule.mask;
    if (mask->pixels && (mask->width != pictures[1].width || mask->height != pictures[1].height))
        return trial_mark(trial_fail(trial, "%s: the mask is %dx%d, and the picture %dx%d", title, mask->width,
                                     mask->height, pictures[1].width, pictures[1].height),
                          MARK_UNTRIED);
    picture_difference difference = picture_compare(&pictures[0], &pictures[1], &trial->rule, &pictures[2]);
    if (!difference.has_other_size && difference.count <= case_number(trial->test_case, "tolerance_pixels"))
        return NULL;
    if (trial->updates) {
        bool is_encoded = picture_encode(&pictures[1], &bytes, &size);
        plan_update(trial, path, is_encoded ? bytes : NULL, size);
        return NULL;
    }
    if (!pictures[0].pixels)
        return *text.message ? fail_for_damage(trial, title, path->text, text.message)
                             : fail_for_want_of(trial, title, path);
    picture_describe(difference, &pictures[0], &pictures[1], &text);
    return trial_fail(trial, "%s: %s", title, text.message);
}

void goldens_check_picture(case_trial *trial, picture_source source, const char *moment, const char *title)
{
    still_picture pictures[3] = {[1] = picture_take(trial->runner.machine, source)}; /* expected, actual, difference */
    bool is_hash = case_has_word(trial->test_case, "golden", "hash");
    path_buffer path = golden_path(trial, moment, is_hash ? ".hash" : ".png");
    json_t *failures = json_object_get(trial->result, "failures");
    json_t *failure = NULL;
    if (!pictures[1].pixels) {
        trial_fail(trial, "%s: the %s channel shows no buffer", title, source == PICTURE_OVERLAY ? "overlay" : "main");
    } else if (is_hash) {
        size_t before = json_array_size(failures);
        check_hash(trial, &path, title, picture_hash(&pictures[1]));
        failure = json_array_get(failures, before);
    } else {
        failure = check_png(trial, &path, title, pictures);
    }
    show_failure(trial, failure, moment, pictures, source != PICTURE_DISPLAY);
    for (size_t i = 0; i < 3; i++)
        picture_free(&pictures[i]);
}
