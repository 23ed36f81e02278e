/* A controller goes to the first player who has none, until it is pulled out. Keys add to their pad's. */
#include "emu/app/window/players.h"

#include <math.h>

/* An axis that stands for a button presses it from here on. */
enum { PRESSED_LEVEL = INT16_MAX / 2 };

void players_open(host_players *players, const control_map *map)
{
    *players = (host_players){.map = map, .tap_frames = PLAYERS_TAP_FRAMES};
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0"); /* by place, on Nintendo's controllers too */
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);                  /* if it fails, there is still the keyboard */
}

void players_close(host_players *players)
{
    for (int player = 0; player < ARIES_PADS; player++)
        if (players->controllers[player].handle)
            SDL_GameControllerClose(players->controllers[player].handle);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

/* ARIES_PADS if there is none. A NULL `handle` finds a player without one. */
static int player_with(const host_players *players, const SDL_GameController *handle)
{
    int player = 0;
    while (player < ARIES_PADS && players->controllers[player].handle != handle)
        player++;
    return player;
}

static int player_of(const host_players *players, SDL_JoystickID id)
{
    const SDL_GameController *handle = SDL_GameControllerFromInstanceID(id);
    return handle ? player_with(players, handle) : ARIES_PADS;
}

static void plug_in(host_players *players, int index, players_news *news)
{
    int player = player_with(players, NULL);
    if (player_of(players, SDL_JoystickGetDeviceInstanceID(index)) < ARIES_PADS)
        return;
    if (player == ARIES_PADS) {
        snprintf(news->text, sizeof news->text, "another controller is not used: a NUON has %d pads", ARIES_PADS);
        return;
    }
    SDL_GameController *handle = players->controllers[player].handle = SDL_GameControllerOpen(index);
    if (!handle) {
        snprintf(news->text, sizeof news->text, "a controller cannot be used: %s", SDL_GetError());
        return;
    }
    SDL_GameControllerSetPlayerIndex(handle, player);
    const char *name = SDL_GameControllerName(handle);
    snprintf(news->text, sizeof news->text, "player %d has %s", player + 1, name ? name : "a controller");
}

static void pull_out(host_players *players, int player, players_news *news)
{
    if (player == ARIES_PADS)
        return;
    SDL_GameControllerClose(players->controllers[player].handle);
    SDL_zero(players->controllers[player]);
    snprintf(news->text, sizeof news->text, "player %d's controller was unplugged", player + 1);
}

/* Returns the window's action that this presses, if any. */
static control_use move(host_players *players, device_kind device, device_state *state, int source, int level)
{
    control_use use = players->map->bindings[device][source].use;
    bool presses = state->levels[source] < PRESSED_LEVEL && level >= PRESSED_LEVEL;
    bool is_analog = device == DEVICE_CONTROLLER && source >= SDL_CONTROLLER_BUTTON_MAX;
    state->levels[source] = (int16_t)SDL_clamp(level, 0, INT16_MAX);
    if (presses && !is_analog)
        state->frames_owed[source] = players->tap_frames;
    return presses && use >= CONTROL_FIRST_ACTION ? use : CONTROL_NONE;
}

static control_use move_key(host_players *players, const SDL_KeyboardEvent *event)
{
    int key = (int)event->keysym.scancode;
    if (event->repeat)
        return players->map->bindings[DEVICE_KEYBOARD][key].use == CONTROL_STEP ? CONTROL_STEP : CONTROL_NONE;
    if (event->type == SDL_KEYDOWN && key == SDL_SCANCODE_TAB && event->keysym.mod & (KMOD_ALT | KMOD_GUI))
        return CONTROL_NONE; /* on its way to another window */
    return move(players, DEVICE_KEYBOARD, &players->keyboard, key, event->type == SDL_KEYDOWN ? INT16_MAX : 0);
}

static control_use move_part(host_players *players, SDL_JoystickID id, int source, int level)
{
    int player = player_of(players, id);
    if (player == ARIES_PADS)
        return CONTROL_NONE;
    return move(players, DEVICE_CONTROLLER, &players->controllers[player].state, source, level);
}

static control_use move_axis(host_players *players, const SDL_ControllerAxisEvent *event)
{
    control_use down = move_part(players, event->which, controls_half_axis(event->axis, false), -event->value);
    control_use up = move_part(players, event->which, controls_half_axis(event->axis, true), event->value);
    return down != CONTROL_NONE ? down : up;
}

players_news players_take_event(host_players *players, const SDL_Event *event)
{
    players_news news = {0};
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: news.action = move_key(players, &event->key); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX)
            news.action = move_part(players, event->cbutton.which, event->cbutton.button,
                                    event->type == SDL_CONTROLLERBUTTONDOWN ? INT16_MAX : 0);
        break;
    case SDL_CONTROLLERAXISMOTION: news.action = move_axis(players, &event->caxis); break;
    case SDL_CONTROLLERDEVICEADDED: plug_in(players, event->cdevice.which, &news); break;
    case SDL_CONTROLLERDEVICEREMOVED: pull_out(players, player_of(players, event->cdevice.which), &news); break;
    default: break;
    }
    return news;
}

