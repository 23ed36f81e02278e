/* Runs one block after another, and does for them what their code leaves out: the ways in and out, and polling. */
#include "emu/fast/backend/interpret.h"
#include "emu/fast/engine/following.h"
#include "emu/fast/engine/search.h"
#include "emu/fast/engine/turns.h"
#include "emu/fast/runtime/assist.h"
#include "emu/fast/runtime/posting.h"
#include "emu/fast/runtime/status.h"
#include "emu/mpe/waiting.h"

/* With less time than this before an examination is due, a run goes on past it and looks at each jump back. */
enum { SHORTEST_RUN_TO_ALARM = 2 * BLOCK_MOST_CYCLES };

/* The block that led there has made sure that these fetches do not stall. */
static void fetch_from_next_pc(fast_runner *runner, unsigned packets)
{
    runner->core->pcfetch = runner->frame.next_pc;
    while (packets--)
        pipeline_fetch_next(runner->chip, runner->stepper, runner->core);
}

EVERY_CYCLE void count_exit(fast_runner *runner, const fast_exit *exit)
{
    mpe_core *core = runner->core;
    fast_frame *frame = &runner->frame;
    frame->position += exit->cycles;
    frame->kept += exit->kept;
    frame->tally += exit->tally;
    if (exit->has_stored)
        core->recent.effects.work = 1;
    else
        polling_note(&core->recent.effects, &exit->effects);
    for (unsigned i = 0; i < exit->late_count; i++)
        mpe_write(&core->now, exit->late_registers[i], frame->late[i]);
    core->now.ports = exit->late_ports;
    core->last_jump = exit->pipeline.last_jump;
}

EVERY_CYCLE void take_pipeline(fast_runner *runner, const fast_exit *exit)
{
    mpe_core *core = runner->core;
    const block_pipeline *at = &exit->pipeline;
    core->execute = at->execute.stage;
    core->route = at->route.stage;
    runner->stages->execute = at->execute.packet;
    runner->stages->route = at->route.packet;
    core->pcfetch = at->pcfetch;
    core->delay_slots = at->delay_slots;
    core->jump_kind = at->jump_kind;
    if (exit->is_computed)
        fetch_from_next_pc(runner, 2U - at->delay_slots);
}

void runner_review_line(fast_runner *runner, const fast_exit *exit)
{
    uint32_t key = lines_refresh(&runner->catalogue->context.lines, &runner->frame, exit->line.address);
    if (key && key != exit->line.key)
        catalogue_withdraw(runner->catalogue, &runner->residents, exit->block);
}

void runner_learn_site(fast_runner *runner, const fast_exit *exit, uint32_t pc, site_kind kind)
{
    uint8_t *site = &runner->catalogue->context.sites[translate_site(pc)];
    *site = (uint8_t)dma_later(*site, kind);
    catalogue_withdraw(runner->catalogue, &runner->residents, exit->block);
}

static void review_refused_store(fast_runner *runner)
{
    const mpe_core *core = runner->core;
    if (runner->catalogue->context.sites[translate_site(core->execute.pc)] != SITE_ANYTHING &&
        posting_takes(runner->stages->execute->decoded.unit[ISA_MEM].operation))
        runner_learn_site(runner, runner->exit, core->execute.pc, SITE_BUS_REGISTERS);
}

/* Returns the exit that was taken, or NULL if a block did not suit, or a link found none. */
EVERY_CYCLE fast_exit *run_linked(fast_runner *runner, const fast_block *block)
{
    block_catalogue *catalogue = runner->catalogue;
    fast_frame *frame = &runner->frame;
    if (runner->core->now.count)
        mpe_land(runner->core, &runner->core->now);
    uint32_t offset = catalogue->native ? native_run(catalogue->native, frame, block)
                                        : interpret_blocks(catalogue->interpreter, frame, block);
    turns_catch_up(runner);
    return offset ? (fast_exit *)(catalogue->arena.bytes + offset) : NULL;
}

/* Others go before the core does again, which is time enough for the host to fetch these. */
static void prefetch_sequel(const fast_exit *exit)
{
    __builtin_prefetch(exit->sequel);
}

