/* From packets to a graph. Every write makes a new value, so that only true dependences are left. */
#include "emu/tools/optimise/graph.h"

#include "isa/hazards.h"

#include <string.h>

enum { SHORT_JUMP_BYTES = 2, JUMP_BYTES = 4 };

typedef struct {
    op_graph *graph;
    int first, end, copy;
    const part_rewrite (*rewrites)[PARTS]; /* for each packet from the first, or NULL */
    int16_t current[PLACES];
    uint32_t open_skips;
    int skip_targets[MOST_SKIPS];
    graph_op pending[ISA_DELAY_SLOTS + 1]; /* jumps, by the packet after which they take effect */
    bool is_full;
} graph_builder;

op_graph *graph_new(const routine_facts *facts)
{
    op_graph *graph = g_new0(op_graph, 1);
    graph->facts = facts;
    graph->copies = 1;
    graph->edges = g_array_new(FALSE, FALSE, sizeof(graph_edge));
    return graph;
}

void graph_free(op_graph *graph)
{
    if (graph)
        g_array_unref(graph->edges);
    g_free(graph);
}

int graph_add_value(op_graph *graph, int writer, int home, int fixed)
{
    graph->values[graph->value_count] =
        (graph_value){.writer = writer, .home = home, .fixed = home < GENERAL_REGISTERS ? fixed : home};
    return graph->value_count++;
}

isa_instruction graph_make_jump(isa_operation operation, isa_condition condition)
{
    isa_instruction jump = {.operation = (uint8_t)operation, .condition = (uint8_t)condition};
    while (isa_forms[jump.form].operation != operation)
        jump.form++;
    jump.a = isa_forms[jump.form].roles[ISA_ROLE_A].fixed;
    return jump;
}

isa_condition graph_opposite(isa_condition condition)
{
    static const isa_condition pairs[][2] = {
        {ISA_IF_NE, ISA_IF_EQ},       {ISA_IF_LT, ISA_IF_GE},       {ISA_IF_LE, ISA_IF_GT},
        {ISA_IF_C0NE, ISA_IF_C0EQ},   {ISA_IF_C1NE, ISA_IF_C1EQ},   {ISA_IF_CC, ISA_IF_CS},
        {ISA_IF_VC, ISA_IF_VS},       {ISA_IF_MVC, ISA_IF_MVS},     {ISA_IF_HI, ISA_IF_LS},
        {ISA_IF_PL, ISA_IF_MI},       {ISA_IF_MODMI, ISA_IF_MODPL}, {ISA_IF_MODGE, ISA_IF_MODLT},
        {ISA_IF_CF0LO, ISA_IF_CF0HI}, {ISA_IF_CF1LO, ISA_IF_CF1HI},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][0] == condition || pairs[i][1] == condition)
            return pairs[i][pairs[i][0] == condition];
    return condition;
}

/* Room is left for the longer forms of a branch, since its distance and its slots are not known yet. */
void graph_set_jump(graph_op *op, isa_instruction jump)
{
    uint8_t size = jump.operation == ISA_OP_RTS ? SHORT_JUMP_BYTES : MAX(isa_forms[jump.form].size, JUMP_BYTES);
    op->part = ISA_ECU;
    op->instruction = jump;
    op->form_count = 1;
    op->forms[0] = (form_choice){jump, size, .tied_role = NOT_TIED};
    op->reads = effects_of(&jump, ISA_ECU).reads;
}

static graph_op *append(graph_builder *builder, const graph_op *op)
{
    op_graph *graph = builder->graph;
    builder->is_full |= !graph_has_room(graph);
    if (builder->is_full)
        return NULL;
    graph_op *added = &graph->ops[graph->op_count++];
    *added = *op;
    added->copy = builder->copy;
    added->constant = NO_VALUE;
    added->inside = builder->open_skips;
    return added;
}

static void read_sources(graph_op *op, const int16_t *values)
{
    EACH_BIT (place, op->reads)
        op->sources[place] = (value_use){values[place], 0};
}

static void reuse_setup(graph_builder *builder, int at, int part)
{
    for (const graph_op *op = builder->graph->ops; op < builder->graph->ops + builder->graph->op_count; op++)
        if (op->kind == OP_SETUP && op->packet == at && op->part == part)
            EACH_BIT (place, op->writes & GENERAL_PLACES)
                builder->current[place] = op->results[place];
}

static int16_t add_copy(graph_builder *builder, int16_t value, unsigned place)
{
    op_graph *graph = builder->graph;
    builder->is_full |= !graph_has_room(graph);
    if (builder->is_full)
        return value;
    int copy = graph_add_move(graph, (value_use){value, 0}, place);
    graph->ops[graph->op_count - 1].copy = builder->copy;
    graph->ops[graph->op_count - 1].inside = builder->open_skips;
    return (int16_t)copy;
}

