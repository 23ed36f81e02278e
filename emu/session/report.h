/* The files that a run leaves. */
#ifndef EMU_SESSION_REPORT_H
#define EMU_SESSION_REPORT_H

#include "emu/session/runner.h"

#include <jansson.h>

/* The names in the report, which the tables share. */
extern const char *const report_stall_names[ARIES_STALL_CAUSES];
extern const char *const report_bus_names[ARIES_BUSES];

bool report_write_json(const program_runner *runner, const char *path, aries_error *error);

/* NULL if there is no memory. */
json_t *report_json(const program_runner *runner);

/* These two take over `value`. Without memory the container becomes NULL, and so in turn does the whole report. */
void report_put(json_t **object, const char *key, json_t *value);
void report_append(json_t **array, json_t *value);

json_t *report_count(uint64_t value);

/* Takes over `report`, which may be NULL for want of memory. */
bool report_write(json_t *report, const char *path, aries_error *error);

#endif
