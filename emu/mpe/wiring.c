#include "emu/mpe/wiring.h"

#include "dma/bytes.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"

#include <string.h>

#define DEVICE_WRITE 0x80000000U

static void occupy_code_ram(const aries_chip *chip, mpe_core *core, uint64_t last_beat)
{
    if (chip->timing.dma_fetch_stall)
        core->iram_busy_until = (last_beat + chip->timing.dma_fetch_stall) * TICKS_A_CYCLE;
}

static void occupy_local_ram(const aries_chip *chip, mpe_core *core, uint32_t local, dma_beats beats)
{
    if (local - MPE_DTRAM < core->ram_bytes)
        wiring_occupy_data_ram(chip, core, wiring_last_beat(chip, beats));
    else if (local - MPE_IRAM < core->iram_bytes)
        occupy_code_ram(chip, core, wiring_last_beat(chip, beats));
}

/* The silicon raises an exception for this (p. 377). */
static bool is_main_bus_to_instruction_tags(dma_bus bus, uint32_t local)
{
    return bus == DMA_MAIN && local - MPE_ITAGS < MPE_MOST_TAG_BYTES;
}

static uint8_t *claim(void *context, dma_bus bus, uint32_t address, unsigned words, bool writing, dma_beats beats)
{
    aries_chip *chip = context;
    mpe_core *core = memory_owner(chip, address);
    if (!core)
        return (bus == DMA_OTHER) == (address >= SYSTEM_RAM_BASE) ? memory_external(chip, address, 4 * words) : NULL;
    uint32_t local = dma_system_address(0, address);
    uint8_t *ram = memory_local_ram(core, local, 4 * words);
    if (!ram || (writing && is_main_bus_to_instruction_tags(bus, local)))
        return NULL;
    occupy_local_ram(chip, core, local, beats);
    return ram;
}

static bool read_words(void *context, dma_bus bus, uint32_t address, uint8_t *bytes, unsigned words)
{
    aries_chip *chip = context;
    mpe_core *core = memory_owner(chip, address);
    uint32_t local = dma_system_address(0, address);
    if (core && memory_is_register(local)) {
        for (size_t i = 0; i < words; i++)
            bytes_set32(bytes + 4 * i, control_read(chip, core, local + 4 * (uint32_t)i));
        return true;
    }
    if (bus == DMA_OTHER && memory_is_boot_rom(address)) {
        chip_notify(chip, NOTICE_BOOT_ROM, chip->other.owner, address);
        memset(bytes, 0, 4 * (size_t)words);
        return true;
    }
    const uint8_t *rom = core ? memory_local_readable(chip, core, local, 4 * words) : NULL;
    if (rom)
        memcpy(bytes, rom, 4 * (size_t)words);
    return rom;
}

static bool write_words(void *context, dma_bus bus, uint32_t address, const uint8_t *bytes, unsigned words)
{
    (void)bus;
    mpe_core *core = memory_owner(context, address);
    uint32_t local = dma_system_address(0, address);
    if (!core || !memory_is_register(local))
        return false;
    for (size_t i = 0; i < words; i++)
        control_write_now(context, core, local + 4 * (uint32_t)i, bytes_get32(bytes + 4 * i));
    return true;
}

static mpe_core *core_of(void *context, unsigned mpe)
{
    return &((aries_chip *)context)->cores[mpe];
}

static void command_taken(void *context, dma_bus bus, unsigned mpe)
{
    chip_interrupt_core(context, core_of(context, mpe), bus == DMA_MAIN ? INTERRUPT_MDMAREADY : INTERRUPT_ODMAREADY);
}

static void command_done(void *context, dma_bus bus, unsigned mpe)
{
    chip_interrupt_core(context, core_of(context, mpe), bus == DMA_MAIN ? INTERRUPT_MDMADONE : INTERRUPT_ODMADONE);
}

/* A miss is a DMA like any other, and interrupts as one (BIOS manual, p. 4). */
static void line_done(void *context, dma_bus bus, unsigned mpe, dma_cache cache)
{
    command_done(context, bus, mpe);
    cache_transfer_done(context, core_of(context, mpe), cache);
}

void wiring_fill_line(aries_chip *chip, mpe_core *core, dma_cache cache, uint32_t address, uint64_t last_beat)
{
    cache_fill_at_once(chip, core, cache, address);
    if (cache == DMA_ICACHE)
        occupy_code_ram(chip, core, last_beat);
    else
        wiring_occupy_data_ram(chip, core, last_beat);
    core->intsrc |= 1U << INTERRUPT_ODMAREADY; /* in an earlier cycle, so it is no longer fresh */
    chip_interrupt_core(chip, core, INTERRUPT_ODMADONE);
}

