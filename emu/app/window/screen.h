/* An SDL window that shows a picture at 4:3, between black bars. */
#ifndef EMU_APP_WINDOW_SCREEN_H
#define EMU_APP_WINDOW_SCREEN_H

#include "emu/aries.h"

#include <SDL.h>

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int texture_height;
    bool has_overscan;
} host_screen;

/* On failure, SDL_GetError has the cause. Close it either way. */
bool screen_open(host_screen *screen);
void screen_close(host_screen *screen);

bool screen_is_full(const host_screen *screen);
void screen_set_full(host_screen *screen, bool is_full);

/* Draws the picture, for SDL_RenderPresent to show, and returns where. */
SDL_Rect screen_draw(host_screen *screen, const aries_picture *picture);

/* The largest 4:3 rectangle in the middle of an area. */
SDL_Rect screen_fit(int width, int height);

#endif
