#include "emu/tools/profile/activity.h"

/* Interrupts go on while a program hangs, and take up to this part of its time. */
enum { INTERRUPTS_PART = 50 };

unsigned activity_first_core(const aries_machine *machine)
{
    for (unsigned mpe = 0; !inspect_chip(machine)->has_traps && mpe < ARIES_CORES; mpe++)
        if (mpe_is_running(&inspect_chip(machine)->cores[mpe]))
            return mpe;
    return BIOS_MPE;
}

/* Waiting for another core is being stuck only if no core works. */
bool activity_is_stuck(const run_profile *profile, unsigned mpe)
{
    const uint64_t *waits = profile->cores[mpe].waits.cycles;
    uint64_t working = 0;
    for (const profiled_core *core = profile->cores; core < profile->cores + ARIES_CORES; core++)
        working += profile_working(&core->counts) + core->waits.cycles[WAIT_VIDEO] + core->waits.cycles[WAIT_TIMER];
    return working < profile->cycles / INTERRUPTS_PART &&
           waits[WAIT_NOTHING] + waits[WAIT_CORE] + waits[WAIT_COMM] + waits[WAIT_DMA] > profile->cycles / 2;
}
