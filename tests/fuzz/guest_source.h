/* Turns any bytes into a program: random packets, DMA commands, comm packets, stores to registers, and BIOS calls. */
#ifndef TESTS_FUZZ_GUEST_SOURCE_H
#define TESTS_FUZZ_GUEST_SOURCE_H

#include "tests/fuzz/targets.h"

/* Where the other cores' code starts, for whoever starts them. */
enum { GUEST_SOURCE_ENTRY = 0x20300000 };

/*
 * Bare, all four cores have code. With the BIOS, MPE 3 makes calls. Each core repeats its work, or else idles after it.
 * The caller frees the source.
 */
char *guest_source_of(fuzz_choices *input, bool has_bios, bool repeats);

#endif
