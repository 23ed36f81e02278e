#include "emu/tools/common/c_format.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { MOST_ELEMENTS = 200, LEAST_REPEATS = 10, MOST_DEPTH = 20, MOST_COMPARED_BYTES = 256, MOST_REPEATS = 1 << 20 };

typedef struct {
    const stack_frame *frame;
    value_format format;
    char *text;
    size_t length, size;
} formatter;

static bool is_full(const formatter *out)
{
    return out->length >= out->size;
}

__attribute__((format(printf, 2, 3))) static void put(formatter *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!is_full(out))
        out->length += (size_t)vsnprintf(out->text + out->length, out->size - out->length, format, arguments);
    va_end(arguments);
}

static void put_character(formatter *out, uint8_t character, char quote)
{
    static const char controls[] = "\n\t\r";
    const char *control = character ? strchr(controls, character) : NULL;
    if (control)
        put(out, "\\%c", "ntr"[control - controls]);
    else if (character < ' ' || character > '~')
        put(out, "\\%03o", character);
    else
        put(out, "%s%c", character == (uint8_t)quote || character == '\\' ? "\\" : "", character);
}

/* Returns how many bytes could be read. */
static uint32_t read_characters(const formatter *out, uint32_t address, uint32_t most, uint8_t bytes[MOST_ELEMENTS])
{
    uint32_t count = 0;
    while (count < most && count < MOST_ELEMENTS &&
           code_map_peek(out->frame->map, out->frame->mpe, address + count, bytes + count, 1))
        count++;
    return count;
}

static void put_string(formatter *out, const uint8_t *bytes, size_t length, bool goes_on)
{
    put(out, "\"");
    for (size_t i = 0; i < length; i++)
        put_character(out, bytes[i], '"');
    put(out, goes_on ? "\"..." : "\"");
}

static void put_symbol(formatter *out, uint32_t address)
{
    const c_info *info = c_info_of(out->frame);
    for (const c_variable *global = info->globals; global < info->globals + info->global_count; global++) {
        if (address - global->where < global->type->size) {
            put(out, " <%s%s%.0u>", global->name, address == global->where ? "" : "+", address - global->where);
            return;
        }
    }
    for (const c_function *function = info->functions; function < info->functions + info->function_count; function++) {
        if (function->start == address) {
            put(out, " <%s>", function->name);
            return;
        }
    }
}

static void put_pointer(formatter *out, const c_type *type, uint32_t address)
{
    uint8_t bytes[MOST_ELEMENTS];
    put(out, "0x%x", address);
    put_symbol(out, address);
    uint32_t count = type->target == &c_basic_types[C_TYPE_CHAR] ? read_characters(out, address, UINT32_MAX, bytes) : 0;
    size_t length = strnlen((const char *)bytes, count);
    if (count) {
        put(out, " ");
        put_string(out, bytes, length, length == count);
    }
}

/* The fewest digits that read back as the same number. */
static void put_real(formatter *out, double real, bool is_single)
{
    char text[32];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (is_single ? strtof(text, NULL) == (float)real : strtod(text, NULL) == real)
            break;
    }
    put(out, "%s", text);
}

static void put_binary(formatter *out, uint64_t bits)
{
    for (int bit = bits ? 63 - __builtin_clzll(bits) : 0; bit >= 0; bit--)
        put(out, "%u", (unsigned)(bits >> bit & 1));
}

static const char *enumerator_of(const c_type *type, uint32_t value)
{
    for (uint32_t i = 0; type->kind == C_ENUM && i < type->count; i++)
        if (type->members[i].offset == value)
            return type->members[i].name;
    return NULL;
}

static void put_decimal(formatter *out, uint64_t integer, bool is_signed)
{
    if (is_signed)
        put(out, "%" PRId64, (int64_t)integer);
    else
        put(out, "%" PRIu64, integer);
}

static void put_natural(formatter *out, const c_value *number)
{
    const c_type *type = number->type ? number->type : &c_basic_types[C_TYPE_INT];
    const char *name = enumerator_of(type, (uint32_t)number->integer);
    bool is_named = name || type->kind == C_POINTER;
    if (!is_named || out->format == FORMAT_NUMBER_FIRST)
        put_decimal(out, number->integer, type->is_signed);
    if (is_named && out->format == FORMAT_NUMBER_FIRST)
        put(out, " ");
    if (name) {
        put(out, "%s", name);
    } else if (type->kind == C_POINTER) {
        put_pointer(out, type, (uint32_t)number->integer);
    } else if (type->size == 1 || out->format == FORMAT_CHARACTER) {
        put(out, " '");
        put_character(out, (uint8_t)number->integer, '\'');
        put(out, "'");
    } else if (!number->type && out->format == FORMAT_NUMBER_FIRST) {
        put(out, " 0x%08x", (uint32_t)number->integer);
    }
}

