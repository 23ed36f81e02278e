/*
 * Which register holds each value. A value takes its register from the cycle after its operation, even if it lands a
 * cycle later, so no schedule relies on an old value that a stall or an interrupt would replace. Flags count as
 * registers that cannot be renamed.
 */
#include "emu/tools/optimise/encoding.h"

#include "isa/hazards.h"

typedef struct {
    schedule_encoding *problem;
    int slot_count;
    place_set choices[MOST_VALUES]; /* none for a value that needs no register */
    int (*is_held)[MOST_CYCLES];    /* for each value, in each slot */
} allocation;

static bool needs_register(const graph_value *value)
{
    return value->writer != NO_OP || value->is_read || value->is_invariant;
}

static bool is_general(isa_operand operand)
{
    return operand.kind == ISA_REGISTER && operand.reg < GENERAL_REGISTERS;
}

static int value_in_role(const graph_op *op, isa_role_index role, unsigned place)
{
    return role == ISA_ROLE_DEST ? op->results[place] : op->sources[place].value;
}

static void find_choices(allocation *registers)
{
    const op_graph *graph = registers->problem->graph;
    place_set free = GENERAL_PLACES & ~facts_stack_pointers(graph->facts);
    for (const graph_value *value = graph->values; value < graph->values + graph->value_count; value++)
        if (value->writer == NO_OP && value->fixed != ANY_REGISTER && (value->is_invariant || value->lasts))
            free &= ~PLACE(value->fixed);
    for (int i = 0; i < graph->value_count; i++) {
        const graph_value *value = &graph->values[i];
        if (needs_register(value))
            registers->choices[i] = value->fixed == ANY_REGISTER ? free : PLACE(value->fixed);
    }
    for (const graph_op *op = graph->ops; op < graph->ops + graph->op_count; op++) {
        for (isa_role_index role = 0; role < ISA_ROLE_COUNT && op->form_count; role++) {
            isa_operand operand = isa_get_operand(&op->instruction, role);
            place_set aligned = operand.lanes == 2 ? 0x55555555 : 0x11111111;
            for (unsigned lane = 0; is_general(operand) && operand.lanes > 1 && lane < operand.lanes; lane++)
                registers->choices[value_in_role(op, role, operand.reg + lane)] &= aligned << lane;
        }
    }
}

static int existence_of(schedule_encoding *problem, int index)
{
    const op_graph *graph = problem->graph;
    const graph_value *value = &graph->values[index];
    int forms[MOST_OPS * 2];
    int count = 0;
    if (value->home == ANY_REGISTER) {
        for (int i = 0; i < graph->op_count; i++)
            for (int form = 0; form < graph->ops[i].form_count && graph->ops[i].constant == index; form++)
                if (graph->ops[i].forms[form].needs_register)
                    forms[count++] = problem->ops[i].forms[form];
        return solver_any(&problem->solver, forms, count);
    }
    if (value->home < FIRST_FLAG || value->writer == NO_OP)
        return ALWAYS;
    const graph_op *writer = &graph->ops[value->writer];
    for (int form = 0; form < writer->form_count; form++)
        if (effects_of(&writer->forms[form].instruction, form_row(&writer->forms[form])->unit).writes &
            PLACE(value->home))
            forms[count++] = problem->ops[value->writer].forms[form];
    return count == writer->form_count ? ALWAYS : solver_any(&problem->solver, forms, count);
}

static void add_value(allocation *registers, int index)
{
    schedule_encoding *problem = registers->problem;
    sat_solver *solver = &problem->solver;
    value_literals *literals = &problem->values[index];
    int options[PLACES];
    int count = 0;
    for (int place = 0; place < PLACES; place++)
        literals->in[place] = NEVER;
    if (!needs_register(&problem->graph->values[index]))
        return;
    literals->exists = existence_of(problem, index);
    EACH_BIT (place, registers->choices[index])
        options[count++] = literals->in[place] =
            registers->choices[index] == PLACE(place) ? ALWAYS : solver_variable(solver);
    solver_at_most_one(solver, options, count);
    options[count] = -literals->exists;
    solver_add(solver, options, count + 1);
    for (int slot = 0; slot < registers->slot_count; slot++)
        registers->is_held[index][slot] =
            problem->graph->values[index].is_invariant ? literals->exists : solver_variable(solver);
}

/* If `condition` holds, the second value's register is `distance` above the first's. */
static void tie(allocation *registers, int first, int second, unsigned distance, int condition)
{
    const value_literals *values = registers->problem->values;
    EACH_BIT (place, registers->choices[first])
        CLAUSE(&registers->problem->solver, -condition, -values[first].in[place], values[second].in[place + distance]);
    EACH_BIT (place, registers->choices[second])
        CLAUSE(&registers->problem->solver, -condition, -values[second].in[place],
               place < distance ? NEVER : values[first].in[place - distance]);
}

static void add_ties(allocation *registers, int index)
{
    const graph_op *op = &registers->problem->graph->ops[index];
    EACH_BIT (place, op->merges & GENERAL_PLACES)
        tie(registers, op->sources[place].value, op->results[place], 0, ALWAYS);
    for (isa_role_index role = 0; role < ISA_ROLE_COUNT && op->form_count; role++) {
        isa_operand operand = isa_get_operand(&op->instruction, role);
        for (unsigned lane = 1; is_general(operand) && lane < operand.lanes; lane++)
            tie(registers, value_in_role(op, role, operand.reg), value_in_role(op, role, operand.reg + lane), lane,
                ALWAYS);
    }
    for (int i = 0; i < op->form_count; i++) {
        const form_choice *form = &op->forms[i];
        if (form->tied_role != NOT_TIED)
            tie(registers, op->sources[isa_get_operand(&form->instruction, form->tied_role).reg].value,
                op->results[form->instruction.dest.reg], 0, registers->problem->ops[index].forms[i]);
    }
}

