#include "emu/mpe/control.h"

#include "emu/chip/evaluate.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/reset.h"
#include "emu/mpe/waiting.h"
#include "emu/mpe/wiring.h"

enum {
    ARIES_2_RELEASE = 0x03030000,
    ARIES_3_RELEASE = 0x04040000,
    MPECTL_SWITCHES = MPECTL_GO | MPECTL_SINGLE_STEP | MPECTL_READ_BREAK | MPECTL_WRITE_BREAK | MPECTL_INT_TO_HOST,
};

control_file_register control_file_register_at(uint32_t address)
{
#define ROW(NAME, name, offset, bits, flags) [(offset) / 16] = {ISA_##NAME, bits},
    static const control_file_register by_vector[] = {ISA_OPERAND_REGISTERS(ROW)};
    uint32_t vector = (address - MPE_CTLREG) / 16;
    uint32_t scalar = (address - CONTROL_R0) / 16;
    if (address % 16 == 0 && vector < sizeof by_vector / sizeof *by_vector)
        return by_vector[vector];
    return address % 16 == 0 && scalar < 32 ? (control_file_register){scalar, ~0U} : (control_file_register){0};
}

static bool is_in_vector(uint32_t address, uint32_t vector)
{
    return address - vector < 16;
}

static uint32_t read_elsewhere(aries_chip *chip, mpe_core *core, uint32_t address)
{
    control_file_register in_file = control_file_register_at(address);
    if (in_file.bits)
        return core->r[in_file.reg];
    if (is_in_vector(address, CONTROL_COMMXMIT))
        return chip->comm.stations[core->index].transmit[address / 4 % 4];
    if (is_in_vector(address, CONTROL_COMMRECV)) {
        if (chip->comm.phase == COMM_BUS_JAMMED) /* freeing the buffer sets the bus going again */
            chip_reschedule(chip);
        return comm_bus_read_commrecv(&chip->comm, core->index, address / 4 % 4, chip_cycle(chip));
    }
    chip_notify(chip, NOTICE_REGISTER, core->index, address);
    return 0;
}

uint32_t control_read(aries_chip *chip, mpe_core *core, uint32_t address)
{
    switch (address) {
    case CONTROL_MPECTL: return core->mpectl;
    case CONTROL_EXCEPSRC: return core->excepsrc;
    case CONTROL_EXCEPHALTEN: return core->excephalten;
    case CONTROL_CC: return mpe_cc(core);
    case CONTROL_PCFETCH: return core->pcfetch;
    case CONTROL_PCROUTE: return core->route.pc;
    case CONTROL_PCEXEC: return core->execute.pc;
    case CONTROL_INTVEC1: return core->intvec1;
    case CONTROL_INTVEC2: return core->intvec2;
    case CONTROL_INTSRC: return core->intsrc;
    case CONTROL_INTCTL: return core->intctl;
    case CONTROL_INTEN1:
    case CONTROL_INTEN1SET: return core->inten1;
    case CONTROL_INTEN2SEL: return core->inten2sel;
    case CONTROL_DABREAK: return core->dabreak;
    case CONTROL_ODMACTL: return chip->other.odmactl[core->index];
    case CONTROL_ODMACPTR: return chip->other.channels[core->index].pointer;
    case CONTROL_MDMACTL: return chip->main.mdmactl[core->index];
    case CONTROL_MDMACPTR: return chip->main.channels[core->index].pointer;
    case CONTROL_COMMINFO: return chip->comm.comminfo[core->index];
    case CONTROL_COMMCTL: return chip->comm.commctl[core->index];
    case CONTROL_CONFIGA:
        return (chip->model == ARIES_CHIP_3 ? ARIES_3_RELEASE : ARIES_2_RELEASE) | (uint32_t)core->index << 8;
    case CONTROL_DCACHECTL: return cache_read_control(&core->caches[DMA_DCACHE], core->clock);
    case CONTROL_ICACHECTL: return cache_read_control(&core->caches[DMA_ICACHE], core->clock);
    case CONTROL_EXCEPCLR:
    case CONTROL_INTCLR:
    case CONTROL_INTEN1CLR:
    case CONTROL_CONFIGB: return 0;
    default: return read_elsewhere(chip, core, address);
    }
}

uint32_t control_peek(aries_chip *chip, mpe_core *core, uint32_t address)
{
    if (is_in_vector(address, CONTROL_COMMRECV))
        return chip->comm.stations[core->index].receive[address / 4 % 4];
    uint32_t notice_count = chip->notice_count;
    uint32_t attention = chip->attention;
    uint32_t value = control_read(chip, core, address);
    chip->notice_count = notice_count;
    chip->attention = attention;
    return value;
}

