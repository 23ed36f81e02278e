/* The translator's reading of the instruction definitions: values are nodes, or constants that need none yet. */
#ifndef EMU_FAST_TRANSLATE_EXPRESSIONS_H
#define EMU_FAST_TRANSLATE_EXPRESSIONS_H

#include "emu/fast/translate/translation.h"

typedef struct {
    ir_builder *ir; /* NULL for a constant */
    uint32_t number;
} isa_value;

typedef struct {
    ir_builder *ir;
    ir_ref node;
    isa_vector numbers;
} isa_lanes;

typedef struct {
    ir_builder *ir;
    ir_ref offset; /* in data RAM */
} isa_place;

typedef struct {
    translation *work;
    path_writes *writes;
} isa_machine;

static inline isa_value isa_constant(uint32_t number)
{
    return (isa_value){NULL, number};
}

static inline isa_lanes isa_constant_lanes(isa_vector numbers)
{
    return (isa_lanes){.numbers = numbers};
}

static inline isa_value value_of(ir_builder *ir, ir_ref node)
{
    return ir_is_constant(ir, node) ? isa_constant(ir->nodes[node].k) : (isa_value){ir, node};
}

static inline ir_ref node_of(ir_builder *ir, isa_value value)
{
    return value.ir ? (ir_ref)value.number : ir_constant(ir, value.number);
}

static inline isa_lanes lanes_of(ir_builder *ir, ir_ref node)
{
    return (isa_lanes){.ir = ir, .node = node};
}

static inline ir_ref node_of_lanes(ir_builder *ir, isa_lanes lanes)
{
    return lanes.ir ? lanes.node : ir_constant_lanes(ir, lanes.numbers);
}

static inline isa_value isa_apply(isa_primitive primitive, isa_value a, isa_value b, isa_value c)
{
    ir_builder *ir = a.ir ? a.ir : b.ir ? b.ir : c.ir;
    if (!ir)
        return isa_constant(isa_evaluate(primitive, a.number, b.number, c.number));
    ir_ref first = node_of(ir, a);
    /* Half a word that has just been read into the top half can be read with the rest of the word. */
    ir_node read = ir->nodes[first];
    if (primitive == ISA_LEFT && !b.ir && b.number == 16 && read.operation == IR_READ && read.n == 2) {
        read.n = 4;
        return value_of(ir, ir_apply(ir, ISA_AND, ir_add(ir, read), ir_constant(ir, 0xffff0000), 0));
    }
    ir_ref second = node_of(ir, b);
    return value_of(ir, ir_apply(ir, primitive, first, second, node_of(ir, c)));
}

static inline isa_lanes isa_apply_pair(isa_primitive primitive, isa_lanes a, isa_lanes b)
{
    ir_builder *ir = a.ir ? a.ir : b.ir;
    if (!ir)
        return isa_constant_lanes(isa_evaluate_pair(primitive, a.numbers, b.numbers));
    ir_ref first = node_of_lanes(ir, a);
    return lanes_of(ir, ir_apply_lanes(ir, primitive, first, node_of_lanes(ir, b), 0));
}

static inline isa_lanes isa_apply_mixed(isa_primitive primitive, isa_lanes a, isa_value b, unsigned n)
{
    ir_builder *ir = a.ir ? a.ir : b.ir;
    if (!ir)
        return isa_constant_lanes(isa_evaluate_mixed(primitive, a.numbers, b.number, n));
    ir_node scalar = ir->nodes[node_of(ir, b)];
    /* A pixel that has just been read can be spread out straight from memory. */
    if (primitive == ISA_LANES_OF_BYTES && scalar.operation == IR_READ && scalar.n == 4)
        return lanes_of(ir, ir_add(ir, (ir_node){.operation = IR_READ_LANES, .n = 1, .a = scalar.a, .k = scalar.k}));
    ir_ref first = node_of_lanes(ir, a);
    return lanes_of(ir, ir_apply_lanes(ir, primitive, first, node_of(ir, b), n));
}

static inline isa_value isa_apply_reduced(isa_primitive primitive, isa_lanes a, unsigned n)
{
    if (!a.ir)
        return isa_constant(isa_evaluate_reduced(primitive, a.numbers, n));
    return value_of(a.ir, ir_apply_lanes(a.ir, primitive, a.node, 0, n));
}

static inline isa_value isa_get(isa_machine machine, unsigned reg)
{
    return value_of(machine.work->ir, path_get(machine.work, reg));
}

static inline isa_lanes isa_get_lanes(isa_machine machine, unsigned reg, unsigned count)
{
    return lanes_of(machine.work->ir, path_get_lanes(machine.work, reg, count));
}

static inline uint32_t isa_get_mode(isa_machine machine, unsigned reg, uint32_t bits)
{
    return path_get_mode(machine.work, reg, bits);
}

static inline void put_node(path_writes *writes, unsigned reg, unsigned count, ir_ref node)
{
    writes->entries[writes->count].reg = (uint8_t)reg;
    writes->entries[writes->count].count = (uint8_t)count;
    writes->entries[writes->count++].value = node;
}

static inline void isa_put(isa_machine machine, unsigned reg, isa_value value)
{
    put_node(machine.writes, reg, 1, node_of(machine.work->ir, value));
}

static inline void isa_put_lanes(isa_machine machine, unsigned reg, unsigned count, isa_lanes lanes)
{
    put_node(machine.writes, reg, count, node_of_lanes(machine.work->ir, lanes));
}

static inline isa_value isa_read(isa_place place, isa_value offset, unsigned bytes)
{
    ir_node read = {.operation = IR_READ, .n = (uint8_t)bytes, .a = place.offset};
    if (offset.ir)
        read.a = ir_apply(place.ir, ISA_ADD, place.offset, node_of(place.ir, offset), 0);
    else
        read.k = offset.number;
    return value_of(place.ir, ir_add(place.ir, read));
}

static inline isa_lanes isa_read_lanes(isa_place place, unsigned lane_bytes)
{
    ir_node read = {.operation = IR_READ_LANES, .n = (uint8_t)lane_bytes, .a = place.offset};
    return lanes_of(place.ir, ir_add(place.ir, read));
}

static inline void isa_write(isa_place place, unsigned offset, isa_value value, unsigned top_bytes)
{
    ir_ref data = node_of(place.ir, value);
    ir_add(place.ir,
           (ir_node){.operation = IR_WRITE, .n = (uint8_t)top_bytes, .a = place.offset, .b = data, .k = offset});
}

static inline void isa_write_lanes(isa_place place, unsigned lane_bytes, isa_lanes lanes)
{
    ir_ref data = node_of_lanes(place.ir, lanes);
    ir_add(place.ir, (ir_node){.operation = IR_WRITE_LANES, .n = (uint8_t)lane_bytes, .a = place.offset, .b = data});
}

#include "isa/access.h"

#endif
