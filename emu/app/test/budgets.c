#include "emu/app/test/budgets.h"

#include "emu/app/number.h"

enum { ALL_CORES = ARIES_CORES, A_SYMBOL, LOOPS_NAMED = 3 };

static unsigned core_of(const char *subject)
{
    if (strlen(subject) == 4 && strncmp(subject, "mpe", 3) == 0 && subject[3] >= '0' && subject[3] <= '3')
        return (unsigned)(subject[3] - '0');
    return strcmp(subject, "all") == 0 ? ALL_CORES : A_SYMBOL;
}

bool budgets_open(case_trial *trial, case_budgets *budgets)
{
    *budgets = (case_budgets){.is_open = true};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        budgets->working_before[mpe] = aries_get_report(trial->runner.machine)->cores[mpe].working;
    json_t *all = json_object_get(trial->test_case, "max_cycles");
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
        if (core_of(json_object_iter_key(at)) == A_SYMBOL)
            return (budgets->profile = profile_start(trial->runner.machine));
    return true;
}

static void name_loop(const profiled_loop *loop, aries_error *text)
{
    size_t used = strlen(text->message);
    snprintf(text->message + used, sizeof text->message - used, "\n  MPE %u, loop %s: %s turns of %.4g cycles",
             loop->head->key.mpe, code_site_name(loop->head).text, number_grouped(loop->turns).text,
             (double)loop->whole_cycles / (double)loop->whole_turns);
}

/* A core's budget needs no profile to be judged, so the case is run again for one only when it has failed. */
static void name_busiest_loops(const case_trial *trial, unsigned mpe, aries_error *text)
{
    program_runner again;
    run_profile *profile = trial_open_runner(trial, &again) ? profile_start(again.machine) : NULL;
    again.cycle_limit = aries_get_report(trial->runner.machine)->cycles;
    if (profile)
        aries_set_writer(again.machine, NULL, NULL);
    while (profile && runner_is_going(&again))
        runner_run_frame(&again, (pad_state){0});
    size_t named[ARIES_CORES] = {0};
    size_t count = profile && profile_finish(profile) ? profile->loops.count : 0;
    for (size_t i = 0; i < count; i++) {
        const profiled_loop *loop = profile->loops.all[i];
        unsigned owner = loop->head->key.mpe;
        if (loop->whole_turns && loops_own(loop) &&
            (mpe == ALL_CORES ? !named[owner]++ : owner == mpe && named[owner]++ < LOOPS_NAMED))
            name_loop(loop, text);
    }
    profile_free(profile);
    runner_free(&again);
}

/* A function's, with all that it calls; or else that of the loop which the symbol heads. False if it is neither. */
static bool measure_symbol(const run_profile *profile, code_place place, uint64_t *working, aries_error *text)
{
    bool is_function = false;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const profiled_function *function = profile->functions.all[i];
        if (code_site_is_at(&(code_site){.key.pc = function->pc, .place = function->place}, place)) {
            is_function = true;
            *working += function->total.cycles - function->total.waiting;
        }
    }
    bool is_loop = false;
    for (size_t i = 0; !is_function && i < profile->loops.count; i++) {
        const profiled_loop *loop = profile->loops.all[i];
        if (loop->whole_turns && code_site_is_at(loop->head, place)) {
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
    uint64_t working = 0;
    aries_error where = {""};
    code_place place;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        if (core == mpe || core == ALL_CORES)
            working += aries_get_report(trial->runner.machine)->cores[mpe].working - budgets->working_before[mpe];
    if (core == A_SYMBOL && !code_map_symbol(&budgets->profile->tracker.map, subject, &place)) {
        trial_fail(trial, "max_cycles.%s: the program has no such symbol", subject);
    } else if (core == A_SYMBOL && !measure_symbol(budgets->profile, place, &working, &where)) {
        trial_fail(trial, "max_cycles.%s: it was neither called nor the head of a loop", subject);
    } else if (working > most) {
        if (core != A_SYMBOL && !trial->runner.setup.is_writable)
            name_busiest_loops(trial, core, &where);
        char owner[16];
        snprintf(owner, sizeof owner, core == ALL_CORES ? "the cores" : "MPE %u", core);
        trial_fail(trial, "max_cycles.%s: %s worked for %s cycles, %s over the budget of %s%s", subject,
                   core == A_SYMBOL ? subject : owner, number_grouped(working).text,
                   number_grouped(working - most).text, number_grouped(most).text, where.message);
    }
}

void budgets_close(case_trial *trial, case_budgets *budgets)
{
    json_t *all = json_object_get(trial->test_case, "max_cycles");
    if (budgets->is_open && budgets->profile && !profile_finish(budgets->profile))
        trial_fail(trial, "out of memory");
    else if (budgets->is_open)
        for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
            check(trial, budgets, json_object_iter_key(at), (uint64_t)json_integer_value(json_object_iter_value(at)));
    profile_free(budgets->profile);
    *budgets = (case_budgets){0};
}
