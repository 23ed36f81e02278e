/* Chooses an instruction's form: the shortest row of the table whose syntax it matches and whose fields hold it. */
#include "isa/asm/spelling.h"
#include "isa/names.h"
#include "isa/table.h"

#include <string.h>

enum { FARTHEST_BRANCH = 1 << 29 };

typedef enum { NO_MATCH, OUT_OF_RANGE, MATCH } match_result;

static bool has_mnemonic(const isa_form *form, const char *mnemonic)
{
    const char *syntax = form->syntax;
    for (; *mnemonic; mnemonic++)
        if (*syntax++ != *mnemonic)
            return false;
    return *syntax == ' ' || *syntax == '\0';
}

/* ld_io and st_io stand for the scalar or the vector instruction, as their register says. */
static bool is_io(const char *mnemonic)
{
    return strcmp(mnemonic, "ld_io") == 0 || strcmp(mnemonic, "st_io") == 0;
}

static const char *resolve_io(const char *mnemonic, const asm_spelling *written)
{
    bool is_vector = written->arguments[0].kind == VALUE_VECTOR || written->arguments[1].kind == VALUE_VECTOR;
    if (mnemonic[0] == 'l')
        return is_vector ? "ld_v" : "ld_s";
    return is_vector ? "st_v" : "st_s";
}

bool asm_find_mnemonic(const char *name, asm_instruction *instruction)
{
    instruction->mnemonic = strcmp(name, "lsl") == 0 ? "asl" : name;
    for (uint16_t i = 0; i < isa_form_count; i++) {
        if (has_mnemonic(&isa_forms[i], instruction->mnemonic)) {
            instruction->first_form = i;
            return true;
        }
    }
    return is_io(name);
}

static bool skip_text(const char **pattern, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(*pattern, text, length) != 0)
        return false;
    *pattern += length;
    return true;
}

static const isa_control_register *control_register_in(const asm_argument *argument)
{
    return argument->kind == VALUE_KEYWORD ? isa_control_register_named(argument->keyword) : NULL;
}

/* Gives the register or number that an argument supplies to a kind of placeholder. */
static bool read_argument(const isa_form *form, char placeholder, const asm_argument *argument, uint32_t *number)
{
    const isa_control_register *control = control_register_in(argument);
    *number = argument->number;
    switch (placeholder) {
    case 'S': return argument->kind == VALUE_SCALAR;
    case 'V': *number *= 4; return argument->kind == VALUE_VECTOR;
    case 'I': *number = control ? control->reg : 0; return *number >= ISA_RX && *number <= ISA_RV;
    case '@':
        if (control && form->unit == ISA_MEM) {
            *number = ISA_CONTROL_BASE + control->offset;
            return true;
        }
        return argument->kind == VALUE_NUMBER;
    default: return argument->kind == VALUE_NUMBER;
    }
}

static match_result match_placeholder(const char *placeholder, const asm_argument *argument, uint32_t address,
                                      isa_instruction *instruction)
{
    const isa_form *form = &isa_forms[instruction->form];
    isa_role_index role = isa_role_of_letter(placeholder[1]);
    isa_operand operand = form->roles[role].fixed;
    uint32_t number = 0;
    if (!read_argument(form, placeholder[0], argument, &number))
        return NO_MATCH;
    if (operand.kind == ISA_REGISTER)
        operand.reg = (uint8_t)number;
    else if (!isa_field_from_text(form->roles[role].field, number, address, &operand.value))
        return OUT_OF_RANGE;
    isa_set_operand(instruction, role, operand);
    return MATCH;
}

/* `pattern` is one operand of a row's syntax, and ends at a comma or with the string. */
static match_result match_operand(const char *pattern, const asm_argument *argument, uint32_t address,
                                  isa_instruction *instruction)
{
    asm_shift shift = SHIFT_NONE;
    if (skip_text(&pattern, ">>"))
        shift = SHIFT_RIGHT;
    else if (skip_text(&pattern, "<>"))
        shift = SHIFT_ROTATE;
    bool is_indirect = skip_text(&pattern, "(");
    if (shift != argument->shift || (*pattern == '#') != argument->is_immediate ||
        (is_indirect != argument->is_indirect && *pattern != '@'))
        return NO_MATCH;
    if (strchr("SVI#@", *pattern))
        return match_placeholder(pattern, argument, address, instruction);
    if (argument->kind != VALUE_KEYWORD)
        return NO_MATCH;
    if (skip_text(&pattern, "CC")) {
        isa_condition condition = ISA_IF_T;
        bool is_condition = isa_condition_named(argument->keyword, &condition);
        instruction->condition = (uint8_t)condition;
        return is_condition ? MATCH : NO_MATCH;
    }
    return skip_text(&pattern, argument->keyword) && strcspn(pattern, ",)") == 0 ? MATCH : NO_MATCH;
}

