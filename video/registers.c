/* Comm Bus packets to the VDG and to its DMA channels (Architecture manual, pp. 187-202). */
#include "video/registers.h"

#include "video/beam.h"
#include "video/display.h"
#include "video/fetch.h"

enum {
    PACKET_WORDS = 4,
    NO_REGISTER = -1,
    UNUSED_MODE2_ADDRESS = 0x1d,
};

/* Zero for a register that mode 1 does not reach alone. */
static const uint16_t mode1_addresses[VDG_REGISTERS] = {
    [VDG_PIX_RESET] = 0x018,    [VDG_PIX_FIFO] = 0x020,    [VDG_OVL_FIFO] = 0x024,      [VDG_SUB_DFIFO] = 0x028,
    [VDG_SUB_CFIFO] = 0x02c,    [VDG_VID_BORD] = 0x080,    [VDG_VID_HCNT] = 0x084,      [VDG_VID_HLEN] = 0x088,
    [VDG_VID_VCNT] = 0x08c,     [VDG_VID_VLEN] = 0x090,    [VDG_PIX_HSTART] = 0x094,    [VDG_PIX_HEND] = 0x098,
    [VDG_OVL_HSTART] = 0x09c,   [VDG_OVL_HEND] = 0x0a0,    [VDG_BRD_HSTART] = 0x0a4,    [VDG_BRD_HEND] = 0x0a8,
    [VDG_PIX_VSTART] = 0x0ac,   [VDG_PIX_VEND] = 0x0b0,    [VDG_OVL_VSTART] = 0x0b4,    [VDG_OVL_VEND] = 0x0b8,
    [VDG_BRD_VSTART] = 0x0bc,   [VDG_BRD_VEND] = 0x0c0,    [VDG_VID_BLEN] = 0x100,      [VDG_PIX_PLEN] = 0x104,
    [VDG_SYN_HSTART] = 0x108,   [VDG_SYN_HEND] = 0x10c,    [VDG_VID_ALINE] = 0x114,     [VDG_VID_ALEN] = 0x118,
    [VDG_VID_AOFF] = 0x11c,     [VDG_VID_FLINE] = 0x120,   [VDG_VID_FLEN] = 0x124,      [VDG_VID_HINT] = 0x128,
    [VDG_VID_VINT] = 0x12c,     [VDG_VID_INIT] = 0x130,    [VDG_VID_FLUSH] = 0x134,     [VDG_VID_VRST] = 0x138,
    [VDG_VID_FST] = 0x140,      [VDG_VID_ALEN2] = 0x144,   [VDG_VID_LEFT_EDGE] = 0x148, [VDG_OVL_CTRL] = 0x150,
    [VDG_OVL_RESET] = 0x154,    [VDG_OVL_PLEN] = 0x160,    [VDG_VID_HEDGE] = 0x170,     [VDG_SUB_CTRL] = 0x300,
    [VDG_SUB_HSTART] = 0x304,   [VDG_SUB_HEND] = 0x308,    [VDG_SUB_VSTART] = 0x30c,    [VDG_SUB_VEND] = 0x310,
    [VDG_SUB_PCOUNT] = 0x314,   [VDG_SUB_CVSTART] = 0x328, [VDG_SUB_CVEND] = 0x32c,     [VDG_SUB_COLOR] = 0x330,
    [VDG_SUB_CONTRAST] = 0x334, [VDG_SUB_PLEN] = 0x338,    [VDG_SUB_INIT] = 0x340,      [VDG_SUB_DEBUG1] = 0x344,
    [VDG_SUB_DEBUG2] = 0x348,
};

/* Where mode 1 puts the fields of vidCtrl and pixHscale, each of which is two registers in mode 2 (pp. 188-189). */
typedef struct {
    uint16_t address;
    uint8_t mode1_low;
    uint8_t width;
    uint8_t mode2_low;
    vdg_register half;
} packed_field;

