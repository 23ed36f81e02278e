#include "emu/fast/engine/search.h"

static block_stage stage_of(mpe_stage stage, const stored_packet *packet)
{
    return (block_stage){stage, stage.kind == STAGE_PACKET ? packet : NULL};
}

/* What does not matter is 0, so that pipelines which mean the same are equal. */
static block_pipeline pipeline_of(const fast_runner *runner)
{
    const mpe_core *core = runner->core;
    return (block_pipeline){stage_of(core->execute, runner->stages->execute),
                            stage_of(core->route, runner->stages->route),
                            core->pcfetch,
                            core->delay_slots ? core->last_jump : 0,
                            core->delay_slots,
                            core->delay_slots ? core->jump_kind : 0};
}

static bool can_start(const block_pipeline *at)
{
    if (!at->delay_slots)
        return at->execute.packet && at->route.packet;
    return at->execute.stage.kind <= STAGE_AFTER_JUMP && at->jump_kind != POLLING_FROM_INTERRUPT;
}

static const fast_block *look_up(fast_runner *runner, const block_pipeline *at)
{
    const fast_frame *frame = &runner->frame;
    const fast_block *installed = residents_find(&runner->residents, at);
    if (installed && frame_suits(frame, installed))
        return installed;
    return can_start(at) ? catalogue_find(runner->catalogue, &runner->residents, at, !frame->run.is_replay) : NULL;
}

const fast_block *search_for_block(fast_runner *runner)
{
    block_pipeline at = pipeline_of(runner);
    if (at.execute.packet && !search_may_land_early(runner, at.execute.packet))
        return NULL;
    const fast_block *block = look_up(runner, &at);
    runner->frame.run.met_obstacle = block && !block->longest;
    if (!block || !block->longest || runner->catalogue->has_lost_code)
        return NULL;
    if (runner->exit && !runner->exit->is_computed && !runner->exit->meets_hazard)
        runner->exit->sequel = block;
    return frame_has_time_for(&runner->frame, block) ? block : NULL;
}
