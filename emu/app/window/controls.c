#include "emu/app/window/controls.h"

static const char *const use_names[CONTROL_COUNT] = {
    [CONTROL_STICK_UP] = "stick-up",
    [CONTROL_STICK_DOWN] = "stick-down",
    [CONTROL_STICK_LEFT] = "stick-left",
    [CONTROL_STICK_RIGHT] = "stick-right",
    [CONTROL_HELP] = "help",
    [CONTROL_METERS] = "meters",
    [CONTROL_REMOTE] = "remote",
    [CONTROL_PAUSE] = "pause",
    [CONTROL_STEP] = "step",
    [CONTROL_FAST_FORWARD] = "fast-forward",
    [CONTROL_REWIND] = "rewind",
    [CONTROL_MUTE] = "mute",
    [CONTROL_SAVE_STATE] = "save-state",
    [CONTROL_LOAD_STATE] = "load-state",
    [CONTROL_PREVIOUS_SLOT] = "previous-slot",
    [CONTROL_NEXT_SLOT] = "next-slot",
    [CONTROL_RESET] = "reset",
    [CONTROL_FULL_SCREEN] = "full-screen",
    [CONTROL_SCREENSHOT] = "screenshot",
    [CONTROL_VIDEO] = "video",
    [CONTROL_QUIT] = "quit",
};

/* SDL calls these by signs that mean something else in the file, or by one name for two. */
static const char *const spelt_keys[SDL_NUM_SCANCODES] = {
    [SDL_SCANCODE_COMMA] = "Comma",         [SDL_SCANCODE_SEMICOLON] = "Semicolon",
    [SDL_SCANCODE_EQUALS] = "Equals",       [SDL_SCANCODE_APOSTROPHE] = "Apostrophe",
    [SDL_SCANCODE_NONUSHASH] = "Hash",      [SDL_SCANCODE_KP_COMMA] = "Keypad Comma",
    [SDL_SCANCODE_KP_HASH] = "Keypad Hash", [SDL_SCANCODE_KP_EQUALS] = "Keypad Equals",
    [SDL_SCANCODE_RETURN] = "Enter",        [SDL_SCANCODE_RETURN2] = "Return2",
};

const char *controls_use_name(control_use use)
{
    if (use >= CONTROL_FIRST_KEY && use < CONTROL_FIRST_ACTION)
        return remote_keys[use - CONTROL_FIRST_KEY];
    return use < CONTROL_STICK_UP ? pad_buttons[use - CONTROL_FIRST_BUTTON].name : use_names[use];
}

source_name controls_source_name(device_kind device, int source)
{
    const char *sign = "";
    const char *word = NULL;
    int axis = (source - SDL_CONTROLLER_BUTTON_MAX) / 2;
    bool is_positive = source == controls_half_axis(axis, true);
    if (device == DEVICE_KEYBOARD) {
        word = spelt_keys[source] ? spelt_keys[source] : SDL_GetScancodeName((SDL_Scancode)source);
    } else if (source < SDL_CONTROLLER_BUTTON_MAX) {
        word = SDL_GameControllerGetStringForButton((SDL_GameControllerButton)source);
    } else if (axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        sign = is_positive ? "+" : "-";
        word = SDL_GameControllerGetStringForAxis((SDL_GameControllerAxis)axis);
    } else if (axis < SDL_CONTROLLER_AXIS_MAX && is_positive) {
        word = SDL_GameControllerGetStringForAxis((SDL_GameControllerAxis)axis);
    }
    source_name name;
    snprintf(name.text, sizeof name.text, "%s%s", sign, word ? word : "");
    return name;
}

source_list controls_sources_of(const control_map *map, device_kind device, control_binding binding)
{
    source_list list = {""};
    for (int source = 0; source < CONTROL_SOURCES; source++) {
        const control_binding *other = &map->bindings[device][source];
        if (other->use != binding.use || other->pad != binding.pad)
            continue;
        SDL_strlcat(list.text, list.text[0] ? ", " : "", sizeof list.text);
        SDL_strlcat(list.text, controls_source_name(device, source).text, sizeof list.text);
    }
    return list.text[0] ? list : (source_list){"none"};
}

controls_help controls_describe_keys(const control_map *map)
{
    controls_help help;
    for (int row = 0; row < CONTROLS_HELP_ROWS; row++) {
        control_binding part = {.use = (uint8_t)(CONTROL_FIRST_BUTTON + row)};
        control_binding action = {.use = (uint8_t)(CONTROL_FIRST_ACTION + row)};
        source_list keys = controls_sources_of(map, DEVICE_KEYBOARD, part);
        if (action.use < CONTROL_COUNT)
            snprintf(help.rows[row], sizeof help.rows[row], "%-13.13s%-14.13s%-14.14s%.19s",
                     controls_use_name(part.use), keys.text, controls_use_name(action.use),
                     controls_sources_of(map, DEVICE_KEYBOARD, action).text);
        else
            snprintf(help.rows[row], sizeof help.rows[row], "%-13.13s%.47s", controls_use_name(part.use), keys.text);
    }
    return help;
}
