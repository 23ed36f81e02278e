/* What the user is told: of things that are not modelled, and of faults. */
#ifndef EMU_BIOS_NOTICES_H
#define EMU_BIOS_NOTICES_H

#include "emu/bios/call.h"
#include "emu/chip/core.h"

enum { MOST_NOTICES = 64 };

/* The subjects that have been reported, as hashes. */
typedef struct {
    unsigned count;
    uint64_t subjects[MOST_NOTICES];
} notice_log;

/* Says something once. */
__attribute__((format(printf, 2, 3))) void notices_say(bios_context *context, const char *format, ...);

/* Says what the chip has queued. */
void notices_drain(bios_context *context);

/* The core, the packet with its symbol, the cause and the address. `within` names a BIOS call, or is NULL. */
void notices_describe_fault(const bios_context *context, const mpe_core *core, const char *within, aries_error *text);

/* Where the core that should have triggered it was. */
void notices_describe_watchdog(const bios_context *context, aries_error *text);

/* The same for a BIOS call that cannot go on. */
void notices_describe_call(const bios_context *context, const mpe_core *core, const char *name, const char *cause,
                           aries_error *text);

#endif
