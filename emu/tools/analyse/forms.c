#include "emu/tools/analyse/forms.h"

typedef struct {
    const isa_instruction *original;
    unsigned named_roles;
    form_choice *choices;
    int count;
} form_search;

static bool role_takes(const isa_role *role, isa_operand operand, bool is_named)
{
    if (role->fixed.kind != operand.kind || role->fixed.lanes != operand.lanes)
        return false;
    if (!role->field)
        return !is_named && role->fixed.reg == operand.reg && role->fixed.value == operand.value;
    if (operand.kind == ISA_CONSTANT)
        return isa_field_holds(role->field, operand.value);
    return (role->fixed.reg < GENERAL_REGISTERS) == (operand.reg < GENERAL_REGISTERS);
}

static bool row_takes(const isa_form *row, const form_choice *shape, unsigned named_roles)
{
    if (row->operation != shape->instruction.operation)
        return false;
    for (isa_role_index role = 0; role < ISA_ROLE_COUNT; role++) {
        bool is_register = shape->needs_register && role == ISA_ROLE_A;
        isa_operand operand =
            is_register ? (isa_operand){ISA_REGISTER, 0, 1, 0} : isa_get_operand(&shape->instruction, role);
        const isa_field *field = row->roles[role].field;
        const isa_field *written = isa_forms[shape->instruction.form].roles[role].field;
        bool is_named = named_roles >> role & 1;
        if (!role_takes(&row->roles[role], operand, is_named) ||
            (is_named && written && field->notation != written->notation))
            return false;
    }
    return true;
}

static uint8_t tied_role_of(const isa_form *row)
{
    const isa_role *dest = &row->roles[ISA_ROLE_DEST];
    for (isa_role_index role = 0; role < ISA_ROLE_DEST; role++)
        if (dest->field && dest->fixed.reg < GENERAL_REGISTERS && row->roles[role].field == dest->field)
            return (uint8_t)role;
    return NOT_TIED;
}

static bool is_as_good(const form_choice *one, const form_choice *other)
{
    return one->instruction.operation == other->instruction.operation && one->size <= other->size &&
           (one->tied_role == NOT_TIED || one->tied_role == other->tied_role);
}

static void offer(form_search *search, form_choice choice)
{
    int kept = 0;
    for (int i = 0; i < search->count; i++)
        if (is_as_good(&search->choices[i], &choice))
            return;
    for (int i = 0; i < search->count; i++)
        if (!is_as_good(&choice, &search->choices[i]))
            search->choices[kept++] = search->choices[i];
    search->count = kept;
    if (search->count < MOST_FORMS)
        search->choices[search->count++] = choice;
}

static void offer_rows(form_search *search, form_choice shape)
{
    for (uint16_t row = 0; row < isa_form_count; row++) {
        if (!row_takes(&isa_forms[row], &shape, search->named_roles))
            continue;
        form_choice choice = shape;
        choice.instruction.form = row;
        choice.size = isa_forms[row].size;
        choice.tied_role = tied_role_of(&isa_forms[row]);
        offer(search, choice);
    }
}

static isa_operand number(uint32_t value)
{
    return (isa_operand){.kind = ISA_CONSTANT, .value = value};
}

static void offer_equivalent(form_search *search, isa_operation operation, isa_operand a, isa_operand b,
                             isa_operand shift, uint8_t negated)
{
    form_choice shape = {*search->original, .negated = negated, .is_equivalent = true};
    shape.needs_register = (operation == ISA_OP_ADDM || operation == ISA_OP_SUBM) && a.kind == ISA_CONSTANT;
    shape.instruction.operation = (uint8_t)operation;
    shape.instruction.a = a;
    shape.instruction.b = b;
    shape.instruction.shift = shift;
    offer_rows(search, shape);
}

/* Each gives the same register, but other flags. */
static void offer_equivalents(form_search *search)
{
    static const isa_operand none;
    const isa_instruction *in = search->original;
    bool adds = in->operation == ISA_OP_ADD || in->operation == ISA_OP_ADDM;
    bool is_plain = in->shift.kind == ISA_ABSENT && in->a.kind == ISA_REGISTER;
    switch (in->operation) {
    case ISA_OP_ADD:
    case ISA_OP_SUB:
        if (in->a.kind == ISA_CONSTANT && (int32_t)in->a.value < 0 && in->shift.kind == ISA_ABSENT)
            offer_equivalent(search, adds ? ISA_OP_SUB : ISA_OP_ADD, number(-in->a.value), in->b, none,
                             1 << ISA_ROLE_A);
        offer_equivalent(search, adds ? ISA_OP_ADDM : ISA_OP_SUBM, in->a, in->b, in->shift, 0);
        break;
    case ISA_OP_ADDM:
    case ISA_OP_SUBM: offer_equivalent(search, adds ? ISA_OP_ADD : ISA_OP_SUB, in->a, in->b, none, 0); break;
    case ISA_OP_OR:
        if (is_plain && in->b.kind == ISA_CONSTANT && in->b.value == 0)
            offer_equivalent(search, ISA_OP_MV_S, in->a, none, none, 0);
        break;
    case ISA_OP_MV_S:
        if (is_plain)
            offer_equivalent(search, ISA_OP_OR, in->a, number(0), none, 0);
        break;
    case ISA_OP_ASL:
        offer_equivalent(search, ISA_OP_MUL, number(1), in->a, number(-in->shift.value), 1 << ISA_ROLE_SHIFT);
        break;
    case ISA_OP_AS:
        if (in->shift.kind == ISA_CONSTANT)
            offer_equivalent(search, ISA_OP_MUL, number(1), in->a, in->shift, 0);
        break;
    default: break;
    }
}

int forms_of(const isa_instruction *instruction, place_set needed_flags, unsigned named_roles,
             form_choice choices[MOST_FORMS])
{
    form_search search = {instruction, named_roles, choices, 0};
    offer_rows(&search, (form_choice){.instruction = *instruction});
    if (!needed_flags && instruction->dest.kind != ISA_ABSENT)
        offer_equivalents(&search);
    return search.count;
}
