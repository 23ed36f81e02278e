/* Cuts source text into tokens. A bad token is an error only if the parser reaches it. */
#include "isa/asm/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The longer of two that start alike comes first. */
static const char *const MARKS[] = {",",  "#", "(",  ")",  "{",  "}",  "::", ":",  "[", "]",  "+",
                                    "-",  "*", "/",  "~",  "^",  "==", "=",  "!=", "!", "&&", "&",
                                    "||", "|", "<<", "<=", "<>", "<",  ">>", ">=", ">"};

/* A byte-order mark, and the space that does not break, in UTF-8 and in Latin-1. */
static const char *const WIDE_BLANKS[] = {"\xef\xbb\xbf", "\xc2\xa0", "\xa0"};

enum { NOT_A_DIGIT = 36, DOS_END_OF_FILE = 0x1a, EXACT_DIGITS = 15 };

typedef struct {
    const char *text, *at, *end; /* a NUL follows the file's text, so looking ahead is safe */
    uint32_t line;
} scanner;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_name_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '.';
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* A file that went through two conversions has CR CR LF. */
static void advance(scanner *in)
{
    if (is_line_end(*in->at))
        in->line++;
    if (in->at[0] == '\r' && in->at[1] == '\r' && in->at[2] == '\n')
        in->at++;
    in->at += in->at[0] == '\r' && in->at[1] == '\n' ? 2 : 1;
}

static void skip_to_line_end(scanner *in)
{
    while (in->at < in->end && !is_line_end(*in->at))
        in->at++;
}

static void skip_line_comment(assembler *as, scanner *in)
{
    skip_to_line_end(in);
    while (as->input->reading->file->has_stray_returns && *in->at == '\r' && !is_line_end(in->at[1]) &&
           in->at + 1 < in->end) {
        asm_warn(as, "the comment holds a CR, and runs on past it as in llama");
        in->at++;
        skip_to_line_end(in);
    }
}

static bool skip_block_comment(scanner *in)
{
    for (in->at += 2; in->at < in->end; advance(in)) {
        if (in->at[0] == '*' && in->at[1] == '/') {
            in->at += 2;
            return true;
        }
    }
    return false;
}

/* Stops at the closing quote. Returns false if the line has none. */
static bool find_string_end(scanner *in)
{
    for (in->at++; *in->at != '"'; in->at++) {
        if (*in->at == '\\')
            in->at++;
        if (*in->at == '\0' || is_line_end(*in->at))
            return false;
    }
    return true;
}

/* A packet may hold "before (...)" or "after (...)", with Lisp for the vendor's debugger. */
static bool skip_debugger_method(scanner *in)
{
    size_t word = strncmp(in->at, "before", 6) == 0 ? 6 : strncmp(in->at, "after", 5) == 0 ? 5 : 0;
    const char *bracket = in->at + word + strspn(in->at + word, " \t");
    if (word == 0 || *bracket != '(')
        return false;
    scanner ahead = *in;
    int depth = 0;
    for (ahead.at = bracket; ahead.at < ahead.end; advance(&ahead)) {
        if (*ahead.at == ';')
            skip_to_line_end(&ahead);
        else if (*ahead.at == '"')
            find_string_end(&ahead);
        else if (*ahead.at == '\\')
            ahead.at++;
        else if ((depth += (*ahead.at == '(') - (*ahead.at == ')')) == 0)
            break;
    }
    *in = ahead;
    in->at = in->at < in->end ? in->at + 1 : in->end;
    return true;
}

static size_t wide_blank_at(const char *text)
{
    for (size_t i = 0; (unsigned char)*text >= 0x80 && i < sizeof WIDE_BLANKS / sizeof WIDE_BLANKS[0]; i++)
        if (strncmp(text, WIDE_BLANKS[i], strlen(WIDE_BLANKS[i])) == 0)
            return strlen(WIDE_BLANKS[i]);
    return 0;
}

/* Returns false, and stays at the comment, if one has no end. */
static bool skip_blanks(assembler *as, scanner *in)
{
    while (in->at < in->end) {
        scanner start = *in;
        if (*in->at == ' ' || *in->at == '\t' || *in->at == '\f' || *in->at == '\v') {
            in->at++;
        } else if (*in->at == ';' || (in->at[0] == '/' && in->at[1] == '/')) {
            skip_line_comment(as, in);
        } else if (in->at[0] == '/' && in->at[1] == '*') {
            if (!skip_block_comment(in)) {
                *in = start;
                return false;
            }
        } else if (*in->at == DOS_END_OF_FILE) {
            in->at = in->end;
        } else if (wide_blank_at(in->at)) {
            in->at += wide_blank_at(in->at);
        } else {
            break;
        }
    }
    return true;
}

static asm_token bad_token(const char *complaint)
{
    return (asm_token){.kind = TOKEN_BAD, .text = complaint};
}

static int digit_value(char c)
{
    return is_digit(c) ? c - '0' : is_letter(c) ? (c | 0x20) - 'a' + 10 : NOT_A_DIGIT;
}

static bool scan_digits(scanner *in, double base, double *number)
{
    const char *first = in->at;
    for (*number = 0; digit_value(*in->at) < base; in->at++)
        *number = *number * base + digit_value(*in->at);
    return in->at > first && base <= NOT_A_DIGIT;
}

/* strtod gets the digits without their point, which it would read by the locale. */
static double real_number(assembler *as, const char *first, const char *end)
{
    const char *point = first + strspn(first, "0123456789");
    const char *fraction = point + (*point == '.');
    int places = (int)strspn(fraction, "0123456789");
    long exponent = fraction + places < end ? strtol(fraction + places + 1, NULL, 10) : 0;
    exponent = exponent < INT16_MIN ? INT16_MIN : exponent > INT16_MAX ? INT16_MAX : exponent;
    return strtod(asm_format(as, "%.*s%.*se%ld", (int)(point - first), first, places, fraction, exponent - places),
                  NULL);
}

