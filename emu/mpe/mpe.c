#include "emu/mpe/mpe.h"

#include "emu/mpe/cache.h"

#include <string.h>

void mpe_power_on(mpe_core *core, unsigned index)
{
    /* Architecture manual, p. 15 */
    static const uint32_t ram_bytes[ARIES_CORES] = {8192, 4096, 4096, 4096};
    static const uint32_t tag_bytes[ARIES_CORES] = {1024, 0, 0, 512};
    memset(core, 0, sizeof *core);
    core->index = (uint8_t)index;
    core->ram_bytes = ram_bytes[index];
    core->tag_bytes = tag_bytes[index];
    cache_write_control(&core->caches[DMA_ICACHE], 0);
    cache_write_control(&core->caches[DMA_DCACHE], 0);
    mpe_reset(core);
}

void mpe_reset(mpe_core *core)
{
    memset(core->r, 0, sizeof core->r);
    core->now = core->late = (mpe_writes){0};
    core->cc = ISA_C0Z | ISA_C1Z;
    core->mpectl = MPECTL_WAS_RESET;
    core->excephalten = EXCEPTION_ALL;
    core->excepsrc = core->intsrc = core->intctl = core->inten1 = core->inten2sel = 0;
    mpe_set_pc(core, MPE_IRAM);
}

void mpe_set_pc(mpe_core *core, uint32_t pc)
{
    core->pcfetch = core->last_jump = pc & ~1U;
    core->execute = core->route = (mpe_stage){.pc = core->pcfetch, .kind = STAGE_AFTER_JUMP};
    core->delay_slots = 2;
    core->jump_kind = POLLING_ONWARD;
    polling_restart(&core->polling);
}
