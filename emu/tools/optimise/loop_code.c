/*
 * Every iteration keeps its own test for the end of the loop, in the prologue too. So the code is right for any count,
 * and needs no spare iterations and no second loop for the remainder.
 */
#include "emu/tools/optimise/loop_code.h"

#include "emu/tools/optimise/epilogue.h"
#include "isa/hazards.h"

#include <string.h>

enum { MOST_EPILOGUES = 64, EFFORT_FOR_EPILOGUES = 3000000, SERIALS_FOR_THE_PROLOGUE = MOST_SKIPS * 256 };

typedef struct {
    const op_graph *graph;
    const op_schedule *schedule;
    int first, end;
    int kernel_start; /* the cycle from which every operation has a pass to run in */
    code_list *code;
    in_flight after_kernel;
    int epilogue_count;
    loop_exit epilogues[MOST_EPILOGUES];
    bool has_failed;
} loop_layout;

static code_label kernel_label(const loop_layout *layout)
{
    return (code_label){LABEL_KERNEL, layout->first, 0};
}

static void add_constant(loop_layout *layout, const graph_op *user)
{
    code_op op = {true, .packet = user->packet, .part = user->part};
    op.original = (isa_instruction){.operation = ISA_OP_MV_S, .a = user->instruction.a};
    op.original.dest = (isa_operand){ISA_REGISTER, (uint8_t)layout->schedule->registers[user->constant], 1, 0};
    form_choice forms[MOST_FORMS];
    forms_of(&op.original, 0, 0, forms);
    op.original = op.instruction = forms[0].instruction;
    op.size = forms[0].size;
    code_add_packet(layout->code)->ops[ISA_MEM] = op;
}

/* One to a packet, with room for its result. Tidying closes them up. */
static void add_setup(loop_layout *layout)
{
    const op_graph *graph = layout->graph;
    bool is_set[MOST_VALUES] = {0};
    if (graph->facts->packets[graph->shape.entry].entering.effects.late)
        *code_add_packet(layout->code) = (code_item){.is_rigid = true, .must_stay = true};
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        if (op->kind == OP_SETUP) {
            code_place(code_add_packet(layout->code), graph, layout->schedule, i)->has_comments = true;
            code_add_packet(layout->code);
        } else if (op->forms[layout->schedule->forms[i]].needs_register && !is_set[op->constant]) {
            is_set[op->constant] = true;
            add_constant(layout, op);
        }
    }
}

/* A loop that is followed by nothing but a return can return from each epilogue. */
static int target_of(const loop_layout *layout, int exit)
{
    const source_routine *routine = layout->graph->facts->routine;
    int target = layout->graph->ops[exit].target;
    if (target == TARGET_RETURN || routine->jumps[target].kind != JUMP_RETURN || routine->jumps[target].is_conditional)
        return target;
    int instructions = 0;
    for (int at = target; at <= jump_last_packet(routine->jumps, target); at++)
        instructions += routine->packets[at].packet.instruction_count;
    return instructions == 1 ? TARGET_RETURN : target;
}

static code_label label_of_exit(loop_layout *layout, loop_exit exit, bool is_fallen_into)
{
    int target = layout->graph->ops[exit.op].target;
    for (int i = 0; i < layout->epilogue_count; i++)
        if (epilogue_is_shared(layout->epilogues[i], exit))
            return (code_label){LABEL_EXIT, layout->first, i};
    g_autoptr(op_graph) rest = epilogue_graph(exit, false, TARGET_AS_WRITTEN);
    bool has_arrivals = exit.op == layout->schedule->closing_exit && layout->after_kernel.effects.late;
    if (rest && !rest->op_count && target != TARGET_RETURN && !is_fallen_into && !has_arrivals)
        return (code_label){LABEL_PACKET, target, 0};
    layout->has_failed |= layout->epilogue_count == MOST_EPILOGUES;
    if (!layout->has_failed)
        layout->epilogues[layout->epilogue_count++] = exit;
    return (code_label){LABEL_EXIT, layout->first, layout->epilogue_count - 1};
}

static code_label label_of_join(const loop_layout *layout, int skip, int pass)
{
    const op_graph *graph = layout->graph;
    int length = layout->schedule->length;
    int join = skip;
    while (graph->ops[join].kind != OP_JOIN || graph->ops[join].skip != graph->ops[skip].skip)
        join++;
    int cycle = layout->schedule->times[join] + pass * length;
    if (cycle == layout->kernel_start || cycle == layout->kernel_start + length)
        return kernel_label(layout);
    return (code_label){LABEL_JOIN, graph->ops[join].target, MOST_SKIPS * (pass + 1) + graph->ops[join].skip};
}

/* The pass in which the operation runs in that cycle, or -1. */
static int pass_in(const loop_layout *layout, int op, int cycle)
{
    int since = cycle - layout->schedule->times[op];
    bool runs = op_is_scheduled(&layout->graph->ops[op]) && since >= 0 && since % layout->schedule->length == 0;
    return runs ? since / layout->schedule->length : -1;
}

static void close_kernel(const loop_layout *layout, code_op *jump)
{
    if (!jump->is_present) {
        isa_instruction always = graph_make_jump(ISA_OP_BRA, ISA_IF_T);
        *jump = (code_op){true, .packet = NO_OP, .part = ISA_ECU, .original = always, .instruction = always, .size = 4};
    }
    jump->instruction.condition = (uint8_t)graph_opposite(jump->instruction.condition);
    jump->target = kernel_label(layout);
}

