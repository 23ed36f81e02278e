#include "emu/tools/common/c_words.h"

#include "emu/tools/common/c_operators.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_STARS = 8 };

char c_words_peek(const char **text)
{
    while (isspace((unsigned char)**text))
        ++*text;
    return **text;
}

static bool is_in_identifier(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

c_word c_words_take_identifier(const char **text)
{
    c_word word;
    size_t length = 0;
    if (!isdigit((unsigned char)c_words_peek(text)))
        while (length < IMAGE_LONGEST_NAME && is_in_identifier(**text))
            word.text[length++] = *(*text)++;
    word.text[length] = '\0';
    return word;
}

static bool take_character(const char **text, c_value *value)
{
    static const char escapes[] = "n\nt\tr\r0\0\\\\''";
    const char *at = *text + 1;
    char character = *at;
    for (size_t i = 0; *at == '\\' && i + 1 < sizeof escapes; i += 2)
        if (escapes[i] == at[1])
            character = escapes[i + 1];
    at += *at == '\\' && at[1];
    if (!*at || at[1] != '\'')
        return false;
    *value = c_value_converted(c_number_of_word((uint8_t)character), &c_basic_types[C_TYPE_CHAR]);
    *text = at + 2;
    return true;
}

static bool take_real(const char **text, c_value *value)
{
    char *end = NULL;
    double real = strtod(*text, &end);
    bool is_single = tolower((unsigned char)*end) == 'f';
    if (is_in_identifier(end[is_single]))
        return false;
    const c_type *type = &c_basic_types[is_single ? C_TYPE_FLOAT : C_TYPE_DOUBLE];
    *value = c_value_converted((c_value){.type = type, .real = real}, type);
    *text = end + is_single;
    return true;
}

/* Hexadecimal starts with $ or 0x. A number is a plain word unless it has a suffix, which one of over 32 bits needs. */
bool c_words_take_number(const char **text, c_value *value)
{
    const char *at = *text;
    if (*at == '\'')
        return take_character(text, value);
    size_t prefix = *at == '$' ? 1 : strncasecmp(at, "0x", 2) == 0 ? 2 : 0;
    size_t digits = strspn(at + prefix, prefix ? "0123456789abcdefABCDEF" : "0123456789");
    const char *suffix = at + prefix + digits;
    if (!digits)
        return false;
    if (!prefix && (*suffix == '.' || tolower((unsigned char)*suffix) == 'e'))
        return take_real(text, value);
    const char *end = suffix + (*at == '$' ? 0 : strspn(suffix, "uUlL"));
    unsigned longs = 0;
    for (const char *letter = suffix; letter < end; letter++)
        longs += tolower((unsigned char)*letter) == 'l';
    errno = 0;
    uint64_t integer = strtoull(at + prefix, NULL, prefix ? 16 : 10);
    if (is_in_identifier(*end) || errno || (longs < 2 && integer > UINT32_MAX))
        return false;
    c_basic_type type = longs > 1 ? C_TYPE_LONG_LONG : longs ? C_TYPE_LONG : C_TYPE_INT;
    type += suffix + longs < end ? C_TYPE_UNSIGNED - C_TYPE_INT : 0;
    *value = c_value_converted((c_value){.integer = integer}, end > suffix ? &c_basic_types[type] : NULL);
    *text = end;
    return true;
}

bool c_words_take_c_name(const stack_frame *frame, const char **text, c_value *value, const c_variable **variable)
{
    const char *rest = *text;
    c_word name = c_words_take_identifier(&rest);
    const c_info *info = c_info_of(frame);
    const c_type *type = NULL;
    *variable = c_variable_named(frame, name.text);
    const c_member *enumerator = *variable ? NULL : c_info_enumerator_named(info, name.text, c_file_of(frame), &type);
    const c_function *function =
        *variable || enumerator ? NULL : c_info_function_named(info, name.text, c_file_of(frame));
    if (*variable) {
        *value = c_value_of_variable(frame, *variable);
    } else if (enumerator) {
        *value = c_value_converted(c_number_of_word(enumerator->offset), type);
    } else if (function) {
        *value = c_number_of_word(function->start);
        value->place = code_map_place_in(frame->map, function->section, function->start);
    } else {
        return false;
    }
    *text = rest;
    return true;
}

/* Words such as "unsigned long long int", in any order. */
static const c_type *take_basic_type(const char **text)
{
    static const char *const words[] = {"void",   "char",     "short",  "int",   "long",    "float",
                                        "double", "unsigned", "signed", "const", "volatile"};
    enum { VOID, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE, UNSIGNED, SIGNED, CONST, VOLATILE, WORDS };
    unsigned counts[WORDS] = {0};
    bool has_type = false;
    for (;;) {
        const char *rest = *text;
        c_word word = c_words_take_identifier(&rest);
        size_t which = 0;
        while (which < WORDS && strcmp(word.text, words[which]) != 0)
            which++;
        if (which == WORDS)
            break;
        counts[which]++;
        has_type |= which < CONST;
        *text = rest;
    }
    if (!has_type || counts[VOID] || counts[FLOAT] || counts[DOUBLE])
        return has_type ? &c_basic_types[counts[VOID]    ? C_TYPE_VOID
                                         : counts[FLOAT] ? C_TYPE_FLOAT
                                                         : C_TYPE_DOUBLE]
                        : NULL;
    c_basic_type type = counts[CHAR]       ? C_TYPE_CHAR
                        : counts[SHORT]    ? C_TYPE_SHORT
                        : counts[LONG] > 1 ? C_TYPE_LONG_LONG
                        : counts[LONG]     ? C_TYPE_LONG
                                           : C_TYPE_INT;
    return &c_basic_types[type + (counts[UNSIGNED] ? C_TYPE_UNSIGNED - C_TYPE_INT : 0)];
}

static const c_type *take_named_type(const stack_frame *frame, const char **text)
{
    c_word first = c_words_take_identifier(text);
    if (strcmp(first.text, "struct") != 0 && strcmp(first.text, "union") != 0 && strcmp(first.text, "enum") != 0)
        return c_variable_named(frame, first.text) ? NULL
                                                   : c_info_type_named(c_info_of(frame), first.text, c_file_of(frame));
    char name[sizeof first.text + sizeof "struct "];
    snprintf(name, sizeof name, "%.6s %s", first.text, c_words_take_identifier(text).text);
    return c_info_type_named(c_info_of(frame), name, c_file_of(frame));
}

const c_type *c_words_take_type(const stack_frame *frame, const char **text)
{
    const char *rest = *text;
    const c_type *type = take_basic_type(&rest);
    type = type ? type : take_named_type(frame, &rest);
    for (unsigned stars = 0; type && stars < MOST_STARS && c_words_peek(&rest) == '*'; stars++, rest++)
        type = c_type_derived(frame->map, C_POINTER, type, 0);
    *text = type ? rest : *text;
    return type;
}

/* A % is between a module and its label, or else an operator. */
static bool is_in_symbol(const char *at)
{
    return is_in_identifier(*at) || *at == '.' || *at == '$' ||
           (*at == '%' && (isalpha((unsigned char)at[1]) || at[1] == '_'));
}

/* A caller has its own pc, and its own values in the registers that a call preserves. */
static bool read_register(const stack_frame *frame, const char *name, uint32_t *word)
{
    if (!aries_get_register(frame->map->machine, (int)frame->mpe, name, word))
        return false;
    unsigned long number = tolower((unsigned char)*name) == 'r' && isdigit((unsigned char)name[1])
                               ? strtoul(name + 1, NULL, 10)
                               : ISA_REGISTER_COUNT;
    if (!frame->call.is_caller && !frame->call.is_interrupted)
        return true;
    if (strcasecmp(name, "pc") == 0)
        *word = frame->call.pc;
    else if (number < ISA_REGISTER_COUNT && frame->call.r[number].held)
        *word = frame->call.r[number].value;
    return true;
}

/* A $ starts a register, as in GDB. Without one a symbol comes before a register. */
bool c_words_take_symbol(const stack_frame *frame, const char **text, c_value *value, aries_error *error)
{
    char word[IMAGE_LONGEST_NAME + 1] = "";
    size_t length = 0;
    while (length < IMAGE_LONGEST_NAME && is_in_symbol(*text))
        word[length++] = *(*text)++;
    word[length] = '\0';
    if (!length)
        return fail_with(error, "a value is missing%s%.20s", **text ? " at " : "", *text);
    code_place place = {0};
    if (word[0] == '$' || !code_map_symbol(frame->map, word, &place)) {
        place = (code_place){0};
        if (!read_register(frame, word + (word[0] == '$'), &place.address))
            return fail_with(error, "'%.60s' is no number, symbol or register%s", word,
                             c_info_of(frame)->function_count ? ", and no variable that can be seen from here" : "");
    }
    *value = c_number_of_word(place.address);
    value->place = place;
    return true;
}
