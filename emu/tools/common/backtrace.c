#include "emu/tools/common/backtrace.h"

#include "emu/tools/common/c_format.h"
#include "emu/tools/common/overrun.h"

#include <stdlib.h>

enum { MOST_PRINTED_FRAMES = 24 };

static const mpe_core *core_of(const code_map *map, unsigned mpe)
{
    return &inspect_chip(map->machine)->cores[mpe];
}

static void put_at(stack_frame *frame, uint32_t pc, code_place place)
{
    frame->call.pc = pc;
    frame->place = place;
    frame->source = code_map_source(frame->map, place);
    uint32_t start = frame->source.function ? frame->source.function->start
                     : place.label          ? place.label->value
                                            : place.address;
    frame->entry = pc - place.address + start;
}

static stack_frame frame_of(code_map *map, unsigned mpe, const unwound_call *call)
{
    stack_frame frame = {.map = map, .mpe = mpe, .call = *call};
    put_at(&frame, call->pc, code_map_code_place(map, mpe, call->pc));
    return frame;
}

static void note_caller(stack_frame *frame, const unwound_call *caller)
{
    frame->is_handler = caller->is_interrupted;
    frame->has_entry_stack = caller->r[CALLERS_C_STACK].held;
    frame->entry_stack = caller->r[CALLERS_C_STACK].value;
    if (caller->called && !frame->source.function)
        frame->entry = caller->called;
}

/* A call that took nothing from either stack cannot have been made by itself, nor be at its own return address. */
static bool is_same_call(const unwound_call *one, const unwound_call *other)
{
    bool is_there = one->pc == other->pc || (one->pc == other->resumes_at && one->pc != other->called);
    return is_there && one->r[ISA_SP].value == other->r[ISA_SP].value &&
           one->r[CALLERS_C_STACK].value == other->r[CALLERS_C_STACK].value;
}

static void unwind_all(code_map *map, unsigned mpe, call_stack *stack)
{
    unwound_call call = callers_innermost(map, mpe);
    for (stack->count = 0; stack->count < FLOW_MOST_FRAMES;) {
        stack_frame *frame = &stack->frames[stack->count++];
        *frame = frame_of(map, mpe, &call);
        if (!callers_find(map, mpe, &frame->call, &call) || is_same_call(&frame->call, &call))
            break;
        note_caller(frame, &call);
    }
}

/* Gives the core a frame for the function that it has just returned from. */
static void undo_return(call_stack *stack, uint32_t pc, code_place place)
{
    stack_frame *frames = stack->frames;
    stack_frame returned = {.map = frames->map, .mpe = frames->mpe};
    put_at(&returned, pc, place);
    memcpy(returned.call.r, frames->call.r, CALLERS_FIRST_PRESERVED * sizeof *returned.call.r);
    unwound_call caller;
    if (overrun_find_call(frames, &caller)) {
        uint32_t entry = frames->entry;
        frames->call = caller;
        put_at(frames, caller.pc, code_map_code_place(frames->map, frames->mpe, caller.pc));
        frames->entry = stack->count > 1 ? entry : frames->entry;
        note_caller(&returned, &caller);
    }
    if (frames->place.section) {
        frames->call.is_caller = true;
        stack->count -= stack->count == FLOW_MOST_FRAMES;
        memmove(frames + 1, frames, stack->count++ * sizeof *frames);
    }
    *frames = returned;
}

/* The core has gone a packet or two past `pc`. */
static void start_at(call_stack *stack, uint32_t pc, code_place place)
{
    core_overrun overrun = overrun_find(stack, pc);
    stack_frame *frame = stack->frames;
    stack->count -= overrun.entered;
    memmove(frame, frame + overrun.entered, stack->count * sizeof *frame);
    if (overrun.has_returned) {
        undo_return(stack, pc, place);
        return;
    }
    uint32_t entry = frame->entry;
    frame->call.is_caller = frame->call.is_interrupted = false;
    put_at(frame, pc, place);
    frame->entry = stack->count > 1 && !frame->source.function ? entry : frame->entry;
}

/* The fault of a DMA command comes long after the packet that started it. */
static bool has_faulted_at_packet(const mpe_core *core)
{
    return core->fault.cause != FAULT_NONE && core->fault.cause < FAULT_DMA_ADDRESS && !mpe_is_running(core);
}

