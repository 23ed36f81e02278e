/* The registers and flags that an instruction reads and writes, from its row and its operands. */
#include "isa/names.h"
#include "isa/table.h"

static const uint64_t XY_REGISTERS =
    ISA_REGISTER_BIT(ISA_RX) | ISA_REGISTER_BIT(ISA_RY) | ISA_REGISTER_BIT(ISA_XYBASE) | ISA_REGISTER_BIT(ISA_XYCTL);
static const uint64_t UV_REGISTERS =
    ISA_REGISTER_BIT(ISA_RU) | ISA_REGISTER_BIT(ISA_RV) | ISA_REGISTER_BIT(ISA_UVBASE) | ISA_REGISTER_BIT(ISA_UVCTL);

static uint64_t registers_of(isa_operand operand)
{
    if (operand.kind == ISA_BILINEAR)
        return operand.reg == ISA_RX ? XY_REGISTERS : UV_REGISTERS;
    return operand.lanes ? ((UINT64_C(1) << operand.lanes) - 1) << operand.reg : 0;
}

static void add_control_register(const isa_instruction *instruction, isa_set *reads, isa_set *writes)
{
    const isa_control_register *control = isa_control_register_at(instruction->b.value);
    if (!control)
        return;
    bool is_load = instruction->dest.kind != ISA_ABSENT;
    isa_set *set = is_load ? reads : writes;
    if (control->reg)
        set->registers |= ISA_REGISTER_BIT(control->reg);
    /* A counter's flag changes with a store, but is not part of what a load sees. */
    if (!is_load || !control->reg)
        set->flags |= control->flags;
}

void isa_instruction_effects(const isa_instruction *instruction, isa_set *reads, isa_set *writes)
{
    const isa_form *form = &isa_forms[instruction->form];
    *reads = form->reads;
    *writes = form->writes;
    reads->registers |= registers_of(instruction->a) | registers_of(instruction->shift);
    reads->flags |= isa_condition_flags((isa_condition)instruction->condition);
    writes->registers |= registers_of(instruction->dest);

    /* The one operation with two results among its operands. */
    isa_set *b_set = form->operation == ISA_OP_POP_RZI ? writes : reads;
    b_set->registers |= registers_of(instruction->b);

    if (form->unit == ISA_MEM && instruction->b.kind == ISA_CONSTANT)
        add_control_register(instruction, reads, writes);
}

isa_set isa_dec_writes(int counter)
{
    return counter == 0 ? (isa_set){ISA_REGISTER_BIT(ISA_RC0), ISA_C0Z} : (isa_set){ISA_REGISTER_BIT(ISA_RC1), ISA_C1Z};
}
