/* The checks of local RAM and of DMA. Pages are those of the Architecture manual. */
#include "emu/tools/check/checker.h"

#include "emu/machine/inspect.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_LINEAR_WORDS = 64 }; /* on the Main Bus (p. 152); the Other Bus takes all 255 (p. 165) */

void checker_note_written(run_checker *checker, uint32_t address, uint32_t size)
{
    unsigned mpe = memory_owner_index(address);
    uint32_t at = dma_system_address(0, address) - MPE_DTRAM;
    for (uint32_t index = at / 4; mpe < ARIES_CORES && index < CODE_LOCAL_WORDS && 4 * index < at + size; index++)
        checker->cores[mpe].is_written[index] = true;
}

/* Structures have gaps, so only a read that finds nothing at all counts. */
static bool is_unwritten(const run_checker *checker, uint32_t address, uint32_t size)
{
    unsigned mpe = memory_owner_index(address);
    uint32_t at = dma_system_address(0, address) - MPE_DTRAM;
    if (mpe >= ARIES_CORES || at >= checker_chip(checker)->cores[mpe].ram_bytes || !size)
        return false;
    for (uint32_t index = at / 4; index < CODE_LOCAL_WORDS && 4 * index < at + size; index++)
        if (checker->cores[mpe].is_written[index])
            return false;
    return true;
}

static void check_instruction_ram(run_checker *checker, flow_party party, uint32_t address)
{
    const mpe_core *core = memory_owner(checker_chip(checker), address);
    if (!core || dma_system_address(0, address) - MPE_IRAM >= core->iram_bytes || !mpe_is_running(core) ||
        memory_is_local(core->pcfetch) || memory_is_local(core->execute.pc))
        return;
    flow_party running = checker_party(checker, core->index);
    findings_add(&checker->findings, FINDING_E3, party, &running, address);
}

static void check_against_transfer(run_checker *checker, unsigned mpe, const watched_transfer *transfer,
                                   uint32_t address, uint32_t size, bool is_store)
{
    const aries_chip *chip = checker_chip(checker);
    finding_kind kind;
    if (memory_range_overlaps(transfer->target, address, size) ||
        (is_store && memory_range_overlaps(transfer->source, address, size)))
        kind = FINDING_BUFFER_IN_FLIGHT;
    else if (is_store && memory_range_overlaps(transfer->command, address, size) &&
             transfers_is_pending(chip, transfer) && transfers_command_has_changed(chip, transfer))
        kind = FINDING_COMMAND_IN_FLIGHT;
    else
        return;
    findings_add(&checker->findings, kind, checker_party(checker, mpe), &transfer->party, address);
}

/* Returns whether it is a load that finds nothing written. */
static bool watch_local_access(run_checker *checker, const observed_cycle *cycle, bool is_store)
{
    unsigned mpe = cycle->mpe;
    uint32_t address = dma_system_address(mpe, cycle->address);
    for (const tracked_core *core = checker->tracker.cores; core < checker->tracker.cores + ARIES_CORES; core++)
        for (const transfer_queue *queue = core->queues; queue <= core->queues + DMA_OTHER; queue++)
            for (size_t i = 0; i < queue->count; i++)
                check_against_transfer(checker, mpe, &queue->all[i], address, cycle->size, is_store);
    if (cycle->address - MPE_IRAM < MPE_MOST_RAM)
        check_instruction_ram(checker, checker_party(checker, mpe), address);
    else if (is_store)
        checker_note_written(checker, address, cycle->size);
    return !is_store && is_unwritten(checker, address, cycle->size);
}

static void check_other_bus_use(run_checker *checker, const watched_transfer *transfer, uint32_t address)
{
    unsigned mpe = memory_owner_index(address);
    if (transfer->bus != DMA_OTHER || mpe >= ARIES_CORES || mpe == transfer->party.site->key.mpe)
        return;
    const other_bus *bus = &checker_chip(checker)->other;
    const transfer_queue *queue = &checker->tracker.cores[mpe].queues[DMA_OTHER];
    flow_party user = queue->count ? queue->all[0].party : checker_party(checker, mpe);
    if (bus->odmactl[mpe] & (CHANNEL_PENDING | 15))
        findings_add(&checker->findings, FINDING_E6, transfer->party, &user, address);
}

static void check_new_transfer(run_checker *checker, const watched_transfer *transfer)
{
    finding *found = transfer->bus == DMA_MAIN && transfer->words > MOST_LINEAR_WORDS
                         ? findings_add(&checker->findings, FINDING_LONG_TRANSFER, transfer->party, NULL, 0)
                         : NULL;
    if (found)
        (void)snprintf(found->detail, sizeof found->detail, "%u words", transfer->words);
    const memory_range *ranges[] = {&transfer->source, &transfer->target, &transfer->command};
    for (size_t i = 0; i < sizeof ranges / sizeof(memory_range *); i++) {
        uint32_t address = ranges[i]->start;
        if (!ranges[i]->size)
            continue;
        check_instruction_ram(checker, transfer->party, address);
        check_other_bus_use(checker, transfer, address);
        if (transfer->bus == DMA_MAIN && dma_is_mpe_space(address) &&
            dma_system_address(0, address) - MPE_ITAGS < MPE_MOST_TAG_BYTES)
            findings_add(&checker->findings, FINDING_E7, transfer->party, NULL, address);
    }
}

