/* The fields of an MPE. */
#include "emu/chip/evaluate.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "emu/mpe/reset.h"
#include "emu/state/fields.h"

/* A time that has passed counts as now, however long ago it was. */
static void visit_time_left(state_walk *walk, const char *name, uint64_t *until, uint64_t now, uint64_t most)
{
    uint64_t left = *until == DMA_NEVER ? DMA_NEVER : *until - dma_earlier(*until, now);
    FIELDS({name, &left, 1, sizeof left, 0, most, false, true});
    DERIVED(*until);
    if (walk->is_loading)
        *until = left == DMA_NEVER ? DMA_NEVER : now + left;
}

#define TIME_LEFT(until, now) visit_time_left(walk, #until, &(until), now, STATE_MOST_LAG)

static void visit_caches(state_walk *walk, mpe_core *core)
{
    for (mpe_cache *cache = core->caches; cache < core->caches + DMA_CACHES; cache++) {
        FIELDS(ANY(cache->control));
        if (walk->is_loading)
            cache_write_control(cache, cache->control);
        DERIVED(cache->ways), DERIVED(cache->way_mask), DERIVED(cache->line_mask), DERIVED(cache->line_bits);
        DERIVED(cache->victim), DERIVED_FROM(cache->tags, core->tag_bytes);
        FIELDS(UP_TO(cache->way, cache->ways - 1), UP_TO(cache->phase, core->tag_bytes ? CACHE_FILLING : CACHE_IDLE),
               ANY(cache->missing_line), UP_TO(cache->missing_at, cache_most_bytes(core) - 1),
               ITEMS(cache->tags, core->tag_bytes));
        TIME_LEFT(cache->probed_by, core->clock);
    }
    FIELDS(UP_TO(core->missed.at, core->ram_bytes - 1), UP_TO(core->missed.count, sizeof core->missed.bytes));
    FIELDS(ITEMS(core->missed.bytes, core->missed.count));
}

static bool holds_a_packet(mpe_stage stage, const uint8_t *bytes)
{
    isa_packet packet;
    return stage.kind != STAGE_PACKET || isa_decode(bytes, ISA_MAX_PACKET_BYTES, &packet) == ISA_DECODED;
}

static void visit_pipeline(state_walk *walk, mpe_core *core)
{
    FIELDS(ANY(core->execute.pc), UP_TO(core->execute.kind, STAGE_NO_PACKET), ALL(core->execute_bytes),
           ANY(core->route.pc), UP_TO(core->route.kind, STAGE_NO_PACKET), ALL(core->route_bytes), ANY(core->pcfetch),
           UP_TO(core->delay_slots, 2));
    if (core->delay_slots)
        FIELDS(ANY(core->last_jump), UP_TO(core->jump_kind, POLLING_FROM_INTERRUPT));
    visit_time_left(walk, "core->held_until", &core->held_until, core->clock, STATE_FAR); /* loading takes seconds */
    if (core->held_until > core->clock)
        FIELDS(UP_TO(core->hold_cause, ARIES_STALL_CAUSES - 1));
    FIELDS(ANY(core->now.ports), UP_TO(core->now.count, MPE_MOST_LATE_WRITES));
    for (uint32_t i = 0; i < core->now.count; i++)
        FIELDS(UP_TO(core->now.entries[i].reg, ISA_ENGINE_REGISTERS - 1), ANY(core->now.entries[i].value));
    DERIVED_FROM(core->now.entries, MPE_MOST_LATE_WRITES), DERIVED(core->late); /* empty between two cycles */
    if (walk->is_loading)
        state_require(walk,
                      (core->execute.pc | core->route.pc | core->pcfetch) % 2 == 0 &&
                          holds_a_packet(core->execute, core->execute_bytes) &&
                          holds_a_packet(core->route, core->route_bytes),
                      "a pipeline holds what is no packet");
}

static void visit_registers(state_walk *walk, mpe_core *core)
{
    uint32_t cc = mpe_cc(core);
    FIELDS(ITEMS(core->r, ISA_REGISTER_COUNT), UP_TO(cc, ISA_ALL_FLAGS), ANY(core->mpectl), ANY(core->excepsrc),
           ANY(core->excephalten), ANY(core->dabreak), ANY(core->intsrc), UP_TO(core->intctl, CONTROL_IMASKS),
           ANY(core->inten1), UP_TO(core->inten2sel, 31), ANY(core->intvec1), ANY(core->intvec2),
           ANY(core->fresh_interrupts.cycle), ANY(core->fresh_interrupts.bits), ANY(core->fresh_exceptions.cycle),
           ANY(core->fresh_exceptions.bits), ALL(core->dma_packet));
    DERIVED_FROM(core->r, ISA_REGISTER_COUNT); /* the flags of cc, and scratch */
    if (!walk->is_loading)
        return;
    mpe_set_cc(core, cc);
    state_require(walk, (core->intvec1 | core->intvec2) % 2 == 0, "an interrupt vector is odd");
    state_require(walk, walk->chip->model == ARIES_CHIP_3 || !(core->mpectl & MPECTL_DOUBLE_SPEED),
                  "an Aries 2 runs at 108 MHz");
    for (uint32_t address = MPE_CTLREG; address < CONTROL_R0; address += 16) {
        control_file_register in_file = control_file_register_at(address);
        if (in_file.bits && in_file.reg != ISA_ACSHIFT)
            state_require(walk, !(core->r[in_file.reg] & ~in_file.bits), "a register has bits that it cannot hold");
    }
}

void state_visit_core(state_walk *walk)
{
    mpe_core *core = &walk->chip->cores[walk->mpe];
    DERIVED(core->index), DERIVED(core->ram_bytes), DERIVED(core->iram_bytes), DERIVED(core->tag_bytes);
    DERIVED(core->trapped), DERIVED(core->trap); /* served before a run ends */
    mpe_counters *counters = &core->counters;
    FIELDS(UP_TO(core->clock, walk->chip->now), UP_TO(counters->instructions, STATE_FAR),
           UP_TO(counters->working_before_frame, STATE_FAR), UP_TO(counters->peak_frame_working, STATE_FAR),
           ALL_UP_TO(counters->stalls, walk->chip->now));
    visit_registers(walk, core);
    visit_pipeline(walk, core);
    TIME_LEFT(core->dtram_busy_until, walk->chip->now);
    TIME_LEFT(core->iram_busy_until, walk->chip->now);
    FIELDS(UP_TO(core->fault.cause, FAULT_CAUSES - 1), ANY(core->fault.packet), ANY(core->fault.address),
           ANY(core->fault.cycle), ANY(core->bad_access_delay), UP_TO(core->bad_access.cause, FAULT_CAUSES - 1),
           ANY(core->bad_access.packet), ANY(core->bad_access.address));
    DERIVED(core->bad_access.cycle); /* set when it is reported */
    state_visit_waiting(walk, core);
    visit_caches(walk, core);
    FIELDS(ITEMS(core->dtram, core->ram_bytes), ITEMS(core->iram, core->iram_bytes));
    DERIVED_FROM(core->dtram, core->ram_bytes), DERIVED_FROM(core->iram, core->iram_bytes);
}