static match_result match_form(uint16_t row, const asm_spelling *spelling, uint32_t address,
                               isa_instruction *instruction)
{
    const isa_form *form = &isa_forms[row];
    if ((spelling->sizes == FITS_16_BITS && form->size != 2) ||
        (spelling->sizes == FITS_ONE_WORD && form->size % 4 == 0))
        return NO_MATCH;
    *instruction = (isa_instruction){.form = row, .operation = form->operation, .dead_cycles = form->dead_cycles};
    match_result result = MATCH;
    const char *separator = strchr(form->syntax, ' ');
    for (int i = 0; i < spelling->count; i++, separator = strchr(separator + 1, ',')) {
        match_result next =
            separator ? match_operand(separator + 1, &spelling->arguments[i], address, instruction) : NO_MATCH;
        if (next == NO_MATCH)
            return NO_MATCH;
        if (next == OUT_OF_RANGE)
            result = next;
    }
    if (separator)
        return NO_MATCH;
    uint64_t bits = 0;
    return result == MATCH && isa_encode_instruction(instruction, &bits) ? MATCH : OUT_OF_RANGE;
}

static asm_spelling evaluate_operands(assembler *as, const asm_instruction *source)
{
    asm_spelling written = {.sizes = FITS_ANY, .count = source->operand_count};
    for (int i = 0; i < source->operand_count; i++) {
        const asm_operand *operand = &source->operands[i];
        asm_value value = asm_evaluate(as, operand->expression);
        bool is_number = value.kind == VALUE_NUMBER;
        written.arguments[i] = (asm_argument){
            .shift = operand->shift,
            .is_immediate = operand->is_immediate,
            .is_indirect = operand->is_bracketed && !is_number,
            .kind = value.kind,
            .number = is_number || operand->is_immediate ? asm_integer(as, value) : (uint32_t)value.number,
            .keyword = value.keyword,
        };
    }
    return written;
}

/* Lower is better. A form below the least size is a last resort. */
static int rank_of(const isa_form *form, int least_size)
{
    return form->size >= least_size ? form->size : 2 * ISA_MAX_PACKET_BYTES - form->size;
}

static bool explain_range(assembler *as, const char *mnemonic, const isa_form *form)
{
    if (form->unit == ISA_ECU)
        return asm_fail_if_settled(as, "the target of '%s' is at an odd address", mnemonic);
    if (strchr(form->syntax, '@'))
        return asm_fail_if_settled(as, "the address is misaligned, or is not among the first 2048 units of data ROM, "
                                       "data RAM or the control registers: use a register");
    return asm_fail_if_settled(as, "an operand is out of range for '%s', or its destination is not one that it allows",
                               form->syntax);
}

bool asm_select_form(assembler *as, asm_instruction *source, uint32_t address, isa_instruction *chosen)
{
    asm_spelling written = evaluate_operands(as, source);
    const char *mnemonic = is_io(source->mnemonic) ? resolve_io(source->mnemonic, &written) : source->mnemonic;
    asm_spelling spellings[ASM_MAX_SPELLINGS];
    int spelling_count = asm_spellings(mnemonic, written, spellings);

    int least_size = as->only_grows ? source->least_size : 0;
    const isa_form *best = NULL;
    const isa_form *nearest = NULL;
    for (int i = 0; i < spelling_count; i++) {
        for (uint16_t row = source->first_form; row < isa_form_count; row++) {
            const isa_form *form = &isa_forms[row];
            if (!has_mnemonic(form, mnemonic) || (best && rank_of(form, least_size) >= rank_of(best, least_size)))
                continue;
            isa_instruction candidate;
            match_result result = match_form(row, &spellings[i], address, &candidate);
            if (result == MATCH) {
                best = form;
                *chosen = candidate;
            } else if (result == OUT_OF_RANGE && !nearest) {
                nearest = form;
            }
        }
    }
    if (!best && !nearest)
        asm_fail(as, "'%s' has no form with these operands", source->mnemonic);
    if (!best)
        return explain_range(as, mnemonic, nearest);
    source->least_size = best->size;
    if (best->operation == ISA_OP_BRA && chosen->a.value + FARTHEST_BRANCH >= 2U * FARTHEST_BRANCH)
        return asm_fail_if_settled(as, "the target is 512 MB or more away: use jmp");
    return true;
}
