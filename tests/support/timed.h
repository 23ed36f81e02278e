/*
 * Guests for the timing rules. Sources are printf formats, and may use the names of tests/timing/rig.i. There is one
 * guest at a time, which lasts until the next.
 */
#ifndef TESTS_SUPPORT_TIMED_H
#define TESTS_SUPPORT_TIMED_H

#include "emu/session/machine_setup.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#define TIMED_SOURCE __attribute__((format(printf, 1, 2)))
#define TIMED_TESTS(...) ((const TTest *const[]){__VA_ARGS__, NULL})

/* Adds tests that run at the default timing. */
void timed_add(Suite *suite, const TTest *const *tests);

/* Adds tests that run there and at both ends of the ranges, since a rule holds whatever is assumed. */
void timed_add_at_each_end(Suite *suite, const TTest *const *tests);

/* The machine for the test's later guests. It starts as an Aries 2 on which MPE 0 runs bare. */
extern machine_setup timed_machine;
extern guest *timed_guest;

/* Sets parameters by the lines of a timing file, in place of any set before. */
TIMED_SOURCE void timed_assume(const char *format, ...);
uint32_t timed_parameter(const char *name);

/* Loads a guest. With the BIOS it is a cached program, as guest_with_bios makes. */
TIMED_SOURCE void timed_load(const char *format, ...);

/* Runs on until `cycle` bus cycles have passed since reset, or the guest stops without a fault. */
aries_report timed_until(uint64_t cycle);

/* These load the source with a halt after it, and run until every core has halted. */
TIMED_SOURCE aries_report timed_run(const char *format, ...);
TIMED_SOURCE aries_core_report timed_core(const char *format, ...); /* the one that was started */
TIMED_SOURCE uint32_t timed_r0(const char *format, ...);
TIMED_SOURCE uint64_t timed_cycles(const char *format, ...); /* that core's, less those of a lone halt */

/* Runs `before` and then the packet `start`, and counts which of the next 1,500 loads of `name` find `bit` set. */
uint32_t timed_watch(const char *before, const char *start, const char *name, unsigned bit);

/* Runs a loaded guest over those bus cycles, and returns what its buses, and each core's packets and r0, gained. */
aries_report timed_between(uint64_t first, uint64_t end_cycle);

#endif
