#include "emu/tools/debug/assignment.h"

#include "emu/tools/common/c_words.h"
#include "emu/tools/common/expression.h"

#include <limits.h>

bool assignment_set(debugger *session, const stack_frame *frame, const c_value *target, const char *value)
{
    c_value given;
    if (!expression_read_all(frame, EXPRESSION_VALUE, value, &given, &session->error) ||
        !c_value_write(frame, target, given, &session->error))
        return false;
    debugger_forget_past(session);
    return true;
}

bool assignment_set_register(debugger *session, const stack_frame *frame, const char *name, const char *value)
{
    c_value given;
    if (!expression_read_all(frame, EXPRESSION_VALUE, value, &given, &session->error) ||
        !c_value_read(frame, &given, &session->error))
        return false;
    if (frame->call.is_caller || frame->call.is_interrupted)
        return fail_with(&session->error, "a register can be set only in the innermost frame");
    if (!aries_set_register(session->runner.machine, (int)frame->mpe, name,
                            (uint32_t)c_value_converted(given, NULL).integer))
        return fail_with(&session->error, "there is no register '%.60s', and no such variable here", name);
    debugger_forget_past(session);
    return true;
}

/* The first = that is not part of a comparison. */
static const char *find_sign(const char *text)
{
    for (const char *sign = strchr(text, '='); sign; sign = strchr(sign + 1, '=')) {
        bool ends_shift = sign - text >= 2 && (strncmp(sign - 2, "<<", 2) == 0 || strncmp(sign - 2, ">>", 2) == 0);
        if (sign > text && sign[1] != '=' && (ends_shift || !strchr("=!<>", sign[-1])))
            return sign;
    }
    return NULL;
}

/* A star before a plain address takes in all that follows, as in *table + 4. */
static bool find_target(debugger *session, const stack_frame *frame, const char *text, c_value *target)
{
    bool is_valid = expression_read_all(frame, EXPRESSION_VALUE, text, target, &session->error);
    if (*text != '*' || (is_valid && target->home != VALUE_NUMBER))
        return is_valid;
    code_place place;
    const char *rest = text + 1;
    aries_error error;
    if (!expression_read_place(frame, EXPRESSION_ADDRESS, &rest, &place, &error) || *rest || (is_valid && target->type))
        return is_valid;
    *target = (c_value){.home = VALUE_IN_MEMORY, .address = place.address};
    return true;
}

bool assignment_run(debugger *session, const stack_frame *frame, const char *text)
{
    const char *sign = find_sign(text);
    const char *left_end = sign;
    if (!sign || strlen(text) >= PATH_MAX)
        return fail_with(&session->error, "write: set VARIABLE = VALUE, set REGISTER = VALUE, or set *ADDRESS = VALUE");
    while (left_end > text && strchr("+-*/%&|^<>", left_end[-1]))
        left_end--;
    char left[PATH_MAX];
    char right[2 * PATH_MAX];
    snprintf(left, sizeof left, "%.*s", (int)(left_end - text), text);
    if (left_end < sign)
        snprintf(right, sizeof right, "%.*s(%s)", (int)(sign - text), text, sign + 1);
    else
        snprintf(right, sizeof right, "%s", sign + 1);
    const char *rest = left + (*left == '$');
    c_word name = c_words_take_identifier(&rest);
    c_value target;
    if (*name.text && !c_words_peek(&rest) && (*left == '$' || !c_variable_named(frame, name.text)))
        return assignment_set_register(session, frame, name.text, right);
    return find_target(session, frame, left, &target) && assignment_set(session, frame, &target, right);
}
