/* A chip whose cores stand still, so that a test can work its registers and watch the buses cycle by cycle. */
#ifndef TESTS_SUPPORT_RIG_H
#define TESTS_SUPPORT_RIG_H

#include "emu/mpe/control.h"

/* In data RAM. */
enum { RIG_COMMAND = MPE_DTRAM, RIG_BUFFER = MPE_DTRAM + 0x400 };

/* A fixture: Check runs each test in a process of its own. */
extern aries_chip *rig;
void rig_set_up(void);
void rig_tear_down(void);

void rig_run(uint64_t cycles);

/* Runs until no MPE has a command on a bus, and returns the cycles that this took. */
uint64_t rig_settle(void);

uint32_t rig_read(unsigned mpe, uint32_t control_register);
void rig_write(unsigned mpe, uint32_t control_register, uint32_t value);

/* The bytes at a system address. */
uint8_t *rig_memory(uint32_t address);

void rig_put_words(uint32_t address, const uint32_t *words, size_t count);
#define RIG_PUT(address, ...) \
    rig_put_words(address, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

/* Runs a command on MPE 0's Main Bus channel to its end. */
#define RIG_DMA(...) (RIG_PUT(RIG_COMMAND, __VA_ARGS__), rig_write(0, CONTROL_MDMACPTR, RIG_COMMAND), rig_settle())

/* Memory as hex, with a space after each word. */
const char *rig_hex(uint32_t address, size_t words);

#endif
