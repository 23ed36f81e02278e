/*
 * Keeps fuzzed input to a scratch folder. The targets link a copy of the product whose calls that take a path come
 * here first. One that has `..` in it, or that is absolute and leads elsewhere, fails with EACCES.
 */
#ifndef TESTS_FUZZ_FENCE_H
#define TESTS_FUZZ_FENCE_H

/* Makes an empty folder the current and the temporary one, and the only one that the product can reach. */
void fence_enter(void);

/* Goes back, and deletes the folder. */
void fence_leave(void);

/* The last path that was refused since fence_enter, or an empty string. */
const char *fence_refused(void);

#endif
