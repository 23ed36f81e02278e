#include "emu/io/number.h"
#include "emu/tools/compare/verdict.h"
#include "emu/tools/profile/outputs.h"

#include <stdlib.h>

enum { LOOPS_SHOWN = 12 };

static const struct {
    const char *row, *reason;
} measures[MEASURES] = {
    {"From one picture to the next", "the time from one picture to the next"},
    {"Until each picture is ready", "the time until each picture is ready, since both show them at the same rate"},
    {"From start to end", "the time from start to end"},
    {"Busy, over the whole run", "the time for which the machine is busy"},
    {"All", "working cycles, since the times are too close to tell apart"},
};

static void print_heading(const char *title, FILE *file)
{
    fprintf(file, "%15s %15s %8s  %s\n", "before", "after", "change", title);
}

/* Programs that did different things have no gain or loss to show. */
static void print_figures(const compare_verdict *verdict, uint64_t before, uint64_t after, FILE *file)
{
    fprintf(file, "%15s %15s ", number_grouped(before).text, number_grouped(after).text);
    if (verdict->agrees && before && after)
        fprintf(file, "%+7.1f%%  ", profile_percent(after, before) - 100);
    else
        fprintf(file, "%8s  ", before == after || !verdict->agrees ? "" : after ? "new" : "gone");
}

static void print_measure(const compare_verdict *verdict, timing_end end, speed_measure measure, FILE *file)
{
    const speed_verdict *speed = &verdict->runs[end].speed;
    const uint64_t *pair = speed->figures[measure];
    if (!verdict->has_run[end] || !speed->has[measure])
        return;
    print_figures(verdict, pair[BEFORE], pair[AFTER], file);
    fputs(measures[measure].row, file);
    if (end != TIMING_DEFAULT)
        fprintf(file, ", at the %s end of the timing ranges", timing_end_names[end]);
    else if (measure == MEASURE_PICTURE && pair[BEFORE] && pair[AFTER])
        fprintf(file, " (%.1f and %.1f a second)", ARIES_BUS_HZ / (double)pair[BEFORE],
                ARIES_BUS_HZ / (double)pair[AFTER]);
    fputc('\n', file);
}

static void print_times(const compare_verdict *verdict, FILE *file)
{
    print_heading("Time, in cycles of the 54 MHz clock", file);
    for (speed_measure measure = 0; measure < MEASURE_WORKING; measure++) {
        print_measure(verdict, TIMING_DEFAULT, measure, file);
        for (timing_end end = 0; end < TIMING_ENDS; end++)
            if (verdict->runs[end].speed.decided_by == measure ||
                verdict->runs[TIMING_DEFAULT].speed.decided_by == measure)
                print_measure(verdict, end, measure, file);
    }
    fputc('\n', file);
}

static void print_cores(const compare_verdict *verdict, FILE *file)
{
    const pace_counts *counts = verdict->runs[TIMING_DEFAULT].speed.counts;
    print_heading("Working cycles", file);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        print_figures(verdict, counts[BEFORE].working[mpe], counts[AFTER].working[mpe], file);
        fprintf(file, "MPE %d\n", mpe);
    }
    print_measure(verdict, TIMING_DEFAULT, MEASURE_WORKING, file);
    for (timing_end end = 0; end < TIMING_ENDS; end++)
        print_measure(verdict, end, MEASURE_WORKING, file);
    fputc('\n', file);
}

static long long change_in(const loop_pair *pair)
{
    return llabs((long long)pair->sides[AFTER].working - (long long)pair->sides[BEFORE].working);
}

static int most_changed_first(const void *one, const void *other)
{
    return (change_in(one) < change_in(other)) - (change_in(one) > change_in(other));
}

