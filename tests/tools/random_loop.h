/* Seeded routines for the harness in tests/data/cases/naive, such as people write before they tune them. */
#ifndef TESTS_TOOLS_RANDOM_LOOP_H
#define TESTS_TOOLS_RANDOM_LOOP_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *source;
    const char *scratch; /* or NULL */
    bool is_disjoint;    /* it keeps that promise */
} random_loop;

/* The routine has about `size` instructions in its loop. Its caller adds the registers that are not scratch to the
 * checksum. */
random_loop random_loop_of(uint32_t seed, int size);

#endif
