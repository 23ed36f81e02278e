#include "emu/fast/engine/buses.h"

#include "emu/chip/memory_map.h"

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

static void catch_up_main(fast_engine *engine, uint64_t cycle)
{
    aries_chip *chip = engine->chip;
    main_bus *bus = &chip->main;
    if (bus->data_due > cycle)
        return;
    fast_runner *runner = engine->lags_on[DMA_MAIN];
    uint64_t now = chip->now;
    engine->lags_on[DMA_MAIN] = NULL; /* its own use of the RAM calls for no catching up */
    engine->is_catching_up = true;
    while (bus->data_due <= cycle && bus->phase != MAIN_BUS_ENDING) {
        chip->now = bus->data_due * TICKS_A_CYCLE;
        run_main_data(engine, cycle);
    }
    engine->lags_on[DMA_MAIN] = bus->phase == MAIN_BUS_DATA ? runner : NULL;
    engine->is_catching_up = false;
    chip->now = now;
}

static void catch_up_other(fast_engine *engine, uint64_t cycle)
{
    aries_chip *chip = engine->chip;
    other_bus *bus = &chip->other;
    if (bus->due > cycle)
        return;
    fast_runner *runner = engine->lags_on[DMA_OTHER];
    uint64_t now = chip->now;
    engine->lags_on[DMA_OTHER] = NULL;
    engine->is_catching_up = true;
    while (bus->due <= cycle && !bus->transfer.finished) {
        chip->now = bus->due * TICKS_A_CYCLE;
        run_other(engine, cycle);
    }
    engine->lags_on[DMA_OTHER] = bus->transfer.finished ? NULL : runner;
    engine->is_catching_up = false;
    chip->now = now;
}

void buses_catch_up(fast_engine *engine, fast_runner *runner)
{
    uint64_t cycle = chip_cycle(engine->chip);
    if (engine->lags_on[DMA_MAIN] == runner)
        catch_up_main(engine, cycle);
    else
        catch_up_other(engine, cycle - engine->is_main_turn);
}

void fast_move_data(fast_engine *engine)
{
    if (engine->lags_until[DMA_MAIN])
        catch_up_main(engine, chip_cycle(engine->chip));
    if (engine->lags_until[DMA_OTHER])
        catch_up_other(engine, chip_cycle(engine->chip));
}

