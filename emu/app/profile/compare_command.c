/* aries compare: same pictures, and fewer working cycles? The verdict is built as JSON, and printed from that. */
#include "emu/app/number.h"
#include "emu/app/profile/loop_pairs.h"
#include "emu/app/profile/outputs.h"
#include "emu/app/report.h"
#include "emu/app/session.h"

#include <stdlib.h>

enum { USUAL_FRAMES = 60, LOOPS_SHOWN = 12 };

static const command_option options[] = {
    {"json", 0, "FILE", "write the comparison, as JSON"},
    {0},
};

static const char *const output_options[] = {"json", NULL};
static const char *const side_names[SIDES] = {"before", "after"};

static void print_notes(void)
{
    puts("Without --frames or --cycles it runs BEFORE for 60 frames, and AFTER until it has shown as many pictures.\n"
         "The other files that the options name are AFTER's. Status 1 if pictures differ or AFTER is slower.");
}

static bool open_sides(const command_line *line, const timing_end *end, run_comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        session_plan plan = {line->operands[side], output_options, true, end || side == BEFORE, USUAL_FRAMES, end};
        if (!session_open(line, &plan, &comparison->runners[side]))
            return false;
        if (!end && !(comparison->profiles[side] = profile_start(comparison->runners[side].machine)))
            return message_fail("out of memory");
    }
    return true;
}

static void close_sides(run_comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        profile_free(comparison->profiles[side]);
        runner_free(&comparison->runners[side]);
    }
}

static json_t *pair_json(uint64_t before, uint64_t after)
{
    return json_pack("{s:o, s:o}", "before", report_count(before), "after", report_count(after));
}

static json_t *working_json(const run_comparison *comparison)
{
    return pair_json(comparison_working(comparison, BEFORE), comparison_working(comparison, AFTER));
}

/* Only the cycles are wanted here, so the fast engine does. */
static json_t *end_json(const command_line *line, timing_end end)
{
    run_comparison comparison = {0};
    json_t *result = NULL;
    if (open_sides(line, &end, &comparison)) {
        comparison_run(&comparison);
        result = json_pack("{s:o, s:b, s:o}", "working", working_json(&comparison), "identical", !comparison.differing,
                           "pictures", report_count(comparison.pictures));
    }
    close_sides(&comparison);
    return result;
}

static json_int_t integer_at(const json_t *object, const char *key, int side)
{
    return json_integer_value(json_object_get(json_object_get(object, key), side_names[side]));
}

static json_int_t change_in(const json_t *object)
{
    return integer_at(object, "working", AFTER) - integer_at(object, "working", BEFORE);
}

/* `place` is AFTER's name for it, if AFTER has it. */
static json_t *loops_json(const run_comparison *comparison)
{
    size_t count = 0;
    loop_pair *pairs = loop_pairs_find(comparison->profiles, &count);
    json_t *list = pairs ? json_array() : NULL;
    for (const loop_pair *pair = pairs; pairs && pair < pairs + count; pair++) {
        const paired_loop *before = &pair->sides[BEFORE];
        const paired_loop *after = &pair->sides[AFTER];
        const paired_loop *named = after->head ? after : before;
        report_append(&list, json_pack("{s:i, s:s, s:s?, s:o, s:o}", "mpe", (int)named->head->key.mpe, "place",
                                       named->name.text, "place_before", before->head ? before->name.text : NULL,
                                       "working", pair_json(before->working, after->working), "turns",
                                       pair_json(before->turns, after->turns)));
    }
    free(pairs);
    return list;
}

