/*
 * The notation of semantics.h and access.h. Before it includes them, an engine defines the types isa_value, isa_lanes,
 * isa_place and isa_machine, and the functions declared here. The stepper's values are numbers, and the recompiler's
 * are expressions.
 */
#ifndef ISA_NOTATION_H
#define ISA_NOTATION_H

#include "isa/primitives.h"

/* NOLINTBEGIN(readability-redundant-declaration): this is the contract */
static inline isa_value isa_constant(uint32_t number);
static inline isa_lanes isa_constant_lanes(isa_vector numbers);
static inline isa_value isa_apply(isa_primitive primitive, isa_value a, isa_value b, isa_value c);
static inline isa_lanes isa_apply_pair(isa_primitive primitive, isa_lanes a, isa_lanes b);
static inline isa_lanes isa_apply_mixed(isa_primitive primitive, isa_lanes a, isa_value b, unsigned n);
static inline isa_value isa_apply_reduced(isa_primitive primitive, isa_lanes a, unsigned n);

/* Registers as the cycle found them. Lanes from `count` on may hold anything. */
static inline isa_value isa_get(isa_machine machine, unsigned reg);
static inline isa_lanes isa_get_lanes(isa_machine machine, unsigned reg, unsigned count);

/* Bits of a register that choose what an instruction does. Translated code holds for those bits alone. */
static inline uint32_t isa_get_mode(isa_machine machine, unsigned reg, uint32_t bits);

static inline void isa_put(isa_machine machine, unsigned reg, isa_value value);
static inline void isa_put_lanes(isa_machine machine, unsigned reg, unsigned count, isa_lanes lanes);

/* Big-endian memory. A lane is a word, or its top half if `lane_bytes` is 2. A write may keep a long's low bytes. */
static inline isa_value isa_read(isa_place place, isa_value offset, unsigned bytes);
static inline isa_lanes isa_read_lanes(isa_place place, unsigned lane_bytes);
static inline void isa_write(isa_place place, unsigned offset, isa_value value, unsigned top_bytes);
static inline void isa_write_lanes(isa_place place, unsigned lane_bytes, isa_lanes lanes);
/* NOLINTEND(readability-redundant-declaration) */

#define K(number) isa_constant(number)
#define OF(primitive, a, b) isa_apply(ISA_##primitive, a, b, K(0))
#define SELECT(test, then, otherwise) isa_apply(ISA_SELECT, test, then, otherwise)
#define FIELD(value, at, mask) OF(AND, OF(RIGHT, value, K(at)), K(mask))

#define LANES(...) isa_constant_lanes((isa_vector){__VA_ARGS__})
#define EACH(primitive, a, b) isa_apply_pair(ISA_LANES_##primitive, a, b)
#define EACH_SHIFTED(primitive, a, n) isa_apply_mixed(ISA_LANES_##primitive, a, K(0), n)
#define SPREAD(primitive, b) isa_apply_mixed(ISA_LANES_##primitive, LANES(0), b, 0)
#define GATHER(primitive, a) isa_apply_reduced(ISA_LANES_##primitive, a, 0)

#endif
