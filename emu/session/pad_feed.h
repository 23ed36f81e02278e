/* What the pads do in each frame: the input script and the players together, and the record of it. */
#ifndef EMU_SESSION_PAD_FEED_H
#define EMU_SESSION_PAD_FEED_H

#include "emu/session/input_script.h"

/* For the first `count` pads, from pad 1. The others are left as they are, until the script speaks of them. */
typedef struct {
    const pad_state *pads;
    int count;
    const pad_state *remote; /* or NULL, likewise */
} pad_players;

/* All zero at the start of a run. */
typedef struct {
    size_t next_event;
    struct {
        const pad_state *scripted; /* the script's latest word on it, or NULL */
        bool is_set;
        pad_state state; /* that the machine has, if it is set */
    } pads[PAD_SLOTS];

    bool is_recording;
    input_script recording;
} pad_feed;

/* Before the machine runs. False if there is no memory for the recording. */
bool pad_feed_set(pad_feed *feed, const input_script *script, pad_players players, aries_machine *machine);

bool pad_feed_is_same(pad_state one, pad_state other);

/* After the machine has gone to another moment. */
void pad_feed_rewind(pad_feed *feed);

#endif
