/* The map from keys to the pad, and the memory of taps that ended before a frame could see them. */
#include "emu/app/keyboard.h"

const char keyboard_help[] = "  Arrows   d-pad           X  A      Enter      Start\n"
                             "  W A S D  analog stick    Z  B      Backspace  NUON\n"
                             "  I J K L  C buttons       Q  L      E          R\n";

static const struct {
    SDL_Scancode key;
    unsigned button;
    int x, y;
} bindings[] = {
    {SDL_SCANCODE_UP, .button = ARIES_BUTTON_UP},
    {SDL_SCANCODE_DOWN, .button = ARIES_BUTTON_DOWN},
    {SDL_SCANCODE_LEFT, .button = ARIES_BUTTON_LEFT},
    {SDL_SCANCODE_RIGHT, .button = ARIES_BUTTON_RIGHT},
    {SDL_SCANCODE_X, .button = ARIES_BUTTON_A},
    {SDL_SCANCODE_Z, .button = ARIES_BUTTON_B},
    {SDL_SCANCODE_RETURN, .button = ARIES_BUTTON_START},
    {SDL_SCANCODE_BACKSPACE, .button = ARIES_BUTTON_NUON},
    {SDL_SCANCODE_Q, .button = ARIES_BUTTON_L},
    {SDL_SCANCODE_E, .button = ARIES_BUTTON_R},
    {SDL_SCANCODE_I, .button = ARIES_BUTTON_C_UP},
    {SDL_SCANCODE_K, .button = ARIES_BUTTON_C_DOWN},
    {SDL_SCANCODE_J, .button = ARIES_BUTTON_C_LEFT},
    {SDL_SCANCODE_L, .button = ARIES_BUTTON_C_RIGHT},
    {SDL_SCANCODE_W, .y = INT8_MAX},
    {SDL_SCANCODE_S, .y = -INT8_MAX},
    {SDL_SCANCODE_A, .x = -INT8_MAX},
    {SDL_SCANCODE_D, .x = INT8_MAX},
};

void keyboard_press(keyboard_state *keyboard, SDL_Scancode key, uint8_t least_frames)
{
    keyboard->is_down[key] = true;
    keyboard->frames_owed[key] = least_frames;
}

void keyboard_release(keyboard_state *keyboard, SDL_Scancode key)
{
    keyboard->is_down[key] = false;
}

pad_state keyboard_take_frame(keyboard_state *keyboard)
{
    unsigned buttons = 0;
    int x = 0;
    int y = 0;
    for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
        SDL_Scancode key = bindings[i].key;
        if (keyboard->frames_owed[key] > 0)
            keyboard->frames_owed[key]--;
        else if (!keyboard->is_down[key])
            continue;
        buttons |= bindings[i].button;
        x += bindings[i].x;
        y += bindings[i].y;
    }
    return (pad_state){buttons, (int8_t)x, (int8_t)y};
}
