/* The forms in which a finished profile is written. */
#ifndef EMU_TOOLS_PROFILE_OUTPUTS_H
#define EMU_TOOLS_PROFILE_OUTPUTS_H

#include "emu/session/runner.h"
#include "emu/tools/profile/profile.h"
#include "emu/tools/profile/series.h"

#include <jansson.h>

typedef struct {
    const program_runner *runner;
    run_profile *profile;
    size_t top; /* rows in each table of the text */
    counter_series by_time, by_frame;
} profile_results;

void profile_print_text(const profile_results *results, FILE *file);
json_t *profile_json(const profile_results *results);
void profile_print_callgrind(const profile_results *results, FILE *file);
void profile_print_html(const profile_results *results, FILE *file);

/* Shared among those. */

extern const char *const profile_unit_names[ISA_UNIT_COUNT];

typedef struct {
    char text[256];
} profile_sentence;

profile_sentence profile_verdict(const profiled_core *core);

/* Such as "6 (71%), 7 (29%)": the commonest lengths of an iteration, without stalls. */
profile_sentence profile_iteration_lengths(const profiled_loop *loop);

static inline double profile_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

#endif
