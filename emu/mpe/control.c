#include "emu/mpe/control.h"

#include "emu/chip/wiring.h"
#include "emu/mpe/cache.h"
#include "isa/semantics.h"

enum {
    ARIES_2_RELEASE = 0x03030000,
    MPECTL_SWITCHES = MPECTL_GO | MPECTL_SINGLE_STEP | MPECTL_READ_BREAK | MPECTL_WRITE_BREAK | MPECTL_INT_TO_HOST,
    IMASKS = IMASK_HW1 | IMASK_SW1 | IMASK_HW2 | IMASK_SW2,
};

/* A control register that instructions also name or imply, and the bits that it keeps. */
typedef struct {
    uint32_t reg, bits;
} file_register;

/* `bits` is 0 for any other address. */
static file_register file_register_at(uint32_t address)
{
    static const file_register by_vector[] = {
        [0x08] = {ISA_RZ, ~1U},
        [0x09] = {ISA_RZI1, ~1U},
        [0x0a] = {ISA_RZI2, ~1U},
        [0x1e] = {ISA_RC0, 0xffff},
        [0x1f] = {ISA_RC1, 0xffff},
        [0x20] = {ISA_RX, ~0U},
        [0x21] = {ISA_RY, ~0U},
        [0x22] = {ISA_XYRANGE, 0x03ff03ff},
        [0x23] = {ISA_XYBASE, ~3U},
        [0x24] = {ISA_XYCTL, 0x77fff7ff},
        [0x25] = {ISA_RU, ~0U},
        [0x26] = {ISA_RV, ~0U},
        [0x27] = {ISA_UVRANGE, 0x03ff03ff},
        [0x28] = {ISA_UVBASE, ~3U},
        [0x29] = {ISA_UVCTL, 0x77fff7ff},
        [0x2a] = {ISA_LINPIXCTL, 0x10f00000},
        [0x2b] = {ISA_CLUTBASE, ~63U},
        [0x2c] = {ISA_SVSHIFT, 3},
        [0x2d] = {ISA_ACSHIFT, 0x7f},
        [0x2e] = {ISA_SP, ~15U},
    };
    uint32_t vector = (address - MPE_CTLREG) / 16;
    uint32_t scalar = (address - CONTROL_R0) / 16;
    if (address % 16 == 0 && vector < sizeof by_vector / sizeof *by_vector)
        return by_vector[vector];
    return address % 16 == 0 && scalar < 32 ? (file_register){scalar, ~0U} : (file_register){0};
}

static bool is_in_vector(uint32_t address, uint32_t vector)
{
    return address - vector < 16;
}

static uint32_t read_elsewhere(aries_chip *chip, mpe_core *core, uint32_t address)
{
    file_register in_file = file_register_at(address);
    if (in_file.bits)
        return core->r[in_file.reg];
    if (is_in_vector(address, CONTROL_COMMXMIT))
        return chip->comm.stations[core->index].transmit[address / 4 % 4];
    if (is_in_vector(address, CONTROL_COMMRECV))
        return comm_bus_read_commrecv(&chip->comm, core->index, address / 4 % 4);
    chip_notify(chip, NOTICE_REGISTER, core->index, address);
    return 0;
}

uint32_t control_read(aries_chip *chip, mpe_core *core, uint32_t address)
{
    const comm_station *station = &chip->comm.stations[core->index];
    switch (address) {
    case CONTROL_MPECTL: return core->mpectl;
    case CONTROL_EXCEPSRC: return core->excepsrc;
    case CONTROL_EXCEPHALTEN: return core->excephalten;
    case CONTROL_CC: return core->cc;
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
    case CONTROL_ODMACTL: return other_bus_read_odmactl(&chip->other, core->index);
    case CONTROL_ODMACPTR: return chip->other.channels[core->index].pointer;
    case CONTROL_MDMACTL: return main_bus_read_mdmactl(&chip->main, core->index);
    case CONTROL_MDMACPTR: return chip->main.channels[core->index].pointer;
    case CONTROL_COMMINFO: return (uint32_t)station->receive_info << 16 | station->transmit_info;
    case CONTROL_COMMCTL: return comm_bus_read_commctl(&chip->comm, core->index);
    case CONTROL_CONFIGA: return ARIES_2_RELEASE | (uint32_t)core->index << 8;
    case CONTROL_DCACHECTL: return cache_read_control(&core->caches[DMA_DCACHE], chip_cycle(chip));
    case CONTROL_ICACHECTL: return cache_read_control(&core->caches[DMA_ICACHE], chip_cycle(chip));
    case CONTROL_EXCEPCLR:
    case CONTROL_INTCLR:
    case CONTROL_INTEN1CLR:
    case CONTROL_CONFIGB: return 0;
    default: return read_elsewhere(chip, core, address);
    }
}

