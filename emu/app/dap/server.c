#include "emu/app/dap/requests.h"

#include <stdlib.h>

enum { WINDOW_POLL_MILLISECONDS = 20, LAUNCH_PATIENCE_MILLISECONDS = 300 };

static bool greet(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    static const char *const abilities[] = {"supportsConfigurationDoneRequest",
                                            "supportsFunctionBreakpoints",
                                            "supportsConditionalBreakpoints",
                                            "supportsHitConditionalBreakpoints",
                                            "supportsInstructionBreakpoints",
                                            "supportsDataBreakpoints",
                                            "supportsDataBreakpointBytes",
                                            "supportsEvaluateForHovers",
                                            "supportsSetVariable",
                                            "supportsSetExpression",
                                            "supportsValueFormattingOptions",
                                            "supportsStepBack",
                                            "supportsSteppingGranularity",
                                            "supportsDelayedStackTraceLoading",
                                            "supportsReadMemoryRequest",
                                            "supportsDisassembleRequest",
                                            "supportsExceptionInfoRequest",
                                            "supportsTerminateRequest"};
    (void)variant;
    const char *paths = channel_string(arguments, "pathFormat");
    if (*paths && strcmp(paths, "path") != 0)
        return REFUSE("the pathFormat has to be 'path'");
    server->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
    server->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    server->is_greeted = true;
    for (size_t i = 0; i < sizeof abilities / sizeof *abilities; i++)
        json_object_set_new(body, abilities[i], json_true());
    return true;
}

static bool accept(dap_server *server, const json_t *arguments, json_t *body, int ends_configuration)
{
    (void)arguments, (void)body;
    server->is_configured |= ends_configuration;
    return true;
}

static const struct {
    const char *command;
    dap_request *answer;
    int variant;
    bool needs_program;
} requests[] = {
    {"initialize", greet, 0, false},
    {"configurationDone", accept, true, false},
    {"setExceptionBreakpoints", accept, false, false},
    {"setBreakpoints", breakpoint_requests_set, BREAK_ON_LINE, false},
    {"setFunctionBreakpoints", breakpoint_requests_set, BREAK_ON_FUNCTION, false},
    {"setInstructionBreakpoints", breakpoint_requests_set, BREAK_ON_INSTRUCTION, false},
    {"setDataBreakpoints", breakpoint_requests_set, BREAK_ON_DATA, false},
    {"dataBreakpointInfo", breakpoint_requests_describe_data, 0, true},
    {"threads", stack_requests_threads, 0, false},
    {"stackTrace", stack_requests_trace, 0, true},
    {"scopes", stack_requests_scopes, 0, true},
    {"variables", variable_requests_list, 0, true},
    {"evaluate", variable_requests_evaluate, 0, true},
    {"setVariable", variable_requests_set, 0, true},
    {"setExpression", variable_requests_set, 0, true},
    {"readMemory", memory_requests_read, 0, true},
    {"disassemble", memory_requests_disassemble, 0, true},
    {"continue", run_requests_move, RUN_TO_TRAP, true},
    {"reverseContinue", run_requests_move, RUN_TO_TRAP | RUN_BACKWARDS, true},
    {"next", run_requests_move, STEP_OVER, true},
    {"stepIn", run_requests_move, STEP_INTO, true},
    {"stepOut", run_requests_move, STEP_OUT, true},
    {"stepBack", run_requests_move, STEP_OVER | RUN_BACKWARDS, true},
    {"pause", run_requests_pause, 0, true},
    {"exceptionInfo", run_requests_describe_fault, 0, true},
    {"terminate", run_requests_terminate, 0, false},
};

static bool is_command(const json_t *request, const char *command)
{
    return strcmp(channel_string(request, "command"), command) == 0;
}

static bool find_answer(dap_server *server, const json_t *request, json_t *body)
{
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        if (is_command(request, requests[i].command))
            return (server->session || !requests[i].needs_program || REFUSE("no program has been launched")) &&
                   requests[i].answer(server, json_object_get(request, "arguments"), body, requests[i].variant);
    return is_command(request, "launch")
               ? REFUSE("a program has been launched already")
               : REFUSE("Aries does not have the request '%.60s'", channel_string(request, "command"));
}

/* Takes over the request. The answers to two of them wait for the caller, who opens and closes the session. */
static void answer(dap_server *server, json_t *request)
{
    if (is_command(request, "disconnect") || (is_command(request, "launch") && !server->session)) {
        *(is_command(request, "launch") ? &server->launch : &server->farewell) = request;
        return;
    }
    json_t *body = json_object();
    if (find_answer(server, request, body))
        channel_respond(&server->channel, request, json_object_size(body) ? json_incref(body) : NULL);
    else
        channel_refuse(&server->channel, request, server->error.message);
    if (is_command(request, "terminate"))
        run_requests_end(server);
    json_decref(body);
    json_decref(request);
}