static void add_work(graph_builder *builder, int at, int part, const int16_t *before)
{
    op_graph *graph = builder->graph;
    const routine_packet *packet = &graph->facts->routine->packets[at];
    part_rewrite rewrite = builder->rewrites ? builder->rewrites[at - builder->first][part] : (part_rewrite){0};
    bool is_hoisted = rewrite.is_hoisted;
    if (is_hoisted && builder->copy > 0) {
        reuse_setup(builder, at, part);
        return;
    }
    int16_t sources[PLACES];
    memcpy(sources, before, sizeof sources);
    EACH_BIT (place, rewrite.copied)
        sources[place] = add_copy(builder, sources[place], (unsigned)place);
    graph_op *op = append(builder, &(graph_op){.kind = is_hoisted ? OP_SETUP : OP_WORK, .packet = at, .part = part});
    if (!op)
        return;
    part_effects effects = effects_of_part(&packet->packet, part);
    op->instruction = spelling_of(packet, part).instruction;
    op->writes = effects.writes;
    EACH_BIT (skip, op->inside)
        op->merges |= op->writes & graph->facts->packets[builder->skip_targets[skip]].live;
    op->reads = effects.reads | op->merges;
    op->access = part == ISA_MEM ? graph->facts->packets[at].access : (access_facts){0};
    read_sources(op, sources);
    EACH_BIT (place, op->writes) {
        int value = graph_add_value(graph, is_hoisted ? NO_OP : graph->op_count - 1, (int)place, ANY_REGISTER);
        op->results[place] = (int16_t)value;
        if (facts_stack_pointers(graph->facts) & PLACE(place))
            graph->values[value].fixed = (int)place;
        graph->values[value].is_invariant = is_hoisted && place < GENERAL_REGISTERS;
        if (!is_hoisted || place < GENERAL_REGISTERS)
            builder->current[place] = (int16_t)value;
    }
}

/* Its kind stays OP_WORK if it only goes back to the loop's head. */
static graph_op jump_at(const graph_builder *builder, int at)
{
    const source_routine *routine = builder->graph->facts->routine;
    const packet_jump *jump = &routine->jumps[at];
    isa_instruction written = routine->packets[at].packet.unit[ISA_ECU];
    bool is_within = jump->kind == JUMP_WITHIN;
    graph_op op = {.packet = at, .target = is_within ? jump->target : TARGET_AS_WRITTEN};
    isa_condition condition = written.condition;
    int next = jump_last_packet(routine->jumps, at) + 1;
    if (!builder->graph->repeats) {
        op.kind = is_within && jump->target > at && jump->target <= builder->end ? OP_SKIP : OP_END;
    } else if (is_within && (jump->target == builder->first || shape_is_aside(&builder->graph->shape, next))) {
        op.kind = jump->is_conditional ? OP_EXIT : OP_WORK;
        op.target = next;
        condition = graph_opposite(condition);
    } else {
        op.kind = shape_skips(&builder->graph->shape, routine, at) ? OP_SKIP : OP_EXIT;
        op.target = is_within ? jump->target : TARGET_RETURN;
    }
    graph_set_jump(&op, op.target == TARGET_AS_WRITTEN ? written : graph_make_jump(ISA_OP_BRA, condition));
    read_sources(&op, builder->current);
    return op;
}

static void take_effect(graph_builder *builder, const graph_op *jump)
{
    op_graph *graph = builder->graph;
    builder->is_full |= jump->kind == OP_SKIP && graph->skip_count == MOST_SKIPS;
    graph_op *op = jump->kind == OP_WORK ? NULL : append(builder, jump);
    if (op && op->kind == OP_SKIP) {
        op->skip = graph->skip_count++;
        builder->skip_targets[op->skip] = op->target;
        builder->open_skips |= 1U << op->skip;
    } else if (op && op->kind == OP_EXIT) {
        const routine_facts *facts = graph->facts;
        op->left = op->target == TARGET_RETURN ? facts->kept | PLACE(ISA_RZ) : facts->packets[op->target].live;
        EACH_BIT (place, op->left)
            op->leaves[place] = (value_use){builder->current[place], 0};
    }
}

static void add_joins(graph_builder *builder, int at)
{
    EACH_BIT (skip, builder->open_skips) {
        if (builder->skip_targets[skip] != at)
            continue;
        builder->open_skips &= ~(1U << skip);
        append(builder, &(graph_op){.kind = OP_JOIN, .packet = NO_OP, .skip = (int)skip, .target = at});
    }
}