static void watch_command_pointer(run_checker *checker, unsigned mpe, dma_bus bus)
{
    tracked_core *core = &checker->tracker.cores[mpe];
    transfer_queue *queue = &core->queues[bus];
    size_t added = transfers_take_new(queue, &core->flow, bus);
    for (size_t i = queue->count - added; i < queue->count; i++)
        check_new_transfer(checker, &queue->all[i]);
    if (!added && queue->count && queue->count < TRANSFERS_MOST)
        findings_add(&checker->findings, FINDING_POINTER_PENDING, checker_party(checker, mpe),
                     &queue->all[queue->count - 1].party, 0);
}

static void on_cycle(void *context, const observed_cycle *cycle)
{
    run_checker *checker = context;
    unsigned mpe = cycle->mpe;
    core_flow *flow = &checker->tracker.cores[mpe].flow;
    flow_begin_cycle(flow, cycle);
    checker_watch_pipeline(checker, cycle);
    bool has_run = cycle->stall == PIPELINE_NO_STALL;
    if (has_run && !memory_is_local(cycle->pc))
        checker_watch_cached_code(checker, cycle);
    bool loads_unset = false;
    if (has_run && cycle->size) {
        bool is_store = !(cycle->packet->ports_late & PORT_MEM);
        if (is_store && (cycle->address == CONTROL_MDMACPTR || cycle->address == CONTROL_ODMACPTR))
            watch_command_pointer(checker, mpe, cycle->address == CONTROL_MDMACPTR ? DMA_MAIN : DMA_OTHER);
        else if (!memory_is_local(cycle->address))
            checker_watch_cached_access(checker, cycle, is_store);
        else if (!memory_is_register(cycle->address))
            loads_unset = watch_local_access(checker, cycle, is_store);
    }
    const isa_set *unset = &checker->cores[mpe].unset.held;
    if (loads_unset || (has_run && (unset->registers || unset->flags)))
        checker_follow_values(checker, cycle, loads_unset);
    flow_end_cycle(flow, cycle);
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

static void on_transfer_done(void *context, dma_bus bus, unsigned mpe, unsigned requester)
{
    run_checker *checker = context;
    watched_transfer done;
    if (requester == DMA_DCACHE)
        checker_watch_line(checker, mpe);
    if (!tracker_retire(&checker->tracker, bus, mpe, requester, &done))
        return;
    check_other_bus_use(checker, &done, done.source.start);
    check_other_bus_use(checker, &done, done.target.start);
    if (!dma_is_mpe_space(done.source.start))
        checker_look_for_dirty(checker, done.party, done.source, ARIES_CORES);
    else if (is_unwritten(checker, done.source.start, done.source.size))
        findings_add(&checker->findings, FINDING_UNINITIALISED, done.party, NULL, done.source.start);
    if (dma_is_mpe_space(done.target.start))
        checker_note_written(checker, done.target.start, done.target.size);
    else
        checker_note_external_write(checker, done.party, done.target);
}

static void on_host_wrote(void *context, unsigned mpe, uint32_t address, uint32_t size)
{
    if (memory_is_local(address))
        checker_note_written(context, dma_system_address(mpe, address), size);
    else
        checker_note_external_write(context, checker_party(context, mpe),
                                    (memory_range){.start = address, .size = size});
}

static void note_sections(run_checker *checker, const program_image *image, unsigned mpe)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        uint32_t address = section->load_address;
        if (section->bytes)
            checker_note_written(checker, memory_is_local(address) ? dma_system_address(mpe, address) : address,
                                 section->size);
    }
}

/* Part of the way through a run, there is no telling what has been written. */
static void note_what_is_loaded(run_checker *checker, const aries_machine *machine)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        checker->cores[mpe].packets_since_fetch_miss = UINT8_MAX;
        if (inspect_chip(machine)->now)
            checker_note_written(checker, dma_system_address(mpe, MPE_DTRAM), MPE_MOST_RAM);
        if (bios_has_mini_bios(inspect_bios(machine), mpe))
            note_sections(checker, bios_mini_image(inspect_host(machine), mpe), mpe);
        else if (mpe_is_running(&inspect_chip(machine)->cores[mpe]))
            note_sections(checker, &inspect_host(machine)->program->image, mpe);
    }
}

run_checker *checker_start(aries_machine *machine)
{
    run_checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return NULL;
    checker->tracker.observer = (chip_observer){.context = checker,
                                                .addresses = ADDRESSES_ALWAYS,
                                                .run_cores = run_cores,
                                                .transfer_done = on_transfer_done,
                                                .host_wrote = on_host_wrote};
    note_what_is_loaded(checker, machine);
    if (findings_open(&checker->findings, &checker->tracker) && tracker_open(&checker->tracker, machine, NULL))
        return checker;
    checker_free(checker);
    return NULL;
}

void checker_free(run_checker *checker)
{
    if (!checker)
        return;
    tracker_close(&checker->tracker);
    records_close(&checker->findings.all);
    free(checker);
}