static const packed_field packed_fields[] = {
    {VDG_VID_CTRL_ADDRESS, 11, 2, 0, VDG_VID_CTRL0},      /* synchronization mode */
    {VDG_VID_CTRL_ADDRESS, 30, 1, 2, VDG_VID_CTRL0},      /* active low horizontal sync */
    {VDG_VID_CTRL_ADDRESS, 8, 2, 4, VDG_VID_CTRL0},       /* video enable, expand */
    {VDG_VID_CTRL_ADDRESS, 0, 5, 0, VDG_VID_CTRL1},       /* main mode */
    {VDG_VID_CTRL_ADDRESS, 7, 1, 7, VDG_VID_CTRL1},       /* main enable */
    {VDG_VID_CTRL_ADDRESS, 16, 5, 8, VDG_VID_CTRL1},      /* overlay mode */
    {VDG_VID_CTRL_ADDRESS, 15, 1, 15, VDG_VID_CTRL1},     /* overlay enable */
    {VDG_VID_CTRL_ADDRESS, 25, 4, 16, VDG_VID_CTRL1},     /* CLUT offset */
    {VDG_VID_CTRL_ADDRESS, 24, 1, 23, VDG_VID_CTRL1},     /* sub-picture enable */
    {VDG_PIX_HSCALE_ADDRESS, 16, 14, 0, VDG_PIX_HSCALE0}, /* increment */
    {VDG_PIX_HSCALE_ADDRESS, 0, 13, 0, VDG_PIX_HSCALE1},  /* initial value */
    {VDG_PIX_HSCALE_ADDRESS, 15, 1, 15, VDG_PIX_HSCALE1}, /* linear filter */
    {VDG_PIX_HSCALE_ADDRESS, 30, 2, 16, VDG_PIX_HSCALE1}, /* expand, no filter */
};

enum { PACKED_FIELDS = sizeof packed_fields / sizeof packed_fields[0] };

static bool is_packed(uint32_t address)
{
    return address == VDG_VID_CTRL_ADDRESS || address == VDG_PIX_HSCALE_ADDRESS;
}

static uint32_t read_packed(const video_display *display, uint32_t address)
{
    uint32_t value = 0;
    for (const packed_field *field = packed_fields; field < packed_fields + PACKED_FIELDS; field++) {
        if (field->address == address)
            value |= video_get(display->vdg[field->half], (video_bits){field->mode2_low, field->width})
                     << field->mode1_low;
    }
    return value;
}

static void write_packed(video_display *display, uint32_t address, uint32_t value)
{
    for (const packed_field *field = packed_fields; field < packed_fields + PACKED_FIELDS; field++) {
        if (field->address != address)
            continue;
        video_bits mode2 = {field->mode2_low, field->width};
        display->vdg[field->half] &= ~video_put(UINT32_MAX, mode2);
        display->vdg[field->half] |= video_put(value >> field->mode1_low, mode2);
    }
}

static int register_at(uint32_t address)
{
    for (int i = 0; i < VDG_REGISTERS; i++) {
        if (mode1_addresses[i] == address)
            return i;
    }
    return NO_REGISTER;
}

static bool is_clut(uint32_t address)
{
    return address - VDG_OVL_CLUT_ADDRESS < VIDEO_CLUT_ENTRIES;
}

static bool genlock_is_off(const video_display *display)
{
    return video_get(display->vdg[VDG_VID_CTRL0], VID_CTRL0_SYNC) == 0;
}

static bool channels_are_modelled(const video_display *display)
{
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        if (video_channel_enabled(display, channel) && video_channel_depth(display, channel) == 0)
            return false;
    }
    return !video_get(display->vdg[VDG_VID_CTRL1], VID_CTRL1_SUB_PICTURE);
}

/* The readers and writers return false for what is not modelled. */

