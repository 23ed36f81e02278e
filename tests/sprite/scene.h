/* A sprite and a picture as the tests describe them, apart from how they are drawn. */
#ifndef TESTS_SPRITE_SCENE_H
#define TESTS_SPRITE_SCENE_H

#include "firmware/sprite/sprite.h"

#include <stdbool.h>
#include <stdint.h>

enum { WHOLE = 1 << 16 };

typedef struct {
    int width, height; /* the width is a multiple of 8 */
    uint32_t *pixels;  /* Y, Cr, Cb and alpha, from the top byte down */
} scene_image;

typedef struct {
    int x, y, width, height;
} scene_rectangle;

/* Numbers other than the rectangles' are 16.16. A line or box runs from x, y to scale_x, scale_y. */
typedef struct {
    int kind;
    scene_rectangle source, clip;
    int32_t x, y, angle, scale_x, scale_y;
    uint32_t colour;
    int32_t tint[3], background_share, sprite_share;
} scene_sprite;

#endif
