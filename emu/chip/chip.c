#include "emu/chip/chip.h"

void chip_notify(aries_chip *chip, chip_notice_kind kind, unsigned mpe, uint32_t value)
{
    if (chip->notice_count < CHIP_NOTICES)
        chip->notices[chip->notice_count++] = (chip_notice){kind, mpe, value};
    chip_attend(chip, ATTENTION_NOTICE);
}

static void note_fresh(const aries_chip *chip, mpe_fresh_sources *fresh, uint32_t bits)
{
    *fresh = (mpe_fresh_sources){chip_cycle(chip), bits | (fresh->cycle == chip_cycle(chip) ? fresh->bits : 0)};
}

void chip_interrupt_core(aries_chip *chip, mpe_core *core, mpe_interrupt source)
{
    core->intsrc |= 1U << source;
    note_fresh(chip, &core->fresh_interrupts, 1U << source);
}

void chip_interrupt(aries_chip *chip, mpe_interrupt source)
{
    for (unsigned index = 0; index < ARIES_CORES; index++)
        chip_interrupt_core(chip, &chip->cores[index], source);
}

bool chip_write_audio(aries_chip *chip, uint32_t address, uint32_t value)
{
    bool is_known = audio_write(&chip->audio, address, value, chip_cycle(chip));
    if (audio_take_new_base(&chip->audio))
        chip_interrupt(chip, INTERRUPT_AUDIO);
    return is_known;
}

void chip_halt_core(aries_chip *chip, mpe_core *core)
{
    if (core->bad_access_delay)
        chip_report_bad_access(chip, core);
    core->mpectl &= ~(uint32_t)MPECTL_GO;
    polling_restart(&core->polling, &core->recent, core->clock);
    chip_attend(chip, ATTENTION_HALT);
}

void chip_raise(aries_chip *chip, mpe_core *core, uint32_t exceptions, mpe_fault_cause cause, uint32_t packet,
                uint32_t address)
{
    core->excepsrc |= exceptions;
    note_fresh(chip, &core->fresh_exceptions, exceptions);
    if (!(core->excephalten & exceptions)) {
        chip_interrupt_core(chip, core, INTERRUPT_EXCEPTION);
        return;
    }
    chip_halt_core(chip, core);
    if (cause != FAULT_NONE && core->fault.cause == FAULT_NONE)
        core->fault = (mpe_fault){cause, packet, address, chip_cycle(chip)};
}

void chip_report_bad_access(aries_chip *chip, mpe_core *core)
{
    const mpe_fault *bad = &core->bad_access;
    core->bad_access_delay = 0;
    chip_raise(chip, core, EXCEPTION_DATA_ADDRESS, bad->cause, bad->packet, bad->address);
}