static json_t *verdict_json(const command_line *line, const run_comparison *comparison)
{
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        report_append(&cores, json_pack("{s:i, s:o}", "mpe", mpe, "working",
                                        pair_json(comparison->working[BEFORE][mpe], comparison->working[AFTER][mpe])));
    json_t *range = json_object();
    bool is_gain = comparison_working(comparison, AFTER) < comparison_working(comparison, BEFORE);
    bool has_ends = !command_has(line, "load-state") && comparison->runners[AFTER].stop != RUN_QUIT;
    for (timing_end end = 0; end < TIMING_ENDS && has_ends; end++) {
        report_put(&range, timing_end_names[end], end_json(line, end));
        is_gain &= change_in(json_object_get(range, timing_end_names[end])) < 0;
    }
    return json_pack("{s:i, s:b, s:b, s:b, s:o, s:o, s:s?, s:o, s:o, s:o, s:o, s:o}", "schema", 1, "identical",
                     !comparison->differing, "slower",
                     comparison_working(comparison, AFTER) > comparison_working(comparison, BEFORE), "gain_holds",
                     is_gain && has_ends, "pictures", report_count(comparison->pictures), "differing",
                     report_count(comparison->differing), "first_difference",
                     comparison->differing ? comparison->first_difference.message : NULL, "frames",
                     pair_json(comparison->frames[BEFORE], comparison->frames[AFTER]), "working",
                     working_json(comparison), "range", range, "cores", cores, "loops", loops_json(comparison));
}

static void print_row(const json_t *object, FILE *file)
{
    uint64_t before = (uint64_t)integer_at(object, "working", BEFORE);
    uint64_t after = (uint64_t)integer_at(object, "working", AFTER);
    fprintf(file, "%15s %15s ", number_grouped(before).text, number_grouped(after).text);
    if (before && after)
        fprintf(file, "%+7.1f%%  ", profile_percent(after, before) - 100);
    else
        fprintf(file, "%8s  ", before == after ? "" : after ? "new" : "gone");
}

static int most_changed_first(const void *one, const void *other)
{
    json_int_t left = llabs(change_in(*(void *const *)one));
    json_int_t right = llabs(change_in(*(void *const *)other));
    return (left < right) - (left > right);
}

static void print_loops(const json_t *loops, FILE *file)
{
    size_t count = json_array_size(loops);
    void **sorted = calloc(count + 1, sizeof *sorted);
    for (size_t i = 0; sorted && i < count; i++)
        sorted[i] = json_array_get(loops, i);
    if (sorted)
        qsort(sorted, count, sizeof *sorted, most_changed_first);
    for (size_t i = 0; sorted && i < count && i < LOOPS_SHOWN && change_in(sorted[i]); i++) {
        if (!i)
            fprintf(file, "\n%15s %15s %8s  Loops that changed most, without their inner loops\n", "before", "after",
                    "change");
        print_row(sorted[i], file);
        const char *place = json_string_value(json_object_get(sorted[i], "place"));
        const char *before = json_string_value(json_object_get(sorted[i], "place_before"));
        bool has_moved = before && strcmp(before, place) != 0;
        fprintf(file, "MPE %d %s%s%s\n", (int)json_integer_value(json_object_get(sorted[i], "mpe")), place,
                has_moved ? ", was " : "", has_moved ? before : "");
    }
    free(sorted);
}

static void print_conclusion(const json_t *verdict, const run_comparison *comparison, FILE *file)
{
    if (comparison->differing)
        fprintf(file, "\nPictures differ: %s of %s. The first is %s.\n", number_grouped(comparison->differing).text,
                number_grouped(comparison->pictures).text, comparison->first_difference.message);
    else if (comparison->pictures)
        fprintf(file, "\nPictures are identical: %s compared, over %s frames before and %s after.\n",
                number_grouped(comparison->pictures).text, number_grouped(comparison->frames[BEFORE]).text,
                number_grouped(comparison->frames[AFTER]).text);
    else
        fputs("\nNeither program showed a picture.\n", file);
    for (timing_end end = 0; end < TIMING_ENDS && !comparison->differing; end++)
        if (json_is_false(json_object_get(json_object_get(json_object_get(verdict, "range"), timing_end_names[end]),
                                          "identical")))
            fprintf(file, "At the %s end of the timing ranges they differ, so one program depends on timing.\n",
                    timing_end_names[end]);
    if (change_in(verdict) > 0)
        fputs("AFTER is slower.\n", file);
    else if (change_in(verdict) == 0)
        fputs("AFTER takes as many working cycles.\n", file);
    else if (json_is_true(json_object_get(verdict, "gain_holds")))
        fputs("AFTER is faster, and the gain holds at both ends of the timing ranges.\n", file);
    else
        fputs("AFTER is faster, but that was not shown at both ends of the timing ranges.\n", file);
}

