/* The window's loop: events, a frame, its picture, and a wait until the host's clock catches up with the guest's. */
#include "emu/app/window/window.h"

#include "emu/app/window/captures.h"
#include "emu/app/window/overlay.h"
#include "emu/app/window/pace.h"
#include "emu/app/window/players.h"
#include "emu/app/window/speaker.h"
#include "emu/io/host_clock.h"
#include "emu/io/message.h"
#include "emu/io/number.h"
#include "emu/session/report.h"

#include <math.h>

enum { PAUSED_POLL_MILLISECONDS = 20 };

static const double TITLE_SECONDS = 0.5;
static const double REWIND_STEP_SECONDS = 0.1;

typedef struct {
    program_runner *runner;
    host_screen *screen;
    host_players players;
    host_speaker speaker;
    window_overlay overlay;
    run_jumps jumps;
    run_reloads *reloads; /* or NULL */
    avi_file video;
    bool is_paused, is_stepping, is_muted, is_closing, needs_redraw;
    double next_rewind; /* by the host's clock */
    window_pace pace;
    double title_host_seconds, title_guest_seconds;
} window_state;

/* The speed is that since the title was last set. */
static void update_title(window_state *window)
{
    const program_runner *runner = window->runner;
    double host = runner->host_seconds - window->title_host_seconds;
    double guest = runner_guest_seconds(runner) - window->title_guest_seconds;
    window->title_host_seconds += host;
    window->title_guest_seconds += guest;

    char state[64] = "running";
    if (runner->stop != RUN_GOING)
        snprintf(state, sizeof state, "stopped");
    else if (window->is_paused)
        snprintf(state, sizeof state, "paused at frame %s",
                 number_grouped(aries_get_report(runner->machine)->frames).text);
    else if (host >= TITLE_SECONDS)
        snprintf(state, sizeof state, "%.0f%% speed", 100 * guest / host);
    char title[256];
    snprintf(title, sizeof title, "%.160s - %s - Aries", game_states_short_name(runner), state);
    SDL_SetWindowTitle(window->screen->window, title);
}

/* Somebody who is looking at the window may not see the terminal. */
static void show_latest_message(window_state *window)
{
    overlay_say(&window->overlay, message_latest());
    window->needs_redraw = true;
}

static void set_paused(window_state *window, bool is_paused)
{
    window->is_paused = is_paused;
    window->players.tap_frames = is_paused ? 1 : PLAYERS_TAP_FRAMES;
    window->needs_redraw = true;
    window->pace.due = host_clock_seconds();
    update_title(window);
}

static void after_jump(window_state *window)
{
    window->overlay.counted = *aries_get_report(window->runner->machine);
    show_latest_message(window);
    update_title(window);
}

static void rewind_step(window_state *window)
{
    window->next_rewind = host_clock_seconds() + REWIND_STEP_SECONDS;
    bool has_gone = jumps_rewind(&window->jumps);
    after_jump(window);
    char text[64];
    snprintf(text, sizeof text, "%s frame %s", has_gone ? "rewound to" : "cannot rewind past",
             number_grouped(aries_get_report(window->runner->machine)->frames).text);
    if (!window->runner->ends) /* which has had its own message */
        overlay_say(&window->overlay, text);
}

static void toggle_video(window_state *window)
{
    if (captures_are_filming(&window->video))
        captures_stop_video(&window->video);
    else
        captures_start_video(&window->video, window->runner->machine);
    show_latest_message(window);
}

/* A guest that has stopped under --watch keeps its own reason, for the exit status. */
static void quit(window_state *window)
{
    window->is_closing = true;
    if (window->runner->stop == RUN_GOING)
        window->runner->stop = RUN_QUIT;
}

static bool is_open(window_state *window)
{
    return !window->is_closing &&
           (runner_is_going(window->runner) || (window->reloads && reloads_are_awaited(window->runner)));
}

static void step(window_state *window)
{
    if (window->is_paused)
        window->is_stepping = true;
    else
        set_paused(window, true);
}

static void toggle_mute(window_state *window)
{
    window->is_muted = !window->is_muted;
    overlay_say(&window->overlay, !window->speaker.device ? "there is no audio device"
                                  : window->is_muted      ? "sound off"
                                                          : "sound on");
}

