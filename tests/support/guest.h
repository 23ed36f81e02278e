/* Runs a few lines of NUON assembly through the public interface. Anything unexpected fails the test. */
#ifndef TESTS_SUPPORT_GUEST_H
#define TESTS_SUPPORT_GUEST_H

#include "emu/aries.h"

#define GUEST_BIOS_PRELUDE ".include \"firmware/bios.i\"\n.text\n.origin $80010000\n.cache\n"

typedef struct {
    aries_program *program;
    aries_machine *machine;
    aries_stop stop;
    char output[4096];  /* both of the guest's streams */
    char notices[4096]; /* a line each */
} guest;

/* Loads `source` into a machine that is set up already, and takes that over. */
guest *guest_on(aries_machine *machine, const char *source);

/* Loads `source` for a bare MPE. Code starts in instruction RAM, and `.segment local_ram` is data RAM. */
guest *guest_bare(int mpe, const char *source);

/* Loads `source` as a cached program on MPE 3, with the BIOS and the names of firmware/bios.i. */
guest *guest_with_bios(const char *source);

/* Runs for up to `frames` more frames, and returns why it stopped. */
aries_stop guest_run(guest *subject, int frames);

/* Loads `source` and a halt for MPE 0, runs it, and checks that it halted. */
guest *guest_halted(const char *source);

/* Loads `source` and a call of _BiosExit, runs it, and checks that it exited. */
guest *guest_exited(const char *source);

const aries_core_report *guest_core(guest *subject, int mpe);
uint32_t guest_symbol(const guest *subject, const char *name);
uint32_t guest_word(const guest *subject, int mpe, uint32_t address);

void guest_free(guest *subject);

/* printf, into a buffer that lasts for the next seven calls. */
__attribute__((format(printf, 1, 2))) const char *guest_text(const char *format, ...);

#endif
