/* What a caller can change in a machine between runs: memory and registers, and calling a guest function. */
#include "emu/bios/guest_memory.h"
#include "emu/machine/machine.h"
#include "emu/mpe/control.h"
#include "emu/mpe/reset.h"
#include "isa/names.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 10, C_STACK = 31 };

static bool is_core(int mpe)
{
    return mpe >= 0 && mpe < ARIES_CORES;
}

bool aries_poke(aries_machine *machine, int mpe, uint32_t address, const void *bytes, size_t size)
{
    uint8_t piece[256];
    for (size_t done = 0; done < size; done += sizeof piece)
        if (!aries_peek(machine, mpe, address + (uint32_t)done, piece, dma_earlier(size - done, sizeof piece)))
            return false;
    return is_core(mpe) && guest_write(&machine->chip, (unsigned)mpe, address, bytes, size) == size;
}

/* Every register has an address among the control registers. Returns 0 for a name that is none. */
static uint32_t register_address(const char *given)
{
    char name[16] = "";
    for (size_t i = 0; given[i] && i + 1 < sizeof name; i++)
        name[i] = (char)tolower((unsigned char)given[i]);
    char *end = NULL;
    unsigned long number = name[0] == 'r' && isdigit(name[1]) ? strtoul(name + 1, &end, 10) : 0;
    if (end && !*end && number < 32)
        return CONTROL_R0 + 16 * (uint32_t)number;
    const isa_control_register *control = isa_control_register_named(strcmp(name, "pc") == 0 ? "pcexec" : name);
    return control ? ISA_CONTROL_BASE + (uint32_t)control->offset : 0;
}

bool aries_get_register(aries_machine *machine, int mpe, const char *name, uint32_t *value)
{
    uint32_t address = register_address(name);
    if (!is_core(mpe) || !address)
        return false;
    *value = control_peek(&machine->chip, &machine->chip.cores[mpe], address);
    return true;
}

bool aries_set_register(aries_machine *machine, int mpe, const char *name, uint32_t value)
{
    uint32_t address = register_address(name);
    if (!is_core(mpe) || !address)
        return false;
    mpe_core *core = &machine->chip.cores[mpe];
    if (address == CONTROL_PCEXEC)
        mpe_set_pc(core, value);
    else
        control_write_now(&machine->chip, core, address, value);
    pipeline_detach(&machine->stepper, &machine->chip);
    return true;
}

static void begin_call(aries_machine *machine, mpe_core *core, uint32_t address, const uint32_t *arguments,
                       size_t count)
{
    if (bios_has_mini_bios(&machine->bios, core->index))
        bios_stop_mini_bios(&machine->host);
    mpe_land(core, &core->now);
    for (size_t i = 0; i < count; i++)
        core->r[i] = arguments[i];
    if (!core->r[ISA_SP])
        core->r[ISA_SP] = MPE_DTRAM + core->ram_bytes;
    if (!core->r[C_STACK])
        core->r[C_STACK] = MPE_DTRAM + core->ram_bytes * 3 / 4;
    core->r[ISA_RZ] = PIPELINE_RETURN_ADDRESS;
    core->excepsrc = 0;
    core->excephalten |= EXCEPTION_HALT;
    mpe_set_pc(core, address);
    core->mpectl |= MPECTL_GO;
    pipeline_detach(&machine->stepper, &machine->chip);
}

bool aries_call(aries_machine *machine, int mpe, uint32_t address, const uint32_t *arguments, size_t count,
                uint64_t most_cycles, uint32_t *result, aries_error *error)
{
    if (!machine->host.program || machine->host.faulted || machine->bios.exited)
        return fail_with(error, "there is no program that can go on");
    if (!is_core(mpe))
        return fail_with(error, "there is no MPE %d, only 0 to 3", mpe);
    if (count > MOST_ARGUMENTS)
        return fail_with(error, "registers hold %d arguments, not %zu", MOST_ARGUMENTS, count);
    mpe_core *core = &machine->chip.cores[mpe];
    uint64_t now = chip_cycle(&machine->chip);
    uint64_t limit = now + dma_earlier(most_cycles, ARIES_NO_LIMIT - now);
    begin_call(machine, core, address, arguments, count);
    aries_stop stop = ARIES_STOP_FRAME;
    machine->stepper.called = core;
    while (stop == ARIES_STOP_FRAME && mpe_is_running(core))
        stop = aries_run_frame(machine, limit);
    machine->stepper.called = NULL;
    if (stop == ARIES_STOP_FAULT)
        return fail_with(error, "%s", machine->host.fault.message);
    if (core->fault.cause != FAULT_NONE) {
        notices_describe_fault(&machine->host, core, NULL, error);
        return false;
    }
    if (mpe_is_running(core)) { /* it has nobody to return to now */
        control_write_now(&machine->chip, core, CONTROL_MPECTL, MPECTL_GO >> 1);
        return fail_with(error, stop == ARIES_STOP_EXIT ? "the program exited" : "the call did not return in time");
    }
    if (result)
        *result = core->r[0];
    return true;
}

const uint8_t *aries_get_flash(aries_machine *machine, size_t *size)
{
    *size = flash_encode(&machine->bios.flash, machine->flash_file);
    return machine->flash_file;
}

bool aries_set_flash(aries_machine *machine, const uint8_t *bytes, size_t size, aries_error *error)
{
    bios_settings before = machine->bios.flash.settings;
    if (!flash_decode(bytes, size, &machine->bios.flash, error))
        return false;
    flash_copy_changed_settings(&before, &machine->bios.flash.settings, &machine->bios.settings);
    return true;
}
