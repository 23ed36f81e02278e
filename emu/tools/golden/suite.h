/* A suite: an INI file with a section for each case. docs/testing.md has its keys. */
#ifndef EMU_TOOLS_GOLDEN_SUITE_H
#define EMU_TOOLS_GOLDEN_SUITE_H

#include "emu/session/run_options.h"
#include "emu/tools/common/snapshot.h"

#include <jansson.h>

typedef enum { EXPECT_PASS, EXPECT_FAIL, EXPECT_FAULT } case_expectation;

/* In rising order, and each number once. */
typedef struct {
    const uint64_t *numbers;
    size_t count;
} number_list;

/* Its values have been checked, and its paths count from the current folder. */
typedef struct {
    const char *name, *stem; /* the stem is the name as it goes into file names */
    size_t line;
    run_options run;
    given_number limit, cycles, timeout;
    bool has_own_limit; /* a limit stands in the case's own section */

    number_list frames, flips;
    given_number picture; /* a picture_source */
    given_number is_hash, tolerance, tolerance_pixels;
    const char *mask;
    bool sound, output;
    const char *output_has, *output_has_uncut; /* the second includes what was taken for a comment */
    given_number exit_code, expect;
    json_t *budgets; /* maps each subject to its most cycles; or NULL */

    bool is_named;  /* by --only */
    json_t *result; /* as it came from the process that ran the case; see trial.h */
} golden_case;

typedef struct {
    char *folder; /* with its slash; empty for the current one */
    golden_case *cases;
    size_t count;
    struct kept_value *kept; /* the texts and lists of the cases */
} test_suite_file;

/* Call suite_free in any case. */
bool suite_read(const char *path, test_suite_file *suite, aries_error *error);
void suite_free(test_suite_file *suite);

/* Gives `stems` a member for each section of a file of that size, by its stem in lower case. It need be no suite. */
void suite_add_stems(const char *path, size_t size, json_t *stems);

bool number_list_has(const number_list *list, uint64_t number);

/* Each budget counts, and each other key that can make it fail. */
size_t case_count_checks(const golden_case *test_case);

#endif
