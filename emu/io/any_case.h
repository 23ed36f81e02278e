/* A suite that was written where letter case does not matter has to find its files here too. */
#ifndef EMU_IO_ANY_CASE_H
#define EMU_IO_ANY_CASE_H

#include <limits.h>

/* If there is no such file, but just one whose path differs only in case or in how accents are coded, changes `path`.
 */
void any_case_find(char path[PATH_MAX]);

#endif
