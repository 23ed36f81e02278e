/*
 * The video display generator, VDG (Architecture manual, pp. 180-207), with the two channels of the Main Bus DMA
 * controller that feed it. It is plain data. Times are cycles of the 54 MHz clock since reset.
 */
#ifndef VIDEO_DISPLAY_H
#define VIDEO_DISPLAY_H

#include "video/bitmap.h"
#include "video/registers.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    VIDEO_WIDTH = 720,
    VIDEO_NTSC_HEIGHT = 480,
    VIDEO_PAL_HEIGHT = 576,
    VIDEO_CLUT_ENTRIES = 256,
    VIDEO_FIELDS = 3,       /* the one being scanned, and the last two complete ones */
    VIDEO_BLACK = 0x108080, /* Y, Cr and Cb, as vidBord holds them */
};

typedef enum { VIDEO_MAIN, VIDEO_OVERLAY, VIDEO_CHANNELS } video_channel;

/* The bytes of a 32-bit pixel, in the order of SDRAM. */
enum { VIDEO_Y, VIDEO_CR, VIDEO_CB, VIDEO_ALPHA, VIDEO_PIXEL_BYTES };

/* A row of one colour is not written out. */
enum { VIDEO_DRAWN = 1 << 24 };

typedef struct {
    uint32_t colours[VIDEO_PAL_HEIGHT / 2]; /* Y, Cr and Cb in 24 bits, or VIDEO_DRAWN */
    uint8_t rows[VIDEO_PAL_HEIGHT / 2][VIDEO_WIDTH * VIDEO_PIXEL_BYTES];
} video_field;

typedef struct {
    uint64_t due;         /* the next event */
    uint64_t settled;     /* the first cycle whose events have not run */
    uint64_t line_start;  /* when vidHcnt was last 1 */
    uint64_t field_start; /* when the last field ended */
    uint32_t line;        /* vidVcnt */
    uint32_t vdg[VDG_REGISTERS];
    uint32_t fetch[VIDEO_CHANNELS][FETCH_REGISTERS];
    uint32_t shown[VIDEO_CHANNELS];       /* identifies the buffer that each channel last showed */
    video_bitmap bitmaps[VIDEO_CHANNELS]; /* and says which part of it */
    uint8_t clut[VIDEO_CLUT_ENTRIES][VIDEO_PIXEL_BYTES];
    uint8_t scanning;      /* index into `fields` */
    uint8_t newest_parity; /* 1 if the last complete field holds the odd rows */
    bool flipped;          /* in this field */
    bool interrupt_repeats;
    video_field fields[VIDEO_FIELDS];
} video_display;

typedef struct {
    bool interrupt;
    bool field_ended;
    bool flipped;         /* a new buffer went on screen */
    uint32_t fetch_words; /* what the line now starting takes from the Main Bus */
} video_events;

typedef struct {
    bool has_reply;
    bool unmodelled;  /* the register does not exist, or the value asks for something that is not emulated */
    uint16_t address; /* of that register, as the packet gave it */
} video_receipt;

void video_reset(video_display *display);

/* The same, with the timing registers as a PAL console sets them before any program runs. */
void video_reset_as_pal(video_display *display);

/* When the next event falls. A packet to the VDG may move it, but never to before that packet's cycle. */
static inline uint64_t video_due(const video_display *display)
{
    return display->due;
}

/* Runs everything that falls at video_due(). `sdram` holds SDRAM_BYTES. */
video_events video_advance(video_display *display, const uint8_t *sdram);

/* Takes a Comm Bus packet for VIDEO_VDG_COMM_ID. Every read has a reply, even that of an unmodelled register. */
video_receipt video_receive(video_display *display, const uint32_t packet[4], uint64_t cycle, uint32_t reply[4]);

/* Takes a Comm Bus packet for VIDEO_FETCH_COMM_ID, which says where a channel's pixels lie. There is no reply. */
video_receipt video_receive_fetch(video_display *display, const uint32_t packet[4]);

#endif
