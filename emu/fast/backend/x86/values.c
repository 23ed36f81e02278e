/* Where values are. One that came from a guest's register, or went to one, is read from there until that is written. */
#include "emu/fast/backend/x86/generator.h"

#include <string.h>

enum {
    GENERAL_PLACES = 1 << RDX | 1 << RSI | 1 << RDI | 1 << R8 | 1 << R9 | 1 << R10 | 1 << R11 | 1 << R12 | 1 << R13,
    VECTOR_PLACES = ((1 << SCRATCH_VECTOR) - 1) << PLACE_VECTORS,
};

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
    for (unsigned place = 0; place < PLACE_SPILLS + (unsigned)places->spills; place++) {
        put(out, place, places->holder[place]);
        out->last_use[places->holder[place]] = 0;
    }
    for (ir_ref at = first; at < end; at++) {
        out->last_use[at] = 0;
        for (unsigned i = 0; i < IR_OPERANDS; i++)
            out->last_use[node_of(out, at)->operands[i]] = at;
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

/* Its kind is X86_NONE if the value is only in a register. */
static x86_operand outside_registers(const generator *out, ir_ref value)
{
    const ir_node *node = node_of(out, value);
    unsigned place = out->in_memory[value];
    switch (node->operation) {
    case IR_CONSTANT: return x86_number(node->k);
    case IR_CONSTANT_LANES: return pool_constant(out, node->k, 16);
    case IR_FIELD: return x86_memory(4, RBP, (int32_t)node->k);
    default:
        if (!is_in_memory(out, value))
            return (x86_operand){0};
        if (place < PLACE_SPILLS)
            return guest_register(place - PLACE_GUEST);
        return x86_sized(x86_beyond(IN_FRAME(values[0]), 16 * (place - PLACE_SPILLS)),
                         ir_gives_lanes(node->operation) ? 16 : 4);
    }
}

static x86_operand pin(generator *out, unsigned place)
{
    out->pinned |= 1U << place;
    return place < PLACE_VECTORS ? x86_long(place) : x86_vector(place - PLACE_VECTORS);
}

static void move(generator *out, x86_operand to, x86_operand from)
{
    X86_EMIT(&out->encoder, to.bytes == 16 ? ZYDIS_MNEMONIC_VMOVDQU : ZYDIS_MNEMONIC_MOV, to, from);
}

static void spill(generator *out, unsigned from)
{
    ir_ref value = out->places.holder[from];
    unsigned place = PLACE_SPILLS;
    while (place < PLACES - 1 && is_live(out, out->places.holder[place]))
        place++;
    out->encoder.has_failed |= is_live(out, out->places.holder[place]);
    if (place - PLACE_SPILLS >= out->places.spills)
        out->places.spills = (uint16_t)(place - PLACE_SPILLS + 1);
    put(out, place, value);
    move(out, outside_registers(out, value), pin(out, from));
}

/* The best is a free one, then one whose value is also elsewhere, and of those the one that is needed furthest on. */
static x86_operand take_register(generator *out, ir_ref value)
{
    uint32_t choices = ir_gives_lanes(node_of(out, value)->operation) ? VECTOR_PLACES : GENERAL_PLACES;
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

x86_operand values_anywhere(generator *out, ir_ref value)
{
    return is_in_register(out, value) ? pin(out, out->in_register[value]) : outside_registers(out, value);
}

x86_operand values_in_register(generator *out, ir_ref value)
{
    x86_operand found = values_anywhere(out, value);
    if (is_in_register(out, value))
        return found;
    x86_operand loaded = take_register(out, value);
    move(out, loaded, found);
    return loaded;
}

x86_operand values_not_number(generator *out, ir_ref value)
{
    return node_of(out, value)->operation == IR_CONSTANT ? values_in_register(out, value) : values_anywhere(out, value);
}

x86_operand values_not_memory(generator *out, ir_ref value)
{
    return node_of(out, value)->operation == IR_CONSTANT ? x86_number(node_of(out, value)->k)
                                                         : values_in_register(out, value);
}

x86_operand values_result(generator *out)
{
    return take_register(out, out->at);
}

x86_operand values_result_over(generator *out, ir_ref operand)
{
    if (!is_in_register(out, operand) || out->last_use[operand] > out->at)
        return values_result(out);
    put(out, out->in_register[operand], out->at);
    return pin(out, out->in_register[operand]);
}

x86_operand values_result_from(generator *out, ir_ref operand)
{
    x86_operand from = values_anywhere(out, operand);
    x86_operand result = values_result_over(out, operand);
    if (from.kind != result.kind || from.reg != result.reg)
        move(out, result, from);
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
