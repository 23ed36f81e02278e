/* Runs a case to each moment that it holds, and then to its end. */
#include "emu/tools/golden/trial.h"

#include "emu/io/input_file.h"
#include "emu/session/outcome.h"
#include "emu/session/session.h"
#include "emu/tools/golden/budgets.h"
#include "emu/tools/profile/activity.h"
#include "isa/base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { USUAL_LIMIT = 600, MOST_OUTPUT_BYTES = 16 << 20 };

json_t *trial_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (plain)
        text_make_ascii(plain, "");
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

bool trial_open_runner(const case_trial *trial, program_runner *runner, aries_error *error)
{
    const machine_options *all = &trial->setting->for_every_case;
    run_options options = trial->test_case->run;
    machine_options *own = &options.machine;
    own->engine = all->engine.is_given ? all->engine : own->engine;
    own->is_aries_3 = all->is_aries_3.is_given ? all->is_aries_3 : own->is_aries_3;
    own->is_108_mhz = all->is_108_mhz.is_given ? all->is_108_mhz : own->is_108_mhz;
    own->timing = all->timing ? all->timing : own->timing;
    options.prints = true;
    return session_open(&options, runner, error);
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
    aries_error error;
    const char *path = trial->test_case->mask;
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_read =
        !path ||
        ((input_file_read(path, &bytes, &size, &error) || message_error(&error)) &&
         (picture_decode(bytes, size, &trial->rule.mask, &error) || message_fail("%s: %s", path, error.message)));
    free(bytes);
    return is_read && (!path || (output_file_protect(path, "mask", &error) || message_error(&error)));
}

/* The frames or the flips that a case holds, and how many have been seen. */
typedef struct {
    number_list list;
    size_t seen;
    bool are_flips;
} moment_list;

static uint64_t next_moment(const moment_list *moments)
{
    return moments->seen < moments->list.count ? moments->list.numbers[moments->seen] : ARIES_NO_LIMIT;
}

/* The display mixes two fields, and which two depends on speed, so a flip holds the buffer unless told otherwise. */
static void check_moment(case_trial *trial, moment_list *moments)
{
    given_number chosen = trial->test_case->picture;
    picture_source usual = moments->are_flips ? PICTURE_MAIN : PICTURE_DISPLAY;
    char moment[32];
    char title[32];
    snprintf(moment, sizeof moment, "%s%" PRIu64, moments->are_flips ? "flip" : "", next_moment(moments));
    snprintf(title, sizeof title, "%s %" PRIu64, moments->are_flips ? "flip" : "frame", next_moment(moments));
    goldens_check_picture(trial, chosen.is_given ? (picture_source)chosen.value : usual, moment, title);
    moments->seen++;
}

/* A program may start on the next field before this one has ended, so what it shows is read at the beam's last line. */
static void run_to_last_line(case_trial *trial)
{
    program_runner *runner = &trial->runner;
    runner->pause_cycle = view_last_line_cycle(runner->machine);
    if (runner->pause_cycle)
        runner_run_frame(runner, (pad_state){0});
    runner->pause_cycle = 0;
    if (view_is_scanning(runner->machine) || !*trial->view.parts[VIEW_MAIN])
        view_read_settings(runner->machine, &trial->view);
}

static void check_flip(case_trial *trial, moment_list *flips, uint64_t first_flip)
{
    if (aries_get_report(trial->runner.machine)->flips - first_flip == next_moment(flips) &&
        trial->runner.stop == RUN_GOING)
        check_moment(trial, flips);
}

/* As --screenshot would, the frames after a program's own end see the picture that it left. False if a moment never
 * came, and judge_stop will not say why. */
