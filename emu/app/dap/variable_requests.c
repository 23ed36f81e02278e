/* The requests that show and change variables, registers and expressions. */
#include "emu/app/dap/requests.h"
#include "emu/app/prompt/commands.h"
#include "emu/tools/common/c_format.h"
#include "emu/tools/common/c_operators.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/debug/assignment.h"
#include "isa/names.h"

#include <stdlib.h>

enum { TEXT_BYTES = 400, MOST_LISTED = 10000, MOST_REFERENCES = 200000, CYCLE_FIGURES = 4 };

static const char *const other_registers[] = {"pc", "cc", "intctl", "intsrc", "mdmactl", "odmactl", "commctl"};

typedef struct {
    char name[100];
    variable_parts parts;
} named_part;

json_int_t variable_requests_refer(dap_server *server, variable_parts parts)
{
    if (server->parts_count == server->parts_room) {
        size_t room = 2 * server->parts_room + 64;
        variable_parts *larger = room <= MOST_REFERENCES ? realloc(server->parts, room * sizeof *larger) : NULL;
        if (!larger)
            return 0;
        server->parts = larger;
        server->parts_room = room;
    }
    server->parts[server->parts_count++] = parts;
    return (json_int_t)server->parts_count;
}

/* A pointer opens into the members of its struct, or else into what it points to. */
static c_value opened(const stack_frame *frame, c_value value)
{
    aries_error error;
    if (!c_number_is_pointer(&value))
        return value;
    const c_type *target = value.type->target;
    bool leads_on = c_value_read(frame, &value, &error) && value.integer && target->size;
    return leads_on ? (c_value){.type = target, .home = VALUE_IN_MEMORY, .address = (uint32_t)value.integer}
                    : (c_value){0};
}

static size_t count_parts(const stack_frame *frame, const variable_parts *whole)
{
    c_value inner = opened(frame, whole->value);
    switch (whole->kind) {
    case PARTS_LOCALS: return frame->source.function ? frame->source.function->variable_count : 0;
    case PARTS_GLOBALS: return c_info_of(frame)->global_count;
    case PARTS_REGISTERS: return ISA_REGISTER_COUNT + sizeof other_registers / sizeof *other_registers;
    case PARTS_CYCLES: return CYCLE_FIGURES;
    default: break;
    }
    if (!inner.type || inner.home == VALUE_LOST)
        return 0;
    if (c_number_is_pointer(&whole->value) && !c_type_has_fields(inner.type))
        return 1;
    return c_type_has_fields(inner.type) || inner.type->kind == C_ARRAY ? inner.type->count : 0;
}

static void part_of_value(const stack_frame *frame, const variable_parts *whole, uint32_t index, named_part *part)
{
    c_value inner = opened(frame, whole->value);
    bool is_pointer = c_number_is_pointer(&whole->value);
    bool is_plain = whole->expression[0] != '(' && !strpbrk(whole->expression, " *&+@?");
    char outer[sizeof whole->expression];
    snprintf(outer, sizeof outer, is_plain ? "%.190s" : "(%.190s)", whole->expression);
    char *expression = part->parts.expression;
    if (!inner.type) {
        part->parts.value.home = VALUE_LOST;
    } else if (c_type_has_fields(inner.type)) {
        part->parts.value = c_value_member(&inner, &inner.type->members[index]);
        snprintf(part->name, sizeof part->name, "%s", inner.type->members[index].name);
        snprintf(expression, sizeof outer, "%.130s%s%.60s", outer, is_pointer ? "->" : ".", part->name);
    } else if (is_pointer) {
        part->parts.value = inner;
        snprintf(part->name, sizeof part->name, "*%.90s", outer);
        snprintf(expression, sizeof outer, "*%.190s", outer);
    } else {
        part->parts.value = c_value_element(&inner, index);
        snprintf(part->name, sizeof part->name, "[%u]", index);
        snprintf(expression, sizeof outer, "%.180s[%u]", outer, index);
    }
}

static void part_of_registers(const stack_frame *frame, uint32_t index, named_part *part)
{
    aries_error error;
    if (index < ISA_RX)
        snprintf(part->name, sizeof part->name, "r%u", index);
    else
        snprintf(part->name, sizeof part->name, "%s",
                 index < ISA_REGISTER_COUNT ? isa_register_name((isa_register)index)
                                            : other_registers[index - ISA_REGISTER_COUNT]);
    /* $cc would be a hexadecimal number. */
    snprintf(part->parts.expression, sizeof part->parts.expression, "%s%s", strcmp(part->name, "cc") ? "$" : "",
             part->name);
    if (!expression_read_all(frame, EXPRESSION_LABELS, part->parts.expression, &part->parts.value, &error))
        part->parts.value = (c_value){.home = VALUE_LOST};
}

