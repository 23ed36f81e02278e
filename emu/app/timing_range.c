#include "emu/app/timing_range.h"

#include "emu/app/message.h"
#include "emu/app/scratch_folder.h"

#include <stdlib.h>

static bool start_end(const program_runner *runner, timing_end end, program_runner *other)
{
    *other = (program_runner){
        .name = runner->name,
        .setup = runner->setup,
        .frame_limit = runner->frame_limit,
        .cycle_limit = runner->cycle_limit,
        .script = runner->script,
    };
    if (runner->setup.is_writable) {
        other->setup.root = other->scratch_root = scratch_folder_copy(runner->setup.root);
        if (!other->scratch_root)
            return message_fail("--timing-range with --writable needs a copy of the root for each further run");
    }
    other->machine = machine_setup_create(&other->setup, end);
    aries_error error;
    size_t flash_size = 0;
    const uint8_t *flash = aries_get_flash(runner->machine, &flash_size);
    return other->machine && ((aries_load(other->machine, runner->program, &error) &&
                               (!runner->flash || aries_set_flash(other->machine, flash, flash_size, &error))) ||
                              message_fail("%s", error.message));
}

bool timing_range_start(program_runner *runner)
{
    runner->ends = calloc(TIMING_ENDS, sizeof *runner->ends);
    if (!runner->ends)
        return message_fail("out of memory");
    return start_end(runner, TIMING_FAST, &runner->ends[TIMING_FAST]) &&
           start_end(runner, TIMING_SLOW, &runner->ends[TIMING_SLOW]);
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
    core_spread spread = {SPREAD(cycles),  SPREAD(working),      SPREAD(waiting),
                          SPREAD(packets), SPREAD(instructions), {{0}}};
    for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        spread.stalls[cause] = SPREAD(stalls[cause]);
    return spread;
}

run_spread timing_range_spread(const program_runner *runner)
{
    const aries_report *usual = aries_get_report(runner->machine);
    const aries_report *fast = aries_get_report(runner->ends[TIMING_FAST].machine);
    const aries_report *slow = aries_get_report(runner->ends[TIMING_SLOW].machine);
    run_spread spread = {.cycles = SPREAD(cycles), .frames = SPREAD(frames), .flips = SPREAD(flips)};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        spread.cores[mpe] = spread_of_core(&usual->cores[mpe], &fast->cores[mpe], &slow->cores[mpe]);
    return spread;
}

void timing_range_note_stops(const program_runner *runner)
{
    for (int end = 0; runner->ends && end < TIMING_ENDS; end++) {
        const program_runner *other = &runner->ends[end];
        const char *name = timing_end_names[end];
        if (other->stop == RUN_FAULT && runner->stop != RUN_FAULT)
            message_note("at the %s end, %s", name, aries_fault_message(other->machine));
        else if (other->stop != runner->stop)
            message_note("the %s end stopped with '%s', and the default with '%s'", name,
                         runner_stop_names[other->stop], runner_stop_names[runner->stop]);
        else if (other->stop == RUN_EXIT && aries_exit_code(other->machine) != aries_exit_code(runner->machine))
            message_note("the %s end exited with code %d", name, aries_exit_code(other->machine));
    }
}
