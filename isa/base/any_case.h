/* Sources, suites and discs that were made where letter case does not matter have to find their files here too. */
#ifndef ISA_BASE_ANY_CASE_H
#define ISA_BASE_ANY_CASE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Compares at most `length` letters, as strncasecmp does in the C locale. */
int any_case_compare(const char *a, const char *b, size_t length);

/* A console knows only ASCII's letters. In Unicode, it also does not matter how an accent is coded. */
typedef enum { CASE_OF_ASCII, CASE_OF_UNICODE } case_rule;

/* Moves `spelling`, which starts empty, to the folder's next name in ASCII order that is `wanted` but for its case. */
bool any_case_next(const char *folder, const char *wanted, case_rule rule, char spelling[NAME_MAX + 1]);

/*
 * Returns how many files fit the path, of which the first `exact` bytes are taken as they are. If just one does,
 * `path` becomes its path. A name that leads to a file as it was typed hides its other spellings.
 */
int any_case_find(char path[PATH_MAX], size_t exact);

#endif
