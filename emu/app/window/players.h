/* The keyboard and the game controllers, as pads. */
#ifndef EMU_APP_WINDOW_PLAYERS_H
#define EMU_APP_WINDOW_PLAYERS_H

#include "emu/app/window/controls.h"

/* A tap lasts this long at least, so that a game which looks at the pad every second or third frame sees it. */
enum { PLAYERS_TAP_FRAMES = 3 };

typedef struct {
    int16_t levels[CONTROL_SOURCES]; /* from 0 to INT16_MAX */
    uint8_t frames_owed[CONTROL_SOURCES];
} device_state;

typedef struct {
    const control_map *map;
    uint8_t tap_frames;
    bool first_has_remote; /* the first player's buttons are the remote control's, and not pad 1's */
    device_state keyboard;
    struct {
        SDL_GameController *handle; /* or NULL */
        device_state state;
    } controllers[ARIES_PADS]; /* by player */
} host_players;

typedef struct {
    control_use action; /* that was pressed, if any */
    char text[96];      /* for the user, if a controller came or went */
} players_news;

/* Controllers that are plugged in already come as events, like the others. */
void players_open(host_players *players, const control_map *map);
void players_close(host_players *players);

players_news players_take_event(host_players *players, const SDL_Event *event);

bool players_are_holding(const host_players *players, control_use action);

/* The pads for the next frame. */
void players_take_frame(host_players *players, pad_state pads[PAD_SLOTS]);

#endif
