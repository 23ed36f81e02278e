/* Takes a machine through a run, a frame at a time: its input, its limits and why it stopped. */
#ifndef EMU_SESSION_RUNNER_H
#define EMU_SESSION_RUNNER_H

#include "emu/session/console.h"
#include "emu/session/film.h"
#include "emu/session/flash_file.h"
#include "emu/session/frame_log.h"
#include "emu/session/machine_setup.h"
#include "emu/session/pad_feed.h"
#include "emu/session/wav_file.h"

typedef enum { RUN_GOING, RUN_HALT, RUN_EXIT, RUN_FRAMES, RUN_CYCLES, RUN_FAULT, RUN_QUIT } run_stop;

/* As the report has them. */
extern const char *const runner_stop_names[];

typedef struct program_runner {
    const char *name; /* of the program, for display */
    char *own_name;   /* the same, if the runner has to free it */
    aries_program *program;
    source_options source; /* for opening it again, or another */
    machine_setup setup;
    aries_machine *machine;
    run_console console;
    FILE *text; /* standard output, unless a file is to be written there */

    const char *first_state;           /* the file of the saved state that began the run, or NULL */
    uint64_t first_identity;           /* of that state's program */
    uint64_t first_frame, first_cycle; /* where it began the run */
    uint64_t frame_limit, cycle_limit; /* from reset, or ARIES_NO_LIMIT */
    uint64_t pause_cycle;              /* at which runner_run_frame returns early; 0 for none */
    void (*watch)(void *watcher);      /* called each time that it returns, or NULL */
    void *watcher;

    input_script script;
    pad_feed pads;
    flash_file *flash; /* or NULL */

    run_film film;
    frame_log log;
    uint64_t filmed_frames; /* the debugger may run a frame more than once */
    wav_file wav;
    uint64_t furthest_cycle; /* that the debugger has gone back from */
    double repeated_seconds; /* of sound still to come, which the file has had */
    aries_listener *listen;  /* gets the sound too, or NULL */
    void *listener;

    run_stop stop;
    uint64_t whole_frame_cycles; /* bus cycles up to the end of the last whole frame */
    double jumped_cycles;        /* how far runner_note_jump has moved the guest's clock, in all */
    double host_seconds;         /* how long the run took, less its pauses; kept by whoever drives it */

    /* By timing_end, or NULL. They keep step with this runner, and borrow its program and its script. */
    struct program_runner *ends;
    char *scratch_root; /* an end's copy of the root, or NULL */
} program_runner;

/* From now on, SIGINT, SIGTERM and SIGHUP stop a run at the end of its frame. */
void runner_catch_signals(void);
bool runner_was_signalled(void);

/* Whether SIGINT has come since the last call. For the debugger, which goes on afterwards. */
bool runner_take_interrupt(void);

/* Has the machine's sound go to `wav` and `listen`. */
void runner_listen(program_runner *runner);

/* Goes to another moment of this run. What is run again is not filmed or recorded again. */
bool runner_restore(program_runner *runner, const uint8_t *bytes, size_t size, aries_error *error);

/* Whether the run has been further than this. Its flash is then out of date, and is not to be written. */
bool runner_is_behind(const program_runner *runner);

/* Exchanges two runners' programs and machines. */
void runner_swap_program(program_runner *runner, program_runner *other);

/* After the machine has been reset, loaded or replaced at `from_cycle`. The film, the sound and the flash go on. */
void runner_note_jump(program_runner *runner, uint64_t from_cycle);

/* Looks for a reason to stop, and records it. */
bool runner_is_going(program_runner *runner);

/* Runs to the end of the frame. `player` adds to what the script says of pad 1. */
void runner_run_frame(program_runner *runner, pad_state player);

/* The same, with a player for every slot. */
void runner_play_frame(program_runner *runner, const pad_state players[PAD_SLOTS]);

/* Runs to the stop as fast as it can, showing progress, and takes the ends to theirs. */
void runner_run_headless(program_runner *runner);

double runner_guest_seconds(const program_runner *runner);

/* Guest seconds for each of the host's. */
double runner_speed(const program_runner *runner);

void runner_free(program_runner *runner);

#endif