static bool read_mode1(const video_display *display, uint32_t address, uint64_t cycle, uint32_t *value)
{
    if (is_packed(address)) {
        *value = read_packed(display, address);
        return true;
    }
    if (is_clut(address)) {
        const uint8_t *entry = display->clut[address - VDG_OVL_CLUT_ADDRESS];
        for (int i = 0; i < VIDEO_PIXEL_BYTES; i++)
            *value = *value << 8 | entry[i];
        return true;
    }
    int source = register_at(address);
    switch (source) {
    case NO_REGISTER: return false;
    case VDG_VID_HCNT: *value = video_beam_column(display, cycle); return true;
    case VDG_VID_VCNT: *value = display->line; return true;
    default: *value = display->vdg[source]; return true;
    }
}

static bool write_mode1(video_display *display, uint32_t address, uint32_t value, uint64_t cycle)
{
    if (is_packed(address)) {
        write_packed(display, address, value);
        return address != VDG_VID_CTRL_ADDRESS || (genlock_is_off(display) && channels_are_modelled(display));
    }
    if (is_clut(address)) {
        uint8_t *entry = display->clut[address - VDG_OVL_CLUT_ADDRESS];
        for (int i = VIDEO_PIXEL_BYTES; i-- > 0; value >>= 8)
            entry[i] = (uint8_t)value;
        return true;
    }
    int target = register_at(address);
    if (target == NO_REGISTER)
        return false;
    bool is_long = target == VDG_SUB_COLOR || target == VDG_SUB_CONTRAST;
    video_beam_write(display, (vdg_register)target, is_long ? value : video_get(value, VDG_MODE2_DATA), cycle);
    return true;
}

static bool write_mode2(video_display *display, uint32_t address, uint32_t value, uint64_t cycle)
{
    if (address == UNUSED_MODE2_ADDRESS || address > VDG_OVL_RESET)
        return false;
    video_beam_write(display, (vdg_register)address, value, cycle);
    if (address == VDG_VID_CTRL0)
        return genlock_is_off(display);
    return address != VDG_VID_CTRL1 || channels_are_modelled(display);
}

static void note(video_receipt *receipt, uint32_t address, bool modelled)
{
    if (!modelled && !receipt->unmodelled) {
        receipt->unmodelled = true;
        receipt->address = (uint16_t)address;
    }
}

video_receipt video_receive(video_display *display, const uint32_t packet[4], uint64_t cycle, uint32_t reply[4])
{
    video_receipt receipt = {0};
    uint32_t address = video_get(packet[0], VDG_MODE1_ADDRESS);
    if (video_get(packet[0], VDG_MODE1_WRITE)) {
        note(&receipt, address, write_mode1(display, address, packet[1], cycle));
    } else if (video_get(packet[0], VDG_MODE2)) {
        for (int i = 0; i < PACKET_WORDS; i++) {
            address = video_get(packet[i], VDG_MODE2_ADDRESS);
            note(&receipt, address, write_mode2(display, address, video_get(packet[i], VDG_MODE2_DATA), cycle));
        }
    } else {
        uint32_t value = 0;
        note(&receipt, address, read_mode1(display, address, cycle, &value));
        for (int i = 0; i < PACKET_WORDS; i++)
            reply[i] = i == 1 ? value : 0;
        receipt.has_reply = true;
    }
    return receipt;
}

video_receipt video_receive_fetch(video_display *display, const uint32_t packet[4])
{
    video_receipt receipt = {0};
    for (int i = 0; i < PACKET_WORDS; i++) {
        uint32_t address = video_get(packet[i], VDG_MODE2_ADDRESS);
        uint32_t target = address % FETCH_REGISTERS;
        bool known =
            target == FETCH_BASE || target == FETCH_START || (target >= FETCH_MAP && target <= FETCH_SCALE_INCREMENT);
        if (known)
            display->fetch[address / FETCH_OVERLAY][target] = video_get(packet[i], VDG_MODE2_DATA);
        note(&receipt, address, known);
    }
    return receipt;
}
