#include "emu/chip/chip.h"

#include <string.h>

void chip_power_on(aries_chip *chip)
{
    memset(chip, 0, sizeof *chip);
    chip->timing = timing_defaults();
    main_bus_reset(&chip->main, &chip->timing.dma);
    other_bus_reset(&chip->other);
    comm_bus_reset(&chip->comm);
    timers_reset(&chip->timers);
    audio_reset(&chip->audio);
    pads_reset(&chip->pads);
    video_reset(&chip->video);
    rom_compute(chip->rom);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        mpe_power_on(&chip->cores[index], index);
}

void chip_notify(aries_chip *chip, chip_notice_kind kind, unsigned mpe, uint32_t value)
{
    if (chip->notice_count < CHIP_NOTICES)
        chip->notices[chip->notice_count++] = (chip_notice){kind, mpe, value};
    chip_attend(chip, ATTENTION_NOTICE);
}

void chip_interrupt(aries_chip *chip, mpe_interrupt source)
{
    for (unsigned index = 0; index < ARIES_CORES; index++)
        chip->cores[index].intsrc |= 1U << source;
}

void chip_halt_core(aries_chip *chip, mpe_core *core)
{
    core->mpectl &= ~(uint32_t)MPECTL_GO;
    polling_restart(&core->polling);
    chip_attend(chip, ATTENTION_HALT);
}

void chip_raise(aries_chip *chip, mpe_core *core, uint32_t exceptions, mpe_fault_cause cause, uint32_t packet,
                uint32_t address)
{
    core->excepsrc |= exceptions;
    if (!(core->excephalten & exceptions)) {
        core->intsrc |= 1U << INTERRUPT_EXCEPTION;
        return;
    }
    chip_halt_core(chip, core);
    if (cause != FAULT_NONE && core->fault.cause == FAULT_NONE)
        core->fault = (mpe_fault){cause, packet, address, chip_cycle(chip)};
}
