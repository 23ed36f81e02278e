/* The window's loop: events, a frame, its picture, and a wait until the host's clock catches up with the guest's. */
#include "emu/app/window/window.h"

#include "emu/app/window/game_states.h"
#include "emu/app/window/jumps.h"
#include "emu/app/window/overlay.h"
#include "emu/app/window/players.h"
#include "emu/app/window/speaker.h"
#include "emu/io/host_clock.h"
#include "emu/io/message.h"
#include "emu/io/number.h"
#include "emu/session/report.h"

#include <math.h>
#include <sys/stat.h>

enum { PAUSED_POLL_MILLISECONDS = 20 };

/* Lateness beyond this is written off, so that a slow stretch is not followed by a dash to catch up. */
static const double MOST_LATE_SECONDS = 0.05;
/* A late run draws only this often, to leave its time to the guest. */
static const double LATE_DRAW_SECONDS = 1.0 / 30;
static const double TITLE_SECONDS = 0.5;

typedef struct {
    program_runner *runner;
    host_screen *screen;
    host_players players;
    host_speaker speaker;
    window_overlay overlay;
    run_jumps jumps;
    bool is_paused, is_stepping, is_muted, needs_redraw;
    double due;   /* when, by the host's clock, the guest's present moment belongs */
    double drawn; /* when the picture was last drawn */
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
    if (window->is_paused)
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

static void save_screenshot(window_state *window)
{
    aries_error error;
    char path[32];
    struct stat status;
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "aries-%04u.png", ++number);
    while (lstat(path, &status) == 0);
    if (film_write_still(window->runner->machine, path, &error) || message_error(&error))
        message_note("saved %s", path);
    show_latest_message(window);
}

static void set_paused(window_state *window, bool is_paused)
{
    window->is_paused = is_paused;
    window->players.tap_frames = is_paused ? 1 : PLAYERS_TAP_FRAMES;
    window->needs_redraw = true;
    window->due = host_clock_seconds();
    update_title(window);
}

static void after_jump(window_state *window)
{
    window->overlay.counted = *aries_get_report(window->runner->machine);
    show_latest_message(window);
    update_title(window);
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
        window->runner->stop = RUN_QUIT;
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
    case CONTROL_SCREENSHOT: save_screenshot(window); break;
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
    jumps_open_program(&window->jumps, path);
    after_jump(window);
    SDL_free(path);
}

/* A step that has been asked for comes before any later event. */
static void take_events(window_state *window)
{
    for (SDL_Event event; !window->is_stepping && window->runner->stop == RUN_GOING && SDL_PollEvent(&event);) {
        switch (event.type) {
        case SDL_QUIT: window->runner->stop = RUN_QUIT; break;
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
    overlay_draw(&window->overlay, window->screen->renderer, place);
    SDL_RenderPresent(window->screen->renderer);
    window->drawn = host_clock_seconds();
    window->needs_redraw = false;
}

static void run_frame(window_state *window, bool is_heard)
{
    pad_state pads[PAD_SLOTS];
    players_take_frame(&window->players, pads);
    window->speaker.is_silenced = window->is_muted || !is_heard;
    runner_play_frame(window->runner, pads);
    overlay_measure(&window->overlay, aries_get_report(window->runner->machine));
}

static void play_frame(window_state *window)
{
    bool is_fast = players_are_holding(&window->players, CONTROL_FAST_FORWARD);
    double guest_before = runner_guest_seconds(window->runner);
    run_frame(window, !is_fast);

    double now = host_clock_seconds();
    double guest_seconds = runner_guest_seconds(window->runner) - guest_before;
    window->due = is_fast ? now : fmax(window->due + guest_seconds, now - MOST_LATE_SECONDS);
    if (now < window->due || now - window->drawn >= LATE_DRAW_SECONDS)
        draw(window);
    double early = window->due - host_clock_seconds();
    if (early > 0)
        SDL_Delay((Uint32)(early * 1000));
}

static void step_frame(window_state *window)
{
    window->is_stepping = false;
    run_frame(window, false);
    window->needs_redraw = true;
}

static void idle(window_state *window)
{
    flash_file_keep(window->runner->flash, window->runner->machine);
    double message_end = window->overlay.message_end;
    if (window->needs_redraw || (window->drawn < message_end && message_end <= host_clock_seconds()))
        draw(window);
    SDL_WaitEventTimeout(NULL, PAUSED_POLL_MILLISECONDS);
}

static void open_window(window_state *window, const control_map *controls)
{
    program_runner *runner = window->runner;
    players_open(&window->players, controls);
    jumps_open(&window->jumps, runner);
    if (!speaker_open(&window->speaker))
        message_note("playing without sound: %s", SDL_GetError());
    runner->listen = speaker_play;
    runner->listener = &window->speaker;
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
    speaker_close(&window->speaker);
    overlay_close();
    jumps_close(&window->jumps);
    players_close(&window->players);
}

void window_run(program_runner *runner, host_screen *screen, const control_map *controls)
{
    window_state window = {.runner = runner, .screen = screen};
    open_window(&window, controls);
    while (runner_is_going(runner)) {
        double start = host_clock_seconds();
        take_events(&window);
        if (!runner_is_going(runner))
            break;
        if (window.is_paused && !window.is_stepping) {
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