static bool scan_decimal(assembler *as, scanner *in, asm_token *token)
{
    const char *first = in->at;
    scan_digits(in, 10, &token->number);
    if (*in->at == '$') {
        in->at++;
        return token->number >= 2 && token->number <= NOT_A_DIGIT && scan_digits(in, token->number, &token->number);
    }
    const char *whole_end = in->at;
    if (*in->at == '.')
        in->at += 1 + strspn(in->at + 1, "0123456789");
    if (*in->at == 'e' || *in->at == 'E') {
        const char *digits = in->at + 1 + (in->at[1] == '+' || in->at[1] == '-');
        in->at = is_digit(*digits) ? digits + strspn(digits, "0123456789") : in->at;
    }
    token->is_integer = in->at == whole_end;
    if (!token->is_integer || in->at - first > EXACT_DIGITS)
        token->number = real_number(as, first, in->at);
    return true;
}

static asm_token scan_number(assembler *as, scanner *in)
{
    asm_token token = {.kind = TOKEN_NUMBER, .text = in->at, .is_integer = true};
    int second = in->at[1] | 0x20;
    bool is_valid = false;
    if (in->at[0] == '$') {
        in->at++;
        is_valid = scan_digits(in, 16, &token.number);
    } else if (in->at[0] == '0' && (second == 'x' || second == 'b')) {
        in->at += 2;
        is_valid = scan_digits(in, second == 'x' ? 16 : 2, &token.number);
    } else {
        is_valid = scan_decimal(as, in, &token);
    }
    for (; is_name_character(*in->at); in->at++)
        is_valid = false;
    token.length = (uint32_t)(in->at - token.text);
    if (!is_valid)
        return bad_token("the number is malformed: write it as 12, 1.5e3, $ff, 0xff, 0b101 or 8$17");
    return isfinite(token.number) ? token : bad_token("the number is too large");
}

static asm_token name_token(assembler *as, const char *text, size_t length)
{
    asm_symbol *symbol = asm_global_symbol(as, text, length);
    return (asm_token){.kind = TOKEN_NAME, .text = symbol->name, .symbol = symbol};
}

static asm_token scan_name(assembler *as, scanner *in)
{
    const char *first = in->at++;
    while (is_name_character(*in->at))
        in->at++;
    asm_token token = name_token(as, first, (size_t)(in->at - first));
    if (*first == '_' && strcmp(token.text, "__FILE__") == 0)
        return (asm_token){.kind = TOKEN_STRING, .text = as->input->reading->file->name};
    if (*first == '_' && strcmp(token.text, "__LINE__") == 0)
        return (asm_token){.kind = TOKEN_NUMBER, .text = token.text, .length = 8, .number = in->line};
    return token;
}

/* "# define" is the name "#define", and the preprocessor's "# 12" is "#line". */
static asm_token scan_c_directive(assembler *as, scanner *in)
{
    char name[sizeof "#include."] = "#";
    size_t length = 1;
    for (in->at += 1 + strspn(in->at + 1, " \t"); is_letter(*in->at); in->at++)
        if (length < sizeof name - 1)
            name[length++] = *in->at;
    return length == 1 && is_digit(*in->at) ? name_token(as, "#line", strlen("#line")) : name_token(as, name, length);
}

static asm_token scan_string(assembler *as, scanner *in)
{
    const char *first = in->at + 1;
    if (!find_string_end(in))
        return bad_token("the string has no closing quote");
    return (asm_token){.kind = TOKEN_STRING, .text = asm_copy_text(as, first, (size_t)(in->at++ - first))};
}

static asm_token scan_mark(scanner *in)
{
    for (size_t i = 0; i < sizeof MARKS / sizeof MARKS[0]; i++) {
        const char *mark = MARKS[i];
        if (mark[0] == in->at[0] && (!mark[1] || mark[1] == in->at[1])) {
            in->at += mark[1] ? 2 : 1;
            return (asm_token){.kind = TOKEN_MARK, .text = mark};
        }
    }
    in->at++;
    return bad_token("this character has no meaning in assembly source");
}

static asm_token scan(assembler *as, scanner *in, bool starts_statement)
{
    char first = *in->at;
    if (in->at >= in->end || is_line_end(first)) {
        if (in->at < in->end)
            advance(in);
        return (asm_token){.kind = TOKEN_NEWLINE, .text = ""};
    }
    if (first == '"')
        return scan_string(as, in);
    if (is_digit(first) || first == '$' || (first == '.' && is_digit(in->at[1])))
        return scan_number(as, in);
    if (is_letter(first) || first == '_' ||
        ((first == '.' || first == '`' || first == '@') && is_name_character(in->at[1])))
        return scan_name(as, in);
    return first == '#' && starts_statement ? scan_c_directive(as, in) : scan_mark(in);
}

asm_token asm_scan_token(assembler *as, asm_input *input, bool starts_statement)
{
    const char *text = input->reading->file->text;
    scanner in = {text, text + input->cursor.offset, text + input->end, input->cursor.line};
    bool is_closed = skip_blanks(as, &in);
    if (is_closed && starts_statement && in.at < in.end && skip_debugger_method(&in))
        is_closed = skip_blanks(as, &in);
    asm_cursor start = {(uint32_t)(in.at - text), in.line};
    asm_token token = is_closed ? scan(as, &in, starts_statement) : bad_token("the comment has no closing */");
    token.offset = start.offset;
    token.line = start.line;
    input->cursor = (asm_cursor){is_closed ? (uint32_t)(in.at - text) : input->end, in.line};
    return token;
}
