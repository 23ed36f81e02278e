#include "emu/fast/engine/catalogue.h"

#include "emu/chip/memory_map.h"

/* Blocks that begin alike, but differ in their modes or further on. */
enum { MOST_VARIANTS = 32 };

static void clear_tables(block_catalogue *catalogue)
{
    memset((void *)catalogue->buckets, 0, sizeof catalogue->buckets);
    memset(catalogue->visits, 0, sizeof catalogue->visits);
    memset(catalogue->context.sites, 0, sizeof catalogue->context.sites);
    memset(catalogue->context.has_code, 0, sizeof catalogue->context.has_code);
    memset(catalogue->context.lines.buckets, 0, sizeof catalogue->context.lines.buckets);
}

void catalogue_clear(block_catalogue *catalogue)
{
    if (catalogue->arena.used) /* a new catalogue is zeros already, which take no memory */
        clear_tables(catalogue);
    arena_clear(&catalogue->arena);
    catalogue->interpreter = interpret_create(&catalogue->arena);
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

/* Cached code seldom changes, and is searched for in vain while it is cold, so neighbours get neighbouring buckets. */
static fast_block **bucket_of(block_catalogue *catalogue, const block_pipeline *start)
{
    if (!start->delay_slots && !memory_is_local(start->pcfetch))
        return &catalogue->buckets[start->pcfetch / 2 % CATALOGUE_BUCKETS];
    uint64_t mixed = (start->pcfetch + (uintptr_t)start->execute.packet * 31 + (uintptr_t)start->route.packet +
                      ((uint64_t)start->execute.stage.pc << 20)) *
                     0x9e3779b97f4a7c15U;
    return &catalogue->buckets[(mixed >> 32) % CATALOGUE_BUCKETS];
}

void catalogue_withdraw(block_catalogue *catalogue, resident_blocks *residents, fast_block *block)
{
    block->is_withdrawn = true;
    residents_uninstall(residents, block);
    fast_block **link = bucket_of(catalogue, &block->start);
    while (*link && *link != block)
        link = &(*link)->next;
    if (*link)
        *link = block->next;
}

static void make_runnable(block_catalogue *catalogue, fast_block *block)
{
    if (!catalogue->native) {
        block->code = interpret_compile(catalogue->interpreter, block);
        return;
    }
    block->code = native_compile(catalogue->native, block);
    catalogue->has_lost_code = !block->code;
    catalogue->needs_clearing |= !block->code;
    if (!block->code || block->code == native_refusal(catalogue->native))
        block->longest = 0;
}

static fast_block *make_block(block_catalogue *catalogue, mpe_core *core, const block_pipeline *start)
{
    uint8_t *visits = &catalogue->visits[translate_site(core->execute.pc)];
    if ((*visits)++ < catalogue->cold_visits)
        return NULL;
    *visits = 0;
    catalogue->needs_clearing |= catalogue_is_full(catalogue);
    fast_block *block = catalogue->needs_clearing ? NULL : translate_block(&catalogue->context, core, start);
    if (!block)
        return NULL;
    if (block->longest)
        make_runnable(catalogue, block);
    catalogue->made++;
    fast_block **bucket = bucket_of(catalogue, start);
    block->next = *bucket;
    *bucket = block;
    return block;
}

/* Only the lines that the cache has now have keys. A slot's line does not matter, as it is never fetched again. */
static bool find_head_keys(block_catalogue *catalogue, fast_frame *frame, const block_pipeline *start)
{
    line_registry *lines = &catalogue->context.lines;
    if (memory_is_local(start->pcfetch))
        return true;
    if (start->delay_slots == ISA_DELAY_SLOTS) /* the block would end at once, with a miss */
        return lines_refresh(lines, frame, start->pcfetch);
    return lines_refresh(lines, frame, (start->delay_slots ? start->route : start->execute).stage.pc) &&
           lines_refresh(lines, frame, start->pcfetch - 2);
}

const fast_block *catalogue_find(block_catalogue *catalogue, resident_blocks *residents, const block_pipeline *start,
                                 bool may_translate)
{
    fast_frame *frame = residents->frame;
    if (!find_head_keys(catalogue, frame, start))
        return NULL;
    const fast_block *installed = residents_find(residents, start); /* it may have lacked only those keys */
    if (installed && frame_suits(frame, installed))
        return installed;
    if (residents_are_full(residents)) {
        catalogue->needs_clearing = true;
        return NULL;
    }
    unsigned variants = 0;
    fast_block *oldest = NULL;
    for (fast_block *block = *bucket_of(catalogue, start); block; block = block->next) {
        if (!block_starts_at(block, start))
            continue;
        if (frame_suits(frame, block) && residents_install(residents, block))
            return block;
        variants++;
        oldest = block;
    }
    fast_block *block = may_translate ? make_block(catalogue, frame->core, start) : NULL;
    if (!block)
        return NULL;
    if (variants >= MOST_VARIANTS)
        catalogue_withdraw(catalogue, residents, oldest);
    return frame_suits(frame, block) && residents_install(residents, block) ? block : NULL;
}
