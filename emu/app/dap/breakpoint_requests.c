/* The requests that set breakpoints. Each replaces all of its kind, or for lines, all in its file. */
#include "emu/app/dap/requests.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/debug/locations.h"

#include <stdlib.h>

static bool aim_at_line(dap_server *server, const client_breakpoint *wanted, debug_trap *trap)
{
    code_map *map = debugger_map(server->session);
    const char *path = channel_string(wanted->source, "path");
    json_int_t line = channel_integer(wanted->wish, "line", -1);
    uint32_t file = 0;
    char key[16];
    if (line < server->first_line || line >= INT32_MAX)
        return REFUSE("a breakpoint needs a line");
    if (!location_find_file(map, *path ? path : channel_string(wanted->source, "name"), &file, &server->error))
        return false;
    char *real = realpath(path, NULL);
    const char *found = source_path(code_map_program(map), file);
    snprintf(key, sizeof key, "%u", file);
    if (real && (!found || strcmp(found, real) == 0))
        json_object_set_new(server->client_paths, key, json_string(path));
    free(real);
    return location_aim_at_line(map, file, (uint32_t)(line + 1 - server->first_line), trap, &server->error);
}

static bool aim_at_function(dap_server *server, const char *name, debug_trap *trap)
{
    code_map *map = debugger_map(server->session);
    code_place place;
    return location_aim_at_function(map, name, C_ANY_FILE, trap) ||
           (expression_evaluate(map, server->session->mpe, &name, &place, &server->error) &&
            (!*name || REFUSE("'%.40s' is left over", name)) &&
            location_aim_at_place(map, place, trap, &server->error));
}

static bool aim_at_instruction(dap_server *server, const json_t *wish, debug_trap *trap)
{
    code_map *map = debugger_map(server->session);
    uint32_t address = 0;
    if (!memory_requests_address(server, wish, "instructionReference", &address))
        return false;
    code_place place = code_map_place(map, server->session->mpe, address);
    return location_aim_at_place(map, place.address == address ? place : (code_place){.address = address}, trap,
                                 &server->error);
}

static bool aim_at_data(dap_server *server, const json_t *wish, debug_trap *trap)
{
    const char *access = channel_string(wish, "accessType");
    size_t id = strtoul(channel_string(wish, "dataId"), NULL, 10);
    if (!id || id > server->data_count || server->data_count - id >= DAP_MOST_DATA_IDS)
        return REFUSE("that data is no longer known; set the breakpoint again");
    *trap = server->data[(id - 1) % DAP_MOST_DATA_IDS];
    trap->kind = strcmp(access, "read") == 0 ? TRAP_READ : strcmp(access, "readWrite") == 0 ? TRAP_ACCESS : TRAP_WRITE;
    return true;
}

static bool read_hit_condition(dap_server *server, const char *text, debug_trap *trap)
{
    text += strspn(text, " ");
    bool is_after = text[0] == '>' && text[1] != '=';
    const char *digits = text + (is_after ? 1 : text[0] == '>' ? 2 : 0);
    char *end = NULL;
    long count = strtol(digits, &end, 10);
    if (*text && (end == digits || end[strspn(end, " ")] || count < !is_after || count > INT32_MAX))
        return REFUSE("a hit count is the first hit to stop at, such as 5 or >= 5");
    trap->hits_to_ignore = *text ? (uint32_t)(count - !is_after) : 0;
    return true;
}

static bool place(dap_server *server, client_breakpoint *wanted)
{
    debug_trap trap = {.kind = TRAP_BREAK, .mpe = TRAP_ANY_MPE};
    if (!server->session)
        return REFUSE("the program has not been launched yet");
    bool is_aimed = wanted->kind == BREAK_ON_LINE ? aim_at_line(server, wanted, &trap)
                    : wanted->kind == BREAK_ON_FUNCTION
                        ? aim_at_function(server, channel_string(wanted->wish, "name"), &trap)
                    : wanted->kind == BREAK_ON_DATA ? aim_at_data(server, wanted->wish, &trap)
                                                    : aim_at_instruction(server, wanted->wish, &trap);
    trap.is_disabled = server->ignores_breakpoints;
    if (!is_aimed || !read_hit_condition(server, channel_string(wanted->wish, "hitCondition"), &trap) ||
        !location_set_condition(debugger_frame(server->session), &trap, channel_string(wanted->wish, "condition"),
                                &server->error) ||
        !traps_add(&server->session->traps, &trap, &server->error))
        return false;
    wanted->trap = server->session->traps.last_number;
    return true;
}

/* One that has a trap keeps it, and with it the count of its hits. */
static json_t *place_and_describe(dap_server *server, client_breakpoint *wanted)
{
    bool is_placed = wanted->trap || place(server, wanted);
    json_t *described = json_pack("{sI sb}", "id", wanted->id, "verified", is_placed);
    const debug_trap *trap = is_placed ? traps_find(&server->session->traps, wanted->trap) : NULL;
    if (!trap) {
        json_object_set_new(described, "message", channel_text(server->error.message));
        json_object_set_new(described, "reason", json_string(server->session ? "failed" : "pending"));
    } else if (trap->kind == TRAP_BREAK) {
        const image_line *line = code_map_source(debugger_map(server->session), trap->places[0]).line;
        json_object_set_new(described, "instructionReference", memory_requests_reference(trap->places[0].address));
        if (!stack_requests_add_source(server, line, "source", described) && line)
            json_object_set_new(described, "line", json_integer(line->line - 1 + server->first_line));
    }
    return described;
}

