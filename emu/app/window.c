/* The window's loop: events, a frame, its picture, and a wait until the host's clock catches up with the guest's. */
#include "emu/app/window.h"

#include "emu/app/host_clock.h"
#include "emu/app/keyboard.h"
#include "emu/app/message.h"
#include "emu/app/number.h"
#include "emu/app/report.h"
#include "emu/app/session.h"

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
    keyboard_state keyboard;
    bool is_paused, needs_redraw;
    int steps_asked;
    double due;   /* when, by the host's clock, the guest's present moment belongs */
    double drawn; /* when the picture was last drawn */
    double title_host_seconds, title_guest_seconds;
} window_state;

void window_print_keys(void)
{
    printf("Keys in the window:\n%s"
           "  P        pause           N  one frame on\n"
           "  F5       save the state  F7 load it: PROGRAM's name and .state, in this folder\n"
           "  F12      screenshot, to the first free aries-NNNN.png\n"
           "  Escape   quit\n",
           keyboard_help);
}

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
    const char *slash = SDL_strrchr(runner->name, '/');
    char title[256];
    snprintf(title, sizeof title, "%.160s - %s - Aries", slash ? slash + 1 : runner->name, state);
    SDL_SetWindowTitle(window->screen->window, title);
}

static void save_screenshot(program_runner *runner)
{
    char path[32];
    struct stat status;
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "aries-%04u.png", ++number);
    while (lstat(path, &status) == 0);
    console_start_line(&runner->console);
    if (report_write_screenshot(runner, path))
        message_note("saved %s", path);
}

static void set_paused(window_state *window, bool is_paused)
{
    window->is_paused = is_paused;
    window->needs_redraw = true;
    window->steps_asked = 0;
    window->due = host_clock_seconds();
    update_title(window);
}

static void use_state(window_state *window, bool saves)
{
    program_runner *runner = window->runner;
    const char *slash = SDL_strrchr(runner->name, '/');
    const char *name = slash ? slash + 1 : runner->name;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.state", SDL_strchr(name, ':') ? SDL_strchr(name, ':') + 1 : name);
    console_start_line(&runner->console);
    if (!saves && (runner->is_recording || runner->ends))
        message_note("a state cannot be loaded during --record or --timing-range");
    else if (saves ? session_save_state(runner, path) : session_load_state(runner, path))
        message_note("%s %s", saves ? "saved" : "loaded", path);
    runner->filmed_frames = aries_get_report(runner->machine)->frames;
    window->needs_redraw = true;
    update_title(window);
}

static void press_key(window_state *window, const SDL_KeyboardEvent *event)
{
    SDL_Scancode key = event->keysym.scancode;
    if (event->repeat && key != SDL_SCANCODE_N)
        return;
    switch (key) {
    case SDL_SCANCODE_ESCAPE: window->runner->stop = RUN_QUIT; break;
    case SDL_SCANCODE_P: set_paused(window, !window->is_paused); break;
    case SDL_SCANCODE_F5:
    case SDL_SCANCODE_F7: use_state(window, key == SDL_SCANCODE_F5); break;
    case SDL_SCANCODE_F12: save_screenshot(window->runner); break;
    case SDL_SCANCODE_N:
        if (!window->is_paused)
            set_paused(window, true);
        else if (!event->repeat || window->steps_asked == 0)
            window->steps_asked++;
        break;
    default: keyboard_press(&window->keyboard, key, window->is_paused ? 1 : KEYBOARD_TAP_FRAMES); break;
    }
}

static void take_events(window_state *window)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        switch (event.type) {
        case SDL_QUIT: window->runner->stop = RUN_QUIT; break;
        case SDL_KEYDOWN: press_key(window, &event.key); break;
        case SDL_KEYUP: keyboard_release(&window->keyboard, event.key.keysym.scancode); break;
        case SDL_WINDOWEVENT: window->needs_redraw = true; break;
        default: break;
        }
    }
}

static void draw(window_state *window)
{
    screen_show(window->screen, aries_get_picture(window->runner->machine));
    window->drawn = host_clock_seconds();
    window->needs_redraw = false;
}

static void play_frame(window_state *window)
{
    program_runner *runner = window->runner;
    double guest_before = runner_guest_seconds(runner);
    runner_run_frame(runner, keyboard_take_frame(&window->keyboard));

    double now = host_clock_seconds();
    window->due = fmax(window->due + runner_guest_seconds(runner) - guest_before, now - MOST_LATE_SECONDS);
    if (now < window->due || now - window->drawn >= LATE_DRAW_SECONDS)
        draw(window);
    double early = window->due - host_clock_seconds();
    if (early > 0)
        SDL_Delay((Uint32)(early * 1000));
}

static void step_frame(window_state *window)
{
    window->steps_asked--;
    runner_run_frame(window->runner, keyboard_take_frame(&window->keyboard));
    draw(window);
}

static void idle(window_state *window)
{
    if (window->needs_redraw)
        draw(window);
    SDL_WaitEventTimeout(NULL, PAUSED_POLL_MILLISECONDS);
}

void window_run(program_runner *runner, host_screen *screen)
{
    window_state window = {.runner = runner, .screen = screen};
    set_paused(&window, false);
    while (runner_is_going(runner)) {
        double start = host_clock_seconds();
        take_events(&window);
        if (runner->stop != RUN_GOING)
            break;
        if (window.is_paused && window.steps_asked == 0) {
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
}
