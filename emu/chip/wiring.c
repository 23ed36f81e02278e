#include "emu/chip/wiring.h"

#include "dma/bytes.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "emu/mpe/memory_unit.h"

#include <string.h>

#define BOOT_ROM_BASE 0xf0000000U
#define DEVICE_WRITE 0x80000000U

enum { BOOT_ROM_BYTES = 16 << 20 };

static uint8_t *external_on_bus(aries_chip *chip, dma_bus bus, uint32_t address, unsigned longs)
{
    return (bus == DMA_OTHER) == (address >= SYSTEM_RAM_BASE) ? memory_external(chip, address, 4 * longs) : NULL;
}

/* When DMA and the MEM unit collide, the core waits (Architecture manual, p. 19). */
static void occupy_local_ram(aries_chip *chip, mpe_core *core, uint32_t local)
{
    if (local - MPE_DTRAM < core->ram_bytes)
        core->dtram_busy_until = chip_cycle(chip) + chip->timing.dma_ram_stall;
}

static bool read_longs(void *context, dma_bus bus, uint32_t address, uint8_t *bytes, unsigned longs)
{
    aries_chip *chip = context;
    mpe_core *core = memory_owner(chip, address);
    uint32_t local = dma_system_address(0, address);
    if (core && memory_is_register(local)) {
        for (size_t i = 0; i < longs; i++)
            bytes_set_long(bytes + 4 * i, control_read(chip, core, local + 4 * (uint32_t)i));
        return true;
    }
    if (bus == DMA_OTHER && address - BOOT_ROM_BASE < BOOT_ROM_BYTES) {
        chip_notify(chip, NOTICE_BOOT_ROM, chip->other.owner, address);
        memset(bytes, 0, 4 * (size_t)longs);
        return true;
    }
    const uint8_t *memory =
        core ? memory_local_readable(chip, core, local, 4 * longs) : external_on_bus(chip, bus, address, longs);
    if (!memory)
        return false;
    if (core)
        occupy_local_ram(chip, core, local);
    memcpy(bytes, memory, 4 * (size_t)longs);
    return true;
}

static bool write_longs(void *context, dma_bus bus, uint32_t address, const uint8_t *bytes, unsigned longs)
{
    aries_chip *chip = context;
    mpe_core *core = memory_owner(chip, address);
    uint32_t local = dma_system_address(0, address);
    if (core && memory_is_register(local)) {
        for (size_t i = 0; i < longs; i++)
            control_write_now(chip, core, local + 4 * (uint32_t)i, bytes_long(bytes + 4 * i));
        return true;
    }
    uint8_t *memory = core ? memory_local_ram(core, local, 4 * longs) : external_on_bus(chip, bus, address, longs);
    if (!memory)
        return false;
    if (core)
        occupy_local_ram(chip, core, local);
    memcpy(memory, bytes, 4 * (size_t)longs);
    return true;
}

static mpe_core *core_of(void *context, unsigned mpe)
{
    return &((aries_chip *)context)->cores[mpe];
}

static void command_taken(void *context, dma_bus bus, unsigned mpe)
{
    core_of(context, mpe)->intsrc |= 1U << (bus == DMA_MAIN ? INTERRUPT_MDMAREADY : INTERRUPT_ODMAREADY);
}

static void command_done(void *context, dma_bus bus, unsigned mpe)
{
    core_of(context, mpe)->intsrc |= 1U << (bus == DMA_MAIN ? INTERRUPT_MDMADONE : INTERRUPT_ODMADONE);
}

static void line_done(void *context, unsigned mpe, dma_cache cache)
{
    mpe_core *core = core_of(context, mpe);
    uint8_t *line = cache_transfer_done(context, core, cache);
    if (line && cache == DMA_DCACHE)
        memory_unit_finish_miss(core, line);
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
    chip_raise(context, core, bus == DMA_MAIN ? EXCEPTION_MAIN_DMA : EXCEPTION_OTHER_DMA, causes[error],
               core->dma_packet[bus], error == DMA_BAD_COMMAND ? value : as_the_core_sees_it);
}

/* A loop that retries a refused send is waiting, so a send counts as a store only when it gets through. */
static void comm_sent(void *context, unsigned mpe, bool accepted)
{
    mpe_core *core = core_of(context, mpe);
    core->intsrc |= 1U << INTERRUPT_COMMXMIT;
    core->polling.recent.stored |= accepted;
}

static void comm_received(void *context, unsigned mpe)
{
    core_of(context, mpe)->intsrc |= 1U << INTERRUPT_COMMRECV;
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
        known =
            writing ? audio_write(&chip->audio, address, packet[1], now) : audio_read(&chip->audio, address, &value);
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

static bool comm_device(void *context, unsigned mpe, unsigned id, uint32_t packet[4])
{
    switch (id) {
    case VIDEO_VDG_COMM_ID:
    case VIDEO_FETCH_COMM_ID: return access_video(context, mpe, id, packet);
    case COMM_AUDIO:
    case COMM_MISC_IO: return access_register(context, mpe, id, packet);
    default: chip_notify(context, NOTICE_COMM_TARGET, mpe, id); return false;
    }
}

dma_port wiring_port(aries_chip *chip)
{
    static const dma_hooks hooks = {
        .read = read_longs,
        .write = write_longs,
        .command_taken = command_taken,
        .command_done = command_done,
        .line_done = line_done,
        .failed = failed,
        .comm_sent = comm_sent,
        .comm_received = comm_received,
        .comm_device = comm_device,
    };
    return (dma_port){chip, &hooks, &chip->timing.dma, chip->sdram};
}
