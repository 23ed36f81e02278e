/* The forms in which a finished profile is written. */
#ifndef EMU_TOOLS_PROFILE_OUTPUTS_H
#define EMU_TOOLS_PROFILE_OUTPUTS_H

#include "emu/tools/profile/worst.h"

#include <jansson.h>

typedef struct {
    const program_runner *runner;
    profile_findings findings; /* with --worst, on the slowest picture */
    size_t top;                /* rows in each table of the text */
    frame_list frames;         /* only for a page, or for --worst; likewise the next */
    picture_list pictures;
    const worst_search *worst; /* or NULL */
} profile_results;

void profile_print_text(const profile_results *results, FILE *file);
void profile_print_worst(const profile_results *results, FILE *file);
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

/* What the path waited for in each state that is not busy, such as "video". */
extern const char *const profile_wait_names[SPAN_STATES];

/* Such as "5 frames (83.4 ms)". */
profile_sentence profile_picture_time(const profile_results *results, timed_picture picture);

#endif
