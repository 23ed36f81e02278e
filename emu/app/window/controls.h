/* What each key, and each button and axis of a game controller, does in the window. */
#ifndef EMU_APP_WINDOW_CONTROLS_H
#define EMU_APP_WINDOW_CONTROLS_H

#include "emu/session/input_script.h"

#include <SDL.h>

typedef enum {
    CONTROL_NONE,
    CONTROL_FIRST_BUTTON, /* in the order of pad_buttons */
    CONTROL_STICK_UP = CONTROL_FIRST_BUTTON + PAD_BUTTON_COUNT,
    CONTROL_STICK_DOWN,
    CONTROL_STICK_LEFT,
    CONTROL_STICK_RIGHT,
    CONTROL_FIRST_KEY, /* of the remote control, in the order of aries_key */
    CONTROL_HELP = CONTROL_FIRST_KEY + ARIES_KEYS,
    CONTROL_FIRST_ACTION = CONTROL_HELP, /* the window's, not a pad's */
    CONTROL_METERS,
    CONTROL_REMOTE,
    CONTROL_PAUSE,
    CONTROL_STEP,
    CONTROL_FAST_FORWARD,
    CONTROL_REWIND,
    CONTROL_MUTE,
    CONTROL_SAVE_STATE,
    CONTROL_LOAD_STATE,
    CONTROL_PREVIOUS_SLOT,
    CONTROL_NEXT_SLOT,
    CONTROL_RESET,
    CONTROL_FULL_SCREEN,
    CONTROL_SCREENSHOT,
    CONTROL_VIDEO,
    CONTROL_QUIT,
    CONTROL_COUNT,
} control_use;

typedef enum { DEVICE_KEYBOARD, DEVICE_CONTROLLER, DEVICE_KINDS } device_kind;

/* A source is a key's scancode; or a controller's button, or after those, one half of an axis. */
enum { CONTROL_SOURCES = SDL_NUM_SCANCODES };

static inline int controls_half_axis(int axis, bool is_positive)
{
    return SDL_CONTROLLER_BUTTON_MAX + 2 * axis + is_positive;
}

typedef struct {
    uint8_t use; /* control_use */
    uint8_t pad; /* that a key belongs to, from 0 */
} control_binding;

typedef struct {
    control_binding bindings[DEVICE_KINDS][CONTROL_SOURCES];
    int dead_zone; /* percent of a stick's travel */
} control_map;

/* As the file has it. */
const char *controls_use_name(control_use use);

typedef struct {
    char text[48];
} source_name;

/* As the file has it. Empty if there is no such source. */
source_name controls_source_name(device_kind device, int source);

typedef struct {
    char text[512];
} source_list;

/* The names of the sources that have that use, with commas between, or "none". */
source_list controls_sources_of(const control_map *map, device_kind device, control_binding binding);

enum { CONTROLS_HELP_ROWS = CONTROL_FIRST_KEY - CONTROL_FIRST_BUTTON, CONTROLS_HELP_COLUMNS = 60 };

typedef struct {
    char rows[CONTROLS_HELP_ROWS][CONTROLS_HELP_COLUMNS + 1];
} controls_help;

/* The keys of pad 1 and of the window, for --help and for the window to show. */
controls_help controls_describe_keys(const control_map *map);

#endif