static bool run_to_moments(case_trial *trial, uint64_t limit)
{
    program_runner *runner = &trial->runner;
    moment_list frames = {trial->test_case->frames, 0, false};
    moment_list flips = {trial->test_case->flips, 0, true};
    uint64_t last_frame = frames.list.count ? frames.list.numbers[frames.list.count - 1] : 0;
    uint64_t first_flip = aries_get_report(runner->machine)->flips;
    runner->frame_limit = runner->first_frame + (last_frame > limit ? last_frame : limit);
    while ((next_moment(&frames) != ARIES_NO_LIMIT || next_moment(&flips) != ARIES_NO_LIMIT) &&
           runner_is_going(runner)) {
        uint64_t frame = aries_get_report(runner->machine)->frames;
        run_to_last_line(trial);
        if (!trial->test_case->picture.is_given || trial->test_case->picture.value != PICTURE_DISPLAY)
            check_flip(trial, &flips, first_flip);
        if (aries_get_report(runner->machine)->frames == frame && runner_is_going(runner))
            runner_run_frame(runner, (pad_state){0});
        if (aries_get_report(runner->machine)->frames - runner->first_frame == next_moment(&frames))
            check_moment(trial, &frames);
        check_flip(trial, &flips, first_flip);
    }
    aries_error fault;
    if (runner->stop == RUN_QUIT ||
        (outcome_find_fault(runner, &fault) && trial->test_case->expect.value != EXPECT_FAULT))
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

static void fail_at_limit(case_trial *trial, bool could_stop_there)
{
    const program_runner *runner = &trial->runner;
    bool is_frames = runner->stop == RUN_FRAMES;
    trial_fail(trial, "it had not ended by its limit of %" PRIu64 " %s%s",
               is_frames ? runner->frame_limit - runner->first_frame : runner->cycle_limit - runner->first_cycle,
               is_frames ? "frames" : "cycles",
               could_stop_there ? "; a case that is meant to stop there needs the limit in its own section" : "");
}

static void judge_stop(case_trial *trial, bool has_to_end, bool awaits_end)
{
    const program_runner *runner = &trial->runner;
    given_number wanted = trial->test_case->exit_code;
    bool should_fault = trial->test_case->expect.value == EXPECT_FAULT;
    aries_error fault;
    bool has_faulted = outcome_find_fault(runner, &fault);
    if (runner->stop == RUN_QUIT)
        trial_mark(trial_fail(trial, "it was interrupted"), MARK_UNTRIED);
    else if (has_faulted && !should_fault)
        trial_fail(trial, "%s", fault.message);
    else if (!has_faulted && should_fault)
        trial_fail(trial, "it was expected to fault, and did not (stop: %s)", runner_stop_names[runner->stop]);
    else if (runner->stop == RUN_EXIT && aries_exit_code(runner->machine) != (int)wanted.value)
        trial_fail(trial, "it exited with code %d, not %d", aries_exit_code(runner->machine), (int)wanted.value);
    else if (runner->stop == RUN_HALT && wanted.is_given)
        trial_fail(trial, "it halted without an exit code");
    else if ((runner->stop == RUN_FRAMES || runner->stop == RUN_CYCLES) && has_to_end &&
             (!has_faulted || wanted.is_given))
        fail_at_limit(trial, !awaits_end);
}

/* A program that hangs does no work, and so is within any budget. Only another check would show that it got anywhere.
 */
static void check_for_hang(case_trial *trial)
{
    program_runner *runner = &trial->runner;
    if (runner->stop != RUN_FRAMES && runner->stop != RUN_CYCLES)
        return;
    runner->stop = RUN_GOING;
    runner->cycle_limit = ARIES_NO_LIMIT;
    runner->frame_limit = aries_get_report(runner->machine)->frames + ACTIVITY_FRAMES;
    run_profile *profile = profile_start(runner->machine);
    while (profile && runner_is_going(runner))
        runner_run_frame(runner, (pad_state){0});
    if (!profile || !profile_finish(profile))
        trial_mark(trial_fail(trial, "out of memory"), MARK_UNTRIED);
    else if (activity_is_stuck(profile, trial->first_core))
        trial_fail(trial, "it hangs, so its budget shows nothing");
    profile_free(profile);
}

/* A guest may print zero bytes. */
static bool has_text(const char *output, size_t size, const char *wanted)
{
    for (const char *part = output; part < output + size; part += strlen(part) + 1)
        if (strstr(part, wanted))
            return true;
    return false;
}

/* What looked like a comment was part of the text if the output goes on with the same mark. */
static void check_output_has(case_trial *trial, const char *output, size_t size)
{
    const char *wanted = trial->test_case->output_has;
    const char *uncut = trial->test_case->output_has_uncut;
    size_t length = strlen(wanted);
    char *marked = uncut ? strndup(uncut, length + strcspn(uncut + length, "#;") + 1) : NULL;
    if (uncut && (!marked || has_text(output, size, marked)))
        wanted = uncut;
    free(marked);
    if (!has_text(output, size, wanted))
        trial_fail(trial, "output: '%s' is not in it", wanted);
}

static size_t failure_count(const case_trial *trial)
{
    return json_array_size(json_object_get(trial->result, "failures"));
}

static void run_case(case_trial *trial, FILE *output, char *const *text, const size_t *size)
{
    const golden_case *test_case = trial->test_case;
    program_runner *runner = &trial->runner;
    uint64_t limit = test_case->limit.value;
    if (test_case->cycles.value) {
        runner->cycle_limit = runner->first_cycle + test_case->cycles.value;
        limit = limit ? limit : INT32_MAX;
    }
    bool has_moments = test_case->frames.count || test_case->flips.count;
    bool checks_output = test_case->output || test_case->output_has;
    bool awaits_end = test_case->exit_code.is_given || test_case->expect.value == EXPECT_FAULT;
    case_budgets budgets;
    trial->first_core = activity_first_core(runner->machine);
    aries_set_writer(runner->machine, keep_output, output);
    if (!budgets_open(trial, &budgets)) {
        trial_mark(trial_fail(trial, "out of memory"), MARK_UNTRIED);
        return;
    }
    bool has_seen_all = run_to_moments(trial, limit ? limit : USUAL_LIMIT);
    if (has_moments)
        budgets_close(trial, &budgets);
    while ((awaits_end || !has_moments) && runner_is_going(runner))
        runner_run_frame(runner, (pad_state){0});
    size_t failures = failure_count(trial);
    judge_stop(trial, awaits_end || (!has_moments && !test_case->has_own_limit), awaits_end);
    budgets.is_open &= has_seen_all && failures == failure_count(trial);
    budgets_close(trial, &budgets);
    if (!failure_count(trial) && !has_moments && !awaits_end && !checks_output && !test_case->sound)
        check_for_hang(trial);

    if (test_case->sound)
        goldens_check_sound(trial);
    fflush(output);
    if (*size >= MOST_OUTPUT_BYTES && checks_output)
        trial_mark(trial_fail(trial, "output: it has reached the limit of %d MB", MOST_OUTPUT_BYTES >> 20),
                   MARK_UNTRIED);
    else if (test_case->output)
        goldens_check_output(trial, *text, *size);
    if (test_case->output_has)
        check_output_has(trial, *text, *size);
}

json_t *trial_run(const trial_setting *setting, const golden_case *test_case)
{
    aries_error error;
    case_trial trial = {
        .setting = setting,
        .test_case = test_case,
        .rule.tolerance = (int)test_case->tolerance.value,
        .updates = setting->updates && test_case->expect.value != EXPECT_FAIL,
        .result = json_pack("{s:[], s:[]}", "failures", "updated"),
    };
    trial.pending_end = &trial.pending;
    char *text = NULL;
    size_t size = 0;
    FILE *output = open_memstream(&text, &size);
    if (!read_mask(&trial))
        trial_mark(trial_mark(trial_fail(&trial, "its mask cannot be read"), MARK_UNTRIED), MARK_BAD_FILE);
    else if ((trial_open_runner(&trial, &trial.runner, &error) || message_error(&error)) && output)
        run_case(&trial, output, &text, &size);
    else
        trial_mark(trial_fail(&trial, "it could not be started"), MARK_UNTRIED);
    goldens_finish(&trial);
    if (output)
        fclose(output);
    free(text);
    picture_free(&trial.rule.mask);
    runner_free(&trial.runner);
    return trial.result;
}
