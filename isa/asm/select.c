/* Chooses an instruction's form: the shortest row of the table whose syntax it matches and whose fields hold it. */
#include "isa/asm/spelling.h"
#include "isa/names.h"
#include "isa/table.h"

#include <string.h>

enum { FARTHEST_BRANCH = 1 << 29, LONGEST_FORM = 8, NEAR_JUMP = 4 };

/* Stands for a number that the linker supplies. No shorter spelling fits it. */
static const uint32_t UNLINKED = 0x5a5a5a5a;

typedef enum { NO_MATCH, OUT_OF_RANGE, MATCH } match_result;

static const asm_mnemonic *mnemonic_named(assembler *as, const char *name)
{
    return asm_find_mnemonic(as, asm_global_symbol(as, name, strlen(name)));
}

/* ld_io and st_io stand for the scalar or the vector instruction, as their register says. */
static const asm_mnemonic *resolve_io(assembler *as, const asm_mnemonic *io, const asm_spelling *written)
{
    bool is_vector = written->arguments[0].kind == VALUE_VECTOR || written->arguments[1].kind == VALUE_VECTOR;
    return mnemonic_named(as, (char[]){io->name[0], io->name[1], '_', is_vector ? 'v' : 's', '\0'});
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

/* The field is left as zeros. */
static bool leave_for_linker(const isa_form *form, const isa_field *field, const asm_argument *argument,
                             uint32_t *value)
{
    object_field kind = OBJECT_IN_WORD;
    return asm_linker_fills(form, field, &kind) && !(kind == OBJECT_IN_NEAR_JUMP && argument->is_far) &&
           isa_field_read(field, 0, value);
}

static match_result match_placeholder(const char *placeholder, const asm_argument *argument, uint32_t address,
                                      isa_instruction *instruction)
{
    const isa_form *form = &isa_forms[instruction->form];
    isa_role_index role = isa_role_of_letter(placeholder[1]);
    isa_operand operand = form->roles[role].fixed;
    const isa_field *field = form->roles[role].field;
    uint32_t number = 0;
    if (!read_argument(form, placeholder[0], argument, &number))
        return NO_MATCH;
    if (operand.kind == ISA_REGISTER)
        operand.reg = (uint8_t)number;
    else if (argument->base ? !leave_for_linker(form, field, argument, &operand.value)
                            : !isa_field_from_text(field, number, address, &operand.value) ||
                                  !isa_field_holds(field, operand.value))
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

/* A row that has the right syntax but cannot hold the operands. */
typedef struct {
    const isa_form *form;
    int operand;         /* the first that is out of range, or the count if they fit only one by one */
    const char *pattern; /* of that operand */
    const asm_spelling *spelling;
} near_miss;

static match_result match_form(uint16_t row, const asm_spelling *spelling, uint32_t address,
                               isa_instruction *instruction, near_miss *miss)
{
    const isa_form *form = &isa_forms[row];
    if ((spelling->sizes == FITS_16_BITS && form->size != 2) ||
        (spelling->sizes == FITS_ONE_WORD && form->size % 4 == 0))
        return NO_MATCH;
    *instruction = (isa_instruction){.form = row, .operation = form->operation, .dead_cycles = form->dead_cycles};
    *miss = (near_miss){form, spelling->count, NULL, spelling};
    const char *separator = strchr(form->syntax, ' ');
    for (int i = 0; i < spelling->count; i++, separator = strchr(separator + 1, ',')) {
        match_result next =
            separator ? match_operand(separator + 1, &spelling->arguments[i], address, instruction) : NO_MATCH;
        if (next == NO_MATCH)
            return NO_MATCH;
        if (next == OUT_OF_RANGE && !miss->pattern)
            *miss = (near_miss){form, i, separator + 1, spelling};
    }
    if (separator)
        return NO_MATCH;
    uint64_t bits = 0;
    return !miss->pattern && isa_encode_instruction(instruction, &bits) ? MATCH : OUT_OF_RANGE;
}

/* The linker cannot adjust a bra, so its target has to move with it. */
static void check_branch_target(assembler *as, const asm_value *target)
{
    if (target->base == as->segment->base)
        return;
    if (target->base && !target->base->segment)
        asm_fail(as, "bra cannot reach '%s', which is not defined here: use jmp", target->base->name);
    asm_fail(as, "bra cannot leave the segment '%s' in an object file: use jmp", as->segment->name);
}

static asm_spelling evaluate_operands(assembler *as, const asm_instruction *source)
{
    asm_spelling written = {.sizes = FITS_ANY, .count = source->operand_count};
    for (int i = 0; i < source->operand_count; i++) {
        const asm_operand *operand = &source->operands[i];
        as->place.offset = operand->offset;
        asm_value value = asm_evaluate(as, &operand->expression);
        bool is_number = value.kind == VALUE_NUMBER || value.kind == VALUE_BROKEN;
        if (value.kind == VALUE_NUMBER && isa_forms[source->mnemonic->first_row].operation == ISA_OP_BRA) {
            check_branch_target(as, &value);
            value.base = NULL;
        }
        uint32_t number = is_number || operand->is_immediate ? asm_addend(as, value) : (uint32_t)value.number;
        written.arguments[i] = (asm_argument){
            .shift = operand->shift,
            .is_immediate = operand->is_immediate,
            .is_indirect = operand->is_bracketed && !is_number,
            .kind = value.kind,
            .number = value.base ? UNLINKED : number,
            .base = value.base,
            .addend = number,
            .is_far = source->is_cached || as->source->options.has_far_jumps,
            .keyword = value.keyword,
            .offset = operand->offset,
        };
    }
    as->place = source->place;
    return written;
}

/* Lower is better. A form below the least size is a last resort. */
static int rank_of(const isa_form *form, int least_size)
{
    return form->size >= least_size ? form->size : 2 * ISA_MAX_PACKET_BYTES - form->size;
}

static bool explain_miss(assembler *as, const asm_instruction *source, near_miss miss)
{
    const char *name = source->mnemonic->name;
    int bits = 8 * source->mnemonic->size;
    if (!miss.form && bits)
        asm_fail(as, "'%s' has no %d-bit form with these operands", name, bits);
    if (!miss.form)
        asm_fail(as, "'%s' has no form with these operands", name);
    const asm_argument *argument = &miss.spelling->arguments[miss.pattern ? miss.operand : miss.operand - 1];
    as->place.offset = argument->offset ? argument->offset : as->place.offset;
    if (argument->base)
        asm_fail(as, "only the linker knows this address, and it cannot put one in this operand of '%s'", name);
    if (!miss.pattern)
        return asm_fail_if_settled(as, "the destination of this '%s' must be %s", name,
                                   miss.form->operation == ISA_OP_BUTT ? "an even register" : "its second source");
    if (miss.pattern[0] == '@' && bits)
        return asm_fail_if_settled(as, "the %d-bit '%s' cannot reach $%08x", bits, name, argument->number);
    if (miss.form->unit == ISA_ECU)
        return asm_fail_if_settled(as, "the target of '%s' is at an odd address", name);
    if (miss.pattern[0] == '@')
        return asm_fail_if_settled(as,
                                   "$%08x is not among the first 2048 units of data ROM, "
                                   "data RAM or the control registers: use a register",
                                   argument->number);
    char range[ISA_MAX_RANGE_TEXT];
    isa_field_range(miss.form->roles[isa_role_of_letter(strchr(miss.pattern, '#')[1])].field, range);
    return asm_fail_if_settled(as, "%d is out of range: '%s' takes %s here", (int32_t)argument->number, name, range);
}

/* llama drops the low bits of a misaligned data address, and sources rely on that. */
static bool round_address_down(assembler *as, near_miss miss, isa_instruction *chosen)
{
    if (!miss.form || miss.form->unit != ISA_MEM || !miss.pattern || miss.pattern[0] != '@')
        return false;
    asm_spelling rounded = *miss.spelling;
    asm_argument *address = &rounded.arguments[miss.operand];
    uint32_t alignment = 1U << isa_field_lowest_bit(miss.form->roles[ISA_ROLE_B].field);
    uint32_t written = address->number;
    if (address->base)
        return false;
    address->number &= -alignment;
    if (match_form((uint16_t)(miss.form - isa_forms), &rounded, 0, chosen, &miss) != MATCH)
        return false;
    as->place.offset = address->offset;
    asm_warn(as, "$%08x is not aligned to %u bytes, so this uses $%08x", written, alignment, address->number);
    return true;
}

bool asm_uses_symbols(const asm_instruction *source)
{
    for (int i = 0; i < source->operand_count; i++)
        if (source->operands[i].expression.node)
            return true;
    return false;
}

static bool awaits_linking(const assembler *as, uint32_t address)
{
    for (const asm_segment *segment = as->segments; segment && as->awaits_linking; segment = segment->next)
        if (segment->is_at_link_base && !segment->has_origin && address - segment->address <= segment->size)
            return true;
    return false;
}

/*
 * As in llama, whatever uses a label starts in its longest form, but bra and the jumps of uncached code start without a
 * prefix. Gives those a target that is near, and returns the least size that the form may have.
 */
static int assume_size(assembler *as, const asm_instruction *source, uint32_t address, asm_spelling *written)
{
    int least_size = as->keeps_sizes ? source->least_size : 0;
    if (!as->awaits_linking || !asm_uses_symbols(source))
        return least_size;
    bool is_first_pass = as->stage == STAGE_LONGEST;
    const isa_form *form = &isa_forms[source->mnemonic->first_row];
    bool is_relative = form->operation == ISA_OP_BRA;
    if (form->unit != ISA_ECU || (source->is_cached && !is_relative))
        return is_first_pass ? LONGEST_FORM : least_size;
    for (asm_argument *target = written->arguments; target < written->arguments + written->count; target++) {
        bool is_unlinked = !is_first_pass && !is_relative && awaits_linking(as, target->number);
        if (target->kind == VALUE_NUMBER && (is_first_pass || is_unlinked)) {
            target->number = is_relative ? address : ISA_IRAM_BASE;
            as->has_assumed_near = as->has_assumed_near || is_unlinked;
        }
    }
    return is_first_pass ? NEAR_JUMP : least_size;
}

bool asm_is_reversible(const asm_instruction *source)
{
    const asm_operand *first = source->operands;
    const char *name = source->mnemonic->name;
    return source->operand_count > 0 && first->is_immediate && (strcmp(name, "add") == 0 || strcmp(name, "sub") == 0) &&
           (first->expression.value.number < 0 || first->expression.value.number > INT32_MAX ||
            first->expression.value.scale);
}

/* No form has more than one field that the linker can fill. */
static asm_link link_of(const isa_form *form, const asm_spelling *written)
{
    object_field kind = OBJECT_IN_WORD;
    for (const asm_argument *argument = written->arguments; argument < written->arguments + written->count; argument++)
        for (const isa_role *role = form->roles; argument->base && role < form->roles + ISA_ROLE_COUNT; role++)
            if (role->field && role->fixed.kind == ISA_CONSTANT && asm_linker_fills(form, role->field, &kind))
                return (asm_link){argument->base, argument->addend, (uint8_t)kind};
    return (asm_link){0};
}

bool asm_select_form(assembler *as, asm_instruction *source, uint32_t address, isa_instruction *chosen, asm_link *link)
{
    asm_spelling written = evaluate_operands(as, source);
    const asm_mnemonic *mnemonic = source->mnemonic;
    mnemonic = mnemonic->kind == MNEMONIC_IO ? resolve_io(as, mnemonic, &written) : mnemonic;
    asm_update_old_operands(as, mnemonic->name, source->revision, &written);
    const char *shorter =
        mnemonic->size ? NULL : asm_shorter_instruction(mnemonic->name, &written, source->may_change_carry);
    mnemonic = shorter ? mnemonic_named(as, shorter) : mnemonic;
    int least_size = assume_size(as, source, address, &written);
    asm_spelling spellings[ASM_MAX_SPELLINGS];
    int spelling_count = asm_spellings(mnemonic->name, written, spellings);

    const isa_form *best = NULL;
    near_miss nearest = {0};
    for (int i = 0; i < spelling_count; i++) {
        for (uint16_t row = mnemonic->first_row; row < mnemonic->end_row; row++) {
            const isa_form *form = &isa_forms[row];
            if ((best && rank_of(form, least_size) >= rank_of(best, least_size)) ||
                !asm_row_has_mnemonic(row, mnemonic->name) || (mnemonic->size && form->size != mnemonic->size))
                continue;
            isa_instruction candidate;
            near_miss miss;
            match_result result = match_form(row, &spellings[i], address, &candidate, &miss);
            if (result == MATCH) {
                best = form;
                *chosen = candidate;
            } else if (result == OUT_OF_RANGE &&
                       (!nearest.form || (nearest.spelling == miss.spelling && miss.operand >= nearest.operand))) {
                nearest = miss;
            }
        }
    }
    if (!best && round_address_down(as, nearest, chosen))
        best = nearest.form;
    if (!best)
        return explain_miss(as, source, nearest);
    source->least_size = best->size;
    *link = link_of(best, &written);
    if (best->operation == ISA_OP_BRA && !mnemonic->size && chosen->a.value + FARTHEST_BRANCH >= 2U * FARTHEST_BRANCH)
        asm_fail_if_settled(as, "the target is 512 MB or more away: use jmp");
    return true;
}
