/* Each check returns true if the comparison can go on. They are in the order in which a difference is best explained.
 */
#include "emu/tools/compare/comparison.h"

#include "emu/io/number.h"
#include "emu/io/text_difference.h"
#include "emu/tools/compare/written_files.h"
#include "emu/tools/profile/activity.h"

#include <inttypes.h>
#include <stdarg.h>

const char *const subject_names[SUBJECTS] = {"ending", "pictures", "output", "sound", "memory", "registers", "saves"};

typedef struct {
    const comparison_plan *plan;
    timing_end end;
    run_recording sides[SIDES];
    run_alignment alignment;
    run_comparison *result;
} comparer;

__attribute__((format(printf, 4, 5))) static bool refuse(comparer *work, run_agreement agreement, compared_subject kind,
                                                         const char *format, ...)
{
    work->result->agreement = agreement;
    work->result->differs_in = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(work->result->reason.message, sizeof work->result->reason.message, format, arguments);
    va_end(arguments);
    return false;
}

#define DIFFER(kind, ...) refuse(work, AGREEMENT_DIFFERS, kind, __VA_ARGS__)
#define UNPROVEN(...) refuse(work, AGREEMENT_UNPROVEN, SUBJECTS, __VA_ARGS__)
#define BROKEN() refuse(work, AGREEMENT_BROKEN, SUBJECTS, "there is not enough memory, or room for temporary files")

static bool check_runs(comparer *work)
{
    for (int side = 0; side < SIDES; side++) {
        const run_recording *own = &work->sides[side];
        if (own->runner->stop == RUN_QUIT || runner_was_signalled())
            return refuse(work, AGREEMENT_INTERRUPTED, SUBJECTS, "it was interrupted");
        if (recording_has_failed(own))
            return BROKEN();
        if (own->has_faulted)
            return refuse(work, AGREEMENT_FAULT, SUBJECT_ENDING, "in %s, %s", side_names[side], own->fault.message);
    }
    return true;
}

/* Endings */

static aries_error ending_of(const run_recording *recording)
{
    const program_runner *runner = recording->runner;
    aries_error text = {"halted"};
    if (runner->stop == RUN_EXIT)
        fail_with(&text, "exited with code %d", aries_exit_code(runner->machine));
    else if (runner->stop != RUN_HALT)
        fail_with(&text, "was still %s after %s frames", recording_is_resting(recording) ? "running" : "working",
                  number_grouped(recording_frames(recording)).text);
    return text;
}

static bool check_endings(comparer *work)
{
    aries_error endings[SIDES] = {ending_of(&work->sides[BEFORE]), ending_of(&work->sides[AFTER])};
    bool has_ended = recording_has_ended(&work->sides[BEFORE]) || recording_has_ended(&work->sides[AFTER]);
    work->result->compared[SUBJECT_ENDING] = has_ended;
    bool is_same = has_ended
                       ? strcmp(endings[BEFORE].message, endings[AFTER].message) == 0
                       : work->alignment.ends_on_picture || work->alignment.differing ||
                             recording_is_resting(&work->sides[BEFORE]) == recording_is_resting(&work->sides[AFTER]);
    return is_same ||
           DIFFER(SUBJECT_ENDING, "BEFORE %s, and AFTER %s", endings[BEFORE].message, endings[AFTER].message);
}

static bool is_stuck(run_recording *recording, bool *stuck)
{
    run_profile *profile = profile_start(recording->runner->machine);
    for (int frame = 0; profile && frame < ACTIVITY_FRAMES && recording_is_going(recording); frame++)
        recording_run_frame(recording);
    bool is_whole = profile && profile_finish(profile);
    *stuck = is_whole && activity_is_stuck(profile, recording->first_core);
    profile_free(profile);
    return is_whole;
}

/* Behind a still screen, a program that hangs looks just like one that goes on. */
static bool check_life(comparer *work)
{
    if (work->alignment.ends_on_picture || recording_has_ended(&work->sides[BEFORE]))
        return true;
    bool stuck[SIDES];
    if (!is_stuck(&work->sides[BEFORE], &stuck[BEFORE]) || !is_stuck(&work->sides[AFTER], &stuck[AFTER]))
        return BROKEN();
    return stuck[BEFORE] == stuck[AFTER] || DIFFER(SUBJECT_ENDING, "%s hangs, and %s goes on running",
                                                   side_names[stuck[AFTER]], side_names[stuck[BEFORE]]);
}

/* Pictures */

/* Only hashes were kept, so both are run again to the two shots. */
static aries_error describe_shots(const comparer *work, const size_t shots[SIDES])
{
    aries_error error;
    program_runner runners[SIDES] = {0};
    run_recording again[SIDES] = {0};
    aries_error text = {
        "it comes after another number of flips, or its colours change during the field in another way"};
    bool is_there = true;
    for (int side = 0; side < SIDES && is_there; side++) {
        is_there =
            (rerun_open(&work->plan->starts[side], work->end, &runners[side], &error) || message_error(&error)) &&
            recording_open(&again[side], &runners[side], false);
        while (is_there && again[side].reel.count <= shots[side] && recording_is_going(&again[side]))
            recording_run_frame(&again[side]);
    }
    aries_error found;
    if (is_there && reel_describe_views(&again[BEFORE].reel.view, &again[AFTER].reel.view, &found))
        text = found;
    for (int side = 0; side < SIDES; side++) {
        recording_close(&again[side]);
        rerun_close(&runners[side]);
    }
    return text;
}

