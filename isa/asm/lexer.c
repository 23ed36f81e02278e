/* Cuts source text into tokens, and reads them for the parsers. A bad token is an error only if it is reached. */
#include "isa/asm/state.h"

#include <ctype.h>
#include <string.h>

/* The longer of two that start alike comes first. */
static const char *const MARKS[] = {",",  "#", "(",  ")",  "{",  "}",  "::", ":",  "[", "]",  "+",
                                    "-",  "*", "/",  "~",  "^",  "==", "=",  "!=", "!", "&&", "&",
                                    "||", "|", "<<", "<=", "<>", "<",  ">>", ">=", ">"};

enum { NOT_A_DIGIT = 36 };

typedef struct {
    const char *at; /* the text ends with a NUL at `end`, and may hold others */
    const char *end;
    int line;
} scanner;

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static void skip_line_end(scanner *in)
{
    in->at += in->at[0] == '\r' && in->at[1] == '\n' ? 2 : 1;
    in->line++;
}

/* Returns false if the comment has no end. */
static bool skip_block_comment(scanner *in)
{
    for (in->at += 2; in->at < in->end;) {
        if (in->at[0] == '*' && in->at[1] == '/') {
            in->at += 2;
            return true;
        }
        if (is_line_end(*in->at))
            skip_line_end(in);
        else
            in->at++;
    }
    return false;
}

static bool skip_blanks(scanner *in)
{
    for (;;) {
        if (*in->at == ' ' || *in->at == '\t' || *in->at == '\f') {
            in->at++;
        } else if (*in->at == ';' || (in->at[0] == '/' && in->at[1] == '/')) {
            while (in->at < in->end && !is_line_end(*in->at))
                in->at++;
        } else if (in->at[0] == '/' && in->at[1] == '*') {
            if (!skip_block_comment(in))
                return false;
        } else {
            return true;
        }
    }
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static int digit_value(char c)
{
    if (isdigit((unsigned char)c))
        return c - '0';
    return isalpha((unsigned char)c) ? tolower((unsigned char)c) - 'a' + 10 : NOT_A_DIGIT;
}

static bool scan_digits(scanner *in, int base, double *number)
{
    const char *first = in->at;
    for (*number = 0; digit_value(*in->at) < base; in->at++)
        *number = *number * base + digit_value(*in->at);
    return in->at > first;
}

static bool scan_number(scanner *in, double *number)
{
    int base = 10;
    int second = tolower((unsigned char)in->at[1]);
    if (in->at[0] == '$') {
        base = 16;
        in->at++;
    } else if (in->at[0] == '0' && (second == 'x' || second == 'b')) {
        base = second == 'x' ? 16 : 2;
        in->at += 2;
    }
    bool is_valid = scan_digits(in, base, number);
    for (; is_name_character(*in->at) || *in->at == '.'; in->at++)
        is_valid = false;
    return is_valid;
}

static asm_token bad_token(const char *complaint)
{
    return (asm_token){.kind = TOKEN_BAD, .text = complaint};
}

static asm_token scan_string(assembler *as, scanner *in)
{
    const char *first = ++in->at;
    for (; *in->at != '"'; in->at++) {
        if (*in->at == '\\')
            in->at++;
        if (*in->at == '\0' || is_line_end(*in->at))
            return bad_token("the string has no closing quote");
    }
    return (asm_token){.kind = TOKEN_STRING, .text = asm_copy_text(as, first, (size_t)(in->at++ - first))};
}

static asm_token scan_token(assembler *as, scanner *in)
{
    const char *first = in->at;
    if (is_line_end(*first)) {
        skip_line_end(in);
        return (asm_token){.kind = TOKEN_NEWLINE, .text = ""};
    }
    if (*first == '"')
        return scan_string(as, in);
    if (isdigit((unsigned char)*first) || *first == '$') {
        double number = 0;
        if (!scan_number(in, &number))
            return bad_token("the number is malformed: write an integer in decimal, or after $, 0x or 0b");
        return (asm_token){TOKEN_NUMBER, .text = asm_copy_text(as, first, (size_t)(in->at - first)), .number = number};
    }
    if (is_name_character(*first) || ((*first == '.' || *first == '`') && is_name_character(first[1]))) {
        in->at++;
        while (is_name_character(*in->at) || (*first == '.' && *in->at == '.'))
            in->at++;
        return (asm_token){.kind = TOKEN_NAME, .text = asm_copy_text(as, first, (size_t)(in->at - first))};
    }
    for (size_t i = 0; i < sizeof MARKS / sizeof MARKS[0]; i++) {
        if (strncmp(first, MARKS[i], strlen(MARKS[i])) == 0) {
            in->at += strlen(MARKS[i]);
            return (asm_token){.kind = TOKEN_MARK, .text = MARKS[i]};
        }
    }
    in->at++;
    return bad_token("a character here has no meaning in assembly source");
}

const asm_token *asm_tokenize(assembler *as, const char *text, size_t size)
{
    const char *copy = size ? asm_copy_text(as, text, size) : "";
    scanner in = {copy, copy + size, 1};
    asm_token *tokens = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (;;) {
        if (count + 2 > capacity)
            tokens = asm_grow(as, tokens, count, &capacity, sizeof *tokens);
        int line = in.line;
        if (!skip_blanks(&in)) {
            tokens[count] = bad_token("the comment has no closing */");
        } else if (in.at < in.end) {
            line = in.line;
            tokens[count] = scan_token(as, &in);
        } else {
            break;
        }
        tokens[count++].line = line;
    }
    tokens[count] = (asm_token){.kind = TOKEN_NEWLINE, .line = in.line, .text = ""};
    tokens[count + 1] = (asm_token){.kind = TOKEN_END, .line = in.line, .text = ""};
    return tokens;
}

bool asm_is_mark(const asm_token *token, const char *mark)
{
    return token->kind == TOKEN_MARK && strcmp(token->text, mark) == 0;
}

bool asm_accept(assembler *as, const char *mark)
{
    if (!asm_is_mark(as->input.token, mark))
        return false;
    as->input.token++;
    return true;
}

void asm_fail_expecting(assembler *as, const char *what)
{
    const asm_token *token = as->input.token;
    if (token->kind == TOKEN_BAD)
        asm_fail(as, "%s", token->text);
    if (token->kind == TOKEN_NEWLINE)
        asm_fail(as, "expected %s before the end of the line", what);
    asm_fail(as, "expected %s, not '%s'", what, token->text);
}

void asm_expect(assembler *as, const char *mark)
{
    if (!asm_accept(as, mark))
        asm_fail_expecting(as, mark);
}

const asm_token *asm_take(assembler *as, asm_token_kind kind, const char *what)
{
    if (as->input.token->kind != kind)
        asm_fail_expecting(as, what);
    return as->input.token++;
}
