/* What the BIOS's video calls share with the code that programs the display for them. */
#ifndef EMU_BIOS_VIDEO_SETTINGS_H
#define EMU_BIOS_VIDEO_SETTINGS_H

#include "dma/transfer.h"
#include "video/display.h"

/* The flags of a DMA command, which describe a frame buffer (Architecture manual, pp. 151-153). */
#define DMA_FLAGS_XSIZE VIDEO_BITS(23, 16)
#define DMA_FLAGS_TYPE VIDEO_BITS(15, 14)
#define DMA_FLAGS_CLUSTER VIDEO_BITS(11, 11)
#define DMA_FLAGS_PIXEL_TYPE VIDEO_BITS(7, 4)
#define DMA_FLAGS_INTERLACED VIDEO_BITS(0, 0) /* of an MPEG picture (BIOS manual, p. 35) */

/* Of bios_video.unsent. */
enum { UNSENT_MODES = 1 << 0, UNSENT_BORDER = 1 << 1, UNSENT_CLUT = 1 << 2 };

enum { BLACK_BORDER = VIDEO_BLACK << 8 };

#endif