static void failed(void *context, dma_bus bus, unsigned mpe, dma_error error, uint32_t value)
{
    static const mpe_fault_cause causes[] = {
        [DMA_BAD_ADDRESS] = FAULT_DMA_ADDRESS,
        [DMA_BAD_POINTER] = FAULT_DMA_POINTER,
        [DMA_POINTER_WHILE_PENDING] = FAULT_DMA_PENDING,
        [DMA_BAD_COMMAND] = FAULT_DMA_COMMAND,
    };
    mpe_core *core = core_of(context, mpe);
    uint32_t as_the_core_sees_it = memory_owner(context, value) == core ? dma_system_address(0, value) : value;
    const mpe_core *owner = memory_owner(context, value);
    bool to_tags = error == DMA_BAD_ADDRESS && owner && owner->tag_bytes &&
                   is_main_bus_to_instruction_tags(bus, dma_system_address(0, value));
    if (bus == DMA_MAIN)
        main_bus_flag_error(&((aries_chip *)context)->main, mpe, error);
    chip_raise(context, core, bus == DMA_MAIN ? EXCEPTION_MAIN_DMA : EXCEPTION_OTHER_DMA,
               to_tags ? FAULT_DMA_TO_TAGS : causes[error], core->dma_packet[bus],
               error == DMA_BAD_COMMAND ? value : as_the_core_sees_it);
    if (!mpe_is_running(core))
        mpe_land(core, &core->now);
}

static void comm_sent(void *context, unsigned mpe)
{
    chip_interrupt_core(context, core_of(context, mpe), INTERRUPT_COMMXMIT);
}

static void comm_received(void *context, unsigned mpe)
{
    chip_interrupt_core(context, core_of(context, mpe), INTERRUPT_COMMRECV);
}

/* The audio and IO controllers share a protocol (pp. 224 and 242). */
static bool access_register(aries_chip *chip, unsigned mpe, unsigned id, uint32_t packet[4])
{
    uint32_t address = packet[0] & 0xffff;
    bool writing = packet[0] & DEVICE_WRITE;
    uint64_t now = chip_cycle(chip);
    uint32_t value = 0;
    bool known;
    if (id == COMM_AUDIO)
        known = writing ? chip_write_audio(chip, address, packet[1]) : audio_read(&chip->audio, address, &value);
    else if (pads_have_register(address))
        known = writing ? pads_write(&chip->pads, &chip->comm, address, packet[1], now)
                        : pads_read(&chip->pads, address, &value, now);
    else
        known = writing ? timers_write(&chip->timers, address, packet[1], now)
                        : timers_read(&chip->timers, address, &value, now);
    if (!known)
        chip_notify(chip, id == COMM_AUDIO ? NOTICE_AUDIO_REGISTER : NOTICE_IO_REGISTER, mpe, address);
    packet[0] = id == COMM_MISC_IO && pads_have_register(address) ? 0 : address << 16; /* p. 265 */
    packet[1] = value;
    packet[2] = packet[3] = 0;
    return !writing;
}

static bool access_video(aries_chip *chip, unsigned mpe, unsigned id, uint32_t packet[4])
{
    uint32_t reply[4] = {0};
    video_receipt receipt = id == VIDEO_VDG_COMM_ID ? video_receive(&chip->video, packet, chip_cycle(chip), reply)
                                                    : video_receive_fetch(&chip->video, packet);
    if (receipt.unmodelled)
        chip_notify(chip, NOTICE_VIDEO_REGISTER, mpe, receipt.address);
    memcpy(packet, reply, sizeof reply);
    return receipt.has_reply;
}

/* Of the debug controller, only the watchdog is modelled. */
static void access_debug(aries_chip *chip, unsigned mpe, const uint32_t packet[4])
{
    if (packet[0] & DEVICE_WRITE && (packet[0] & 0xffff) == WATCHDOG_REGISTER)
        watchdog_write(&chip->watchdog, mpe, packet[1], chip_cycle(chip));
    else
        chip_notify(chip, NOTICE_COMM_TARGET, mpe, WATCHDOG_COMM_ID);
}

static bool comm_device(void *context, unsigned mpe, unsigned id, uint32_t packet[4])
{
    switch (id) {
    case VIDEO_VDG_COMM_ID:
    case VIDEO_FETCH_COMM_ID: return access_video(context, mpe, id, packet);
    case COMM_AUDIO:
    case COMM_MISC_IO: return access_register(context, mpe, id, packet);
    case WATCHDOG_COMM_ID: access_debug(context, mpe, packet); return false;
    default: chip_notify(context, NOTICE_COMM_TARGET, mpe, id); return false;
    }
}

const dma_hooks WIRING_HOOKS = {
    .claim = claim,
    .read = read_words,
    .write = write_words,
    .command_taken = command_taken,
    .command_done = command_done,
    .line_done = line_done,
    .failed = failed,
    .comm_sent = comm_sent,
    .comm_received = comm_received,
    .comm_device = comm_device,
};