static bool is_over(const dap_server *server)
{
    return server->farewell || runner_was_signalled() ||
           (server->channel.is_closed && !json_array_size(server->waiting));
}

static json_t *next_request(dap_server *server, int milliseconds)
{
    json_t *request = json_incref(json_array_get(server->waiting, 0));
    if (request)
        json_array_remove(server->waiting, 0);
    return request ? request : channel_receive(&server->channel, milliseconds);
}

static void ask_for_configuration(dap_server *server)
{
    if (!server->is_initialized)
        channel_send_event(&server->channel, "initialized", NULL);
    server->is_initialized = true;
}

/* Breakpoints are best set after the launch, but a client may be waiting to be asked for them before it launches. */
const json_t *dap_await_launch(dap_server *server)
{
    while (!server->launch && !is_over(server)) {
        bool may_be_waiting = server->is_greeted && !server->is_initialized;
        json_t *request = next_request(server, may_be_waiting ? LAUNCH_PATIENCE_MILLISECONDS : -1);
        if (request)
            answer(server, request);
        else if (may_be_waiting && !is_over(server))
            ask_for_configuration(server);
    }
    const json_t *arguments = json_object_get(server->launch, "arguments");
    return !server->launch ? NULL : arguments ? arguments : json_null();
}

void dap_refuse_launch(dap_server *server, const char *cause)
{
    channel_refuse(&server->channel, server->launch, cause);
    server->is_greeted = false;
    json_decref(server->launch);
    server->launch = NULL;
}

static void send_output(dap_server *server, const char *category, json_t *text)
{
    channel_send_event(&server->channel, "output", json_pack("{ss so}", "category", category, "output", text));
}

void dap_say(dap_server *server, const char *text)
{
    json_t *safe = channel_text(text);
    if (*text)
        send_output(server, "console",
                    json_sprintf("%s%s", json_string_value(safe), text[strlen(text) - 1] == '\n' ? "" : "\n"));
    json_decref(safe);
}

static void write_output(void *context, aries_stream stream, const char *bytes, size_t size)
{
    aries_error notice;
    if (stream != ARIES_NOTICE) {
        send_output(context, stream == ARIES_GUEST_OUTPUT ? "stdout" : "stderr", channel_text_of(bytes, size));
        return;
    }
    fail_with(&notice, "%.*s", (int)size, bytes);
    dap_say(context, notice.message);
}

/* A continue gives way to any request, and goes on afterwards. Other motions keep them waiting. */
static bool wants_pause(void *context)
{
    dap_server *server = context;
    bool is_ending = false;
    for (json_t *request; (request = channel_receive(&server->channel, 0));) {
        is_ending |= is_command(request, "disconnect") || is_command(request, "terminate");
        if (is_command(request, "threads") || is_command(request, "pause"))
            answer(server, request);
        else
            json_array_append_new(server->waiting, request);
    }
    server->wants_pause |= is_ending;
    return server->wants_pause || server->channel.is_closed ||
           (json_array_size(server->waiting) && server->motion.unit == UNIT_TRAPS && !server->motion.is_backward);
}

void dap_serve(dap_server *server, debugger *session, debug_window *window)
{
    const json_t *arguments = json_object_get(server->launch, "arguments");
    server->session = session;
    server->window = window;
    server->ignores_breakpoints = json_is_true(json_object_get(arguments, "noDebug"));
    server->stops_on_entry = json_is_true(json_object_get(arguments, "stopOnEntry")) && !server->ignores_breakpoints;
    session->front_end = (debug_front_end){server, write_output, wants_pause};
    channel_respond(&server->channel, server->launch, NULL); /* and keep it: the run's options point into it */
    dap_say(server, aries_program_warnings(session->runner.program));
    breakpoint_requests_catch_up(server);
    ask_for_configuration(server);
    while (!is_over(server)) {
        if (server->is_configured && !server->has_started)
            run_requests_start(server);
        if (server->wants_motion && !json_array_size(server->waiting)) {
            run_requests_go(server);
            continue;
        }
        if (!server->wants_motion && !debug_window_idle(window))
            run_requests_end(server);
        json_t *request = next_request(server, window ? WINDOW_POLL_MILLISECONDS : -1);
        if (request)
            answer(server, request);
    }
    session->front_end = (debug_front_end){0};
    server->session = NULL;
}

dap_server *dap_open(int input, int output)
{
    dap_server *server = calloc(1, sizeof *server);
    if (!server)
        return NULL;
    server->channel.input = input;
    server->channel.output = output;
    server->waiting = json_array();
    server->client_paths = json_object();
    server->first_line = server->first_column = 1;
    return server;
}

bool dap_close(dap_server *server, aries_error *error)
{
    if (server->farewell)
        channel_respond(&server->channel, server->farewell, NULL);
    *error = server->channel.error;
    breakpoint_requests_free(server);
    json_decref(server->farewell);
    json_decref(server->launch);
    json_decref(server->waiting);
    json_decref(server->client_paths);
    free(server->parts);
    free(server);
    return !*error->message;
}
