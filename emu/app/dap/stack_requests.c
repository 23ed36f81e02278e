/* The requests about threads, which are the MPEs, and about their frames. */
#include "emu/app/dap/requests.h"

bool stack_requests_threads(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)arguments, (void)variant;
    json_t *threads = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        bool is_halted = server->session && !mpe_is_running(&inspect_chip(server->session->runner.machine)->cores[mpe]);
        json_array_append_new(threads, json_pack("{si so}", "id", mpe + 1, "name",
                                                 json_sprintf("MPE %d%s", mpe, is_halted ? " (halted)" : "")));
    }
    json_object_set_new(body, "threads", threads);
    return true;
}

bool stack_requests_thread(dap_server *server, const json_t *arguments, unsigned *mpe)
{
    json_int_t id = channel_integer(arguments, "threadId", 0);
    if (id < 1 || id > ARIES_CORES)
        return REFUSE("the threads are 1 to %d, for MPE 0 to MPE %d", ARIES_CORES, ARIES_CORES - 1);
    *mpe = (unsigned)id - 1;
    return true;
}

/* A core that has never run still has its registers to show. */
static size_t frame_count(dap_server *server, unsigned mpe)
{
    size_t count = debugger_stack(server->session, mpe)->count;
    return count ? count : 1;
}

const stack_frame *stack_requests_frame(dap_server *server, json_int_t id)
{
    uint64_t index = id ? (uint64_t)id - 1 : server->session->mpe * FLOW_MOST_FRAMES;
    uint64_t mpe = index / FLOW_MOST_FRAMES;
    if (mpe < ARIES_CORES && index % FLOW_MOST_FRAMES < frame_count(server, (unsigned)mpe))
        return &debugger_stack(server->session, (unsigned)mpe)->frames[index % FLOW_MOST_FRAMES];
    REFUSE("there is no such frame");
    return NULL;
}

bool stack_requests_add_source(const dap_server *server, const image_line *line, const char *key, json_t *object)
{
    char index[16];
    snprintf(index, sizeof index, "%u", line ? line->file : 0);
    const char *path = channel_string(server->client_paths, index);
    path = !line ? NULL : *path ? path : source_path(server->session->sources.image, line->file);
    const char *slash = path ? strrchr(path, '/') : NULL;
    json_t *source = path ? json_pack("{ss ss}", "name", slash ? slash + 1 : path, "path", path) : NULL;
    if (source)
        json_object_update_new(object, json_pack("{so sI}", key, source, "line", line->line - 1 + server->first_line));
    return source;
}

static json_t *describe_frame(const dap_server *server, const stack_frame *frame, size_t level)
{
    const c_function *function = frame->source.function;
    json_t *described =
        json_pack("{sI si si so}", "id", 1 + frame->mpe * FLOW_MOST_FRAMES + (json_int_t)level, "line", 0, "column", 0,
                  "instructionPointerReference", memory_requests_reference(frame->call.pc));
    bool has_source = stack_requests_add_source(server, frame->source.line, "source", described);
    json_object_set_new(described, "name", channel_text(function ? function->name : backtrace_frame_name(frame).text));
    if (has_source)
        json_object_set_new(described, "column", json_integer(server->first_column));
    else
        json_object_set_new(described, "presentationHint", json_string("subtle"));
    return described;
}

bool stack_requests_trace(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    unsigned mpe = 0;
    if (!stack_requests_thread(server, arguments, &mpe))
        return false;
    size_t count = frame_count(server, mpe);
    size_t first = dma_earlier((uint64_t)channel_integer(arguments, "startFrame", 0), count);
    size_t levels = dma_earlier((uint64_t)channel_integer(arguments, "levels", 0), count);
    json_t *frames = json_array();
    for (size_t level = first; level < count && (!levels || level < first + levels); level++)
        json_array_append_new(frames,
                              describe_frame(server, &debugger_stack(server->session, mpe)->frames[level], level));
    json_object_update_new(body, json_pack("{so sI}", "stackFrames", frames, "totalFrames", (json_int_t)count));
    return true;
}

/* Memory and disassembly are those of the core whose scopes were last asked for, which is the one on show. */
bool stack_requests_scopes(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    static const struct {
        const char *name, *hint;
    } kinds[] = {[PARTS_LOCALS] = {"Locals", "locals"},
                 [PARTS_GLOBALS] = {"Globals", NULL},
                 [PARTS_REGISTERS] = {"Registers", "registers"},
                 [PARTS_CYCLES] = {"Cycles", NULL}};
    (void)variant;
    json_int_t id = channel_integer(arguments, "frameId", -1);
    const stack_frame *frame = stack_requests_frame(server, id);
    if (!frame)
        return false;
    server->session->mpe = frame->mpe;
    json_t *scopes = json_array();
    for (parts_kind kind = PARTS_LOCALS; kind <= PARTS_CYCLES; kind++)
        if (kind == PARTS_LOCALS ? frame->source.function != NULL
                                 : kind != PARTS_GLOBALS || c_info_of(frame)->global_count)
            json_array_append_new(
                scopes, json_pack("{ss ss* sI sb}", "name", kinds[kind].name, "presentationHint", kinds[kind].hint,
                                  "variablesReference",
                                  variable_requests_refer(server, (variable_parts){.kind = kind, .frame = id}),
                                  "expensive", false));
    json_object_set_new(body, "scopes", scopes);
    return true;
}
