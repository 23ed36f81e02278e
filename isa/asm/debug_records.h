/* What the SDK's compiler says of its C source, in .file, .ln and .def, for an object file to pass on. */
#ifndef ISA_ASM_DEBUG_RECORDS_H
#define ISA_ASM_DEBUG_RECORDS_H

#include "isa/asm/state.h"

typedef enum { RECORD_FILE, RECORD_LINE, RECORD_SYMBOL, RECORD_END_OF_FUNCTION } asm_record_kind;

typedef struct asm_record {
    asm_record_kind kind;
    asm_place place;
    object_symbol symbol; /* all that the source gives as it is. A RECORD_LINE has its line in `size`. */
    asm_expression value;
    asm_segment *segment;  /* that was being filled */
    asm_symbol *described; /* the label or common area of the same name, if that is its value */
    asm_symbol *tag_name;
    const struct asm_record *tag; /* NULL if its record was still to come */
    uint32_t index;               /* among the object's symbols, once it is there */
    struct asm_record *next;
} asm_record;

static inline bool asm_is_tag(const object_symbol *symbol)
{
    return symbol->storage_class == OBJECT_STRUCT_TAG || symbol->storage_class == OBJECT_UNION_TAG ||
           symbol->storage_class == OBJECT_ENUM_TAG;
}

#endif
