/* One case as it is run and judged. */
#ifndef EMU_TOOLS_GOLDEN_TRIAL_H
#define EMU_TOOLS_GOLDEN_TRIAL_H

#include "emu/session/runner.h"
#include "emu/tools/common/view.h"
#include "emu/tools/golden/folders.h"
#include "emu/tools/golden/results.h"

typedef struct {
    machine_options for_every_case; /* its engine, chip, speed and timing, where given */
    const suite_folders *folders;
    bool updates;
} trial_setting;

/* A golden that is to be written, if the case has no failure. */
typedef struct pending_golden {
    struct pending_golden *next;
    path_buffer path;
    content_kind kind;
    size_t size;
    uint8_t *bytes;
} pending_golden;

typedef struct {
    const trial_setting *setting;
    const golden_case *test_case;
    program_runner runner;
    picture_rule rule;
    view_settings view; /* of the last field */
    unsigned first_core;
    bool updates;
    pending_golden *pending, **pending_end;

    /* "failures" has objects with a "message", and perhaps the path that its pictures' names begin with, "pictures".
     * "updated" has paths. "has_old_golden" says that a golden records no palette or placement. */
    json_t *result;
} case_trial;

/* Returns the result. What goes wrong in setting the case up is printed. */
json_t *trial_run(const trial_setting *setting, const golden_case *test_case);

/* For this folder's own files. */

__attribute__((format(printf, 2, 3))) json_t *trial_fail(case_trial *trial, const char *format, ...);

/* Gives a failure one of the marks of results.h, and returns it. */
json_t *trial_mark(json_t *failure, const char *mark);

/* Text that JSON will take, whatever bytes it had. */
json_t *trial_text(const char *text);

bool trial_open_runner(const case_trial *trial, program_runner *runner, aries_error *error);

/* `moment` is such as "30" or "flip2", and `title` such as "frame 30". */
void goldens_check_picture(case_trial *trial, picture_source source, const char *moment, const char *title);
path_buffer goldens_path_in(const case_trial *trial, const char *folder, const char *moment, const char *ending);
void goldens_check_sound(case_trial *trial);
void goldens_check_output(case_trial *trial, const char *text, size_t size);

/* Writes the goldens that are to be updated, unless the case has failed. */
void goldens_finish(case_trial *trial);

#endif
