/* The keyboard as pad 1. Keys go by their place on a US keyboard, whatever the layout. */
#ifndef EMU_APP_KEYBOARD_H
#define EMU_APP_KEYBOARD_H

#include "emu/app/input_script.h"

#include <SDL.h>

/* A tap lasts this long at least, so that a game which looks at the pad every second or third frame sees it. */
enum { KEYBOARD_TAP_FRAMES = 3 };

typedef struct {
    bool is_down[SDL_NUM_SCANCODES];
    uint8_t frames_owed[SDL_NUM_SCANCODES];
} keyboard_state;

/* The key counts as down for `least_frames`, however soon it is released. */
void keyboard_press(keyboard_state *keyboard, SDL_Scancode key, uint8_t least_frames);
void keyboard_release(keyboard_state *keyboard, SDL_Scancode key);

/* The pad for the next frame. */
pad_state keyboard_take_frame(keyboard_state *keyboard);

extern const char keyboard_help[];

#endif
