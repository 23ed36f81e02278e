#include "emu/tools/compare/pace.h"

#include "emu/machine/inspect.h"

/* A wait loop's iteration counts as work until it ends, so a step may seem to hold this much work, and hold none. */
enum { NOISE_CYCLES = 32, RECENT_STEPS = 32 };

void pace_open(pace_meter *meter, aries_machine *machine)
{
    const aries_report *report = aries_get_report(machine);
    *meter = (pace_meter){.first_cycle = report->cycles};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        meter->first_working[mpe] = report->cores[mpe].working;
        meter->core_cycles[mpe] = report->cores[mpe].cycles;
    }
}

/* A core that polls by DMA starts many short transfers, of which none lasts for a whole step. */
static bool has_transfer_since(const aries_chip *chip, uint64_t cycle)
{
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const dma_channel *channels[] = {&chip->main.channels[mpe], &chip->other.channels[mpe]};
        for (int bus = 0; bus < 2; bus++)
            if (channels[bus]->active && channels[bus]->from <= cycle)
                return true;
    }
    return false;
}

/* The most bus cycles for which one core has worked in this step. */
static uint64_t take_work(pace_meter *meter, const aries_report *report, uint64_t length)
{
    uint64_t most = 0;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const aries_core_report *core = &report->cores[mpe];
        uint64_t so_far = meter->first_working[mpe] + meter->counts.working[mpe];
        uint64_t worked = core->working > so_far ? core->working - so_far : 0;
        meter->counts.working[mpe] += worked;
        if (core->cycles - meter->core_cycles[mpe] > length) /* at 108 MHz */
            worked /= 2;
        meter->core_cycles[mpe] = core->cycles;
        most = worked > most ? worked : most;
    }
    return dma_earlier(most, length);
}

/* Within a busy stretch a step counts in full, with its short waits. At either end of one, only its work counts. */
void pace_step(pace_meter *meter, aries_machine *machine)
{
    const aries_report *report = aries_get_report(machine);
    uint64_t began = meter->first_cycle + meter->counts.cycles;
    uint64_t length = report->cycles - began;
    if (!length)
        return;
    uint64_t busy = take_work(meter, report, length);
    busy = has_transfer_since(inspect_chip(machine), began) ? length : busy;
    bool is_idle = length > NOISE_CYCLES ? busy <= NOISE_CYCLES : pace_is_idle(meter);
    meter->counts.cycles += length;
    meter->counts.busy += busy + (is_idle ? 0 : meter->unsure);
    meter->unsure = is_idle || pace_is_idle(meter) ? 0 : length - busy;
    meter->history = meter->history << 1 | is_idle;
    if (is_idle && pace_is_resting(meter))
        meter->rested_at = meter->counts.cycles;
}

bool pace_is_resting(const pace_meter *meter)
{
    uint64_t recent = meter->history & (((uint64_t)1 << RECENT_STEPS) - 1);
    return recent & recent >> 1 & recent >> 2;
}
