/*
 * The units that only compute: ALU, MUL, RCU, and MEM's moves. Each reads the registers as the cycle found them, and
 * leaves its results to land at the end of this cycle (`now`) or of the next (`late`).
 */
#ifndef EMU_MPE_UNITS_H
#define EMU_MPE_UNITS_H

#include "emu/mpe/memory_unit.h"
#include "isa/pixel.h"

static inline void write_result(mpe_writes *writes, unsigned reg, isa_result result)
{
    mpe_write_with_flags(writes, reg, result.value, result.flags, result.changed);
}

EVERY_CYCLE isa_result scalar_result(const mpe_core *core, const isa_instruction *instruction)
{
    return isa_alu(instruction->operation, mpe_operand(core, &instruction->a), mpe_operand(core, &instruction->b),
                   mpe_operand(core, &instruction->shift), core->cc);
}

/* The ALU operations with more than one result. */
static inline void run_alu_lanes(mpe_core *core, const isa_instruction *instruction)
{
    unsigned dest = instruction->dest.reg;
    if (instruction->operation == ISA_OP_BUTT) {
        uint32_t a = mpe_operand(core, &instruction->a);
        uint32_t b = mpe_operand(core, &instruction->b);
        write_result(&core->now, dest, isa_add(a, b, 0));
        mpe_write(&core->now, dest + 1, b - a);
        return;
    }
    for (unsigned lane = 0; lane < instruction->dest.lanes; lane++)
        mpe_write(&core->now, dest + lane,
                  isa_small_sum(core->r[instruction->a.reg + lane], core->r[instruction->b.reg + lane],
                                instruction->operation == ISA_OP_SUB_SV));
}

static inline uint32_t lane_product(const mpe_core *core, const isa_instruction *instruction, unsigned lane)
{
    const isa_operand *a = &instruction->a;
    uint32_t factor = core->r[a->reg + (a->lanes > 1 ? lane : 0)];
    if (a->reg == ISA_RU || a->reg == ISA_RV)
        factor = isa_index_fraction(factor, isa_map_control_of(core->r[ISA_UVCTL]).mipmap);
    return isa_small_product(factor, core->r[instruction->b.reg + lane], mpe_operand(core, &instruction->shift));
}

/* In `units`: the port to a vector's fourth element. mul_p leaves it free, which the SDK's MGL relies on. */
enum { MUL_FOURTH_PORT = 1 << 8 };

/* Returns false if the unit's write port is taken by the last packet's multiply. */
static inline bool run_mul(mpe_core *core, const isa_instruction *instruction)
{
    mpe_writes *now = &core->now;
    mpe_writes *late = &core->late;
    unsigned dest = instruction->dest.reg;
    uint32_t a = mpe_operand(core, &instruction->a);
    uint32_t b = mpe_operand(core, &instruction->b);
    uint32_t sum = 0;
    uint32_t port = dest % 4 == 3 ? MUL_FOURTH_PORT : 1U << ISA_MUL;
    switch (instruction->operation) {
    case ISA_OP_ADDM: mpe_write(now, dest, b + a); return !(now->units & port);
    case ISA_OP_SUBM: mpe_write(now, dest, b - a); return !(now->units & port);
    case ISA_OP_MUL: write_result(late, dest, isa_multiply(a, b, mpe_operand(core, &instruction->shift))); break;
    case ISA_OP_MUL_SV:
        for (unsigned lane = 0; lane < instruction->dest.lanes; lane++)
            mpe_write(late, dest + lane, lane_product(core, instruction, lane));
        break;
    default:
        for (unsigned lane = 0; lane < 4; lane++)
            sum += lane_product(core, instruction, lane);
        mpe_write(late, dest, sum);
    }
    late->units |= 1U << ISA_MUL | (instruction->dest.lanes == 3 ? 0U : MUL_FOURTH_PORT);
    return true;
}

static inline void run_rcu(mpe_core *core, const isa_instruction *instruction)
{
    mpe_writes *now = &core->now;
    unsigned dest = instruction->dest.reg;
    uint32_t a = mpe_operand(core, &instruction->a);
    bool second_of_pair = instruction->a.reg == ISA_RY || instruction->a.reg == ISA_RV;
    switch (instruction->operation) {
    case ISA_OP_ADDR: mpe_write(now, dest, core->r[dest] + a); break;
    case ISA_OP_MVR: mpe_write(now, dest, a); break;
    default: write_result(now, dest, isa_modulo(a, mpe_operand(core, &instruction->b), second_of_pair));
    }
}

static inline void run_dec(mpe_core *core, const isa_packet *packet)
{
    for (unsigned counter = 0; counter < 2; counter++)
        if (packet->dec[counter])
            write_result(&core->now, ISA_RC0 + counter, isa_decrement(core->r[ISA_RC0 + counter], counter));
}

/* Returns false if the unit's write port is taken by the last packet's load. */
static inline bool run_move(mpe_core *core, const isa_instruction *instruction)
{
    mpe_writes *now = &core->now;
    unsigned dest = instruction->dest.reg;
    uint32_t a = mpe_operand(core, &instruction->a);
    mpe_write(now, dest, instruction->operation == ISA_OP_MIRROR ? isa_mirror(a) : a);
    for (unsigned lane = 1; lane < instruction->dest.lanes; lane++)
        mpe_write(now, dest + lane, core->r[instruction->a.reg + lane]);
    return !(now->units & 1U << ISA_MEM);
}

#endif
