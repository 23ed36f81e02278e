/* The machine is told only of changes, and just those are recorded, so that a replay makes the very same calls. */
#include "emu/app/pad_feed.h"

#include <string.h>

static bool is_same(pad_state one, pad_state other)
{
    return one.buttons == other.buttons && one.x == other.x && one.y == other.y &&
           one.is_unplugged == other.is_unplugged;
}

/* A player adds to what the script does, but cannot plug in a pad that it has pulled out. */
static pad_state combine(const pad_state *scripted, pad_state player)
{
    if (!scripted)
        return player;
    if (scripted->is_unplugged)
        return *scripted;
    const pad_state *stick = player.x || player.y ? &player : scripted;
    return (pad_state){.buttons = scripted->buttons | player.buttons, .x = stick->x, .y = stick->y};
}

/* The debugger runs frames again, which the recording has had. */
static bool record(input_script *recording, input_event event)
{
    if (recording->count > 0 && recording->events[recording->count - 1].frame > event.frame)
        return true;
    return input_script_add(recording, event);
}

bool pad_feed_set(pad_feed *feed, const input_script *script, pad_players players, aries_machine *machine)
{
    const aries_report *report = aries_get_report(machine);
    for (; feed->next_event < script->count && script->events[feed->next_event].frame <= report->frames;
         feed->next_event++)
        feed->pads[script->events[feed->next_event].pad - 1].scripted = &script->events[feed->next_event].state;

    bool is_recorded = true;
    for (int i = 0; i < ARIES_PADS; i++) {
        if (report->cycles == 0 && !feed->pads[i].is_set) {
            feed->pads[i].is_set = true;
            feed->pads[i].state = (pad_state){.is_unplugged = i > 0};
        }
        const pad_state *scripted = feed->pads[i].scripted;
        if (!scripted && i >= players.count)
            continue;
        pad_state state = i < players.count ? combine(scripted, players.pads[i]) : *scripted;
        if (feed->pads[i].is_set && is_same(state, feed->pads[i].state))
            continue;
        feed->pads[i].is_set = true;
        feed->pads[i].state = state;
        if (state.is_unplugged)
            aries_unplug_pad(machine, i + 1);
        else
            aries_set_pad(machine, i + 1, state.buttons, state.x, state.y);
        if (feed->is_recording)
            is_recorded &= record(&feed->recording, (input_event){report->frames, 0, i + 1, state});
    }
    return is_recorded;
}

void pad_feed_rewind(pad_feed *feed)
{
    feed->next_event = 0;
    memset(feed->pads, 0, sizeof feed->pads);
}
