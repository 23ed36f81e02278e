/* The name that a misspelt word was most likely meant to be. */
#ifndef EMU_IO_NEAREST_NAME_H
#define EMU_IO_NEAREST_NAME_H

#include <stddef.h>

typedef struct {
    const char *word;
    const char *name; /* the best so far; start with NULL */
    size_t distance;
} nearest_name;

void nearest_name_offer(nearest_name *nearest, const char *name);

#endif
