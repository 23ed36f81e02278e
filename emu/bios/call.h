/* One call from the guest to a BIOS service on the host: its arguments, and memory as the calling core sees it. */
#ifndef EMU_BIOS_CALL_H
#define EMU_BIOS_CALL_H

#include "emu/aries.h"

typedef struct bios_context bios_context;

typedef struct {
    bios_context *context;
    int mpe;
    const char *name; /* of the BIOS entry */
    uint32_t arg[10]; /* r0 to r9 */
    uint64_t cycles;  /* of the bus, that the service takes beyond the usual cost */
} bios_call;

/* Returns the value for r0. */
typedef uint32_t bios_service(bios_call *call);

/* An unmapped address faults the guest; these then return false, and reads give zeros. */
bool call_read(bios_call *call, uint32_t address, void *bytes, size_t size);
bool call_write(bios_call *call, uint32_t address, const void *bytes, size_t size);
uint32_t call_load(bios_call *call, uint32_t address);
void call_store(bios_call *call, uint32_t address, uint32_t value);
void call_store_words(bios_call *call, uint32_t address, const uint32_t *values, size_t count);

/* False too if it does not fit. `text` is always ended. */
bool call_string(bios_call *call, uint32_t address, char *text, size_t size);

/* Stops the run, as a fault of the caller. */
void call_fault(bios_call *call, const char *cause);

/* Tells the user of something that is not modelled, under the name of the call. Repeats are dropped. */
__attribute__((format(printf, 2, 3))) void call_notice(bios_call *call, const char *format, ...);

#endif
