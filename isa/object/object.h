/* A relocatable COFF file, as the SDK's linker takes it. The structures borrow all that they point to. */
#ifndef ISA_OBJECT_OBJECT_H
#define ISA_OBJECT_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Where the linker puts an address. The numbers are the file's. */
typedef enum {
    OBJECT_IN_WORD,          /* 32 bits of data */
    OBJECT_IN_NEAR_JUMP,     /* within the core's own memory */
    OBJECT_IN_ALU_HIGH,      /* the three ALU types are named for where the low five bits go */
    OBJECT_IN_LOCAL_ADDRESS, /* of a byte. The next four are for 2, 4, 8 and 16 bytes. */
    OBJECT_IN_MOVE = 8,
    OBJECT_IN_STORED_VALUE,
    OBJECT_IN_INDEX_STEP,
    OBJECT_IN_FAR_JUMP,
    OBJECT_IN_ALU_MIDDLE,
    OBJECT_IN_ALU_LOW,
} object_field;

typedef struct {
    uint32_t offset; /* in the section, of the data or of the instruction with its prefix */
    uint32_t target; /* a section's number, or a symbol's index */
    uint32_t addend;
    uint8_t field; /* object_field */
    bool is_of_section;
} object_relocation;

/* Line 0 starts a file or a function, and then `offset` is the index of that symbol. */
typedef struct {
    uint32_t offset, line;
} object_line;

typedef struct {
    const char *name;
    uint32_t origin; /* 0 if the linker is to choose */
    uint32_t size, alignment;
    bool has_code, has_data;
    const uint8_t *bytes;
    object_relocation *relocations;
    object_line *lines;
    size_t relocation_count, line_count;
} object_section;

/* Numbers that a symbol has in place of a section's. */
enum { OBJECT_UNDEFINED = 0, OBJECT_ABSOLUTE = -1, OBJECT_DEBUG_ONLY = -2 };

/* COFF's storage classes. */
enum {
    OBJECT_EXTERNAL = 2,
    OBJECT_STATIC = 3,
    OBJECT_STRUCT_TAG = 10,
    OBJECT_UNION_TAG = 12,
    OBJECT_TYPEDEF = 13,
    OBJECT_ENUM_TAG = 15,
    OBJECT_BLOCK_MARK = 100,
    OBJECT_FUNCTION_MARK = 101,
    OBJECT_END_OF_TAG = 102,
    OBJECT_FILE = 103,
};

enum { OBJECT_DIMENSIONS = 4 };

/* What follows a symbol in the table. */
typedef enum {
    OBJECT_NO_DETAILS,
    OBJECT_FILE_NAME,
    OBJECT_SECTION_SIZES,
    OBJECT_FUNCTION_DETAILS,
    OBJECT_TYPE_DETAILS, /* of a variable, a tag, or a mark */
} object_details;

/* An index of a symbol is its place in `symbols`. The file's own indexes count the details too. */
typedef struct {
    const char *name; /* for a file, that file's */
    uint32_t value;
    int16_t section; /* counted from 1 */
    uint16_t type;
    uint8_t storage_class;
    uint8_t details; /* object_details */

    uint32_t tag, end; /* indexes, or 0: its type's tag, and the symbol after those that belong to it */
    uint32_t size;
    uint32_t first_line; /* of a function, among its section's lines */
    uint16_t line, dimensions[OBJECT_DIMENSIONS];
} object_symbol;

typedef struct {
    object_section *sections;
    object_symbol *symbols;
    size_t section_count, symbol_count;
} object_file;

/* Each fails for want of memory, or if the stream does. */
bool object_write(const object_file *object, FILE *stream);

/* As the one member of a library, with the index that the linker searches. */
bool object_write_library(const object_file *object, FILE *stream);

#endif