/* For an exit between two stretches of code. Returns the block to go on with, or NULL with the pipeline set. */
EVERY_CYCLE const fast_block *go_on(fast_runner *runner, const fast_exit *exit)
{
    fast_frame *frame = &runner->frame;
    uint32_t pc = exit->is_computed ? frame->next_pc : exit->pipeline.execute.stage.pc;
    bool waited = exit->reason == EXIT_ITERATION && turns_end(runner, pc);
    bool is_examined = runner->core->polling.agenda.is_running;
    const fast_block *block =
        waited || is_examined || exit->is_simple_poll ? NULL : search_linked_block(runner, exit, pc);
    if (block)
        return block;
    take_pipeline(runner, exit);
    if (is_examined)
        return NULL;
    if (exit->is_simple_poll && !frame->run.is_replay && frame->run.latest_stall + exit->cycles <= frame->position) {
        if (frame->mdmactl_lasts > frame->position ||
            !frame->run.read_until[STATUS_MDMACTL]) /* else it would wake at once */
            frame->run.period = parking_period_of(exit);
        prefetch_sequel(exit);
        return NULL;
    }
    return waited && turns_try_to_park(runner) ? NULL : search_next_block(runner);
}

/* Returns false if the run had to be abandoned. */
EVERY_CYCLE bool end_at(fast_runner *runner, const fast_exit *exit)
{
    frame_run *run = &runner->frame.run;
    if (exit->reason == EXIT_ABORT) {
        runner_learn_site(runner, exit, exit->pipeline.execute.stage.pc, SITE_STRAYS);
        return false;
    }
    if (exit->reason == EXIT_POST && run->is_replay) /* the run stored to RAM here, in an older block */
        return false;
    take_pipeline(runner, exit);
    prefetch_sequel(exit);
    run->post = exit->reason == EXIT_POST ? exit : NULL;
    run->met_obstacle = exit->reason >= EXIT_STEP;
    if (exit->reason == EXIT_LINE && (run->is_replay || !runner->frame.position)) /* else it may be a mere miss */
        runner_review_line(runner, exit);
    if (run->met_bus_register)
        review_refused_store(runner);
    return true;
}

/* After a refusal. The pipeline is still set if the run has got nowhere, and is otherwise at the start of a stretch. */
SOMETIMES const fast_block *find_another(fast_runner *runner)
{
    if (runner->frame.position) {
        runner->core->delay_slots = 0;
        fetch_from_next_pc(runner, ISA_DELAY_SLOTS);
        runner->exit = NULL;
    }
    return search_for_block(runner);
}

EVERY_CYCLE bool run_from(fast_runner *runner, const fast_block *block)
{
    while (block) {
        fast_exit *exit = run_linked(runner, block);
        if (!exit) {
            block = find_another(runner);
            continue;
        }
        runner->exit = exit;
        count_exit(runner, exit);
        if (exit->reason > EXIT_ITERATION)
            return end_at(runner, exit);
        block = go_on(runner, exit);
    }
    return true;
}

EVERY_CYCLE uint32_t run_blocks(fast_runner *runner, uint32_t limit, bool is_replay)
{
    fast_frame *frame = &runner->frame;
    mpe_core *core = runner->core;
    int64_t to_alarm = waiting_cycles_to_alarm(core);
    bool passes_alarm = to_alarm < limit && to_alarm < SHORTEST_RUN_TO_ALARM;
    frame->limit = passes_alarm ? limit : (uint32_t)dma_earlier(limit, (uint64_t)to_alarm);
    frame->run = (frame_run){.passes_alarm = passes_alarm, .is_replay = is_replay};
    const fast_block *block = search_next_block(runner);
    if (!block)
        return 0;
    frame->mdmactl = *frame->status[STATUS_MDMACTL];
    frame->mdmactl_lasts = status_lasts(frame, STATUS_MDMACTL);
    turns_begin_run(runner);
    frame->kept = frame->tally = 0;
    if (runner->observer)
        following_begin(runner);
    checkpoint_save(&frame->checkpoint, core, runner->stages);
    if (core->tag_bytes)
        assist_set_window(frame);
    if (!run_from(runner, block) || !frame->position) { /* results in flight may have landed too soon */
        checkpoint_restore(&frame->checkpoint, frame, runner->stages);
        runner->exit = NULL;
        return 0;
    }
    frame->run.words_read |= (uint32_t)(frame->run.read_until[STATUS_MDMACTL] != 0) << STATUS_MDMACTL;
    frame_add_tally(core, frame->tally, 1);
    core->clock += frame->position;
    runner->statistics->translated_cycles += frame->position;
    return frame->position;
}

uint32_t runner_run_ahead(fast_runner *runner, uint32_t limit)
{
    return run_blocks(runner, limit, false);
}

uint32_t runner_run_again(fast_runner *runner, uint32_t limit)
{
    return run_blocks(runner, limit, true);
}
