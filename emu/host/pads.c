/* The array of controllers that programs read (BIOS manual, pp. 42-49). Pad n is entry n; entry 0 is the remote. */
#include "emu/host/services.h"

#define CHANGED 0x80000000U

enum {
    ENTRY_BYTES = 16,
    PLUGGED_IN = 1 << 30,
    PAD_PROPERTIES = 0x1f, /* standard, extended and shoulder buttons, a D-pad and one analog stick */
};

static bool is_new(const aries_machine *machine, uint32_t pad)
{
    return machine->chip.pads.pad[pad].plugged && !machine->bios.pad_detected[pad];
}

uint32_t pads_refresh(bios_call *call)
{
    for (uint32_t slot = 1; slot <= ARIES_PADS; slot++) {
        const chip_pad *pad = &call->machine->chip.pads.pad[slot - 1];
        uint32_t entry = call->machine->layout.controllers + slot * ENTRY_BYTES;
        if (!pad->plugged)
            continue;
        call_store(call, entry, (is_new(call->machine, slot - 1) ? CHANGED : 0) | PLUGGED_IN | PAD_PROPERTIES);
        call_store(call, entry + 4, (uint32_t)pad->buttons << 16 | (uint32_t)(uint8_t)pad->x << 8 | (uint8_t)pad->y);
    }
    return 0;
}

uint32_t pads_initialize(bios_call *call)
{
    for (unsigned pad = 0; pad < ARIES_PADS; pad++)
        call->machine->bios.pad_detected[pad] = call->machine->chip.pads.pad[pad].plugged;
    pads_refresh(call);
    return call->machine->layout.controllers;
}

uint32_t pads_detect(bios_call *call)
{
    uint32_t pad = call->arg[0] - 1;
    if (pad >= ARIES_PADS || !is_new(call->machine, pad))
        return BIOS_FAILURE;
    call->machine->bios.pad_detected[pad] = true;
    pads_refresh(call);
    return 1;
}
