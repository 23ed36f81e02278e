/* Optimises source in this process, and runs what comes out in the harness of tests/data/cases/naive. */
#ifndef TESTS_TOOLS_OPTIMISED_H
#define TESTS_TOOLS_OPTIMISED_H

#include "emu/tools/optimise/optimiser.h"

typedef struct {
    const char *label, *scratch; /* the label is `routine` unless it is given */
    bool is_disjoint, is_local;
    uint32_t most_bytes;
} optimised_options;

/* Returns the new source, which the caller frees; or NULL, with the error. COUNT is 64 meanwhile. */
char *optimised_or_refused(const char *source, optimised_options options, aries_error *error);

/* The same, where a refusal fails the test. */
char *optimised(const char *source, optimised_options options);

typedef struct {
    uint32_t checksum;
    uint64_t cycles;
    size_t findings; /* of aries check, if it was asked for */
} harness_run;

/* The source has to assemble without a warning, and to halt. */
harness_run optimised_run(const char *source, int count, bool checks);

/* Both give the same checksum for that count, and the new has no finding unless the old has. */
void optimised_assert_same(const char *old, const char *new, int count, bool checks);

#endif
