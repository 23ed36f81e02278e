#include "tests/sprite/reference.h"

#include <math.h>
#include <stdlib.h>

enum { TURN_STEPS = 1024, BLACK = 16, LUMA_RANGE = 219, CHROMA_RANGE = 224 };

/* Luma above black, and signed chroma, in levels. */
typedef struct {
    double y, cr, cb;
} colour;

typedef struct {
    int64_t across, down;
} axis_steps;

static colour unpack(uint32_t pixel)
{
    return (colour){(double)(pixel >> 24) - BLACK, (double)(pixel >> 16 & 255) - 128, (double)(pixel >> 8 & 255) - 128};
}

static uint32_t level(double value)
{
    return (uint32_t)fmin(255, fmax(0, round(value)));
}

static uint32_t pack(colour value)
{
    return level(value.y + BLACK) << 24 | level(value.cr + 128) << 16 | level(value.cb + 128) << 8;
}

static colour mix(double a, colour one, double b, colour other)
{
    return (colour){a * one.y + b * other.y, a * one.cr + b * other.cr, a * one.cb + b * other.cb};
}

static colour apply_tint(colour value, const int32_t tint[3])
{
    double y = value.y / LUMA_RANGE;
    double red = y + 1.402 * value.cr / CHROMA_RANGE;
    double blue = y + 1.772 * value.cb / CHROMA_RANGE;
    double rgb[3] = {red, (y - 0.299 * red - 0.114 * blue) / 0.587, blue};
    bool clamps = tint[0] > WHOLE || tint[1] > WHOLE || tint[2] > WHOLE;
    for (int i = 0; i < 3; i++) {
        rgb[i] *= (double)tint[i] / WHOLE;
        rgb[i] = clamps ? fmin(1, fmax(0, rgb[i])) : rgb[i];
    }
    y = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    return (colour){y * LUMA_RANGE, (rgb[0] - y) / 1.402 * CHROMA_RANGE, (rgb[2] - y) / 1.772 * CHROMA_RANGE};
}

static bool is_filtered(int kind)
{
    return kind == SPRITE_BILINEAR || kind == SPRITE_BILINEAR_TRANSLUCENT;
}

/* Returns whether the pixel was drawn. */
static bool shade(uint32_t *pixel, const scene_image *texture, const scene_sprite *sprite, int64_t u, int64_t v)
{
    int kind = sprite->kind;
    bool blends = kind == SPRITE_KEYED_TRANSLUCENT || kind == SPRITE_EVERYTHING || kind == SPRITE_BILINEAR_TRANSLUCENT;
    bool keyed = blends || kind == SPRITE_KEYED || kind == SPRITE_KEYED_TINTED;
    const uint32_t *top =
        &texture->pixels[(sprite->source.y + v / WHOLE) * texture->width + sprite->source.x + u / WHOLE];
    if (keyed && *top == sprite->colour)
        return false;
    if (kind == SPRITE_PLAIN || kind == SPRITE_KEYED) {
        *pixel = *top;
        return true;
    }
    colour value = unpack(*top);
    if (is_filtered(kind)) {
        const uint32_t *below = top + texture->width;
        if (keyed && (top[1] == sprite->colour || below[0] == sprite->colour || below[1] == sprite->colour))
            return false;
        double right = (double)(u % WHOLE) / WHOLE;
        double down = (double)(v % WHOLE) / WHOLE;
        value = mix(1 - down, mix(1 - right, value, right, unpack(top[1])), down,
                    mix(1 - right, unpack(below[0]), right, unpack(below[1])));
    }
    if (kind == SPRITE_TINTED || kind == SPRITE_KEYED_TINTED || kind == SPRITE_EVERYTHING)
        value = apply_tint(value, sprite->tint);
    if (blends)
        value =
            mix((double)sprite->background_share / WHOLE, unpack(*pixel), (double)sprite->sprite_share / WHOLE, value);
    *pixel = pack(value) | (blends ? *pixel & 255 : 0);
    return true;
}

static axis_steps steps_of(int32_t scale, double across, double down)
{
    int64_t inverse = (INT64_C(1) << 32) / scale;
    return (axis_steps){inverse * (int64_t)floor(across * 16384 + 0.5) >> 14,
                        inverse * (int64_t)floor(down * 16384 + 0.5) >> 14};
}

static int64_t coordinate(const scene_sprite *sprite, axis_steps steps, int64_t size, int x, int y)
{
    int64_t right = (int64_t)x * WHOLE + WHOLE / 2 - sprite->x;
    int64_t down = (int64_t)y * WHOLE + WHOLE / 2 - sprite->y;
    return size / 2 + (right * steps.across >> 16) + (down * steps.down >> 16);
}

static bool draw_texel(uint32_t *pixel, const scene_image *texture, const scene_sprite *sprite, const axis_steps *steps,
                       int x, int y)
{
    int64_t width = (int64_t)(sprite->source.width - is_filtered(sprite->kind)) * WHOLE;
    int64_t height = (int64_t)(sprite->source.height - is_filtered(sprite->kind)) * WHOLE;
    int64_t u = coordinate(sprite, steps[0], width, x, y);
    int64_t v = coordinate(sprite, steps[1], height, x, y);
    return u >= 0 && u < width && v >= 0 && v < height && shade(pixel, texture, sprite, u, v);
}

static bool shape_covers(const scene_sprite *sprite, int x, int y)
{
    bool upright = sprite->y >> 16 <= sprite->scale_y >> 16;
    int64_t start_x = (upright ? sprite->x : sprite->scale_x) >> 16;
    int64_t across = ((upright ? sprite->scale_x : sprite->x) >> 16) - start_x;
    int64_t columns = llabs(across) + 1;
    int64_t rows = abs((sprite->y >> 16) - (sprite->scale_y >> 16)) + 1;
    int64_t column = across < 0 ? start_x - x : x - start_x;
    int64_t row = y - ((upright ? sprite->y : sprite->scale_y) >> 16);
    if (row < 0 || row >= rows || column < 0 || column >= columns)
        return false;
    int64_t first = row * columns / rows;
    return sprite->kind == SPRITE_BOX || column == first || (column > first && column < (row + 1) * columns / rows);
}

int reference_draw(scene_image *target, const scene_image *texture, const scene_sprite *sprite)
{
    bool is_shape = sprite->kind == SPRITE_LINE || sprite->kind == SPRITE_BOX;
    axis_steps steps[2] = {{0}};
    if (!is_shape) {
        if (!sprite->scale_x || !sprite->scale_y)
            return 0;
        double angle = 2 * M_PI * floor((double)sprite->angle * TURN_STEPS / WHOLE + 0.5) / TURN_STEPS;
        steps[0] = steps_of(sprite->scale_x, cos(angle), sin(angle));
        steps[1] = steps_of(sprite->scale_y, -sin(angle), cos(angle));
    }
    const scene_rectangle *clip = &sprite->clip;
    int drawn = 0;
    for (int y = 0; y < target->height; y++) {
        for (int x = 0; x < target->width; x++) {
            uint32_t *pixel = &target->pixels[y * target->width + x];
            if (x < clip->x || x >= clip->x + clip->width || y < clip->y || y >= clip->y + clip->height)
                continue;
            if (!is_shape) {
                drawn += draw_texel(pixel, texture, sprite, steps, x, y);
            } else if (shape_covers(sprite, x, y)) {
                *pixel = sprite->colour;
                drawn++;
            }
        }
    }
    return drawn;
}
