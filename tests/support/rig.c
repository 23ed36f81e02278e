#include "tests/support/rig.h"

#include "dma/bytes.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/reset.h"
#include "emu/step/power.h"
#include "emu/step/scheduler.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CYCLES = 4000000 };

aries_chip *rig;
static mpe_stepper *stepper;

void rig_set_up(void)
{
    rig = malloc(sizeof *rig);
    stepper = calloc(1, sizeof *stepper);
    ck_assert(rig && stepper);
    chip_options options = chip_default_options();
    chip_power_on(rig, &options);
}

void rig_tear_down(void)
{
    free(rig);
    free(stepper);
}

void rig_run(uint64_t cycles)
{
    for (uint64_t end = chip_cycle(rig) + cycles; chip_cycle(rig) < end; rig->attention = 0)
        scheduler_run(rig, stepper, end, NULL);
}

uint64_t rig_settle(void)
{
    uint64_t cycles = 0;
    for (; scheduler_has_traffic(rig) && cycles < MOST_CYCLES; cycles++)
        rig_run(1);
    ck_assert_uint_lt(cycles, MOST_CYCLES);
    return cycles;
}

uint32_t rig_read(unsigned mpe, uint32_t control_register)
{
    return control_read(rig, &rig->cores[mpe], control_register);
}

void rig_write(unsigned mpe, uint32_t control_register, uint32_t value)
{
    control_write_now(rig, &rig->cores[mpe], control_register, value);
}

uint8_t *rig_memory(uint32_t address)
{
    mpe_core *core = memory_owner(rig, address);
    uint8_t *memory =
        core ? memory_local_ram(core, dma_system_address(0, address), 1) : memory_external(rig, address, 1);
    if (!memory)
        ck_abort_msg("nothing is at %08x", address);
    return memory;
}

void rig_put_words(uint32_t address, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes_set32(rig_memory(address) + 4 * i, words[i]);
}

const char *rig_hex(uint32_t address, size_t words)
{
    static char text[1024];
    ck_assert_uint_lt(9 * words, sizeof text);
    for (size_t i = 0; i < words; i++)
        (void)snprintf(text + 9 * i, sizeof text - 9 * i, "%08x ", bytes_get32(rig_memory(address) + 4 * i));
    text[9 * words - 1] = '\0';
    return text;
}
