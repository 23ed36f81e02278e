/* The NUON's pixels are not square: 720 of them span a 4:3 television. */
#include "emu/app/window/screen.h"

#include "emu/io/overscan.h"

#include <stdlib.h>
#include <string.h>

enum { ASPECT_WIDTH = 4, ASPECT_HEIGHT = 3, FIRST_SCALE = 200, LEAST_SCALE = 40, RGB_BYTES = 3 };

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

/* Left to itself, SDL would take over the console or draw off screen, where nobody is looking. */
static bool start_video(void)
{
    bool is_chosen = is_set("SDL_VIDEODRIVER");
#ifndef __APPLE__
    if (!is_chosen && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        SDL_SetError("there is no display");
        return false;
    }
#endif
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!is_chosen && (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)) {
        SDL_SetError("the display cannot be reached");
        return false;
    }
    return true;
}

bool screen_open(host_screen *screen)
{
    *screen = (host_screen){0};
    if (!start_video())
        return false;
    screen->window =
        SDL_CreateWindow("Aries", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, ASPECT_WIDTH * FIRST_SCALE,
                         ASPECT_HEIGHT * FIRST_SCALE, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!screen->window)
        return false;
    SDL_SetWindowMinimumSize(screen->window, ASPECT_WIDTH * LEAST_SCALE, ASPECT_HEIGHT * LEAST_SCALE);
    SDL_StopTextInput(); /* an input method would swallow the pad's letters */
    screen->renderer = SDL_CreateRenderer(screen->window, -1, 0);
    return screen->renderer != NULL;
}

void screen_close(host_screen *screen)
{
    if (screen->texture)
        SDL_DestroyTexture(screen->texture);
    if (screen->renderer)
        SDL_DestroyRenderer(screen->renderer);
    if (screen->window)
        SDL_DestroyWindow(screen->window);
    SDL_Quit();
}

SDL_Rect screen_fit(int width, int height)
{
    int fitted_width = SDL_min(width, height * ASPECT_WIDTH / ASPECT_HEIGHT);
    int fitted_height = SDL_min(height, width * ASPECT_HEIGHT / ASPECT_WIDTH);
    return (SDL_Rect){(width - fitted_width) / 2, (height - fitted_height) / 2, fitted_width, fitted_height};
}

bool screen_is_full(const host_screen *screen)
{
    return SDL_GetWindowFlags(screen->window) & SDL_WINDOW_FULLSCREEN;
}

void screen_set_full(host_screen *screen, bool is_full)
{
    SDL_SetWindowFullscreen(screen->window, is_full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    SDL_ShowCursor(screen_is_full(screen) ? SDL_DISABLE : SDL_ENABLE);
}

/* The guest, or a saved state, may change between NTSC and PAL. */
static void fit_texture(host_screen *screen, const aries_picture *picture)
{
    if (screen->texture && screen->texture_height == picture->height)
        return;
    if (screen->texture)
        SDL_DestroyTexture(screen->texture);
    screen->texture = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_RGB24, SDL_TEXTUREACCESS_STREAMING,
                                        picture->width, picture->height);
    screen->texture_height = picture->height;
    SDL_SetTextureScaleMode(screen->texture, SDL_ScaleModeLinear);
}

SDL_Rect screen_draw(host_screen *screen, const aries_picture *picture)
{
    fit_texture(screen, picture);
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(screen->renderer, &width, &height);
    SDL_Rect place = screen_fit(width, height);
    SDL_UpdateTexture(screen->texture, NULL, picture->rgb, picture->width * RGB_BYTES);
    SDL_SetRenderDrawColor(screen->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(screen->renderer);
    picture_part part = overscan_part(picture->width, picture->height, screen->has_overscan);
    SDL_RenderCopy(screen->renderer, screen->texture, &(SDL_Rect){part.left, part.top, part.width, part.height},
                   &place);
    return place;
}