static void part_of_cycles(const dap_server *server, const stack_frame *frame, uint32_t index, named_part *part)
{
    static const char *const names[CYCLE_FIGURES] = {"since the last stop", "of this core since then", "since reset",
                                                     "frame"};
    const uint64_t figures[CYCLE_FIGURES] = {
        (uint64_t)server->since.cycles, (uint64_t)server->since.core_cycles[frame->mpe],
        debugger_cycle(server->session), inspect_chip(frame->map->machine)->frames};
    snprintf(part->name, sizeof part->name, "%s", names[index]);
    part->parts.value = (c_value){.type = &c_basic_types[C_TYPE_LONG_LONG], .integer = figures[index]};
}

/* False for a variable that cannot be seen from the frame. */
static bool find_part(const dap_server *server, const stack_frame *frame, const variable_parts *whole, uint32_t index,
                      named_part *part)
{
    *part = (named_part){.parts.frame = whole->frame};
    if (whole->kind == PARTS_OF_VALUE) {
        part_of_value(frame, whole, index, part);
    } else if (whole->kind == PARTS_REGISTERS) {
        part_of_registers(frame, index, part);
    } else if (whole->kind == PARTS_CYCLES) {
        part_of_cycles(server, frame, index, part);
    } else {
        bool is_local = whole->kind == PARTS_LOCALS;
        const c_variable *variable =
            is_local ? &frame->source.function->variables[index] : &c_info_of(frame)->globals[index];
        if (is_local ? !c_variable_is_visible(frame, variable)
                     : variable->file != C_ANY_FILE && variable->file != c_file_of(frame))
            return false;
        part->parts.value = c_value_of_variable(frame, variable);
        snprintf(part->name, sizeof part->name, "%s", variable->name);
        if (c_variable_named(frame, variable->name) == variable)
            snprintf(part->parts.expression, sizeof part->parts.expression, "%s", variable->name);
    }
    return true;
}

/* The fields that a variable, a result and a changed value share. `key` is the one for its text. */
static json_t *describe(dap_server *server, const variable_parts *parts, const char *key, const json_t *arguments)
{
    const stack_frame *frame = stack_requests_frame(server, parts->frame);
    c_value value = parts->value;
    aries_error error;
    char text[TEXT_BYTES];
    bool is_for_program = strcmp(key, "result") == 0 && strcmp(channel_string(arguments, "context"), "hover") != 0;
    bool wants_hex = json_is_true(json_object_get(json_object_get(arguments, "format"), "hex"));
    c_format(frame, &value,
             wants_hex                                        ? FORMAT_HEX
             : c_number_is_pointer(&value) && !is_for_program ? FORMAT_NATURAL
                                                              : FORMAT_NUMBER_FIRST,
             text, sizeof text);
    size_t count = count_parts(frame, parts);
    json_t *described =
        json_pack("{ss sI}", key, text, "variablesReference", count ? variable_requests_refer(server, *parts) : 0);
    if (value.type)
        json_object_set_new(described, "type", channel_text(c_type_describe(value.type).text));
    if (value.type && value.type->kind == C_ARRAY && count)
        json_object_set_new(described, "indexedVariables", json_integer((json_int_t)count));
    if ((!value.type || c_number_is_pointer(&value)) && c_value_read(frame, &value, &error))
        json_object_set_new(described, "memoryReference", memory_requests_reference((uint32_t)value.integer));
    else if (value.home == VALUE_IN_MEMORY)
        json_object_set_new(described, "memoryReference", memory_requests_reference(value.address));
    return described;
}

static const stack_frame *find_whole(dap_server *server, const json_t *arguments, variable_parts *whole)
{
    uint64_t index = (uint64_t)channel_integer(arguments, "variablesReference", 0) - 1;
    if (index >= server->parts_count) {
        REFUSE("that variablesReference is not one of this stop");
        return NULL;
    }
    *whole = server->parts[index];
    return stack_requests_frame(server, whole->frame);
}

bool variable_requests_list(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    variable_parts whole;
    const stack_frame *frame = find_whole(server, arguments, &whole);
    if (!frame)
        return false;
    bool is_array = whole.value.type && whole.value.type->kind == C_ARRAY;
    size_t end =
        strcmp(channel_string(arguments, "filter"), is_array ? "named" : "indexed") ? count_parts(frame, &whole) : 0;
    size_t first = dma_earlier((uint64_t)channel_integer(arguments, "start", 0), end);
    size_t wanted = dma_earlier((uint64_t)channel_integer(arguments, "count", 0) - 1, MOST_LISTED - 1) + 1;
    json_t *variables = json_array();
    for (size_t index = first; index < end && json_array_size(variables) < wanted; index++) {
        named_part part;
        if (!find_part(server, frame, &whole, (uint32_t)index, &part))
            continue;
        json_t *variable = describe(server, &part.parts, "value", arguments);
        json_object_set_new(variable, "name", channel_text(part.name));
        if (*part.parts.expression && (whole.kind != PARTS_OF_VALUE || *whole.expression))
            json_object_set_new(variable, "evaluateName", channel_text(part.parts.expression));
        json_array_append_new(variables, variable);
    }
    json_object_set_new(body, "variables", variables);
    return true;
}

