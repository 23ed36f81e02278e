#include "emu/fast/runtime/assist.h"

#include "emu/chip/memory_map.h"
#include "emu/fast/runtime/status.h"
#include "emu/fast/runtime/streak.h"
#include "emu/mpe/control.h"

static const uint8_t INVALID_TAGS[MPE_MOST_TAG_BYTES];

static void aim_window(frame_window *window, const mpe_cache *cache, bool is_open)
{
    window->base = cache->way * (cache->way_mask + 1);
    window->tags = is_open ? cache->tags + cache->way * window->way_tag_bytes : INVALID_TAGS;
}

void assist_set_window(fast_frame *frame)
{
    const mpe_core *core = frame->core;
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    frame_window *window = &frame->window;
    if (!window->tags || window->control != cache->control) {
        bool is_regular = cache_is_regular(core, cache);
        *window = (frame_window){
            .offset_mask = is_regular ? cache->way_mask : 0,
            .line_bits = cache->line_bits,
            .tag_bits = {cache_tag_bits(cache), cache_tag_bits(cache) | TAG_DIRTY},
            .control = cache->control,
            .way_tag_bytes = is_regular ? ((cache->way_mask + 1) >> cache->line_bits) * 4 : 0,
        };
    }
    aim_window(window, cache, window->way_tag_bytes && !cache_is_busy(cache, core->clock));
}

static bool has_time_to_stall(const fast_frame *frame, uint32_t stall)
{
    return frame->position + stall + BLOCK_MOST_CYCLES <= frame->limit;
}

static void count_stall(fast_frame *frame, uint32_t request, uint32_t stall)
{
    frame->core->counters.stalls[ARIES_STALL_DCACHE] += stall;
    frame->position += stall;
    frame->run.latest_stall = frame->position + (request >> ASSIST_CYCLE_AT);
}

/* A hit in a regular cache, with its stalls counted at once. */
__attribute__((noinline)) static uint32_t locate_in_cache(fast_frame *frame, uint32_t address, uint32_t request)
{
    mpe_core *core = frame->core;
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    bool storing = request & ASSIST_STORE;
    address &= -(request & ASSIST_SIZE);
    if (!frame->window.way_tag_bytes || cache->phase != CACHE_IDLE || (storing && frame->run.has_stored_tags))
        return ASSIST_REFUSED; /* dirty bits are undone last, so they have to be set first */
    cache_lookup found = cache_search(core, cache, true, address);
    if (!found.hit) {
        frame->run.missed_load = storing ? 0 : address;
        return ASSIST_REFUSED;
    }

    uint32_t position = frame->position + (request >> ASSIST_CYCLE_AT);
    uint64_t clock = core->clock + position;
    uint32_t stall = (uint32_t)(dma_later(cache->probed_by, clock) - clock) + cache_hit_stall(found, storing);
    if (stall) {
        if (!has_time_to_stall(frame, stall))
            return ASSIST_REFUSED;
        count_stall(frame, request, stall);
        if (frame->log)
            frame->log->cache_stalls[frame->log->cache_stall_count++] = (logged_stall){position, stall};
    }
    cache_take_hit(cache, found, storing, clock + stall);
    aim_window(&frame->window, cache, !storing || found.probes == 1);
    if (storing)
        checkpoint_mark_dirty(&frame->checkpoint, cache, cache_tag_offset(core, cache, found.at));
    return found.at;
}

/* The same for a load while the window is open and nothing is logged, which C programs make very often. */
__attribute__((noinline)) static uint32_t load_through_window(fast_frame *frame, uint32_t address, uint32_t request)
{
    mpe_cache *cache = &frame->core->caches[DMA_DCACHE];
    frame_window *window = &frame->window;
    uint32_t way = cache->way;
    uint32_t stall = 0;
    const uint8_t *tag = cache->tags + ((address & window->offset_mask) >> window->line_bits) * 4;
    while ((bytes_get32(tag + way * window->way_tag_bytes) ^ (address | TAG_VALID)) & window->tag_bits[false]) {
        if (++stall == cache->ways) {
            frame->run.missed_load = address & -(request & ASSIST_SIZE);
            return ASSIST_REFUSED;
        }
        way = way + 1 < cache->ways ? way + 1 : 0;
    }
    if (stall) {
        if (!has_time_to_stall(frame, stall))
            return ASSIST_REFUSED;
        count_stall(frame, request, stall);
        cache->way = (uint8_t)way;
        aim_window(window, cache, true);
    }
    return window->base + (address & window->offset_mask & -(request & ASSIST_SIZE));
}

static int status_word_at(uint32_t address)
{
    switch (address) {
    case CONTROL_MDMACTL: return STATUS_MDMACTL;
    case CONTROL_ODMACTL: return STATUS_ODMACTL;
    case CONTROL_COMMCTL: return STATUS_COMMCTL;
    case CONTROL_COMMINFO: return STATUS_COMMINFO;
    case CONTROL_INTSRC: return STATUS_INTSRC;
    default: return -1;
    }
}

