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

/* Returns false if the stall would take the run too near its limit. */
EVERY_CYCLE bool wait_for_cache(fast_frame *frame, uint32_t position, uint32_t stall)
{
    if (frame->position + stall + BLOCK_MOST_CYCLES > frame->limit)
        return false;
    frame->core->counters.stalls[ARIES_STALL_DCACHE] += stall;
    frame->position += stall;
    frame->run.latest_stall = position + stall;
    if (frame->log)
        frame->log->cache_stalls[frame->log->cache_stall_count++] = (logged_stall){position, stall};
    return true;
}

/* A hit in a regular cache, with its stalls counted at once. This is cache_search, with what the window knows. */
EVERY_CYCLE uint32_t locate_in_cache(fast_frame *frame, uint32_t address, uint32_t request, bool storing)
{
    mpe_cache *cache = &frame->core->caches[DMA_DCACHE];
    frame_window *window = &frame->window;
    if (!window->way_tag_bytes || cache->phase != CACHE_IDLE || (storing && frame->run.has_stored_tags))
        return ASSIST_REFUSED; /* dirty bits are undone last, so they have to be set first */
    uint32_t offset = address & window->offset_mask & -(request & ASSIST_SIZE);
    uint32_t tag = (offset >> window->line_bits) * 4;
    cache_lookup found = {.way = cache->way, .probes = 1};
    while ((bytes_get32(cache->tags + found.way * window->way_tag_bytes + tag) ^ (address | TAG_VALID)) &
           window->tag_bits[false]) {
        if (found.probes++ == cache->ways) {
            frame->run.missed_load = storing ? 0 : address & -(request & ASSIST_SIZE);
            return ASSIST_REFUSED;
        }
        found.way = found.way + 1 < cache->ways ? found.way + 1 : 0;
    }

    uint32_t position = frame->position + (request >> ASSIST_CYCLE_AT);
    uint64_t clock = frame->core->clock + position;
    uint32_t stall = (uint32_t)(dma_later(cache->probed_by, clock) - clock) + cache_hit_stall(found, storing);
    if (stall && !wait_for_cache(frame, position, stall))
        return ASSIST_REFUSED;
    if (storing)
        checkpoint_mark_dirty(&frame->checkpoint, cache, found.way * window->way_tag_bytes + tag);
    cache_take_hit(cache, found, storing, clock + stall);
    aim_window(window, cache, !storing || found.probes == 1);
    return window->base + offset;
}

__attribute__((noinline)) static uint32_t load_from_cache(fast_frame *frame, uint32_t address, uint32_t request)
{
    return locate_in_cache(frame, address, request, false);
}

__attribute__((noinline)) static uint32_t store_to_cache(fast_frame *frame, uint32_t address, uint32_t request)
{
    return locate_in_cache(frame, address, request, true);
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

/* The tags lie after data RAM, so that the trace can undo a store to them. */
__attribute__((noinline)) static uint32_t locate_tags(fast_frame *frame, uint32_t at, bool storing)
{
    enum { TAGS_AT = offsetof(mpe_core, caches[DMA_DCACHE].tags) - offsetof(mpe_core, dtram) };
    _Static_assert(TAGS_AT % 16 == 0 && TAGS_AT + MPE_MOST_TAG_BYTES <= TRACE_OFFSET, "the trace has to reach them");
    mpe_core *core = frame->core;
    if (core->caches[DMA_DCACHE].phase != CACHE_IDLE)
        return ASSIST_REFUSED;
    if (waiting_watch(core)->count) {
        streak_catch_up(frame);
        streak_break(frame);
        checkpoint_save_polling(&frame->checkpoint, core);
        watch_note_tags(waiting_watch(core));
    }
    frame->run.has_stored_tags |= storing;
    return TAGS_AT + at;
}

__attribute__((noinline)) static uint32_t locate_locally(fast_frame *frame, uint32_t address, uint32_t request)
{
    uint32_t size = request & ASSIST_SIZE;
    uint32_t position = frame->position + (request >> ASSIST_CYCLE_AT);
    address &= -size;
    if (address - MPE_DTRAM < frame->ram_bytes)
        return address - MPE_DTRAM;
    if (address == CONTROL_MDMACTL && !(request & ASSIST_STORE)) /* by far the commonest */
        return read_status(frame, STATUS_MDMACTL, address, position);
    if (address - MPE_DTAGS < frame->core->tag_bytes)
        return locate_tags(frame, address - MPE_DTAGS, request & ASSIST_STORE);
    if (request & ASSIST_STORE) {
        frame->run.met_bus_register = control_is_of_bus(address);
        return ASSIST_REFUSED;
    }
    int word = status_word_at(address & ~3U);
    return word < 0 ? locate_elsewhere(frame, address, size) : read_status(frame, (unsigned)word, address, position);
}

uint32_t assist_locate(fast_frame *frame, uint32_t address, uint32_t request)
{
    if (memory_is_local(address))
        return locate_locally(frame, address, request);
    return request & ASSIST_STORE ? store_to_cache(frame, address, request) : load_from_cache(frame, address, request);
}

uint32_t assist_set_masks(fast_frame *frame, uint32_t value)
{
    if (mpe_enabled_interrupts(frame->core))
        return ASSIST_REFUSED;
    frame->run.has_set_masks = true;
    control_write_intctl(frame->core, value);
    return 0;
}
