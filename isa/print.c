/* From a packet to text, by filling in the syntax of each instruction's row. */
#include "isa/names.h"
#include "isa/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_DECIMAL = 4096 };

typedef struct {
    char *text;
    size_t size, length;
    const isa_namer *namer;
} line;

/* What does not fit is dropped. */
__attribute__((format(printf, 2, 3))) static void append(line *out, const char *format, ...)
{
    if (out->length >= out->size)
        return;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(out->text + out->length, out->size - out->length, format, arguments);
    va_end(arguments);
    if (length > 0)
        out->length += (size_t)length;
}

static void separate(line *out)
{
    if (out->length > 0)
        append(out, " | ");
}

static void print_operand(line *out, const isa_instruction *instruction, const char *placeholder, uint32_t address)
{
    const isa_form *form = &isa_forms[instruction->form];
    isa_role_index role = isa_role_of_letter(placeholder[1]);
    isa_operand operand = isa_get_operand(instruction, role);
    uint32_t number = isa_field_to_text(form->roles[role].field, operand.value, address);
    const isa_control_register *control = form->unit == ISA_MEM ? isa_control_register_at(number) : NULL;
    const char *name = out->namer && placeholder[0] == '@' ? out->namer->name(out->namer->context, number) : NULL;
    switch (placeholder[0]) {
    case 'S': append(out, "r%d", operand.reg); break;
    case 'V': append(out, "v%d", operand.reg / 4); break;
    case 'I': append(out, "%s", isa_register_name((isa_register)operand.reg)); break;
    case '#':
        if ((int32_t)number > -LARGEST_DECIMAL && (int32_t)number < LARGEST_DECIMAL)
            append(out, "#%d", (int32_t)number);
        else
            append(out, "#$%08x", number);
        break;
    default:
        if (control || name)
            append(out, "%s", control ? control->name : name);
        else
            append(out, "$%08x", number);
    }
}

/* A 64-bit add to the same register is written with its sources swapped, or it would read as the 48-bit form. */
static const char *syntax_of(const isa_instruction *instruction)
{
    const isa_form *form = &isa_forms[instruction->form];
    bool is_long_add = form->operation == ISA_OP_ADD && form->size == 8 && instruction->shift.kind == ISA_ABSENT;
    return is_long_add && instruction->b.reg == instruction->dest.reg ? "add Sb,#a,Sd" : form->syntax;
}

static void print_instruction(line *out, const isa_instruction *instruction, uint32_t address)
{
    const isa_form *form = &isa_forms[instruction->form];
    const char *syntax = syntax_of(instruction);
    size_t mnemonic_length = strcspn(syntax, " ");
    append(out, "%.*s", (int)mnemonic_length, syntax);

    /* A plain bra keeps its "t", without which it would read as the 16-bit form. */
    bool hides_condition =
        instruction->condition == ISA_IF_T && (form->operation != ISA_OP_BRA || instruction->dead_cycles);
    const char *separator = " ";
    for (const char *at = syntax + mnemonic_length; *at;) {
        const char *operand = at + 1;
        at = operand + strcspn(operand, ",");
        if (*operand == 'C' && hides_condition)
            continue;
        append(out, "%s", separator);
        separator = ",";
        if (*operand == 'C') {
            append(out, "%s", isa_condition_name((isa_condition)instruction->condition));
            continue;
        }
        for (; operand < at; operand++) {
            if (strchr("SVI#@", *operand))
                print_operand(out, instruction, operand++, address);
            else
                append(out, "%c", *operand);
        }
    }
}

void isa_print(const isa_packet *packet, uint32_t address, char *text, size_t size)
{
    isa_print_named(packet, address, NULL, text, size);
}

void isa_print_named(const isa_packet *packet, uint32_t address, const isa_namer *namer, char *text, size_t size)
{
    line out = {text, size, 0, namer};
    if (size > 0)
        text[0] = '\0';
    for (int i = 0; i < packet->slot_count; i++) {
        uint8_t slot = packet->slots[i];
        if (slot >= ISA_UNIT_COUNT) {
            separate(&out);
            const char *pad = packet->slot_count == 1 ? "nop" : "pad";
            append(&out, "%s", slot == ISA_SLOT_PAD ? pad : "breakpoint");
        } else if (packet->unit[slot].operation != ISA_OP_NONE) {
            separate(&out);
            print_instruction(&out, &packet->unit[slot], address);
        }
        for (int counter = 0; counter < 2 && slot == ISA_RCU; counter++) {
            if (packet->dec[counter]) {
                separate(&out);
                append(&out, "dec rc%d", counter);
            }
        }
    }
    if (out.length == 0)
        append(&out, "nop");
}
