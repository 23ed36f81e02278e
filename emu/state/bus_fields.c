/* The fields of the three buses. */
#include "emu/state/fields.h"

enum { MOST_UNITS = 2 * 255, MOST_STRIP = 1023, MOST_VIDEO_WORDS = 1 << 13, MOST_PRIORITY = 3 };

static void visit_transfer(state_walk *walk, dma_transfer *transfer, dma_bus bus)
{
    transfer_strip *strip = &transfer->strip;
    FIELDS(UP_TO(transfer->mpe, DMA_MPES - 1), ANY(transfer->finished), ANY(transfer->failed),
           ANY(transfer->chain_open), ANY(transfer->flags), ANY(transfer->base), ANY(transfer->internal),
           ANY(transfer->data), UP_TO(transfer->left, MOST_UNITS), ANY(transfer->next_word), ANY(transfer->last_word),
           UP_TO(transfer->ready, STATE_FAR), ANY(strip->start), UP_TO(strip->length, MOST_STRIP),
           UP_TO(strip->done, MOST_STRIP), ANY(strip->across), UP_TO(strip->following, MOST_STRIP));
    DERIVED(transfer->bus), DERIVED(transfer->format), DERIVED(transfer->shape);
    if (!walk->is_loading)
        return;
    transfer->bus = (uint8_t)bus;
    transfer_work_out_pixels(transfer, &walk->chip->timing.dma);
    if (transfer_is_bilinear(transfer->flags))
        state_require(walk,
                      bus == DMA_MAIN && (transfer->finished || (strip->done < strip->length && strip->start < 2048)),
                      "a pixel transfer is past its end");
    else
        state_require(walk, transfer->finished || transfer->left, "a transfer is past its end");
}

static void visit_channels(state_walk *walk, dma_channel channels[DMA_MPES])
{
    for (dma_channel *channel = channels; channel < channels + DMA_MPES; channel++) {
        FIELDS(UP_TO(channel->priority, MOST_PRIORITY), ANY(channel->pending), UP_TO(channel->active, MAIN_BUS_QUEUE),
               ANY(channel->pointer), UP_TO(channel->from, STATE_FAR));
        for (dma_line_request *line = channel->lines; line < channel->lines + DMA_CACHES; line++) {
            FIELDS(ANY(line->wanted));
            if (!line->wanted)
                continue;
            FIELDS(ANY(line->flags), ANY(line->base), ANY(line->internal), UP_TO(line->from, STATE_FAR));
            state_require(walk,
                          dma_length(line->flags) && !(line->flags & ~(uint32_t)(255 << 16 | DMA_READ)) &&
                              walk->chip->cores[channel - channels].tag_bytes,
                          "a cache asks for an impossible transfer");
        }
    }
}

static void visit_queue(state_walk *walk, main_bus *main)
{
    for (unsigned place = 0; place < main->queued + (unsigned)(main->fetching != 0); place++) {
        main_bus_command *command = main_bus_queued(main, place);
        bool is_queued = place < main->queued;
        FIELDS(UP_TO(command->owner, is_queued ? MAIN_BUS_AUDIO : DMA_MPES - 1),
               UP_TO(command->requester, CHANNEL_PROGRAM));
        if (command->owner == MAIN_BUS_AUDIO) {
            FIELDS(UP_TO(command->transfer.left, AUDIO_FETCH_WORDS), UP_TO(command->transfer.ready, STATE_FAR));
            state_require(walk, place || main->phase != MAIN_BUS_DATA, "audio is in the middle of a transfer");
            continue;
        }
        bool is_program = command->requester == CHANNEL_PROGRAM;
        bool is_whole = is_queued && !(main->chain_open && place + 1 == main->queued);
        if (is_queued || main->fetching == TRANSFER_PIXEL_WORDS)
            visit_transfer(walk, &command->transfer, DMA_MAIN);
        if (is_program && is_whole)
            FIELDS(ANY(command->batch_goes_on));
        state_require(walk,
                      is_program || (walk->chip->cores[command->owner].tag_bytes &&
                                     (is_queued || main->channels[command->owner].lines[command->requester].wanted)),
                      "the Main Bus serves a cache that did not ask");
    }
}

