/* Runs one block after another, and does for them what their code leaves out: the ways in and out, and polling. */
#include "emu/fast/backend/interpret.h"
#include "emu/fast/engine/lookahead.h"
#include "emu/fast/runtime/assist.h"
#include "emu/mpe/waiting.h"

/* With less time than this before an examination is due, a run goes on past it and looks at each jump back. */
enum { SHORTEST_RUN_TO_ALARM = 2 * BLOCK_MOST_CYCLES };

static const frame_streak NO_STREAK = {.head = 1};

static bool results_may_land_early(const fast_runner *runner)
{
    const mpe_writes *results = &runner->core->now;
    uint64_t registers = 0;
    for (uint32_t i = 0; i < results->count; i++)
        registers |= results->entries[i].reg < ISA_ZERO ? (uint64_t)1 << results->entries[i].reg : 0;
    return !block_meets_hazard(runner->stages->execute, registers, results->ports,
                               runner->chip->timing.late_write_wins);
}

static const fast_block *find_block(fast_runner *runner)
{
    const fast_frame *frame = &runner->frame;
    const mpe_core *core = runner->core;
    if (core->execute.kind != STAGE_PACKET || core->route.kind != STAGE_PACKET ||
        (core->now.count && !results_may_land_early(runner)))
        return NULL;
    const frame_entry *entry = &frame->entries[frame_entry_index(core->execute.pc)];
    const fast_block *block = entry->block;
    if (entry->pc != core->execute.pc || block->first != runner->stages->execute ||
        block->second != runner->stages->route || !frame_suits(frame, block))
        block = catalogue_find(runner->catalogue, &runner->residents, runner->stages, !runner->frame.run.is_replay);
    runner->frame.run.met_obstacle = block && !block->longest;
    return block && frame_has_time_for(frame, block) && !runner->catalogue->has_lost_code ? block : NULL;
}

/* The block that led there has made sure that these fetches do not stall. */
static void fetch_from_next_pc(fast_runner *runner, unsigned packets)
{
    runner->core->pcfetch = runner->frame.next_pc;
    while (packets--)
        pipeline_fetch_next(runner->chip, runner->stepper, runner->core);
}

static void leave_by(fast_runner *runner, const fast_exit *exit)
{
    mpe_core *core = runner->core;
    runner->frame.tally += exit->tally;
    polling_note(&core->recent.effects, &exit->effects);
    core->recent.effects.work |= exit->has_stored;
    for (unsigned i = 0; i < exit->late_count; i++)
        mpe_write(&core->now, exit->late_registers[i], runner->frame.late[i]);
    core->now.ports = exit->late_ports;

    core->execute = exit->execute.stage;
    core->route = exit->route.stage;
    runner->stages->execute = exit->execute.packet;
    runner->stages->route = exit->route.packet;
    core->pcfetch = exit->pcfetch;
    core->last_jump = exit->last_jump;
    core->delay_slots = exit->delay_slots;
    core->jump_kind = exit->jump_kind;
    if (exit->is_computed)
        fetch_from_next_pc(runner, 2U - exit->delay_slots);
}

static void choose_jumps_to_see(fast_runner *runner)
{
    bool sees_all = runner->frame.run.passes_alarm || waiting_watch(runner->core)->count;
    runner->frame.enough_looks = sees_all ? UINT32_MAX : KNOWN_ENOUGH_LOOKS;
}

static void begin_streak(fast_runner *runner)
{
    fast_frame *frame = &runner->frame;
    const known_wait *wait = runner->frame.run.passes_alarm ? NULL : waiting_expected(runner->core);
    frame->streak =
        wait ? (frame_streak){wait->head, wait->length, frame_instructions(frame) + wait->length, 0} : NO_STREAK;
}

static void count_streak(fast_runner *runner)
{
    frame_streak *streak = &runner->frame.streak;
    waiting_repeat(runner->core, streak->end, streak->due - streak->length);
    streak->end = 0;
}

