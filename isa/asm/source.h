/* Source as the assembler reads it: files, places in them, tokens, and the stack of includes and macro uses. */
#ifndef ISA_ASM_SOURCE_H
#define ISA_ASM_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct assembler assembler;
typedef struct asm_symbol asm_symbol;

typedef struct asm_file {
    const char *name;
    const char *text; /* a NUL follows, and it may hold others */
    uint32_t size;
    uint32_t index;        /* among the image's files */
    uint32_t object_index; /* of its symbol in an object file */
    bool was_read, is_included;
    bool has_stray_returns; /* a CR alone is so rare in it that one in a comment is taken for a slip */
    struct asm_file *next;
} asm_file;

typedef struct {
    const struct asm_reading *reading;
    uint32_t offset, line;
    uint32_t order; /* counts lines as they are read */
    bool is_quiet;  /* under .nowarnings */
} asm_place;

/* One pass over a file or a macro's body. */
typedef struct asm_reading {
    asm_file *file;
    const char *macro; /* its name, or NULL for a file */
    asm_place caller;  /* the .include or the macro's use; it has no reading for a source on the command line */
} asm_reading;

typedef enum { TOKEN_NEWLINE, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK, TOKEN_BAD } asm_token_kind;

typedef struct {
    asm_token_kind kind;
    uint32_t offset, line;
    uint32_t length;    /* of a number's text, which has no NUL */
    uint32_t scope;     /* of a local name that is a macro's argument, else 0 */
    bool is_integer;    /* a number without a point or an exponent */
    const char *text;   /* a string's lacks its quotes; a bad token's is the complaint */
    asm_symbol *symbol; /* a name's entry in the global scope */
    double number;
} asm_token;

typedef struct {
    uint32_t offset, line;
} asm_cursor;

typedef struct {
    const asm_token *first, *end;
} asm_tokens;

/* The arguments of one use of a macro. */
typedef struct asm_binding {
    const struct asm_macro *macro;
    const asm_tokens *arguments;
} asm_binding;

typedef struct asm_macro {
    const char *name;
    asm_file *file;
    asm_cursor body;
    uint32_t body_end;
    int parameter_count;
    asm_symbol **parameters;
    const asm_binding *outer; /* of the macro whose use defined this one */
} asm_macro;

typedef struct {
    const asm_reading *reading;
    const asm_binding *binding; /* NULL in a file */
    bool is_repeat;             /* the text has been read before, so it counts against the limit on expansion */
    asm_cursor line_start, cursor;
    uint32_t end;
    uint32_t outer_scope; /* these two are put back at its end */
    const asm_symbol *outer_module;
    int first_block; /* of the .if and .while blocks opened here */

    /* The line in hand, which ends with a TOKEN_NEWLINE. */
    asm_token *tokens;
    size_t token_count, token_capacity;
    const asm_token *token;
} asm_input;

/* What messages call a definition from the options. */
extern const char ASM_OPTION_FILE[];

/* lexer.c */

/* Scans the token at the input's cursor, and moves past it. At the input's end it gives a TOKEN_NEWLINE. */
asm_token asm_scan_token(assembler *as, asm_input *input, bool starts_statement);

/* input.c */

void asm_push_file(assembler *as, asm_file *file);
void asm_push_macro(assembler *as, const asm_binding *binding);
void asm_pop_input(assembler *as);

/* Returns false at the end of the innermost input. */
bool asm_read_line(assembler *as);

/* files.c */

/* Copies the text, turning UTF-16 into UTF-8. */
asm_file *asm_add_file(assembler *as, const char *name, const char *text, size_t size);

/* Each searches for a file that the source names, and reads it. */
asm_file *asm_include_text(assembler *as, const char *name);
const uint8_t *asm_include_bytes(assembler *as, const char *name, size_t *size);

/* tokens.c */

bool asm_is_mark(const asm_token *token, const char *mark);
bool asm_is_word(const asm_token *token, const char *lower_case_word);
bool asm_at_statement_end(const assembler *as);
bool asm_accept(assembler *as, const char *mark);
void asm_expect(assembler *as, const char *mark);
const asm_token *asm_take(assembler *as, asm_token_kind kind, const char *what);
_Noreturn void asm_fail_expecting(assembler *as, const char *what);
void asm_skip_line(assembler *as);
asm_place asm_place_of(const assembler *as, const asm_token *token);

/* Joins strings that follow one another, and leaves their escapes alone. */
const char *asm_take_strings(assembler *as, const char *what);

#endif