/* Beside the status words, those that only a store can change. */
bool assist_serves_register(uint32_t address)
{
    switch (address) {
    case CONTROL_MPECTL:
    case CONTROL_EXCEPHALTEN:
    case CONTROL_INTVEC1:
    case CONTROL_INTVEC2:
    case CONTROL_INTCTL:
    case CONTROL_INTEN1:
    case CONTROL_INTEN2SEL:
    case CONTROL_CONFIGA: return true;
    default: return status_word_at(address) >= 0;
    }
}

static uint32_t serve(mpe_core *core, uint32_t address, uint32_t value)
{
    memset(core->dtram + FRAME_SCRATCH, 0, 16);
    bytes_set32(core->dtram + FRAME_SCRATCH, value);
    return FRAME_SCRATCH + address % 4;
}

EVERY_CYCLE uint32_t read_status(fast_frame *frame, unsigned word, uint32_t address, uint32_t position)
{
    frame_run *run = &frame->run;
    if (position >= (word == STATUS_MDMACTL ? frame->mdmactl_lasts : status_lasts(frame, word))) {
        run->waits_for_status = true;
        return ASSIST_REFUSED;
    }
    run->read_until[word] = position + 1;
    run->words_read |= 1U << word;
    return serve(frame->core, address, *frame->status[word]);
}

__attribute__((noinline)) static uint32_t locate_elsewhere(fast_frame *frame, uint32_t address, uint32_t size)
{
    mpe_core *core = frame->core;
    if (assist_serves_register(address & ~3U))
        return serve(core, address, control_read(frame->chip, core, address & ~3U));
    if (!memory_has_rom(frame->chip, core) || !memory_within(address, size, MPE_DTROM, ROM_TABLES_END))
        return ASSIST_REFUSED;
    memcpy(core->dtram + FRAME_SCRATCH, frame->chip->rom + (address - MPE_DTROM), 16);
    return FRAME_SCRATCH;
}

/* Returns `offset`, for the sake of a tail call. */
SOMETIMES uint32_t note_tags(fast_frame *frame, uint32_t offset)
{
    streak_catch_up(frame);
    streak_break(frame);
    checkpoint_save_polling(&frame->checkpoint, frame->core);
    watch_note_tags(waiting_watch(frame->core));
    return offset;
}

/* The tags lie after data RAM, so that the trace can undo a store to them. */
static uint32_t locate_tags(fast_frame *frame, uint32_t at, bool storing)
{
    enum { TAGS_AT = offsetof(mpe_core, caches[DMA_DCACHE].tags) - offsetof(mpe_core, dtram) };
    _Static_assert(TAGS_AT % 16 == 0 && TAGS_AT + MPE_MOST_TAG_BYTES <= TRACE_OFFSET, "the trace has to reach them");
    mpe_core *core = frame->core;
    if (core->caches[DMA_DCACHE].phase != CACHE_IDLE)
        return ASSIST_REFUSED;
    frame->run.has_stored_tags |= storing;
    return waiting_watch(core)->count ? note_tags(frame, TAGS_AT + at) : TAGS_AT + at;
}

__attribute__((noinline)) static uint32_t locate_locally(fast_frame *frame, uint32_t address, uint32_t request)
{
    uint32_t size = request & ASSIST_SIZE;
    uint32_t position = frame->position + (request >> ASSIST_CYCLE_AT);
    address &= -size;
    if (address - MPE_DTRAM < frame->ram_bytes)
        return address - MPE_DTRAM;
    if (request & ASSIST_STORE) {
        frame->run.met_bus_register = control_is_of_bus(address);
        return ASSIST_REFUSED;
    }
    int word = status_word_at(address & ~3U);
    return word < 0 ? locate_elsewhere(frame, address, size) : read_status(frame, (unsigned)word, address, position);
}

__attribute__((noinline)) static uint32_t read_mdmactl(fast_frame *frame, uint32_t request)
{
    return read_status(frame, STATUS_MDMACTL, CONTROL_MDMACTL, frame->position + (request >> ASSIST_CYCLE_AT));
}

__attribute__((noinline)) static uint32_t read_odmactl(fast_frame *frame, uint32_t request)
{
    return read_status(frame, STATUS_ODMACTL, CONTROL_ODMACTL, frame->position + (request >> ASSIST_CYCLE_AT));
}

/* Each of the common cases is a function of its own, so that none pays for the registers of another. */
uint32_t assist_locate(fast_frame *frame, uint32_t address, uint32_t request)
{
    bool storing = request & ASSIST_STORE;
    if (!memory_is_local(address))
        return storing || frame->log || frame->window.tags == INVALID_TAGS
                   ? locate_in_cache(frame, address, request)
                   : load_through_window(frame, address, request);
    if (address - MPE_DTAGS < frame->core->tag_bytes)
        return locate_tags(frame, (address - MPE_DTAGS) & -(request & ASSIST_SIZE), storing);
    if (address == CONTROL_ODMACTL && !storing)
        return read_odmactl(frame, request);
    return address == CONTROL_MDMACTL && !storing ? read_mdmactl(frame, request)
                                                  : locate_locally(frame, address, request);
}

uint32_t assist_set_masks(fast_frame *frame, uint32_t value)
{
    if (mpe_enabled_interrupts(frame->core))
        return ASSIST_REFUSED;
    frame->run.has_set_masks = true;
    control_write_intctl(frame->core, value);
    return 0;
}
