/* Errors and warnings, collected as they are found. An error jumps out of the step that met it. */
#include "isa/asm/state.h"

#include <stdarg.h>
#include <string.h>

enum { CAUSE_BYTES = 512 };

bool asm_try(assembler *as, void (*step)(assembler *as, void *subject), void *subject)
{
    jmp_buf on_error;
    jmp_buf *outer = as->on_error;
    int depth = as->expression_depth;
    as->on_error = &on_error;
    if (setjmp(on_error) != 0) {
        as->on_error = outer;
        as->expression_depth = depth;
        return false;
    }
    step(as, subject);
    as->on_error = outer;
    return true;
}

/* A loop, a macro or a second pass meets the same fault again. */
static bool is_known(const assembler *as, const char *cause)
{
    for (int i = 0; i < as->error_count + as->warning_count; i++) {
        const asm_diagnostic *known = &as->diagnostics[i];
        if (known->place.offset == as->place.offset && known->cause && strcmp(known->cause, cause) == 0 &&
            known->place.reading && as->place.reading && known->place.reading->file == as->place.reading->file)
            return true;
    }
    return false;
}

static void add(assembler *as, bool is_error, const char *cause)
{
    as->diagnostics[as->error_count + as->warning_count] = (asm_diagnostic){as->place, is_error, strdup(cause)};
    *(is_error ? &as->error_count : &as->warning_count) += 1;
}

__attribute__((format(printf, 3, 0))) static void note(assembler *as, bool is_error, const char *format,
                                                       va_list arguments)
{
    if (!is_error && as->warning_count == ASM_MAX_WARNINGS) {
        as->has_more_warnings = true;
        return;
    }
    char cause[CAUSE_BYTES];
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    if (!is_known(as, cause))
        add(as, is_error, cause);
}

static void stop_if_enough_errors(assembler *as)
{
    if (as->error_count >= ASM_MAX_ERRORS)
        longjmp(*as->on_limit, 1);
}

void asm_abandon(assembler *as)
{
    stop_if_enough_errors(as);
    longjmp(*as->on_error, 1);
}

void asm_fail(assembler *as, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note(as, true, format, arguments);
    va_end(arguments);
    asm_abandon(as);
}

void asm_stop(assembler *as, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note(as, true, format, arguments);
    va_end(arguments);
    longjmp(*as->on_limit, 1);
}

static bool is_put_off(const assembler *as)
{
    return as->stage != STAGE_PARSING && as->stage != STAGE_SETTLED;
}

bool asm_fail_if_settled(assembler *as, const char *format, ...)
{
    if (is_put_off(as))
        return false;
    va_list arguments;
    va_start(arguments, format);
    note(as, true, format, arguments);
    va_end(arguments);
    asm_abandon(as);
}

void asm_warn(assembler *as, const char *format, ...)
{
    if (as->place.is_quiet || is_put_off(as))
        return;
    va_list arguments;
    va_start(arguments, format);
    note(as, !as->source->options.messages, format, arguments);
    va_end(arguments);
    stop_if_enough_errors(as);
}
