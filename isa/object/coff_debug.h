/* What the readers of a COFF file's debug information share. */
#ifndef ISA_OBJECT_COFF_DEBUG_H
#define ISA_OBJECT_COFF_DEBUG_H

#include "isa/object/coff_layout.h"
#include "isa/object/formats.h"

/* A symbol table that lies within the file. */
typedef struct {
    const uint8_t *records, *strings;
    uint32_t count, strings_size;
} coff_table;

typedef struct {
    uint32_t index, next; /* its own, and the next one's after its auxiliary records */
    uint32_t value;
    int16_t section;
    uint16_t type;
    uint8_t class;
    const uint8_t *auxiliary; /* the first, or NULL */
} coff_symbol;

coff_symbol coff_symbol_at(const coff_table *table, uint32_t index);

/* False if the name is outside the string table. */
bool coff_symbol_name(const coff_table *table, coff_symbol symbol, char name[IMAGE_LONGEST_NAME + 1]);

/* Each object file ends with one of these for each of its sections, in its own order. */
static inline bool coff_names_a_section(coff_symbol symbol)
{
    return symbol.class == CLASS_STATIC && symbol.auxiliary && symbol.type == TYPE_NONE;
}

/* What a symbol has been found to define, for the records that refer to it by its index. */
typedef struct {
    c_type *tag;
    c_function *function;
    bool has_lines; /* it names a source file that is worth showing */
    uint32_t file;  /* that file's index in the image plus 1, once it has one */
} coff_meaning;

typedef struct {
    image_reader *file;
    coff_table table;
    coff_meaning *meanings; /* for each record */
    aries_error flaw;
} coff_debug;

/* Each of these sets the flaw if it fails. */
bool coff_read_c(coff_debug *debug);
bool coff_read_lines(coff_debug *debug, const uint8_t *section_headers, size_t count);

/* The index in the image of the file that a CLASS_FILE symbol names. */
bool coff_file_of(coff_debug *debug, coff_symbol symbol, uint32_t *file);
void coff_file_name(const coff_table *table, coff_symbol symbol, char name[IMAGE_LONGEST_NAME + 1]);

/* A name without C's underscore and after `prefix`, or a type. They are in the image's memory, and NULL on failure. */
const char *coff_c_name(coff_debug *debug, coff_symbol symbol, const char *prefix);
const c_type *coff_c_type(coff_debug *debug, coff_symbol symbol);

/* Reads a struct, union or enum, whose members follow its tag. */
bool coff_read_tag(coff_debug *debug, coff_symbol tag);

void *coff_allocate(coff_debug *debug, size_t size);
bool coff_refuse(coff_debug *debug, coff_symbol symbol, const char *cause);

#endif
