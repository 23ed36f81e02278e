#include "emu/fast/engine/buses.h"

#include "emu/chip/memory_map.h"
#include "emu/fast/engine/misses.h"
#include "emu/mpe/cache.h"

EVERY_CYCLE void run_main_data(fast_engine *engine, uint64_t until)
{
    if (engine->observer)
        observer_step_main_data(&engine->chip->main, &engine->port, until, engine->observer);
    else
        main_bus_step_data(&engine->chip->main, &engine->port, until);
}

EVERY_CYCLE void run_other(fast_engine *engine, uint64_t until)
{
    if (engine->observer)
        observer_step_other_bus(&engine->chip->other, &engine->port, until, engine->observer);
    else
        other_bus_step(&engine->chip->other, &engine->port, until);
}

/* Catching up */

/* It stops short of the end of a transfer, which is an event. */
EVERY_CYCLE bool has_data_to_move(const aries_chip *chip, dma_bus bus, uint64_t cycle)
{
    if (bus == DMA_MAIN)
        return chip->main.data_due <= cycle && chip->main.phase != MAIN_BUS_ENDING;
    return chip->other.due <= cycle && !other_bus_is_ending(&chip->other);
}

EVERY_CYCLE void catch_up(fast_engine *engine, dma_bus bus, uint64_t cycle)
{
    aries_chip *chip = engine->chip;
    uint64_t now = chip->now;
    engine->is_catching_up = true;
    do {
        chip->now = (bus == DMA_MAIN ? chip->main.data_due : chip->other.due) * TICKS_A_CYCLE;
        (bus == DMA_MAIN ? run_main_data : run_other)(engine, cycle);
    } while (has_data_to_move(chip, bus, cycle));
    if (bus == DMA_MAIN ? chip->main.phase != MAIN_BUS_DATA : other_bus_is_ending(&chip->other))
        engine->lags_on[bus] = NULL;
    engine->is_catching_up = false;
    chip->now = now;
}

static void catch_up_main(fast_engine *engine, uint64_t cycle)
{
    if (has_data_to_move(engine->chip, DMA_MAIN, cycle))
        catch_up(engine, DMA_MAIN, cycle);
}

static void catch_up_other(fast_engine *engine, uint64_t cycle)
{
    if (misses_have_one_put_off(engine))
        misses_begin_late(engine);
    if (has_data_to_move(engine->chip, DMA_OTHER, cycle))
        catch_up(engine, DMA_OTHER, cycle);
}

static void end_lag(fast_engine *engine, dma_bus bus)
{
    engine->lags_until[bus] = 0;
    engine->lags_on[bus] = NULL;
}

void buses_catch_up(fast_engine *engine, fast_runner *runner)
{
    uint64_t cycle = chip_cycle(engine->chip);
    if (engine->lags_on[DMA_MAIN] == runner) {
        catch_up_main(engine, cycle);
        return;
    }
    catch_up_other(engine, engine->is_main_turn ? buses_cycle_before(cycle) : cycle);
    if (engine->chip->other.phase != OTHER_BUS_DATA) /* the core may now go on, and see that it is taken */
        end_lag(engine, DMA_OTHER);
}

void fast_move_data(fast_engine *engine)
{
    if (engine->lags_until[DMA_MAIN])
        catch_up_main(engine, chip_cycle(engine->chip));
    if (engine->lags_until[DMA_OTHER])
        catch_up_other(engine, chip_cycle(engine->chip));
}

static void stop_lagging(fast_engine *engine, dma_bus bus, uint64_t cycle)
{
    if (!engine->lags_until[bus])
        return;
    if (bus == DMA_MAIN)
        catch_up_main(engine, cycle);
    else
        catch_up_other(engine, cycle);
    end_lag(engine, bus);
}

void buses_stop_lagging(fast_engine *engine, uint64_t cycle)
{
    stop_lagging(engine, DMA_MAIN, cycle);
    stop_lagging(engine, DMA_OTHER, cycle);
}

void buses_stop_lagging_other(fast_engine *engine)
{
    stop_lagging(engine, DMA_OTHER, buses_cycle_before(chip_cycle(engine->chip)));
}