void backtrace_unwind(code_map *map, unsigned mpe, call_stack *stack)
{
    const mpe_core *core = core_of(map, mpe);
    unwind_all(map, mpe, stack);
    if (has_faulted_at_packet(core))
        start_at(stack, core->fault.packet, code_map_code_place(map, mpe, core->fault.packet));
}

stack_frame backtrace_innermost(code_map *map, unsigned mpe, const code_site *site)
{
    unwound_call call = callers_innermost(map, mpe);
    stack_frame frame = {.map = map, .mpe = mpe, .call = call};
    put_at(&frame, site ? site->key.pc : call.pc, site ? site->place : code_map_code_place(map, mpe, call.pc));
    return frame;
}

static bool is_recorded_as(const stack_frame *unwound, const flow_frame *callee)
{
    return callee->kind == FRAME_INTERRUPT ? unwound->call.is_interrupted
                                           : unwound->call.is_caller && unwound->call.pc == callee->way_in.from->key.pc;
}

/* Each recorded frame takes the place of the unwound one that it matches. */
static void merge(const core_flow *flow, const call_stack *unwound, call_stack *stack)
{
    size_t next = 0;
    const code_site *site = flow->site;
    for (size_t depth = flow->depth; depth > 0; depth--) {
        const flow_frame *recorded = &flow->frames[depth - 1];
        size_t match = next;
        while (depth < flow->depth && match < unwound->count && !is_recorded_as(&unwound->frames[match], recorded + 1))
            match++;
        stack_frame *frame = &stack->frames[stack->count++];
        *frame = match < unwound->count ? unwound->frames[match] : (stack_frame){.map = flow->map, .mpe = flow->mpe};
        next = match < unwound->count ? match + 1 : next;
        site = site ? site : recorded->entry;
        if (!frame->call.is_interrupted &&
            (depth < flow->depth || !has_faulted_at_packet(core_of(flow->map, flow->mpe))))
            put_at(frame, site->key.pc, site->place);
        frame->entry = recorded->entry->key.pc;
        frame->is_handler = recorded->kind == FRAME_INTERRUPT;
        site = frame->is_handler ? recorded->way_in.last : recorded->way_in.from;
    }
}

/* Unwinding is exact for C, and knows where a core is in a dead cycle or after a fault, which the flow does not. */
void backtrace_of_flow(const core_flow *flow, call_stack *stack)
{
    backtrace_unwind(flow->map, flow->mpe, stack);
    bool is_between_packets = !flow->is_held || has_faulted_at_packet(core_of(flow->map, flow->mpe));
    if (is_between_packets && (stack->frames[0].source.function || (flow->site && flow->site->source.function)))
        return;
    call_stack *unwound = malloc(sizeof *unwound);
    if (!unwound)
        return;
    unwound->count = stack->count;
    memcpy(unwound->frames, stack->frames, stack->count * sizeof *stack->frames);
    stack->count = 0;
    merge(flow, unwound, stack);
    free(unwound);
}

static bool has_c(const call_stack *stack)
{
    for (size_t level = 0; level < stack->count; level++)
        if (stack->frames[level].source.function)
            return true;
    return false;
}

/* The flow's own inference searches the stacks, which finds more in assembly that never returns, but is less sure. */
void backtrace_resume_flow(core_flow *flow)
{
    code_map *map = flow->map;
    const mpe_core *core = core_of(map, flow->mpe);
    flow_reopen(flow);
    call_stack *stack = flow->depth ? malloc(sizeof *stack) : NULL;
    if (stack)
        unwind_all(map, flow->mpe, stack);
    if (!stack || (stack->count < flow->depth && !has_c(stack))) {
        free(stack);
        return;
    }
    flow_leave_all(flow);
    flow->site = NULL;
    for (size_t level = stack->count; level-- > 0;) {
        const stack_frame *frame = &stack->frames[level];
        frame_kind kind = !flow->depth ? FRAME_ROOT : frame->is_handler ? FRAME_INTERRUPT : FRAME_CALLED;
        flow_jump jump = {.from = flow->site, .last = flow->site};
        if (kind == FRAME_CALLED)
            jump = (flow_jump){ISA_OP_JSR, flow->site, flow->site, frame[1].call.resumes_at};
        flow_enter_by_jump(flow, kind, &jump, code_map_site(map, flow->mpe, frame->entry, NULL));
        flow_top(flow)->line = frame->source.line;
        flow->site = code_map_site(map, flow->mpe, frame->call.pc, NULL);
    }
    free(stack);
    isa_packet packet;
    if (core->execute.kind == STAGE_PACKET && core->delay_slots &&
        code_decode(map, flow->mpe, core->last_jump, &packet))
        flow->jump = (flow_jump){packet.unit[ISA_ECU].operation, code_map_site(map, flow->mpe, core->last_jump, NULL),
                                 NULL, core->r[ISA_RZ]};
}