static bool holds(const control_binding *bindings, const device_state *state, control_use action)
{
    for (int source = 0; source < CONTROL_SOURCES; source++)
        if (bindings[source].use == action && state->levels[source] >= PRESSED_LEVEL)
            return true;
    return false;
}

bool players_are_holding(const host_players *players, control_use action)
{
    bool is_held = holds(players->map->bindings[DEVICE_KEYBOARD], &players->keyboard, action);
    for (int player = 0; player < ARIES_PADS && !is_held; player++)
        is_held = holds(players->map->bindings[DEVICE_CONTROLLER], &players->controllers[player].state, action);
    return is_held;
}

typedef struct {
    int levels[CONTROL_COUNT];
    bool has_source;
} pad_levels;

static void take_device(const control_binding *bindings, device_state *state, pad_levels *pads)
{
    for (int source = 0; source < CONTROL_SOURCES; source++) {
        control_binding binding = bindings[source];
        int level = state->frames_owed[source] > 0 ? INT16_MAX : state->levels[source];
        if (state->frames_owed[source] > 0)
            state->frames_owed[source]--;
        pads[binding.pad].levels[binding.use] = SDL_max(pads[binding.pad].levels[binding.use], level);
        pads[binding.pad].has_source |= binding.use != CONTROL_NONE;
    }
}

/* The dead zone is round, and the rest of the travel is stretched over the whole range. */
static pad_state pad_from(const pad_levels *pad, int dead_zone)
{
    const int *levels = pad->levels;
    pad_state state = {.is_unplugged = !pad->has_source};
    for (int button = 0; button < PAD_BUTTON_COUNT; button++)
        if (levels[CONTROL_FIRST_BUTTON + button] >= PRESSED_LEVEL)
            state.buttons |= (unsigned)pad_buttons[button].button;
    double x = (double)(levels[CONTROL_STICK_RIGHT] - levels[CONTROL_STICK_LEFT]) / INT16_MAX;
    double y = (double)(levels[CONTROL_STICK_UP] - levels[CONTROL_STICK_DOWN]) / INT16_MAX;
    double dead = dead_zone / 100.0;
    double travel = fmin(hypot(x, y), 1);
    double scale = travel > dead ? INT8_MAX * (travel - dead) / (1 - dead) / travel : 0;
    state.x = (int8_t)lround(x * scale);
    state.y = (int8_t)lround(y * scale);
    return state;
}

static uint32_t remote_keys_from(const pad_levels *pad)
{
    uint32_t keys = 0;
    for (int key = 0; key < ARIES_KEYS; key++)
        keys |= (uint32_t)(pad->levels[CONTROL_FIRST_KEY + key] >= PRESSED_LEVEL) << key;
    return keys;
}

void players_take_frame(host_players *players, pad_state pads[PAD_SLOTS])
{
    pad_levels levels[PAD_SLOTS] = {[1].has_source = true};
    take_device(players->map->bindings[DEVICE_KEYBOARD], &players->keyboard, &levels[1]);
    for (int player = 0; player < ARIES_PADS; player++)
        if (players->controllers[player].handle)
            take_device(players->map->bindings[DEVICE_CONTROLLER], &players->controllers[player].state,
                        &levels[aries_pad_of_player(player + 1)]);
    pads[PAD_REMOTE] = (pad_state){0};
    for (int pad = 1; pad < PAD_SLOTS; pad++) {
        pads[pad] = pad_from(&levels[pad], players->map->dead_zone);
        pads[PAD_REMOTE].keys |= remote_keys_from(&levels[pad]);
    }
    if (players->first_has_remote) {
        pads[PAD_REMOTE].buttons = pads[1].buttons;
        pads[1] = (pad_state){0};
    }
}