/* Planning */

/* A miss looks at the BIOS's part of system RAM, to see whether there is code. */
static bool keeps_to_external_ram(dma_bus bus, uint32_t flags, uint32_t base, uint32_t size)
{
    if (bus == DMA_MAIN)
        return !size || memory_within(base, size, SDRAM_BASE, SDRAM_BYTES);
    return flags & DMA_READ ? memory_within(base, size, SYSTEM_RAM_BASE, SYSTEM_RAM_BYTES)
                            : memory_within(base, size, PROGRAM_RAM_START, PROGRAM_RAM_END - PROGRAM_RAM_START);
}

/* Whether the core's run, if it has made one, will at most be delayed. */
static bool leaves_core_alone(fast_runner *runner, const lagging_stretch *rest)
{
    const mpe_core *core = runner->core;
    bool is_ahead = runner->state == RUNNER_AHEAD;
    if (!memory_within(rest->address, rest->size, MPE_DTRAM, core->ram_bytes))
        return !is_ahead && memory_within(rest->address, rest->size, MPE_IRAM, core->iram_bytes);
    return !is_ahead || !contention_uses(&runner->contention, rest->address - MPE_DTRAM, rest->size);
}

/* A core's RAM has to see beats in order of time, so only one bus may lag on it. */
EVERY_CYCLE bool lag_on_core(fast_engine *engine, dma_bus bus, uint32_t internal, uint32_t size, bool is_written)
{
    uint32_t mpe = memory_owner_index(internal);
    if (mpe >= ARIES_CORES || engine->lags_on[!bus] == &engine->runners[mpe])
        return false;
    fast_runner *runner = &engine->runners[mpe];
    lagging_stretch *stretch = &engine->stretches[bus];
    uint32_t local = dma_system_address(0, internal);
    *stretch =
        (lagging_stretch){local, size, !is_written && memory_within(local, size, MPE_DTRAM, runner->core->ram_bytes)};
    if (!stretch->is_shared && !leaves_core_alone(runner, stretch))
        return false;
    engine->lags_on[bus] = runner;
    return true;
}

EVERY_CYCLE void plan_transfer(fast_engine *engine, dma_bus bus, const dma_transfer *transfer,
                               uint64_t end_without_data)
{
    transfer_rest rest;
    if (transfer_foresee(transfer, engine->port.timing, &rest) &&
        keeps_to_external_ram(bus, transfer->flags, transfer->base, rest.external_size) &&
        (!rest.size || lag_on_core(engine, bus, rest.internal, rest.size, transfer->flags & DMA_READ)))
        engine->lags_until[bus] = end_without_data + rest.least_cycles;
}

/* A core that is stalled until this line is in place cannot tell when its request is taken. */
static void plan_line(fast_engine *engine)
{
    const other_bus *bus = &engine->chip->other;
    const dma_line_request *line = &bus->channels[bus->owner].lines[bus->requester];
    const fast_runner *runner = &engine->runners[bus->owner];
    uint32_t size = 4 * dma_length(line->flags);
    if (runner->state == RUNNER_HELD && cache_holds_core(runner->core, bus->requester) &&
        keeps_to_external_ram(DMA_OTHER, line->flags, line->base, size) &&
        lag_on_core(engine, DMA_OTHER, dma_system_address(bus->owner, line->internal), size, line->flags & DMA_READ))
        engine->lags_until[DMA_OTHER] = bus->due + other_bus_least_cycles(line);
}

static void plan_other(fast_engine *engine)
{
    const other_bus *bus = &engine->chip->other;
    if (bus->phase == OTHER_BUS_DATA)
        plan_transfer(engine, DMA_OTHER, &bus->transfer, bus->due + other_bus_tail(&bus->transfer));
    else if (bus->phase == OTHER_BUS_COMMAND && bus->requester != CHANNEL_PROGRAM)
        plan_line(engine);
}

