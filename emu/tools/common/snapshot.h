/* Pictures to be compared: the display, or a channel's buffer as it lies in SDRAM. */
#ifndef EMU_TOOLS_COMMON_SNAPSHOT_H
#define EMU_TOOLS_COMMON_SNAPSHOT_H

#include "emu/aries.h"

typedef enum { PICTURE_DISPLAY, PICTURE_MAIN, PICTURE_OVERLAY, PICTURE_SOURCES } picture_source;

/* Four bytes a pixel, as its PNG has them: red, green, blue and 255; or Y, Cr, Cb, and 255 less the NUON's alpha. */
typedef struct {
    int width, height;
    uint8_t *pixels; /* NULL if there is no picture */
} still_picture;

still_picture picture_take(aries_machine *machine, picture_source source);

/* Any buffer that a core can see, by the pixel type of a DMA command. An index into the CLUT is given as a grey. */
bool picture_read(const aries_machine *machine, int mpe, uint32_t address, int width, int height, unsigned type,
                  still_picture *raw, aries_error *error);

/* A buffer's colours as a viewer would see them. */
still_picture picture_in_rgb(const still_picture *raw);

bool picture_decode(const uint8_t *bytes, size_t size, still_picture *picture, aries_error *error);
bool picture_encode(const still_picture *picture, uint8_t **bytes, size_t *size);

/* The same with a text beside the pixels. Decoding gives NULL if there is none; otherwise the caller frees it. */
bool picture_decode_noted(const uint8_t *bytes, size_t size, still_picture *picture, char **notes, aries_error *error);
bool picture_encode_noted(const still_picture *picture, const char *notes, uint8_t **bytes, size_t *size);

uint64_t picture_hash(const still_picture *picture);
void picture_free(still_picture *picture);

typedef struct {
    int tolerance;      /* levels by which each channel may differ */
    still_picture mask; /* if there is one, its black and its transparent pixels are not compared */
} picture_rule;

bool picture_is_masked(const still_picture *mask, size_t index);

typedef struct {
    bool differs, has_other_size;
    uint64_t count;
    int left, top, right, bottom; /* of the pixels that differ, all included */
    int largest;
} picture_difference;

/* If `shown` is not NULL, it gets a picture with the differences in red, and a box around them, over a faint `actual`.
 */
picture_difference picture_compare(const still_picture *expected, const still_picture *actual, const picture_rule *rule,
                                   still_picture *shown);

/* Such as "1 pixel differs, by up to 4 of 255, in the box from (10, 3) to (10, 3)". */
void picture_describe(picture_difference difference, const still_picture *expected, const still_picture *actual,
                      aries_error *text);

#endif