static uint32_t load_after_results(const mpe_core *core, uint32_t address)
{
    uint32_t r[ISA_ENGINE_REGISTERS];
    memcpy(r, core->r, sizeof r);
    for (uint32_t i = 0; i < core->now.count; i++)
        r[core->now.entries[i].reg] = core->now.entries[i].value;
    return address == CONTROL_CC ? isa_get_cc((isa_machine){.r = r}) : r[control_file_register_at(address).reg];
}

/*
 * A load reads in its second cycle, so it sees the results that were in flight and the next program counters. The SDK's
 * 3D library takes return addresses from pcexec so.
 */
uint32_t control_load(aries_chip *chip, mpe_core *core, uint32_t address)
{
    if (core->now.count && (address == CONTROL_CC || control_file_register_at(address).bits))
        return load_after_results(core, address);
    switch (address) {
    case CONTROL_PCEXEC: return core->route.pc;
    case CONTROL_PCROUTE: return core->pcfetch;
    default: return control_read(chip, core, address);
    }
}

/* Each switch is set by its own bit, and cleared by the one below. */
static uint32_t set_and_clear(uint32_t old, uint32_t value, uint32_t switches)
{
    return (old | (value & switches)) & ~(value << 1 & switches);
}

void control_write_intctl(mpe_core *core, uint32_t value)
{
    core->intctl = set_and_clear(core->intctl, value, CONTROL_IMASKS);
}

static uint32_t clear_sources(const aries_chip *chip, uint32_t sources, mpe_fresh_sources fresh, uint32_t cleared)
{
    return sources & ~(cleared & ~(fresh.cycle == chip_cycle(chip) ? fresh.bits : 0));
}

/* A source that is a level, not a pulse, is set again as soon as it has been cleared (p. 158). */
static void renew_levels(const aries_chip *chip, mpe_core *core)
{
    core->intsrc |= (uint32_t)main_bus_done_level(&chip->main, core->index) << INTERRUPT_MDMADONE;
    if (!main_bus_error_level(&chip->main, core->index))
        return;
    core->excepsrc |= EXCEPTION_MAIN_DMA;
    if (!(core->excephalten & EXCEPTION_MAIN_DMA))
        core->intsrc |= 1U << INTERRUPT_EXCEPTION;
}

static void write_mpectl(aries_chip *chip, mpe_core *core, uint32_t value)
{
    bool was_running = mpe_is_running(core);
    uint32_t switches = MPECTL_SWITCHES | (chip->model == ARIES_CHIP_3 ? MPECTL_DOUBLE_SPEED : 0);
    core->mpectl = set_and_clear(core->mpectl, value, switches) & ~(value << 1 & MPECTL_WAS_RESET);
    if (value & MPECTL_RESET)
        chip_reset_core(chip, core);
    if (was_running && !mpe_is_running(core))
        chip_halt_core(chip, core);
    if (!was_running && mpe_is_running(core))
        mpe_hold(core, chip->timing.mpe_start, ARIES_STALL_BRANCH);
}

static void write_elsewhere(aries_chip *chip, mpe_core *core, mpe_writes *writes, uint32_t address, uint32_t value)
{
    control_file_register in_file = control_file_register_at(address);
    if (in_file.bits)
        isa_put_control(mpe_writing_to(core, writes), in_file.reg, in_file.bits, value);
    else
        chip_notify(chip, NOTICE_REGISTER, core->index, address);
}

static void write_bus_register(aries_chip *chip, mpe_core *core, uint32_t pc, uint32_t address, uint32_t value)
{
    uint64_t now = chip_cycle(chip);
    uint64_t sent = chip_request_cycle(chip, core);
    dma_port port = wiring_port(chip);
    switch (address) {
    case CONTROL_ODMACTL: other_bus_write_odmactl(&chip->other, core->index, value, now); break;
    case CONTROL_ODMACPTR:
        core->dma_packet[DMA_OTHER] = pc;
        other_bus_write_odmacptr(&chip->other, &port, core->index, value, sent);
        break;
    case CONTROL_MDMACTL: main_bus_write_mdmactl(&chip->main, core->index, value); break;
    case CONTROL_MDMACPTR:
        core->dma_packet[DMA_MAIN] = pc;
        main_bus_write_mdmacptr(&chip->main, &port, core->index, value, sent);
        break;
    case CONTROL_COMMINFO: comm_bus_write_comminfo(&chip->comm, core->index, value); break;
    case CONTROL_COMMCTL: comm_bus_write_commctl(&chip->comm, core->index, value, now); break;
    default: comm_bus_write_commxmit(&chip->comm, core->index, address / 4 % 4, value, now);
    }
    chip_reschedule(chip);
}

