#include "emu/tools/golden/budgets.h"

#include "emu/io/number.h"

#include <inttypes.h>

enum { ALL_CORES = ARIES_CORES, A_SYMBOL, LOOPS_NAMED = 3, FRAMES_PROFILED = 4, LONG_ITERATION = 1000 };

static unsigned core_of(const char *subject)
{
    if (strlen(subject) == 4 && strncmp(subject, "mpe", 3) == 0 && subject[3] >= '0' && subject[3] <= '3')
        return (unsigned)(subject[3] - '0');
    return strcmp(subject, "all") == 0 ? ALL_CORES : A_SYMBOL;
}

static uint64_t working_of(const aries_report *report, unsigned core)
{
    uint64_t working = 0;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        working += core == mpe || core == ALL_CORES ? report->cores[mpe].working : 0;
    return working;
}

static void tally_frame(void *context)
{
    case_budgets *budgets = context;
    const aries_report *report = aries_get_report(budgets->runner->machine);
    if (budgets->runner->pause_cycle && budgets->runner->stop == RUN_GOING)
        return;
    for (unsigned core = 0; core <= ALL_CORES; core++) {
        budget_tally *tally = &budgets->tallies[core];
        uint64_t working = working_of(report, core);
        if (working > tally->so_far + tally->peak) {
            tally->peak = working - tally->so_far;
            tally->busiest_frame = report->frames - budgets->runner->first_frame;
        }
        tally->so_far = working;
    }
}

bool budgets_open(case_trial *trial, case_budgets *budgets)
{
    *budgets = (case_budgets){.is_open = true, .runner = &trial->runner};
    for (unsigned core = 0; core <= ALL_CORES; core++)
        budgets->tallies[core].before = budgets->tallies[core].so_far =
            working_of(aries_get_report(trial->runner.machine), core);
    trial->runner.watch = tally_frame;
    trial->runner.watcher = budgets;
    json_t *all = trial->test_case->budgets;
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
        if (core_of(json_object_iter_key(at)) == A_SYMBOL)
            return (budgets->profile = profile_start(trial->runner.machine));
    return true;
}

static void name_loop(const profiled_loop *loop, aries_error *text)
{
    char each[sizeof(number_text)];
    if (loop->whole_cycles / loop->whole_iterations < LONG_ITERATION)
        snprintf(each, sizeof each, "%.4g", (double)loop->whole_cycles / (double)loop->whole_iterations);
    else
        snprintf(each, sizeof each, "%s", number_grouped(loop->whole_cycles / loop->whole_iterations).text);
    size_t used = strlen(text->message);
    snprintf(text->message + used, sizeof text->message - used, "\n  MPE %u, loop %s: %s iterations of %s cycles",
             loop->head->key.mpe, code_site_name(loop->head).text, number_grouped(loop->iterations).text, each);
}

static void run_to_frame(program_runner *runner, uint64_t frame)
{
    while (aries_get_report(runner->machine)->frames - runner->first_frame < frame && runner_is_going(runner))
        runner_run_frame(runner, (pad_state){0});
}

/* Profiling takes time, and a core's budget is judged without. So one that fails is run again, for a profile of the
 * frames around its busiest. */
static void name_busiest_loops(const case_trial *trial, unsigned mpe, uint64_t busiest_frame, aries_error *text)
{
    aries_error error;
    program_runner again;
    run_profile *profile = NULL;
    uint64_t skipped = busiest_frame < FRAMES_PROFILED ? 0 : busiest_frame - FRAMES_PROFILED / 2;
    if (trial_open_runner(trial, &again, &error) || message_error(&error)) {
        again.cycle_limit = aries_get_report(trial->runner.machine)->cycles;
        aries_set_writer(again.machine, NULL, NULL);
        run_to_frame(&again, skipped);
        profile = profile_start(again.machine);
        run_to_frame(&again, skipped + FRAMES_PROFILED);
        uint64_t last = aries_get_report(again.machine)->frames - again.first_frame;
        snprintf(text->message, sizeof text->message, "\n  the busiest loops from frame %" PRIu64 " to %" PRIu64 ":",
                 skipped, last > skipped ? last : skipped + 1);
    }
    size_t heading = strlen(text->message);
    size_t named[ARIES_CORES] = {0};
    size_t count = profile && profile_finish(profile) ? profile->loops.count : 0;
    for (size_t i = 0; i < count; i++) {
        const profiled_loop *loop = profile->loops.all[i];
        unsigned owner = loop->head->key.mpe;
        if (loop->whole_iterations && loops_own(loop) &&
            (mpe == ALL_CORES ? !named[owner]++ : owner == mpe && named[owner]++ < LOOPS_NAMED))
            name_loop(loop, text);
    }
    if (strlen(text->message) == heading)
        *text->message = '\0';
    profile_free(profile);
    runner_free(&again);
}

