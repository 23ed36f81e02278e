/* The buses' way to the cores. Where a run ahead would differ for what they do, it is brought back first. */
#include "emu/chip/memory_map.h"
#include "emu/fast/engine/buses.h"
#include "emu/fast/engine/following.h"
#include "emu/mpe/wiring.h"

/* One beat that races with the core is likely to be followed by another. */
enum { LOCKSTEP_TICKS = 16 * TICKS_A_CYCLE };

static void settle(fast_engine *engine, fast_runner *runner)
{
    buses_catch_up_with(engine, runner);
    runner_settle(runner);
    engine->touched |= 1U << runner->core->index;
}

void fast_settle_core(fast_engine *engine, unsigned mpe)
{
    settle(engine, &engine->runners[mpe]);
}

/* A bit for each core whose blocks may have been made from these bytes. */
static unsigned cores_with_code_from(const fast_engine *engine, uint32_t address, uint32_t size)
{
    uint32_t owner = memory_owner_index(address);
    if (owner < ARIES_CORES) {
        uint32_t local = dma_system_address(0, address);
        return local + size > MPE_IRAM && local < MPE_IRAM + MPE_MOST_RAM ? 1U << owner : 0;
    }
    for (uint32_t at = 0; at < address % TRANSLATE_PAGE_BYTES + size; at += TRANSLATE_PAGE_BYTES)
        if (engine->catalogue.context.has_code[translate_page(address + at)])
            return ALL_CORES;
    return 0;
}

unsigned fast_settle_code(fast_engine *engine, uint32_t address, uint32_t size)
{
    unsigned cores = cores_with_code_from(engine, address, size);
    for (unsigned left = cores; left; left &= left - 1)
        fast_settle_core(engine, (unsigned)__builtin_ctz(left));
    return cores;
}

/* A core that has been brought back may do anything before the next beat. */
static bool settle_for_one_beat(fast_engine *engine, fast_runner *runner, dma_beats beats)
{
    if (beats == DMA_ONE_BEAT)
        settle(engine, runner);
    return beats == DMA_ONE_BEAT;
}

static bool share_code_ram(fast_engine *engine, fast_runner *runner, uint32_t at, uint32_t length, bool writing,
                           dma_beats beats)
{
    if (runner->state == RUNNER_AHEAD &&
        (runner->chip->timing.dma_fetch_stall ||
         (writing && (residents_cover(&runner->residents, at, length) || following_has_new_code(runner)))) &&
        !settle_for_one_beat(engine, runner, beats))
        return false;
    if (writing)
        residents_evict(&runner->residents, at, length);
    return true;
}

static bool share(fast_engine *engine, fast_runner *runner, uint32_t local, uint32_t length, bool writing,
                  dma_beats beats)
{
    mpe_core *core = runner->core;
    if (memory_within(local, length, MPE_IRAM, core->iram_bytes))
        return share_code_ram(engine, runner, local - MPE_IRAM, length, writing, beats);
    if (!memory_local_ram(core, local, length))
        return true;
    if (!settle_for_one_beat(engine, runner, beats))
        return false;
    lines_forget_all(&runner->frame);
    return true;
}

SOMETIMES uint8_t *claim_anything(fast_engine *engine, dma_bus bus, uint32_t address, unsigned words, bool writing,
                                  dma_beats beats)
{
    uint32_t mpe = memory_owner_index(address);
    if (mpe < ARIES_CORES &&
        !share(engine, &engine->runners[mpe], dma_system_address(0, address), 4 * words, writing, beats))
        return NULL;
    return WIRING_HOOKS.claim(engine->chip, bus, address, words, writing, beats);
}

static uint64_t ticks_of_beat(const aries_chip *chip)
{
    return chip->timing.dma_ram_stall * TICKS_A_CYCLE;
}

SOMETIMES uint8_t *read_past(fast_engine *engine, fast_runner *runner, uint32_t at, uint32_t length, dma_beats beats)
{
    const aries_chip *chip = engine->chip;
    contention_read_past(&runner->contention, &runner->frame,
                         &(contention_reading){chip->now, ticks_of_beat(chip), beats, at, length}, engine->past_bytes);
    return engine->past_bytes;
}

SOMETIMES uint8_t *write_under_run(fast_engine *engine, fast_runner *runner, uint32_t at, dma_beats beats)
{
    if (beats != DMA_ONE_BEAT)
        return NULL;
    if (!runner->contention.period)
        runner->lockstep_until = engine->chip->now + LOCKSTEP_TICKS;
    settle(engine, runner);
    wiring_occupy_data_ram(engine->chip, runner->core, chip_cycle(engine->chip));
    return runner->core->dtram + at;
}

