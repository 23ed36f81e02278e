/* Which of a loop's instructions can run once before it, and which had better read copies of their operands. */
#include "emu/tools/optimise/graph.h"

enum { LONG_WAIT = 3 };

static bool has_untied_form(const graph_op *op, unsigned place)
{
    for (const form_choice *form = op->forms; form < op->forms + op->form_count; form++)
        if (form->tied_role == NOT_TIED || isa_get_operand(&form->instruction, form->tied_role).reg != place)
            return true;
    return !op->form_count;
}

/* Whether every reader of the value leaves it as it is. */
static bool could_stay(const op_graph *graph, int value)
{
    for (const graph_op *op = graph->ops; op < graph->ops + graph->op_count; op++)
        EACH_BIT (place, op->reads)
            if (op->sources[place].value == value &&
                (op->merges & PLACE(place) || !has_untied_form(op, (unsigned)place)))
                return false;
    return !graph->values[value].is_carried;
}

/* A loop may be waiting for another core, or for DMA, to change what it tests. */
static void find_steering(const op_graph *graph, bool steers[MOST_OPS])
{
    for (int round = 0; round < graph->op_count; round++) {
        for (int i = 0; i < graph->op_count; i++) {
            const graph_op *op = &graph->ops[i];
            EACH_BIT (place, op->kind == OP_EXIT || steers[i] ? op->reads : 0)
                if (graph->values[op->sources[place].value].writer != NO_OP)
                    steers[graph->values[op->sources[place].value].writer] = true;
        }
    }
}

static bool may_hoist_load(const op_graph *graph, int load)
{
    for (unsigned i = 0; i < graph->edges->len; i++)
        if (graph_edge_at(graph, i)->is_memory && graph_edge_at(graph, i)->from == load)
            return false;
    for (int i = 0; i < load && graph->ops[load].instruction.b.kind != ISA_CONSTANT; i++)
        if (graph->ops[i].kind == OP_EXIT)
            return false;
    return true;
}

static void find_hoisted(const op_graph *graph, int first, int most, part_rewrite (*rewrites)[PARTS])
{
    bool steers[MOST_OPS] = {0};
    find_steering(graph, steers);
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        bool may = op->kind == OP_WORK && !op->is_pinned && op->writes & GENERAL_PLACES &&
                   !(op->writes & ((~GENERAL_PLACES & ~FLAG_PLACES) | facts_stack_pointers(graph->facts))) &&
                   !(op->writes & FLAG_PLACES & graph->facts->packets[graph->shape.entry].live);
        if (may && op->access.pointers)
            may = !steers[i] && may_hoist_load(graph, i);
        EACH_BIT (place, may ? op->reads : 0) {
            const graph_value *value = &graph->values[op->sources[place].value];
            const graph_op *writer = value->is_invariant ? NULL : &graph->ops[value->writer];
            may &= !writer || (!op->sources[place].passes && rewrites[writer->packet - first][writer->part].is_hoisted);
        }
        EACH_BIT (place, may ? op->writes : 0)
            may &= place < GENERAL_REGISTERS ? could_stay(graph, op->results[place])
                                             : !graph->values[op->results[place]].is_read;
        if (may && most-- > 0)
            rewrites[op->packet - first][op->part].is_hoisted = true;
    }
}

/* Whether it reads the value long after another does; or at all after, if a third has to overwrite it. */
static bool is_late_reader(const op_graph *graph, const int *times, int reader, unsigned place)
{
    value_use use = graph->ops[reader].sources[place];
    int wait = 0;
    bool is_overwritten = false;
    for (int i = 0; i < graph->op_count && !graph->values[use.value].is_invariant; i++) {
        const graph_op *other = &graph->ops[i];
        if (other->kind != OP_WORK || !(other->reads & PLACE(place)) || other->sources[place].value != use.value)
            continue;
        is_overwritten |= i != reader && !has_untied_form(other, place);
        wait = other->sources[place].passes == use.passes ? MAX(wait, times[reader] - times[i]) : wait;
    }
    return wait >= (is_overwritten ? 1 : LONG_WAIT);
}

static void find_copied(const op_graph *graph, int first, part_rewrite (*rewrites)[PARTS])
{
    int times[MOST_OPS];
    order_distances(graph, MOST_OPS, true, times);
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        for (isa_role_index role = 0; role < ISA_ROLE_DEST && op->kind == OP_WORK; role++) {
            isa_operand operand = isa_get_operand(&op->instruction, role);
            part_rewrite *rewrite = &rewrites[op->packet - first][op->part];
            if (operand.lanes == 1 && operand.reg < GENERAL_REGISTERS && !(op->merges & PLACE(operand.reg)) &&
                !rewrite->is_hoisted && is_late_reader(graph, times, i, operand.reg))
                rewrite->copied |= PLACE(operand.reg);
        }
        for (isa_role_index role = 0; role < ISA_ROLE_DEST && op->kind == OP_WORK; role++) {
            isa_operand operand = isa_get_operand(&op->instruction, role);
            if (operand.lanes > 1) /* a vector's lanes have to stay together */
                rewrites[op->packet - first][op->part].copied &= ~((PLACE(operand.lanes) - 1) << operand.reg);
        }
    }
}

void rewrites_find(const op_graph *graph, loop_plan plan, part_rewrite (*rewrites)[PARTS])
{
    int first = graph->shape.first;
    find_hoisted(graph, first, plan.most_hoisted, rewrites);
    if (plan.copies_values)
        find_copied(graph, first, rewrites);
}
