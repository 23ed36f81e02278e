/* A suite that was written where letter case does not matter has to find its files here too. */
#ifndef EMU_APP_TEST_ANY_CASE_H
#define EMU_APP_TEST_ANY_CASE_H

/* If there is no such file, but just one whose path differs from it only in case, changes `path` to that. */
void any_case_find(char *path);

#endif