static bool evaluate(dap_server *server, const json_t *arguments, const char *text, variable_parts *found)
{
    *found = (variable_parts){.frame = channel_integer(arguments, "frameId", 0)};
    found->frame = found->frame ? found->frame : 1 + server->session->mpe * FLOW_MOST_FRAMES;
    snprintf(found->expression, sizeof found->expression, "%s", text);
    const stack_frame *frame = stack_requests_frame(server, found->frame);
    return frame && expression_read_all(frame, EXPRESSION_VALUE, text, &found->value, &server->error);
}

/* The kind that it gives is that of the whole. */
bool variable_requests_find(dap_server *server, const json_t *arguments, variable_parts *found)
{
    const char *name = channel_string(arguments, json_object_get(arguments, "expression") ? "expression" : "name");
    if (!channel_integer(arguments, "variablesReference", 0))
        return evaluate(server, arguments, name, found);
    variable_parts whole;
    const stack_frame *frame = find_whole(server, arguments, &whole);
    size_t count = frame ? count_parts(frame, &whole) : 0;
    for (size_t index = *name == '[' ? strtoul(name + 1, NULL, 10) : 0; index < count; index++) {
        named_part part;
        if (find_part(server, frame, &whole, (uint32_t)index, &part) && strcmp(part.name, name) == 0) {
            *found = part.parts;
            found->kind = whole.kind == PARTS_REGISTERS || whole.kind == PARTS_CYCLES ? whole.kind : PARTS_OF_VALUE;
            return true;
        }
    }
    if (frame)
        REFUSE("there is no '%.60s' there", name);
    return false;
}

/* The prompt's commands that only look, such as "info dma", work in the client's console too. */
static bool is_look_command(const char *text)
{
    return strncmp(text, "info ", 5) == 0 || strncmp(text, "ptype ", 6) == 0 ||
           (strncmp(text, "x/", 2) == 0 && strchr(text, ' '));
}

static bool run_look_command(dap_server *server, const json_t *arguments, const char *command, json_t *body)
{
    debugger *session = server->session;
    const stack_frame *frame = stack_requests_frame(server, channel_integer(arguments, "frameId", 0));
    char *text = NULL;
    size_t size = 0;
    FILE *usual = session->runner.text;
    FILE *caught = frame ? open_memstream(&text, &size) : NULL;
    bool may_repeat = false;
    if (!caught)
        return frame && REFUSE("out of memory");
    session->runner.text = caught;
    session->mpe = frame->mpe;
    session->level = (size_t)(frame - debugger_stack(session, frame->mpe)->frames);
    bool worked = commands_run(session, command, &may_repeat) || REFUSE("%s", session->error.message);
    session->level = 0;
    session->runner.text = usual;
    fclose(caught);
    json_object_update_new(body, json_pack("{so si}", "result", channel_text_of(text, size), "variablesReference", 0));
    free(text);
    return worked;
}

bool variable_requests_evaluate(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    variable_parts found;
    const char *text = channel_string(arguments, "expression");
    if (!evaluate(server, arguments, text, &found))
        return strcmp(channel_string(arguments, "context"), "repl") == 0 && is_look_command(text) &&
               run_look_command(server, arguments, text, body);
    if (!c_value_check(stack_requests_frame(server, found.frame), &found.value, &server->error))
        return false;
    json_object_update_new(body, describe(server, &found, "result", arguments));
    return true;
}

bool variable_requests_set(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    debugger *session = server->session;
    variable_parts found;
    if (!variable_requests_find(server, arguments, &found))
        return false;
    const stack_frame *frame = stack_requests_frame(server, found.frame);
    const char *value = channel_string(arguments, "value");
    bool is_register = !found.value.type && found.value.home == VALUE_NUMBER;
    if (!(is_register ? assignment_set_register(session, frame, found.expression + (*found.expression == '$'), value)
                      : assignment_set(session, frame, &found.value, value)))
        return REFUSE("%s", session->error.message);
    if (is_register && !variable_requests_find(server, arguments, &found))
        return false;
    found.kind = PARTS_OF_VALUE;
    if (!stack_requests_frame(server, found.frame))
        return false;
    json_object_update_new(body, describe(server, &found, "value", arguments));
    return true;
}
