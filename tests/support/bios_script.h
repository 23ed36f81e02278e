/* Builds and runs a guest that makes a list of BIOS calls, and checks what they return. There is one at a time. */
#ifndef TESTS_SUPPORT_BIOS_SCRIPT_H
#define TESTS_SUPPORT_BIOS_SCRIPT_H

#include "emu/aries.h"

#define SCRIPT_LIST(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* A Check fixture. */
void script_setup(void);
void script_teardown(void);

aries_machine *script_machine(void);

/* These put data in the guest's system RAM, and return its address. */
uint32_t script_space(size_t size);
uint32_t script_string(const char *text);
uint32_t script_words(const uint32_t *words, size_t count);
#define SCRIPT_WORDS(...) script_words(SCRIPT_LIST(__VA_ARGS__))

/* Adds a call of BIOS entry `entry`. Its arguments are both in registers and on the C stack, to suit either kind. */
void script_call(unsigned entry, const uint32_t *arguments, size_t count);
#define SCRIPT_CALL(entry, ...) script_call(entry, SCRIPT_LIST(__VA_ARGS__))

/* Has script_run() check the last call's result, or the word at `address` just after that call. */
void script_expect_result(uint32_t value, int line);
void script_expect_word(uint32_t address, uint32_t value, int line);
#define SCRIPT_EXPECT(value, entry, ...) (SCRIPT_CALL(entry, __VA_ARGS__), script_expect_result(value, __LINE__))
#define SCRIPT_EXPECT_WORD(address, value) script_expect_word(address, value, __LINE__)

/* Runs the calls, and returns how the guest stopped; it exits after the last. */
aries_stop script_try(void);

/* Runs the calls, and fails the test unless all were made and gave what was expected. */
void script_run(void);

/* After the run: what was written to a stream, and a string in the guest's memory. */
const char *script_output(aries_stream stream);
const char *script_peek_string(uint32_t address);

#endif
