/* Pictures as PNG files in memory. */
#ifndef VIDEO_PNG_H
#define VIDEO_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VIDEO_PNG_FLAW_BYTES = 64 };

/* Encodes 3 or 4 channels of 8 bits into memory that the caller frees. False if there is no memory, or no picture. */
bool video_encode_png(const uint8_t *pixels, int width, int height, int channels, uint8_t **bytes, size_t *size);

/* Returns RGBA that the caller frees; or NULL, with the reason in `flaw`. */
uint8_t *video_decode_png(const uint8_t *bytes, size_t size, int *width, int *height, char flaw[VIDEO_PNG_FLAW_BYTES]);

#endif
