/* kprintf. The guest's format is parsed here, and never reaches the host's printf. */
#include "emu/bios/file_printf.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_FIELD = 4096, /* of a width or a number's precision, so that a format cannot ask for gigabytes */
    NO_PRECISION = -1,
    DEFAULT_DECIMALS = 6,
};

typedef struct {
    bios_call *call;
    const file_host *root;
    uint32_t format, argument; /* the addresses of the next of each */
    bool faulted;
    uint32_t printed;
    size_t held;
    char buffer[256];
} printer;

typedef struct {
    bool left, plus, space, alternate, zeros;
    int width, precision;
    int bits; /* of an integer */
    char letter;
} conversion;

static void flush(printer *out)
{
    if (out->root->writer && out->held > 0)
        out->root->writer(out->root->context, ARIES_GUEST_OUTPUT, out->buffer, out->held);
    out->held = 0;
}

static void put(printer *out, char byte)
{
    if (out->faulted)
        return;
    if (out->held == sizeof out->buffer)
        flush(out);
    out->buffer[out->held++] = byte;
    out->printed++;
}

static void put_text(printer *out, const char *text)
{
    while (*text)
        put(out, *text++);
}

static void repeat(printer *out, char byte, int64_t count)
{
    for (; count > 0; count--)
        put(out, byte);
}

/* After a fault every byte is 0, which ends strings and the format. */
static char byte_at(printer *out, uint32_t address)
{
    char byte = '\0';
    if (!out->faulted && !call_read(out->call, address, &byte, 1))
        out->faulted = true;
    return byte;
}

static bool accept(printer *out, char wanted)
{
    bool found = byte_at(out, out->format) == wanted;
    out->format += found;
    return found;
}

/* Arguments are aligned to words, and a 64-bit one has its high long first. */
static uint64_t take(printer *out, int bits)
{
    uint64_t value = 0;
    for (int i = 0; i < (bits > 32 ? 8 : 4); i++)
        value = value << 8 | (uint8_t)byte_at(out, out->argument++);
    return value;
}

static int64_t parse_count(printer *out)
{
    if (accept(out, '*'))
        return (int32_t)take(out, 32);
    int64_t count = 0;
    for (char digit = byte_at(out, out->format); digit >= '0' && digit <= '9'; digit = byte_at(out, ++out->format))
        count = count < INT32_MAX / 10 ? count * 10 + (digit - '0') : INT32_MAX;
    return count;
}

static void parse_flags(printer *out, conversion *spec)
{
    for (;; out->format++) {
        switch (byte_at(out, out->format)) {
        case '-': spec->left = true; break;
        case '+': spec->plus = true; break;
        case ' ': spec->space = true; break;
        case '#': spec->alternate = true; break;
        case '0': spec->zeros = true; break;
        default: return;
        }
    }
}

static int parse_length(printer *out)
{
    if (accept(out, 'h'))
        return accept(out, 'h') ? 8 : 16;
    if (accept(out, 'l'))
        return accept(out, 'l') ? 64 : 32;
    if (accept(out, 'L') || accept(out, 'q'))
        return 64;
    accept(out, 'z');
    return 32;
}

static int limited(int64_t count)
{
    return count < MAX_FIELD ? (int)count : MAX_FIELD;
}

static conversion parse_conversion(printer *out)
{
    conversion spec = {.precision = NO_PRECISION};
    parse_flags(out, &spec);
    int64_t width = parse_count(out);
    spec.left |= width < 0;
    spec.width = limited(width < 0 ? -width : width);
    if (accept(out, '.')) {
        int64_t precision = parse_count(out);
        spec.precision = precision < 0 ? NO_PRECISION : (int)precision;
    }
    spec.bits = parse_length(out);
    spec.letter = byte_at(out, out->format);
    out->format += spec.letter != '\0';
    return spec;
}

static void pad_before(printer *out, const conversion *spec, int64_t length)
{
    repeat(out, ' ', spec->left ? 0 : spec->width - length);
}

static void pad_after(printer *out, const conversion *spec, int64_t length)
{
    repeat(out, ' ', spec->left ? spec->width - length : 0);
}

/* Prints a sign or a radix mark, then `digits`, with zeros between to make at least `least` digits. */
static void put_number(printer *out, const conversion *spec, const char *prefix, const char *digits, int least)
{
    int marks = (int)strlen(prefix);
    int count = (int)strlen(digits);
    if (spec->zeros && !spec->left && least < spec->width - marks)
        least = spec->width - marks;
    int length = marks + (count > least ? count : least);
    pad_before(out, spec, length);
    put_text(out, prefix);
    repeat(out, '0', least - count);
    put_text(out, digits);
    pad_after(out, spec, length);
}

