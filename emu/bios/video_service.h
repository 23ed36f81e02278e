/*
 * The BIOS's video calls (BIOS manual, pp. 34-41). A call only records what is wanted. The next vertical blanking, or
 * the present one for an interrupt routine, sends that to the display, in the packets that a bare program would send.
 */
#ifndef EMU_BIOS_VIDEO_SERVICE_H
#define EMU_BIOS_VIDEO_SERVICE_H

#include "emu/bios/call.h"
#include "video/display.h"

/* A VidChannel that has been checked. */
typedef struct {
    uint32_t active;
    uint32_t dmaflags, base;
    int32_t dest_xoff, dest_yoff, dest_width, dest_height;
    int32_t src_xoff, src_yoff, src_width, src_height;
    uint32_t clut_select, alpha, vfilter;
} bios_video_channel;

/* Plain data without padding. */
typedef struct {
    bios_video_channel channels[VIDEO_CHANNELS];
    uint32_t height; /* of the screen, which tells NTSC from PAL */
    uint32_t border;
    uint32_t output_type;
    uint32_t is_inherited; /* the program has chosen no mode, so the boot mode stands */
    uint32_t unsent;       /* which settings the display has yet to hear of */
    uint32_t clut[VIDEO_CLUT_ENTRIES];
    bool clut_unsent[VIDEO_CLUT_ENTRIES];
} bios_video;

/* Sets up a black screen, and the interrupt at the start of vertical blanking. Call it after video_reset(). */
void video_service_boot(bios_video *video, video_display *display, uint64_t cycle);

/* The boot mode: 352x288 pixels of 16 bits, at the base of SDRAM. It is blanked until there is something to show. */
enum {
    VIDEO_BOOT_WIDTH = 352,
    VIDEO_BOOT_HEIGHT = 288,
    VIDEO_BOOT_PICTURE_BYTES = VIDEO_BOOT_WIDTH * VIDEO_BOOT_HEIGHT * 2
};
void video_service_show_boot_buffer(bios_video *video);

/* For a saved state: whether the calls could have left these settings. */
bool video_service_is_possible(const bios_video *video);

/* Programs the display for the coming field. Call it at each video interrupt, and after a change in that blanking. */
void video_service_field(bios_video *video, video_display *display, uint64_t cycle);

uint32_t video_service_setup(bios_call *call, bios_video *video);
uint32_t video_service_config(bios_call *call, bios_video *video);
uint32_t video_service_query_config(bios_call *call, bios_video *video);
uint32_t video_service_change_base(bios_call *call, bios_video *video);
uint32_t video_service_change_scroll(bios_call *call, bios_video *video);
uint32_t video_service_set_clut_range(bios_call *call, bios_video *video);
uint32_t video_service_set_border_color(bios_call *call, bios_video *video);
uint32_t video_service_set_output_type(bios_call *call, bios_video *video);

#endif