/* Returns whether it was an iteration of a plain poll. */
static bool end_turn(fast_runner *runner)
{
    mpe_core *core = runner->core;
    checkpoint_save_polling(&runner->frame.checkpoint, core);
    bool waited = waiting_jump_back(core, core->execute.pc, runner->frame.position, frame_instructions(&runner->frame));
    choose_jumps_to_see(runner);
    begin_streak(runner);
    return waited;
}

static void review_line(fast_runner *runner, const fast_exit *exit)
{
    uint32_t key = lines_refresh(&runner->catalogue->context.lines, &runner->frame, exit->line.address);
    if (key && key != exit->line.key)
        catalogue_withdraw(runner->catalogue, &runner->residents, exit->block);
}

static void abandon(fast_runner *runner, const fast_exit *exit)
{
    runner->catalogue->context.strays[translate_site(exit->execute.stage.pc)] = true;
    catalogue_withdraw(runner->catalogue, &runner->residents, exit->block);
    checkpoint_restore(&runner->frame.checkpoint, &runner->frame, runner->stages);
}

/* Returns the exit that was taken, or NULL if a link found no block. */
static const fast_exit *run_linked(fast_runner *runner, const fast_block *block)
{
    const block_catalogue *catalogue = runner->catalogue;
    fast_frame *frame = &runner->frame;
    uint32_t offset = catalogue->native ? native_run(catalogue->native, frame, block) : interpret_blocks(frame, block);
    if (frame->streak.end)
        count_streak(runner);
    if (!offset)
        return NULL;
    const fast_exit *exit = (const fast_exit *)(catalogue->arena.bytes + offset);
    frame->position += exit->cycles;
    frame->kept += exit->kept;
    return exit;
}

/* Returns false if the run had to be abandoned. */
static bool run_from(fast_runner *runner, const fast_block *block)
{
    frame_run *run = &runner->frame.run;
    for (bool waited = false; block; block = find_block(runner)) {
        mpe_land(runner->core, &runner->core->now);
        if (waited && !run->is_replay && (run->period = parking_find_period(&runner->sample, &runner->frame)).cycles)
            break;
        const fast_exit *exit = run_linked(runner, block);
        waited = false;
        if (!exit) {
            fetch_from_next_pc(runner, 2);
            continue;
        }
        if (exit->reason == EXIT_ABORT) {
            abandon(runner, exit);
            return false;
        }
        leave_by(runner, exit);
        if (exit->reason == EXIT_ITERATION)
            waited = end_turn(runner);
        if (runner->core->polling.agenda.is_running)
            break;
        if (exit->is_simple_poll && !run->is_replay && run->latest_stall + exit->cycles <= runner->frame.position) {
            run->period = parking_period_of(exit);
            break;
        }
        if (exit->reason == EXIT_LINE)
            review_line(runner, exit);
        if (exit->reason >= EXIT_STEP) {
            run->met_obstacle = true;
            break;
        }
    }
    return true;
}

uint32_t runner_run_blocks(fast_runner *runner, uint32_t limit)
{
    fast_frame *frame = &runner->frame;
    frame_run *run = &runner->frame.run;
    int64_t to_alarm = waiting_cycles_to_alarm(runner->core);
    run->passes_alarm = to_alarm < limit && to_alarm < SHORTEST_RUN_TO_ALARM;
    frame->limit = run->passes_alarm ? limit : (uint32_t)dma_earlier(limit, (uint64_t)to_alarm);
    choose_jumps_to_see(runner);
    frame->streak = NO_STREAK;
    frame->kept = frame->tally = run->period.cycles = run->words_read = 0;
    run->read_before_last = run->latest_read = run->latest_stall = 0;
    run->has_set_masks = run->met_obstacle = run->waits_for_status = false;
    const fast_block *block = find_block(runner);
    if (!block)
        return 0;
    checkpoint_save(&runner->frame.checkpoint, runner->core, runner->stages);
    assist_set_window(frame);
    runner->sample.patience = 0;
    if (!run_from(runner, block))
        return 0;
    if (!frame->position) /* results in flight have landed too soon */
        checkpoint_restore(&runner->frame.checkpoint, frame, runner->stages);
    frame_add_tally(runner->core, frame->tally, 1);
    runner->core->clock += frame->position;
    runner->statistics->translated_cycles += frame->position;
    return frame->position;
}
