#include "emu/tools/optimise/spelling.h"

#include <string.h>

/* The assembler turns `add #-4` into `sub #4`, `and #$f00` into a rotation of 15, and so on. This undoes that. */
static bool unfold(written_instruction *written, const asm_statement *statement, const asm_outline_operand *number)
{
    static const struct {
        const char *name;
        isa_operation operation;
    } folded[] = {
        {"add", ISA_OP_ADD}, {"sub", ISA_OP_SUB}, {"and", ISA_OP_AND}, {"or", ISA_OP_OR}, {"eor", ISA_OP_EOR}};
    isa_instruction *instruction = &written->instruction;
    for (size_t i = 0; i < G_N_ELEMENTS(folded); i++) {
        if (strcmp(statement->name, folded[i].name) != 0 || instruction->shift.kind == ISA_REGISTER)
            continue;
        if (instruction->b.kind == ISA_CONSTANT)
            written->numbers[ISA_ROLE_B] = number;
        if (instruction->a.kind != ISA_CONSTANT)
            return instruction->b.kind == ISA_CONSTANT;
        written->numbers[ISA_ROLE_A] = number;
        written->folded_size = instruction->shift.kind == ISA_CONSTANT ? isa_forms[instruction->form].size : 0;
        instruction->operation = (uint8_t)folded[i].operation;
        instruction->a.value = number->number;
        instruction->shift = (isa_operand){0};
        return true;
    }
    return false;
}

/* `or #1,<>#n` has the bits of bset, which has one number fewer and counts the other way. Likewise bclr. */
static void take_general_row(isa_instruction *instruction)
{
    while (!isa_forms[instruction->form].roles[ISA_ROLE_A].field ||
           isa_forms[instruction->form].operation != instruction->operation)
        instruction->form++;
}

written_instruction spelling_of(const routine_packet *packet, int part)
{
    written_instruction written = {.instruction =
                                       part < ASM_PART_DEC ? packet->packet.unit[part] : (isa_instruction){0}};
    const asm_statement *statement = packet->parts[part];
    if (part >= ISA_ECU || !statement)
        return written;
    const asm_outline_operand *numbers[ASM_OUTLINE_OPERANDS + 1] = {0};
    int count = 0;
    for (int i = 0; i < statement->operand_count; i++)
        if (statement->operands[i].kind == OPERAND_NUMBER)
            numbers[count++] = &statement->operands[i];
    if (count == 1 && unfold(&written, statement, numbers[0]))
        return written;
    if (count == 2 && written.instruction.shift.kind == ISA_CONSTANT)
        take_general_row(&written.instruction);
    const asm_outline_operand **next = numbers;
    for (isa_role_index role = 0; role < ISA_ROLE_DEST; role++) {
        const isa_role *in_row = &isa_forms[written.instruction.form].roles[role];
        if (in_row->fixed.kind != ISA_CONSTANT)
            continue;
        if (part == ISA_MEM && role == ISA_ROLE_B)
            written.numbers[role] = &statement->operands[instruction_is_store(&written.instruction)];
        else if (in_row->field)
            written.numbers[role] = *next++;
    }
    return written;
}

int spelling_forms(const written_instruction *written, place_set needed_flags, form_choice choices[MOST_FORMS])
{
    unsigned named_roles = 0;
    for (isa_role_index role = 0; role < ISA_ROLE_COUNT; role++)
        named_roles |= written->numbers[role] ? 1U << role : 0;
    int count = forms_of(&written->instruction, needed_flags, named_roles, choices);
    if (written->folded_size && count > 0 && count < MOST_FORMS && choices[0].size > written->folded_size) {
        memmove(choices + 1, choices, (size_t)count++ * sizeof *choices);
        choices[0].size = written->folded_size;
        choices[0].tied_role = ISA_ROLE_B;
    }
    return count;
}