static int is_made_before(const schedule_encoding *problem, int value, int cycle)
{
    int writer = problem->graph->values[value].writer;
    return writer == NO_OP ? ALWAYS : encoding_by(problem, writer, cycle - 1);
}

static void hold_when_made(allocation *registers, int index)
{
    schedule_encoding *problem = registers->problem;
    const graph_value *value = &problem->graph->values[index];
    const int *is_held = registers->is_held[index];
    for (int cycle = 0; cycle < registers->slot_count && value->lasts; cycle++)
        CLAUSE(&problem->solver, -is_made_before(problem, index, cycle), is_held[cycle]);
    if (value->writer == NO_OP)
        return;
    const op_literals *writer = &problem->ops[value->writer];
    for (int slot = 0; slot < problem->length; slot++) {
        CLAUSE(&problem->solver, -writer->in_slot[slot], -problem->values[index].exists,
               is_held[encoding_slot(problem, slot + 1)]);
        if (value->home != ISA_SP && encoding_slot(problem, slot + 2) < registers->slot_count)
            CLAUSE(&problem->solver, -writer->in_slot[slot], -problem->values[index].exists, -writer->is_slow,
                   is_held[encoding_slot(problem, slot + 2)]);
    }
}

/* If `condition` holds, the value stays until `beyond` cycles after the reader's. */
static void hold_for(allocation *registers, value_use use, int reader, int beyond, int condition)
{
    schedule_encoding *problem = registers->problem;
    const graph_value *value = &problem->graph->values[use.value];
    int later = use.passes * problem->length + beyond;
    if (value->is_invariant || condition == NEVER)
        return;
    for (int cycle = 0; cycle <= problem->ops[reader].latest + later; cycle++)
        CLAUSE(&problem->solver, -condition, -is_made_before(problem, use.value, cycle),
               encoding_by(problem, reader, cycle - later - 1),
               registers->is_held[use.value][encoding_slot(problem, cycle)]);
    if (problem->graph->repeats) /* the next pass makes it again */
        encoding_follow(problem, reader, value->writer, later - problem->length, condition);
}

static void add_reads(allocation *registers, int index)
{
    schedule_encoding *problem = registers->problem;
    const graph_op *op = &problem->graph->ops[index];
    /* A load of a control register reads it in its second cycle. */
    bool reads_late =
        op->part == ISA_MEM && instruction_is_load(&op->instruction) && instruction_reaches_control(&op->instruction);
    EACH_BIT (place, op->reads)
        hold_for(registers, op->sources[place], index, reads_late && place >= GENERAL_REGISTERS, ALWAYS);
    EACH_BIT (place, op->left) {
        hold_for(registers, op->leaves[place], index, 1, ALWAYS);
        hold_for(registers, op->leaves[place], index, 1 + ISA_DELAY_SLOTS, problem->ops[index].is_slow);
    }
    EACH_BIT (busy, problem->graph->arriving.effects.late) {
        int is_first = encoding_at(problem, index, 0);
        EACH_BIT (place, op->reads)
            CLAUSE(&problem->solver, -is_first, -problem->values[op->sources[place].value].in[busy]);
        EACH_BIT (place, op->writes)
            CLAUSE(&problem->solver, -is_first, -problem->values[op->results[place]].in[busy]);
    }
}

/* Before the first pass, a carried value is in its register already, so nothing may use that earlier. */
static void protect_carried(schedule_encoding *problem, int carried, int other, int are_together)
{
    const graph_value *values = problem->graph->values;
    if (values[carried].is_carried && values[other].writer != NO_OP)
        encoding_follow(problem, values[carried].writer, values[other].writer, -problem->length,
                        solver_both(&problem->solver, are_together, problem->values[other].exists));
}

static void keep_apart(allocation *registers, int one, int other)
{
    schedule_encoding *problem = registers->problem;
    const graph_value *values = problem->graph->values;
    place_set common = registers->choices[one] & registers->choices[other];
    if (!common || (common & FLAG_PLACES && !values[one].is_read && !values[other].is_read))
        return;
    bool is_sure = registers->choices[one] == registers->choices[other] && __builtin_popcountll(common) == 1;
    int are_together = is_sure ? ALWAYS : solver_variable(&problem->solver);
    EACH_BIT (place, common)
        CLAUSE(&problem->solver, -problem->values[one].in[place], -problem->values[other].in[place], are_together);
    for (int slot = 0; slot < registers->slot_count; slot++)
        CLAUSE(&problem->solver, -are_together, -registers->is_held[one][slot], -registers->is_held[other][slot]);
    protect_carried(problem, one, other, are_together);
    protect_carried(problem, other, one, are_together);
}

void encoding_add_registers(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    allocation *registers = g_new0(allocation, 1);
    registers->problem = problem;
    registers->slot_count = problem->length + !graph->repeats;
    registers->is_held = g_malloc0_n((size_t)graph->value_count + 1, sizeof *registers->is_held);
    find_choices(registers);
    for (int i = 0; i < graph->value_count; i++)
        add_value(registers, i);
    for (int i = 0; i < graph->op_count; i++) {
        add_ties(registers, i);
        if (op_is_scheduled(&graph->ops[i]))
            add_reads(registers, i);
    }
    for (int i = 0; i < graph->value_count; i++) {
        if (registers->choices[i])
            hold_when_made(registers, i);
        for (int other = 0; other < i; other++)
            keep_apart(registers, i, other);
    }
    g_free(registers->is_held);
    g_free(registers);
}
