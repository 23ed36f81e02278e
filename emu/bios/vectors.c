/* The tables of a program's interrupt routines, which the firmware's handlers read (BIOS manual, pp. 11-13). */
#include "emu/bios/services.h"

enum { SOURCES = 32, COMM_HANDLERS = 16 };

/* A handler's own address is the value that removes it again. */
static uint32_t toggle_comm_handler(bios_call *call, uint32_t handler)
{
    uint32_t list = call->context->layout.comm_handlers;
    uint32_t kept = 0;
    bool removed = false;
    for (uint32_t i = 0; i < COMM_HANDLERS; i++) {
        uint32_t installed = call_load(call, list + 4 * i);
        if (!installed)
            break;
        if (installed == handler)
            removed = true;
        else
            call_store(call, list + 4 * kept++, installed);
    }
    if (!removed && kept == COMM_HANDLERS) {
        call_notice(call, "there are %d Comm Bus handlers already", COMM_HANDLERS);
        return 0;
    }
    uint32_t added = removed ? 0 : handler;
    call_store(call, list + 4 * kept, added);
    return added;
}

uint32_t vectors_get(bios_call *call)
{
    return call->arg[0] < SOURCES ? call_load(call, call->context->layout.vectors + 4 * call->arg[0]) : 0;
}

uint32_t vectors_set(bios_call *call)
{
    uint32_t source = call->arg[0];
    uint32_t routine = call->arg[1];
    if (source >= SOURCES)
        return 0;
    if (source == INTERRUPT_COMMRECV)
        return toggle_comm_handler(call, routine);

    mpe_core *core = call_core(call);
    uint32_t bit = 1U << source & ~BIOS_INTERRUPTS;
    uint32_t old = vectors_get(call);
    call_store(call, call->context->layout.vectors + 4 * source, routine);
    if (routine && !old) /* sources latch while they are disabled */
        core->intsrc &= ~bit;
    core->inten1 = routine ? core->inten1 | bit : core->inten1 & ~bit;
    return old;
}