static void add_cycle(loop_layout *layout, int cycle)
{
    const op_graph *graph = layout->graph;
    int slot = cycle - layout->kernel_start;
    code_item packet = {.is_rigid = slot >= 0, .must_stay = slot == 0};
    for (int i = 0; i < graph->op_count; i++) {
        int pass = pass_in(layout, i, cycle);
        if (pass < 0)
            continue;
        if (graph->ops[i].kind == OP_JOIN) {
            if (slot != 0)
                code_add_label(layout->code, label_of_join(layout, i, pass));
            continue;
        }
        code_op *op = code_place(&packet, graph, layout->schedule, i);
        op->has_comments = slot >= 0 && graph->ops[i].copy == 0;
        if (graph->ops[i].kind == OP_SKIP)
            op->target = label_of_join(layout, i, pass);
        else if (graph->ops[i].kind == OP_EXIT)
            op->target = label_of_exit(layout, (loop_exit){graph, layout->schedule, i, pass}, false);
    }
    if (slot == layout->schedule->length - 1 - ISA_DELAY_SLOTS)
        close_kernel(layout, &packet.ops[ISA_ECU]);
    g_array_append_val(layout->code, packet);
}

static bool has_asides(const loop_layout *layout)
{
    return memchr(layout->graph->shape.is_aside, true, sizeof layout->graph->shape.is_aside);
}

/* They always leave, so they can stand anywhere. */
static void add_asides(loop_layout *layout)
{
    for (int at = layout->first; at < layout->end; at++) {
        if (!shape_is_aside(&layout->graph->shape, at))
            continue;
        code_add_label(layout->code, (code_label){LABEL_PACKET, at, 0});
        code_add_as_written(layout->code, layout->graph->facts->routine, at, at + 1);
    }
}

static bool add_epilogue(loop_layout *layout, int index, bool uses_moves)
{
    loop_exit exit = layout->epilogues[index];
    int target = target_of(layout, exit.op);
    bool goes_on = index == layout->epilogue_count - 1 && target == layout->end && !has_asides(layout);
    g_autoptr(op_graph) graph = epilogue_graph(exit, uses_moves, goes_on ? TARGET_AS_WRITTEN : target);
    if (!graph)
        return false;
    if (exit.op == layout->schedule->closing_exit)
        graph->arriving = layout->after_kernel;
    int64_t effort = EFFORT_FOR_EPILOGUES;
    op_schedule schedule;
    int longest = schedule_bound(graph) + graph->op_count + (1 + ISA_DELAY_SLOTS) * (graph->skip_count + 1);
    if (!schedule_find(graph, (schedule_limits){longest, 0, &effort}, &schedule))
        return false;
    if (index == 0 && graph->op_count > !goes_on)
        code_add_note(layout->code, "Finish the iterations that are under way.");
    code_add_label(layout->code, (code_label){LABEL_EXIT, layout->first, index});
    code_add_straight(layout->code, graph, &schedule, SERIALS_FOR_THE_PROLOGUE + MOST_SKIPS * index);
    return true;
}

static void find_kernel(loop_layout *layout)
{
    const op_graph *graph = layout->graph;
    const op_schedule *schedule = layout->schedule;
    code_item last = {0};
    for (int i = 0; i < graph->op_count; i++) {
        if (!op_is_scheduled(&graph->ops[i]) || graph->ops[i].kind == OP_JOIN)
            continue;
        layout->kernel_start = MAX(layout->kernel_start, schedule->times[i] / schedule->length * schedule->length);
        if (schedule->times[i] % schedule->length == schedule->length - 1)
            code_place(&last, graph, schedule, i);
    }
    layout->after_kernel = (in_flight){code_effects(&last), last.ops[ISA_MEM].access.may_miss};
    int closing = schedule->closing_exit;
    if (closing != NO_OP) { /* its epilogue has to come first */
        int pass = pass_in(layout, closing, layout->kernel_start + schedule->length - 1 - ISA_DELAY_SLOTS);
        label_of_exit(layout, (loop_exit){graph, schedule, closing, pass}, true);
    }
}

code_list *loop_code_of(const op_graph *graph, const op_schedule *schedule)
{
    loop_layout layout = {graph, schedule, graph->shape.first, graph->shape.end, .code = code_new()};
    find_kernel(&layout);
    if (graph->shape.entry != layout.first)
        code_add_label(layout.code, (code_label){LABEL_PACKET, graph->shape.entry, 0});
    add_setup(&layout);
    for (int cycle = 0; cycle < layout.kernel_start + schedule->length; cycle++) {
        if (cycle == layout.kernel_start)
            code_add_label(layout.code, kernel_label(&layout));
        add_cycle(&layout, cycle);
    }
    for (int i = 0; i < layout.epilogue_count && !layout.has_failed; i++)
        layout.has_failed = !add_epilogue(&layout, i, false) && !add_epilogue(&layout, i, true);
    if (layout.has_failed) {
        g_array_unref(layout.code);
        return NULL;
    }
    add_asides(&layout);
    code_tidy(layout.code);
    return layout.code;
}
