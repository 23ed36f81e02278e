/* Pictures as PNG files in memory. */
#ifndef VIDEO_PNG_H
#define VIDEO_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VIDEO_PNG_FLAW_BYTES = 64 };

/* Encodes 3 or 4 channels of 8 bits into memory that the caller frees. False if there is no memory, or no picture. */
bool video_encode_png(const uint8_t *pixels, int width, int height, int channels, uint8_t **bytes, size_t *size);

/* The same, with a text of ours beside the pixels. `notes` may be NULL. */
bool video_encode_noted_png(const uint8_t *pixels, int width, int height, int channels, const char *notes,
                            uint8_t **bytes, size_t *size);

/* The caller frees both pointers. */
typedef struct {
    int width, height;
    uint8_t *pixels; /* RGBA of 8 bits: the file's own samples, whatever gamma or colour space it declares */
    char *notes;     /* or NULL */
    char flaw[VIDEO_PNG_FLAW_BYTES];
} video_png;

/* A failure leaves nothing to free, and the reason in `flaw`. */
bool video_decode_png(const uint8_t *bytes, size_t size, video_png *picture);

#endif