static void toggle_remote(window_state *window)
{
    bool has_remote = window->players.first_has_remote = !window->players.first_has_remote;
    overlay_say(&window->overlay, has_remote ? "player 1 has the remote control" : "player 1 has the pad");
}

/* The key that quits is also the one that people press to get out of these two. */
static void leave(window_state *window)
{
    if (window->overlay.shows_keys)
        window->overlay.shows_keys = false;
    else if (screen_is_full(window->screen))
        screen_set_full(window->screen, false);
    else
        quit(window);
}

static void jump(window_state *window, void (*how)(run_jumps *jumps))
{
    how(&window->jumps);
    after_jump(window);
}

static void act(window_state *window, control_use action)
{
    console_start_line(&window->runner->console);
    window->needs_redraw = true;
    switch (action) {
    case CONTROL_HELP: window->overlay.shows_keys = !window->overlay.shows_keys; break;
    case CONTROL_METERS: window->overlay.shows_meters = !window->overlay.shows_meters; break;
    case CONTROL_REMOTE: toggle_remote(window); break;
    case CONTROL_PAUSE: set_paused(window, !window->is_paused); break;
    case CONTROL_STEP: step(window); break;
    case CONTROL_MUTE: toggle_mute(window); break;
    case CONTROL_SAVE_STATE: jump(window, jumps_save_state); break;
    case CONTROL_LOAD_STATE: jump(window, jumps_load_state); break;
    case CONTROL_RESET: jump(window, jumps_reset); break;
    case CONTROL_FULL_SCREEN: screen_set_full(window->screen, !screen_is_full(window->screen)); break;
    case CONTROL_REWIND: rewind_step(window); break;
    case CONTROL_PREVIOUS_SLOT: jump(window, jumps_previous_slot); break;
    case CONTROL_NEXT_SLOT: jump(window, jumps_next_slot); break;
    case CONTROL_VIDEO: toggle_video(window); break;
    case CONTROL_SCREENSHOT:
        captures_save_screenshot(window->runner->machine);
        show_latest_message(window);
        break;
    case CONTROL_QUIT: leave(window); break;
    default: break;
    }
}

static void take_input(window_state *window, const SDL_Event *event)
{
    players_news news = players_take_event(&window->players, event);
    if (news.action != CONTROL_NONE)
        act(window, news.action);
    if (news.text[0]) {
        console_start_line(&window->runner->console);
        message_note("%s", news.text);
        show_latest_message(window);
    }
}

static void take_drop(window_state *window, char *path)
{
    console_start_line(&window->runner->console);
    const aries_machine *before = window->runner->machine;
    jumps_open_program(&window->jumps, path);
    if (window->reloads && window->runner->machine != before) {
        *window->reloads = (run_reloads){0};
        file_watch_start(&window->reloads->files, window->runner);
        overlay_set_problem(&window->overlay, "");
    }
    after_jump(window);
    SDL_free(path);
}

/* A step that has been asked for comes before any later event. */
static void take_events(window_state *window)
{
    for (SDL_Event event; !window->is_stepping && is_open(window) && SDL_PollEvent(&event);) {
        switch (event.type) {
        case SDL_QUIT: quit(window); break;
        case SDL_WINDOWEVENT: window->needs_redraw = true; break;
        case SDL_DROPFILE: take_drop(window, event.drop.file); break;
        case SDL_DROPTEXT: SDL_free(event.drop.file); break;
        default: take_input(window, &event); break;
        }
    }
}

static void draw(window_state *window)
{
    SDL_Rect place = screen_draw(window->screen, aries_get_picture(window->runner->machine));
    window->overlay.filmed_seconds = captures_are_filming(&window->video) ? avi_file_seconds(&window->video) : -1;
    overlay_draw(&window->overlay, window->screen->renderer, place);
    SDL_RenderPresent(window->screen->renderer);
    window->pace.drawn = host_clock_seconds();
    window->needs_redraw = false;
}

