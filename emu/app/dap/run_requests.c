/* The requests that run the program, and the events that say why it stopped. */
#include "emu/app/dap/requests.h"
#include "emu/io/message.h"
#include "emu/io/number.h"

#include <inttypes.h>

void run_requests_end(dap_server *server)
{
    if (!server->has_ended)
        channel_send_event(&server->channel, "terminated", NULL);
    server->has_ended = server->has_started = true;
    server->wants_motion = false;
}

static void report_exit(dap_server *server)
{
    const program_runner *runner = &server->session->runner;
    int code = runner->stop == RUN_EXIT    ? aries_exit_code(runner->machine)
               : runner->stop == RUN_FAULT ? STATUS_FAULT
                                           : STATUS_OK;
    channel_send_event(&server->channel, "exited", json_pack("{si}", "exitCode", code));
    run_requests_end(server);
}

static const char *name_of_reason(const dap_server *server)
{
    static const char *const kinds[] = {"breakpoint", "function breakpoint", "instruction breakpoint",
                                        "data breakpoint"};
    static const char *const reasons[] = {[STOP_STEP] = "step",
                                          [STOP_TRAP] = "breakpoint",
                                          [STOP_PAUSE] = "pause",
                                          [STOP_HISTORY_START] = "entry",
                                          [STOP_FAULT] = "exception"};
    for (size_t i = 0; server->session->stop.reason == STOP_TRAP && i < server->breakpoint_count; i++) {
        const debug_trap *trap = traps_find(&server->session->traps, server->breakpoints[i].trap);
        if (trap && trap->is_hit)
            return kinds[server->breakpoints[i].kind];
    }
    return reasons[server->session->stop.reason];
}

static void explain_hits(dap_server *server)
{
    const trap_set *traps = &server->session->traps;
    aries_error text;
    for (const debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++) {
        if (trap->is_hit && *trap->account.message) {
            fail_with(&text, "%.200s was %.800s", trap->watched.text, trap->account.message);
            dap_say(server, text.message);
        }
        if (trap->is_hit && *trap->complaint.message) {
            fail_with(&text, "The condition cannot be worked out: %.900s", trap->complaint.message);
            dap_say(server, text.message);
        }
    }
}

static void report_stop(dap_server *server, const char *reason)
{
    debugger *session = server->session;
    aries_error cycles;
    aries_error description;
    fail_with(&cycles, "Cycle %s, frame %" PRIu64 "; %+" PRId64 " cycles since the last stop",
              number_grouped(debugger_cycle(session)).text, inspect_chip(session->runner.machine)->frames,
              server->since.cycles);
    fail_with(&description, "Paused on %s, %+" PRId64 " cycles", reason, server->since.cycles);
    json_t *body = json_pack("{ss ss si sb so}", "reason", reason, "description", description.message, "threadId",
                             (int)session->mpe + 1, "allThreadsStopped", true, "hitBreakpointIds",
                             breakpoint_requests_hits(server));
    if (session->runner.stop == RUN_FAULT) {
        dap_say(server, aries_fault_message(session->runner.machine));
        json_object_set_new(body, "text", channel_text(aries_fault_message(session->runner.machine)));
    }
    explain_hits(server);
    dap_say(server, cycles.message);
    server->wants_motion = server->wants_pause = false;
    channel_send_event(&server->channel, "stopped", body);
}

static void aim(dap_server *server, debug_motion motion)
{
    server->motion = motion;
    server->wants_motion = true;
    server->wants_pause = false;
    server->since = (debug_stop){0};
}

void run_requests_start(dap_server *server)
{
    server->has_started = true;
    if (server->stops_on_entry)
        report_stop(server, "entry");
    else
        aim(server, (debug_motion){.unit = UNIT_TRAPS, .count = 1});
}

void run_requests_go(dap_server *server)
{
    debugger *session = server->session;
    bool had_faulted = session->stop.reason == STOP_FAULT && !server->motion.is_backward;
    server->parts_count = 0;
    if (server->wants_pause) {
        report_stop(server, "pause");
        return;
    }
    if (!debugger_move(session, server->motion)) {
        dap_say(server, session->error.message);
        report_stop(server, "pause");
        return;
    }
    server->since.cycles += session->stop.cycles;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        server->since.core_cycles[mpe] += session->stop.core_cycles[mpe];
    bool gave_way = session->stop.reason == STOP_PAUSE && !server->wants_pause && json_array_size(server->waiting) &&
                    server->motion.unit == UNIT_TRAPS;
    if (session->stop.reason == STOP_END || had_faulted)
        report_exit(server);
    else if (!gave_way)
        report_stop(server, name_of_reason(server));
    debugger_clear_hits(session);
}

bool run_requests_move(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    debugger *session = server->session;
    if (server->has_ended || !server->has_started || server->wants_motion)
        return REFUSE("the program %s", server->has_ended     ? "has ended"
                                        : server->has_started ? "is running"
                                                              : "has not started");
    if (!(variant & RUN_TO_TRAP) && !stack_requests_thread(server, arguments, &session->mpe))
        return false;
    session->level = 0;
    debug_motion motion = {UNIT_PACKETS, (step_reach)(variant & ~(RUN_BACKWARDS | RUN_TO_TRAP)), 1,
                           variant & RUN_BACKWARDS};
    bool by_instruction = strcmp(channel_string(arguments, "granularity"), "instruction") == 0;
    if (variant & RUN_TO_TRAP)
        motion.unit = UNIT_TRAPS;
    else if (motion.reach != STEP_OUT && !by_instruction && debugger_frame(session)->source.line)
        motion.unit = UNIT_LINES;
    if (!debugger_can_move(session, motion))
        return REFUSE("%s", session->error.message);
    if (variant == RUN_TO_TRAP)
        json_object_set_new(body, "allThreadsContinued", json_true());
    aim(server, motion);
    return true;
}

bool run_requests_pause(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)arguments, (void)body, (void)variant;
    server->wants_pause = server->wants_motion;
    return true;
}

bool run_requests_terminate(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)arguments, (void)body, (void)variant;
    server->wants_motion = false;
    return true;
}

bool run_requests_describe_fault(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)arguments, (void)variant;
    if (server->session->runner.stop != RUN_FAULT)
        return REFUSE("the program has not faulted");
    json_object_update_new(body, json_pack("{ss ss so}", "exceptionId", "fault", "breakMode", "always", "description",
                                           channel_text(aries_fault_message(server->session->runner.machine))));
    return true;
}
