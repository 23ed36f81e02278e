/* Where values are. One that came from a guest's register, or went to one, is read from there until that is written. */
#include "emu/fast/backend/native/lowering.h"

enum { VECTOR_PLACES = ((1 << (HOST_VALUE_REGISTERS - 1)) - 1) << PLACE_VECTORS };

static const ir_node *node_of(const generator *out, ir_ref value)
{
    return &out->program->nodes[value];
}

static void put(generator *out, unsigned place, ir_ref value)
{
    out->places.holder[place] = value;
    (place < PLACE_GUEST ? out->in_register : out->in_memory)[value] = (uint8_t)place;
}

void values_begin(generator *out, ir_ref first, ir_ref end, const value_places *places)
{
    out->places = *places;
    unsigned used = PLACE_SPILLS + (unsigned)places->spills;
    for (unsigned place = 0; place < used; place++) {
        ir_ref holder = places->holder[place];
        if (holder) {
            put(out, place, holder);
            out->last_use[holder] = 0;
        }
    }
    const ir_node *node = node_of(out, first);
    for (ir_ref at = first; at < end; at++, node++) {
        out->last_use[at] = 0;
        out->last_use[node->a] = out->last_use[node->b] = out->last_use[node->c] = out->last_use[node->d] = at;
    }
    out->last_use[0] = 0;
}

static bool is_in_register(const generator *out, ir_ref value)
{
    return out->in_register[value] < PLACE_GUEST && out->places.holder[out->in_register[value]] == value;
}

static bool is_in_memory(const generator *out, ir_ref value)
{
    return out->in_memory[value] >= PLACE_GUEST && out->places.holder[out->in_memory[value]] == value;
}

static bool is_live(const generator *out, ir_ref value)
{
    return out->last_use[value] >= out->at;
}

/* Its kind is OPERAND_NONE if the value is only in a register. */
static operand outside_registers(const generator *out, ir_ref value)
{
    const ir_node *node = node_of(out, value);
    unsigned place = out->in_memory[value];
    switch (node->operation) {
    case IR_CONSTANT: return operand_number(node->k);
    case IR_CONSTANT_LANES: return pool_constant(out, node->k, 16);
    case IR_FIELD: return frame_word(node->k);
    default:
        if (!is_in_memory(out, value))
            return (operand){0};
        if (place < PLACE_SPILLS)
            return guest_register(place - PLACE_GUEST);
        return operand_sized(operand_beyond(IN_FRAME(values[0]), 16 * (place - PLACE_SPILLS)),
                             ir_gives_lanes(node->operation) ? 16 : 4);
    }
}

static operand pin(generator *out, unsigned place)
{
    out->pinned |= 1U << place;
    return place < PLACE_VECTORS ? operand_word(place) : operand_vector(HOST.first_vector + place - PLACE_VECTORS);
}

static void spill(generator *out, unsigned from)
{
    ir_ref value = out->places.holder[from];
    unsigned place = PLACE_SPILLS;
    while (place < PLACES - 1 && is_live(out, out->places.holder[place]))
        place++;
    out->has_failed |= is_live(out, out->places.holder[place]);
    if (place - PLACE_SPILLS >= out->places.spills)
        out->places.spills = (uint16_t)(place - PLACE_SPILLS + 1);
    put(out, place, value);
    host_move(out, outside_registers(out, value), pin(out, from));
}

/* The best is a free one, then one whose value is also elsewhere, and of those the one that is needed furthest on. */
static operand take_register(generator *out, ir_ref value)
{
    uint32_t choices = ir_gives_lanes(node_of(out, value)->operation) ? VECTOR_PLACES : HOST.value_registers;
    unsigned best = 0;
    uint32_t best_merit = 0;
    for (choices &= ~out->pinned; choices; choices &= choices - 1) {
        unsigned place = (unsigned)__builtin_ctz(choices);
        ir_ref holder = out->places.holder[place];
        uint32_t merit = !is_live(out, holder)
                             ? UINT32_MAX
                             : out->last_use[holder] + (outside_registers(out, holder).kind ? IR_MOST_NODES : 0U);
        if (merit > best_merit) {
            best = place;
            best_merit = merit;
        }
    }
    if (best_merit < IR_MOST_NODES)
        spill(out, best);
    put(out, best, value);
    return pin(out, best);
}

operand values_anywhere(generator *out, ir_ref value)
{
    return is_in_register(out, value) ? pin(out, out->in_register[value]) : outside_registers(out, value);
}

operand values_in_register(generator *out, ir_ref value)
{
    operand found = values_anywhere(out, value);
    if (is_in_register(out, value))
        return found;
    operand loaded = take_register(out, value);
    host_move(out, loaded, found);
    return loaded;
}

operand values_not_number(generator *out, ir_ref value)
{
    return node_of(out, value)->operation == IR_CONSTANT ? values_in_register(out, value) : values_anywhere(out, value);
}

operand values_not_memory(generator *out, ir_ref value)
{
    return node_of(out, value)->operation == IR_CONSTANT ? operand_number(node_of(out, value)->k)
                                                         : values_in_register(out, value);
}

operand values_result(generator *out)
{
    return take_register(out, out->at);
}

operand values_result_over(generator *out, ir_ref source)
{
    if (!is_in_register(out, source) || out->last_use[source] > out->at)
        return values_result(out);
    put(out, out->in_register[source], out->at);
    return pin(out, out->in_register[source]);
}

operand values_result_from(generator *out, ir_ref source)
{
    operand from = values_anywhere(out, source);
    operand result = values_result_over(out, source);
    if (!operands_are_same(from, result))
        host_move(out, result, from);
    return result;
}

bool values_have_live_vectors(const generator *out)
{
    for (unsigned place = PLACE_VECTORS; place < PLACE_GUEST; place++)
        if (is_live(out, out->places.holder[place]))
            return true;
    return false;
}

void values_overwrite(generator *out, uint32_t reg, ir_ref value)
{
    unsigned place = PLACE_GUEST + reg;
    ir_ref old = out->places.holder[place];
    uint32_t pinned = out->pinned;
    if (old != value && out->last_use[old] > out->at && out->in_memory[old] == place)
        values_in_register(out, old);
    out->pinned = pinned;
    out->places.holder[place] = 0;
}

/* A place that it has already is as good, and a flag's would soon be lost. */
void values_found_in(generator *out, uint32_t reg, ir_ref value)
{
    if (!is_in_memory(out, value))
        put(out, PLACE_GUEST + reg, value);
}