static const char *sign_of(const conversion *spec, bool negative)
{
    if (negative)
        return "-";
    if (spec->plus)
        return "+";
    return spec->space ? " " : "";
}

static void put_integer(printer *out, conversion spec, unsigned radix)
{
    uint64_t mask = UINT64_MAX >> (64 - spec.bits);
    uint64_t value = take(out, spec.bits) & mask;
    const char *prefix = "";
    if (spec.letter == 'd' || spec.letter == 'i') {
        bool negative = value > mask / 2;
        value = negative ? -value & mask : value;
        prefix = sign_of(&spec, negative);
    } else if (spec.letter == 'p' || (radix == 16 && spec.alternate && value != 0)) {
        prefix = spec.letter == 'X' ? "0X" : "0x";
    }

    const char *numerals = spec.letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char text[sizeof "01777777777777777777777"] = "";
    char *digits = text + sizeof text - 1;
    for (; value != 0; value /= radix)
        *--digits = numerals[value % radix];
    if (radix == 8 && spec.alternate)
        *--digits = '0';
    spec.zeros &= spec.precision == NO_PRECISION;
    put_number(out, &spec, prefix, digits, spec.precision == NO_PRECISION ? 1 : limited(spec.precision));
}

static void format_magnitude(char *text, size_t size, const conversion *spec, double magnitude)
{
    int decimals = spec->precision == NO_PRECISION ? DEFAULT_DECIMALS : limited(spec->precision);
    if (spec->letter == 'e' || spec->letter == 'E')
        snprintf(text, size, spec->alternate ? "%#.*e" : "%.*e", decimals, magnitude);
    else if (spec->letter == 'g' || spec->letter == 'G')
        snprintf(text, size, spec->alternate ? "%#.*g" : "%.*g", decimals, magnitude);
    else
        snprintf(text, size, spec->alternate ? "%#.*f" : "%.*f", decimals, magnitude);
}

static void put_double(printer *out, conversion spec)
{
    uint64_t bits = take(out, 64);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    char text[DBL_MAX_10_EXP + MAX_FIELD + sizeof "0.e+308"];
    format_magnitude(text, sizeof text, &spec, fabs(value));
    for (char *letter = text; *letter && spec.letter <= 'Z'; letter++) {
        if (*letter >= 'a')
            *letter = (char)(*letter - 'a' + 'A');
    }
    spec.zeros &= isfinite(value) != 0;
    put_number(out, &spec, sign_of(&spec, signbit(value) != 0), text, 0);
}

static void put_string(printer *out, conversion spec)
{
    uint32_t address = (uint32_t)take(out, 32);
    if (address == 0) {
        spec.zeros = false;
        put_number(out, &spec, "", "(null)", 0);
        return;
    }
    uint32_t length = 0;
    while (length < (uint32_t)spec.precision && byte_at(out, address + length) != '\0')
        length++;
    pad_before(out, &spec, length);
    for (uint32_t i = 0; i < length; i++)
        put(out, byte_at(out, address + i));
    pad_after(out, &spec, length);
}

static void put_conversion(printer *out)
{
    uint32_t start = out->format - 1;
    conversion spec = parse_conversion(out);
    switch (spec.letter) {
    case 'd':
    case 'i':
    case 'u': put_integer(out, spec, 10); break;
    case 'o': put_integer(out, spec, 8); break;
    case 'x':
    case 'X':
    case 'p': put_integer(out, spec, 16); break;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G': put_double(out, spec); break;
    case 's': put_string(out, spec); break;
    case 'c':
        pad_before(out, &spec, 1);
        put(out, (char)take(out, 32));
        pad_after(out, &spec, 1);
        break;
    case '%': put(out, '%'); break;
    default: /* shown as written, so that the mistake can be seen */
        while (start != out->format)
            put(out, byte_at(out, start++));
    }
}

uint32_t file_service_kprintf(bios_call *call, file_host *root, uint32_t stack)
{
    printer out = {.call = call, .root = root, .argument = stack};
    out.format = (uint32_t)take(&out, 32);
    for (char byte = byte_at(&out, out.format++); byte != '\0'; byte = byte_at(&out, out.format++)) {
        if (byte == '%')
            put_conversion(&out);
        else
            put(&out, byte);
    }
    flush(&out);
    return out.printed;
}
