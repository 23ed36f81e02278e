#include "emu/mpe/reset.h"

#include "emu/chip/evaluate.h"
#include "emu/mpe/cache.h"

void mpe_power_on(mpe_core *core, unsigned index, aries_chip_model model)
{
    /* Architecture manual, p. 15 */
    static const uint32_t aries_2_kb[ARIES_CORES] = {8, 4, 4, 4};
    static const uint32_t aries_3_data_kb[ARIES_CORES] = {26, 16, 16, 20};
    static const uint32_t aries_3_code_kb[ARIES_CORES] = {20, 16, 16, 20};
    static const uint32_t tag_bytes[ARIES_CORES] = {1024, 0, 0, 512};
    memset(core, 0, sizeof *core);
    core->index = (uint8_t)index;
    core->ram_bytes = 1024 * (model == ARIES_CHIP_3 ? aries_3_data_kb : aries_2_kb)[index];
    core->iram_bytes = 1024 * (model == ARIES_CHIP_3 ? aries_3_code_kb : aries_2_kb)[index];
    core->tag_bytes = tag_bytes[index];
    cache_write_control(&core->caches[DMA_ICACHE], 0);
    cache_write_control(&core->caches[DMA_DCACHE], 0);
    mpe_reset(core);
}

void mpe_set_cc(mpe_core *core, uint32_t cc)
{
    isa_put_cc(mpe_landing_at_once(core), cc);
}

/* The choice of clock is taken to outlast a reset. */
void mpe_reset(mpe_core *core)
{
    memset(core->r, 0, sizeof core->r);
    mpe_set_cc(core, ISA_C0Z | ISA_C1Z);
    core->now.count = core->now.ports = core->late.count = 0;
    core->mpectl = MPECTL_WAS_RESET | (core->mpectl & MPECTL_DOUBLE_SPEED);
    core->excephalten = EXCEPTION_ALL;
    core->excepsrc = core->intsrc = core->intctl = core->inten1 = core->inten2sel = 0;
    core->bad_access_delay = 0;
    mpe_set_pc(core, MPE_IRAM);
}

void mpe_set_pc(mpe_core *core, uint32_t pc)
{
    core->pcfetch = core->last_jump = pc & ~1U;
    core->execute = core->route = (mpe_stage){.pc = core->pcfetch, .kind = STAGE_AFTER_JUMP};
    core->delay_slots = ISA_DELAY_SLOTS;
    core->jump_kind = POLLING_ONWARD;
    polling_restart(&core->polling, &core->recent, core->clock);
}

void chip_reset_core(aries_chip *chip, mpe_core *core)
{
    mpe_reset(core);
    main_bus_clear_errors(&chip->main, core->index);
}
