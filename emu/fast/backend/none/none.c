/* For hosts that have no code generator. As none can be made, nothing after the first two is ever called. */
#include "emu/fast/backend/backend.h"

fast_native *native_create(void)
{
    return NULL;
}

void native_destroy(fast_native *native)
{
    (void)native;
}

void native_clear(fast_native *native)
{
    (void)native;
}

bool native_is_full(const fast_native *native)
{
    return !native;
}

const void *native_refusal(const fast_native *native)
{
    return native;
}

const void *native_compile(fast_native *native, const fast_block *block)
{
    (void)block;
    return native;
}

uint32_t native_run(const fast_native *native, fast_frame *frame, const fast_block *block)
{
    (void)native;
    frame->next_pc = block_pc(block);
    return 0;
}
