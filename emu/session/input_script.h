/* An input script: the state of each pad, from a frame until the next line for that pad. */
#ifndef EMU_SESSION_INPUT_SCRIPT_H
#define EMU_SESSION_INPUT_SCRIPT_H

#include "emu/aries.h"

#include <stdio.h>

typedef struct {
    unsigned buttons; /* aries_button */
    int8_t x, y;
    bool is_unplugged;
    uint32_t keys; /* the remote control's, a bit for each aries_key */
} pad_state;

/* Pads go by the BIOS's slots, of which the first is the remote control's. */
enum { PAD_REMOTE = 0, PAD_SLOTS = 1 + ARIES_PADS };

typedef struct {
    const char *name;
    aries_button button;
} pad_button;

enum { PAD_BUTTON_COUNT = 14 };

extern const pad_button pad_buttons[PAD_BUTTON_COUNT];
extern const char *const remote_keys[ARIES_KEYS];

typedef struct {
    uint64_t frame;
    size_t line;
    int pad; /* its slot */
    pad_state state;
} input_event;

/* Events are sorted by frame, then by line. */
typedef struct {
    size_t count, capacity;
    input_event *events;
} input_script;

/* `name` is for the error, which has the form "name:line: cause". */
bool input_script_parse(const char *name, const uint8_t *bytes, size_t size, input_script *script, aries_error *error);

/* False if there is no memory. */
bool input_script_add(input_script *script, input_event event);

/* Leaves `copy` alone if there is no memory. */
bool input_script_copy(const input_script *script, input_script *copy);

void input_script_print(const input_script *script, FILE *file);

void input_script_free(input_script *script);

#endif