static void run_frame(window_state *window, bool is_heard)
{
    pad_state pads[PAD_SLOTS];
    players_take_frame(&window->players, pads);
    window->speaker.is_silenced = window->is_muted || !is_heard;
    history_note_frame(window->jumps.history, window->runner);
    runner_play_frame(window->runner, pads);
    if (captures_add_frame(&window->video, window->runner->machine))
        show_latest_message(window);
    overlay_measure(&window->overlay, aries_get_report(window->runner->machine));
}

static void play_frame(window_state *window)
{
    bool is_fast = players_are_holding(&window->players, CONTROL_FAST_FORWARD);
    double guest_before = runner_guest_seconds(window->runner);
    run_frame(window, !is_fast);

    if (pace_end_frame(&window->pace, is_fast ? 0 : runner_guest_seconds(window->runner) - guest_before))
        draw(window);
    pace_wait(&window->pace);
}

static void step_frame(window_state *window)
{
    window->is_stepping = false;
    run_frame(window, false);
    window->needs_redraw = true;
}

static void idle(window_state *window)
{
    window->is_stepping = false;
    window->pace.due = host_clock_seconds();
    flash_file_keep(window->runner->flash, window->runner->machine);
    double message_end = window->overlay.message_end;
    if (window->needs_redraw || (window->pace.drawn < message_end && message_end <= host_clock_seconds()))
        draw(window);
    SDL_WaitEventTimeout(NULL, PAUSED_POLL_MILLISECONDS);
}

static void hear(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    window_state *window = context;
    speaker_play(&window->speaker, samples, frames, rate);
    avi_file_add_sound(&window->video, samples, frames, rate);
}

static void open_window(window_state *window, const control_map *controls)
{
    program_runner *runner = window->runner;
    players_open(&window->players, controls);
    jumps_open(&window->jumps, runner);
    window->jumps.history = runner->ends ? NULL : history_create();
    if (!speaker_open(&window->speaker))
        message_note("playing without sound: %s", SDL_GetError());
    runner->listen = hear;
    runner->listener = window;
    runner_listen(runner);

    window->overlay.keys = controls_describe_keys(controls);
    window->overlay.counted = *aries_get_report(runner->machine);
    source_list help_keys = controls_sources_of(controls, DEVICE_KEYBOARD, (control_binding){.use = CONTROL_HELP});
    char hint[64];
    snprintf(hint, sizeof hint, "%.40s shows the keys", help_keys.text);
    overlay_say(&window->overlay, strcmp(help_keys.text, "none") == 0 ? "" : hint);
    set_paused(window, false);
}

static void close_window(window_state *window)
{
    window->runner->listen = NULL;
    captures_stop_video(&window->video);
    speaker_close(&window->speaker);
    overlay_close();
    jumps_close(&window->jumps);
    players_close(&window->players);
}

static void reload_if_due(window_state *window)
{
    const aries_machine *before = window->runner->machine;
    if (!window->reloads || !reloads_poll(window->reloads, &window->jumps))
        return;
    overlay_set_problem(&window->overlay, window->reloads->problem.message);
    overlay_say(&window->overlay, "");
    window->needs_redraw = true;
    if (window->runner->machine != before)
        after_jump(window);
    update_title(window);
}

void window_run(program_runner *runner, host_screen *screen, const control_map *controls, run_reloads *reloads)
{
    window_state window = {.runner = runner, .screen = screen, .reloads = reloads};
    open_window(&window, controls);
    while (is_open(&window)) {
        double start = host_clock_seconds();
        take_events(&window);
        if (!is_open(&window))
            break;
        reload_if_due(&window);
        bool is_rewinding = players_are_holding(&window.players, CONTROL_REWIND);
        if (is_rewinding && host_clock_seconds() >= window.next_rewind)
            rewind_step(&window);
        if (is_rewinding || runner->stop != RUN_GOING || (window.is_paused && !window.is_stepping)) {
            idle(&window);
            continue;
        }
        if (window.is_paused)
            step_frame(&window);
        else
            play_frame(&window);
        runner->host_seconds += host_clock_seconds() - start;
        if (window.is_paused || runner->host_seconds - window.title_host_seconds >= TITLE_SECONDS)
            update_title(&window);
    }
    close_window(&window);
}
