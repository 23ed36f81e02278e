/* aries compare: does a change keep all that a program does, and is it faster? */
#include "emu/app/cli/run_words.h"
#include "emu/session/report.h"
#include "emu/session/session.h"
#include "emu/tools/compare/verdict.h"

#include <stdlib.h>
#include <strings.h>

enum { USUAL_FRAMES = 60 };

static const command_option options[] = {
    {"memory", 0, "PLACE:BYTES", "compare this memory alone; may be repeated, or none"},
    {"registers", 0, "LIST", "compare these, such as r0-r11,r29, or none, for r0"},
    {"ignore", 0, "WHAT", "do not compare the output, or the sound"},
    {"json", 0, "FILE", "write the comparison, as JSON"},
    {0},
};

typedef struct {
    run_options asked;
    program_runner runners[SIDES]; /* BEFORE's only stands as the model of its hidden runs */
    comparison_plan plan;
    program_runner profiled[SIDES];
    run_profile *profiles[SIDES];
    compare_verdict verdict;
} compare_run;

static void print_notes(void)
{
    puts("Without --frames or --cycles it runs BEFORE for 60 frames, and AFTER until it has come as far.\n"
         "It compares endings, pictures, output and sound; without pictures, also the data in memory and r0.\n"
         "The other files that the options name are AFTER's. Status 0 only if all agrees and AFTER is not slower.");
}

static bool check_usage(const command_line *line, comparison_plan *plan)
{
    for (const command_setting *setting = line->settings; setting < line->settings + line->setting_count; setting++) {
        const char *name = setting->option->name;
        if (setting->value && strcmp(setting->value, "-") == 0 && strstr("input timing load-state", name))
            return message_fail("compare reads its files more than once, so none can be standard input");
        if (!setting->value || strcmp(name, "ignore") != 0)
            continue;
        compared_subject kind = strcasecmp(setting->value, "sound") == 0 ? SUBJECT_SOUND : SUBJECT_OUTPUT;
        if (strcasecmp(setting->value, subject_names[kind]) != 0)
            return message_fail("--ignore: '%s' is not output or sound", setting->value);
        plan->ignores[kind] = true;
    }
    return (strcmp(line->operands[BEFORE], "-") != 0 && strcmp(line->operands[AFTER], "-") != 0) ||
           message_fail("compare reads its files more than once, so none can be standard input");
}

/* A limit in cycles counts as the frame in which it falls. */
static uint64_t frames_of(const program_runner *runner)
{
    uint64_t cycles = runner->cycle_limit - runner->first_cycle;
    uint64_t by_cycles = cycles ? (cycles - 1) / view_field_cycles(runner->machine) + 1 : 0;
    return dma_earlier(runner->frame_limit - runner->first_frame, by_cycles);
}

static bool start(const command_line *line, compare_run *run)
{
    aries_error error;
    run->asked = (run_options){.prints = true,
                               .usual_frames = USUAL_FRAMES,
                               .other_inputs = {{line->operands[AFTER], "program"}},
                               .other_outputs = {{command_value(line, "json"), "json", CONTENT_JSON}}};
    if (!check_usage(line, &run->plan) || !run_words_read(line, &run->asked))
        return false;
    for (int side = 0; side < SIDES; side++) {
        run->asked.program = line->operands[side];
        run->asked.is_second = side == BEFORE;
        if (!session_open(&run->asked, &run->runners[side], &error) ||
            !rerun_remember(&run->runners[side], &run->plan.starts[side], &error))
            return message_error(&error);
    }
    run->plan.frames = frames_of(&run->runners[BEFORE]);
    leftover_rules *rules = &run->plan.leftovers;
    bool is_read = leftovers_open(run->runners, (size_t)line->setting_count, rules, &error) || message_error(&error);
    for (const command_setting *at = line->settings; is_read && at < line->settings + line->setting_count; at++) {
        if (strcmp(at->option->name, "memory") == 0)
            is_read = leftovers_choose_memory(at->value, run->runners, rules, &error) || message_error(&error);
        else if (strcmp(at->option->name, "registers") == 0)
            is_read = leftovers_choose_registers(at->value, run->runners[BEFORE].machine, rules, &error) ||
                      message_error(&error);
    }
    return is_read;
}

