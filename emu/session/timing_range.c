#include "emu/session/timing_range.h"

#include "emu/io/message.h"
#include "emu/session/outcome.h"
#include "emu/session/rerun.h"

#include <stdlib.h>

bool timing_range_start(program_runner *runner, aries_error *error)
{
    runner->ends = calloc(TIMING_ENDS, sizeof *runner->ends);
    if (!runner->ends)
        return fail_with(error, "out of memory");
    rerun_start start;
    bool is_open = rerun_remember(runner, &start, error) &&
                   rerun_open(&start, TIMING_FAST, &runner->ends[TIMING_FAST], error) &&
                   rerun_open(&start, TIMING_SLOW, &runner->ends[TIMING_SLOW], error);
    rerun_forget(&start);
    return is_open;
}

static timing_spread spread_of(uint64_t usual, uint64_t fast, uint64_t slow)
{
    uint64_t low = fast < slow ? fast : slow;
    uint64_t high = fast < slow ? slow : fast;
    return (timing_spread){usual < low ? usual : low, usual, usual > high ? usual : high};
}

#define SPREAD(field) spread_of(usual->field, fast->field, slow->field)

static core_spread spread_of_core(const aries_core_report *usual, const aries_core_report *fast,
                                  const aries_core_report *slow)
{
    core_spread spread = {
        SPREAD(cycles), SPREAD(working), SPREAD(waiting), SPREAD(packets), SPREAD(instructions), {{0}}, {0}};
    for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        spread.stalls[cause] = SPREAD(stalls[cause]);
    return spread;
}

static uint64_t per_picture(const aries_report *report, int mpe)
{
    return report->cores[mpe].working / report->flips;
}

run_spread timing_range_spread(const program_runner *runner)
{
    const aries_report *usual = aries_get_report(runner->machine);
    const aries_report *fast = aries_get_report(runner->ends[TIMING_FAST].machine);
    const aries_report *slow = aries_get_report(runner->ends[TIMING_SLOW].machine);
    run_spread spread = {.cycles = SPREAD(cycles), .frames = SPREAD(frames), .flips = SPREAD(flips)};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        spread.cores[mpe] = spread_of_core(&usual->cores[mpe], &fast->cores[mpe], &slow->cores[mpe]);
        if (spread.flips.low)
            spread.cores[mpe].working_per_picture =
                spread_of(per_picture(usual, mpe), per_picture(fast, mpe), per_picture(slow, mpe));
    }
    return spread;
}

static int judge_end(const program_runner *runner, timing_end end)
{
    const program_runner *other = &runner->ends[end];
    const char *name = timing_end_names[end];
    aries_error fault;
    aries_error usual_fault;
    if (outcome_find_fault(other, &fault) && !outcome_find_fault(runner, &usual_fault)) {
        message_note("at the %s end, %s", name, fault.message);
        return STATUS_FAULT;
    }
    if (other->stop != runner->stop)
        message_note("the %s end stopped with '%s', and the default with '%s'", name, runner_stop_names[other->stop],
                     runner_stop_names[runner->stop]);
    else if (other->stop == RUN_EXIT && aries_exit_code(other->machine) != aries_exit_code(runner->machine))
        message_note("the %s end exited with code %d", name, aries_exit_code(other->machine));
    else
        return STATUS_OK;
    return STATUS_FAILED;
}

int timing_range_judge(const program_runner *runner)
{
    int worst = STATUS_OK;
    for (timing_end end = 0; runner->ends && end < TIMING_ENDS; end++) {
        int status = judge_end(runner, end);
        worst = status > worst ? status : worst;
    }
    return worst;
}
