/* The start and the end of an examination, and what its evidence amounts to. The rules are in examination.h. */
#ifndef EMU_MPE_VERDICT_H
#define EMU_MPE_VERDICT_H

#include "emu/chip/core.h"

/* Before the first packet. */
void verdict_begin(mpe_core *core);

/* Ends the examination. A loop that was left has shown nothing, so the one around it gets its turn. */
void verdict_close(mpe_core *core, bool was_left);

/* The loop has done something that no wait does. */
void verdict_find_work(mpe_core *core);

/* A jump back to another head. `has_waited` and `has_flushed` are of the inner iteration that it ends. */
void verdict_note_inner_jump(mpe_core *core, uint32_t head, bool has_waited, bool has_flushed);

/* An iteration has ended. If that settles it, the loop is added to the known waits or taken from them. */
void verdict_end_iteration(mpe_core *core, const watched_loop *loop, uint32_t length);

#endif
