#include "tests/support/guest.h"

#include "dma/bytes.h"
#include "tests/support/engine.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 30 };

const char *guest_text(const char *format, ...)
{
    static char buffers[8][16384];
    static unsigned next;
    char *text = buffers[next++ % 8];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof *buffers, format, arguments);
    va_end(arguments);
    ck_assert_int_lt(length, (int)sizeof *buffers);
    return text;
}

static void collect(void *context, aries_stream stream, const char *bytes, size_t size)
{
    guest *subject = context;
    char *text = stream == ARIES_NOTICE ? subject->notices : subject->output;
    size_t used = strlen(text);
    (void)snprintf(text + used, sizeof subject->output - used, "%.*s%s", (int)size, bytes,
                   stream == ARIES_NOTICE ? "\n" : "");
}

guest *guest_on(aries_machine *machine, const char *source)
{
    ck_assert_ptr_nonnull(machine);
    aries_error error;
    guest *subject = calloc(1, sizeof *subject);
    ck_assert_ptr_nonnull(subject);
    subject->program = aries_program_parse("guest.s", (const uint8_t *)source, strlen(source), &error);
    ck_assert_msg(subject->program, "%s", error.message);
    ck_assert_msg(!*aries_program_warnings(subject->program), "%.2000s", aries_program_warnings(subject->program));
    subject->machine = machine;
    aries_set_writer(subject->machine, collect, subject);
    ck_assert_msg(aries_load(subject->machine, subject->program, &error), "%s", error.message);
    return subject;
}

guest *guest_bare(int mpe, const char *source)
{
    aries_error error;
    aries_machine *machine = engine_machine();
    ck_assert(machine && aries_set_bare(machine, mpe, &error));
    return guest_on(machine, source);
}

guest *guest_with_bios(const char *source)
{
    return guest_on(engine_machine(), guest_text(GUEST_BIOS_PRELUDE "%s", source));
}

aries_stop guest_run(guest *subject, int frames)
{
    do
        subject->stop = aries_run_frame(subject->machine, ARIES_NO_LIMIT);
    while (subject->stop == ARIES_STOP_FRAME && --frames > 0);
    return subject->stop;
}

static guest *run_to(guest *subject, aries_stop wanted)
{
    guest_run(subject, MOST_FRAMES);
    ck_assert_msg(subject->stop == wanted, "stopped for reason %d, not %d: %s", subject->stop, wanted,
                  aries_fault_message(subject->machine));
    return subject;
}

guest *guest_halted(const char *source)
{
    return run_to(guest_bare(0, guest_text("%s\n.text\nhalt\n", source)), ARIES_STOP_HALT);
}

guest *guest_exited(const char *source)
{
    return run_to(guest_with_bios(guest_text("%s\n.text\njsr _BiosExit,nop\n", source)), ARIES_STOP_EXIT);
}

const aries_core_report *guest_core(guest *subject, int mpe)
{
    return &aries_get_report(subject->machine)->cores[mpe];
}

uint32_t guest_symbol(const guest *subject, const char *name)
{
    uint32_t value = 0;
    ck_assert_msg(aries_program_symbol(subject->program, name, &value), "there is no symbol %s", name);
    return value;
}

uint32_t guest_word(const guest *subject, int mpe, uint32_t address)
{
    uint8_t bytes[4];
    ck_assert_msg(aries_peek(subject->machine, mpe, address, bytes, sizeof bytes), "nothing is at %08x", address);
    return bytes_get32(bytes);
}

void guest_free(guest *subject)
{
    aries_destroy(subject->machine);
    aries_program_free(subject->program);
    free(subject);
}
