/* Pictures as PNG files in memory. */
#ifndef VIDEO_PNG_H
#define VIDEO_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Encodes 8-bit RGB into memory that the caller frees. False if there is no memory, or no picture. */
bool video_encode_png(const uint8_t *rgb, int width, int height, uint8_t **bytes, size_t *size);

#endif
