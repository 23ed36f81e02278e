/* What a sprite should look like, worked out a pixel at a time, with colours in floating point. */
#ifndef TESTS_SPRITE_REFERENCE_H
#define TESTS_SPRITE_REFERENCE_H

#include "tests/sprite/scene.h"

/* Draws over `target`, and returns how many pixels that took. */
int reference_draw(scene_image *target, const scene_image *texture, const scene_sprite *sprite);

#endif
