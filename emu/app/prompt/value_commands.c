#include "emu/app/prompt/value_commands.h"

#include "emu/app/prompt/views.h"
#include "emu/io/message.h"
#include "emu/io/text_lines.h"
#include "emu/tools/common/c_format.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/debug/assignment.h"

#include <stdlib.h>

enum { MOST_SHOWN = 4096, PACKETS_SHOWN = 10, VALUE_TEXT_BYTES = 16 << 10 };

static value_format format_of(char letter)
{
    static const char letters[] = "xdutcf";
    static const value_format formats[] = {FORMAT_HEX,    FORMAT_DECIMAL,   FORMAT_UNSIGNED,
                                           FORMAT_BINARY, FORMAT_CHARACTER, FORMAT_FIXED};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? formats[found - letters] : FORMAT_NATURAL;
}

/* A plain word is shown in every format. */
bool value_commands_print(debugger *session, const char *rest, int variant)
{
    (void)variant;
    const stack_frame *frame = debugger_frame(session);
    value_format format = *rest == '/' ? format_of(rest[1]) : FORMAT_NATURAL;
    c_value value;
    rest = skip_spaces(rest + (*rest == '/' ? strcspn(rest, TEXT_SPACES) : 0));
    if (!expression_read_all(frame, EXPRESSION_VALUE, rest, &value, &session->error))
        return false;
    c_value number = value;
    if (!c_value_check(frame, &value, &session->error) ||
        (!value.type && !c_value_read(frame, &number, &session->error)))
        return false;
    if (!value.type) {
        int32_t word = (int32_t)number.integer;
        fprintf(session->runner.text, "$%08x = %d = %.5f as 16.16 = %.5f as 2.30\n", (uint32_t)word, word,
                word / 65536.0, word / 1073741824.0);
        return true;
    }
    char text[VALUE_TEXT_BYTES];
    c_format(frame, &value, format, text, sizeof text);
    message_put_escaped(rest, session->runner.text);
    if (value.type->kind == C_POINTER && format == FORMAT_NATURAL)
        fprintf(session->runner.text, " = (%s) %s\n", c_type_describe(value.type).text, text);
    else
        fprintf(session->runner.text, " = %s\n", text);
    return true;
}

static void print_members(const c_type *type, FILE *out)
{
    for (const c_member *member = type->members; member < type->members + type->count; member++) {
        if (!member->type)
            fprintf(out, "    %s = %d\n", member->name, (int32_t)member->offset);
        else if (member->bits)
            fprintf(out, "    %s: %s, %u bits from bit %u\n", member->name, c_type_describe(member->type).text,
                    member->bits, member->offset);
        else
            fprintf(out, "    %s: %s, at byte %u\n", member->name, c_type_describe(member->type).text, member->offset);
    }
}

bool value_commands_type(debugger *session, const char *rest, int variant)
{
    c_value value = {.type = expression_type_named(debugger_frame(session), rest)};
    if (!value.type && !expression_read_all(debugger_frame(session), EXPRESSION_TRIAL, rest, &value, &session->error))
        return false;
    const c_type *type = value.type ? value.type : &c_basic_types[C_TYPE_INT];
    fprintf(session->runner.text, "type = %s\n", c_type_describe(type).text);
    while (type->target)
        type = type->target;
    if (variant && type->members)
        print_members(type, session->runner.text);
    return true;
}

bool value_commands_examine(debugger *session, const char *rest, int is_code)
{
    uint32_t count = is_code ? PACKETS_SHOWN : 4;
    uint32_t size = 4;
    bool in_decimal = false;
    if (*rest == '/') {
        size_t digits = strspn(++rest, "0123456789");
        unsigned long given = digits ? strtoul(rest, NULL, 10) : 1;
        if (!given || given > MOST_SHOWN)
            return FAIL("a count is from 1 to %d", MOST_SHOWN);
        count = (uint32_t)given;
        for (rest += digits; *rest && !strchr(TEXT_SPACES, *rest); rest++) {
            if (!strchr("bhwxdi", *rest))
                return FAIL("a format is a count, then b, h or w, and x, d or i");
            size = *rest == 'b' ? 1 : *rest == 'h' ? 2 : size;
            in_decimal |= *rest == 'd';
            is_code |= *rest == 'i';
        }
        rest = skip_spaces(rest);
    }
    code_place place = {.address =
                            session->level ? debugger_frame(session)->call.pc : debugger_core(session)->execute.pc};
    if ((*rest || !is_code) && !(take_place(session, &rest, &place) && take_end(session, rest)))
        return false;
    return is_code ? view_code(session, place.address & ~1U, count)
                   : view_memory(session, place.address, count, size, in_decimal);
}

bool value_commands_set(debugger *session, const char *rest, int variant)
{
    (void)variant;
    const char *after = rest;
    if ((take_word(&after, "var") || take_word(&after, "variable")) && !strchr("=.[-", *after))
        rest = after;
    return assignment_run(session, debugger_frame(session), rest);
}