static void print_loops(const compare_verdict *verdict, FILE *file)
{
    loop_pair *sorted = verdict->loop_count ? malloc(verdict->loop_count * sizeof *sorted) : NULL;
    if (!sorted)
        return;
    memcpy(sorted, verdict->loops, verdict->loop_count * sizeof *sorted);
    qsort(sorted, verdict->loop_count, sizeof *sorted, most_changed_first);
    if (change_in(sorted))
        print_heading("Loops that changed most, without their inner loops", file);
    for (size_t i = 0; i < verdict->loop_count && i < LOOPS_SHOWN && change_in(&sorted[i]); i++) {
        const paired_loop *before = &sorted[i].sides[BEFORE];
        const paired_loop *after = &sorted[i].sides[AFTER];
        const paired_loop *named = after->head ? after : before;
        if (!named->head)
            continue;
        bool has_moved = before->head && strcmp(before->name.text, named->name.text) != 0;
        print_figures(verdict, before->working, after->working, file);
        fprintf(file, "MPE %u %s%s%s\n", named->head->key.mpe, named->name.text, has_moved ? ", was " : "",
                has_moved ? before->name.text : "");
    }
    if (change_in(sorted))
        fputc('\n', file);
    free(sorted);
}

static void print_agreement(const compare_verdict *verdict, FILE *file)
{
    const run_comparison *usual = &verdict->runs[TIMING_DEFAULT];
    if (usual->pictures)
        fprintf(file, "Pictures are identical: %s compared, over %s frames before and %s after.\n",
                number_grouped(usual->pictures).text, number_grouped(usual->frames[BEFORE]).text,
                number_grouped(usual->frames[AFTER]).text);
    else
        fputs("Neither program showed a picture.\n", file);
    const char *lead = usual->pictures ? "Also the same: " : "These are the same: ";
    bool has_any = false;
    for (compared_subject kind = 0; kind < SUBJECTS; kind++) {
        if (usual->compared[kind] && kind != SUBJECT_PICTURES) {
            fprintf(file, "%s%s", has_any ? ", " : lead, subject_names[kind]);
            has_any = true;
        }
    }
    if (has_any)
        fputs(".\n", file);
    if (verdict_gain(verdict))
        fprintf(file, "Speed is judged by %s.\n", measures[usual->speed.decided_by].reason);
    if (verdict_gain(verdict) < 0)
        fputs("AFTER is slower.\n", file);
    else if (verdict_gain(verdict) == 0)
        fputs("AFTER takes as many working cycles, and as long.\n", file);
    else if (verdict_gain_holds(verdict))
        fputs("AFTER is faster, and the gain holds at both ends of the timing ranges.\n", file);
    else
        fputs("AFTER is faster, but that was not shown at both ends of the timing ranges.\n", file);
}

static void print_refusal(const compare_verdict *verdict, FILE *file)
{
    static const char *const leads[SUBJECTS] = {"The runs end in different ways: ",
                                                "Pictures differ, in ",
                                                "The output differs: ",
                                                "The sound differs: ",
                                                "Memory differs: ",
                                                "Registers differ: ",
                                                "Saves differ: "};
    const run_comparison *run = &verdict->runs[verdict->failed_at];
    bool differs = run->agreement == AGREEMENT_DIFFERS;
    if (verdict->failed_at != TIMING_DEFAULT && (differs || run->agreement == AGREEMENT_FAULT))
        fprintf(file, "At the %s end of the timing ranges they differ, so one program depends on timing.\n",
                timing_end_names[verdict->failed_at]);
    else if (verdict->failed_at != TIMING_DEFAULT)
        fprintf(file, "The %s end of the timing ranges could not be judged.\n", timing_end_names[verdict->failed_at]);
    if (differs && run->differs_in == SUBJECT_PICTURES && run->differing)
        fprintf(file, "Pictures differ: %s of %s. The first is ", number_grouped(run->differing).text,
                number_grouped(run->pictures).text);
    else
        fputs(differs                             ? leads[run->differs_in]
              : run->agreement == AGREEMENT_FAULT ? "There was a fault: "
                                                  : "The comparison is not complete: ",
              file);
    message_put_escaped(run->reason.message, file);
    fputs(".\n", file);
    if (differs && (run->differs_in == SUBJECT_MEMORY || run->differs_in == SUBJECT_REGISTERS))
        fputs("If that is no result, say what is with --memory and --registers.\n", file);
    fputs("AFTER is not approved, and its speed is not judged.\n", file);
}

void verdict_print(const compare_verdict *verdict, FILE *file)
{
    if (verdict->agrees)
        print_times(verdict, file);
    print_cores(verdict, file);
    print_loops(verdict, file);
    if (verdict->agrees)
        print_agreement(verdict, file);
    else
        print_refusal(verdict, file);
}
