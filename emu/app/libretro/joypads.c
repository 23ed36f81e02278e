/*
 * A frontend claims a RetroPad in every port, whoever is there. So pads after the first are plugged in once used. Only
 * the machine remembers that, so a saved state has it too.
 */
#include "emu/app/libretro/joypads.h"

enum { PRESSED_LEVEL = INT16_MAX / 2 };

/* In the same places as the window has them. */
static const struct {
    unsigned id;
    aries_button button;
    const char *name;
} buttons[] = {
    {RETRO_DEVICE_ID_JOYPAD_UP, ARIES_BUTTON_UP, "Up"},
    {RETRO_DEVICE_ID_JOYPAD_DOWN, ARIES_BUTTON_DOWN, "Down"},
    {RETRO_DEVICE_ID_JOYPAD_LEFT, ARIES_BUTTON_LEFT, "Left"},
    {RETRO_DEVICE_ID_JOYPAD_RIGHT, ARIES_BUTTON_RIGHT, "Right"},
    {RETRO_DEVICE_ID_JOYPAD_B, ARIES_BUTTON_A, "A"},
    {RETRO_DEVICE_ID_JOYPAD_Y, ARIES_BUTTON_B, "B"},
    {RETRO_DEVICE_ID_JOYPAD_A, ARIES_BUTTON_C_DOWN, "C down"},
    {RETRO_DEVICE_ID_JOYPAD_X, ARIES_BUTTON_C_LEFT, "C left"},
    {RETRO_DEVICE_ID_JOYPAD_L2, ARIES_BUTTON_C_UP, "C up"},
    {RETRO_DEVICE_ID_JOYPAD_R2, ARIES_BUTTON_C_RIGHT, "C right"},
    {RETRO_DEVICE_ID_JOYPAD_L, ARIES_BUTTON_L, "L"},
    {RETRO_DEVICE_ID_JOYPAD_R, ARIES_BUTTON_R, "R"},
    {RETRO_DEVICE_ID_JOYPAD_START, ARIES_BUTTON_START, "Start"},
    {RETRO_DEVICE_ID_JOYPAD_SELECT, ARIES_BUTTON_NUON, "NUON"},
};

/* What a remote control has in place of the C buttons and the shoulders. Its digits are the keyboard's. */
static const struct {
    unsigned id;
    aries_key key;
} remote_keys[] = {
    {RETRO_DEVICE_ID_JOYPAD_B, ARIES_KEY_ENTER},    {RETRO_DEVICE_ID_JOYPAD_A, ARIES_KEY_DISPLAY},
    {RETRO_DEVICE_ID_JOYPAD_X, ARIES_KEY_MENU},     {RETRO_DEVICE_ID_JOYPAD_L, ARIES_KEY_PREVIOUS},
    {RETRO_DEVICE_ID_JOYPAD_R, ARIES_KEY_NEXT},     {RETRO_DEVICE_ID_JOYPAD_L2, ARIES_KEY_REVERSE},
    {RETRO_DEVICE_ID_JOYPAD_R2, ARIES_KEY_FORWARD}, {RETRO_DEVICE_ID_JOYPAD_L3, ARIES_KEY_STOP},
    {RETRO_DEVICE_ID_JOYPAD_R3, ARIES_KEY_TOP},
};

enum {
    NOT_ON_REMOTE = ARIES_BUTTON_C_UP | ARIES_BUTTON_C_DOWN | ARIES_BUTTON_C_LEFT | ARIES_BUTTON_C_RIGHT |
                    ARIES_BUTTON_L | ARIES_BUTTON_R,
    DIGITS = 10,
};

enum { STICK_X, STICK_Y, C_X, C_Y, AXES, BUTTONS = sizeof buttons / sizeof *buttons };

static const struct {
    unsigned index, id;
    const char *name;
} axes[AXES] = {
    [STICK_X] = {RETRO_DEVICE_INDEX_ANALOG_LEFT, RETRO_DEVICE_ID_ANALOG_X, "Stick X"},
    [STICK_Y] = {RETRO_DEVICE_INDEX_ANALOG_LEFT, RETRO_DEVICE_ID_ANALOG_Y, "Stick Y"},
    [C_X] = {RETRO_DEVICE_INDEX_ANALOG_RIGHT, RETRO_DEVICE_ID_ANALOG_X, "C left and right"},
    [C_Y] = {RETRO_DEVICE_INDEX_ANALOG_RIGHT, RETRO_DEVICE_ID_ANALOG_Y, "C up and down"},
};