static void drop(dap_server *server, client_breakpoint *old)
{
    debug_trap *trap = server->session ? traps_find(&server->session->traps, old->trap) : NULL;
    if (trap)
        traps_remove(&server->session->traps, trap);
    json_decref(old->wish);
    json_decref(old->source);
    memmove(old, old + 1, (size_t)(server->breakpoints + --server->breakpoint_count - old) * sizeof *old);
}

static bool is_in_group(const client_breakpoint *breakpoint, int kind, const json_t *source)
{
    const char *key = *channel_string(source, "path") ? "path" : "name";
    return (int)breakpoint->kind == kind &&
           (kind != BREAK_ON_LINE || strcmp(channel_string(breakpoint->source, key), channel_string(source, key)) == 0);
}

static bool is_among(const json_t *wish, const json_t *wishes)
{
    for (size_t i = 0; i < json_array_size(wishes); i++)
        if (json_equal(json_array_get(wishes, i), wish))
            return true;
    return false;
}

static client_breakpoint *find_or_add(dap_server *server, int kind, json_t *source, json_t *wish)
{
    for (client_breakpoint *old = server->breakpoints; old < server->breakpoints + server->breakpoint_count; old++)
        if (is_in_group(old, kind, source) && json_equal(old->wish, wish))
            return old;
    server->breakpoints[server->breakpoint_count] =
        (client_breakpoint){++server->last_id, (breakpoint_kind)kind, json_incref(wish), json_incref(source), 0};
    return &server->breakpoints[server->breakpoint_count++];
}

/* An older client lists only lines. */
static json_t *wishes_in(const json_t *arguments)
{
    const json_t *lines = json_object_get(arguments, "lines");
    json_t *wishes = json_incref(json_object_get(arguments, "breakpoints"));
    if (wishes)
        return wishes;
    wishes = json_array();
    for (size_t i = 0; i < json_array_size(lines); i++)
        json_array_append_new(wishes, json_pack("{sO}", "line", json_array_get(lines, i)));
    return wishes;
}

bool breakpoint_requests_set(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    json_t *source = variant == BREAK_ON_LINE ? json_object_get(arguments, "source") : NULL;
    json_t *wishes = wishes_in(arguments);
    json_t *described = json_array();
    bool fits = json_array_size(wishes) <= DAP_MOST_BREAKPOINTS - server->breakpoint_count;
    for (size_t i = server->breakpoint_count; fits && i-- > 0;)
        if (is_in_group(&server->breakpoints[i], variant, source) && !is_among(server->breakpoints[i].wish, wishes))
            drop(server, &server->breakpoints[i]);
    for (size_t i = 0; fits && i < json_array_size(wishes); i++)
        json_array_append_new(
            described, place_and_describe(server, find_or_add(server, variant, source, json_array_get(wishes, i))));
    json_object_set_new(body, "breakpoints", described);
    json_decref(wishes);
    return fits || REFUSE("there are too many breakpoints");
}

void breakpoint_requests_catch_up(dap_server *server)
{
    for (size_t i = 0; i < server->breakpoint_count; i++)
        channel_send_event(&server->channel, "breakpoint",
                           json_pack("{ss so}", "reason", "changed", "breakpoint",
                                     place_and_describe(server, &server->breakpoints[i])));
}

static bool aim_at_found(dap_server *server, const json_t *arguments, debug_trap *trap)
{
    variable_parts found;
    if (!variable_requests_find(server, arguments, &found))
        return false;
    const stack_frame *frame = stack_requests_frame(server, found.frame);
    json_int_t bytes = channel_integer(arguments, "bytes", 0);
    bool is_address = json_is_true(json_object_get(arguments, "asAddress"));
    if (found.kind == PARTS_REGISTERS || found.kind == PARTS_CYCLES)
        return REFUSE("only memory can be watched");
    if (found.value.type && !is_address && !bytes)
        return location_aim_at_value(debugger_stack(server->session, frame->mpe), frame, &found.value, found.expression,
                                     trap, &server->error);
    bool is_in_memory = found.value.home == VALUE_IN_MEMORY && !is_address;
    if (!is_in_memory && !c_value_read(frame, &found.value, &server->error))
        return false;
    snprintf(trap->watched.text, sizeof trap->watched.text, "%s", found.expression);
    return location_aim_at_memory(
        frame, (code_place){.address = is_in_memory ? found.value.address : (uint32_t)found.value.integer},
        bytes ? (uint32_t)dma_earlier((uint64_t)bytes, UINT32_MAX) : 4, trap, &server->error);
}

/* What cannot be watched is no failure of the request, and has a dataId of null. */
bool breakpoint_requests_describe_data(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    debug_trap trap = {0};
    if (!aim_at_found(server, arguments, &trap)) {
        json_object_update_new(body,
                               json_pack("{sn so}", "dataId", "description", channel_text(server->error.message)));
        return true;
    }
    server->data[server->data_count++ % DAP_MOST_DATA_IDS] = trap;
    json_object_update_new(body, json_pack("{so so s[sss] sb}", "dataId", json_sprintf("%zu", server->data_count),
                                           "description", channel_text(trap.watched.text), "accessTypes", "write",
                                           "read", "readWrite", "canPersist", false));
    return true;
}

json_t *breakpoint_requests_hits(const dap_server *server)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < server->breakpoint_count; i++) {
        const debug_trap *trap = traps_find(&server->session->traps, server->breakpoints[i].trap);
        if (trap && trap->is_hit)
            json_array_append_new(ids, json_integer(server->breakpoints[i].id));
    }
    return ids;
}

void breakpoint_requests_free(dap_server *server)
{
    while (server->breakpoint_count)
        drop(server, &server->breakpoints[server->breakpoint_count - 1]);
}
