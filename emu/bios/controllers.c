/* The array of controllers that programs read (BIOS manual, pp. 42-49). Pad n is entry n; entry 0 is the remote. */
#include "emu/bios/services.h"

#define CHANGED 0x80000000U

enum {
    ENTRY_BYTES = 16,
    PLUGGED_IN = 1 << 30,
    HAS_STICK = 0x10,
    PAD_PROPERTIES = 0x1f,        /* standard, extended and shoulder buttons, a D-pad and one analog stick */
    REMOTE_PROPERTIES = 0x100003, /* infrared, with the standard buttons and a D-pad */
    AT_BUTTONS = 4,
    AT_REMOTE_KEYS = 12,
};

static bool has_changed(const bios_context *context, uint32_t pad)
{
    return (context->chip->pads.pad[pad].plugged != 0) != context->bios->pad_detected[pad];
}

/*
 * Until it is used the entry stays zero, as in Nuance, so a game that takes the first entry with a controller takes the
 * pad. It is on no port, and so is never marked as changed.
 */
static void refresh_remote(bios_call *call)
{
    const chip_remote *remote = &call->context->chip->pads.remote;
    uint32_t entry = call->context->layout.controllers;
    if (!remote->is_present)
        return;
    call_store(call, entry, PLUGGED_IN | REMOTE_PROPERTIES);
    call_store(call, entry + AT_BUTTONS, (uint32_t)remote->buttons << 16);
    call_store(call, entry + AT_REMOTE_KEYS, remote->keys);
}

/* A program may clear the stick's property, which stops the stick being read until the pad is plugged in again. */
uint32_t pads_refresh(bios_call *call)
{
    refresh_remote(call);
    for (uint32_t slot = 1; slot <= ARIES_PADS; slot++) {
        const chip_pad *pad = &call->context->chip->pads.pad[slot - 1];
        uint32_t entry = call->context->layout.controllers + slot * ENTRY_BYTES;
        uint32_t status = call_load(call, entry);
        uint32_t properties = status & PLUGGED_IN ? status & PAD_PROPERTIES : PAD_PROPERTIES;
        uint32_t stick = properties & HAS_STICK ? (uint32_t)(uint8_t)pad->x << 8 | (uint8_t)pad->y : 0;
        uint32_t changed = has_changed(call->context, slot - 1) ? CHANGED : 0;
        if (!pad->plugged && !changed && !status)
            continue;
        call_store(call, entry, changed | (pad->plugged ? PLUGGED_IN | properties : 0));
        call_store(call, entry + AT_BUTTONS, pad->plugged ? (uint32_t)pad->buttons << 16 | stick : 0);
    }
    return 0;
}

uint32_t pads_initialize(bios_call *call)
{
    for (unsigned pad = 0; pad < ARIES_PADS; pad++)
        call->context->bios->pad_detected[pad] = call->context->chip->pads.pad[pad].plugged;
    pads_refresh(call);
    return call->context->layout.controllers;
}

uint32_t pads_detect(bios_call *call)
{
    uint32_t pad = call->arg[0] - 1;
    if (pad >= ARIES_PADS || !has_changed(call->context, pad))
        return BIOS_FAILURE;
    bool is_plugged = call->context->bios->pad_detected[pad] = call->context->chip->pads.pad[pad].plugged;
    pads_refresh(call);
    return is_plugged;
}
