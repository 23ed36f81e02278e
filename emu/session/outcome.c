#include "emu/session/outcome.h"

#include "emu/machine/machine.h"
#include "emu/session/timing_range.h"

/* The fault of a core other than the first stops the run only a field later, and a limit may come before that. */
static bool find_waiting_fault(const program_runner *runner, aries_error *fault)
{
    const aries_machine *machine = runner->machine;
    for (const mpe_core *core = machine->chip.cores; core < machine->chip.cores + ARIES_CORES; core++) {
        if (runner->stop != RUN_FAULT && core->fault.cause != FAULT_NONE) {
            notices_describe_fault(&machine->host, core, NULL, fault);
            return true;
        }
    }
    return false;
}

bool outcome_find_fault(const program_runner *runner, aries_error *fault)
{
    *fault = runner->stop == RUN_FAULT ? runner->machine->host.fault : runner->machine->host.survived_fault;
    return *fault->message || find_waiting_fault(runner, fault);
}

int outcome_of_examined_run(const program_runner *runner, uint64_t first_cycle)
{
    aries_error fault;
    if (outcome_find_fault(runner, &fault))
        return STATUS_FAULT;
    if (runner->stop == RUN_QUIT)
        return STATUS_FAILED;
    if (aries_get_report(runner->machine)->cycles > first_cycle)
        return STATUS_OK;
    message_note("%s: it ran for no cycles, so nothing was examined", runner->name);
    return STATUS_FAILED;
}

int outcome_close(const program_runner *runner, int status)
{
    int own = timing_range_judge(runner);
    aries_error fault;
    if (runner->stop == RUN_QUIT && runner_was_signalled()) {
        message_note("%s: the run was interrupted", runner->name);
        own = STATUS_FAILED;
    }
    if (find_waiting_fault(runner, &fault)) {
        message_note("%s: %s", runner->name, fault.message);
        own = STATUS_FAULT;
    }
    return status == STATUS_OK ? own : status;
}
