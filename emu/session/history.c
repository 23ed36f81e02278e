/* Packing a state takes longer than a frame. So the machine, which is plain data, is copied for a thread to pack. */
#include "emu/session/history.h"

#include "emu/io/message.h"
#include "emu/machine/machine.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t *bytes; /* NULL if there was no memory */
    size_t size;
    uint64_t frame;
    size_t recorded; /* events of the recording by then */
} past_state;

struct run_history {
    past_state states[HISTORY_MOST_STATES]; /* oldest first */
    size_t count, size;

    bool is_packing;
    atomic_bool is_packed;
    pthread_t packer;
    past_state next;
    aries_machine copy; /* only ever saved, so it may share what the machine points to */
};

run_history *history_create(void)
{
    return calloc(1, sizeof(run_history));
}

static void drop_state(run_history *history, size_t index)
{
    past_state *state = &history->states[index];
    history->size -= state->size;
    free(state->bytes);
    memmove(state, state + 1, (--history->count - index) * sizeof *state);
}

static void *pack(void *subject)
{
    run_history *history = subject;
    aries_error error;
    if (!aries_save_state(&history->copy, &history->next.bytes, &history->next.size, &error))
        history->next.bytes = NULL;
    history->is_packed = true;
    return NULL;
}

static void finish_packing(run_history *history)
{
    if (!history->is_packing)
        return;
    pthread_join(history->packer, NULL);
    history->is_packing = false;
    if (!history->next.bytes)
        return;
    while (history->count == HISTORY_MOST_STATES ||
           (history->count > 0 && history->size + history->next.size > HISTORY_MOST_BYTES))
        drop_state(history, 0);
    history->states[history->count++] = history->next;
    history->size += history->next.size;
}

void history_note_frame(run_history *history, const program_runner *runner)
{
    if (!history || (history->is_packing && !history->is_packed))
        return;
    finish_packing(history);
    uint64_t frame = aries_get_report(runner->machine)->frames;
    if (history->count > 0 && frame < history->states[history->count - 1].frame + HISTORY_EVERY_FRAMES)
        return;
    history->copy = *runner->machine;
    history->next = (past_state){.frame = frame, .recorded = runner->pads.recording.count};
    history->is_packed = false;
    history->is_packing = pthread_create(&history->packer, NULL, pack, history) == 0;
}

bool history_go_back(run_history *history, program_runner *runner)
{
    if (!history)
        return false;
    finish_packing(history);
    const aries_report *report = aries_get_report(runner->machine);
    bool has_moved_on = report->cycles != runner->whole_frame_cycles; /* it stopped within the frame */
    size_t earlier = history->count;
    while (earlier > 0 && history->states[earlier - 1].frame >= report->frames + has_moved_on)
        earlier--;
    if (earlier == 0)
        return false;
    aries_error error;
    const past_state *state = &history->states[earlier - 1];
    if (!runner_restore(runner, state->bytes, state->size, &error))
        return message_error(&error);
    runner->pads.recording.count = state->recorded;
    while (history->count > earlier)
        drop_state(history, history->count - 1);
    return true;
}

void history_clear(run_history *history)
{
    if (!history)
        return;
    finish_packing(history);
    while (history->count > 0)
        drop_state(history, history->count - 1);
}

void history_destroy(run_history *history)
{
    history_clear(history);
    free(history);
}
