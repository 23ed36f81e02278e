/* Expressions that have to wait, as trees. Equates share nodes, so each node keeps its value until the stamp changes.
 */
#include "isa/asm/state.h"

#include <math.h>

enum { MAX_DEPTH = 1000, MOST_EVALUATIONS = 200000000 };

struct asm_node {
    int operation;
    asm_place place;
    asm_expression left, right;
    const asm_definition *definition;
    asm_value value; /* as of `stamp` */
    uint64_t stamp;
};

static const asm_value UNKNOWN = {.kind = VALUE_UNKNOWN};

asm_expression asm_constant(asm_value value)
{
    return (asm_expression){value, NULL};
}

static asm_expression new_node(assembler *as, struct asm_node node)
{
    return (asm_expression){UNKNOWN, asm_copy(as, &node, sizeof node)};
}

asm_expression asm_refer(assembler *as, asm_operator operation, asm_definition *definition, asm_place place)
{
    definition->is_referred_to = true;
    return new_node(as, (struct asm_node){.operation = (int)operation, .place = place, .definition = definition});
}

static bool is_small_integer(asm_expression expression)
{
    asm_value value = expression.value;
    return !expression.node && value.kind == VALUE_NUMBER && value.scale == 0 && value.number == trunc(value.number) &&
           fabs(value.number) <= UINT32_MAX;
}

static asm_value apply_at(assembler *as, asm_place place, int operation, asm_value left, asm_value right)
{
    asm_place outer = as->place;
    as->place = place;
    asm_value value = asm_apply(as, operation, left, right);
    as->place = outer;
    return value;
}

asm_expression asm_combine(assembler *as, int operation, asm_expression left, asm_expression right, asm_place place)
{
    if (!left.node && !right.node)
        return asm_constant(apply_at(as, place, operation, left.value, right.value));

    /* A loop that steps an address would otherwise make a tree as deep as it has turns. */
    if ((operation == OP_ADD || operation == OP_SUBTRACT) && left.node && is_small_integer(right)) {
        double step = operation == OP_ADD ? right.value.number : -right.value.number;
        if (left.node->operation == OP_ADD && is_small_integer(left.node->right)) {
            step += left.node->right.value.number;
            left = left.node->left;
        }
        operation = OP_ADD;
        right = asm_constant(asm_number(step));
    }
    return new_node(as, (struct asm_node){.operation = operation, .place = place, .left = left, .right = right});
}

static const asm_definition *outermost(const asm_definition *definition)
{
    while (definition->kind == DEFINED_NOT_YET && definition->fallback && definition->fallback->definition)
        definition = definition->fallback->definition;
    return definition;
}

static uint32_t address_of_label(const asm_definition *label)
{
    const asm_segment *segment = label->segment;
    if (label->item == segment->item_count)
        return segment->address + segment->size;
    return segment->items[label->item].address - segment->items[label->item].gap;
}

asm_value asm_value_of(assembler *as, const asm_definition *definition)
{
    definition = outermost(definition);
    if (definition->kind == DEFINED_AS_EQUATE)
        return asm_evaluate(as, &definition->expression);
    if (as->stage == STAGE_PARSING)
        return UNKNOWN;
    asm_value value;
    switch (definition->kind) {
    case DEFINED_AS_LABEL: /* a common area has no segment in an object file */
        return definition->segment ? asm_address_in(definition->segment, address_of_label(definition))
                                   : asm_external(as, definition->name);
    case DEFINED_AS_LOAD_ADDRESS: return asm_number(definition->segment->load_address);
    case DEFINED_AS_SIZE: return asm_number(definition->segment->size);
    default:
        if (asm_register_in_any_case(definition->name, &value))
            return value;
        if (asm_outline_import(as, definition->name, &value))
            return value;
        if (!asm_makes_object(as) || definition->name[0] == '`')
            asm_fail(as, "'%s' is not defined", definition->name);
        return asm_external(as, definition->name);
    }
}

/* In a condition, what is not known yet is false, but cannot be compared. */
static asm_value evaluate_operation(assembler *as, const struct asm_node *node)
{
    int operation = node->operation;
    bool is_logical = operation == OP_EITHER || operation == OP_BOTH || operation == OP_NOT;
    asm_value left = asm_evaluate(as, &node->left);
    if (is_logical && left.kind == VALUE_UNKNOWN && as->is_in_condition)
        left = asm_take_as_false(as);
    if (left.kind == VALUE_NUMBER && !left.base && operation == (left.number != 0 ? OP_EITHER : OP_BOTH))
        return asm_number(operation == OP_EITHER);
    asm_value right = asm_evaluate(as, &node->right);
    if (is_logical && right.kind == VALUE_UNKNOWN && as->is_in_condition)
        right = asm_take_as_false(as);
    bool is_comparison = operation >= OP_EQUAL && operation <= OP_BELOW;
    if ((left.kind == VALUE_UNKNOWN || right.kind == VALUE_UNKNOWN) && !is_comparison)
        return UNKNOWN;
    return apply_at(as, node->place, operation, left, right);
}

asm_value asm_take_as_false(assembler *as)
{
    asm_warn(as, "a label, or a name that is not yet defined, counts as false here: use defined()");
    return asm_number(0);
}

static asm_value evaluate_node(assembler *as, const struct asm_node *node)
{
    if (node->operation == OP_DEFINED)
        return asm_number(outermost(node->definition)->kind != DEFINED_NOT_YET);
    if (node->operation != OP_SYMBOL)
        return evaluate_operation(as, node);
    asm_place outer = as->place;
    as->place = node->place;
    asm_value value = asm_value_of(as, node->definition);
    as->place = outer;
    return value;
}

asm_value asm_evaluate(assembler *as, const asm_expression *expression)
{
    struct asm_node *node = expression->node;
    if (!node)
        return expression->value;
    if (node->stamp == as->stamp)
        return node->value;
    if (++as->expression_depth > MAX_DEPTH) {
        as->place = node->place;
        asm_fail(as, "the expression is defined by itself, or is more than %d deep", MAX_DEPTH);
    }
    if (++as->evaluations > MOST_EVALUATIONS)
        asm_stop(as, "the expressions take more than %d steps to work out", MOST_EVALUATIONS);
    node->value = evaluate_node(as, node);
    node->stamp = as->stamp;
    as->expression_depth--;
    return node->value;
}

asm_value asm_evaluate_early(assembler *as, const asm_expression *expression, bool is_condition)
{
    as->stamp++;
    as->is_in_condition = is_condition;
    return asm_evaluate(as, expression);
}
