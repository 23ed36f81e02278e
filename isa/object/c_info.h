/* What a program's debug information says about its C: types, variables and functions. Names have no underscore. */
#ifndef ISA_OBJECT_C_INFO_H
#define ISA_OBJECT_C_INFO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { C_VOID, C_INTEGER, C_ENUM, C_FLOAT, C_POINTER, C_ARRAY, C_STRUCT, C_UNION, C_FUNCTION } c_kind;

/* The file of something that every file can see. */
#define C_ANY_FILE UINT32_MAX

typedef struct {
    const char *name;
    const struct c_type *type; /* NULL for an enumerator */
    uint32_t offset;           /* in bytes; in bits from the top of the first byte for a bit-field; or a value */
    uint32_t bits;             /* of a bit-field, or 0 */
} c_member;

typedef struct c_type {
    c_kind kind;
    uint32_t size; /* 0 if it is not known */
    bool is_signed;
    const char *name;            /* such as "int" or "struct rock"; NULL for a pointer, an array or a function */
    const struct c_type *target; /* of those three */
    uint32_t count;              /* of elements or members */
    c_member *members;
} c_type;

/* A typedef, or a tag with its keyword. */
typedef struct {
    const char *name;
    const c_type *type;
    uint32_t file;
} c_type_name;

typedef enum { C_AT_ADDRESS, C_IN_FRAME, C_IN_REGISTER } c_storage;

typedef struct {
    const char *name;
    const c_type *type;
    c_storage storage;
    uint32_t where; /* the address, the offset in the frame, or the register's number */
    bool is_argument;
    int32_t passed_at; /* the offset in the frame that an argument was first described at, or INT32_MIN */
    enum { C_MAY_CHANGE, C_CHANGES, C_NEVER_CHANGES } fate; /* of an argument in a register, if its source was found */
    uint32_t start, end;                                    /* the code of a local's block */
    uint32_t file; /* that a variable outside functions is private to, or C_ANY_FILE */
} c_variable;

typedef struct {
    const char *name;
    const c_type *type;
    bool is_static;
    uint16_t section;
    uint32_t start, end;
    uint32_t body;            /* after the code that sets up its frame */
    uint32_t unit, file;      /* the file that was compiled, and the one with the function's text */
    uint32_t line, last_line; /* of its braces */
    size_t variable_count;
    c_variable *variables; /* its arguments, then each block's locals before those of the blocks within it */
} c_function;

typedef struct {
    size_t function_count, global_count, type_name_count;
    c_function *functions; /* in order of section, then of address */
    c_variable *globals;
    c_type_name *type_names;
    struct c_block *memory; /* that all of this is in */
} c_info;

typedef enum {
    C_TYPE_VOID,
    C_TYPE_CHAR,
    C_TYPE_SHORT,
    C_TYPE_INT,
    C_TYPE_LONG,
    C_TYPE_LONG_LONG,
    C_TYPE_UNSIGNED_CHAR, /* and the other unsigned ones in the same order */
    C_TYPE_UNSIGNED_SHORT,
    C_TYPE_UNSIGNED,
    C_TYPE_UNSIGNED_LONG,
    C_TYPE_UNSIGNED_LONG_LONG,
    C_TYPE_FLOAT,
    C_TYPE_DOUBLE,
    C_BASIC_TYPES
} c_basic_type;

extern const c_type c_basic_types[C_BASIC_TYPES];

/* Zeros that last until c_info_free. NULL if there is no memory; likewise for the next two. */
void *c_info_allocate(c_info *info, size_t size);
const c_type *c_info_pointer_to(c_info *info, const c_type *target);
const c_type *c_info_array_of(c_info *info, const c_type *element, uint32_t count);

void c_info_free(c_info *info);

/* The function whose code has this address, or NULL. */
const c_function *c_info_function_at(const c_info *info, uint16_t section, uint32_t address);

/* Each prefers what `file` defines, and then what is not private to another file. NULL if there is none. */
const c_function *c_info_function_named(const c_info *info, const char *name, uint32_t file);
const c_variable *c_info_global_named(const c_info *info, const char *name, uint32_t file);
const c_type *c_info_type_named(const c_info *info, const char *name, uint32_t file);
const c_member *c_info_enumerator_named(const c_info *info, const char *name, uint32_t file, const c_type **type);

const c_member *c_type_member_named(const c_type *type, const char *name);

/* The 64-bit twin of a long, which COFF gives the same code; NULL for any other type. */
const c_type *c_type_widened(const c_type *type);

static inline bool c_type_has_fields(const c_type *type)
{
    return type->kind == C_STRUCT || type->kind == C_UNION;
}

typedef struct {
    char text[200];
} c_type_text;

/* As in a cast, such as "struct rock *[3]". */
c_type_text c_type_describe(const c_type *type);

#endif
