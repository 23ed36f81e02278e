/* Runs a case to each moment that it holds, and then to its end. */
#include "emu/app/test/trial.h"

#include "emu/app/input_file.h"
#include "emu/app/session.h"
#include "emu/app/test/budgets.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { USUAL_LIMIT = 600, MOST_OUTPUT_BYTES = 16 << 20, MOST_SETTINGS = 16 };

json_t *trial_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (plain)
        labels_make_printable(plain);
    string = plain ? json_string(plain) : string;
    free(plain);
    return string;
}

json_t *trial_fail(case_trial *trial, const char *format, ...)
{
    char text[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_t *failure = json_pack("{s:o}", "message", trial_text(text));
    return json_array_append_new(json_object_get(trial->result, "failures"), failure) == 0 ? failure : NULL;
}

json_t *trial_mark(json_t *failure, const char *mark)
{
    json_object_set_new(failure, mark, json_true());
    return failure;
}

/* A case's keys are named as the options are, so they go to the session as a command line of their own. */
bool trial_open_runner(const case_trial *trial, program_runner *runner)
{
    command_setting settings[MOST_SETTINGS];
    command_line line = {.settings = settings};
    for (const command_option *option = session_options; option->name; option++) {
        const json_t *value =
            json_object_get(trial->test_case, strcmp(option->name, "load-state") == 0 ? "state" : option->name);
        const char *overriding = command_value(trial->setting->line, option->name);
        if (overriding || json_is_string(value) || json_is_true(value))
            settings[line.setting_count++] =
                (command_setting){option, overriding ? overriding : json_string_value(value)};
    }
    return session_open(&line, &(session_plan){.program = case_text(trial->test_case, "program"), .prints = true},
                        runner);
}

static void keep_output(void *context, aries_stream stream, const char *bytes, size_t size)
{
    if (stream == ARIES_NOTICE)
        message_note("%.*s", (int)size, bytes);
    else if (ftell(context) < MOST_OUTPUT_BYTES)
        fwrite(bytes, 1, size, context);
}

static bool read_mask(case_trial *trial)
{
    const char *path = case_text(trial->test_case, "mask");
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    bool is_read =
        !path || (input_file_read(path, &bytes, &size) && (picture_decode(bytes, size, &trial->rule.mask, &error) ||
                                                           message_fail("%s: %s", path, error.message)));
    free(bytes);
    return is_read;
}

/* The frames or the flips that a case holds, and how many have been seen. */
typedef struct {
    const json_t *list;
    size_t seen;
    bool are_flips;
} moment_list;

static uint64_t next_moment(const moment_list *moments)
{
    const json_t *next = json_array_get(moments->list, moments->seen);
    return next ? (uint64_t)json_integer_value(next) : ARIES_NO_LIMIT;
}

/* The display mixes two fields, and which two depends on speed, so a flip holds the buffer unless told otherwise. */
static void check_moment(case_trial *trial, moment_list *moments)
{
    const char *chosen = case_text(trial->test_case, "picture");
    chosen = chosen ? chosen : moments->are_flips ? "raw" : "display";
    char moment[32];
    char title[32];
    snprintf(moment, sizeof moment, "%s%" PRIu64, moments->are_flips ? "flip" : "", next_moment(moments));
    snprintf(title, sizeof title, "%s %" PRIu64, moments->are_flips ? "flip" : "frame", next_moment(moments));
    goldens_check_picture(trial,
                          *chosen == 'd'   ? PICTURE_DISPLAY
                          : *chosen == 'r' ? PICTURE_MAIN
                                           : PICTURE_OVERLAY,
                          moment, title);
    moments->seen++;
}

/* As --screenshot would, the frames after a program's own end see the picture that it left. False if a moment never
 * came, and judge_stop will not say why. */
static bool run_to_moments(case_trial *trial, uint64_t limit)
{
    program_runner *runner = &trial->runner;
    moment_list frames = {json_object_get(trial->test_case, "frames"), 0, false};
    moment_list flips = {json_object_get(trial->test_case, "flips"), 0, true};
    uint64_t last_frame = (uint64_t)json_integer_value(json_array_get(frames.list, json_array_size(frames.list) - 1));
    uint64_t first_flip = aries_get_report(runner->machine)->flips;
    runner->frame_limit = runner->first_frame + (last_frame > limit ? last_frame : limit);
    while ((next_moment(&frames) != ARIES_NO_LIMIT || next_moment(&flips) != ARIES_NO_LIMIT) &&
           runner_is_going(runner)) {
        runner_run_frame(runner, (pad_state){0});
        if (aries_get_report(runner->machine)->frames - runner->first_frame == next_moment(&frames))
            check_moment(trial, &frames);
        if (aries_get_report(runner->machine)->flips - first_flip == next_moment(&flips) && runner->stop == RUN_GOING)
            check_moment(trial, &flips);
    }
    if (runner->stop == RUN_QUIT || (runner->stop == RUN_FAULT && !case_has_word(trial->test_case, "expect", "fault")))
        return true;
    while (next_moment(&frames) != ARIES_NO_LIMIT && runner->stop != RUN_CYCLES)
        check_moment(trial, &frames);
    const moment_list *unseen = next_moment(&flips) != ARIES_NO_LIMIT ? &flips : &frames;
    if (next_moment(unseen) == ARIES_NO_LIMIT)
        return true;
    trial_fail(trial, "%s %" PRIu64 " had not come by frame %" PRIu64 " (stop: %s)%s",
               unseen->are_flips ? "flip" : "frame", next_moment(unseen),
               aries_get_report(runner->machine)->frames - runner->first_frame, runner_stop_names[runner->stop],
               runner->stop == RUN_FRAMES ? "; the key 'limit' allows more frames" : "");
    return false;
}

static void judge_stop(case_trial *trial, bool has_to_end)
{
    const program_runner *runner = &trial->runner;
    const json_t *wanted = json_object_get(trial->test_case, "exit_code");
    bool should_fault = case_has_word(trial->test_case, "expect", "fault");
    if (runner->stop == RUN_QUIT)
        trial_fail(trial, "it was interrupted");
    else if (runner->stop == RUN_FAULT && !should_fault)
        trial_fail(trial, "%s", aries_fault_message(runner->machine));
    else if (runner->stop != RUN_FAULT && should_fault)
        trial_fail(trial, "it was expected to fault, and did not (stop: %s)", runner_stop_names[runner->stop]);
    else if (runner->stop == RUN_EXIT && aries_exit_code(runner->machine) != json_integer_value(wanted))
        trial_fail(trial, "it exited with code %d, not %lld", aries_exit_code(runner->machine),
                   json_integer_value(wanted));
    else if (runner->stop == RUN_HALT && wanted)
        trial_fail(trial, "it halted without an exit code");
    else if (runner->stop == RUN_FRAMES && has_to_end)
        trial_fail(trial, "it had not ended by its limit of %" PRIu64 " frames",
                   runner->frame_limit - runner->first_frame);
    else if (runner->stop == RUN_CYCLES && has_to_end)
        trial_fail(trial, "it had not ended by its limit of %" PRIu64 " cycles",
                   runner->cycle_limit - runner->first_cycle);
}

/* A guest may print zero bytes. */
static bool has_text(const char *output, size_t size, const char *wanted)
{
    for (const char *part = output; part < output + size; part += strlen(part) + 1)
        if (strstr(part, wanted))
            return true;
    return false;
}

/* Returns whether the run itself was sound, so that what it made may become golden. */
static bool run_case(case_trial *trial, FILE *output, char *const *text, const size_t *size)
{
    const json_t *test_case = trial->test_case;
    program_runner *runner = &trial->runner;
    uint64_t limit = case_number(test_case, "limit");
    if (case_number(test_case, "cycles")) {
        runner->cycle_limit = runner->first_cycle + case_number(test_case, "cycles");
        limit = limit ? limit : INT32_MAX;
    }
    bool has_moments = json_object_get(test_case, "frames") || json_object_get(test_case, "flips");
    bool awaits_end = json_object_get(test_case, "exit_code") || case_has_word(test_case, "expect", "fault");
    case_budgets budgets;
    aries_set_writer(runner->machine, keep_output, output);
    if (!budgets_open(trial, &budgets))
        return !trial_fail(trial, "out of memory");
    bool has_seen_all = run_to_moments(trial, limit ? limit : USUAL_LIMIT);
    if (has_moments)
        budgets_close(trial, &budgets);
    while ((awaits_end || !has_moments) && runner_is_going(runner))
        runner_run_frame(runner, (pad_state){0});
    size_t failures = json_array_size(json_object_get(trial->result, "failures"));
    judge_stop(trial, awaits_end || (!has_moments && !limit));
    bool is_sound = has_seen_all && failures == json_array_size(json_object_get(trial->result, "failures"));
    budgets.is_open &= is_sound;
    budgets_close(trial, &budgets);

    if (case_flag(test_case, "sound"))
        goldens_check_sound(trial);
    fflush(output);
    if (*size >= MOST_OUTPUT_BYTES && (case_flag(test_case, "output") || case_text(test_case, "output_has")))
        trial_fail(trial, "output: it has reached the limit of %d MB", MOST_OUTPUT_BYTES >> 20);
    else if (case_flag(test_case, "output"))
        goldens_check_output(trial, *text, *size);
    if (case_text(test_case, "output_has") && !has_text(*text, *size, case_text(test_case, "output_has")))
        trial_fail(trial, "output: '%s' is not in it", case_text(test_case, "output_has"));
    return is_sound;
}

json_t *trial_run(const trial_setting *setting, const json_t *test_case)
{
    case_trial trial = {
        .setting = setting,
        .test_case = test_case,
        .rule.tolerance = (int)case_number(test_case, "tolerance"),
        .updates = setting->updates && !case_has_word(test_case, "expect", "fail"),
        .result = json_pack("{s:[], s:[]}", "failures", "updated"),
    };
    trial.pending_end = &trial.pending;
    char *text = NULL;
    size_t size = 0;
    FILE *output = open_memstream(&text, &size);
    if (!read_mask(&trial))
        trial_mark(trial_mark(trial_fail(&trial, "its mask cannot be read"), MARK_UNTRIED), MARK_BAD_FILE);
    else if (trial_open_runner(&trial, &trial.runner) && output)
        goldens_finish(&trial, run_case(&trial, output, &text, &size));
    else
        trial_mark(trial_fail(&trial, "it could not be started"), MARK_UNTRIED);
    if (output)
        fclose(output);
    free(text);
    picture_free(&trial.rule.mask);
    runner_free(&trial.runner);
    return trial.result;
}
