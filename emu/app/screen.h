/* An SDL window that shows a picture at 4:3, between black bars. */
#ifndef EMU_APP_SCREEN_H
#define EMU_APP_SCREEN_H

#include "emu/aries.h"

#include <SDL.h>

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
} host_screen;

/* Opens a window for pictures of that size. On failure, SDL_GetError has the cause. Close it either way. */
bool screen_open(host_screen *screen, const aries_picture *picture);
void screen_close(host_screen *screen);

void screen_show(host_screen *screen, const aries_picture *picture);

/* The largest 4:3 rectangle in the middle of an area. */
SDL_Rect screen_fit(int width, int height);

#endif
