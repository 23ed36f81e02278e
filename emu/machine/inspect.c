#include "emu/machine/inspect.h"

#include "emu/machine/machine.h"

const aries_chip *inspect_chip(const aries_machine *machine)
{
    return &machine->chip;
}

const bios_state *inspect_bios(const aries_machine *machine)
{
    return &machine->bios;
}

const mpe_stepper *inspect_stepper(const aries_machine *machine)
{
    return &machine->stepper;
}

const bios_context *inspect_host(const aries_machine *machine)
{
    return &machine->host;
}

void inspect_watch(aries_machine *machine, const chip_observer *observer)
{
    machine->host.observer = observer;
}

void inspect_settle_core(aries_machine *machine, unsigned mpe)
{
    if (machine->fast)
        fast_settle_core(machine->fast, mpe);
}

unsigned inspect_settle_code(aries_machine *machine, uint32_t address, uint32_t size)
{
    return machine->fast ? fast_settle_code(machine->fast, address, size) : 0;
}

void inspect_move_data(aries_machine *machine)
{
    if (machine->fast)
        fast_move_data(machine->fast);
}

void inspect_pause(aries_machine *machine)
{
    chip_attend(&machine->chip, ATTENTION_OBSERVER);
}

void inspect_mark_packets(aries_machine *machine, packet_filter marks)
{
    machine->marks = marks;
    if (machine->fast)
        fast_set_marks(machine->fast, marks);
}

uint64_t inspect_events(const aries_machine *machine)
{
    return machine->fast ? fast_get_statistics(machine->fast).events : 0;
}

sound_tap *inspect_sound_tap(aries_machine *machine)
{
    return &machine->sound;
}