/* A load sees the program counters in its second cycle: the SDK's 3D library takes return addresses from pcexec so. */
uint32_t control_load(aries_chip *chip, mpe_core *core, uint32_t address)
{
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

static void set_enables(aries_chip *chip, mpe_core *core, uint32_t inten1, uint32_t inten2sel)
{
    core->inten1 = inten1;
    core->inten2sel = inten2sel;
    chip_reschedule(chip);
}

static void write_mpectl(aries_chip *chip, mpe_core *core, uint32_t value)
{
    bool was_running = mpe_is_running(core);
    core->mpectl = set_and_clear(core->mpectl, value, MPECTL_SWITCHES) & ~(value << 1 & MPECTL_WAS_RESET);
    if (value & MPECTL_RESET)
        mpe_reset(core);
    if (was_running && !mpe_is_running(core))
        chip_halt_core(chip, core);
}

static void write_elsewhere(aries_chip *chip, mpe_core *core, mpe_writes *writes, uint32_t address, uint32_t value)
{
    file_register in_file = file_register_at(address);
    if (!in_file.bits) {
        chip_notify(chip, NOTICE_REGISTER, core->index, address);
        return;
    }
    value = in_file.reg == ISA_ACSHIFT ? (uint32_t)isa_sign_extend(value, 7) : value & in_file.bits;
    bool is_counter = in_file.reg == ISA_RC0 || in_file.reg == ISA_RC1;
    isa_result result = is_counter ? isa_counter(value, in_file.reg - ISA_RC0) : (isa_result){.value = value};
    mpe_write_with_flags(writes, in_file.reg, result.value, result.flags, result.changed);
}

static bool write_bus_register(aries_chip *chip, mpe_core *core, uint32_t address, uint32_t value)
{
    uint64_t now = chip_cycle(chip);
    dma_port port = wiring_port(chip);
    switch (address) {
    case CONTROL_ODMACTL: other_bus_write_odmactl(&chip->other, core->index, value, now); break;
    case CONTROL_ODMACPTR:
        core->dma_packet[DMA_OTHER] = core->execute.pc;
        other_bus_write_odmacptr(&chip->other, &port, core->index, value, now);
        break;
    case CONTROL_MDMACTL: main_bus_write_mdmactl(&chip->main, core->index, value); break;
    case CONTROL_MDMACPTR:
        core->dma_packet[DMA_MAIN] = core->execute.pc;
        main_bus_write_mdmacptr(&chip->main, &port, core->index, value, now);
        break;
    case CONTROL_COMMINFO: chip->comm.stations[core->index].transmit_info = (uint8_t)value; break;
    case CONTROL_COMMCTL: comm_bus_write_commctl(&chip->comm, core->index, value, now); break;
    default:
        if (!is_in_vector(address, CONTROL_COMMXMIT))
            return false;
        comm_bus_write_commxmit(&chip->comm, core->index, address / 4 % 4, value, now);
    }
    chip_reschedule(chip);
    return true;
}

static void write_bios_register(aries_chip *chip, mpe_core *core, uint32_t address, uint32_t value)
{
    if (!chip->has_traps) {
        chip_notify(chip, NOTICE_REGISTER, core->index, address);
        return;
    }
    if (address == CONTROL_WAITING) {
        polling_declare(&core->polling, value, chip_cycle(chip));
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
    case CONTROL_EXCEPCLR: core->excepsrc &= ~value; break;
    case CONTROL_EXCEPHALTEN: core->excephalten = value & EXCEPTION_ALL; break;
    case CONTROL_CC: mpe_write_with_flags(writes, MPE_SINK, 0, value, ISA_ALL_FLAGS); break;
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
        core->intsrc &= ~value;
        core->intsrc |= (uint32_t)main_bus_done_level(&chip->main, core->index) << INTERRUPT_MDMADONE;
        break;
    case CONTROL_INTCTL: core->intctl = set_and_clear(core->intctl, value, IMASKS); break;
    case CONTROL_INTEN1: set_enables(chip, core, value, core->inten2sel); break;
    case CONTROL_INTEN1SET: set_enables(chip, core, core->inten1 | value, core->inten2sel); break;
    case CONTROL_INTEN1CLR: set_enables(chip, core, core->inten1 & ~value, core->inten2sel); break;
    case CONTROL_INTEN2SEL: set_enables(chip, core, core->inten1, value & 31); break;
    case CONTROL_DABREAK: core->dabreak = value; break;
    case CONTROL_DCACHECTL: cache_write_control(&core->caches[DMA_DCACHE], value); break;
    case CONTROL_ICACHECTL: cache_write_control(&core->caches[DMA_ICACHE], value); break;
    case CONTROL_WAITING:
    case CONTROL_TRAP: write_bios_register(chip, core, address, value); break;
    default:
        if (!write_bus_register(chip, core, address, value))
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