static void print_verdict(const json_t *verdict, const run_comparison *comparison, FILE *file)
{
    fprintf(file, "%15s %15s %8s  Working cycles\n", "before", "after", "change");
    for (size_t mpe = 0; mpe < ARIES_CORES; mpe++) {
        print_row(json_array_get(json_object_get(verdict, "cores"), mpe), file);
        fprintf(file, "MPE %zu\n", mpe);
    }
    print_row(verdict, file);
    fputs("All\n", file);
    for (timing_end end = 0; end < TIMING_ENDS && json_object_size(json_object_get(verdict, "range")); end++) {
        const json_t *at_end = json_object_get(json_object_get(verdict, "range"), timing_end_names[end]);
        uint64_t pictures = (uint64_t)json_integer_value(json_object_get(at_end, "pictures"));
        print_row(at_end, file);
        fprintf(file, "All, at the %s end of the timing ranges", timing_end_names[end]);
        if (pictures != comparison->pictures)
            fprintf(file, ", for %s %s", number_grouped(pictures).text, pictures == 1 ? "picture" : "pictures");
        fputc('\n', file);
    }
    print_loops(json_object_get(verdict, "loops"), file);
    print_conclusion(verdict, comparison, file);
}

static int judge(const command_line *line, run_comparison *comparison)
{
    program_runner *before = &comparison->runners[BEFORE];
    program_runner *after = &comparison->runners[AFTER];
    comparison_run(comparison);
    json_t *verdict = comparison->lacked_memory ? NULL : verdict_json(line, comparison);
    if (!verdict) {
        message_note("the comparison could not be finished");
        return STATUS_BAD_INPUT;
    }
    console_start_line(&before->console);
    console_start_line(&after->console);
    print_verdict(verdict, comparison, after->text);
    int status = comparison->differing || change_in(verdict) > 0 ? STATUS_FAILED : STATUS_OK;
    if (before->stop == RUN_FAULT)
        message_note("%s: %s", before->name, aries_fault_message(before->machine));
    if (before->stop == RUN_FAULT || after->stop == RUN_FAULT)
        status = STATUS_FAULT;
    if (!command_has(line, "json"))
        json_decref(verdict);
    else if (!report_write(verdict, command_value(line, "json")))
        status = STATUS_BAD_INPUT;
    return session_close(line, after, status);
}

static int compare(const command_line *line)
{
    for (int i = 0; i < line->operand_count + line->setting_count; i++) {
        const command_setting *setting = i < line->operand_count ? NULL : &line->settings[i - line->operand_count];
        const char *path = setting ? setting->value : line->operands[i];
        bool is_input = !setting || strstr("input timing load-state", setting->option->name);
        if (is_input && path && strcmp(path, "-") == 0) {
            message_note("compare reads its files more than once, so none can be standard input");
            return STATUS_BAD_INPUT;
        }
    }
    run_comparison comparison = {0};
    int status = open_sides(line, NULL, &comparison) ? judge(line, &comparison) : STATUS_BAD_INPUT;
    close_sides(&comparison);
    return status;
}

const command compare_command = {
    .name = "compare",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Tell whether a change keeps the pictures and saves cycles.",
    .options = options,
    .shared_options = session_options,
    .print_notes = print_notes,
    .run = compare,
};
