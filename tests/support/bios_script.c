/* Writes a list of BIOS calls as assembly source, and runs it. */
#include "tests/support/bios_script.h"

#include "tests/support/engine.h"
#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CODE_ADDRESS 0x80010000U
#define DATA_ADDRESS 0x80100000U
#define BIOS_TABLE 0x80000000U

enum { BIOS_EXIT = 30, MAX_ARGUMENTS = 16, REGISTER_ARGUMENTS = 10, MAX_EXPECTATIONS = 256, MAX_FRAMES = 30 };

typedef struct {
    size_t length;
    char text[1 << 17];
} text_buffer;

/* The guest copies what it saw to `address`. */
typedef struct {
    uint32_t address, value;
    int line;
} expectation;

static struct {
    aries_machine *machine;
    aries_program *program;
    text_buffer source, streams[ARIES_NOTICE + 1];
    uint8_t data[16384];
    size_t data_size;
    expectation expectations[MAX_EXPECTATIONS];
    size_t expectation_count;
} script;

__attribute__((format(printf, 2, 3))) static void append(text_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof buffer->text - buffer->length;
    size_t length = (size_t)vsnprintf(buffer->text + buffer->length, room, format, arguments);
    va_end(arguments);
    if (length >= room)
        ck_abort_msg("the script or its output is too long");
    buffer->length += length;
}

static void collect(void *context, aries_stream stream, const char *bytes, size_t size)
{
    (void)context;
    append(&script.streams[stream], "%.*s%s", (int)size, bytes, stream == ARIES_NOTICE ? "\n" : "");
}

void script_setup(void)
{
    memset(&script, 0, sizeof script);
    script.machine = engine_machine();
    aries_set_writer(script.machine, collect, NULL);
    append(&script.source, ".cache\n.origin $%x\n", CODE_ADDRESS);
}

void script_teardown(void)
{
    aries_destroy(script.machine);
    aries_program_free(script.program);
}

aries_machine *script_machine(void)
{
    return script.machine;
}

uint32_t script_space(size_t size)
{
    size_t at = script.data_size;
    script.data_size += (size + 3) / 4 * 4;
    ck_assert_uint_le(script.data_size, sizeof script.data);
    return DATA_ADDRESS + (uint32_t)at;
}

uint32_t script_string(const char *text)
{
    uint32_t address = script_space(strlen(text) + 1);
    memcpy(script.data + (address - DATA_ADDRESS), text, strlen(text) + 1);
    return address;
}

uint32_t script_words(const uint32_t *words, size_t count)
{
    uint32_t address = script_space(4 * count);
    for (size_t i = 0; i < 4 * count; i++)
        script.data[address - DATA_ADDRESS + i] = (uint8_t)(words[i / 4] >> (24 - 8 * (i % 4)));
    return address;
}

void script_call(unsigned entry, const uint32_t *arguments, size_t count)
{
    ck_assert_uint_le(count, MAX_ARGUMENTS);
    append(&script.source, "sub #%d,r31\nmv_s r31,r10\n", 4 * MAX_ARGUMENTS);
    for (size_t i = 0; i < count; i++) {
        append(&script.source, "mv_s #$%x,r11\nst_s r11,(r10)\nadd #4,r10\n", arguments[i]);
        if (i < REGISTER_ARGUMENTS)
            append(&script.source, "mv_s r11,r%zu\n", i);
    }
    append(&script.source, "jsr $%x,nop\nadd #%d,r31\n", BIOS_TABLE + 8 * entry, 4 * MAX_ARGUMENTS);
}

static void expect_register(const char *name, uint32_t value, int line)
{
    ck_assert_uint_lt(script.expectation_count, MAX_EXPECTATIONS);
    uint32_t address = script_space(4);
    script.expectations[script.expectation_count++] = (expectation){address, value, line};
    append(&script.source, "mv_s #$%x,r10\nst_s %s,(r10)\n", address, name);
}

void script_expect_result(uint32_t value, int line)
{
    expect_register("r0", value, line);
}

void script_expect_word(uint32_t address, uint32_t value, int line)
{
    append(&script.source, "mv_s #$%x,r10\nld_s (r10),r11\nnop\n", address);
    expect_register("r11", value, line);
}

aries_stop script_try(void)
{
    SCRIPT_CALL(BIOS_EXIT, 0);
    append(&script.source, ".data\n.origin $%x\n", DATA_ADDRESS);
    for (size_t i = 0; i < script.data_size; i++)
        append(&script.source, ".dc.b %d\n", script.data[i]);

    aries_error error;
    script.program = aries_program_parse("script.s", (const uint8_t *)script.source.text, script.source.length, &error);
    ck_assert_msg(script.program && aries_load(script.machine, script.program, &error), "%s", error.message);
    aries_stop stop = ARIES_STOP_FRAME;
    for (int frame = 0; frame < MAX_FRAMES && stop == ARIES_STOP_FRAME; frame++)
        stop = aries_run_frame(script.machine, ARIES_NO_LIMIT);
    return stop;
}

static void peek(uint32_t address, void *bytes, size_t size)
{
    enum { PROGRAM_MPE = 3 };
    ck_assert(aries_peek(script.machine, PROGRAM_MPE, address, bytes, size));
}

void script_run(void)
{
    aries_stop stop = script_try();
    ck_assert_msg(stop != ARIES_STOP_FAULT, "%s", aries_fault_message(script.machine));
    ck_assert_int_eq(stop, ARIES_STOP_EXIT);
    for (size_t i = 0; i < script.expectation_count; i++) {
        const expectation *wanted = &script.expectations[i];
        uint8_t bytes[4];
        peek(wanted->address, bytes, sizeof bytes);
        uint32_t value = (uint32_t)bytes[0] << 24 | (uint32_t)(bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
        ck_assert_msg(value == wanted->value, "line %d: got %#x, not %#x", wanted->line, value, wanted->value);
    }
}

const char *script_output(aries_stream stream)
{
    return script.streams[stream].text;
}

const char *script_peek_string(uint32_t address)
{
    static char text[256];
    peek(address, text, sizeof text - 1);
    return text;
}
