/* The results of a suite's cases: judged, and written for people and for CI servers. */
#ifndef EMU_TOOLS_GOLDEN_RESULTS_H
#define EMU_TOOLS_GOLDEN_RESULTS_H

#include "emu/tools/golden/suite.h"

#include <stdio.h>

/* On a failure: a golden or mask cannot be read or written; the case is wrongly made or was not run to its end, which
 * `expect = fail` does not excuse. */
#define MARK_BAD_FILE "bad file"
#define MARK_UNTRIED "untried"

typedef enum { OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_FAILED_AS_EXPECTED, OUTCOMES } case_outcome;

size_t results_count(const test_suite_file *suite, case_outcome outcome);

/* Gives a case the result that it could not be tried. */
void results_give_untried(golden_case *test_case, const char *message);

/* Whether any failure of the case has this mark. */
bool results_has_mark(const golden_case *test_case, const char *mark);

void results_print_case(const golden_case *test_case, FILE *file);
void results_print_junit(const char *name, const test_suite_file *suite, FILE *file);
void results_print_html(const char *name, const test_suite_file *suite, FILE *file);

#endif