static void end_lag(fast_engine *engine, dma_bus bus)
{
    engine->lags_until[bus] = 0;
    engine->lags_on[bus] = NULL;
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

/* Planning */

/* A miss looks at the BIOS's part of system RAM, to see whether there is code. */
static bool keeps_to_external_ram(dma_bus bus, const dma_transfer *transfer, uint32_t size)
{
    if (bus == DMA_MAIN)
        return !size || memory_within(transfer->base, size, SDRAM_BASE, SDRAM_BYTES);
    return transfer->flags & DMA_READ
               ? memory_within(transfer->base, size, SYSTEM_RAM_BASE, SYSTEM_RAM_BYTES)
               : memory_within(transfer->base, size, PROGRAM_RAM_START, PROGRAM_RAM_END - PROGRAM_RAM_START);
}

/* Whether the core's run, if it has made one, will at most be delayed. */
static bool leaves_core_alone(fast_runner *runner, const lagging_stretch *rest)
{
    const mpe_core *core = runner->core;
    uint32_t local = rest->address;
    bool is_ahead = runner->state == RUNNER_AHEAD;
    if (!memory_within(local, rest->size, MPE_DTRAM, core->ram_bytes))
        return !is_ahead && memory_within(local, rest->size, MPE_IRAM, core->iram_bytes);
    /* The run may start after the present, and beats that have just been moved may have fallen after it. */
    uint64_t tick = dma_later(runner->chip->now, runner->contention.stalled_from);
    return !is_ahead || !contention_races(&runner->contention, tick, local - MPE_DTRAM, rest->size, rest->is_written);
}

/* A core's RAM has to see beats in order of time, so only one bus may lag on it. */
static void plan_transfer(fast_engine *engine, dma_bus bus, const dma_transfer *transfer, uint64_t end_without_data)
{
    transfer_rest rest;
    if (!transfer_foresee(transfer, engine->port.timing, &rest) ||
        !keeps_to_external_ram(bus, transfer, rest.external_size))
        return;
    if (rest.size) {
        uint32_t mpe = memory_owner_index(rest.internal);
        engine->stretches[bus] =
            (lagging_stretch){dma_system_address(0, rest.internal), rest.size, transfer->flags & DMA_READ};
        if (mpe >= ARIES_CORES || engine->lags_on[!bus] == &engine->runners[mpe] ||
            !leaves_core_alone(&engine->runners[mpe], &engine->stretches[bus]))
            return;
        engine->lags_on[bus] = &engine->runners[mpe];
    }
    engine->lags_until[bus] = end_without_data + rest.least_cycles;
}

void buses_plan(fast_engine *engine, dma_bus bus)
{
    main_bus *main = &engine->chip->main;
    const other_bus *other = &engine->chip->other;
    end_lag(engine, bus);
    if (bus == DMA_OTHER) {
        if (other->phase == OTHER_BUS_DATA)
            plan_transfer(engine, bus, &other->transfer, other->due + other_bus_tail(&other->transfer));
    } else if (!main->queued) { /* it only fetches video and refreshes */
        engine->lags_until[bus] = DMA_NEVER;
    } else if (main->phase == MAIN_BUS_DATA) {
        plan_transfer(engine, bus, &main_bus_queued(main, 0)->transfer,
                      main->data_due + engine->port.timing->main_done);
    }
}

void buses_review_run(fast_engine *engine, fast_runner *runner)
{
    dma_bus bus = engine->lags_on[DMA_MAIN] == runner ? DMA_MAIN : DMA_OTHER;
    if (!leaves_core_alone(runner, &engine->stretches[bus]))
        buses_plan(engine, bus); /* what it has moved since does not count */
}

/* Events */

static void step_main_data(fast_engine *engine, uint64_t now, uint64_t until)
{
    main_bus *bus = &engine->chip->main;
    stop_lagging(engine, DMA_MAIN, now);
    if (bus->data_due == now) {
        unsigned owner = main_bus_queued(bus, 0)->owner % DMA_MPES;
        if (bus->phase == MAIN_BUS_DATA)
            stop_lagging(engine, DMA_OTHER, now - 1);
        run_main_data(engine, dma_earlier(until, dma_earlier(bus->command_due, buses_other_due(engine))));
        buses_note_news(engine, owner);
    }
    buses_plan(engine, DMA_MAIN);
}

static void start_main_data(fast_engine *engine, uint64_t now)
{
    main_bus *bus = &engine->chip->main;
    if (bus->data_due == now)
        run_main_data(engine, now);
    buses_plan(engine, DMA_MAIN);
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
    unsigned owner = main_bus_queued(bus, bus->queued)->owner % DMA_MPES;
    uint64_t data_due = bus->data_due;
    bool is_granting = !bus->fetching;
    if (engine->observer)
        observer_step_main_commands(bus, &engine->port, engine->observer);
    else
        main_bus_step_commands(bus, &engine->port);
    if (!is_granting)
        buses_note_news(engine, owner);
    if (delays_data)
        engine->lags_until[DMA_MAIN] += bus->data_due - data_due;
    else if (was_empty && bus->queued)
        start_main_data(engine, now);
}

static void step_other(fast_engine *engine, uint64_t now, uint64_t until)
{
    const main_bus *main = &engine->chip->main;
    other_bus *bus = &engine->chip->other;
    stop_lagging(engine, DMA_OTHER, now);
    if (bus->due == now) {
        if (bus->phase == OTHER_BUS_DATA && !bus->transfer.finished && engine->lags_on[DMA_MAIN])
            stop_lagging(engine, DMA_MAIN, now);
        unsigned owner = bus->owner;
        run_other(engine, dma_earlier(until, dma_earlier(main->command_due, buses_main_data_due(engine)) - 1));
        buses_note_news(engine, owner);
    }
    buses_plan(engine, DMA_OTHER);
}

/* In one cycle, the Main Bus's data comes first, then its commands, and then the Other Bus. */
void buses_run(fast_engine *engine, uint64_t until)
{
    aries_chip *chip = engine->chip;
    do {
        uint64_t data_due = buses_main_data_due(engine);
        uint64_t main_due = dma_earlier(data_due, chip->main.command_due);
        uint64_t due = dma_earlier(main_due, buses_other_due(engine));
        if (due > until)
            return;
        chip->now = due * TICKS_A_CYCLE;
        engine->is_main_turn = main_due == due;
        if (data_due == due)
            step_main_data(engine, due, until);
        else if (main_due == due)
            step_main_commands(engine, due);
        else
            step_other(engine, due, until);
        engine->statistics.events++;
    } while (!engine->touched);
}