static void visit_main_bus(state_walk *walk, main_bus *main)
{
    FIELDS(DUE(main->command_due), DUE(main->data_due), UP_TO(main->fetching, TRANSFER_PIXEL_WORDS),
           ANY(main->chain_open), UP_TO(main->audio_priority, MAIN_BUS_PRIORITIES),
           UP_TO(main->audio_words, AUDIO_FETCH_WORDS), UP_TO(main->phase, MAIN_BUS_ENDING),
           UP_TO(main->queued, MAIN_BUS_QUEUE - 1), ANY(main->aborted_batches), UP_TO(main->rows.bank, SDRAM_BANKS - 1),
           ANY(main->rows.writing), ALL(main->rows.open), ALL_UP_TO(main->turn, MAIN_BUS_AUDIO + 1),
           OVERDUE(main->video.next), ANY(main->video.slack), UP_TO(main->video_words, MOST_VIDEO_WORDS),
           ANY(main->video_pace), OVERDUE(main->refresh.next), ANY(main->counters.busy), ANY(main->counters.bytes));
    visit_channels(walk, main->channels);
    visit_queue(walk, main);
    DERIVED(main->due), DERIVED(main->mdmactl), DERIVED(main->holder), DERIVED(main->refresh.slack);
    /* A loaded queue starts at its first place, so its last can only hold a command that is still being fetched. */
    DERIVED(main->first), DERIVED(main->queue[MAIN_BUS_QUEUE - 1].batch_goes_on);
    for (main_bus_status *status = main->status; status < main->status + DMA_MPES; status++)
        FIELDS(ANY(status->counting), ANY(status->command_error), ANY(status->pointer_error), ANY(status->reads_done),
               ANY(status->writes_done));
    if (!walk->is_loading)
        return;
    state_require(walk, main->queued || (main->phase < MAIN_BUS_DATA && !main->chain_open),
                  "the Main Bus has no command");
    state_require(walk, !main->chain_open || main_bus_queued(main, main->queued - 1U)->owner != MAIN_BUS_AUDIO,
                  "audio has a chain");
    state_require(walk, !main->audio_words || main->audio_priority, "audio has no priority");
    state_require(walk, main->data_due != DMA_NEVER && main->refresh.next != DMA_NEVER, "refresh has stopped");
    state_require(walk, main->video_words || main->video.next == DMA_NEVER, "video fetches nothing");
    main->due = dma_earlier(main->command_due, main->data_due);
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        main_bus_publish(main, mpe);
}

static void visit_other_bus(state_walk *walk, other_bus *other)
{
    FIELDS(DUE(other->due), UP_TO(other->phase, OTHER_BUS_DATA), UP_TO(other->owner, DMA_MPES - 1),
           UP_TO(other->requester, CHANNEL_PROGRAM), UP_TO(other->refresh_due, STATE_FAR),
           UP_TO(other->sdram_free, STATE_FAR), ANY(other->counters.busy), ANY(other->counters.bytes));
    visit_channels(walk, other->channels);
    DERIVED(other->odmactl);
    if (other->phase == OTHER_BUS_DATA)
        visit_transfer(walk, &other->transfer, DMA_OTHER);
    if (!walk->is_loading)
        return;
    if (other->phase != OTHER_BUS_IDLE && other->requester != CHANNEL_PROGRAM)
        state_require(
            walk,
            walk->chip->cores[other->owner].tag_bytes &&
                (other->phase == OTHER_BUS_DATA || other->channels[other->owner].lines[other->requester].wanted),
            "the Other Bus serves a cache that did not ask");
    other_bus_work_out_registers(other);
}

static void visit_comm_bus(state_walk *walk, comm_bus *comm)
{
    FIELDS(DUE(comm->due), UP_TO(comm->jammed_since, chip_cycle(walk->chip)), UP_TO(comm->phase, COMM_BUS_JAMMED),
           UP_TO(comm->sender, COMM_STATIONS - 1), ANY(comm->target), ALL(comm->packet), ANY(comm->counters.busy),
           ANY(comm->counters.bytes));
    for (comm_station *station = comm->stations; station < comm->stations + COMM_STATIONS; station++)
        FIELDS(UP_TO(station->from, STATE_FAR), ANY(station->target), ANY(station->source), ANY(station->transmit_info),
               ANY(station->receive_info), ANY(station->transmit_full), ANY(station->transmit_failed),
               ANY(station->retry), ANY(station->lock), ANY(station->receive_full), ANY(station->receive_disabled),
               ALL(station->transmit), ALL(station->receive));
    for (comm_station *station = comm->stations; station < comm->stations + COMM_STATIONS; station++) {
        if (station >= comm->stations + DMA_MPES)
            DERIVED(station->next_target); /* a device has no commctl */
        else if (walk->version >= 2)
            FIELDS(ANY(station->next_target));
        else
            station->next_target = station->target;
    }
    DERIVED(comm->senders), DERIVED(comm->commctl), DERIVED(comm->comminfo);
    if (!walk->is_loading)
        return;
    comm_bus_work_out_registers(comm);
    state_require(walk, comm->phase == COMM_BUS_IDLE || comm->stations[comm->sender].transmit_full,
                  "the Comm Bus carries a packet that nobody sent");
    state_require(walk, comm->phase != COMM_BUS_JAMMED || comm->due == DMA_NEVER, "the Comm Bus is jammed and moving");
}

void state_visit_buses(state_walk *walk)
{
    visit_main_bus(walk, &walk->chip->main);
    visit_other_bus(walk, &walk->chip->other);
    visit_comm_bus(walk, &walk->chip->comm);
}