static bool check_pictures(comparer *work)
{
    const run_alignment *alignment = &work->alignment;
    const picture_mismatch *first = &alignment->first_mismatch;
    work->result->compared[SUBJECT_PICTURES] = alignment->pictures;
    aries_error text;
    if (!alignment->differing)
        return !reel_describe_backdrops(&work->sides[BEFORE].reel, &work->sides[AFTER].reel, &text) ||
               DIFFER(SUBJECT_PICTURES, "the first picture, %s", text.message);
    if (alignment->was_drawing)
        return UNPROVEN("both were still drawing on the screen at the limit; give more --frames");
    int side = first->kind == MISMATCH_MISSING ? !first->lacking : BEFORE;
    const reel_shot *shot = &work->sides[side].reel.shots[first->shots[side]];
    char when[80];
    if (shot->is_flip)
        snprintf(when, sizeof when, "flip %" PRIu64, shot->flips + work->sides[side].reel.first_flip);
    else
        snprintf(when, sizeof when, "picture %" PRIu64 " (frame %" PRIu64 " of %s)", first->picture, shot->frame,
                 side_names[side]);
    if (first->kind == MISMATCH_MISSING)
        return DIFFER(SUBJECT_PICTURES, "%s: %s never showed it", when, side_names[first->lacking]);
    if (first->kind == MISMATCH_ON_WAY)
        return DIFFER(SUBJECT_PICTURES, "%s: the screen showed other colours while it was being drawn", when);
    return DIFFER(SUBJECT_PICTURES, "%s, %s", when, describe_shots(work, first->shots).message);
}

/* Memory, registers and saves */

static bool check_leftovers(comparer *work)
{
    const leftover_rules *rules = &work->plan->leftovers;
    const run_recording *sides = work->sides;
    bool *compared = work->result->compared;
    bool has_ended = recording_has_ended(&sides[BEFORE]);
    bool is_done = has_ended || (recording_is_resting(&sides[BEFORE]) && !sound_log_is_playing(&sides[BEFORE].sound));
    bool has_results = !work->alignment.pictures && is_done;
    compared[SUBJECT_MEMORY] = rules->has_memory ? rules->memory_count : has_results;
    compared[SUBJECT_REGISTERS] =
        rules->has_registers ? rules->register_count
                             : has_results && (has_ended || !(sides[BEFORE].r0_varies || sides[AFTER].r0_varies));
    aries_error text;
    if (compared[SUBJECT_REGISTERS] && leftovers_registers_differ(rules, sides, &text))
        return DIFFER(SUBJECT_REGISTERS, "%s", text.message);
    data_verdict verdict = compared[SUBJECT_MEMORY]
                               ? leftovers_compare_memory(rules, sides, work->plan->starts, work->end, &text)
                               : DATA_SAME;
    return verdict == DATA_SAME || (verdict == DATA_DIFFERS ? DIFFER(SUBJECT_MEMORY, "%s", text.message) : BROKEN());
}

static bool check_saves(comparer *work)
{
    size_t sizes[SIDES];
    const uint8_t *before = aries_get_flash(work->sides[BEFORE].runner->machine, &sizes[BEFORE]);
    const uint8_t *after = aries_get_flash(work->sides[AFTER].runner->machine, &sizes[AFTER]);
    return work->alignment.ends_on_picture ||
           (sizes[BEFORE] == sizes[AFTER] && memcmp(before, after, sizes[AFTER]) == 0) ||
           DIFFER(SUBJECT_SAVES, "they leave other settings or game saves in flash");
}

static bool check_files(comparer *work)
{
    if (!work->plan->starts[BEFORE].root || work->alignment.ends_on_picture)
        return true;
    json_t *files[SIDES];
    for (int side = 0; side < SIDES; side++)
        files[side] = written_files_find(&work->plan->starts[side], work->end, work->sides[side].pace.counts.cycles);
    const char *path = written_files_difference(files[BEFORE], files[AFTER]);
    work->result->compared[SUBJECT_SAVES] = json_object_size(files[BEFORE]);
    bool is_same = files[BEFORE] && files[AFTER]
                       ? !path || DIFFER(SUBJECT_SAVES, "they leave '%s' with other contents", path)
                       : BROKEN();
    json_decref(files[BEFORE]);
    json_decref(files[AFTER]);
    return is_same;
}

/* Output and sound. At the same picture one program may have printed or played more, so the other runs on. */

