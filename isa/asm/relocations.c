/*
 * Addresses that are left for the linker. In an object file, a segment without an origin is laid out from 0, and a name
 * that is not defined stands for itself. A value then has a base, which only adding or subtracting a number keeps.
 */
#include "isa/asm/state.h"
#include "isa/table.h"

#include <string.h>

enum { WHOLE_PREFIX_BITS = 27, HIGH_AT = 21, MIDDLE_AT = 16 };

asm_value asm_address_in(const asm_segment *segment, uint32_t address)
{
    asm_value value = asm_number(address);
    value.base = segment->base;
    return value;
}

/* Modules have their own definitions for a name that they only use, so the global symbol keeps the one base. */
asm_value asm_external(assembler *as, const char *name)
{
    asm_symbol *symbol = asm_global_symbol(as, name, strlen(name));
    if (!symbol->external) {
        symbol->external = asm_allocate(as, sizeof *symbol->external);
        symbol->external->name = symbol->name;
    }
    asm_value value = asm_number(0);
    value.base = symbol->external;
    return value;
}

void asm_fail_unlinked(assembler *as, const asm_base *base)
{
    asm_fail(as, "only the linker knows %s'%s'%s, and all that it can do is add a number to it",
             base->segment ? "the address of the segment " : "", base->name,
             base->segment ? "" : ", which is not defined here");
}

asm_value asm_apply_to_base(assembler *as, int operation, const asm_base *base, asm_value left, asm_value right)
{
    bool cancels = operation == OP_SUBTRACT && left.base == right.base;
    bool is_offset = operation == OP_ADD ? !left.base || !right.base : operation == OP_SUBTRACT && !right.base;
    if (!cancels && !is_offset)
        asm_fail_unlinked(as, base);
    left.base = right.base = NULL;
    asm_value result = asm_apply(as, operation, left, right);
    if (result.scale && !cancels)
        asm_fail_unlinked(as, base);
    result.base = cancels ? NULL : base;
    return result;
}

uint32_t asm_addend(assembler *as, asm_value value)
{
    value.base = NULL;
    return asm_integer(as, value);
}

bool asm_linker_fills(const isa_form *form, const isa_field *field, object_field *kind)
{
    const isa_slice *slices = field->slices;
    if (form->unit == ISA_ECU) {
        *kind = isa_form_has_prefix(form) ? OBJECT_IN_FAR_JUMP : OBJECT_IN_NEAR_JUMP;
        return field->notation != ISA_RELATIVE;
    }
    if (field->coding == ISA_LOCAL_ADDRESS) {
        *kind = OBJECT_IN_LOCAL_ADDRESS + isa_field_lowest_bit(field);
        return !isa_form_has_prefix(form);
    }
    if (form->unit == ISA_RCU)
        *kind = OBJECT_IN_INDEX_STEP;
    else if (form->unit == ISA_MEM)
        *kind = slices[0].width == WHOLE_PREFIX_BITS ? OBJECT_IN_MOVE : OBJECT_IN_STORED_VALUE;
    else if (slices[1].at == HIGH_AT)
        *kind = OBJECT_IN_ALU_HIGH;
    else
        *kind = slices[1].at == MIDDLE_AT ? OBJECT_IN_ALU_MIDDLE : OBJECT_IN_ALU_LOW;
    return slices[0].at >= ISA_PREFIX_AT;
}

void asm_add_relocation(assembler *as, asm_segment *segment, uint32_t address, asm_link link)
{
    segment->relocations = asm_grow_in_arena(as, segment->relocations, segment->relocation_count,
                                             &segment->relocation_capacity, sizeof *segment->relocations);
    segment->relocations[segment->relocation_count++] = (asm_relocation){address - segment->address, link};
}