frame_text backtrace_frame_name(const stack_frame *frame)
{
    frame_text name;
    const c_function *function = frame->source.function;
    if (!function) {
        code_place entry = code_map_code_place(frame->map, frame->mpe, frame->entry);
        snprintf(name.text, sizeof name.text, "%s", code_place_name(entry, frame->entry).text);
        return name;
    }
    enum { ROOM = sizeof name.text - 200 };
    int length = snprintf(name.text, ROOM, "%.100s (", function->name);
    const char *separator = "";
    for (const c_variable *variable = function->variables; variable < function->variables + function->variable_count;
         variable++) {
        char text[80] = "...";
        c_value value = c_value_of_variable(frame, variable);
        if (!variable->is_argument)
            continue;
        if (!c_type_has_fields(variable->type))
            c_format(frame, &value, FORMAT_NATURAL, text, sizeof text);
        bool fits = (size_t)length + strlen(variable->name) + strlen(text) + sizeof ", =, ...)" < ROOM;
        length += fits ? sprintf(name.text + length, "%s%s=%s", separator, variable->name, text)
                       : sprintf(name.text + length, "%s...", separator);
        separator = ", ";
        if (!fits)
            break;
    }
    sprintf(name.text + length, ")");
    return name;
}

frame_text backtrace_frame_text(const stack_frame *frame)
{
    frame_text whole = backtrace_frame_name(frame);
    size_t length = strlen(whole.text);
    if (frame->source.line)
        snprintf(whole.text + length, sizeof whole.text - length, " at %s", code_source_name(frame->source).text);
    return whole;
}

party_name backtrace_name_party(code_map *map, flow_party party)
{
    const code_site *site = party.call ? party.caller : party.site;
    const c_function *function = site ? site->source.function : NULL;
    call_stack *stack = function ? malloc(sizeof *stack) : NULL;
    if (!stack)
        return flow_party_name(party);
    backtrace_unwind(map, site->key.mpe, stack);
    size_t level = 0;
    while (level < stack->count && stack->frames[level].source.function != function)
        level++;
    party_name name =
        flow_party_name_in(party, level < stack->count ? backtrace_frame_name(&stack->frames[level]).text : NULL);
    free(stack);
    return name;
}

void backtrace_print_frame(const call_stack *stack, size_t level, FILE *file)
{
    const stack_frame *frame = &stack->frames[level];
    fprintf(file, "#%-2zu $%08x", level, frame->call.pc);
    if (frame->place.section && !frame->source.function)
        fprintf(file, " <%s>", code_place_name(frame->place, frame->call.pc).text);
    fprintf(file, " in %s%s\n", backtrace_frame_text(frame).text, frame->is_handler ? ", an interrupt's handler" : "");
}

/* A BIOS call that is refused leaves no fault in the core, but its message starts with the core's number. */
unsigned backtrace_faulted_core(const aries_machine *machine)
{
    const char *message = aries_fault_message(machine);
    return strncmp(message, "MPE ", 4) == 0 ? (unsigned)(message[4] - '0') % ARIES_CORES : 0;
}

void backtrace_print_fault(aries_machine *machine, FILE *file)
{
    code_map *map = calloc(1, sizeof *map);
    call_stack *stack = malloc(sizeof *stack);
    if (map && stack && code_map_open(map, machine)) {
        code_map_recognise(map);
        backtrace_unwind(map, backtrace_faulted_core(machine), stack);
        size_t count = stack->count > 1 || stack->frames[0].source.line ? stack->count : 0;
        for (size_t level = 0; level < count && level < MOST_PRINTED_FRAMES; level++)
            backtrace_print_frame(stack, level, file);
        if (count > MOST_PRINTED_FRAMES)
            fputs("... and more calls, which 'aries debug' can show\n", file);
    }
    if (map)
        code_map_close(map);
    free(map);
    free(stack);
}
