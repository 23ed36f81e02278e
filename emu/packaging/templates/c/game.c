/*
 * Star Catcher: fly the ship with the pad, and catch the falling stars.
 *
 * This code runs on MPE 3, the core that the BIOS starts. The sprite library draws with the other three.
 */
#include "sound.h"

#include <nuon/bios.h>
#include <nuon/joystick.h>
#include <nuon/mediaio.h>
#include <sprite.h>
#include <stdlib.h>

/* The Makefile makes these from the PNG files in art/. They come after sprite.h. */
#include "build/digits.h"
#include "build/ship.h"
#include "build/star.h"

enum {
    ONE = 1 << 16, /* positions and scales have 16 bits of fraction */
    WIDTH = 320,
    HEIGHT = 240,
    MARGIN = 24,      /* a television hides the edges */
    SKY = 0x20789400, /* a colour is Y, Cr, Cb and alpha */
    SPRITES = 16,     /* the most that there can be */
    SHIP_SPEED = 3,   /* pixels in each picture */
    STAR_SPEED = 2,
    REACH = 18 /* how near a star has to be */
};

static char sprite_memory[SPRITES * SPRITE_MEMORY_EACH] __attribute__((aligned(16)));
static sprite *ship, *star, *tens, *units;
static int ship_x = WIDTH / 2, ship_y = HEIGHT - 2 * MARGIN; /* in whole pixels */
static int star_x = WIDTH - MARGIN, star_y;
static int score;
static int pictures; /* counts them */

/* Loads an image, and puts a sprite of it on the screen, in front of the others. */
static sprite *add_sprite(sprite_image *image)
{
    sprite *added = sprite_from_image(image);
    sprite_add(added, 0);
    return added;
}

static void set_up(void)
{
    _MediaShutdownMPE();                        /* frees MPE 0, which would read the disc */
    sprite_init(7, 16, sprite_memory, SPRITES); /* draw with MPEs 0 to 2, in slices of 16 rows */
    sprite_open_screen(WIDTH, HEIGHT, 32);
    star = add_sprite(&star_image);
    ship = add_sprite(&ship_image);
    tens = add_sprite(&digits_image);
    units = add_sprite(&digits_image);
    open_sound();
}

/* An angle of ONE is a whole rotation. */
static void place(sprite *subject, int x, int y, long angle)
{
    sprite_modify(subject, x * ONE, y * ONE, angle, ONE, ONE);
}

static int steer(int position, int goes_back, int goes_on, int size)
{
    if (goes_back)
        position -= SHIP_SPEED;
    if (goes_on)
        position += SHIP_SPEED;
    return position < MARGIN ? MARGIN : position > size - MARGIN ? size - MARGIN : position;
}

static void move_ship(void)
{
    int buttons = _Controller[1].buttons;
    ship_x = steer(ship_x, buttons & CTRLR_DPAD_LEFT, buttons & CTRLR_DPAD_RIGHT, WIDTH);
    ship_y = steer(ship_y, buttons & CTRLR_DPAD_UP, buttons & CTRLR_DPAD_DOWN, HEIGHT);
    place(ship, ship_x, ship_y, 0);
    sprite_set_frame(ship, &ship_image, pictures / 4 % SHIP_FRAMES); /* the flame flickers */
}

static void move_star(void)
{
    int is_caught;
    star_y += STAR_SPEED;
    is_caught = abs(star_x - ship_x) < REACH && abs(star_y - ship_y) < REACH;
    if (is_caught) {
        score = (score + 1) % 100;
        ring_bell();
    }
    if (is_caught || star_y >= HEIGHT + STAR_HEIGHT) { /* the next one falls from a place that is hard to guess */
        star_y = -STAR_HEIGHT;
        star_x = (13 * star_x + pictures) % 256 + (WIDTH - 256) / 2;
    }
    place(star, star_x, star_y, pictures % 128 * (ONE / 128));
}

static void show_digit(sprite *digit, int x, int value)
{
    place(digit, x, MARGIN, 0);
    sprite_set_frame(digit, &digits_image, value);
}

int main(void)
{
    set_up();
    for (;; pictures++) {
        move_ship();
        move_star();
        show_digit(tens, MARGIN, score / 10);
        show_digit(units, MARGIN + DIGITS_WIDTH, score % 10);
        sprite_draw(1, SKY); /* clear the screen, and draw every sprite */
        sprite_flip(1);      /* show a picture in every field, 60 times a second */
        play_sound();
    }
}
