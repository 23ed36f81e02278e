/* The checks of local RAM and of DMA. Pages are those of the Architecture manual. */
#include "emu/tools/check/checker.h"

#include "emu/machine/inspect.h"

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

/* Returns whether it is a finding. */
static bool check_command(run_checker *checker, unsigned mpe, const watched_transfer *transfer, memory_range stored)
{
    if (!memory_range_overlaps(transfer->command, stored.start, stored.size) ||
        !transfers_command_has_changed(checker_chip(checker), transfer))
        return false;
    findings_add(&checker->findings, FINDING_COMMAND_IN_FLIGHT, checker_party(checker, mpe), &transfer->party,
                 stored.start);
    return true;
}

/* The commands of a batch are each the core's own again once they are done, and the last once the core knows more. */
static void check_commands(run_checker *checker, unsigned mpe, dma_bus bus, memory_range stored)
{
    const watched_transfer *last = &checker->cores[mpe].last_started[bus];
    const transfer_queue *queue = &checker->tracker.cores[mpe].queues[bus];
    bool *is_reported = &checker->cores[mpe].has_changed_command[bus];
    if (*is_reported || order_clock_of(&checker->order, mpe)->of[mpe][bus].taken >= last->serial)
        return;
    *is_reported = check_command(checker, mpe, last, stored);
    for (const watched_transfer *transfer = queue->all; !*is_reported && transfer < queue->all + queue->count;
         transfer++)
        *is_reported = transfer->asked == last->asked && check_command(checker, mpe, transfer, stored);
}

static void watch_order(run_checker *checker, unsigned mpe, uint32_t address, uint32_t size, bool is_store)
{
    checker_race_access(checker, mpe, address, size, is_store);
    (is_store ? order_write_memory : order_read_memory)(&checker->order, mpe, address, size);
}

/* Returns whether it is a load that finds nothing written. */
static bool watch_local_access(run_checker *checker, const observed_cycle *cycle, bool is_store)
{
    unsigned mpe = cycle->mpe;
    uint32_t address = dma_system_address(mpe, cycle->address);
    watch_order(checker, mpe, address, cycle->size, is_store);
    for (dma_bus bus = DMA_MAIN; is_store && bus <= DMA_OTHER; bus++)
        check_commands(checker, mpe, bus, (memory_range){.start = address, .size = cycle->size});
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
    if (transfer->bus == DMA_MAIN && transfer->words > MOST_LINEAR_WORDS)
        findings_detail(findings_add(&checker->findings, FINDING_LONG_TRANSFER, transfer->party, NULL, 0), "%u words",
                        transfer->words);
    checker_check_rules(checker, transfer);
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
    watched_transfer *last = &checker->cores[mpe].last_started[bus];
    if (order_clock_of(&checker->order, mpe)->of[mpe][bus].taken < last->serial)
        findings_add(&checker->findings, FINDING_POINTER_PENDING, checker_party(checker, mpe), &last->party, 0);
    if (!added)
        return;
    *last = queue->all[queue->count - added];
    checker->cores[mpe].has_changed_command[bus] = false;
    order_start_transfers(&checker->order, mpe, last, queue->started);
    do {
        check_new_transfer(checker, last);
        checker_race_transfer(checker, mpe, last);
        order_announce_transfer(&checker->order, mpe, last);
    } while (transfers_next_in_batch(checker_chip(checker), last));
}

static void watch_register_access(run_checker *checker, const observed_cycle *cycle, bool is_store)
{
    unsigned mpe = cycle->mpe;
    uint32_t address = cycle->address;
    if (address >= CONTROL_COMMINFO && address <= CONTROL_COMMRECV3) {
        order_use_comm_bus(&checker->order, cycle, is_store);
        if (is_store && address + cycle->size - 4 == CONTROL_COMMXMIT3 &&
            (uint8_t)checker_chip(checker)->comm.commctl[mpe] == VIDEO_FETCH_COMM_ID)
            checker_note_video_packet(checker, checker_party(checker, mpe));
    } else if (!is_store) {
        dma_status_note_load(&checker->cores[mpe].status, &checker->order, cycle);
    } else if (address == CONTROL_MDMACPTR || address == CONTROL_ODMACPTR) {
        watch_command_pointer(checker, mpe, address == CONTROL_MDMACPTR ? DMA_MAIN : DMA_OTHER);
    } else if (address == CONTROL_TRAP) {
        checker->cores[mpe].service = checker_party(checker, mpe);
    }
}