/* Setting up a packet is no work, and nor is sending again one that was refused. */
static bool is_work(const aries_chip *chip, const mpe_core *core, uint32_t address)
{
    if (is_in_vector(address, CONTROL_COMMXMIT))
        return !chip->comm.stations[core->index].transmit_failed;
    return address != CONTROL_COMMINFO && address != CONTROL_COMMCTL;
}

void control_store_to_bus(aries_chip *chip, mpe_core *core, uint32_t pc, uint32_t address, const uint8_t *bytes,
                          uint32_t size)
{
    core->recent.effects.work |= is_work(chip, core, address);
    if (address == CONTROL_MDMACPTR || address == CONTROL_ODMACPTR)
        waiting_note_stalls(core);
    for (uint32_t at = 0; at < control_access_bytes(address, size); at += 4)
        write_bus_register(chip, core, pc, address + at, bytes_get32(bytes + at));
}

static void write_trap(aries_chip *chip, mpe_core *core, uint32_t value)
{
    if (!chip->has_traps) {
        chip_notify(chip, NOTICE_REGISTER, core->index, CONTROL_TRAP);
        return;
    }
    core->trapped = true;
    core->trap = value;
    chip_attend(chip, ATTENTION_TRAP);
}

void control_write(aries_chip *chip, mpe_core *core, mpe_writes *writes, uint32_t address, uint32_t value)
{
    switch (address) {
    case CONTROL_MPECTL: write_mpectl(chip, core, value); break;
    case CONTROL_EXCEPSRC:
        if (value & EXCEPTION_ALL)
            chip_raise(chip, core, value & EXCEPTION_ALL, value == EXCEPTION_HALT ? FAULT_NONE : FAULT_RAISED,
                       core->execute.pc, value);
        break;
    case CONTROL_EXCEPCLR:
        core->excepsrc = clear_sources(chip, core->excepsrc, core->fresh_exceptions, value);
        renew_levels(chip, core);
        break;
    case CONTROL_EXCEPHALTEN: core->excephalten = value & EXCEPTION_ALL; break;
    case CONTROL_CC: isa_put_cc(mpe_writing_to(core, writes), value); break;
    case CONTROL_PCFETCH:
    case CONTROL_PCROUTE:
    case CONTROL_PCEXEC:
        if (!mpe_is_running(core))
            mpe_set_pc(core, value);
        break;
    case CONTROL_INTVEC1: core->intvec1 = value & ~1U; break;
    case CONTROL_INTVEC2: core->intvec2 = value & ~1U; break;
    case CONTROL_INTSRC: core->intsrc |= value; break;
    case CONTROL_INTCLR:
        core->intsrc = clear_sources(chip, core->intsrc, core->fresh_interrupts, value);
        renew_levels(chip, core);
        break;
    case CONTROL_INTCTL: control_write_intctl(core, value); break;
    case CONTROL_INTEN1: core->inten1 = value; break;
    case CONTROL_INTEN1SET: core->inten1 |= value; break;
    case CONTROL_INTEN1CLR: core->inten1 &= ~value; break;
    case CONTROL_INTEN2SEL: core->inten2sel = value & 31; break;
    case CONTROL_DABREAK: core->dabreak = value; break;
    case CONTROL_DCACHECTL:
    case CONTROL_ICACHECTL:
        cache_write_control(&core->caches[address == CONTROL_DCACHECTL ? DMA_DCACHE : DMA_ICACHE], value);
        chip_note_written(chip, address, 4);
        break;
    case CONTROL_TRAP: write_trap(chip, core, value); break;
    default:
        if (control_is_of_bus(address))
            write_bus_register(chip, core, core->execute.pc, address, value);
        else
            write_elsewhere(chip, core, writes, address, value);
    }
}

void control_write_now(aries_chip *chip, mpe_core *core, uint32_t address, uint32_t value)
{
    mpe_writes writes = {0};
    control_write(chip, core, &writes, address, value);
    mpe_land(core, &writes);
    if (!mpe_is_running(core))
        mpe_land(core, &core->now);
}