/* The verdict needs only the fast engine. The loops need the stepper, over just the cycles that were counted. */
static bool pair_loops(compare_run *run)
{
    aries_error error;
    compare_verdict *verdict = &run->verdict;
    for (int side = 0; side < SIDES; side++) {
        if (!(rerun_open(&run->plan.starts[side], TIMING_DEFAULT, &run->profiled[side], &error) ||
              message_error(&error)) ||
            !(run->profiles[side] = profile_start(run->profiled[side].machine)))
            return false;
        rerun_to_cycle(&run->profiled[side], verdict->runs[TIMING_DEFAULT].speed.counts[side].cycles);
        if (!profile_finish(run->profiles[side]))
            return false;
    }
    verdict->loops = loop_pairs_find(run->profiles, &verdict->loop_count);
    return verdict->loops;
}

static void find_verdict(compare_run *run)
{
    static const timing_end order[] = {TIMING_DEFAULT, TIMING_FAST, TIMING_SLOW};
    compare_verdict *verdict = &run->verdict;
    size_t count = run->asked.load_state ? 1 : sizeof order / sizeof *order;
    verdict->agrees = true;
    for (size_t i = 0; i < count && verdict->agrees; i++) {
        timing_end end = verdict->failed_at = order[i];
        comparison_run(&run->plan, end, end == TIMING_DEFAULT ? &run->runners[AFTER] : NULL, &verdict->runs[end]);
        verdict->has_run[end] = true;
        verdict->agrees = verdict->runs[end].agreement == AGREEMENT_SAME;
    }
    if (!verdict->agrees || (pair_loops(run) && !runner_was_signalled()))
        return;
    run_comparison *usual = &verdict->runs[verdict->failed_at = TIMING_DEFAULT];
    usual->agreement = runner_was_signalled() ? AGREEMENT_INTERRUPTED : AGREEMENT_BROKEN;
    fail_with(&usual->reason, runner_was_signalled() ? "it was interrupted" : "the loops could not be profiled");
    verdict->agrees = false;
    verdict->loop_count = 0;
}

static int status_of(const compare_verdict *verdict)
{
    run_agreement agreement = verdict->runs[verdict->failed_at].agreement;
    if (agreement == AGREEMENT_BROKEN)
        return STATUS_BAD_INPUT;
    if (agreement == AGREEMENT_FAULT && verdict->failed_at == TIMING_DEFAULT)
        return STATUS_FAULT;
    return verdict->agrees && verdict_gain(verdict) >= 0 ? STATUS_OK : STATUS_FAILED;
}

static int judge(const command_line *line, compare_run *run)
{
    aries_error error;
    program_runner *after = &run->runners[AFTER];
    find_verdict(run);
    if (after->stop == RUN_GOING)
        after->stop = runner_was_signalled() ? RUN_QUIT : RUN_FRAMES;
    console_start_line(&after->console);
    verdict_print(&run->verdict, after->text);
    int status = status_of(&run->verdict);
    if (command_has(line, "json") &&
        !(report_write(verdict_json(&run->verdict), command_value(line, "json"), &error) || message_error(&error)))
        status = STATUS_BAD_INPUT;
    return session_close(&run->asked, after, status);
}

static int compare(const command_line *line)
{
    compare_run run = {0};
    int status = start(line, &run) ? judge(line, &run) : STATUS_BAD_INPUT;
    free(run.verdict.loops);
    leftovers_free(&run.plan.leftovers);
    for (int side = 0; side < SIDES; side++) {
        profile_free(run.profiles[side]);
        rerun_close(&run.profiled[side]);
        rerun_forget(&run.plan.starts[side]);
        runner_free(&run.runners[side]);
    }
    return status;
}

const command compare_command = {
    .name = "compare",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Tell whether a change keeps the results and saves time.",
    .options = options,
    .shared_options = run_shared_options,
    .print_notes = print_notes,
    .run = compare,
};