void joypads_describe(retro_environment_t environment)
{
    static const struct retro_controller_description devices[] = {{"NUON pad", RETRO_DEVICE_JOYPAD},
                                                                  {"Remote control", JOYPADS_REMOTE}};
    static struct retro_controller_info ports[ARIES_PADS + 1];
    static struct retro_input_descriptor names[ARIES_PADS * (BUTTONS + AXES) + 1];
    struct retro_input_descriptor *name = names;
    for (unsigned port = 0; port < ARIES_PADS; port++) {
        ports[port] = (struct retro_controller_info){devices, sizeof devices / sizeof *devices};
        for (int i = 0; i < BUTTONS; i++)
            *name++ = (struct retro_input_descriptor){port, RETRO_DEVICE_JOYPAD, 0, buttons[i].id, buttons[i].name};
        for (int i = 0; i < AXES; i++)
            *name++ =
                (struct retro_input_descriptor){port, RETRO_DEVICE_ANALOG, axes[i].index, axes[i].id, axes[i].name};
    }
    environment(RETRO_ENVIRONMENT_SET_CONTROLLER_INFO, ports);
    environment(RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS, names);
}

void joypads_set_device(joypad_ports *ports, unsigned port, unsigned device)
{
    if (port >= ARIES_PADS)
        return;
    ports->is_empty[port] = device == RETRO_DEVICE_NONE;
    ports->is_remote[port] = device == JOYPADS_REMOTE;
}

static unsigned button_at(int level, aries_button negative, aries_button positive)
{
    return level <= -PRESSED_LEVEL ? negative : level >= PRESSED_LEVEL ? positive : 0;
}

static uint32_t read_remote_keys(retro_input_state_t input, unsigned port)
{
    uint32_t keys = 0;
    for (size_t i = 0; i < sizeof remote_keys / sizeof *remote_keys; i++)
        keys |= (uint32_t)(input(port, RETRO_DEVICE_JOYPAD, 0, remote_keys[i].id) != 0) << remote_keys[i].key;
    for (unsigned digit = 0; digit < DIGITS; digit++)
        keys |= (uint32_t)(input(port, RETRO_DEVICE_KEYBOARD, 0, RETROK_0 + digit) != 0) << (ARIES_KEY_0 + digit);
    return keys;
}

void joypads_read(const joypad_ports *ports, retro_input_state_t input, aries_machine *machine)
{
    unsigned remote_buttons = 0;
    uint32_t keys = 0;
    for (unsigned port = 0; port < ARIES_PADS; port++) {
        int levels[AXES];
        for (int i = 0; i < AXES; i++)
            levels[i] = input(port, RETRO_DEVICE_ANALOG, axes[i].index, axes[i].id);
        unsigned down = button_at(levels[C_X], ARIES_BUTTON_C_LEFT, ARIES_BUTTON_C_RIGHT) |
                        button_at(levels[C_Y], ARIES_BUTTON_C_UP, ARIES_BUTTON_C_DOWN);
        for (int i = 0; i < BUTTONS; i++)
            down |= input(port, RETRO_DEVICE_JOYPAD, 0, buttons[i].id) ? buttons[i].button : 0U;
        if (ports->is_remote[port]) {
            remote_buttons |= down & ~(unsigned)NOT_ON_REMOTE;
            keys |= read_remote_keys(input, port);
        }
        int pad = aries_pad_of_player((int)port + 1);
        if (ports->is_empty[port] || ports->is_remote[port])
            aries_unplug_pad(machine, pad);
        else if (port == 0 || down || aries_is_pad_plugged(machine, pad))
            aries_set_pad(machine, pad, down, (int8_t)(levels[STICK_X] * INT8_MAX / INT16_MAX),
                          (int8_t)(-levels[STICK_Y] * INT8_MAX / INT16_MAX));
    }
    aries_set_remote(machine, remote_buttons, keys);
}
