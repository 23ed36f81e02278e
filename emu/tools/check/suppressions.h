/* A file of findings to pass over. Each line is a kind and perhaps a place, in which * and ? match as in a shell. */
#ifndef EMU_TOOLS_CHECK_SUPPRESSIONS_H
#define EMU_TOOLS_CHECK_SUPPRESSIONS_H

#include "emu/tools/check/findings.h"

typedef struct {
    finding_kind kind; /* or FINDING_KINDS for any */
    char *place;
} suppression;

typedef struct {
    size_t count;
    suppression *all;
} suppression_list;

/* `path` may be NULL for none. */
bool suppressions_read(const char *path, suppression_list *list, aries_error *error);
void suppressions_free(suppression_list *list);

bool suppressions_cover(const suppression_list *list, const finding *found);

#endif
