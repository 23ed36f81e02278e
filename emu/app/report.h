/* The files that a run leaves. Failures are printed. */
#ifndef EMU_APP_REPORT_H
#define EMU_APP_REPORT_H

#include "emu/app/runner.h"

/* The names in the report, which the closing table shares. */
extern const char *const report_stall_names[ARIES_STALL_CAUSES];

bool report_write_json(const program_runner *runner, const char *path);
bool report_write_screenshot(const program_runner *runner, const char *path);

#endif