static void name_loops_of(const run_profile *profile, const profiled_function *function, aries_error *text)
{
    for (size_t i = 0, named = 0; i < profile->loops.count && named < LOOPS_NAMED; i++) {
        const profiled_loop *loop = profile->loops.all[i];
        const packet_cost *cost = ((const profiled_packet *)loop->head->note)->costs;
        while (cost && cost->function != function)
            cost = cost->next;
        if (loop->whole_iterations && cost) {
            name_loop(loop, text);
            named++;
        }
    }
}

/* A function's, with all that it calls; or else that of the loop which the symbol heads. False if it is neither. */
static bool measure_symbol(const run_profile *profile, code_place place, uint64_t *working, aries_error *text)
{
    bool is_function = false;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const profiled_function *function = profile->functions.all[i];
        if (code_site_is_at(&(code_site){.key.pc = function->pc, .place = function->place}, place)) {
            is_function = true;
            *working += function->total - function->total_waiting;
            name_loops_of(profile, function, text);
        }
    }
    bool is_loop = false;
    for (size_t i = 0; !is_function && i < profile->loops.count; i++) {
        const profiled_loop *loop = profile->loops.all[i];
        if (loop->whole_iterations && code_site_is_at(loop->head, place)) {
            is_loop = true;
            *working += loops_working(loop);
            name_loop(loop, text);
        }
    }
    return is_function || is_loop;
}

static void check(case_trial *trial, const case_budgets *budgets, const char *subject, uint64_t most)
{
    unsigned core = core_of(subject);
    uint64_t working = core == A_SYMBOL ? 0 : budgets->tallies[core].so_far - budgets->tallies[core].before;
    const run_profile *profile = core == A_SYMBOL ? budgets->profile : NULL;
    aries_error where = {""};
    code_place place;
    if (profile && !code_map_symbol(&profile->tracker.map, subject, &place)) {
        trial_mark(trial_fail(trial, "max_cycles.%s: the program has no such symbol", subject), MARK_UNTRIED);
    } else if (profile && !measure_symbol(profile, place, &working, &where)) {
        trial_fail(trial, "max_cycles.%s: it was neither called nor the head of a loop", subject);
    } else if (core < ALL_CORES && most && !aries_get_report(trial->runner.machine)->cores[core].cycles &&
               case_count_checks(trial->test_case) == 1) {
        trial_fail(trial, "max_cycles.%s: MPE %u never ran, so nothing was checked", subject, core);
    } else if (working > most) {
        if (core != A_SYMBOL && !trial->runner.setup.is_writable)
            name_busiest_loops(trial, core, budgets->tallies[core].busiest_frame, &where);
        char owner[16];
        snprintf(owner, sizeof owner, core == ALL_CORES ? "the cores" : "MPE %u", core);
        trial_fail(trial, "max_cycles.%s: %s worked for %s cycles, %s over the budget of %s%s", subject,
                   core == A_SYMBOL ? subject : owner, number_grouped(working).text,
                   number_grouped(working - most).text, number_grouped(most).text, where.message);
    }
}

void budgets_close(case_trial *trial, case_budgets *budgets)
{
    json_t *all = trial->test_case->budgets;
    if (budgets->is_open && budgets->profile && !profile_finish(budgets->profile))
        trial_mark(trial_fail(trial, "out of memory"), MARK_UNTRIED);
    else if (budgets->is_open)
        for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
            check(trial, budgets, json_object_iter_key(at), (uint64_t)json_integer_value(json_object_iter_value(at)));
    profile_free(budgets->profile);
    *budgets = (case_budgets){0};
    trial->runner.watch = NULL;
}