static void put_number(formatter *out, const c_value *number)
{
    uint32_t spare_bits = 64 - 8 * (number->type ? number->type->size : 4);
    uint64_t bits = number->integer << spare_bits >> spare_bits;
    int64_t with_sign = (int64_t)(bits << spare_bits) >> spare_bits;
    if (number->type && number->type->kind == C_FLOAT) {
        put_real(out, number->real, number->type->size == 4);
        return;
    }
    switch (out->format) {
    case FORMAT_HEX: put(out, "0x%" PRIx64, bits); break;
    case FORMAT_DECIMAL: put_decimal(out, (uint64_t)with_sign, true); break;
    case FORMAT_UNSIGNED: put_decimal(out, bits, false); break;
    case FORMAT_BINARY: put_binary(out, bits); break;
    case FORMAT_FIXED: put(out, "%.5f", (double)with_sign / 65536); break;
    default: put_natural(out, number);
    }
}

static void put_value(formatter *out, c_value value, unsigned depth);

/* An array of char is taken for text if it has only zeros after its first. */
static bool put_as_string(formatter *out, const c_value *array)
{
    uint8_t bytes[MOST_ELEMENTS];
    bool may_be_text = array->type->target == &c_basic_types[C_TYPE_CHAR] && array->home == VALUE_IN_MEMORY &&
                       out->format <= FORMAT_NUMBER_FIRST;
    uint32_t count = may_be_text ? read_characters(out, array->address, array->type->count, bytes) : 0;
    size_t length = count;
    while (length && !bytes[length - 1])
        length--;
    if (count)
        put_string(out, bytes, length, count < array->type->count);
    return count;
}

static uint32_t count_repeats(const formatter *out, const c_value *array, uint32_t index)
{
    uint8_t first[MOST_COMPARED_BYTES];
    uint8_t other[MOST_COMPARED_BYTES];
    uint32_t size = array->type->target->size;
    uint32_t address = c_value_element(array, index).address;
    uint32_t count = 1;
    if (array->home != VALUE_IN_MEMORY || size > sizeof first ||
        !code_map_peek(out->frame->map, out->frame->mpe, address, first, size))
        return 1;
    while (count < array->type->count - index && count < MOST_REPEATS &&
           code_map_peek(out->frame->map, out->frame->mpe, address + count * size, other, size) &&
           memcmp(first, other, size) == 0)
        count++;
    return count >= LEAST_REPEATS ? count : 1;
}

static void put_array(formatter *out, const c_value *array, unsigned depth)
{
    uint32_t index = 0;
    put(out, "{");
    for (uint32_t shown = 0; index < array->type->count && shown < MOST_ELEMENTS && !is_full(out); shown++) {
        uint32_t repeats = count_repeats(out, array, index);
        put(out, "%s", index ? ", " : "");
        put_value(out, c_value_element(array, index), depth + 1);
        if (repeats > 1)
            put(out, " <repeats %u times>", repeats);
        index += repeats;
    }
    put(out, index < array->type->count ? "...}" : "}");
}

static void put_struct(formatter *out, const c_value *value, unsigned depth)
{
    put(out, "{");
    for (uint32_t i = 0; i < value->type->count && !is_full(out); i++) {
        put(out, "%s%s = ", i ? ", " : "", value->type->members[i].name);
        put_value(out, c_value_member(value, &value->type->members[i]), depth + 1);
    }
    put(out, "}");
}

static void put_value(formatter *out, c_value value, unsigned depth)
{
    const c_type *type = value.type;
    aries_error error;
    bool has_parts = type && (c_type_has_fields(type) || (type->kind == C_ARRAY && type->count));
    if (has_parts && depth == 0 && out->format == FORMAT_NUMBER_FIRST)
        out->format = FORMAT_NATURAL;
    if (!has_parts && c_value_read(out->frame, &value, &error))
        put_number(out, &value);
    else if (!has_parts || value.home == VALUE_LOST)
        put(out, "<%s>", has_parts ? "optimised out" : error.message);
    else if (depth == MOST_DEPTH)
        put(out, "{...}");
    else if (type->kind != C_ARRAY && !type->members)
        put(out, "<its type is not recorded; cast the pointer>");
    else if (type->kind != C_ARRAY)
        put_struct(out, &value, depth);
    else if (!put_as_string(out, &value))
        put_array(out, &value, depth);
}

void c_format(const stack_frame *frame, const c_value *value, value_format format, char *text, size_t size)
{
    formatter out = {frame, format, text, 0, size};
    text[0] = '\0';
    put_value(&out, *value, 0);
    if (is_full(&out))
        memcpy(text + size - sizeof "...", "...", sizeof "...");
}
