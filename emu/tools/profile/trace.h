/* A Chrome trace, for Perfetto, written as the run goes: a track of calls for each core, and of masters for each bus.
 */
#ifndef EMU_TOOLS_PROFILE_TRACE_H
#define EMU_TOOLS_PROFILE_TRACE_H

#include "emu/io/output_file.h"
#include "emu/tools/profile/profile.h"

/* A master's unbroken hold of a bus, in cycles. */
typedef struct {
    unsigned master;
    uint64_t from, to;
} bus_hold;

typedef struct {
    output_stream output;
    const aries_chip *chip;
    bus_hold holds[ARIES_BUSES];
} chrome_trace;

bool trace_open(chrome_trace *trace, const char *path, const aries_machine *machine, aries_error *error);
bool trace_close(chrome_trace *trace, aries_error *error);

void trace_add_call(chrome_trace *trace, const profiled_function *function, uint64_t began_tick);
void trace_add_bus(chrome_trace *trace, const observed_bus *step);
void trace_add_frame(chrome_trace *trace);

#endif
