/* The display's Comm Bus registers: the VDG's own, and those of the DMA channels that fetch its pixels. */
#ifndef VIDEO_REGISTERS_H
#define VIDEO_REGISTERS_H

#include "dma/pixel_layout.h"

#include <stdint.h>

enum { VIDEO_VDG_COMM_ID = 0x41, VIDEO_FETCH_COMM_ID = 0x47 };

/* A bit field of a register. */
typedef struct {
    uint8_t low, width;
} video_bits;

#define VIDEO_BITS(high, low) ((video_bits){(low), (high) - (low) + 1})

static inline uint32_t video_get(uint32_t value, video_bits field)
{
    return value >> field.low & ((1U << field.width) - 1);
}

static inline uint32_t video_put(uint32_t value, video_bits field)
{
    return (value & ((1U << field.width) - 1)) << field.low;
}

/* Packets (Architecture manual, p. 187). Mode 1 reads or writes one register; mode 2 writes four. */
#define VDG_MODE1_WRITE VIDEO_BITS(31, 31)
#define VDG_MODE1_ADDRESS VIDEO_BITS(15, 0)
#define VDG_MODE2 VIDEO_BITS(30, 30)
#define VDG_MODE2_ADDRESS VIDEO_BITS(29, 24)
#define VDG_MODE2_DATA VIDEO_BITS(23, 0)

/* By mode 2 address (pp. 187-202). Mode 1 packs the two halves of vidCtrl, and of pixHscale, into one word. */
typedef enum {
    VDG_VID_CTRL0,
    VDG_VID_CTRL1,
    VDG_PIX_HSCALE0,
    VDG_PIX_HSCALE1,
    VDG_PIX_FIFO,
    VDG_OVL_FIFO,
    VDG_SUB_DFIFO,
    VDG_SUB_CFIFO,
    VDG_VID_BORD,
    VDG_VID_HCNT,
    VDG_VID_HLEN,
    VDG_VID_VCNT,
    VDG_VID_VLEN,
    VDG_PIX_HSTART,
    VDG_PIX_HEND,
    VDG_OVL_HSTART,
    VDG_OVL_HEND,
    VDG_BRD_HSTART,
    VDG_BRD_HEND,
    VDG_PIX_VSTART,
    VDG_PIX_VEND,
    VDG_OVL_VSTART,
    VDG_OVL_VEND,
    VDG_BRD_VSTART,
    VDG_BRD_VEND,
    VDG_VID_BLEN,
    VDG_PIX_PLEN,
    VDG_SYN_HSTART,
    VDG_SYN_HEND,
    VDG_VID_ALINE = 0x1e,
    VDG_VID_ALEN,
    VDG_VID_AOFF,
    VDG_VID_FLINE,
    VDG_VID_FLEN,
    VDG_VID_HINT,
    VDG_VID_VINT,
    VDG_VID_INIT,
    VDG_VID_FLUSH,
    VDG_VID_VRST,
    VDG_VID_FST,
    VDG_VID_ALEN2,
    VDG_VID_LEFT_EDGE,
    VDG_OVL_CTRL,
    VDG_OVL_PLEN,
    VDG_VID_HEDGE,
    VDG_SUB_CTRL,
    VDG_SUB_HSTART,
    VDG_SUB_HEND,
    VDG_SUB_VSTART,
    VDG_SUB_VEND,
    VDG_SUB_PCOUNT,
    VDG_SUB_CVSTART,
    VDG_SUB_CVEND,
    VDG_SUB_COLOR,
    VDG_SUB_CONTRAST,
    VDG_SUB_PLEN,
    VDG_SUB_INIT,
    VDG_SUB_DEBUG1,
    VDG_SUB_DEBUG2,
    VDG_PIX_RESET,
    VDG_OVL_RESET,
    VDG_REGISTERS = 0x40,
} vdg_register;

/* Mode 1 addresses that have no single mode 2 counterpart, or that are read. */
enum {
    VDG_VID_CTRL_ADDRESS = 0x000,
    VDG_PIX_HSCALE_ADDRESS = 0x014,
    VDG_VID_VCNT_ADDRESS = 0x08c,
    VDG_BRD_VEND_ADDRESS = 0x0c0,
    VDG_VID_AOFF_ADDRESS = 0x11c,
    VDG_OVL_CLUT_ADDRESS = 0x200,
};