static void add_packets(graph_builder *builder, int first, int end)
{
    const source_routine *routine = builder->graph->facts->routine;
    for (int at = first; at < end; at++) {
        if (shape_is_aside(&builder->graph->shape, at))
            continue;
        add_joins(builder, at);
        if (routine->jumps[at].kind)
            builder->pending[jump_last_packet(routine->jumps, at) % (ISA_DELAY_SLOTS + 1)] = jump_at(builder, at);
        int16_t before[PLACES];
        memcpy(before, builder->current, sizeof before);
        for (int part = 0; part < PARTS; part++)
            if (part != ISA_ECU && packet_has_part(&routine->packets[at].packet, part))
                add_work(builder, at, part, before);
        graph_op *due = &builder->pending[at % (ISA_DELAY_SLOTS + 1)];
        take_effect(builder, due);
        due->kind = OP_WORK;
    }
    add_joins(builder, end);
}

/* Values 0 to PLACES - 1 are what each place holds at the start. */
static graph_builder *start(const routine_facts *facts, int first, int end)
{
    graph_builder *builder = g_new0(graph_builder, 1);
    builder->graph = graph_new(facts);
    builder->first = first;
    builder->end = end;
    for (int place = 0; place < PLACES; place++)
        builder->current[place] = (int16_t)graph_add_value(builder->graph, NO_OP, place, place);
    return builder;
}

static void note_use(graph_builder *builder, value_use *use)
{
    op_graph *graph = builder->graph;
    if (graph->repeats && use->value < PLACES && builder->current[use->value] != use->value) {
        int place = use->value;
        *use = (value_use){builder->current[place], 1};
        graph->values[use->value].is_carried = true;
        graph->values[use->value].fixed = place;
    }
    graph_value *value = &graph->values[use->value];
    value->is_read = true;
    value->is_invariant |= graph->repeats && use->value < PLACES;
}

static void note_uses(graph_builder *builder)
{
    for (graph_op *op = builder->graph->ops; op < builder->graph->ops + builder->graph->op_count; op++) {
        EACH_BIT (place, op->reads)
            note_use(builder, &op->sources[place]);
        EACH_BIT (place, op->left)
            note_use(builder, &op->leaves[place]);
    }
}

/* A load that is skipped may have an address where there is no memory, unless the iteration loads from it anyway. */
static bool may_load_anyway(const op_graph *graph, const graph_op *load)
{
    place_set address = load->instruction.b.kind == ISA_REGISTER ? PLACE(load->instruction.b.reg) : load->reads;
    address &= ~PLACE(ISA_CLUTBASE) & ~load->merges;
    for (const graph_op *op = graph->ops; op < graph->ops + graph->op_count; op++) {
        bool is_same = instruction_is_load(&op->instruction) && !op->inside &&
                       op->instruction.b.kind == load->instruction.b.kind &&
                       op->instruction.b.reg == load->instruction.b.reg && op->copy == load->copy &&
                       op->instruction.b.kind != ISA_ABSENT && !(address & ~op->reads);
        for (const graph_op *between = MIN(op, load); is_same && between < MAX(op, load); between++)
            is_same = between->kind != OP_EXIT;
        EACH_BIT (place, is_same ? address : 0)
            is_same &= op->sources[place].value == load->sources[place].value &&
                       op->sources[place].passes == load->sources[place].passes;
        if (is_same)
            return true;
    }
    return load->instruction.b.kind == ISA_CONSTANT;
}

static bool must_be_pinned(const op_graph *graph, const graph_op *op)
{
    if (op->part != ISA_MEM || op->kind == OP_JOIN)
        return op->merges || op->kind == OP_SKIP;
    return op->merges || instruction_is_store(&op->instruction) ||
           (instruction_is_load(&op->instruction) && !may_load_anyway(graph, op));
}

/* Sums of one number, written the same way, share a register for it. */
static int16_t constant_for(op_graph *graph, const graph_op *op, const written_instruction *written)
{
    const asm_outline_operand *number = written->numbers[ISA_ROLE_A];
    for (const graph_op *other = graph->ops; other < op && number; other++) {
        if (other->constant == NO_VALUE || other->instruction.a.value != op->instruction.a.value)
            continue;
        const asm_outline_operand *others =
            spelling_of(&graph->facts->routine->packets[other->packet], other->part).numbers[ISA_ROLE_A];
        if (others && strcmp(others->text, number->text) == 0)
            return other->constant;
    }
    int value = graph_add_value(graph, NO_OP, 0, ANY_REGISTER);
    graph->values[value].home = ANY_REGISTER;
    graph->values[value].is_invariant = graph->values[value].is_read = true;
    return (int16_t)value;
}

