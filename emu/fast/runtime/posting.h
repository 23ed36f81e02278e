/*
 * A store to a bus's register is the last cycle of its run. The block only notes it, and it is made when the rest of
 * the chip has reached that cycle. So no replay ever comes to it.
 */
#ifndef EMU_FAST_RUNTIME_POSTING_H
#define EMU_FAST_RUNTIME_POSTING_H

#include "emu/fast/runtime/frame.h"
#include "emu/mpe/control.h"
#include "emu/mpe/waiting.h"

static inline bool posting_takes(isa_operation operation)
{
    return operation == ISA_OP_ST_S || operation == ISA_OP_ST_V;
}

/* False if the store would do more than a block allows for, such as raise an exception. */
static inline bool posting_is_safe(const fast_frame *frame)
{
    unsigned mpe = frame->core->index;
    switch (frame->post_address) {
    case CONTROL_MDMACPTR: return !frame->chip->main.channels[mpe].pending;
    case CONTROL_ODMACPTR: return !frame->chip->other.channels[mpe].pending;
    default: return control_is_of_bus(frame->post_address);
    }
}

/* Finishes the cycle in which a run left by `exit`, at the chip's present tick. */
static inline void posting_finish(fast_frame *frame, const fast_exit *exit)
{
    mpe_core *core = frame->core;
    control_store_to_bus(frame->chip, core, exit->post_pc, frame->post_address, core->dtram + FRAME_SCRATCH,
                         exit->post_size);
    if (exit->has_turned)
        waiting_jump_back(core, core->execute.pc, 0, 0);
}

#endif
