/* A test program that uses this file, as all that run guest code do, runs its whole suite once on each engine. */
#ifndef TESTS_SUPPORT_ENGINE_H
#define TESTS_SUPPORT_ENGINE_H

#include "emu/aries.h"

/* A new machine with this round's engine, which translates even code that runs only once. */
aries_machine *engine_machine(void);

/* As --engine takes it. */
const char *engine_name(void);

/* For main(): calls `run_suite` for each engine, or for the one in ARIES_ENGINE, and adds up its failures. */
int engine_run_each(int (*run_suite)(void));

#endif