static void add_form(op_graph *graph, graph_op *op, const form_choice *form)
{
    place_set more = effects_of(&form->instruction, form_row(form)->unit).writes & ~op->writes;
    EACH_BIT (place, more)
        op->results[place] = (int16_t)graph_add_value(graph, (int)(op - graph->ops), (int)place, ANY_REGISTER);
    op->writes |= more;
    op->forms[op->form_count++] = *form;
}

int graph_add_move(op_graph *graph, value_use source, unsigned place)
{
    graph_op *op = &graph->ops[graph->op_count++];
    isa_operand scalar = {ISA_REGISTER, (uint8_t)place, 1, 0};
    *op = (graph_op){.packet = NO_OP, .part = ISA_MEM, .reads = PLACE(place), .constant = NO_VALUE};
    op->instruction = (isa_instruction){.operation = ISA_OP_MV_S, .a = scalar, .dest = scalar};
    op->sources[place] = source;
    form_choice forms[MOST_FORMS];
    int count = forms_of(&op->instruction, 0, 0, forms);
    for (int i = 0; i < count; i++)
        add_form(graph, op, &forms[i]);
    return op->results[place];
}

static void choose_forms(op_graph *graph, graph_op *op)
{
    written_instruction written = spelling_of(&graph->facts->routine->packets[op->packet], op->part);
    place_set needed = op->merges & FLAG_PLACES;
    EACH_BIT (place, op->writes & FLAG_PLACES)
        needed |= graph->values[op->results[place]].is_read ? PLACE(place) : 0;
    form_choice choices[MOST_FORMS];
    int count = spelling_forms(&written, needed, choices);
    for (const form_choice *choice = choices; choice < choices + count; choice++) {
        if ((choice->needs_register && !graph->repeats) || (choice->is_equivalent && op->kind == OP_SETUP))
            continue;
        add_form(graph, op, choice);
        if (choice->needs_register)
            op->constant = constant_for(graph, op, &written);
    }
}

static op_graph *finish(graph_builder *builder)
{
    op_graph *graph = builder->graph;
    bool is_full = builder->is_full;
    if (!is_full)
        note_uses(builder);
    g_free(builder);
    for (graph_op *op = graph->ops; op < graph->ops + graph->op_count && !is_full; op++) {
        op->is_pinned = op->inside && must_be_pinned(graph, op);
        if ((op->kind == OP_WORK || op->kind == OP_SETUP) && op->part < ASM_PART_DEC && op->packet != NO_OP) {
            choose_forms(graph, op);
            is_full = !op->form_count || graph->value_count > MOST_VALUES - PLACES;
        }
    }
    if (is_full) {
        graph_free(graph);
        return NULL;
    }
    order_by_values(graph);
    order_by_memory(graph);
    return graph;
}

op_graph *graph_of_straight(const routine_facts *facts, int first, int end)
{
    graph_builder *builder = start(facts, first, end);
    op_graph *graph = builder->graph;
    graph->arriving = facts->packets[first].arriving;
    add_packets(builder, first, end);
    const graph_op *last = &graph->ops[MAX(graph->op_count, 1) - 1];
    bool goes_on = last->kind != OP_END || last->instruction.condition != ISA_IF_T;
    place_set live = last->kind == OP_END ? facts_live_at_target(facts, last->packet) : 0;
    EACH_BIT (place, live | (goes_on ? facts->packets[end].live : 0)) {
        graph_value *value = &graph->values[builder->current[place]];
        value->lasts = value->is_read = true;
        value->fixed = (int)place;
    }
    return finish(builder);
}

op_graph *graph_of_loop(const routine_facts *facts, const loop_shape *shape, loop_plan plan)
{
    int first = shape->first;
    int end = shape->end;
    g_autofree void *rewrites = g_malloc0_n((size_t)(end - first), sizeof(part_rewrite[PARTS]));
    if (plan.most_hoisted || plan.copies_values) {
        g_autoptr(op_graph) once = graph_of_loop(facts, shape, (loop_plan){.copies = 1});
        if (once)
            rewrites_find(once, plan, rewrites);
    }
    graph_builder *builder = start(facts, first, end);
    builder->rewrites = rewrites;
    builder->graph->repeats = true;
    builder->graph->copies = plan.copies;
    builder->graph->shape = *shape;
    for (; builder->copy < plan.copies; builder->copy++) {
        add_packets(builder, shape->entry, end);
        add_packets(builder, first, shape->entry);
    }
    op_graph *graph = finish(builder);
    if (graph)
        order_by_exits(graph, plan.reads_ahead);
    return graph;
}
