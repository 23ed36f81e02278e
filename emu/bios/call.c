#include "dma/bytes.h"
#include "emu/bios/guest_memory.h"
#include "emu/bios/services.h"

#include <stdarg.h>
#include <stdio.h>

static bool check_moved(bios_call *call, uint32_t address, size_t moved, size_t size)
{
    bios_context *context = call->context;
    mpe_core *core = call_core(call);
    if (moved < size && !context->faulted) {
        core->fault =
            (mpe_fault){FAULT_BIOS_ADDRESS, core->r[ISA_RZ], address + (uint32_t)moved, chip_cycle(context->chip)};
        notices_describe_fault(context, core, call->name, &context->fault);
        context->faulted = true;
    }
    return moved == size;
}

bool call_read(bios_call *call, uint32_t address, void *bytes, size_t size)
{
    size_t moved = guest_read(call->context->chip, (unsigned)call->mpe, address, bytes, size);
    if (moved < size)
        memset(bytes, 0, size);
    return check_moved(call, address, moved, size);
}

bool call_write(bios_call *call, uint32_t address, const void *bytes, size_t size)
{
    const chip_observer *observer = call->context->observer;
    size_t moved = guest_write(call->context->chip, (unsigned)call->mpe, address, bytes, size);
    if (observer && observer->host_wrote)
        observer->host_wrote(observer->context, (unsigned)call->mpe, address, (uint32_t)moved);
    return check_moved(call, address, moved, size);
}

uint32_t call_load(bios_call *call, uint32_t address)
{
    uint8_t bytes[4];
    call_read(call, address, bytes, sizeof bytes);
    return bytes_get32(bytes);
}

void call_store(bios_call *call, uint32_t address, uint32_t value)
{
    uint8_t bytes[4];
    bytes_set32(bytes, value);
    call_write(call, address, bytes, sizeof bytes);
}

void call_store_words(bios_call *call, uint32_t address, const uint32_t *values, size_t count)
{
    for (uint32_t i = 0; i < count; i++)
        call_store(call, address + 4 * i, values[i]);
}

bool call_string(bios_call *call, uint32_t address, char *text, size_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        bool is_mapped = call_read(call, address + i, &text[i], 1);
        if (!text[i])
            return is_mapped;
    }
    text[size - 1] = '\0';
    return false;
}

void call_fault(bios_call *call, const char *cause)
{
    bios_context *context = call->context;
    if (!context->faulted)
        notices_describe_call(context, call_core(call), call->name, cause, &context->fault);
    context->faulted = true;
}

void call_notice(bios_call *call, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    notices_say(call->context, "%s: %s", call->name, text);
}
