#include "emu/fast/engine/misses.h"

#include "emu/chip/memory_map.h"
#include "emu/mpe/wiring.h"

static bool put_off(fast_engine *engine, fast_runner *runner, dma_cache which, uint32_t address)
{
    aries_chip *chip = engine->chip;
    const mpe_core *core = runner->core;
    const mpe_cache *cache = &core->caches[which];
    if (address - SYSTEM_RAM_BASE >= SYSTEM_RAM_BYTES || cache_is_busy(cache, core->clock) || engine->miss.runner ||
        !other_bus_is_free_for(&chip->other, core->index) || engine->lags_on[DMA_MAIN] == runner ||
        (which == DMA_ICACHE ? memory_is_empty_bios(chip, address) : cache_would_write_back(chip, core, address)))
        return false;
    put_off_miss *miss = &engine->miss;
    *miss = (put_off_miss){runner, which, address, runner->tick,
                           other_bus_plan_fill(&chip->other, engine->port.timing,
                                               cache_request_cycle(chip, core, which), (cache->line_mask + 1) / 4)};
    __builtin_prefetch(chip->system_ram + (address - SYSTEM_RAM_BASE));
    engine->lags_on[DMA_OTHER] = runner;
    engine->lags_until[DMA_OTHER] = miss->fill.end;
    runner->state = RUNNER_MISSING;
    runner->tick = miss->fill.end * TICKS_A_CYCLE;
    return true;
}

/* The fetch comes first. A run that has come to a load has already made that cycle's. */
bool misses_put_off(fast_engine *engine, fast_runner *runner, bool follows_run)
{
    const mpe_core *core = runner->core;
    uint32_t load = runner->frame.run.missed_load;
    if (follows_run && load)
        return put_off(engine, runner, DMA_DCACHE, load);
    return !memory_is_local(core->pcfetch) && !cache_find(core, DMA_ICACHE, core->pcfetch).hit &&
           core->clock >= core->held_until && runner->tick >= core->iram_busy_until &&
           put_off(engine, runner, DMA_ICACHE, core->pcfetch);
}

static void take_in_code(fast_engine *engine, fast_runner *runner)
{
    const mpe_cache *cache = &runner->core->caches[DMA_ICACHE];
    if (runner->code_way != cache->way) {
        runner->code_way = cache->way;
        lines_forget_all(&runner->frame);
    }
    residents_evict(&runner->residents, cache->missing_at, cache->line_mask + 1);
    lines_refresh(&engine->catalogue.context.lines, &runner->frame, cache->missing_line);
}

void misses_finish(fast_engine *engine, fast_runner *runner)
{
    aries_chip *chip = engine->chip;
    mpe_core *core = runner->core;
    put_off_miss *miss = &engine->miss;
    miss->runner = engine->lags_on[DMA_OTHER] = NULL;
    engine->lags_until[DMA_OTHER] = 0;
    other_bus_count_fill(&chip->other, core->index, miss->cache, &miss->fill);
    wiring_fill_line(chip, core, miss->cache, miss->address, miss->fill.last_beat);
    if (miss->cache == DMA_ICACHE)
        take_in_code(engine, runner);
}

void misses_begin_late(fast_engine *engine)
{
    aries_chip *chip = engine->chip;
    fast_runner *runner = engine->miss.runner;
    uint64_t now = chip->now;
    engine->miss.runner = NULL;
    chip->now = runner->tick = engine->miss.tick;
    runner_step(runner);
    chip->now = now;
}