#define VID_CTRL0_SYNC VIDEO_BITS(1, 0)
#define VID_CTRL0_ENABLE VIDEO_BITS(4, 4)
#define VID_CTRL0_EXPAND VIDEO_BITS(5, 5)

#define VID_CTRL1_MAIN_MODE VIDEO_BITS(4, 0)
#define VID_CTRL1_MAIN_ENABLE VIDEO_BITS(7, 7)
#define VID_CTRL1_OVERLAY_MODE VIDEO_BITS(12, 8)
#define VID_CTRL1_OVERLAY_ENABLE VIDEO_BITS(15, 15)
#define VID_CTRL1_CLUT_OFFSET VIDEO_BITS(19, 16)
#define VID_CTRL1_SUB_PICTURE VIDEO_BITS(23, 23)

#define PIX_HSCALE0_INCREMENT VIDEO_BITS(13, 0)

#define PIX_HSCALE1_INITIAL VIDEO_BITS(12, 0)
#define PIX_HSCALE1_LINEAR VIDEO_BITS(15, 15)
#define PIX_HSCALE1_EXPAND VIDEO_BITS(16, 16)
#define PIX_HSCALE1_NO_FILTER VIDEO_BITS(17, 17)

#define OVL_CTRL_ALPHA VIDEO_BITS(7, 0)
#define OVL_CTRL_DOUBLE VIDEO_BITS(8, 8)

enum {
    VDG_PIXEL_CYCLES = 4,
    VDG_HSCALE_FRACTION_BITS = 11,
    VDG_OVERLAY_DELAY = 1, /* ovlHstart is this much later than pixHstart for the same pixel (p. 192) */
};

/* Display modes (pp. 204-207). The two MPEG modes that interpolate chroma, 17 and 19, are not modelled. */
enum {
    VDG_MODE_4_BITS,
    VDG_MODE_16_BITS,
    VDG_MODE_32_BITS,
    VDG_MODE_32_BITS_Z,
    VDG_MODE_TRIPLE,     /* the first of three 16-bit maps that share a Z buffer */
    VDG_MODE_DOUBLE = 7, /* the first of two */
    VDG_MODE_8_BITS = 9,
    VDG_MODE_MPEG_PROGRESSIVE = 16,
    VDG_MODE_MPEG_INTERLACED = 18,
};

/*
 * The fetch registers are in no manual. The main channel's are inferred from what the SDK's tutorial programs write;
 * the overlay's are assumed to be the same, FETCH_OVERLAY higher. Every long of a packet is laid out as in mode 2.
 */
typedef enum {
    FETCH_BASE,
    FETCH_MAP = 0x08,
    FETCH_FORMAT,
    FETCH_ROWS,
    FETCH_COLUMNS,
    FETCH_SCALE_START,
    FETCH_SCALE_INCREMENT,
    FETCH_START = 0x10,
    FETCH_REGISTERS = 0x20,
    FETCH_OVERLAY = FETCH_REGISTERS,
} fetch_register;

#define FETCH_MAP_UNITS VIDEO_BITS(11, 0)  /* the bitmap's width, in units of video_fetch_unit() pixels */
#define FETCH_MAP_TAPS VIDEO_BITS(15, 14)  /* one less than the vertical filter has */
#define FETCH_MAP_EXTRA VIDEO_BITS(23, 20) /* ours: eights of pixels that a width has beyond whole units */

#define FETCH_FORMAT_TYPE VIDEO_BITS(10, 7) /* a pixel transfer type (p. 156) */
#define FETCH_FORMAT_CLUSTER VIDEO_BITS(14, 14)
#define FETCH_FORMAT_ROW_STEP VIDEO_BITS(23, 20) /* multiplies the increment and the count of rows */

/* Of FETCH_ROWS and FETCH_COLUMNS. */
#define FETCH_COUNT VIDEO_BITS(11, 0)
#define FETCH_FIRST VIDEO_BITS(23, 12)

enum { FETCH_BASE_SHIFT = 7, FETCH_FRACTION_BITS = 14 };

/* The pixels whose colours fill 16 bytes, or 32 in a clustered bitmap. An MPEG picture goes by macroblocks. */
static inline uint32_t video_fetch_unit(uint32_t colour_bits, uint32_t cluster)
{
    return colour_bits == MPEG_PIXEL_BITS ? MPEG_MACROBLOCK : (128U << cluster) / colour_bits;
}

#endif