/* A bus that is catching up is known to write nothing that the run uses. */
EVERY_CYCLE uint8_t *claim_data_ram(fast_engine *engine, fast_runner *runner, uint32_t at, uint32_t length,
                                    bool writing, dma_beats beats)
{
    const aries_chip *chip = engine->chip;
    run_contention *contention = &runner->contention;
    uint8_t *bytes = runner->core->dtram + at;
    if (runner->state == RUNNER_AHEAD) {
        if (writing && !engine->is_catching_up && contention_uses(contention, at, length))
            return write_under_run(engine, runner, at, beats);
        if (!writing && contention_may_store(contention, chip->now, at, length))
            bytes = read_past(engine, runner, at, length, beats);
        else
            contention_occupy(contention, chip->now, ticks_of_beat(chip), beats);
        runner->tick = contention_end(contention);
    }
    wiring_occupy_data_ram(chip, runner->core, wiring_last_beat(chip, beats));
    return bytes;
}

static uint8_t *claim(void *context, dma_bus bus, uint32_t address, unsigned words, bool writing, dma_beats beats)
{
    fast_engine *engine = context;
    uint32_t mpe = memory_owner_index(address);
    if (mpe >= ARIES_CORES)
        return WIRING_HOOKS.claim(engine->chip, bus, address, words, writing, beats);
    fast_runner *runner = &engine->runners[mpe];
    uint32_t at = dma_system_address(0, address) - MPE_DTRAM;
    buses_catch_up_with(engine, runner);
    if (!memory_within(at, 4 * words, 0, runner->core->ram_bytes))
        return claim_anything(engine, bus, address, words, writing, beats);
    return claim_data_ram(engine, runner, at, 4 * words, writing, beats);
}

static bool settle_for_register(fast_engine *engine, uint32_t address)
{
    bool is_register = memory_owner_index(address) < ARIES_CORES && memory_is_register(dma_system_address(0, address));
    engine->touched = ALL_CORES;
    if (is_register)
        settle(engine, &engine->runners[memory_owner_index(address)]);
    return is_register;
}

static bool read_words(void *context, dma_bus bus, uint32_t address, uint8_t *bytes, unsigned words)
{
    fast_engine *engine = context;
    settle_for_register(engine, address);
    return WIRING_HOOKS.read(engine->chip, bus, address, bytes, words);
}

static bool write_words(void *context, dma_bus bus, uint32_t address, const uint8_t *bytes, unsigned words)
{
    fast_engine *engine = context;
    bool is_register = settle_for_register(engine, address);
    bool exists = WIRING_HOOKS.write(engine->chip, bus, address, bytes, words);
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
    buses_catch_up_with(engine, runner);
    if (runner->state != RUNNER_AHEAD || cache == DMA_ICACHE ||
        (core->missed.count && contention_uses(&runner->contention, core->missed.at, core->missed.count)))
        runner_settle(runner);
    engine->touched |= 1U << mpe;
    WIRING_HOOKS.line_done(engine->chip, bus, mpe, cache);
    if (cache == DMA_ICACHE)
        lines_refresh(&engine->catalogue.context.lines, &runner->frame, core->caches[DMA_ICACHE].missing_line);
    if (runner->state == RUNNER_EXACT)
        runner_release(runner);
}

static void failed(void *context, dma_bus bus, unsigned mpe, dma_error error, uint32_t value)
{
    fast_engine *engine = context;
    settle(engine, &engine->runners[mpe]);
    WIRING_HOOKS.failed(engine->chip, bus, mpe, error, value);
    runner_resume(&engine->runners[mpe]);
}

/* The rest change only interrupts and status words, which are reviewed after each event. */

/* A bus that lags may interrupt after something else has, in a later cycle. */
static void command_taken(void *context, dma_bus bus, unsigned mpe)
{
    const fast_engine *engine = context;
    mpe_fresh_sources *fresh = &engine->chip->cores[mpe].fresh_interrupts;
    mpe_fresh_sources latest = *fresh;
    WIRING_HOOKS.command_taken(engine->chip, bus, mpe);
    if (engine->is_catching_up && latest.cycle > fresh->cycle)
        *fresh = latest;
}

static void command_done(void *context, dma_bus bus, unsigned mpe)
{
    fast_engine *engine = context;
    WIRING_HOOKS.command_done(engine->chip, bus, mpe);
}

static void comm_sent(void *context, unsigned mpe)
{
    const fast_engine *engine = context;
    WIRING_HOOKS.comm_sent(engine->chip, mpe);
}

static void comm_received(void *context, unsigned mpe)
{
    const fast_engine *engine = context;
    WIRING_HOOKS.comm_received(engine->chip, mpe);
}

static bool comm_device(void *context, unsigned mpe, unsigned id, uint32_t packet[4])
{
    const fast_engine *engine = context;
    return WIRING_HOOKS.comm_device(engine->chip, mpe, id, packet);
}

void guard_connect(fast_engine *engine)
{
    static const dma_hooks hooks = {claim,     read_words, write_words, command_taken, command_done,
                                    line_done, failed,     comm_sent,   comm_received, comm_device};
    engine->port = wiring_port(engine->chip);
    engine->port.hooks = &hooks;
    engine->port.chip = engine;
}
