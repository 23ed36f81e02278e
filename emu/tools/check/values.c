/*
 * Follows values that were loaded from unwritten local RAM through the registers. Pipelined loops load past their data,
 * and C stores a byte by masking its long, so such a load is a finding only once its value is put to use.
 */
#include "emu/tools/check/checker.h"
#include "isa/table.h"

enum { C_STACK_POINTER = 31 };

static unsigned first_of(uint64_t registers)
{
    return (unsigned)__builtin_ctzll(registers);
}

/* NULL if there is none among them. */
static const unset_value *unset_among(const unset_values *values, isa_set read)
{
    if (read.registers & values->held.registers)
        return &values->in_register[first_of(read.registers & values->held.registers)];
    return read.flags & values->held.flags ? &values->in_flags : NULL;
}

static void hold(unset_values *values, isa_set written, const unset_value *value)
{
    values->held.registers = (values->held.registers & ~written.registers) | (value ? written.registers : 0);
    values->held.flags = (uint16_t)((values->held.flags & ~written.flags) | (value ? written.flags : 0));
    for (uint64_t left = written.registers; value && left; left &= left - 1)
        values->in_register[first_of(left)] = *value;
    if (value && written.flags)
        values->in_flags = *value;
}

/* Its copies are forgotten, so that a load counts once. */
static void report(run_checker *checker, unset_values *values, unset_value value, const flow_party *user)
{
    findings_add(&checker->findings, FINDING_UNINITIALISED, value.loader, user, value.address);
    for (uint64_t left = values->held.registers; left; left &= left - 1)
        if (values->in_register[first_of(left)].address == value.address)
            hold(values, (isa_set){.registers = ISA_REGISTER_BIT(first_of(left))}, NULL);
    if (values->in_flags.address == value.address)
        values->held.flags = 0;
}

/* Saving a register on a stack is no use of it. Of a vector, whose last elements are often spare, the first counts. */
static const unset_value *used_by_access(const unset_values *values, const isa_instruction *instruction,
                                         uint32_t address)
{
    isa_instruction addressing = *instruction;
    addressing.a = (isa_operand){0};
    isa_set reads;
    isa_set writes;
    isa_instruction_effects(&addressing, &reads, &writes);
    if (instruction->operation >= ISA_OP_PUSH)
        return NULL;
    if (instruction->b.kind != ISA_CONSTANT && unset_among(values, reads))
        return unset_among(values, reads);
    if (instruction->a.kind != ISA_REGISTER || instruction->b.reg == C_STACK_POINTER)
        return NULL;
    const unset_value *stored = unset_among(values, (isa_set){.registers = ISA_REGISTER_BIT(instruction->a.reg)});
    return stored && stored->is_masked && stored->address == address ? NULL : stored;
}

void checker_follow_values(run_checker *checker, const observed_cycle *cycle, bool loads_unset)
{
    unsigned mpe = cycle->mpe;
    unset_values *values = &checker->cores[mpe].unset;
    const isa_packet *packet = &checker->tracker.cores[mpe].flow.site->packet;
    flow_party party = checker_party(checker, mpe);
    uint32_t address = dma_system_address(mpe, cycle->address);
    isa_set writes[ISA_UNIT_COUNT] = {0};
    unset_value results[ISA_UNIT_COUNT] = {0};
    for (size_t unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        const isa_instruction *instruction = &packet->unit[unit];
        isa_operation operation = instruction->operation;
        if (operation == ISA_OP_NONE)
            continue;
        isa_set reads = checker_effects(instruction, &writes[unit]);
        if (unit == ISA_ECU && !cycle->jumps)
            reads.registers = 0;
        bool is_access = unit == ISA_MEM && operation >= ISA_OP_LD_B;
        const unset_value *value =
            is_access ? used_by_access(values, instruction, address) : unset_among(values, reads);
        if (value && (is_access || unit == ISA_ECU)) {
            report(checker, values, *value, &party);
        } else if (value) {
            results[unit] = *value;
            results[unit].is_masked |= operation == ISA_OP_AND || operation == ISA_OP_AND_ROTATE;
        }
    }
    if (loads_unset)
        results[ISA_MEM] = (unset_value){party, address, false};
    for (size_t unit = 0; unit < ISA_UNIT_COUNT; unit++)
        hold(values, writes[unit], results[unit].address ? &results[unit] : NULL);
    if (packet->unit[ISA_ECU].operation == ISA_OP_HALT)
        checker_report_values_left(checker, mpe);
}

void checker_report_values_left(run_checker *checker, unsigned mpe)
{
    unset_values *values = &checker->cores[mpe].unset;
    for (const unset_value *value; (value = unset_among(values, values->held));)
        report(checker, values, *value, NULL);
}
