/* The stepper's reading of the instruction definitions: values are numbers, and results go to a list or to the core. */
#ifndef EMU_CHIP_EVALUATE_H
#define EMU_CHIP_EVALUATE_H

#include "dma/bytes.h"
#include "emu/chip/core.h"

#include <string.h>

typedef uint32_t isa_value;
typedef isa_vector isa_lanes;
typedef uint8_t *isa_place;

typedef struct {
    const uint32_t *r;
    mpe_writes *writes; /* or NULL, for results that land at once in... */
    uint32_t *landing;  /* ...these registers */
} isa_machine;

ISA_INLINE isa_machine mpe_reading(const mpe_core *core)
{
    return (isa_machine){.r = core->r};
}

ISA_INLINE isa_machine mpe_writing_to(const mpe_core *core, mpe_writes *writes)
{
    return (isa_machine){.r = core->r, .writes = writes};
}

ISA_INLINE isa_machine mpe_landing_at_once(mpe_core *core)
{
    return (isa_machine){.r = core->r, .landing = core->r};
}

ISA_INLINE isa_value isa_constant(uint32_t number)
{
    return number;
}

ISA_INLINE isa_lanes isa_constant_lanes(isa_vector numbers)
{
    return numbers;
}

ISA_INLINE isa_value isa_apply(isa_primitive primitive, isa_value a, isa_value b, isa_value c)
{
    return isa_evaluate(primitive, a, b, c);
}

ISA_INLINE isa_lanes isa_apply_pair(isa_primitive primitive, isa_lanes a, isa_lanes b)
{
    return isa_evaluate_pair(primitive, a, b);
}

ISA_INLINE isa_lanes isa_apply_mixed(isa_primitive primitive, isa_lanes a, isa_value b, unsigned n)
{
    return isa_evaluate_mixed(primitive, a, b, n);
}

ISA_INLINE isa_value isa_apply_reduced(isa_primitive primitive, isa_lanes a, unsigned n)
{
    return isa_evaluate_reduced(primitive, a, n);
}

ISA_INLINE isa_value isa_get(isa_machine machine, unsigned reg)
{
    return machine.r[reg];
}

ISA_INLINE isa_lanes isa_get_lanes(isa_machine machine, unsigned reg, unsigned count)
{
    (void)count;
    return (isa_lanes){machine.r[reg], machine.r[reg + 1], machine.r[reg + 2], machine.r[reg + 3]};
}

ISA_INLINE uint32_t isa_get_mode(isa_machine machine, unsigned reg, uint32_t bits)
{
    return machine.r[reg] & bits;
}

ISA_INLINE void isa_put(isa_machine machine, unsigned reg, isa_value value)
{
    if (machine.landing)
        machine.landing[reg] = value;
    else
        mpe_write(machine.writes, reg, value);
}

ISA_INLINE void isa_put_lanes(isa_machine machine, unsigned reg, unsigned count, isa_lanes lanes)
{
    for (unsigned lane = 0; lane < count; lane++)
        isa_put(machine, reg + lane, lanes[lane]);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a place is also for writing */
ISA_INLINE isa_value isa_read(isa_place place, isa_value offset, unsigned bytes)
{
    return bytes_number(place + offset, bytes);
}

ISA_INLINE isa_lanes isa_read_lanes(isa_place place, unsigned lane_bytes)
{
    isa_lanes lanes = {0};
    for (unsigned lane = 0; lane < 4; lane++)
        lanes[lane] = bytes_number(place + lane * lane_bytes, lane_bytes) << (32 - 8 * lane_bytes);
    return lanes;
}

ISA_INLINE void isa_write(isa_place place, unsigned offset, isa_value value, unsigned top_bytes)
{
    uint8_t bytes[4];
    bytes_set32(bytes, value);
    memcpy(place + offset, bytes, top_bytes);
}

ISA_INLINE void isa_write_lanes(isa_place place, unsigned lane_bytes, isa_lanes lanes)
{
    for (unsigned lane = 0; lane < 4; lane++)
        isa_write(place, lane * lane_bytes, lanes[lane], lane_bytes);
}

#include "isa/access.h"

static inline uint32_t mpe_cc(const mpe_core *core)
{
    return isa_get_cc(mpe_reading(core));
}

#endif
