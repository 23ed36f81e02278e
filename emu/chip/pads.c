/*
 * What retail pads say on the port is unpublished, so the BIOS reads them directly. The port answers as the
 * development pad that the SDK's tutorials poll, whose one request and answer are inferred from their code.
 */
#include "emu/chip/pads.h"

#define TX_FULL 0x80000000U

enum {
    RX_FULL = 1 << 30,
    RE_FRAME = 1 << 28,
    RESET = 1 << 27,
    COMM_SEND = 1 << 24,
    COMM_ID_SHIFT = 16,
    COMM_ID = 0x7f << COMM_ID_SHIFT,
    RX_OVERFLOW = 1 << 15,
    PRE_SCALE = 0xfff,

    WORD_BITS = 34,
    FROM_PORT_1 = 1, /* the read status of a forwarded packet (p. 242) */
    PAD_REQUEST = 0x01000000,
};

void pads_reset(chip_pads *pads)
{
    *pads = (chip_pads){.pad[0].plugged = true, .answer_due = DMA_NEVER};
}

/* The buttons are active low, above the stick. */
static uint32_t answer_of(const chip_pad *pad)
{
    static const uint16_t buttons[] = {
        ARIES_BUTTON_RIGHT, ARIES_BUTTON_UP, ARIES_BUTTON_LEFT, ARIES_BUTTON_DOWN, [8] = ARIES_BUTTON_A, ARIES_BUTTON_B,
    };
    uint32_t pressed = 0;
    for (unsigned bit = 0; bit < sizeof buttons / sizeof *buttons; bit++)
        pressed |= (uint32_t)((pad->buttons & buttons[bit]) != 0) << bit;
    return ~pressed << 16 | (uint32_t)(uint8_t)pad->x << 8 | (uint8_t)pad->y;
}

static uint64_t word_cycles(const chip_pads *pads)
{
    uint64_t half_period = pads->control & PRE_SCALE;
    return 2 * (half_period ? half_period : 1) * WORD_BITS;
}

/* One word can wait while another goes out. A third is lost. */
static bool transmit(chip_pads *pads, uint64_t now)
{
    if (now < pads->buffer_free)
        return false;
    pads->buffer_free = now < pads->line_free ? pads->line_free : now;
    pads->line_free = pads->buffer_free + word_cycles(pads);
    return true;
}

/* An answer is lost if the one before it has not been taken by the time that it is asked for. */
static void receive_answer(chip_pads *pads, comm_bus *bus)
{
    uint64_t due = pads->line_free + word_cycles(pads);
    const uint32_t packet[4] = {FROM_PORT_1, answer_of(&pads->pad[0])};
    if (pads->control & COMM_SEND) {
        if (comm_bus_forward(bus, (pads->control & COMM_ID) >> COMM_ID_SHIFT, packet, due))
            return;
    } else if (pads->answer_due == DMA_NEVER) {
        pads->answer = packet[1];
        pads->answer_due = due;
        return;
    }
    pads->control |= RX_OVERFLOW;
}

static void write_control(chip_pads *pads, uint32_t value, uint64_t now)
{
    pads->control = (value & (COMM_SEND | COMM_ID | PRE_SCALE)) | (pads->control & ~value & RX_OVERFLOW);
    if (value & (RE_FRAME | RESET) && transmit(pads, now))
        pads->buffer_free = pads->line_free;
}

bool pads_write(chip_pads *pads, comm_bus *bus, uint32_t address, uint32_t value, uint64_t now)
{
    if (address == PADS_CTRL_RDATA1)
        return false;
    if (address == PADS_CTRL_STAT1) {
        write_control(pads, value, now);
        return true;
    }
    bool understood = address == PADS_CTRL_SDATA1 && value == PAD_REQUEST;
    if (transmit(pads, now) && understood)
        receive_answer(pads, bus);
    return understood;
}

bool pads_read(chip_pads *pads, uint32_t address, uint32_t *value, uint64_t now)
{
    bool answered = now >= pads->answer_due;
    if (address == PADS_CTRL_STAT1) {
        *value = pads->control | (now < pads->buffer_free ? TX_FULL : 0) | (answered ? RX_FULL : 0U);
        return true;
    }
    if (address != PADS_CTRL_RDATA1)
        return false;
    *value = answered ? pads->answer : 0;
    if (answered)
        pads->answer_due = DMA_NEVER;
    return true;
}
