#include "emu/session/rerun.h"

#include "emu/io/scratch_folder.h"

#include <stdlib.h>
#include <string.h>

static bool copy_root(const char *root, char **copy, aries_error *error)
{
    aries_error cause;
    *copy = scratch_folder_copy(root, &cause);
    return *copy || fail_with(error, "with --writable, each further run of the program needs a copy of the root: %s",
                              cause.message);
}

bool rerun_remember(const program_runner *model, rerun_start *start, aries_error *error)
{
    *start = (rerun_start){.model = model};
    if (model->first_cycle && !aries_save_state(model->machine, &start->state, &start->state_size, error))
        return false;
    if (model->flash) {
        const uint8_t *flash = aries_get_flash(model->machine, &start->flash_size);
        start->flash = malloc(start->flash_size);
        if (!start->flash)
            return fail_with(error, "out of memory");
        memcpy(start->flash, flash, start->flash_size);
    }
    return !model->setup.is_writable || copy_root(model->setup.root, &start->root, error);
}

void rerun_forget(rerun_start *start)
{
    scratch_folder_remove(start->root);
    free(start->flash);
    free(start->state);
    *start = (rerun_start){0};
}

bool rerun_open(const rerun_start *start, timing_end end, program_runner *again, aries_error *error)
{
    const program_runner *model = start->model;
    *again = (program_runner){
        .name = model->name,
        .setup = model->setup,
        .first_frame = model->first_frame,
        .first_cycle = model->first_cycle,
        .frame_limit = model->frame_limit,
        .cycle_limit = model->cycle_limit,
        .script = model->script,
    };
    if (start->root && !copy_root(start->root, &again->scratch_root, error))
        return false;
    if (start->root)
        again->setup.root = again->scratch_root;
    again->machine = machine_setup_create(&again->setup, end, error);
    return again->machine && aries_load(again->machine, model->program, error) &&
           (!start->state || runner_restore(again, start->state, start->state_size, error)) &&
           (!start->flash || aries_set_flash(again->machine, start->flash, start->flash_size, error));
}

void rerun_close(program_runner *again)
{
    aries_destroy(again->machine);
    scratch_folder_remove(again->scratch_root);
    *again = (program_runner){0};
}

void rerun_to_cycle(program_runner *again, uint64_t cycles)
{
    again->frame_limit = again->cycle_limit = ARIES_NO_LIMIT;
    again->pause_cycle = again->first_cycle + cycles;
    while (aries_get_report(again->machine)->cycles < again->pause_cycle && runner_is_going(again))
        runner_run_frame(again, (pad_state){0});
    again->pause_cycle = 0;
}