static void watch_external_access(run_checker *checker, const observed_cycle *cycle, bool is_store)
{
    unsigned mpe = cycle->mpe;
    if (!is_store && memory_reads_as_zero(cycle->core, cycle->address))
        findings_detail(findings_add(&checker->findings, FINDING_NULL_LOAD, checker_party(checker, mpe), NULL, 0),
                        "$%08x", cycle->address);
    checker_watch_cached_access(checker, cycle, is_store);
    if (!memory_external(checker_chip(checker), cycle->address, cycle->size))
        return;
    watch_order(checker, mpe, cycle->address, cycle->size, is_store);
    if (is_store && cycle->address < SYSTEM_RAM_BASE)
        checker_note_linear_write(checker, mpe, cycle->address, cycle->size);
}

/* Returns whether it is a load that finds nothing written. */
static bool watch_packet(run_checker *checker, const observed_cycle *cycle)
{
    checked_core *core = &checker->cores[cycle->mpe];
    if (RARELY(core->service.site)) {
        checker_note_video_call(checker, core->service);
        core->service.site = NULL;
    }
    if (RARELY(checker->display.frames != checker->order.chip->frames))
        checker_check_display(checker);
    if (checker->order.cores[cycle->mpe].outlasts_at)
        order_pass_time(&checker->order, cycle->mpe);
    (memory_is_local(cycle->pc) ? checker_race_code : checker_watch_cached_code)(checker, cycle);
    if (core->status.registers)
        dma_status_follow(&core->status, &checker->order, cycle);
    if (!cycle->size)
        return false;
    bool is_store = !(cycle->packet->ports_late & PORT_MEM);
    if (memory_is_register(cycle->address))
        watch_register_access(checker, cycle, is_store);
    else if (!memory_is_local(cycle->address))
        watch_external_access(checker, cycle, is_store);
    else
        return watch_local_access(checker, cycle, is_store);
    return false;
}

static void on_cycle(void *context, const observed_cycle *cycle)
{
    run_checker *checker = context;
    unsigned mpe = cycle->mpe;
    core_flow *flow = &checker->tracker.cores[mpe].flow;
    flow_begin_cycle(flow, cycle);
    checker_watch_pipeline(checker, cycle);
    bool has_run = cycle->stall == PIPELINE_NO_STALL;
    bool loads_unset = has_run && watch_packet(checker, cycle);
    if (RARELY(cycle->is_interrupted)) {
        dma_status_note_interrupt(&checker->cores[mpe].status, &checker->order, cycle);
        order_enter_handler(&checker->order, cycle);
    } else if (cycle->jumps && cycle->packet->decoded.unit[ISA_ECU].operation == ISA_OP_RTI &&
               flow->site->place.is_bios) {
        order_leave_handler(&checker->order, cycle);
    }
    const isa_set *unset = &checker->cores[mpe].unset.held;
    if (loads_unset || (has_run && (unset->registers || unset->flags)))
        checker_follow_values(checker, cycle, loads_unset);
    flow_end_cycle(flow, cycle);
}

OBSERVER_RUN_CORES(run_cores, on_cycle)

static void on_transfer_done(void *context, const observed_transfer *transfer)
{
    run_checker *checker = context;
    unsigned mpe = transfer->mpe;
    watched_transfer done;
    if (transfer->requester == DMA_DCACHE)
        checker_watch_line(checker, mpe);
    if (!tracker_retire(&checker->tracker, transfer, &done))
        return;
    order_finish_transfer(&checker->order, mpe, &done);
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
    run_checker *checker = context;
    address = memory_is_local(address) ? dma_system_address(mpe, address) : address;
    order_write_memory(&checker->order, mpe, address, size);
    checker_note_linear_write(checker, mpe, address, size);
    if (dma_is_mpe_space(address))
        checker_note_written(checker, address, size);
    else
        checker_note_external_write(checker, checker_party(checker, mpe),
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
    checker->order.chip = inspect_chip(machine);
    checker->has_seen_all = !checker->order.chip->now;
    checker->display.frames = checker->order.chip->frames;
    memcpy(checker->display.asked, inspect_bios(machine)->video.channels, sizeof checker->display.asked);
    if (shadow_open(&checker->shadow) && findings_open(&checker->findings, &checker->tracker) &&
        tracker_open(&checker->tracker, machine, NULL))
        return checker;
    checker_free(checker);
    return NULL;
}

void checker_finish(run_checker *checker)
{
    checker_check_display(checker);
    findings_settle(&checker->findings);
}

void checker_free(run_checker *checker)
{
    if (!checker)
        return;
    tracker_close(&checker->tracker);
    records_close(&checker->findings.all);
    records_close(&checker->shadow.origins);
    free(checker);
}
