/* The guest's whole state, field by field, so that neither padding nor stale entries count. */
#ifndef EMU_STATE_H
#define EMU_STATE_H

#include "emu/aries.h"

enum { STATE_NO_MPE = -1 };

/* An array, or a list of numbers. Unless it is a memory, `bytes` may not outlast the visit. */
typedef struct {
    int mpe;           /* or STATE_NO_MPE */
    const char *names; /* the array's, or each number's with commas between, as the source has them */
    const void *bytes;
    size_t size, item_size;
} state_part;

typedef void state_visitor(void *context, const state_part *part);

/* Which parts there are depends only on the parts before them. */
void state_visit(const aries_machine *machine, state_visitor *visit, void *context);

#endif
