/* The buses' way to the cores. Where a run ahead would differ for what they do, it is brought back first. */
#include "emu/chip/memory_map.h"
#include "emu/fast/engine/engine.h"
#include "emu/mpe/wiring.h"

/* One beat that races with the core is likely to be followed by another. */
enum { LOCKSTEP_TICKS = 16 * TICKS_A_CYCLE };

/* A core that has been brought back may do anything before the next beat. */
static bool settle_for_one_beat(fast_runner *runner, dma_pace pace)
{
    if (pace.beats == 1)
        runner_settle(runner);
    return pace.beats == 1;
}

static bool share_data_ram(fast_runner *runner, uint32_t at, uint32_t length, bool writing, dma_pace pace)
{
    const aries_chip *chip = runner->chip;
    run_contention *contention = &runner->contention;
    if (runner->state != RUNNER_AHEAD)
        return true;
    if (contention_races(contention, chip->now, at, length, writing)) {
        if (!contention->period && pace.beats == 1)
            runner->lockstep_until = chip->now + LOCKSTEP_TICKS;
        return settle_for_one_beat(runner, pace);
    }
    contention_occupy(contention, chip->now, chip->timing.dma_ram_stall * TICKS_A_CYCLE, pace);
    runner->tick = contention_end(contention);
    return true;
}

static bool share_code_ram(fast_runner *runner, uint32_t at, uint32_t length, bool writing, dma_pace pace)
{
    if (runner->state == RUNNER_AHEAD &&
        (runner->chip->timing.dma_fetch_stall || (writing && residents_cover(&runner->residents, at, length))) &&
        !settle_for_one_beat(runner, pace))
        return false;
    if (writing)
        residents_evict(&runner->residents, at, length);
    return true;
}

static bool share(fast_runner *runner, uint32_t local, uint32_t length, bool writing, dma_pace pace)
{
    mpe_core *core = runner->core;
    if (memory_within(local, length, MPE_DTRAM, core->ram_bytes))
        return share_data_ram(runner, local - MPE_DTRAM, length, writing, pace);
    if (memory_within(local, length, MPE_IRAM, core->iram_bytes))
        return share_code_ram(runner, local - MPE_IRAM, length, writing, pace);
    if (!memory_local_ram(core, local, length))
        return true;
    if (!settle_for_one_beat(runner, pace))
        return false;
    lines_forget_all(&runner->frame);
    return true;
}

static uint8_t *claim(void *context, dma_bus bus, uint32_t address, unsigned words, bool writing, dma_pace pace)
{
    fast_engine *engine = context;
    uint32_t mpe = memory_owner_index(address);
    if (mpe < ARIES_CORES) {
        if (!share(&engine->runners[mpe], dma_system_address(0, address), 4 * words, writing, pace))
            return NULL;
        engine->touched |= (unsigned)(engine->runners[mpe].tick == engine->chip->now) << mpe;
    }
    return engine->wiring->claim(engine->chip, bus, address, words, writing, pace);
}

static bool settle_for_register(fast_engine *engine, uint32_t address)
{
    bool is_register = memory_owner_index(address) < ARIES_CORES && memory_is_register(dma_system_address(0, address));
    engine->touched = ALL_CORES;
    if (is_register)
        runner_settle(&engine->runners[memory_owner_index(address)]);
    return is_register;
}

static bool read_words(void *context, dma_bus bus, uint32_t address, uint8_t *bytes, unsigned words)
{
    fast_engine *engine = context;
    settle_for_register(engine, address);
    return engine->wiring->read(engine->chip, bus, address, bytes, words);
}

static bool write_words(void *context, dma_bus bus, uint32_t address, const uint8_t *bytes, unsigned words)
{
    fast_engine *engine = context;
    bool is_register = settle_for_register(engine, address);
    bool exists = engine->wiring->write(engine->chip, bus, address, bytes, words);
    if (!is_register)
        return exists;
    fast_runner *runner = &engine->runners[memory_owner_index(address)];
    if (engine->chip->written.size)
        runner_forget_code(runner);
    engine->chip->written.size = 0;
    runner_resume(runner);
    return exists;
}

/* A core that goes on behind a store's miss uses no cache until this, but could read the line as local RAM. */
static void line_done(void *context, dma_bus bus, unsigned mpe, dma_cache cache)
{
    fast_engine *engine = context;
    fast_runner *runner = &engine->runners[mpe];
    const mpe_core *core = runner->core;
    if (runner->state != RUNNER_AHEAD || cache == DMA_ICACHE ||
        (core->missed.count &&
         contention_races(&runner->contention, engine->chip->now, core->missed.at, core->missed.count, true)))
        runner_settle(runner);
    engine->touched |= 1U << mpe;
    engine->wiring->line_done(engine->chip, bus, mpe, cache);
    if (cache == DMA_ICACHE)
        lines_refresh(&engine->catalogue.context.lines, &runner->frame, core->caches[DMA_ICACHE].missing_line);
    if (runner->state == RUNNER_EXACT)
        runner_resume(runner);
}

static void failed(void *context, dma_bus bus, unsigned mpe, dma_error error, uint32_t value)
{
    fast_engine *engine = context;
    runner_settle(&engine->runners[mpe]);
    engine->touched |= 1U << mpe;
    engine->wiring->failed(engine->chip, bus, mpe, error, value);
    runner_resume(&engine->runners[mpe]);
}

/* The rest change only interrupts and status words, which are reviewed after each event. */

static void command_taken(void *context, dma_bus bus, unsigned mpe)
{
    fast_engine *engine = context;
    engine->touched |= 1U << mpe;
    engine->wiring->command_taken(engine->chip, bus, mpe);
}

static void command_done(void *context, dma_bus bus, unsigned mpe)
{
    fast_engine *engine = context;
    engine->touched |= 1U << mpe;
    engine->wiring->command_done(engine->chip, bus, mpe);
}

static void comm_sent(void *context, unsigned mpe)
{
    const fast_engine *engine = context;
    engine->wiring->comm_sent(engine->chip, mpe);
}

static void comm_received(void *context, unsigned mpe)
{
    const fast_engine *engine = context;
    engine->wiring->comm_received(engine->chip, mpe);
}

static bool comm_device(void *context, unsigned mpe, unsigned id, uint32_t packet[4])
{
    const fast_engine *engine = context;
    return engine->wiring->comm_device(engine->chip, mpe, id, packet);
}

void guard_connect(fast_engine *engine)
{
    static const dma_hooks hooks = {claim,     read_words, write_words, command_taken, command_done,
                                    line_done, failed,     comm_sent,   comm_received, comm_device};
    engine->port = wiring_port(engine->chip);
    engine->wiring = engine->port.hooks;
    engine->port.hooks = &hooks;
    engine->port.chip = engine;
}