static void plan_main(fast_engine *engine)
{
    main_bus *bus = &engine->chip->main;
    if (!bus->queued) /* it only fetches video and refreshes */
        engine->lags_until[DMA_MAIN] = DMA_NEVER;
    else if (bus->phase == MAIN_BUS_DATA)
        plan_transfer(engine, DMA_MAIN, &main_bus_queued(bus, 0)->transfer,
                      bus->data_due + engine->port.timing->main_done);
}

void buses_plan(fast_engine *engine, dma_bus bus)
{
    end_lag(engine, bus);
    (bus == DMA_MAIN ? plan_main : plan_other)(engine);
}

void buses_review_run(fast_engine *engine, fast_runner *runner)
{
    dma_bus bus = engine->lags_on[DMA_MAIN] == runner ? DMA_MAIN : DMA_OTHER;
    if (engine->stretches[bus].is_shared || leaves_core_alone(runner, &engine->stretches[bus]))
        return;
    buses_plan(engine, bus); /* what it has moved since does not count */
    chip_reschedule(engine->chip);
}

/* Events */

static void step_main_data(fast_engine *engine, uint64_t now, uint64_t until)
{
    main_bus *bus = &engine->chip->main;
    stop_lagging(engine, DMA_MAIN, now);
    if (bus->data_due == now) {
        unsigned owner = main_bus_queued(bus, 0)->owner % DMA_MPES;
        if (bus->phase == MAIN_BUS_DATA)
            stop_lagging(engine, DMA_OTHER, buses_cycle_before(now));
        run_main_data(engine, dma_earlier(until, dma_earlier(bus->command_due, buses_other_due(engine))));
        buses_note_news(engine, owner);
    }
    plan_main(engine);
}

/* A command that comes in holds up the data of a read, and one that is taken into an empty queue starts at once. */
static void step_main_commands(fast_engine *engine, uint64_t now)
{
    main_bus *bus = &engine->chip->main;
    bool was_empty = !bus->queued;
    bool delays_data = !was_empty && engine->lags_until[DMA_MAIN] && bus->fetching != TRANSFER_PIXEL_WORDS &&
                       main_bus_queued(bus, 0)->transfer.flags & DMA_READ;
    /* Reading the command may make the bus catch up, and an observer would hear of those cycles twice. */
    if (was_empty || delays_data || (engine->observer && engine->lags_on[DMA_MAIN]))
        catch_up_main(engine, now);
    uint64_t data_due = bus->data_due;
    unsigned queued = bus->queued;
    if (engine->observer)
        observer_step_main_commands(bus, &engine->port, engine->observer);
    else
        main_bus_step_commands(bus, &engine->port);
    if (delays_data)
        engine->lags_until[DMA_MAIN] += bus->data_due - data_due;
    if (bus->queued == queued)
        return;
    buses_note_news(engine, main_bus_queued(bus, queued)->owner % DMA_MPES);
    if (was_empty) {
        if (bus->data_due == now)
            run_main_data(engine, now);
        buses_plan(engine, DMA_MAIN);
    }
}

static void step_other(fast_engine *engine, uint64_t now, uint64_t until)
{
    const main_bus *main = &engine->chip->main;
    other_bus *bus = &engine->chip->other;
    stop_lagging(engine, DMA_OTHER, now);
    if (bus->due == now) {
        if (engine->lags_on[DMA_MAIN] && bus->phase == OTHER_BUS_DATA && !bus->transfer.finished)
            stop_lagging(engine, DMA_MAIN, now);
        unsigned owner = bus->owner;
        run_other(engine, dma_earlier(until, dma_earlier(main->command_due, buses_main_data_due(engine)) - 1));
        buses_note_news(engine, owner);
    }
    plan_other(engine);
}

/* In one cycle, the Main Bus's data comes first, then its commands, and then the Other Bus. */
void buses_step(fast_engine *engine, uint64_t now, uint64_t until)
{
    aries_chip *chip = engine->chip;
    chip->now = now * TICKS_A_CYCLE;
    engine->is_main_turn = true;
    if (chip->main.command_due == now && buses_main_data_due(engine) != now) {
        step_main_commands(engine, now);
    } else if (buses_main_data_due(engine) == now) {
        step_main_data(engine, now, until);
    } else {
        engine->is_main_turn = false;
        step_other(engine, now, until);
    }
}
