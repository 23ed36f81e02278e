/* The translator's fetch stage, which notes all the code that a block depends on. */
#include "emu/fast/translate/translation.h"
#include "emu/mpe/cache.h"

static bool cover(translation *work, uint32_t at, uint32_t length)
{
    for (block_span *span = work->spans; span < work->spans + work->span_count; span++) {
        if (at - span->at > span->length)
            continue;
        if (at + length > span->at + span->length)
            span->length = at + length - span->at;
        return true;
    }
    if (work->span_count == TRANSLATION_MOST_SPANS)
        return false;
    work->spans[work->span_count++] = (block_span){.at = at, .length = length};
    return true;
}

static bool fetch_locally(translation *work, uint32_t pc, const stored_packet **packet)
{
    uint32_t at = pc - MPE_IRAM;
    if (at >= work->core->iram_bytes)
        return false;
    *packet = packet_store_find(work->context->packets, work->core->iram + at);
    uint32_t length = *packet ? (*packet)->decoded.length : ISA_MAX_PACKET_BYTES;
    return at + length <= work->core->iram_bytes && cover(work, at, length);
}

/* The lines of the first two packets are checked before the block starts, and the others as they are first needed. */
static bool require_line(translation *work, const block_line *line)
{
    block_path *path = work->path;
    ir_builder *ir = work->ir;
    for (uint32_t i = 0; i < path->line_count; i++)
        if (path->lines[i] == line->address)
            return true;
    if (work->has_started) {
        ir_ref key = ir_add(
            ir, (ir_node){.operation = IR_FIELD, .k = (uint32_t)offsetof(fast_frame, line_keys) + 4 * line->slot});
        path_exit_if(work, ir_apply(ir, ISA_UNEQUAL, key, ir_constant(ir, line->key), 0), EXIT_LINE)->line = *line;
    } else if (work->block->line_count < BLOCK_HEAD_LINES) {
        work->block->lines[work->block->line_count++] = *line;
    } else {
        return false;
    }
    path->line_count -= path->line_count == PATH_MOST_LINES;
    path->lines[path->line_count++] = line->address;
    return true;
}

static bool read_line(translation *work, uint32_t address, uint8_t *bytes, uint32_t length)
{
    block_line line;
    const uint8_t *whole = lines_foresee(&work->context->lines, work->context->chip, work->core, address, &line);
    if (whole)
        memcpy(bytes, whole + (address - line.address), length);
    return whole && require_line(work, &line);
}

static bool fetch_through_cache(translation *work, uint32_t pc, const stored_packet **packet)
{
    uint8_t bytes[ISA_MAX_PACKET_BYTES] = {0};
    uint32_t room = (uint32_t)dma_earlier(cache_room_in_line(&work->core->caches[DMA_ICACHE], pc), sizeof bytes);
    if (!read_line(work, pc, bytes, room))
        return false;
    *packet = packet_store_find(work->context->packets, bytes);
    if (room == sizeof bytes || (*packet && (*packet)->decoded.length <= room))
        return true;
    isa_packet start;
    *packet = NULL;
    if (isa_decode(bytes, room, &start) != ISA_TRUNCATED)
        return true;
    if (!read_line(work, pc + room, bytes + room, (uint32_t)sizeof bytes - room))
        return false;
    *packet = packet_store_find(work->context->packets, bytes);
    return true;
}

bool translate_fetch(translation *work, block_stage *fetched)
{
    uint32_t pc = work->path->at.pcfetch;
    const stored_packet *packet;
    if (!(work->is_cached ? fetch_through_cache(work, pc, &packet) : fetch_locally(work, pc, &packet)))
        return false;
    *fetched = (block_stage){{pc, packet ? STAGE_PACKET : STAGE_NO_PACKET}, packet};
    return true;
}
