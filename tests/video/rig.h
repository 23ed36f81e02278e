/* A display with its SDRAM, driven by packets as a bare program would drive it. */
#ifndef TESTS_VIDEO_RIG_H
#define TESTS_VIDEO_RIG_H

#include "dma/pixel_layout.h"
#include "tests/support/suite.h"
#include "video/display.h"
#include "video/picture.h"

#include <string.h>

enum { LINE_CYCLES = 3432, FIELD_CYCLES = 900900 };

/* Mode 1 addresses, taken from the manual and not from the code under test. */
enum {
    VID_CTRL = 0x000,
    PIX_HSCALE = 0x014,
    VID_BORD = 0x080,
    VID_HCNT = 0x084,
    VID_HLEN = 0x088,
    VID_VCNT = 0x08c,
    VID_VLEN = 0x090,
    PIX_HSTART = 0x094,
    PIX_HEND = 0x098,
    OVL_HSTART = 0x09c,
    OVL_HEND = 0x0a0,
    BRD_HSTART = 0x0a4,
    BRD_HEND = 0x0a8,
    PIX_VSTART = 0x0ac,
    PIX_VEND = 0x0b0,
    OVL_VSTART = 0x0b4,
    OVL_VEND = 0x0b8,
    BRD_VSTART = 0x0bc,
    BRD_VEND = 0x0c0,
    VID_AOFF = 0x11c,
    VID_HINT = 0x128,
    VID_VINT = 0x12c,
    VID_VRST = 0x138,
    OVL_CTRL = 0x150,
    OVL_CLUT = 0x200,
};

/* Bits of vidCtrl in mode 1. */
enum { MAIN_ON = 1 << 7, VIDEO_ON = 1 << 8, EXPAND = 1 << 9, OVERLAY_ON = 1 << 15, OVERLAY_MODE = 16 };

static video_display display;
static uint8_t sdram[SDRAM_BYTES];
static uint8_t picture[VIDEO_PICTURE_BYTES];
static uint64_t now;

static inline void rig_reset(void)
{
    video_reset(&display);
    memset(sdram, 0, sizeof sdram);
    now = 0;
}

static inline TCase *rig_case(Suite *suite, const char *name)
{
    TCase *tests = suite_case(suite, name);
    tcase_add_checked_fixture(tests, rig_reset, NULL);
    return tests;
}

static inline video_receipt set(uint32_t address, uint32_t value)
{
    uint32_t reply[4];
    return video_receive(&display, (const uint32_t[4]){0x80000000 | address, value}, now, reply);
}

static inline uint32_t get(uint32_t address)
{
    uint32_t reply[4];
    ck_assert(video_receive(&display, (const uint32_t[4]){address}, now, reply).has_reply);
    return reply[1];
}

static inline video_events step(void)
{
    now = video_due(&display);
    return video_advance(&display, sdram);
}

typedef struct {
    int interrupts, flips;
    uint32_t words;
} totals;

/* Runs to the end of a field `count` times, and weaves the picture. */
static inline totals run_fields(int count)
{
    totals sum = {0};
    while (count > 0) {
        video_events events = step();
        sum.interrupts += events.interrupt;
        sum.flips += events.flipped;
        sum.words += events.fetch_words;
        count -= events.field_ended;
    }
    video_weave(&display, picture);
    return sum;
}

static inline void run_to_line(uint32_t line)
{
    while (get(VID_VCNT) != line)
        step();
}

/* Y, Cr and Cb in 24 bits. */
static inline uint32_t shown(int x, int y)
{
    const uint8_t *pixel = picture + (y * VIDEO_WIDTH + x) * 3;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

#endif