static bool check_stream(comparer *work, aries_stream stream)
{
    const recorded_output *before = &work->sides[BEFORE].outputs[stream];
    const recorded_output *after = &work->sides[AFTER].outputs[stream];
    int behind = after->size < before->size ? AFTER : BEFORE;
    size_t wanted = work->sides[!behind].outputs[stream].size;
    const recorded_output *shorter = &work->sides[behind].outputs[stream];
    while (shorter->size < wanted && memcmp(before->text, after->text, shorter->size) == 0 &&
           alignment_advance(&work->alignment, behind))
        continue;
    work->result->compared[SUBJECT_OUTPUT] |= wanted != 0;
    if (shorter->size >= wanted && memcmp(before->text, after->text, wanted) == 0)
        return true;
    aries_error text;
    text_difference_describe((sized_text){before->text, before->size}, (sized_text){after->text, after->size}, &text);
    return DIFFER(SUBJECT_OUTPUT, "%s%s", stream == ARIES_GUEST_ERROR ? "on standard error, " : "", text.message);
}

static bool check_output(comparer *work)
{
    return work->plan->ignores[SUBJECT_OUTPUT] ||
           (check_stream(work, ARIES_GUEST_OUTPUT) && check_stream(work, ARIES_GUEST_ERROR));
}

/* A program that ends sooner cuts its music off sooner. One that shows its pictures sooner may play its effects so. */
static bool check_sound(comparer *work)
{
    sound_log *logs[SIDES] = {&work->sides[BEFORE].sound, &work->sides[AFTER].sound};
    int behind = logs[AFTER]->count < logs[BEFORE]->count ? AFTER : BEFORE;
    uint64_t wanted = logs[!behind]->count;
    if (work->plan->ignores[SUBJECT_SOUND] || !wanted)
        return true;
    work->result->compared[SUBJECT_SOUND] = true;
    while (logs[behind]->count < wanted && alignment_advance(&work->alignment, behind))
        continue;
    const uint64_t *pace = work->result->speed.figures[MEASURE_PICTURE];
    aries_error text;
    if (sound_log_describe_difference(logs[BEFORE], logs[AFTER], pace[BEFORE] != pace[AFTER], &text))
        return DIFFER(SUBJECT_SOUND, "%s", text.message);
    if (logs[behind]->count >= wanted ||
        (recording_has_ended(&work->sides[behind]) && sound_log_is_playing(logs[behind])))
        return true;
    return DIFFER(SUBJECT_SOUND, "%s played %s samples that are not silent, and %s %s", side_names[!behind],
                  number_grouped(wanted).text, side_names[behind], number_grouped(logs[behind]->count).text);
}

/* Whether there is enough */

static bool check_progress(comparer *work)
{
    const run_recording *before = &work->sides[BEFORE];
    if (!before->pace.counts.cycles)
        return UNPROVEN("BEFORE ran for no cycles");
    return work->alignment.pictures > 1 || recording_is_resting(before) ||
           (work->alignment.was_drawing && before->reel.count > 1) || before->sound.count ||
           UNPROVEN("both were still working after %s frames, with no result yet; give more --frames",
                    number_grouped(recording_frames(before)).text);
}

static bool check_evidence(comparer *work)
{
    for (compared_subject kind = SUBJECT_PICTURES; kind < SUBJECTS; kind++)
        if (work->result->compared[kind])
            return true;
    return work->sides[BEFORE].runner->stop == RUN_EXIT || UNPROVEN("the options leave nothing to compare");
}

static void compare(comparer *work)
{
    run_comparison *result = work->result;
    alignment_run(&work->alignment, work->sides, work->plan->frames);
    result->speed = speed_judge(&work->alignment);
    result->pictures = work->alignment.pictures;
    result->differing = work->alignment.differing;
    for (int side = 0; side < SIDES; side++)
        result->frames[side] = recording_frames(&work->sides[side]);
    static bool (*const checks[])(comparer *) = {check_runs,      check_endings, check_pictures, check_progress,
                                                 check_leftovers, check_saves,   check_files,    check_output,
                                                 check_sound,     check_life,    check_evidence};
    for (size_t i = 0; i < sizeof checks / sizeof *checks && checks[i](work); i++)
        continue;
    check_runs(work); /* some of those run the programs further */
}

void comparison_run(const comparison_plan *plan, timing_end end, program_runner *after, run_comparison *result)
{
    aries_error error;
    program_runner hidden[SIDES] = {0};
    comparer own = {plan, end, .result = result};
    comparer *work = &own;
    *result = (run_comparison){0};
    if ((rerun_open(&plan->starts[BEFORE], end, &hidden[BEFORE], &error) || message_error(&error)) &&
        (after || (rerun_open(&plan->starts[AFTER], end, &hidden[AFTER], &error) || message_error(&error))) &&
        recording_open(&work->sides[BEFORE], &hidden[BEFORE], false) &&
        recording_open(&work->sides[AFTER], after ? after : &hidden[AFTER], after))
        compare(work);
    else
        BROKEN();
    if (result->agreement != AGREEMENT_SAME) {
        result->speed.gain = 0;
        result->speed.decided_by = MEASURES;
    }
    for (int side = 0; side < SIDES; side++) {
        recording_close(&work->sides[side]);
        rerun_close(&hidden[side]);
    }
}
