/*
 * Random programs that keep all four cores busy for ever, or until a planned end.
 *
 * A seed picks the machine, and some of the features for the whole program and for each core. So some programs are
 * calm, with long stretches in which nothing is shared, and in others everything happens at once.
 */
#ifndef TESTS_FAST_RANDOM_PROGRAM_H
#define TESTS_FAST_RANDOM_PROGRAM_H

#include "emu/aries.h"

#include <stdio.h>

typedef enum {
    FEATURE_DMA = 1 << 0,         /* linear and pixel transfers of a core's own */
    FEATURE_REMOTE = 1 << 1,      /* transfers to and from other cores' memories and registers */
    FEATURE_COMM = 1 << 2,        /* packets between cores, and to the timers */
    FEATURE_POLLING = 1 << 3,     /* waits for other cores and for timers */
    FEATURE_INTERRUPTS = 1 << 4,  /* both levels */
    FEATURE_OVERLAYS = 1 << 5,    /* routines that take turns at one address */
    FEATURE_PATCHES = 1 << 6,     /* code that is overwritten while it runs */
    FEATURE_CACHED_CODE = 1 << 7, /* on MPEs 0 and 3 */
    FEATURE_CACHED_DATA = 1 << 8, /* likewise */
    FEATURE_HAZARDS = 1 << 9,     /* early reads, double writes and port clashes */
    FEATURE_EXCEPTIONS = 1 << 10, /* that interrupt, or are ignored */
    FEATURE_STOPS = 1 << 11,      /* cores halted, stopped, reset and started */
    FEATURE_CLOCKS = 1 << 12,     /* Aries 3, with each core at 54 or 108 MHz */
    FEATURE_TIMING = 1 << 13,     /* random timing parameters */
    FEATURE_ENDING = 1 << 14,     /* a fault, shortly before the planned length */
    FEATURE_ALL = (1 << 15) - 1,
} program_feature;

enum { MOST_TIMING_PARAMETERS = 64 };

/* The tests run the seeds from 1 to this. */
enum { USUAL_SEEDS = 24 };

typedef struct {
    uint32_t features;
    uint64_t cycles; /* the planned length of a run */
    aries_chip_model chip;
    int mhz;
    uint32_t timing[MOST_TIMING_PARAMETERS]; /* in the order of aries_timing_parameter_at */
    unsigned twin_of[ARIES_CORES];           /* whose code each runs; its labels end in _mpeN_SERIAL */
    uint32_t rounds_at[ARIES_CORES];         /* where each counts the turns of its main loop */
    char *source;
    aries_program *program;
} random_program;

/* Uses no feature outside `allowed`. */
random_program random_program_make(uint64_t seed, uint32_t allowed);
void random_program_free(random_program *made);

/* Sets the machine's options, and loads the program. */
void random_program_load(const random_program *made, aries_machine *machine);

/* Writes STEM.s, which opens with the command that runs it, STEM.timing, and the listing STEM.lst. */
void random_program_dump(const random_program *made, const char *stem);

#endif
