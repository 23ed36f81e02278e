#include "emu/fast/engine/catalogue.h"

#include "emu/chip/memory_map.h"

/* Blocks that begin alike, but differ in their modes or further on. */
enum { MOST_VARIANTS = 32 };

void catalogue_clear(block_catalogue *catalogue)
{
    arena_clear(&catalogue->arena);
    memset((void *)catalogue->buckets, 0, sizeof catalogue->buckets);
    memset(catalogue->visits, 0, sizeof catalogue->visits);
    memset(catalogue->context.strays, 0, sizeof catalogue->context.strays);
    memset(catalogue->context.lines.buckets, 0, sizeof catalogue->context.lines.buckets);
    catalogue->context.arena = catalogue->context.lines.arena = &catalogue->arena;
    catalogue->needs_clearing = false;
    if (catalogue->native)
        native_clear(catalogue->native);
}

bool catalogue_is_full(const block_catalogue *catalogue)
{
    return catalogue->context.packets->count > PACKET_STORE_SIZE - 2 * TRANSLATE_MOST_PACKETS ||
           arena_is_full(&catalogue->arena) || (catalogue->native && native_is_full(catalogue->native));
}

static fast_block **bucket_of(block_catalogue *catalogue, uint32_t pc, const stored_packet *first,
                              const stored_packet *second)
{
    uint64_t mixed = (pc + (uintptr_t)first * 31 + (uintptr_t)second) * 0x9e3779b97f4a7c15U;
    return &catalogue->buckets[(mixed >> 32) % CATALOGUE_BUCKETS];
}

void catalogue_withdraw(block_catalogue *catalogue, resident_blocks *residents, const fast_block *block)
{
    residents_uninstall(residents, block);
    fast_block **link = bucket_of(catalogue, block->pc, block->first, block->second);
    while (*link && *link != block)
        link = &(*link)->next;
    if (*link)
        *link = block->next;
}

static void make_runnable(block_catalogue *catalogue, fast_block *block)
{
    ir_program *program = &block->program;
    if (!catalogue->native) {
        program->nodes = arena_copy(&catalogue->arena, program->nodes, program->count * sizeof *program->nodes);
        program->pool = arena_copy(&catalogue->arena, program->pool, program->pool_words * sizeof *program->pool);
        return;
    }
    block->code = native_compile(catalogue->native, block);
    catalogue->has_lost_code = !block->code;
    catalogue->needs_clearing |= !block->code;
    if (!block->code || block->code == native_refusal(catalogue->native))
        block->longest = 0;
}

static fast_block *make_block(block_catalogue *catalogue, mpe_core *core)
{
    uint8_t *visits = &catalogue->visits[translate_site(core->execute.pc)];
    if ((*visits)++ < catalogue->cold_visits)
        return NULL;
    *visits = 0;
    catalogue->needs_clearing |= catalogue_is_full(catalogue);
    fast_block *block = catalogue->needs_clearing ? NULL : translate_block(&catalogue->context, core);
    if (!block)
        return NULL;
    if (block->longest)
        make_runnable(catalogue, block);
    catalogue->made++;
    fast_block **bucket = bucket_of(catalogue, block->pc, block->first, block->second);
    block->next = *bucket;
    *bucket = block;
    return block;
}

/* Only the lines that the cache has now have keys. */
static bool find_head_keys(block_catalogue *catalogue, fast_frame *frame)
{
    const mpe_core *core = frame->core;
    line_registry *lines = &catalogue->context.lines;
    return lines_refresh(lines, frame, core->execute.pc) && lines_refresh(lines, frame, core->pcfetch - 2);
}

const fast_block *catalogue_find(block_catalogue *catalogue, resident_blocks *residents, const core_decodings *stages,
                                 bool may_translate)
{
    fast_frame *frame = residents->frame;
    uint32_t pc = frame->core->execute.pc;
    if (!memory_is_local(pc) && !find_head_keys(catalogue, frame))
        return NULL;
    if (residents_are_full(residents)) {
        catalogue->needs_clearing = true;
        return NULL;
    }
    unsigned variants = 0;
    fast_block *oldest = NULL;
    for (fast_block *block = *bucket_of(catalogue, pc, stages->execute, stages->route); block; block = block->next) {
        if (block->pc != pc || block->first != stages->execute || block->second != stages->route)
            continue;
        if (frame_suits(frame, block) && residents_install(residents, block))
            return block;
        variants++;
        oldest = block;
    }
    fast_block *block = may_translate ? make_block(catalogue, frame->core) : NULL;
    if (!block)
        return NULL;
    if (variants >= MOST_VARIANTS)
        catalogue_withdraw(catalogue, residents, oldest);
    bool is_as_fetched = block->first == stages->execute && block->second == stages->route;
    return is_as_fetched && frame_suits(frame, block) && residents_install(residents, block) ? block : NULL;
}
