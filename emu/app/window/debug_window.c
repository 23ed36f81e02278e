#include "emu/app/window/debug_window.h"

#include "emu/app/window/controls_file.h"
#include "emu/app/window/pace.h"
#include "emu/app/window/players.h"
#include "emu/app/window/screen.h"
#include "emu/app/window/speaker.h"
#include "emu/io/host_clock.h"
#include "emu/io/number.h"

#include <stdlib.h>

struct debug_window {
    debugger *session;
    host_screen screen;
    control_map controls;
    host_players players;
    host_speaker speaker;
    window_pace pace;
    uint64_t shown_cycle;
    bool is_running, is_muted, is_closed, wants_pause, needs_redraw;
};

static void draw(debug_window *window)
{
    screen_draw(&window->screen, aries_get_picture(window->session->runner.machine));
    SDL_RenderPresent(window->screen.renderer);
    window->pace.drawn = host_clock_seconds();
    window->needs_redraw = false;
}

static void set_running(debug_window *window, bool is_running)
{
    const program_runner *runner = &window->session->runner;
    const char *slash = strrchr(runner->name, '/');
    char title[256];
    snprintf(title, sizeof title, "%.160s - %s%s - Aries", slash ? slash + 1 : runner->name,
             is_running ? "running in the debugger" : "stopped at frame ",
             is_running ? "" : number_grouped(aries_get_report(runner->machine)->frames).text);
    SDL_SetWindowTitle(window->screen.window, title);
    window->is_running = is_running;
    window->wants_pause = false;
    window->pace.due = host_clock_seconds();
}

/* The keys that load a state or go back would pull the run from under the debugger, and so do nothing. */
static void act(debug_window *window, control_use action)
{
    if (action == CONTROL_FULL_SCREEN || (action == CONTROL_QUIT && screen_is_full(&window->screen)))
        screen_set_full(&window->screen, !screen_is_full(&window->screen));
    else if (action == CONTROL_PAUSE || action == CONTROL_QUIT)
        window->wants_pause = true;
    else if (action == CONTROL_MUTE)
        window->is_muted = !window->is_muted;
}

static void take_events(debug_window *window)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        window->needs_redraw |= event.type == SDL_WINDOWEVENT;
        if (event.type == SDL_QUIT) {
            window->is_closed = window->wants_pause = true;
            SDL_HideWindow(window->screen.window);
        } else if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
            SDL_free(event.drop.file);
        } else {
            act(window, players_take_event(&window->players, &event).action);
        }
    }
}

static void take_pads(void *context, pad_state pads[PAD_SLOTS])
{
    debug_window *window = context;
    players_take_frame(&window->players, pads);
}

static bool show_frame(void *context)
{
    debug_window *window = context;
    if (window->is_closed)
        return true;
    if (!window->is_running)
        set_running(window, true);
    uint64_t cycle = debugger_cycle(window->session);
    double seconds = (double)dma_earlier(cycle - window->shown_cycle, ARIES_BUS_HZ / 50) / ARIES_BUS_HZ;
    bool is_fast = players_are_holding(&window->players, CONTROL_FAST_FORWARD);
    window->shown_cycle = cycle;
    window->speaker.is_silenced = window->is_muted || is_fast;
    if (pace_end_frame(&window->pace, is_fast ? 0 : seconds))
        draw(window);
    pace_wait(&window->pace);
    take_events(window);
    bool goes_on = !window->wants_pause;
    window->wants_pause = false;
    return goes_on;
}

debug_window *debug_window_open(debugger *session, const char *controls, bool has_overscan, aries_error *error)
{
    debug_window *window = calloc(1, sizeof *window);
    if (!window || !controls_file_read(controls, &window->controls)) {
        fail_with(error, window ? "the file of controls cannot be used" : "out of memory");
        free(window);
        return NULL;
    }
    if (!screen_open(&window->screen)) {
        fail_with(error, "no window can be opened: %s", SDL_GetError());
        screen_close(&window->screen);
        free(window);
        return NULL;
    }
    window->session = session;
    window->screen.has_overscan = has_overscan;
    players_open(&window->players, &window->controls);
    speaker_open(&window->speaker);
    session->runner.listen = speaker_play;
    session->runner.listener = &window->speaker;
    runner_listen(&session->runner);
    session->display = (debug_display){window, take_pads, show_frame};
    set_running(window, false);
    draw(window);
    return window;
}

void debug_window_close(debug_window *window)
{
    if (!window)
        return;
    window->session->runner.listen = NULL;
    window->session->display = (debug_display){0};
    speaker_close(&window->speaker);
    players_close(&window->players);
    screen_close(&window->screen);
    free(window);
}

bool debug_window_idle(debug_window *window)
{
    if (!window)
        return true;
    if (window->is_running || window->shown_cycle != debugger_cycle(window->session)) {
        window->shown_cycle = debugger_cycle(window->session);
        window->needs_redraw = true;
        set_running(window, false);
    }
    take_events(window);
    if (window->needs_redraw && !window->is_closed)
        draw(window);
    return !window->is_closed;
}
