/* The machine is told only of changes, and just those are recorded, so that a replay makes the very same calls. */
#include "emu/session/pad_feed.h"

#include <string.h>

bool pad_feed_is_same(pad_state one, pad_state other)
{
    return one.buttons == other.buttons && one.x == other.x && one.y == other.y &&
           one.is_unplugged == other.is_unplugged && one.keys == other.keys;
}

/* A player adds to what the script does, but cannot plug in a pad that it has pulled out. */
static pad_state combine(const pad_state *scripted, pad_state player)
{
    if (!scripted)
        return player;
    if (scripted->is_unplugged)
        return *scripted;
    const pad_state *stick = player.x || player.y ? &player : scripted;
    return (pad_state){.buttons = scripted->buttons | player.buttons,
                       .x = stick->x,
                       .y = stick->y,
                       .keys = scripted->keys | player.keys};
}

/* The debugger runs frames again, which the recording has had. */
static bool record(input_script *recording, input_event event)
{
    if (recording->count > 0 && recording->events[recording->count - 1].frame > event.frame)
        return true;
    return input_script_add(recording, event);
}

static const pad_state *played_on(pad_players players, int pad)
{
    if (pad == PAD_REMOTE)
        return players.remote;
    return pad <= players.count ? &players.pads[pad - 1] : NULL;
}

static void tell_machine(aries_machine *machine, int pad, pad_state state)
{
    if (pad == PAD_REMOTE)
        aries_set_remote(machine, state.buttons, state.keys);
    else if (state.is_unplugged)
        aries_unplug_pad(machine, pad);
    else
        aries_set_pad(machine, pad, state.buttons, state.x, state.y);
}

bool pad_feed_set(pad_feed *feed, const input_script *script, pad_players players, aries_machine *machine)
{
    const aries_report *report = aries_get_report(machine);
    for (; feed->next_event < script->count && script->events[feed->next_event].frame <= report->frames;
         feed->next_event++)
        feed->pads[script->events[feed->next_event].pad].scripted = &script->events[feed->next_event].state;

    bool is_recorded = true;
    for (int pad = 0; pad < PAD_SLOTS; pad++) {
        if (report->cycles == 0 && !feed->pads[pad].is_set) {
            feed->pads[pad].is_set = true;
            feed->pads[pad].state = (pad_state){.is_unplugged = pad > 1};
        }
        const pad_state *scripted = feed->pads[pad].scripted;
        const pad_state *played = played_on(players, pad);
        if (!scripted && !played)
            continue;
        pad_state state = played ? combine(scripted, *played) : *scripted;
        if (feed->pads[pad].is_set && pad_feed_is_same(state, feed->pads[pad].state))
            continue;
        feed->pads[pad].is_set = true;
        feed->pads[pad].state = state;
        tell_machine(machine, pad, state);
        if (feed->is_recording)
            is_recorded &= record(&feed->recording, (input_event){report->frames, 0, pad, state});
    }
    return is_recorded;
}

void pad_feed_rewind(pad_feed *feed)
{
    feed->next_event = 0;
    memset(feed->pads, 0, sizeof feed->pads);
}
